"""Sparse networks with weights on a dyadic grid (Meyer, arXiv 2207.12180, Section 3.1 and Appendix B.1).

Such a network is x -> W_(L+1) relu(W_L ... relu(W_1 x - b_1) ... - b_L): its shifts are the negated biases of a
`Network`, and its output has none. Every entry lies on the grid {k 2^-c : |k| <= 2^c}. Each operation here keeps that
form, which the fused composition `@` does not.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from relunet.calculus import affine, copies, parallel
from relunet.errors import NetworkError, ShapeError
from relunet.layer import Layer
from relunet.network import Network
from relunet.numbers import rational, size

MAX_BITS = 10_000


class Counts(NamedTuple):
    """The hidden layers L, the non-zero entries s, and the least c whose grid holds them all."""

    L: int
    s: int
    c: int


def counts(network: Network) -> Counts:
    """(L, s, c). Raises `NetworkError`, with the reason, if the network lies in no class."""
    layers, finest = network.rational_layers(), 1
    if network.clip:
        raise NetworkError("the output is clipped: dyadic.clipped() does that with two hidden layers")
    if any(bias for _, bias in layers[-1].neurons()):
        raise NetworkError("the output has a bias")
    for k, layer in enumerate(layers, start=1):
        for entry in layer.entries():
            denominator = int(entry.q)
            if denominator & (denominator - 1) or abs(entry.p) > denominator:
                raise NetworkError(f"layer {k} has the entry {entry!s:.60}, which is not a binary fraction in [-1, 1]")
            finest = max(finest, denominator)
    return Counts(network.hidden, network.nonzeros, finest.bit_length() - 1)


@dataclass(frozen=True)
class NetworkClass:
    """The networks with one output, at most L hidden layers of any widths, and at most s entries, on the grid 2^-c.

    `network in NetworkClass(L, s, c)` tests membership (Definition 3.2).
    """

    L: int
    s: int
    c: int

    def __post_init__(self) -> None:
        for name in ("L", "s", "c"):
            size(name, getattr(self, name), 0)

    def objection(self, network: Network) -> str | None:
        """Why the network is not a member, or None if it is one."""
        try:
            found = counts(network)
        except NetworkError as error:
            return str(error)
        if network.outputs != 1:
            return f"it has {network.outputs} outputs"
        excess = (name for name in Counts._fields if getattr(found, name) > getattr(self, name))
        return next((f"it has {name} = {getattr(found, name)}, above {getattr(self, name)}" for name in excess), None)

    def __contains__(self, network: Network) -> bool:
        return self.objection(network) is None


def from_shifts(matrices: Sequence[Any], shifts: Sequence[Iterable[Any]]) -> Network:
    """The network of W_1, ..., W_(L+1), each by rows, and b_1, ..., b_L (Definition 3.1)."""
    if len(matrices) != len(shifts) + 1:
        raise ShapeError(f"there is one matrix more than shift vectors, got {len(matrices)} and {len(shifts)}")
    hidden = [Layer(W, [-rational(b) for b in shift]) for W, shift in zip(matrices, shifts, strict=False)]
    return Network([*hidden, Layer(matrices[-1])])


def to_shifts(network: Network) -> tuple[list[Any], list[Any]]:
    """The inverse of `from_shifts`."""
    counts(network)
    layers = network.rational_layers()
    return [layer.weight.to_list() for layer in layers], [(-layer.bias).to_list_flat() for layer in layers[:-1]]


def select(inputs: int, coordinates: Sequence[int]) -> Network:
    """x -> (x[j] for j in coordinates), without hidden layers. `network @ select(...)` rewires a network's input."""
    return Network([Layer.sparse((len(coordinates), inputs), dict.fromkeys(enumerate(coordinates), 1))])


def stack(outer: Network, *inner: Network) -> Network:
    """outer(relu(inner(...))), in which each inner output becomes a hidden layer. The last network acts first.

    It is the composition where those outputs are not negative, with L = L_1 + L_2 + 1 and s = s_1 + s_2.
    """
    return Network([layer for network in (*reversed(inner), outer) for layer in network.lowered().layers])


def padded(network: Network, L: int) -> Network:
    """The network brought to L hidden layers by carrying its output on. That output must not be negative."""
    extra = size("L", L, network.hidden) - network.hidden
    return stack(*[select(network.outputs, range(network.outputs))] * extra, network)


def _signs(n: int) -> tuple[Network, Network]:
    """x -> (x, -x), and (u, v) -> u - v."""
    entries = {(i, i % n): 1 if i < n else -1 for i in range(2 * n)}
    split, join = Layer.sparse((2 * n, n), entries), Layer.sparse((n, 2 * n), {k[::-1]: w for k, w in entries.items()})
    return Network([split]), Network([join])


def concatenate(outer: Network, inner: Network) -> Network:
    """outer(inner(x)) for all x, with L = L_1 + L_2 + 1 and s <= 2 s_1 + 2 s_2 (Lemma B.1)."""
    if outer.inputs != inner.outputs:
        raise ShapeError(f"a network with {outer.inputs} inputs cannot follow one with {inner.outputs} outputs")
    split, join = _signs(inner.outputs)
    return stack(outer @ join, split @ inner)


def parallelize(*networks: Network, signed: bool = False) -> Network:
    """x -> (N_1(x), N_2(x), ...) for x >= 0, with the greatest L (Lemma B.1). With `signed`, for all x.

    A shallower network gets identity layers in front, at d entries each, or 2 d with `signed`.
    """
    if len({network.inputs for network in networks}) != 1:
        raise ShapeError(f"the networks need one common input, got the sizes {[n.inputs for n in networks]}")
    d, L = networks[0].inputs, max(network.hidden for network in networks)
    split, join = _signs(d) if signed else (select(d, range(d)),) * 2
    deep = (n if n.hidden == L else stack(n @ join, padded(split, L - n.hidden - 1)) for n in networks)
    return parallel(*deep) @ copies(len(networks), d)


def clipped(network: Network) -> Network:
    """Each output y brought into [0, 1] as relu(1 - relu(1 - y)), in two more hidden layers."""
    flip = parallel(*[affine([[-1]], [1])] * network.outputs)
    return stack(select(network.outputs, range(network.outputs)), flip, flip @ network)


def doubling(M: int) -> Network:
    """x -> 2^M relu(x), with L = M, s = 4 M and all weights 1 (Lemma B.2)."""
    if size("M", M) > MAX_BITS:
        raise NetworkError(f"M is at most {MAX_BITS:,}, got {M}")
    return Network([Layer([[1], [1]]), *[Layer([[1, 1], [1, 1]])] * (M - 1), Layer([[1, 1]])])


def power_of_two(M: int, inputs: int = 1) -> Network:
    """The constant 2^M, with L = M + 1 and s = 4 M + 1 (Lemma B.2)."""
    return stack(doubling(M), Network([Layer.sparse((1, inputs), {}, [1])]))


def pruned(network: Network) -> Network:
    """The same function without the hidden units that are always 0 for lack of entries, or that nothing reads.

    Where a whole layer goes, so do those before it. So L < s, or s = 0, and no hidden width exceeds s (Lemma 3.3).
    """
    rows = [[(dict(row), bias) for row, bias in layer.neurons()] for layer in network.lowered().rational_layers()]
    alive = [set(range(network.inputs))]
    for units in rows[:-1]:
        alive.append({i for i, (row, bias) in enumerate(units) if bias or not alive[-1].isdisjoint(row)})
    layers, wanted = [], list(range(network.outputs))
    for k in reversed(range(len(rows))):
        read = sorted({j for i in wanted for j in rows[k][i][0]} & alive[k]) if k else list(range(network.inputs))
        place = {j: n for n, j in enumerate(read)}
        entries = {(n, place[j]): w for n, i in enumerate(wanted) for j, w in rows[k][i][0].items() if j in place}
        layers.append(
            Layer.sparse((len(wanted), len(read) or network.inputs), entries, [rows[k][i][1] for i in wanted])
        )
        if not (wanted := read):
            break
    return Network(reversed(layers))
