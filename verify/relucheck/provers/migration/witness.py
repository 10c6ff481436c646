"""A witness of format 1 stated no enclosures of the suprema and integrals at its point."""

from relucheck.kernel import Proof
from relucheck.kernel.rules.points import read
from relucheck.language import Statement
from relucheck.language.expr import MEASURES
from relucheck.provers.attempts import try_points


def upgrade(statement: Statement, proof: Proof, upgraded: object) -> Proof | None:
    found = try_points(statement, [read(statement, proof["point"])]) if statement.operations & MEASURES else None
    return found.proof if found else proof
