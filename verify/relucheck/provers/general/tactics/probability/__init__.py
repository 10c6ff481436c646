"""Tactics for random variables."""

from relucheck.provers.general.goals import Source, Tactic
from relucheck.provers.general.tactics.probability.events import quantified_event
from relucheck.provers.general.tactics.probability.existence import mean_exists
from relucheck.provers.general.tactics.probability.layers import layered
from relucheck.provers.general.tactics.probability.means import about_means, facts_of_means
from relucheck.provers.general.tactics.probability.outcomes import forget_chance

TACTICS: list[Tactic] = [forget_chance, mean_exists, about_means, quantified_event]
SOURCES: list[Source] = [facts_of_means, layered]
