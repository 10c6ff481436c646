"""Choosing the slopes of many bounds at once, by descent on the bounds. This is the dual of a linear program.

The bounds are those of the kernel's `stated` trees, in float32. Each table has a column for each bound.
"""

import zlib
from base64 import b64encode
from typing import Any, NamedTuple

import numpy as np

from relucheck.base import budget
from relucheck.kernel.rules.branches.circuit import Indices
from relucheck.provers.branches import cores
from relucheck.provers.branches.folded import Block, Folded, Table

ROUNDING = 2e-6
"""A generous guess at the error of float32, relative to the terms of a bound. The kernel has the last word."""
_SHORT = np.uint32(0xFFFFC000)
"""The bits of a choice that are kept, so that a certificate packs well."""


class Pace(NamedTuple):
    steps: int
    rate: float
    decay: float


class Trend(NamedTuple):
    """For some hinges, the slopes that the planes behind both their ends share, and the sizes of those."""

    hinges: Indices
    slopes: Block
    sizes: Block


class Aims(NamedTuple):
    """Sums of arguments of one stage that are to be bounded from above, and the ends of the hinges before it."""

    members: Indices
    weights: Table
    """With more than one member, they are chosen too, and stay between 0 and 1."""
    low: Table
    high: Table
    lower: Table
    """The slope of the lower line of an undecided hinge, and the multiplier of the condition on a cut one."""
    upper: Table
    """The slope of the upper line."""

    def take(self, which: Any) -> "Aims":
        """A table with one column holds for all."""
        tables: list[Any] = [table if table.shape[1] == 1 else table[:, which] for table in self]
        return Aims(*tables)


class Bounds(NamedTuple):
    top: Table
    weights: Table
    lower: Table
    upper: Table
    choices: Table
    """As the kernel takes them."""
    terms: Table
    """The slopes of the plane, and then the coefficient of each hinge."""
    loads: Table
    lifts: Table
    """How much the bound rests on each hinge's upper line, and the height of that at 0."""
    arguments: Table
    point: Table
    """These two are averages over the steps, which approach the place where the relaxation reaches its top."""

    def packed(self, which: Any, low: Table, high: Table) -> str:
        """The choices of these bounds, whose hinges have these ends, for a proof."""
        stated = ((low <= 0) & (high >= 0))[: len(self.choices)]
        return b64encode(zlib.compress(self.choices[:, which][stated].T.astype("<f4").tobytes(), 1)).decode()


def first_lines(low: Table, high: Table) -> tuple[Table, Table]:
    """The usual choice: 0 or z below, whichever is nearer, and the chord above."""
    undecided = (low < 0) & (high > 0)
    return ((high > -low) & undecided).astype(np.float32), np.where(undecided, high / (high - low), 0)


def bounds(model: Folded, stage: int, aims: Aims, trends: list[Trend], pace: Pace) -> Bounds:
    """Bounds with a margin for rounding. Those on rows are improved only until all are negative."""
    parts = cores.shares(aims.members.shape[1], max(4, min(48, int(200 / model.cost))), 96)
    results = cores.at_once(lambda part: _Descent(model, stage, aims.take(part), trends).run(pace), parts)
    return Bounds(*(np.concatenate(tables, axis=-1) for tables in zip(*results, strict=True)))


class _Plane(NamedTuple):
    """One pull-back. The variable i gets y_i times `reach` from the hinges' trends, which `moves` their two ends."""

    top: Table
    terms: Table
    slopes: Table
    shares: Table
    reach: Table
    y: Table
    moves: Table
    lifts: Table


class _Descent:
    def __init__(self, model: Folded, stage: int, aims: Aims, trends: list[Trend]) -> None:
        self.model, self.aims, (*self.before, self.last) = model, aims, model.stages[: stage + 1]
        self.trends = [trend for trend in trends if trend.hinges[0] < len(aims.low)]
        low, high, count = aims.low, aims.high, aims.members.shape[1]
        self.undecided, self.on = ((low < 0) & (high > 0)).astype(np.float32), (low >= 0).astype(np.float32)
        self.low, self.high, self.side = low * self.undecided, high * self.undecided, self.on * (low == 0) - (high == 0)
        self.width = self.high - self.low + (1 - self.undecided)
        self.each, self.shape = np.arange(count), (model.inputs + len(low), count)
        self.single = self.last.terms(aims.members[0], self.shape[0]) * aims.weights if len(aims.members) == 1 else None
        products = sum(stage.cost for stage in self.before) + sum(2 * trend.slopes.cost for trend in self.trends)
        self.cost = 30 * stage + 100 + count * (products + (model.inputs + 2 * len(low)) / 400)

    def run(self, pace: Pace) -> Bounds:
        """Adam moves the lower lines and the multipliers. Each upper line turns until it touches at both ends."""
        ones, inputs = np.ones((1, len(self.each)), np.float32), self.model.inputs
        lower = self.aims.lower * (self.undecided + abs(self.side)) * ones
        upper, weights = self.aims.upper * self.undecided * ones, self.aims.weights
        best = [np.inf * ones[0], weights.copy(), lower.copy(), upper.copy()]
        momentum, energy, arguments, place = 0 * lower, 0 * lower, 0 * lower, 0 * lower + self.high / self.width
        point, cap = np.zeros((inputs, len(self.each)), np.float32), 1 / self.undecided
        for step in range(pace.steps):
            plane = self._pulled_back(weights, lower, upper)
            better = plane.top < best[0]
            for kept, new in zip(best, (plane.top, weights, lower, upper), strict=True):
                np.copyto(kept, new, where=better)
            if self.last is self.model.stages[-1] and (best[0] < 0).all():
                break
            c, (z, h) = plane.terms[inputs:], self._point(plane, place)
            if not step:
                typical = np.sqrt((c * c * self.undecided).sum(axis=0) / (self.undecided.sum(axis=0) + 1))
                rates = self.undecided + (1 - self.undecided) * 4 * typical
            gradient, rate = z * (np.minimum(c, 0) * self.undecided + self.side), pace.rate * pace.decay**step
            for mean, new, least in ((arguments, z, 0.2), (point, h[:inputs], 0.2), (momentum, gradient, 0.5)):
                mean += (new - mean) * max(least, 1 / (step + 1))
            energy += (gradient * gradient - energy) * max(0.1, 1 / (step + 1))
            lower = np.minimum(np.maximum(lower - rate * rates * momentum / (np.sqrt(energy) + 1e-20), 0), cap)
            weights = weights if self.single is not None else self._reweighed(weights, h, rate)
            place += (((z - self.low) / self.width).clip(0, 1) - place) * 0.6
            upper += (self._touching(plane.moves) - upper) * 0.7
        return self._result(best[1], best[2], best[3], arguments, point)

    def _touching(self, moves: Table) -> Table:
        chord, lean = self.high / self.width, (2 * moves / self.width).clip(-0.9999, 0.9999)
        return np.asarray(chord - lean * np.minimum(chord / (1 + lean), (1 - chord) / (1 - lean)))

    def _pulled_back(self, weights: Table, lower: Table, upper: Table) -> _Plane:
        budget.spend(self.cost)
        if self.single is None:
            table = np.zeros((len(self.last.bias), len(self.each)), np.float32)
            np.add.at(table, (self.aims.members, self.each), weights)
            self.last.pull(table, terms := np.zeros(self.shape, np.float32))
        else:
            terms = self.single.copy()
        top = (self.last.bias[self.aims.members] * weights).sum(axis=0)
        slopes, multipliers = lower * self.undecided + self.on, lower * self.side
        for stage in reversed(self.before):
            own, c = stage.hinges, terms[stage.values]
            slopes[own] += (c > 0) * (upper[own] + self.on[own] - slopes[own])
            stage.pull(d := c * slopes[own] + multipliers[own], terms)
            top += stage.bias @ d
        a, c, shares = terms[: self.model.inputs], terms[self.model.inputs :].clip(0), np.minimum(upper, 1 - upper)
        reach, moves, e = np.full_like(a, 1e-30), np.zeros_like(c), c * shares
        for trend in self.trends:
            reach += trend.sizes.transposed @ e[trend.hinges]
        y = (-a / reach).clip(-1, 1)
        for trend in self.trends:
            moves[trend.hinges] = trend.slopes.matrix @ y
        a += reach * y
        lifts = np.maximum((1 - upper) * self.high - shares * moves, shares * moves - upper * self.low).clip(0)
        return _Plane(top + abs(a).sum(axis=0) + (c * lifts).sum(axis=0), terms, slopes, shares, reach, y, moves, lifts)

    def _point(self, plane: _Plane, place: Table) -> tuple[Table, Table]:
        """The arguments and values where the plane is highest. `place` is where each argument lay in its interval.

        Along a variable in which the plane is level, the point lies where the arguments' places pull it.
        """
        budget.spend(self.cost)
        values, z, inputs = np.zeros(self.shape, np.float32), np.empty_like(plane.slopes), self.model.inputs
        x, above = values[:inputs], plane.terms[inputs:] > 0
        pulls, bends = plane.terms[inputs:] * above * plane.shares * (2 * place - 1), np.zeros_like(z)
        for trend in self.trends:
            x += trend.slopes.transposed @ pulls[trend.hinges]
        x[:] = np.where(abs(plane.y) < 1, x / plane.reach, -plane.y)
        for trend in self.trends:
            bends[trend.hinges] = trend.sizes.matrix @ (x * plane.y)
        values[inputs:] = above * (plane.lifts + plane.shares * bends)
        for stage in self.before:
            z[own := stage.hinges] = stage.arguments(values)
            values[stage.values] += z[own] * plane.slopes[own]
        return z, values

    def _reweighed(self, weights: Table, values: Table, rate: float) -> Table:
        """Weight moves to the rows that are lowest at the point."""
        sizes = self.model.sizes[self.last.hinges][self.aims.members]
        rows, shares = self.last.arguments(values)[self.aims.members, self.each] / sizes, weights * sizes
        shares /= shares.sum(axis=0)
        rows -= (rows * shares).sum(axis=0)
        spread = np.sqrt((rows * rows * shares).sum(axis=0)) + 1e-20
        weights = (shares + 1e-4) * np.exp(-2 * rate * (rows / spread).clip(-3, 3)) / sizes
        return np.asarray(np.nan_to_num(weights / weights.max(axis=0), nan=1))

    def _result(self, weights: Table, lower: Table, upper: Table, arguments: Table, point: Table) -> Bounds:
        lower, upper = ((table.view(np.uint32) & _SHORT).view(np.float32) for table in (lower, upper))
        plane, sizes = self._pulled_back(weights, lower, upper), self.model.sizes
        size = sizes[: len(lower)] @ (abs(plane.terms[self.model.inputs :]) + abs(lower * self.side))
        size += (sizes[self.last.hinges][self.aims.members] * abs(weights)).sum(axis=0)
        top = np.where(np.isfinite(plane.top + size), plane.top + ROUNDING * size, np.inf)
        choices = np.where(self.undecided, plane.slopes, lower * self.side)
        loads = plane.terms[self.model.inputs :].clip(0)
        if self.last is self.model.stages[-1]:
            # Where the best lower lines are all 0, as on a plateau of the network, the bound hides its causes.
            steeper = lower + 0.3 * self.undecided * (self.high / self.width - lower)
            loads += self._pulled_back(weights, steeper, upper).terms[self.model.inputs :].clip(0)
        return Bounds(top, weights, lower, upper, choices, plane.terms, loads, plane.lifts, arguments, point)
