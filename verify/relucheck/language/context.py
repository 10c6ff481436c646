"""Where a piece of syntax is read: the names in scope, the indices around it, and what the whole text shares."""

from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from relucheck.base import budget
from relucheck.base.errors import StatementError
from relucheck.language.arithmetic import TooLarge
from relucheck.language.evident import Known
from relucheck.language.expr import Expr
from relucheck.language.syntax import Syntax, spelled
from relucheck.language.values import Array, Function, Misuse, Region, Value, charged

MAX_STEPS = 3_000_000
MAX_HEIGHT = 160


class Varied(NamedTuple):
    """A `limit` or a `derivative`, with the name of its variable."""

    name: str
    binder: Expr
    declared: bool


@dataclass
class Notes:
    """What one part of a statement settles for the others."""

    signatures: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """What each argument of an arbitrary function is, in words."""
    on_numbers: dict[str, bool] = field(default_factory=dict)
    """The arbitrary functions that are applied to one number, and whether that is ever neither 0 nor untyped."""
    entrywise: set[str] = field(default_factory=set)
    """Those that also act on a vector, entry by entry."""
    definitions: list[Expr] = field(default_factory=list)
    varied: list[Varied] = field(default_factory=list)
    constants: set[str] = field(default_factory=set)
    """The variables that are declared with `real` or `int`."""
    given: Sequence[Value] = ()
    random: bool = False
    """Whether there are random variables."""
    choices: int = 0
    """How often a vector of fixed length was read at a symbolic position."""
    untyped: set[str] = field(default_factory=set)
    """The variables that are numbers only because a hypothesis used them without a declaration."""
    doubt: str | None = None
    """Why a part is likely to be misread. A general statement is refused for it."""
    networks: bool = False
    """Whether a definition may give a network."""
    prelude: dict[str, Value] = field(default_factory=dict)
    """The constructions that every statement may name, once one of them is needed."""


@dataclass
class Context:
    """Gives meaning to the syntax trees of one text, in one scope. A subclass has a method for each kind of tree."""

    text: str
    scope: Mapping[str, Value]
    steps: list[int]
    """How many nodes were visited, in a cell that nested contexts share."""
    declared: dict[str, str] | None = None
    """Where an unknown name is entered as a new real variable. Without it, an unknown name is an error."""
    indices: int = 0
    bound: frozenset[str] = frozenset()
    """The names that a `for` or a function's parameters bind here."""
    known: Known = field(default_factory=Known)
    notes: Notes = field(default_factory=Notes)

    def __call__(self, tree: Syntax) -> Value:
        self.steps[0] += 1
        try:
            if self.steps[0] % 1024 == 0:
                budget.spend(5000)
                if self.steps[0] > MAX_STEPS:
                    raise Misuse(f"written out, the statement has more than {MAX_STEPS:,} parts")
            value: Value = getattr(self, "_" + tree.data)(*tree.children)
            term = value.body if isinstance(value, Array) else value
            if isinstance(term, Expr) and charged(term).height > MAX_HEIGHT:
                raise Misuse(f"written out, this is nested more than {MAX_HEIGHT} levels deep")
        except (Misuse, TooLarge) as error:
            raise self.fault(str(error), tree) from None
        return value

    def fault(self, message: str, tree: Syntax) -> StatementError:
        return StatementError.at(message, self.text, tree.meta.start_pos)

    def region(self, tree: Syntax) -> Region:
        """The set that follows `in`."""
        raise NotImplementedError

    def within(self, token: object, value: Value, indices: int = 0, known: Known | None = None) -> Self:
        """The context in which a name is bound to a value that holds so many new indices."""
        name = bindable(token)
        scope = ChainMap({name: value}, self.scope)  # type: ignore[arg-type]
        depth, bound = self.indices + indices, self.bound | {name}
        return type(self)(self.text, scope, self.steps, self.declared, depth, bound, known or self.known, self.notes)

    def inside(self, function: Function, args: list[Value]) -> Self:
        """The context of a function's body."""
        scope = ChainMap(dict(zip(function.parameters, args, strict=True)), function.scope)  # type: ignore[arg-type]
        bound = frozenset(function.parameters)
        return type(self)(function.text, scope, self.steps, None, self.indices, bound, self.known, self.notes)


def bindable(token: object) -> str:
    """The name of an index or a parameter. It may hide any other name, but not infinity or a set of numbers."""
    if spelled(token) == "inf" or token in ("ℝ", "ℤ", "ℕ"):
        raise Misuse(f"{token} is a constant: give the variable another name")
    return spelled(token)


def infinity(tree: Syntax) -> str | None:
    """The sign of `inf` or `-inf`."""
    sign, operand = (spelled(tree.children[0]), tree.children[1]) if tree.data == "sign" else ("+", tree)
    return sign if operand.data == "name" and spelled(operand.children[0]) == "inf" else None
