"""A statement with a witness put in. What has become finite is written out, and what has become a number is computed.

`Instance.of` keeps the value of an expression wherever that is defined. It need not keep it undefined elsewhere, since
a function may ignore its argument. So conditions of definedness are formed first, and are then put through it too.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import count
from math import prod
from typing import Any, NamedTuple

from flint import fmpq

from relucheck.base import budget
from relucheck.kernel.arithmetic.evaluate import Evaluator
from relucheck.kernel.rules.model import witness as witnesses
from relucheck.kernel.rules.model.witness import Value
from relucheck.kernel.verdicts import Refusal, Undecided
from relucheck.language import Expr, Link, Statement
from relucheck.language.arithmetic import RELATIONS, Undefined
from relucheck.language.binders import bare, quantified
from relucheck.language.domains import defined, whole
from relucheck.language.expr import BINDERS, FALSE, TRUE, conjuncts, free_indices, make, node, num, rebuild, var, walk
from relucheck.language.operations import OPERATIONS

MAX_WRITTEN = 5000
"""A longer range is left as it is."""
MAX_INDEPENDENT = 20
_JOINED = {"sum": "add", "prod": "mul", "maximum": "max", "all": "and", "any": "or"}
_COMPUTED = {*OPERATIONS, "num"}

Scope = Mapping[Expr, Value]
"""The value of each index."""


class Equation(NamedTuple):
    """A case of a recursive definition: where the guards hold, the entry of the call at these positions is `right`."""

    call: Expr
    positions: tuple[Expr, ...]
    right: Expr
    guards: tuple[Expr, ...]


def peeled(term: Expr) -> tuple[Expr, tuple[Expr, ...]]:
    """W and (i, j) for W[i, j]."""
    base, positions = peeled(term.args[0]) if term.op == "entry" else (term, ())
    return base, positions + term.args[1:] * (term.op == "entry")


def equations(formula: Expr, guards: tuple[Expr, ...] = ()) -> Iterator[Equation]:
    """Those that follow from a formula."""
    if formula.op == "and":
        yield from (equation for part in formula.args for equation in equations(part, guards))
    elif formula.op == "or" and len(formula.args) == 2:
        yield from equations(formula.args[1], (*guards, make("not", formula.args[0])))
    elif formula.op == "all":
        (body, guard), integers = formula.args[0].args, [s.args[0] for s in formula.args[1:] if s.value == "int"]
        yield from equations(body, (*guards, *map(whole, integers), guard))
    elif formula.op == "eq" and peeled(formula.args[0])[0].op == "call":
        yield Equation(*peeled(formula.args[0]), formula.args[1], guards)


def joined(op: str, formulas: Iterator[Expr] | Sequence[Expr]) -> Expr:
    """An `and` or an `or`, which is read from the left until a formula decides it."""
    decides, parts = FALSE if op == "and" else TRUE, []
    for formula in formulas:
        if formula is decides:
            return decides
        parts += [formula] * (formula not in (TRUE, FALSE))
    return make(op, *dict.fromkeys(parts))


class _Bound:
    """An index that stays. If it stands for a vector, each entry that is read becomes an index."""

    def __init__(self, kind: str) -> None:
        self.kind, self.indices = kind, dict[tuple[Expr, ...], Expr]()


class Instance:
    """The descriptions in the witness may use the `free` variables, each "real" or "int". One that is a variable of the
    statement and has no description stays as it is."""

    def __init__(self, statement: Statement, witness: Any, free: Mapping[str, str] | None = None) -> None:
        if statement.has_network_terms:
            raise Refusal("a model fixes no network")
        self.statement, self.free, self.evaluator = statement, dict(free or {}), Evaluator({})
        self.given, self.chances, self.outcomes = witnesses.described(statement, witness, list(self.free))
        self.equations = list(equations(make("and", *statement.definitions)))
        self.granted: list[Expr] = []
        """What `of` took for granted, such as that each formula of the witness is defined for all arguments."""
        self._done: dict[tuple[Any, ...], Value] = {}
        self._numbers, self._free_in = count(), cache(lambda expr: tuple(free_indices(expr)))
        self._constant = cache(lambda expr: expr.op in _COMPUTED and all(map(self._constant, expr.args)))

    def claim(self, *formulas: Expr, where: Sequence[Expr] = ()) -> Statement:
        """That the witness meets the hypotheses, and that these formulas hold, `where` these do. Both are instances."""
        statement = self.statement
        needed = [whole(var(name)) for name, kind in statement.variables.items() if kind == "int"]
        needed += [part for hypothesis in statement.hypotheses for part in (defined(hypothesis), hypothesis)]
        met, variables, definitions = [*map(self.of, needed), *self._lengths()], dict(self.free), list[Expr]()
        if any(part.op == "call" for part in walk(*met, *formulas, *where)):
            known, self.equations, self._done = self.equations, [], {}
            definitions = conjuncts(*map(self.of, statement.definitions))
            variables |= {name: kind for name, kind in statement.variables.items() if kind == "recursive"}
            self.equations, self._done = known, {}
        parts = dict.fromkeys(conjuncts(*self.granted, *met, *formulas))
        implied = {TRUE, *(part for part in conjuncts(*map(defined, parts)) if part.op == "exists")}
        links = tuple(Link("", part) for part in parts if part not in implied) or (Link("", TRUE),)
        return Statement(variables, tuple(where), links, definitions=tuple(definitions))

    def _lengths(self) -> Iterator[Expr]:
        for name, sizes in self.statement.sizes.items():
            lists = [row[name] for row in self.outcomes] if name not in self.given else [self.given[name]]
            for size in sizes:
                lists = [entries for entries in lists if isinstance(entries, list)]
                yield from (self.of(make("eq", size, num(len(entries)))) for entries in lists)
                lists = [entry for entries in lists for entry in entries]

    def of(self, expr: Expr, scope: Scope | None = None) -> Value:
        scope = scope or {}
        key = (expr, *[scope[index] for index in self._free_in(expr)])
        if key not in self._done:
            budget.spend(12)
            self._done[key] = self._computed(self._put(expr, scope))
        return self._done[key]

    def _computed(self, value: Value) -> Value:
        with suppress(Undecided, Undefined):
            if isinstance(value, Expr) and value.op in RELATIONS and all(map(self._constant, value.args)):
                return TRUE if self.evaluator.truth(value) else FALSE
            if isinstance(value, Expr) and value.op in ("floor", "ceil") and self._constant(value):
                return num(exact) if isinstance(exact := self.evaluator.value(value), fmpq) else value
        return value

    def _put(self, expr: Expr, scope: Scope) -> Value:
        op, args = expr.op, expr.args
        if op == "dominated":
            raise Refusal("no single model refutes <~")
        if op in ("var", "index", "call", "entry"):
            base, positions = peeled(expr)
            return self._entry(base, tuple([self.of(position, scope) for position in positions]), scope)
        if op in ("and", "or"):
            return joined(op, (self.of(arg, scope) for arg in args))
        if op in ("not", "ind") and (known := self.of(args[0], scope)) in (TRUE, FALSE):
            return num(int(known is TRUE)) if op == "ind" else FALSE if known is TRUE else TRUE
        if op == "provided":
            return self.of(args[0], scope)
        if op == "exists":
            term = self.of(args[0], scope)
            if args[0].op == "area" and term.op == "integral":  # This comparison is true if it is defined.
                return make("eq", term, term)
            return TRUE if args[0].op == "expect" else node(op, (term,))
        if op in ("all", "any", "greatest"):
            return self._quantified(expr, args[1:], scope)
        if op in ("expect", "surely"):
            each = self._at_outcomes(expr, scope)
            return joined("and", each) if op == "surely" else make("add", *map(Expr.__mul__, each, self.chances))
        if op in BINDERS:
            return self._independent(expr, scope) if op == "independent" else self._ranged(expr, scope)
        return rebuild(expr, [self.of(arg, scope) for arg in args]) if args else expr

    def _entry(self, base: Expr, positions: tuple[Expr, ...], scope: Scope) -> Value:
        if base.op == "var":
            return witnesses.applied(self.given[base.value], positions, self._formula)
        if base.op == "call":
            return self._called(base.value, [self.of(arg, scope) for arg in base.args], positions)
        value = scope[base] if base.op == "index" else self.of(base, scope)
        if any(position.op != "num" for position in positions):
            raise Refusal("a position in a vector is not fixed")
        if isinstance(value, _Bound):
            return value.indices.setdefault(positions, node("index", (), next(self._numbers)))
        for position in positions:
            if not isinstance(value, tuple) or position not in map(num, range(len(value))):
                raise Refusal("a position lies outside a vector")
            value = value[int(position.value.p)]
        return value

    def _called(self, name: str, args: list[Value], positions: tuple[Expr, ...]) -> Expr:
        kind = self.statement.variables[name]
        if kind == "function":
            return witnesses.applied(self.given[name], args, self._formula)
        if kind == "random":
            if args[-1] not in map(num, range(len(self.outcomes))):
                raise Refusal("an outcome is not fixed")
            return witnesses.applied(self.outcomes[int(args[-1].value.p)][name], args[:-1], self._formula)
        for call, places, right, guards in (equation for equation in self.equations if equation.call.value == name):
            patterns, values, scope = (*call.args, *places), (*args, *positions), {}
            for pattern, value in zip(patterns, values, strict=True):
                if indices := self._free_in(pattern):
                    scope[indices[0]] = value - pattern.args[1] if pattern.op == "add" else value
            fits = all(self.of(pattern, scope) == value for pattern, value in zip(patterns, values, strict=True))
            if fits and all(self.of(guard, scope) is TRUE for guard in guards):
                return self.of(right, scope)  # type: ignore[no-any-return]
        if any(isinstance(arg, tuple) for arg in args):
            raise Refusal("a recursive function of a vector is used at an integer that is not fixed")
        term = node("call", tuple(args), name)
        for position in positions:
            term = node("entry", (term, position))
        return term

    def _formula(self, text: str, args: Sequence[Value]) -> Expr:
        key = (text, *args) if "->" in text else (text,)
        if key not in self._done:
            budget.spend(300)
            term, scope = witnesses.read(text, args, list(self.free))
            if (needed := defined(term)) is not TRUE:
                fixed, spans = dict(list(scope.items())[: len(self.free)]), map(bare, list(scope)[len(self.free) :])
                self.granted.append(self.of(node("all", (node("where", (needed, TRUE)), *spans)), fixed))
            self._done[key] = self.of(term, scope)
        return self._done[key]  # type: ignore[no-any-return]

    def _at_outcomes(self, binder: Expr, scope: Scope) -> list[Expr]:
        index = binder.args[-1].args[0]
        return [self.of(binder.args[0], {**scope, index: num(k)}) for k in range(len(self.chances))]

    def _between(self, low: Expr, high: Expr, scope: Scope) -> list[Expr] | None:
        """The integers from one end to the other, if they are fixed and not too many."""
        first, last = self.of(make("ceil", low), scope), self.of(make("floor", high), scope)
        if first.op == last.op == "num" and last.value - first.value < MAX_WRITTEN:
            return [num(k) for k in range(int(first.value.p), int(last.value.p) + 1)]
        return None

    def _ranged(self, binder: Expr, scope: Scope) -> Value:
        op, (body, *spans) = binder.op, binder.args
        if op in ("sum", "prod", "maximum", "pack"):
            index, low, high = spans[0].args
            if (members := self._between(low, high, scope)) or (members == [] and op in ("sum", "prod")):
                terms = tuple([self.of(body, {**scope, index: k}) for k in members])
                return terms if op == "pack" else make(_JOINED[op], *terms)
        if op == "pack":
            raise Refusal("a vector that is an argument has no fixed length")
        new = {span.args[0]: node("index", (), next(self._numbers)) for span in spans}
        ranges = [node("range", (new[s.args[0]], *(self.of(x, scope) for x in s.args[1:])), s.value) for s in spans]
        found = node(op, (self.of(body, {**scope, **new}), *ranges), binder.value)
        if op == "area" and ranges[0].args[1].op == ranges[0].args[2].op == "num" and not free_indices(found):
            plain = not any(part.op in BINDERS or part.op == "call" for part in walk(found.args[0]))
            if plain and defined(found.args[0]) is TRUE:  # On the closed interval it can be computed.
                return node("integral", found.args)
        return found

    def _quantified(self, binder: Expr, spans: Sequence[Expr], scope: Scope) -> Expr:
        """The quantifier over the last of its ranges. One that its guard keeps to fixed integers is written out."""
        op, (body, guard) = binder.op, binder.args[0].args
        if spans and spans[0].value == "int" and op != "greatest":
            index, later = spans[0].args[0], {span.args[0] for span in spans}
            bounds = [part.args for part in conjuncts(guard) if part.op in ("le", "lt")]
            lows = [a for a, b in bounds if b is index and later.isdisjoint(self._free_in(a))]
            highs = [b for a, b in bounds if a is index and later.isdisjoint(self._free_in(b))]
            if lows and highs and (members := self._between(lows[0], highs[0], scope)) is not None:
                return joined(_JOINED[op], (self._quantified(binder, spans[1:], {**scope, index: k}) for k in members))
        nested = op != "greatest" and any(span.value == "int" for span in spans[1:])
        bound = {span.args[0]: _Bound(span.value) for span in (spans[:1] if nested else spans)}
        inner = {**scope, **bound}
        condition = TRUE if nested else self.of(guard, inner)
        if condition is FALSE and op != "greatest":
            return TRUE if op == "all" else FALSE
        formula = self._quantified(binder, spans[1:], inner) if nested else self.of(body, inner)
        if any(() in one.indices and len(one.indices) > 1 for one in bound.values()):
            raise Refusal("an index is both a number and a vector")
        ranges = [bare(index, one.kind) for one in bound.values() for index in one.indices.values()]
        if op == "greatest" or (ranges and formula is not (TRUE if op == "all" else FALSE)):
            ranges = ranges or [bare(node("index", (), next(self._numbers)))]
            return node(op, (node("where", (formula, condition)), *ranges))
        unless = FALSE if condition is TRUE else make("not", condition)
        return joined("and", [condition, formula]) if op == "any" else joined("or", [unless, formula])

    def _independent(self, family: Expr, scope: Scope) -> Expr:
        """The product rule, with terms that are written differently taken as different values."""
        index, low, high = family.args[1].args
        if high.op == "infinity" and low.op != "infinity" and not self._free_in(family):
            high = low + MAX_INDEPENDENT  # The later members must be constant, and are then independent of all.
            first, *others = self._at_outcomes(family, {index: (k := node("index", (), next(self._numbers)))})
            same = make("and", *(make("eq", first, other) for other in others))
            self.granted.append(quantified("all", k, "int", make("lt", self.of(high), k), same))
        if (members := self._between(low, high, scope)) is None:
            raise Refusal("an independent family has no fixed range")
        columns = [self._at_outcomes(family, {**scope, index: k}) for k in members]
        joint, marginals = Counter[tuple[Expr, ...]](), [Counter[Expr]() for _ in columns]
        for chance, *values in zip(self.chances, *columns, strict=True):
            joint[tuple(values)] += chance
            for marginal, value in zip(marginals, values, strict=True):
                marginal[value] += chance
        # The products have the sum 1, so that none is left over if each that occurs is right.
        if all(chance == prod(map(Counter.__getitem__, marginals, values)) for values, chance in joint.items()):
            return TRUE
        if any(value.op != "num" for column in columns for value in column):
            raise Refusal("it is unclear which values of a random variable are equal")
        return FALSE
