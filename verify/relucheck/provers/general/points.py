"""The points at which an inequality in one unknown says the most. The unknown is a number or a vector."""

from collections.abc import Iterator
from contextlib import suppress
from weakref import WeakKeyDictionary

from flint import fmpq

from relucheck.kernel import Refusal
from relucheck.kernel.arithmetic.derivatives import derivative
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Context
from relucheck.kernel.rules.scalar.polynomials import Poly
from relucheck.language import Expr
from relucheck.language.arithmetic import TooLarge
from relucheck.language.binders import fresh_index
from relucheck.language.expr import conjuncts, free_indices, make, node, num, opened, substitute, var, walk
from relucheck.provers.general.goals import closed_terms
from relucheck.provers.general.patterns import Pattern, is_opaque, names_in
from relucheck.provers.scalar.solving import roots

_PLACE, _ENTRY = var("#place"), var("#entry")
_POINTS: WeakKeyDictionary[Context, dict[tuple[Pattern, Expr], list[Expr]]] = WeakKeyDictionary()


def _slope(context: Context, p: Poly, x: Expr) -> Poly | None:
    """The derivative, if x stands in elementary operations only."""
    own = Poly({m: c for m, c in p if any(x.value in atom.variables for atom, _ in m)}).expr
    hidden = {part: var(f"#fixed {k}") for k, part in enumerate(filter(is_opaque, closed_terms(own)))}
    if all(x.value not in names_in(part) for part in hidden):
        with suppress(Refusal, TooLarge):
            return context.poly(substitute(derivative(substitute(own, hidden), x), {b: a for a, b in hidden.items()}))
    return None


def _zeros(context: Context, p: Poly | None, x: Expr) -> list[Expr]:
    return [root.expr for root in roots(context, p, x.value) if x.value not in root.variables] if p else []


def _rounded(context: Context, p: Poly, x: Expr) -> Poly:
    """With a square for each norm and absolute value of the unknown. That keeps the direction of the best point."""
    terms = []
    for m, c in p:
        sizes = [a for a, _ in m if x.value in a.variables and (a.op in ("abs", "base") or a.expr.op == "sqrt")]
        square = sizes[0].args[0] ** (2 if sizes[0].op == "abs" else 1) if sizes else None
        terms.append(square * fmpq(1 if c > 0 else -1, 2) if square else Poly({m: c}))
    return Poly.sum(terms)


def _entrywise(context: Context, p: Poly, x: Expr) -> tuple[Poly, Expr] | None:
    """What one entry of x adds to the sums in `p`, and their range."""
    terms, span = [], None
    for m, c in p:
        own = [pair for pair in m if x.value in pair[0].variables]
        if own and (len(own) > 1 or own[0][1] != 1 or own[0][0].op != "sum"):
            return None
        for total in (atom.expr for atom, _ in own):
            body, span = substitute(opened(total, _PLACE), {node("entry", (x, _PLACE)): _ENTRY}), total.args[1]
            terms.append(Poly({tuple(pair for pair in m if pair not in own): c}) * context.poly(body))
    entry = Poly.sum(terms)
    return (entry, span) if span and x.value not in entry.variables else None


def _packed(entry: Expr, span: Expr) -> Expr:
    i = fresh_index(entry, span)
    return node("pack", (substitute(entry, {_PLACE: i}), node("range", (i, *span.args[1:]))))


def turning_points(context: Context, p: Poly, x: Expr, vector: bool) -> Iterator[Expr]:
    for form in dict.fromkeys([p, _rounded(context, p, x)]):
        if not vector:
            yield from _zeros(context, _slope(context, form, x), x)
        elif parts := _entrywise(context, form, x):
            yield from (
                _packed(entry, parts[1]) for entry in _zeros(context, _slope(context, parts[0], _ENTRY), _ENTRY)
            )


def _on_the_boundary(context: Context, p: Poly, pattern: Pattern, x: Expr) -> Iterator[Expr]:
    """Where something linear in a vector is least: at a corner of a box, or on a sphere."""
    parts = _entrywise(context, p, x)
    slope = parts and _slope(context, parts[0], _ENTRY)
    if not parts or not slope or _ENTRY.value in slope.variables:
        return
    for c in (part for part in walk(pattern.guard) if part.op in ("le", "eq") and x.value in names_in(part.args[0])):
        size, radius = c.args
        if size.op == "sqrt":
            vector = _packed(slope.expr**2, parts[1])
            yield _packed(-slope.expr * radius / make("sqrt", node("sum", vector.args)), parts[1])
        elif size.op in ("entry", "maximum", "abs") and not any(part.op == "index" for part in walk(radius)):
            lows = (a for a, b in (d.args for d in walk(pattern.guard) if d.op == "le") if b is size)
            low = next(lows, -radius)
            yield _packed(low + (radius - low) * make("ind", make("lt", slope.expr, num(0))), parts[1])


def gap_of(context: Context, comparison: Expr) -> Poly:
    """With the square of a root read as what is under it."""
    squares = (part for part in walk(comparison) if part.op == "pow" and part.args[1] is num(2))
    inner = {part: part.args[0].args[0] for part in squares if part.args[0].op == "sqrt" and not free_indices(part)}
    return context.gap(substitute(comparison, inner))


def _special(context: Context, pattern: Pattern, x: Expr) -> Iterator[Expr]:
    guards = (c for c in conjuncts(pattern.guard) if c.op in ("le", "lt") and x not in pattern.codes)
    inner, ends = context.assuming(*guards), pattern.ends(x)
    gaps = [gap_of(inner, c) for c in conjuncts(plain(pattern.body)) if c.op in ("le", "lt", "eq")]
    for gap in gaps[-4:]:
        yield from (turning := list(turning_points(inner, gap, x, x in pattern.codes)))
        if x in pattern.codes:
            yield from _on_the_boundary(inner, gap, pattern, x)
        elif not turning:
            for zero in _zeros(inner, gap, x):
                yield from [zero, *[(zero + end) / 2 for end in ends if pattern.sort(x) == "real"]]
                yield from [zero + 1] * (len(ends) < 2)
    if len(ends) == 2 and pattern.sort(x) == "real":
        yield (ends[0] + ends[1]) / 2


def special_points(context: Context, pattern: Pattern, x: Expr) -> list[Expr]:
    """For an index of a quantifier: turning points, zeros, and the middle of its range."""
    known = _POINTS.setdefault(context, {})
    if (pattern, x) not in known:
        found = dict.fromkeys(_special(context, pattern, x))
        known[pattern, x] = [point for point in found if pattern.names.isdisjoint(names_in(point))]
    return known[pattern, x]
