"""Bounds on exponential moments."""

from collections.abc import Iterator

from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Context
from relucheck.kernel.rules.scalar.polynomials import Poly, factored
from relucheck.language import Expr
from relucheck.language.binders import exists
from relucheck.language.expr import conjuncts, make, opened, substitute
from relucheck.provers.general.goals import Fact, Goal
from relucheck.provers.general.tactics.probability.independence import PLACE, families, one_by_one
from relucheck.provers.general.tactics.probability.instances import completed, quantified_hypotheses
from relucheck.provers.general.tactics.probability.ranges import Ranges
from relucheck.provers.general.tactics.probability.terms import (
    body,
    cite,
    fun,
    is_random,
    mean,
    split,
    within,
    written,
)
from relucheck.provers.general.totals import ONE, concluded, total_of


def exponent_of(context: Context, total: Expr) -> Poly | None:
    """The exponent, if this is the mean of an exponential."""
    p = within(context).poly(body(total))
    return (
        within(context).ln(p)
        if len(p) == 1 and all(atom.op == "exp" for atom in p.atoms) and p.ordered[0][1] > 0
        else None
    )


def cumulant(context: Context, term: Expr, inner: Context | None = None) -> Expr | None:
    """A guess at c with expect(exp(term)) <= exp(c). `inner` may know the ranges of further indices."""
    inner = inner or within(context)
    random, fixed = split(p := inner.poly(term))
    if not random:
        return fixed.expr
    if stated := _stated(context, inner, p):
        return stated
    if (sums := _one_sum(p - fixed)) and next(one_by_one(context, sums[1], *sums[0].args[1].args[1:]), None):
        deeper, i, _ = inner.inside(sums[0], term)
        each = cumulant(context, substitute(sums[1], {PLACE: i}), deeper)
        return each and fixed.expr + total_of(sums[0], each, i)
    if len(random) > 1 and families(context):
        parts = [cumulant(context, c.expr * written(m), inner) for m, c in random.items()]
        return make("add", fixed.expr, *filter(None, parts)) if all(parts) else None
    scale, rest = _scale(p - fixed)
    low, high = Ranges(context, inner).of(rest)
    centre = stated_mean(context, inner, rest) or mean(rest)
    return low and high and fixed.expr + scale * centre + scale**2 * (high - low) ** 2 / 8


def _comparisons(context: Context, term: Expr) -> Iterator[Expr]:
    """The hypotheses that compare, and the instances of those that speak of the term."""
    yield from context.facts
    for formula in quantified_hypotheses(context):
        for values in completed(context, formula, [term]):
            parts = conjuncts(
                *(body(h) if h.op == "surely" else h for h in conjuncts(opened(formula, *values).args[0]))
            )
            yield from (h for h in parts if h.op in ("le", "lt", "eq") and not is_random(h))


def stated_mean(context: Context, inner: Context, term: Expr) -> Expr | None:
    wanted = inner.poly(mean(term))
    for h in (h for h in _comparisons(context, term) if h.op == "eq"):
        for a, b in (h.args, h.args[::-1]):
            if a.op == "expect" and inner.poly(a) == wanted:
                return b
            if (
                a.op == "expect"
                and term.op == body(a).op == "ind"
                and plain(term.args[0], False) is plain(body(a).args[0])
            ):
                return 1 - b
    low, high = Ranges(context, inner).of(term)
    if low and low is high:
        return low
    random, fixed = split(inner.poly(term))
    if len(random) == 1 and not fixed and next(iter(random.values())).constant == 1:
        return None
    parts = [_times(c.expr, stated_mean(context, inner, written(m))) for m, c in random.items()]
    return make("add", fixed.expr, *filter(None, parts)) if all(parts) else None


def _times(c: Expr, value: Expr | None) -> Expr | None:
    return value and c * value


def _stated(context: Context, inner: Context, p: Poly) -> Expr | None:
    for h in _comparisons(context, make("exp", p.expr)):
        left, right = h.args
        total = left.args[0] if left.op == "ln" else left
        own = exponent_of(inner, total) if total.op == "expect" and h.op != "ne" else None
        if own is not None and not is_random((gap := p - own).expr):
            logarithm = right if left.op == "ln" else right.args[0] if right.op == "exp" else make("ln", right)
            return gap.expr + logarithm
    return None


def _one_sum(p: Poly) -> tuple[Expr, Expr] | None:
    """A combination of sums over one range: one of them, and the joint body in `PLACE`."""
    random = split(p)[0]
    sums = [m[0][0].expr for m in random if len(m) == 1 and m[0][1] == 1 and m[0][0].op == "sum"]
    if len(sums) < len(random) or len({total.args[1].args[1:] for total in sums}) != 1:
        return None
    return sums[0], make(
        "add", *(c.expr * opened(total, PLACE) for c, total in zip(random.values(), sums, strict=True))
    )


def _scale(p: Poly) -> tuple[Expr, Expr]:
    """A product of something that is not random, and the rest."""
    c, factors = factored(p)
    if len(p) == 1 or len(split(p)[0]) == 1:
        ((m, scale),) = split(p)[0].items()
        return scale.expr, written(m)
    parts = [factor.expr ** int(k) if k != 1 else factor.expr for factor, k in factors if k.denominator == 1]
    if len(parts) < len(factors):
        return ONE, p.expr
    return make("mul", c * ONE, *(x for x in parts if not is_random(x))), make("mul", *filter(is_random, parts))


def generating_facts(goal: Goal, total: Expr) -> Iterator[Fact | None]:
    """That the mean of an exponential exists and is at most another exponential."""
    p = exponent_of(goal.context, total)
    if p is None or split(p)[1] or not split(p)[0]:
        return
    if sums := _one_sum(p):
        like, term = sums
        inner, i, _ = within(goal.context).inside(like, p.expr)
        for own in one_by_one(goal.context, term, *like.args[1].args[1:]):
            if each := cumulant(goal.context, substitute(term, {PLACE: i}), inner):
                fact = cite(goal, "independent-mgf", f=own.f, c=fun(each, i), **own.values)
                yield _bounded(goal, total, total_of(like, each, i), fact)
        return
    scale, rest = _scale(p)
    low, high = Ranges(goal.context).of(rest)
    if low and high:
        yield cite(goal, "hoeffding-lemma", X=fun(rest), a=low, b=high, l=scale)


def _bounded(goal: Goal, total: Expr, exponent: Expr, fact: Fact | None) -> Fact | None:
    return concluded(goal, make("and", exists(total), make("le", total, make("exp", exponent))), [fact])
