"""From a syntax tree to expressions: names are looked up, and vectors and fixed ranges are written out."""

from collections import ChainMap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches

from flint import fmpq, fmpz
from lark import Tree

from relucheck.base import budget
from relucheck.base.errors import StatementError
from relucheck.language import functions
from relucheck.language.arithmetic import TooLarge
from relucheck.language.expr import FALSE, MEASURES, PI, TRUE, E, Expr, Named, make, node, num, var
from relucheck.language.syntax import SUPERSCRIPTS, Syntax, spelled
from relucheck.language.values import (
    MAX_LENGTH,
    Arbitrary,
    Function,
    Member,
    Misuse,
    Value,
    compare,
    condition,
    describe,
    entries,
    entrywise,
    integer,
    is_vector,
    scalar,
)

CONSTANTS = {"e": E, "pi": PI, "true": TRUE, "false": FALSE, "True": TRUE, "False": FALSE}
INTERVALS = {"square": ("le", "le"), "round": ("lt", "lt"), "left_open": ("lt", "le"), "right_open": ("le", "lt")}
MAX_STEPS = 3_000_000
MAX_HEIGHT = 160


@dataclass(frozen=True)
class Region:
    """A set that a variable ranges over: an interval of reals or integers, a power of one, or listed members."""

    low: Expr | None = None
    high: Expr | None = None
    ends: tuple[str, str] = ("le", "le")
    integer: bool = False
    dimension: int | None = None
    members: tuple[Value, ...] | None = None

    def bounds(self, value: Value) -> list[Expr]:
        """The conditions for `value` to lie in the set, apart from being an integer."""
        if self.members is not None:
            return [make("or", *(compare("==", value, member) for member in self.members))]
        point = entries(value)
        if self.dimension not in (None, len(point)):
            raise Misuse(f"{describe(value)} cannot lie in a set of dimension {self.dimension}")
        pairs = ((op, a, b) for x in point for op, a, b in zip(self.ends, (self.low, x), (x, self.high), strict=True))
        return [make(op, a, b) for op, a, b in pairs if a and b]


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

    def __call__(self, tree: Syntax) -> Value:
        self.steps[0] += 1
        try:
            if self.steps[0] % 1024 == 0:
                budget.spend(5000)
                if self.steps[0] > MAX_STEPS:
                    raise Misuse(f"written out, the statement has more than {MAX_STEPS:,} parts")
            value: Value = getattr(self, "_" + tree.data)(*tree.children)
            if isinstance(value, Expr) and value.height > MAX_HEIGHT:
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
        return entrywise(lambda x: make("exp", exponent) if x is E else x**exponent, base)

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
        return items[ends[0] : ends[1] + 1] if position.data == "span" else items[ends[0]]

    def _round(self, contents: Syntax) -> Value:
        single = len(contents.children) == 1 and contents.children[0].data != "comprehension"
        return self(contents.children[0]) if single else self._square(contents)

    def _square(self, contents: Syntax) -> Value:
        items = tuple(self.arguments(contents))
        entries(items)
        return items

    def _braces(self, contents: Syntax) -> Value:
        raise Misuse("a set can only follow 'in'; use round brackets for grouping")

    _left_open = _right_open = _braces

    def links(self, chain: Syntax) -> Iterator[tuple[str, Expr]]:
        """Each comparison of a chain, with its text."""
        sides, signs = chain.children[::2], [spelled(sign) for sign in chain.children[1::2]]
        if "!=" in signs and len(signs) > 1:
            raise Misuse("!= cannot be part of a chain")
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
            base, dimension = self.region(parts[0]), integer(power, "a dimension")
            if base.members is not None or base.dimension or not 1 <= dimension <= MAX_LENGTH:
                raise Misuse(f"a power needs an interval, R or Z, and a dimension from 1 to {MAX_LENGTH:,}")
            return replace(base, dimension=dimension)
        if kind == "span":
            return Region(self._end(parts[0], "-"), self._end(parts[1], "+"), integer=True)
        if kind in INTERVALS and len(parts[0].children) == 2:
            low, high = parts[0].children
            return Region(self._end(low, "-"), self._end(high, "+"), INTERVALS[kind])
        if kind == "round" and len(parts[0].children) == 1:
            return self.region(parts[0].children[0])
        if kind == "braces":
            return Region(members=tuple(self.arguments(parts[0])))
        name = spelled(parts[0]) if kind == "name" else None
        if name in ("R", "Z") and not isinstance(self.scope.get(name), tuple):
            return Region(integer=name == "Z")
        if name == "N" and not isinstance(self.scope.get(name), tuple):
            raise Misuse("N may or may not hold 0: write 'n int >= 0' or 'n int >= 1'")
        members = None if kind in INTERVALS else self(tree)
        if not isinstance(members, tuple):
            raise Misuse("expected a set, such as R^2, [0, 1], (0, inf), 1..n or {1, 2, 4}")
        return Region(members=members)

    def _end(self, tree: Syntax, side: str) -> Expr | None:
        sign, operand = (spelled(tree.children[0]), tree.children[1]) if tree.data == "sign" else ("+", tree)
        infinite = sign == side and operand.data == "name" and spelled(operand.children[0]) == "inf"
        return None if infinite else scalar(self(tree))

    def _within(self, name: object, value: Value, indices: int = 0) -> "Elaborator":
        scope = ChainMap({spelled(name): value}, self.scope)  # type: ignore[arg-type]
        return Elaborator(self.text, scope, self.steps, self.declared, self.indices + indices)

    def arguments(self, contents: Syntax) -> list[Value]:
        """The values between two brackets, with a comprehension written out."""
        if contents.children[0].data != "comprehension":
            return [self(child) for child in contents.children]
        body, name, where = contents.children[0].children
        members = _members(self.region(where))
        if members is None:
            raise Misuse(f"this needs a fixed, finite range for {name}, of at most {MAX_LENGTH:,} values")
        return [self._within(name, member)(body) for member in members]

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
        if name not in functions.NAMES:
            raise Misuse(self._unknown_function(token))
        if contents.children[0].data == "comprehension" and name in (*MEASURES, "sum", "prod"):
            body, index, where = contents.children[0].children
            region = self.region(where)
            if _members(region) is None or name in ("integral", "lipschitz"):
                return self._binder(name, body, index, region)
            name = {"sup": "max", "inf": "min"}.get(name, name)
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
        return Elaborator(function.text, scope, self.steps, None, self.indices)(function.body)

    def _unknown_function(self, name: str) -> str:
        if name in self.scope or name in CONSTANTS or name in (self.declared or ()):
            return f"{name} is not a function: write {name}*(...) for a product"
        close = get_close_matches(name.lower(), sorted(functions.NAMES), 1, 0.75)
        advice = f"did you mean {close[0]}?" if close else f"a network is passed as --net {name}=FILE"
        return f"unknown function {name}: {advice}"


def whole_numbers(value: Value) -> list[Expr]:
    """The conditions for each entry of `value` to be an integer."""
    return [make("eq", make("floor", x), x) for x in entries(value)]


def _members(region: Region) -> tuple[Value, ...] | None:
    """The members of a fixed, finite set."""
    low, high = region.low, region.high
    if not (region.integer and low and high and low.op == high.op == "num") or region.dimension:
        return region.members
    first, last = int(low.value.ceil()), int(high.value.floor())
    return tuple(map(num, range(first, last + 1))) if last - first < MAX_LENGTH else None
