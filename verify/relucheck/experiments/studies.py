"""Whole runs of the algorithm as evidence for claims. torch is loaded only when one of them is carried out."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any

from relucheck.claims import Evidence
from relucheck.exhibits import Exhibit
from relucheck.experiments.api import train
from relucheck.experiments.settings import Experiment
from relucheck.experiments.statistics import CLAIM_ALARM, judge_mean, mean_interval
from relucheck.kernel import Verdict

if TYPE_CHECKING:
    from relucheck.experiments.results import Results
    from relucheck.experiments.theory import BoundResult


@cache
def results_of(experiment: Experiment) -> "Results":
    """A claim and its control share one set of runs."""
    return train(experiment, false_alarm=CLAIM_ALARM)


def against_bounds(experiment: Experiment, names: Sequence[str], *, pictured: bool = False) -> Evidence:
    """The certified errors of the runs, against these bounds and against (132)."""
    from relucheck.experiments import exhibits, theory

    results = results_of(experiment)
    found = [_bound(results, name) for name in names]
    verdicts = {bound.verdict for bound in found} | {Verdict.REJECTED for run in results.runs if run.decomposition.violated}
    bound, size = found[0], len(results.runs)
    top, error = theory.trivial_bound(bound.norm, experiment), (float(bound.error.low), float(bound.error.high))
    detail = (
        f"{_described(experiment)}, on {results.device}: the mean {bound.norm} error ({results.runs[0].method}) is "
        f"{bound.error}, beside a bound of {bound.total:.4g}; the ratio is {bound.ratio:.2g}. "
    )
    if bound.vacuous:
        detail += f"No clipped network errs by more than {top:g}, so this comparison could not have failed. "
    elif (most := mean_interval(error, size, top, CLAIM_ALARM)[1]) < bound.total:
        detail += f"The expected error is below {most:.3f}, except with probability {CLAIM_ALARM:g}. "
    detail += f"(132) is violated on {sum(run.decomposition.violated for run in results.runs) or 'none'} of the runs."
    shown: list[Exhibit] = [exhibits.bounds_table(found)]
    if pictured:
        detail += f" {exhibits.hidden_by_the_bounds(results)}" if experiment.steps else ""
        shown += [exhibits.runs_table(results.runs), exhibits.fit_plot(experiment, results.networks)]
    vacuous = all(bound.vacuous for bound in found)
    return Evidence(weakest(verdicts), detail, size, CLAIM_ALARM, experiment.seed, vacuous, shown)


def against_too_fast_a_rate(experiment: Experiment, name: str) -> Evidence:
    """A control: the same runs against 1 / (K M N)^2 in place of the bound."""
    from relucheck.experiments import theory

    results, false = results_of(experiment), (experiment.restarts * experiment.samples * experiment.steps) ** -2.0
    norm = _bound(results, name).norm
    errors = [float(error.low) for error in theory.errors_in(norm, results.runs)]
    verdict = judge_mean(errors, false, theory.trivial_bound(norm, experiment), CLAIM_ALARM)
    return Evidence(verdict, f"the same runs against a bound of 1/(K M N)^2 = {false:.2g}", len(errors), CLAIM_ALARM)


def selecting_the_worst(experiment: Experiment, name: str) -> Evidence:
    """A control: one run that selects the greatest empirical risk, against the same bound."""
    from relucheck.experiments import theory
    from relucheck.experiments.runs import Setting
    from relunet import training

    setting, bound = Setting(experiment, CLAIM_ALARM), _bound(results_of(experiment), name)
    top = theory.trivial_bound("squared L2", experiment)
    error = setting.errors(training.train(replace(setting.run(0), reference=top)).nearest).squared
    verdict = judge_mean([float(error.low)], float(bound.total), top, CLAIM_ALARM)
    detail = f"selecting the greatest risk gives a squared L2 error of {error}, beside a bound of {bound.total:.4g}"
    return Evidence(verdict, detail, 1, CLAIM_ALARM)


def falls_as_predicted(experiment: Experiment, *, steeper_by: float = 0) -> Evidence:
    """Whether the error falls in K and in M at least at the bound's rate. The other sweeps are only shown."""
    from relucheck.experiments import exhibits

    results, met, texts = results_of(experiment), True, []
    for sweep in results.sweeps:
        if sweep.parameter in ("restarts", "samples"):
            assert sweep.fitted_rate and sweep.predicted_rate is not None
            fitted, predicted = sweep.fitted_rate.slope, sweep.predicted_rate - steeper_by
            met &= fitted <= predicted
            texts.append(f"against the {sweep.parameter} the slope is {fitted:.2f}, and the prediction {predicted:.2g}")
    return Evidence(
        Verdict.CONSISTENT if met and results.holds else Verdict.UNKNOWN,
        f"{_described(experiment)}: {'; '.join(texts)}. {exhibits.hidden_by_the_bounds(results)}",
        sum(len(summary.runs) for summary in results.summaries),
        seed=experiment.seed,
        exhibits=exhibits.sweep_exhibits(results.sweeps),
    )


def decomposition_terms(experiment: Experiment, seed: int, *, misselect: bool = False) -> dict[str, Any]:
    """An upper bound on the left side of (132) and lower bounds on its right, for one run.

    With `misselect` the run returns its first start, whatever its risk.
    """
    from relucheck.experiments.runs import Setting
    from relunet import training

    setting = Setting(experiment.but(seed=seed), CLAIM_ALARM)
    outcome = training.train(run := setting.with_reference(setting.run(0)))
    if misselect:
        outcome = replace(outcome, selected=replace(outcome.selected, theta=tuple(run.starts(range(1))[0])))
    found = setting.assess(run, outcome).decomposition
    terms = {name: getattr(found, name).low for name in ("approximation", "generalization", "optimization")}
    return {"error": found.error.high, **terms}


def optimization_term(experiment: Experiment) -> float:
    """That of (131)."""
    from relucheck.experiments import theory

    values = theory.parameters(experiment) | {"l": experiment.architecture, "best": 0}
    return float(theory.evaluate("overall-error/prop-6.1", values)[0]["optimization"])


def weakest(verdicts: set[Verdict]) -> Verdict:
    return min(verdicts, key=[Verdict.REJECTED, Verdict.UNKNOWN, Verdict.CONSISTENT].index)


def _bound(results: "Results", name: str) -> "BoundResult":
    id = f"overall-error/{name}"
    if id in results.not_applicable:
        raise ValueError(f"{id} does not apply: {results.not_applicable[id]}")
    return next(bound for bound in results.bounds if bound.id == id)


def _described(e: Experiment) -> str:
    sizes = f"l = {e.architecture}, c = {e.c}, K = {e.restarts:,}, M = {e.samples:,}, N = {e.steps:,}"
    return f"{e.repetitions} runs towards {e.target} with {sizes}"
