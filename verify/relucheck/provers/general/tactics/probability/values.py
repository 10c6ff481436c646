"""Writing a mean in simpler means: by linearity, by passing sums through, and by independence."""

from collections.abc import Iterator

from relucheck.kernel.rules.scalar.polynomials import Monomial, Poly
from relucheck.language import Expr
from relucheck.language.binders import exists
from relucheck.language.expr import free_indices, make, opened, substitute, var
from relucheck.provers.general.goals import Fact, Goal
from relucheck.provers.general.tactics.probability.events import as_product, events_of
from relucheck.provers.general.tactics.probability.independence import PLACE, factorised, families, one_by_one
from relucheck.provers.general.tactics.probability.ranges import Ranges
from relucheck.provers.general.tactics.probability.terms import (
    OUTCOME,
    body,
    calls_in,
    cite,
    fun,
    mean,
    split,
    within,
    written,
)
from relucheck.provers.general.totals import ONE, concluded, linear, total_of

Value = tuple[Fact | None, Expr]
"""That a mean exists and equals a term, with open goals; and that term."""


def _equal(goal: Goal, total: Expr, value: Expr, *facts: Fact | None) -> Value:
    return concluded(goal, make("and", exists(total), make("eq", total, value)), facts), value


def combined(goal: Goal, total: Expr, parts: list[tuple[Expr, Expr]], fixed: Expr) -> Value:
    """The body is a combination of random terms, plus a constant."""
    means = [(c, mean(term)) for c, term in parts]
    value = make("add", *(c * part for c, part in means), fixed)
    if not goal.context.poly(fixed):
        return _equal(goal, total, value, linear(goal, means) if means else goal.law("constant", total))
    joint = linear(goal, [*means, (ONE, mean(fixed))])
    level = goal.law("constant", mean(fixed))
    return _equal(goal, total, value, joint, level)


def values(goal: Goal, total: Expr) -> Iterator[Value]:
    """The best first."""
    random, fixed = split(within(goal.context).poly(body(total)))
    if not random:
        yield goal.law("constant", mean(fixed.expr)), fixed.expr
    elif len(random) > 1 or fixed or next(iter(random.values())).constant != 1:
        yield combined(goal, total, [(c.expr, written(m)) for m, c in random.items()], fixed.expr)
    else:
        yield from _of_monomial(goal, total, next(iter(random)))


def _of_monomial(goal: Goal, total: Expr, m: Monomial) -> Iterator[Value]:
    if other := _simplified(goal, m):
        yield concluded(goal, make("eq", total, mean(other)), [goal.law("same", total, fun(other))]), mean(other)
    if found := factorised(goal, m):
        yield found
    sums = [atom for atom, k in m if atom.op == "sum" and k >= 1 and k.denominator == 1]
    if len(sums) == len(m) and sum(k for _, k in m) == 2:
        yield from _of_two_sums(goal, total, sums[0].expr, sums[-1].expr)
    for atom in sums[:1]:
        i, others = var("#term"), Poly.product([*m, (atom, -1)]).expr
        if OUTCOME not in atom.expr.args[1].args:
            outside = total_of(atom.expr, mean(make("mul", opened(atom.expr, i), *[others] * (others is not ONE))), i)
            yield _equal(goal, total, outside, goal.law("exchange", outside))
    term = m[0][0].expr
    if len(m) > 1 or m[0][1] != 1 or not families(goal.context):
        return
    if term.op == "prod":
        for own in one_by_one(goal.context, opened(term, PLACE), *term.args[1].args[1:]):
            value = total_of(term, mean(opened(term, PLACE)), PLACE)
            yield _equal(goal, total, value, cite(goal, "independent-product", f=own.f, **own.values))
    if term.op == "ind" and (events := events_of(goal.context, term.args[0])):
        yield from as_product(goal, events)
    if term.op == "ind" and term.args[0].op in ("and", "or"):
        flags = [make("ind", part) for part in term.args[0].args]
        other = make("mul", *flags) if term.args[0].op == "and" else 1 - make("mul", *(1 - flag for flag in flags))
        yield concluded(goal, make("eq", total, mean(other)), [goal.law("same", total, fun(other))]), mean(other)


def _simplified(goal: Goal, m: Monomial) -> Expr | None:
    """A term that is almost surely equal: one without powers of indicators, or one by the values of its variable."""
    if any(atom.op == "ind" and k > 1 for atom, k in m):
        return written((atom, 1 if atom.op == "ind" else k) for atom, k in m)
    term = written(m)
    calls = calls_in(term)
    if len(calls) != 1 or free_indices(calls[0]) or len(support := Ranges(goal.context).support(calls[0])) < 2:
        return None
    (x,), (_, *others) = calls, support
    flags = [make("ind", make("eq", x, value)) for value in others]
    base, *rest = (substitute(term, {x: value}) for value in support)
    return (
        None if term in flags else make("add", base, *((y - base) * flag for y, flag in zip(rest, flags, strict=True)))
    )


def _of_two_sums(goal: Goal, total: Expr, first: Expr, second: Expr) -> Iterator[Value]:
    """The cross terms of independent variables have the products of their means."""
    ends = first.args[1].args[1:]
    f, g = opened(first, PLACE), opened(second, PLACE)
    pairs = zip(one_by_one(goal.context, f, *ends), one_by_one(goal.context, g, *ends), strict=False)
    for own, other in pairs if ends == second.args[1].args[1:] else ():
        sums = [total_of(first, term, PLACE) for term in (mean(f), mean(g), mean(f * g) - mean(f) * mean(g))]
        fact = cite(goal, "independent-covariance", f=own.f, g=other.f, **own.values)
        yield _equal(goal, total, sums[0] * sums[1] + sums[2], fact)
