"""What a document consists of, once its macros are expanded."""

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Literal

from relucheck.documents.tokens import Token

Kind = Literal["statement", "assumption", "definition", "question", "remark", "proof", "list"]


@dataclass(frozen=True)
class Inline:
    """A formula in the running text."""

    tex: str
    place: Token


@dataclass(frozen=True)
class Reference:
    label: str


@dataclass(frozen=True)
class Comment:
    """What follows `% relucheck:`."""

    text: str
    place: Token


@dataclass
class DisplayRow:
    start: int
    number: str = ""
    label: str = ""


@dataclass(eq=False)
class Displayed:
    """A displayed formula. `starts` has the position in `tex` of each of its `tokens`."""

    tex: str
    place: Token
    tokens: list[Token]
    starts: list[int]
    rows: list[DisplayRow]
    comments: list[Comment]
    fault: str | None = None

    def token_at(self, position: int) -> Token:
        return self.tokens[bisect_right(self.starts, position) - 1] if self.tokens else self.place

    def row_at(self, position: int) -> DisplayRow:
        return self.rows[bisect_right(self.rows, position, key=lambda row: row.start) - 1]

    @property
    def number(self) -> str:
        numbers = [row.number for row in self.rows if row.number]
        return "–".join(dict.fromkeys([*numbers[:1], *numbers[-1:]]))


Phrase = str | Inline | Reference | Displayed
"""A part of a sentence. A string is a word or a punctuation mark."""


@dataclass(frozen=True)
class Heading:
    level: int
    """0 for a chapter, 1 for a section, and so on."""
    title: str
    references: list[str]


@dataclass(eq=False)
class Block:
    """The beginning of a theorem, a proof, a list or the like. `Mark("end")` ends it."""

    kind: Kind
    name: str = ""
    """As it is printed, such as "Lemma 2.1"."""
    title: str = ""
    references: list[str] = field(default_factory=list)
    """The labels that its title refers to."""
    label: str = ""


@dataclass(frozen=True)
class Mark:
    what: Literal["paragraph", "item", "end"]


Element = Phrase | Comment | Heading | Block | Mark
