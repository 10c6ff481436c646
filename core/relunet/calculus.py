"""The calculus of networks (Jentzen and Riekert, arXiv 2012.08443, Sections 2.3 to 2.7)."""

from collections.abc import Iterable
from functools import reduce
from itertools import pairwise
from operator import matmul
from typing import Any

from relunet.chains import adder, carried, copier, side_by_side
from relunet.errors import NetworkError, ShapeError
from relunet.layer import Layer
from relunet.network import Network, check_architecture
from relunet.numbers import Weight, size


def compose(outer: Network, *inner: Network) -> Network:
    """`outer @ inner[0] @ ...`: the last network acts first (Definition 2.13)."""
    return reduce(matmul, inner, outer)


def parallel(*networks: Network) -> Network:
    """Networks of equal depth side by side, each on its own part of the input (Definition 2.16)."""
    if not networks:
        raise NetworkError("parallel needs at least one network")
    if len({network.clip for network in networks}) > 1:
        networks = tuple(network.lowered() for network in networks)
    first = networks[0]
    for other in networks:
        if other.depth != first.depth:
            raise ShapeError(
                f"networks in parallel need equal depths, got architectures {first.architecture} "
                f"and {other.architecture}"
            )
    return Network(side_by_side([network.layers for network in networks]), first.clip)


def affine(weight: Any, bias: Any = None) -> Network:
    """x -> Wx + B, as a network without hidden layers (Definition 2.18)."""
    return Network([Layer(weight, bias)])


def scale_and_shift(factor: Weight, shift: Iterable[Weight]) -> Network:
    """x -> factor * x + shift: the affine network of a multiple of the identity matrix."""
    bias = list(shift)
    return Network([Layer.sparse((len(bias), len(bias)), {(i, i): factor for i in range(len(bias))}, bias)])


def summation(m: int, n: int) -> Network:
    """S_(m,n), which adds n vectors of length m (Definition 2.22)."""
    return Network([adder(size("m", m), size("n", n))])


def copies(m: int, n: int) -> Network:
    """T_(m,n), which makes m copies of a vector of length n (Definition 2.25, with I_n for the printed I_m)."""
    return Network([copier(size("m", m), size("n", n))])


def identity(d: int = 1) -> Network:
    """x -> relu(x) - relu(-x) on R^d, with one hidden layer (Definition 3.5)."""
    return parallel(*[Network([([[1], [-1]], None), ([[1, -1]], None)])] * size("d", d))


def embed(network: Network, architecture: Iterable[int]) -> Network:
    """The same function in a larger architecture, with entries at most max(1, the old bound).

    Identity networks add depth, at two neurons for each output, and zeros add width.
    """
    widths = check_architecture(architecture)
    deep = Network(carried(network.layers, len(widths) - 1))
    needed = deep.architecture
    ends_agree = len(needed) == len(widths) and (needed[0], needed[-1]) == (widths[0], widths[-1])
    if not ends_agree or any(have < need for have, need in zip(widths, needed, strict=True)):
        raise ShapeError(
            f"a network of architecture {network.architecture} does not fit in architecture {widths}"
            + (f": at that depth it needs {needed}" if deep.depth > network.depth else "")
        )
    padded = (layer.padded((m, n)) for layer, (n, m) in zip(deep.layers, pairwise(widths), strict=True))
    return Network(padded, network.clip)
