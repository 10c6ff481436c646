"""What a formula means, as a tree whose leaves have no sorts yet."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from relucheck.latex.parts import EVERY, Row, everything, has, is_name, letters, spelling
from relucheck.latex.tokens import Fault

ORDERS = {"O": "O", "Ω": "Ω", "Θ": "Θ", "o": "o", "ω": "o"}
"""The letters of Landau's notation."""
UNSEEN, MEASURED = "unseen", "measured"
"""Marks of a binder: its term does not show its variable, and it is an integral with respect to some measure."""
_NORMED = re.compile(
    r"""(?:L[_^]\{(?:1|2|\\infty)\} | [CH]\^\{[a-z0-9]\}) (?:\ \(.*\))? | \\psi_\{[12]\} | \\mathrm\{(?:Lip|TV|HS)\}
    | \\sup | [nK] | \\mathcal\{[HXVW]\}(?:_\{\w\})? | \\(?:mu|nu|rho)
    | (?:[ABDGHMPQSVW]|\\Sigma|\\Lambda) (?:_\{\w\})? (?:\^\{-\ 1\})?""",
    re.VERBOSE,
)
_VAGUE = re.compile(r"const|terms?\b|order|poly|negl|h\.?o\.?t", re.IGNORECASE)


class Opaque(Fault):
    """Notation that has one meaning, which the reader does not know. Its term may become an arbitrary one."""


@dataclass(frozen=True)
class Sign:
    """A letter with its decorations and labels, or a piece of notation that stands for an arbitrary term."""

    name: str
    """The name that it should get."""
    key: str
    """Its TeX, with a dot for each index and argument. Signs with one key are one function of those."""
    family: str
    """Signs of one family have one sort."""
    tex: str
    """Its TeX with its indices, and without its arguments."""
    letter: str = ""
    hides: frozenset[str] = frozenset()
    """The letters in its key. It depends on the bound variables among them."""
    indices: int = 0
    """How many of its term's operands are indices. The others are arguments."""
    whole: str = ""
    """The sign of which it may be an entry."""
    stands_in: bool = False

    @property
    def is_capital(self) -> bool:
        return self.letter[:1].isupper() and len(self.letter) == 1


@dataclass(frozen=True, eq=False)
class Term:
    op: str
    text: str = ""
    args: tuple["Term", ...] = ()
    signs: tuple[str, ...] = ()
    """The operator before each operand, or the marks of a term that has none."""
    parts: Row = ()
    """Where it comes from. A term with parts can be replaced by an arbitrary one."""
    sign: Sign | None = None

    @property
    def start(self) -> int:
        return self.parts[0].start if self.parts else next((arg.start for arg in self.args), 0)


def walk(term: Term) -> Iterator[Term]:
    """The term and all in it, each after its operands."""
    for arg in term.args:
        yield from walk(arg)
    yield term


def is_free(sign: Sign | None, term: Term) -> bool:
    """Whether the sign occurs in the term where nothing binds it."""
    bound = any(arg.op == "range" and arg.args[0].sign == sign for arg in term.args)
    return not bound and (term.sign == sign or any(is_free(sign, arg) for arg in term.args))


def unbracketed(term: Term) -> Term:
    return unbracketed(term.args[0]) if term.op == "round" else term


def is_zero(term: Term) -> bool:
    return term.op == "number" and term.text == "0"


def is_normed(index: str) -> bool:
    """Whether a norm with this index obeys the triangle inequality, as that of `L^p` need not."""
    return bool(_NORMED.fullmatch(index))


def is_vague(word: str) -> bool:
    """Whether a word such as "const" may stand for something else at each place."""
    return bool(_VAGUE.search(word))


def stand_in(row: Row, name: str = "term", place: str = "") -> Term:
    """An arbitrary term, the same wherever the row is written. O(1) and dots are another one at each `place`."""
    tex, names = spelling(row), [part for part in everything(row) if is_name(part)]
    words = (part.text for part in everything(row) if part.kind in ("word", "prose"))
    vague = any(part.letter in ORDERS for part in names if part.letter not in "ΩΘω") or any(map(is_vague, words))
    vague = vague or bool(re.search(r"(?:Omega|Theta|omega)\}?(?:_\{[^{}]*\})? \(|\\pm|\\mp", tex))
    left_out = has([*row[:1], *row[-1:]], ("…",))
    vague, hides = vague or left_out, letters(row) | ({EVERY} if left_out else set())
    key = f"{tex} at {place}:{row[0].start}" if vague else tex
    tabular = any(part.kind == "table" or part.text in ("⊤", "∘") for part in everything(row))
    letter = (
        "A" if tabular else next((part.letter for part in names if len(part.letter) == 1 and part.letter.isupper()), "")
    )
    letter *= not (row and row[0].kind == "gradient" and not row[0].above)  # The gradient of L is no matrix.
    return Term("sign", parts=row, sign=Sign(name, key, key, tex, letter, hides, stands_in=True))
