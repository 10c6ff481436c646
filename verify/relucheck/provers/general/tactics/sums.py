"""Tactics for finite sums, vectors and matrices."""

from relucheck.provers.general.goals import Source, Tactic

TACTICS: list[Tactic] = []
SOURCES: list[Source] = []
