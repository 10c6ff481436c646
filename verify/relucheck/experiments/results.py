"""What an experiment found. These models are the format of results.json."""

import json
from collections.abc import Sequence
from decimal import Decimal, localcontext
from typing import Any, Literal, NamedTuple, Self

from pydantic import BaseModel, Field, InstanceOf, computed_field

from relucheck.bounds import Bound
from relucheck.bounds.training import QUANTITIES
from relucheck.experiments.application import training_of
from relucheck.experiments.choosing import Chosen
from relucheck.experiments.rates import Measured
from relucheck.experiments.reported_intervals import SpanField, mean
from relucheck.experiments.runs import RunResult
from relucheck.experiments.settings import Experiment, Sweep
from relucheck.experiments.statistics import Fit, log_slope, weakest
from relucheck.experiments.theory import WIDE, BoundResult, hold_against_bounds
from relucheck.kernel import Verdict
from relunet import Network

AXES = {
    "restarts": "the restarts K",
    "samples": "the samples M",
    "steps": "the iterates N + 1",
    "width": "the width",
    "depth": "the depth",
}


class Certified(NamedTuple):
    """The runs of each setting, before any bound is held against them. `alpha` is the share of one interval or test."""

    hypotheses: dict[str, Verdict]
    runs: dict[Experiment, list[RunResult]]
    networks: list[Network]
    alpha: float
    false_alarm: float

    @property
    def proved(self) -> bool:
        return Verdict.UNKNOWN not in self.hypotheses.values()


class Summary(BaseModel, frozen=True):
    """The runs of one setting. The first of `bounds` is the one that the report leads with."""

    runs: list[RunResult]
    mean_l1_error: SpanField
    mean_start_l1_error: SpanField
    gain: float | None
    """The mean error without gradient steps, divided by the mean error. None if that is 0."""
    dead_share: float
    bounds: list[BoundResult]
    not_applicable: dict[str, str]
    """The other bounds, each with the hypothesis that fails."""

    @classmethod
    def of(cls, experiment: Experiment, chosen: Chosen, certified: Certified) -> "Summary":
        runs = certified.runs[experiment]
        error, start = mean([run.l1_error for run in runs]), mean([run.start_l1_error for run in runs])
        bounds, not_applicable = hold_against_bounds(
            chosen.bounds, experiment, runs, proved=certified.proved, alpha=certified.alpha
        )
        return Summary(
            runs=runs,
            mean_l1_error=error,
            mean_start_l1_error=start,
            gain=float(start) / float(error) if float(error) else None,
            dead_share=sum(run.dead for run in runs) / (len(runs) * experiment.restarts),
            bounds=bounds,
            not_applicable=not_applicable,
        )

    @property
    def holds(self) -> bool:
        """Whether nothing speaks against the theory."""
        violated = any(run.decomposition.violated for run in self.runs)
        return not violated and all(bound.verdict is not Verdict.REJECTED for bound in self.bounds)


class Point(Summary, frozen=True):
    value: int
    band: tuple[float, float]
    """An approximate 95 % interval for the expected L1 error."""


class SweepResult(BaseModel, frozen=True):
    """Rates are slopes on log-log axes: of the mean L1 error, and of the `terms` of `bound` that fall in the sweep."""

    parameter: str
    points: list[Point]
    fitted_rate: Fit | None
    predicted_rate: float | None = None
    bound: str | None = None
    terms: list[str] = []

    @classmethod
    def of(cls, parameter: str, summaries: dict[int, Summary], bounds: Sequence[Bound]) -> Self:
        """The prediction is that of the first bound which applies at every value, and bounds the L1 error."""
        errors = _errors(parameter, summaries)
        points = [
            Point(**dict(summary), value=value, band=band)
            for (value, summary), band in zip(summaries.items(), errors.bands, strict=True)
        ]
        sweep = cls(parameter=parameter, points=points, fitted_rate=errors.fit)
        declared = {bound.id: training_of(bound) for bound in bounds}
        shared = [{bound.id: bound for bound in summary.bounds} for summary in summaries.values()]
        for name in sorted(shared[0], key=lambda name: (shared[0][name].vacuous, [*declared].index(name))):
            quantity = QUANTITIES[declared[name].error]
            if quantity.bounds_l1 and all(name in each for each in shared):
                slope, terms = _falling(errors.sizes, [each[name] for each in shared])
                rate = slope if slope is None else declared[name].rates.get(parameter, slope / quantity.power)
                return sweep.model_copy(update={"predicted_rate": rate, "bound": name, "terms": terms})
        return sweep

    @property
    def errors(self) -> Measured:
        return _errors(self.parameter, {point.value: point for point in self.points})


class Results(Summary, frozen=True):
    """The experiment as it is written, and then its sweeps."""

    format: Literal[1] = 1
    experiment: Experiment
    device: str
    hypotheses: dict[str, Verdict]
    false_alarm: float
    """The probability that any sampled interval in these results misses its value."""
    sweeps: list[SweepResult]
    networks: list[InstanceOf[Network]] = Field(exclude=True, repr=False)
    """The selected networks of `runs`."""

    def document(self) -> Any:
        """The content of results.json."""
        return json.loads(self.model_dump_json())

    @property
    def summaries(self) -> list[Summary]:
        """Of each distinct setting."""
        points: list[Summary] = [point for sweep in self.sweeps for point in sweep.points]
        return list({id(summary.runs[0]): summary for summary in (*points, self)}.values())

    @property
    def holds(self) -> bool:
        return super().holds and all(point.holds for sweep in self.sweeps for point in sweep.points)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def verdict(self) -> Verdict:
        """`rejected` if anything contradicts the theory, and `unknown` if a bound that could fail is left open."""
        telling = (bound.verdict for summary in self.summaries for bound in summary.bounds if not bound.vacuous)
        return weakest([Verdict.CONSISTENT if self.holds else Verdict.REJECTED, *telling])


def _errors(parameter: str, summaries: dict[int, Summary]) -> Measured:
    """Steps are drawn and fitted as the number N + 1 of iterates, so that N = 0 has a place on a log axis."""
    columns = ([float(run.l1_error) for run in summary.runs] for summary in summaries.values())
    sizes = [value + (parameter == "steps") for value in summaries]
    return Measured("L1 error", AXES[parameter], sizes, list(zip(*columns, strict=True)))


def _falling(sizes: Sequence[float], bounds: Sequence[BoundResult]) -> tuple[float | None, list[str]]:
    """The slope of the sum of the terms that end lower than they begin, and their names. Without any it is 0."""
    terms = [name for name, first in bounds[0].terms.items() if bounds[-1].terms[name] < first]
    with localcontext(WIDE):
        sums = [sum((bound.terms[name] for name in terms), Decimal(not terms)) for bound in bounds]
        if len(sums) < 2 or not all(total.is_finite() and total > 0 for total in sums):
            return None, terms
        return round(float(log_slope(sizes, [float(total.ln()) for total in sums])), 9) + 0.0, terms


def collect(experiment: Experiment, chosen: Chosen, certified: Certified) -> Results:
    runs = certified.runs
    summaries = {setting: Summary.of(setting, chosen, certified) for setting in runs}

    def obstacle(bound: Bound) -> str | None:
        reasons = [summary.not_applicable.get(bound.id) for summary in summaries.values()]
        return None if None in reasons else reasons[0]

    chosen.require_applicable(obstacle)
    sweeps: dict[str, dict[int, Summary]] = {}
    for parameter, value, setting in experiment.swept():
        sweeps.setdefault(parameter, {})[value] = summaries[setting]
    return Results(
        **dict(summaries[experiment.but(sweep=Sweep())]),
        experiment=experiment,
        device=", ".join(sorted({name for found in runs.values() for run in found for name in run.devices})),
        hypotheses=certified.hypotheses,
        networks=certified.networks,
        false_alarm=certified.false_alarm,
        sweeps=[SweepResult.of(parameter, points, chosen.bounds) for parameter, points in sweeps.items()],
    )
