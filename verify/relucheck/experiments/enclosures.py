"""Enclosures of a network's errors in float64, for curved targets and large samples."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from relucheck.experiments.affine import EPSILON, Affine, Floats, clip_of, of_expression, of_network
from relucheck.language import Expr
from relunet import Network
from relunet.floats import rounded_layers

Ends = tuple[float, float]

_NUMBERS_AT_ONCE = 2**17
_WORK = 10**8
"""Neurons and operations, times boxes, times d + 2: some seconds for one enclosure."""
_ROUNDS = 400


@dataclass(frozen=True)
class Residual:
    """network - target on domain^d, where the target stays in the network's clip."""

    network: Network
    target: Expr
    domain: Ends

    @property
    def range(self) -> Ends:
        return clip_of(self.network)

    def on_boxes(self, centres: Floats, radii: Floats | None = None) -> Affine:
        """On boxes or points that are given as parts of the unit cube."""
        a, b = self.domain

        def residual(t: Affine) -> Affine:
            x = t.line(b - a, a, 4 * EPSILON * (abs(a) + abs(b)))
            return of_network(self.network, x) - of_expression(self.target, x).within(*self.range)

        rows = max(
            1, _NUMBERS_AT_ONCE // (max(self.network.architecture) * (1 if radii is None else radii.shape[1] + 1))
        )
        chunks = (slice(start, start + rows) for start in range(0, len(centres), rows))
        with np.errstate(all="ignore"):
            forms = [residual(Affine.boxes(centres[c], None if radii is None else radii[c])).parts for c in chunks]
        return Affine(*(np.concatenate(side, axis=-1) for side in zip(*forms, strict=True)))

    def integrals(self, tolerance: float) -> tuple[Ends, Ends]:
        """The mean of its absolute value and that of its square, to this relative width if the work allows."""

        def shares(centres: Floats, radii: Floats) -> Floats:
            r, volume = self.on_boxes(centres, radii), (2 * radii).prod(axis=1)
            middle, error = abs(r.value[0]), r.error[0]
            root_mean_square = np.sqrt(middle**2 + (r.slopes[:, 0] ** 2).sum(axis=0) / 3)
            most = np.where(middle >= r.reach[0] - error, middle, root_mean_square)
            low, high = (root_mean_square - error).clip(0), root_mean_square + error
            return np.asarray(np.stack([(middle - error).clip(0), most + error, low**2, high**2]) * volume)

        table = self._refine(shares, tolerance)
        l1, square = (_widened(low, high, table.shape[1]) for low, high in table.sum(axis=1).reshape(2, 2))
        return l1, square

    def _refine(self, assess: Callable[[Floats, Floats], Floats], tolerance: float) -> Floats:
        """Halves the boxes whose shares are least certain. A box has a column: low and high for each of the means."""
        d, negligible = self.network.inputs, (1e-9 * (self.range[1] - self.range[0])) ** np.array([[1], [2]])
        boxes = np.full((2, 1, d), 0.5)
        table, spare = assess(*boxes), _WORK // ((d + 2) * (sum(self.network.architecture) + 32))
        for _ in range(_ROUNDS):
            gaps = (table[1::2] - table[::2]) / (table[1::2].sum(axis=1, keepdims=True) + negligible)
            need = gaps.sum(axis=0) * (boxes[1].max(axis=1) > 2.0**-48) * (gaps.sum(axis=1).max() > tolerance)
            count = min(int((need > 0).sum()), 16 + len(need) // 3, spare // 2)
            if not count:
                break
            order = np.argpartition(-need, count - 1)
            (centres, radii), kept = boxes[:, order[:count]], order[count:]
            step = radii / 2 * (np.arange(d) == radii.argmax(axis=1)[:, None])
            halves = np.stack([np.concatenate([centres - step, centres + step]), np.tile(radii - step, (2, 1))])
            boxes, table = np.hstack([boxes[:, kept], halves]), np.hstack([table[:, kept], assess(*halves)])
            spare -= 2 * count
        return table


def empirical_risk(network: Network, inputs: Floats, labels: Floats) -> Ends:
    """The mean squared residual on a sample."""
    rows, (u, v) = max(1, _NUMBERS_AT_ONCE // max(network.architecture)), clip_of(network)
    chunks = (slice(start, start + rows) for start in range(0, len(labels), rows))
    with np.errstate(all="ignore"):
        squares = sum(np.square(network.evaluate(inputs[chunk])[:, 0] - labels[chunk]).sum() for chunk in chunks)
    root, slack = math.sqrt(squares / len(labels)), rounding_error(network, inputs)
    if not (math.isfinite(root) and slack < v - u):
        return _widened(0, (v - u) ** 2, 1)
    low, high = _widened(root, root, len(labels))
    return _widened(max(low - slack, 0) ** 2, (high + slack) ** 2, 1)


def rounding_error(network: Network, inputs: Floats, epsilon: float = EPSILON) -> float:
    """How far the output at any of these inputs may be off, in floats of that precision."""
    size = np.full((network.inputs, 1), max(inputs.max(), -inputs.min()))
    error, (u, v) = np.zeros_like(size), clip_of(network)
    with np.errstate(all="ignore"):
        for weights, biases in rounded_layers(network):
            rounding = (weights.shape[1] + 16) * epsilon
            size = (abs(weights) @ size + abs(biases)) * (1 + rounding)
            error = abs(weights) @ error * (1 + rounding) + rounding * size
    return float(np.fmin(error[0, 0] + epsilon * max(abs(u), abs(v)), v - u))


def mean_power(points: Affine, p: int) -> Ends:
    """The mean of |quantity|^p over the points."""
    least = (abs(points.value) - points.error).clip(0)
    return _widened((least**p).mean(), (points.size**p).mean(), least.size)


def _widened(low: float, high: float, terms: int) -> Ends:
    """Makes room for the rounding of a sum of this many positive terms."""
    return float(low * (1 - (terms + 16) * EPSILON)), float(high * (1 + (terms + 16) * EPSILON))
