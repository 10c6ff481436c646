"""Guessing a term that lies above all the values of a supremum."""

from collections.abc import Iterator, Sequence
from itertools import islice
from weakref import WeakKeyDictionary

from flint import arb

from relucheck.base import budget
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar import laws
from relucheck.kernel.rules.scalar.context import Context
from relucheck.kernel.rules.scalar.polynomials import Exponent, Monomial, Poly, as_fmpq
from relucheck.kernel.rules.scalar.quantifiers import at
from relucheck.language import Expr
from relucheck.language.binders import inside, kinds, with_body
from relucheck.language.expr import conjuncts, make, node, num, opened, substitute, var, walk
from relucheck.language.operations import OPERATIONS
from relucheck.provers.general.goals import Goal, closed_terms
from relucheck.provers.general.instances import candidates, names_in
from relucheck.provers.general.points import turning_points
from relucheck.provers.general.rows import is_plain, rows_of
from relucheck.provers.scalar.sample_values import rational

MAX_STEPS = 4
_GUESSES: WeakKeyDictionary[Context, dict[tuple[Expr, bool], list[Expr]]] = WeakKeyDictionary()


class _Bounder:
    """Bounds in which the named variables do not occur. `known` are polynomials that are at least 0."""

    def __init__(self, context: Context, names: Sequence[str], known: Sequence[Poly], supremum: Expr | None) -> None:
        self.context, self.names, self.supremum = context, names, supremum
        self.known = [p for p in dict.fromkeys(known) if self._varying(p)]

    def _varying(self, p: Poly) -> list[Monomial]:
        return [m for m, _ in p.ordered if any(not atom.variables.isdisjoint(self.names) for atom, _ in m)]

    def eliminated(self, p: Poly, steps: int) -> Iterator[Poly]:
        """By adding multiples of what is known."""
        if not (varying := self._varying(p)):
            yield p
        for rest in self._reduced(p, varying[0]) if varying and steps else ():
            yield from self.eliminated(rest, steps - 1)

    def _reduced(self, p: Poly, m: Monomial) -> list[Poly]:
        budget.spend(10 * len(self.known))
        sums = (p - q * (p.terms[m] / q.terms[m]) for q in self.known if q.terms.get(m, 0) * p.terms[m] < 0)
        return sorted(sums, key=lambda rest: len(self._varying(rest)))[:3]

    def without_calls(self, p: Poly) -> list[Poly]:
        calls = [m for m in self._varying(p) if any(atom.expr.op == "call" for atom, _ in m)]
        return self._reduced(p, calls[0]) if len(calls) == 1 else []

    def above(self, p: Poly, steps: int = MAX_STEPS, whole: bool = False) -> Expr | None:
        if found := list(islice(self.eliminated(p, steps), 1)):
            return found[0].expr
        parts = [self._term(m, Poly({m: c}), steps, whole and len(p) == 1) for m, c in p.ordered]
        return make("add", *filter(None, parts)) if all(parts) else None

    def _term(self, m: Monomial, p: Poly, steps: int, alone: bool) -> Expr | None:
        if not self._varying(p):
            return p.expr
        if (high := rational(arb(self.context.estimate(p)[0].high).upper())) is not None:
            return num(high.ceil())
        own = tuple(pair for pair in m if not pair[0].variables.isdisjoint(self.names))
        fixed = Poly({tuple(pair for pair in m if pair not in own): p.terms[m]})
        side = 1 if self.context.at_least_zero(fixed) else -1 if self.context.at_most_zero(fixed) else 0
        if not side:
            size = self._size(Poly.product(own), steps, False)
            return size and make("abs", fixed.expr) * size
        bound = self._monomial(own, side, steps, alone and fixed.constant == side)
        return bound and (fixed * side).expr * bound

    def _size(self, p: Poly, steps: int, alone: bool) -> Expr | None:
        high, low = self.above(p, steps, alone), self.above(-p, steps, alone)
        return high and low and make("max", high, low)

    def _monomial(self, m: Monomial, side: int, steps: int, alone: bool) -> Expr | None:
        """A product that is not alone is bounded by its own supremum, so that each proof stays small."""
        p, (atom, k) = Poly.product(m) * side, m[0]
        if side < 0 and self.context.at_most_zero(p):
            return num(0)
        if not steps:
            return None
        if len(m) > 1 or k != 1:
            sizes = [self._factor(Poly.product([(a, 1)]), j, steps - 1) for a, j in m]
            bound = make("mul", *filter(None, sizes)) if all(sizes) else None
            if bound and not alone and self.supremum and self.supremum.op == "greatest":
                return self._supremum_of(self.supremum, p)
            return bound
        if atom.expr.op in ("sum", "maximum", "greatest"):
            return self._binder(atom.expr, side, steps - 1)
        if atom.op == "abs" and side > 0:
            return self._size(atom.args[0], steps, False)
        op = atom.expr.op if atom.op == "opaque" else atom.op
        if op in ("max", "min") or (op in OPERATIONS and OPERATIONS[op].rising and len(atom.args) == 1):
            bounds = [self.above(arg * side, steps) for arg in atom.args]
            if all(bounds) or (any(bounds) and (op == "min") == (side > 0)):
                return side * make(op, *(side * bound for bound in bounds if bound))
        return next(filter(None, (self.above(rest, steps - 1) for rest in self._reduced(p, m))), None)

    def _binder(self, binder: Expr, side: int, steps: int) -> Expr | None:
        """From a bound on its terms. Only that of a sum may depend on the index."""
        context, values, body = _opened(self.context, binder, *map(var, self.names))
        names = [*self.names, *(x.value for x in values if binder.op != "sum")]
        bound = _Bounder(context, names, _known(context, body, names), None).above(context.poly(body) * side, steps)
        if not bound or binder.op != "sum":
            return bound
        return with_body(binder, substitute(bound, {values[0]: binder.args[1].args[0]}))

    def _factor(self, base: Poly, k: Exponent, steps: int) -> Expr | None:
        power = as_fmpq(k)
        if power > 0:
            size = self.above(base, steps) if self.context.at_least_zero(base) else self._size(base, steps, False)
            return size and size**power
        low = self.above(-base, steps)
        return (-low) ** power if low and self.context.positive(-self.context.poly(low)) else None

    def _supremum_of(self, like: Expr, p: Poly) -> Expr:
        (where, *spans), values = like.args, map(var, self.names)
        body = substitute(p.expr, {x: span.args[0] for x, span in zip(values, spans, strict=True)})
        return node("greatest", (node("where", (body, where.args[1])), *spans))


def _said(context: Context, formula: Expr, terms: Sequence[Expr], extra: Sequence[Expr]) -> Iterator[Expr]:
    """The comparisons in those instances whose guards are evident."""
    for values in candidates(context, formula, [*terms, *extra], 12):
        guard, body = map(plain, at(formula, "all", values))
        if context.evident(guard):
            yield from filter(is_plain, conjuncts(body))


def _opened(context: Context, binder: Expr, *others: Expr) -> tuple[Context, list[Expr], Expr]:
    """A context with new variables in the range of a sum or a supremum, those variables, and its value there."""
    values: list[Expr] = []
    for _ in binder.args[1:]:
        values.append(context.fresh(binder, *others, *values))
    body = opened(binder, *values)
    body, guard = body.args if body.op == "where" else (body, inside(binder, values[0]))
    integers = (x.value for x, kind in zip(values, kinds(binder), strict=True) if kind == "int")
    return context.other({*context.integers, *integers}, [*context.hypotheses, guard]), values, body


def _known(context: Context, value: Expr, names: Sequence[str], exactly: bool = False) -> list[Poly]:
    """What the hypotheses say of the terms of a value, as polynomials that are at least 0."""
    terms, said = closed_terms(value), list(context.facts)
    ends = [] if exactly else _elsewhere(context, terms, names)
    for formula in (h for h in context.predicates if h.op == "all"):
        said += _said(context, formula, terms, ends)
    for other in (h.args[0] for h in context.predicates if h.op == "exists" and h.args[0].op == "greatest"):
        said += [] if exactly else _said(context, plain(conjuncts(laws.upper(other)[1])[0]), terms, [])
    return [row.literals[0].poly for f in said for row in rows_of(context, f) if len(row.literals) == 1]


def _guessed(goal: Goal, supremum: Expr, exactly: bool) -> list[Expr]:
    context, values, body = _opened(goal.context, supremum)
    names, value = [x.value for x in values], context.poly(body)
    bounder = _Bounder(context, names, _known(context, body, names, exactly), supremum)
    if exactly:
        sides = value.atom.args[0] if value.atom and value.atom.op == "abs" else None
        found = [p.expr for p in islice(bounder.eliminated(value, 3), 3)]
        pairs = zip(bounder.eliminated(sides, 3), bounder.eliminated(-sides, 3), strict=False) if sides else ()
        return found + [make("max", a.expr, b.expr) for a, b in islice(pairs, 1)]
    guesses = [bounder.above(value, whole=True)]
    kept = [part for part in _summands(body) if not context.at_most_zero(context.poly(part))]
    guesses += [bounder.above(context.poly(make("add", *kept)), whole=True)]
    for rest in (value, *bounder.without_calls(value)) if len(values) == 1 and not any(guesses) else ():
        points = turning_points(
            context, rest, values[0], any(part.args[0] is values[0] for part in walk(value.expr) if part.op == "entry")
        )
        guesses += [substitute(rest.expr, {values[0]: point}) for point in points]
    return list(dict.fromkeys(filter(None, guesses)))[:3]


def _summands(expr: Expr) -> list[Expr]:
    if expr.op == "neg":
        return [-part for part in _summands(expr.args[0])]
    return [part for arg in expr.args for part in _summands(arg)] if expr.op == "add" else [expr]


def _elsewhere(context: Context, terms: Sequence[Expr], names: Sequence[str]) -> list[Expr]:
    """The calls at an end of the range, for hypotheses that compare two values."""
    ends = {}
    for x in map(var, names):
        sides = [c.args for c in context.facts if c.op == "le" and x in c.args]
        ends[x] = next((b if a is x else a for a, b in sides), num(0))
    return [substitute(term, ends) for term in terms if term.op == "call" and not names_in(term).isdisjoint(names)]


def upper_bounds(goal: Goal, supremum: Expr, exactly: bool = False) -> list[Expr]:
    """Any bound will do, unless they are to be `exactly` what the hypotheses give."""
    known = _GUESSES.setdefault(goal.context, {})
    if (supremum, exactly) not in known:
        known[supremum, exactly] = _guessed(goal, supremum, exactly)
    return known[supremum, exactly]
