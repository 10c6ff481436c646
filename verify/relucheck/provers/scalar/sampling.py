"""Points that meet a context's hypotheses, with many on its edges.

The variables get their values one after another. Each is placed relative to the bounds that the hypotheses put on it
in terms of the earlier ones, so that a point on an edge stays there when another coordinate moves.
"""

import random
from collections.abc import Sequence
from functools import cache, reduce
from typing import NamedTuple

from flint import arb, fmpq

from relucheck.base import budget
from relucheck.kernel.rules.scalar.context import Context
from relucheck.language import Expr
from relucheck.language.expr import make, num, var, variables
from relucheck.provers.scalar.sample_values import ZERO, Samples, rational, simplest
from relucheck.provers.scalar.solving import bounds

SAMPLES = 48


class Choice(NamedTuple):
    """A value: `offset` above the "low" bound, below the "high" one, from "zero", or as a "share" of the range."""

    anchor: str
    offset: arb


Place = tuple[Choice, ...]


class Axis(NamedTuple):
    x: Expr
    whole: bool
    low: Expr | None
    high: Expr | None

    def anchors(self) -> list[str]:
        ends = ["low"] * bool(self.low) + ["high"] * bool(self.high)
        return [*ends, "share", "share"] if len(ends) == 2 else ends or ["zero"]

    def value(self, choice: Choice, low: arb | None, high: arb | None) -> arb:
        anchor, x = choice
        if anchor == "share" and low is not None and high is not None:
            x = low + x * (high - low)
        elif anchor == "low" and low is not None:
            x = low + x
        elif anchor == "high" and high is not None:
            x = high - x
        if self.whole and x.is_finite():
            x = (x + 0.5).mid().floor().mid()
        return low if low is not None and x < low else high if high is not None and x > high else x


class Layout:
    """The variables in one order."""

    def __init__(self, context: Context, names: Sequence[str]) -> None:
        self.context, self.axes = context, []
        self.solved = 0
        """How many hypotheses serve as bounds."""
        for k, name in enumerate(names):
            usable = [b for b in bounds(context, name) if b.value.variables <= set(names[:k])]
            self.solved += len(usable)
            whole, ends = name in context.integers, []
            for lower, known in zip((True, False), context.estimate(context.poly(var(name)))[0].binary(), strict=True):
                values = [b.value.expr for b in usable if b.lower == lower and not whole]
                for b in (b for b in usable if b.lower == lower and whole):
                    rounded = make("floor" if lower == b.strict else "ceil", b.value.expr)
                    values.append(rounded + (1 if lower else -1) if b.strict else rounded)
                if all(map(variables, values)) and (end := rational(known)) is not None:
                    values.append(num(end))
                ends.append(make("max" if lower else "min", *values) if values else None)
            self.axes.append(Axis(var(name), whole, *ends))

    def at(self, places: Sequence[Place], longest: int = 40) -> Samples:
        points = Samples({}, len(places), longest)
        for k, axis in enumerate(self.axes):
            budget.spend(10 + 2 * len(places))
            lows, highs = (points.of(end) if end else [None] * len(places) for end in (axis.low, axis.high))
            points.given[axis.x] = list(map(axis.value, [place[k] for place in places], lows, highs))
        return points

    def valid(self, points: Samples) -> list[bool]:
        """Where the hypotheses seem to hold."""
        finite = [[x.is_finite() for x in values] for values in points.given.values()]
        return list(
            map(all, zip([True] * points.size, *finite, *map(points.truth, self.context.hypotheses), strict=True))
        )

    def random(self, source: random.Random, reach: int) -> Place:
        """A place whose offsets lie between 2^-reach and 2^reach."""
        budget.spend(4 * len(self.axes))
        edges, far = source.choice([0.1, 0.3, 0.6, 0.85]), source.choice([0.1, 0.3, 0.7])
        place, level = list[Choice](), source.random() < 0.15  # Many inequalities are tight where variables agree.
        for axis in self.axes:
            anchor, dice = source.choice(axis.anchors()), source.random()
            if anchor == "share":
                offset = arb(source.randint(0, 64) / 64)
            elif level and place and dice < 0.9:
                offset = abs(place[-1].offset)
            elif dice < edges and (axis.whole or anchor == "zero" or not self._open(axis, anchor)):
                offset = ZERO
            elif source.random() < far:
                power = round(reach ** source.random()) * (1 if axis.whole else source.choice([-1, 1]))
                offset = arb(source.randint(8, 15) / 8) * arb(2) ** power
            else:
                offset = arb(source.choice([1, 1, 2, 2, 3, 4, 5, 7, 12]) if axis.whole else source.randint(1, 48) / 16)
            place.append(Choice(anchor, -offset if anchor == "zero" and source.random() < 0.5 else offset))
        return tuple(place)

    def _open(self, axis: Axis, anchor: str) -> bool:
        ends = [b.strict for b in bounds(self.context, axis.x.value) if b.lower == (anchor == "low")]
        return all(ends)


@cache
def offsets(reach: int, fine: int) -> list[arb]:
    """0 and a geometric grid, with `fine` points to a doubling near 1 and fewer and fewer out to 2^reach and back."""
    powers = [fmpq(k, fine) for k in range(6 * fine)]
    while powers[-1] < reach:
        powers.append(fmpq((powers[-1] * (1 + fmpq(1, 2 * fine))).ceil()))
    both = [*(-k for k in reversed(powers[1:])), *powers]
    return [ZERO, *(arb(float(1 + k - k.floor())) * arb(0.5) ** -int(k.floor()) for k in both)]


def line(axis: Axis, reach: int, fine: int) -> list[list[Choice]]:
    """Runs of choices for one variable that cover its range. Each run is in order."""
    steps = offsets(reach, fine)
    if axis.whole:
        steps = [*map(arb, range(8 * fine)), *(u for u in steps if u >= 8 * fine)]
    runs = [[Choice(anchor, u) for u in steps] for anchor in axis.anchors() if anchor in ("low", "high")]
    if len(runs) == 2 and not axis.whole:
        near = [u for u in steps if u < 1 / 16]
        shares = [*near, *(arb(k / (16 * fine)) for k in range(fine, 15 * fine + 1))]
        runs = [[Choice("share", u) for u in shares], [Choice("high", u) for u in steps if u < 1 / 8]]
        runs += [[Choice("low", u) for u in steps if u > 1]] * (
            not axis.high or axis.high.op != "num" or axis.high.value > 40
        )
    elif len(runs) == 2:
        runs.append([Choice("share", arb(k / (8 * fine))) for k in range(8 * fine + 1)])
    if not (axis.low and axis.low.op == "num" and axis.low.value >= 0):
        runs.append([Choice("zero", u) for u in (*(-u for u in reversed(steps[1:])), *steps)])
    return runs


def samples(context: Context, names: Sequence[str]) -> Samples:
    """Points at which to test a goal before trying to prove it. With one variable they are a grid, in order."""
    source, order, batches = random.Random(0), list(names), list[Samples]()
    for turn in range(4):
        layout = Layout(context, order)
        if len(names) == 1:
            places: list[Place] = [
                (choice,) for run in line(layout.axes[0], 40 << 4 * turn, 2 + turn) for choice in run
            ]
        else:
            places = [layout.random(source, 24) for _ in range(SAMPLES if names else 1)]
        points = layout.at(places)
        batches.append(points.rows([k for k, valid in enumerate(layout.valid(points)) if valid]))
        if sum(batch.size for batch in batches) >= (SAMPLES * 2 // 3 if len(names) > 1 else 1) or not names:
            break
        order = order[::-1] if turn == 0 else source.sample(order, len(order))
    given = {var(x): reduce(list.__add__, [batch.given[var(x)] for batch in batches]) for x in names}
    if len(names) == 1:
        values = sorted(given[var(names[0])], key=arb.mid)
        given[var(names[0])] = [x for k, x in enumerate(values) if not k or x > values[k - 1]]
    return Samples(given, len(given[var(names[0])]) if names else batches[0].size)


def between(low: arb, high: arb) -> fmpq | None:
    """A simple number from one value to another."""
    a, b = rational(low), rational(high)
    return None if a is None or b is None else simplest(min(a, b), max(a, b))
