"""The gradient search and the trees, taking turns."""

from collections.abc import Callable
from copy import copy

import numpy as np
from flint import fmpq

from relucheck.base import budget
from relucheck.kernel.arithmetic.evaluate import Point
from relucheck.kernel.arithmetic.hinge_forms import minus
from relucheck.kernel.rules.branches.circuit import Circuit, exact
from relucheck.language import Statement
from relucheck.language.arithmetic import ZERO
from relucheck.provers.branches.attack import Attack, Trial
from relucheck.provers.branches.tree import CLEAR, BranchAndBound
from relucheck.provers.hunt import Domain

ATTACK_SHARE = 0.15
HEAD_START = 20_000
"""The work, times its share, that a lesser tree waits for."""
FAVOUR = 4
"""How many times its share the tree with the lower bound gets. The attack keeps pace with it."""
_PLENTY = 2.0**50


class Turns:
    """Few variables favour cutting them, and many variables or few hinges favour cutting hinges. Both trees grow.

    `offer` gets each point at which the statement seems to fail, and says whether it made use of it.
    """

    def __init__(self, statement: Statement, circuit: Circuit, offer: Callable[[Point], bool]) -> None:
        self.attack, self.offer, self.domain = Attack(circuit), offer, Domain(statement)
        self.bounded = circuit.bounded
        d = max(1, int((self.attack.high > self.attack.low).sum(axis=1).max()))
        hinges = max(1, len(circuit.atoms) - circuit.inputs)
        shares = {False: min(1, (12 / d) ** 3)}
        shares |= {} if circuit.curved else {True: min(1, max((d / 12) ** 4, (12 / hinges) ** 2))}
        shares = {by_hinges: share / max(shares.values()) for by_hinges, share in shares.items()}
        self.trees = [BranchAndBound(self.attack, self._offer, by_hinges) for by_hinges in shares]
        self.frontiers = [tree.frontier for tree in self.trees]
        self.methods = [*(tree.step for tree in self.trees), self._attack]
        self.shares = np.array([*shares.values(), ATTACK_SHARE])
        self.used = np.array([*(HEAD_START * (share < 1) for share in shares.values()), 1.0])

    def step(self) -> None:
        ended = [*(not frontier.size for frontier in self.frontiers), False]
        tops = [frontier.top for frontier in self.frontiers]
        leading = [*(top < max(tops) < np.inf for top in tops), min(tops) < max(tops) < np.inf]
        k = int(np.where(ended, np.inf, self.used / self.shares / np.where(leading, FAVOUR, 1)).argmin())
        with budget.limit(work=_PLENTY) as meter:
            try:
                self.methods[k]()
            finally:
                self.used[k] += _PLENTY - meter.work

    def raise_by(self, amount: fmpq) -> None:
        """Lower each row of the conclusion. What was closed stays closed, but the trees are no longer proofs."""
        circuit = self.attack.circuit = copy(self.attack.circuit)
        circuit.rows = [r if r.given else r._replace(form=minus(r.form, {0: amount})) for r in circuit.rows]
        pairs = zip(circuit.members.tolist(), circuit.cases, strict=True)
        circuit.cases = [[circuit.rows[r] for r in members[: len(rows)]] for members, rows in pairs]
        circuit.levels = circuit.levels[:-1]
        circuit.add_level("rows", [row.form for row in circuit.rows])
        for tree in self.trees:
            tree.level += float(amount)

    def _attack(self) -> None:
        if (trial := self.attack.round()).margin > CLEAR:
            self._offer(trial)

    def _offer(self, trial: Trial) -> bool:
        circuit = self.attack.circuit
        values = [x if isinstance(x, fmpq) else exact(float(np.nan_to_num(x))) for x in trial.point]
        t, *y = (min(max(x, low), high) for x, (low, high) in zip(values, circuit.boxes[trial.case], strict=True))
        t = t if t > ZERO else fmpq(1, 2**60)
        names = (circuit.forms.atoms[axis].expr.value for axis in circuit.axes)  # type: ignore[union-attr]
        return self.offer(self.domain.nearest({name: x / t for name, x in zip(names, y, strict=True)}))
