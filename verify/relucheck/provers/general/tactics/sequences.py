"""Tactics for sequences, recursions and products."""

from relucheck.provers.general.goals import Source, Tactic

TACTICS: list[Tactic] = []
SOURCES: list[Source] = []
