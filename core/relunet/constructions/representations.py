"""Networks that compute a function exactly (Jentzen and Riekert, arXiv 2012.08443, Section 3)."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import sympy

from relunet.calculus import copies, identity, scale_and_shift
from relunet.errors import ShapeError
from relunet.layer import Layer
from relunet.network import Network, check_architecture, parameter_count
from relunet.numbers import Weight, common_domain, size
from relunet.recipes import Block, Composition, Family, Fixed, Member, Parallel, Recipe, Summation, build
from relunet.shapes import NUMBERS, Arithmetic, Shape, Size

_ABSOLUTE = Fixed(Network([([[1], [-1]], None), ([[1, 1]], None)]))
_PAIR = Fixed(Network([([[1, -1], [0, 1], [0, -1]], None), ([[1, 1, -1]], None)]))
_IDENTITY = Fixed(identity())


def _norm1(m: Arithmetic, d: Size) -> Recipe:
    return Composition([Summation(d), Parallel([(d, _ABSOLUTE)])])


def _maximum(m: Arithmetic, d: Size) -> Recipe:
    if m.at_most(d, 2):
        return _PAIR
    pairs = m.floor(d, 2)
    return Composition([Member(MAXIMUM, [m.ceil(d, 2)]), Parallel([(pairs, _PAIR), (d - 2 * pairs, _IDENTITY)])])


def _convolution(
    m: Arithmetic, d: Size, K: Size, centres: Sequence[Any] = (), values: Sequence[Weight] = (), lipschitz: Weight = 0
) -> Recipe:
    shift = Block(Shape(d, (), d), lambda k: scale_and_shift(1, _negated(centres[k])))
    cones = Block(Shape(K, (), K), lambda _: scale_and_shift(_negated([lipschitz])[0], values))
    distances = Parallel([(K, Composition([Member(NORM1, [d]), shift]))])
    return Composition([Member(MAXIMUM, [K]), cones, distances, Block(Shape(d, (), K * d), lambda _: copies(K, d))])


NORM1 = Family({"d": 1}, _norm1)
MAXIMUM = Family({"d": 2}, _maximum, ends=lambda d: (d, 1))
CONVOLUTION = Family({"d": 1, "K": 2}, _convolution, has_weights=False)


def norm1(d: int) -> Network:
    """L_d, which computes the 1-norm on R^d (Definition 3.2)."""
    return build(Member(NORM1, [size("d", d)]))


def maximum(d: int) -> Network:
    """M_d, which computes the maximum of d >= 2 numbers by halving (Definition 3.8)."""
    return build(Member(MAXIMUM, [size("d", d, 2)]))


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
    return build(_convolution(NUMBERS, size("d", d), K, centres, values, lipschitz))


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
    return [-weight for weight in common_domain(weights)[1]]
