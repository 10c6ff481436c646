"""Hypothesis strategies for networks with exact weights. They need the package `hypothesis`."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from hypothesis import strategies as st

from relunet import Layer, Network, parameter_count

Size = int | st.SearchStrategy[int]

_SMALL = st.integers(1, 3)


def rationals(bound: int = 4, denominator: int = 4) -> st.SearchStrategy[Fraction]:
    """Fractions in [-bound, bound], with 0 and whole numbers often, so that kinks coincide."""
    fractions = st.builds(Fraction, st.integers(-bound * denominator, bound * denominator), st.just(denominator))
    return st.integers(-bound, bound).map(Fraction) | fractions


_RATIONALS = rationals()


def points(d: int, entries: st.SearchStrategy[Fraction] = _RATIONALS) -> st.SearchStrategy[list[Fraction]]:
    """Vectors of length d."""
    return st.lists(entries, min_size=d, max_size=d)


@st.composite
def networks(
    draw: st.DrawFn,
    *,
    inputs: Size = _SMALL,
    outputs: Size = 1,
    hidden: Size = st.integers(0, 2),  # noqa: B008
    width: Size = _SMALL,
    weights: st.SearchStrategy[Fraction] = _RATIONALS,
    clip: Sequence[object] | None = None,
) -> Network:
    """Networks with `hidden` hidden layers. Each size is a number, or a strategy for one."""

    def pick(size: Size) -> int:
        return size if isinstance(size, int) else draw(size)

    widths = [pick(inputs), *(pick(width) for _ in range(pick(hidden))), pick(outputs)]
    return Network.from_parameters(draw(points(parameter_count(widths), weights)), widths, clip)


@st.composite
def mutants(draw: st.DrawFn, network: Network, *, by: Fraction = Fraction(1, 10**30)) -> Network:
    """The network with one weight or bias, which may be a zero, moved up or down by `by`."""
    k = draw(st.integers(0, network.depth - 1))
    entries, bias = _parts(network.layers[k])
    rows, columns = network.layers[k].shape
    i, j = draw(st.integers(0, rows - 1)), draw(st.integers(0, columns))
    step = draw(st.sampled_from([by, -by]))
    if j == columns:
        bias[i] += step
    else:
        entries[i, j] = entries.get((i, j), 0) + step
    changed = Layer.sparse((rows, columns), entries, bias)
    return Network([*network.layers[:k], changed, *network.layers[k + 1 :]], network.clip)


@st.composite
def disguises(draw: st.DrawFn, network: Network) -> Network:
    """The same function, with the hidden neurons shuffled and rescaled by positive factors."""
    random, layers = draw(st.randoms(use_true_random=True)), [network.layers[0]]
    for inner, outer in pairwise(network.layers):
        n = inner.shape[0]
        moves = [
            (i, j, Fraction(random.randint(1, 9), random.randint(1, 9)))
            for i, j in enumerate(random.sample(range(n), n))
        ]
        layers[-1] = Layer.sparse((n, n), {(i, j): c for i, j, c in moves}).after(layers[-1])
        layers.append(outer.after(Layer.sparse((n, n), {(j, i): 1 / c for i, j, c in moves})))
    return Network(layers, network.clip)


def _parts(layer: Layer) -> tuple[dict[tuple[int, int], Fraction], list[Fraction]]:
    neurons = list(layer.neurons())
    entries = {(i, j): Fraction(int(w.p), int(w.q)) for i, (row, _) in enumerate(neurons) for j, w in row}
    return entries, [Fraction(int(b.p), int(b.q)) for _, b in neurons]
