"""Statements: `HYPOTHESIS; HYPOTHESIS => CONCLUSION`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from lark import Tree

from relucheck.base.errors import StatementError
from relucheck.language import functions
from relucheck.language.elaborate import CONSTANTS, NUMBER_SETS, Elaborator, bindable, whole_numbers
from relucheck.language.expr import GENERAL, TRUE, Expr, Named, conjuncts, make, node, num, var, walk
from relucheck.language.given import Given, is_free, scope_of
from relucheck.language.syntax import Syntax, check_unequal, names, spelled, syntax
from relucheck.language.values import Arbitrary, Function, Misuse, Unsized, Value, condition, paced, scalar

_COMMA = "this comma can be read in two ways: write each condition out, with ;"


class Link(NamedTuple):
    """One part of a conclusion, such as one comparison of a chain."""

    text: str
    formula: Expr


@dataclass(frozen=True, eq=False)
class Statement:
    """Wherever every hypothesis is defined and true, every link is defined and true."""

    variables: Mapping[str, str]
    """Each variable's type: "real", "int", "vector", "matrix", or for a name that is called "function", "random" or
    "recursive". The last is no variable of a witness, since the `definitions` fix it."""
    hypotheses: tuple[Expr, ...]
    links: tuple[Link, ...]
    text: str = ""
    given: Mapping[str, Value] = field(default_factory=dict)
    scope: Mapping[str, Value] = field(default_factory=dict)
    """What each name stands for: the given values, the definitions and the variables."""
    vectors: Mapping[str, int] = field(default_factory=dict)
    """The length of each vector. Its entries are the variables x[0], x[1], ..."""
    sizes: Mapping[str, tuple[Expr, ...]] = field(default_factory=dict)
    """The symbolic length of each variable of type "vector", and the rows and columns of each "matrix"."""
    definitions: tuple[Expr, ...] = ()
    """The equations of the recursive definitions. Some function meets them, whatever the variables are."""

    @property
    def is_general(self) -> bool:
        """Whether it has quantifiers, symbolic sizes or anything else from `binders`."""
        return bool(self.definitions) or not GENERAL.isdisjoint(self.operations)

    @property
    def conclusion(self) -> Expr:
        return make("and", *(link.formula for link in self.links))

    @cached_property
    def operations(self) -> frozenset[str]:
        """The `op` of every node in the statement."""
        return frozenset(part.op for part in walk(*self.hypotheses, self.conclusion))

    def read(self, text: str) -> Value:
        """A further expression or condition in this statement's names, such as a hint."""
        check_unequal(text, {name for name, kind in self.variables.items() if kind == "real"}.union(self.vectors))
        return Elaborator(text, self.scope, [0])(syntax(text, "formula"))


def parse(text: str, given: Given | None = None) -> Statement:
    """Read a statement. `given` holds the networks and values that it names."""
    *before, after = syntax(text).children
    reader = _Reader(text, scope_of(given or {}))
    try:
        hypotheses = [h for items in before for item in reader.items(items) for h in reader.hypothesis(item)]
        links = [link for item in reader.items(after) for link in reader.links(item)]
    except RecursionError:
        raise StatementError("the statement's functions call each other too deeply") from None
    reals = {name for name, kind in reader.variables.items() if kind == "real"}
    check_unequal(text, reals.union(reader.vectors) - reader.listed)
    kept = tuple(h for h in conjuncts(*hypotheses) if h is not TRUE)
    return Statement(reader.variables, kept, tuple(links), text, reader.given, reader.scope, reader.vectors)


class _Reader:
    """Reads the items of a statement from left to right. A hypothesis declares the names that are new in it."""

    def __init__(self, text: str, given: dict[str, Value]) -> None:
        self.text, self.given, self.scope = text, given, dict(given)
        self.variables: dict[str, str] = {}
        self.vectors: dict[str, int] = {}
        self.untyped: set[str] = set()
        self.listed: set[str] = set()
        """The variables that range over a finite set."""
        self.strict = Elaborator(text, self.scope, [0])
        for symbol in dict.fromkeys(_symbols(given.values())):
            if symbol in given or not is_free(symbol):
                raise StatementError(f"{symbol!r:.40} cannot be the name of a symbol here")
            self.variables[symbol], self.scope[symbol] = "real", var(symbol)

    def items(self, tree: Syntax) -> list[Syntax]:
        """The items, with `x, y >= 0` read as `x >= 0; y >= 0`."""
        items, commas = tree.children[::2], [separator.children[0] == "," for separator in tree.children[1::2]]
        for k in reversed(range(len(commas))):
            item, following = items[k], items[k + 1]
            subject = following if following.data == "typed" else following.children[0]
            if commas[k] and _shares_bounds(item, following):
                raise self.strict.fault(_COMMA, following)
            if not (commas[k] and following.data in ("chain", "member", "typed") and subject.data in ("name", "typed")):
                continue
            if item.data == "name":
                twin = Tree(subject.data, [*item.children, *subject.children[1:]], item.meta)
                rest = following.children[1:]
                items[k] = twin if subject is following else Tree(following.data, [twin, *rest], item.meta)
            elif item.data == following.data == "chain" and item.children[-1].data == "name":
                raise self.strict.fault(_COMMA, following)
        return items

    def hypothesis(self, item: Syntax) -> list[Expr]:
        try:
            return self._hypothesis(item)
        except Misuse as error:
            raise self.strict.fault(str(error), item) from None

    def _hypothesis(self, item: Syntax) -> list[Expr]:
        if item.data == "definition":
            self._define(*item.children)
            return []
        if item.data == "conjunction":
            return [formula for part in item.children for formula in self.hypothesis(part)]
        if length := self._unsized(item):
            return [*whole_numbers(length), make("le", num(1), length)]
        new: dict[str, str] = {}
        lenient = Elaborator(self.text, self.scope, self.strict.steps, new)
        if item.data == "typed":
            formulas = self._typed(item)
        elif item.data == "member" and item.children[0].data in ("name", "typed"):
            name, *kind = bindable(item.children[0].children[0]), *map(spelled, item.children[0].children[1:])
            region = lenient.region(item.children[1])
            self._enter(new)
            self.listed.update([name] * (region.members is not None))
            whole = region.integer or kind == ["int"]
            formulas = self._declare(name, "int" if whole else kind[0] if kind else None, region.dimension)
            formulas += region.bounds(self.scope[name])
        else:
            sides = item.children if item.data == "chain" else []
            typed = [side for side in sides if isinstance(side, Tree) and side.data == "typed"]
            formulas = [formula for side in typed for formula in self._typed(side)]
            plain = [Tree("name", side.children[:1], side.meta) if side in typed else side for side in sides]
            formulas.append(condition(lenient(Tree("chain", plain, item.meta) if typed else item)))
            used = {spelled(part.children[0]) for part in item.find_data("name")}
            if used and used <= {"e", "pi"} and not typed:
                raise Misuse(f"{min(used)} is a constant: give the variable another name")
        self._enter(new)
        return formulas

    def _unsized(self, item: Syntax) -> Expr | None:
        """If the item is `x in R^d` for a symbolic d, declare x and return d."""
        if item.data != "member" or [part.data for part in item.children] != ["name", "power"]:
            return None
        name, (space, power) = bindable(item.children[0].children[0]), item.children[1].children
        if name in self.scope or name in CONSTANTS or space.data != "name" or spelled(space.children[0]) != "R":
            return None
        length = scalar(self.strict(power))
        if length.op == "num" or self.strict.region(space) != NUMBER_SETS["R"]:
            return None
        self.scope[name] = Unsized(node("vector", (length,), name))
        return length

    def _enter(self, new: dict[str, str]) -> None:
        for name in new.keys() - self.scope.keys():
            self.untyped.add(name)
        for name in new:
            self.variables.setdefault(name, "real")
            self.scope.setdefault(name, var(name))

    def _typed(self, tree: Syntax) -> list[Expr]:
        name, kind = bindable(tree.children[0]), spelled(tree.children[1])
        if kind == "function":
            self._check_uncalled(name, tree, tree)
        return self._declare(name, kind)

    def _declare(self, name: str, kind: str | None, dimension: int | None = None) -> list[Expr]:
        """Declare a variable. For a name that has a value already, the conditions for it to be of that type."""
        if name in CONSTANTS:
            raise Misuse(f"{name} is a constant: give the variable another name")
        if name in self.untyped and kind != "function" and dimension is None:
            self.variables[name] = "int" if "int" in (kind, self.variables[name]) else "real"
        elif name in self.untyped or (name in self.scope and kind == "function"):
            raise Misuse(f"{name} is used before it is declared: put this hypothesis first")
        elif name in self.scope:
            return whole_numbers(self.scope[name]) if kind == "int" else []
        elif kind == "function":
            self.variables[name], self.scope[name] = kind, Arbitrary(name)
        elif dimension is None:
            self.variables[name], self.scope[name] = kind or "real", var(name)
        else:
            vector = tuple(var(f"{name}[{i}]") for i in paced(range(dimension)))
            self.variables.update((entry.value, kind or "real") for entry in vector)
            self.vectors[name], self.scope[name] = dimension, vector
        return []

    def _define(self, head: Syntax, body: Syntax) -> None:
        parameters = head.children[1].children if head.data == "call" else []
        if head.data not in ("name", "call") or any(parameter.data != "name" for parameter in parameters):
            raise Misuse("the left of := is a name, or a function such as f(x, y)")
        name, bound = bindable(head.children[0]), tuple(bindable(parameter.children[0]) for parameter in parameters)
        if name in self.scope or name in CONSTANTS:
            raise Misuse(f"{name} has a meaning already: define a name once, before its first use")
        if len(set(bound)) < len(bound):
            raise Misuse("the parameters of a function need different names")
        if bound:
            self._check_uncalled(name, head, body)
            self.scope[name] = Function(bound, body, self.text, dict(self.scope))
        else:
            space = (body.children[0] if body.data in ("power", "superscript") else body).children[0]
            numbers = (
                body.data != "call" and isinstance(space, str) and space in NUMBER_SETS and space not in self.scope
            )
            self.scope[name] = self.strict.region(body) if numbers else self.strict(body)

    def _check_uncalled(self, name: str, head: Syntax, body: Syntax) -> None:
        """A function's name must not have stood for a built-in one in its own body, or before it."""
        if functions.canonical(name) in functions.NAMES:
            for call in syntax(self.text).find_data("call"):
                if call.children[0] == name and head.meta.start_pos != call.meta.start_pos < body.meta.end_pos:
                    raise self.strict.fault(
                        f"{name} is used before it is defined: give the function another name", call
                    )

    def links(self, item: Syntax) -> list[Link]:
        try:
            if item.data == "definition":
                raise Misuse("a definition belongs before =>")
            if item.data == "conjunction":
                return [link for part in item.children for link in self.links(part)]
            if item.data == "chain":
                return [Link(*link) for link in self.strict.links(item)]
            return [Link(self.text[item.meta.start_pos : item.meta.end_pos], condition(self.strict(item)))]
        except Misuse as error:
            raise self.strict.fault(str(error), item) from None


def _shares_bounds(item: Syntax, following: Syntax) -> bool:
    """Whether two items look like `0 <= f(x), g(x) <= 1`, which may put both terms between both bounds."""
    if not item.data == following.data == "chain":
        return False
    sides = (item.children[0], item.children[-1], following.children[0])
    directions = {spelled(item.children[-2])[0], spelled(following.children[1])[0]}
    return [any(names(side)) for side in sides] == [False, True, True] and directions in ({"<"}, {">"})


def _symbols(values: Any) -> Iterator[str]:
    """The symbols in given lists and networks. Each is a real variable of the statement."""
    for value in values:
        if isinstance(value, tuple):
            yield from _symbols(value)
        elif isinstance(value, Named):
            yield from (symbol.name for symbol in value.network.symbols)
        elif isinstance(value, Expr) and value.op == "var":
            yield value.value
