"""The values of derivatives."""

from relucheck.kernel.arithmetic.derivatives import derivative
from relucheck.kernel.rules.scalar import laws
from relucheck.kernel.rules.scalar.context import Context
from relucheck.language import Expr
from relucheck.language.expr import make, opened, substitute, walk, rebuild, num
from relucheck.provers.general.tactics.analysis.chains import NoValue, Value, depends, derived, rewritten, sign
from relucheck.provers.general.tactics.analysis.limits import limit_value
from relucheck.provers.general.tactics.analysis.shapes import atoms_in
from relucheck.provers.general.totals import total_of
from relucheck.kernel import Refusal
from contextlib import suppress


def quotients(term: Expr) -> Expr:
    """The limit of the difference quotients."""
    return laws.as_limit(term)[1].args[-1].args[1]


def by_another(context: Context, term: Expr, other: Value) -> Value:
    """The derivative of a function that agrees with another near the point."""
    limit = derived(context, quotients(other.term), other.value, [other], ("as_limit", other.term))
    return derived(context, term, other.value, [rewritten(context, quotients(term), limit)], ("as_limit", term))


def _elementary(context: Context, term: Expr, x: Expr) -> Value:
    slope = substitute(derivative(opened(term, x), x), {x: term.args[1].args[1]})
    return derived(context, term, slope, [], ("differentiate", term))


def derivative_value(context: Context, term: Expr) -> Value:
    inner, (x,) = context.around(term)
    body, point = opened(term, x), term.args[1].args[1]
    normal = inner.poly(body).expr
    for kink in (part for part in walk(body) if part.op in ("abs", "max", "min") and depends(part, x)):
        if kink not in walk(normal):
            continue
        first, second, *others = kink.args if kink.op != "abs" else (kink.args[0], -kink.args[0])
        if not (side := sign(context, context.poly(substitute(first - second, {x: point})))):
            break
        branch = first if (side > 0) == (kink.op != "min") else second
        smooth = substitute(body, {kink: make(kink.op, branch, *others) if others else branch})
        return by_another(context, term, derivative_value(context, total_of(term, smooth, x)))
    if any(part.op == "sum" for part in walk(body)):
        with suppress(Refusal):
            return by_another(context, term, _elementary(context, total_of(term, normal, x), x))
    with suppress(Refusal):
        return _elementary(context, term, x)
    with suppress(Refusal):
        return by_another(context, term, _elementary(context, total_of(term, normal, x), x))
    limit = limit_value(context, quotients(term))
    return derived(context, term, limit.value, [limit], ("as_limit", term))
