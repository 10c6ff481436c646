"""One paper's findings, arranged as its page shows them."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import groupby

from relucheck.kernel import Verdict
from relucheck.report.dependencies import Drawing, drawings
from relucheck.report.displays import Display, Row
from relucheck.report.findings import Findings, Note, Outline
from relucheck.report.numbered import NumberedResult, premises
from relucheck.report.results import ClaimResult
from relucheck.report.slips import Slip, slips

_SENTENCE = re.compile(r"(?:`[^`]*`|.)*?(?:[.?!](?=\s+[A-Z`])|$)", re.DOTALL)


def first_sentence(text: str) -> str:
    found = _SENTENCE.match(text)
    return found[0] if found else text


def as_sentence(text: str) -> str:
    """With a full stop, and with a capital unless it begins with a sign such as f."""
    capital = text[:1].upper() if re.match(r"[a-z]{2,} |a [a-z]{2}", text) else text[:1]
    return f"{capital}{text[1:].removesuffix('.')}."


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def tags(result: ClaimResult) -> list[str]:
    """The filters that show a claim."""
    flags = {
        "vacuous": result.vacuity,
        "surprise": not result.as_declared and result.source is None,
        "suspect": result.suspect,
        "suggestion": result.suggestion,
        "unread": result.source is not None and result.statement is None and result.verdict is Verdict.UNKNOWN,
    }
    return [result.verdict, *(flag for flag, raised in flags.items() if raised)]


class Overview:
    def __init__(self, run: Findings, paper: Outline) -> None:
        self.paper, notes = paper, run.notes
        self.claims = {id: run.results[id] for id in paper.ids if id in run.results}
        self.entries: dict[str, ClaimResult | Note] = {
            id: self.claims.get(id) or notes[id] for id in paper.ids if id in self.claims or id in notes
        }
        self.results = run.numbered(paper)
        self.slips: list[Slip] = slips(paper.ids, self.claims, notes)
        self.premises = premises(self.results)
        self.displays = [display for display in paper.displays if any(row.id in self.claims for row in display.rows)]
        self.places: dict[str, tuple[Display, Row]] = {
            row.id: (display, row) for display in self.displays for row in display.rows
        }
        self.tags = {
            id: tags(claim) if isinstance(claim, ClaimResult) else ["note"] for id, claim in self.entries.items()
        }
        for slip in self.slips:
            self.tags[slip.id].append("slip")
        self.counts = Counter(tag for found in self.tags.values() for tag in found)
        self.counts["result"] = len(self.results)
        self.opening: dict[str | None, list[NumberedResult]] = {}
        """Each numbered result stands before its first claim. One that has none stands before them all."""
        self.belongs: dict[str, list[str]] = {}
        """The names of the results that a claim belongs to."""
        for result in self.results:
            self.opening.setdefault(next(iter(result.claims), None), []).append(result)
            for id in result.claims:
                self.belongs.setdefault(id, []).append(result.name)

    def tagged(self, *wanted: str) -> list[ClaimResult]:
        return [claim for id, claim in self.claims.items() if set(wanted) & set(self.tags[id])]

    @property
    def theorems(self) -> list[NumberedResult]:
        return [result for result in self.results if result.name.startswith("Theorem")]

    @property
    def groups(self) -> list[list[NumberedResult]]:
        """Each theorem by itself, and then the other results that have the same verdict, premises and qualifiers."""
        others: dict[tuple[Verdict, frozenset[str], str], list[NumberedResult]] = {}
        for result in self.results:
            if not result.name.startswith("Theorem"):
                others.setdefault((result.verdict, frozenset(result.assumes), str(result.qualifiers)), []).append(
                    result
                )
        ranked = sorted(others, key=lambda key: (list(Verdict).index(key[0]), len(key[1]), len(key[2])))
        return [*([theorem] for theorem in self.theorems), *map(others.__getitem__, ranked)]

    @property
    def verdicts(self) -> dict[Verdict, int]:
        """Of its numbered results."""
        found = Counter(result.verdict for result in self.results)
        return {verdict: found[verdict] for verdict in Verdict if found[verdict]}

    @cached_property
    def sections(self) -> list[tuple[str, list[Display | ClaimResult | Note]]]:
        """A document's displays in order, and then the claims and notes that stand in no display."""
        parts: Iterable[Display | ClaimResult | Note] = [
            *self.displays,
            *(entry for id, entry in self.entries.items() if id not in self.places),
        ]
        return [(title, list(group)) for title, group in groupby(parts, lambda part: part.section)]

    @cached_property
    def drawings(self) -> list[Drawing]:
        return [] if self.displays else drawings(self.claims)
