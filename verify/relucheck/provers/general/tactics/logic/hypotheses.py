"""Instances of the hypotheses, and equal values at equal arguments."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations

from relucheck.base import budget
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import SIGNS, Context, Sequent
from relucheck.kernel.rules.scalar.quantifiers import at
from relucheck.kernel.rules.scalar.signs import ZERO
from relucheck.language import Expr
from relucheck.language.expr import TRUE, conjuncts, make, node, walk
from relucheck.provers.general.goals import Fact, Goal, Move, closed_terms, lam
from relucheck.provers.general.instances import candidates, pattern_of
from relucheck.provers.general.rows import is_plain
from relucheck.provers.general.tactics.logic.connectives import is_idle
from relucheck.provers.scalar.sketches import Sketch, step

MAX_INSTANCES = 30
Reason = Callable[[Sequent], Sketch | None]
"""How to prove a formula, in the goal's context or in a larger one."""


def _specialised(formula: Expr, values: Sequence[Expr], reason: Reason | None, sequent: Sequent) -> Sketch | None:
    sketch = step(sequent, "specialise", formula, values)
    return sketch.then(formula, reason) if sketch and reason else sketch


def _conditional(context: Context, formula: Expr, guard: Expr, reason: Reason) -> Sketch | None:
    sketch = step(Sequent(context, formula), "cases", guard)
    return sketch and sketch.then(0, reason)


def instances_of(goal: Goal, formula: Expr, terms: Sequence[Expr], reason: Reason | None = None) -> Iterator[Fact]:
    """An `all`, which is a hypothesis or has this reason, wherever it speaks of the terms."""
    for values in candidates(goal.context, formula, terms, MAX_INSTANCES * (1 + min(goal.depth, 2))):
        yield from instance_at(goal, formula, values, terms, reason)


def instance_at(
    goal: Goal, formula: Expr, values: Sequence[Expr], terms: Sequence[Expr] = (), reason: Reason | None = None
) -> Iterator[Fact]:
    """Where the guard is not evident, arithmetic gets the instance under that condition."""
    context, (guard, body) = goal.context, map(plain, at(formula, "all", values))
    budget.spend(200)
    if all(c.op in SIGNS and not context.gap(c) and c.op in ("le", "eq") for c in conjuncts(body)):
        return
    truths = {part: context.truth(part) for part in conjuncts(guard)}
    if False in truths.values():
        return
    how, doubtful = partial(_specialised, formula, values, reason), [c for c, truth in truths.items() if not truth]
    if any(c.op == "eq" and c.args[0].op == "floor" for c in doubtful):
        return
    arithmetic = make("and", *filter(is_plain, conjuncts(body)))
    conditional = doubtful and all(map(is_plain, doubtful)) and arithmetic is not TRUE
    if not (conditional and is_plain(body) and any(_is_left_to_arithmetic(context, c) for c in doubtful)):
        yield Fact(body, Sequent(context, body), 0, partial(how, Sequent(context, body)))
    for part in conjuncts(body):
        if part.op == "all" and terms:
            yield from instances_of(goal, part, terms, how)
    if conditional:
        condition = make("and", *doubtful)
        either = plain(make("or", make("not", condition), arithmetic))
        yield Fact(either, Sequent(context, either), 0, partial(_conditional, context, either, condition, how))


def _is_left_to_arithmetic(context: Context, guard: Expr) -> bool:
    """A goal of its own would gain nothing for a linear guard, and one with calls could lead on and on."""
    if guard.op not in SIGNS or any(part.op == "call" for part in walk(guard)):
        return guard.op in SIGNS
    return all(len(m) < 2 and all(atom.op == "var" and k == 1 for atom, k in m) for m, _ in context.gap(guard))


def instances(goal: Goal, terms: Sequence[Expr]) -> Iterator[Fact]:
    formulas = [h for h in goal.context.predicates if h.op == "all" and not is_idle(pattern_of(h).body)]
    terms = [*terms, *(call for h in formulas for call in pattern_of(h).calls if call not in terms)]
    if any(trigger.op == "sum" for h in formulas for trigger in pattern_of(h).triggers):
        sums = (goal.context.poly(term) for term in terms if term.op == "sum")
        terms = list(dict.fromkeys([*terms, *(atom.expr for p in sums for atom in p.atoms if atom.op == "sum")]))
    for formula in formulas:
        yield from instances_of(goal, formula, terms)


def stated(goal: Goal) -> Iterator[Move]:
    """A goal such as `exists` that is a part of an instance."""
    if goal.formula.op in ("exists", "independent", "not"):
        for fact in instances(goal, goal.terms):
            if goal.formula in conjuncts(fact.formula):
                yield Move(goal.using([fact]) if fact.formula is not goal.formula else fact.later and fact.later(), 0)


def unfolding(goal: Goal) -> Iterator[Move]:
    """Assume the instances that have an `any` or an `or` of quantifiers in them, so that they can be taken apart."""
    nested = [h for h in goal.context.predicates if h.op == "all" and goal.depth and _hides(pattern_of(h).body)]
    terms = closed_terms(goal.formula, *filter(is_plain, goal.context.hypotheses)) if nested else []
    for formula in nested:
        found = (fact for fact in instances_of(goal, formula, terms) if _hides(fact.formula))
        new = [fact for fact in found if not set(conjuncts(fact.formula)) <= set(goal.context.hypotheses)]
        if facts := list(goal.established(new[:6]))[:3]:
            yield Move(goal.using(facts))


def _hides(formula: Expr) -> bool:
    return any(part.op == "any" or (part.op == "or" and not is_plain(part)) for part in conjuncts(formula))


def _equal_values(context: Context, formula: Expr, a: Expr, b: Expr, k: int) -> Sketch | None:
    f = lam(lambda x: node(a.op, (*a.args[:k], x, *a.args[k + 1 :]), a.value))
    reason = lambda sequent: step(sequent, "equal", f, a.args[k], b.args[k])  # noqa: E731
    return _conditional(context, formula, make("eq", a.args[k], b.args[k]), reason)


def congruences(goal: Goal, terms: Sequence[Expr]) -> Iterator[Fact]:
    """For calls and entries that differ in one argument, where the hypotheses may make those two equal."""
    context, calls = goal.context, [term for term in terms if term.op in ("call", "entry")][:24]
    if len(calls) < 2:
        return
    stated = [p for p, signs in context.facts.values() if signs == ZERO]
    stated += [context.gap(c) for choice in context.choices for c in choice.args if c.op == "eq"]
    bodies = (c for h in context.predicates if h.op == "all" for c in conjuncts(pattern_of(h).body) if c.op == "eq")
    equated = {atom for p in stated for atom in p.atoms}
    defined = {side.value for c in bodies for side in c.args if side.op == "call"}
    for a, b in combinations(calls, 2):
        if (a.op, a.value, len(a.args)) != (b.op, b.value, len(b.args)):
            continue
        budget.spend(10)
        gaps = [context.poly(x) - context.poly(y) for x, y in zip(a.args, b.args, strict=True)]
        differing = [k for k, gap in enumerate(gaps) if gap]
        if len(differing) != 1 or (gap := gaps[differing[0]]).constant is not None or not context.sign(gap) & ZERO:
            continue
        k, tight = differing[0], context.integer(gap) and (context.at_least_zero(gap) or context.at_most_zero(gap))
        if (
            tight
            or (goal.depth and len(calls) <= 6)
            or context.sign(gap) == ZERO
            or any(x in equated or x.expr.value in defined for x in gap.atoms)
        ):
            either = make("or", make("ne", a.args[k], b.args[k]), make("eq", a, b))
            yield Fact(either, Sequent(context, either), 0, partial(_equal_values, context, either, a, b, k))
