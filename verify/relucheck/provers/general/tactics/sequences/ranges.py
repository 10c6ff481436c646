"""Sums and products whose terms are the same up to a shift or a reflection of the index, over different ranges."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice, permutations

from relucheck.kernel.rules.scalar.context import Context, Sequent
from relucheck.kernel.rules.scalar.polynomials import Poly
from relucheck.language import Expr
from relucheck.language.expr import PI, free_indices, make, node, num, opened, variables, walk
from relucheck.provers.general.goals import Fact, Goal, is_general
from relucheck.provers.general.tactics.sequences.citing import cited
from relucheck.provers.general.tactics.sequences.recurrences import TIME, atoms_in
from relucheck.provers.scalar.sketches import step

MAX_TOTALS = 10


def _over(total: Expr, first: Poly, last: Poly) -> Expr:
    return node(total.op, (total.args[0], node("range", (total.args[1].args[0], first.expr, last.expr))))


def _places(context: Context, total: Expr) -> dict[tuple[object, int], list[Poly]]:
    """For each function and vector, the places at which the term at `TIME` reads it."""
    found: dict[tuple[object, int], list[Poly]] = {}
    for part in (p for p in walk(opened(total, TIME)) if p.op in ("call", "entry")):
        for k, x in enumerate(part.args):
            if TIME.value in variables(x) and not (free_indices(x) or is_general(x)):
                found.setdefault((part.value or part.args[0], k), []).append(context.poly(x))
    return found


def _shifts(goal: Goal, total: Expr, other: Expr) -> Iterator[Fact | None]:
    """The one with its index moved, so that it reads a function where the other does."""
    context, time = goal.context, goal.context.poly(TIME)
    own, wanted = _places(context, total), _places(context, other)
    if not own or own.keys() != wanted.keys():
        return
    x, y = (min(places[key], key=lambda p: p.terms.get((), 0)) for key in [next(iter(own))] for places in (own, wanted))
    for sign, other_sign in ((1, 1), (-1, -1), (1, -1), (-1, 1)):
        rest, other_rest = x - time * sign, y - time * other_sign
        if TIME.value not in rest.variables | other_rest.variables and x != y and len(rest) >= len(other_rest):
            later = len(rest) > len(other_rest) or rest.key > other_rest.key or sign < other_sign
            if later and context.integer(distance := (other_rest - rest) * sign):
                yield goal.law("shift", total, distance.expr, num(1), sign != other_sign)


def _cut(goal: Goal, total: Expr, first: Poly, place: Poly, last: Poly) -> Fact | None:
    whole = _over(total, first, last)
    if total.op == "prod":
        return goal.law("cut", whole, place.expr)
    first, last = goal.context.limits(whole)
    formula = make("eq", whole, _over(total, first, place) + _over(total, place + 1, last))
    sketch = step(Sequent(goal.context, formula), "split", whole, place.expr)
    return Fact(formula, sketch) if sketch else None


def _cuts(goal: Goal, total: Expr, other: Expr) -> Iterator[Fact | None]:
    """Both as parts of the least range that holds them."""
    context = goal.context
    ranges = context.limits(total), context.limits(other)
    first = next((a for (a, _), (b, _) in permutations(ranges) if context.at_least_zero(b - a)), None)
    last = next((a for (_, a), (_, b) in permutations(ranges) if context.at_least_zero(a - b)), None)
    for low, high in ranges if first is not None and last is not None else ():
        assert first is not None and last is not None
        if high != last:
            yield _cut(goal, total, first, high, last)
        if low != first:
            yield _cut(goal, total, first, low - 1, high)


def alignments(goal: Goal, terms: Sequence[Expr]) -> Iterator[Fact | None]:
    atoms = atoms_in(goal.context, terms, "sum", "prod")
    totals = list(islice((atom.expr for atom in atoms), MAX_TOTALS))
    for total, other in combinations(totals, 2):
        if total.op == other.op and opened(total, TIME) is opened(other, TIME):
            yield from _cuts(goal, total, other)
        elif total.op == other.op:
            yield from (*_shifts(goal, total, other), *_shifts(goal, other, total))


def inverse_squares(goal: Goal, terms: Sequence[Expr]) -> Iterator[Fact | None]:
    """Euler's bound, for a sum of the inverse squares of any consecutive integers."""
    context = goal.context
    for total in (atom.expr for atom in atoms_in(context, terms, "sum")) if PI in goal.terms else ():
        inner, i, body = context.inside(total)
        root = inner.poly(1 / make("sqrt", body) - i)
        if i.value not in root.variables and context.integer(root):
            yield goal.law("shift", total, (-root).expr, num(1), False) if root else None
            yield cited(goal, "inverse-squares", n=(context.limits(total)[1] + root).expr)
