"""One affine map x -> Wx + B, sparse and exact. Only symbolic weights need sympy, which is slow to load."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from typing import TYPE_CHECKING, Any

from flint import fmpq

from relunet.errors import NetworkError, ShapeError
from relunet.numbers import Weight, common_ring, domain_of, size

if TYPE_CHECKING:
    from sympy.polys.matrices import DomainMatrix

Row = dict[int, Any]
"""The entries that are not zero, by their places. A row is never changed once it is in a layer."""


class Layer:
    """An immutable affine map. `Layer(W, B)` takes W by rows; B defaults to zero."""

    __slots__ = ("_bias", "_ring", "_rows", "shape")
    shape: tuple[int, int]
    """(outputs, inputs)."""
    _rows: dict[int, Row]
    _bias: Row
    _ring: Any

    def __new__(cls, weight: Any, bias: Any = None) -> "Layer":
        try:
            rows = [list(row) for row in _as_list(weight)]
        except TypeError:
            raise NetworkError("a weight matrix is a list of rows, such as [[1, -1], [0, 1]]") from None
        columns = len(rows[0]) if rows else 0
        for i, row in enumerate(rows):
            if len(row) != columns:
                raise ShapeError(f"row {i} of a matrix has {len(row)} entries, but row 0 has {columns}")
        entries = {(i, j): entry for i, row in enumerate(rows) for j, entry in enumerate(row)}
        return cls.sparse((len(rows), columns), entries, bias)

    @classmethod
    def sparse(cls, shape: tuple[int, int], entries: Mapping[tuple[int, int], Weight], bias: Any = None) -> "Layer":
        """A layer from its shape (outputs, inputs) and the entries {(row, column): weight}."""
        m, n = size("the number of rows", shape[0]), size("the number of columns", shape[1])
        shifts = [] if bias is None else list(bias)
        if bias is not None and len(shifts) != m:
            raise ShapeError(f"a {m} x {n} matrix needs a bias of length {m}, got length {len(shifts)}")
        ring, values = common_ring([*entries.values(), *shifts])
        rows: dict[int, Row] = {}
        for (i, j), value in zip(entries, values, strict=False):
            if not (0 <= i < m and 0 <= j < n):
                raise ShapeError(f"entry ({i}, {j}) lies outside a {m} x {n} matrix; rows and columns count from 0")
            if value:
                rows.setdefault(i, {})[j] = value
        return _layer((m, n), rows, _nonzero(enumerate(values[len(entries) :])), ring)

    @classmethod
    def of_rows(cls, inputs: int, rows: Sequence[dict[int, fmpq]], bias: Sequence[fmpq]) -> "Layer":
        """A layer that takes over these rows, unchecked. Each is {column: weight}, without zeros."""
        return _layer((len(rows), inputs), _nonzero(enumerate(rows)), _nonzero(enumerate(bias)), None)

    @classmethod
    def block_diagonal(cls, blocks: Sequence["Layer"]) -> "Layer":
        """The map that applies each block to its own part of the input."""
        rows: dict[int, Row] = {}
        bias: Row = {}
        m = n = 0
        for block in (blocks := _unified(blocks)):
            for i, row in block._rows.items():
                rows[m + i] = {n + j: value for j, value in row.items()}
            for i, shift in block._bias.items():
                bias[m + i] = shift
            m, n = m + block.shape[0], n + block.shape[1]
        return _layer((m, n), rows, bias, blocks[0]._ring if blocks else None)

    @property
    def is_rational(self) -> bool:
        """Whether its `domain` is QQ."""
        return self._ring is None

    @property
    def domain(self) -> Any:
        """QQ, or the ring of polynomials in the layer's symbols."""
        return domain_of(self._ring)

    @property
    def weight(self) -> "DomainMatrix":
        """A copy of W."""
        return self._matrix({i: dict(row) for i, row in self._rows.items()}, self.shape[1])

    @property
    def bias(self) -> "DomainMatrix":
        """A copy of B, as a column."""
        return self._matrix({i: {0: shift} for i, shift in self._bias.items()}, 1)

    def _matrix(self, rows: dict[int, Row], columns: int) -> "DomainMatrix":
        from sympy.polys.matrices import DomainMatrix

        return DomainMatrix(rows, (self.shape[0], columns), self.domain)

    @property
    def nonzeros(self) -> int:
        """The number of weights and biases that are not zero."""
        return sum(map(len, self._rows.values())) + len(self._bias)

    def neurons(self) -> Iterator[tuple[Any, Any]]:
        """For each output: its non-zero (column, weight) pairs and its bias, as elements of `domain`."""
        rows, bias, zero = self._rows, self._bias, fmpq(0) if self.is_rational else self._ring.zero
        for i in range(self.shape[0]):
            yield (rows[i].items() if i in rows else ()), bias.get(i, zero)

    def entries(self) -> Iterator[Any]:
        """The non-zero weights and biases, as elements of `domain`."""
        for row in (*self._rows.values(), self._bias):
            yield from row.values()

    def after(self, inner: "Layer") -> "Layer":
        """The composition x -> self(inner(x)), as one layer."""
        if self.shape[1] != inner.shape[0]:
            raise ShapeError("a {} x {} matrix cannot follow a {} x {} matrix".format(*self.shape, *inner.shape))
        outer, inner = _unified([self, inner])
        rows, bias = {}, dict(outer._bias)
        for i, row in outer._rows.items():
            total: Row = {}
            for k, weight in row.items():
                for j, value in inner._rows[k].items() if k in inner._rows else ():
                    total[j] = total[j] + weight * value if j in total else weight * value
                if k in inner._bias:
                    bias[i] = weight * inner._bias[k] + bias.get(i, 0)
            rows[i] = total if all(total.values()) else _nonzero(total.items())
        return _layer((self.shape[0], inner.shape[1]), _nonzero(rows.items()), _nonzero(bias.items()), outer._ring)

    def padded(self, shape: tuple[int, int]) -> "Layer":
        """The layer with zero rows and columns added, up to `shape`."""
        if shape[0] < self.shape[0] or shape[1] < self.shape[1]:
            raise ShapeError("a {} x {} matrix does not fit in a {} x {} matrix".format(*self.shape, *shape))
        return _layer((shape[0], shape[1]), self._rows, self._bias, self._ring)

    def subs(self, values: Mapping[Any, Weight]) -> "Layer":
        """The layer with values put in for symbols."""
        return self if self.is_rational else Layer.sparse(*self._listed(lambda weight: weight.as_expr().subs(values)))

    def _listed(self, function: Callable[[Any], Any]) -> tuple[tuple[int, int], dict[tuple[int, int], Any], list[Any]]:
        """What `sparse` takes, with the function applied to each weight."""
        entries = {(i, j): function(weight) for i, (row, _) in enumerate(self.neurons()) for j, weight in row}
        return self.shape, entries, [function(shift) for _, shift in self.neurons()]

    def _over(self, ring: Any) -> "Layer":
        if self._ring == ring:
            return self

        def converted(row: Row) -> Row:
            return {j: ring.convert_from(weight, self.domain) for j, weight in row.items()}

        return _layer(self.shape, {i: converted(row) for i, row in self._rows.items()}, converted(self._bias), ring)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Layer):
            return NotImplemented
        a, b = _unified([self, other])
        return (a.shape, a._rows, a._bias) == (b.shape, b._rows, b._bias)

    def __hash__(self) -> int:
        return hash((self.shape, self.nonzeros))

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("layers are immutable")

    def __reduce__(self) -> tuple[Any, ...]:
        return Layer.sparse, self._listed((lambda weight: weight) if self.is_rational else self._ring.to_sympy)

    def __repr__(self) -> str:
        return "<Layer {} x {}>".format(*self.shape)


def _layer(shape: tuple[int, int], rows: dict[int, Row], bias: Row, ring: Any) -> Layer:
    layer = object.__new__(Layer)
    for name, value in (("shape", shape), ("_rows", rows), ("_bias", bias), ("_ring", ring)):
        object.__setattr__(layer, name, value)
    return layer


def _nonzero(pairs: Iterable[tuple[int, Any]]) -> Row:
    return {place: value for place, value in pairs if value}


def _unified(layers: Sequence[Layer]) -> Sequence[Layer]:
    """The layers over one ring."""
    rings = dict.fromkeys(layer._ring for layer in layers if not layer.is_rational)
    ring = rings and reduce(lambda a, b: a.unify(b), rings)
    return [layer._over(ring) for layer in layers] if rings else layers


def _as_list(matrix: Any) -> Any:
    """From an array, a tensor, or either kind of sympy's matrices."""
    if hasattr(matrix, "to_list"):
        return matrix.to_list()
    return matrix.tolist() if hasattr(matrix, "tolist") else matrix
