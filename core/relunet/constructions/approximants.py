"""Networks that approximate a Lipschitz function (Jentzen and Riekert, arXiv 2012.08443, Section 4).

A target f gets a point as a tuple of Fractions, or as one Fraction in `interpolant`, and returns an exact number.
"""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import pairwise, product
from typing import Any

from flint import fmpq

from relunet.calculus import embed
from relunet.constructions.representations import constant, maximum_convolution
from relunet.errors import NetworkError, ShapeError
from relunet.network import Network
from relunet.numbers import Number, Weight, common_ring, floor_root, rational, size

Target = Callable[[Any], Weight]

MAX_NEURONS = 10**7


def interpolation(nodes: Sequence[Number], values: Sequence[Weight]) -> Network:
    """The network (61): linear between increasing nodes, where it takes the values, and constant beyond them."""
    r, (_, f) = [rational(node) for node in nodes], common_ring(values)
    if len(r) != len(f) or not r:
        raise ShapeError(f"interpolation needs one value for each node, got {len(r)} nodes and {len(f)} values")
    if any(left >= right for left, right in pairwise(r)):
        raise NetworkError("the nodes of an interpolation must increase")
    slopes = [0 * f[0], *((f[k + 1] - f[k]) * (1 / (r[k + 1] - r[k])) for k in range(len(r) - 1)), 0 * f[0]]
    kinks = [right - left for left, right in pairwise(slopes)]
    return Network([([[1]] * len(r), [-node for node in r]), ([kinks], [f[0]])])


def interpolant(f: Target, *, A: Number, domain: Sequence[Number] = (0, 1)) -> Network:
    """The network of Lemma 4.1: f interpolated on ceil(A) equal steps. It errs by at most L (b - a) / A."""
    K, (a, b) = int(_size_parameter(A).ceil()), _interval(domain)
    nodes = [a + k * (b - a) / K for k in range(K + 1)]
    return interpolation(nodes, [f(_fraction(node)) for node in nodes])


def midpoint_grid(d: int, Z: int, domain: Sequence[Number] = (0, 1)) -> list[tuple[Fraction, ...]]:
    """The centres of Z^d equal cubes. They cover [a,b]^d to radius d (b - a) / (2 Z) in the 1-norm."""
    a, b = _interval(domain)
    return list(product([_fraction(a + (b - a) * fmpq(2 * k + 1, 2 * Z)) for k in range(size("Z", Z))], repeat=d))


def halving_architecture(d: int, A: Number) -> tuple[int, ...]:
    """(d, ceil(A), 3 ceil(A/(4d)), 3 ceil(A/(8d)), ..., 1), from the proof of Corollary 4.9; (d, 1) if A <= d."""
    width, halved = rational(A), list[int]()
    while width > 2 ** (len(halved) + 1) * size("d", d):
        halved.append(3 * int((width / (2 ** (len(halved) + 2) * d)).ceil()))
    return (d, int(width.ceil()), *halved, 1) if width > d else (d, 1)


def approximant(
    f: Target,
    *,
    d: int,
    A: Number,
    lipschitz: Number,
    domain: Sequence[Number] = (0, 1),
    architecture: Iterable[int] | None = None,
    clip: Sequence[Number] | None = None,
) -> Network:
    """The network of Proposition 4.8, which errs on [a,b]^d by at most 3 d L (b - a) / A^(1/d).

    For A <= 6^d it is constant; above, it is the maximum convolution on a midpoint grid. The default architecture
    is the least that the proposition allows.
    """
    A, L = _size_parameter(A), _lipschitz(lipschitz)
    if A <= 6 ** size("d", d):
        network = constant(f(midpoint_grid(d, 1, domain)[0]), architecture or (d, 1))
        if (network.inputs, network.outputs) != (d, 1):
            raise ShapeError(f"a function from R^{d} to R cannot have architecture {network.architecture}")
    else:
        points = midpoint_grid(d, floor_root(A / (2 * d), d), domain)
        convolution = maximum_convolution(points, [f(point) for point in points], L)
        network = embed(convolution, architecture or halving_architecture(d, A))
    return Network(network.layers, clip)


def epsilon_approximant(
    f: Target, *, d: int, epsilon: Number, lipschitz: Number, domain: Sequence[Number] = (0, 1)
) -> Network:
    """The network of Corollary 4.9, which errs on [a,b]^d by at most epsilon, with O(epsilon^(-2d)) parameters."""
    (a, b), L, eps = _interval(domain), _lipschitz(lipschitz), rational(epsilon)
    if eps <= 0:
        raise NetworkError(f"epsilon must be positive, got {eps}")
    A = _size_parameter((3 * size("d", d) * L * (b - a) / eps) ** d or 1)
    return approximant(f, d=d, A=A, lipschitz=L, domain=domain, architecture=halving_architecture(d, A))


def _interval(domain: Sequence[Number]) -> tuple[fmpq, fmpq]:
    ends = [rational(end) for end in domain]
    if len(ends) != 2 or ends[0] >= ends[1]:
        raise NetworkError(f"a domain is a pair (a, b) with a < b, got {tuple(ends)}")
    return ends[0], ends[1]


def _size_parameter(value: Number) -> fmpq:
    A = rational(value)
    if not 0 < A <= MAX_NEURONS:
        raise NetworkError(f"the width A must be positive and at most {MAX_NEURONS:,}, got {A!s:.40}")
    return A


def _lipschitz(value: Number) -> fmpq:
    L = rational(value)
    if L < 0:
        raise NetworkError(f"a Lipschitz constant cannot be negative, got {L}")
    return L


def _fraction(x: fmpq) -> Fraction:
    return Fraction(int(x.p), int(x.q))
