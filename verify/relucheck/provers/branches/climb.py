"""Enclosing a supremum: one search finds where it lies, and a statement with a bound just above it is then proved."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from flint import fmpq

from relucheck.base import budget
from relucheck.kernel import Judgement, Proof, Refusal, Verdict
from relucheck.kernel.arithmetic.evaluate import Point, refined
from relucheck.kernel.entry import impossible
from relucheck.kernel.rules.branches.circuit import exact
from relucheck.kernel.rules.extremum import Supremum
from relucheck.kernel.rules.points import read
from relucheck.language import Statement
from relucheck.language.arithmetic import ZERO, Undefined
from relucheck.provers.attempts import SEARCH_PRECISION, Found, attempt, within
from relucheck.provers.branches.search import Decision, Search, explorer
from relucheck.provers.hunt import Domain

FIRST_WORK = 50_000
"""A first, coarse bound is certified after this much search, so that there is one if the limit runs out."""
SEARCH_SHARE = 0.3
"""Proving the bound that the search has reached, and checking that, take about twice as long again."""
MAX_MISSES = 100
"""Points that were no better. They end a round: a condition that was constant at its start may no longer be."""
MAX_VALUE = 2**50
"""On an unbounded domain, a value past this ends the search."""
SIDE_WORK, SIDE_QUESTIONS = 5 * 10**6, 50
"""The limits on the other provers, which take over where branch and bound stalls: at integers and at jumps."""


@dataclass
class Climb:
    """Hands better and better points and bounds to `supremum`, where the kernel keeps what is certain."""

    supremum: Supremum
    gap: Callable[[fmpq], fmpq]
    """The width that is asked for, given the lower end."""
    side: Search
    proof: Proof | None = None
    """That of the upper end."""
    obstacle: Judgement | str | None = None
    """A point where the term is undefined, a proof that there is no point, or why the method does not apply."""

    @property
    def judgement(self) -> Judgement:
        return self.supremum.judgement(self.gap(self.supremum.low or ZERO))

    def run(self, work: float | None = None) -> None:
        """Narrow the enclosure until it is narrow enough, `work` is done, or an enclosing limit ends it."""
        with budget.limit(work=work) as meter, np.errstate(all="ignore"):
            try:
                self._start()
                self._repeat(lambda: self._round(meter), math.inf)
                statement = self.supremum.at_most(ZERO)
                if "int" in statement.variables.values() or "apply" not in statement.operations:
                    self._repeat(self._ask_others, SIDE_QUESTIONS)
            except (Refusal, RecursionError) as error:
                self.obstacle = str(error)

    def _repeat(self, step: Callable[[], None], times: float) -> None:
        known, before = self.supremum, None
        while times and known.low is not None and before != (known.low, known.high):
            if self.obstacle or self.judgement.verdict is Verdict.PROVED:
                return
            before, times = (known.low, known.high), times - 1
            step()

    def _consider(self, point: Point) -> bool:
        try:
            return refined(lambda: self.supremum.attains(point), SEARCH_PRECISION)
        except (Undefined, Refusal):
            return False

    def _consider_witness(self, found: Found) -> bool:
        try:
            return self._consider(read(self.supremum.domain, found.judgement.witness))
        except Refusal:  # It is not rational.
            return False

    def _aside(self, statement: Statement) -> Found | None:
        return within(SIDE_WORK, lambda: self.side(statement))

    def _start(self) -> None:
        domain = self.supremum.at_most(ZERO)
        if domain.has_network_terms:
            raise Refusal("the sizes of all vectors and networks must be fixed")
        if any(map(self._consider, Domain(domain).simple())):
            return
        never = impossible(domain)
        found = Decision(never, self.side).advance() or self._aside(never)
        if found and found.judgement.verdict is Verdict.PROVED:
            self.obstacle = found.judgement
        elif found and not self._consider_witness(found) and (found := self.side(domain)):
            self._hand_in(ZERO, found.proof)

    @property
    def _level(self) -> fmpq:
        """A bound that would close half of the gap, if it holds."""
        low = self.supremum.low or ZERO
        return low + self.gap(low) / 2

    def _ask_others(self) -> None:
        if found := self._aside(self.supremum.at_most(level := self._level)):
            self._hand_in(level, found.proof)

    def _round(self, meter: budget.Budget) -> None:
        """Search with a level that rises as better points are found, and certify what that has shown."""
        start = level = self._level
        misses = 0

        def offer(point: Point) -> bool:
            nonlocal level, misses
            if not self._consider(point):
                misses += 1
                return False
            assert search is not None
            if not search.bounded:  # Where the term grows along a ray, each step would only add digits.
                self._consider({name: x * MAX_VALUE**2 for name, x in point.items()})
            old, level = level, max(level, self._level)
            search.raise_by(level - old)
            return level > old

        def ceiling() -> fmpq | None:
            top = min((max(f.top, f.abandoned) for f in search.frontiers), default=-math.inf) if search else -math.inf
            return None if top == math.inf else max(level, exact(max(top, 0.0)) + start)

        search = explorer(self.supremum.at_most(level), offer)
        ended = search is None
        for work, seconds in (
            (FIRST_WORK, math.inf),
            (meter.work * SEARCH_SHARE, budget.seconds_left() * SEARCH_SHARE),
        ):
            with budget.limit(work=work, seconds=seconds):
                while search and not ended:
                    search.step()
                    ended = misses > MAX_MISSES or not all(frontier.size for frontier in search.frontiers)
                    if level > MAX_VALUE and not search.bounded:
                        raise Refusal("it seems to be unbounded")
            if (top := ceiling()) is not None:
                self._certify(top)
            if ended or self.obstacle:
                return

    def _certify(self, top: fmpq) -> None:
        low = self.supremum.low or ZERO
        room = low + self.gap(low) - top
        margin = room / 2 if room >= ZERO else (top - low) / 32
        high = _short(top + margin, margin)
        if self.supremum.high is not None and high >= self.supremum.high:
            return
        if proof := Decision(self.supremum.at_most(high), self.side).search():
            self._hand_in(high, proof)

    def _hand_in(self, high: fmpq, proof: Proof) -> None:
        """Make use of a proof of a bound, or of a witness against it."""
        try:
            self.supremum.stays_below(high, proof)
            self.proof = proof
        except Refusal:
            found = attempt(self.supremum.at_most(high), proof)
            if found and found.judgement.verdict is Verdict.REFUTED:
                self._consider_witness(found)
            elif found:
                self.obstacle = found.judgement


def _short(x: fmpq, room: fmpq) -> fmpq:
    """A short decimal between x and x + room."""
    step = fmpq(10) ** ((room.p.bit_length() - room.q.bit_length() - 1) * 30103 // 100000 - 1)
    while room and step * 10 <= room:
        step *= 10
    return (x / step).ceil() * step if room else x
