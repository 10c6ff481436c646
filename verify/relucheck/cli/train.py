"""`relucheck train`."""

import gc
from pathlib import Path
from typing import Annotated

import typer

from relucheck.cli.common import INTERRUPTED, STATUS, Device, Json, emit, printable


def train(
    experiment: Annotated[Path, typer.Argument(help="A TOML file, such as examples/experiment.toml.")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Default: a folder in reports/ named after the experiment.")
    ] = None,
    paper: Annotated[
        list[str] | None, typer.Option(metavar="FILE.py", help="Run this file, and use the bounds that it declares.")
    ] = None,
    device: Device = "auto",
    workers: Annotated[int | None, typer.Option(min=1, max=1024, help="Threads. Default: one for each core.")] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Train on this dask cluster.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Discard the results in DIR and start anew.")] = False,
    as_json: Json = False,
) -> int:
    """Train networks and hold their errors against bounds. The same command resumes an interrupted run."""
    gc.set_threshold(200_000)  # With this and the freeze, loading torch and leaving it take a quarter less time.
    from rich.console import Console
    from rich.progress import Progress, TaskID

    from relucheck.claims.sources import papers_at
    from relucheck.experiments import api
    from relucheck.experiments.journal import REPORT, fingerprint
    from relucheck.experiments.settings import Experiment

    settings = Experiment.read(experiment)
    papers = [each for source in dict.fromkeys(paper or ()) for each in papers_at(source)]
    out = out or Path("reports", f"{experiment.stem}-{fingerprint(settings.identity())}")
    bars, phases = Progress(console=Console(stderr=True), redirect_stdout=False), dict[str, TaskID]()

    def show(phase: str, done: int, total: int) -> None:
        if phase not in phases:
            bars.start()
            phases[phase] = bars.add_task(phase, total=total)
        bars.update(phases[phase], completed=done)

    try:
        results = api.train(
            settings,
            papers=papers,
            out=out,
            device=device,
            workers=workers,
            scheduler=scheduler,
            overwrite=overwrite,
            progress=show,
        )
    except KeyboardInterrupt:
        results = None
    finally:
        gc.freeze()
        if phases:
            bars.stop()
    if results is None:
        again = "the same command without --overwrite" if overwrite else "the same command"
        typer.echo(printable(f"interrupted; {again} resumes from the work in {out}"), err=True)
        return INTERRUPTED

    from relucheck.experiments.page import text

    emit(as_json, results.document(), f"{text(results)}\nReport: {out / REPORT}")
    return STATUS.get(results.verdict, 0)
