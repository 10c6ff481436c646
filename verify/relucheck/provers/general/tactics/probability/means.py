"""Comparisons of means: write them in simpler ones, and leave the rest to arithmetic or to a pointwise inequality."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations

from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import SIGNS, Context
from relucheck.language import Expr
from relucheck.language.binders import exists
from relucheck.language.expr import conjuncts, free_indices, make, substitute, walk
from relucheck.provers.general.arithmetic import is_plain
from relucheck.provers.general.goals import Fact, Goal, Move
from relucheck.provers.general.tactics.probability.bounds import replacements
from relucheck.provers.general.tactics.probability.classical import classical
from relucheck.provers.general.tactics.probability.generating import generating_facts, stated_mean
from relucheck.provers.general.tactics.probability.outcomes import at_an_outcome
from relucheck.provers.general.tactics.probability.pointwise import at_least_zero, pointwise
from relucheck.provers.general.tactics.probability.ranges import Ranges
from relucheck.provers.general.tactics.probability.setting import prepare
from relucheck.provers.general.tactics.probability.terms import (
    Chain,
    after,
    body,
    calls_in,
    cite,
    fun,
    is_settled,
    means_in,
    proved,
    settled,
    within,
)
from relucheck.provers.general.tactics.probability.values import values
from relucheck.provers.general.totals import ZERO, outermost, total_of
from relucheck.provers.scalar.sketches import EVIDENT, Sketch

MAX_ROUNDS, MAX_EVENTS = 6, 6


class Study:
    """The means of a goal and of the hypotheses, and what has been proved about them."""

    def __init__(self, goal: Goal) -> None:
        self.chain = Chain(goal)
        self.values: dict[Expr, Expr] = {}
        """By the normal form of each mean."""
        self.admit(means_in(goal.formula), goal.formula)

    @property
    def goal(self) -> Goal:
        return self.chain.goal

    def key(self, total: Expr) -> Expr:
        return self.goal.context.canonical(total)

    def admit(self, means: Sequence[Expr], *near: Expr) -> None:
        prepare(self.chain, [*map(body, means), *near])
        needed = (exists(total) for total in means)
        self.chain.add(self.goal.claim(claim) for claim in needed if not self.goal.context.evident(claim))

    def expand(self) -> None:
        """Write each mean in simpler ones, as far as that goes."""
        seen, pending = set[Expr](), means_in(self.goal.formula)
        for _ in range(MAX_ROUNDS):
            new = {self.key(total): total for total in self._related(pending)}
            found = {key: value for key, total in new.items() if key not in seen and (value := self._value(total))}
            seen |= set(new)
            if not found:
                break
            self.chain.add(fact for fact, _ in found.values())
            self.values |= {key: value for key, (_, value) in found.items()}
            self.admit(pending := means_in(*(value for _, value in found.values())))
        sums = [term for term in outermost(self.rewritten(self.goal.formula)) if term.op in ("sum", "prod")]
        self.chain.add(map(self._with_stated_means, sums))

    def _related(self, means: Sequence[Expr]) -> list[Expr]:
        """These, and the means of the hypotheses that share a random variable with them, or are compared with such."""
        groups = [group for h in self.goal.context.facts if (group := means_in(h))]
        found = dict.fromkeys(means or [total for group in groups for total in group])
        for _ in range(2):
            near = {x for total in found for x in _sources(total)}
            found |= {total: None for group in groups if any(near & _sources(m) for m in group) for total in group}
        return list(found)

    def _value(self, total: Expr) -> tuple[Fact | None, Expr] | None:
        for fact, value in values(self.goal, total):
            if fact and all(map(self.goal.context.evident, conjuncts(fact.formula))):
                return None, value
            if shown := proved(self.goal, fact):
                return shown, value
        return None

    def _with_stated_means(self, total: Expr) -> Fact | None:
        """A sum of means, with the values that the hypotheses give them."""
        inner, i, term = self.goal.context.inside(total)
        put = {m: value for m in means_in(term) if (value := stated_mean(self.goal.context, inner, body(m)))}
        if not put:
            return None
        self.values[self.key(total)] = total_of(total, substitute(term, put), i)
        return self.goal.law("same", total, fun(substitute(term, put), i))

    def rewritten(self, expr: Expr) -> Expr:
        known = ((term, self.values.get(self.key(term))) for term in outermost(expr))
        put = {term: self.rewritten(value) for term, value in known if value and self.key(value) is not self.key(term)}
        return substitute(expr, put) if put else expr


@lru_cache(maxsize=4096)
def _sources(total: Expr) -> frozenset[Expr | str]:
    """Its random variables. A family under a binder counts as one."""
    return frozenset(x.value if free_indices(x) else x for x in calls_in(body(total)))


def ends(goal: Goal, total: Expr) -> Iterator[Fact | None]:
    """A mean lies between the ends of its random variable."""
    context, term = goal.context, body(total)
    low, high = Ranges(context).of(term)
    for name, end, sides in (("mean-above", low, (low, total)), ("mean-below", high, (total, high))):
        if end and not context.evident(make("le", *filter(None, sides))):
            yield cite(goal, name, X=fun(term), c=end)
    if low is ZERO and not context.evident(make("lt", ZERO, total)) and Ranges(context).seems_positive(term):
        yield at_least_zero(goal, total, strictly=True)


def about_means(goal: Goal) -> Iterator[Move]:
    formula, context = goal.formula, goal.context
    if not is_plain(formula) or formula.op == "and" or is_settled(goal.sequent):
        return
    own = means_in(formula)
    if not (own or (goal.depth and not outermost(formula) and means_in(*context.facts))) or at_an_outcome(goal):
        return
    study = Study(goal)
    first = study.chain.copy()
    if first.goal.context.evident(formula):
        yield Move(first.sketch(EVIDENT), 0)
    ways = [_pointwise(first, formula), _simplified(study), _by_bounds(first)]
    tail = any(body(total).op in ("ind", "abs", "maximum") for total in own)
    if any(map(_has_range, own)):
        ways = (ways[::-1] if tail else [*ways[1:], ways[0]]) if goal.depth else ways[1:]
    elif not tail and any(_is_polynomial(context, total) for total in own):
        ways = [ways[1], ways[0], ways[2]]
    for sketch in (sketch for way in ways for sketch in way):
        yield Move(sketch, 0)


def _has_range(total: Expr) -> bool:
    return any(part.op == "range" and len(part.args) == 3 for part in walk(total))


def _is_polynomial(context: Context, total: Expr) -> bool:
    return len(within(context).poly(body(total))) > 1


def _pointwise(chain: Chain, formula: Expr) -> Iterator[Sketch | None]:
    goal, chain = chain.goal, chain.copy()
    if not _is_linear(goal.context, formula):
        if not goal.depth:
            return
        chain.add(fact for total in means_in(formula) for fact in ends(goal, total))
    for sketch in pointwise(chain.goal, formula):
        yield chain.sketch(goal.closed(sketch, max(goal.depth - 1, 0)))


def _simplified(study: Study) -> Iterator[Sketch | None]:
    study.expand()
    goal, chain = study.goal, study.chain
    simpler = plain(study.rewritten(goal.formula))
    if simpler is not goal.formula and any(term.op in ("sum", "prod", "maximum") for term in outermost(simpler)):
        yield chain.sketch(after(goal, [goal.claim(plain(goal.context.canonical(simpler)))]))
    if chain.batches:
        yield chain.sketch(settled(goal.sequent))
    if simpler is not goal.formula and means_in(simpler) and goal.depth:
        yield from _pointwise(chain, simpler)


def _by_bounds(start: Chain) -> Iterator[Sketch | None]:
    for facts, rest in replacements(start.goal) if start.goal.depth else ():
        chain = start.copy()
        if chain.add_all(facts, start.goal.depth - 1):
            yield chain.sketch(after(chain.goal, [chain.goal.claim(rest)]))


def _is_linear(context: Context, formula: Expr) -> bool:
    if formula.op not in SIGNS:
        return True
    monomials = context.gap(formula).terms
    holding = [[(atom, k) for atom, k in m if means_in(atom.expr)] for m in monomials]
    return all(len(pairs) < 2 and all(k == 1 and atom.expr.op == "expect" for atom, k in pairs) for pairs in holding)


def facts_of_means(goal: Goal, terms: Sequence[Expr]) -> Iterator[Fact | None]:
    means = [term for term in terms if term.op == "expect"]
    if not means or not is_plain(goal.formula) or at_an_outcome(goal):
        return
    means = list({goal.context.canonical(total): total for total in means}.values())
    written_out = {
        goal.context.canonical(h.args[0])
        for h in goal.context.facts
        if h.op == "eq" and h.args[1].op != "expect" and means_in(h.args[1])
    }
    for total in means:
        simple = goal.context.canonical(total) not in written_out
        if simple or (body(total).op == "pow" and not _has_range(total)):
            yield from ends(goal, total)
        if simple:
            yield from generating_facts(goal, total)
    yield from _inclusions(goal, [total for total in means if body(total).op == "ind" and not _has_range(total)])
    if goal.depth:
        yield from classical(goal, means)


def _inclusions(goal: Goal, chances: Sequence[Expr]) -> Iterator[Fact | None]:
    """Events of which one evidently implies the other, or its opposite."""
    inner = within(goal.context)
    for p, q in combinations(chances[:MAX_EVENTS], 2):
        a, b = (plain(body(total).args[0]) for total in (p, q))
        for holds in (True, False) if _sources(p) & _sources(q) else ():
            if (truth := inner.assuming(plain(a, holds)).truth(b)) is not None:
                yield at_least_zero(goal, (q if truth else 1 - q) - (p if holds else 1 - p))
