"""`relucheck run`."""

from pathlib import Path
from typing import Annotated

import typer

from relucheck.base.errors import InputError
from relucheck.cli.common import STATUS, Json, emit, progress

Sources = Annotated[
    list[str] | None,
    typer.Argument(metavar="[PAPER or FILE.py]...", help="Built-in papers or your own files. Default: both papers."),
]
Only = Annotated[list[str] | None, typer.Option(metavar="GLOB", help="Select claims by id, such as '*/prop-3.10/*'.")]


def run(
    papers: Sources = None,
    only: Only = None,
    profile: Annotated[str, typer.Option(metavar="quick|full", help="How many cases and samples.")] = "quick",
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the report goes.")] = Path("reports/latest"),
    baseline: Annotated[Path | None, typer.Option(metavar="FILE", help="Fail on a regression from it.")] = None,
    update_baseline: Annotated[bool, typer.Option("--update-baseline", help="Record this run in that file.")] = False,
    jobs: Annotated[int | None, typer.Option(min=1, help="Worker processes. Default: one for each core.")] = None,
    timeout: Annotated[float, typer.Option(metavar="S", min=0.01, help="Stop a claim after this long.")] = 900,
    as_json: Json = False,
) -> int:
    """Check papers, and write index.html and results.json."""
    from relucheck import report
    from relucheck.claims.baseline import Baseline
    from relucheck.claims.run import Findings, plan
    from relucheck.claims.sources import PAPERS, papers_at
    from relucheck.claims.workers import check_in_workers, cores

    if update_baseline and not baseline:
        raise InputError("--update-baseline needs --baseline FILE")
    sources = list(dict.fromkeys(papers or PAPERS))
    origins = {paper: source for source in sources for paper in papers_at(source)}
    chosen = plan(list(origins), only or (), profile)
    recorded = baseline and Baseline(baseline, profile, update=update_baseline)
    report.check_folder(out)
    out.mkdir(parents=True, exist_ok=True)
    outcomes = []
    with progress("Checking", len(chosen.claims)) as advance:
        for outcome in check_in_workers(sources, chosen, jobs or cores(), timeout):
            outcomes.append(outcome)
            advance(outcome.id)
    result = Findings.of(chosen, outcomes, origins)
    document, lines, status = report.write(result, out), [str(result)], result.status
    if recorded:
        comparison = recorded.settle(result)
        document["baseline"] = [change._asdict() for change in comparison.changes]
        lines.append(
            f"Baseline updated: {baseline}" if update_baseline and not comparison.compared else str(comparison)
        )
        if comparison.regressions:
            lines.append("If that is intended, accept it with --update-baseline.")
            status = status if status == STATUS["error"] else STATUS["refuted"]
    emit(as_json, document, "\n".join([*lines, f"Report: {out / 'index.html'}"]))
    return status
