"""The step of an induction: the instances that it needs, and how an exponential or a logarithm changes in it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Sequent
from relucheck.kernel.rules.scalar.quantifiers import at
from relucheck.language import Expr
from relucheck.language.expr import conjuncts, make
from relucheck.provers.general.goals import Fact, Goal, Move, closed_terms, is_general
from relucheck.provers.general.instances import candidates
from relucheck.provers.general.patterns import names_in
from relucheck.provers.general.tactics.sequences.citing import cited
from relucheck.provers.general.tactics.sequences.induction import STEP, is_inside
from relucheck.provers.general.tactics.sequences.recurrences import Recurrence, recurrences
from relucheck.provers.scalar.sketches import Sketch, step
from relucheck.provers.scalar.solving import deep_atoms

MAX_INSTANCES = 8
_DONE = make("le", STEP, STEP)
"""Marks a context that has the instances."""
_LEMMAS = {"exp": "exp-increment", "ln": "ln-increment"}


def _calls(goal: Goal, formulas: Sequence[Expr]) -> list[Expr]:
    """As the normal forms have them, in which the last term of a sum stands apart."""
    comparisons = (c for formula in formulas for c in conjuncts(formula) if c.op in ("le", "lt", "eq", "ne"))
    atoms = deep_atoms(*map(goal.context.gap, comparisons))
    return [t for t in closed_terms(*(atom.expr for atom in atoms)) if t.op in ("call", "entry")]


def _instances(goal: Goal, formula: Expr, places: Iterable[Sequence[Expr]]) -> Iterator[Fact]:
    for values in places:
        guard, body = map(plain, at(formula, "all", values))
        useful = goal.context.evident(guard) and not goal.context.evident(body)
        if useful and (sketch := step(Sequent(goal.context, body), "specialise", formula, values)):
            yield Fact(body, sketch)


def _times(goal: Goal, one: Recurrence, calls: Sequence[Expr]) -> Iterator[list[Expr]]:
    """Where the recurrence gives one of the members. For the first member, where it starts from that."""
    context = goal.context
    for place in dict.fromkeys(x for slot in one.driven for x in slot.arguments(*calls)):
        for time in (context.poly(place - c).expr for c in (one.latest, one.latest - one.order)):
            limits = (c for c in conjuncts(at(one.formula, "all", [time])[0]) if not is_general(c))
            if all(context.evident(plain(limit)) for limit in limits):
                yield [time]
                break


def by_the_recurrences(goal: Goal) -> Iterator[Move]:
    """Take each recurrence where it gives a member of the goal, and the other hypotheses at the members that then
    occur. The recurrences are forgotten after that, since their other instances only distract."""
    context, stepping = goal.context, STEP.value in names_in(goal.formula)
    if goal.formula.op not in ("le", "lt", "eq") or not is_inside(context) or _DONE in context.facts:
        return
    if not any(h.op == "all" for h in context.predicates) or not (own := _calls(goal, [goal.formula])):
        return
    single = {one.formula: one for one in recurrences(context) if len(one.indices) == 1 and not one.irregular}
    wanted = [call for call in own if STEP.value in names_in(call) or not stepping]
    times = {formula: list(_times(goal, one, wanted)) for formula, one in single.items()}
    calls = _calls(goal, [goal.formula, *(at(h, "all", time)[1] for h in times for time in times[h])])
    calls += [] if stepping else _calls(goal, list(context.facts)[-3:])
    others = (h for h in context.predicates if h.op == "all" and h not in single)
    facts = [fact for h in others for fact in _instances(goal, h, candidates(context, h, calls, MAX_INSTANCES))]

    def without(sequent: Sequent) -> Sketch | None:
        return step(sequent, "keep", [h for h in sequent.context.hypotheses if h not in single])

    def recurring(sequent: Sequent) -> Sketch | None:
        known = Goal(sequent, goal.depth, goal.prove)
        sketch = known.using([fact for h in times for fact in _instances(known, h, times[h])])
        return sketch and sketch.then(-1, without)

    if (facts or any(times.values())) and (sketch := goal.using([*facts, goal.claim(_DONE)])):
        yield Move(sketch.then(-1, recurring), 0, forced=stepping and goal.depth < 2)


def tangents(goal: Goal, terms: Sequence[Expr]) -> Iterator[Fact | None]:
    """Between a term of the goal and its like in the hypothesis, in both directions."""
    if STEP.value not in goal.context.integers:
        return
    curves = [t for t in goal.near if t.op in _LEMMAS and STEP.value in names_in(t)]
    own = [t for t in curves if t in goal.terms]
    for new, old in product(own, [t for t in curves if t not in own]):
        if new.op == old.op:
            (x,), (y,) = new.args, old.args
            yield from (cited(goal, _LEMMAS[new.op], x=a, y=b) for a, b in ((x, y), (y, x)))
