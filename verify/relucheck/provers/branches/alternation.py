"""The gradient search and the trees, taking turns."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from functools import partial

import numpy as np
from flint import fmpq

from relucheck.base import budget
from relucheck.kernel.arithmetic.evaluate import Point
from relucheck.kernel.arithmetic.hinge_forms import minus
from relucheck.kernel.rules.branches.circuit import Circuit, exact
from relucheck.language import Statement
from relucheck.language.arithmetic import ZERO
from relucheck.provers.branches import large
from relucheck.provers.branches.attack import CLEAR, MAX_BRED, Attack, Trial
from relucheck.provers.branches.frontier import Frontier
from relucheck.provers.branches.tree import BranchAndBound
from relucheck.provers.branches.tuned import TunedTree
from relucheck.provers.hunt import Domain

ATTACK_SHARE = 0.15
HEAD_START = 20_000
"""The work, times its share, that a lesser tree waits for."""
FAVOUR = 4
"""How many times its share the tree with the lowest bound gets, and one that is `closing`. The attack keeps pace."""
_PLENTY = 2.0**50


@dataclass
class Method:
    step: Callable[[], None]
    share: float
    used: float
    frontier: Frontier | TunedTree | None = None
    """That of a tree. Any other method hunts for a witness."""
    wait: float = 0
    """It begins when all methods together have done this much work, or when no other tree can go on."""

    @property
    def closing(self) -> bool:
        """Whether a thorough tree has closed a node. Its nodes are few, so it may end first with a higher bound."""
        tree = self.frontier
        return isinstance(tree, TunedTree) and tree.thorough and 2 * tree.size <= tree.made


class Turns:
    """Few variables favour cutting them, and many variables or few hinges favour cutting hinges. All trees grow.

    `offer` gets each point at which the statement seems to fail, and says whether it made use of it. The methods for
    large circuits take part only if the circuit is `fixed`, and so `raise_by` is never called.
    """

    def __init__(self, statement: Statement, circuit: Circuit, offer: Callable[[Point], bool], fixed: bool) -> None:
        self.attack, self.offer, self.domain = Attack(circuit), offer, Domain(statement)
        self.bounded, self.fixed, self.work = circuit.bounded, fixed, 0.0
        d = max(1, int((self.attack.high > self.attack.low).sum(axis=1).max()))
        hinges = max(1, len(circuit.atoms) - circuit.inputs)
        shares = {False: min(1, (12 / d) ** 3)}
        shares |= {} if circuit.curved else {True: min(1, max((d / 12) ** 4, (12 / hinges) ** 2))}
        shares = {by_hinges: share / max(shares.values()) for by_hinges, share in shares.items()}
        self.trees = [BranchAndBound(self.attack, self._offer, by_hinges) for by_hinges in shares]
        pairs = zip(self.trees, shares.values(), strict=True)
        self.methods = [Method(tree.step, share, HEAD_START * (share < 1), tree.frontier) for tree, share in pairs]
        self.methods.append(Method(self._attack, ATTACK_SHARE, 1))
        if fixed and large.applies(self.attack):
            self._add(large.Large(self.attack, self._offer), d, hinges)
        self.frontiers = [method.frontier for method in self.methods if method.frontier]

    def _add(self, methods: large.Large, d: int, hinges: int) -> None:
        """They take the share of the linear programs, which wait for about as long as ten of them would take."""
        halving, programs, attack = self.methods
        share, programs.share, programs.wait = programs.share, programs.share / 4, 10 * hinges * (d + hinges)
        halving.wait, attack.wait = (programs.wait * (d > MAX_BRED),) * 2
        attack.share *= halving.share
        self.methods.append(Method(methods.hunt, share * ATTACK_SHARE, 0))
        for tree in (methods.quick, methods.thorough):
            self.methods.append(Method(partial(methods.grow, tree), share, 1, tree))

    def step(self) -> None:
        """Give a turn to the method that is furthest behind its share."""
        trees = [m for m in self.methods if (f := m.frontier) and f.size and not (self.fixed and f.abandoned > -np.inf)]
        trees = [m for m in trees if m.wait <= self.work] or trees
        tops = [m.frontier.top for m in trees if m.frontier]
        lead = min(tops, default=np.inf) < max(tops, default=np.inf) < np.inf
        ahead = [lead and (top == min(tops) or m.closing) for m, top in zip(trees, tops, strict=True)]
        turns = [(m, FAVOUR if favoured else 1) for m, favoured in zip(trees, ahead, strict=True)]
        turns += [(m, FAVOUR if lead else 1) for m in self.methods if not m.frontier and m.wait <= self.work]
        method, _ = min(turns, key=lambda turn: turn[0].used / turn[0].share / turn[1])
        with budget.limit(work=_PLENTY) as meter:
            try:
                method.step()
            finally:
                method.used += _PLENTY - meter.work
                self.work += _PLENTY - meter.work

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
