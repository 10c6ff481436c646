"""The dynamic programme behind `Polylines.minimise`: the polyline that covers the least total cost."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from relucheck.papers.classification.learning.distributions import BITS

Integers = NDArray[np.int64]

_UNREACHABLE = 2**61
_BLOCK = 2**16
"""How many numbers are worked on at once, so that they stay in the cache."""


class Strip(NamedTuple):
    """The points between two knots. Each lies `before` the second knot and `up` from level 0, in units of 2^-BITS.

    A segment that rises by `step` to the level g covers a point if up <= g 2^BITS - step * before.
    """

    before: Integers
    up: Integers
    costs: Integers


def cheapest_path(strips: Sequence[Strip], levels: int, reach: int) -> tuple[int, list[int]]:
    """The least cost of a polyline whose steps are at most `reach`, and its level at each knot."""
    windows = [range(levels)] * (len(strips) + 1)
    for size in (64, 16, 4):
        if levels > size * max(2 * len(strips), 64):  # Larger groups would rule out too little to pay.
            windows = _narrowed(strips, windows, reach, size)
    costs, steps = _sweep(strips, windows, reach)
    path = [windows[-1][costs[-1].argmin()]]
    for window, step in zip(windows[:0:-1], steps[::-1], strict=True):
        path.append(path[-1] - int(step[path[-1] - window.start]))
    return int(costs[-1].min()), path[::-1]


def _narrowed(strips: Sequence[Strip], windows: list[range], reach: int, size: int) -> list[range]:
    """The levels at each knot, less some through which no cheapest polyline passes.

    Levels are joined in groups of `size`, and each point gets the benefit of the doubt. That bounds the cost of the
    polylines through a group from below, and a group goes if this exceeds the cost of some real polyline.
    """
    groups, far = [range(w.start // size, w[-1] // size + 1) for w in windows], -(-reach // size)
    coarse = [Strip(t, -((((size - 1) << BITS) * (costs < 0) - up) // size), costs) for t, up, costs in strips]
    mirrored = [Strip(2**BITS - t, up, costs) for t, up, costs in reversed(coarse)]
    left, right = _sweep(coarse, groups, far)[0], _sweep(mirrored, groups[::-1], far)[0]
    least = [a + b for a, b in zip(left, reversed(right), strict=True)]

    def spanned(chosen: Sequence[Integers], margin: int) -> list[range]:
        return [
            range(max((group[k[0]] - margin) * size, w.start), min((group[k[-1]] + 1 + margin) * size, w.stop))
            for k, group, w in zip(chosen, groups, windows, strict=True)
        ]

    attained = _sweep(strips, spanned([np.flatnonzero(x == x.min()) for x in least], 2), reach)[0][-1].min()
    return spanned([np.flatnonzero(x <= attained) for x in least], 0)


def _sweep(strips: Sequence[Strip], windows: Sequence[range], reach: int) -> tuple[list[Integers], list[Integers]]:
    """The least cost up to each level in each knot's window, and the least last step with which it is attained."""
    costs, steps, bits = [np.zeros(len(windows[0]), np.int64)], [], (2 * reach).bit_length()
    for (t, up, prices), old, new in zip(strips, windows, windows[1:], strict=False):
        covered = up <= (new.start << BITS) - (new.start - old.start) * t
        near = np.flatnonzero(~covered & (up <= (new[-1] << BITS) - (new[-1] - old[-1]) * t))
        first, last = max(-reach, new.start - old[-1]), min(reach, new[-1] - old.start)
        width, count = len(new) + 1, max(last - first + 1, 1)
        blocks = -(-count // max(_BLOCK // (len(near) + width), 1))
        row = np.arange(-(-count // blocks))[:, None]
        # A cost is shifted to make room for its step, so that one minimum finds both.
        earlier = np.full(len(old) + 2 * width, _UNREACHABLE)
        earlier[width:-width] = np.minimum(costs[-1] + prices @ covered, _UNREACHABLE >> bits) << bits
        starts = np.ndarray((len(earlier) - width + 1, width), np.int64, earlier, strides=(8, 8))  # Each slice of it.
        gaps, jump = up[near] - (new.start << BITS) + (2**BITS - 1) + (last - row) * t[near], len(row) * t[near]
        prices, bins = np.repeat(prices[near][None] << bits, len(row), axis=0).ravel(), np.empty_like(gaps)
        best, table = np.full(width, _UNREACHABLE), np.empty((len(row), width), np.int64)
        for top in range(last, first - 1, -len(row)):
            # Each point goes in the bin of the least level that covers it. A running sum then prices every segment.
            np.right_shift(gaps, BITS, out=bins).clip(np.int64(0), np.int64(width - 1), out=bins)
            bins += row * width
            gaps -= jump
            table.fill(0)
            table[:, :1] = top + reach - row
            np.add.at(table.ravel(), bins.ravel(), prices)
            totals = table.cumsum(axis=1, out=table)[: top - first + 1]
            totals += starts[new.start - old.start + width - top :][: len(totals)]
            np.minimum(best, totals.min(axis=0), out=best)
        costs.append(best[:-1] >> bits)
        steps.append((best[:-1] & (2**bits - 1)) - reach)
    return costs, steps
