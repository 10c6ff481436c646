"""An experiment's report, as a page and as text for the terminal."""

from relucheck.base.exhibits import Table
from relucheck.base.text import printable
from relucheck.experiments import exhibits
from relucheck.experiments.results import Results
from relucheck.kernel import Verdict
from relucheck.report.page import templates


def page(results: Results) -> str:
    settings = results.experiment.model_dump(mode="json", exclude={"format", "sweep"}, exclude_none=True)
    return (
        templates()
        .get_template("train.html")
        .render(
            results=results,
            findings=findings(results),
            settings={key: printable(value).replace("'", "") for key, value in settings.items()},
            bounds=[exhibits.bounds_table(results.bounds)] if results.bounds else [],
            runs=[
                exhibits.runs_table(results.runs),
                exhibits.fit_plot(results.experiment, results.runs, results.networks),
                exhibits.decomposition_table(results.runs),
            ],
            sweeps=exhibits.sweep_exhibits(results.sweeps),
        )
    )


def findings(results: Results) -> list[str]:
    """What the experiment showed, in a few sentences."""
    runs = [run for summary in results.summaries for run in summary.runs]
    lines = [f"The mean L1 error of {len(results.runs)} run(s) on {results.device} is {results.mean_l1_error}."]
    for bound in [bound for bound in results.bounds if not bound.vacuous] or results.bounds[:1]:
        lines.append(
            f"{bound.id} bounds the {bound.statistic} by {bound.total:.4g}; the runs give {bound.error}, a ratio of "
            f"{bound.ratio:.1e}. "
            + ("That bound is vacuous: no run can contradict it." if bound.vacuous else f"That is {bound.verdict}.")
        )
    if not results.bounds:
        reason = next(reversed(results.not_applicable.values()))
        lines.append(f"None of the bounds applies to these settings: {reason}.")
    lines += [
        f"At {sweep.parameter} = {point.value}, {bound.id} is {bound.verdict}."
        for sweep in results.sweeps
        for point in sweep.points
        for bound in point.bounds
        if bound.verdict is not Verdict.CONSISTENT and not bound.vacuous
    ]
    lines += [
        f"The target's {name} could be neither proved nor refuted, so what rests on it is unknown."
        for name, verdict in results.hypotheses.items()
        if verdict is Verdict.UNKNOWN
    ]
    lines.append(exhibits.on_the_decomposition(runs))
    lines.append(exhibits.hidden_by_the_bounds(results))
    if diverged := sum(run.diverged for run in results.runs):
        lines.append(f"{diverged:,} restarts diverged; a smaller learning_rate may help.")
    return lines


def text(results: Results) -> str:
    tables = [exhibits.runs_table(results.runs), *([exhibits.rates_table(results.sweeps)] if results.sweeps else [])]
    return "\n\n".join([*map(_aligned, tables), "\n".join(findings(results))])


def _aligned(table: Table) -> str:
    rows = [[str(cell) for cell in row] for row in (table.columns, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
