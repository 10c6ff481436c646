"""An experiment as evidence for claims. torch is loaded only when one is carried out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

from relucheck.api.evidence import Evidence
from relucheck.base.errors import InputError
from relucheck.base.exhibits import Exhibit
from relucheck.bounds import Bound
from relucheck.experiments.api import carried_out
from relucheck.experiments.choosing import Chosen, choose
from relucheck.experiments.settings import Experiment
from relucheck.experiments.statistics import CLAIM_ALARM, mean_interval, weakest
from relucheck.kernel import Verdict

if TYPE_CHECKING:
    from relucheck.experiments.results import Certified, Results
    from relucheck.experiments.runs import RunResult, Setting
    from relucheck.experiments.theory import BoundResult
    from relunet.training import Outcome, Run


@dataclass(frozen=True)
class Study:
    """Studies of equal experiments share their runs, so a claim and its control train only once.

    A bound is a `Bound` or an id. Ids are looked up in `papers`, and then in the built-in papers.
    """

    experiment: Experiment
    papers: Sequence[Any] = field(default=(), kw_only=True, compare=False)

    @cached_property
    def results(self) -> "Results":
        return self._results(self._chosen(()))

    def bound(self, bound: Bound | str) -> "BoundResult":
        """A bound beside the errors. Raises `InputError` if its hypotheses are not met."""
        return self._held(self._chosen([bound]), (), 1)[0]

    def against(
        self, *bounds: Bound | str, pictured: bool = False, times: float = 1, runs: Sequence["RunResult"] = ()
    ) -> Evidence:
        """The certified errors against these bounds, or else the experiment's, and each run against (132).

        For a control, `times` multiplies the bounds, and `runs` from `assess` take the place of the study's own.
        """
        from relucheck.experiments import exhibits, theory

        if not 0 < times < math.inf:
            raise InputError(f"times is a positive factor on the bounds, got {times}")
        chosen = self._chosen(bounds)
        found, results = self._held(chosen, runs, times), self._results(Chosen((), {}))
        runs, bound, top = runs or results.runs, found[0], theory.trivial_bound(found[0].norm, self.experiment)
        error, factor = (float(bound.error.low), float(bound.error.high)), f"{times:g} times " * (times != 1)
        detail = (
            f"{self._described(len(runs))}, on {results.device}: the {bound.statistic} ({runs[0].method}) is "
            f"{bound.error}, beside {factor}the bound, {bound.total:.4g}; the ratio is {bound.ratio:.1e}. "
        )
        if bound.vacuous:
            reason = f"No clipped network errs by more than {top:g}" if bound.total >= top else "It promises nothing"
            detail += f"{reason}, so this comparison could not have failed. "
        elif (
            bound.statistic.startswith("mean")
            and (most := mean_interval(error, len(runs), top, CLAIM_ALARM)[1]) < bound.total
        ):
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

    def rates(self, *parameters: str, bound: Bound | str | None = None, steeper_by: float = 0) -> Evidence:
        """Whether the error falls in these swept settings at least at the predicted rate. All sweeps are shown.

        The prediction is that of `bound`, or of the first that applies. `Measured.slope_within` says when a miss is
        `rejected`.
        """
        from relucheck.experiments import exhibits

        results = self._results(self._chosen([bound])) if bound else self.results
        verdicts, texts = [], []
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
        setting = _setting(self._plain)
        return setting.with_reference(setting.run(repetition))

    def assess(self, run: "Run", outcome: "Outcome") -> "RunResult":
        """The certified errors of what the run selected, and the terms of (132)."""
        return _setting(self._plain).assess(run, outcome)

    @property
    def _plain(self) -> Experiment:
        return self.experiment.but(bounds=None)

    def _chosen(self, bounds: Sequence[Bound | str]) -> Chosen:
        """An id that the experiment names too keeps the values that it has there."""
        named = {entry.id: entry for entry in self.experiment.bounds or ()}
        wanted = [named.get(each, each) if isinstance(each, str) else each for each in bounds]
        chosen = choose(wanted or named.values(), self.papers)
        chosen.check(self.experiment)
        return chosen

    def _results(self, chosen: Chosen) -> "Results":
        from relucheck.experiments.results import collect

        return collect(self._plain, chosen, _certified(self._plain))

    def _held(self, chosen: Chosen, runs: Sequence["RunResult"], times: float) -> list["BoundResult"]:
        """At the experiment as it is written."""
        from relucheck.experiments.theory import hold_against_bounds

        certified, setting = _certified(self._plain), self._plain.settings()[0]
        runs = runs or certified.runs[setting]
        found, reasons = hold_against_bounds(
            chosen.bounds, setting, runs, proved=certified.proved, alpha=certified.alpha, times=times
        )
        Chosen(chosen.bounds, chosen.asked or {"the built-in theory": chosen.bounds}).require_applicable(
            lambda bound: reasons.get(bound.id)
        )
        return found

    def _described(self, runs: int) -> str:
        e = self.experiment
        sizes = f"l = {e.architecture}, c = {e.c}, K = {e.restarts:,}, M = {e.samples:,}, N = {e.steps:,}"
        return f"{runs} run{'s' * (runs > 1)} towards {e.target} with {sizes}"


@cache
def _certified(experiment: Experiment) -> "Certified":
    with carried_out(experiment, CLAIM_ALARM) as certified:
        return certified


@cache
def _setting(experiment: Experiment) -> "Setting":
    from relucheck.experiments.runs import INTERVALS_PER_RUN, Setting

    return Setting(experiment, CLAIM_ALARM / INTERVALS_PER_RUN)
