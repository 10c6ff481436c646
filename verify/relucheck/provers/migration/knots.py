"""The rule `knots` of format 1 did not name the neurons that bend."""

from relucheck.kernel import Proof
from relucheck.language import Statement
from relucheck.provers import regions


def upgrade(statement: Statement, proof: Proof, upgraded: object) -> Proof | None:
    found = regions.by_knots(statement)
    return found and found.proof
