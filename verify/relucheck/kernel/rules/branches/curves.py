"""Two parallel lines that enclose a curve of one argument on an interval."""

import math
from functools import lru_cache

from flint import fmpq

from relucheck.base import budget
from relucheck.kernel.arithmetic import derivatives
from relucheck.kernel.arithmetic.intervals import Interval, Unbounded, enclose
from relucheck.kernel.rules.branches.circuit import exact, rounded, upward
from relucheck.kernel.verdicts import Refusal

Band = tuple[float, float, float, float, float]
"""(s, p, q, least, most): s z + p <= g(z) <= s z + q, and least <= g(z) <= most. All are NaN if none is known."""

_GRAIN = fmpq(1, 2**300)


def band(op: str, power: tuple[int, int], low: float, high: float) -> Band:
    """A root counts as 0 on negative numbers. Any other curve has no band where it may be undefined."""
    budget.spend(40)
    try:
        return _band(op, power, low, high)
    except Refusal:
        return (math.nan,) * 5


@lru_cache(maxsize=2**16)
def _band(op: str, power: tuple[int, int], low: float, high: float) -> Band:
    exponent = [Interval.of(fmpq(*power))] * (op == "pow")
    whole = Interval(exact(low), exact(high))
    value = enclose(op, [whole, *exponent]).rational()
    s, offset = 0.0, value
    try:
        slope = derivatives.slope(op, 0, [whole, *exponent]).rational()
    except Unbounded:
        pass
    else:
        # r(z) = g(z) - s z has slopes within +-bend, so between two points it stays near the mean of its values there.
        tilt = exact(_above((slope.low + slope.high) / 2))
        stray = max(slope.high - tilt, tilt - slope.low) * (whole.high - whole.low) / 4
        points = (whole.low, (whole.low + whole.high) / 2, whole.high)
        left, middle, right = (enclose(op, [Interval.of(z), *exponent]).rational() - tilt * z for z in points)
        least, most = (middle.low + min(left.low, right.low)) / 2, (middle.high + max(left.high, right.high)) / 2
        if most - least + 2 * stray < value.high - value.low:
            s, offset = rounded(tilt), Interval(least - stray, most + stray)
    return s, -_above(-offset.low), _above(offset.high), -_above(-value.low), _above(value.high)


def _above(x: fmpq) -> float:
    return upward((x / _GRAIN).ceil() * _GRAIN)
