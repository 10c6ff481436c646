"""Using a lemma at the values at which the terms of its conclusion are those at hand."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

from relucheck import library
from relucheck.base import budget
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Sequent
from relucheck.kernel.rules.scalar.steps import conclusion, stated
from relucheck.language import Expr
from relucheck.language.expr import conjuncts, substitute, symbol, var
from relucheck.provers.general.goals import Fact, Goal, Move, Source, Tactic
from relucheck.provers.general.lemmas import proof_for
from relucheck.provers.general.rows import is_plain
from relucheck.provers.general.tactics.matching.patterns import Match, Search, kind_of, pattern_of
from relucheck.provers.general.tactics.matching.terms import Values
from relucheck.provers.scalar.sketches import step

MAX_USES, DEPTH, UNASKED_DEPTH = 6, 2, 2
WORK_FOR_A_LEMMA = 30_000
_UNASKED = [lemma for field in library.FIELDS if field is not library.networks for lemma in field.LEMMAS]
"""The tactics for networks choose their own lemmas."""
_MATCHED: WeakKeyDictionary[Goal, list[Fact]] = WeakKeyDictionary()


def conclusion_at(text: str, values: Values) -> Expr:
    """That of the lemma with this statement."""
    put = {(symbol if x.op == "function" else var)(name): x for name, x in values.items()}
    return plain(substitute(conclusion(stated(text)), put))


def instance(goal: Goal, text: str, values: Values, guess: bool = False) -> Fact:
    """The lemma with this statement at these values. Its hypotheses are open goals."""
    there = Sequent(goal.context, conclusion_at(text, values))
    return Fact(there.goal, there, DEPTH, partial(step, there, "use", text, list(values), list(values.values())), guess)


def _searched(goal: Goal, text: str, given: Values, terms: Sequence[Expr], sides: bool = True) -> Search:
    search = Search(goal, pattern_of(text), given)
    search.by_terms(terms)
    if sides:
        search.by_sides()
    search.by_hypotheses()
    search.by_solving()
    return search


def speaks_of(goal: Goal, text: str) -> bool:
    """Whether a lemma's terms are among those of a part of the goal."""
    parts = (Goal(Sequent(goal.context, part), 0, goal.prove) for part in conjuncts(goal.formula))
    return any(not m.missed for part in parts for m in _searched(part, text, {}, goal.near).complete())


class Named(NamedTuple):
    """A lemma that the author points to."""

    text: str
    given: Values
    namesakes: Values
    """The statement's variables that have the name and the type of one of the lemma's."""

    def facts(self, goal: Goal, terms: Sequence[Expr]) -> Iterator[Fact]:
        pattern, search = pattern_of(self.text), _searched(goal, self.text, self.given, terms)
        spare = pattern.opening(self.namesakes)
        found = [{**spare, **values} for values in (*(m.values for m in search.found), pattern.opening(self.given))]
        found = [values for values in found if pattern.unknowns <= values.keys()]
        for values in [*found[:MAX_USES], *found[-1:]]:
            yield instance(goal, self.text, pattern.closing(values))

    def moves(self, goal: Goal) -> Iterator[Move]:
        """A conclusion that arithmetic cannot read must become a hypothesis, so that it is taken apart."""
        if goal.depth and not all(map(is_plain, pattern_of(self.text).links)):
            new = (f for f in self.facts(goal, goal.near) if not {*conjuncts(f.formula)} <= {*goal.context.hypotheses})
            if facts := list(goal.established(new))[:3]:
                yield Move(goal.using(facts))


def unasked(goal: Goal, terms: Sequence[Expr]) -> list[Fact]:
    """The lemmas of the library whose terms are all at hand. They wait until the easy goals are done."""
    if goal.depth >= UNASKED_DEPTH and goal not in _MATCHED:
        own, kinds = set(map(kind_of, goal.terms)), set(map(kind_of, goal.near))
        found: list[tuple[Match, str]] = []
        for text in (lemma.statement for lemma in _UNASKED):
            needed = pattern_of(text).kinds
            if needed <= kinds and needed & own and pattern_of(text).is_specific:
                with budget.limit(work=WORK_FOR_A_LEMMA):
                    matches = _searched(goal, text, {}, goal.near, sides=False).complete()
                    found += [(match, text) for match in matches if not match.missed and proof_for(text)][:2]
        best = sorted(found, key=lambda pair: -pair[0].score)[:MAX_USES]
        _MATCHED[goal] = [instance(goal, text, pattern_of(text).closing(m.values), True) for m, text in best]
    return _MATCHED.get(goal, [])


TACTICS: list[Tactic] = []
SOURCES: list[Source] = [unasked]
