"""A conclusion of several links, link by link. Each may use those before it, and may have hints of its own."""

import math
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from relucheck.base import budget
from relucheck.base.errors import InputError
from relucheck.kernel import Proof, Verdict
from relucheck.kernel.entry import link_of
from relucheck.language import Statement
from relucheck.provers.attempts import Found, attempt, within

FIRST_WORK, GROWTH = 25_000, 4
GLANCE_WORK, LAST_WORK = 4_000_000, 10_000_000
MAX_LINKS = 40
_TIED = re.compile(r"\s*(\d{1,9})\s*:(?!=)\s*(.*)", re.DOTALL)


def untied(hints: Sequence[str]) -> list[str]:
    """The hints that are not for one link."""
    return [hint for hint in hints if not _TIED.fullmatch(hint)]


def _is_a_proof(hint: str) -> bool:
    from relucheck.provers.general import is_a_proof

    return is_a_proof(hint)


class _Task(NamedTuple):
    statement: Statement
    hints: Sequence[str]
    place: int | None = None
    """Which link it is, unless it is the whole statement."""
    after: bool = False
    """Whether the links before it are among its hypotheses."""


class Chain:
    def __init__(
        self, statement: Statement, hints: Sequence[str], decide: Callable[[Statement, Sequence[str]], Found | None]
    ) -> None:
        self.statement, self.hints, self.decide = statement, untied(hints), decide
        self.tied = [(int(tie[1]) - 1, tie[2]) for tie in map(_TIED.fullmatch, hints) if tie]
        length = len(statement.links)
        for k, hint in self.tied:
            if not 0 <= k < length:
                links = f"the links 1 to {length}" if length > 1 else "one link"
                raise InputError(f"the hint {hint!r:.80} is for link {k + 1}, but the conclusion has {links}")
        if length == 1:
            self.hints, self.tied = [tie[2] if (tie := _TIED.fullmatch(hint)) else hint for hint in hints], []
        self.is_long = bool(self.tied) or (1 < length <= MAX_LINKS and not any(map(_is_a_proof, self.hints)))
        self.proofs: dict[int, tuple[Proof, bool]] = {}
        tasks = (task for k in range(length if self.is_long else 0) for task in self._tasks(k))
        self.tasks = sorted(tasks, key=lambda task: task.after)
        self.alone = {task.place: task.statement for task in self.tasks if not task.after}
        self.work = float(FIRST_WORK)

    def _tasks(self, k: int) -> list[_Task]:
        hints = [*self.hints, *(hint for place, hint in self.tied if place == k)]
        return [_Task(link_of(self.statement, k, after), hints, k, after) for after in {False, k > 0}]

    def search(self) -> Found | None:
        """With hints for its links it is searched link by link. Otherwise the whole statement comes first."""
        if self.tied:
            self.tasks.append(_Task(self.statement, self.hints))
            return self._in_rounds()
        if self.is_long and self.statement.is_general:
            with budget.limit(work=GLANCE_WORK):
                return self.decide(self.statement, self.hints)
            if found := within(GLANCE_WORK, self._in_rounds):
                return found
        return self.decide(self.statement, self.hints)

    def link_by_link(self) -> Found | None:
        """A short last try, which also shows which links hold."""
        with budget.limit(work=LAST_WORK, seconds=0.7 * budget.seconds_left()):
            return self._in_rounds()
        return None

    def _in_rounds(self) -> Found | None:
        while self.tasks:
            for task in self.tasks[:]:
                if task.place not in self.proofs and (found := self._tried(task)):
                    return found
            self.tasks = [task for task in self.tasks if task.place not in self.proofs]
            self.work *= GROWTH
        return None

    def _tried(self, task: _Task) -> Found | None:
        """What that shows of the whole statement."""
        found, whole = None, task.place is None
        with budget.limit(work=math.inf if len(self.tasks) == 1 else self.work / (1 + whole)):
            found = self.decide(task.statement, task.hints)
            self.tasks.remove(task)
        if not found or task.place is None:
            return found
        if found.judgement.verdict is not Verdict.PROVED:
            return attempt(self.statement, found.proof)
        self.proofs[task.place] = found.proof, task.after
        if len(self.proofs) < len(self.statement.links):
            return None
        proofs = [self.proofs[k][0] for k in sorted(self.proofs)]
        after = [k for k in sorted(self.proofs) if self.proofs[k][1]]
        return attempt(self.statement, {"rule": "links", "proofs": proofs} | ({"after": after} if after else {}))

    @property
    def open(self) -> list[int]:
        """The links without a proof."""
        return [k for k in range(len(self.statement.links)) if k not in self.proofs] if self.is_long else []

    @property
    def stuck(self) -> Statement:
        """The statement whose search tells most about the first open link."""
        return self.alone[self.open[0]] if self.tied and self.open else self.statement

    @property
    def first_open(self) -> str | None:
        return self.statement.links[self.open[0]].text if self.open else None

    def progress(self) -> str:
        """Which links were proved and which were not, to be followed by what was tried."""
        if not self.open:
            return ""
        first = self.open[0]
        resting = [k for k, (_, after) in sorted(self.proofs.items()) if after and k > first]
        proved = [k for k in sorted(self.proofs) if k not in resting]
        parts = [f"{_listed(proved, 'was', 'were')} proved" if proved else "no link was proved"]
        parts += [f"{_listed(resting, 'follows', 'follow')} from those before"] if resting else []
        parts += [f"{_listed(self.open, 'stayed', 'stayed')} open"]
        return f"{', '.join(parts)}. For link {first + 1}, {self.first_open!s:.200}, "


def _listed(places: Sequence[int], one: str, several: str) -> str:
    *first, last = (str(k + 1) for k in places)
    return f"links {', '.join(first)} and {last} {several}" if first else f"link {last} {one}"
