"""`train`: from an experiment to its results."""

import json
import os
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from relucheck.base.errors import InputError
from relucheck.experiments.hypotheses import check_target
from relucheck.experiments.journal import JOURNAL, NETWORKS, REPORT, RESULTS, open_journal
from relucheck.experiments.settings import Experiment
from relucheck.experiments.statistics import FALSE_ALARM
from relunet.files import check_writable, write_together

if TYPE_CHECKING:
    from relucheck.experiments.results import Results
    from relucheck.experiments.runner import Progress


def train(
    experiment: Experiment | str | os.PathLike[str],
    *,
    out: str | os.PathLike[str] | None = None,
    device: str = "auto",
    workers: int | None = None,
    scheduler: str | None = None,
    overwrite: bool = False,
    false_alarm: float = FALSE_ALARM,
    progress: "Progress" = lambda phase, done, total: None,
) -> "Results":
    """Runs an experiment, or the one in a TOML file, certifies the selected networks and holds them against the bounds.

    With `out`, that folder gets the networks, results.json and index.html, and an interrupted call resumes from it.
    Without it nothing is written. The work goes to `workers` threads, or to the dask cluster at `scheduler`.
    """
    experiment = experiment if isinstance(experiment, Experiment) else Experiment.read(experiment)
    if workers is not None and scheduler is not None:
        raise InputError("workers are threads on this machine, and a scheduler has its own: give one or the other")
    if folder := None if out is None else Path(out).absolute():
        check_writable(*(folder / name for name in (JOURNAL, RESULTS, REPORT, f"{NETWORKS}/run-0.json")))
    hypotheses = check_target(experiment)

    # torch takes seconds to load, and bad input should not wait for it.
    from relucheck.experiments.cluster import cluster_workers
    from relucheck.experiments.results import collect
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
        identity = experiment.model_dump(mode="json") | {"device": pool.device.partition(":")[0], "alpha": false_alarm}
        journal = stack.enter_context(open_journal(folder, identity, overwrite=overwrite))
        runner = Runner(experiment, journal, folder, false_alarm, progress)
        runner.train(pool)
        results = collect(experiment, hypotheses, runner.certify(), runner.networks(), runner.alpha, false_alarm)
        if folder:
            from relucheck.experiments.page import page

            write_together({folder / REPORT: page(results), folder / RESULTS: json.dumps(results.document(), indent=1)})
    return results
