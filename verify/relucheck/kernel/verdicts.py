"""Verdicts, and the kernel's answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

Proof = Mapping[str, Any]
"""JSON data: `{"rule": NAME, ...}` with whatever that rule needs. Rules trust none of it."""


class Verdict(StrEnum):
    PROVED = "proved"
    CHECKED = "checked"
    CONSISTENT = "consistent"
    REFUTED = "refuted"
    REJECTED = "rejected"
    UNKNOWN = "unknown"
    ASSUMED = "assumed"
    ERROR = "error"


class Refusal(Exception):
    """A proof does not establish its statement. That says nothing about the statement."""


class Undecided(Refusal):
    """The enclosures are too wide to tell."""


class Law(str):
    """A sentence that a rule takes on trust. It travels in `rests_on`, beside the names of the tools."""


@dataclass(frozen=True)
class Judgement:
    """What the kernel established. Only `kernel.check` makes one."""

    verdict: Verdict
    """`proved`, `refuted`, or `error` for a statement that is undefined at the witness."""
    detail: str
    rests_on: frozenset[str] = frozenset()
    witness: Mapping[str, Any] | None = None
    link: str | None = None
    """The part of the conclusion that fails."""
    sides: tuple[str, ...] = field(default=())
    """The comparison that fails, in numbers: a value, a sign and a value."""
    vacuous: bool = False
    """Whether it is proved because the hypotheses cannot be met."""

    @property
    def tools(self) -> tuple[str, ...]:
        """The outside programs that it rests on."""
        return tuple(sorted(name for name in self.rests_on if not isinstance(name, Law)))

    @property
    def assumes(self) -> tuple[str, ...]:
        """The laws that it takes on trust."""
        return tuple(sorted(str(law) for law in self.rests_on if isinstance(law, Law)))
