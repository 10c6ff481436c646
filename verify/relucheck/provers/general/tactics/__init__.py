"""The tactics, and the sources of facts. None is trusted, since every move is made of the kernel's steps."""

from relucheck.provers.general.tactics import (
    analysis,
    logic,
    matching,
    networks,
    numerical,
    probability,
    sequences,
    sums,
)

_FIELDS = (numerical, logic, sums, sequences, probability, analysis, matching)
TACTICS = [
    *networks.FIRST,
    *analysis.FIRST,
    *sequences.FIRST,
    *(tactic for field in _FIELDS for tactic in field.TACTICS),
]
SOURCES = [source for field in (*_FIELDS, networks) for source in field.SOURCES]
