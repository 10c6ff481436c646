"""How a claim ended."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from relucheck.api.witnesses import witness_text
from relucheck.base.exhibits import Exhibit
from relucheck.claims.cases import Block
from relucheck.claims.model import Claim
from relucheck.kernel import Verdict

STRENGTH = (Verdict.UNKNOWN, Verdict.CONSISTENT, Verdict.CHECKED, Verdict.PROVED)
"""The verdicts that do not contradict a claim, from the weakest."""


@dataclass(frozen=True)
class ClaimResult:
    """A claim's entry in results.json. docs/reports.md describes the fields."""

    id: str
    verdict: Verdict
    expected: Verdict
    detail: str
    vacuous: bool = False
    rests_on: Sequence[str] = ()
    assumes: Sequence[str] = ()
    uses: Sequence[str] = ()
    section: str = ""
    says: str = ""
    statement: str | None = None
    hints: Sequence[str] = ()
    mark: str | None = None
    repair: str | None = None
    cases: Sequence[str] = ()
    covered: Sequence[Block] = ()
    constants: Mapping[str, str | Mapping[str, str]] = field(default_factory=dict)
    undecided: Mapping[str, str] | None = None
    witness: Mapping[str, Any] | None = None
    sides: Sequence[str] = ()
    ratios: Sequence[Mapping[str, str]] = ()
    control: Mapping[str, Any] | None = None
    samples: int | None = None
    error_probability: float | None = None
    seed: int | None = None
    seconds: float = 0.0
    certificate: Mapping[str, Any] | None = field(default=None, repr=False)
    exhibits: Sequence[Exhibit] = field(default=(), repr=False)

    @classmethod
    def of(cls, claim: Claim, verdict: Verdict, detail: str, **findings: Any) -> "ClaimResult":
        shared = {name: getattr(claim, name) for name in _DECLARED}
        shared["hints"] = () if callable(claim.hints) else claim.hints
        return cls(claim.id, verdict, claim.expected or natural_verdict(claim), detail, **shared, **findings)

    @property
    def as_declared(self) -> bool:
        """Whether it has the expected verdict, and its control was caught."""
        return self.verdict is self.expected and (self.control is None or bool(self.control["caught"]))

    @property
    def reading(self) -> str:
        """The verdict, with its qualifications."""
        given = f", given {'; '.join(self.assumes)}" if self.assumes and self.verdict in STRENGTH[1:] else ""
        return f"{self.verdict}{' (vacuous)' * self.vacuous}{given}"

    @property
    def where(self) -> str:
        """The witness, or the first case that was not decided."""
        return witness_text(self.witness or self.undecided or {})

    def to_json(self) -> dict[str, Any]:
        return {part.name: getattr(self, part.name) for part in fields(self) if part.repr}

    def _repr_html_(self) -> str:
        from relucheck.report import notebook

        return notebook.outcomes([self])

    def __str__(self) -> str:
        expected = f", expected {self.expected}" if self.verdict is not self.expected else ""
        lines = [f"{self.id}: {self.reading}{expected}: {self.detail}"]
        lines += [f"  at {self.where}"] if self.where else []
        lines += [f"  where it would need {' '.join(self.sides)}"] if self.sides else []
        if self.control and not self.control["caught"]:
            lines.append(f"  its control was not caught: {self.control['detail']}")
        return "\n".join(lines)


_DECLARED = ("section", "says", "statement", "mark", "repair", "uses", "assumes")


def natural_verdict(claim: Claim) -> Verdict:
    """The best verdict that a claim can reach by itself."""
    if claim.why_assumed is not None:
        return Verdict.ASSUMED
    if claim.experiment:
        return Verdict.CONSISTENT
    return Verdict.CHECKED if claim.cases or claim.compute is not None else Verdict.PROVED
