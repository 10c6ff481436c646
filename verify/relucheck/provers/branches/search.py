"""The search for a proof or a witness of one statement."""

from collections.abc import Callable

import numpy as np

from relucheck.base import budget
from relucheck.kernel import Proof, Refusal, Verdict
from relucheck.kernel.arithmetic.evaluate import Point
from relucheck.kernel.rules.branches import circuit_of, definedness
from relucheck.kernel.rules.branches.steepness import Lipschitz
from relucheck.language import Statement
from relucheck.provers.attempts import Found, attempt, try_points
from relucheck.provers.branches.alternation import Turns
from relucheck.provers.branches.steepest import Steepest

Search = Callable[[Statement], Found | None]

MAX_UNBOUNDED = 32
MAX_FALSE_ALARMS = 300
"""Points at which the statement does not fail after all, as with integers, or hypotheses that the circuit lacks."""


def explorer(statement: Statement, offer: Callable[[Point], bool], fixed: bool = False) -> Turns | Steepest | None:
    """What searches the statement's circuit, or None if there is nothing to search."""
    circuit, bound = circuit_of(statement), Lipschitz.of(statement)
    if circuit is None:
        return None
    if not circuit.bounded and len(circuit.axes) > MAX_UNBOUNDED:
        raise Refusal(f"on an unbounded domain, branch and bound takes at most {MAX_UNBOUNDED} variables")
    return Steepest(statement, bound, circuit, offer) if bound else Turns(statement, circuit, offer, fixed)


class Decision:
    """It can be interrupted and taken up again. `side` decides whether the conclusion is defined."""

    def __init__(self, statement: Statement, side: Search) -> None:
        self.statement, self.side = statement, side
        self.explorer: Turns | Steepest | None = None
        self.found: Found | None = None
        self.alarms, self.over = 0, False

    def advance(self, work: float | None = None) -> Found | None:
        """Search for this much more work. Afterwards `over` says whether more could help."""
        proof = self.search(work)
        # The check is not cut short by `work`, so a tree that was found is not thrown away.
        found = self.found or (attempt(self.statement, proof) if proof else None)
        if proof and not found and self.explorer and "nodes" in proof:  # Its bounds in float32 were too hopeful.
            for frontier in self.explorer.frontiers:
                frontier.abandoned, self.over = frontier.abandoned if frontier.size else np.inf, False
        return found

    def search(self, work: float | None = None) -> Proof | None:
        """The same, without the kernel's check."""
        proof = None
        try:
            with np.errstate(all="ignore"), budget.limit(work=work):
                proof, self.over = self._search(), True
        except (Refusal, RecursionError):
            self.over = True
        return self.found.proof if self.found else proof

    def _search(self) -> Proof | None:
        self.explorer = self.explorer or explorer(self.statement, self._offer, fixed=True)
        proof: Proof = {"rule": "branches"}
        while self.explorer:
            hopeful = [frontier for frontier in self.explorer.frontiers if frontier.abandoned == -np.inf]
            if self.found or not hopeful or self.alarms > MAX_FALSE_ALARMS:
                return None
            if ended := [frontier for frontier in hopeful if not frontier.size]:
                proof = ended[0].proof()
                break
            self.explorer.step()
        if not (needed := definedness(self.statement)):
            return proof
        shown = self.side(needed)
        if shown and shown.judgement.verdict is Verdict.PROVED:
            return {**proof, "defined": shown.proof}
        return shown and shown.proof

    def _offer(self, point: Point) -> bool:
        self.found = try_points(self.statement, [point])
        self.alarms += 1
        return self.found is not None
