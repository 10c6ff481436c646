"""The linear program of one node: each undecided hinge is a variable in its triangle, and the rest are substituted."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from relucheck.base import budget
from relucheck.kernel.arithmetic.hinge_forms import Form, combine
from relucheck.kernel.rules.branches.cases import Row
from relucheck.kernel.rules.branches.circuit import Circuit, Nodes, exact
from relucheck.kernel.rules.branches.cuts import ends
from relucheck.language.arithmetic import ONE, ZERO
from relucheck.provers.branches import attack, highs, simplex

TOLERANCE = 1e-7
MAX_EXACT_VARIABLES = 24
"""With more, a node is cut until no hinge is undecided before it is solved exactly."""


class Solution(NamedTuple):
    cut: tuple[list[str], dict[str, str]] | None = None
    """The weights and tilts that close the case."""
    point: Any = None
    """Otherwise the most promising point, in floats or in rationals."""
    column: int = -1
    """The hinge that is best cut, if any is undecided."""
    value: float = np.inf
    """A bound on the least of the rows."""


class Program:
    """Its conditions are, in order: h >= z and h <= chord for the undecided hinges, the cuts, and a case's rows."""

    def __init__(self, circuit: Circuit, node: Nodes) -> None:
        self.circuit, self.node, inputs = circuit, node, circuit.inputs
        self.free = inputs + np.flatnonzero((node.low[inputs:] < 0) & (node.high[inputs:] > 0))
        self.held = inputs + np.flatnonzero((node.low[inputs:] == 0) | (node.high[inputs:] == 0))
        self.sides = np.where(node.low[self.held] == 0, 1, -1)
        self.columns = np.concatenate([np.arange(inputs), self.free])
        units = np.zeros((len(self.columns), len(circuit.atoms)))
        units[np.arange(len(self.columns)), self.columns] = 1
        values, arguments = [units[:, level.columns] for level in circuit.levels[:2]], [units[:, :inputs]]
        for level in circuit.levels[2:-1]:
            arguments.append(attack.arguments(level, values))
            values.append(arguments[-1] * (node.low[level.columns] >= 0) + units[:, level.columns])
        self.rows, z = attack.arguments(circuit.levels[-1], values).T, np.hstack(arguments).T
        low, high, h = node.low[self.free], node.high[self.free], units.T[self.free]
        self.chords = high / (high - low)
        self.matrix = np.vstack(
            [h - z[self.free], self.chords[:, None] * z[self.free] - h, z[self.held] * self.sides[:, None]]
        )
        self.shifts = np.concatenate([0 * low, -self.chords * low, np.zeros(len(self.held))])
        self.low, self.high = np.append(node.low[:inputs], 0 * low), node.high[self.columns]
        budget.spend(200 + units.size / 20)

    def solve(self, case: int, interior: bool = False) -> Solution:
        """Look for a point at which the case holds; with `interior`, for one strictly inside the cuts instead."""
        count, rows = len(self.free), [] if interior else self.circuit.cases[case]
        matrix = np.vstack([self.matrix, self.rows[self.circuit.members[case, : len(rows)]]])
        shifts = np.append(self.shifts, np.zeros(len(rows)))
        soft = np.array([0.0] * 2 * count + [float(interior)] * len(self.held) + [_softness(row) for row in rows])
        # The solver sees the unit cube, and rows of length 1.
        scaled, base = matrix * (self.high - self.low), matrix @ self.low + shifts
        sizes = abs(matrix) @ np.maximum(-self.low, self.high) + abs(shifts)
        lengths = abs(scaled).sum(axis=1) + 1e-6 * abs(base) + 1e-9 * sizes + 1e-100
        unit = 1.0 if interior else float(lengths[soft > 0].max(initial=1e-100))
        t, y, duals = highs.maximise(
            scaled / lengths[:, None], base / lengths, soft * (1 if interior else unit / lengths), 2 * count
        )
        duals = (duals * unit / lengths).astype(np.float32).astype(float).clip(0)
        top = float(duals @ base + (duals @ scaled).clip(0).sum())
        if top < -1e-11 * (duals @ sizes):
            return Solution(self._cut({int(i): exact(float(duals[i])) for i in np.flatnonzero(duals)}, len(rows)))
        point = self.low + y * (self.high - self.low)
        slacks = matrix @ point + shifts
        excess = np.minimum(slacks[:count], point[self.circuit.inputs :])  # How far h lies above relu(z).
        scores = duals[count : 2 * count] * self.shifts[count : 2 * count]
        column = int(self.free[(scores if scores.any() else excess).argmax()]) if count else -1
        close = t < TOLERANCE + 1e-10 * (duals @ sizes) / unit
        if (close and len(self.columns) <= MAX_EXACT_VARIABLES) or (not count and (close or not interior)):
            order = np.argsort(slacks / lengths - (duals > 0), kind="stable").tolist()
            return self._exactly(case, rows, interior, order, y > 0.5)._replace(column=column, value=top)
        return Solution(None, point[: self.circuit.inputs], column, top)

    def _cut(self, multipliers: dict[int, fmpq], rows: int) -> tuple[list[str], dict[str, str]]:
        count, first = len(self.free), len(self.matrix)
        tilts: dict[int, fmpq] = {}
        for i, weight in multipliers.items():
            if i < 2 * count:
                column = int(self.free[i % count])
                tilts[column] = tilts.get(column, ZERO) + (-weight if i < count else weight * self._chord(column))
            elif i < first:
                tilts[int(self.held[i - 2 * count])] = weight * int(self.sides[i - 2 * count])
        return [str(multipliers.get(first + r, ZERO)) for r in range(rows)], {str(j): str(t) for j, t in tilts.items()}

    def _chord(self, column: int) -> fmpq:
        """A short slope near that of the chord."""
        return exact(float(np.float32(self.chords[self.free.searchsorted(column)])))

    @cached_property
    def _substituted(self) -> tuple[dict[int, Form], dict[int, Form]]:
        """Each atom's value, and by column its argument, as exact forms in the program's variables."""
        circuit, node = self.circuit, self.node
        values = {circuit.atoms[column]: {k: ONE} for k, column in enumerate(self.columns.tolist())}
        arguments = {}
        for column in range(circuit.inputs, len(circuit.atoms)):
            atom = circuit.atoms[column]
            if node.high[column] >= 0:
                budget.spend(len(circuit.argument(atom)) * len(self.columns) / 4)
                arguments[column] = combine((c, values[older]) for older, c in circuit.argument(atom).items())
            values.setdefault(atom, arguments[column] if node.low[column] >= 0 else {})
        return values, arguments

    def _exactly(self, case: int, rows: Sequence[Row], interior: bool, order: list[int], start: Any) -> Solution:
        (values, arguments), n, node = self._substituted, len(self.columns), self.node
        box = ends(self.circuit, node, case) + [(ZERO, exact(float(node.high[j]))) for j in self.free]
        if any(low > high for low, high in box):
            return Solution(([], {}))
        above, below = [], []
        for k, column in enumerate(self.free.tolist(), start=self.circuit.inputs):
            z, s, low, high = arguments[column], self._chord(column), exact(float(node.low[column])), box[k][1]
            above.append(combine([(ONE, {k: ONE}), (-ONE, z)]))
            below.append(combine([(s, z), (-ONE, {k: ONE}), (max(-s * low, high - s * high), {n: ONE})]))
        cuts = [
            combine([(fmpq(side), arguments[j])])
            for j, side in zip(self.held.tolist(), self.sides.tolist(), strict=True)
        ]
        conditions = [(form, False) for form in above + below] + [(form, interior and any(form)) for form in cuts]
        conditions += [(combine((c, values[atom]) for atom, c in row.form.items()), row.strict) for row in rows]
        dense = [([conditions[i][0].get(k, ZERO) for k in range(n + 1)], conditions[i][1]) for i in order]
        point, multipliers = simplex.solve(dense, box, start.tolist())
        if point is None:
            return Solution(self._cut({order[i]: weight for i, weight in multipliers.items()}, len(rows)))
        return Solution(None, point[: self.circuit.inputs])


def _softness(row: Row) -> float:
    """How much of the objective a row must leave spare: all of it, a little for a strict hypothesis, or none."""
    return 1.0 if not row.given else 1e-3 if row.strict else 0.0
