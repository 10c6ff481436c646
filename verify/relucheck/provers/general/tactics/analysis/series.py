"""The values of series."""

from relucheck.kernel.rules.scalar import laws
from relucheck.kernel.rules.scalar.context import Context
from relucheck.language import Expr
from relucheck.language.binders import with_body
from relucheck.language.expr import make, num, opened, substitute
from relucheck.provers.general.goals import Fact
from relucheck.provers.general.tactics.analysis.chains import Chain, Value, combined, derived, rewritten
from relucheck.provers.general.tactics.analysis.limits import limit_value
from relucheck.provers.general.tactics.analysis.near import Approach, arrive
from relucheck.provers.general.tactics.analysis.primitives import antidifference
from relucheck.provers.general.tactics.analysis.shapes import interior


def telescoped(chain: Chain, total: Expr, found: Expr, k: Expr) -> Chain:
    """Add that a finite sum is the gain of this antidifference."""
    bound = substitute(found, {k: k + 1})
    return chain.law("telescope", total, k.value, bound).law(
        "telescope", with_body(total, -total.args[0]), k.value, -bound
    )


def series_value(context: Context, series: Expr) -> Value:
    inner, k, f = interior(context, series)
    if not f:
        return rewritten(context, series, combined(context, with_body(series, num(0)), []))
    return by_antidifference(context, series, antidifference(inner, f, k), k)


def by_antidifference(context: Context, series: Expr, found: Expr, k: Expr) -> Value:
    first = context.rounded("ceil", context.poly(series.args[1].args[1])).expr
    partial = laws.as_limit(series)[1].args[-1].args[1]
    approach = Approach.of(partial)
    gain = substitute(found, {k: k + 1}) - substitute(found, {k: first})
    limit = limit_value(context, approach.limit(gain, k))
    chain = Chain(context, approach.eventually(make("eq", opened(partial, k), gain), k))
    n = arrive(chain, approach, reaches=[first])
    equal: Fact = telescoped(chain, opened(partial, n), found, k).fact()
    return derived(context, series, limit.value, [rewritten(context, partial, limit, equal)], ("as_limit", series))
