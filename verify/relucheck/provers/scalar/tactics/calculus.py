"""Tactics that differentiate: monotonicity from an edge or from a minimum, concavity, and interval subdivision."""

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
from relucheck.provers.scalar.goals import UNIT, Goal, Move, Sketch, never_negative, nonnegative, step
from relucheck.provers.scalar.sample_values import ONE, ZERO, Column, rational, sign
from relucheck.provers.scalar.sampling import between
from relucheck.provers.scalar.solving import bounds, grouped, roots, term
from relucheck.provers.scalar.tactics.logic import split


class Form:
    """The gap over a positive divisor, as a function of one variable."""

    def __init__(self, goal: Goal, x: str, divisor: Poly, quotient: Poly) -> None:
        self.goal, self.x, self.divisor, self.quotient = goal, x, divisor, quotient
        self.slope = derivative(quotient.expr, var(x))
        self.slopes = goal.points.of(self.slope)

    def at(self, value: Expr) -> Column | None:
        """Its values there, if it seems to be defined and never negative."""
        try:
            column = self.goal.points.of(substitute(self.quotient.expr, {var(self.x): value}))
        except TooLarge:
            return None
        finite = sum([y.is_finite() for y in column])
        return column if never_negative(column) and 4 * finite >= 3 * len(column) else None

    def plan(self, finish: "partial[Sketch | None]") -> Sketch | None:
        return self.goal.divided(self.divisor, self.quotient, finish)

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
        plan = step(sequent, "cases", make("le", point, var(self.x)))
        for k, side in enumerate((above, below)):
            if plan and side:
                plan.then(k, partial(self.monotone, start=side[0], upwards=side[1]))
        return plan


def forms(goal: Goal, x: str, plain: bool) -> Iterator[Form]:
    """The gap itself, or the gap divided so that differentiation removes a logarithm or a group of terms."""
    gap, context = goal.gap, goal.context
    try:
        if plain:
            yield Form(goal, x, UNIT, gap)
            return
        derivative(gap.expr, var(x))
    except Refusal:
        return
    divisors = []
    for atom in (a for a in gap.atoms if a.op in ("ln", "var") and x in a.variables):
        groups = grouped(gap, lambda a, atom=atom: a is atom)  # type: ignore[misc]
        divisors.append(groups[max(groups, key=lambda m: m[0][1] if m else 0)])
    curved = grouped(gap, lambda a: x in a.variables and a.op in ("exp", "base", "sin", "cos"))
    divisors += [term(m) for m in curved if len(curved) <= 4]
    divisors += [curved[()]] if () in curved and len(curved) <= 3 and len(curved[()]) <= 3 else []
    groups = grouped(gap, lambda a: x in a.variables)
    divisors += [term(m) for m in (groups if len(groups) <= 4 else [min(groups, key=len), *list(groups)[:1]])]
    seen = set()
    for divisor in (d * goal.sign(d) for d in divisors if x in d.variables):
        inverse = context.power(divisor, -1) if divisor else None
        if inverse is not None and (key := divisor.direction[1:]) not in seen:
            seen.add(key)
            yield Form(goal, x, divisor, gap * inverse)


def _starts(goal: Goal, x: str, lower: bool) -> list[Expr]:
    """The bounds on one side of x: each alone, a number, and all together."""
    values = [b.value for b in bounds(goal.context, x) if b.lower == lower]
    end = [*goal.context.estimate(goal.context.poly(var(x)))[0]][not lower]
    number = rational(end) if end.is_finite() and end.bits() < 20 else None
    starts = [value.expr for value in values[:5]] + ([] if number is None else [num(number)])
    if 1 < len(values) <= 3:
        starts.append(goal.context.extreme("max" if lower else "min", values).expr)
    return list(dict.fromkeys(starts))


def _minima(form: Form) -> Iterator[Move]:
    """From a point inside the range at which the slope changes its sign."""
    goal, x = form.goal, var(form.x)
    guesses = [num(0), num(1), num(fmpq(1, 2)), *(var(y) for y in goal.names if y != form.x)]

    def candidates() -> Iterator[Expr]:
        yield from guesses
        if len(form.quotient) <= 12:
            yield from (root.expr for root in roots(goal.context, goal.context.poly(form.slope), form.x))

    for point in candidates():
        offsets = goal.points.gap(make("le", point, x))
        fits = [
            never_negative([s * d for s, d in zip(form.slopes, offsets, strict=True) if d * side > 0])
            for side in (1, -1)
        ]
        inside = all(any(d * side > 0 for d in offsets) for side in (1, -1))
        if inside and any(fits) and form.at(point):
            if all(fits):
                cut = partial(form.cut, point=point, above=(point, True), below=(point, False))
                yield -3.5 if form.tight(point) else -2, form.plan(cut)
                return
            if form.tight(point):
                yield -2, goal.step("cases", make("le", point, x))


def _ends(form: Form) -> Iterator[Move]:
    """With one variable: monotonicity near an end that is tight, singular or infinite, and the rest apart."""
    goal, xs = form.goal, form.goal.points.of(var(form.x))
    for lower, order in ((True, 1), (False, -1)):
        starts = _starts(goal, form.x, lower)
        values = form.at(starts[0]) if starts else None
        if values and sign(values[0]) == 1:
            continue
        inwards = order if values else -order  # The direction in which the gap must rise.
        points, slopes = xs[::order], form.slopes[::order]
        run = next((k for k, s in enumerate(slopes) if s * inwards < 0), len(xs))
        if run < 5 or run == len(xs) or not any(s * inwards > 0 for s in slopes[:run]):
            continue
        point = between(points[run - 4], points[run - 2])
        if point is not None and points[0] != point and form.at(num(point)):
            side = (starts[0], lower) if values else (num(point), not lower)
            yield (
                -2,
                form.plan(
                    partial(form.cut, point=num(point), above=None if lower else side, below=side if lower else None)
                ),
            )


def monotone(goal: Goal, plain: bool = True) -> Iterator[Move]:
    for x in goal.names[:8] if goal.points.size and len(goal.gap) <= 60 else ():
        for form in forms(goal, x, plain):
            rising, falling = never_negative(form.slopes), not any(s > ZERO for s in form.slopes)
            starts = [
                (s, up)
                for up in (True, False)
                if (rising if up else falling)
                for s in _starts(goal, x, up)
                if form.at(s)
            ]
            for start, upwards in starts[:3]:
                yield (
                    -2.5 if form.tight(start) else -0.5,
                    form.plan(partial(form.monotone, start=start, upwards=upwards)),
                )
            if not (rising or falling):
                yield from _minima(form)
                if len(goal.points.given) == 1:
                    yield from _ends(form)


def evidently_monotone(goal: Goal) -> Iterator[Move]:
    """Among many variables, one whose slope has an evident sign is best put at its bound at once."""
    found: list[tuple[int, int, Form, Expr, bool]] = []
    for x in goal.names[:10] if len(goal.names) >= 3 and len(goal.gap) <= 60 else ():
        for form in forms(goal, x, True):
            upwards = never_negative(form.slopes)
            if upwards or not any(s > ZERO for s in form.slopes):
                slope = goal.context.poly(form.slope) * (1 if upwards else -1)
                for start in _starts(goal, x, upwards)[:2] if goal.context.at_least_zero(slope) else ():
                    if form.at(start):
                        found.append((len(variables(start)), len(found), form, start, upwards))
                        break
    for _, _, form, start, upwards in sorted(found)[:1]:
        yield -3, form.plan(partial(form.monotone, start=start, upwards=upwards))


def concave(goal: Goal) -> Iterator[Move]:
    for x in goal.names[:8] if goal.points.size and len(goal.gap) <= 30 else ():
        lows, highs = _starts(goal, x, True), _starts(goal, x, False)
        for form in forms(goal, x, True) if lows and highs else ():
            if not any(y > ZERO for y in goal.points.of(derivative(form.slope, var(x)))):
                for low, high in [(a, b) for a in lows if form.at(a) for b in highs if form.at(b)][:2]:
                    yield 0, goal.step("concave", x, low, high)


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


def subdivide(goal: Goal, boxes: int = 150) -> Iterator[Move]:
    """Interval arithmetic needs room: it is not tried where the gap touches 0 or a real variable is unbounded."""
    context = goal.context
    if not 1 <= len(goal.names) <= 3 or goal.formula.op not in ("lt", "le"):
        return
    spans = [context.estimate(context.poly(var(x)))[0] for x in goal.names]
    bounded = all(end.is_finite() for span in spans for end in span)
    whole = context.integers.issuperset(goal.names)
    room = (bounded and whole) or all(sign(y) != 0 for y in goal.points.poly(goal.gap))
    if room and (bounded or boxes <= 150):
        yield 0, goal.step("subdivide", boxes if bounded else 24)
