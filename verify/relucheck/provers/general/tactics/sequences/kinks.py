"""A sum whose term has a kink or a jump in the index is cut there, into two sums without it."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Context, Sequent
from relucheck.language import Expr
from relucheck.language.binders import function, with_body
from relucheck.language.expr import free_indices, make, node, num, substitute, walk
from relucheck.provers.general.goals import Goal, Move, is_general
from relucheck.provers.scalar.sketches import Sketch, continued, step


class _Kink(NamedTuple):
    cut: Expr
    before: Expr
    """The term up to the cut."""
    after: Expr


def _branches(part: Expr) -> tuple[Expr, Expr, Expr] | None:
    """A term d, and the part's values where d >= 0 and where d < 0."""
    if part.op in ("max", "min") and len(part.args) == 2:
        u, v = part.args
        return (u - v, u, v) if part.op == "max" else (u - v, v, u)
    if part.op == "abs":
        return part.args[0], part.args[0], -part.args[0]
    if part.op == "ind" and (comparison := part.args[0]).op in ("le", "lt"):
        u, v = comparison.args
        return (v - u, num(1), num(0)) if comparison.op == "le" else (u - v, num(0), num(1))
    return None


def _exception(context: Context, total: Expr, part: Expr) -> _Kink | None:
    """For an indicator that sets the first or the last term apart."""
    body, (index, low, high) = total.args[0], total.args[1].args
    equation = plain(part.args[0]) if part.op == "ind" else part
    if equation.op in ("eq", "ne") and part.op == "ind" and index in equation.args and free_indices(part) == {index}:
        place = equation.args[equation.args[0] is index]
        there, elsewhere = (substitute(body, {part: num(equation.op == op)}) for op in ("eq", "ne"))
        for end, kink in ((low, _Kink(low, there, elsewhere)), (high, _Kink(high - 1, elsewhere, there))):
            if not free_indices(place) and not context.poly(place - end):
                return kink
    return None


def _kink(context: Context, total: Expr) -> _Kink | None:
    body, index = total.args[0], total.args[1].args[0]
    for part in walk(body):
        if found_place := _exception(context, total, part):
            return found_place
        if (found := _branches(part)) and free_indices(part) == {index} and not is_general(part):
            i = context.fresh(total)
            start, here, following = (context.poly(substitute(found[0], {index: k})) for k in (num(0), i, i + 1))
            slope, (above, below) = following - here, (substitute(body, {part: x}) for x in found[1:])
            if i.value not in slope.variables and not here - start - slope * context.poly(i):
                root = -start.expr / slope.expr
                if context.positive(-slope):
                    return _Kink(context.poly(make("floor", root)).expr, above, below)
                if context.positive(slope):
                    cut = make("ceil", root) - 1 if part.op == "ind" else make("floor", root)
                    return _Kink(context.poly(cut).expr, below, above)
    return None


def _same(total: Expr, body: Expr, sequent: Sequent) -> Sketch | None:
    """Go on with the sum of another term, which agrees with its own."""
    reason = lambda equal: step(equal, "same", total, function(body, total.args[1].args[0]))  # noqa: E731
    return continued(step(sequent, "replace", total, with_body(total, body)), reason)


def _parted(total: Expr, kink: _Kink, sequent: Sequent) -> Sketch | None:
    first, last = (end.expr for end in sequent.context.limits(total))
    spans = (node("range", (total.args[1].args[0], *ends)) for ends in ((first, kink.cut), (kink.cut + 1, last)))
    head, tail = (node("sum", (total.args[0], span)) for span in spans)

    def resolved(parted: Sequent) -> Sketch | None:
        return continued(_same(head, kink.before, parted), None, partial(_same, tail, kink.after))

    reason = lambda equal: step(equal, "split", total, kink.cut)  # noqa: E731
    return continued(step(sequent, "replace", total, head + tail), reason, resolved)


def _by_cases(total: Expr, kink: _Kink, sequent: Sequent) -> Sketch | None:
    first, last = (end.expr for end in sequent.context.limits(total))

    def not_late(case: Sequent) -> Sketch | None:
        within = step(case, "cases", make("le", first - 1, kink.cut))
        return continued(within, partial(_parted, total, kink), partial(_same, total, kink.after))

    return continued(step(sequent, "cases", make("le", kink.cut, last)), not_late, partial(_same, total, kink.before))


def at_the_kink(goal: Goal) -> Iterator[Move]:
    if goal.formula.op in ("le", "lt", "eq"):
        for total in (term for term in goal.terms if term.op == "sum"):
            first, last = goal.context.limits(total)
            if last != first and (kink := _kink(goal.context, total)):
                yield Move(_by_cases(total, kink, goal.sequent), 0)
                return
