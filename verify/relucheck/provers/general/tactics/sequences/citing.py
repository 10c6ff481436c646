"""Lemmas as facts, whose steps are built only once they are needed."""

from relucheck import library
from relucheck.language import Expr
from relucheck.provers.general.goals import Fact, Goal
from relucheck.provers.general.lemmas import proof_for
from relucheck.provers.general.tactics.matching import instance


def cited(goal: Goal, name: str, /, **values: Expr) -> Fact | None:
    text = library.LEMMAS[name].statement
    return instance(goal, text, values)._replace(depth=0) if proof_for(text) else None
