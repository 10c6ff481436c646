"""Replacing one mean of a goal by a bound on it: tail bounds, the union bound, and the mean of a maximum."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from relucheck.kernel import Refusal
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Context
from relucheck.kernel.rules.scalar.polynomials import Poly
from relucheck.language import Expr
from relucheck.language.binders import exists
from relucheck.language.expr import conjuncts, make, node, opened, substitute, var, walk
from relucheck.provers.general.goals import Fact, Goal
from relucheck.provers.general.tactics.probability.events import events_of, union_bound
from relucheck.provers.general.tactics.probability.generating import cumulant, exponent_of
from relucheck.provers.general.tactics.probability.independence import PLACE
from relucheck.provers.general.tactics.probability.instances import holes_of, quantified_hypotheses
from relucheck.provers.general.tactics.probability.layers import by_tails
from relucheck.provers.general.tactics.probability.pointwise import at_least_zero
from relucheck.provers.general.tactics.probability.ranges import Ranges
from relucheck.provers.general.tactics.probability.terms import (
    OUTCOME,
    body,
    chance,
    cite,
    fun,
    is_random,
    mean,
    means_in,
    split,
    within,
)
from relucheck.provers.general.totals import ONE, ZERO, slope, total_of

Bound = tuple[Expr, Sequence[Fact | None]]
"""A term, and facts from which arithmetic shows that it is a bound."""
RATE = var("#rate")


def replacements(goal: Goal) -> Iterator[tuple[Sequence[Fact | None], Expr]]:
    """Facts, and a stronger goal in which one mean has given way to its bound."""
    context, formula = goal.context, goal.formula
    for total in means_in(formula) if formula.op in ("le", "lt") else ():
        with suppress(Refusal):
            rate = context.poly(slope(context, formula.args[1] - formula.args[0], total))
            above = context.at_most_zero(rate) or (not context.at_least_zero(rate) and total in walk(formula.args[0]))
            for bound, facts in _above(goal, total) if above else _below(goal, total):
                yield facts, plain(substitute(formula, {total: bound}))


def _above(goal: Goal, total: Expr) -> Iterator[Bound]:
    term = body(total)
    if term.op == "ind":
        yield from _tails(goal, plain(term.args[0]))
    if term.op == "maximum":
        yield from _of_maximum(goal, term)
        size = make("abs", opened(term, PLACE))
        inside, bound = (node("sum", total_of(term, x, PLACE).args) for x in (size, mean(size)))
        yield bound, [at_least_zero(goal, mean(inside) - total), goal.law("exchange", bound)]
    elif term.op == "abs":
        yield make("sqrt", mean(term.args[0] ** 2)), [cite(goal, "first-moment", X=fun(term.args[0]))]
    elif term.op in ("sqrt", "ln"):
        yield make(term.op, mean(term.args[0])), [cite(goal, f"jensen-{term.op}-means", X=fun(term.args[0]))]
    elif (p := exponent_of(goal.context, total)) and (sides := _sides(goal.context, p)) != [p]:
        bound = make("add", *(mean(make("exp", side.expr)) for side in sides))
        yield bound, [at_least_zero(goal, bound - total)]
    yield from by_tails(goal, total)


def _below(goal: Goal, total: Expr) -> Iterator[Bound]:
    term = body(total)
    if term.op == "ind":
        event, other = plain(term.args[0]), plain(term.args[0], False)
        for bound, facts in _tails(goal, other):
            yield 1 - bound, [*facts, at_least_zero(goal, total + chance(other) - 1)]
        if event.op in ("le", "lt") and not is_random(t := event.args[0]):
            x = event.args[1]
            within_event = (
                at_least_zero(goal, total - chance(make("lt", t, x))) if event.op == "le" else goal.claim(exists(total))
            )
            yield (mean(x) - t) ** 2 / mean(x**2), [cite(goal, "paley-zygmund", X=fun(x), t=t), within_event]
    elif term.op in ("exp", "abs"):
        yield make(term.op, mean(term.args[0])), [cite(goal, f"jensen-{term.op}-means", X=fun(term.args[0]))]


def _sides(context: Context, p: Poly) -> list[Poly]:
    """Terms whose maximum it is."""
    inner = within(context)
    for m, c in split(p)[0].items():
        atom = m[0][0]
        op = "max" if inner.at_least_zero(c) else "min" if inner.at_most_zero(c) else None
        if len(m) == 1 and m[0][1] == 1 and (atom.op == op or (atom.op, op) == ("abs", "max")):
            options = [atom.args[0], -atom.args[0]] if atom.op == "abs" else atom.args
            return [side for x in options for side in _sides(context, p + c * (x - Poly.product(m)))]
    return [p]


def _gaps(context: Context, event: Expr) -> list[Poly] | None:
    """Terms of which one is at least 0 in the event."""
    if event.op in ("le", "lt"):
        return _sides(context, within(context).gap(event))
    parts = [_gaps(context, part) for part in event.args] if event.op == "or" else [None]
    return None if None in parts else [gap for part in parts for gap in part or ()]


def _tails(goal: Goal, event: Expr) -> Iterator[Bound]:
    if events := events_of(goal.context, event):
        if events.op == "any":
            bound, fact = union_bound(goal, events)
            yield bound, [fact]
        return
    exponential = any(
        part.op in ("exp", "ln", "e") or (part.op == "pow" and part.args[1].op != "num")
        for part in walk(goal.formula, *goal.context.facts)
    )
    if exponential and (gaps := _gaps(goal.context, event)):
        found = list(_chernoff(goal, event, gaps))
        yield from found
        if found and goal.depth < 3:
            return
    if event.op in ("le", "lt"):
        yield from _by_moments(goal, event)
    elif event.op == "or":
        bound = make("add", *map(chance, event.args))
        yield bound, [at_least_zero(goal, bound - chance(event))]


def _covered(goal: Goal, event: Expr, facts: Sequence[Fact | None]) -> Fact | None:
    """The event lies in the union of those that the lemmas speak of."""
    stated = (next(m for m in means_in(fact.formula) if body(m).op == "ind") for fact in facts if fact)
    gap = make("add", *stated) - chance(event)
    return at_least_zero(goal, gap) if goal.context.poly(gap) else goal.claim(exists(chance(event)))


def _by_moments(goal: Goal, event: Expr) -> Iterator[Bound]:
    """Markov's and Chebyshev's inequalities."""
    low, high = event.args
    t, x = (low, high) if not is_random(low) else (-high, -low) if not is_random(high) else (ZERO, high - low)

    def implied(name: str, **values: Expr) -> list[Fact | None]:
        fact = cite(goal, name, **values)
        return [fact, _covered(goal, event, [fact])]

    if x.op == "abs":
        yield mean(x.args[0] ** 2) / t**2, implied("second-moment", X=fun(x.args[0]), t=t)
    if (least := Ranges(goal.context).of(x)[0]) and not means_in(least):
        y, s = (x, t) if least is ZERO else (x - least, t - least)
        yield mean(y) / s, implied("markov", X=fun(y), t=s)
    if x.op != "abs":
        s, spread = t - mean(x), mean((x - mean(x)) ** 2)
        yield spread / (spread + s**2), implied("cantelli", X=fun(x), t=s)
        yield spread / s**2, implied("chebyshev", X=fun(x), t=s)


def _quadratic(context: Context, term: Expr) -> tuple[Poly, Poly, Poly] | None:
    """Its coefficients as a polynomial in `RATE`, from the constant one up."""
    p, parts = context.assuming(make("lt", ZERO, RATE)).poly(term), [list[Poly]() for _ in range(3)]
    for m, c in p:
        k = sum(k for atom, k in m if atom.expr is RATE)
        rest = Poly({tuple(pair for pair in m if pair[0].expr is not RATE): c})
        if k not in (0, 1, 2) or RATE.value in rest.variables:
            return None
        parts[int(k)].append(rest)
    return Poly.sum(parts[0]), Poly.sum(parts[1]), Poly.sum(parts[2])


def _at_any_rate(context: Context, term: Expr, inner: Context | None = None) -> Expr | None:
    return cumulant(context, RATE * term, (inner or within(context)).assuming(make("lt", ZERO, RATE)))


def _rates(goal: Goal, exponent: Expr) -> Iterator[Expr]:
    """Values of `RATE` that may make the exponent small enough."""
    context = goal.context
    if parts := _quadratic(context, exponent):
        _, b, a = parts
        if a and b:
            yield -b.expr / (2 * a.expr)
        for part in walk(goal.formula) if b else ():
            if part.op == "exp" and not means_in(part):
                yield 2 * part.args[0] / b.expr
    else:
        rate = context.poly(slope(context, exponent, RATE))
        for sign in (1, -1):  # The slope may be a*exp(rate) + b, or the same in exp(-rate).
            b, both = (
                context.poly(substitute(rate.expr, {make("exp", sign * RATE if sign < 0 else RATE): x}))
                for x in (ZERO, ONE)
            )
            if RATE.value not in b.variables | both.variables and b and both - b:
                yield sign * make("ln", b.expr / (b - both).expr)
    for formula in quantified_hypotheses(context):
        for hole in holes_of(formula) if any(part.op == "exp" for part in walk(formula)) else ():
            tests = conjuncts(plain(opened(formula, *holes_of(formula)).args[1]))
            real = formula.args[1 + holes_of(formula).index(hole)].value == "real"
            yield from (test.args[1] for test in tests if real and test.op == "le" and test.args[0] is hole)


def _chernoff(goal: Goal, event: Expr, gaps: Sequence[Poly]) -> Iterator[Bound]:
    exponents = [_at_any_rate(goal.context, gap.expr) for gap in gaps]
    if not all(exponents):
        return
    options = [
        dict.fromkeys(goal.context.poly(x).expr for x in _rates(goal, exponent)) for exponent in filter(None, exponents)
    ]
    for rates in zip(*options, strict=False):
        facts, bounds = list[Fact | None](), []
        for gap, exponent, rate in zip(gaps, filter(None, exponents), rates, strict=True):
            bounds.append(make("exp", goal.context.poly(substitute(exponent, {RATE: rate})).expr))
            facts.append(
                cite(
                    goal,
                    "chernoff-bound",
                    X=fun(gap.expr),
                    l=rate,
                    c=bounds[-1].args[0] if bounds[-1].op == "exp" else ZERO,
                )
            )
        yield make("add", *bounds), [*facts, _covered(goal, event, facts)]


def _of_maximum(goal: Goal, top: Expr) -> Iterator[Bound]:
    """The mean of a maximum of sub-Gaussian variables."""
    inner, i, term = within(goal.context).inside(top)
    _, low, high = top.args[1].args
    exponent = _at_any_rate(goal.context, term, inner)
    parts = exponent and _quadratic(inner, exponent)
    if parts and not any(i.value in p.variables for p in parts):
        c, b, a = (p.expr for p in parts)
        fact = cite(
            goal, "mean-of-subgaussian-maximum", X=fun(opened(top, PLACE), PLACE, OUTCOME), m=low, n=high, a=a, b=b, c=c
        )
        yield b + 2 * make("sqrt", a * (c + make("ln", high - low + 1))), [fact]
