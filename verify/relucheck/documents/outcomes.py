"""What became of a link's question."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from relucheck.kernel import Verdict


@dataclass(frozen=True)
class Outcome:
    """Plain data. But for `relies`, the fields are those of a claim's result."""

    verdict: str
    detail: str
    statement: str | None = None
    legend: Mapping[str, str] = field(default_factory=dict)
    relies: Sequence[str] = ()
    """The earlier links that would change this outcome if they were false."""
    assumes: Sequence[str] = ()
    rests_on: Sequence[str] = ()
    doubtful: bool = False
    witness: Mapping[str, Any] | None = None
    sides: Sequence[str] = ()
    suspect: Mapping[str, str] | None = None
    suggestion: str | None = None
    certificate: Mapping[str, Any] | None = None

    @property
    def is_flagged(self) -> bool:
        return self.verdict == Verdict.REFUTED or self.suspect is not None
