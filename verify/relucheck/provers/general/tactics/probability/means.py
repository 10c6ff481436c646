"""Comparisons of means: gather facts about the means, and leave the rest to arithmetic or to a pointwise inequality."""

from collections.abc import Iterator

from relucheck.kernel.arithmetic.negation import plain
from relucheck.language import Expr
from relucheck.language.binders import exists
from relucheck.language.expr import make, substitute, walk
from relucheck.provers.general.arithmetic import is_plain
from relucheck.provers.general.goals import Fact, Goal, Move
from relucheck.provers.general.tactics.probability.bounds import replacements
from relucheck.provers.general.tactics.probability.classical import classical
from relucheck.provers.general.tactics.probability.generating import generating_facts
from relucheck.provers.general.tactics.probability.pointwise import pointwise
from relucheck.provers.general.tactics.probability.ranges import Ranges
from relucheck.provers.general.tactics.probability.setting import prepare
from relucheck.provers.general.tactics.probability.terms import (
    Chain,
    after,
    body,
    cite,
    fun,
    is_settled,
    means_in,
    proved,
    random_names,
    settled,
    within,
)
from relucheck.provers.general.tactics.probability.values import values
from relucheck.provers.general.totals import ZERO, nonnegative, outermost

MAX_ROUNDS = 5


def at_an_outcome(goal: Goal) -> bool:
    """Whether a random variable has a value here. Then the means are constants, about which all has been said."""
    formulas = [goal.formula, *goal.context.hypotheses]
    names = random_names(*formulas)
    return any(part.op == "call" and part.value in names and part.args[-1].op == "var" for part in walk(*formulas))


class Study:
    """What has been found about the means of a goal and of the hypotheses."""

    def __init__(self, goal: Goal) -> None:
        self.chain = Chain(goal)
        self.values: dict[Expr, Expr] = {}
        """By the normal form of each mean."""
        self.own = means_in(goal.formula)
        prepare(self.chain, [*map(body, self.own), goal.formula])
        self.chain.add(self.goal.claim(exists(total)) for total in self.own if not self.knows(exists(total)))
        self.stated = means_in(*self.goal.context.facts)
        self.means = list({self.key(total): total for total in (*self.stated, *self.own)}.values())

    @property
    def goal(self) -> Goal:
        return self.chain.goal

    def key(self, total: Expr) -> Expr:
        return self.goal.context.canonical(total)

    def knows(self, formula: Expr) -> bool:
        return self.goal.context.evident(formula)

    def expand(self) -> None:
        """Write each mean in simpler ones, as far as that goes."""
        pending, seen = list(self.means), set(map(self.key, self.means))
        for _ in range(MAX_ROUNDS):
            found = {total: value for total in pending if (value := self._value(total))}
            if not found:
                break
            self.chain.add(fact for fact, _ in found.values())
            self.values |= {self.key(total): value for total, (_, value) in found.items()}
            new = {
                self.key(m): m
                for _, value in found.values()
                for m in walk(value)
                if m.op == "expect" and m in means_in(value)
            }
            pending = [total for key, total in new.items() if key not in seen]
            seen |= set(new)
            self.means += pending
            prepare(self.chain, list(map(body, pending)))
            self.chain.add(self.goal.claim(exists(total)) for total in pending if not self.knows(exists(total)))

    def _value(self, total: Expr) -> tuple[Fact, Expr] | None:
        found = ((proved(self.goal, fact), value) for fact, value in values(self.goal, total))
        return next(((fact, value) for fact, value in found if fact), None)

    def rewritten(self, expr: Expr) -> Expr:
        put = {total: self.rewritten(value) for total in means_in(expr) if (value := self.values.get(self.key(total)))}
        return substitute(expr, put) if put else expr

    def bound(self) -> bool:
        """A mean lies between the ends of its random variable."""
        return self.chain.add(
            fact for total in self.means for fact in ends(self.goal, total, self.key(total) in self.values)
        )

    def finish(self) -> Move:
        return Move(self.chain.sketch(settled(self.goal.sequent)) if self.chain.batches else None, 0)


def ends(goal: Goal, total: Expr, expanded: bool = False) -> Iterator[Fact | None]:
    context, term = goal.context, body(total)
    if not context.evident(exists(total)):
        return
    low, high = Ranges(context).of(term)
    if expanded:  # Then its parts have bounds, and only a sign is news.
        low, high = low if low is ZERO else None, None
    if within(context).positive(within(context).poly(term)) and low in (None, ZERO):
        low = None
        yield nonnegative(goal, [(make("mul"), total)], strictly=True) if not expanded else None
    for name, end, formula in (("mean-above", low, (low, total)), ("mean-below", high, (total, high))):
        if end and not context.evident(make("le", *formula)):  # type: ignore[arg-type]
            yield cite(goal, name, X=fun(term), c=end)


def about_means(goal: Goal) -> Iterator[Move]:
    formula, context = goal.formula, goal.context
    if not is_plain(formula) or formula.op == "and" or is_settled(goal.sequent):
        return
    if not means_in(formula, *context.facts) or at_an_outcome(goal):
        return
    if not means_in(formula) and (outermost(formula) or not goal.depth):
        return
    study = Study(goal)
    study.bound()
    yield study.finish()
    first = study.chain.copy()
    study.expand()
    if study.values:
        study.bound()
        yield study.finish()
    if study.chain.add(
        fact
        for total in study.means
        if study.key(total) not in study.values
        for fact in generating_facts(study.goal, total)
    ):
        yield study.finish()
    simpler = plain(study.rewritten(formula))
    if any(term.op in ("sum", "prod", "maximum") for term in outermost(simpler)) and simpler is not formula:
        yield Move(study.chain.sketch(after(study.goal, [study.goal.claim(simpler)])), 0)
    if not goal.depth:
        return
    for sketch in pointwise(first.goal):
        yield Move(first.sketch(sketch), 0)
    for facts, rest in replacements(first.goal):
        chain = first.copy()
        if chain.add_all(facts, goal.depth - 1):
            yield Move(chain.sketch(after(chain.goal, [chain.goal.claim(rest)])), 0)
    if study.chain.add(classical(study.goal, study.means)):
        yield study.finish()
    if simpler is not formula:
        for sketch in pointwise(study.goal, simpler):
            yield Move(study.chain.sketch(sketch), 0)
