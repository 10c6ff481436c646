"""How a run is laid out for speed: which way its risks are computed, and how many restarts go into a block."""

from collections.abc import Callable, Iterator

import torch

from relunet.training.algorithm import Run
from relunet.training.problem import Sample
from relunet.training.risk import CHUNK, Buffers, DenseRisk
from relunet.training.sorted_risk import SortedRisk
from relunet.training.stack import Stack

_NUMBERS_IN_A_BLOCK = {"cpu": 2**22, "cuda": 2**27}
"""A block fills a CPU's last cache, or gives a GPU enough work to hide the cost of launching its kernels."""

_SORT_FROM = 256
"""From this many samples on, prefix sums are faster than matrix products."""

_STEEPEST = 2**12
"""Up to this slope, in units of range per domain, prefix sums give the risk to about 10^-10 of the squared range."""


def blocks(run: Run, device: str) -> Iterator[range]:
    """The restarts, divided evenly. The division depends on the kind of device, never on the number of workers."""
    algorithm, room = run.algorithm, _NUMBERS_IN_A_BLOCK[torch.device(device).type]
    widths = algorithm.architecture[1:]
    numbers = (sum(widths) + max(widths) + 1) * _widest_dense_pass(run) + 4 * algorithm.parameters
    if _sorts(run, max(algorithm.sample_sizes)):
        # Every block sorts the sample anew, so a block may take as much memory as the sample does.
        numbers, room = numbers + 40 * sum(widths), max(room, 10 * algorithm.samples)
    count = -(-algorithm.restarts // max(1, room // numbers))
    return (range(algorithm.restarts * i // count, algorithm.restarts * (i + 1) // count) for i in range(count))


def risk_maker(run: Run, theta: Stack) -> Callable[[Sample], DenseRisk | SortedRisk]:
    """From a sample of the run to its risk function, for stacks no larger than `theta`."""
    clip, like = run.problem.range, theta.flat
    buffers = Buffers(theta.architecture, theta.size, _widest_dense_pass(run), like)

    def risk_on(sample: Sample) -> DenseRisk | SortedRisk:
        if _sorts(run, len(sample.labels)):
            return SortedRisk(sample, clip, like)
        return DenseRisk(sample, clip, buffers, like)

    return risk_on


def _sorts(run: Run, samples: int) -> bool:
    (d, *hidden, _), beta = run.algorithm.architecture, run.algorithm.beta
    if d > 1 or len(hidden) > 1 or samples < _SORT_FROM:
        return False
    (a, b), (u, v) = run.problem.domain, run.problem.range
    return (hidden[0] * beta * beta if hidden else beta) * (b - a) <= _STEEPEST * (v - u)


def _widest_dense_pass(run: Run) -> int:
    """The most samples that go through the networks at once."""
    return min(CHUNK, max((size for size in run.algorithm.sample_sizes if not _sorts(run, size)), default=0))
