"""Proving that something holds close to a point, or from some place on."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Context
from relucheck.language import Expr
from relucheck.language.domains import domain
from relucheck.language.expr import TRUE, make, num, opened, substitute, walk
from relucheck.provers.general.goals import closed_terms
from relucheck.provers.general.tactics.analysis.chains import Chain, NoValue, Value, depends, sign
from relucheck.provers.general.tactics.analysis.limits import Limits, is_smooth, limit_value
from relucheck.provers.general.tactics.analysis.near import Approach, arrive, closeness
from relucheck.provers.general.tactics.analysis.shapes import slope, terms, vanishes

ZERO, ONE = num(0), num(1)
MAX_SIGNS = 6


def eventually(context: Context, formula: Expr, approach: Approach) -> Iterator[Chain]:
    """Past the zeros of its linear terms. Then also with the signs that limits give to its other terms."""
    chain = Chain(context, formula)
    x = arrive(chain, approach)
    inner, wanted = chain.sequent
    doubtful = [] if inner.evident(wanted) else _doubtful(inner, wanted, x)
    passed = {term: _past_the_zero(context, approach, term, x) for term in doubtful}
    reaches, others = [r for r in passed.values() if r], [term for term, r in passed.items() if not r]
    if approach.sides and not all(_has_a_sign_at(context, term, x, approach.point) for term in others):
        both = Chain(context, formula)
        arrive(both, approach, [Chain(context, side.eventually(wanted, x)).fact() for side in approach.sides])
        yield both
    elif others and (found := _by_signs(Chain(context, formula), approach, x, others, reaches)):
        yield found
    if reaches:
        arrive(chain := Chain(context, formula), approach, reaches=reaches)
    yield chain


def _doubtful(context: Context, formula: Expr, x: Expr) -> list[Expr]:
    """The terms whose signs would help, and are not evident."""
    found = {}
    for part in closed_terms(formula):
        op, args = part.op, part.args
        if op in ("max", "min") or (op in ("lt", "le", "ne") and not context.truth(plain(part))):
            term = args[1] - args[0]
        elif op in ("area", "sum") and "infinity" not in (end.op for end in args[1].args):
            term = args[1].args[2] - args[1].args[1]
        elif op == "abs" or (op in ("ln", "lg", "sqrt", "div", "pow") and domain(part) is not TRUE):
            term = args[op == "div"]
        else:
            continue
        p, bound = context.poly(term), any(each.op == "range" for each in walk(term))
        if depends(p, x) and not (bound or context.positive(p) or context.positive(-p)):
            found[p] = term
    return list(found.values())[:MAX_SIGNS]


def _past_the_zero(context: Context, approach: Approach, term: Expr, x: Expr) -> Expr | None:
    """A reach within which a linear term keeps its sign."""
    p = context.poly(term)
    if not set(terms(p, x)) <= {(), *context.poly(x).terms}:
        return None
    if not (context.positive(rate := slope(context, p, x)) or context.positive(-rate)):
        return None
    zero = context.poly(x - term / rate.expr)
    if not approach.finite:
        return (zero + int(approach.point.value)).expr
    distance = context.poly(approach.point) - zero
    side = sign(context, distance)
    return (distance * side).expr if side else ONE


def _has_a_sign_at(context: Context, term: Expr, x: Expr, point: Expr) -> bool:
    return is_smooth(context, term, x, point) and not vanishes(context, context.poly(substitute(term, {x: point})))


def _by_signs(chain: Chain, approach: Approach, x: Expr, doubtful: Sequence[Expr], reaches: list[Expr]) -> Chain | None:
    """A term is a positive scale times a unit, which eventually has the sign of its limit."""
    context, found = chain.context, list[tuple[int, Expr, Expr, Value]]()
    limits = Limits(context, approach, chain.formula, x)
    for term in doubtful:
        with suppress(NoValue):
            if approach.sides:
                scale, unit = ONE, limit_value(context, approach.limit(term, x))
            else:
                form = limits.growth.form(limits.lifted(term, x))
                scale, unit = limits.growth.scale(form.log), limits.algebra(form.unit)
            if side := sign(context, context.poly(unit.value)):
                found.append((side, term, scale, unit))
    if not found:
        return None
    chain.know(*(unit for *_, unit in found))
    y = arrive(chain, approach, [closeness(chain.context, u, side * u.value / 2) for side, _, _, u in found], reaches)
    for side, term, scale, unit in found:
        chain.have(make("lt", ZERO, side * opened(unit.term, y)))
        if scale is not ONE:
            chain.since("a > 0; b > 0 => a*b > 0", a=limits.at(scale, y), b=side * opened(unit.term, y))
        chain.have(make("lt", ZERO, side * substitute(term, {x: y})))
    return chain
