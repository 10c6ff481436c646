"""An experiment as evidence for claims. torch is loaded only when one is carried out."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from relucheck.api.evidence import Evidence
from relucheck.base.errors import InputError
from relucheck.base.exhibits import Exhibit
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
        return _chosen(name, self.results.bounds, self.results.not_applicable)

    def against(
        self, name: str, *others: str, pictured: bool = False, times: float = 1, runs: Sequence["RunResult"] = ()
    ) -> Evidence:
        """The certified errors against these bounds, and each run against (132).

        For a control, `times` multiplies the bounds, and `runs` from `assess` take the place of the study's own.
        """
        from relucheck.experiments import exhibits, theory
        from relucheck.experiments.runs import INTERVALS_PER_RUN

        if not 0 < times < math.inf:
            raise InputError(f"times is a positive factor on the bounds, got {times}")
        results = self.results
        runs, proved = runs or results.runs, Verdict.UNKNOWN not in results.hypotheses.values()
        alpha = CLAIM_ALARM / (INTERVALS_PER_RUN * len(results.summaries) * len(runs))
        held = theory.hold_against_bounds(self.experiment, runs, proved=proved, alpha=alpha, times=times)
        found = [_chosen(each, *held) for each in (name, *others)]
        bound, top = found[0], theory.trivial_bound(found[0].norm, self.experiment)
        error, factor = (float(bound.error.low), float(bound.error.high)), f"{times:g} times " * (times != 1)
        detail = (
            f"{self._described(len(runs))}, on {results.device}: the mean {bound.norm} error ({runs[0].method}) is "
            f"{bound.error}, beside {factor}the bound, {bound.total:.4g}; the ratio is {bound.ratio:.1e}. "
        )
        if bound.vacuous:
            detail += f"No clipped network errs by more than {top:g}, so this comparison could not have failed. "
        elif (most := mean_interval(error, len(runs), top, CLAIM_ALARM)[1]) < bound.total:
            detail += f"The expected error is below {most:.3f}, except with probability {CLAIM_ALARM:g}. "
        detail += exhibits.on_the_decomposition(runs)
        shown: list[Exhibit] = [exhibits.bounds_table(found)]
        if pictured:
            detail += f" {exhibits.hidden_by_the_bounds(results)}" * bool(self.experiment.steps)
            shown += [exhibits.runs_table(runs), exhibits.fit_plot(self.experiment, runs, results.networks)]
        violated = any(run.decomposition.violated for run in runs)
        verdict = Verdict.REJECTED if violated else weakest(bound.verdict for bound in found)
        vacuous = not violated and all(bound.vacuous for bound in found)
        return Evidence(verdict, detail, len(runs), CLAIM_ALARM, self.experiment.seed, vacuous, shown)

    def rates(self, *parameters: str, steeper_by: float = 0) -> Evidence:
        """Whether the error falls in these swept settings at least at the predicted rate. All sweeps are shown.

        `Measured.slope_within` says when a miss is `rejected`.
        """
        from relucheck.experiments import exhibits

        results, verdicts, texts = self.results, [], []
        sweeps = {sweep.parameter: sweep for sweep in results.sweeps}
        for name in (names := parameters or sweeps):
            if not (sweep := sweeps.get(name)) or not sweep.fitted_rate or sweep.predicted_rate is None:
                raise InputError(f"no rate in {name}: sweep it over two values or more, where some bound applies")
            fitted, predicted = sweep.fitted_rate.slope, sweep.predicted_rate - steeper_by
            verdict, remark = sweep.errors.slope_within(-math.inf, predicted, CLAIM_ALARM / len(names))
            verdicts.append(verdict)
            texts.append(f"against the {name} the slope is {fitted:.2f}, and the prediction {predicted:.2g}{remark}")
        return Evidence(
            weakest([*verdicts, Verdict.CONSISTENT if texts and results.holds else Verdict.UNKNOWN]),
            f"{self._described(len(results.runs))}: {'; '.join(texts) or 'nothing is swept'}. "
            + exhibits.hidden_by_the_bounds(results),
            sum(len(summary.runs) for summary in results.summaries),
            CLAIM_ALARM,
            self.experiment.seed,
            exhibits=exhibits.sweep_exhibits(results.sweeps),
        )

    def run(self, repetition: int = 0) -> "Run":
        """One run as `relunet.training.train` takes it. Its reference is the risk of the comparison network."""
        setting = _setting(self.experiment)
        return setting.with_reference(setting.run(repetition))

    def assess(self, run: "Run", outcome: "Outcome") -> "RunResult":
        """The certified errors of what the run selected, and the terms of (132)."""
        return _setting(self.experiment).assess(run, outcome)

    def _described(self, runs: int) -> str:
        e = self.experiment
        sizes = f"l = {e.architecture}, c = {e.c}, K = {e.restarts:,}, M = {e.samples:,}, N = {e.steps:,}"
        return f"{runs} run{'s' * (runs > 1)} towards {e.target} with {sizes}"


def _chosen(name: str, bounds: Sequence["BoundResult"], not_applicable: Mapping[str, str]) -> "BoundResult":
    id, by_id = f"overall-error/{name}", {bound.id: bound for bound in bounds}
    if id not in by_id:
        raise InputError(f"{id} does not apply: {not_applicable.get(id, 'these do: ' + ', '.join(by_id))}")
    return by_id[id]


@cache
def _results(experiment: Experiment) -> "Results":
    return train(experiment, false_alarm=CLAIM_ALARM)


@cache
def _setting(experiment: Experiment) -> "Setting":
    from relucheck.experiments.runs import INTERVALS_PER_RUN, Setting

    return Setting(experiment, CLAIM_ALARM / INTERVALS_PER_RUN)
