"""Tactics for connectives and quantifiers, and instances of the hypotheses."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

from relucheck.language import Expr
from relucheck.provers.general.goals import Fact, Goal, Move, Source, Tactic


def fresh_names(goal: Goal, binder: Expr) -> list[str]:
    return [x.value for x in goal.context.around(binder, goal.formula)[1]]


def by_shape(goal: Goal) -> Iterator[Move]:
    formula = goal.formula
    if formula.op == "and":
        yield Move(goal.step("parts"), 0, forced=True)
    elif formula.op == "all":
        yield Move(goal.step("arbitrary", fresh_names(goal, formula)), 0, forced=True)
    elif formula.op == "surely":
        yield Move(goal.step("outcome", *fresh_names(goal, formula)), 0, forced=True)


def instances(goal: Goal, terms: Sequence[Expr]) -> Iterator[Fact | None]:
    """Each `all` among the hypotheses, at the arguments of the calls and entries."""
    places = dict.fromkeys(x for term in terms if term.op in ("call", "entry") for x in term.args[term.op == "entry" :])
    for formula in (h for h in goal.context.predicates if h.op == "all"):
        for values in islice(product(places, repeat=len(formula.args) - 1), 16):
            yield goal.law("specialise", formula, values)


TACTICS: list[Tactic] = [by_shape]
SOURCES: list[Source] = [instances]
