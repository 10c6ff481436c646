"""Closing the cases of nodes: by the planes of their rows and of weighted sums of them, or exactly."""

from collections.abc import Mapping, Sequence

import numpy as np
from flint import fmpq

from relucheck.base import budget
from relucheck.kernel.arithmetic.hinge_forms import Form, combine
from relucheck.kernel.rules.branches.circuit import Circuit, Floats, Indices, Nodes, exact
from relucheck.kernel.rules.branches.relaxation import Planes, Relaxation
from relucheck.kernel.verdicts import Refusal
from relucheck.language.arithmetic import ZERO


class Openings:
    """Each open case of each node, with a box around the points at which the case may hold there."""

    def __init__(self, bounds: Relaxation) -> None:
        circuit, last = bounds.circuit, len(bounds.circuit.levels) - 1
        self.bounds = bounds
        negative = bounds.interval(last)[1] < 0
        self.nodes, self.cases = np.nonzero(bounds.alive & ~negative[:, circuit.members].any(axis=2))
        self.box = bounds.box[0][self.nodes], bounds.box[1][self.nodes]
        count, rows = circuit.members.shape[1], circuit.members[self.cases]
        pairs, which = np.unique((self.nodes[:, None] * len(circuit.rows) + rows).ravel(), return_inverse=True)
        planes = bounds.of_atoms(last, *np.divmod(pairs, len(circuit.rows)), 1.0)
        self.planes = Planes(planes.slopes[which], planes.offset[which])
        """Above each row of each opening."""
        bounds.narrow(self.box, np.arange(len(self.nodes)).repeat(count), self.planes)

    @property
    def open(self) -> Indices:
        return np.flatnonzero(~(self.box[0] > self.box[1]).any(axis=1))

    def cut(self, which: Indices, weights: Floats) -> Planes:
        """Narrow these openings by a sum of their rows, with weights that are at least 0."""
        planes = self.bounds.of_rows(self.nodes[which], self.bounds.circuit.spread(self.cases[which], weights))
        self.bounds.narrow(self.box, which, planes)
        return planes

    def remaining(self) -> Nodes:
        """The nodes with the cases that are still open, each in the least box that holds them."""
        bounds, kept = self.bounds, self.open
        nodes = Nodes(bounds.low.copy(), bounds.high.copy(), np.zeros_like(bounds.alive))
        nodes.alive[self.nodes[kept], self.cases[kept]] = True
        owners, starts = np.unique(self.nodes[kept], return_index=True)
        nodes.low[owners, : bounds.circuit.inputs] = np.minimum.reduceat(self.box[0][kept], starts)
        nodes.high[owners, : bounds.circuit.inputs] = np.maximum.reduceat(self.box[1][kept], starts)
        return nodes


def ends(circuit: Circuit, node: Nodes, case: int) -> list[tuple[fmpq, fmpq]]:
    """The exact box of a case in one node."""
    sides = zip(circuit.boxes[case], node.low.tolist(), node.high.tolist(), strict=False)
    return [(max(least, exact(low)), min(most, exact(high))) for (least, most), low, high in sides]


def exact_top(circuit: Circuit, node: Nodes, case: int, form: Form, tilts: Mapping[int, fmpq]) -> tuple[fmpq, Form]:
    """An exact upper bound on a form in one node, and the affine form that it was pulled back to.

    For any slope s, c relu(z) = s z + (c relu(z) - s z), and the last term is greatest at an end or at 0. The slope
    is c for a hinge that is on and 0 for any other, plus its column's tilt. The dual of a linear program gives these.
    """
    if circuit.curved:
        raise Refusal("an exact cut cannot pass through a curve")
    terms, total, lows, highs = dict(form), ZERO, node.low.tolist(), node.high.tolist()
    for column in reversed(range(circuit.inputs, len(circuit.atoms))):
        c, tilt = terms.pop(circuit.atoms[column], ZERO), tilts.get(column, ZERO)
        slope = c + tilt if lows[column] >= 0 else tilt
        if tilt or (c and lows[column] < 0 < highs[column]):
            low, high = exact(lows[column]), exact(highs[column])
            total += max(c * max(z, ZERO) - slope * z for z in (low, high, min(max(ZERO, low), high)))
        if slope:
            argument = circuit.argument(circuit.atoms[column])
            budget.spend(2 + len(argument))
            for atom, weight in argument.items():
                terms[atom] = terms.get(atom, ZERO) + slope * weight
    for atom, (low, high) in zip(circuit.atoms, ends(circuit, node, case), strict=False):
        total += terms.get(atom, ZERO) * (high if terms.get(atom, ZERO) > ZERO else low)
    return total, terms


def excludes(circuit: Circuit, node: Nodes, case: int, weights: Sequence[fmpq], tilts: Mapping[int, fmpq]) -> bool:
    """Whether this sum of a case's rows shows, exactly, that the case holds nowhere in one node."""
    rows = list(zip(weights, circuit.cases[case], strict=False))
    if any(weight < ZERO for weight in weights):
        raise Refusal("a weight is negative")
    top, _ = exact_top(circuit, node, case, combine((weight, row.form) for weight, row in rows), tilts)
    strict = any(row.strict and weight for weight, row in rows)
    return top < ZERO or (strict and top == ZERO) or any(low > high for low, high in ends(circuit, node, case))
