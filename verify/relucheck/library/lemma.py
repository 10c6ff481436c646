"""A lemma of the library."""

from collections.abc import Sequence
from typing import NamedTuple


class Lemma(NamedTuple):
    name: str
    says: str
    statement: str
    hints: Sequence[str] = ()
    """What leads the search to its proof, from the lemmas before it."""
