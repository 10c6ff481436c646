"""`relucheck run`."""

from pathlib import Path
from typing import Annotated

import typer

from relucheck.base.errors import InputError
from relucheck.base.text import printable
from relucheck.cli.common import STATUS, Device, Json, emit, progress

Sources = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[PAPER or FILE]...",
        help="Built-in papers, .tex, .md or .py files, folders or arXiv archives. Default: both papers.",
    ),
]
Only = Annotated[list[str] | None, typer.Option(metavar="GLOB", help="Select claims by id, such as '*/prop-3.10/*'.")]

LATEST = Path("reports/latest")


def run(
    papers: Sources = None,
    only: Only = None,
    profile: Annotated[str, typer.Option(metavar="quick|full", help="How many cases and samples.")] = "quick",
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where the report goes. Default: reports/latest.")
    ] = None,
    baseline: Annotated[Path | None, typer.Option(metavar="FILE", help="Fail on a regression from it.")] = None,
    update_baseline: Annotated[bool, typer.Option("--update-baseline", help="Record this run in that file.")] = False,
    jobs: Annotated[int | None, typer.Option(min=1, help="Worker processes. Default: one for each core.")] = None,
    timeout: Annotated[float, typer.Option(metavar="S", min=0.01, help="Stop a claim after this long.")] = 900,
    device: Device = "auto",
    as_json: Json = False,
) -> int:
    """Check papers, and write index.html and results.json."""
    from relucheck.claims.baseline import Baseline
    from relucheck.claims.selection import select
    from relucheck.claims.sources import PAPERS, papers_at
    from relucheck.claims.workers import check_in_workers, cores
    from relucheck.report import folder
    from relucheck.report.findings import Findings
    from relucheck.report.page import SELECTION_FOLDER

    if update_baseline and not baseline:
        raise InputError("--update-baseline needs --baseline FILE")
    loaded = [(paper, source) for source in dict.fromkeys(papers or PAPERS) for paper in papers_at(source)]
    selection = select([(paper.id, paper.contents()) for paper, _ in loaded], only or (), profile)
    selection.require_something_to_check()
    out = out or (SELECTION_FOLDER if only and folder.holds_full_report(LATEST) else LATEST)
    folder.check_folder(out)
    if baseline and baseline.resolve() in [(out / name).resolve() for name in folder.FILES]:
        raise InputError(f"{baseline} is a file of the report: give the baseline another name")
    recorded = baseline and Baseline(baseline, profile, update=update_baseline)
    sources, results = {paper.id: source for paper, source in loaded}, []
    with progress("Checking", len(selection.claims)) as advance:
        for result in check_in_workers(sources, selection, jobs or cores(), timeout, device):
            results.append(result)
            advance(result.id)
    outlines = [paper.outline(source) for paper, source in loaded]
    findings = Findings(outlines, selection.settled(results), profile, selection.only)
    try:
        document = folder.write_report(findings, out)
        comparison = recorded and recorded.settle(findings)
    except Exception:  # The verdicts may have taken hours.
        typer.echo(printable("\n".join(map(str, findings))), err=as_json)
        raise
    lines, status = [str(findings)], findings.status
    if comparison:
        document["baseline"] = [change._asdict() for change in comparison.changes]
        lines.append(
            f"Baseline updated: {baseline}" if update_baseline and not comparison.compared else str(comparison)
        )
        if comparison.regressions:
            lines.append("If that is intended, accept it with --update-baseline.")
            status = status if status == STATUS["error"] else STATUS["refuted"]
    emit(as_json, document, "\n".join([*lines, f"Report: {out / 'index.html'}"]))
    return status
