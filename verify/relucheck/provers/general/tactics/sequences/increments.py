"""How an exponential or a logarithm changes in the step of an induction."""

from collections.abc import Iterator, Sequence
from itertools import product

from relucheck.language import Expr
from relucheck.provers.general.goals import Fact, Goal
from relucheck.provers.general.instances import names_in
from relucheck.provers.general.tactics.sequences.induction import STEP

_LEMMAS = {"exp": "exp-increment", "ln": "ln-increment"}


def tangents(goal: Goal, terms: Sequence[Expr]) -> Iterator[Fact | None]:
    """Between a term of the goal and its like in the hypothesis, in both directions."""
    if STEP.value not in goal.context.integers:
        return
    curves = [t for t in goal.near if t.op in _LEMMAS and STEP.value in names_in(t)]
    own = [t for t in curves if t in goal.terms]
    for new, old in product(own, [t for t in curves if t not in own]):
        if new.op == old.op:
            (x,), (y,) = new.args, old.args
            yield from (goal.lemma(_LEMMAS[new.op], x=a, y=b) for a, b in ((x, y), (y, x)))
