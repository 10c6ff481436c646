"""From a syntax tree to expressions: names are looked up, and vectors and fixed ranges are written out."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from flint import fmpq, fmpz
from lark import Tree

from relucheck.language import advice, arbitrary, arrays, chance, functions, limits, ranges, recursion
from relucheck.language.context import Context, infinity
from relucheck.language.evident import ZERO, shifted
from relucheck.language.expr import FALSE, MEASURES, PI, TRUE, E, Expr, Named, make, node, num, var, variables, walk
from relucheck.language.networks import calculus, forms, reading
from relucheck.language.syntax import SUPERSCRIPTS, Syntax, names, spelled
from relucheck.language.values import (
    TWO_NUMBERS,
    Arbitrary,
    Array,
    Entries,
    Function,
    Misuse,
    Net,
    Pair,
    Recursive,
    Region,
    Value,
    condition,
    describe,
    entries,
    integer,
    is_vector,
    scalar,
    terms_of,
)

CONSTANTS = {"e": E, "pi": PI, "true": TRUE, "false": FALSE, "True": TRUE, "False": FALSE}
INTERVALS = {"square": ("le", "le"), "round": ("lt", "lt"), "left_open": ("lt", "le"), "right_open": ("le", "lt")}
NUMBER_SETS = {"R": Region(), "Z": Region(integer=True)}


class Elaborator(Context):
    def _entrywise(self, function: Callable[..., Expr], *operands: Value) -> Value:
        return arrays.entrywise(self.known, function, *operands)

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
            return self.scope[name] if name in self.bound else self._outer(name, self.scope[name])
        if name in CONSTANTS:
            return CONSTANTS[name]
        if name == "inf":
            raise Misuse("infinity can only be the end of an interval, as in x in [0, inf)")
        if self.declared is None:
            raise Misuse(f"{name} is not declared: add a hypothesis such as '{name} real' or '{name} >= 0' before =>")
        self.declared.setdefault(name, "real")
        return var(name)

    def _outer(self, name: str, value: Value, args: Sequence[Value] = ()) -> Value:
        """The value of a definition. It does not vary with an index or a parameter that hides a variable in it."""
        known = self.known.variables
        if hiding := {x for x in self.bound if x in known or f"{x}[0]" in known}:
            own = isinstance(self.scope[name], Recursive)
            equations = (h for h in self.notes.definitions if own and any(p.value == name for p in walk(h)))
            held = set(variables(*terms_of(value), *equations)).difference(variables(*terms_of(*args)))
            for x in sorted(hiding.intersection(variable.partition("[")[0] for variable in held))[:1]:
                self.notes.doubt = (
                    f"{name} depends on the variable {x}, and not on the {x} that hides it: give one of them another "
                    f"name, or make {x} a parameter of {name}"
                )
        return value

    def _check_subscript(self, name: str) -> None:
        for index in name.rstrip("'").split("_")[1:]:
            counters = len(index) <= 3 and self.bound.union("ijk0123456789").issuperset(index)
            if index in self.bound or (counters and not self.bound.isdisjoint(index)):
                raise Misuse(f"{name} is one name, which does not vary with {index}: an entry of a vector is x[i]")

    def _typed(self, name: str, kind: str) -> Value:
        raise Misuse(f"'{name} {kind}' declares a variable, so it must be a hypothesis of its own")

    def _sum(self, first: Syntax, *rest: Syntax) -> Value:
        terms = [self(first), *(self._sign(sign, term) for sign, term in zip(rest[::2], rest[1::2], strict=True))]
        for term in terms if any(map(is_vector, terms)) else ():
            if isinstance(term, Expr) and (doubt := advice.summand(term, self.declared or (), self.known.variables)):
                if arrays.among(*terms):
                    raise Misuse(doubt)
                self.notes.doubt = doubt
        return self._entrywise(lambda *xs: make("add", *xs), *terms)

    def _sign(self, sign: object, operand: Syntax) -> Value:
        return self(operand) if sign == "+" else self._entrywise(Expr.__neg__, self(operand))

    def _product(self, first: Syntax, *rest: Syntax) -> Value:
        factors = [self(first)]
        for sign, factor in zip(rest[::2], rest[1::2], strict=True):
            if spelled(sign) == "*":
                factors.append(self(factor))
            elif sign == "@":
                factors = [arrays.product(self.known, self._multiply(factors), self(factor))]
            else:
                factors = [self._entrywise(Expr.__truediv__, self._multiply(factors), scalar(self(factor)))]
        return self._multiply(factors)

    def _multiply(self, factors: list[Value]) -> Value:
        if sum(map(is_vector, factors)) > 1:
            raise Misuse("two vectors cannot be multiplied: dot(x, y) is their inner product, and @ is for matrices")
        return self._entrywise(lambda *xs: make("mul", *xs), *factors)

    def _power(self, base: Syntax, exponent: Syntax) -> Value:
        value, power = self(base), self(exponent)
        if is_vector(power) and (region := value.region if isinstance(value, Pair) else value):
            return region.power(power) if isinstance(region, Region) else scalar(power)
        return self._raised(value, scalar(power))

    def _superscript(self, base: Syntax, digits: str) -> Value:
        return self._raised(self(base), num(fmpz(digits.translate(SUPERSCRIPTS))))

    def _raised(self, base: Value, exponent: Expr) -> Value:
        if isinstance(base, Region):
            return base.power(exponent)
        if isinstance(base, Array) and len(base.sizes) == 2:
            raise Misuse("a power of a matrix can be read in two ways: write W @ W, or pow(W, 2) for each entry")
        value = self._entrywise(lambda x: make("exp", exponent) if x is E else x**exponent, base)
        if isinstance(base, Pair) and isinstance(value, Pair) and base.region:
            with suppress(Misuse):
                value.region = base.region.power(exponent)
        return value

    def _factorial(self, operand: Syntax) -> Value:
        return arrays.builtin(self.known, "factorial", [self(operand)])

    def _floor(self, operand: Syntax) -> Value:
        return arrays.builtin(self.known, "floor", [self(operand)])

    def _ceil(self, operand: Syntax) -> Value:
        return arrays.builtin(self.known, "ceil", [self(operand)])

    def _bars(self, operand: Syntax) -> Value:
        value = self(operand)
        if is_vector(value):
            raise Misuse("bars are for numbers: write norm1, norm2 or norminf for a norm, and abs for each entry")
        return make("abs", scalar(value))

    def _entry(self, vector: Syntax, *positions: Syntax) -> Value:
        if vector.data == "name":
            advice.check_indexed(str(vector.children[0]), self.scope)
        value = self(vector)
        if len(positions) == 2 and any(position.data == "span" for position in positions):
            raise Misuse("W[i, j] is one entry: W[i] is a row, and transpose(W)[j] a column")
        for position in positions:
            if len(positions) == 2 and not isinstance(value, tuple | Array):
                raise Misuse(f"two positions need a matrix, and this is {describe(self(vector))}")
            value = self._at(value, position)
        return value

    def _at(self, value: Value, position: Syntax) -> Value:
        places = [scalar(self(end)) for end in (position.children if position.data == "span" else [position])]
        if isinstance(value, Array) or not places[0].op == places[-1].op == "num":
            if not isinstance(value, tuple | Array):
                raise Misuse(advice.no_entries(value))
            self.notes.choices += isinstance(value, tuple)
            return arrays.part(self.known, value, *places) if places[1:] else arrays.entry(self.known, value, *places)
        items = value if isinstance(value, tuple) else (scalar(value),)
        ends = [integer(place, "an index") for place in places]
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
        if len(contents.children) == 2 and any(map(infinity, contents.children)):
            return self._interval(brackets, contents)
        if (written := self._written(contents)) is None:
            return self._unwritten(contents.children[0])
        if arrays.among(*(items := tuple(written))):
            return arrays.lifted(self.known, items)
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
        high = self._end(last, "+")
        for tree, end in ((first, low), (last, high)):
            ops = {part.op for part in walk(end)} if end else set()
            decimal = any("." in str(number.children[0]) for number in tree.find_data("number")) and not any(
                names(tree)
            )
            if decimal or (ops & {"pi", "e"} and ops.isdisjoint({"var", "index", "call", "floor", "ceil"})):
                raise Misuse("a..b holds the whole numbers from a to b: write [a, b] for an interval")
        return Region(low, high, integer=True)

    def _end(self, tree: Syntax, side: str) -> Expr | None:
        return None if infinity(tree) == side else scalar(self(tree))

    def _braces(self, contents: Syntax) -> Region:
        if (members := self._written(contents)) is None:
            raise Misuse("braces need a fixed, finite range: put the 'for' into the sum or the quantifier itself")
        return Region(members=tuple(members))

    def _numbers(self, name: str) -> Region:
        if name not in NUMBER_SETS:
            raise Misuse("N may or may not hold 0: write 'n int >= 0' or 'n int >= 1'")
        return NUMBER_SETS[name]

    def links(self, chain: Syntax, concluded: bool = False) -> Iterator[tuple[str, Expr]]:
        """Each comparison of a chain, with its text. If `concluded`, they are whole links of the conclusion."""
        sides, signs = chain.children[::2], [spelled(sign) for sign in chain.children[1::2]]
        if "!=" in signs and len(signs) > 1:
            raise Misuse("!= cannot be part of a chain")
        if not concluded and {"<~", ">~"}.intersection(signs):
            raise Misuse(advice.DOMINATED)
        for side, sign in zip(sides[1:], chain.children[3::2], strict=False):
            if side.data == "sum" and any(_begins_line(token, sign, self.text) for token in side.children[1::2]):
                raise self.fault("this line break can be read in two ways: write ; between conditions", side)
        values = [self(side) for side in sides]
        for k, sign in enumerate(signs):
            text = self.text[sides[k].meta.start_pos : sides[k + 1].meta.end_pos]
            if "~" in sign:
                yield text, node("dominated", tuple(map(scalar, values[k : k + 2]))[:: 1 if sign == "<~" else -1])
            elif sign in ("==", "!=") and any(map(forms.is_network, values[k : k + 2])):
                same = calculus.equal(self.known, values[k], values[k + 1])
                yield text, same if sign == "==" else make("not", same)
            else:
                yield text, arrays.compare(self.known, sign, values[k], values[k + 1])

    def _chain(self, *parts: Syntax) -> Value:
        return make("and", *(link for _, link in self.links(Tree("chain", list(parts)))))

    def _conjunction(self, *parts: Syntax) -> Value:
        return self._joined("and", *parts)

    def _disjunction(self, *parts: Syntax) -> Value:
        return self._joined("or", *parts)

    def _joined(self, op: str, first: Syntax, *rest: Syntax) -> Expr:
        later = replace(self, known=self.known.after_condition)
        return make(op, condition(self(first)), *(condition(later(part)) for part in rest))

    def _denial(self, part: Syntax) -> Value:
        return make("not", condition(self(part)))

    def _member(self, element: Syntax, where: Syntax) -> Value:
        return make("and", *arrays.bounds(self.known, self(element), self.region(where)))

    def region(self, tree: Syntax) -> Region:
        kind, parts = tree.data, tree.children
        if kind in ("power", "superscript"):
            power = self(parts[1]) if kind == "power" else num(fmpz(str(parts[1]).translate(SUPERSCRIPTS)))
            return self.region(parts[0]).power(power)
        if kind == "round" and [part.data == "comprehension" for part in parts[0].children] == [False]:
            return self.region(parts[0].children[0])
        name = str(parts[0]) if kind == "name" else ""
        if name in ("R", "Z", "N") and not isinstance(self.scope.get(name), tuple | Region | Array):
            return self._numbers(name)
        if name == "networks" and name not in self.scope:
            return Region(networks=True)
        value = self(tree)
        if isinstance(value, Pair) and not value.region:
            raise Misuse(TWO_NUMBERS)
        if isinstance(found := value.region if isinstance(value, Pair) else value, Region):
            return found
        if isinstance(value, Array) and kind not in INTERVALS:
            return Region(ZERO, shifted(value.sizes[0], -1), integer=True, listed=value)
        if not isinstance(value, tuple) or kind in INTERVALS:
            raise Misuse("expected a set, such as R^2, [0, 1], (0, inf), 1..n or {1, 2, 4}")
        computed = (
            kind == "call" and spelled(parts[0]) not in self.scope
        )  # Such as weights(N, 1), which is no interval.
        return Region(members=value, from_list=not computed, loops=isinstance(value, Entries))

    def _written(self, contents: Syntax) -> list[Value] | None:
        """The values between two brackets, or None for a comprehension that cannot be written out."""
        if (first := contents.children[0]).data != "comprehension":
            return [self(child) for child in contents.children]
        return ranges.written_out(self, first.children[0], ranges.clauses_of(first))

    def _unwritten(self, comprehension: Syntax) -> Value:
        return ranges.listed(self, comprehension.children[0], ranges.clauses_of(comprehension))

    def arguments(self, contents: Syntax) -> list[Value]:
        """The arguments of a call. A comprehension of symbolic length is one vector."""
        written = self._written(contents)
        return [self._unwritten(contents.children[0])] if written is None else written

    def _applied(self, token: str, contents: Syntax, inputs: Syntax) -> Value:
        if not forms.is_network(network := self._call(token, contents)):
            raise Misuse(f"{token}(...) is {describe(network)}: write * between factors, and ; between hypotheses")
        return reading.applied(self, network, self.arguments(inputs))

    def _call(self, token: str, contents: Syntax) -> Value:
        own, name, first = self.scope.get(spelled(token)), functions.canonical(token), contents.children[0]
        if isinstance(own, Named | Net | Function | Arbitrary | Recursive):
            args = self.arguments(contents)
            return self._outer(spelled(token), self._apply(own, args), args)
        if (construction := reading.defined_in_prelude(self, name)) and not self._hides(spelled(token), contents):
            return self._apply(construction, self.arguments(contents))
        if name not in functions.NAMES or self._hides(spelled(token), contents):
            taken = token in self.scope or token in CONSTANTS or token in (self.declared or ())
            raise Misuse(advice.no_function(token, self.known.variables) if taken else advice.unknown_function(token))
        if first.data == "comprehension" and name in ranges.OVER:
            return ranges.over(self, name, first.children[0], ranges.clauses_of(first))
        if reading.is_over_range(self, name, first):
            return calculus.over_range(self, name, first.children[0], ranges.clauses_of(first))
        if name == "ifelse":
            return reading.ifelse(self, contents.children)
        if name in MEASURES:
            raise Misuse(f"write {name}(EXPRESSION for x in SET)")
        if name in ("limit", "derivative"):
            return (limits.limit if name == "limit" else limits.derivative)(self, contents.children)
        if name == "independent":
            return chance.independent(self, contents)
        if name == "norm" and len(contents.children) == 2 and infinity(contents.children[1]) == "+":
            name, args = "norminf", [self(first)]
        else:
            args = self.arguments(contents)
        if first.data == "comprehension" and name == "from_layers" and args:
            return calculus.from_single_layers(self.known, args)
        if first.data != "comprehension":
            advice.check_reduced(name, args, self.known.variables)
            if name.startswith("norm") and isinstance(args[0], Expr) and (len(args) == 1 or name == "norm"):
                self.notes.doubt = advice.ONE_NUMBER.format(name)
        if token in advice.MEANT and not any(map(forms.is_network, args)):
            raise Misuse(advice.unknown_function(token))
        return self._built_in(name, args)

    def _built_in(self, name: str, args: list[Value]) -> Value:
        if name in ("all", "any"):
            return make("and" if name == "all" else "or", *map(condition, args))
        if name in chance.MOMENTS:
            return chance.moment(self, name, args)
        if (value := reading.built_in(self, name, args, self._apply)) is not None:
            return value
        return arrays.builtin(self.known, name, args)

    def _hides(self, name: str, contents: Syntax) -> bool:
        """A variable hides the built-in function of its name, except in `depth(N)`, which has no other reading."""
        if name not in self.scope and name not in (self.declared or ()):
            return False
        first = contents.children[0]
        return first.data == "comprehension" or not forms.is_network(self(first))

    def _apply(self, function: Value, args: list[Value]) -> Value:
        if isinstance(function, Arbitrary):
            return arbitrary.applied(self, function, args)
        if isinstance(function, recursion.Recurrence):
            return recursion.applied(self, function, args)
        if not isinstance(function, Function):
            return reading.applied(self, function, args)
        if len(args) != len(function.parameters):
            raise Misuse(f"this function takes {len(function.parameters)} argument(s), got {len(args)}")
        if self.notes.random:
            return chance.called(lambda marked: self.inside(function, marked)(function.body), args)
        return self.inside(function, args)(function.body)


def _begins_line(sign: Any, relation: Any, text: str) -> bool:
    """Whether a line such as `-x <= 1` begins at the sign, which may then be a condition of its own."""
    alone = sign.line == relation.line > 1 and not text[sign.start_pos - sign.column + 1 : sign.start_pos].strip()
    return bool(alone and not text[sign.end_pos].isspace())
