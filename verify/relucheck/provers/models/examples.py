"""A model that the author gives."""

from typing import Any

from relucheck.base import budget
from relucheck.kernel.rules.model.witness import LAW
from relucheck.kernel.rules.sizes import at_sizes
from relucheck.language import Statement
from relucheck.provers.attempts import Found, Search, attempt
from relucheck.provers.models import confirmed
from relucheck.provers.models.candidates import Candidate
from relucheck.provers.sizes import SizeHunt

WORK = 4_000_000
"""For each link."""


def refuted_at(statement: Statement, witness: dict[str, Any], prove: Search) -> Found | None:
    """The values that shape the networks are put in first, so that their layers can be listed."""
    if not statement.has_network_terms:
        return _in_model(statement, witness, prove)
    shaping = SizeHunt(statement, prove)
    values = {x: witness[x] for x in (*shaping.numbers, *shaping.lists, *shaping.networks) if x in witness}
    if (special := at_sizes(statement, values)).has_network_terms:  # An integer may be a size only in the conclusion.
        values |= {x: value for x, value in witness.items() if statement.variables.get(x) == "int"}
        special = at_sizes(statement, values)
    needed = {*special.variables, *special.vectors, LAW} - values.keys()
    rest = {x: value for x, value in witness.items() if x in needed}
    found = _in_model(special, rest, prove)
    return found and attempt(statement, {"rule": "sizes", "values": values, "proof": found.proof})


def _in_model(statement: Statement, witness: dict[str, Any], prove: Search) -> Found | None:
    for link in range(len(statement.links)):
        with budget.limit(work=WORK):
            if found := confirmed(statement, Candidate(witness, link, False), prove):
                return found
    return None
