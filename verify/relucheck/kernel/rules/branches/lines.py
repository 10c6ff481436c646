"""Two lines between which an atom lies, while its argument stays in an interval."""

from functools import lru_cache
from typing import Any

import numpy as np
from flint import fmpq

from relucheck.base import budget
from relucheck.kernel.arithmetic import derivatives
from relucheck.kernel.arithmetic.intervals import Interval, enclose
from relucheck.kernel.rules.branches.circuit import Circuit, Floats, Level, exact, upward
from relucheck.kernel.verdicts import Refusal
from relucheck.language.arithmetic import ZERO

TINY, HUGE = 2.0**-500, 2.0**200
_GRAIN = fmpq(1, 2**300)


def between(circuit: Circuit, level: Level, low: Floats, high: Floats) -> Any:
    """The lower and the upper slope, their offsets, and the least and the greatest value. All may be NaN."""
    if level.op == "relu":
        left, right = np.minimum(low, 0), np.maximum(high, 0)
        chord = np.where(low >= 0, 1.0, right / (right - left))
        # The threshold avoids 1/2, where a symmetric box would let rounding choose.
        return (chord > 0.4999).astype(float), chord, np.zeros_like(low), -chord * left, low.clip(0), right
    if level.op == "square":
        s, most = low + high, np.maximum(low * low, high * high) * (1 + circuit.rounding)
        least = np.clip(0, low, high) ** 2 * (1 - circuit.rounding)
        return s, s, -s * s / 4 - circuit.rounding * most, circuit.rounding * most - low * high, least, most
    bands, (low, high) = np.empty((5, *low.shape)), outward(low, high, (high - low + abs(low) * 2.0**-40) / 16)
    for i, number in enumerate(circuit.atoms[level.columns]):
        op, args = circuit.forms.atoms[number][:2]
        spans, which = np.unique(low[:, i] + 1j * high[:, i], return_inverse=True)
        budget.spend(40 * len(spans))
        power = [arg.get(0, ZERO) for arg in args[1:]]
        bands[:, :, i] = np.array([_band(op, span.real, span.imag, *power) for span in spans.tolist()])[which].T
    return bands[0], *bands


def outward(low: Floats, high: Floats, step: Floats) -> tuple[Floats, Floats]:
    """The intervals, widened to multiples of a power of two near `step`, so that all machines find the same ones."""
    grid = np.ldexp(1.0, np.frexp(abs(step) + TINY)[1])
    return np.minimum(np.floor(low / grid) * grid, low), np.maximum(np.ceil(high / grid) * grid, high)


@lru_cache(maxsize=2**16)
def _band(op: str, low: float, high: float, *power: fmpq) -> tuple[float, ...]:
    """(s, p, q, least, most), with s z + p <= g(z) <= s z + q and least <= g(z) <= most.

    A root counts as 0 on negative numbers. Any other curve is unbounded where it may be undefined, and has no band.
    """
    try:
        whole, exponent = Interval(exact(low), exact(high)), list(map(Interval.of, power))
        s, offset = 0.0, (value := enclose(op, [whole, *exponent]).rational())
        if (slope := derivatives.slope(op, 0, [whole, *exponent])).is_bounded:
            # Between two points, g(z) - s z stays near the mean of its values there, as its slopes are small.
            tilt = exact(_above(sum(slope.rational(), ZERO) / 2))
            stray = (slope.rational() - tilt).absolute().high * (whole.high - whole.low) / 4
            points = (whole.low, sum(whole, ZERO) / 2, whole.high)
            left, middle, right = (enclose(op, [Interval.of(z), *exponent]).rational() - tilt * z for z in points)
            least, most = (middle.low + min(left.low, right.low)) / 2, (middle.high + max(left.high, right.high)) / 2
            if most - least + 2 * stray < value.high - value.low:
                s, offset = upward(tilt), Interval(least - stray, most + stray)
        return s, -_above(-offset.low), _above(offset.high), -_above(-value.low), _above(value.high)
    except Refusal:
        return (np.nan,) * 5


def _above(x: fmpq) -> float:
    return upward((x / _GRAIN).ceil() * _GRAIN)
