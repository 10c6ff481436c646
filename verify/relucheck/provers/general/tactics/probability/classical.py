"""The inequalities of Jensen, Lyapunov, Cauchy-Schwarz and Hölder, and chords, between the means at hand."""

from collections.abc import Callable, Iterator, Sequence
from itertools import permutations

from relucheck.language import Expr
from relucheck.language.expr import conjuncts, make, num, opened, substitute
from relucheck.provers.general.goals import Fact, Goal
from relucheck.provers.general.tactics.probability.instances import (
    holes_of,
    is_about_chance,
    quantified_hypotheses,
    values_for,
)
from relucheck.provers.general.tactics.probability.pointwise import at_least_zero
from relucheck.provers.general.tactics.probability.ranges import Ranges
from relucheck.provers.general.tactics.probability.terms import (
    body,
    calls_in,
    cite,
    fun,
    is_random,
    mean,
    split,
    surely,
    within,
    written,
)
from relucheck.provers.general.totals import ONE, ZERO, nonnegative

TWO = num(2)


def _as_power(term: Expr) -> tuple[Expr, Expr]:
    return (term.args[0], term.args[1]) if term.op == "pow" and not is_random(term.args[1]) else (term, ONE)


def classical(goal: Goal, means: Sequence[Expr]) -> Iterator[Fact | None]:
    inner = within(goal.context)
    terms = {inner.poly(body(total)): body(total) for total in means}

    def at_hand(*wanted: Expr) -> bool:
        return any(inner.poly(term) in terms for term in wanted)

    for term in terms.values():
        x, p = _as_power(term)
        if term.op in ("exp", "abs", "sqrt", "ln") and at_hand(term.args[0]):
            yield cite(goal, f"jensen-{term.op}-means", X=fun(term.args[0]))
        if term.op == "div" and not is_random(term.args[0]) and at_hand(term.args[1]):
            yield cite(goal, "jensen-inverse-means", X=fun(term.args[1]))
        if p is TWO and at_hand(x):
            yield cite(goal, "jensen-square-means", X=fun(x))
        if p is TWO and x.op != "abs" and at_hand(make("abs", x)):
            yield cite(goal, "first-moment", X=fun(x))
        if term.op == "mul" and len(factors := [y for y in term.args if is_random(y)]) > 1:
            u, v = factors[0], make("mul", *factors[1:])
            if at_hand(u**2, v**2):
                yield cite(goal, "cauchy-schwarz-means", X=fun(u), Y=fun(v))
        if term.op == "abs" and term.args[0].op == "mul" and len(term.args[0].args) == 2:
            u, v = term.args[0].args
            if at_hand(u**2, v**2):
                yield cite(goal, "cauchy-schwarz-means", X=fun(make("abs", u)), Y=fun(make("abs", v)))
        yield from _chord(goal, term, at_hand)
    yield from _integrated(goal, list(terms.values()))
    for a, b in permutations(terms.values(), 2):
        (x, p), (y, q) = _as_power(a), _as_power(b)
        size = make("abs", x)
        if (
            x.op != "ind"
            and inner.poly(size) == inner.poly(make("abs", y))
            and q is not p
            and (q, p) != (TWO, ONE)
            and goal.context.evident(make("le", p, q))
        ):
            base = x if x is y and x.op != "abs" and goal.shows(surely(make("le", ZERO, x))) else size
            yield cite(goal, "lyapunov", X=fun(base), p=p, q=q)
            yield cite(goal, "jensen-abs-means", X=fun(a)) if base is size and x.op != "abs" and p is ONE else None
        for term in terms.values() if p is not ONE and q is not ONE and p is not TWO else ():
            if (
                inner.poly(term) in (inner.poly(x * y), inner.poly(make("abs", x * y)))
                and inner.poly(x).key < inner.poly(y).key
            ):
                yield cite(goal, "hoelder-means", X=fun(x), Y=fun(y), p=p, q=q)


def _integrated(goal: Goal, terms: Sequence[Expr]) -> Iterator[Fact | None]:
    """The means of both sides of a hypothesis on an arbitrary function, such as its supporting lines."""
    for formula in quantified_hypotheses(goal.context):
        for values in values_for(formula, [*terms, goal.formula]) if not is_about_chance(formula) else ():
            for h in conjuncts(opened(formula, *values).args[0]) if any(map(is_random, values)) else ():
                if h.op in ("le", "lt") and not set(values) & set(holes_of(formula)):
                    random, fixed = split(within(goal.context).gap(h))
                    parts = [(c.expr, mean(written(m))) for m, c in random.items()]
                    yield nonnegative(goal, parts, fixed.expr) if parts else None


def _chord(goal: Goal, term: Expr, at_hand: Callable[[Expr], bool]) -> Iterator[Fact | None]:
    """A convex function of one bounded variable lies below its chord, and a concave one above it."""
    calls = calls_in(term)
    if len(calls) != 1 or term in calls or term.op == "ind" or not at_hand(x := calls[0]):
        return
    low, high = Ranges(goal.context).of(x)
    if not (low and high):
        return
    if within(goal.context).poly(term) == within(goal.context).poly(x**2):
        yield at_least_zero(goal, (low + high) * mean(x) - low * high - mean(term))
    elif term.op != "pow" or term.args[1] is not TWO:
        left, right = (substitute(term, {x: end}) for end in (low, high))
        gap = (high - mean(x)) * left + (mean(x) - low) * right - (high - low) * mean(term)
        yield from (at_least_zero(goal, sign * gap) for sign in (1, -1))
