"""The values of derivatives."""

from contextlib import suppress

from relucheck.kernel import Refusal
from relucheck.kernel.rules.scalar import laws
from relucheck.kernel.rules.scalar.context import Context
from relucheck.language import Expr
from relucheck.language.expr import make, num, opened, substitute, walk
from relucheck.provers.general.tactics.analysis.chains import (
    Chain,
    Value,
    defining_limit,
    depends,
    derived,
    has_value,
    rewritten,
    sign,
)
from relucheck.provers.general.tactics.analysis.limits import limit_value
from relucheck.provers.general.totals import total_of


def by_another(context: Context, term: Expr, other: Value) -> Value:
    """The derivative of a function that agrees with another near the point."""
    limit = derived(context, defining_limit(other.term), other.value, [other], ("as_limit", other.term))
    return derived(context, term, other.value, [rewritten(context, defining_limit(term), limit)], ("as_limit", term))


def _elementary(context: Context, term: Expr) -> Value:
    """The fact also says that the function is defined near the point."""
    known = laws.differentiate(term)[1]
    return Value(term, known.args[-1].args[1], Chain(context, known).step("differentiate", term).fact())


def derivative_value(context: Context, term: Expr) -> Value:
    inner, (x,) = context.around(term)
    body, point = opened(term, x), term.args[1].args[1]
    squares = {
        p: p.args[0].args[0] for p in walk(body) if p.op == "pow" and p.args[0].op == "sqrt" and p.args[1] is num(2)
    }
    normal = inner.poly(substitute(body, squares)).expr
    for kink in (part for part in walk(body) if part.op in ("abs", "max", "min") and depends(part, x)):
        if kink not in walk(normal):
            continue
        first, second, *others = kink.args if kink.op != "abs" else (kink.args[0], -kink.args[0])
        if not (side := sign(context, context.poly(substitute(first - second, {x: point})))):
            break
        branch = first if (side > 0) == (kink.op != "min") else second
        smooth = substitute(body, {kink: make(kink.op, branch, *others) if others else branch})
        return by_another(context, term, derivative_value(context, total_of(term, smooth, x)))
    for smooth in (term, total_of(term, normal, x))[:: -1 if squares else 1]:
        with suppress(Refusal):
            value = _elementary(context, smooth)
            return value if smooth is term else by_another(context, term, value)
    return _by_definition(context, term, x)


def _by_definition(context: Context, term: Expr, x: Expr) -> Value:
    """A function g whose derivative exists at the point a is g(a) + (x - a)*q(x), where q tends to that derivative."""
    point, body, parts = term.args[1].args[1], opened(term, x), []
    for other in (h.args[0] for h in context.predicates if h.op == "exists" and h.args[0].op == "derivative"):
        if other.args[1].args[1] is point and opened(other, x) in walk(body):
            parts.append(derived(context, defining_limit(other), other, [], ("as_limit", other)))
            body = substitute(body, {opened(other, x): opened(other, point) + (x - point) * opened(parts[-1].term, x)})
    inner = context.assuming(*(part.fact.formula for part in parts))
    quotient = total_of(defining_limit(term), (body - opened(term, point)) / (x - point), x)
    limit = rewritten(inner, defining_limit(term), limit_value(inner, quotient))
    chain = Chain(context, has_value(term, limit.value)).know(*parts).know(limit).law("as_limit", term)
    return Value(term, limit.value, chain.putting(limit).fact())
