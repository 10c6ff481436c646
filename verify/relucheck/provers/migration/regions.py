"""The rule `regions` of format 1 had a proof for each open cell, in order, which may hold the author's hints."""

from collections.abc import Callable

from relucheck.kernel import Proof
from relucheck.language import Statement
from relucheck.provers import regions
from relucheck.provers.attempts import Found


def upgrade(statement: Statement, proof: Proof, upgraded: Callable[[Statement, Proof], Found | None]) -> Proof | None:
    gaps = iter(proof.get("gaps", ()))
    if proof.get("apart"):
        found = regions.apart(statement)
    else:
        found = regions.search(statement, lambda part: upgraded(part, next(gaps, {})))
    return found and found.proof
