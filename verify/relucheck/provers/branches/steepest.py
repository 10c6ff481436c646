"""Branch and bound on the gradient: the search behind a Lipschitz bound."""

from collections.abc import Callable
from typing import Any

import numpy as np
from flint import fmpq

from relucheck.kernel.arithmetic.evaluate import Point
from relucheck.kernel.choices import rational
from relucheck.kernel.rules.branches.circuit import Circuit, Floats, Indices, exact
from relucheck.kernel.rules.branches.relaxation import Relaxation
from relucheck.kernel.rules.branches.steepness import DUALS, Derivative, Lipschitz
from relucheck.language import Statement
from relucheck.provers.branches.attack import backward, forward
from relucheck.provers.branches.choices import blame
from relucheck.provers.branches.frontier import Frontier
from relucheck.provers.branches.programs import Program

_INSET, _STEP = fmpq(1, 2**44), fmpq(1, 2**64)


class Steepest:
    """`offer` gets each pair of points that seems to break the bound. It may raise `bound.constant` in reply."""

    def __init__(
        self, statement: Statement, bound: Lipschitz, circuit: Circuit, offer: Callable[[Point], bool]
    ) -> None:
        self.names, self.bound, self.circuit, self.offer = list(statement.variables), bound, circuit, offer
        self.frontier, self.random = Frontier(circuit), np.random.default_rng(0)
        self.frontiers, self.bounded, self.origin = [self.frontier], True, float(bound.constant)
        """Bounds in the frontier are measured from the first constant."""

    def raise_by(self, amount: fmpq) -> None:
        self.bound = self.bound._replace(constant=self.bound.constant + amount)

    def step(self) -> None:
        circuit, inputs = self.circuit, self.circuit.inputs
        places, nodes, notes = self.frontier.peek(circuit.batch)
        bounds = Relaxation(circuit, nodes)
        derivative = Derivative(bounds, self.bound.norm)
        steepness = derivative.steepness()
        nodes = self.bound.remaining(bounds, steepness)
        left = np.flatnonzero(nodes.alive.any(axis=1))
        nodes, notes = nodes.take(left), notes[left]
        cases, low, widths = steepness[left].argmax(axis=1), nodes.low[:, :inputs], (nodes.high - nodes.low)[:, :inputs]
        notes["top"] = np.minimum(notes["top"], steepness[left].max(axis=1) - self.origin)
        columns = np.full(len(left), -1)
        undecided = (nodes.low < 0) & (nodes.high > 0)
        undecided[:, :inputs] = False
        if len(left):
            picks = np.arange(len(left)).repeat(-(-circuit.batch // len(left)))
            if self._tried(low[picks] + self.random.random((len(picks), inputs)) * widths[picks], cases[picks]):
                return
            scores, shares = blame(bounds, left, circuit.spread(cases, np.ones((len(left), 1))), widths, derivative)
            few = (undecided.sum(axis=1) <= 2 * inputs) | ~scores.any(axis=1) | (widths.max(axis=1) < 2.0**-30)
            hinges = np.where(undecided, shares, -1).argmax(axis=1)
            columns = np.where(undecided.any(axis=1), np.where(few, hinges, scores.argmax(axis=1)), -1)
        cuts: list[tuple[int, int, list[str], dict[str, str]]] = []
        held = ((nodes.low == 0) | (nodes.high == 0))[:, inputs:].sum(axis=1)
        for k in np.flatnonzero((columns < 0) | ((held >= inputs) & (held % 3 == 0))).tolist():
            node, number = nodes.take(k), int(notes["id"][k])
            for case in np.flatnonzero(node.alive).tolist():
                if not undecided[k].any() and self.bound.holds_exactly(circuit, node, case, [], {}):
                    cuts.append((number, case, [], {}))
                    node.alive[case] = False
            if node.alive.any():
                steep = np.flatnonzero(node.alive).tolist()
                cut, point, _, _ = Program(circuit, node).solve(steep[0], interior=True)
                tilts = {int(j): rational(t) for j, t in cut[1].items()} if cut else {}
                if cut and tilts and self.bound.holds_exactly(circuit, node, steep[0], [], tilts):
                    cuts += [(number, case, *cut) for case in steep]
                    node.alive[:] = False
                elif not cut and self._tried(np.array([list(map(float, point))]), np.array(steep[:1]), columns[k] < 0):
                    return
        self.frontier.exact += cuts
        self.frontier.replace(places, nodes, notes, columns)

    def _tried(self, x: Floats, cases: Indices, anyway: Any = False) -> bool:
        """Offer a short step from the steepest of the points, if it is too steep."""
        circuit = self.circuit
        if not circuit.axes:
            return False
        gradients = backward(circuit, circuit.spread(cases, np.ones((len(x), 1))), forward(circuit, x)[1])[1]
        lengths = np.linalg.norm(gradients, DUALS[self.bound.norm], axis=1)
        best = int(lengths.argmax())
        if not (anyway or lengths[best] > float(self.bound.constant) * (1 + 1e-12)):
            return False
        g = np.nan_to_num(gradients[best])
        way = {"norm1": np.arange(len(g)) == abs(g).argmax(), "norm2": g / (abs(g).max() or 1), "norminf": np.sign(g)}
        axes = [circuit.forms.atoms[axis].expr for axis in circuit.axes]
        at = dict(
            zip(axes, zip(x[best, 1:].tolist(), way[self.bound.norm].astype(float).tolist(), strict=True), strict=True)
        )
        length, starts, ends = _STEP * min(high - low for low, high in self.bound.box.values()), [], []
        for variable, (low, high) in self.bound.box.items():
            value, direction = map(exact, at.get(variable, (0.0, 0.0)))
            starts.append(min(max(value, low + _INSET * (high - low)), high - _INSET * (high - low)))
            ends.append(starts[-1] + length * direction)
        return self.offer(dict(zip(self.names, starts + ends, strict=True)))
