"""What a run found: the results of the selected claims, in the order of their papers."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from importlib.metadata import version
from platform import python_version
from typing import Any

from relucheck.base.text import printable
from relucheck.kernel import Verdict
from relucheck.report.displays import Display
from relucheck.report.numbered import Numbered, NumberedResult, document_results, numbered_results
from relucheck.report.results import ClaimResult

FORMAT = 1
LIBRARIES = ("relucheck", "sympy", "mpmath", "python-flint", "z3-solver", "numpy", "torch")


@dataclass(frozen=True)
class Note:
    """A remark that has no verdict."""

    id: str
    says: str
    section: str = ""


@dataclass(frozen=True)
class Outline:
    """What a report needs of a paper besides its results. `origin` is its built-in name or its file."""

    id: str
    title: str
    source: str
    origin: str
    ids: Sequence[str]
    """Of all its claims and notes, in order."""
    notes: Mapping[str, Note]
    displays: Sequence[Display] = ()
    """Those of a document, in order."""
    numbered: Sequence[Numbered] = ()


def matches(id: str, patterns: Sequence[str]) -> bool:
    """Whether a pattern selects the id, or a group that it lies in. The paper's own id may be left out."""
    names = (id, id.partition("/")[2])
    return not patterns or any(fnmatchcase(name, p + tail) for p in patterns for name in names for tail in ("", "/*"))


@dataclass(frozen=True, repr=False)
class Findings:
    """The results of a run. `findings[id]` is one of them."""

    papers: Sequence[Outline]
    results: Mapping[str, ClaimResult]
    profile: str = "quick"
    only: Sequence[str] = ()

    @property
    def notes(self) -> dict[str, Note]:
        return {id: note for paper in self.papers for id, note in paper.notes.items() if matches(id, self.only)}

    @property
    def left_out(self) -> int:
        """How many claims of these papers were not selected."""
        return sum(len(paper.ids) - len(paper.notes) for paper in self.papers) - len(self.results)

    def numbered(self, paper: Outline) -> list[NumberedResult]:
        """The paper's theorems, propositions, lemmas and corollaries, as far as any of their claims were selected."""
        if paper.displays:
            return document_results(paper.id, paper.displays, self.results)
        return numbered_results(paper.numbered, self.results)

    def __getitem__(self, id: str) -> ClaimResult:
        return self.results[id if id in self.results else f"{self.papers[0].id}/{id}"]

    def __iter__(self) -> Iterator[ClaimResult]:
        return iter(self.results.values())

    def __bool__(self) -> bool:
        """So that `assert paper.check()` passes only if every claim ends as it declares."""
        return not self.surprises

    @property
    def surprises(self) -> list[ClaimResult]:
        """The claims that did not end as they declare."""
        return [result for result in self if not result.as_declared]

    @property
    def status(self) -> int:
        """The exit status: 2 for an error, else 1 for a wrong verdict, else 3 for something undecided, else 0."""
        open_ones = [result for result in self.surprises if result.verdict in (Verdict.UNKNOWN, result.expected)]
        if any(result.verdict is Verdict.ERROR for result in self):
            return 2
        return 1 if len(open_ones) < len(self.surprises) else 3 if open_ones else 0

    @property
    def counts(self) -> dict[Verdict, int]:
        found = Counter(result.verdict for result in self)
        return {verdict: found[verdict] for verdict in Verdict if found[verdict]}

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "profile": self.profile,
            "only": list(self.only),
            "versions": {"python": python_version(), **{name: version(name) for name in LIBRARIES}},
            "papers": [{"id": paper.id, "title": paper.title, "source": paper.source} for paper in self.papers],
            "results": [result.to_json() for paper in self.papers for result in self.numbered(paper)],
            "claims": [result.to_json() for result in self],
            "notes": [vars(note) for note in self.notes.values()],
        }

    def __str__(self) -> str:
        counts = ", ".join(f"{count} {verdict}" for verdict, count in self.counts.items())
        ending = f"{len(self.surprises)} did not end as declared" if self.surprises else "each as declared"
        flagged = [f"{result.id}: {result.reading}" for result in self if result.vacuity and result.as_declared]
        if links := [result for result in self if result.source is not None]:
            flagged = [line for line in flagged if not line.startswith(tuple(f"{link.id}:" for link in links))]
            flagged += [note.says for paper in self.papers if paper.displays for note in paper.notes.values()]
            flagged += [str(link) for link in links if link.as_declared and (link.suspect or link.suggestion)]
        if len(links) == len(self.results):
            return printable("\n".join([*map(str, self.surprises), *flagged, _tally(links, counts)]))
        total = f"{len(self.results)} claim{'s' * (len(self.results) != 1)}: {counts}; {ending}"
        return printable("\n".join([*map(str, self.surprises), *flagged, total]))

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return "".join(result._repr_html_() for result in self)


def _tally(links: Sequence[ClaimResult], counts: str) -> str:
    unknown = [link for link in links if link.verdict is Verdict.UNKNOWN]
    kinds = {
        "suspect": sum(bool(link.suspect) for link in unknown),
        "provable with a comment": sum(bool(link.suggestion) for link in unknown),
        "not read": sum(link.statement is None for link in unknown),
    }
    among = ", ".join(f"{count} {kind}" for kind, count in kinds.items() if count)
    return f"{len(links)} link{'s' * (len(links) != 1)}: {counts}" + f"; of the unknown, {among}" * bool(among)
