"""Tactics for limits, series, integrals and derivatives."""

from relucheck.provers.general.goals import Source, Tactic
from relucheck.provers.general.tactics.analysis import comparison, convergence, evaluation, special

FIRST: list[Tactic] = [evaluation.in_the_goal, evaluation.near_a_point]
"""These come before a goal is taken apart, so that a value is found once for all its parts."""
TACTICS: list[Tactic] = [evaluation.in_the_hypotheses, comparison.existence, comparison.bounding, convergence.monotone]
SOURCES: list[Source] = [comparison.pieces, comparison.orders, special.tails]
