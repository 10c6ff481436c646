"""Proved statements and premises as lemmas. A later certificate holds the lemma's proof, or lists the premise."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from functools import lru_cache
from typing import Any

from relucheck.kernel import Verdict
from relucheck.language import parse
from relucheck.language.given import Given, Premise, premises_of

Lemma = Mapping[str, Any] | Premise | None
"""A certificate as JSON data, a premise, or nothing for a claim that has no proof to offer."""


def as_lemmas(offered: Mapping[str, Lemma]) -> AbstractContextManager[None]:
    """In this block the search may use these lemmas, and hints may name them."""
    if not offered:
        return nullcontext()
    from relucheck.provers.general.lemmas import Proved, available

    usable: dict[str, Proved | None] = dict.fromkeys(offered)
    for name, found in offered.items():
        if isinstance(found, Premise):
            usable[name] = Proved(found.text, {"rule": "premise"}) if _can_be_applied(found.text) else None
        elif found and _is_a_lemma(found):
            usable[name] = Proved(found["statement"], found["proof"])
    return available(usable)


def with_premises(given: Given) -> AbstractContextManager[None]:
    """As `as_lemmas` for the premises that are given, unless an enclosing block has chosen the lemmas."""
    if not (premises := premises_of(given)):
        return nullcontext()
    from relucheck.provers.general.lemmas import further

    return as_lemmas({} if further() else {name: given[name] for name in premises})


def premises_under(offered: Mapping[str, Lemma]) -> dict[str, Premise]:
    """What a statement must be given so that its proof can use these lemmas."""
    premises: dict[str, Premise] = {}
    for name, found in offered.items():
        if isinstance(found, Premise):
            premises[name] = found
        elif found and _is_a_lemma(found):
            premises |= {other: Premise(value["premise"]) for other, value in found["given"].items()}
    return premises


def _is_a_lemma(certificate: Mapping[str, Any]) -> bool:
    alone = all(isinstance(value, dict) and "premise" in value for value in certificate["given"].values())
    return certificate["verdict"] == Verdict.PROVED and alone and _can_be_applied(certificate["statement"])


@lru_cache(maxsize=1024)
def _can_be_applied(text: str) -> bool:
    return parse(text).operations.isdisjoint({"dominated", "lipschitz"})
