"""The rule `hinges` of format 1 said only whether to use the box and whether to merge."""

from relucheck.kernel import Proof
from relucheck.language import Statement
from relucheck.provers import hinges


def upgrade(statement: Statement, proof: Proof, upgraded: object) -> Proof | None:
    found = hinges.search(statement, box=bool(proof.get("box")), merge=bool(proof.get("merge")))
    return found and found.proof
