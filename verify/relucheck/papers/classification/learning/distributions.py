"""A family of distributions on the unit square with a known noise exponent and a known Bayes boundary."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, SupportsFloat

import numpy as np
from numpy.typing import ArrayLike, NDArray

from relucheck import Formula, InputError
from relunet.numbers import Number, rational, size

BITS = 32
"""Sample points lie on the grid 2^-BITS."""

WIDTH = 1 / 4
"""Farther than this from the boundary, the noise is constant."""

NODES = (np.arange(2**15) + 0.5) / 2**15


class Distances(NamedTuple):
    """From the Bayes set: the excess risk, and the area of the symmetric difference."""

    d_f: Any
    d_delta: Any


def boundary_of_smoothness(beta: Number) -> Formula:
    """For beta < 2, a Weierstrass sum whose Hölder norm does not grow with its length. For beta = 2, a cosine."""
    if not Fraction(3, 4) <= Fraction(str(rational(beta))) <= 2:
        raise InputError(f"the smoothness must lie in [3/4, 2], got {beta}")
    if rational(beta) == 2:
        return Formula("1/2 + cos(2*pi*x[0] + 1)/10")
    return Formula(f"1/2 + sum(2^(-j*{rational(beta)})*cos(2*pi*2^j*x[0] + j) for j in 0..12)/10")


@dataclass(frozen=True)
class Distribution:
    """X is uniform, and 2 P(Y = 1 | X) - 1 = a sign(t) min(1, 4 |t|)^(kappa - 1), where t = boundary(X[0]) - X[1].

    The boundary has values in [1/4, 3/4]. The noise condition holds with the constant a / kappa.
    """

    kappa: Number
    boundary: Formula
    a: Number = 1

    def __post_init__(self) -> None:
        if rational(self.kappa) < 1 or not 0 < rational(self.a) <= 1:
            raise InputError(f"a distribution needs kappa >= 1 and 0 < a <= 1, got {self.kappa} and {self.a}")
        if not isinstance(self.boundary, Formula):
            raise InputError(f"the boundary must be a Formula, such as Formula('1/2'), got {self.boundary!r:.60}")

    @property
    def psi(self) -> Formula:
        """The excess risk, for each unit of length, of a boundary that is off by x >= 0."""
        kappa, a = rational(self.kappa), rational(self.a)
        base = "min(4*x, 1)" if kappa.q == 1 else "relu(min(4*x, 1))"  # So that enclosures see that it has a root.
        return Formula(f"{a}*({base}^({kappa})/(4*{kappa}) + relu(x - 1/4))")

    @cached_property
    def curve(self) -> NDArray[np.float64]:
        """The boundary at `NODES`."""
        return self._boundary(NODES)

    def _boundary(self, x: NDArray[np.float64]) -> NDArray[np.float64]:
        values: NDArray[np.float64] = self.boundary.evaluate(x[:, None])
        if not (abs(values - 1 / 2) <= WIDTH).all():
            raise InputError(f"the boundary {self.boundary} leaves [1/4, 3/4]")
        return values

    def margin(self, points: ArrayLike) -> NDArray[np.float64]:
        """2 P(Y = 1 | X) - 1 at each row of `points`."""
        x = np.asarray(points, dtype=float)
        return self._margin(self._boundary(x[:, 0]) - x[:, 1])

    def _margin(self, t: NDArray[np.float64]) -> NDArray[np.float64]:
        a = float(rational(self.a))
        return np.asarray(np.where(t >= 0, a, -a) * np.minimum(1, abs(t) / WIDTH) ** float(rational(self.kappa) - 1))

    def sample(self, n: int, seed: int) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """n points and their labels. A longer sample from one seed begins with the shorter one."""
        uniform = (np.random.PCG64(seed).random_raw((size("n", n), 3)) >> (64 - BITS)) / 2**BITS
        points, noise = uniform[:, :2], 2 * uniform[:, 2] - 1
        # Most labels are the same under the lowest boundary and the highest, and need no value of the true one.
        labels, upper = (noise < self._margin(1 / 2 + side - points[:, 1]) for side in (-WIDTH, WIDTH))
        open_ones = np.flatnonzero(labels != upper)
        labels[open_ones] = noise[open_ones] < self.margin(points[open_ones])
        return points, labels

    def polyline_distances(self, heights: Sequence[SupportsFloat]) -> Distances:
        """For the set below the polyline with these heights at even steps, by the midpoint rule in floating point."""
        g = np.asarray(heights, dtype=float)
        gaps = abs(np.interp(NODES, np.linspace(0, 1, len(g)), g) - self.curve)
        return Distances(float(self.psi.evaluate(gaps[:, None]).mean()), float(gaps.mean()))
