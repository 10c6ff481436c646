"""Whatever is written with `for`: sums, products, extrema, integrals, quantifiers and lists."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from relucheck.base.errors import StatementError
from relucheck.language import arrays, functions
from relucheck.language.binders import INFINITY, MINUS_INFINITY, bare, exists
from relucheck.language.context import Context
from relucheck.language.evident import ONE, Known, provided
from relucheck.language.expr import (
    GENERAL,
    MEASURES,
    TRUE,
    Expr,
    conjuncts,
    free_indices,
    make,
    node,
    num,
    substitute,
    walk,
)
from relucheck.language.syntax import Syntax, names, spelled
from relucheck.language.values import MAX_LENGTH, Misuse, Net, Region, Value, condition, is_vector, paced, scalar

OVER = frozenset({*MEASURES, "sum", "prod", "mean", "max", "min", "all", "any"})
MAX_TERMS = 2**16
"""A longer sum or product is not written out, unless its terms need a fixed index."""
_VECTORS = "the terms of this {op} are vectors: write [{op}(v[i] for ...) for i in 0..d-1] for each entry"

Clauses = list[tuple[object, Syntax]]
"""The name and the set of each `for`."""


class Binding(NamedTuple):
    """A `for` that is not written out."""

    inner: Context
    indices: tuple[Expr, ...]
    guard: Expr
    region: Region

    @property
    def spans(self) -> list[Expr]:
        kind = "int" if self.region.integer and not self.region.sizes else "real"
        return [bare(index, kind) for index in self.indices]


def clauses_of(comprehension: Syntax) -> Clauses:
    clauses = list(zip(comprehension.children[1::2], comprehension.children[2::2], strict=True))
    for k, (name, _) in enumerate(clauses):
        if any(spelled(name) in map(spelled, [earlier, *names(where)]) for earlier, where in clauses[:k]):
            raise Misuse(f"{name} is used before its own 'for': the clauses are read from left to right")
    return clauses


def is_plain(*terms: Expr) -> bool:
    """Whether they have no arbitrary function, and no operation of general statements."""
    return not any(part.op in GENERAL or part.op == "call" for part in walk(*terms))


def _fixed(region: Region) -> range | None:
    """A range of integers that is short enough to be written out."""
    low, high = region.low, region.high
    if not (_counted(region) and low and high and low.op == high.op == "num"):
        return None
    first, last = int(low.value.ceil()), int(high.value.floor())
    return range(first, last + 1) if last - first < MAX_LENGTH else None


def _counted(region: Region) -> bool:
    """Whether it is a range of integers, and no power of one."""
    return region.integer and not (region.dimension or region.sizes)


def _region(context: Context, op: str, where: Syntax) -> Region:
    """A range. Where an interval would make sense, a given list of two numbers may be meant as one."""
    region = context.region(where)
    given = op in ("all", "any", "max", "min") and any(region.members is value for value in context.notes.given)
    return region.as_set() if given or op in MEASURES else region


def _members(region: Region) -> Iterable[Value] | None:
    if (span := _fixed(region)) is None:
        return region.members
    return (arrays.line(region.listed, num(k)) for k in span) if region.listed else map(num, span)


def bind(context: Context, name: object, region: Region) -> Binding:
    """New indices for a name: one for a number or a code, and one for each entry of a vector of fixed length."""
    if region.members is not None:
        listed = arrays.lifted(context.known, region.members)
        region = Region(num(0), num(len(region.members) - 1), integer=True, listed=listed)
    known, indices = context.known, tuple(node("index", (), context.indices + k) for k in range(region.dimension or 1))
    if region.networks:
        return Binding(context.within(name, Net(indices[0]), 1), indices, TRUE, region)
    point: Value = indices if region.dimension else indices[0]
    if region.sizes:
        point = arrays.of_code(indices[0], region.sizes)
    needed = [part for size in region.sizes for part in known.missing(size, ONE)]
    valid = [make("le", ONE, provided(region.sizes[0], *needed))] if needed else []
    guard = make("and", *valid, *arrays.bounds(known, point, replace(region, listed=None), typed=True))
    known = known.under(guard, *(region.sizes or (indices if region.integer else ())))
    value = arrays.line(region.listed, indices[0]) if region.listed else point
    return Binding(context.within(name, value, len(indices), known), indices, guard, region)


def written_out(context: Context, body: Syntax, clauses: Clauses, op: str = "list") -> list[Value] | None:
    """The values of a comprehension, or None if one of its ranges is not fixed and finite."""
    (name, where), *rest = clauses
    if (members := _members(_region(context, op, where))) is None:
        return None
    found: list[Value] = []
    for member in paced(members):
        inner = context.within(name, member)
        if (more := written_out(inner, body, rest, op) if rest else [inner(body)]) is None:
            return None
        found += more
    return found


def is_fixed(context: Context, clauses: Clauses) -> bool:
    """Whether the first range of a comprehension can be written out."""
    return _members(context.region(clauses[0][1])) is not None


def listed(context: Context, body: Syntax, clauses: Clauses) -> Value:
    """The vector of the values of a comprehension that is not written out."""
    span, value = over_positions(context, body, clauses)
    return arrays.gathered(context.known, value, *span)


def over_positions(context: Context, body: Syntax, clauses: Clauses) -> tuple[tuple[Expr, Expr, Expr], Value]:
    """The index of a list's one range, with its ends, and the value at that index."""
    binding = bind(context, clauses[0][0], context.region(clauses[0][1]))
    region = binding.region
    if len(clauses) > 1 or not (_counted(region) and region.low and region.high):
        raise Misuse("a list needs one range of integers with finite ends, such as 0..d-1, or ranges that are fixed")
    return (binding.indices[0], region.low, region.high), binding.inner(body)


def over(context: Context, op: str, body: Syntax, clauses: Clauses) -> Value:
    """One of `OVER`. It is written out if its range is fixed and not too long."""
    if op in ("all", "any"):
        return _quantifier(context, op, body, clauses)
    if op in ("sum", "prod"):
        return _total(context, op, body, clauses)
    if op in ("integral", "lipschitz"):
        return _integral(context, op, body, clauses)
    if (terms := written_out(context, body, clauses, op)) is not None:
        terms = [_written_term(context, term, op) for term in terms]
        return arrays.builtin(context.known, {"sup": "max", "inf": "min"}.get(op, op), terms)
    bindings, outside = [], context.known
    for name, where in clauses:
        bindings.append(bind(context, name, _region(context, op, where)))
        context = bindings[-1].inner
    if op == "mean":
        return _mean(outside, _term(context(body), op), bindings)
    return _extremum(op, _term(context(body), op), bindings)


def _term(value: Value, op: str) -> Expr:
    if is_vector(value):
        raise Misuse(_VECTORS.format(op=op))
    return scalar(value)


def _written_term(context: Context, value: Value, op: str) -> Value:
    """A vector of fixed length gives all its entries, unless the statement is general."""
    if is_vector(value):
        context.notes.doubt = _VECTORS.format(op=op)
    return _term(value, op) if arrays.among(value) else value


def _quantifier(context: Context, op: str, body: Syntax, clauses: Clauses) -> Expr:
    (name, where), *rest = clauses

    def inside(inner: Context) -> Expr:
        return _quantifier(inner, op, body, rest) if rest else condition(inner(body))

    if (members := _members(region := _region(context, op, where))) is not None:
        return make("and" if op == "all" else "or", *(inside(context.within(name, one)) for one in paced(members)))
    binding = bind(context, name, region)
    formula, guard, spans = inside(binding.inner), binding.guard, binding.spans
    if rest and formula.op == op and all(span.args[0].value >= binding.inner.indices for span in formula.args[1:]):
        (formula, more), spans = formula.args[0].args, [*spans, *formula.args[1:]]
        guard = _both(guard, more)
    return node(op, (node("where", (formula, guard)), *spans))


def _both(*guards: Expr) -> Expr:
    return make("and", *(part for part in conjuncts(*guards) if part is not TRUE))


def _total(context: Context, op: str, body: Syntax, clauses: Clauses) -> Value:
    (name, where), *rest = clauses
    region = context.region(where)

    def inside(inner: Context) -> Value:
        return _written_term(inner, _total(inner, op, body, rest) if rest else inner(body), op)

    def unwritten() -> Expr:
        if not _counted(region):
            advice = "runs over one index: write a 'for' for each" if region.integer else "needs a range of integers"
            raise Misuse(f"{op} {advice}, such as 1..n")
        if not region.low or (op == "prod" and not region.high):
            raise Misuse("a product needs finite ends" if op == "prod" else "a series needs a first term, as in 0..inf")
        binding = bind(context, name, region)
        span = node("range", (binding.indices[0], region.low, region.high or INFINITY))
        return node(op if region.high else "series", (_term(inside(binding.inner), op), span))

    if (members := _members(region)) is None:
        return unwritten()
    if len(_fixed(region) or ()) > MAX_TERMS:
        with suppress(StatementError):
            choices, long = context.notes.choices, unwritten()
            if choices == context.notes.choices:
                return long
    return functions.builtin(op, [inside(context.within(name, member)) for member in paced(members)])


def _closed_box(region: Region) -> bool:
    return bool(region.low and region.high and region.ends == ("le", "le") and not (region.integer or region.sizes))


def _measure(op: str, term: Expr, binding: Binding) -> Expr | None:
    """A measure of a plain term over a closed box of fixed dimension."""
    low, high = binding.region.low, binding.region.high
    if not (low and high and _closed_box(binding.region)):
        return None
    found = node(op, (term, *(node("range", (index, low, high)) for index in binding.indices)))
    return found if is_plain(found) or (op == "lipschitz" and GENERAL.isdisjoint(p.op for p in walk(found))) else None


def _integral(context: Context, op: str, body: Syntax, clauses: Clauses) -> Expr:
    (name, where), *rest = clauses
    region = _region(context, op, where)
    if op == "lipschitz" and (rest or not _closed_box(region)):
        raise Misuse("lipschitz needs one closed box, such as [0, 1]^2")
    if region.integer or region.sizes or region.networks or region.members is not None:
        raise Misuse("integral needs an interval, or a box of fixed dimension such as [0, 1]^2")
    binding = bind(context, name, region)
    term = _integral(binding.inner, op, body, rest) if rest else scalar(binding.inner(body))
    if found := _measure(op, term, binding):
        return found
    if op == "lipschitz":
        raise Misuse("lipschitz needs a term of fixed size: otherwise write all(abs(f(u) - f(v)) <= ... for ...)")
    signed, absolute = term, make("abs", term)
    for index in reversed(binding.indices):
        span = node("range", (index, region.low or MINUS_INFINITY, region.high or INFINITY))
        signed, absolute = node("area", (signed, span)), node("area", (absolute, span))
    return provided(signed, exists(absolute)) if len(binding.indices) > 1 else signed


def _nested(op: str, term: Expr, bindings: list[Binding]) -> Expr | None:
    """A `sum` or a `maximum` for each clause, if they all run over finitely many integers."""
    for _, (index, *_), _, region in reversed(bindings):
        if not (_counted(region) and region.low and region.high):
            return None
        term = arrays.folded(op, partial(_put, term, index), index, region.low, region.high)
    return term


def _put(term: Expr, index: Expr, value: Expr) -> Expr:
    return term if value is index else substitute(term, {index: value})


def _mean(outside: Known, term: Expr, bindings: list[Binding]) -> Expr:
    total, count = _nested("sum", term, bindings), _nested("sum", ONE, bindings)
    (_, _, _, region), *rest = bindings
    if not (total and count and region.low and region.high):
        raise Misuse("mean needs a range of integers with finite ends, such as 1..n")
    return total / (count if rest else outside.count(region.low, region.high)[1])


def _extremum(op: str, term: Expr, bindings: list[Binding]) -> Expr:
    if op in MEASURES and len(bindings) == 1 and (found := _measure(op, term, bindings[0])):
        return found
    signed = term if op in ("max", "sup") else -term
    nested = _nested("maximum", signed, bindings)
    if nested and all(_never_empty(bindings[:k], bindings[k].region) for k in range(1, len(bindings))):
        return nested if signed is term else -nested
    guard, spans = _both(*(b.guard for b in bindings)), [span for b in bindings for span in b.spans]
    greatest = node("greatest", (node("where", (signed, guard)), *spans))
    value = greatest if signed is term else -greatest
    if op in MEASURES or nested:
        return value
    return provided(value, node("any", (node("where", (make("eq", term, value), guard)), *spans)))


def _never_empty(outer: list[Binding], region: Region) -> bool:
    """Whether a range of integers has members for all values of the outer indices, if it has for some."""
    assert region.low and region.high
    fixed = free_indices(region.high - region.low).isdisjoint(index for b in outer for index in b.indices)
    return fixed or outer[-1].inner.known.at_most(region.low, region.high)
