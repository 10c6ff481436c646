"""Hypotheses that two vectors are equal, or that a matrix is symmetric, used inside sums."""

from collections.abc import Iterator, Sequence
from functools import partial

from relucheck.kernel.rules.scalar.context import Context
from relucheck.language import Expr
from relucheck.language.binders import kinds
from relucheck.language.expr import conjuncts, make, node, opened, substitute, var, variables, walk
from relucheck.provers.general.goals import Fact, Goal, Move
from relucheck.provers.general.tactics.sums.offers import is_justifying, offered
from relucheck.provers.general.tactics.sums.signs import sums_among
from relucheck.provers.general.tactics.sums.vectors import COLUMN, ROW, Span, as_function, varies
from relucheck.provers.scalar.sketches import Sketch

MAX_FACTORS = 4


def _entrywise(context: Context) -> list[Expr]:
    """What each hypothesis on a range of integers says at `ROW`."""
    return conjuncts(*(opened(h, ROW).args[0] for h in context.predicates if h.op == "all" and kinds(h) == ["int"]))


def _same(binder: Expr, body: Expr, goal: Goal) -> Sketch | None:
    return goal.using([goal.law("same", binder, as_function(body, ROW))])


def _equal(goal: Goal, span: Span, one: Expr, other: Expr) -> Fact:
    return offered(goal, make("eq", span.over(one), span.over(other)), partial(_same, span.over(one), other))


def _is_entry(x: Expr) -> bool:
    """Whether it is the entry at `ROW` of a named vector, or of one member of a sequence of vectors."""
    if x.op == "call":
        return len(x.args) > 1 and x.args[-1] is ROW and not any(map(varies, x.args[:-1]))
    return x.op == "entry" and x.args[1] is ROW and x.args[0].op == "var"


def _is_beside(entry: Expr, term: Expr) -> bool:
    """Whether the term reads the same vector."""
    if entry.op == "call":
        return (term.op, term.value, term.args[:-1]) == (entry.op, entry.value, entry.args[:-1])
    return term is entry.args[0]


def substituted(goal: Goal) -> Iterator[Move]:
    """Where a hypothesis says what a vector is, put that into a sum or a maximum over its entries."""
    if goal.formula.op not in ("le", "lt", "eq") or is_justifying():
        return
    known = dict[Expr, Expr]()
    for equation in (formula for formula in _entrywise(goal.context) if formula.op == "eq"):
        for x, value in (equation.args, equation.args[::-1]):
            if _is_entry(x) and not any(_is_beside(y, part) for y in (x, *known) for part in walk(value)):
                known.setdefault(x, value)
                break
    for binder in (term for term in goal.terms if known and term.op in ("sum", "maximum")):
        if (body := substitute(opened(binder, ROW), known)) is not opened(binder, ROW):
            other = Span.of(goal.context, binder).over(body, op=binder.op)
            sketch = goal.step("replace", binder, other)
            yield Move(sketch and sketch.then(0, lambda own: _same(binder, body, Goal(own, 0, goal.prove))), 0)  # noqa: B023
            return


def inner_products(goal: Goal, terms: Sequence[Expr]) -> Iterator[Fact]:
    """Equal vectors have equal sums, equal squares, and equal inner products with the vectors of the goal."""
    equations = [f for f in _entrywise(goal.context) if f.op == "eq" and any(part.op == "entry" for part in walk(f))]
    totals = sums_among(goal.near) if equations and not is_justifying() else []
    for span in dict.fromkeys(Span.of(goal.context, total) for total in totals):
        bodies = (opened(total, ROW) for total in totals if Span.of(goal.context, total) == span)
        entries = [x for x in walk(*bodies) if x.op == "entry" and x.args[1] is ROW and x.args[0].op == "var"]
        for one, other in (equation.args for equation in equations[:2]):
            yield from (_equal(goal, span, one, other), _equal(goal, span, one**2, other**2))
            yield from (_equal(goal, span, x * one, x * other) for x in entries[:MAX_FACTORS])


def _flipped(term: Expr, matrices: Sequence[Expr]) -> Expr:
    if term.op == "entry" and term.args[0].op == "entry" and term.args[0].args[0] in matrices:
        return make("entry", make("entry", term.args[0].args[0], term.args[1]), term.args[0].args[1])
    return node(term.op, tuple(_flipped(arg, matrices) for arg in term.args), term.value) if term.args else term


def symmetries(goal: Goal, terms: Sequence[Expr]) -> Iterator[Fact]:
    """A symmetric matrix in a sum may be transposed."""
    context = goal.context
    said = [opened(f, COLUMN).args[0] for f in _entrywise(context) if f.op == "all" and kinds(f) == ["int"]]
    said += [opened(h, ROW, COLUMN).args[0] for h in context.predicates if h.op == "all" and kinds(h) == ["int"] * 2]
    pairs = [f.args for f in said if f.op == "eq" and varies(f) and f.args[0] is not f.args[1]]
    matrices = [x for one, other in pairs for x in map(var, variables(one)) if _flipped(one, [x]) is other]
    totals = sums_among(goal.near) if matrices else []
    for total in dict.fromkeys(a.expr for term in totals for a in context.poly(term).atoms if a.op == "sum"):
        if (other := _flipped(body := opened(total, ROW), matrices)) is not body:
            yield _equal(goal, Span.of(context, total), body, other)
