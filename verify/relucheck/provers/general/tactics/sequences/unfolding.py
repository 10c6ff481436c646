"""Unfolding recursive definitions and powers: at small numbers, and inside sums, norms and arguments."""

from collections.abc import Iterator, Sequence

from relucheck.kernel.rules.scalar.context import Context, Sequent
from relucheck.language import Expr
from relucheck.language.binders import function
from relucheck.language.expr import conjuncts, free_indices, node, num, opened, substitute, var, variables, walk
from relucheck.provers.general.goals import Fact, Goal, Move, lam
from relucheck.provers.general.tactics.sequences.citing import cited
from relucheck.provers.general.tactics.sequences.induction import STEP
from relucheck.provers.general.tactics.sequences.recurrences import TIME, atoms_in, offset, recurrences
from relucheck.provers.scalar.sketches import Sketch, continued, step

MAX_UNFOLDINGS = 40
_BINDERS = ("sum", "prod", "maximum", "pack")


def first_terms(goal: Goal, terms: Sequence[Expr]) -> Iterator[Fact | None]:
    """Each instance of a recurrence from its start up to a number at which the goal reads it."""
    for one in (one for one in recurrences(goal.context) if len(one.indices) == 1):
        places = (x.value for slot in one.driven for x in slot.arguments(*goal.terms) if x.op == "num")
        if one.low and one.low.op == "num" and (last := max(places, default=None)) is not None:
            times = range(int(one.low.value.ceil()), int(last.floor()) - one.latest + 1)
            for time in times if 1 < len(times) <= MAX_UNFOLDINGS else ():
                yield goal.law("specialise", one.formula, [num(time)])


def _lowered(context: Context, power: Expr) -> Expr | None:
    """A power in the variable of an induction, whose base may be 0 or negative, with one factor taken out."""
    if power.op != "pow" or free_indices(power) or STEP.value not in variables(power.args[1]):
        return None
    exponent, atom = context.poly(power.args[1]), context.poly(power).atom
    fits = atom and atom.op == "opaque" and context.integer(exponent) and context.at_least_zero(exponent - 1)
    return (exponent - 1).expr if fits else None


def powers(goal: Goal, terms: Sequence[Expr]) -> Iterator[Fact | None]:
    context = goal.context
    if not any(part.op == "pow" and part.args[1].op != "num" for part in walk(goal.formula)):
        return
    for power in terms:
        if exponent := _lowered(context, power):
            yield cited(goal, "power-step", x=power.args[0], k=exponent)
    for total in (atom.expr for atom in atoms_in(context, goal.terms, "sum") if STEP.value in atom.variables):
        inner, i, body = context.inside(total)
        put = {p: p.args[0] * p.args[0] ** exponent for p in walk(body) if (exponent := _lowered(inner, p))}
        if put:
            yield goal.law("same", total, lam(lambda k: substitute(substitute(body, put), {i: k}), body))  # noqa: B023


def _equations(formula: Expr, count: int = 0) -> Iterator[Expr]:
    """The equations under some `all`s, with a variable for each index."""
    if formula.op == "eq":
        yield formula
    elif formula.op == "all":
        values = [var(f"#each {count + k}") for k in range(len(formula.args) - 1)]
        for part in conjuncts(opened(formula, *values).args[0]):
            yield from _equations(part, count + len(values))


def _matched(context: Context, pattern: Expr, term: Expr) -> dict[Expr, Expr] | None:
    """Where the term is a member at a number, or at some integer plus at least as much as the pattern adds."""
    names = [name for name in variables(pattern) if name.startswith("#each")]
    if pattern.op == "var" and names:
        return {pattern: term}
    if pattern.op in ("call", "entry"):
        if (pattern.op, pattern.value, len(pattern.args)) != (term.op, term.value, len(term.args)):
            return None
        parts = [_matched(context, *pair) for pair in zip(pattern.args, term.args, strict=True)]
        return None if None in parts else {x: y for part in parts for x, y in (part or {}).items()}
    if free_indices(term):
        return None
    if not names:
        return {} if context.poly(pattern) == context.poly(term) else None
    c, place = offset(substitute(pattern, {var(names[0]): TIME})), context.poly(term)
    if not c or place.terms.get((), 0) < c:
        return None
    return {var(names[0]): (place - c).expr}


def _unfolded(context: Context, equations: Sequence[Expr], term: Expr) -> Expr:
    put: dict[Expr, Expr] = {}
    for part in (p for p in walk(term) if p.op in ("call", "entry") and free_indices(p)):
        for left, right in (equation.args for equation in equations):
            if left.op == part.op and (values := _matched(context, left, part)) is not None:
                put.setdefault(part, substitute(right, values))
    done: dict[Expr, Expr] = {}
    for part in walk(term):
        done[part] = (
            put.get(part) or node(part.op, tuple(done[x] for x in part.args), part.value) if part.args else part
        )
    return done[term]


def _agree(sequent: Sequent) -> Sketch | None:
    """Two terms that differ in their bodies, or in an argument."""
    a, b = sequent.goal.args
    if a.op in _BINDERS:
        return step(sequent, "same", a, function(b.args[0], b.args[1].args[0]))
    k = next(k for k, x in enumerate(a.args) if x is not b.args[k])
    outer = lam(lambda x: node(a.op, (*a.args[:k], x, *a.args[k + 1 :]), a.value), a)
    return continued(step(sequent, "equal", outer, a.args[k], b.args[k]), _agree if a.args[k].op in _BINDERS else None)


def within_binders(goal: Goal) -> Iterator[Move]:
    """Replace a sum or a vector, whose entries are later members of a recursion, by the same in earlier ones."""
    context = goal.context
    names = {slot.name for one in recurrences(context) for slot in one.driven}
    binders = (
        [t for t in goal.terms if t.op in _BINDERS and any(p.value in names for p in walk(t) if p.op == "call")]
        if names
        else []
    )
    if not binders or goal.formula.op not in ("le", "lt", "eq"):
        return
    equations = [e for h in context.predicates for e in _equations(h) if _head(e.args[0]) in names]
    for binder in binders:
        if (new := _unfolded(context, equations, binder)) is not binder:
            yield Move(continued(goal.step("replace", binder, new), _agree), 0)
            return


def _head(term: Expr) -> object:
    return _head(term.args[0]) if term.op == "entry" else term.value if term.op == "call" else None
