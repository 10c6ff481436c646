"""The rule `evaluate` of format 1 stated no enclosures of suprema and integrals, so they are found again."""

from relucheck.kernel import Proof
from relucheck.language import Statement
from relucheck.language.expr import MEASURES
from relucheck.provers import driver


def upgrade(statement: Statement, proof: Proof, upgraded: object) -> Proof | None:
    found = driver.search(statement) if statement.operations & MEASURES and not statement.variables else None
    return found.proof if found else proof
