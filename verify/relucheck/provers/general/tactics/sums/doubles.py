"""Sums in sums: changing their order, and taking an absolute value inside."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from relucheck.base import budget
from relucheck.kernel.rules.scalar.context import Context
from relucheck.kernel.rules.scalar.polynomials import Poly
from relucheck.language import Expr
from relucheck.language.expr import make, num, opened, substitute, walk
from relucheck.provers.general.goals import Fact, Goal, Move
from relucheck.provers.general.tactics.sums.offers import offered
from relucheck.provers.general.tactics.sums.signs import sums_among
from relucheck.provers.general.tactics.sums.vectors import Span, varies
from relucheck.provers.scalar.solving import deep_atoms

MAX_EXCHANGES = 16


class Exchange(NamedTuple):
    nested: Expr
    """The sum, written with nothing between the two signs."""
    swapped: Expr


def exchanges(context: Context, total: Expr) -> Iterator[Exchange]:
    """For a sum in normal form: one for each sum that is a factor of its term."""
    if all(part.op != "sum" for part in walk(total.args[0])):
        return
    budget.spend(200)
    inner, i, body = context.inside(total)
    term, outer = inner.poly(body), Span.of(context, total)
    for m, c in term if len(term) == 1 else ():
        for atom, k in m:
            if atom.op == "sum" and k >= 1 and not varies(atom.expr.args[1], i):
                j, span = inner.fresh(total, i), Span.of(inner, atom.expr)
                both = Poly.product([*m, (atom, -1)], c).expr * opened(atom.expr, j)
                yield Exchange(outer.over(span.over(both, j), i), span.over(outer.over(both, i), j))


def _atoms(context: Context, *terms: Expr) -> list[Expr]:
    return [atom.expr for atom in deep_atoms(*map(context.poly, terms)) if atom.op == "sum"]


def _equation(goal: Goal, exchange: Exchange) -> Fact:
    return offered(goal, make("eq", *exchange), lambda own: own.using([own.law("exchange", exchange.nested)]))


def exchanged(goal: Goal, terms: Sequence[Expr]) -> Iterator[Fact]:
    """Each sum equals those that a few exchanges lead to."""
    nested = [
        total for total in sums_among([*goal.near, *terms]) if any(part.op == "sum" for part in walk(total.args[0]))
    ]
    pending, count = _atoms(goal.context, *nested), 0
    for total in pending:
        for exchange in exchanges(goal.context, total) if count < MAX_EXCHANGES else ():
            count += 1
            yield _equation(goal, exchange)
            pending += [other for other in _atoms(goal.context, exchange.swapped) if other not in pending]


def reordered(goal: Goal) -> Iterator[Move]:
    """Exchange one double sum of the goal, so that its terms line up with the others."""
    if goal.formula.op not in ("le", "lt") or not goal.depth or not sums_among(goal.terms):
        return
    context, gap = goal.context, goal.context.gap(goal.formula)
    for atom in [atom for atom in gap.atoms if atom.op == "sum"][:4]:
        bound, facts = atom.expr, []
        if gap.terms.get(((atom, 1),), 0) < 0 and (pushed := _sizes_inside(context, atom.expr)):
            bound, facts = context.poly(pushed).expr, [goal.claim(make("le", atom.expr, pushed), 1)]
        for exchange in exchanges(context, bound) if bound.op == "sum" else ():
            rewritten = make(goal.formula.op, num(0), substitute(gap.expr, {atom.expr: exchange.swapped}))
            yield Move(goal.using([goal.claim(rewritten, goal.depth - 1), *facts, _equation(goal, exchange)]))


def _sizes_inside(context: Context, total: Expr) -> Expr | None:
    """A sum of absolute values of sums is at most that of the absolute values of their terms."""
    inner, i, body = context.inside(total)
    if body.op != "abs" or body.args[0].op != "sum":
        return None
    j = inner.fresh(total, i)
    return Span.of(context, total).over(Span.of(inner, body.args[0]).over(make("abs", opened(body.args[0], j)), j), i)
