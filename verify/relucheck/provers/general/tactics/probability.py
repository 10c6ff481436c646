"""Tactics for random variables."""

from relucheck.provers.general.goals import Source, Tactic

TACTICS: list[Tactic] = []
SOURCES: list[Source] = []
