"""Enclosing a supremum: one search finds where it lies, and a statement with a bound just above it is then proved."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from flint import fmpq

from relucheck.base import budget
from relucheck.kernel import Refusal, Verdict
from relucheck.kernel.arithmetic.evaluate import Evaluator, Point, refined
from relucheck.kernel.arithmetic.intervals import Interval
from relucheck.kernel.entry import impossible
from relucheck.kernel.rules.branches.circuit import exact
from relucheck.kernel.rules.points import meets_hypotheses, read
from relucheck.language import Expr, Statement
from relucheck.language.arithmetic import ZERO, Undefined
from relucheck.provers.attempts import SEARCH_PRECISION, Found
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


@dataclass
class Climb:
    """`bounded(c)` is the statement that `objective` is at most c. Whatever is stored here is certain."""

    bounded: Callable[[fmpq], Statement]
    objective: Expr
    gap: Callable[[fmpq], fmpq]
    """The width that is asked for, given the lower end."""
    side: Search
    low: fmpq | None = None
    point: Point | None = None
    rests_on: frozenset[str] = frozenset()
    high: fmpq | None = None
    statement: Statement | None = None
    found: Found | None = None
    """The proof of `statement`, which bounds the objective by `high`."""
    obstacle: Found | str | None = None
    """A point where the objective is undefined, a proof that there is no point, or why the method does not apply."""

    @property
    def reached(self) -> bool:
        return self.low is not None and self.high is not None and self.high - self.low <= self.gap(self.low)

    def run(self, work: float | None = None) -> None:
        """Narrow the enclosure until it is narrow enough, `work` is done, or an enclosing limit ends it."""
        self.domain = self.bounded(ZERO)
        with budget.limit(work=work) as meter, np.errstate(all="ignore"):
            try:
                self._start()
                while self.low is not None and not self.reached and not self.obstacle:
                    before = self.low, self.high
                    self._round(meter)
                    if before == (self.low, self.high):
                        break
            except (Refusal, RecursionError) as error:
                self.obstacle = str(error)

    def consider(self, point: Point) -> bool:
        """Take the objective's value at the point as the lower end, if the point is allowed and the value greater."""

        def value() -> tuple[fmpq, frozenset[str]] | None:
            evaluator = Evaluator(point)
            if not meets_hypotheses(self.domain, evaluator):
                return None
            return Interval.of(evaluator.value(self.objective)).rational().low, frozenset(evaluator.rests_on)

        try:
            known = refined(value, SEARCH_PRECISION)
        except (Undefined, Refusal):
            return False
        if better := known is not None and (self.low is None or known[0] > self.low):
            self.point, (self.low, self.rests_on) = point, known
        return better

    def _start(self) -> None:
        if not any(map(self.consider, Domain(self.domain).simple())):
            found = Decision(impossible(self.domain), self.side).advance()
            if found and found.judgement.verdict is Verdict.PROVED:
                self.obstacle = found
            elif found and not self.consider(read(self.domain, found.proof["point"])):
                self.obstacle = self.side(self.domain)

    def _round(self, meter: budget.Budget) -> None:
        """Search with a level that rises as better points are found, and certify what that has shown."""
        assert self.low is not None
        start = level = self.low + self.gap(self.low) / 2
        misses = 0

        def offer(point: Point) -> bool:
            nonlocal level, misses
            if not self.consider(point) or self.low is None:
                misses += 1
                return False
            assert search is not None
            if not search.bounded:  # Where the objective grows along a ray, each step would only add digits.
                self.consider({name: x * MAX_VALUE**2 for name, x in point.items()})
            old, level = level, max(level, self.low + self.gap(self.low) / 2)
            search.raise_by(level - old)
            return level > old

        def ceiling() -> fmpq | None:
            top = min((max(f.top, f.abandoned) for f in search.frontiers), default=-math.inf) if search else -math.inf
            return None if top == math.inf else max(level, exact(max(top, 0.0)) + start)

        search = explorer(self.bounded(level), offer)
        ended = search is None
        for work, seconds in (
            (FIRST_WORK, math.inf),
            (meter.work * SEARCH_SHARE, budget.seconds_left() * SEARCH_SHARE),
        ):
            with budget.limit(work=work, seconds=seconds):
                while search and not ended:
                    search.step()
                    ended = misses > MAX_MISSES or not all(frontier.size for frontier in search.frontiers)
                    if self.low > MAX_VALUE and not search.bounded:
                        raise Refusal("it seems to be unbounded")
            if (top := ceiling()) is not None:
                self._certify(top)
            if ended or self.obstacle:
                return

    def _certify(self, top: fmpq) -> None:
        assert self.low is not None
        room = self.low + self.gap(self.low) - top
        high = (
            _short(top + room / 2, room / 2)
            if room >= ZERO
            else _short(top + (top - self.low) / 32, (top - self.low) / 32)
        )
        if self.high is not None and high >= self.high:
            return
        statement = self.bounded(high)
        found = Decision(statement, self.side).advance()
        if found and found.judgement.verdict is Verdict.PROVED:
            self.high, self.statement, self.found = high, statement, found
        elif found and found.judgement.verdict is Verdict.REFUTED:
            self.consider(read(statement, found.proof["point"]))
        else:
            self.obstacle = found


def _short(x: fmpq, room: fmpq) -> fmpq:
    """A short decimal between x and x + room."""
    step = fmpq(10) ** ((room.p.bit_length() - room.q.bit_length() - 1) * 30103 // 100000 - 1)
    while room and step * 10 <= room:
        step *= 10
    return (x / step).ceil() * step if room else x
