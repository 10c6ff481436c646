"""Reading the choices that a proof states. None of them is trusted."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from flint import fmpq, fmpz

from relucheck.kernel.verdicts import Proof, Refusal
from relucheck.language import Statement

T = TypeVar("T")

Subproof = Callable[[Statement, Proof], frozenset[str]]
"""Checks that a proof proves a statement, and returns what it rests on."""


class Choices:
    """A list of choices, in the order in which a rule needs them.

    A proof that is still being written has a function in the list's place, which is told each question and what it is
    about. Its answers are checked as those in a list are, so the list of them is a proof too.
    """

    def __init__(self, stated: list[Any] | Callable[..., Any]) -> None:
        if not (isinstance(stated, list) or callable(stated)):
            raise Refusal("a proof's choices are a list")
        self.stated, self.taken = stated, list[Any]()

    def next(self, question: str, *about: Any) -> Any:
        if not callable(self.stated) and len(self.taken) == len(self.stated):
            raise Refusal("the proof ends too soon")
        self.taken.append(self.stated(question, *about) if callable(self.stated) else self.stated[len(self.taken)])
        return self.taken[-1]

    def finish(self) -> None:
        if not callable(self.stated) and len(self.taken) < len(self.stated):
            raise Refusal("the proof has choices left over")


def picked(options: Sequence[T], number: Any) -> T:
    """The option with this number."""
    if type(number) is not int or not 0 <= number < len(options):
        raise Refusal(f"{number!r:.60} is not the number of one of {len(options)} options")
    return options[number]


def rational(text: Any) -> fmpq:
    """The number in a proof's string, such as "-3/2"."""
    top, _, bottom = str(text).partition("/")
    if not (isinstance(text, str) and text.isascii() and top.removeprefix("-").isdigit() and (bottom or "1").isdigit()):
        raise Refusal(f"{text!r:.60} is not a fraction")
    if fmpz(bottom or 1) == 0:
        raise Refusal(f"{text!r:.60} divides by zero")
    return fmpq(fmpz(top), fmpz(bottom or 1))
