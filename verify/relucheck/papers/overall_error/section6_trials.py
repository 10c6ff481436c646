"""What the claims of Section 6 measure, and the faulty algorithms that their controls run."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from relucheck import Evidence
from relucheck.experiments import Experiment, Measured, Study, measure


def decomposition_terms(experiment: Experiment, seed: int, *, misselect: bool = False) -> dict[str, Any]:
    """An upper bound on the left side of (132) and lower bounds on its right, for one run.

    With `misselect` the run returns its first start, whatever its risk.
    """
    from relunet.training import train

    study = Study(experiment)
    outcome = train(run := study.run(seed))
    if misselect:
        outcome = replace(outcome, selected=replace(outcome.selected, theta=tuple(run.starts(range(1))[0])))
    found = study.assess(run, outcome).decomposition
    terms = {name: getattr(found, name).low for name in ("approximation", "generalization", "optimization")}
    return {"error": found.error.high, **terms}


@cache
def corner_distance(experiment: Experiment, sizes: tuple[int, ...], repetitions: int) -> Measured:
    """The sup-distance from the corner (c, ..., c) to the nearest of the trainer's first K starts."""
    run = Study(experiment).run()

    def distance(K: int, seed: int) -> dict[str, float]:
        return {"distance": run.algorithm.c - replace(run, seed=seed).starts(range(K)).min(axis=1).max()}

    found = measure(distance, sizes, repetitions, axis="K")["distance"]
    return replace(found, quantity="distance from a corner to the nearest start")


@cache
def risk_distance(experiment: Experiment, sizes: tuple[int, ...], repetitions: int) -> Measured:
    """The left side of (135): how near the empirical risk of a start comes to that of the comparison network."""
    from relunet.training import train

    runs, name = [*map(Study(experiment).run, range(repetitions))], "least distance in empirical risk"

    def distance(K: int, seed: int) -> dict[str, float]:
        return {name: train(replace(runs[seed], algorithm=replace(runs[seed].algorithm, restarts=K))).nearest.score}

    return measure(distance, sizes, repetitions, axis="K")[name]


def too_fast_a_rate(study: Study) -> Evidence:
    """The L1 errors of the runs against 1 / (K M N)^2, in place of the paper's bound."""
    e, errors = study.experiment, [[float(run.l1_error.low)] for run in study.results.runs]
    false = (e.restarts * e.samples * e.steps) ** -2.0
    found = Measured("L1 error", "K", [e.restarts], errors).stays_below(lambda K: false, top=1)
    return replace(found, detail=f"the same runs against a bound of 1/(K M N)^2 = {false:.2g}")


def selecting_the_worst(study: Study, name: str) -> Evidence:
    """A run that selects the greatest empirical risk, against the same bound on the squared L2 error."""
    from relunet.training import train

    run, bound = replace(study.run(), reference=1.0), study.bound(name).total
    outcome = train(run)
    error = study.assess(run, replace(outcome, selected=outcome.nearest)).decomposition.error
    found = Measured("error", "K", [run.algorithm.restarts], np.array([[float(error.low)]]))
    detail = f"selecting the greatest risk gives a squared L2 error of {error}, beside a bound of {bound:.4g}"
    return replace(found.stays_below(lambda K: bound, top=1), detail=detail)
