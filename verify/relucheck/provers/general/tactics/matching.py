"""Lemmas applied by matching their conclusions."""

from relucheck.provers.general.goals import Source, Tactic

TACTICS: list[Tactic] = []
SOURCES: list[Source] = []
