"""The points at which the interpreter reads a quantifier, a series or an integral."""

from functools import cache
from typing import Any

import numpy as np

Array = Any

_RAY = np.array([0, 0.01, 0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 5, 10, 200])
_CLOSE = np.array([4e-6, 4e-4])
_LINE = np.concatenate([-_RAY[:0:-1], _RAY])


def spread(unit: Array, low: Array | None, high: Array | None) -> Array:
    """Points of [0, 1] as points of an interval. A missing end is infinite."""
    if low is not None and high is not None:
        return low + (high - low) * unit
    if low is None and high is None:
        return np.interp(unit, np.linspace(0, 1, len(_LINE)), _LINE)
    distance = np.interp(unit, np.linspace(0, 1, len(_RAY)), _RAY)
    return high - distance if low is None else low + distance


@cache
def cube(dimension: int, dense: bool) -> Array:
    """Points of the unit cube, as columns. Some have two halves that nearly agree, as the slope of a function needs."""
    random = np.random.default_rng(dimension)
    if dimension == 1:
        return np.append(np.linspace(0, 1, 241 if dense else 25), [1e-6, 1 - 1e-6, *(0.5 + _CLOSE), *(0.5 - _CLOSE)])[
            None
        ]
    count = 200 if dense else 20
    if dimension == 2:
        points = np.array(np.meshgrid(*[np.linspace(0, 1, 25 if dense else 9)] * 2)).reshape(2, -1)
    else:
        corners = random.integers(0, 2, (dimension, count))
        sparse = 0.5 + random.choice([-0.25, 0, 0, 0.25], (dimension, count))
        points = np.hstack([corners, sparse, random.random((dimension, count)), np.full((dimension, 3), [0, 0.5, 1])])
    half = random.random(((dimension + 1) // 2, count))
    near = half + 0.01 * random.normal(size=half.shape) * (random.random(half.shape) < max(0.5, 1 / len(half)))
    return np.hstack([points, np.vstack([half, near.clip(0, 1)])[:dimension]])


@cache
def steps(dimension: int) -> Array:
    """Small moves from a point of the cube, as columns. The first is none."""
    moves = np.random.default_rng(dimension).uniform(-1, 1, (dimension, 8 + 12 * min(dimension, 6)))
    return moves * (np.arange(moves.shape[1]) > 0)


@cache
def nudges(vectors: int, length: int) -> Array:
    """For each vector, no move and a tiny one both ways, as columns."""
    return np.random.default_rng(0).uniform(0.5, 1, (vectors, length, 1)) * [0, 1e-4, -1e-4]


@cache
def quadrature(ends: int) -> tuple[Array, Array]:
    """The nodes and weights of a double exponential rule on (0, 1), on (0, inf) or on the line, by its finite ends."""
    t, step = np.linspace(-3.1, 3.1, 187, retstep=True)
    u, slope = np.pi / 2 * np.sinh(t), step * np.pi / 2 * np.cosh(t)
    if ends == 2:
        return 1 / (1 + np.exp(-2 * u)), slope / (2 * np.cosh(u) ** 2)
    return (np.exp(1.5 * u), 1.5 * slope * np.exp(1.5 * u)) if ends else (np.sinh(u), slope * np.cosh(u))


@cache
def summation(terms: int, far: bool) -> tuple[Array, Array]:
    """The positions and weights for a series: its first terms, and if `far` ever rarer pairs of neighbours."""
    if not far:
        return np.arange(terms, dtype=float), np.ones(terms)
    edges = terms + 2 * np.unique(np.floor(terms / 2 * (1.12 ** np.arange(200) - 1)))
    middles = terms + 2 * np.round((np.sqrt(edges[:-1] * edges[1:]) - 1 - terms) / 2)
    positions = np.append(np.arange(terms), np.column_stack([middles, middles + 1]))
    return positions, np.append(np.ones(terms), np.repeat(np.diff(edges) / 2, 2))
