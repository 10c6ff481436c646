"""Proofs of format 1, made into proofs that today's kernel checks. Nothing here is trusted.

A module of this package that is named after a rule of format 1 has `upgrade(statement, proof, upgraded)`. It reads
from the old proof what a search might not find again, such as the author's hints, and returns a new proof or None.
"""

from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pkgutil import iter_modules

from relucheck.kernel import Proof, Refusal
from relucheck.kernel.entry import impossible, unrolled
from relucheck.language import Statement
from relucheck.provers import driver
from relucheck.provers.attempts import Found, attempt, within

Upgraded = Callable[[Statement, Proof], Found | None]

SEARCH_WORK = 2_000_000
"""A proof that cannot be translated is likely to be wrong, so the search for another is short."""


def upgraded(statement: Statement, proof: Proof) -> Found | None:
    """What the kernel accepts on the statement: the old proof translated, or else the result of a new search."""
    with suppress(Refusal, LookupError, TypeError, AttributeError, ValueError, ArithmeticError):  # It is malformed.
        if (translated := _translated(statement, proof)) and (found := attempt(statement, translated)):
            return found
    return within(SEARCH_WORK * (50 if statement.has_network_terms else 1), lambda: driver.search(statement))


def _translated(statement: Statement, proof: Proof) -> Proof | None:
    rule = proof["rule"]
    if rule in ("vacuous", "unrolled"):
        found = upgraded((impossible if rule == "vacuous" else unrolled)(statement), proof["proof"])
        return found and {"rule": rule, "proof": found.proof}
    if rule not in {module.name for module in iter_modules(__path__)}:
        return proof
    translated: Proof | None = import_module(f"{__name__}.{rule}").upgrade(statement, proof, upgraded)
    return translated
