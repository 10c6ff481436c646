"""Pieces of text in the statement language, with their sorts."""

import re
from dataclasses import dataclass

from relucheck.latex.names import Size
from relucheck.latex.sorts import NUMBER

GIVEN = "given"
"""The sort of what is computed from a given name. The statement language checks it."""


@dataclass(frozen=True)
class Value:
    text: str
    """A row is written as the vector of its entries."""
    sort: str = NUMBER
    sizes: tuple[Size, ...] = ()

    @property
    def is_array(self) -> bool:
        return self.sort not in (NUMBER, GIVEN)


@dataclass(frozen=True)
class Need:
    """A condition under which a term exists."""

    text: str
    guard: str = ""
    """A condition that implies it, and is defined everywhere."""
    converges: bool = False
    """Whether it is about a mean, an extremum, a limit, an integral or a series."""


def outside(text: str) -> str:
    """The text with a zero byte for each pair of brackets and all between them."""
    depth, kept = 0, []
    for piece in re.split(r"([()\[\]])", text):
        if piece in ("(", "["):
            kept.append("\0" * (not depth))
        elif not depth:
            kept.append(piece)
        depth += (piece in ("(", "[")) - (piece in (")", "]"))
    return "".join(kept)


def closed(text: str) -> str:
    """The text in brackets, unless it is one name, number or call."""
    return text if re.fullmatch(r"[\w.']*\0*", outside(text)) else f"({text})"


def opened(text: str) -> str:
    """The text without the round brackets around all of it, unless they hold a list."""
    inside = text[1:-1]
    return inside if text[:1] + text[-1:] == "()" and outside(text) == "\0" and "," not in outside(inside) else text


def operand(text: str, later: bool = True) -> str:
    """The text as a factor. A `later` one stands after another."""
    return closed(text) if re.search("[ /]" if later else " ", outside(text)) else text
