"""Exact polyhedra, and the cells on which a set of hinges is affine.

A polyhedron in R^d is kept as a pointed cone in R^(d+1), by its extreme rays: (1, x) for a vertex x and (0, r) for
a direction r in which it is unbounded. An affine function is a row (b, w), and is cut along by the double description
method, in which two rays are neighbours if no third lies on every face that they share.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from flint import fmpq, fmpq_mat

from relucheck.base import budget
from relucheck.kernel.arithmetic.hinge_forms import Bounds, Form, Forms
from relucheck.kernel.choices import Choices, picked
from relucheck.kernel.verdicts import Refusal
from relucheck.language.arithmetic import ONE, ZERO

MAX_DIMENSION = 8

Ray = tuple[fmpq, ...]
Row = fmpq_mat
Rows = dict[int, Row]
"""The affine function that the constant, each variable and each `straight` atom is on a cell."""


def unit(d: int, i: int) -> Row:
    """The constant 1 for i = 0, and otherwise the i-th coordinate."""
    return fmpq_mat(1, d + 1, [int(i == j) for j in range(d + 1)])


def ray_matrix(rays: Sequence[Ray]) -> fmpq_mat:
    return fmpq_mat(len(rays), len(rays[0]), [entry for ray in rays for entry in ray]).transpose()


class Cell:
    """A non-empty closed polyhedron: where each of its `faces` is at least 0."""

    __slots__ = ("faces", "matrix", "rays", "tight")

    def __init__(self, rays: list[Ray], tight: list[int], faces: tuple[Row, ...]) -> None:
        self.rays, self.faces = rays, faces
        self.tight = tight
        """For each ray, a bit for each face that it lies on."""
        self.matrix = ray_matrix(rays)

    def values(self, row: Row) -> list[fmpq]:
        values: list[fmpq] = (row * self.matrix).entries()
        return values

    @property
    def is_bounded(self) -> bool:
        return all([ray[0] for ray in self.rays])

    def split(self, row: Row, values: list[fmpq]) -> tuple["Cell | None", "Cell | None"]:
        """The parts where the row, which has these `values`, is at least 0 and at most 0."""
        rays, tight, bit = self.rays, self.tight, 1 << len(self.faces)
        above = [i for i, value in enumerate(values) if value > ZERO]
        below = [i for i, value in enumerate(values) if value < ZERO]
        budget.spend(15 + len(above) * len(below) * len(rays) / 4)
        shared = [(rays[i], tight[i] | bit) for i, value in enumerate(values) if not value]
        for i, j in product(above, below):
            common = tight[i] & tight[j]
            if len([other for other in tight if other & common == common]) == 2:
                ray = [values[i] * q - values[j] * p for p, q in zip(rays[i], rays[j], strict=True)]
                scale = ray[0] or max(map(abs, ray))
                shared.append((tuple([entry / scale for entry in ray]), common | bit))
        return self._part(above, shared, row), self._part(below, shared, -row)

    def _part(self, kept: list[int], shared: list[tuple[Ray, int]], face: Row) -> "Cell | None":
        rays = [self.rays[i] for i in kept] + [ray for ray, _ in shared]
        tight = [self.tight[i] for i in kept] + [mask for _, mask in shared]
        return Cell(rays, tight, (*self.faces, face)) if any([ray[0] for ray in rays]) else None

    def where(self, row: Row) -> "Cell | None":
        """The part where the row is at least 0."""
        values = self.values(row)
        return self if min(values) >= ZERO else self.split(row, values)[0]

    def simplices(self) -> Iterator[tuple[Ray, ...]]:
        """A triangulation of a bounded cell: one vertex, joined to a triangulation of each facet that lacks it."""
        if len(self.rays) <= 3:
            yield tuple(self.rays)
            return
        on = {frozenset(i for i, mask in enumerate(self.tight) if mask >> k & 1) for k in range(len(self.faces))}

        def pull(face: frozenset[int]) -> Iterator[tuple[Ray, ...]]:
            budget.spend(5 + len(on))
            apex, parts = min(face), {face & other for other in on} - {face}
            if len(face) == 1:
                yield (self.rays[apex],)
            for facet in sorted(parts, key=sorted):
                if facet and apex not in facet and not any(facet < other for other in parts):
                    yield from ((self.rays[apex], *rest) for rest in pull(facet))

        yield from pull(frozenset(range(len(self.rays))))


def boxes(bounds: Sequence[Bounds], further: Sequence[Row] = ()) -> Iterator[Cell]:
    """Cells that cover a box where the `further` rows are at least 0. An axis without bounds is cut at 0."""
    if (d := len(bounds)) > MAX_DIMENSION:
        raise Refusal(f"linear regions are listed in at most {MAX_DIMENSION} dimensions")
    tops = [unit(d, 0) * high - unit(d, i + 1) for i, (_, high) in enumerate(bounds) if high is not None]
    halves = [
        [(low, ONE)] if low is not None else [(high, -ONE)] if high is not None else [(ZERO, ONE), (ZERO, -ONE)]
        for low, high in bounds
    ]
    for corner in product(*halves):
        rays = [(ONE, *(start for start, _ in corner))]
        rays += [(ZERO, *(sign * (i == j) for j in range(d))) for i, (_, sign) in enumerate(corner)]
        faces = [(unit(d, i + 1) - unit(d, 0) * start) * sign for i, (start, sign) in enumerate(corner)]
        cell: Cell | None = Cell(rays, [(2 ** (d + 1) - 1) ^ (1 << i) for i in range(d + 1)], (unit(d, 0), *faces))
        for row in (*tops, *further):
            cell = cell and cell.where(row)
        if cell:
            yield cell


def row_of(form: Form, rows: Rows) -> Row:
    """The affine function that a folded form without curves is on a cell."""
    total: Any = None
    for atom, c in form.items():
        total = rows[atom] * c if total is None else total + rows[atom] * c
    return rows[0] * ZERO if total is None else total


def coordinates(axes: list[int]) -> Rows:
    """The rows of the constant and of the variables' atoms."""
    return {atom: unit(len(axes), i) for i, atom in enumerate([0, *axes])}


def linear_cells(
    forms: Forms, axes: list[int], roots: Sequence[Form], start: Cell, choices: Choices
) -> Iterator[tuple[Cell, Rows]]:
    """Cut `start` until the straight parts of the folded roots are affine on each cell. `axes` are the variables.

    `choices` says which of the hinges that cross a cell is cut next. Each open atom keeps the sum of its terms that
    are affine on the current cell, so no work is repeated in its parts.
    """
    base = coordinates(axes)
    atoms = [(number, forms.atoms[number]) for number in forms.under(*roots)]
    straight = {number for number, atom in atoms if atom.op == "straight"}
    zero = base[0] * ZERO
    first = [(n, zero, list(atom.args[0].items())) for n, atom in atoms if atom.args and not atom.curved]
    pending: list[tuple[Any, dict[int, Any], list[Any]]] = [(start, dict(base), first)]
    while pending:
        cell, known, waiting = pending.pop()
        still, crossing, work = [], [], 0
        for number, row, terms in waiting:
            work += 4 + len(terms) // 4
            unknown = []
            for term in terms:
                if term[0] not in known:
                    unknown.append(term)
                elif known[term[0]] is not None:
                    row = row + known[term[0]] * term[1]
            if not unknown and number not in straight:
                values = cell.values(row)
                if (off := max(values) <= ZERO) or min(values) >= ZERO:
                    known[number] = None if off else row
                    continue
                crossing.append((number, row, values))
            still.append((number, row, unknown))
        budget.spend(work)
        if crossing:
            number, row, values = picked(crossing, choices.next("hinge", len(crossing)))
            above, below = cell.split(row, values)
            still = [entry for entry in still if entry[0] != number]
            pending += [(above, {number: row}, still), (below, {number: None}, still)]
        else:
            yield cell, base | {number: row for number, row, _ in still}
