"""The search for a proof of a general goal: depth first, in rounds that go ever deeper and give each goal more work.

It may be stopped anywhere by a limit. Its answers are remembered, so the next call soon gets back to that place.
"""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from relucheck.base import budget
from relucheck.kernel import Refusal
from relucheck.kernel.rules.scalar.context import Sequent
from relucheck.language.arithmetic import TooLarge
from relucheck.provers.general.goals import Goal, Move, Source, Tactic
from relucheck.provers.general.leaves import Leaf, Leaves
from relucheck.provers.general.tactics import SOURCES, TACTICS
from relucheck.provers.scalar.sketches import EVIDENT, Sketch

ROUNDS = 7
MOVE_WORK = 400_000
"""For a costly move in round 0. It doubles with each round."""
MAX_NESTING = 40


class GeneralSearch:
    def __init__(self, tactics: Sequence[Tactic] = (), sources: Sequence[Source] = (), rounds: int = ROUNDS) -> None:
        """These come before the usual ones."""
        self.round, self.tactics, self.leaves = 0, [*tactics, *TACTICS], Leaves([*sources, *SOURCES])
        self.rounds = rounds
        self.proofs: dict[Sequent, Sketch] = {}
        self.failed: dict[Sequent, tuple[int, int]] = {}
        """The last round in which each goal was taken up, and the greatest depth in that round."""
        self.forced: dict[Sequent, Sketch] = {}
        self.begun: dict[tuple[Sequent, int, int], tuple[Leaf, dict[int, float]]] = {}
        """For the goals at which a limit stopped the search: the leaf, and the work that each move has left."""
        self.path: dict[Sequent, None] = {}

    @property
    def exhausted(self) -> bool:
        return self.round >= self.rounds

    def advance(self, root: Sequent, work: float) -> Sketch | None:
        with budget.limit(work=work):
            while not (self.exhausted or self.prove(root, self.round)):
                self.round += 1
        return self.proofs.get(root)

    def open_goal(self, root: Sequent) -> Sequent:
        """Where the moves that lose nothing lead, and the search got no further."""
        passed = set[Sequent]()
        while root in self.forced and root not in passed:
            passed.add(root)
            root = next((leaf for leaf in self.forced[root].leaves() if leaf not in self.proofs), root)
        return root

    def prove(self, sequent: Sequent, depth: int) -> Sketch | None:
        if sequent in self.proofs or sequent in self.path or len(self.path) > MAX_NESTING:
            return self.proofs.get(sequent)
        if (self.round, depth) > self.failed.get(sequent, (-1, 0)):
            self.path[sequent] = None
            try:
                with suppress(Refusal, TooLarge):
                    if proof := self._search(Goal(sequent, depth, self.prove)):
                        self.proofs[sequent] = proof
                self.failed[sequent] = self.round, depth
            finally:
                del self.path[sequent]
        return self.proofs.get(sequent)

    def _search(self, goal: Goal) -> Sketch | None:
        budget.spend(30)
        if goal.context.evident(goal.formula):
            return EVIDENT
        budget.spend(500)
        costly = list[Move]()
        for tactic in self.tactics:
            with suppress(Refusal, TooLarge):
                for move in tactic(goal):
                    if move.sketch and move.cost:
                        costly += [move] * (move.cost <= goal.depth)
                    elif move.sketch:
                        self.forced |= {goal.sequent: move.sketch} if move.forced else {}
                        if (proof := goal.closed(move.sketch, goal.depth)) or move.forced:
                            return proof
        return self._otherwise(goal, sorted(costly, key=lambda move: move.cost))

    def _otherwise(self, goal: Goal, moves: Sequence[Move]) -> Sketch | None:
        """Arithmetic, then the costly moves, and then arithmetic with more effort."""
        key, effort = (goal.sequent, goal.depth, self.round), (self.round + goal.depth + 1) // 2
        if key not in self.begun:
            self.begun[key] = Leaf(self.leaves, goal, effort), defaultdict(lambda: MOVE_WORK * 2.0**self.round)
        leaf, allowances = self.begun[key]
        proof = leaf.proof()
        for k, move in enumerate(moves):
            if not proof and allowances[k] > 0:
                with budget.limit(work=allowances[k]) as meter:
                    try:
                        proof, meter.work = goal.closed(move.sketch, goal.depth - move.cost), 0
                    finally:
                        allowances[k] = meter.work
        proof = proof or (leaf.nonlinearly(effort) if effort else None)
        del self.begun[key]
        return proof
