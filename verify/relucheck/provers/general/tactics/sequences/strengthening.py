"""Claims that say more than a goal, and so pass from one integer to the next where it does not."""

from collections.abc import Iterator, Sequence

from relucheck.kernel.rules.scalar.polynomials import Poly
from relucheck.language import Expr
from relucheck.language.expr import conjuncts, make, node, num, opened, substitute, variables, walk
from relucheck.provers.general.goals import Goal, is_general
from relucheck.provers.general.tactics.sequences.recurrences import TIME, Recurrence, Step, at, is_timed, steps
from relucheck.provers.scalar.solving import grouped, term


def stronger(goal: Goal, x: Expr, known: Sequence[Recurrence]) -> list[Expr]:
    if goal.formula.op not in ("le", "lt"):
        return []
    gap = goal.context.gap(goal.formula)
    carried = [y for one in known for step in steps(goal.context, one) for y in _weighted(gap, x, step)]
    carried += [y for one in known for y in _potentials(goal, gap, x, one)]
    forms = dict.fromkeys(goal.context.poly(y) for y in carried)
    claims = [make(goal.formula.op, goal.formula.args[0] + p.expr, goal.formula.args[1]) for p in forms]
    return [*(claim for one in known if one.irregular for claim in _majorised(goal, x, one)), *claims[:3]]


def _sums(gap: Poly, x: Expr) -> Iterator[tuple[Expr, Poly]]:
    """The sums up to x that the goal bounds, with their factors."""
    for m, c in grouped(gap, lambda atom: atom.op == "sum" and x.value in variables(atom.expr.args[1])).items():
        if len(m) == 1 and m[0][1] == 1 and is_general(m[0][0].expr) and not is_general(c.expr):
            yield m[0][0].expr, c


def _weighted(gap: Poly, x: Expr, step: Step) -> Iterator[Expr]:
    """The last term of a telescoping sum, with the weight that turns a term of the recurrence into the goal's."""
    own = grouped(step.rest, is_timed)
    for total, factor in _sums(gap, x):
        for m, c in grouped(step.context.poly(opened(total, TIME)) * factor, is_timed).items():
            for n, d in own.items() if m else ():
                if set(m) <= set(n):
                    weight = c.expr / (d * term(tuple(pair for pair in n if pair not in m))).expr
                    yield at(step.context.poly(weight * step.following).expr, total.args[1].args[2])


def _potentials(goal: Goal, gap: Poly, x: Expr, one: Recurrence) -> Iterator[Expr]:
    """Where a sum is bounded by a term in the first members, the same term in the members after the last."""
    for total, _ in _sums(gap, x):
        _, first, last = total.args[1].args
        for slot in one.driven:
            calls = [part for part in walk(gap.expr) if part.op == "call" and part.value == slot.name]
            starts = [call for call in calls if call.args[slot.position].op == "num"]
            put = {call: _moved(call, slot.position, last - first + 1) for call in starts}
            early = grouped(gap, lambda atom: any(part in put for part in walk(atom.expr)))  # noqa: B023
            if potential := Poly.sum([c * term(m) for m, c in early.items() if m]):
                yield substitute(potential.expr, put)


def _moved(call: Expr, position: int, distance: Expr) -> Expr:
    return node("call", tuple(y + distance if k == position else y for k, y in enumerate(call.args)), call.value)


def _majorised(goal: Goal, x: Expr, one: Recurrence) -> Iterator[Expr]:
    """The goal for the sum that bounds a member, as in the proof of Gronwall's inequality."""
    for comparison in (c for c in conjuncts(one.body) if c.op in ("le", "eq") and len(one.indices) == 1):
        for member, bound in (comparison.args, comparison.args[::-1]):
            for slot in one.driven if any(part.op == "sum" for part in walk(bound)) else ():
                for place in (y for y in slot.arguments(goal.formula) if x.value in variables(y)):
                    time = goal.context.poly(place - num(one.latest)).expr
                    wanted = goal.context.poly(at(member, time))
                    alike = [t for t in goal.terms if t.op == member.op and goal.context.poly(t) == wanted]
                    yield from (substitute(goal.formula, {t: at(bound, time)}) for t in alike)
