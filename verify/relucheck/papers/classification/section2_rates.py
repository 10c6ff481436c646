"""Proposition 2.1 on sets of networks: an exact minimiser in two dimensions, and its rates."""

from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from typing import Any

import relunet as rn
from relucheck import Control, Evidence, Formula, Section
from relucheck.papers.classification.examples import ON_GRID, is_one_where
from relucheck.papers.classification.learning.distributions import Distribution
from relucheck.papers.classification.learning.erm import Polylines, errors_of
from relucheck.papers.classification.learning.illustration import surrogate_plots
from relucheck.papers.classification.learning.rates import RateStudy

section = Section("Proposition 2.1: the exact minimiser and its rates", mark="derived")

STUDIES = [
    RateStudy(1, "0.75", 0.5, "0.6"),
    RateStudy(1, "1.5", 0.7, "0.6"),
    RateStudy(1, "2", 0.7, "0.6"),
    RateStudy(2, "0.75", 0.7),
    RateStudy(2, "1.5", 1),
    RateStudy(2, "2", 1),
]


@cache
def in_profile(study: RateStudy, profile: str) -> RateStudy:
    return replace(study, search=True) if profile == "full" else replace(study, sizes=study.sizes[:-1], repetitions=32)


def rates(study: RateStudy, profile: str) -> Evidence:
    return in_profile(study, profile).evidence()


def frozen(study: RateStudy, profile: str) -> Evidence:
    return in_profile(study, profile).control()


def error_counts(K: int, S: int, seed: int, shorter: int = 0) -> dict[str, int]:
    sample = Distribution(2, Formula("1/4 + x/2"), "1/2").sample(12, seed)
    found = Polylines(K, 3, S - shorter).minimise(*sample)
    least = min(errors_of(rn.polyline_classifier(heights), *sample) for heights in Polylines(K, 3, S))
    return {"reported": found.errors, "network": errors_of(found.network, *sample), "least": least}


def minimiser(n: int) -> dict[str, Any]:
    polylines = STUDIES[1].polylines(n)
    g = polylines.minimise(*STUDIES[1].distribution.sample(n, 0)).heights
    line = rn.interpolation([Fraction(i, polylines.K) for i in range(len(g))], g)
    return {"N": rn.polyline_classifier(g), "G": line, "K": polylines.K, "c": polylines.network_class.c}


section.claim(
    "prop-2.1/minimiser",
    "reported == network == least",
    says="Dynamic programming finds the fewest errors over polylines, as a search through all of their networks does.",
    over={"K": [1, 2], "S": [1, 3], "seed": range(4)},
    full={"K": [3], "S": [1, 2, 4], "seed": range(8)},
    compute=error_counts,
    control=Control(compute=partial(error_counts, shorter=1), says="a programme that misses the steepest segments"),
)
section.claim(
    "prop-2.1/minimiser/network",
    f"x in [0, 1]^2 => {is_one_where('x[1] <= G(x[0])')}; hidden(N) == 3; nonzeros(N) <= 3*K + 5; {ON_GRID}",
    says="The minimiser is a network of the class, which is 1 exactly below the polyline. The plots add a network "
    "that torch trained on the same data. That is an illustration: the paper claims nothing of gradient descent.",
    over={"n": [2**6, 2**10, 2**14]},
    given=minimiser,
    control=(" and x[1] <= G", " and x[1] < G"),
    show=lambda: surrogate_plots(STUDIES[2], (2**8, 2**11, 2**14)),
)
for study in STUDIES:
    section.experiment(
        f"prop-2.1/rate/kappa{study.kappa}-beta{study.beta}",
        partial(rates, study),
        says=f"For `kappa == {study.kappa}` and a boundary of smoothness `beta == {study.beta}`, the mean of "
        "`d_f` falls "
        "like `n^(-kappa/D)`, and that of `d_Delta` like `n^(-1/D)`.",
        control=partial(frozen, study),
        instance_of="prop-2.1/limit",
        mark="recovered" if Fraction(study.beta) > 1 else "recalled",
    )
section.note(
    "prop-2.1/rate/limits",
    "These runs minimise over polylines, which are only some of the sets of Theorem 3.5, and they drop its logarithm. "
    "The rule for `K` builds in a part of the slope, so the full profile also fits the slope at the best `K` for each "
    "`n`. Only `kappa == 2` with `beta == 0.75` clearly tells the optimal exponent from that of Kim, Ohn and Kim.",
)
