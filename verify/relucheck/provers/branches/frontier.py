"""The open nodes of a tree, and the record from which its proof is written."""

from collections import deque
from typing import Any

import numpy as np

from relucheck.kernel import Proof
from relucheck.kernel.rules.branches.circuit import Circuit, Floats, Indices, Nodes

MAX_BYTES = 2**28
"""Past this size the newest nodes go first, which keeps the frontier from growing much further."""

NOTES = np.dtype([("id", np.intp), ("top", float), ("undecided", np.intp), ("stalled", np.intp)])
"""For each node: its number, its parent's bound and undecided hinges, and the cuts since those last became fewer."""


class Frontier:
    def __init__(self, circuit: Circuit) -> None:
        self.circuit, roots = circuit, circuit.roots()
        self.abandoned = -np.inf
        """The greatest bound of a node that could be neither closed nor cut."""
        self.roots = self.size = self.made = len(roots.low)
        notes = np.array([(k, np.inf, -1, 0) for k in range(self.size)], dtype=NOTES)
        self._tables: list[Any] = [*roots, notes]
        self._splits: dict[int, tuple[int, int]] = {}
        self.sums: list[Floats] = []
        self.exact: list[tuple[int, int, list[str], dict[str, str]]] = []

    @property
    def top(self) -> float:
        return float(self._tables[3]["top"][: self.size].max(initial=-np.inf))

    def peek(self, count: int) -> tuple[Indices, Nodes, Any]:
        """The places, the bounds and the notes of the most promising nodes. They stay until they are replaced."""
        crowded = self.size * 2 * self._tables[0][0].nbytes > MAX_BYTES
        urgency = self._tables[3]["id" if crowded else "top"][: self.size]
        places = np.arange(self.size) if self.size <= count else np.sort(np.argpartition(-urgency, count)[:count])
        *bounds, notes = (table[places] for table in self._tables)
        return places, Nodes(*bounds), notes

    def replace(self, places: Indices, nodes: Nodes, notes: Any, columns: Indices) -> None:
        """Remove the nodes at `places`. What is still open of them is cut along `columns`, or abandoned at -1."""
        cut, stuck = (nodes.alive.any(axis=1) & side for side in (columns >= 0, columns < 0))
        self.abandoned = max(self.abandoned, float(notes["top"][stuck].clip(-1e300).max(initial=-np.inf)))
        parts, notes, columns = self.circuit.halves(nodes.take(cut), columns[cut]), notes[cut], columns[cut]
        firsts = self.made + 2 * np.arange(len(notes))
        self._splits.update(zip(notes["id"].tolist(), zip(columns.tolist(), firsts.tolist(), strict=True), strict=True))
        notes = notes.repeat(2)
        notes["id"] = self.made + np.arange(len(notes))
        self.made += len(notes)
        left = self.size - len(places)
        holes, movers = places[places < left], np.setdiff1d(np.arange(left, self.size), places, assume_unique=True)
        self.size = left + len(notes)
        for k, (table, new) in enumerate(zip(self._tables, (*parts, notes), strict=True)):
            table[holes] = table[movers]
            if self.size > len(table):
                self._tables[k] = np.empty((self.size * 3 // 2, *table.shape[1:]), table.dtype)
                self._tables[k][:left] = table[:left]
            self._tables[k][left : self.size] = new

    def proof(self) -> Proof:
        """The tree, numbered level by level."""
        numbers: dict[int, int] = {}
        splits: list[int] = []
        waiting = deque(range(self.roots))
        while waiting:
            node = waiting.popleft()
            column, first = self._splits.get(node, (-1, 0))
            numbers[node] = len(splits)
            splits.append(column)
            waiting += (first, first + 1) if column >= 0 else ()
        sums = [[numbers[int(node)], int(case), *weights] for t in self.sums for node, case, *weights in t.tolist()]
        exact = [[numbers[node], *cut] for node, *cut in self.exact]
        return {"rule": "branches", "splits": splits, "sums": sorted(sums), "exact": exact}
