"""What a statistical check returns."""

from collections.abc import Sequence
from dataclasses import dataclass

from relucheck.base.exhibits import Exhibit
from relucheck.kernel import Verdict


@dataclass(frozen=True)
class Evidence:
    """What an experiment found. It can be `consistent`, `rejected` or `unknown`, and nothing stronger."""

    verdict: Verdict | str
    detail: str
    samples: int
    error_probability: float | None = None
    """A bound on the chance of `rejected` if the claim is true. None if the experiment never rejects."""
    seed: int | None = None
    vacuous: bool = False
    exhibits: Sequence[Exhibit] = ()
