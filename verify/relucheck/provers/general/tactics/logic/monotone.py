"""Going inside two terms with the same outer operation, which rises or falls."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice, permutations

from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Context, Sequent
from relucheck.language import Expr
from relucheck.language.domains import domain
from relucheck.language.expr import make, num, substitute, var
from relucheck.language.operations import OPERATIONS
from relucheck.provers.general.goals import Fact, Goal, is_general
from relucheck.provers.scalar.sketches import Sketch, step

MAX_PAIRS = 12
_A, _B, _P, _ZERO = var("#a"), var("#b"), var("#p"), num(0)
Law = tuple[list[Expr], Expr, dict[Expr, Expr]]
"""Hypotheses and a conclusion in #a, #b and #p, and the values of those."""


def _rising(f: Callable[[Expr], Expr], *needed: Expr) -> tuple[list[Expr], Expr]:
    return [*needed, make("le", _A, _B)], make("le", f(_A), f(_B))


def _law(context: Context, low: Expr, high: Expr) -> Law | None:
    """Why one term is at most the other."""
    op, values = low.op, {_A: low.args[0], _B: high.args[0]}
    if op != "pow":
        return (*_rising(partial(make, op), domain(make(op, _A))), values)
    (a, p), (b, q) = low.args, high.args
    if context.poly(p) == context.poly(q):
        power, put = (p, {}) if p.op == "num" else (_P, {_P: p})
        if context.positive(context.poly(p)):
            return (*_rising(lambda x: x**power, make("le", _ZERO, _A), make("lt", _ZERO, power)), values | put)
        needed = [make("lt", _ZERO, _B), make("le", _B, _A), make("le", power, _ZERO)]
        return (
            (needed, make("le", _A**power, _B**power), values | put) if context.at_most_zero(context.poly(p)) else None
        )
    if context.poly(a) == context.poly(b) and (is_general(p) or is_general(q)):
        values = {_A: p, _B: q, _P: a}
        if context.at_least_zero(context.poly(a) - 1):
            return (*_rising(lambda x: _P**x, make("le", num(1), _P)), values)
        needed = [make("lt", _ZERO, _P), make("le", _P, num(1)), make("le", _B, _A)]
        return needed, make("le", _P**_A, _P**_B), values
    return None


def _applied(sequent: Sequent, law: Law) -> Sketch | None:
    hypotheses, conclusion, values = law
    return step(sequent, "instance", [], hypotheses, conclusion, [x.value for x in values], list(values.values()))


def _is_curve(term: Expr) -> bool:
    if term.op == "pow":
        return term.args[1].op != "num" or term.args[1].value.q != 1
    return term.op in OPERATIONS and bool(OPERATIONS[term.op].rising) and len(term.args) == 1


def comparisons(goal: Goal, terms: Sequence[Expr]) -> Iterator[Fact]:
    """Guesses that a term of the goal and another with the same operation are in order, as their arguments are."""
    own = {term for term in goal.terms if _is_curve(term) and (term.op != "sqrt" or goal.depth > 1)}
    curves = [term for term in terms if _is_curve(term)] if own else []
    pairs = ((a, b) for a, b in permutations(curves, 2) if a.op == b.op and (a in own or b in own))
    for low, high in islice((pair for pair in pairs if is_general(pair[0]) or is_general(pair[1])), MAX_PAIRS):
        if goal.context.poly(low) != goal.context.poly(high) and (law := _law(goal.context, low, high)):
            formula = plain(substitute(law[1], law[2]))
            sequent = Sequent(goal.context, formula)
            yield Fact(formula, sequent, max(goal.depth - 1, 0), partial(_applied, sequent, law), guess=True)
