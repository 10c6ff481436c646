"""Networks, in both descriptions of Jentzen and Riekert (arXiv 2012.08443, Section 2)."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product
from math import inf
from typing import TYPE_CHECKING, Any

from flint import fmpq

from relunet.chains import Chain, adder, copier, side_by_side
from relunet.display import html
from relunet.errors import NetworkError, ShapeError
from relunet.layer import Layer
from relunet.numbers import Number, Weight, common_ring, domain_of, rational, size, to_sympy

if TYPE_CHECKING:
    import sympy

Clip = tuple[fmpq | None, fmpq | None]
"""The least and the greatest output. None stands for an infinite end."""


def parameter_count(architecture: Sequence[int]) -> int:
    """The number of weights and biases in an architecture, zeros included."""
    return sum(m * (n + 1) for n, m in pairwise(architecture))


def check_architecture(architecture: Iterable[int]) -> tuple[int, ...]:
    """The widths as a tuple, if they describe a network."""
    widths = tuple(size("a width", width) for width in architecture)
    if len(widths) < 2:
        raise NetworkError(f"an architecture has at least an input and an output width, got {widths}")
    return widths


@dataclass(frozen=True, init=False, repr=False)
class Network:
    """Affine layers with a ReLU between each two (Definitions 2.9 and 2.10), and an optional clip of the output.

    `Network([(W1, B1), (W2, B2)], clip=(0, 1))` takes matrices by rows.
    """

    layers: tuple[Layer, ...]
    clip: Clip | None

    def __init__(self, layers: Iterable[Layer | tuple[Any, Any]], clip: Sequence[Number] | None = None) -> None:
        chain = tuple(layer if isinstance(layer, Layer) else Layer(*layer) for layer in layers)
        if not chain:
            raise NetworkError("a network has at least one layer")
        for k, (inner, outer) in enumerate(pairwise(chain), start=1):
            if outer.shape[1] != inner.shape[0]:
                raise ShapeError(
                    "layer {} is {} x {} and cannot follow layer {}, which is {} x {}".format(
                        k + 1, *outer.shape, k, *inner.shape
                    )
                )
        object.__setattr__(self, "layers", chain)
        object.__setattr__(self, "clip", _clip(clip))

    @classmethod
    def from_parameters(
        cls,
        theta: Iterable[Weight],
        architecture: Iterable[int],
        clip: Sequence[Number] | None = None,
        *,
        offset: int = 0,
    ) -> "Network":
        """The network read from a parameter vector (Definitions 2.1, 2.2 and 2.8).

        Each layer takes its matrix by rows, then its biases. Entries before `offset` and past the end are ignored.
        """
        entries, widths, s = list(theta), check_architecture(architecture), size("the offset", offset, 0)
        if len(entries) < s + parameter_count(widths):
            raise ShapeError(
                f"architecture {widths} at offset {s} needs {s + parameter_count(widths)} parameters, "
                f"got a vector of length {len(entries)}"
            )
        layers = []
        for n, m in pairwise(widths):
            matrix = {divmod(k, n): entries[s + k] for k in range(m * n)}
            layers.append(Layer.sparse((m, n), matrix, entries[s + m * n : s + m * n + m]))
            s += m * n + m
        return cls(layers, clip)

    def parameters(self) -> "tuple[sympy.Expr, ...]":
        """The parameter vector T(Phi) (Definition 2.11), zeros included. `from_parameters` is its inverse."""
        return tuple(
            layer.domain.to_sympy(entry)
            for layer in self.layers
            for entry in (*layer.weight.to_list_flat(), *layer.bias.to_list_flat())
        )

    @property
    def architecture(self) -> tuple[int, ...]:
        """The widths (l_0, ..., l_D), from the input to the output."""
        return (self.inputs, *(layer.shape[0] for layer in self.layers))

    @property
    def depth(self) -> int:
        """The number D of affine layers."""
        return len(self.layers)

    @property
    def hidden(self) -> int:
        """The number of hidden layers."""
        return self.depth - 1

    @property
    def inputs(self) -> int:
        return self.layers[0].shape[1]

    @property
    def outputs(self) -> int:
        return self.layers[-1].shape[0]

    def width(self, i: int) -> int:
        """l_i, which is 0 past the last layer."""
        return self.architecture[i] if size("a layer's number", i, 0) <= self.depth else 0

    @property
    def parameter_count(self) -> int:
        return parameter_count(self.architecture)

    @cached_property
    def nonzeros(self) -> int:
        """The number of weights and biases that are not zero."""
        return sum(layer.nonzeros for layer in self.layers)

    @cached_property
    def symbols(self) -> "tuple[sympy.Symbol, ...]":
        """The symbols in the weights, by name."""
        symbolic = (layer for layer in self.layers if not layer.is_rational)
        found = {s for layer in symbolic for entry in layer.entries() for s in entry.as_expr().free_symbols}
        return tuple(sorted(found, key=str))

    @property
    def max_weight(self) -> "sympy.Rational":
        """The greatest absolute value of a weight or bias."""
        entries = (abs(entry) for layer in self.rational_layers() for entry in layer.entries())
        return to_sympy(max(entries, default=fmpq(0)))

    def rational_layers(self) -> tuple[Layer, ...]:
        """The layers, each over QQ. Fails if a weight is symbolic."""
        if self.symbols:
            raise NetworkError(f"this needs numbers for weights: give {self.symbols[0]} a value with subs()")
        return tuple(layer.subs({}) for layer in self.layers)

    def subs(self, values: Mapping[Any, Weight]) -> "Network":
        """The network with values put in for symbols."""
        return Network((layer.subs(values) for layer in self.layers), self.clip)

    def clipped(self, low: Number, high: Number) -> "Network":
        """The network with its output clipped to [low, high]. None or an infinity leaves that side free."""
        return Network(self.lowered().layers, (low, high))

    def lowered(self) -> "Network":
        """The same function without a clip, which becomes one more hidden layer."""
        return self if self.clip is None else self._lowered

    @cached_property
    def _lowered(self) -> "Network":
        u, v = self.clip or (None, None)
        if u is not None and v is not None:
            hinge, total = Layer([[1], [1]], [-u, -v]), Layer([[1, -1]], [u])
        elif u is not None:
            hinge, total = Layer([[1]], [-u]), Layer([[1]], [u])
        else:
            hinge, total = Layer([[-1]], [v]), Layer([[-1]], [v])
        hinges, totals = (Layer.block_diagonal([layer] * self.outputs) for layer in (hinge, total))
        return Network([*self.layers[:-1], hinges.after(self.layers[-1]), totals])

    def __call__(self, x: Any, activation: Callable[[Any], Any] | None = None) -> "tuple[sympy.Expr, ...]":
        """The exact output at x, which may be symbolic. `activation` replaces the ReLU."""
        point = list(x) if isinstance(x, Iterable) and not isinstance(x, str) else [x]
        if len(point) != self.inputs:
            raise ShapeError(f"a network of architecture {self.architecture} got an input of length {len(point)}")
        ring, values = common_ring(point)
        if ring is None and activation is None and not self.symbols:
            return tuple(to_sympy(y) for y in self.at(values))
        import sympy

        y = [domain_of(ring).to_sympy(value) for value in values]
        for k, layer in enumerate(self.layers):
            y = [activation(z) if activation else sympy.Max(z, 0) for z in y] if k else y
            weight = layer.domain.to_sympy
            y = [sympy.Add(weight(b), *(weight(w) * y[j] for j, w in row)) for row, b in layer.neurons()]
        for end, extreme in zip(self.clip or (), (sympy.Max, sympy.Min), strict=False):
            y = y if end is None else [extreme(z, to_sympy(end)) for z in y]
        return tuple(y)

    def at(self, x: Sequence[fmpq], pause: Callable[[], None] = lambda: None) -> list[fmpq]:
        """The exact output at a rational point, in and out as FLINT's rationals, which is faster than a call.

        `pause` is called after each long row, and may raise an exception to stop it.
        """
        y, zero = list(x), fmpq(0)
        for k, layer in enumerate(self.lowered().rational_layers()):
            used = [z > zero for z in y] if k else list(map(bool, y))
            inputs, y = y, []
            for row, b in layer.neurons():
                y.append(sum([w * inputs[j] for j, w in row if used[j]], b))
                if len(row) > 16:
                    pause()
        return y

    def evaluate(self, batch: Any) -> Any:
        """The outputs in floating point, for a numpy array or torch tensor whose last axis holds the inputs."""
        from relunet.floats import evaluate

        return evaluate(self, self.clip, batch)

    def __matmul__(self, inner: "Network") -> "Network":
        """The composition (Definition 2.13): the two affine layers that touch are fused."""
        if self.inputs != inner.outputs:
            raise ShapeError(
                f"a network of architecture {self.architecture} cannot follow one of architecture "
                f"{inner.architecture}: it takes {self.inputs} inputs and would get {inner.outputs}"
            )
        *before, last = inner.lowered().layers
        return Network([*before, self.layers[0].after(last), *self.layers[1:]], self.clip)

    def __add__(self, other: "Network") -> "Network":
        return add(self, other)

    def __sub__(self, other: "Network") -> "Network":
        return self + -other

    def __neg__(self) -> "Network":
        return -1 * self

    def __rmul__(self, factor: Weight) -> "Network":
        return Network([Layer.block_diagonal([Layer([[factor]])] * self.outputs)]) @ self

    def _repr_html_(self) -> str:
        counts = f"{self.parameter_count:,} parameters, {self.nonzeros:,} of them not zero"
        return html(repr(self)[1:-1], counts, self.layers)

    def __repr__(self) -> str:
        clip = " clipped to [{}, {}]".format(*clip_texts(self.clip)) if self.clip else ""
        return f"<Network {self.architecture}{clip}>"


def add(*networks: Network) -> Network:
    """The sum of networks on the same input. `a + b` and `a - b` do this too."""
    together, count = Network(side_by_side(chains_of(networks, "outputs", "inputs"))), len(networks)
    return Network([adder(networks[0].outputs, count)]) @ together @ Network([copier(count, networks[0].inputs)])


def chains_of(networks: Sequence[Network], *ends: str) -> list[Chain]:
    """The layers of one or more networks, clips included. They must agree in these ends, "inputs" or "outputs"."""
    if not networks or not all(isinstance(network, Network) for network in networks):
        raise NetworkError(f"expected one or more networks, got {networks!r:.60}")
    for end, other in product(ends, networks):
        if getattr(other, end) != getattr(networks[0], end):
            shapes = f"{networks[0].architecture} and {other.architecture}"
            raise ShapeError(f"these networks need equal numbers of {end}, got architectures {shapes}")
    return [network.lowered().layers for network in networks]


def clip_texts(clip: Clip) -> tuple[str, str]:
    """The ends of a clip as text."""
    return "-inf" if clip[0] is None else str(clip[0]), "inf" if clip[1] is None else str(clip[1])


def _clip(ends: Sequence[Number] | None) -> Clip | None:
    if ends is None:
        return None
    if len(ends) != 2:
        raise NetworkError(f"a clip is a pair (low, high), got {len(ends)} values")
    u = None if ends[0] in (None, "-inf", -inf) else rational(ends[0])
    v = None if ends[1] in (None, "inf", inf) else rational(ends[1])
    if u is not None and v is not None and u >= v:
        raise NetworkError(f"a clip needs low < high, got [{u}, {v}]")
    return None if u is None and v is None else (u, v)
