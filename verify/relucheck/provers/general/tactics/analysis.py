"""Tactics for limits, series, integrals and derivatives."""

from relucheck.provers.general.goals import Source, Tactic

TACTICS: list[Tactic] = []
SOURCES: list[Source] = []
