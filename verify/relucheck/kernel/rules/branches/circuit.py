"""Cases as a circuit: the constant, the variables, levels of hinges and curves, and last the rows, in float64.

An unbounded domain is made bounded by writing x = y/t with t > 0. Hinges and rows are positively homogeneous in
(t, y), where t takes the place of the constant 1, so it is enough to look at the surface of a cube.
"""

import math
from collections.abc import Iterator, Mapping
from itertools import chain, groupby
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from relucheck.base import budget
from relucheck.kernel.arithmetic.hinge_forms import Form
from relucheck.kernel.rules.branches.cases import Case, Layered, Row
from relucheck.kernel.verdicts import Refusal
from relucheck.language.arithmetic import ONE, ZERO

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]

MAX_BITS = 400
"""Each coefficient lies between 2^-MAX_BITS and 2^MAX_BITS, so rounding it makes only a relative error."""
MAX_COLUMNS, MAX_NUMBERS = 10**6, 4 * 10**7


class Nodes(NamedTuple):
    """Parts of the domain, one to a row: bounds on each variable and on each atom's argument, and the open cases."""

    low: Floats
    high: Floats
    alive: Flags

    def take(self, which: Any) -> "Nodes":
        return Nodes(self.low[which], self.high[which], self.alive[which])


class Level(NamedTuple):
    """Atoms of one kind, whose arguments are sums of `blocks[k]` times the values of the earlier levels k."""

    op: str
    columns: slice
    width: int
    blocks: dict[int, Any]
    magnitudes: dict[int, Any]


class Circuit:
    """Column 0 is the constant, or t. The variables follow, up to `inputs`, and then the other atoms."""

    def __init__(self, forms: Layered, cases: list[Case]) -> None:
        self.forms, rank, depths = forms, {0: (0, "one")}, [1] * len(forms.atoms)
        for atom in forms.under(*(row.form for case in cases for row in case.rows)):
            if (op := forms.atoms[atom].op) not in ("one", "var"):
                depths[atom] = 1 + max(map(depths.__getitem__, self.argument(atom)), default=1)
            rank.setdefault(atom, (depths[atom], op if op in ("var", "relu", "square") else "curve"))
        self.atoms = sorted(rank, key=rank.__getitem__)
        self.axes = [atom for atom in self.atoms if rank[atom][0] == 1]
        self.inputs, self.curved = 1 + len(self.axes), any(forms.atoms[atom].curved for atom in rank)
        self.bounded = all(end is not None for c in cases for x in self.axes for end in c.box.get(x, (None,)))
        if len(rank) > MAX_COLUMNS or (self.curved and not self.bounded):
            raise Refusal("branch and bound needs a bounded domain for curves, and at most a million neurons")
        self.cases = [self._rows(case) for case in cases]
        self.rows = list({id(row): row for rows in self.cases for row in rows}.values())
        number, most = {id(row): r for r, row in enumerate(self.rows)}, max(map(len, self.cases))
        size = len(cases) * (most * self.inputs + len(self.rows))
        if size > MAX_NUMBERS or (not self.bounded and len(cases) * self.inputs**2 > MAX_COLUMNS):
            raise Refusal("the statement has too many conditions for branch and bound")
        budget.spend(10 * len(cases) * self.inputs)
        cube = [(ZERO, ONE)] + [(-ONE, ONE)] * len(self.axes)
        sides: list[Mapping[int, Any]] = [case.box for case in cases]  # If the domain is bounded, no end is None.
        self.boxes: list[list[tuple[fmpq, fmpq]]] = [
            [(ONE, ONE), *(box[x] for x in self.axes)] if self.bounded else cube for box in sides
        ]
        self.members = np.array([[number[id(rows[k % len(rows)])] for k in range(most)] for rows in self.cases])
        """The rows of each case, repeated to one length."""
        groups = [("one", [0]), ("var", self.axes)]
        groups += [(op, list(atoms)) for (_, op), atoms in groupby(self.atoms[self.inputs :], rank.__getitem__)]
        self._columns = np.zeros(len(forms.atoms), dtype=np.intp)
        self._columns[self.atoms] = np.arange(len(self.atoms))
        self.levels: list[Level] = []
        for op, atoms in groups:
            self.add_level(op, [self.argument(atom) for atom in atoms])
        self.add_level("rows", [row.form for row in self.rows])
        self.rounding = 16 * (len(rank) + len(self.rows) + 16) * 2.0**-53
        """Many times the relative error of any sum of products here, in any order (Higham's gamma_n)."""
        self.batch = max(1, min(1024, 2**16 // len(rank), 2**20 // size))
        self.whole_box: object = None

    def argument(self, atom: int) -> Form:
        return next(iter(self.forms.atoms[atom].args), {})

    def _rows(self, case: Case) -> list[Row]:
        """Without those that the box states. The row t > 0 keeps a case from being empty."""
        simple = (row for row in case.rows if self.bounded and not row.strict and len(row.form.keys() - {0}) == 1)
        stated = {id(row) for row in simple if self.forms.atoms[max(row.form)].op == "var"}
        rows = [row for row in case.rows if id(row) not in stated]
        return rows if rows and self.bounded else [*rows, Row({0: ONE}, True, True)]

    def add_level(self, op: str, forms: list[Form]) -> None:
        rows = np.arange(len(forms)).repeat(list(map(len, forms)))
        columns, entries = self._columns[np.fromiter(chain(*forms), np.intp)], np.fromiter(_coefficients(forms), float)
        sources = np.searchsorted([level.columns.stop for level in self.levels], columns, "right")
        blocks, start = {}, self.levels[-1].columns.stop if self.levels else 0
        for k in np.flatnonzero(np.bincount(sources)).tolist():
            values, shape = entries[own := sources == k], (len(forms), self.levels[k].width)
            where = rows[own], columns[own] - self.levels[k].columns.start
            if shape[0] * shape[1] <= max(2**14, 16 * len(values)):
                blocks[k] = np.zeros(shape)
                blocks[k][where] = values
            else:
                from scipy.sparse import csr_array

                blocks[k] = csr_array((values, where), shape=shape)
        magnitudes = {k: abs(block) for k, block in blocks.items()}
        self.levels.append(Level(op, slice(start, start + len(forms)), len(forms), blocks, magnitudes))

    def roots(self) -> Nodes:
        """Boxes that cover all cases: one for each different box, or one for each face of the cube."""
        faces = [(0, 1.0), *((i, end) for i in range(1, self.inputs) for end in (-1.0, 1.0) if not self.bounded)]
        budget.spend(len(self.boxes) * self.inputs * (5 + len(faces)))
        groups: dict[tuple[tuple[float, float], ...], list[int]] = {}
        for c, box in enumerate(self.boxes):
            ends = tuple((-upward(-low), upward(high)) for low, high in box)
            for i, end in faces:
                groups.setdefault((*ends[:i], (end, end), *ends[i + 1 :]), []).append(c)
        if len(groups) * (len(self.atoms) + len(self.cases)) > MAX_NUMBERS:
            raise Refusal("the domain has too many parts for branch and bound")
        low = np.full((len(groups), len(self.atoms)), -np.inf)
        nodes = Nodes(low, -low, np.zeros((len(groups), len(self.cases)), dtype=bool))
        for k, (ends, cases) in enumerate(groups.items()):
            nodes.low[k, : self.inputs], nodes.high[k, : self.inputs] = np.array(ends).T
            nodes.alive[k, cases] = True
        return nodes

    def spread(self, cases: Indices, weights: Floats) -> Floats:
        """Weights on the members of cases, as weights on the rows."""
        if not ((weights >= 0) & (weights <= 1)).all():
            raise Refusal("a weight is not between 0 and 1")
        table = np.zeros((len(cases), len(self.rows)))
        np.add.at(table, (np.arange(len(cases))[:, None], self.members[cases]), weights)
        return table

    def halves(self, nodes: Nodes, columns: Indices) -> Nodes:
        """Two parts of each node, side by side: a variable is cut in the middle, and an atom's argument at 0."""
        each, inputs = np.arange(len(columns)), np.minimum(columns, self.inputs - 1)
        at = np.where(columns < self.inputs, (nodes.low[each, inputs] + nodes.high[each, inputs]) / 2, 0.0)
        parts = nodes.take(each.repeat(2))
        parts.high[2 * each, columns] = np.minimum(nodes.high[each, columns], at)
        parts.low[2 * each + 1, columns] = np.maximum(nodes.low[each, columns], at)
        return parts


def is_dense(matrix: Any) -> bool:
    """Whether it is numpy's, and not one of scipy's sparse matrices by rows."""
    return isinstance(matrix, np.ndarray)


def dense(matrix: Any) -> Any:
    return matrix if is_dense(matrix) else matrix.toarray()


def indices(numbers: list[Any], least: int, limit: int) -> Indices:
    """Numbers from a proof, if they lie in this range."""
    if not all(type(number) is int and least <= number < limit for number in numbers):
        raise ValueError("it names a node, a case or a column that does not exist")
    return np.array(numbers, dtype=np.intp)


def _coefficients(forms: list[Form]) -> Iterator[float]:
    """Those of a convolution are the same few objects again and again, and each is rounded once."""
    known: dict[int, float] = {}
    for form in forms:
        budget.spend(1 + len(form) / 3)
        known = known if len(known) < 2**17 else {}
        yield from [known.get(id(c)) or known.setdefault(id(c), rounded(c)) for c in form.values()]


def rounded(x: fmpq) -> float:
    """The nearest float."""
    p, q = int(x.p), int(x.q)
    if abs(p.bit_length() - q.bit_length()) > MAX_BITS and p:
        raise Refusal("a number is too large or too small for branch and bound")
    return p / q


def upward(x: fmpq) -> float:
    """The least float that is at least x."""
    return near if exact(near := rounded(x)) >= x else math.nextafter(near, math.inf)


def exact(x: float) -> fmpq:
    if not math.isfinite(x):
        raise Refusal("a bound is not finite")
    return fmpq(*x.as_integer_ratio())
