"""What a paper declares."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from relucheck.base.exhibits import Exhibit
from relucheck.kernel import Verdict
from relucheck.language.given import Given

Case = Mapping[str, Any]
Cases = Mapping[str, Any] | Iterable[Case]
"""The values of each parameter, which are combined in every way; or a list of cases."""

Source = Given | Callable[..., Given]
"""Named objects, or a function that returns them. It gets those parameters of the case that it names."""

Hints = Sequence[str] | Callable[..., Sequence[str]]
Show = Callable[..., Exhibit | Sequence[Exhibit]]

PROFILES = ("quick", "full")


@dataclass(frozen=True)
class Control:
    """A false variant of a claim. What it leaves out is as in the claim."""

    statement: str | None = None
    given: Source | None = None
    compute: Source | None = None
    over: Cases | None = None
    says: str = ""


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
    control: Control | Callable[..., Evidence] | None = None
    experiment: Callable[..., Evidence] | None = None
    why_assumed: str | None = None
    expected: Verdict | None = None
    uses: Sequence[str] = ()
    assumes: Sequence[str] = ()
    repair: str | None = None
    trivial_if: str | None = None
    ratio: bool = False
    show: Show | None = None
    mark: str | None = None
    work: float | None = None
    section: str = ""


@dataclass(frozen=True)
class Note:
    """A remark that has no verdict."""

    id: str
    says: str
    section: str = ""
