"""The search for a proof of a general goal: depth first, and ever deeper."""

from contextlib import suppress

from relucheck.kernel import Refusal
from relucheck.kernel.rules.scalar.context import Sequent
from relucheck.language.arithmetic import TooLarge
from relucheck.provers.general.arithmetic import by_arithmetic, is_plain
from relucheck.provers.general.goals import Goal, closed_terms
from relucheck.provers.general.tactics import SOURCES, TACTICS
from relucheck.provers.scalar.sketches import EVIDENT, Sketch

WORK = (30_000, 200_000, 600_000, 2_000_000)
"""For the scalar prover, by depth."""


class GeneralSearch:
    def __init__(self) -> None:
        self.proofs: dict[Sequent, Sketch] = {}
        self.tried: dict[Sequent, int] = {}
        """The greatest depth at which each goal was taken up."""

    def prove(self, sequent: Sequent, depth: int) -> Sketch | None:
        if sequent not in self.proofs and depth > self.tried.get(sequent, -1):
            self.tried[sequent] = depth
            with suppress(Refusal, TooLarge):
                if proof := self._search(Goal(sequent, depth, self.prove)):
                    self.proofs[sequent] = proof
        return self.proofs.get(sequent)

    def _search(self, goal: Goal) -> Sketch | None:
        if goal.context.evident(goal.formula):
            return EVIDENT
        costly = []
        for move in (move for tactic in TACTICS for move in tactic(goal) if move.sketch and move.cost <= goal.depth):
            if move.cost:
                costly.append(move)
            elif (proof := goal.closed(move.sketch, goal.depth)) or move.forced:
                return proof
        if proof := self._by_facts(goal):
            return proof
        proofs = (goal.closed(move.sketch, goal.depth - move.cost) for move in costly)
        return next(filter(None, proofs), None)

    def _by_facts(self, goal: Goal) -> Sketch | None:
        terms = closed_terms(goal.formula, *filter(is_plain, goal.context.hypotheses))
        found = (fact for source in SOURCES for fact in source(goal, terms))
        new = (fact for fact in found if fact and fact.formula not in goal.context.hypotheses)
        sketch = goal.using(list({fact.formula: fact for fact in goal.established(new)}.values()))
        last = sketch and sketch.premises[-1]
        assert sketch and isinstance(last, Sequent)
        proof = EVIDENT if last.context.evident(last.goal) else by_arithmetic(last, WORK[min(goal.depth, 3)])
        return proof and Sketch(sketch.name, sketch.args, [*sketch.premises[:-1], proof])
