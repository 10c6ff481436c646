"""Induction along the recursive definition of a network."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Context, Sequent
from relucheck.language import Expr
from relucheck.language.binders import bare, fresh_index
from relucheck.language.expr import TRUE, free_indices, make, node, num, substitute, var, variables, walk
from relucheck.provers.general.goals import Fact, Goal
from relucheck.provers.general.patterns import names_in
from relucheck.provers.general.tactics.networks import rules
from relucheck.provers.general.tactics.networks.equalities import Equality, needed
from relucheck.provers.general.tactics.networks.recursions import Recursion, members, recursions
from relucheck.provers.general.tactics.networks.rules import is_observation
from relucheck.provers.general.tactics.networks.simplifier import Simplifier
from relucheck.provers.general.tactics.sequences.induction import STEP
from relucheck.provers.scalar.sketches import EVIDENT, Onwards, Sketch, continued, step
from relucheck.provers.scalar.solving import bounds


def for_all(names: Sequence[tuple[Expr, str]], guard: Expr, formula: Expr) -> Expr:
    """The formula for all values of these variables, each "int" or "real", that meet the guard."""
    if not names:
        return formula if guard is TRUE else plain(make("or", make("not", guard), formula))
    first = fresh_index(guard, formula).value
    put = {x: node("index", (), first + k) for k, (x, _) in enumerate(names)}
    spans = (bare(put[x], kind) for x, kind in names)
    return plain(node("all", (substitute(node("where", (formula, guard)), put), *spans)))


def replacing(
    sequent: Sequent, wanted: Sequence[Expr], how: Callable[[Simplifier, Expr], Equality | None]
) -> Sketch | None:
    """These terms by equal ones, in the goal and in the hypotheses."""
    for k, term in enumerate(wanted):
        if found := how(Simplifier(sequent.context), term):
            sketch = needed(step(sequent, "replace", term, found.new))
            sketch.premises[0] = found.proof()
            return sketch.then(1, partial(replacing, wanted=wanted[k + 1 :], how=how))
    return None


def unfolding(sequent: Sequent, wanted: Sequence[Expr]) -> Sketch | None:
    """These members by their equations."""
    return replacing(sequent, wanted, Simplifier.unfolded)


def throughout(context: Context, claim: Expr, n: Expr, low: int, apart: int) -> Fact:
    """That a claim holds for each integer n from `low` on. The integers up to `apart` are open goals of their own.
    So is the step to n + 1, which knows the claim up to n, and has the new members unfolded."""
    j = var(f"{n.value} earlier")
    so_far = for_all([(j, "int")], make("and", make("le", num(low), j), make("le", j, n)), substitute(claim, {n: j}))
    every = for_all([(n, "int")], make("le", num(low), n), claim)

    def induct(sequent: Sequent) -> Sketch | None:
        return continued(step(sequent, "induction", n.value, num(low - 1), True, []), nothing, following)

    def nothing(sequent: Sequent) -> Sketch | None:
        return continued(step(sequent, "arbitrary", [j.value]), lambda _: EVIDENT)

    def following(sequent: Sequent) -> Sketch | None:
        return continued(
            step(sequent, "arbitrary", [j.value]),
            lambda one: continued(step(one, "cases", make("le", j, n)), known, new),
        )

    def known(sequent: Sequent) -> Sketch | None:
        return step(sequent, "specialise", so_far, [j])

    def new(sequent: Sequent) -> Sketch | None:
        return continued(step(sequent, "replace", j, n + 1), None, partial(one_by_one, size=low))

    def one_by_one(sequent: Sequent, size: int) -> Sketch | None:
        if size > apart:
            return with_the_earlier(sequent)
        at_size = partial(first, size=size)
        return continued(step(sequent, "cases", make("lt", n, num(size))), at_size, partial(one_by_one, size=size + 1))

    def first(sequent: Sequent, size: int) -> Sketch | None:
        return continued(step(sequent, "replace", n, num(size - 1)), None, lambda rest: _marked(rest, n))

    def with_the_earlier(sequent: Sequent) -> Sketch | None:
        levels = dict.fromkeys([n, *_earlier_levels(sequent.context, claim, n)])
        usable = [x for x in levels if x is n or sequent.context.truth(make("le", num(low), x)) is not False]
        return _knowing(sequent, so_far, usable, partial(_opened, n=n))

    def start(sequent: Sequent) -> Sketch | None:
        return continued(step(sequent, "specialise", so_far, [n]), induct)

    return Fact(every, needed(continued(step(Sequent(context, every), "arbitrary", [n.value]), start)))


def _marked(sequent: Sequent, n: Expr) -> Sketch | None:
    return step(sequent, "know", [make("eq", n, n)])


def _earlier_levels(context: Context, claim: Expr, n: Expr) -> Iterator[Expr]:
    """The values of n at which the claim speaks of the members that the step to n + 1 uses."""
    for recursion, member in members(context, claim):
        if not free_indices(member) and n.value not in (offset := context.poly(recursion.level(member) - n)).variables:
            put = rules.matched(context, recursion.step, recursion.at(member, recursion.level(member) + 1)) or {}
            for level in (substitute(recursion.level(earlier), put) for earlier in recursion.earlier()):
                if not free_indices(level):
                    yield (context.poly(level) - offset).expr


def _knowing(sequent: Sequent, so_far: Expr, levels: Sequence[Expr], onwards: Onwards) -> Sketch | None:
    if not levels:
        return onwards(sequent)
    sketch = step(sequent, "specialise", so_far, [levels[0]])
    return sketch and sketch.then(-1, partial(_knowing, so_far=so_far, levels=levels[1:], onwards=onwards))


def _opened(sequent: Sequent, n: Expr) -> Sketch | None:
    """The goal for arbitrary further variables, with the members at n + 1 unfolded."""
    context = sequent.context
    if sequent.goal.op == "all":
        names = [f"{n.value} {len(context.hypotheses)}.{k}" for k in range(len(sequent.goal.args) - 1)]
        return continued(step(sequent, "arbitrary", names), partial(_opened, n=n))
    later = [m for r, m in members(context, sequent.goal) if n.value in names_in(r.level(m))]
    later += [m for r, m in members(context, *context.facts) if n + 1 in walk(r.level(m))]
    return unfolding(sequent, [m for m in dict.fromkeys(later) if not free_indices(m)])


def counters(goal: Goal) -> list[Expr]:
    """The integer variables at which the goal reads a recursion."""
    levels = [recursion.level(member) for recursion, member in members(goal.context, goal.formula)]
    return [var(name) for name in variables(*levels) if name in goal.context.integers]


def by_induction(goal: Goal, formula: Expr, x: Expr) -> Sketch | None:
    """The formula, from a claim in which the variables vary at which the members are read."""
    context = goal.context
    definitions = frozenset[Expr]().union(*(recursion.formulas for recursion in recursions(context).values()))
    own = [
        (recursion, member)
        for recursion, member in members(context, formula)
        if x.value in names_in(recursion.level(member))
    ]
    lows = [bound.value.constant for bound in bounds(context, x.value) if bound.lower]
    if not any(low is not None for low in lows) or any(x.value in names_in(h) for h in definitions):
        return None
    low = max(int(low.ceil()) for low in lows if low is not None)
    offsets = (context.poly(recursion.level(member) - x).constant for recursion, member in own)
    apart = max(
        [
            low,
            *(
                int((r.last_base - c).floor()) + max(0, len(r.bases) - 1) * (low > r.first - c)
                for (r, _), c in zip(own, offsets, strict=True)
                if c is not None
            ),
        ]
    )
    fixed = frozenset[str]().union(*map(names_in, definitions))
    loose = [y for y in _read_at(formula, own) if y is not x and y.value not in fixed]
    varying = {x.value, *(y.value for y in loose)}
    tied = [h for h in context.hypotheses if h not in definitions and not varying.isdisjoint(names_in(h))]
    guard = make("and", *(h for h in tied if not _is_lower_bound(context, h, x, low)))
    claim = for_all([(y, "int" if y.value in context.integers else "real") for y in loose], guard, formula)
    fact = throughout(context, substitute(claim, {x: STEP}), STEP, low, apart)
    fact = instance(context, fact, [x], claim)
    return goal.using([instance(context, fact, loose, formula) if loose else fact, goal.claim(make("eq", STEP, STEP))])


def instance(context: Context, fact: Fact, values: Sequence[Expr], formula: Expr) -> Fact:
    sketch = needed(step(Sequent(context, plain(formula)), "specialise", fact.formula, values))
    sketch.premises[0] = fact.sketch
    return Fact(plain(formula), sketch)


def _is_lower_bound(context: Context, hypothesis: Expr, x: Expr, low: int) -> bool:
    alone = names_in(hypothesis) == {x.value} and not rules.speaks_of_networks(hypothesis)
    return alone and context.other([x.value], [make("le", num(low), x)]).evident(hypothesis)


def _read_at(formula: Expr, own: Sequence[tuple[Recursion, Expr]]) -> list[Expr]:
    """The variables in the inputs and positions at which these members are read, and in arguments that change."""
    codes = {member for _, member in own}
    places = [x for part in walk(formula) if is_observation(part) and part.args[0] in codes for x in part.args[1:]]
    places = [substitute(x, dict.fromkeys(codes, num(0))) for x in places]
    places += [x for r, member in own for k, x in enumerate(member.args) if k != r.position and not r.keeps(k)]
    return list(map(var, variables(*places)))
