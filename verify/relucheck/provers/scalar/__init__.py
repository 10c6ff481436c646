"""The search for statements without networks."""

from collections.abc import Sequence

from relucheck.language import Statement
from relucheck.provers import networks
from relucheck.provers.attempts import Found


def search(statement: Statement, hints: Sequence[str] = ()) -> Found | None:
    return networks.search(statement, None)
