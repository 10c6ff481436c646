"""A run: the selected claims, each weakened to the claims that it rests on."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from fnmatch import fnmatchcase
from graphlib import CycleError, TopologicalSorter
from importlib.metadata import version
from pathlib import Path
from platform import python_version
from typing import Any

from relucheck.base.errors import InputError
from relucheck.claims.checking import check_claim
from relucheck.claims.model import PROFILES, Claim, Note
from relucheck.claims.outcome import STRENGTH, ClaimResult
from relucheck.claims.paper import Paper
from relucheck.kernel import Verdict

FORMAT = 1
LIBRARIES = ("relucheck", "sympy", "mpmath", "python-flint", "z3-solver", "numpy", "torch")


@dataclass(frozen=True)
class Selection:
    """What a run will check."""

    papers: Sequence[Paper]
    claims: Mapping[str, Claim]
    profile: str
    only: Sequence[str]


@dataclass(frozen=True)
class Outline:
    """What a report needs of a paper besides its outcomes. `origin` is its built-in name or its file."""

    id: str
    title: str
    source: str
    origin: str
    ids: Sequence[str]
    """Of all its claims and notes, in order."""
    notes: Mapping[str, Note]

    @classmethod
    def of(cls, paper: Paper, origin: str) -> "Outline":
        contents = paper.contents()
        notes = {id: entry for id, entry in contents.items() if isinstance(entry, Note)}
        return cls(paper.id, paper.title, paper.source, origin, list(contents), notes)


def matches(id: str, patterns: Sequence[str]) -> bool:
    """Whether a pattern selects the id, or a group that it lies in. The paper's own id may be left out."""
    names = (id, id.partition("/")[2])
    return not patterns or any(fnmatchcase(name, p + tail) for p in patterns for name in names for tail in ("", "/*"))


def plan(papers: Sequence[Paper], only: Sequence[str] = (), profile: str = "quick") -> Selection:
    """The claims that the patterns select, with all that they use."""
    if profile not in PROFILES:
        raise InputError(f"the profile is {' or '.join(PROFILES)}, got {profile!r:.60}")
    if twice := [id for id, count in Counter(paper.id for paper in papers).items() if count > 1]:
        raise InputError(f"two papers have the id {twice[0]}")
    contents = {id: entry for paper in papers for id, entry in paper.contents().items()}
    claims = {id: entry for id, entry in contents.items() if isinstance(entry, Claim)}
    for pattern in only or ["*"]:
        if not any(matches(id, [pattern]) for id in (contents if only else claims)):
            close = get_close_matches(pattern, contents, 1)
            raise InputError(f"no claim matches {pattern!r:.100}" + (f": did you mean {close[0]}?" if close else ""))
    needed = {id for id in claims if matches(id, only)}
    for id in reversed(in_order(claims)):
        needed.update(claims[id].uses if id in needed else ())
    return Selection(papers, {id: claim for id, claim in claims.items() if id in needed}, profile, only)


def in_order(claims: Mapping[str, Claim]) -> list[str]:
    """The ids, each after those that it uses."""
    try:
        return list(TopologicalSorter({id: claim.uses for id, claim in claims.items()}).static_order())
    except CycleError as error:
        raise InputError(f"these claims use each other in a circle: {' -> '.join(error.args[1])}") from None


def weakened(claim: Claim, outcome: ClaimResult, used: Sequence[ClaimResult]) -> ClaimResult:
    """The outcome, made no stronger than those that it rests on. What they assume, it assumes."""

    def strength(verdict: Verdict) -> int:
        return len(STRENGTH) if verdict is Verdict.ASSUMED else STRENGTH.index(verdict) if verdict in STRENGTH else 0

    if claim.expected is None and outcome.expected in STRENGTH:
        outcome = replace(outcome, expected=STRENGTH[min(strength(o.expected) or 9 for o in (outcome, *used))])
    if not used or outcome.verdict not in STRENGTH:
        return outcome
    weakest = min(used, key=lambda other: strength(other.verdict))
    if strength(weakest.verdict) < strength(outcome.verdict):
        detail = f"{outcome.detail}; but it uses {weakest.id}, which is {weakest.verdict}"
        outcome = replace(outcome, verdict=STRENGTH[strength(weakest.verdict)], detail=detail)
    assumes = [a for other in used for a in ([other.id] if other.verdict is Verdict.ASSUMED else other.assumes)]
    tools = {tool for other in (outcome, *used) for tool in other.rests_on if "/" not in tool}
    ids = [other.id for other in used if other.verdict is not Verdict.ASSUMED]
    return replace(outcome, rests_on=[*sorted(tools), *ids], assumes=list(dict.fromkeys([*outcome.assumes, *assumes])))


@dataclass(frozen=True, repr=False)
class Findings:
    """The outcomes of a run. `run[id]` is one of them."""

    papers: Sequence[Outline]
    outcomes: Mapping[str, ClaimResult]
    profile: str = "quick"
    only: Sequence[str] = ()

    @classmethod
    def of(
        cls, plan: Selection, own_outcomes: Iterable[ClaimResult], origins: Mapping[Paper, str] | None = None
    ) -> "Findings":
        outcomes = {outcome.id: outcome for outcome in own_outcomes}
        for id in in_order(plan.claims):
            outcomes[id] = weakened(plan.claims[id], outcomes[id], [outcomes[other] for other in plan.claims[id].uses])
        papers = [Outline.of(paper, (origins or {}).get(paper, paper.id)) for paper in plan.papers]
        return cls(papers, {id: outcomes[id] for id in plan.claims}, plan.profile, plan.only)

    @property
    def notes(self) -> dict[str, Note]:
        return {id: note for paper in self.papers for id, note in paper.notes.items() if matches(id, self.only)}

    @property
    def left_out(self) -> int:
        """How many claims of these papers were not selected."""
        return sum(len(paper.ids) - len(paper.notes) for paper in self.papers) - len(self.outcomes)

    def __getitem__(self, id: str) -> ClaimResult:
        return self.outcomes[id if id in self.outcomes else f"{self.papers[0].id}/{id}"]

    def __iter__(self) -> Iterator[ClaimResult]:
        return iter(self.outcomes.values())

    def __bool__(self) -> bool:
        """So that `assert paper.check()` passes only if every claim ends as it declares."""
        return not self.surprises

    @property
    def surprises(self) -> list[ClaimResult]:
        """The claims that did not end as they declare."""
        return [outcome for outcome in self if not outcome.as_declared]

    @property
    def status(self) -> int:
        """The exit status: 2 for an error, else 1 for a wrong verdict, else 3 for something undecided, else 0."""
        open_ones = [o for o in self.surprises if o.verdict in (Verdict.UNKNOWN, o.expected)]
        if any(outcome.verdict is Verdict.ERROR for outcome in self):
            return 2
        return 1 if len(open_ones) < len(self.surprises) else 3 if open_ones else 0

    @property
    def counts(self) -> dict[Verdict, int]:
        found = Counter(outcome.verdict for outcome in self)
        return {verdict: found[verdict] for verdict in Verdict if found[verdict]}

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "profile": self.profile,
            "only": list(self.only),
            "versions": {"python": python_version(), **{name: version(name) for name in LIBRARIES}},
            "papers": [{"id": paper.id, "title": paper.title, "source": paper.source} for paper in self.papers],
            "claims": [outcome.to_json() for outcome in self],
            "notes": [vars(note) for note in self.notes.values()],
        }

    def __str__(self) -> str:
        counts = ", ".join(f"{count} {verdict}" for verdict, count in self.counts.items())
        ending = f"{len(self.surprises)} did not end as declared" if self.surprises else "each as declared"
        return "\n".join(
            [
                *map(str, self.surprises),
                f"{len(self.outcomes)} claim{'s' * (len(self.outcomes) != 1)}: {counts}; {ending}",
            ]
        )

    __repr__ = __str__

    def _repr_html_(self) -> str:
        from relucheck.report import notebook

        return notebook.outcomes(list(self))

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the report into a folder, as `relucheck run --out` does."""
        from relucheck import report

        report.write(self, Path(folder))


def check_here(papers: Sequence[Paper], only: Sequence[str], profile: str) -> Findings:
    chosen = plan(papers, only, profile)
    return Findings.of(chosen, [check_claim(claim, profile) for claim in chosen.claims.values()])
