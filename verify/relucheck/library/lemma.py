"""A lemma of the library."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class Lemma(NamedTuple):
    name: str
    says: str
    statement: str
    hints: Sequence[str] = ()
    """What leads the search to its proof, from the lemmas before it."""
    example: Mapping[str, Any] | None = None
    """A model of its hypotheses, where the hunt finds none by itself."""
