"""What a name or a piece of syntax can stand for, and the rules for vectors."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from relucheck.language.expr import FORMULAS, Expr, Named, make, num
from relucheck.language.syntax import Syntax

MAX_LENGTH = 2**20
"""The longest vector, and the most terms that a range is written out to."""


class Misuse(Exception):
    """A well-formed piece of syntax means nothing. The elaborator adds its place in the text."""


@dataclass(frozen=True)
class Function:
    """A function defined by an expression."""

    parameters: tuple[str, ...]
    body: Syntax
    text: str
    scope: Mapping[str, "Value"]


@dataclass(frozen=True)
class Arbitrary:
    """A function from the reals to the reals about which nothing is known."""

    name: str


@dataclass(frozen=True)
class Member:
    """The network of a family in `language.families`, at sizes that may be symbolic."""

    expr: Expr


@dataclass(frozen=True)
class Unsized:
    """A vector of real variables whose length is symbolic."""

    expr: Expr


Value = Expr | tuple[Any, ...] | Named | Function | Arbitrary | Member | Unsized
"""A tuple is a vector, or a list of vectors."""


def describe(value: Value) -> str:
    if isinstance(value, tuple):
        return f"a vector of length {len(value)}"
    if isinstance(value, Expr):
        return "a condition" if value.op in FORMULAS else "a number"
    if isinstance(value, Unsized):
        return f"a vector of the symbolic length {value.expr.args[0]!r:.60}"
    if isinstance(value, Member):
        return f"the network {value.expr!r:.60}"
    return f"the network {value.name}" if isinstance(value, Named) else "a function"


def scalar(value: Value) -> Expr:
    """The number that `value` is. A vector of length 1 counts as its entry."""
    if isinstance(value, Expr) and value.op not in FORMULAS:
        return value
    if isinstance(value, tuple) and len(value) == 1:
        return scalar(value[0])
    advice = ": write ind(...) for its indicator" if isinstance(value, Expr) else ""
    raise Misuse(f"expected a number, got {describe(value)}{advice}")


def condition(value: Value) -> Expr:
    if isinstance(value, Expr) and value.op in FORMULAS:
        return value
    raise Misuse(f"expected a condition such as x <= 1, got {describe(value)}")


def integer(value: Value, what: str) -> int:
    number = scalar(value)
    if number.op != "num" or number.value.q != 1 or abs(number.value) > 2**62:
        raise Misuse(f"{what} must be a fixed whole number, got {number!r:.60}")
    return int(number.value.p)


def entries(*values: Value) -> list[Expr]:
    """The numbers in the values, in order."""
    flat: list[Expr] = []
    for value in values:
        flat += entries(*value) if isinstance(value, tuple) else [scalar(value)]
        if len(flat) > MAX_LENGTH:
            raise Misuse(f"a vector has at most {MAX_LENGTH:,} entries")
    return flat


def is_vector(value: Value) -> bool:
    return isinstance(value, tuple) and (len(value) != 1 or is_vector(value[0]))


def entrywise(function: Callable[..., Expr], *values: Value) -> Value:
    """Apply a function of numbers to vectors of one length, entry by entry. A number pairs with every entry."""
    if not any([isinstance(value, tuple) for value in values]):
        return function(*map(scalar, values))
    lengths = list(dict.fromkeys(len(value) for value in values if isinstance(value, tuple) and len(value) != 1)) or [1]
    if len(lengths) > 1:
        raise Misuse(f"a vector of length {lengths[0]} meets a vector of length {lengths[1]}")
    columns = [value if isinstance(value, tuple) else (value,) for value in values]
    rows = zip(*(column * lengths[0] if len(column) == 1 else column for column in columns), strict=True)
    return tuple(entrywise(function, *row) for row in rows)


def compare(relation: str, left: Value, right: Value) -> Expr:
    """Vectors are equal if they have one length and equal entries. An inequality holds entry by entry."""
    if relation in (">", ">="):
        return compare(relation.replace(">", "<"), right, left)
    a, b = entries(left), entries(right)
    if relation == "!=" and len(a) == len(b) != 1:
        return make("not", compare("==", left, right))
    if relation == "==" and len(a) != len(b) and min(len(a), len(b)) > 1:
        return make("eq", num(len(a)), num(len(b)))
    if relation in ("<", "<="):
        a, b = a * len(b) if len(a) == 1 else a, b * len(a) if len(b) == 1 else b
    if len(a) != len(b):
        raise Misuse(f"the left side is {describe(left)}, and the right side is {describe(right)}")
    op = {"<": "lt", "<=": "le", "==": "eq", "!=": "ne"}[relation]
    return make("and", *(make(op, *pair) for pair in zip(a, b, strict=True)))
