"""An inequality between means, from one between their random terms. Multiples of the hypotheses may be added first."""

from collections.abc import Iterator
from contextlib import suppress

from relucheck.kernel import Refusal
from relucheck.kernel.rules.scalar.context import Context
from relucheck.kernel.rules.scalar.polynomials import Poly
from relucheck.language import Expr
from relucheck.language.expr import make, substitute, var, variables
from relucheck.provers.general.goals import Fact, Goal
from relucheck.provers.general.tactics.probability.terms import after, body, is_random, mean, means_in
from relucheck.provers.general.totals import ONE, ZERO, nonnegative, outermost, slope, tangent
from relucheck.provers.scalar.sketches import Sketch

MAX_HYPOTHESES = 4


def _free(term: Expr) -> list[Expr]:
    """The variables and calls outside all means."""
    parts = outermost(term)
    return [
        *map(var, variables(substitute(term, dict.fromkeys(parts, var("#"))))),
        *(p for p in parts if p.op == "call"),
    ]


def _stated(context: Context) -> list[tuple[Expr, bool]]:
    """The gaps of the hypotheses on means, each with whether it is 0. The bounds that every mean has are left out."""
    found = []
    for h, (gap, _) in context.facts.items():
        totals = means_in(gap.expr)
        trivial = (
            h.op != "eq"
            and gap.constant is None
            and len(gap.atoms) == 1
            and {*h.args} & {ZERO, ONE}
            and h.args[0] is not ONE
            and h.args[1] is not ZERO
        )
        if totals and h.op != "ne" and not (trivial and (h.args[0] is ZERO or body(totals[0]).op == "ind")):
            found.append((gap.expr, h.op == "eq"))
    return found


def _multiple(context: Context, gap: Expr, stated: Expr) -> Expr | None:
    """The multiple of a hypothesis that has the same slope as the gap in a variable that they share."""
    for x in (x for x in _free(stated) if x in _free(gap) and x is not var("#")):
        with suppress(Refusal):
            return context.poly(slope(context, gap, x) / slope(context, stated, x)).expr
    return None


def _centred(context: Context, gap: Expr) -> Iterator[Expr]:
    """Take off so much of a hypothesis `expect(X) == c` that the pointwise gap is level where X is c."""
    for h in (h for h in context.facts if h.op == "eq" and h.args[0].op == "expect"):
        if (x := body(h.args[0])).op == "call":
            with suppress(Refusal):
                term = make("add", *(c * body(total) for c, total in tangent(context, gap, mean(ZERO))[0]))
                if not is_random(rate := substitute(slope(context, term, x), {x: h.args[1]})):
                    yield gap - rate * (h.args[0] - h.args[1])


def _gaps(context: Context, gap: Expr, thorough: bool) -> Iterator[Expr]:
    """Terms that may be no larger than the gap."""
    if thorough or len(means_in(gap)) > 1:
        yield gap
    stated = _stated(context)
    shared = [(h, c) for h, _ in stated if (c := _multiple(context, gap, h)) and not means_in(c)][:MAX_HYPOTHESES]
    yield from (gap - c * h for h, c in shared)
    if len(shared) > 1:
        yield gap - make("add", *(c * h for h, c in shared))
    if not thorough:
        return
    yield from _centred(context, gap)
    signed = [sign * h for h, both in stated[:MAX_HYPOTHESES] for sign in (1, -1)[: 1 + both]]
    if len(weak := [h for h, both in stated[:MAX_HYPOTHESES] if not both]) > 1:
        yield gap - make("add", *weak)
    yield from (gap - h for h in signed)


def at_least_zero(goal: Goal, gap: Expr, strictly: bool = False, touching: bool = True) -> Fact | None:
    """By a pointwise inequality. A mean in which the gap is not linear is a constant in it, unless `touching`."""
    context, p = goal.context, goal.context.poly(gap)
    means = [atom.expr for m in p.terms for atom, k in m if k == 1 and atom.expr.op == "expect"]
    with suppress(Refusal):
        if touching:
            combination, rest = tangent(context, p.expr, mean(ZERO))
        else:
            linear = Poly(
                {
                    m: c
                    for m, c in p
                    if sum(bool(means_in(atom.expr)) for atom, _ in m) == 1
                    and any(k == 1 and atom.expr in means for atom, k in m)
                }
            )
            combination, rest = tangent(context, linear.expr, mean(ZERO))[0], (p - linear).expr
        return nonnegative(goal, combination, rest, strictly=strictly) if combination else None
    return None


def pointwise(goal: Goal, formula: Expr | None = None) -> Iterator[Sketch | None]:
    formula, context = formula or goal.formula, goal.context
    if formula.op == "eq":
        gap = context.gap(formula).expr
        yield after(goal, [at_least_zero(goal, gap), at_least_zero(goal, -gap)])
    elif formula.op in ("le", "lt"):
        for gap in dict.fromkeys(
            context.poly(gap).expr for gap in _gaps(context, context.gap(formula).expr, bool(goal.depth))
        ):
            for touching in (True, False)[: 1 + bool(goal.depth)]:
                yield after(goal, [at_least_zero(goal, gap, formula.op == "lt", touching)])
