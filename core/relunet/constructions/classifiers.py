"""Networks whose set {x : R(x) = 1} is a classifier on the unit cube (Meyer, arXiv 2207.12180, Theorem B.3)."""

from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from flint import fmpq

from relunet.calculus import affine, copies, parallel, summation
from relunet.dyadic import MAX_BITS, doubling, padded, select, stack
from relunet.errors import NetworkError, ShapeError
from relunet.layer import Layer
from relunet.network import Network
from relunet.numbers import Number, ceil_log2, rational, size

Box = Sequence[tuple[Number, Number]]


class Fragment(NamedTuple):
    """The points of a box with sign * x[axis] <= boundary(the other coordinates)."""

    box: Box
    axis: int
    boundary: Network
    sign: int = 1


def _steps(k: int) -> int:
    if size("k", k) >= MAX_BITS:
        raise NetworkError(f"k is at most {MAX_BITS - 1:,}, got {k}")
    return int(2**k)


def _sides(box: Box) -> list[tuple[fmpq, fmpq]]:
    try:
        pairs = [(a, b) for a, b in box]
    except (TypeError, ValueError):
        raise NetworkError(f"a box is a pair (low, high) for each coordinate, got {box!r:.60}") from None
    return [(rational(a), rational(b)) for a, b in pairs]


def shrunken(box: Box, k: int) -> list[tuple[fmpq, fmpq]]:
    """The greatest box with corners on the grid 2^-k that lies strictly inside."""
    n, sides = _steps(k), _sides(box)
    if not all(0 <= a and b <= 1 and (b - a) * n > 2 for a, b in sides):
        raise NetworkError(f"each side of a box lies in [0, 1] and is longer than 2 * 2^-{k}, got {sides}")
    return [(fmpq((a * n).floor() + 1, n), fmpq((b * n).ceil() - 1, n)) for a, b in sides]


def _dimension(fragments: Sequence[Fragment]) -> int:
    if not (isinstance(fragments, Sequence) and fragments and all(isinstance(f, Fragment) for f in fragments)):
        raise NetworkError("a classifier needs a list of at least one Fragment")
    d = len(_sides(fragments[0].box))
    for box, axis, boundary, sign in fragments:
        if not isinstance(boundary, Network):
            raise NetworkError(f"a boundary is a Network, such as holder_network() builds, got {boundary!r:.60}")
        if (len(_sides(box)), boundary.inputs, boundary.outputs) != (d, d - 1, 1):
            raise ShapeError(
                f"with {d} coordinates, each box has {d} sides and each boundary maps {d - 1} numbers to 1"
            )
        if axis not in range(d) or sign not in (1, -1):
            raise NetworkError(f"an axis is one of 0 to {d - 1} and a sign is 1 or -1, got {axis} and {sign}")
    for (i, one), (j, other) in combinations(enumerate(fragments), 2):
        sides = [[rational(end) for end in (*a, *b)] for a, b in zip(one.box, other.box, strict=True)]
        if all(max(a, c) < min(b, e) for a, b, c, e in sides):
            raise NetworkError(f"the boxes of fragments {i} and {j} overlap")
    return d


def _excess(fragment: Fragment) -> Network:
    """x -> sign * x[axis] - boundary(the other coordinates), for x[axis] >= 0."""
    d, boundary = len(fragment.box), fragment.boundary.lowered()
    beside = parallel(padded(select(1, [0]), boundary.hidden), boundary)
    return (
        affine([[fragment.sign, -1]])
        @ beside
        @ select(d, [fragment.axis, *(j for j in range(d) if j != fragment.axis)])
    )


def _side_by_side(networks: Sequence[Network]) -> Network:
    """Networks on one input whose outputs are not negative, brought to one depth."""
    L = max(network.hidden for network in networks)
    return parallel(*(padded(network, L) for network in networks)) @ copies(len(networks), networks[0].inputs)


def classifier(fragments: Sequence[Fragment], k: int) -> Network:
    """R on the unit cube, which is 1 exactly on the union of the fragments, each with its box `shrunken` to 2^-k.

    R is the sum of relu(1 - P - Z), where P is 2^(k+1) times the distance to the box and Z the excess over the
    boundary. Its weights lie on a dyadic grid if those of the boundaries do.
    """
    d, one, indicators = _dimension(fragments), select(1, [0]), []
    for fragment in fragments:
        faces = parallel(*(affine([[-1], [1]], [a, -b]) for a, b in shrunken(fragment.box, k)))
        distance = stack(doubling(k + 1) @ summation(1, 2 * d), faces)
        indicators.append(
            stack(one, affine([[-1, -1]], [1]) @ _side_by_side([distance, stack(one, _excess(fragment))]))
        )
    return summation(1, len(indicators)) @ _side_by_side(indicators)


def ramp_classifier(fragments: Sequence[Fragment], k: int, ramp: Number | None = None) -> Network:
    """The function of `classifier` as the proof first writes it, with weights off the grid.

    It is the sum of relu(T_1 + ... + T_d + Hv - d), for trapezoids T_i with slopes 1 / ramp and a step Hv of slope 1.
    The ramp is 2^(-k-1) unless it is given.
    """
    d, one, indicators = _dimension(fragments), select(1, [0]), []
    delta = fmpq(1, 2 * _steps(k)) if ramp is None else rational(ramp)
    if delta <= 0:
        raise NetworkError(f"the ramp must be positive, got {ramp}")
    step = stack(affine([[1, -1]]), affine([[-1], [-1]], [1, 0]))
    for fragment in fragments:
        corners = parallel(*(affine([[1]] * 4, [delta - a, -a, -b, -b - delta]) for a, b in shrunken(fragment.box, k)))
        trapezoids = stack(affine([[1 / delta, -1 / delta, -1 / delta, 1 / delta] * d]), corners)
        indicators.append(stack(one, affine([[1, 1]], [-d]) @ _side_by_side([trapezoids, step @ _excess(fragment)])))
    return summation(1, len(indicators)) @ _side_by_side(indicators)


def polyline_classifier(heights: Sequence[Number]) -> Network:
    """R on the unit square, which is 1 exactly where x[1] is at most the polyline through (i / K, heights[i]).

    It has L = 3 and s <= 3 K + 5. For heights in [1/4, 3/4] on the grid 2^-l it has c <= l + ceil(lg K).
    """
    g = [rational(height) for height in heights]
    K = size("the number of segments", len(g) - 1)
    scale, steps = fmpq(1, 2 ** ceil_log2(K)), [fmpq(0), *(b - a for a, b in pairwise(g))]
    knots = Layer.sparse(
        (K + 1, 2), {(K, 1): 1} | {(i, 0): K * scale for i in range(K)}, [*(-i * scale for i in range(K)), 0]
    )
    excess = Layer([[*(a - b for a, b in pairwise(steps)), scale]], [-scale * g[0]])
    return Network([knots, excess, Layer([[-1]], [1]), Layer([[1]])])
