"""Lemmas, with stored proofs. None is trusted: a certificate holds the proof of each lemma that it uses."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from relucheck.kernel import DEFINITIONS
from relucheck.library import (
    analysis,
    approximation,
    embedding,
    logic,
    moments,
    networks,
    probability,
    sequences,
    sums,
    tails,
)
from relucheck.library.lemma import Lemma

FIELDS = (logic, sums, sequences, analysis, approximation, probability, moments, tails, networks, embedding)
LEMMAS = {lemma.name: lemma for field in FIELDS for lemma in field.LEMMAS}
PROOFS = Path(__file__).with_name("proofs")

__all__ = ["FIELDS", "LEMMAS", "PROOFS", "Lemma", "proof_of"]


@cache
def proof_of(name: str) -> Any:
    """A lemma's stored proof, which cites other lemmas without their proofs; or None if its statement has none."""
    if name in DEFINITIONS:
        return {"rule": "definition"}
    file = PROOFS / f"{name}.json"
    stored = json.loads(file.read_text(encoding="utf-8")) if file.exists() else {}
    return stored["proof"] if stored.get("statement") == LEMMAS[name].statement else None
