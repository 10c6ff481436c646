"""Cases as a circuit: the constant, the variables, levels of hinges and curves, and last the rows, in float64.

An unbounded domain is made bounded by writing x = y/t with t > 0. Hinges and rows are positively homogeneous in
(t, y), where t takes the place of the constant 1, so it is enough to look at the surface of a cube.
"""

import math
from itertools import accumulate, groupby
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
Box = tuple[tuple[fmpq, fmpq], ...]

MAX_BITS = 400
"""Each coefficient lies between 2^-MAX_BITS and 2^MAX_BITS, so rounding it makes only a relative error."""
MAX_COLUMNS = 10**6
MAX_UNBOUNDED = 32
"""Variables, on an unbounded domain."""
DENSE_ENTRIES_PER_NONZERO = 16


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
    blocks: dict[int, Any]
    magnitudes: dict[int, Any]

    @property
    def width(self) -> int:
        return int(self.columns.stop - self.columns.start)

    def arguments(self, values: list[Floats]) -> Floats:
        """From the values of the earlier levels, with no care for rounding."""
        z = np.zeros((len(values[0]), self.width))
        for source, block in self.blocks.items():
            z += values[source] * block.T if source == 0 and isinstance(block, np.ndarray) else values[source] @ block.T
        return z


class Circuit:
    """Column 0 is the constant, or t. The variables follow, up to `inputs`, and then the other atoms."""

    def __init__(self, forms: Layered, cases: list[Case]) -> None:
        self.forms = forms
        used = sorted({0, *forms.under(*(row.form for case in cases for row in case.rows))})
        self.axes = [atom for atom in used if forms.atoms[atom].op == "var"]
        self.inputs = 1 + len(self.axes)
        self.curved = any(forms.atoms[atom].curved for atom in used)
        self.bounded = all(end is not None for c in cases for x in self.axes for end in c.box.get(x, (None,)))
        if len(used) > MAX_COLUMNS or (self.curved and not self.bounded):
            raise Refusal("branch and bound needs a bounded domain for curves, and at most a million neurons")
        faces = 1 if self.bounded else 2 * self.inputs
        if len(cases) * self.inputs * faces > MAX_COLUMNS or (not self.bounded and len(self.axes) > MAX_UNBOUNDED):
            raise Refusal("the domain has too many parts for branch and bound")
        budget.spend(len(cases) * self.inputs * (10 + faces))
        self.boxes = [self._box(case) for case in cases]
        self.cases = [self._rows(case) for case in cases]
        self.rows = list({id(row): row for rows in self.cases for row in rows}.values())
        number = {id(row): r for r, row in enumerate(self.rows)}
        most = max(map(len, self.cases))
        if len(cases) * max(most * self.inputs, len(self.rows)) > 20 * MAX_COLUMNS:
            raise Refusal("the statement has too many conditions for branch and bound")
        self.members = np.array([[number[id(rows[k % len(rows)])] for k in range(most)] for rows in self.cases])
        """The rows of each case, repeated to one length."""

        rank = {0: (0, "one")} | dict.fromkeys(self.axes, (1, "var"))
        for atom in used:
            if atom not in rank:
                op = forms.atoms[atom].op
                depth = 1 + max([1, *(rank[older][0] for older in self.argument(atom))])
                rank[atom] = (depth, op if op in ("relu", "square") else "curve")
        self.atoms = sorted(used, key=rank.__getitem__)
        groups = [("one", [0]), ("var", self.axes)]
        groups += [(op, list(atoms)) for (_, op), atoms in groupby(self.atoms[self.inputs :], rank.__getitem__)]
        self._place = {atom: (k, i) for k, (_, atoms) in enumerate(groups) for i, atom in enumerate(atoms)}
        self.levels: list[Level] = []
        for (op, atoms), start in zip(groups, accumulate((len(atoms) for _, atoms in groups), initial=0), strict=False):
            self.levels.append(self.level(op, start, [self.argument(atom) for atom in atoms]))
        self.levels.append(self.level("rows", len(used), [row.form for row in self.rows]))
        self.rounding = 16 * (len(used) + len(self.rows) + 16) * 2.0**-53
        """Many times the relative error of any sum of products here, in any order (Higham's gamma_n)."""
        self.batch = max(
            1, min(1024, 2**16 // len(used), 2**20 // (len(cases) * (most * self.inputs + len(self.rows))))
        )

    def argument(self, atom: int) -> Form:
        return next(iter(self.forms.atoms[atom].args), {})

    def _box(self, case: Case) -> Box:
        sides: list[Any] = [case.box.get(axis, (None, None)) for axis in self.axes]
        if self.bounded:
            return ((ONE, ONE), *sides)
        free = (None, None)
        sides = [free if any(end is None for end in side) else side for side in sides]
        return ((ZERO, ONE), *((-ONE, ONE) if s is free else (min(s[0], ZERO), max(s[1], ZERO)) for s in sides))

    def _rows(self, case: Case) -> list[Row]:
        """Without those that the box states. The row t > 0 keeps a case from being empty."""
        if not self.bounded:
            return [*case.rows, Row({0: ONE}, True, True)]
        rows = [r for r in case.rows if r.strict or len(r.form.keys() - {0}) != 1 or self._is_deep(r)]
        return rows or [Row({0: ONE}, True, True)]

    def _is_deep(self, row: Row) -> bool:
        return self.forms.atoms[max(row.form)].op != "var"

    def level(self, op: str, start: int, forms: list[Form]) -> Level:
        cells = [(i, *self._place[atom], rounded(c)) for i, form in enumerate(forms) for atom, c in form.items()]
        budget.spend(50 + len(cells))
        table, blocks = np.array(cells).reshape(-1, 4), {}
        for k in sorted({cell[1] for cell in cells}):
            rows, _, columns, values = table[table[:, 1] == k].T
            shape, where = (len(forms), self.levels[k].width), (rows.astype(int), columns.astype(int))
            if shape[0] * shape[1] <= max(2**14, DENSE_ENTRIES_PER_NONZERO * len(values)):
                blocks[k] = np.zeros(shape)
                blocks[k][where] = values
            else:
                import scipy.sparse

                blocks[k] = scipy.sparse.csr_array((values, where), shape=shape)
        return Level(op, slice(start, start + len(forms)), blocks, {k: abs(block) for k, block in blocks.items()})

    def roots(self) -> Nodes:
        """Boxes that cover all cases: one for each different box, or one for each face of its cube."""
        budget.spend(5 * len(self.boxes) * self.inputs)
        groups: dict[tuple[tuple[float, float], ...], list[int]] = {}
        for c, box in enumerate(self.boxes):
            ends = tuple((-upward(-low), upward(high)) for low, high in box)
            faces = [] if self.bounded else [i for i, side in enumerate(box) if side == (-ONE, ONE)]
            for i, end in [(0, 1.0), *((i, end) for i in faces for end in (-1.0, 1.0))]:
                groups.setdefault((*ends[:i], (end, end), *ends[i + 1 :]), []).append(c)
        if len(groups) * (len(self.atoms) + len(self.cases)) > 10 * MAX_COLUMNS:
            raise Refusal("the domain has too many parts for branch and bound")
        low = np.full((len(groups), len(self.atoms)), -np.inf)
        nodes = Nodes(low, -low, np.zeros((len(groups), len(self.cases)), dtype=bool))
        for k, (ends, cases) in enumerate(groups.items()):
            nodes.low[k, : self.inputs], nodes.high[k, : self.inputs] = np.array(ends).T
            nodes.alive[k, cases] = True
        return nodes

    def halves(self, nodes: Nodes, columns: Indices) -> Nodes:
        """Two parts of each node, side by side: a variable is cut in the middle, and an atom's argument at 0."""
        each, inputs = np.arange(len(columns)), np.minimum(columns, self.inputs - 1)
        at = np.where(columns < self.inputs, (nodes.low[each, inputs] + nodes.high[each, inputs]) / 2, 0.0)
        parts = nodes.take(each.repeat(2))
        parts.high[2 * each, columns] = np.minimum(nodes.high[each, columns], at)
        parts.low[2 * each + 1, columns] = np.maximum(nodes.low[each, columns], at)
        return parts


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
