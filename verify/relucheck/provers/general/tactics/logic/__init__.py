"""Tactics for connectives and quantifiers, equal arguments, monotone operations, suprema and maxima."""

from relucheck.provers.general.goals import Source, Tactic
from relucheck.provers.general.tactics.logic import connectives, hypotheses, monotone, probing, summing, suprema

TACTICS: list[Tactic] = [
    suprema.with_its_bound,
    connectives.by_shape,
    connectives.power_defined,
    connectives.choosing,
    suprema.bounded,
    suprema.attaining,
    suprema.at_one_value,
    hypotheses.stated,
    suprema.existence,
    connectives.either,
    connectives.witnesses,
    suprema.best_index,
    connectives.absurd,
    connectives.equation,
    connectives.cases,
    hypotheses.unfolding,
]
SOURCES: list[Source] = [
    hypotheses.instances,
    suprema.members,
    suprema.ceilings,
    hypotheses.congruences,
    monotone.comparisons,
    probing.extremal,
    summing.summed,
]
