"""The methods for a circuit with many variables and hinges on one box, which share one model of it."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from relucheck.kernel.rules.branches.circuit import Circuit, Floats, Indices
from relucheck.kernel.rules.branches.stated import MAX_ENTRIES, whole_box
from relucheck.provers.branches.ascent import Ascent
from relucheck.provers.branches.attack import CLEAR, Attack, Trial
from relucheck.provers.branches.folded import Folded, Table
from relucheck.provers.branches.narrowing import narrowed
from relucheck.provers.branches.tuned import Root, TunedTree

MIN_VARIABLES, MIN_HINGES = 8, 32
FIRST_NODES = 8


def applies(attack: Attack) -> bool:
    circuit = attack.circuit
    one_box = len(attack.low) == 1 and circuit.bounded and not circuit.curved
    wide = (attack.high > attack.low).sum() >= MIN_VARIABLES and len(circuit.atoms) - circuit.inputs >= MIN_HINGES
    return bool(one_box and wide and len(circuit.atoms) * max(len(circuit.cases), len(circuit.rows)) <= MAX_ENTRIES / 2)


class Large:
    """`offer` gets each point at which a case seems to hold."""

    def __init__(self, attack: Attack, offer: Callable[[Trial], bool]) -> None:
        self.attack, self.offer, self.narrowed = attack, offer, False
        self.circuit: Circuit = attack.circuit
        self.quick, self.thorough = TunedTree(self._lead, thorough=False), TunedTree(self._lead, thorough=True)

    @cached_property
    def _ascent(self) -> Ascent:
        roots = self.circuit.roots()
        return Ascent(Folded(self.circuit, roots.low[0], roots.high[0]), self.attack.scale)

    def _lead(self, points: Table, cases: Indices) -> None:
        self._ascent.lead(points, cases)

    def _folded(self, low: Floats, high: Floats) -> Folded:
        if (model := Folded(self.circuit, low, high)).cost < self._ascent.model.cost:
            self._ascent.adopt(model)
        return model

    def hunt(self) -> None:
        trial = self._ascent.round()
        cases = np.arange(len(self.circuit.cases))[None] == trial.case
        if trial.margin > -1e-4 and self.attack.margins(trial.point[None], cases)[0][0] > CLEAR:
            self.offer(trial)

    def grow(self, tree: TunedTree) -> None:
        """The quick tree takes a few steps in the box as it is. Then both start again, with narrower hinges."""
        if not self.quick.made:
            box = whole_box(self.circuit)
            model = self._folded(box.low[0], box.high[0])
            self.quick.plant(Root(model.columns, [], model, []))
        elif self.narrowed:
            tree.step()
        elif self.quick.made < FIRST_NODES:
            self.quick.step()
        else:
            self.narrow()

    def narrow(self) -> None:
        """Plant both trees below narrower hinges, unless their trends would take too much memory."""
        model = self.quick.model
        if len(model.columns) * self.circuit.inputs <= MAX_ENTRIES:
            found, box = narrowed(model, model.low, model.high, None), whole_box(self.circuit)
            low, high = box.low[0].copy(), box.high[0].copy()
            low[model.columns], high[model.columns] = found.low, found.high
            smaller = self._folded(low, high)
            trends = [t._replace(hinges=smaller.columns.searchsorted(model.columns[t.hinges])) for t in found.trends]
            for tree in (self.quick, self.thorough)[: 1 + (len(smaller.stages) > 2)]:
                tree.plant(Root(model.columns, found.lines, smaller, trends))
        self.narrowed, self.thorough.abandoned = True, -np.inf if self.thorough.made else np.inf
