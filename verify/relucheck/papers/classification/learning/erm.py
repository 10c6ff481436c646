"""Exact empirical risk minimisation over the sets below polylines, each of which is the set of a network."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise, product

import numpy as np
from numpy.typing import ArrayLike

from relucheck import InputError
from relucheck.papers.classification.learning.distributions import BITS
from relucheck.papers.classification.learning.paths import Strip, cheapest_path
from relunet.constructions.classifiers import polyline_classifier
from relunet.dyadic import NetworkClass
from relunet.network import Network
from relunet.numbers import Number, ceil_log2, exact, floor_root, rational, size

MAX_STATES = 10**8
"""The most pairs of a knot and a height."""


def errors_of(network: Network, points: ArrayLike, labels: ArrayLike) -> int:
    """How many points are misclassified by the set where the network is 1, in exact arithmetic."""
    inside = (network.at([*map(rational, x)])[0] == 1 for x in exact(np.asarray(points, dtype=float)))
    return sum(bool(a) != bool(b) for a, b in zip(inside, np.asarray(labels), strict=True))


@dataclass(frozen=True)
class Minimiser:
    """A polyline with the fewest errors on a sample."""

    heights: tuple[Fraction, ...]
    errors: int

    @cached_property
    def network(self) -> Network:
        """The network that is 1 exactly on and below it."""
        return polyline_classifier(self.heights)


@dataclass(frozen=True)
class Polylines:
    """The polylines with knots i / K and heights in [1/4, 3/4] on the grid 2^-l, that step by at most S grid points."""

    K: int
    l: int
    S: int

    def __post_init__(self) -> None:
        size("S", self.S, 0)
        if size("l", self.l, 2) > 24 or size("K", self.K) * self.levels > MAX_STATES:
            raise InputError(f"l is at most 24, and K 2^(l-1) at most {MAX_STATES:,}; got K = {self.K}, l = {self.l}")

    @classmethod
    def for_smoothness(cls, K: int, beta: Number) -> "Polylines":
        """A class that follows a boundary of Hölder smoothness beta <= 2 to within about K^-beta."""
        b = rational(beta)
        if not 0 < b <= 2 or b.height_bits() > 10:
            raise InputError(f"the smoothness must be a short fraction in (0, 2], got {beta}")
        p, q = int(b.p), int(b.q)
        l = max(3, 2 + math.ceil(Fraction(ceil_log2(size("K", K) ** p), q)))
        # The least S with S K^min(1, beta) >= 2^(l + 1), in integers.
        S = floor_root(math.ceil(Fraction(2 ** (q * (l + 1)), K ** min(p, q))) - 1, q) + 1
        return cls(K, l, min(S, 2 ** (l - 1)))

    @property
    def levels(self) -> int:
        """The number of heights."""
        return int(2 ** (self.l - 1) + 1)

    @property
    def network_class(self) -> NetworkClass:
        """A class that holds the network of each of them."""
        return NetworkClass(3, 3 * self.K + 5, ceil_log2(self.K) + self.l)

    def __iter__(self) -> Iterator[tuple[Fraction, ...]]:
        """The heights of each of them."""
        lowest = 2 ** (self.l - 2)
        for path in product(range(lowest, lowest + self.levels), repeat=self.K + 1):
            if all(abs(a - b) <= self.S for a, b in pairwise(path)):
                yield tuple(Fraction(g, 2**self.l) for g in path)

    def minimise(self, points: ArrayLike, labels: ArrayLike) -> Minimiser:
        """The polyline that misclassifies the fewest points, if those on or below it are given the label 1.

        The points are rows in the unit square, and are first rounded to the grid 2^-32. All else is done in integers,
        in time of order S (n + K 2^l).
        """
        x, y = np.asarray(points, dtype=float), np.asarray(labels)
        if x.ndim != 2 or x.shape[1] != 2 or y.shape != (len(x),):
            raise InputError(f"expected points of shape (n, 2) and labels of shape (n,), got {x.shape} and {y.shape}")
        ones = y.astype(bool)
        if not 0 <= x.min(initial=0) <= x.max(initial=1) <= 1 or (ones != y).any():
            raise InputError("each point must lie in the unit square, and each label must be 0 or 1")
        up, lowest = np.rint(x[:, 1] * 2**BITS), 2 ** (self.l - 2)
        always = up <= 2**BITS // 4
        near = np.flatnonzero(~always & (up <= 3 * 2**BITS // 4))
        across = np.rint(x[:, 0][near] * 2**BITS).astype(np.int64) * self.K
        cells = np.minimum(across >> BITS, self.K - 1).astype(np.min_scalar_type(self.K))
        order = np.argsort(cells, kind="stable")
        near, across = near[order], across[order]
        up, costs = (up[near].astype(np.int64) << self.l) - (lowest << BITS), 1 - 2 * ones[near]
        ends = enumerate(pairwise(np.searchsorted(cells[order], np.arange(self.K + 1))), start=1)
        strips = [Strip((i << BITS) - across[a:b], up[a:b], costs[a:b]) for i, (a, b) in ends]
        cost, path = cheapest_path(strips, self.levels, min(self.S, self.levels - 1))
        errors = int(np.count_nonzero(ones != always)) + cost
        return Minimiser(tuple(Fraction(lowest + g, 2**self.l) for g in path), errors)
