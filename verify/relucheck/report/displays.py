"""The displayed formulas of a document, as its report shows them. In all TeX, the author's macros are expanded."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """One link of a chain: two sides and the relation sign between them."""

    id: str
    """The full id of its claim."""
    left: str
    """Empty if the link continues a chain."""
    sign: str
    right: str
    note: str = ""
    """The author's side note, such as "by Jensen's inequality"."""


@dataclass(frozen=True)
class Display:
    file: str
    line: int
    number: str = ""
    """As it is printed, such as "3.2"."""
    within: str = ""
    """Such as "Theorem 3.1" or "Proof of Lemma 2"."""
    section: str = ""
    rows: Sequence[Row] = ()

    def left_of(self, row: Row) -> str:
        """A link that continues a chain begins where the one before it ends."""
        place = self.rows.index(row)
        return row.left or (self.rows[place - 1].right if place else "")
