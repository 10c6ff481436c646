"""A proof of format 1 by the rule `blocks` keeps the author's facts. What it read from the weights is read again."""

from collections.abc import Callable

from relucheck.kernel import Proof
from relucheck.kernel.rules.blocks.facts import proved_in_turn
from relucheck.language import Statement
from relucheck.provers import blocks, driver
from relucheck.provers.attempts import Found


def upgrade(statement: Statement, proof: Proof, upgraded: Callable[[Statement, Proof], Found | None]) -> Proof | None:
    if "facts" not in proof:
        found = blocks.by_weights(statement, driver.search)
        return found and found.proof
    steps = []
    for old, part in zip([*proof["facts"], proof], proved_in_turn(statement, proof), strict=True):
        if not (found := upgraded(*part)):
            return None
        steps.append({**old, "proof": found.proof})
    return {**steps[-1], "facts": steps[:-1]}
