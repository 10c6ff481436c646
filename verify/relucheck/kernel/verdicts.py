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
