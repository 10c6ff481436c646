"""Proved statements as lemmas for others. Nothing is assumed: a later certificate holds the lemma's proof."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from relucheck.kernel import Verdict
from relucheck.language import families, parse


def as_lemmas(certificates: Mapping[str, Mapping[str, Any] | None]) -> AbstractContextManager[None]:
    """In this block the search may use these certificates, which are JSON data, and hints may name them."""
    if not certificates:
        return nullcontext()
    from relucheck.provers.general.lemmas import Proved, available

    usable = {name: found for name, found in certificates.items() if found and _is_a_lemma(found)}
    proved = {name: Proved(found["statement"], found["proof"]) for name, found in usable.items()}
    return available(dict.fromkeys(certificates) | proved)


def _is_a_lemma(certificate: Mapping[str, Any]) -> bool:
    if certificate["verdict"] != Verdict.PROVED or certificate["given"]:
        return False
    return parse(certificate["statement"]).operations.isdisjoint({"dominated", "lipschitz", *families.OPERATIONS})
