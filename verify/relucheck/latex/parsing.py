"""What each part of the grammar knows of the formula, and may ask of the other parts."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass, field

from relucheck.latex.parts import Row
from relucheck.latex.terms import Term
from relucheck.latex.usage import Usage


@dataclass
class Parser(ABC):
    source: str
    whole: Row
    usage: Usage
    indexed: Collection[str]
    """The heads whose indices are arguments."""
    counters: Collection[str]
    given: Collection[str]
    """The names whose value is given or defined, and may be of any kind."""
    printed: bool
    """Whether the formula is from a document. Then a term with two readings is an arbitrary term, and no fault."""
    arrays: Collection[str] = ()
    """The heads that are known to be vectors or matrices."""
    bound: list[str] = field(default_factory=list)
    """The letters that are bound at this place."""

    @abstractmethod
    def formula(self, row: Row) -> Term:
        """A condition, or a term."""

    @abstractmethod
    def condition(self, row: Row) -> Term:
        """What is true or false."""

    @abstractmethod
    def container(self, row: Row) -> Term:
        """A set."""

    @abstractmethod
    def term(self, row: Row) -> Term:
        """What must be one number, vector or matrix."""
