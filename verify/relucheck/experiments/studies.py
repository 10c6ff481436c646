"""An experiment as evidence for claims. torch is loaded only when one is carried out."""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from relucheck.base.errors import InputError
from relucheck.base.exhibits import Exhibit
from relucheck.claims import Evidence
from relucheck.experiments.api import train
from relucheck.experiments.settings import Experiment
from relucheck.experiments.statistics import CLAIM_ALARM, mean_interval, weakest
from relucheck.kernel import Verdict

if TYPE_CHECKING:
    from relucheck.experiments.results import Results
    from relucheck.experiments.runs import RunResult, Setting
    from relucheck.experiments.theory import BoundResult
    from relunet.training import Outcome, Run


@dataclass(frozen=True)
class Study:
    """Studies of equal experiments share their runs, so a claim and its control train only once."""

    experiment: Experiment

    @property
    def results(self) -> "Results":
        return _results(self.experiment)

    def bound(self, name: str) -> "BoundResult":
        """A bound such as "thm-1.1", beside the mean error. Raises `InputError` if its hypotheses are not met."""
        id, bounds = f"overall-error/{name}", {bound.id: bound for bound in self.results.bounds}
        if id not in bounds:
            reason = self.results.not_applicable.get(id, f"these do: {', '.join(bounds)}")
            raise InputError(f"{id} does not apply: {reason}")
        return bounds[id]

    def against(self, name: str, *others: str, pictured: bool = False) -> Evidence:
        """The certified errors against these bounds, and each run against (132)."""
        from relucheck.experiments import exhibits, theory

        results, found = self.results, [*map(self.bound, (name, *others))]
        bound, size = found[0], len(results.runs)
        top, error = (
            theory.trivial_bound(bound.norm, self.experiment),
            (float(bound.error.low), float(bound.error.high)),
        )
        detail = (
            f"{self._described}, on {results.device}: the mean {bound.norm} error ({results.runs[0].method}) is "
            f"{bound.error}, beside a bound of {bound.total:.4g}; the ratio is {bound.ratio:.1e}. "
        )
        if bound.vacuous:
            detail += f"No clipped network errs by more than {top:g}, so this comparison could not have failed. "
        elif (most := mean_interval(error, size, top, CLAIM_ALARM)[1]) < bound.total:
            detail += f"The expected error is below {most:.3f}, except with probability {CLAIM_ALARM:g}. "
        detail += exhibits.on_the_decomposition(results.runs)
        shown: list[Exhibit] = [exhibits.bounds_table(found)]
        if pictured:
            detail += f" {exhibits.hidden_by_the_bounds(results)}" * bool(self.experiment.steps)
            shown += [exhibits.runs_table(results.runs), exhibits.fit_plot(self.experiment, results.networks)]
        violated = any(run.decomposition.violated for run in results.runs)
        verdict = Verdict.REJECTED if violated else weakest(bound.verdict for bound in found)
        vacuous = all(bound.vacuous for bound in found)
        return Evidence(verdict, detail, size, CLAIM_ALARM, self.experiment.seed, vacuous, shown)

    def rates(self, *parameters: str, steeper_by: float = 0) -> Evidence:
        """Whether the error falls in these swept settings at least at the predicted rate. All sweeps are shown."""
        from relucheck.experiments import exhibits

        results, met, texts = self.results, True, []
        sweeps = {sweep.parameter: sweep for sweep in results.sweeps}
        for name in parameters or sweeps:
            if not (sweep := sweeps.get(name)) or not sweep.fitted_rate or sweep.predicted_rate is None:
                raise InputError(f"no rate in {name}: sweep it over two values or more, where some bound applies")
            fitted, predicted = sweep.fitted_rate.slope, sweep.predicted_rate - steeper_by
            met &= fitted <= predicted
            texts.append(f"against the {name} the slope is {fitted:.2f}, and the prediction {predicted:.2g}")
        return Evidence(
            Verdict.CONSISTENT if texts and met and results.holds else Verdict.UNKNOWN,
            f"{self._described}: {'; '.join(texts) or 'nothing is swept'}. {exhibits.hidden_by_the_bounds(results)}",
            sum(len(summary.runs) for summary in results.summaries),
            seed=self.experiment.seed,
            exhibits=exhibits.sweep_exhibits(results.sweeps),
        )

    def run(self, repetition: int = 0) -> "Run":
        """One run as `relunet.training.train` takes it. Its reference is the risk of the comparison network."""
        setting = _setting(self.experiment)
        return setting.with_reference(setting.run(repetition))

    def assess(self, run: "Run", outcome: "Outcome") -> "RunResult":
        """The certified errors of what the run selected, and the terms of (132)."""
        return _setting(self.experiment).assess(run, outcome)

    @property
    def _described(self) -> str:
        e = self.experiment
        sizes = f"l = {e.architecture}, c = {e.c}, K = {e.restarts:,}, M = {e.samples:,}, N = {e.steps:,}"
        return f"{e.repetitions} run{'s' * (e.repetitions > 1)} towards {e.target} with {sizes}"


@cache
def _results(experiment: Experiment) -> "Results":
    return train(experiment, false_alarm=CLAIM_ALARM)


@cache
def _setting(experiment: Experiment) -> "Setting":
    from relucheck.experiments.runs import INTERVALS_PER_RUN, Setting

    return Setting(experiment, CLAIM_ALARM / INTERVALS_PER_RUN)
