"""An inequality between sums, from one between their terms, after multiples of the hypotheses on sums are taken off."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
from flint import fmpq

from relucheck.base import budget
from relucheck.kernel.rules.scalar.context import Context
from relucheck.kernel.rules.scalar.polynomials import Poly
from relucheck.kernel.rules.scalar.signs import AT_LEAST, POSITIVE, ZERO
from relucheck.language import Expr
from relucheck.language.expr import make, num, opened, walk
from relucheck.provers.general.goals import Fact, Goal, Move
from relucheck.provers.general.tactics.sums.entries import ROUNDING, Floats, is_sampled_freely, sampled
from relucheck.provers.general.tactics.sums.offers import offered
from relucheck.provers.general.tactics.sums.vectors import ROW, Span, as_function, quotient
from relucheck.provers.general.totals import Combination, outermost, tangent, value
from relucheck.provers.scalar.sketches import Sketch

MAX_CHOICES, MAX_HYPOTHESES, MAX_MOVES = 20_000, 5, 2
_NUMBERS = [fmpq(sign * p, q) for p, q in ((1, 1), (2, 1), (1, 2)) for sign in (1, -1)]
_NOTHING = Poly({})


def sums_in(context: Context, term: Expr) -> dict[Span, Expr]:
    """One outermost sum for each span."""
    return {Span.of(context, part): part for part in outermost(term) if part.op == "sum"}


def compared(goal: Goal, span: Span, low: Expr, high: Expr, op: str = "le", depth: int = 0) -> Fact | None:
    """The order of two sums, from that of their typical terms."""
    if op == "le":
        return goal.law("order", span.over(low), as_function(high, ROW), False, depth=depth)
    return goal.lemma("sum-positive", depth, a=as_function(high - low, ROW), m=span.first, n=span.last)


def ordered(goal: Goal, span: Span, low: Expr, high: Expr) -> Fact:
    """The same, with its proof put off."""
    formula = make("le", span.over(low), span.over(high))
    return offered(goal, formula, lambda own: own.using([compared(own, span, low, high)]))


class Spread:
    """A polynomial as one sum over a span. Where it is not linear in the sums, their coefficients hold sums too."""

    def __init__(self, context: Context, p: Poly, span: Span, combination: Combination) -> None:
        self.poly, self.rest = p, p - context.poly(value(combination))
        share = quotient(self.rest, context.poly(span.length))
        self.body = make("add", *(c * opened(total, ROW) for c, total in combination))
        self.term = self.body + (self.rest.expr / span.length if share is None else share.expr)
        others = {span for c in (self.rest.expr, *(c for c, _ in combination)) for span in sums_in(context, c)}
        self.is_linear, self.is_alone = span not in others, not others

    @classmethod
    def by_factors(cls, context: Context, p: Poly, span: Span) -> "Spread":
        """In a product of sums, all but one stay as they are."""
        combination = []
        for m, c in p:
            totals = [a for a, k in m if a.op == "sum" and k >= 1 and Span.of(context, a.expr) == span]
            combination += [(Poly.product([*m, (atom, -1)], c).expr, atom.expr) for atom in totals[:1]]
        return cls(context, p, span, combination)


def _spreads(goal: Goal, p: Poly, span: Span, like: Expr) -> Iterator[Spread]:
    """If p is not linear in the sums: its tangent, and p by factors, and p without the terms that cannot harm."""
    context = goal.context
    if (plainly := Spread.by_factors(context, p, span)).is_linear:
        yield plainly
    elif goal.depth:
        combination = tangent(context, p.expr, like)[0]
        slopes = (atom for c, _ in combination for atom in context.poly(c).atoms if atom.op == "opaque")
        if not any(atom.expr.op in ("div", "pow") and sums_in(context, atom.expr) for atom in slopes):
            yield Spread(context, p, span, combination)
        yield from [plainly] * (plainly.body is not num(0))
        spare = Poly({m: c for m, c in plainly.rest if m and context.at_least_zero(Poly({m: c}))})
        if spare and (smaller := Spread.by_factors(context, p - spare, span)).is_linear:
            yield smaller


def _squared(context: Context, p: Poly) -> Poly:
    """If p is B - A for a root A of a sum, B^2 - A^2; and likewise if B is the root and A is not negative."""
    upper = Poly({m: c for m, c in p if c > 0})
    rooted = any(k.denominator == 2 and sums_in(context, atom.expr) for m, _ in p for atom, k in m)
    return upper * upper - (upper - p) * (upper - p) if rooted and context.at_least_zero(upper - p) else p


def _hypotheses(context: Context, span: Span) -> list[tuple[Spread, int]]:
    """Those that are linear in the sums over this span, with their signs. One that is a mere sign is of no use."""
    found = {}
    for p, signs in context.facts.values():
        if signs in (ZERO, AT_LEAST, POSITIVE) and span in sums_in(context, p.expr):
            spread = Spread.by_factors(context, _squared(context, p), span)
            if spread.is_linear and (spread.rest or signs == ZERO or not _is_square(context, spread, span)):
                found[spread.poly] = spread, signs
    return list(found.values())[:MAX_HYPOTHESES]


def _is_square(context: Context, spread: Spread, span: Span) -> bool:
    inner, _, body = context.inside(span.over(spread.body))
    return inner.at_least_zero(inner.poly(body))


def _multipliers(context: Context, gap: Spread, known: Spread, signs: int, crowded: bool) -> list[Poly]:
    """0, those that cancel some terms, and small numbers. Where there are many hypotheses, the numbers come sooner."""
    cancelling = []
    for m, c in known.poly:
        shares = [q for n, d in gap.poly if m and (q := quotient(Poly({n: d}), Poly({m: c}))) is not None]
        cancelling += [Poly.sum(shares)] * bool(shares)
    if gap.rest and known.rest and (inverse := context.power(known.rest, -1)) is not None:
        cancelling += [gap.rest * inverse, gap.rest * inverse * 2]
        cancelling += [cancelling[-2] + sign for sign in (1, -1)] * (signs == ZERO)
    numbers = list(map(Poly.number, _NUMBERS))
    options = dict.fromkeys([_NOTHING, *(numbers + cancelling if crowded else cancelling + numbers)])
    return [q for q in options if signs == ZERO or not q or context.at_least_zero(q)]


def _choices(gap: Floats, columns: Sequence[Floats], strictly: bool) -> list[tuple[int, ...]]:
    """The ways to take one row of each of the `columns` off the gap that leave no sample negative, simplest first."""
    left, size = gap[None, :], abs(gap)[None, :]
    with np.errstate(all="ignore"):
        for column in columns:
            left = (left[:, None, :] - column[None, :, :]).reshape(-1, len(gap))
            size = (size[:, None, :] + abs(column)[None, :, :]).reshape(-1, len(gap))
        budget.spend(100 + left.size / 50)
        passing = ~(left < -ROUNDING * (1 + size)).any(axis=1) & (~(left <= 0).any(axis=1) if strictly else True)
    every = product(*(range(len(column)) for column in columns))
    return sorted(
        (one for one, ok in zip(every, np.ravel(passing), strict=True) if ok),
        key=lambda one: (sum(map(bool, one)), sum(one)),
    )


def _sketch(goal: Goal, span: Span, gap: Spread, taken: Sequence[tuple[Poly, Spread, int]], op: str) -> Sketch | None:
    term = make("add", gap.term, *(-q.expr * known.term for q, known, _ in taken))
    order = compared(goal, span, num(0), term, op, goal.depth)
    said = [make("eq" if signs == ZERO else "le", num(0), q.expr * known.poly.expr) for q, known, signs in taken]
    return goal.using([order, *map(goal.claim, said)])


def _moves(goal: Goal, span: Span, gap: Spread) -> Iterator[Move]:
    context, op, cost = goal.context, goal.formula.op, 0 if gap.is_alone else 1
    known, options = _hypotheses(context, span), list[list[Poly]]()
    for spread, signs in known:
        options.append(
            _multipliers(context, gap, spread, signs, len(known) > 3)[: int(MAX_CHOICES ** (1 / len(known)))]
        )

    terms = [q.expr * spread.term for (spread, _), own in zip(known, options, strict=True) for q in own]
    values, choices = sampled(context, [span], [gap.term, *terms]), []
    if values is not None:
        columns = np.split(values[1:], np.cumsum(list(map(len, options)))[:-1]) if options else []
        choices = _choices(values[0], columns, op == "lt")[:MAX_MOVES]
    for choice in choices[:1] if choices and not any(choices[0]) else choices:
        taken = [(own[k], *pair) for k, own, pair in zip(choice, options, known, strict=True) if k]
        yield Move(_sketch(goal, span, gap, taken, op), cost)
    if not choices and (values is None or is_sampled_freely(context, gap.body)):
        cost = cost if _is_whole(goal) and not outermost(gap.rest.expr) else 1
        yield from [Move(_sketch(goal, span, gap, [], op), cost)] if cost <= goal.depth else ()


def termwise(goal: Goal) -> Iterator[Move]:
    if goal.formula.op in ("le", "lt") and any(part.op == "sum" for part in goal.terms):
        p = goal.context.gap(goal.formula)
        for span, like in sums_in(goal.context, p.expr).items():
            for gap in _spreads(goal, p, span, like):
                yield from _moves(goal, span, gap) if gap.is_alone or goal.depth else ()


def _is_whole(goal: Goal) -> bool:
    """Whether the goal's sums have no sums in them."""
    return not any(part.op == "sum" for term in goal.terms if term.op == "sum" for part in walk(term.args[0]))
