"""Statements: `HYPOTHESIS; HYPOTHESIS => CONCLUSION`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from lark import Tree

from relucheck.base.errors import StatementError
from relucheck.language import arbitrary, arrays, chance, functions, limits, recursion
from relucheck.language.context import Notes, bindable
from relucheck.language.elaborate import CONSTANTS, NUMBER_SETS, Elaborator
from relucheck.language.evident import ONE, ZERO, Known
from relucheck.language.expr import FORMULAS, GENERAL, TRUE, Expr, Named, conjuncts, make, node, num, var, walk
from relucheck.language.given import Given, is_free, premises_of, scope_of
from relucheck.language.networks import reading, terms
from relucheck.language.numbering import renumbered
from relucheck.language.syntax import Syntax, check_unequal, names, spelled, syntax
from relucheck.language.values import (
    Arbitrary,
    Array,
    Function,
    Misuse,
    Net,
    Recursive,
    Region,
    Value,
    condition,
    mapped,
    paced,
    terms_of,
    whole_numbers,
)

MAX_READINGS = 64
_COMMA = "this comma can be read in two ways: write each condition out, with ;"


class Link(NamedTuple):
    """One part of a conclusion, such as one comparison of a chain."""

    text: str
    formula: Expr


@dataclass(frozen=True, eq=False)
class Statement:
    """Wherever every hypothesis is defined and true, every link is defined and true."""

    variables: Mapping[str, str]
    """Each variable's type: "real", "int", "vector", "matrix", "network", or for a name that is called "function",
    "network function", "random" or "recursive". The last is no variable of a witness: the `definitions` fix it."""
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
    signatures: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """What each argument of an arbitrary function is, in the words of `arbitrary.kind`."""
    premises: Mapping[str, str] = field(default_factory=dict)
    """The statements that were given as true, by their names. A proof may use them like lemmas."""
    entrywise: frozenset[str] = frozenset()
    """The arbitrary functions that act on some vector entry by entry."""

    @property
    def is_general(self) -> bool:
        """Whether it has quantifiers, symbolic sizes or anything else from `binders`."""
        if self.sizes or self.has_network_terms or not {"random", "recursive"}.isdisjoint(self.variables.values()):
            return True
        several = any(kinds != arbitrary.ONE_NUMBER for kinds in self.signatures.values())
        return several or bool(self.definitions) or not GENERAL.isdisjoint(self.operations)

    @cached_property
    def has_network_terms(self) -> bool:
        """Whether it speaks of a network whose layers cannot be listed."""
        declared = not {"network", "network function"}.isdisjoint(self.variables.values())
        return (
            declared
            or ("call" in self.operations and terms.occur_in(*self.hypotheses, self.conclusion))
            or terms.occur_in(*self.definitions)
        )

    @cached_property
    def builds_networks(self) -> bool:
        return bool(self.text) and reading.may_build(syntax(self.text))

    @property
    def conclusion(self) -> Expr:
        return make("and", *(link.formula for link in self.links))

    @cached_property
    def operations(self) -> frozenset[str]:
        """The `op` of every node in the statement."""
        return frozenset(part.op for part in walk(*self.hypotheses, self.conclusion))

    def read(self, text: str) -> Value:
        """A further expression or condition in this statement's names, such as a hint.

        A random condition is meant almost surely. A random term holds `chance.OUTCOME`, which the caller must bind.
        """
        check_unequal(text, {name for name, kind in self.variables.items() if kind == "real"}.union(self.vectors))
        known, tree = Known(self.variables, self.sizes, self.hypotheses), syntax(text, "formula")
        notes = Notes(dict(self.signatures), definitions=[*self.definitions], constants={*self.variables})
        notes.given, notes.random = [*self.given.values()], "random" in self.variables.values()
        notes.networks = self.has_network_terms or reading.may_build(tree)
        elaborator = Elaborator(text, self.scope, [0], known=known, notes=notes)
        value = elaborator(tree)
        try:
            limits.check(notes, replace(known, hypotheses=()))
            value = chance.surely(value) if notes.random and isinstance(value, Expr) and value.op in FORMULAS else value
        except Misuse as error:
            raise elaborator.fault(str(error), tree) from None
        return mapped(value, self.as_general) if self.is_general else value

    def as_general(self, expr: Expr) -> Expr:
        """An expression in the form that the rules for general statements take."""
        return renumbered(functions.unrolled(expr) if self.has_network_terms or self.builds_networks else expr)


def parse(text: str, given: Given | None = None) -> Statement:
    """Read a statement. `given` holds the networks and values that it names."""
    return replace(parse_with(text, scope_of(given or {})), premises=premises_of(given or {}))


def parse_with(text: str, values: Mapping[str, Value], lenient: bool = False) -> Statement:
    tree = syntax(text)
    readings, tried, fault = [frozenset[str]()], 0, None
    while readings and (tried := tried + 1) <= MAX_READINGS:
        # A function that meets a vector acts entry by entry if it meets a number too, which may happen only later.
        reader = _Reader(text, values, entrywise := readings.pop(), lenient)
        try:
            statement = reader.statement(tree)
            if entrywise <= reader.notes.on_numbers.keys():
                return statement
        except (StatementError, Misuse) as error:
            candidates = arbitrary.on_vectors(reader.notes)
            certain = [name for name in candidates if name in reader.notes.on_numbers]
            readings += [entrywise | {name} for name in certain or candidates]
            if not certain and (not fault or entrywise <= reader.notes.on_numbers.keys()):
                fault = error if isinstance(error, StatementError) else StatementError(str(error))
        except RecursionError:
            raise StatementError("the statement's functions call each other too deeply") from None
    raise fault or StatementError("apply each arbitrary function to a number before it is applied to a vector")


class _Reader:
    """Reads the items of a statement from left to right. A hypothesis declares the names that are new in it."""

    def __init__(self, text: str, given: Mapping[str, Value], entrywise: frozenset[str], lenient: bool) -> None:
        self.text, self.given, self.scope = text, given, dict(given)
        self.variables: dict[str, str] = {}
        self.vectors: dict[str, int] = {}
        self.listed: set[str] = set()
        """The variables that range over a finite set."""
        self.sizes: dict[str, tuple[Expr, ...]] = {}
        self.hypotheses: list[Expr] = []
        self.known = Known(self.variables, self.sizes, self.hypotheses, guarded=lenient, lenient=lenient)
        self.notes = Notes(dict.fromkeys(entrywise, arbitrary.ONE_NUMBER), given=[*given.values()])
        self.untyped = self.notes.untyped
        self.strict = Elaborator(text, self.scope, [0], known=self.known, notes=self.notes)
        for symbol in dict.fromkeys(_symbols(given.values())):
            if symbol in given or not is_free(symbol):
                raise StatementError(f"{symbol!r:.40} cannot be the name of a symbol here")
            self.variables[symbol], self.scope[symbol] = "real", var(symbol)

    def statement(self, tree: Syntax) -> Statement:
        *before, after = tree.children
        items = [item for part in before for item in self.items(part)]
        typed = (str(part.children[1]) for part in tree.find_data("typed"))
        self.notes.networks = reading.may_build(tree) or any("network" in kind for kind in typed)
        recursive = recursion.announced([item for item in items if item.data == "definition"])
        self.scope.update(
            {name: value for name, value in recursive.items() if name not in (*CONSTANTS, "inf")} | self.scope
        )
        for item in items:
            self.hypotheses += [h for h in conjuncts(*self.hypothesis(item)) if h is not TRUE]
        links = [link for item in self.items(after) for link in self.links(item)]
        for member in recursive.values():
            examples: list[Value] = [ZERO] * (member.arity - 1)
            if member.group.parameters is None and recursion.gives_networks(self.strict, member.group, examples):
                del self.variables[member.name]
            elif member.group.parameters is None:
                recursion.solve(self.strict, member.group, examples)
        limits.check(self.notes, self.known)
        reals = {name for name, kind in self.variables.items() if kind == "real"}
        check_unequal(self.text, reals.union(self.vectors) - self.listed)
        hypotheses, definitions = tuple(self.hypotheses), tuple(self.notes.definitions)
        names = (self.text, self.given, self.scope, self.vectors, self.sizes)
        found = Statement(self.variables, hypotheses, tuple(links), *names, definitions, self.notes.signatures)
        found = replace(found, entrywise=frozenset(self.notes.entrywise))
        if not found.is_general:
            return found
        if self.notes.doubt:
            raise Misuse(self.notes.doubt)
        arbitrary.check(self.notes)
        hypotheses, definitions = (tuple(map(found.as_general, formulas)) for formulas in (hypotheses, definitions))
        numbered = tuple(Link(text, found.as_general(formula)) for text, formula in links)
        return replace(found, hypotheses=hypotheses, links=numbered, definitions=definitions)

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
            return [*map(self._surely, self._hypothesis(item))]
        except Misuse as error:
            raise self.strict.fault(str(error), item) from None

    def _surely(self, formula: Expr) -> Expr:
        return chance.surely(formula) if self.notes.random else formula

    def _hypothesis(self, item: Syntax) -> list[Expr]:
        if item.data == "definition":
            self._define(*item.children)
            return []
        if item.data == "conjunction":
            return [formula for part in item.children for formula in self.hypothesis(part)]
        new: dict[str, str] = {}
        lenient = replace(self.strict, declared=new)
        if item.data == "typed":
            formulas = self._typed(item)
        elif item.data == "member" and item.children[0].data in ("name", "typed"):
            name, *kind = bindable(item.children[0].children[0]), *map(spelled, item.children[0].children[1:])
            region = lenient.region(item.children[1])
            self._enter(new)
            self.listed.update([name] * (region.members is not None))
            formulas = self._member(name, kind[0] if kind else None, region)
        else:
            sides = item.children if item.data == "chain" else []
            typed = [side for side in sides if isinstance(side, Tree) and side.data == "typed"]
            formulas = [formula for side in typed for formula in self._typed(side)]
            plain = [Tree("name", side.children[:1], side.meta) if side in typed else side for side in sides]
            formulas.append(condition(lenient(Tree("chain", plain, item.meta) if typed else item)))
            if len(sides) == 3 and spelled(sides[1]) == "==" and chance.outcomes(*formulas):
                for name in new.keys() & {spelled(side.children[0]) for side in sides[::2] if side.data == "name"}:
                    raise Misuse(f"{name} would be a constant: write {name} := ... to name a random variable")
            used = {spelled(part.children[0]) for part in item.find_data("name")}
            if used and used <= {"e", "pi"} and not typed:
                raise Misuse(f"{min(used)} is a constant: give the variable another name")
        self._enter(new)
        return formulas

    def _member(self, name: str, kind: str | None, region: Region) -> list[Expr]:
        """`x in SET`, where x may be new."""
        if region.networks or (kind and "network" in kind):
            raise Misuse(f"write '{name} network' alone")
        if kind in ("function", "random function"):
            raise Misuse(f"write '{name} {kind}', and then all({name}(t) in ... for t in R) for its values")
        if name not in self.scope and kind != "random" and chance.outcomes(*terms_of(region)):
            raise Misuse(f"the range of {name} is random: declare it with '{name} random' if it is random too")
        region = replace(region, integer=True) if kind == "int" and region.sizes else region
        if kind == "random" or (region.sizes and name not in self.scope):
            sizes = region.sizes or ((num(region.dimension),) if region.dimension else ())
            formulas = [part for size in sizes for part in self.known.missing(size, ONE)]
            if kind == "random":
                self._random(name, sizes)
            else:
                self._declare(name, "vector" if len(sizes) == 1 else "matrix")
                self.scope[name] = arrays.of_code(var(name), sizes)
            self.sizes.update({name: sizes} if region.sizes else {})
            return formulas + arrays.bounds(self.known, self.scope[name], region)
        if name in self.untyped and region.sizes:
            raise Misuse(f"{name} is used before it is declared: put this hypothesis first")
        if isinstance(self.scope.get(name), Array):
            return arrays.bounds(self.known, self.scope[name], region)
        formulas = self._declare(name, "int" if region.integer else kind, region.dimension)
        return formulas + arrays.bounds(self.known, self.scope[name], region, typed=True)

    def _random(self, name: str, sizes: tuple[Expr, ...] = ()) -> None:
        """Declare a random variable. The entries of a random vector or matrix are a family."""
        self._declare(name, "random")
        entry = node("call", (*arrays.SLOTS[: len(sizes)], chance.OUTCOME), name)
        self.scope[name] = arrays.simplest(Array(sizes, entry)) if sizes else entry

    def _enter(self, new: dict[str, str]) -> None:
        for name in new.keys() - self.scope.keys():
            self.untyped.add(name)
        for name in new:
            self.variables.setdefault(name, "real")
            self.scope.setdefault(name, var(name))

    def _typed(self, tree: Syntax) -> list[Expr]:
        name, kind = bindable(tree.children[0]), spelled(tree.children[1])
        if kind == "random":
            self._random(name)
            return []
        if name in self.given and kind in ("network", "network function", "function"):
            if not isinstance(self.given[name], Named | Net if kind == "network" else Function):
                raise Misuse(f"{name} is given, and is no {kind}")
            return []
        if "function" in kind or kind == "network":
            self._check_uncalled(name, tree, tree)
        self.notes.constants.add(name)
        return self._declare(name, kind)

    def _declare(self, name: str, kind: str | None, dimension: int | None = None) -> list[Expr]:
        """Declare a variable. For a name that has a value already, the conditions for it to be of that type."""
        if name in CONSTANTS:
            raise Misuse(f"{name} is a constant: give the variable another name")
        number = kind in (None, "real", "int")
        self.notes.random |= kind in ("random", "random function")
        if isinstance(self.scope.get(name), Recursive):
            raise Misuse(f"{name} has a recursive definition, so it needs no declaration")
        if name in self.untyped and number and dimension is None:
            self.variables[name] = "int" if "int" in (kind, self.variables[name]) else "real"
        elif name in self.untyped or (name in self.scope and not number):
            raise Misuse(f"{name} is used before it is declared: put this hypothesis first")
        elif name in self.scope:
            return whole_numbers(self.scope[name]) if kind == "int" else []
        elif kind in ("function", "random function"):
            self.variables[name], self.scope[name] = kind.split()[0], Arbitrary(name, kind != "function")
        elif kind in ("network", "network function"):
            self.variables[name] = kind
            self.scope[name] = Net(var(name)) if kind == "network" else Arbitrary(name, networks=True)
        elif dimension is None:
            self.variables[name], self.scope[name] = kind or "real", var(name)
        else:
            vector = tuple(var(f"{name}[{i}]") for i in paced(range(dimension)))
            self.variables.update((entry.value, kind or "real") for entry in vector)
            self.vectors[name], self.scope[name] = dimension, vector
        return []

    def _define(self, head: Syntax, body: Syntax) -> None:
        parameters = head.children[1].children if head.data == "call" else []
        if parameters and isinstance(own := self.scope.get(spelled(head.children[0])), recursion.Recurrence):
            recursion.record(own, head, body, self.text, dict(self.scope))
            self.variables[own.name] = "recursive"
            return
        if head.data in ("name", "call") and (name := spelled(head.children[0])) in (*self.scope, *CONSTANTS):
            raise Misuse(f"{name} has a meaning already: define a name once, before its first use")
        if head.data not in ("name", "call") or any(parameter.data != "name" for parameter in parameters):
            raise Misuse("the left of := is a name, a function such as f(x, y), or a step such as w(k + 1)")
        name, bound = bindable(head.children[0]), tuple(bindable(parameter.children[0]) for parameter in parameters)
        if len(set(bound)) < len(bound):
            raise Misuse("the parameters of a function need different names")
        if bound:
            self._check_uncalled(name, head, body)
            if name not in bound and any(call.children[0] == name for call in body.find_data("call")):
                raise Misuse(f"{name} has no base at a fixed integer: {recursion.FORM}")
            self.scope[name] = Function(bound, body, self.text, dict(self.scope))
        else:
            space = (body.children[0] if body.data in ("power", "superscript") else body).children[0]
            numbers = (
                body.data != "call" and isinstance(space, str) and space in NUMBER_SETS and space not in self.scope
            )
            value = self.strict.region(body) if numbers else self.strict(body)
            self.scope[name] = (
                Named(name, value.network) if isinstance(value, Named) and value.name == "network" else value
            )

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
                return [Link(text, self._surely(formula)) for text, formula in self.strict.links(item, concluded=True)]
            formula = self._surely(condition(self.strict(item)))
            return [Link(self.text[item.meta.start_pos : item.meta.end_pos], formula)]
        except Misuse as error:
            raise self.strict.fault(str(error), item) from None


def _shares_bounds(item: Syntax, following: Syntax) -> bool:
    """Whether two items look like `0 <= f(x), g(x) <= 1`, which may put both terms between both bounds."""
    if not item.data == following.data == "chain":
        return False
    sides = (item.children[0], item.children[-1], following.children[0])
    directions = {spelled(item.children[-2])[0], spelled(following.children[1])[0]}
    named = sides[0].data == following.children[-1].data == "name" and sides[1] != sides[2]
    between = named and all(side.data not in ("name", "typed") and any(names(side)) for side in sides[1:])
    return (between or [any(names(side)) for side in sides] == [False, True, True]) and directions in ({"<"}, {">"})


def _symbols(values: Any) -> Iterator[str]:
    """The symbols in given lists and networks. Each is a real variable of the statement."""
    for value in values:
        if isinstance(value, tuple):
            yield from _symbols(value)
        elif isinstance(value, Named):
            yield from (symbol.name for symbol in value.network.symbols)
        elif isinstance(value, Expr) and value.op == "var":
            yield value.value
