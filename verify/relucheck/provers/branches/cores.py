"""Doing two jobs at once. numpy and HiGHS leave Python's lock free while they compute, so threads are enough.

What the jobs are never depends on the machine, and their work is charged once all have ended. So a search takes the
same steps on any number of cores.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context
from typing import TypeVar

import numpy as np

from relucheck.base import budget
from relucheck.kernel.rules.branches.circuit import Indices

Job = TypeVar("Job")
Result = TypeVar("Result")

CORES = 2
_PLENTY = 2.0**50


def at_once(function: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
    """The function's result for each job. The jobs must not change anything that they share."""
    if len(jobs) < 2:
        return list(map(function, jobs))
    deadline = budget.deadline()

    def metered(job: Job) -> tuple[list[Result], float]:
        results = []
        with budget.limit(work=_PLENTY) as meter, np.errstate(all="ignore"):
            meter.deadline = deadline
            results.append(function(job))
        return results, _PLENTY - meter.work

    with ThreadPoolExecutor(CORES) as pool:
        outcomes = list(pool.map(lambda job: Context().run(metered, job), jobs))
    budget.spend(sum(work for _, work in outcomes))  # If a job ran out of time, this raises.
    return [result for (result,), _ in outcomes]


def shares(count: int, least: int, most: int) -> list[Indices]:
    """The numbers below `count` in equal parts of at most `most`: one if there are fewer than twice `least`."""
    return np.array_split(np.arange(count), 1 if count < 2 * least else CORES * -(-count // (CORES * most)))
