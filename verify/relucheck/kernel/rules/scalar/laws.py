"""The laws of binders. Each returns the formulas that it needs, and a formula that then holds.

A *total* is a finite sum, a series, an integral, a mean or a limit. One that does not exist has the value 0 here, and a
proof of a statement shows that those in its conclusion do exist. An integral may be Lebesgue's or improper: each law
holds for both. The arguments f, g and so on are `function`s, and T(f) is the binder T with f as its body.
"""

from collections.abc import Callable, Sequence
from itertools import count

from relucheck.kernel.arithmetic.derivatives import derivative, regular
from relucheck.kernel.rules.scalar.quantifiers import at
from relucheck.kernel.verdicts import Refusal
from relucheck.language.binders import (
    INFINITY,
    bare,
    exists,
    fresh_index,
    function,
    inside,
    quantified,
    tends,
    throughout,
    with_body,
)
from relucheck.language.domains import defined, whole
from relucheck.language.expr import (
    TRUE,
    Expr,
    free_indices,
    make,
    node,
    num,
    opened,
    substitute,
    symbol,
    var,
    variables,
)

Law = tuple[list[Expr], Expr]
TOTALS = ("sum", "series", "area", "expect", "limit")
MEMBER = "#"
"""The name by which the arguments of `factor` call the members of a family."""
_ZERO = num(0)


def _one_of(term: Expr, *ops: str) -> None:
    if term.op not in ops:
        raise Refusal(f"the law is about {' or '.join(ops)}, and not {term.op}")


def applied(binder: Expr, f: Expr) -> Expr:
    """T(f)."""
    return with_body(binder, opened(f, binder.args[1].args[0]))


def _related(binder: Expr, op: str, f: Expr, g: Expr) -> Expr:
    return throughout(binder, lambda x: make(op, opened(f, x), opened(g, x)))


def _over(op: str, like: Expr, *ends: Expr) -> Expr:
    return node(op, (like.args[0], node("range", (like.args[1].args[0], *ends))))


def _alike(a: Expr, b: Expr, *parts: Expr) -> Expr:
    """a == b, and a exists if and only if all the parts do."""
    here, there = exists(a), make("and", *(exists(part) for part in parts if exists(part) is not TRUE))
    either = [make("or", make("not", p), q) for p, q in ((here, there), (there, here)) if q is not TRUE]
    return make("and", *either, make("eq", a, b))


def specialise(formula: Expr, values: Sequence[Expr]) -> Law:
    """What holds for all holds for these values."""
    in_range, body = at(formula, "all", values)
    return [formula, in_range], body


def equal(f: Expr, x: Expr, y: Expr) -> Law:
    """Equal arguments give equal values."""
    return [make("eq", x, y)], make("eq", opened(f, x), opened(f, y))


def same(binder: Expr, f: Expr) -> Law:
    """Bodies that agree throughout give the same value."""
    _one_of(binder, *TOTALS, "prod", "pack", "maximum")
    return [_related(binder, "eq", binder, f)], _alike(binder, applied(binder, f), applied(binder, f))


def linear(like: Expr, coefficients: Sequence[Expr], fs: Sequence[Expr]) -> Law:
    """T(c f + d g + ...) exists and is c T(f) + d T(g) + ..., if those exist."""
    _one_of(like, *TOTALS)
    parts = [applied(like, f) for f in fs]
    joint = with_body(like, make("add", *(c * part.args[0] for c, part in zip(coefficients, parts, strict=True))))
    value = make("add", *(c * part for c, part in zip(coefficients, parts, strict=True)))
    return list(map(exists, parts)), make("and", exists(joint), make("eq", joint, value))


def constant(total: Expr) -> Law:
    """The mean and the limit of a constant."""
    _one_of(total, "expect", "limit")
    if free_indices(total.args[0]):
        raise Refusal("the body is not constant")
    return [], make("and", exists(total), make("eq", total, total.args[0]))


def order(total: Expr, f: Expr, strictly: bool) -> Law:
    """A total keeps order. A mean also keeps strict order."""
    _one_of(total, *(["expect"] if strictly else TOTALS))
    op, other = "lt" if strictly else "le", applied(total, f)
    return [exists(total), exists(other), _related(total, op, total, f)], make(op, total, other)


def between(total: Expr, f: Expr, g: Expr) -> Law:
    """A total exists if its body lies between two whose totals exist. For a limit, those two must be equal."""
    _one_of(total, *TOTALS)
    low, high = applied(total, f), applied(total, g)
    needed = [exists(low), exists(high), _related(total, "le", f, total), _related(total, "le", total, g)]
    return [*needed, *[make("eq", low, high)] * (total.op == "limit")], exists(total)


def absolute(mean: Expr) -> Law:
    """A random variable that has a mean is integrable."""
    _one_of(mean, "expect")
    return [exists(mean)], exists(with_body(mean, make("abs", mean.args[0])))


def null(mean: Expr) -> Law:
    """A random variable that is at least 0, and whose mean is not positive, is almost surely 0."""
    _one_of(mean, "expect")
    above, zero = (throughout(mean, lambda x: make(op, _ZERO, opened(mean, x))) for op in ("le", "eq"))  # noqa: B023
    return [exists(mean), above, make("le", mean, _ZERO)], zero


def factor(family: Expr, side: Expr, g: Expr, h: Expr) -> Law:
    """The mean of a product of functions of disjoint groups of independent variables is the product of their means.

    The terms g and h call `MEMBER`. In g it is member k of the family where side(k) > 0, in h where not, and else 0.
    """
    _one_of(family, "independent")
    k = fresh_index(family, side, g, h)
    omega = fresh_index(k)

    def mean(*terms: tuple[Expr, str]) -> Expr:
        factors = []
        for term, op in terms:
            sides = (_ZERO, opened(side, k)) if op == "lt" else (opened(side, k), _ZERO)
            chosen = make("ind", make("and", whole(k), inside(family, k), make(op, *sides)))
            factors.append(substitute(term, {symbol(MEMBER): function(chosen * opened(family, k, omega), k)}))
        return node("expect", (make("mul", *factors), bare(omega)))

    first, second, both = mean((g, "lt")), mean((h, "le")), mean((g, "lt"), (h, "le"))
    return [family, exists(first), exists(second)], make("and", exists(both), make("eq", both, first * second))


def exchange(total: Expr) -> Law:
    """A finite sum passes into another total. Two other totals, but no limit, change places if no term is negative."""
    i = fresh_index(total)
    _one_of(total, "sum", "series", "area", "expect")
    inner = opened(total, i)
    _one_of(inner, *(TOTALS if total.op == "sum" else TOTALS[:-1]))
    if any(i in free_indices(end) for end in inner.args[1].args[1:]):
        raise Refusal("the inner range depends on the outer index")
    j = fresh_index(inner, i)
    outer = _renamed(total, i, opened(inner, j))
    swapped = _renamed(inner, j, outer)
    needed = [throughout(total, lambda x: exists(opened(total, x)))]
    if total.op != "sum":
        signs = throughout(
            total, lambda x: throughout(opened(total, x), lambda y: make("le", _ZERO, opened(opened(total, x), y)))
        )
        needed += [exists(total), signs, throughout(swapped, lambda y: exists(opened(swapped, y)))]
    return needed, make("and", exists(swapped), make("eq", total, swapped))


def _renamed(binder: Expr, index: Expr, body: Expr) -> Expr:
    span = binder.args[1]
    return node(binder.op, (body, node("range", (index, *span.args[1:]), span.value)), binder.value)


def cut(binder: Expr, place: Expr) -> Law:
    """A product, a series or an integral, in the part up to a place in its range and the part after it."""
    _one_of(binder, "prod", "series", "area")
    _, low, high = binder.args[1].args
    step = int(binder.op != "area")
    first = _over("sum" if binder.op == "series" else binder.op, binder, low, place)
    rest = _over(binder.op, binder, place + 1 if step else place, high)
    pairs = [pair for pair in ((low, place + step), (place, high)) if "infinity" not in (pair[0].op, pair[1].op)]
    needed = [*[whole(place)] * step, *(make("le", *pair) for pair in pairs)]
    if binder.op == "prod":
        return needed, make("eq", binder, first * rest)
    parts = make("and", exists(first), exists(rest))
    return [*needed, make("or", exists(binder), parts)], make(
        "and", exists(binder), parts, make("eq", binder, first + rest)
    )


def shift(binder: Expr, offset: Expr, scale: Expr, backwards: bool) -> Law:
    """The index x becomes offset + scale*x, or backwards offset - scale*x. Over integers the scale is 1."""
    _one_of(binder, "sum", "prod", "maximum", "area", *["series"] * (not backwards))
    index, *ends = binder.args[1].args
    sign = -1 if backwards else 1
    ends = [node("infinity", (), sign * x.value) if x.op == "infinity" else sign * (x - offset) / scale for x in ends]
    other = _over(binder.op, with_body(binder, opened(binder, offset + sign * scale * index)), *ends[::sign])
    needed = [make("lt", _ZERO, scale)] if binder.op == "area" else [whole(offset), make("eq", scale, num(1))]
    return needed, _alike(binder, scale * other, other)


def _members(supremum: Expr, op: str, formula: Callable[[Expr], Expr]) -> Expr:
    """That a formula holds for all, or for some, of the values of which this is the supremum."""
    _one_of(supremum, "greatest", "maximum")
    if supremum.op == "maximum":
        i = supremum.args[1].args[0]
        return quantified(op, i, "int", inside(supremum, i), formula(supremum.args[0]))
    body, guard = supremum.args[0].args
    return node(op, (node("where", (formula(body), guard)), *supremum.args[1:]))


def upper(supremum: Expr) -> Law:
    """A supremum that exists is an upper bound of a set that is not empty."""
    bound = _members(supremum, "all", lambda y: make("le", y, supremum))
    return [exists(supremum)], make(
        "and", bound, *[_members(supremum, "any", lambda y: TRUE)] * (supremum.op == "greatest")
    )


def least(supremum: Expr, bound: Expr) -> Law:
    """A set that is not empty and has an upper bound has a least one."""
    needed = [_members(supremum, "any", lambda y: TRUE), _members(supremum, "all", lambda y: make("le", y, bound))]
    return needed, make("and", exists(supremum), make("le", supremum, bound))


def attained(maximum: Expr) -> Law:
    """A maximum over finitely many integers, but at least one, is one of the values."""
    _one_of(maximum, "maximum")
    _, low, high = maximum.args[1].args
    return [make("le", make("ceil", low), high)], _members(maximum, "any", lambda y: make("eq", y, maximum))


def converges(limit: Expr, value: Expr) -> Law:
    """A limit, from its definition."""
    _one_of(limit, "limit")
    return [tends(limit, value)], make("and", exists(limit), make("eq", limit, value))


def close(limit: Expr) -> Law:
    """A limit that exists meets its definition."""
    _one_of(limit, "limit")
    return [exists(limit)], tends(limit, limit)


def as_limit(term: Expr) -> Law:
    """A series is the limit of its partial sums, and a derivative that of the difference quotients. The integral of
    a function that is at least 0 is the limit of those up to finite ends or, if bounded, from later beginnings."""
    _one_of(term, "series", "derivative", "area")
    x, start = fresh_index(term), term.args[1].args[1]
    if term.op == "derivative":
        quotient = (opened(term, x) - opened(term, start)) / (x - start)
        limit = node("limit", (quotient, node("range", (x, start))), "real")
        return [], _alike(term, limit, limit)
    if start.op == "infinity":
        raise Refusal("the range does not begin at a number")
    signs = throughout(term, lambda t: make("le", _ZERO, opened(term, t)))
    if (end := term.args[1].args[2]) is not INFINITY:
        part = _over("area", term, x, end)
        limit = node("limit", (part, node("range", (x, start))), "right")
        parts = quantified("all", x, "real", inside(term, x), exists(part))
        return [make("lt", start, end), signs, parts], _alike(term, limit, limit)
    part = _over("sum" if term.op == "series" else "area", term, start, x)
    limit = node("limit", (part, node("range", (x, INFINITY))), "int" if term.op == "series" else "real")
    needed = [
        signs,
        quantified("all", x, "real", make("le", start, x), exists(part)),
    ]
    return needed * (term.op == "area"), _alike(term, limit, limit)


def _calculus(f: Expr, x: Expr) -> tuple[Expr, Expr, Expr]:
    """Conditions for f to be continuous at x within an interval on which they hold, and differentiable; f'(x)."""
    t = var(next(name for k in count() if (name := f"#{k}") not in variables(f)))
    body = opened(f, t)
    parts = (
        *(regular(body, t, differentiable=flag, sums=True) for flag in (False, True)),
        derivative(body, t, sums=True),
    )
    continuous, smooth, slope = (substitute(part, {t: x}) for part in parts)
    return continuous, smooth, slope


def differentiate(term: Expr) -> Law:
    """The derivative of an elementary function, which is also defined near the point."""
    _one_of(term, "derivative")
    point, needed = term.args[1].args[1], with_body(term, defined(term.args[0]))
    _, smooth, slope = _calculus(term, point)
    near = throughout(term, lambda x: opened(needed, x))
    return [smooth, opened(needed, point)], make("and", near, exists(term), make("eq", term, slope))


def continuous(limit: Expr, g: Expr) -> Law:
    """An elementary function passes into a limit at whose value it is differentiable."""
    _one_of(limit, "limit")
    outer = with_body(limit, opened(g, limit.args[0]))
    return [exists(limit), _calculus(g, limit)[1]], make("and", exists(outer), make("eq", outer, opened(g, limit)))


def fundamental(integral: Expr, primitive: Expr, positive: bool) -> Law:
    """The fundamental theorem of calculus, for an integrand that is continuous on the closed interval or, if
    `positive`, at least 0."""
    _one_of(integral, "area")
    _, low, high = integral.args[1].args
    if "infinity" in (low.op, high.op):
        raise Refusal("the interval is not bounded")
    x = fresh_index(integral, primitive)
    closed, body = make("and", make("le", low, x), make("le", x, high)), opened(integral, x)
    at_ends, smooth, slope = _calculus(primitive, x)
    within = make("and", smooth, make("eq", slope, body), *[make("le", _ZERO, body)] * positive)
    at_ends = at_ends if positive else make("and", at_ends, _calculus(integral, x)[0])
    needed = [quantified("all", x, "real", *pair) for pair in ((closed, at_ends), (inside(integral, x), within))]
    value = opened(primitive, high) - opened(primitive, low)
    return [make("le", low, high), *needed], make("and", exists(integral), make("eq", integral, value))


LAWS: dict[str, tuple[Callable[..., Law], tuple[str, ...]]] = {
    "specialise": (specialise, ("formula", "terms")),
    "equal": (equal, ("function", "term", "term")),
    "same": (same, ("term", "function")),
    "linear": (linear, ("term", "terms", "functions")),
    "constant": (constant, ("term",)),
    "order": (order, ("term", "function", "flag")),
    "between": (between, ("term", "function", "function")),
    "absolute": (absolute, ("term",)),
    "null": (null, ("term",)),
    "factor": (factor, ("formula", "function", "term", "term")),
    "exchange": (exchange, ("term",)),
    "cut": (cut, ("term", "term")),
    "shift": (shift, ("term", "term", "term", "flag")),
    "upper": (upper, ("term",)),
    "least": (least, ("term", "term")),
    "attained": (attained, ("term",)),
    "converges": (converges, ("term", "term")),
    "close": (close, ("term",)),
    "as_limit": (as_limit, ("term",)),
    "differentiate": (differentiate, ("term",)),
    "continuous": (continuous, ("term", "function")),
    "fundamental": (fundamental, ("term", "function", "flag")),
}
