"""What the claims of Section 6 measure, and the faulty algorithms that their controls run."""

from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any

from relucheck.experiments import Experiment, Measured, Study, measure

if TYPE_CHECKING:
    from relucheck.experiments.runs import RunResult


def assessed(study: Study, seed: int, *, misselect: bool = False) -> "RunResult":
    """The certified errors of one run. With `misselect` the run returns its first start, whatever its risk."""
    from relunet.training import train

    outcome = train(run := study.run(seed))
    if misselect:
        outcome = replace(outcome, selected=replace(outcome.selected, theta=tuple(run.starts(range(1))[0])))
    return study.assess(run, outcome)


def decomposition_terms(experiment: Experiment, seed: int, *, misselect: bool = False) -> dict[str, Any]:
    """An upper bound on the left side of (132) and lower bounds on its right, for one run."""
    found = assessed(Study(experiment), seed, misselect=misselect).decomposition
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
