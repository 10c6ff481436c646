"""Networks that compute a function exactly (Jentzen and Riekert, arXiv 2012.08443, Section 3)."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import sympy

from relunet.calculus import compose, copies, identity, parallel, scale_and_shift, summation
from relunet.errors import ShapeError
from relunet.layer import Layer
from relunet.network import Network, check_architecture, parameter_count
from relunet.numbers import Weight, common_ring, size

_ABSOLUTE = Network([([[1], [-1]], None), ([[1, 1]], None)])
_PAIR = Network([([[1, -1], [0, 1], [0, -1]], None), ([[1, 1, -1]], None)])


def norm1(d: int) -> Network:
    """L_d, which computes the 1-norm on R^d (Definition 3.2)."""
    return summation(1, size("d", d)) @ parallel(*[_ABSOLUTE] * d)


def maximum(d: int) -> Network:
    """M_d, which computes the maximum of d >= 2 numbers by halving (Definition 3.8)."""
    pairs, odd = divmod(size("d", d, 2), 2)
    return _PAIR if d == 2 else maximum(pairs + odd) @ parallel(*[_PAIR] * pairs, *[identity()] * odd)


def maximum_convolution(points: Sequence[Any], values: Sequence[Weight], lipschitz: Weight) -> Network:
    """The network (46) for x -> max_k (values[k] - lipschitz * |x - points[k]|_1), with K >= 2 points."""
    centres = [list(p) if isinstance(p, Iterable) and not isinstance(p, str) else [p] for p in points]
    K = size("the number of points", len(centres), 2)
    d = len(centres[0])
    if len(values) != K:
        raise ShapeError(f"{K} points need {K} values, got {len(values)}")
    for k, centre in enumerate(centres):
        if len(centre) != d:
            raise ShapeError(f"point {k} has {len(centre)} coordinates, but point 0 has {d}")
    distance, cones = norm1(d), scale_and_shift(_negated([lipschitz])[0], values)
    distances = parallel(*(distance @ scale_and_shift(1, _negated(centre)) for centre in centres))
    return compose(maximum(K), cones, distances, copies(K, d))


def constant(value: Weight, architecture: Iterable[int]) -> Network:
    """The network of the given architecture whose entries are all zero, except that each last bias is `value`."""
    widths = check_architecture(architecture)
    zeros = [Layer.sparse((m, n), {}) for n, m in pairwise(widths[:-1])]
    return Network([*zeros, Layer.sparse((widths[-1], widths[-2]), {}, [value] * widths[-1])])


def generic(architecture: Iterable[int], name: str = "w") -> Network:
    """The network whose parameters are the distinct symbols name0, name1, ...: what holds of it holds of all."""
    widths = check_architecture(architecture)
    return Network.from_parameters([sympy.Symbol(f"{name}{k}") for k in range(parameter_count(widths))], widths)


def _negated(weights: Iterable[Weight]) -> list[Weight]:
    return [-weight for weight in common_ring(weights)[1]]
