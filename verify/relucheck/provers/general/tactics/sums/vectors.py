"""Vectors and matrices, recovered from the sums that the language makes of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from relucheck.kernel.rules.scalar.context import Context
from relucheck.kernel.rules.scalar.polynomials import Monomial, Poly
from relucheck.language import Expr
from relucheck.language.binders import fresh_index, function
from relucheck.language.expr import make, node, num, opened, substitute, var, variables, walk
from relucheck.provers.scalar.solving import grouped

PLACES = ROW, COLUMN = var("#row"), var("#column")
"""The variables in which a typical entry is written. They never enter a proof."""
ONE, TWO, LARGEST = num(1), num(2), node("infinity", (), 1)
"""The exponents of norm1, norm2 and norminf."""


class Span(NamedTuple):
    """The integers from one to another, both in normal form."""

    first: Expr
    last: Expr

    @classmethod
    def of(cls, context: Context, binder: Expr) -> "Span":
        return cls(*(end.expr for end in context.limits(binder)))

    @property
    def length(self) -> Expr:
        return self.last - self.first + 1

    def holds(self, x: Expr) -> Expr:
        return make("and", make("le", self.first, x), make("le", x, self.last))

    def over(self, body: Expr, x: Expr = ROW, op: str = "sum") -> Expr:
        """The sum, or another binder, of a term in x."""
        i = fresh_index(body, *self)
        return node(op, (substitute(body, {x: i}), node("range", (i, *self))))


def as_function(body: Expr, *places: Expr) -> Expr:
    indices = [node("index", (), fresh_index(body).value + k) for k in range(len(places))]
    return function(substitute(body, dict(zip(places, indices, strict=True))), *indices)


def within(context: Context, *spans: Span) -> Context:
    """The context of a typical entry."""
    bounds = [span.holds(x) for span, x in zip(spans, PLACES, strict=False)]
    scalar = [h for h in context.hypotheses if all(part.op != "range" for part in walk(h))]
    return context.other({*context.integers, *(x.value for x in PLACES[: len(spans)])}, [*scalar, *bounds])


def varies(term: Expr, x: Expr = ROW) -> bool:
    return x.value in variables(term)


def holds_sum(term: Expr) -> bool:
    return any(part.op == "sum" for part in walk(term))


def quotient(whole: Poly, part: Poly) -> Poly | None:
    """The polynomial that gives `whole` when it is multiplied by `part`, if long division finds one."""
    found = Poly({})
    for _ in range(2 * len(whole) + 2 if part else 0):
        if not whole:
            return found
        terms = (
            Poly.product([*m, *((a, -k) for a, k in n)], c / d) for m, c in whole for n, d in part if _divides(n, m)
        )
        if (best := min(terms, key=lambda term: len(whole - term * part), default=None)) is None:
            break
        found, whole = found + best, whole - best * part
    return None


def _divides(part: Monomial, whole: Monomial) -> bool:
    powers = dict(whole)
    return all(powers.get(atom, 0) * k >= k * k or atom.op == "exp" or k < 0 for atom, k in part)


@dataclass(frozen=True, eq=False)
class Vector:
    """It has one span, or two if it is a matrix."""

    context: Context
    spans: tuple[Span, ...]
    entry: Expr

    @classmethod
    def of_terms(cls, context: Context, binder: Expr) -> "Vector":
        """The terms of a sum or a maximum. Those of a sum of sums over a rectangle are a matrix."""
        spans, body = (Span.of(context, binder),), opened(binder, ROW)
        if binder.op == body.op == "sum" and not varies(body.args[1]):
            return cls(context, (*spans, Span.of(context, body)), opened(body, COLUMN))
        return cls(context, spans, body)

    def like(self, entry: Expr) -> "Vector":
        return Vector(self.context, self.spans, entry)

    @cached_property
    def inner(self) -> Context:
        return within(self.context, *self.spans)

    @cached_property
    def poly(self) -> Poly:
        return self.inner.poly(self.entry)

    @cached_property
    def key(self) -> tuple[tuple[Span, ...], Poly]:
        """What it shares with itself and its negative, however they are written."""
        return self.spans, -self.poly if self.poly and self.poly.ordered[0][1] < 0 else self.poly

    @cached_property
    def parts(self) -> dict[Monomial, Poly]:
        """The coefficient of each monomial in what differs from entry to entry."""
        return grouped(self.poly, lambda atom: any(x.value in atom.variables for x in PLACES))

    @property
    def function(self) -> Expr:
        return as_function(self.entry, *PLACES[: len(self.spans)])

    @property
    def ends(self) -> dict[str, Expr]:
        """By the names that the library's lemmas give them."""
        return dict(zip("mnkl", (end for span in self.spans for end in span), strict=False))

    def at(self, *places: Expr) -> Expr:
        return substitute(self.entry, dict(zip(PLACES, places, strict=False)))

    def transposed(self) -> "Vector":
        return Vector(self.context, self.spans[::-1], self.at(COLUMN, ROW))

    def total(self, term: Expr) -> Expr:
        for span, x in reversed(list(zip(self.spans, PLACES, strict=False))):
            term = span.over(term, x)
        return term

    def norm(self, p: Expr = TWO) -> Expr:
        size = make("abs", self.entry)
        if p is LARGEST:
            return self.spans[0].over(size, op="maximum")
        if p is TWO:
            return make("sqrt", self.total(self.entry**2))
        return self.total(size) if p is ONE else self.total(size**p) ** (1 / p)


def measured(context: Context, binder: Expr) -> Iterator[tuple[Vector, Expr]]:
    """The vector, with an exponent, if this is the sum or the maximum in one of its norms."""
    terms = Vector.of_terms(context, binder)
    body = terms.entry
    if body.op == "abs":
        yield terms.like(body.args[0]), ONE if binder.op == "sum" else LARGEST
    elif binder.op == "sum" and body.op == "pow" and not any(varies(body.args[1], x) for x in PLACES):
        base, p = body.args
        if base.op == "abs" or p is TWO:
            yield terms.like(base.args[0] if base.op == "abs" else base), p
    elif binder.op == "sum" and body.op == "mul" and len(body.args) == 2 and body.args[0] is body.args[1]:
        yield terms.like(body.args[0]), TWO


def summed(context: Context, p: Poly, x: Expr = ROW) -> dict[Span, Expr]:
    """For each span, the typical term of the part of a polynomial that is linear in the sums over it."""
    terms: dict[Span, list[Expr]] = {}
    for m, coefficient in grouped(p, lambda atom: atom.op == "sum").items():
        if len(m) == 1 and m[0][1] == 1:
            total = m[0][0].expr
            terms.setdefault(Span.of(context, total), []).append(coefficient.expr * opened(total, x))
    return {span: make("add", *parts) for span, parts in terms.items()}
