"""A small linear program in rational arithmetic, for the leaves in which floating point cannot tell."""

from collections.abc import Sequence
from typing import NamedTuple

from flint import fmpq, fmpq_mat

from relucheck.base import budget
from relucheck.language.arithmetic import ONE, ZERO


class Solution(NamedTuple):
    point: list[fmpq] | None
    """A point that meets all the conditions, or None if there is none."""
    multipliers: dict[int, fmpq]
    """If there is none: weights on the conditions whose sum cannot hold in the box."""


def solve(
    conditions: Sequence[tuple[list[fmpq], bool]], box: Sequence[tuple[fmpq, fmpq]], start: Sequence[bool]
) -> Solution:
    """Each condition is (row, strict), for row . (y, 1) >= 0 or > 0. `start` picks the upper end for each y.

    The dual simplex method maximises the least strict row, t. Bland's rule makes it end, and soon if the conditions
    that bind come first.
    """
    n = len(box)
    table = [[*row[:n], -ONE * strict, row[n]] for row, strict in conditions]
    for i, (low, high) in enumerate([*box, (ZERO, ONE)]):
        table += [[sign * (i == j) for j in range(n + 1)] + [-sign * end] for sign, end in ((ONE, low), (-ONE, high))]
    basis = [len(conditions) + 2 * i + int(upper) for i, upper in enumerate([*start, True])]
    everything, prices = fmpq_mat(table), [ZERO] * n + [ONE]
    while True:
        budget.spend(50 + n**3 + len(table) * n)
        square = fmpq_mat([table[i][:-1] for i in basis])
        vertex = square.solve(fmpq_mat([[-table[i][-1]] for i in basis])).entries()
        if vertex[n] <= ZERO:
            return _impossible(dict(zip(basis, prices, strict=True)), len(conditions))
        slacks = (everything * fmpq_mat(n + 2, 1, [*vertex, ONE])).entries()
        entering = next((i for i, slack in enumerate(slacks) if slack < ZERO), None)
        if entering is None:
            return Solution(vertex[:n], {})
        shares = square.transpose().solve(fmpq_mat(n + 1, 1, table[entering][:-1])).entries()
        limits = [(prices[k] / share, basis[k], k) for k, share in enumerate(shares) if share > ZERO]
        if not limits:
            return _impossible({entering: ONE} | {i: -s for i, s in zip(basis, shares, strict=True)}, len(conditions))
        step, _, leaving = min(limits)
        prices = [price - step * share for price, share in zip(prices, shares, strict=True)]
        basis[leaving], prices[leaving] = entering, step


def _impossible(multipliers: dict[int, fmpq], conditions: int) -> Solution:
    return Solution(None, {i: weight for i, weight in multipliers.items() if weight and i < conditions})
