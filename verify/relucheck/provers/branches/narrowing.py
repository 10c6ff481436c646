"""Narrowing the undecided hinges of a node, stage by stage, each with bounds whose slopes are tuned for it."""

from typing import Any, NamedTuple

import numpy as np

from relucheck.kernel.rules.branches.circuit import Indices
from relucheck.provers.branches import descent
from relucheck.provers.branches.descent import Aims, Bounds, Pace, Trend
from relucheck.provers.branches.folded import SIGNS, Block, Folded, Table

PACE = Pace(5, 0.5, 0.7)
LINE = 256
"""The most hinges in one line of a proof, which keeps the tables small."""


class Narrowed(NamedTuple):
    low: Table
    high: Table
    trends: list[Trend]
    lines: list[list[Any]]
    """For the proof, with each hinge as its column in the circuit."""
    bounds: list[tuple[Indices, Bounds]]
    """Hinges with their upper and then their lower bounds, if those were asked for."""


def narrowed(model: Folded, low: Table, high: Table, first: list[Trend] | None, keep: bool = False) -> Narrowed:
    """`first` has the trends of the first stage, which never change, or is None at the root."""
    found = Narrowed(low := low.copy(), high := high.copy(), list(first or ()), [], [])
    for k, stage in list(enumerate(model.stages[:-1]))[first is not None :]:
        undecided, n = np.flatnonzero(((low < 0) & (high > 0))[stage.hinges]), stage.hinges.start
        ends, shared = (low[:n, None], high[:n, None]), []
        for atoms in (undecided[i : i + LINE] for i in range(0, len(undecided), LINE)):
            if (low > high).any():
                return found
            signs = SIGNS.repeat(len(atoms))
            aims = Aims(np.tile(atoms, 2)[None], signs[None], *ends, *descent.first_lines(*ends))
            bounds = descent.bounds(model, k, aims, found.trends, PACE if k else Pace(0, 0, 0))
            high[n + atoms], low[n + atoms] = np.split(bounds.top * signs, 2)
            line = (model.columns[n + atoms], high[n + atoms], low[n + atoms])
            found.lines.append([*(part.tolist() for part in line), bounds.packed(slice(None), low, high)])
            found.bounds.extend([(n + atoms, bounds)] * keep)
            above, below = np.split(bounds.terms[: model.inputs].T, 2)
            shared.append(above.clip(np.minimum(-below, 0), np.maximum(-below, 0)))
        if (left := ((low < 0) & (high > 0))[n + undecided]).any():
            slopes = np.concatenate(shared)[left]
            found.trends.append(
                Trend(n + undecided[left], *(Block.of(slice(model.inputs), w) for w in (slopes, abs(slopes))))
            )
    return found


def blame(low: Table, high: Table, bounds: Bounds, inner: list[tuple[Indices, Bounds]]) -> Table:
    """How much of each bound is due to each hinge's upper line: directly, and through the ends of later hinges."""
    width = np.where((low < 0) & (high > 0), high - low, np.inf)

    def effects(some: Bounds) -> tuple[Table, Table, Table]:
        """Of each upper line, and of the upper and the lower end of each hinge."""
        n = len(some.lifts)
        l, u, w = (table[:n] if some is bounds else table[:n, :1] for table in (low, high, width))
        c, z = some.loads, some.arguments.clip(l, u)
        return c * some.lifts, c * (z - l) * -l / w**2, c * (u - z) * u / w**2

    totals = effects(bounds)
    for hinges, some in reversed(inner):
        influence = np.concatenate([totals[1][hinges], totals[2][hinges]])
        for total, effect in zip(totals, effects(some), strict=True):
            total[: len(effect)] += effect @ influence
    return np.nan_to_num(totals[0])
