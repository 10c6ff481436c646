"""One affine map x -> Wx + B, sparse and exact."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from flint import fmpq
from sympy import QQ
from sympy.polys.matrices import DomainMatrix

from relunet.errors import NetworkError, ShapeError
from relunet.numbers import Weight, common_domain, size

Rows = dict[int, dict[int, Any]]


class Layer:
    """An immutable affine map. `Layer(W, B)` takes W by rows; B defaults to zero."""

    __slots__ = ("_bias", "_weight")
    _weight: DomainMatrix
    _bias: DomainMatrix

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
        domain, values = common_domain([*entries.values(), *shifts])
        rows: Rows = {}
        for (i, j), value in zip(entries, values, strict=False):
            if not (0 <= i < m and 0 <= j < n):
                raise ShapeError(f"entry ({i}, {j}) lies outside a {m} x {n} matrix; rows and columns count from 0")
            if value:
                rows.setdefault(i, {})[j] = value
        column = {i: {0: value} for i, value in enumerate(values[len(entries) :]) if value}
        return _layer(DomainMatrix(rows, (m, n), domain), DomainMatrix(column, (m, 1), domain))

    @classmethod
    def of_rows(cls, inputs: int, rows: Sequence[dict[int, fmpq]], bias: Sequence[fmpq]) -> "Layer":
        """A layer that takes over these rows, unchecked. Each is {column: weight}, without zeros."""
        matrix, column = {i: row for i, row in enumerate(rows) if row}, {i: {0: b} for i, b in enumerate(bias) if b}
        return _layer(DomainMatrix(matrix, (len(rows), inputs), QQ), DomainMatrix(column, (len(rows), 1), QQ))

    @classmethod
    def block_diagonal(cls, blocks: Sequence["Layer"]) -> "Layer":
        """The map that applies each block to its own part of the input."""
        domain = QQ
        for other in {block.domain for block in blocks}:
            domain = domain.unify(other)
        rows: Rows = {}
        column: Rows = {}
        m = n = 0
        for block in blocks:
            block = block if block.domain is domain else block._over(domain)
            for i, row in block._weight.rep.items():
                rows[m + i] = {n + j: value for j, value in row.items()}
            for i, row in block._bias.rep.items():
                column[m + i] = dict(row)
            m, n = m + block.shape[0], n + block.shape[1]
        return _layer(DomainMatrix(rows, (m, n), domain), DomainMatrix(column, (m, 1), domain))

    @property
    def shape(self) -> tuple[int, int]:
        """(outputs, inputs)."""
        m, n = self._weight.shape
        return m, n

    @property
    def domain(self) -> Any:
        """QQ, or the ring of polynomials in the layer's symbols."""
        return self._weight.domain

    @property
    def weight(self) -> DomainMatrix:
        """A copy of W."""
        return self._weight.copy()

    @property
    def bias(self) -> DomainMatrix:
        """A copy of B, as a column."""
        return self._bias.copy()

    def neurons(self) -> Iterator[tuple[Any, Any]]:
        """For each output: its non-zero (column, weight) pairs and its bias, as elements of `domain`."""
        rows, column, zero = self._weight.rep, self._bias.rep, self.domain.zero
        for i in range(self.shape[0]):
            yield (rows[i].items() if i in rows else ()), (column[i][0] if i in column else zero)

    def entries(self) -> Iterator[Any]:
        """The non-zero weights and biases, as elements of `domain`."""
        for matrix in (self._weight, self._bias):
            for row in matrix.rep.values():
                yield from row.values()

    def after(self, inner: "Layer") -> "Layer":
        """The composition x -> self(inner(x)), as one layer."""
        if self.shape[1] != inner.shape[0]:
            raise ShapeError("a {} x {} matrix cannot follow a {} x {} matrix".format(*self.shape, *inner.shape))
        return _layer(self._weight * inner._weight, self._weight * inner._bias + self._bias)

    def padded(self, shape: tuple[int, int]) -> "Layer":
        """The layer with zero rows and columns added, up to `shape`."""
        if shape[0] < self.shape[0] or shape[1] < self.shape[1]:
            raise ShapeError("a {} x {} matrix does not fit in a {} x {} matrix".format(*self.shape, *shape))
        return _layer(
            DomainMatrix(self._weight.to_dod(), shape, self.domain),
            DomainMatrix(self._bias.to_dod(), (shape[0], 1), self.domain),
        )

    def subs(self, values: Mapping[Any, Weight]) -> "Layer":
        """The layer with values put in for symbols."""
        if self.domain == QQ:
            return self
        entries, bias = {}, []
        for i, (row, shift) in enumerate(self.neurons()):
            entries.update({(i, j): weight.as_expr().subs(values) for j, weight in row})
            bias.append(shift.as_expr().subs(values))
        return Layer.sparse(self.shape, entries, bias)

    def _over(self, domain: Any) -> "Layer":
        return _layer(self._weight.convert_to(domain), self._bias.convert_to(domain))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Layer):
            return NotImplemented
        return bool(self._weight.unify_eq(other._weight) and self._bias.unify_eq(other._bias))

    def __hash__(self) -> int:
        return hash((self.shape, self._weight.nnz()))

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("layers are immutable")

    def __reduce__(self) -> tuple[Any, ...]:
        plain = (lambda weight: weight) if self.domain == QQ else self.domain.to_sympy
        entries = {(i, j): plain(weight) for i, (row, _) in enumerate(self.neurons()) for j, weight in row}
        return Layer.sparse, (self.shape, entries, [plain(shift) for _, shift in self.neurons()])

    def __repr__(self) -> str:
        return "<Layer {} x {}>".format(*self.shape)


def _layer(weight: DomainMatrix, bias: DomainMatrix) -> Layer:
    layer = object.__new__(Layer)
    if weight.domain != bias.domain:
        weight, bias = weight.unify(bias)
    object.__setattr__(layer, "_weight", weight)
    object.__setattr__(layer, "_bias", bias)
    return layer


def _as_list(matrix: Any) -> Any:
    if isinstance(matrix, DomainMatrix):
        return matrix.to_list()
    return matrix.tolist() if hasattr(matrix, "tolist") else matrix
