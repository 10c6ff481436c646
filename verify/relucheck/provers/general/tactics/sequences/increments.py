"""The step of an induction: the instances that it needs, and how an exponential or a logarithm changes in it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Sequent
from relucheck.kernel.rules.scalar.quantifiers import at
from relucheck.language import Expr
from relucheck.language.expr import conjuncts, make
from relucheck.provers.general.goals import Fact, Goal, Move, closed_terms
from relucheck.provers.general.instances import candidates
from relucheck.provers.general.patterns import names_in
from relucheck.provers.general.tactics.sequences.citing import cited
from relucheck.provers.general.tactics.sequences.induction import STEP
from relucheck.provers.general.tactics.sequences.recurrences import recurrences
from relucheck.provers.scalar.sketches import step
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
        if goal.context.evident(guard) and not goal.context.evident(body):
            if sketch := step(Sequent(goal.context, body), "specialise", formula, values):
                yield Fact(body, sketch)


def by_the_recurrences(goal: Goal) -> Iterator[Move]:
    """Take each recurrence where it gives a member of the goal, and the other hypotheses at the members that then
    occur. The recurrences are forgotten after that, since their other instances only distract."""
    context = goal.context
    if STEP.value not in context.integers or goal.formula.op not in ("le", "lt", "eq", "ne") or _DONE in context.facts:
        return
    if not any(h.op == "all" for h in context.predicates) or STEP.value not in names_in(goal.formula):
        return
    own, known, facts = _calls(goal, [goal.formula]), recurrences(context), list[Fact]()
    single = {one.formula: one for one in known if len(one.indices) == 1 and not one.irregular}
    for one in single.values():
        places = (context.poly(x - one.latest) for slot in one.driven for x in slot.arguments(*own))
        times = [[p.expr] for p in dict.fromkeys(places) if STEP.value in p.variables]
        facts += _instances(goal, one.formula, times)
    calls = _calls(goal, [goal.formula, *(fact.formula for fact in facts)])
    for formula in (h for h in context.predicates if h.op == "all" and h not in single):
        facts += _instances(goal, formula, candidates(context, formula, calls, MAX_INSTANCES))
    if facts and (sketch := goal.using([*facts, goal.claim(_DONE)])):
        kept = lambda s: step(s, "keep", [h for h in s.context.hypotheses if h not in single])  # noqa: E731
        yield Move(sketch.then(-1, kept), 0, forced=goal.depth < 2)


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
