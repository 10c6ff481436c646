"""`relucheck run`."""

from pathlib import Path
from typing import Annotated

import typer

from relucheck.cli.common import Json, emit, progress

Sources = Annotated[
    list[str] | None,
    typer.Argument(metavar="[PAPER or FILE.py]...", help="Built-in papers or your own files. Default: all built-in."),
]
Only = Annotated[list[str] | None, typer.Option(metavar="GLOB", help="Select claims by id, such as '*/prop-3.10/*'.")]


def run(
    papers: Sources = None,
    only: Only = None,
    profile: Annotated[str, typer.Option(metavar="quick|full", help="How many cases and samples.")] = "quick",
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the report goes.")] = Path("reports/latest"),
    jobs: Annotated[int | None, typer.Option(min=1, help="Worker processes. Default: one for each core.")] = None,
    timeout: Annotated[float, typer.Option(metavar="S", min=0.01, help="Stop a claim after this long.")] = 900,
    as_json: Json = False,
) -> int:
    """Check papers, and write index.html and results.json."""
    from relucheck import report
    from relucheck.claims.run import Run, plan
    from relucheck.claims.sources import BUILT_IN, papers_at
    from relucheck.claims.workers import check_in_workers, cores

    sources = list(dict.fromkeys(papers or BUILT_IN))
    origins = {paper: source for source in sources for paper in papers_at(source)}
    chosen = plan(list(origins), only or (), profile)
    report.prepare(out)
    outcomes = []
    with progress("Checking", len(chosen.claims)) as advance:
        for outcome in check_in_workers(sources, chosen, jobs or cores(), timeout):
            outcomes.append(outcome)
            advance(outcome.id)
    result = Run.of(chosen, outcomes)
    document = report.write(result, out, {paper.id: source for paper, source in origins.items()})
    emit(as_json, document, f"{result}\nReport: {out / 'index.html'}")
    return result.status
