"""Checking claims in worker processes, so that they use all cores and a crash or a hang costs only one claim."""

import gc
import multiprocessing
import os
import signal
from collections.abc import Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from functools import cache, partial
from itertools import cycle
from threading import Thread

from pebble import ProcessExpired, ProcessPool

from relucheck.base.exhibits import Plot
from relucheck.base.imports import Siblings
from relucheck.base.packed import Packed
from relucheck.claims.checking import check_claim, explained
from relucheck.claims.model import Claim, Proofs
from relucheck.claims.selection import Selection
from relucheck.claims.sources import PaperFile
from relucheck.kernel import Verdict
from relucheck.report.findings import Note
from relucheck.report.results import ClaimResult

_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def check_in_workers(
    sources: Mapping[str, str], selection: Selection, jobs: int, timeout: float, device: str = "auto"
) -> Iterator[ClaimResult]:
    """Each claim's own result, as it arrives. Workers load the papers again from `sources`, which is by paper id."""
    if device not in ("auto", "cpu"):
        from relunet.training import choose_device

        choose_device(device)
    known = {
        id: result for id, claim in selection.claims.items() if claim.step and (result := claim.step.known_result())
    }
    yield from known.values()
    if len(known) == len(selection.claims):
        return
    Siblings.withdraw_all()  # The workers inherit sys.path.
    # Lemmas start first, since other claims wait for them, and then the experiments, which are the longest tasks.
    awaited = {id for claim in selection.claims.values() for id in selection.lemmas_of(claim)}
    claims = [claim for id, claim in selection.claims.items() if id not in known]
    claims.sort(key=lambda claim: (claim.id not in awaited, claim.experiment is None))
    jobs = max(min(jobs, len(claims)), 1)
    spawn = multiprocessing.get_context("spawn")
    pools = [ProcessPool(1, initializer=_start, initargs=[jobs, device], context=spawn) for _ in range(jobs)]
    homes = dict(zip(sources, cycle(pools)))
    queues = {pool: {c.id: c for c in sorted(claims, key=partial(_reluctance, pool, homes))} for pool in pools}
    try:
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)  # The workers inherit this, and leave Ctrl-C to us.
        try:
            for pool in pools:
                pool.schedule(int)  # The first task starts its worker.
        finally:
            signal.signal(signal.SIGINT, handler)
        tasks: dict[Future[ClaimResult], tuple[Claim, ProcessPool]] = {}
        results: dict[str, ClaimResult] = {}
        while len(results) < len(claims):
            for pool in [pool for pool in pools if all(pool is not busy for _, busy in tasks.values())]:
                ready = (claim for claim in queues[pool].values() if results.keys() >= {*selection.lemmas_of(claim)})
                if claim := next(ready, None):
                    for queue in queues.values():
                        del queue[claim.id]
                    own = [sources[_paper(claim)], claim.id, selection.profile, selection.proofs_for(claim, results)]
                    tasks[pool.schedule(_check, own, timeout=timeout)] = claim, pool
            for task in wait(tasks, return_when=FIRST_COMPLETED).done:
                claim, _ = tasks.pop(task)
                results[claim.id] = _outcome(claim, task, timeout)
                yield results[claim.id]
    finally:
        for pool in pools:
            pool.stop()  # type: ignore[no-untyped-call]
        for pool in pools:
            pool.join()


def _paper(claim: Claim) -> str:
    return claim.id.partition("/")[0]


def _reluctance(pool: ProcessPool, homes: Mapping[str, ProcessPool], claim: Claim) -> int:
    """A process checks each lemma once. So the written proofs of a paper stay with one, until the others are idle."""
    return 1 if not (claim.stored and claim.has_a_written_proof) else 0 if homes[_paper(claim)] is pool else 2


def _outcome(claim: Claim, task: Future[ClaimResult], timeout: float) -> ClaimResult:
    try:
        return task.result()
    except TimeoutError:
        return claim.ended(Verdict.UNKNOWN, f"it was stopped after {timeout:g} s; a larger --timeout may help")
    except ProcessExpired as error:
        return claim.ended(Verdict.ERROR, f"its process ended with status {error.exitcode}")
    except Exception as error:
        return claim.ended(Verdict.ERROR, explained(error))


def _start(jobs: int, device: str) -> None:
    os.dup2(2, 1)  # Standard output is kept for the result.
    gc.set_threshold(100_000)  # The kernel's caches are large, and each collection walks through them.
    Thread(target=_end_with_parent, daemon=True).start()
    if device != "auto":
        os.environ["RELUCHECK_DEVICE"] = device
    for name in _THREAD_LIMITS:
        os.environ.setdefault(name, str(max(cores() // jobs, 1)))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@cache
def _loaded(source: str) -> tuple[PaperFile, dict[str, Claim | Note]]:
    file = PaperFile(source)
    return file, {id: entry for paper in file.papers for id, entry in paper.contents().items()}


def _check(source: str, id: str, profile: str, proofs: Proofs) -> ClaimResult:
    file, contents = _loaded(source)
    claim = contents[id]
    assert isinstance(claim, Claim)
    with file.in_use():
        result = check_claim(claim, profile, proofs)
    for plot in (exhibit for exhibit in result.exhibits if isinstance(exhibit, Plot)):
        _ = plot.image  # Drawn here, the plots of a report use all cores.
    gc.collect()
    gc.freeze()  # What is left is mostly cached, and later collections need not walk through it.
    return replace(result, certificate=result.certificate and Packed(result.certificate))
