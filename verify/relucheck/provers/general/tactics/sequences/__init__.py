"""Tactics for sequences, recursions and products."""

from relucheck.provers.general.goals import Source, Tactic
from relucheck.provers.general.tactics.sequences import (
    constants,
    increments,
    induction,
    kinks,
    products,
    ranges,
    solutions,
    telescopes,
    unfolding,
)

FIRST: list[Tactic] = [induction.invariants, induction.at_once, constants.guesses]
"""These must see a conjunction before it is taken apart, and an `any` before the terms at hand are tried."""
TACTICS: list[Tactic] = [
    unfolding.within_binders,
    kinks.at_the_kink,
    telescopes.telescoped,
    products.by_a_sum,
    increments.by_the_recurrences,
    induction.inductions,
    induction.first_value,
]
SOURCES: list[Source] = [
    ranges.alignments,
    ranges.inverse_squares,
    solutions.solved,
    unfolding.first_terms,
    unfolding.powers,
    products.bounds,
    increments.tangents,
]
