"""Tactics that differentiate: monotonicity from an edge or from a minimum, and concavity."""

from collections.abc import Iterator
from functools import partial

from flint import fmpq

from relucheck.kernel import Refusal
from relucheck.kernel.arithmetic.derivatives import derivative
from relucheck.kernel.rules.scalar.context import Sequent
from relucheck.kernel.rules.scalar.polynomials import Poly
from relucheck.language import Expr
from relucheck.language.arithmetic import TooLarge
from relucheck.language.expr import make, num, substitute, var, variables
from relucheck.language.operations import CURVES, OPERATIONS
from relucheck.provers.scalar.goals import UNIT, Goal, never_negative, nonnegative
from relucheck.provers.scalar.sample_values import ONE, ZERO, Values, rational, sign
from relucheck.provers.scalar.sampling import between
from relucheck.provers.scalar.sketches import Move, Onwards, Sketch, continued, step
from relucheck.provers.scalar.solving import bounds, grouped, roots, term
from relucheck.provers.scalar.tactics.logic import split

_UNFOLDING = {"var", *(op for op in CURVES if OPERATIONS[op].rising and op != "exp")}
"""Atoms that do not occur in their own derivatives."""


class Quotient:
    """The gap over a positive divisor, as a function of one variable."""

    def __init__(self, goal: Goal, x: str, divisor: Poly, quotient: Poly) -> None:
        self.goal, self.x, self.divisor, self.poly = goal, x, divisor, quotient
        self.slope = derivative(quotient.expr, var(x))
        self.slopes = goal.points.of(self.slope)

    def at(self, value: Expr) -> Values | None:
        """Its values there, if it seems to be defined and never negative."""
        try:
            values = self.goal.points.of(substitute(self.poly.expr, {var(self.x): value}))
        except TooLarge:
            return None
        finite = sum([y.is_finite() for y in values])
        return values if never_negative(values) and 4 * finite >= 3 * len(values) else None

    def divided(self, finish: "partial[Sketch | None]") -> Sketch | None:
        return self.goal.divided(self.divisor, self.poly, finish)

    def tight(self, value: Expr) -> bool:
        """Whether it seems to be 0 there."""
        return all(sign(y) != 1 for y in self.at(value) or [ONE])

    def monotone(self, sequent: Sequent, start: Expr, upwards: bool) -> Sketch | None:
        limits = [b.formula(self.x) for b in bounds(sequent.context, self.x) if b.lower != upwards]
        steep = self.goal.strict and not all(y > ZERO for y in self.at(start) or [] if y.is_finite())
        return step(sequent, "monotone", self.x, start, upwards, limits, steep)

    def cut(
        self, sequent: Sequent, point: Expr, above: tuple[Expr, bool] | None, below: tuple[Expr, bool] | None
    ) -> Sketch | None:
        """Two cases. On each side that has a start and a direction, monotonicity."""
        sketch = step(sequent, "cases", make("le", point, var(self.x)))
        for k, side in enumerate((above, below)):
            if sketch and side:
                sketch.then(k, partial(self.monotone, start=side[0], upwards=side[1]))
        return sketch


def quotients(goal: Goal, x: str, plain: bool) -> Iterator[Quotient]:
    """The gap itself, or the gap divided so that differentiation removes a logarithm or a group of terms."""
    gap, context = goal.gap, goal.context
    try:
        if plain:
            yield Quotient(goal, x, UNIT, gap)
            return
        derivative(gap.expr, var(x))
    except Refusal:
        return
    divisors = []
    for atom in (a for a in gap.atoms if a.op in _UNFOLDING and x in a.variables):
        groups = grouped(gap, lambda a, atom=atom: a is atom)  # type: ignore[misc]
        divisors.append(groups[max(groups, key=lambda m: m[0][1] if m else 0)])
    curved = grouped(gap, lambda a: x in a.variables and a.op in {*CURVES, "base"} - {"ln"})
    divisors += [term(m) for m in curved if len(curved) <= 4]
    divisors += [curved[()]] if () in curved and len(curved) <= 3 and len(curved[()]) <= 3 else []
    groups = grouped(gap, lambda a: x in a.variables)
    divisors += [term(m) for m in (groups if len(groups) <= 4 else [min(groups, key=len), *list(groups)[:1]])]
    seen = set()
    for divisor in (d * goal.sign(d) for d in divisors if x in d.variables):
        inverse = context.power(divisor, -1) if divisor else None
        if inverse is not None and (key := divisor.direction[1:]) not in seen:
            seen.add(key)
            yield Quotient(goal, x, divisor, gap * inverse)


def _starts(goal: Goal, x: str, lower: bool) -> list[Expr]:
    """The bounds on one side of x: each alone, a number, and all together."""
    values = [b.value for b in bounds(goal.context, x) if b.lower == lower]
    end = goal.range(x).low if lower else goal.range(x).high
    number = rational(end) if end.is_finite() and end.bits() < 20 else None
    starts = [value.expr for value in values[:5]] + ([] if number is None else [num(number)])
    if 1 < len(values) <= 3:
        starts.append(goal.context.extreme("max" if lower else "min", values).expr)
    return list(dict.fromkeys(starts))


def _minima(f: Quotient) -> Iterator[Move]:
    """From a point inside the range at which the slope changes its sign."""
    goal, x = f.goal, var(f.x)
    guesses = [num(0), num(1), num(fmpq(1, 2)), *(var(y) for y in goal.names if y != f.x)]

    def candidates() -> Iterator[Expr]:
        yield from guesses
        if len(f.poly) <= 12:
            yield from (root.expr for root in roots(goal.context, goal.context.poly(f.slope), f.x))

    for point in candidates():
        offsets = goal.points.gap(make("le", point, x))
        fits = [
            never_negative([s * d for s, d in zip(f.slopes, offsets, strict=True) if d * side > 0]) for side in (1, -1)
        ]
        inside = all(any(d * side > 0 for d in offsets) for side in (1, -1))
        if inside and any(fits) and f.at(point):
            if all(fits):
                cut = partial(f.cut, point=point, above=(point, True), below=(point, False))
                yield -3.5 if f.tight(point) else -2, f.divided(cut)
                return
            if f.tight(point):
                yield -2, goal.step("cases", make("le", point, x))


def _ends(f: Quotient) -> Iterator[Move]:
    """With one variable: monotonicity near an end that is tight, singular or infinite, and the rest apart."""
    goal, xs = f.goal, f.goal.points.of(var(f.x))
    for lower, order in ((True, 1), (False, -1)):
        starts = _starts(goal, f.x, lower)
        values = f.at(starts[0]) if starts else None
        if values and sign(values[0]) == 1:
            continue
        inwards = order if values else -order  # The direction in which the gap must rise.
        points, slopes = xs[::order], f.slopes[::order]
        run = next((k for k, s in enumerate(slopes) if s * inwards < 0), len(xs))
        if run < 5 or run == len(xs) or not any(s * inwards > 0 for s in slopes[:run]):
            continue
        point = between(points[run - 4], points[run - 2])
        if point is not None and points[0] != point and f.at(num(point)):
            side = (starts[0], lower) if values else (num(point), not lower)
            yield (
                -2,
                f.divided(
                    partial(f.cut, point=num(point), above=None if lower else side, below=side if lower else None)
                ),
            )


def monotone(goal: Goal, plain: bool = True) -> Iterator[Move]:
    for x in goal.names[:8] if goal.points.size and len(goal.gap) <= 60 else ():
        for f in quotients(goal, x, plain):
            rising, falling = never_negative(f.slopes), not any(s > ZERO for s in f.slopes)
            starts = [
                (s, up) for up in (True, False) if (rising if up else falling) for s in _starts(goal, x, up) if f.at(s)
            ]
            for start, upwards in starts[:3]:
                yield (
                    -2.5 if f.tight(start) else -0.5,
                    f.divided(partial(f.monotone, start=start, upwards=upwards)),
                )
            if not (rising or falling):
                yield from _minima(f)
                if len(goal.points.given) == 1:
                    yield from _ends(f)


def evidently_monotone(goal: Goal) -> Iterator[Move]:
    """Among many variables, one whose slope has an evident sign is best put at its bound at once."""
    found: list[tuple[int, int, Quotient, Expr, bool]] = []
    for x in goal.names[:10] if len(goal.names) >= 3 and len(goal.gap) <= 60 else ():
        for f in quotients(goal, x, True):
            upwards = never_negative(f.slopes)
            if upwards or not any(s > ZERO for s in f.slopes):
                slope = goal.context.poly(f.slope) * (1 if upwards else -1)
                for start in _starts(goal, x, upwards)[:2] if goal.context.at_least_zero(slope) else ():
                    if f.at(start):
                        found.append((len(variables(start)), len(found), f, start, upwards))
                        break
    for _, _, f, start, upwards in sorted(found)[:1]:
        yield -3, f.divided(partial(f.monotone, start=start, upwards=upwards))


def concave(goal: Goal) -> Iterator[Move]:
    for x in goal.names[:8] if goal.points.size and len(goal.gap) <= 30 else ():
        lows, highs = _starts(goal, x, True), _starts(goal, x, False)
        for f in quotients(goal, x, True) if lows and highs else ():
            if not any(y > ZERO for y in goal.points.of(derivative(f.slope, var(x)))):
                for low, high in [(a, b) for a in lows if f.at(a) for b in highs if f.at(b)][:2]:
                    yield 0, from_both_ends(goal.sequent, var(x), low, high)


def from_both_ends(sequent: Sequent, x: Expr, low: Expr, high: Expr) -> Sketch | None:
    """A concave gap is least at an end. If it rises at x, then it rises all the way from `low` to x. If it falls at x,
    then it falls all the way to `high`."""
    others = [*(h for h in sequent.context.hypotheses if x.value not in variables(h)), make("le", low, high)]

    def at_end(s: Sequent) -> Sketch | None:
        return step(s, "keep", others)

    def unless_at(end: Expr, apart: Expr, otherwise: Onwards, s: Sequent) -> Sketch | None:
        return continued(
            step(s, "cases", apart), otherwise, lambda c: continued(step(c, "replace", x, end), None, at_end)
        )

    def from_end(end: Expr, upwards: bool, s: Sequent) -> Sketch | None:
        """For t between the end and x: the gap is monotone from the end, because its slope is monotone from x."""
        t, order = s.context.fresh(s.goal, end), 1 if upwards else -1
        inner, outer = make("le", *(t, x)[::order]), make("lt", *(end, t)[::order])
        hypotheses, goal = [*s.context.hypotheses, make("le", *outer.args), inner], substitute(s.goal, {x: t})

        def slope(c: Sequent) -> Sketch | None:
            return step(c, "monotone", t.value, x, not upwards, [outer], False)

        general = step(s, "instance", sorted(s.context.integers), hypotheses, goal, [t.value], [x])
        return continued(
            general, lambda c: continued(step(c, "monotone", t.value, end, upwards, [inner], False), slope, at_end)
        )

    def inside(s: Sequent) -> Sketch | None:
        rises = nonnegative(derivative(s.goal.args[1] - s.goal.args[0], x))
        return continued(step(s, "cases", rises), partial(from_end, low, True), partial(from_end, high, False))

    return unless_at(low, make("lt", low, x), partial(unless_at, high, make("lt", x, high), inside), sequent)


def turning(goal: Goal) -> Iterator[Move]:
    """Split where the gap touches 0, where a logarithm or its coefficient changes sign, or at 0 or 1."""
    context, found = goal.context, list[tuple[float, Poly]]()
    if len(goal.points.given) == 1:
        ((x, xs),) = goal.points.given.items()
        values = goal.points.poly(goal.gap)
        touching = [
            k for k in range(1, len(xs) - 1) if sign(values[k]) == 0 and values[k - 1] > 0 and values[k + 1] > 0
        ]
        found += [(-1, context.poly(x) - point) for k in touching[:2] if (point := rational(xs[k])) is not None]
    for atom in (a for a in goal.gap.atoms if a.op == "ln" and a.variables):
        coefficient = grouped(goal.gap, {atom}.__contains__).get(((atom, 1),), UNIT)
        found += [(1, atom.args[0] - 1), (0.5, coefficient)]
    found += [(1, context.poly(var(x))) for x in goal.names] + [(2, context.poly(var(x)) - 1) for x in goal.names]
    found += [
        (1.5, context.poly(var(x) - var(y))) for x in goal.names for y in goal.names if x < y and len(goal.names) <= 3
    ]
    for handicap, p in [(h, p) for h, p in found if not goal.sign(p)][:6]:
        yield split(goal, nonnegative(p), handicap)
