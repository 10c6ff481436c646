"""What an experiment found. These models are the format of results.json."""

import json
from typing import Any, Literal, NamedTuple, Self

from pydantic import BaseModel, Field, InstanceOf, computed_field

from relucheck.experiments.rates import Measured
from relucheck.experiments.reported_intervals import SpanField, mean
from relucheck.experiments.runs import RunResult
from relucheck.experiments.settings import Experiment, Sweep
from relucheck.experiments.statistics import Fit, log_slope, weakest
from relucheck.experiments.theory import BoundResult, hold_against_bounds
from relucheck.kernel import Verdict
from relunet import Network


class Axis(NamedTuple):
    label: str
    term: str
    """The term of a bound that is meant to fall as the setting grows."""


AXES = {
    "restarts": Axis("the restarts K", "optimization"),
    "samples": Axis("the samples M", "generalization"),
    "steps": Axis("the iterates N + 1", "optimization"),
    "width": Axis("the width", "approximation"),
    "depth": Axis("the depth", "approximation"),
}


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
    def of(cls, experiment: Experiment, runs: list[RunResult], *, proved: bool, alpha: float) -> "Summary":
        error, start = mean([run.l1_error for run in runs]), mean([run.start_l1_error for run in runs])
        bounds, not_applicable = hold_against_bounds(experiment, runs, proved=proved, alpha=alpha)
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
    """Rates are slopes on log-log axes: of the mean L1 error, and of the term of `bound` that governs the setting."""

    parameter: str
    points: list[Point]
    fitted_rate: Fit | None
    predicted_rate: float | None
    bound: str | None

    @classmethod
    def of(cls, parameter: str, summaries: dict[int, Summary]) -> Self:
        errors = _errors(parameter, summaries)
        shared = [{bound.id: bound for bound in summary.bounds} for summary in summaries.values()]
        name = next((name for name in shared[0] if all(name in bounds for bounds in shared)), None)
        terms = [bounds[name].l1_term(AXES[parameter].term) for bounds in shared] if name else []
        predicted = None
        if len(terms) > 1 and all(terms):
            slope = round(float(log_slope(errors.sizes, [float(term.ln()) for term in terms])), 9) + 0.0
            # Every bound has ln(M) / M^(1/4). At small M the logarithm would hide the rate.
            predicted = -1 / 4 if parameter == "samples" else slope
        points = [
            Point(**dict(summary), value=value, band=band)
            for (value, summary), band in zip(summaries.items(), errors.bands, strict=True)
        ]
        return cls(parameter=parameter, points=points, fitted_rate=errors.fit, predicted_rate=predicted, bound=name)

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
    return Measured("L1 error", AXES[parameter].label, sizes, list(zip(*columns, strict=True)))


def collect(
    experiment: Experiment,
    hypotheses: dict[str, Verdict],
    runs: dict[Experiment, list[RunResult]],
    networks: list[Network],
    alpha: float,
    false_alarm: float,
) -> Results:
    proved = Verdict.UNKNOWN not in hypotheses.values()
    summaries = {setting: Summary.of(setting, found, proved=proved, alpha=alpha) for setting, found in runs.items()}
    sweeps: dict[str, dict[int, Summary]] = {}
    for parameter, value, setting in experiment.swept():
        sweeps.setdefault(parameter, {})[value] = summaries[setting]
    return Results(
        **dict(summaries[experiment.but(sweep=Sweep())]),
        experiment=experiment,
        device=", ".join(sorted({name for found in runs.values() for run in found for name in run.devices})),
        hypotheses=hypotheses,
        networks=networks,
        false_alarm=false_alarm,
        sweeps=[SweepResult.of(*sweep) for sweep in sweeps.items()],
    )
