"""Putting together networks of unequal depth. A shallower one is carried on through identity layers."""

from collections.abc import Sequence

from relunet.calculus import compose, copies, identity, parallel, scale_and_shift, summation
from relunet.errors import NetworkError, ShapeError
from relunet.network import Network
from relunet.numbers import Weight, size


def tunnel(depth: int, d: int = 1) -> Network:
    """The identity on R^d, with `depth` layers and 2d neurons in each hidden one."""
    return compose(scale_and_shift(1, [0] * size("d", d)), *[identity(d)] * (size("the depth", depth) - 1))


def deepen(network: Network, depth: int) -> Network:
    """The same function with `depth` layers. A clip counts as one."""
    plain = network.lowered()
    if size("the depth", depth) < plain.depth:
        raise ShapeError(f"a network of architecture {plain.architecture} does not fit in {depth} layers")
    return tunnel(depth - plain.depth + 1, plain.outputs) @ plain


def stack(*networks: Network) -> Network:
    """Networks side by side, each on its own part of the input."""
    depth = max(network.lowered().depth for network in _some(networks))
    return parallel(*(deepen(network, depth) for network in networks))


def fan(*networks: Network) -> Network:
    """Networks side by side, all on the same input."""
    _agree(networks, "inputs")
    return stack(*networks) @ copies(len(networks), networks[0].inputs)


def add(*networks: Network) -> Network:
    """The sum of networks on the same input. `a + b` and `a - b` do this too."""
    _agree(networks, "outputs")
    return summation(networks[0].outputs, len(networks)) @ fan(*networks)


def scale(factor: Weight, network: Network) -> Network:
    """The network with its output multiplied by a number. `factor * network` does this too."""
    return scale_and_shift(factor, [0] * network.outputs) @ network


def _some(networks: Sequence[Network]) -> Sequence[Network]:
    if not networks or not all(isinstance(network, Network) for network in networks):
        raise NetworkError(f"expected one or more networks, got {networks!r:.60}")
    return networks


def _agree(networks: Sequence[Network], ends: str) -> None:
    for other in _some(networks):
        if getattr(other, ends) != getattr(networks[0], ends):
            shapes = f"{networks[0].architecture} and {other.architecture}"
            raise ShapeError(f"these networks need equal numbers of {ends}, got architectures {shapes}")
