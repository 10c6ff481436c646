"""The hypercube of distributions behind the lower bounds (Theorems 4.1 and 4.2), by quadrature in floating point."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from mpmath import fp, quad
from numpy.typing import ArrayLike, NDArray

from relucheck import InputError
from relunet.numbers import size


def bump(t: float) -> float:
    """phi: smooth, 1 at 0, and 0 outside (-1, 1)."""
    return math.exp(1 - 1 / (1 - t * t)) if abs(t) < 1 else 0.0


def _hellinger(p: float, q: float) -> float:
    """The squared Hellinger distance of two labels with 2 f - 1 = p and q, written so that nothing cancels."""
    return sum((p - q) ** 2 / (math.sqrt(1 + s * p) + math.sqrt(1 + s * q)) ** 2 / 2 for s in (1, -1) if p != q)


@dataclass(frozen=True)
class Hypercube:
    """2^(K^t) distributions, one for each choice of bumps (A K^-beta phi ... phi)^alpha on a grid of K^t cells.

    With b = kappa - 1, 2 f - 1 is k (g - x)^b below the chosen bumps g, -k x^b inside the others, and -k (x - h)^b
    above all bumps h. So one bump changes f only under itself. `naive` takes k sign(g - x) |g - x|^b everywhere.
    """

    kappa: float
    beta: float
    K: int
    t: int = 1
    alpha: float = 1
    A: float = 1 / 4
    k: float = 1 / 2
    naive: bool = False

    def __post_init__(self) -> None:
        size("K", self.K)
        if not (self.kappa >= 1 and self.beta > 0 and all(0 < x <= 1 for x in (self.alpha, self.A, self.k))):
            raise InputError(f"this needs kappa >= 1, beta > 0, and alpha, A and k in (0, 1]; got {self}")
        if self.t not in (1, 2):
            raise InputError(f"the quadrature handles t = 1 and t = 2, got {self.t}")

    @property
    def D(self) -> float:
        """2 kappa + rho - 1, with rho = t / (alpha beta)."""
        return 2 * self.kappa - 1 + self.t / (self.alpha * self.beta)

    @property
    def n(self) -> float:
        """The sample size at which two neighbours are just hard to tell apart."""
        return float(self.K ** (self.alpha * self.beta * self.D))

    @property
    def height(self) -> float:
        """Of each bump."""
        return float((self.A * self.K**-self.beta) ** self.alpha)

    def boundary(self, bits: ArrayLike, y: ArrayLike) -> NDArray[np.float64]:
        """The Bayes boundary at the rows of y, for an array of bits with K entries along each of t axes."""
        scaled = self.K * np.asarray(y, dtype=float)
        cells = np.minimum(scaled.astype(int), self.K - 1)
        shape = np.vectorize(bump)(2 * (scaled - cells) - 1).prod(axis=-1)
        return np.asarray(np.asarray(bits)[tuple(cells.T)] * self.height * shape**self.alpha)

    def margin(self, bits: ArrayLike, points: ArrayLike) -> NDArray[np.float64]:
        """2 f - 1 at the rows of `points`, which have t + 1 coordinates."""
        y, x = np.asarray(points, dtype=float)[:, :-1], np.asarray(points, dtype=float)[:, -1]
        g, h = self.boundary(bits, y), self.boundary(np.ones_like(bits), y)
        reference = g if self.naive else np.where(x <= h, g, h)
        return np.asarray(np.where(x <= g, self.k, -self.k) * abs(reference - x) ** (self.kappa - 1))

    def _over_a_cell(self, function: Callable[[float], float]) -> float:
        """The mean of a function of the bump's height, taken relative to its top."""

        def integrand(*y: float) -> float:
            return function(math.prod(map(bump, map(float, y))) ** self.alpha)

        return float(quad(integrand, *[[0, 1]] * self.t, method="gauss-legendre", maxdegree=6 - self.t))

    @cached_property
    def volume(self) -> float:
        """Under all the bumps."""
        return self.height * self._over_a_cell(lambda share: share)

    @cached_property
    def hellinger(self) -> float:
        """H^2 between two distributions that differ in one bump, for one observation."""
        b, k = self.kappa - 1, self.k
        scale = self.height ** (2 * b + 1)  # mpmath's tolerance is absolute, so the integrand is brought to order 1.

        def column(share: float) -> float:
            h = self.height * share
            if share < 1e-20:
                return 0.0
            total = fp.quad(
                lambda s: _hellinger(k * (h - h * s) ** b, -k * (h * s) ** b) * h / scale, [0, 1], maxdegree=4
            )
            if self.naive:
                above = [0, *np.geomspace(h, 1, 4)[:-1] * (1 - h), 1 - h]
                total += fp.quad(lambda s: _hellinger(-k * s**b, -k * (h + s) ** b) / scale, above, maxdegree=3)
            return float(total)

        return float(scale * self._over_a_cell(column) / self.K**self.t)

    def lower_bound(self, n: float | None = None) -> float:
        """Assouad's: from n points, each estimator has at least this mean d_delta under one of the distributions."""
        return self.volume / 4 * math.exp(2 * (self.n if n is None else n) * math.log1p(-self.hellinger / 2))
