"""`train`: from an experiment to its results."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from relucheck.base.errors import InputError
from relucheck.bounds import Bound
from relucheck.experiments.choosing import choose
from relucheck.experiments.hypotheses import check_target
from relucheck.experiments.journal import JOURNAL, NETWORKS, REPORT, RESULTS, open_journal
from relucheck.experiments.settings import Experiment
from relucheck.experiments.statistics import FALSE_ALARM
from relunet.files import check_writable, write_together

if TYPE_CHECKING:
    from relucheck.experiments.results import Certified, Results
    from relucheck.experiments.runner import Progress


def train(
    experiment: Experiment | str | os.PathLike[str],
    *,
    bounds: Iterable[Bound | str] = (),
    papers: Sequence[Any] = (),
    out: str | os.PathLike[str] | None = None,
    device: str = "auto",
    workers: int | None = None,
    scheduler: str | None = None,
    overwrite: bool = False,
    false_alarm: float = FALSE_ALARM,
    progress: "Progress" = lambda phase, done, total: None,
) -> "Results":
    """Runs an experiment, or the one in a TOML file, certifies the selected networks and holds them against bounds.

    `bounds` take the place of those that the experiment names. Ids are looked up in `papers`, and then in the built-in
    papers. With `out`, that folder gets the networks, results.json and index.html, and an interrupted call resumes from
    it. Without it nothing is written. The work goes to `workers` threads, or to the dask cluster at `scheduler`.
    """
    experiment = experiment if isinstance(experiment, Experiment) else Experiment.read(experiment)
    chosen = choose([bounds] if isinstance(bounds, Bound | str) else [*bounds] or experiment.bounds or (), papers)
    chosen.check(experiment)
    folder = None if out is None else Path(out).absolute()
    with carried_out(experiment, false_alarm, folder, device, workers, scheduler, overwrite, progress) as certified:
        from relucheck.experiments.results import collect

        results = collect(experiment, chosen, certified)
        if folder:
            from relucheck.experiments.page import page

            write_together({folder / REPORT: page(results), folder / RESULTS: json.dumps(results.document(), indent=1)})
    return results


@contextmanager
def carried_out(
    experiment: Experiment,
    false_alarm: float,
    folder: Path | None = None,
    device: str = "auto",
    workers: int | None = None,
    scheduler: str | None = None,
    overwrite: bool = False,
    progress: "Progress" = lambda phase, done, total: None,
) -> Iterator["Certified"]:
    """Trains and certifies the runs. The folder stays locked until the context ends."""
    if workers is not None and scheduler is not None:
        raise InputError("workers are threads on this machine, and a scheduler has its own: give one or the other")
    if folder:
        check_writable(*(folder / name for name in (JOURNAL, RESULTS, REPORT, f"{NETWORKS}/run-0.json")))
    hypotheses = check_target(experiment)

    # torch takes seconds to load, and bad input should not wait for it.
    from relucheck.experiments.cluster import cluster_workers
    from relucheck.experiments.results import Certified
    from relucheck.experiments.runner import Runner
    from relunet.training import local_workers

    with ExitStack() as stack:
        if scheduler:
            progress("waiting for a worker", 0, 1)
        try:
            pool = stack.enter_context(
                cluster_workers(scheduler, device) if scheduler else local_workers(device, workers)
            )
        except ValueError as error:
            raise InputError(str(error)) from None
        if scheduler:
            progress("waiting for a worker", 1, 1)
        identity = experiment.identity() | {"device": pool.device.partition(":")[0], "alpha": false_alarm}
        journal = stack.enter_context(open_journal(folder, identity, overwrite=overwrite))
        runner = Runner(experiment, journal, folder, false_alarm, progress)
        runner.train(pool)
        yield Certified(hypotheses, runner.certify(), runner.networks(), runner.alpha, false_alarm)
