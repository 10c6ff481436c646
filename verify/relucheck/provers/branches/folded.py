"""A circuit on one box in float32, with the hinges that keep their sign there folded into the others.

Values are tables with a column for each point. Their rows are the variables, scaled to [-1, 1], and then the hinges.
"""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from relucheck.base import budget
from relucheck.kernel.rules.branches.circuit import Circuit, Floats, Indices, dense, is_dense

Table = NDArray[np.float32]

SIGNS = np.array([1, -1], np.float32)
SPARSE = 16
"""A matrix with this many zeros to an entry is multiplied faster as a sparse one."""
LEAST = 1e-18
"""The least size of an end, so that an undecided hinge stays so in float32."""


class Block(NamedTuple):
    sources: slice
    matrix: Any
    transposed: Any

    @classmethod
    def of(cls, sources: slice, matrix: Any) -> "Block":
        """In float32, and sparse if that is faster."""
        budget.spend(50 + matrix.size / 100)
        entries, size = np.count_nonzero(matrix) if is_dense(matrix) else matrix.size, np.prod(matrix.shape)
        if SPARSE * entries > size or size < 2**16:
            matrix = np.ascontiguousarray(dense(matrix), dtype=np.float32)
            return cls(sources, matrix, matrix.T)
        from scipy.sparse import csr_array

        matrix = csr_array(matrix, dtype=np.float32)
        return cls(sources, matrix, matrix.T.tocsr())

    @property
    def cost(self) -> float:
        """The work of one product with one column."""
        return float(self.matrix.size * (1 if is_dense(self.matrix) else SPARSE) / 40_000)


class Stage(NamedTuple):
    """One level: its places among the hinges and in a table of values, and how its arguments are computed."""

    hinges: slice
    values: slice
    blocks: list[Block]
    bias: Table

    @property
    def cost(self) -> float:
        return sum(block.cost for block in self.blocks)

    def arguments(self, values: Table) -> Table:
        z = self.bias[:, None].repeat(values.shape[1], axis=1)
        for block in self.blocks:
            z += block.matrix @ values[block.sources]
        return z

    def pull(self, slopes: Table, terms: Table) -> None:
        """Add these multiples of its arguments to `terms`, apart from the bias."""
        for block in self.blocks:
            terms[block.sources] += block.transposed @ slopes

    def terms(self, atoms: Indices, height: int) -> Table:
        """The arguments of these atoms, one to a column, apart from the bias."""
        terms = np.zeros((height, len(atoms)), np.float32)
        for block in self.blocks:
            terms[block.sources] = dense(block.matrix[atoms]).T
        return terms


class Folded:
    """`low` and `high` bound each column of the circuit. The last of the `stages` holds the rows."""

    def __init__(self, circuit: Circuit, low: Floats, high: Floats) -> None:
        self.circuit, levels = circuit, circuit.levels
        self.centre, self.radius = (high + low)[: circuit.inputs] / 2, (high - low)[: circuit.inputs] / 2
        self.axes = np.flatnonzero(self.radius)
        self.columns = circuit.inputs + np.flatnonzero(((low < 0) & (high > 0))[circuit.inputs :])
        self.low: Table = low[self.columns].clip(None, -LEAST).astype(np.float32)
        self.high: Table = high[self.columns].clip(LEAST).astype(np.float32)
        self.inputs, self.height = len(self.axes), len(self.axes) + len(self.columns)
        starts = np.searchsorted(self.columns, [level.columns.start for level in levels]).tolist()
        self._places = [*map(slice, starts, starts[1:]), slice(starts[-1], starts[-1] + len(circuit.rows))]
        self._kept = [
            self.columns[own] - level.columns.start for own, level in zip(self._places[:-1], levels, strict=False)
        ]
        self._kept.append(np.arange(len(circuit.rows)))
        self._on = [np.flatnonzero(low[level.columns] >= 0) for level in levels[:-1]]
        self._passing = [
            {source: block[on] for source, block in level.blocks.items() if len(on)}
            for on, level in zip(self._on, levels, strict=False)
        ]
        self.stages = [self._stage(k) for k in range(2, len(levels)) if len(self._kept[k])]
        self.cost = sum(stage.cost for stage in self.stages) + self.height / 1000

    @cached_property
    def sizes(self) -> Table:
        """For each hinge and row, the greatest sum of the sizes of its terms."""
        values = np.append(np.ones(self.inputs, np.float32), self.high)
        sums = (abs(s.bias) + sum(abs(b.matrix) @ values[b.sources] for b in s.blocks) for s in self.stages)
        return np.asarray(np.concatenate(list(sums)) + LEAST)

    def _stage(self, start: int) -> Stage:
        kept, own = self._kept[start], self._places[start]
        terms = {source: block[kept] for source, block in self.circuit.levels[start].blocks.items()}
        blocks, bias = [], np.zeros(len(kept))
        while (k := max(terms, default=0)) > 1:
            c = terms.pop(k)
            blocks.append(Block.of(self._values(self._places[k]), c[:, self._kept[k]]))
            for source, block in self._passing[k].items():
                passed = c[:, self._on[k]] @ block
                terms[source] = terms[source] + passed if source in terms else passed
                budget.spend(100 + len(kept) * block.size / (20_000 if is_dense(block) else 2000))
        for k, c in terms.items():
            bias += c @ self.centre[self.circuit.levels[k].columns]
        if 1 in terms:
            blocks.append(Block.of(slice(self.inputs), terms[1][:, self.axes - 1] * self.radius[self.axes]))
        return Stage(own, self._values(own), [block for block in blocks if block.matrix.size], bias.astype(np.float32))

    def _values(self, hinges: slice) -> slice:
        return slice(self.inputs + hinges.start, self.inputs + hinges.stop)

    def point(self, x: Table) -> Floats:
        """The circuit's constant and variables, from one column of scaled ones."""
        point = self.centre.copy()
        point[self.axes] += x * self.radius[self.axes]
        return point
