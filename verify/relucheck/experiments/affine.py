"""Affine arithmetic in float64 on many boxes at once: enclosures that tighten with the square of a box's size.

Every operation widens its result by a generous multiple of the rounding error, which also covers numpy's elementary
functions as long as they are right to a few units in the last place. What cannot be enclosed becomes NaN.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import add, mul
from typing import Any

import numpy as np
from numpy.typing import NDArray

from relucheck.api.formula import in_floats
from relucheck.language import Expr
from relucheck.language.expr import walk
from relucheck.language.operations import OPERATIONS
from relunet import Network
from relunet.floats import rounded_layers

Floats = NDArray[np.float64]

EPSILON = float(np.finfo(np.float64).eps)
_ROUNDING = 16 * EPSILON


@dataclass(frozen=True)
class Affine:
    """For each t in [-1, 1]^d, a quantity is within `error` of value + sum of slopes[i] t_i.

    `value` and `error` have a row for each quantity and a column for each box; `slopes` has d such arrays.
    """

    value: Floats
    slopes: Floats
    error: Floats

    @classmethod
    def boxes(cls, centres: Floats, radii: Floats | None = None) -> "Affine":
        """The coordinates on the boxes centres +- radii, which have a row each. Without radii they are points."""
        value = np.ascontiguousarray(centres.T)
        slopes = np.empty((0, *value.shape)) if radii is None else np.eye(len(value))[:, :, None] * radii.T
        return cls(value, slopes, np.zeros_like(value))

    @cached_property
    def reach(self) -> Floats:
        """How far the quantity strays from `value`."""
        return np.asarray((abs(self.slopes).sum(axis=0) + self.error) * (1 + len(self.slopes) * EPSILON))

    @cached_property
    def size(self) -> Floats:
        return abs(self.value) + self.reach

    def row(self, i: int) -> "Affine":
        return Affine(self.value[i : i + 1], self.slopes[:, i : i + 1], self.error[i : i + 1])

    def line(self, tilt: Any, shift: Any = 0.0, slack: Any = 0.0) -> "Affine":
        """tilt * self + shift, give or take `slack`."""
        error = abs(tilt) * (self.error + _ROUNDING * self.size) + slack + _ROUNDING * (abs(shift) + slack)
        return Affine(tilt * self.value + shift, tilt * self.slopes, error)

    def __add__(self, other: "Affine") -> "Affine":
        error = self.error + other.error + _ROUNDING * (self.size + other.size)
        return Affine(self.value + other.value, self.slopes + other.slopes, error)

    def __neg__(self) -> "Affine":
        return Affine(-self.value, -self.slopes, self.error)

    def __sub__(self, other: "Affine") -> "Affine":
        return self + -other

    def __mul__(self, other: "Affine") -> "Affine":
        return self.line(other.value, -self.value * other.value, self.reach * other.reach) + other.line(self.value)

    def relu(self) -> "Affine":
        low, high = np.minimum(self.value - self.reach, 0), np.maximum(self.value + self.reach, 0)
        tilt = np.divide(high, high - low, out=np.zeros_like(high), where=high > 0)
        return self.line(tilt, -tilt * low / 2, -tilt * low / 2)

    def bent(self, g: Callable[[Floats], Floats], slope: Floats) -> "Affine":
        """g(self), for a g that is convex or concave there: it leaves its tangent most at an end."""
        reach, middle = self.reach + _ROUNDING * self.size, g(self.value)
        ends = [g(self.value + side * reach) - (middle + side * reach * slope) for side in (-1, 1)]
        bend = np.where(abs(ends[0]) > abs(ends[1]), *ends) + 0 * ends[0]
        slack = abs(bend) / 2 + _ROUNDING * (abs(middle) + abs(bend) + abs(slope) * self.size)
        return self.line(slope, middle - slope * self.value + bend / 2, slack)

    def wave(self, middle: Floats, slope: Floats) -> "Affine":
        """A function with this value and slope at `value`, whose second derivative is at most 1."""
        return self.line(slope, middle - slope * self.value, self.reach**2 / 2 + _ROUNDING)

    def stepped(self, g: Callable[[Floats], Any]) -> "Affine":
        """g(self), for a g that never falls and may jump."""
        reach = self.reach + _ROUNDING * self.size
        low, high = (g(self.value + side * reach) + 0 * reach for side in (-1, 1))
        return self.where(np.zeros_like(low, dtype=bool), low, high)

    def power(self, p: float) -> "Affine":
        if p == int(p) and 1 <= p <= 64:
            return reduce(mul, [self] * int(p))
        result = self.bent(lambda x: x**p, p * self.value ** (p - 1))
        result = result.line(1, 0, 1000 * EPSILON * abs(p) * result.size)  # p itself may have been rounded.
        clear_of_zero = abs(self.value) > self.reach + _ROUNDING * self.size
        return result.where(
            clear_of_zero, 0, self.size**p * (1 + 1000 * EPSILON * p) if p > 0 and p != int(p) else np.nan
        )

    def where(self, good: Any, low: Any, high: Any) -> "Affine":
        """Itself where `good`, and the interval [low, high] elsewhere."""
        radius = (high - low) / 2 + _ROUNDING * (abs(low) + abs(high))
        return Affine(*(np.where(good, *pair) for pair in zip(self.parts, ((low + high) / 2, 0, radius), strict=True)))

    def within(self, low: float, high: float) -> "Affine":
        """Itself, or [low, high] where that says more. The quantity must be known to lie there."""
        return self.where((self.error < high - low) & np.isfinite(self.size), low, high)

    @property
    def parts(self) -> tuple[Floats, Floats, Floats]:
        return self.value, self.slopes, self.error


def clip_of(network: Network) -> tuple[float, float]:
    u, v = (float(end) for end in network.clip or () if end is not None)
    return u, v


def of_network(network: Network, x: Affine) -> Affine:
    """The output of a network with a finite clip."""
    for k, (weights, biases) in enumerate(rounded_layers(network)):
        x, matrix = x.relu() if k else x, weights if isinstance(weights, np.ndarray) else weights.toarray()
        rounding = _ROUNDING + matrix.shape[1] * EPSILON
        error = abs(matrix) @ (x.error + rounding * x.size) + rounding * abs(biases)
        x = Affine(matrix @ x.value + biases, matrix @ x.slopes, error)
    u, v = clip_of(network)
    return x.line(1, -u).relu().line(-1, v - u, _ROUNDING * (abs(u) + abs(v))).relu().line(-1, v).within(u, v)


def of_expression(expr: Expr, x: Affine) -> Affine:
    """The value of an expression in the variables x[0], x[1], ..."""
    zero, known = x.row(0).line(0), dict[Expr, Affine]()
    for part in walk(expr):
        args = [known[arg] for arg in part.args]
        if part.op == "var":
            result = x.row(int(part.value[2:-1]))
        elif part.op in ("num", "e", "pi"):
            result = zero.line(0, float(part.value) if part.op == "num" else getattr(np, part.op))
        elif part.op == "pow" and part.args[1].op == "num":
            result = args[0].power(float(part.args[1].value))
        elif part.op in _OPERATIONS:
            result = _OPERATIONS[part.op](*args)
        elif part.op in OPERATIONS and OPERATIONS[part.op].rising:
            result = args[0].stepped(in_floats(part.op))
        else:
            result = zero.line(np.nan)
        known[part] = result
    return known[expr]


def _max(x: Affine, y: Affine) -> Affine:
    return x + (y - x).relu()


def _exp(x: Affine) -> Affine:
    return x.bent(np.exp, np.exp(x.value))


def _ln(x: Affine) -> Affine:
    return x.bent(np.log, 1 / x.value)


_OPERATIONS: dict[str, Any] = {
    "add": lambda *xs: reduce(add, xs),
    "mul": lambda *xs: reduce(mul, xs),
    "neg": lambda x: -x,
    "div": lambda x, y: x * y.power(-1),
    "pow": lambda x, p: _exp(p * _ln(x)),
    "max": lambda *xs: reduce(_max, xs),
    "min": lambda *xs: -reduce(_max, (-x for x in xs)),
    "abs": lambda x: x.relu().line(2) - x,
    "ind": lambda truth: truth,
    "and": lambda *truths: reduce(mul, truths),
    "lt": lambda x, y: (y - x).stepped(lambda gap: gap > 0),
    "le": lambda x, y: (y - x).stepped(lambda gap: gap >= 0),
    "sqrt": lambda x: x.power(0.5),
    "exp": _exp,
    "ln": _ln,
    "lg": lambda x: _ln(x).line(1 / np.log(2)),
    "sin": lambda x: x.wave(np.sin(x.value), np.cos(x.value)),
    "cos": lambda x: x.wave(np.cos(x.value), -np.sin(x.value)),
}
