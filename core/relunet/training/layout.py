"""How a run is laid out for speed: which way its risks are computed, and how many restarts go into a block."""

from collections.abc import Callable, Iterator

import torch

from relunet.training.algorithm import Run
from relunet.training.problem import Sample
from relunet.training.risk import Buffers, DenseRisk
from relunet.training.sorted_risk import SortedRisk
from relunet.training.stack import Stack
from relunet.training.tabled_risk import TabledRisk

Risk = DenseRisk | TabledRisk | SortedRisk

_NUMBERS_IN_A_BLOCK = {"cpu": 2**21, "cuda": 2**27}
"""A block fits a CPU's last cache, or gives a GPU enough work to hide the cost of launching its kernels."""

_STEEPEST = 2**12
"""Up to this slope, in units of range per domain, `SortedRisk` is right to about 10^-10 of the squared range."""


def blocks(run: Run, device: str) -> Iterator[range]:
    """The restarts, divided evenly. The division depends on the kind of device, never on the number of workers."""
    algorithm, room = run.algorithm, _NUMBERS_IN_A_BLOCK[torch.device(device).type]
    widths = algorithm.architecture[1:]
    numbers = _rows(run) * _dense_pass(run, device) + 4 * algorithm.parameters
    if size := _widest(run, TabledRisk):
        numbers += 8 * (size + widths[0])
    if _widest(run, SortedRisk):
        # Every block sorts the sample anew, so a block may take as much memory as the sample does.
        numbers, room = numbers + 40 * sum(widths), max(room, 10 * algorithm.samples)
    count = -(-algorithm.restarts // max(1, room // numbers))
    return (range(algorithm.restarts * i // count, algorithm.restarts * (i + 1) // count) for i in range(count))


def risk_maker(run: Run, theta: Stack) -> Callable[[Sample], Risk]:
    """From a sample of the run to its risk function, for stacks no larger than `theta`."""
    clip, like = run.problem.range, theta.flat
    buffers = Buffers(theta.architecture, theta.size, _dense_pass(run, like.device.type), like)

    def risk_on(sample: Sample) -> Risk:
        method = _fastest(run, len(sample.labels))
        return DenseRisk(sample, clip, buffers, like) if issubclass(method, DenseRisk) else method(sample, clip, like)

    return risk_on


def _fastest(run: Run, samples: int) -> type[Risk]:
    """The thresholds come from timings on a CPU."""
    (d, *hidden, _), beta = run.algorithm.architecture, run.algorithm.beta
    if d > 1 or len(hidden) > 1:
        return DenseRisk
    (a, b), (u, v), width = run.problem.domain, run.problem.range, sum(hidden)
    if width >= 8 and 16 <= samples <= min(32 * width, 1024):
        return TabledRisk
    gentle = (width * beta * beta if hidden else beta) * (b - a) <= _STEEPEST * (v - u)
    return SortedRisk if gentle and samples >= 256 else DenseRisk


def _widest(run: Run, method: type[Risk]) -> int:
    """The largest sample that goes to a method, or 0 if none does."""
    return max((size for size in run.algorithm.sample_sizes if _fastest(run, size) is method), default=0)


def _dense_pass(run: Run, device: str) -> int:
    """How many samples go through the networks at once: more if there are too few restarts to fill a block."""
    filling = _NUMBERS_IN_A_BLOCK[torch.device(device).type] // (_rows(run) * run.algorithm.restarts)
    return min(_widest(run, DenseRisk), max(256, filling))


def _rows(run: Run) -> int:
    """The numbers in `Buffers` for one restart and one sample."""
    widths = run.algorithm.architecture[1:]
    return sum(widths) + max(widths) + 1
