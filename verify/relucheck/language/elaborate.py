"""From a syntax tree to expressions: names are looked up, and vectors and fixed ranges are written out."""

from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from flint import fmpq, fmpz
from lark import Tree

from relucheck.base import budget
from relucheck.base.errors import StatementError
from relucheck.language import functions
from relucheck.language.arithmetic import TooLarge
from relucheck.language.expr import FALSE, MEASURES, PI, TRUE, E, Expr, Named, make, node, num, var
from relucheck.language.syntax import SUPERSCRIPTS, Syntax, names, spelled, unhidden
from relucheck.language.values import (
    MAX_LENGTH,
    TWO_NUMBERS,
    Arbitrary,
    Function,
    Member,
    Misuse,
    Pair,
    Region,
    Value,
    charged,
    compare,
    condition,
    describe,
    entries,
    entrywise,
    integer,
    is_vector,
    paced,
    scalar,
)

CONSTANTS = {"e": E, "pi": PI, "true": TRUE, "false": FALSE, "True": TRUE, "False": FALSE}
INTERVALS = {"square": ("le", "le"), "round": ("lt", "lt"), "left_open": ("lt", "le"), "right_open": ("le", "lt")}
MAX_STEPS = 3_000_000
MAX_HEIGHT = 160
MAX_TERMS = 2**16
"""A longer sum or product is not written out, unless its terms need a fixed index."""
NUMBER_SETS = {"R": Region(), "Z": Region(integer=True)}


@dataclass
class Elaborator:
    """Gives meaning to the syntax trees of one text, in one scope."""

    text: str
    scope: Mapping[str, Value]
    steps: list[int]
    """How many nodes were visited, in a cell that nested elaborators share."""
    declared: dict[str, str] | None = None
    """Where an unknown name is entered as a new real variable. Without it, an unknown name is an error."""
    indices: int = 0
    bound: frozenset[str] = frozenset()
    """The names that a `for` or a function's parameters bind here."""

    def __call__(self, tree: Syntax) -> Value:
        self.steps[0] += 1
        try:
            if self.steps[0] % 1024 == 0:
                budget.spend(5000)
                if self.steps[0] > MAX_STEPS:
                    raise Misuse(f"written out, the statement has more than {MAX_STEPS:,} parts")
            value: Value = getattr(self, "_" + tree.data)(*tree.children)
            if isinstance(value, Expr) and charged(value).height > MAX_HEIGHT:
                raise Misuse(f"written out, this is nested more than {MAX_HEIGHT} levels deep")
        except (Misuse, TooLarge) as error:
            raise self.fault(str(error), tree) from None
        return value

    def fault(self, message: str, tree: Syntax) -> StatementError:
        return StatementError.at(message, self.text, tree.meta.start_pos)

    def _number(self, token: str) -> Expr:
        digits, _, exponent = token.lower().partition("e")
        whole, _, decimals = digits.partition(".")
        mantissa = num(fmpq(fmpz(whole + decimals), fmpz(10) ** len(decimals)))
        return mantissa * num(10) ** num(fmpz(exponent.lstrip("+"))) if exponent else mantissa

    def _name(self, token: str) -> Value:
        name = spelled(token)
        if token in ("ℝ", "ℤ", "ℕ"):
            return self._numbers(name)
        if "_" in name and name not in self.bound:
            self._check_subscript(name)
        if name in self.scope:
            return self.scope[name]
        if name in CONSTANTS:
            return CONSTANTS[name]
        if name == "inf":
            raise Misuse("infinity can only be the end of an interval, as in x in [0, inf)")
        if self.declared is None:
            raise Misuse(f"{name} is not declared: add a hypothesis such as '{name} real' or '{name} >= 0' before =>")
        self.declared.setdefault(name, "real")
        return var(name)

    def _check_subscript(self, name: str) -> None:
        for index in name.rstrip("'").split("_")[1:]:
            if index in self.bound or (len(index) == 2 and self.bound.issuperset(index)):
                raise Misuse(f"{name} is one name, which does not vary with {index}: an entry of a vector is x[i]")

    def _typed(self, name: str, kind: str) -> Value:
        raise Misuse(f"'{name} {kind}' declares a variable, so it must be a hypothesis of its own")

    def _sum(self, first: Syntax, *rest: Syntax) -> Value:
        terms = [self(first), *(self._sign(sign, term) for sign, term in zip(rest[::2], rest[1::2], strict=True))]
        return entrywise(lambda *xs: make("add", *xs), *terms)

    def _sign(self, sign: object, operand: Syntax) -> Value:
        return self(operand) if sign == "+" else entrywise(Expr.__neg__, self(operand))

    def _product(self, first: Syntax, *rest: Syntax) -> Value:
        factors = [self(first)]
        for sign, factor in zip(rest[::2], rest[1::2], strict=True):
            if spelled(sign) == "*":
                factors.append(self(factor))
            else:
                factors = [entrywise(Expr.__truediv__, self._multiply(factors), scalar(self(factor)))]
        return self._multiply(factors)

    def _multiply(self, factors: list[Value]) -> Value:
        if sum(map(is_vector, factors)) > 1:
            raise Misuse("two vectors cannot be multiplied: dot(x, y) is their inner product")
        return entrywise(lambda *xs: make("mul", *xs), *factors)

    def _power(self, base: Syntax, exponent: Syntax) -> Value:
        return self._raised(self(base), scalar(self(exponent)))

    def _superscript(self, base: Syntax, digits: str) -> Value:
        return self._raised(self(base), num(fmpz(digits.translate(SUPERSCRIPTS))))

    def _raised(self, base: Value, exponent: Expr) -> Value:
        if isinstance(base, Region):
            return base.power(exponent)
        value = entrywise(lambda x: make("exp", exponent) if x is E else x**exponent, base)
        if isinstance(base, Pair) and isinstance(value, Pair) and base.region:
            with suppress(Misuse):
                value.region = base.region.power(exponent)
        return value

    def _factorial(self, operand: Syntax) -> Value:
        return functions.builtin("factorial", [self(operand)])

    def _floor(self, operand: Syntax) -> Value:
        return functions.builtin("floor", [self(operand)])

    def _ceil(self, operand: Syntax) -> Value:
        return functions.builtin("ceil", [self(operand)])

    def _bars(self, operand: Syntax) -> Value:
        value = self(operand)
        if is_vector(value):
            raise Misuse("bars are for numbers: write norm1, norm2 or norminf for a norm, and abs for each entry")
        return make("abs", scalar(value))

    def _entry(self, vector: Syntax, position: Syntax) -> Value:
        value = self(vector)
        items = value if isinstance(value, tuple) else (scalar(value),)
        ends = [
            integer(self(end), "an index") for end in (position.children if position.data == "span" else [position])
        ]
        for k in ends:
            if not 0 <= k < len(items):
                raise Misuse(f"{describe(value)} has no entry {k}: entries count from 0")
        if ends[0] > ends[-1] + 1:
            raise Misuse("a slice runs upwards")
        return items[ends[0] : ends[1] + 1] if position.data == "span" else items[ends[0]]

    def _round(self, contents: Syntax) -> Value:
        single = len(contents.children) == 1 and contents.children[0].data != "comprehension"
        return self(contents.children[0]) if single else self._list("round", contents)

    def _square(self, contents: Syntax) -> Value:
        return self._list("square", contents)

    def _list(self, brackets: str, contents: Syntax) -> Value:
        if len(contents.children) == 2 and any(map(_infinity, contents.children)):
            return self._interval(brackets, contents)
        items = tuple(self.arguments(contents))
        entries(items)
        if len(contents.children) != 2 or any(map(is_vector, items)):
            return items
        pair = Pair(items)
        pair.region = Region(scalar(items[0]), scalar(items[1]), INTERVALS[brackets])
        return pair

    def _left_open(self, contents: Syntax) -> Value:
        return self._interval("left_open", contents)

    def _right_open(self, contents: Syntax) -> Value:
        return self._interval("right_open", contents)

    def _interval(self, brackets: str, contents: Syntax) -> Region:
        if len(contents.children) != 2:
            raise Misuse("an interval has two ends, as in [0, 1)")
        return Region(self._end(contents.children[0], "-"), self._end(contents.children[1], "+"), INTERVALS[brackets])

    def _span(self, first: Syntax, last: Syntax) -> Region:
        low = self._end(first, "-")
        if low and low.op == "num" and low.value.q != 1 and not any(names(first)):
            raise Misuse("a..b holds the whole numbers from a to b: begin it at a whole number")
        return Region(low, self._end(last, "+"), integer=True)

    def _end(self, tree: Syntax, side: str) -> Expr | None:
        return None if _infinity(tree) == side else scalar(self(tree))

    def _braces(self, contents: Syntax) -> Region:
        return Region(members=tuple(self.arguments(contents)))

    def _numbers(self, name: str) -> Region:
        if name not in NUMBER_SETS:
            raise Misuse("N may or may not hold 0: write 'n int >= 0' or 'n int >= 1'")
        return NUMBER_SETS[name]

    def links(self, chain: Syntax) -> Iterator[tuple[str, Expr]]:
        """Each comparison of a chain, with its text."""
        sides, signs = chain.children[::2], [spelled(sign) for sign in chain.children[1::2]]
        if "!=" in signs and len(signs) > 1:
            raise Misuse("!= cannot be part of a chain")
        for side, sign in zip(sides[1:], chain.children[3::2], strict=False):
            if side.data == "sum" and any(_begins_line(token, sign, self.text) for token in side.children[1::2]):
                raise self.fault("this line break can be read in two ways: write ; between conditions", side)
        values = [self(side) for side in sides]
        for k, sign in enumerate(signs):
            text = self.text[sides[k].meta.start_pos : sides[k + 1].meta.end_pos]
            yield text, compare(sign, values[k], values[k + 1])

    def _chain(self, *parts: Syntax) -> Value:
        return make("and", *(link for _, link in self.links(Tree("chain", list(parts)))))

    def _conjunction(self, *parts: Syntax) -> Value:
        return make("and", *(condition(self(part)) for part in parts))

    def _disjunction(self, *parts: Syntax) -> Value:
        return make("or", *(condition(self(part)) for part in parts))

    def _denial(self, part: Syntax) -> Value:
        return make("not", condition(self(part)))

    def _member(self, element: Syntax, where: Syntax) -> Value:
        value, region = self(element), self.region(where)
        return make("and", *(whole_numbers(value) if region.integer else []), *region.bounds(value))

    def region(self, tree: Syntax) -> Region:
        """The set that follows `in`."""
        kind, parts = tree.data, tree.children
        if kind in ("power", "superscript"):
            power = self(parts[1]) if kind == "power" else num(fmpz(str(parts[1]).translate(SUPERSCRIPTS)))
            return self.region(parts[0]).power(power)
        if kind == "round" and [part.data == "comprehension" for part in parts[0].children] == [False]:
            return self.region(parts[0].children[0])
        name = str(parts[0]) if kind == "name" else ""
        if name in ("R", "Z", "N") and not isinstance(self.scope.get(name), tuple | Region):
            return self._numbers(name)
        value = self(tree)
        if isinstance(value, Pair) and not value.region:
            raise Misuse(TWO_NUMBERS)
        if isinstance(found := value.region if isinstance(value, Pair) else value, Region):
            return found
        if not isinstance(value, tuple) or kind in INTERVALS:
            raise Misuse("expected a set, such as R^2, [0, 1], (0, inf), 1..n or {1, 2, 4}")
        return Region(members=value, from_list=True)

    def _within(self, token: object, value: Value, indices: int = 0) -> "Elaborator":
        name = bindable(token)
        scope = ChainMap({name: value}, self.scope)  # type: ignore[arg-type]
        return Elaborator(self.text, scope, self.steps, self.declared, self.indices + indices, self.bound | {name})

    def arguments(self, contents: Syntax) -> list[Value]:
        """The values between two brackets, with a comprehension written out."""
        if contents.children[0].data != "comprehension":
            return [self(child) for child in contents.children]
        body, name, where = contents.children[0].children
        return self._written_out(body, name, self.region(where))

    def _written_out(self, body: Syntax, name: object, region: Region) -> list[Value]:
        span = _fixed(region)
        members: Iterable[Value] | None = region.members if span is None else map(num, span)
        if members is None:
            raise Misuse(f"this needs a fixed, finite range for {name}, of at most {MAX_LENGTH:,} values")
        return [self._within(name, member)(body) for member in paced(members)]

    def _over(self, op: str, body: Syntax, name: object, where: Syntax) -> Value:
        """A sum, product, supremum or the like. It is written out if its range is fixed and not too long."""
        region = self.region(where).as_set() if op in MEASURES else self.region(where)
        span = _fixed(region)
        if op in ("integral", "lipschitz") or (span is None and region.members is None):
            return self._binder(op, body, name, region)
        if op not in MEASURES and len(span or ()) > MAX_TERMS:
            with suppress(StatementError):
                return self._binder(op, body, name, region)
        return functions.builtin({"sup": "max", "inf": "min"}.get(op, op), self._written_out(body, name, region))

    def _binder(self, op: str, body: Syntax, name: object, region: Region) -> Expr:
        if not (region.low and region.high) or region.ends != ("le", "le") or region.integer == (op in MEASURES):
            wanted = "a closed box, such as [0, 1]^2" if op in MEASURES else "a range of integers, such as 1..n"
            raise Misuse(f"{op} needs {wanted}")
        if region.dimension and op not in MEASURES:
            raise Misuse(f"{op} runs over one index: nest it for more")
        indices = tuple(node("index", (), self.indices + k) for k in range(region.dimension or 1))
        inner = self._within(name, indices if region.dimension else indices[0], len(indices))
        return node(op, (scalar(inner(body)), *(node("range", (i, region.low, region.high)) for i in indices)))

    def _call(self, token: str, contents: Syntax) -> Value:
        own, name = self.scope.get(spelled(token)), functions.canonical(token)
        if isinstance(own, Member):
            return functions.applied(own, self.arguments(contents))
        if isinstance(own, Named | Function | Arbitrary):
            return self._apply(own, self.arguments(contents))
        if name not in functions.NAMES or self._hides(spelled(token), contents):
            raise Misuse(self._unknown_function(token))
        if contents.children[0].data == "comprehension" and name in (*MEASURES, "sum", "prod"):
            return self._over(name, *contents.children[0].children)
        if contents.children[0].data == "comprehension" and name in ("all", "any", "max", "min"):
            self.region(contents.children[0].children[2]).as_set()
        if name in MEASURES:
            raise Misuse(f"write {name}(EXPRESSION for x in BOX)")
        args = self.arguments(contents)
        if name in ("all", "any"):
            return make("and" if name == "all" else "or", *map(condition, args))
        if name == "realize":
            if len(args) < 3 or not isinstance(args[1], Function | Arbitrary):
                raise Misuse("write realize(N, a, x), after 'a function' or 'a(t) := ...'")
            return functions.realize(args[0], entries(*args[2:]), lambda z: self._apply(args[1], [z]))
        return functions.builtin(name, args)

    def _hides(self, name: str, contents: Syntax) -> bool:
        """A variable hides the built-in function of its name, except in `depth(N)`, which has no other reading."""
        if name not in self.scope and name not in (self.declared or ()):
            return False
        first = contents.children[0]
        return first.data == "comprehension" or not isinstance(self(first), Named | Member)

    def _apply(self, function: Value, args: list[Value]) -> Value:
        if isinstance(function, Arbitrary):
            if len(args) != 1:
                raise Misuse(f"{function.name} takes 1 argument, got {len(args)}")
            return entrywise(lambda x: node("call", (x,), function.name), args[0])
        if not isinstance(function, Function):
            return functions.realize(function, entries(*args))
        if len(args) != len(function.parameters):
            raise Misuse(f"this function takes {len(function.parameters)} argument(s), got {len(args)}")
        scope = ChainMap(dict(zip(function.parameters, args, strict=True)), function.scope)  # type: ignore[arg-type]
        bound = frozenset(function.parameters)
        return Elaborator(function.text, scope, self.steps, None, self.indices, bound)(function.body)

    def _unknown_function(self, name: str) -> str:
        if name in self.scope or name in CONSTANTS or name in (self.declared or ()):
            other = unhidden(name, {name})
            advice = f", and {other}(...) for the built-in function" * (functions.canonical(other) in functions.NAMES)
            return f"{name} is not a function: write {name}*(...) for a product{advice}"
        close = get_close_matches(name.lower(), sorted(functions.NAMES), 1, 0.75)
        advice = f"did you mean {close[0]}?" if close else f"a network is passed as --net {name}=FILE"
        return f"unknown function {name}: {advice}"


def whole_numbers(value: Value) -> list[Expr]:
    """The conditions for each entry of `value` to be an integer."""
    return [make("eq", make("floor", x), x) for x in paced(entries(value))]


def bindable(token: object) -> str:
    """The name of an index or a parameter. It may hide any other name, but not infinity or a set of numbers."""
    if spelled(token) == "inf" or token in ("ℝ", "ℤ", "ℕ"):
        raise Misuse(f"{token} is a constant: give the variable another name")
    return spelled(token)


def _begins_line(sign: Any, relation: Any, text: str) -> bool:
    """Whether a line such as `-x <= 1` begins at the sign, which may then be a condition of its own."""
    alone = sign.line == relation.line > 1 and not text[sign.start_pos - sign.column + 1 : sign.start_pos].strip()
    return bool(alone and not text[sign.end_pos].isspace())


def _infinity(tree: Syntax) -> str | None:
    """The sign of `inf` or `-inf`."""
    sign, operand = (spelled(tree.children[0]), tree.children[1]) if tree.data == "sign" else ("+", tree)
    return sign if operand.data == "name" and spelled(operand.children[0]) == "inf" else None


def _fixed(region: Region) -> range | None:
    """A range of integers that is short enough to be written out."""
    low, high = region.low, region.high
    if not (region.integer and low and high and low.op == high.op == "num") or region.dimension:
        return None
    first, last = int(low.value.ceil()), int(high.value.floor())
    return range(first, last + 1) if last - first < MAX_LENGTH else None
