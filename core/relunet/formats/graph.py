"""Tensors whose entries are exact affine forms in a network's inputs and ReLUs, and the chain that computes them.

The readers run a model on such tensors. They are numpy arrays of objects, so reshaping, slicing and broadcasting
are numpy's. A constant tensor stays in its own type; each float is the rational it stores.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from relunet.errors import FormatError
from relunet.layer import Layer
from relunet.network import Network

Tensor = NDArray[Any]

MAX_ENTRIES = 2**27
"""In one constant tensor."""
MAX_NEURONS = 2**20
"""In one tensor that depends on the input, and in all ReLUs together."""
MAX_WEIGHTS = 2 * 10**7
MAX_BITS = 10**4

_ZERO, _ONE = fmpq(0), fmpq(1)
BIAS = -1
_NOT_LINEAR = "it multiplies or divides by a value that depends on the input, which is not linear"


class Affine:
    """A sum of coefficient * neuron. Neuron -1 is the constant 1."""

    __slots__ = ("terms",)

    def __init__(self, terms: dict[int, fmpq]) -> None:
        self.terms = terms

    @property
    def constant(self) -> fmpq:
        if self.terms.keys() - {BIAS}:
            raise FormatError(_NOT_LINEAR)
        return self.terms.get(BIAS, _ZERO)


def number(value: Any) -> fmpq:
    """The rational that an entry of a constant tensor is."""
    if isinstance(value, Affine):
        return value.constant
    if isinstance(value, fmpq):
        return value
    if not math.isfinite(value):
        raise FormatError(f"it has the weight {value}, which is not a number that a network can hold")
    return fmpq(*value.as_integer_ratio())


def form_of(value: Any) -> Affine:
    return value if isinstance(value, Affine) else Affine({BIAS: c} if (c := number(value)) else {})


def _neurons(forms: Iterable[Affine]) -> set[int]:
    return set[int]().union(*(form.terms for form in forms)) - {BIAS}


def _check_bits(weights: Iterable[fmpq]) -> None:
    if max(map(fmpq.height_bits, weights), default=0) > MAX_BITS:
        raise FormatError(f"an exact weight would have more than {MAX_BITS:,} bits")


def _sparse_rows(matrix: Tensor) -> list[tuple[Tensor, list[fmpq]]]:
    """The columns and the exact values of the entries that are not zero, row by row."""
    places = map(np.flatnonzero, np.ascontiguousarray(matrix != 0))
    return [(at, list(map(number, row[at].tolist()))) for row, at in zip(matrix, places, strict=True)]


def bounded(shape: Sequence[int], most: int = MAX_NEURONS) -> tuple[int, ...]:
    """The shape, if a tensor of that size is allowed."""
    if math.prod(max(int(n), 1) for n in shape) > most:
        raise FormatError(f"a tensor of shape {tuple(map(int, shape))} has more than {most:,} entries")
    return tuple(map(int, shape))


def varies(tensor: Tensor) -> bool:
    """Whether a tensor depends on the input."""
    return tensor.dtype == object and any(form.terms.keys() - {BIAS} for form in map(form_of, tensor.flat))


def rounded(tensor: Tensor, kind: Any) -> Tensor:
    """The tensor with its constant entries rounded to this floating-point type, and the others as they are."""

    def entry(form: Affine) -> Any:
        return form if form.terms.keys() - {BIAS} else float(kind(int(form.constant.p) / int(form.constant.q)))

    with np.errstate(all="ignore"):
        return np.asarray(np.frompyfunc(lambda value: entry(form_of(value)), 1, 1)(tensor), dtype=object)


class Graph:
    """The inputs and ReLUs of a model so far. A neuron's level is the number of ReLUs on the longest way to it."""

    def __init__(self) -> None:
        self.arguments: list[Affine | None] = []
        self.levels: list[int] = []
        self.spare: set[int] = set()
        """ReLUs that are left out of the chain if nothing uses them. Others stay, so that a layer stays whole."""
        self.work = 0

    def _neuron(self, argument: Affine | None, level: int) -> Affine:
        self.arguments.append(argument)
        self.levels.append(level)
        bounded([len(self.levels)])
        return Affine({len(self.levels) - 1: _ONE})

    def _charge(self, work: int) -> None:
        """A weight costs about 5 units on its way into the chain."""
        self.work += work
        if self.work > 5 * MAX_WEIGHTS:
            raise FormatError(f"the network is too large: the limit is about {MAX_WEIGHTS:,} weights")

    def count(self, matrix: Tensor, uses: int = 1) -> None:
        """Charge for so many products with the matrix. On a graph of its own, this refuses a model before it is run."""
        self._charge(3 * int(np.count_nonzero(matrix)) * uses)

    def _sum(self, parts: list[tuple[fmpq, Affine]]) -> Affine:
        self._charge(sum([1 + len(form.terms) for _, form in parts]))
        total: dict[int, fmpq] = {}
        for factor, form in parts:
            for neuron, c in form.terms.items():
                total[neuron] = total[neuron] + factor * c if neuron in total else factor * c
        _check_bits(total.values())
        return Affine(total if all(total.values()) else {neuron: c for neuron, c in total.items() if c})

    def _times(self, factor: fmpq, form: Affine) -> Affine:
        return form if factor == _ONE else self._sum([(factor, form)])

    def _plus(self, x: Affine, y: Affine) -> Affine:
        """It computes only the terms that both have."""
        self._charge(1 + len(x.terms) + len(y.terms))
        sums = {neuron: x.terms[neuron] + y.terms[neuron] for neuron in x.terms.keys() & y.terms.keys()}
        _check_bits(sums.values())
        total = {**x.terms, **y.terms, **sums}
        return Affine(total if all(sums.values()) else {neuron: c for neuron, c in total.items() if c})

    def _products(self, rows: list[tuple[Tensor, list[fmpq]]], vector: list[Affine]) -> list[Affine]:
        """A matrix, as each row's columns and weights, times a vector. Of distinct neurons that needs no arithmetic."""
        neurons = [next(iter(form.terms), None) for form in vector]
        plain = all([form.terms == {neuron: _ONE} for neuron, form in zip(neurons, vector, strict=True) if form.terms])
        if not plain or len({*neurons} - {None}) < len(neurons) - neurons.count(None):
            pairs = (zip(weights, columns.tolist(), strict=True) for columns, weights in rows)
            return [self._sum([(weight, vector[j]) for weight, j in row]) for row in pairs]
        table = np.array(neurons, dtype=object)
        products = [dict(zip(table[columns].tolist(), weights, strict=True)) for columns, weights in rows]
        for terms in products:
            terms.pop(None, None)
        return list(map(Affine, products))

    def _map(self, function: Callable[..., Affine], *tensors: Any) -> Tensor:
        bounded(np.broadcast_shapes(*map(np.shape, tensors)))
        forms = np.frompyfunc(lambda *values: function(*map(form_of, values)), len(tensors), 1)
        with np.errstate(all="ignore"):
            return np.asarray(forms(*tensors), dtype=object)

    def inputs(self, shape: Sequence[int]) -> Tensor:
        return self._map(lambda _: self._neuron(None, 0), np.zeros(bounded(shape)))

    def add(self, a: Any, b: Any, sign: int = 1) -> Tensor:
        return self._map(lambda x, y: self._plus(x, self._times(fmpq(sign), y)), a, b)

    def multiply(self, a: Any, b: Any) -> Tensor:
        a, b = (b, a) if varies(np.asarray(a)) else (a, b)
        return self._map(lambda x, y: self._times(x.constant, y), a, b)

    def divide(self, a: Any, b: Any) -> Tensor:
        try:
            return self._map(lambda x, y: self._times(1 / y.constant, x), a, b)
        except ZeroDivisionError:
            raise FormatError("it divides by zero") from None

    def total(self, x: Tensor, axes: Sequence[int] | None, keep: bool, mean: bool = False) -> Tensor:
        """The sum or the mean along these axes, or along all."""
        summed = self.fold(lambda parts: self.matmul(np.ones(len(parts)), parts.reshape(len(parts), -1)), x, axes, keep)
        return self.divide(summed, x.size // summed.size) if mean else summed

    def running_sums(self, x: Tensor, axis: int, *, exclusive: bool = False, backwards: bool = False) -> Tensor:
        """Along the axis, each entry plus those before it, or after it."""
        size = bounded([x.shape[axis]] * 2, MAX_ENTRIES)[0]
        counted = np.tri(size, k=-exclusive, dtype=np.int8)
        return np.moveaxis(self.matmul(np.moveaxis(x, axis, -1), counted if backwards else counted.T), -1, axis)

    def fold(self, function: Callable[[Tensor], Tensor], x: Tensor, axes: Sequence[int] | None, keep: bool) -> Tensor:
        """Reduce these axes, or all, by a function that reduces the first axis of a matrix."""
        chosen = list(range(x.ndim) if axes is None else np.lib.array_utils.normalize_axis_tuple(tuple(axes), x.ndim))
        moved = np.moveaxis(x, chosen, range(len(chosen)))
        result = function(moved.reshape(math.prod(moved.shape[: len(chosen)]), -1)).reshape(moved.shape[len(chosen) :])
        return np.expand_dims(result, tuple(chosen)) if keep else result

    def matmul(self, a: Tensor, b: Tensor) -> Tensor:
        """The product as numpy defines it. One of the two is constant."""
        if not (a.ndim and b.ndim) or a.shape[-1] != b.shape[max(b.ndim - 2, 0)]:
            raise FormatError(f"tensors of shapes {a.shape} and {b.shape} cannot be multiplied")
        left, right = np.atleast_2d(a), b[:, None] if b.ndim == 1 else b
        batch = np.broadcast_shapes(left.shape[:-2], right.shape[:-2])
        result = np.empty(bounded((*batch, left.shape[-2], right.shape[-1])), dtype=object)
        left, right = (np.broadcast_to(m, (*batch, *m.shape[-2:])) for m in (left, right))
        swapped = varies(a)
        for at in np.ndindex(batch):
            weights, vectors, out = (
                (right[at].T, left[at], result[at].T) if swapped else (left[at], right[at].T, result[at])
            )
            if varies(weights):
                raise FormatError(_NOT_LINEAR)
            weights = weights if weights.dtype != object else np.frompyfunc(number, 1, 1)(weights)
            self.count(weights, len(vectors))
            rows = _sparse_rows(weights)
            for j, vector in enumerate(vectors.tolist()):
                out[:, j] = self._products(rows, list(map(form_of, vector)))
        return result.reshape((*batch, *a.shape[-2:-1], *b.shape[1:][-1:]))

    def relu(self, x: Tensor) -> Tensor:
        """All its neurons get one level, so that a layer stays whole even if some of its rows are zero."""
        if not varies(x):
            return self._map(lambda z: z if z.constant > _ZERO else Affine({}), x)
        level = 1 + self._level(map(form_of, x.flat))
        return self._map(lambda z: self._neuron(z, level), x)

    def leaky(self, x: Tensor, slope: Any) -> Tensor:
        return self.add(self.relu(x), self.multiply(slope, self.relu(self.multiply(-1, x))), -1)

    def extreme(self, a: Any, b: Any, sign: int) -> Tensor:
        """The maximum for sign 1, and the minimum for sign -1."""
        a, b = (b, a) if varies(np.asarray(b)) else (a, b)
        return self.add(b, self.relu(self.multiply(sign, self.add(a, b, -1))), sign)

    def extremes(self, x: Tensor, axes: Sequence[int] | None, keep: bool, sign: int) -> Tensor:
        def tournament(rows: Tensor) -> Tensor:
            while (half := len(rows) // 2) > 0:
                rows = np.concatenate([self.extreme(rows[:half], rows[half : 2 * half], sign), rows[2 * half :]])
            return rows

        return self.fold(tournament, x, axes, keep)

    def clip(self, x: Tensor, low: Any, high: Any) -> Tensor:
        """min(max(x, low), high). An end may be None, or infinite on its own side."""
        low = None if low is None or np.all(np.asarray(low) == -np.inf) else np.asarray(low)
        high = None if high is None or np.all(np.asarray(high) == np.inf) else np.asarray(high)
        if low is None or high is None or varies(low) or varies(high):
            x = x if low is None else self.extreme(x, low, 1)
            return x if high is None else self.extreme(x, high, -1)
        low = self.extreme(low, high, -1)
        return self.add(low, self.add(self.relu(self.add(x, low, -1)), self.relu(self.add(x, high, -1)), -1))

    def _level(self, forms: Iterable[Affine]) -> int:
        return max((self.levels[neuron] for neuron in _neurons(forms)), default=0)

    def network(self, outputs: Sequence[Tensor], clip: Sequence[Any] | None = None) -> Network:
        """The chain of layers. A value that skips a layer is carried through it: as relu(x) - relu(-x) if an input."""
        rows = [form_of(value) for tensor in outputs for value in tensor.flat]
        if not rows or 0 not in self.levels:
            raise FormatError("the model has no input or no output")
        own: dict[int, list[int]] = {}
        for neuron, level in enumerate(self.levels):
            own.setdefault(level, []).append(neuron)
        layers = []
        for level in range(self._level(rows), -1, -1):
            self._charge(sum([len(row.terms) for row in rows]))
            skipping = sorted(n for n in _neurons(rows) if self.levels[n] < level)
            unused = self.spare and self.spare - _neurons(rows)
            places = {
                n: j for j, n in enumerate([*(n for n in own[level] if n not in unused), *skipping] or own[level])
            }
            negated = {n: j for j, n in enumerate((n for n in skipping if not self.levels[n]), start=len(places))}
            matrix = [{places[n]: c for n, c in row.terms.items() if n != BIAS} for row in rows]
            for entries, row in zip(matrix, rows if negated else (), strict=False):
                entries.update({negated[n]: -c for n, c in row.terms.items() if n in negated})
            slots = [(n, 1) for n in places] + [(n, -1) for n in negated]
            layers.append(Layer.of_rows(len(slots), matrix, [row.terms.get(BIAS, _ZERO) for row in rows]))
            rows = [(self.levels[n] == level and self.arguments[n]) or Affine({n: fmpq(sign)}) for n, sign in slots]
        return Network(reversed(layers), clip)
