"""Putting together networks of unequal depth. A shallower one is carried on through identity layers."""

from relunet.calculus import copies, scale_and_shift
from relunet.chains import carried, side_by_side
from relunet.errors import ShapeError
from relunet.network import Network, chains_of
from relunet.numbers import Weight, size


def tunnel(depth: int, d: int = 1) -> Network:
    """The identity on R^d, with `depth` layers and 2d neurons in each hidden one."""
    return deepen(scale_and_shift(1, [0] * size("d", d)), depth)


def deepen(network: Network, depth: int) -> Network:
    """The same function with `depth` layers. A clip counts as one."""
    plain = network.lowered()
    if size("the depth", depth) < plain.depth:
        raise ShapeError(f"a network of architecture {plain.architecture} does not fit in {depth} layers")
    return Network(carried(plain.layers, int(depth)))


def stack(*networks: Network) -> Network:
    """Networks side by side, each on its own part of the input."""
    return Network(side_by_side(chains_of(networks)))


def fan(*networks: Network) -> Network:
    """Networks side by side, all on the same input."""
    return Network(side_by_side(chains_of(networks, "inputs"))) @ copies(len(networks), networks[0].inputs)


def scale(factor: Weight, network: Network) -> Network:
    """The network with its output multiplied by a number. `factor * network` does this too."""
    return network.__rmul__(factor)
