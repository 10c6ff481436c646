"""The compiled dynamic programme behind `Polylines.minimise`."""

from typing import Any

import numpy as np
from numba import njit

from relucheck.papers.classification.learning.distributions import BITS


@njit(cache=True)
def cheapest_path(starts: Any, across: Any, up: Any, costs: Any, levels: int, reach: int) -> tuple[int, Any]:
    """The least total cost of the points that a polyline covers, and its level at each knot.

    Cell i holds the points starts[i] to starts[i + 1] - 1. Each lies `across` its cell and `up` from level 0, both in
    units of 2^-BITS. A segment from level g to g + step covers it if up <= g 2^BITS + step * across.
    """
    cells = len(starts) - 1
    best, steps = np.zeros(levels, np.int32), np.zeros((cells, levels), np.int32)
    bins, first = np.empty(levels + 1, np.int32), np.empty(len(up), np.uint32)
    for i in range(cells):
        t, y, w = across[starts[i] : starts[i + 1]], up[starts[i] : starts[i + 1]], costs[starts[i] : starts[i + 1]]
        after, gap = np.full(levels, 2**31 - 1, np.int32), y + reach * t + (2**BITS - 1)
        for step in range(-reach, reach + 1):
            # Each point goes in the bin of the least g that covers it. A running sum then prices every segment.
            for j in range(len(t)):
                first[j] = min(max(gap[j] >> BITS, 0), levels)
                gap[j] -= t[j]
            bins[:] = 0
            for j in range(len(t)):
                bins[first[j]] += w[j]
            total = 0
            for g in range(levels):
                total += bins[g]
                bins[g] = total + best[g]
            source, target, choice = bins[max(-step, 0) :], after[max(step, 0) :], steps[i, max(step, 0) :]
            for g in range(levels - abs(step)):
                choice[g] = step if source[g] < target[g] else choice[g]
                target[g] = min(source[g], target[g])
        best = after
    path = np.empty(cells + 1, np.int64)
    path[cells] = best.argmin()
    for i in range(cells - 1, -1, -1):
        path[i] = path[i + 1] - steps[i, path[i + 1]]
    return best.min(), path
