"""What a name or a piece of syntax can stand for, and the rules for vectors."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar, cast

from relucheck.base import budget
from relucheck.language.expr import FORMULAS, Expr, Named, make, num, walk
from relucheck.language.networks import terms
from relucheck.language.syntax import Syntax

MAX_LENGTH = 2**20
"""The longest vector, and the most terms that a range is written out to."""

T = TypeVar("T")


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
    """A real function about which nothing is known, or a family of random variables or of networks."""

    name: str
    random: bool = False
    networks: bool = False


@dataclass(eq=False)
class Recursive:
    """A function that `language.recursion` defines."""

    name: str


@dataclass(frozen=True)
class Array:
    """A vector of symbolic length, or a matrix. The body is its entry, in the slots of `language.arrays`."""

    sizes: tuple[Expr, ...]
    body: Expr
    column: bool = field(default=False, compare=False)
    """Whether a vector was written as a list of rows with one entry each."""


@dataclass(frozen=True)
class Net:
    """A network that is a term of `language.networks`."""

    code: Expr
    outputs: Expr | None = None
    """Their number, if the construction shows it."""


@dataclass(frozen=True)
class Region:
    """A set that a variable ranges over: an interval of reals or integers, a power of one, or listed members."""

    low: Expr | None = None
    high: Expr | None = None
    ends: tuple[str, str] = ("le", "le")
    integer: bool = False
    dimension: int | None = None
    members: tuple["Value", ...] | None = None
    from_list: bool = False
    """Whether the members are the entries of a vector, and were not written in braces."""
    sizes: tuple[Expr, ...] = ()
    """In place of a dimension: a symbolic one, or the rows and columns of matrices."""
    listed: Array | None = None
    """After `for v in x`, x. The rest of the region is then the range of its positions."""
    loops: bool = False
    """Whether `for` may run over the list even if it has two numbers."""
    networks: bool = False
    """Whether it is the set of all networks."""

    def power(self, exponent: "Value") -> "Region":
        sizes = tuple(entries(exponent))
        parts = [[part.op for part in walk(size)] for size in sizes]
        if any("outcome" in ops for ops in parts):
            raise Misuse("a dimension cannot be random")
        symbolic = [not {"var", "index", "call"}.isdisjoint(ops) for ops in parts]
        fixed = [integer(size, "a dimension") for size, varies in zip(sizes, symbolic, strict=True) if not varies]
        plain = self.members is None and not (self.dimension or self.sizes or self.listed or self.networks)
        if not (plain and len(sizes) in (1, 2) and all(1 <= size <= MAX_LENGTH for size in fixed)):
            raise Misuse(f"a power needs an interval, R or Z, and a dimension from 1 to {MAX_LENGTH:,}")
        return replace(self, dimension=fixed[0]) if len(sizes) == len(fixed) == 1 else replace(self, sizes=sizes)

    def as_set(self, loop: bool = True) -> "Region":
        """Where an interval would make sense too, a list of two numbers is not taken for its entries."""
        two = self.from_list and self.members and len(self.members) == 2 and not any(map(is_vector, self.members))
        if two and not (loop and self.loops):
            raise Misuse(TWO_NUMBERS)
        return self

    def bounds(self, value: "Value") -> list[Expr]:
        """The conditions for `value` to lie in the set, apart from being an integer."""
        if self.as_set(loop=False).members is not None:
            return [make("or", *(compare("==", value, member) for member in paced(self.members or ())))]
        point = entries(value)
        if self.dimension not in (None, len(point)):
            raise Misuse(f"{describe(value)} cannot lie in a set of dimension {self.dimension}")
        pairs = (zip(self.ends, (self.low, x), (x, self.high), strict=True) for x in paced(point))
        return [make(op, a, b) for pair in pairs for op, a, b in pair if a and b]


TWO_NUMBERS = "a list v of two numbers can be read in two ways here: write [v[0], v[1]] or {v[0], v[1]}"


class Entries(tuple[Any, ...]):
    """A given list that is known to be a vector, so that with two numbers it is not mistaken for an interval."""


class Pair(tuple[Any, ...]):
    """`[a, b]` or `(a, b)`: a vector, and after `in` an interval. What is computed from pairs alone is no set."""

    region: Region | None = None


Value = Expr | tuple[Any, ...] | Named | Function | Arbitrary | Recursive | Array | Net | Region
"""A tuple is a vector, or a list of vectors."""


def paced(items: Iterable[T]) -> Iterator[T]:
    """The items, with the limits on time and work kept between them."""
    for count, item in enumerate(items, 1):
        budget.spend(0 if count % 1024 else 2048)
        yield item


def folded(op: str, parts: list[Expr]) -> Expr:
    """A sum or product. Many constants are joined in pairs, which is quicker and can stop at a limit."""
    if len(parts) > 64 and all([term.op == "num" for term in parts]):
        return folded(op, [charged(make(op, *parts[k : k + 2])) for k in paced(range(0, len(parts), 2))])
    return make(op, *parts)


def charged(value: Expr) -> Expr:
    """The value, after paying for it if it is a long number."""
    if value.op == "num" and (size := value.value.height_bits()) > 2000:
        budget.spend(size / 200)
    return value


def describe(value: Value) -> str:
    if isinstance(value, tuple):
        return f"a vector of length {len(value)}"
    if isinstance(value, Expr):
        return "a condition" if value.op in FORMULAS else "a number"
    if isinstance(value, Region):
        return "a set, which belongs after 'in'"
    if isinstance(value, Array):
        sizes = " x ".join(f"{size!r:.60}" for size in value.sizes)
        return f"a vector of length {sizes}" if len(value.sizes) == 1 else f"a matrix of size {sizes}"
    if isinstance(value, Net):
        return "a network"
    return f"the network {value.name}" if isinstance(value, Named) else "a function"


def scalar(value: Value) -> Expr:
    """The number that `value` is. A vector of length 1 counts as its entry."""
    if isinstance(value, Expr) and value.op not in FORMULAS:
        return value
    if isinstance(value, tuple) and len(value) == 1:
        return scalar(value[0])
    advice = ": write ind(...) for its indicator" if isinstance(value, Expr) else ""
    if isinstance(value, Array) and terms.is_size(value.sizes[0]):
        advice = ": write P(x)[0] for a network's first output, or first say that outputs(P) == 1"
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
        if isinstance(value, tuple):
            budget.spend(len(value) // 1024 * 256)
        flat += entries(*value) if isinstance(value, tuple) else [scalar(value)]
        if len(flat) > MAX_LENGTH:
            raise Misuse(f"a vector has at most {MAX_LENGTH:,} entries")
    return flat


def is_vector(value: Value) -> bool:
    return (len(value) != 1 or is_vector(value[0])) if isinstance(value, tuple) else isinstance(value, Array)


def whole_numbers(value: Value) -> list[Expr]:
    """The conditions for each entry of `value` to be an integer."""
    return [make("eq", make("floor", x), x) for x in paced(entries(value))]


def mapped(value: Value, change: Callable[[Expr], Expr]) -> Value:
    """The value with each expression in it changed."""
    if isinstance(value, Array):
        return Array(tuple(map(change, value.sizes)), change(value.body), value.column)
    if isinstance(value, Net):
        return Net(change(value.code), value.outputs and change(value.outputs))
    if isinstance(value, Region):
        parts = {name: getattr(value, name) for name in ("low", "high", "members", "sizes", "listed")}
        changed: dict[str, Any] = {name: mapped(part, change) for name, part in parts.items() if part}
        return replace(value, **changed)
    if not isinstance(value, tuple):
        return change(value) if isinstance(value, Expr) else value
    items = type(value)(mapped(item, change) for item in value)
    if isinstance(items, Pair) and isinstance(value, Pair) and value.region:
        items.region = cast(Region, mapped(value.region, change))
    return items


def terms_of(*values: Value) -> list[Expr]:
    """The expressions in the values."""
    found: list[Expr] = []

    def noted(term: Expr) -> Expr:
        found.append(term)
        return term

    mapped(values, noted)
    return found


def entrywise(function: Callable[..., Expr], *values: Value) -> Value:
    """Apply a function of numbers to vectors of one length, entry by entry. A number pairs with every entry."""
    if {tuple, Pair, Entries}.isdisjoint(map(type, values)):
        return function(*map(scalar, values))
    lengths = list(dict.fromkeys(len(value) for value in values if isinstance(value, tuple) and len(value) != 1)) or [1]
    if len(lengths) > 1:
        raise Misuse(f"a vector of length {lengths[0]} meets a vector of length {lengths[1]}")
    if len({any(map(is_vector, value)) for value in values if isinstance(value, tuple) and len(value) > 1}) > 1:
        raise Misuse("a list of vectors and a vector can be paired in two ways: write [... for v in LIST]")
    columns = [value if isinstance(value, tuple) else (value,) for value in values]
    rows = zip(*(column * lengths[0] if len(column) == 1 else column for column in columns), strict=True)
    kind = Pair if all(isinstance(value, Pair) for value in values if isinstance(value, tuple)) else tuple
    return kind(entrywise(function, *row) for row in paced(rows))


def _shape(value: Value) -> list[int]:
    """The lengths of the vectors in a list of vectors. Empty for anything else."""
    nested = isinstance(value, tuple) and any(map(is_vector, value))
    return [len(entries(row)) for row in value] if nested and isinstance(value, tuple) else []


def compare(relation: str, left: Value, right: Value) -> Expr:
    """Vectors are equal if they have one length and equal entries. An inequality holds entry by entry."""
    if relation in (">", ">="):
        return compare(relation.replace(">", "<"), right, left)
    a, b = entries(left), entries(right)
    if len(a) == len(b) and _shape(left) and _shape(right) and _shape(left) != _shape(right):
        raise Misuse("these lists hold vectors of different lengths: compare concat(...) of each")
    if relation == "!=" and len(a) == len(b) != 1:
        return make("not", compare("==", left, right))
    if relation == "==" and len(a) != len(b) and min(len(a), len(b)) > 1:
        return make("eq", num(len(a)), num(len(b)))
    if relation in ("<", "<="):
        a, b = a * len(b) if len(a) == 1 else a, b * len(a) if len(b) == 1 else b
    if len(a) != len(b):
        raise Misuse(f"the left side is {describe(left)}, and the right side is {describe(right)}")
    op = {"<": "lt", "<=": "le", "==": "eq", "!=": "ne"}[relation]
    return make("and", *(make(op, *pair) for pair in paced(zip(a, b, strict=True))))
