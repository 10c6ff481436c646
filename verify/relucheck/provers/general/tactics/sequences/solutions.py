"""What a recurrence says of two members that lie far apart: it is summed, or solved if it is linear."""

from collections.abc import Iterator, Sequence
from itertools import islice, permutations

from relucheck.kernel.rules.scalar.polynomials import Poly
from relucheck.language import Expr
from relucheck.language.expr import make, num
from relucheck.provers.general.goals import Fact, Goal, lam
from relucheck.provers.general.tactics.sequences.citing import cited
from relucheck.provers.general.tactics.sequences.induction import STEP
from relucheck.provers.general.tactics.sequences.recurrences import TIME, Step, at, is_timed, recurrences, steps
from relucheck.provers.general.totals import body_of
from relucheck.provers.scalar.solving import grouped
from relucheck.provers.scalar.tactics.series import antidifference

MAX_SPANS = 4


def _function(p: Poly | Expr) -> Expr:
    body = p.expr if isinstance(p, Poly) else p
    return lam(lambda k: at(body, k), body)


def _spans(goal: Goal, step: Step, terms: Sequence[Expr]) -> list[tuple[Poly, Poly]]:
    """Pairs of times: the ends of the sums at hand, and those at which the value is read."""
    context, one = goal.context, step.recurrence
    totals = [t for t in terms if t.op in ("sum", "maximum")]
    spans = [(first, last + 1) for first, last in map(context.limits, totals)]
    places = [x - (one.latest - 1) for slot in one.driven for x in slot.arguments(*goal.near)]
    others = [slot for slot in one.offsets if slot not in one.driven and one.latest - 1 in one.offsets[slot]]
    places += [x - (one.latest - 2) for slot in others for x in slot.arguments(goal.formula)]
    spans += permutations(dict.fromkeys(map(context.poly, [*places, *filter(None, [one.low])])), 2)

    def fits(first: Poly, last: Poly) -> bool:
        low, high = one.low or first.expr, one.high or last.expr
        inside = make("and", make("le", low, first.expr), make("le", last.expr - 1, high))
        apart = (last - first).constant is None or (last - first).constant > 1
        whole = context.integer(first) and context.integer(last)
        return apart and whole and context.at_least_zero(last - first) and context.evident(inside)

    return list(islice((span for span in dict.fromkeys(spans) if fits(*span)), MAX_SPANS))


def _rate(step: Step) -> tuple[Poly, Poly] | None:
    """q and b such that value + rest is q*value + b, and b does not speak of the value."""
    own, others = (
        grouped(step.value, is_timed),
        grouped(step.rest, lambda atom: atom in step.value.atoms and is_timed(atom)),
    )
    m = next((m for m in own if m in others and m), None)
    if m is None or not (inverse := step.context.power(own[m], -1)):
        return None
    growth = others[m] * inverse
    b = step.rest - growth * step.value
    return None if any(is_timed(atom) for atom in set(b.atoms) & set(step.value.atoms)) else (growth + 1, b)


def _linear(goal: Goal, step: Step, q: Poly, b: Poly, m: Expr, n: Expr) -> Iterator[Fact | None]:
    a = _function(step.value)
    if TIME.value in q.variables and not b:
        yield cited(goal, "gronwall-decay", a=a, q=_function(q), m=m, n=n)
    if TIME.value in q.variables:
        yield cited(goal, "gronwall-product", a=a, q=_function(q), b=_function(b), m=m, n=n)
        yield cited(goal, "gronwall-exponential", a=a, c=_function(q - 1), b=_function(b), m=m, n=n)
    elif TIME.value in b.variables:
        yield cited(goal, "recurrence-with-inputs", a=a, q=q.expr, b=_function(b), m=m, n=n)
    else:
        level = b.expr / (1 - q.expr) if b else num(0)
        yield cited(goal, "contraction", a=_function(step.value.expr - level), q=q.expr, m=m, n=n)


def _summed(goal: Goal, step: Step, m: Expr, n: Expr) -> Fact | None:
    """The elementary part of the rest is summed in closed form, if it has one."""
    elementary = grouped(step.rest, is_timed).get((), Poly({}))
    closed = antidifference(step.context, TIME, elementary) if TIME.value in elementary.variables else None
    value, rest = step.value.expr, step.rest
    if closed:
        value, rest = value - at(closed.expr, TIME - 1), rest - elementary
    return cited(goal, "telescoping-bound", a=_function(value), b=_function(rest), m=m, n=n)


def _means(goal: Goal, step: Step, terms: Sequence[Expr]) -> Iterator[Fact | None]:
    """The sums that telescoping bounds, against the last member of a monotone sequence or against a maximum."""
    for total in (t for t in terms if t.op == "maximum" or (t.op == "sum" and not step.rest)):
        m, n = (end.expr for end in goal.context.limits(total))
        if total.op == "maximum":
            yield cited(goal, "mean-below-maximum", a=body_of(total), m=m, n=n)
        else:
            yield cited(goal, "last-below-mean", a=_function(step.value), m=m, n=n)


def solved(goal: Goal, terms: Sequence[Expr]) -> Iterator[Fact | None]:
    """Not in the step of an induction, which needs only the recurrence itself."""
    if STEP.value in goal.context.integers:
        return
    for step in (step for one in recurrences(goal.context) for step in steps(goal.context, one)):
        rate = _rate(step)
        yield from _means(goal, step, terms)
        for first, last in _spans(goal, step, goal.near):
            m, n = first.expr, last.expr
            if not rate or any(t.op in ("sum", "maximum") for t in goal.terms):
                yield _summed(goal, step, m, n)
            yield from _linear(goal, step, *rate, m, n) if rate else ()
