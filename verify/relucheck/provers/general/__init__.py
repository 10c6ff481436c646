"""The search for general statements."""

from collections.abc import Sequence

from relucheck.kernel.rules.scalar import root
from relucheck.language import Statement
from relucheck.provers.attempts import Found, attempt
from relucheck.provers.general.lemmas import with_lemmas
from relucheck.provers.general.proof_search import GeneralSearch
from relucheck.provers.scalar.sketches import written

MAX_DEPTH = 6


def applies(statement: Statement) -> bool:
    return statement.is_general or "call" in statement.operations


def search(statement: Statement, hints: Sequence[str] = ()) -> Found | None:
    prover, sequent = GeneralSearch(), root(statement)
    for depth in range(MAX_DEPTH):
        if sketch := prover.prove(sequent, depth):
            return attempt(statement, with_lemmas(written([sketch])))
    return None
