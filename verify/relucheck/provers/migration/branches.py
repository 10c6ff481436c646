"""A tree of format 1 may rely on slopes that the kernel of that time tuned for itself, so it is grown again."""

from collections.abc import Callable

from relucheck.kernel import Proof
from relucheck.language import Statement
from relucheck.provers.attempts import Found
from relucheck.provers.branches import Decision


def upgrade(statement: Statement, proof: Proof, upgraded: Callable[[Statement, Proof], Found | None]) -> Proof | None:
    return Decision(statement, lambda needed: upgraded(needed, proof["defined"])).search()
