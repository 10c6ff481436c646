"""The rule `families` knew five fixed constructions. Nothing in its proofs is of use to today's search.

What it proved of `halving_net` only with hints now follows from two lemmas of the library.
"""

from contextlib import suppress
from functools import partial

from relucheck.base.errors import InputError
from relucheck.kernel import Proof
from relucheck.language import Statement
from relucheck.provers import driver
from relucheck.provers.attempts import within
from relucheck.provers.migration import Upgraded

WORK = 20_000_000


def upgrade(statement: Statement, proof: Proof, upgraded: Upgraded) -> Proof | None:
    if "halving_net" in statement.text:
        lemma = "halving-net-params" if "params" in statement.text else "halving-net-room"
        with suppress(InputError):  # The statement has other names than the lemma.
            found = within(WORK, partial(driver.search, statement, [f"proof\nqed by {lemma}"]))
            return found and found.proof
    return None
