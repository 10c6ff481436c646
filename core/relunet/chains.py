"""Chains of layers of unequal length, carried on through the identity x = relu(x) - relu(-x) and added."""

from collections.abc import Sequence

from relunet.layer import Layer

Chain = Sequence[Layer]


def adder(m: int, n: int) -> Layer:
    """Adds n vectors of length m."""
    return Layer.sparse((m, m * n), {(j % m, j): 1 for j in range(m * n)})


def copier(m: int, n: int) -> Layer:
    """Makes m copies of a vector of length n."""
    return Layer.sparse((m * n, n), {(i, i % n): 1 for i in range(m * n)})


def carried(chain: Chain, depth: int) -> Chain:
    """The same function with `depth` layers, or as it is if it has that many. Each output takes two neurons."""
    if depth <= len(chain):
        return chain
    split, join = (Layer.block_diagonal([Layer(rows)] * chain[-1].shape[0]) for rows in ([[1], [-1]], [[1, -1]]))
    return [*chain[:-1], split.after(chain[-1]), *[split.after(join)] * (depth - len(chain) - 1), join]


def side_by_side(chains: Sequence[Chain]) -> list[Layer]:
    """Each chain on its own part of the input."""
    depth = max(map(len, chains))
    return [Layer.block_diagonal(layers) for layers in zip(*(carried(chain, depth) for chain in chains), strict=True)]
