"""What a paper declares."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from relucheck.api.evidence import Evidence
from relucheck.api.lemmas import Lemma
from relucheck.base.exhibits import Exhibit
from relucheck.kernel import Verdict
from relucheck.language.given import Given
from relucheck.report.results import ClaimResult

if TYPE_CHECKING:
    from relucheck.documents.manuscript import Step

Case = Mapping[str, Any]
Cases = Mapping[str, Any] | Iterable[Case]
"""The values of each parameter, which are combined in every way; or a list of cases."""

Source = Given | Callable[..., Given]
"""Named objects, or a function that returns them. It gets those parameters of the case that it names."""

Hints = Sequence[str] | Callable[..., Sequence[str]]
Show = Callable[..., Exhibit | Sequence[Exhibit]]

Proofs = Mapping[str, Lemma]
"""Certificates as JSON data, and premises, by the ids of their claims."""

PROFILES = ("quick", "full")
_DECLARED = ("section", "says", "statement", "mark", "repair", "uses", "assumes")


@dataclass(frozen=True)
class Control:
    """A false variant of a claim. What it leaves out is as in the claim."""

    statement: str | None = None
    given: Source | None = None
    compute: Source | None = None
    over: Cases | None = None
    says: str = ""


@dataclass(frozen=True)
class Claim:
    """One checkable statement. `Section.claim`, `Section.experiment` and `Section.assume` explain the fields."""

    id: str
    says: str = ""
    statement: str | None = None
    cases: Mapping[str, Sequence[Case]] | None = None
    """By profile."""
    given: Source | None = None
    compute: Source | None = None
    hints: Hints = ()
    example: Mapping[str, Any] | None = None
    control: Control | Callable[..., Evidence] | None = None
    experiment: Callable[..., Evidence] | None = None
    why_assumed: str | None = None
    expected: Verdict | None = None
    uses: Sequence[str] = ()
    assumes: Sequence[str] = ()
    states: Sequence[str] | None = None
    instance_of: Sequence[str] = ()
    repair: str | None = None
    trivial_if: str | None = None
    vacuous: bool = False
    ratio: bool = False
    show: Show | None = None
    mark: str | None = None
    work: float | None = None
    section: str = ""
    stored: Path | None = None
    """The file that may hold its proof, and the witnesses for its control and its hypotheses."""
    step: "Step | None" = None
    """The link of a document that it is. Its statement is found only when it is checked."""
    written: Mapping[str, str] = field(default_factory=dict)
    """How its statement and that of its control were written, which may be in LaTeX."""

    @property
    def best_verdict(self) -> Verdict:
        """The best verdict that it can reach by itself."""
        if self.why_assumed is not None:
            return Verdict.ASSUMED
        if self.experiment:
            return Verdict.CONSISTENT
        return Verdict.CHECKED if self.cases or self.compute is not None else Verdict.PROVED

    @property
    def is_a_premise(self) -> bool:
        return self.why_assumed is not None and self.statement is not None

    @property
    def may_be_a_lemma(self) -> bool:
        """Whether its proof would be that of its statement, as it stands."""
        return self.best_verdict is Verdict.PROVED and self.given is None and self.expected in (None, Verdict.PROVED)

    @property
    def example_hints(self) -> list[str]:
        return [f"example {json.dumps(self.example, default=str)}"] if self.example else []

    @property
    def has_a_written_proof(self) -> bool:
        from relucheck.provers.general import is_a_proof

        return not self.cases and not callable(self.hints) and any(map(is_a_proof, self.hints))

    def ended(self, verdict: Verdict, detail: str, **findings: Any) -> ClaimResult:
        """Its result: what it declares, and what was found."""
        if self.step:
            return ClaimResult(verdict=verdict, detail=detail, **self.step.declared | findings)
        declared = {name: getattr(self, name) for name in _DECLARED}
        declared["hints"] = () if callable(self.hints) else self.hints
        return ClaimResult(self.id, verdict, self.expected or self.best_verdict, detail, **declared | findings)
