"""Tactics for random variables."""

from relucheck.provers.general.goals import Source, Tactic
from relucheck.provers.general.tactics.probability.existence import mean_exists
from relucheck.provers.general.tactics.probability.layers import layered
from relucheck.provers.general.tactics.probability.means import about_means, facts_of_means

TACTICS: list[Tactic] = [mean_exists, about_means]
SOURCES: list[Source] = [facts_of_means, layered]
