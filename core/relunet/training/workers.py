"""Hands blocks to an executor: threads on this machine, or any other `concurrent.futures.Executor`."""

from collections.abc import Hashable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from threading import Event
from typing import TypeVar

import torch

from relunet.training.algorithm import Run
from relunet.training.block import train_block
from relunet.training.devices import choose_device, room_on
from relunet.training.layout import blocks
from relunet.training.selection import Outcome

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Workers:
    """An executor, the device on which its tasks compute, its `room_on`, and how many blocks may wait at a time."""

    executor: Executor
    device: str
    room: int
    backlog: int
    cancelled: Event | None = None

    def finish(self, jobs: Iterable[tuple[Key, Run, range]]) -> Iterator[tuple[Key, Outcome]]:
        """Trains each block, and yields its key and outcome as soon as it is done. Jobs are drawn only when needed."""
        waiting = iter(jobs)
        running: dict[Future[Outcome], Key] = {}
        while True:
            for key, run, block in islice(waiting, self.backlog - len(running)):
                running[self.executor.submit(_on_one_thread, run, block, self.device, self.cancelled, self.room)] = key
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()


def _on_one_thread(run: Run, block: range, device: str, cancelled: Event | None, room: int) -> Outcome:
    """A sum that is split among threads rounds differently for each number of them."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(False)  # A thread inherits this setting from the one that starts it.
    return train_block(run, block, device, cancelled, room)


@contextmanager
def local_workers(device: str = "auto", count: int | None = None) -> Iterator[Workers]:
    """Threads, by default one for each core that torch would use, or one for a GPU. They stop when the context ends."""
    device, threads, cancelled = choose_device(device), torch.get_num_threads(), Event()
    count = count or (threads if device == "cpu" else 1)
    executor = ThreadPoolExecutor(count)
    try:
        yield Workers(executor, device, room_on(device), 2 * count, cancelled)
    finally:
        cancelled.set()
        executor.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)


def train(run: Run, *, device: str = "auto", workers: int | None = None) -> Outcome:
    """Carries out a whole run on this machine."""
    outcome = Outcome()
    with local_workers(device, workers) as pool:
        for _, part in pool.finish((None, run, block) for block in blocks(run, pool.device, pool.room)):
            outcome |= part
    return outcome
