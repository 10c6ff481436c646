"""Tactics for sequences, recursions and products."""

from relucheck.provers.general.goals import Source, Tactic
from relucheck.provers.general.tactics.sequences import increments, induction, products, ranges, solutions, unfolding

FIRST: list[Tactic] = [induction.invariants, induction.jointly]
"""These must see a conjunction before it is taken apart."""
TACTICS: list[Tactic] = [
    unfolding.within_binders,
    increments.by_the_recurrences,
    induction.inductions,
    induction.first_value,
]
SOURCES: list[Source] = [
    ranges.alignments,
    solutions.solved,
    unfolding.first_terms,
    unfolding.powers,
    products.bounds,
    increments.tangents,
]
