"""An experiment's results as plots and tables, for its own report and for claims."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from relucheck.api.formula import Formula
from relucheck.base.exhibits import Exhibit, Plot, Series, Table
from relucheck.experiments.results import AXES, Point, Summary, SweepResult
from relucheck.experiments.runs import RunResult
from relucheck.experiments.settings import Experiment
from relucheck.experiments.theory import BoundResult
from relunet import Network

MOST_ROWS = 50
MOST_CURVES = 8


def bounds_table(bounds: Sequence[BoundResult]) -> Table:
    return Table(
        "The certified errors beside each bound whose hypotheses are met",
        ["Bound", "On the", "In the runs", "At most", "Ratio", "Terms", ""],
        [
            [
                *(bound.id, bound.statistic, bound.error, f"{bound.total:.4g}", f"{bound.ratio:.1e}"),
                ", ".join(f"{name} {term:.3g}" for name, term in bound.terms.items()),
                f"{bound.verdict}{', vacuous' * bound.vacuous}",
            ]
            for bound in bounds
        ],
    )


def runs_table(runs: Sequence[RunResult]) -> Table:
    return Table(
        _shortened("The selected networks and their true errors", runs),
        [
            "Run",
            "Restart k",
            "Step n",
            "Empirical risk",
            "L1 error",
            "L2 error",
            "Sup error",
            "How",
            "L1 error without steps",
        ],
        [
            [
                *(run.repetition, run.restart, run.step, f"{run.empirical_risk:.4g}"),
                *(run.l1_error, run.l2_error, run.sup_error, run.method, run.start_l1_error),
            ]
            for run in runs[:MOST_ROWS]
        ],
    )


def decomposition_table(runs: Sequence[RunResult]) -> Table:
    parts = [(run.repetition, run.decomposition) for run in runs[:MOST_ROWS]]
    return Table(
        _shortened("The decomposition (132) on each run: the squared L2 error is at most the sum of three terms", runs),
        ["Run", "Squared L2 error", "Approximation", "Generalization", "Optimization", "Sum", ""],
        [
            [i, d.error, d.approximation, d.generalization, d.optimization, d.total, d.status + ", vacuous" * d.vacuous]
            for i, d in parts
        ],
    )


def _shortened(title: str, runs: Sequence[RunResult]) -> str:
    return title if len(runs) <= MOST_ROWS else f"{title} (the first {MOST_ROWS} of {len(runs)})"


def on_the_decomposition(runs: Sequence[RunResult]) -> str:
    counts = Counter(run.decomposition.status for run in runs)
    others = [f"is {status} on {count}" for status, count in counts.items() if status != "holds"]
    if vacuous := sum(run.decomposition.vacuous for run in runs):
        others.append(f"is vacuous on {vacuous}")
    return ", and ".join([f"The decomposition (132) holds on {counts['holds']} of {len(runs)} runs", *others]) + "."


def hidden_by_the_bounds(summary: Summary) -> str:
    gain = "to 0" if summary.gain is None else f"by a factor of {summary.gain:.3g}"
    return (
        f"{summary.dead_share:.0%} of the restarts are dead at the start: they are clipped on every sample, and have "
        f"no gradient. The gradient steps change the mean L1 error from {summary.mean_start_l1_error} to "
        f"{summary.mean_l1_error}, a gain {gain}."
    )


def fit_plot(experiment: Experiment, runs: Sequence[RunResult], networks: Sequence[Network]) -> Plot:
    """The networks beside the target, along the diagonal of the cube. The best and the worst are always drawn."""
    ranked = sorted(range(len(runs)), key=lambda i: float(runs[i].l1_error))
    shown = [ranked[k] for k in np.linspace(0, len(runs) - 1, min(len(runs), MOST_CURVES)).round().astype(int)]
    remarks = {shown[0]: ", the best", shown[-1]: ", the worst"} if len(runs) > 1 else {}
    t = np.linspace(float(experiment.domain[0]), float(experiment.domain[1]), 257)
    x = np.repeat(t[:, None], experiment.dimension, axis=1)
    curves = [Series(f"run {i}{remarks.get(i, '')}", t.tolist(), networks[i].evaluate(x)[:, 0].tolist()) for i in shown]
    target = Series("target", t.tolist(), Formula(experiment.target).evaluate(x).tolist(), "dashed")
    label = "x" if experiment.dimension == 1 else "t, at x = (t, ..., t)"
    which = "every run" if len(shown) == len(runs) else f"{len(shown)} of the {len(runs)} runs, at evenly spaced ranks"
    title = f"The target, and the selected network of {which}, from the least L1 error to the greatest"
    return Plot(title, [*curves, target], label)


def rates_table(sweeps: Sequence[SweepResult]) -> Table:
    rows = [
        [
            AXES[sweep.parameter],
            f"{fit.slope:.2f} ({fit.low:.2f} to {fit.high:.2f})" if (fit := sweep.fitted_rate) else "none",
            "none" if sweep.predicted_rate is None else f"{sweep.predicted_rate:.2g}",
            f"{sweep.bound}: {', '.join(sweep.terms) or 'no term falls'}" if sweep.bound else "",
        ]
        for sweep in sweeps
    ]
    title = "Slopes of the mean L1 error on log-log axes. They describe these runs, and carry no error probability"
    return Table(title, ["Against", "Fitted (95 % bootstrap)", "Predicted", "From the terms of"], rows)


def sweep_plot(sweep: SweepResult) -> Plot:
    errors, starts = sweep.errors, [float(point.mean_start_l1_error) for point in sweep.points]
    return errors.plot(Series("without steps", errors.sizes, starts, "line and points"), slope=sweep.predicted_rate)


def points_table(sweeps: Sequence[SweepResult]) -> Table:
    def row(sweep: SweepResult, point: Point) -> list[object]:
        bound = next((f"{bound.total:.3g}" for bound in point.bounds if bound.id == sweep.bound), "none")
        gain = "" if point.gain is None else f"{point.gain:.3g}"
        theory = "nothing against it" if point.holds else "contradicted"
        return [
            f"{sweep.parameter} = {point.value}",
            point.mean_l1_error,
            bound,
            gain,
            f"{point.dead_share:.0%}",
            theory,
        ]

    columns = ["Setting", "Mean L1 error", "Bound", "Gain from the steps", "Dead at the start", "Bounds and (132)"]
    return Table("Every swept setting", columns, [row(sweep, point) for sweep in sweeps for point in sweep.points])


def sweep_exhibits(sweeps: Sequence[SweepResult]) -> list[Exhibit]:
    return [rates_table(sweeps), *map(sweep_plot, sweeps), points_table(sweeps)] if sweeps else []
