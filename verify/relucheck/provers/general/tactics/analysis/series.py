"""The values of series."""

from contextlib import suppress

from relucheck import library
from relucheck.kernel.rules.scalar.context import Context
from relucheck.language import Expr
from relucheck.language.binders import INFINITY, with_body
from relucheck.language.expr import make, num, opened, substitute, var, walk
from relucheck.provers.general.goals import Fact
from relucheck.provers.general.lemmas import proof_for
from relucheck.provers.general.tactics.analysis.chains import (
    Chain,
    Evaluate,
    NoValue,
    Value,
    combined,
    defining_limit,
    depends,
    derived,
    has_value,
    over,
    rewritten,
    shifted,
    sign,
)
from relucheck.provers.general.tactics.analysis.growth import At, Small
from relucheck.provers.general.tactics.analysis.limits import Limits, limit_value
from relucheck.provers.general.tactics.analysis.near import Approach, arrive
from relucheck.provers.general.tactics.analysis.primitives import antidifference
from relucheck.provers.general.tactics.analysis.shapes import constant_ratio, interior, slope
from relucheck.provers.general.totals import total_of

ZERO, ONE = num(0), num(1)


def telescoped(chain: Chain, total: Expr, found: Expr, k: Expr) -> Chain:
    """Add that a finite sum is the gain of this antidifference."""
    bound = substitute(found, {k: k + 1})
    return chain.law("telescope", total, k.value, bound).law(
        "telescope", with_body(total, -total.args[0]), k.value, -bound
    )


def closed_form(context: Context, total: Expr) -> Expr:
    """A guess at the value of a finite sum."""
    inner, k, f = interior(context, total)
    found, (first, last) = antidifference(inner, f, k), context.limits(total)
    return substitute(found, {k: (last + 1).expr}) - substitute(found, {k: first.expr})


def series_value(context: Context, series: Expr, evaluate: Evaluate) -> Value:
    """`evaluate` is for the simpler series to which this one is reduced."""
    inner, k, f = interior(context, series)
    if not f:
        return rewritten(context, series, combined(context, with_body(series, ZERO), []))
    body, start = opened(series, k), series.args[1].args[1]
    raised = [
        part for part in walk(body) if part.op == "pow" and depends(part.args[1], k) and not depends(part.args[0], k)
    ]
    if any(atom.op == "gamma" for atom in f.atoms):
        with suppress(NoValue):
            return _exponential(context, series, raised, evaluate)
    signs = {part.args[0]: sign(context, context.poly(part.args[0])) for part in raised}
    if 0 in signs.values() and start in (ZERO, ONE):
        return _after_one_term(context, series, evaluate)
    stand_ins = {base: var(f"#base {j}") for j, base in enumerate(signs) if signs[base] < 0}
    guessing = inner.assuming(*(make("lt", ONE, x) for x in stand_ins.values()))
    put = {part: stand_ins[part.args[0]] ** part.args[1] for part in raised if part.args[0] in stand_ins}
    found = antidifference(guessing, guessing.poly(substitute(body, put)), k)
    return by_antidifference(context, series, substitute(found, {x: base for base, x in stand_ins.items()}), k)


def _after_one_term(context: Context, series: Expr, evaluate: Evaluate) -> Value:
    start = series.args[1].args[1]
    rest = evaluate(context, over(series, start + 1, INFINITY))
    return derived(context, series, opened(series, start) + rest.value, [rest], ("cut", series, start))


def _exponential(context: Context, series: Expr, raised: list[Expr], evaluate: Evaluate) -> Value:
    """A series with k! below. Cuts and shifts lead to that of x^k/k! from 0."""
    inner, k, f = interior(context, series)
    start = series.args[1].args[1]
    x = context.poly(make("mul", *(p.args[0] ** slope(inner, inner.poly(p.args[1]), k).expr for p in raised))).expr
    plain_term = x**k / make("factorial", k)
    factor = constant_ratio(inner, f, inner.poly(plain_term), k)
    divided = any(
        j < 0 and atom.op not in ("gamma", "exp") and k.value in atom.variables for m, _ in f for atom, j in m
    )
    if start not in map(num, range(4)) or (divided and not factor):
        raise NoValue("the series is not an exponential one")
    if not factor:
        if start is ZERO and not inner.poly(opened(series, ZERO)):
            return _after_one_term(context, series, evaluate)
        if start is ZERO:
            raise NoValue("the series is not an exponential one")
        return shifted(context, series, ONE, False, evaluate)
    whole = over(total_of(series, plain_term, k), ZERO, INFINITY)
    value = _exponential_series(context, whole, x)
    if start is not ZERO:
        tail, first = over(whole, start, INFINITY), over(whole, ZERO, start - 1, "sum")
        value = derived(context, tail, value.value - first, [value], ("cut", whole, start - 1))
    multiple = with_body(value.term, factor.expr * value.term.args[0])
    return rewritten(context, series, combined(context, multiple, [(factor.expr, value)]))


def _exponential_series(context: Context, series: Expr, x: Expr) -> Value:
    if proof_for(library.LEMMAS["exponential-series"].statement):
        chain = Chain(context, has_value(series, make("exp", x))).lemma("exponential-series", x=x)
        return Value(series, make("exp", x), chain.fact())
    partial = defining_limit(series)
    limits = Limits(context, Approach.of(partial), series)
    n, size = limits.t, make("abs", x)
    factor = make("exp", size) / make("factorial", n + 1)

    def reason(chain: Chain, at: At) -> None:
        chain.law("lemma", "exp_remainder", [at(n), x])
        chain.since("a >= 0; n >= 1; c > 0 => c*a^n <= c*(a + 1)^n", a=size, n=at(n + 1), c=at(factor))

    error = Small(opened(partial, n) - make("exp", x), factor * (size + 1) ** (n + 1), reason)
    limit = limits.algebra(make("exp", x) + limits.growth.leaf(error))
    return derived(context, series, limit.value, [rewritten(context, partial, limit)], ("as_limit", series))


def by_antidifference(context: Context, series: Expr, found: Expr, k: Expr) -> Value:
    first = context.rounded("ceil", context.poly(series.args[1].args[1])).expr
    partial = defining_limit(series)
    approach = Approach.of(partial)
    gain = substitute(found, {k: k + 1}) - substitute(found, {k: first})
    limit = limit_value(context, approach.limit(gain, k))
    chain = Chain(context, approach.eventually(make("eq", opened(partial, k), gain), k))
    n = arrive(chain, approach, reaches=[first])
    equal: Fact = telescoped(chain, opened(partial, n), found, k).fact()
    return derived(context, series, limit.value, [rewritten(context, partial, limit, equal)], ("as_limit", series))
