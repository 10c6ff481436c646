"""Induction: on the integer at which a recurrence is read, or at which a sum or a product ends."""

from collections.abc import Iterator, Sequence
from functools import partial
from weakref import WeakKeyDictionary

from relucheck.base import budget
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Context, Sequent
from relucheck.language import Expr
from relucheck.language.binders import fresh_index, quantified
from relucheck.language.domains import defined
from relucheck.language.expr import conjuncts, free_indices, make, node, num, substitute, var, variables, walk
from relucheck.provers.general.goals import Fact, Goal, Move, is_general
from relucheck.provers.general.tactics.sequences.recurrences import Recurrence, Slot, recurrences
from relucheck.provers.general.tactics.sequences.strengthening import stronger
from relucheck.provers.scalar.sketches import EVIDENT, Sketch, continued, step
from relucheck.provers.scalar.solving import bounds

STEP, EARLIER = var("#step"), var("#earlier")
"""The variable of an induction, and the index of a strong one. No induction starts inside another."""
INVARIANT_WORK, EARLY_WORK = 150_000, 400_000
_BOUNDED = make("eq", var("#bounded"), var("#bounded"))
"""Marks a context that has its invariants."""
_INVARIANTS: WeakKeyDictionary[Context, tuple[int, list[Fact]]] = WeakKeyDictionary()
"""For each context, the depth at which invariants were last looked for, and those that were proved."""


def _for_all(x: Expr, kind: str, guard: Expr, formula: Expr) -> Expr:
    index = fresh_index(guard, formula)
    return plain(quantified("all", index, kind, *(substitute(part, {x: index}) for part in (guard, formula))))


def _in_range(x: Expr, low: Expr, high: Expr | None) -> Expr:
    return make("and", make("le", low, x), *([make("le", x, high)] if high else []))


def throughout(context: Context, claim: Expr, low: Expr, high: Expr | None, onwards: int | None = None) -> Fact | None:
    """That a claim in `STEP` holds from low to high, with the base and the step open. With `onwards`, the claim is an
    `all` over the earlier integers, and so many first steps are taken one by one."""
    every, limits = _for_all(STEP, "int", _in_range(STEP, low, high), claim), [make("le", STEP, high)] if high else []

    def induct(sequent: Sequent) -> Sketch | None:
        following = None if onwards is None else partial(_strong_step, known=claim, apart=onwards)
        return continued(step(sequent, "induction", STEP.value, low, True, limits), _marked, following)

    sketch = continued(step(Sequent(context, every), "arbitrary", [STEP.value]), induct)
    return Fact(every, sketch) if sketch else None


def _marked(sequent: Sequent) -> Sketch | None:
    """The same goal, as a part of an induction."""
    return step(sequent, "know", [make("eq", STEP, STEP)])


def _strong_step(sequent: Sequent, known: Expr, apart: int) -> Sketch | None:
    def earlier(case: Sequent) -> Sketch | None:
        return step(case, "specialise", plain(known), [EARLIER])

    def last(case: Sequent) -> Sketch | None:
        return continued(step(case, "replace", EARLIER, STEP + 1), None, partial(_apart, x=STEP, count=apart))

    def by_cases(one: Sequent) -> Sketch | None:
        return continued(step(one, "cases", make("le", EARLIER, STEP)), earlier, last)

    return continued(step(sequent, "arbitrary", [EARLIER.value]), by_cases)


def _lows(context: Context, x: Expr) -> list[Expr]:
    return [context.rounded("ceil", bound.value).expr for bound in bounds(context, x.value) if bound.lower]


def _apart(sequent: Sequent, x: Expr, count: int) -> Sketch | None:
    """The first few values of an integer, each as a case."""
    if not count or not (lows := _lows(sequent.context, x)):
        return None
    first = lambda case: step(case, "replace", x, lows[0])  # noqa: E731
    return continued(step(sequent, "cases", make("le", x, lows[0])), first, partial(_apart, x=x, count=count - 1))


def _at(goal: Goal, fact: Fact | None, claim: Expr, value: Expr) -> Fact | None:
    """An instance of an `all` that has this proof."""
    there = plain(substitute(claim, {STEP: value}))
    sketch = fact and step(Sequent(goal.context, there), "specialise", fact.formula, [value])
    if not (fact and sketch):
        return None
    sketch.premises[0] = fact.sketch
    return Fact(there, sketch)


def _counters(goal: Goal) -> dict[Expr, int]:
    """The integers on which the goal may recur, each with the cost of trying it."""
    context, found = goal.context, dict[Expr, int]()
    places = [(x, 1) for one in recurrences(context) for slot in one.offsets for x in slot.arguments(goal.formula)]
    for total in (t for t in goal.terms if t.op in ("sum", "prod", "maximum")):
        ops = {part.op for part in walk(total.args[0])}
        easy = "call" in ops or total.op == "prod" or (goal.formula.op == "eq" and not is_general(total))
        places += [(total.args[1].args[2], 1 if easy and "expect" not in ops else 2 + is_general(total))]
    for place, cost in places:
        for x in map(var, context.integers.intersection(variables(place))):
            found[x] = min(cost, found.get(x, cost))
    return dict(sorted(found.items(), key=lambda pair: (pair[1], pair[0].value)))


def _lag(context: Context, claim: Expr, x: Expr) -> int:
    """By how much a sum or a product ends before x. The normal form splits off only the terms after a variable."""
    ends = (context.poly(p.args[1].args[2] - x).constant for p in walk(claim) if _is_closed_range(p))
    return max([0, *(-int(c.p) for c in ends if c is not None and c.q == 1)])


def _is_closed_range(part: Expr) -> bool:
    return part.op in ("sum", "prod") and not free_indices(part.args[1].args[2])


def _generalised(context: Context, claim: Expr, x: Expr, known: Sequence[Recurrence]) -> Expr:
    """The claim for all values of the variables at which a recursive function is read."""
    names = {slot.name for one in known if len(one.indices) > 1 for slot in one.driven}
    loose = (y for part in walk(claim) if part.op == "call" and part.value in names for y in part.args)
    for y in dict.fromkeys(y for y in loose if y.op == "var" and y is not x):
        guard = make("and", *(h for h in context.facts if y.value in variables(h) and x.value not in variables(h)))
        claim = _for_all(y, "int" if y.value in context.integers else "real", guard, claim)
    return claim


def _by_induction(goal: Goal, claim: Expr, x: Expr, low: Expr) -> Sketch | None:
    lag = _lag(goal.context, claim, x)
    moving = substitute(claim, {x: STEP + lag if lag else STEP})
    start, end = (goal.context.poly(y - lag).expr for y in (low, x))
    return _finished(goal, _at(goal, throughout(goal.context, moving, start, end), moving, end))


def _by_strong_induction(goal: Goal, x: Expr, low: Expr, apart: int) -> Sketch | None:
    so_far = _for_all(EARLIER, "int", _in_range(EARLIER, low, STEP), substitute(goal.formula, {x: EARLIER}))
    fact = _at(goal, throughout(goal.context, so_far, goal.context.poly(low - 1).expr, x, apart), so_far, x)
    return _finished(goal, _at(goal, fact, substitute(goal.formula, {x: STEP}), x))


def _finished(goal: Goal, fact: Fact | None) -> Sketch | None:
    """The goal from the claim. No further induction is tried for that, so the variable is marked as taken."""
    if fact and fact.formula is goal.formula and isinstance(fact.sketch, Sketch):
        return fact.sketch
    return goal.using([fact, goal.claim(make("eq", STEP, STEP))])


def is_inside(context: Context) -> bool:
    return STEP.value in context.integers or STEP.value in variables(*context.facts)


def _starts(goal: Goal, x: Expr) -> list[Expr]:
    """The lower bounds of x. Before them comes the integer at which a sum is empty, if the goal is evident there."""
    context, lows = goal.context, _lows(goal.context, x)[:2]
    totals = (t for t in goal.terms if t.op in ("sum", "prod") and x.value in variables(t.args[1]))
    for first, last in map(context.limits, totals):
        empty = (first - 1 - last + context.poly(x)).expr
        if x.value not in variables(empty) and any(context.positive(context.poly(low - empty)) for low in lows):
            there = plain(substitute(goal.formula, {x: empty}))
            if context.evident(plain(defined(there))) and context.evident(there):
                return [empty, *lows]
    return lows


def _moves(goal: Goal) -> Iterator[Move]:
    context, known = goal.context, recurrences(goal.context)
    for x, cost in _counters(goal).items():
        for low in _starts(goal, x) if cost <= goal.depth else ():
            claim = _generalised(context, goal.formula, x, known)
            for other in stronger(goal, x, known):
                yield Move(_by_induction(goal, other, x, low), cost)
            yield Move(_by_induction(goal, claim, x, low), cost)
            if apart := max((one.order if one.order > 1 else one.irregular for one in known), default=0):
                yield Move(_by_strong_induction(goal, x, low, min(apart, 4)), cost)


def inductions(goal: Goal) -> Iterator[Move]:
    if goal.depth and goal.formula.op in ("le", "lt", "eq", "ne", "or", "exists") and not is_inside(goal.context):
        yield from _moves(goal)


def _recurs(goal: Goal) -> bool:
    """Whether the goal has a member of a recurrence, a product, or a sum of partial sums."""
    slots = (slot for one in recurrences(goal.context) for slot in one.offsets)
    nested = (t.args[0] for t in goal.terms if t.op == "sum")
    return (
        any(slot.name in _called(goal.formula) for slot in slots)
        or any(term.op == "prod" and is_general(term) for term in goal.terms)
        or any(p.op == "range" and free_indices(p.args[-1]) and len(p.args) == 3 for p in walk(*nested))
    )


def _called(formula: Expr) -> set[str]:
    return {part.value for part in walk(formula) if part.op == "call"}


def _is_outermost(goal: Goal) -> bool:
    """Whether it may be a link of the conclusion, and not a side condition."""
    sides = goal.formula.args if goal.formula.op != "and" else ()
    return num(0) not in sides and not any(x.startswith("#") for x in goal.context.integers)


def at_once(goal: Goal) -> Iterator[Move]:
    """Where induction is the likeliest way, it comes before the others. The links of a conclusion are taken together,
    since each may need the others in its step."""
    if goal.formula.op not in ("and", "le", "lt", "eq") or is_inside(goal.context):
        return
    if not (goal.depth or (_is_outermost(goal) and any(one.is_partial for one in recurrences(goal.context)))):
        return
    depth = max(goal.depth, 1)
    links = [part for part in conjuncts(goal.formula) if part.op in ("le", "lt", "eq") and is_general(part)]
    if len(links) > (goal.formula.op == "and") and _recurs(goal):
        joint = Goal(Sequent(goal.context, make("and", *links)), depth, goal.prove)
        for move in _moves(joint):
            with budget.limit(work=EARLY_WORK * 2**depth):
                if proof := goal.closed(move.sketch, depth - move.cost):
                    yield Move(_finished(goal, Fact(joint.formula, proof)), 0)


def first_value(goal: Goal) -> Iterator[Move]:
    """A step, or the use of a recurrence, may need another argument at the very start."""
    if goal.depth > 1 - (STEP.value in goal.context.integers) and recurrences(goal.context):
        for x in _counters(goal):
            yield Move(_apart(goal.sequent, x, 1), 1 if x is STEP else 2)


def _guesses(slot: Slot, start: Expr) -> list[Expr]:
    """Signs, the unit interval, and that the first value is the greatest or the least."""
    value, first, zero, one = node("call", (STEP,), slot.name), node("call", (start,), slot.name), num(0), num(1)
    between = [make("and", make(op, zero, value), make(op, value, one)) for op in ("lt", "le")]
    pairs = [(zero, value), (value, first), (first, value)]
    return [make("lt", zero, value), *between, *(make("le", *pair) for pair in pairs)]


def invariants(goal: Goal) -> Iterator[Move]:
    """Simple bounds that hold for all members of a sequence, each proved with those before it."""
    context = goal.context
    if is_inside(context) or _BOUNDED in context.facts or not (known := recurrences(context)):
        return
    if goal.depth < 2 and not (goal.formula.op == "and" and any(is_general(one.guard) for one in known)):
        return
    depth, facts = _INVARIANTS.get(context, (-1, []))
    if goal.depth > depth:
        facts = _proved_invariants(goal, known)
        _INVARIANTS[context] = goal.depth, facts
    if facts:
        yield Move(_in_turn(goal.sequent, [*facts, Fact(_BOUNDED, EVIDENT)]), 0, forced=True)


def _in_turn(sequent: Sequent, facts: Sequence[Fact]) -> Sketch | None:
    sketch = step(sequent, "know", [facts[0].formula]) if facts else None
    if sketch:
        sketch.premises[0] = facts[0].sketch
    return continued(sketch, None, partial(_in_turn, facts=facts[1:]))


def _proved_invariants(goal: Goal, known: Sequence[Recurrence]) -> list[Fact]:
    context, facts = goal.context, list[Fact]()
    for one in (one for one in known if one.low and len(one.indices) == 1 and one.order == 1):
        equated = {side.value for c in conjuncts(one.body) if c.op in ("eq", "le", "lt") for side in c.args}
        calls = {part.value for part in walk(one.body) if part.op == "call" and len(part.args) == 1}
        for slot in (slot for slot in one.driven if slot.name in calls & equated):
            assert one.low
            start = context.poly(one.low + one.latest - 1).expr
            end = one.high and context.poly(one.high + one.latest).expr
            for guess in _guesses(slot, start):
                with budget.limit(work=INVARIANT_WORK * max(goal.depth, 1)):
                    fact = throughout(context, guess, start, end)
                    new = fact and fact.formula not in context.hypotheses
                    if fact and new and (proof := goal.closed(fact.sketch, 0)):
                        facts.append(Fact(fact.formula, proof))
                        context = context.assuming(fact.formula)
    return facts
