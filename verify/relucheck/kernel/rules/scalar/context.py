"""Hypotheses, and what is evident under them.

In this package every expression has a value everywhere: outside its domain an operation is some fixed function about
which nothing is known. The rule `scalar` ties that to the language, by asking for a proof of definedness.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import count
from typing import Any, NamedTuple

from relucheck.base import budget
from relucheck.kernel.arithmetic.evaluate import Evaluator, refined
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.normal import NOTHING, UNIT, Laws
from relucheck.kernel.rules.scalar.polynomials import Poly, cleared
from relucheck.kernel.rules.scalar.signs import ANY, AT_LEAST, NONZERO, POSITIVE, ZERO, decided, within
from relucheck.kernel.verdicts import Refusal, Undecided
from relucheck.language.arithmetic import Undefined
from relucheck.language.binders import inside, kinds
from relucheck.language.domains import whole
from relucheck.language.expr import (
    BINDERS,
    FORMULAS,
    GENERAL,
    PREDICATES,
    TRUE,
    Expr,
    conjuncts,
    make,
    node,
    opened,
    substitute,
    var,
    variables,
    walk,
)
from relucheck.language.networks import explicit, terms
from relucheck.language.numbering import renumbered
from relucheck.language.operations import OPERATIONS

SIGNS = {"lt": POSITIVE, "le": AT_LEAST, "eq": ZERO, "ne": NONZERO}
"""The signs of the right side minus the left side."""
LITERALS = PREDICATES | {"not"}
MAX_BITS = 8000
"""The precision at which the comparison of two numbers is given up."""
MAX_LENGTH, MAX_SHIFT = 64, 4
"""A sum of up to 64 terms is written out, and so are the last 4 terms of one that ends at n + 4."""


def _heads(literal: Expr) -> tuple[str, ...]:
    """Literals that differ in this are not worth comparing."""
    if literal.op in ("not", "exists"):
        return (literal.op, *_heads(literal.args[0]))
    return (literal.op, *sorted({part.value for part in walk(literal) if part.op == "call"}))


def _index(k: int) -> Expr:
    return node("index", (), k)


@lru_cache(maxsize=1 << 16)
def _is_plain(expr: Expr) -> bool:
    """Whether no hypothesis has a say in its normal form."""
    is_free = expr.op in ("num", "var", "add", "neg", "mul", "call", "entry") and terms.name_of(expr) != "list"
    return is_free and all(map(_is_plain, expr.args))


@lru_cache(maxsize=1 << 14)
def _binds(formula: Expr) -> bool:
    return any(part.op == "range" for part in walk(formula))


class _Family(NamedTuple):
    """What the contexts of one proof share."""

    contexts: dict[object, "Context"]
    plain: dict[Expr, Poly]
    gaps: dict[tuple[Poly, Poly], Poly]


class Context(Laws):
    """Build one with `Context.of`, and others from it with `assuming` and `other`."""

    def __init__(self, integers: frozenset[str], hypotheses: tuple[Expr, ...], family: _Family) -> None:
        super().__init__(integers)
        self.hypotheses, self._family = hypotheses, family
        self._bodies: dict[Expr, Expr] = {}
        self.facts: dict[Expr, tuple[Poly, int]] = {}
        self.choices: list[Expr] = []
        """The hypotheses that are comparisons, in normal form, and the disjunctions that are still open."""
        self.predicates: list[Expr] = []
        """The hypotheses that are neither comparisons nor connectives, and the negations of such."""
        simple = [h for h in hypotheses if h.height == 2 and {side.op for side in h.args} == {"num", "var"}]
        rest = [h for h in hypotheses if h not in simple]
        for turn in (simple, rest, rest if len(rest) > 1 else []):  # A later hypothesis may help with an earlier one.
            self.choices = [] if turn else self.choices
            for hypothesis in turn:
                self._assume(hypothesis)

    @classmethod
    def of(cls, integers: Iterable[str], hypotheses: Iterable[Expr]) -> "Context":
        return cls(frozenset(), (), _Family({}, {}, {})).other(integers, hypotheses)

    def other(self, integers: Iterable[str], hypotheses: Iterable[Expr]) -> "Context":
        key = frozenset(integers), tuple(dict.fromkeys(h for h in conjuncts(*map(plain, hypotheses)) if h is not TRUE))
        if key not in self._family.contexts:
            self._family.contexts[key] = type(self)(*key, self._family)
        return self._family.contexts[key]

    def assuming(self, *formulas: Expr) -> "Context":
        return self.other(self.integers, [*self.hypotheses, *formulas])

    def forget_answers(self) -> None:
        super().forget_answers()
        self._polys: dict[Expr, Poly] = {}
        self._canonical: dict[Expr, Expr] = {}

    def _assume(self, formula: Expr) -> None:
        if formula.op in SIGNS:
            self.facts[formula] = self.gap(formula), SIGNS[formula.op]
            self.learn(*self.facts[formula])
        elif formula.op in LITERALS:
            self.contradictory |= self.truth(formula, literally=True) is False
            self.predicates += [formula] * (formula not in self.predicates)
        elif formula.op in ("and", "true"):
            for part in formula.args:
                self._assume(part)
        else:
            possible = [(part, truth) for part in formula.args if (truth := self.truth(part)) is not False]
            self.contradictory |= not possible
            if len(possible) == 1:
                self._assume(possible[0][0])
            elif not any(truth for _, truth in possible):
                self.choices.append(make("or", *(part for part, _ in possible)))

    def gap(self, comparison: Expr) -> Poly:
        """The right side minus the left side."""
        sides = self.poly(comparison.args[1]), self.poly(comparison.args[0])
        if sides not in self._family.gaps:
            self._family.gaps[sides] = sides[0] - sides[1]
        return self._family.gaps[sides]

    def truth(self, formula: Expr, literally: bool = False) -> bool | None:
        """Whether a plain formula is evidently true or evidently false."""
        if formula in self.choices:
            return True
        if formula.op in LITERALS:
            for answer, wanted in ((True, formula), (False, plain(formula, False))):
                alike = (h for h in self.predicates if not literally and _heads(h) == _heads(wanted))
                if wanted in self.predicates or any(self.canonical(h) is self.canonical(wanted) for h in alike):
                    return answer
            return None
        if formula.op not in SIGNS:
            decisive, outcome = formula.op in ("or", "false"), True
            for part in formula.args:
                if (truth := self.truth(part)) is decisive:
                    return decisive
                outcome = outcome and truth is not None
            return (not decisive) if outcome else None
        gap = self.gap(formula)
        truth = decided(self.sign(gap), SIGNS[formula.op])
        if truth is None and not gap.variables and not any(p.op in GENERAL or p.op == "call" for p in walk(gap.expr)):
            with suppress(Undecided, Undefined):
                return refined(lambda: Evaluator({}).truth(make(formula.op, NOTHING.expr, gap.expr)), MAX_BITS)
        return truth

    def evident(self, formula: Expr) -> bool:
        alike = formula.op in ("eq", "le") and formula.args[0] is formula.args[1]
        return alike or formula in self.hypotheses or self.contradictory or bool(self.truth(formula))

    def follows(self, goal: Expr, known: Expr) -> bool:
        """Whether one plain formula evidently follows from another."""
        if goal is known or (known.op == "and" and any(self.follows(goal, part) for part in known.args)):
            return True
        if goal.op not in SIGNS or known.op not in SIGNS or not within(SIGNS[known.op], SIGNS[goal.op]):
            return False
        return not cleared(self.gap(goal) - self.gap(known))[1]

    def poly(self, expr: Expr) -> Poly:
        """The normal form."""
        known = self._family.plain if _is_plain(expr) else self._polys
        if expr not in known:
            budget.spend(6)
            known[expr] = self._normalised(expr)
        return known[expr]

    def _normalised(self, expr: Expr) -> Poly:
        op = expr.op
        if op in ("num", "var"):
            return Poly.number(expr.value) if op == "num" else Poly.of("var", expr=expr)
        if op == "ind":
            truth = self.truth(condition := plain(expr.args[0]))
            if truth is not None:
                return UNIT if truth else NOTHING
            return Poly.of("ind", expr=node("ind", (renumbered(condition),)))
        if op in ("sum", "prod"):
            return self._series(expr)
        if op == "maximum" and (members := self._written_out(expr)):
            return self.poly(make("max", *members))
        if op in GENERAL and op in BINDERS:
            return Poly.of("opaque", expr=self.canonical(expr))
        if op == "entry":
            vector, place = expr.args
            vector = self.poly(vector).expr if vector.op == "entry" else vector
            if vector.op == "pack" and self.integer(self.poly(place)) and self.truth(inside(vector, place)):
                return self.poly(opened(vector, place))
            if terms.name_of(vector) == "list":
                return self.poly(explicit.picked(len(vector.args), vector.args.__getitem__, self.poly(place).expr))
        if op not in (*OPERATIONS, "call", "entry"):
            raise Refusal(f"the scalar rules do not cover {op}")
        args = [self.poly(arg) for arg in expr.args]
        if op not in OPERATIONS:
            return self.opaque(expr, args)
        if op == "div" and args[0] != UNIT and self.sign(args[1]) & ZERO:  # Here a/0 is a*(1/0).
            return args[0] * self.poly(1 / expr.args[1])
        result = self.operation(op, args)
        return self.opaque(expr, args) if result is None else result

    def canonical(self, expr: Expr) -> Expr:
        """The same formula or term, with each term in it in normal form, and its indices numbered in one way."""
        if expr not in self._canonical:
            op = expr.op
            if op in SIGNS:
                result = node(op, (NOTHING.expr, self.gap(expr).expr))
            elif op in BINDERS and op in GENERAL:
                result = self._closed(expr)
            elif op in FORMULAS or op == "infinity":
                result = node(op, tuple(map(self.canonical, expr.args)), expr.value)
            else:
                result = self.poly(expr).expr
            self._canonical[expr] = result
        return self._canonical[expr]

    def _closed(self, binder: Expr) -> Expr:
        """The binder with its body in normal form on its range."""
        if binder not in self._bodies:
            self._bodies[binder] = self._body(binder)
        spans = enumerate(binder.args[1:])
        ranges = (node("range", (_index(k), *map(self.canonical, span.args[1:])), span.value) for k, span in spans)
        return node(binder.op, (self._bodies[binder], *ranges), binder.value)

    def _body(self, binder: Expr) -> Expr:
        inner, values = self.around(binder)
        body = opened(binder, *values)
        if body.op == "where":
            guard = inner.canonical(plain(body.args[1]))
            body = node("where", (inner.assuming(body.args[1]).canonical(body.args[0]), guard))
        else:
            body = inner.assuming(inside(binder, values[0])).canonical(body)
        return substitute(body, {x: _index(k) for k, x in enumerate(values)})

    def around(self, binder: Expr, *others: Expr) -> tuple["Context", list[Expr]]:
        """A new variable for each index of a binder, in a context of those hypotheses that have no binder."""
        values: list[Expr] = []
        for _ in binder.args[1:]:
            values.append(self.fresh(binder, *others, *values))
        integers = (x.value for x, kind in zip(values, kinds(binder), strict=True) if kind == "int")
        return self.other({*self.integers, *integers}, self._unbound), values

    @cached_property
    def _unbound(self) -> list[Expr]:
        return [h for h in self.hypotheses if not _binds(h)]

    def limits(self, series: Expr) -> tuple[Poly, Poly]:
        """The first and the last index of a sum or a product."""
        _, low, high = series.args[1].args
        return self.rounded("ceil", self.poly(low)), self.rounded("floor", self.poly(high))

    def inside(self, series: Expr, *others: Expr) -> tuple["Context", Expr, Expr]:
        """A context with a new integer variable that runs over the range of a sum or product; it; and the body."""
        first, last = self.limits(series)
        i = self.fresh(series, *others)
        ends = make("le", first.expr, i), make("le", i, last.expr)
        return self.other({*self.integers, i.value}, [*self._unbound, *ends]), i, opened(series, i)

    def fresh(self, *others: Expr) -> Expr:
        """A variable that occurs nowhere in the hypotheses or in `others`."""
        taken = self._names.union(variables(*others))
        return var(next(name for k in count() if (name := f"#{k}") not in taken))

    @cached_property
    def _names(self) -> frozenset[str]:
        return self.integers.union(variables(*self.hypotheses))

    def _written_out(self, binder: Expr) -> list[Expr]:
        """The terms of a range of integers, if their number is fixed and small."""
        first, last = self.limits(binder)
        length = (last - first).constant
        short = length is not None and length.q == 1 and length < MAX_LENGTH
        return (
            [opened(binder, (first + k).expr) for k in range(int(length.p) + 1)] if length is not None and short else []
        )

    def _series(self, series: Expr) -> Poly:
        """Sums are linear, a product of positive terms is exp of a sum, and the terms past a limit n are split off."""
        op, (first, last) = series.op, self.limits(series)
        join = "add" if op == "sum" else "mul"

        def over(op: str, body: Expr, last: Poly) -> Expr:
            return node(op, (substitute(body, {i: _index(0)}), node("range", (_index(0), first.expr, last.expr))))

        if self.positive(first - last):
            return self.poly(make(join))
        if members := self._written_out(series):
            return self.poly(make(join, *members))
        inner, i, body = self.inside(series)
        varies, shift = (last - first).constant is None, last.terms.get((), 0)
        if varies and 0 < shift <= MAX_SHIFT and self.at_least_zero(last - first):
            return self.poly(make(join, over(op, body, last - 1), substitute(body, {i: last.expr})))
        term = inner.poly(body)
        if op == "prod":
            if inner.positive(term) and self.at_least_zero(last - first):
                return self.exp(self.poly(over("sum", inner.ln(term).expr, last)))
            return Poly.of(
                "opaque", expr=over(op, term.expr, last), signs=AT_LEAST if inner.at_least_zero(term) else ANY
            )
        total = []
        for m, c in term:
            # The range may be empty, and then `inner` knows too much. So the fixed factors are normalised again.
            fixed = self.poly(Poly({tuple(pair for pair in m if i.value not in pair[0].variables): c}).expr)
            varying = Poly.product(pair for pair in m if i.value in pair[0].variables)
            strict = inner.positive(varying) and self.at_least_zero(last - first)
            signs = POSITIVE if strict else AT_LEAST if inner.at_least_zero(varying) else ANY
            if varying == UNIT:
                total.append(fixed * self.extreme("max", [last - first + 1, NOTHING]))
            else:
                total.append(fixed * Poly.of("sum", expr=over(op, varying.expr, last), signs=signs))
        return Poly.sum(total)


class Deferred(Context):
    """Reads its hypotheses only when it is first asked about them. Most steps of a long proof just pass them on.
    It looks closely for a contradiction among them only if a goal needs one."""

    is_wary = False

    def __init__(self, integers: frozenset[str], hypotheses: tuple[Expr, ...], family: _Family) -> None:
        self.integers, self.hypotheses, self._family = integers, hypotheses, family

    def __getattr__(self, name: str) -> Any:
        if "contradictory" not in vars(self):
            super().__init__(self.integers, self.hypotheses, self._family)
        return object.__getattribute__(self, name)

    def evident(self, formula: Expr) -> bool:
        if formula in (TRUE, *map(whole, map(var, self.integers))) or super().evident(formula):
            return True
        wary = Deferred(self.integers, self.hypotheses, self._family)
        wary.is_wary = True
        return wary.contradictory


class Sequent(NamedTuple):
    """The goal, a plain formula, holds wherever the hypotheses do."""

    context: Context
    goal: Expr
