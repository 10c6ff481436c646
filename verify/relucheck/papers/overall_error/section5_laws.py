"""Finite probability distributions, on which expectations are exact."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from math import factorial, prod
from typing import Any

import numpy as np

import relunet as rn
from relucheck.experiments import Measured


@dataclass(frozen=True)
class Law:
    """`Law("a fair coin", {0: 1, 1: 1})`: each value has a probability in proportion to its whole-number odds."""

    name: str
    odds: Mapping[Any, int]

    def __str__(self) -> str:
        return self.name

    def named(self, values: str, probabilities: str) -> dict[str, list[Fraction]]:
        """The law as two vectors, for a statement."""
        total = sum(self.odds.values())
        return {values: [*map(Fraction, self.odds)], probabilities: [Fraction(n, total) for n in self.odds.values()]}

    def sum_of(self, copies: int) -> "Law":
        """The law of a sum of independent copies."""
        odds: Counter[Any] = Counter()
        for counts, ways in _tallies(list(self.odds.values()), copies):
            odds[sum(x * n for x, n in zip(self.odds, counts, strict=True))] += ways
        return Law(f"the sum of {copies} copies of {self}", odds)


@cache
def sampled_deviation(architecture: tuple[int, ...], sizes: tuple[int, ...], repetitions: int) -> Measured:
    """The greatest |empirical risk - risk| among 200 networks from [-1, 1]^P: a lower bound on that over the cube.

    X is uniform on 32 points of [0, 1]^d, and Y is 1 with probability mean(X) and otherwise 0. The risk is then a
    finite sum, and a sample of any size is one multinomial draw.
    """
    random = np.random.default_rng(0)
    x = random.random((32, architecture[0]))
    probabilities = np.concatenate([x.mean(axis=1), 1 - x.mean(axis=1)]) / len(x)
    thetas = rn.exact(random.uniform(-1, 1, (200, rn.parameter_count(architecture))))
    outputs = np.hstack([rn.Network.from_parameters(theta, architecture, (0, 1)).evaluate(x) for theta in thetas])
    losses = np.concatenate([(outputs - 1) ** 2, outputs**2])
    errors = (random.multinomial(M, probabilities, repetitions) / M - probabilities for M in sizes)
    gaps = [abs(error @ losses).max(axis=1) for error in errors]
    return Measured("greatest gap between empirical and true risk", "M", sizes, np.transpose(gaps), seed=0)


def _tallies(odds: list[int], draws: int) -> Iterator[tuple[tuple[int, ...], int]]:
    """Each way in which the draws can fall on the outcomes, with its odds."""
    for counts in _compositions(draws, len(odds)):
        yield counts, factorial(draws) // prod(map(factorial, counts)) * prod(map(pow, odds, counts))


def _compositions(total: int, parts: int) -> Iterator[tuple[int, ...]]:
    if parts == 1:
        yield (total,)
        return
    for first in range(total + 1):
        yield from ((first, *rest) for rest in _compositions(total - first, parts - 1))
