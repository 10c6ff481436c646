"""Goals at one outcome, where the random variables are numbers."""

from collections.abc import Iterator

from relucheck.language import Expr
from relucheck.language.expr import walk
from relucheck.provers.general.arithmetic import is_plain
from relucheck.provers.general.goals import Goal, Move
from relucheck.provers.general.tactics.probability.instances import is_about_chance
from relucheck.provers.general.tactics.probability.terms import random_names


def _has_value(names: set[str], *formulas: Expr) -> bool:
    return any(part.op == "call" and part.value in names and part.args[-1].op == "var" for part in walk(*formulas))


def at_an_outcome(goal: Goal) -> bool:
    """Whether a random variable has a value here. Then the means are constants, about which all has been said."""
    names = random_names(goal.formula, *goal.context.hypotheses)
    return bool(names) and _has_value(names, goal.formula, *goal.context.facts, *goal.context.choices)


def forget_chance(goal: Goal) -> Iterator[Move]:
    """If no mean matters here, go on without the hypotheses on chance. Goals of different contexts then coincide."""
    hypotheses = goal.context.hypotheses
    if not (is_plain(goal.formula) and (names := random_names(*hypotheses)) and _has_value(names, goal.formula)):
        return
    chancy = [h for h in hypotheses if is_about_chance(h)]
    if not is_about_chance(goal.formula) and not _has_value(names, *filter(is_plain, chancy)):
        kept = [h for h in hypotheses if h not in chancy or _has_value(names, h)]
        if len(kept) < len(hypotheses):
            yield Move(goal.step("keep", kept), 0, forced=not goal.depth)
