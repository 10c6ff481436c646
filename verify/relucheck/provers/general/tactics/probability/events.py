"""Events over a range: unions and intersections."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Context, Sequent
from relucheck.language import Expr
from relucheck.language.binders import fresh_index, inside, kinds, quantified
from relucheck.language.expr import conjuncts, make, node, opened, substitute
from relucheck.provers.general.arithmetic import is_plain
from relucheck.provers.general.goals import Fact, Goal, Move
from relucheck.provers.general.tactics.probability.independence import PLACE, one_by_one
from relucheck.provers.general.tactics.probability.terms import OUTCOME, chance, cite, fun, is_random, mean, within
from relucheck.provers.general.totals import concluded, ordered, outermost, slope
from relucheck.provers.scalar.sketches import Sketch, step


class Events(NamedTuple):
    """An event that says that all, or any, of some events over a range of integers happen."""

    whole: Expr
    op: str
    member: Expr
    """In `PLACE`."""
    low: Expr
    high: Expr

    def over(self, op: str, term: Expr) -> Expr:
        index = fresh_index(term, self.low, self.high)
        return node(op, (substitute(term, {PLACE: index}), node("range", (index, self.low, self.high))))

    def quantified(self, op: str, formula: Expr) -> Expr:
        over = self.over("sum", formula)
        index = over.args[1].args[0]
        return quantified(op, index, "int", inside(over, index), over.args[0])

    def opposite(self) -> "Events":
        op = "any" if self.op == "all" else "all"
        return Events(plain(self.whole, False), op, plain(self.member, False), self.low, self.high)


def events_of(context: Context, event: Expr) -> Events | None:
    if event.op in ("all", "any") and kinds(event) == ["int"]:
        member, guard = opened(event, PLACE).args
        tests = conjuncts(guard)
        lows, highs = ([t.args[k] for t in tests if t.op == "le" and t.args[1 - k] is PLACE] for k in (0, 1))
        return (
            Events(event, event.op, plain(member), lows[0], highs[0])
            if (len(tests), len(lows), len(highs)) == (2, 1, 1)
            else None
        )
    tops = [term for term in outermost(event) if term.op == "maximum" and is_random(term)]
    if event.op not in ("le", "lt") or len(tops) != 1:
        return None
    inner = within(context)
    rate = inner.poly(slope(inner, event.args[1] - event.args[0], tops[0]))
    if not (inner.positive(rate) or inner.positive(-rate)):
        return None
    member = substitute(event, {tops[0]: opened(tops[0], PLACE)})
    member = substitute(member, {x: x.args[0].args[0] for x in member.args if x.op == "neg" and x.args[0].op == "neg"})
    return Events(event, "any" if inner.positive(rate) else "all", plain(member), *tops[0].args[1].args[1:])


def _by_cases(
    sequent: Sequent,
    events: Events,
    some: Callable[[Sequent, Expr, Expr], Sketch | None],
    none: Callable[[Sequent, Expr], Sketch | None],
) -> Sketch | None:
    """Prove something almost surely, from a member of a union that happens, or from none happening."""
    omega = sequent.context.fresh(sequent.goal)

    def there(formula: Expr) -> Expr:
        return substitute(formula, {OUTCOME: omega})

    def happens(s: Sequent) -> Sketch | None:
        j = s.context.fresh(s.goal, omega)
        sketch = step(s, "choose", there(events.quantified("any", events.member)), [j.value])
        return sketch and sketch.then(1, lambda t: some(t, omega, j))

    def fails(s: Sequent) -> Sketch | None:
        sketch = step(s, "know", [there(events.quantified("all", plain(events.member, False)))])
        return sketch and sketch.then(1, lambda t: none(t, omega))

    def split(s: Sequent) -> Sketch | None:
        sketch = step(s, "cases", there(events.whole))
        return sketch and sketch.then(0, happens).then(1, fails)

    sketch = step(sequent, "outcome", omega.value)
    return sketch and sketch.then(0, split)


def _with_lemma(
    goal: Goal, sequent: Sequent, name: str, events: Events, term: Expr, omega: Expr, **more: Expr
) -> Sketch | None:
    here = Goal(sequent, goal.depth, goal.prove)
    a = fun(substitute(term, {OUTCOME: omega}), PLACE)
    return here.using([cite(here, name, a=a, m=events.low, n=events.high, **more)])


def _last(fact: Fact | None, how: Callable[[Sequent], Sketch | None]) -> Fact | None:
    if fact and isinstance(fact.sketch, Sketch):
        fact.sketch.then(-1, how)
    return fact


def quantified_event(goal: Goal) -> Iterator[Move]:
    """Cases on the condition of an indicator that arithmetic cannot read."""
    for term in goal.terms if is_plain(goal.formula) else ():
        if term.op == "ind" and not is_plain(event := plain(term.args[0])) and goal.context.truth(event) is None:
            yield Move(goal.step("cases", event), 0)
            return


def union_bound(goal: Goal, events: Events) -> tuple[Expr, Fact | None]:
    flag = make("ind", events.member)
    count, bound = mean(events.over("sum", flag)), events.over("sum", mean(flag))

    def some(s: Sequent, omega: Expr, j: Expr) -> Sketch | None:
        return _with_lemma(goal, s, "term-below-sum", events, flag, omega, j=j)

    order = _last(ordered(goal, chance(events.whole), count), lambda s: _by_cases(s, events, some, lambda *_: None))
    return bound, concluded(goal, make("le", chance(events.whole), bound), [order, goal.law("exchange", bound)])


def as_product(goal: Goal, events: Events) -> Iterator[tuple[Fact | None, Expr]]:
    """The probability of an intersection or a union of independent events, in their probabilities."""
    every = events if events.op == "all" else events.opposite()
    flag = make("ind", every.member)
    if any(one_by_one(goal.context, flag, every.low, every.high)):
        product = every.over("prod", flag)

        def some(s: Sequent, omega: Expr, j: Expr) -> Sketch | None:
            return _with_lemma(goal, s, "zero-factor", every, flag, omega, j=j - 1)

        def none(s: Sequent, omega: Expr) -> Sketch | None:
            return _with_lemma(goal, s, "unit-factors", every, flag, omega)

        term = product if events.op == "all" else 1 - product
        same = _last(
            goal.law("same", chance(events.whole), fun(term)), lambda s: _by_cases(s, every.opposite(), some, none)
        )
        yield concluded(goal, make("eq", chance(events.whole), mean(term)), [same]), mean(term)
