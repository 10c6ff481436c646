"""How a run is laid out for speed: which way its risks are computed, and how many restarts go into a block."""

from collections.abc import Iterator

import torch
from torch import Tensor

from relunet.training.algorithm import Run
from relunet.training.devices import room_on
from relunet.training.problem import Sample
from relunet.training.risk import Buffers, DenseRisk, rows_of
from relunet.training.sorted_risk import SortedRisk
from relunet.training.stack import Stack
from relunet.training.tabled_risk import TabledRisk

Risk = DenseRisk | TabledRisk | SortedRisk

_STEEPEST = 2**12
"""Up to this slope, in units of range per domain, `SortedRisk` is right to about 10^-10 of the squared range."""


def blocks(run: Run, device: str, room: int | None = None) -> Iterator[range]:
    """The restarts, divided evenly. That depends on the room, by default `room_on(device)`, and not on the workers."""
    algorithm, room = run.algorithm, room or room_on(device)
    widths, methods = algorithm.architecture[1:], _widest(run, torch.device(device))
    numbers = _rows(run) * _dense_pass(run, methods, room) + 4 * algorithm.parameters
    if TabledRisk in methods:
        numbers += 8 * (methods[TabledRisk] + widths[0])
    if SortedRisk in methods:
        # Every block sorts the sample anew, so a block may take as much memory as the sample does.
        numbers, room = numbers + 40 * sum(widths), max(room, 10 * algorithm.samples)
    count = -(-algorithm.restarts // max(1, room // numbers))
    return (range(algorithm.restarts * i // count, algorithm.restarts * (i + 1) // count) for i in range(count))


class Risks:
    """Makes the risk functions of a run's samples, for stacks no larger than `theta`.

    `passes` is the greatest number of parts in which a sample goes through the networks.
    """

    def __init__(self, run: Run, theta: Stack, room: int) -> None:
        self._run, self._like = run, theta.flat.new_empty(0)
        methods = _widest(run, theta.flat.device)
        at_once = _dense_pass(run, methods, room)
        self._buffers = Buffers(theta.architecture, theta.size, at_once, theta.flat)
        self.passes = -(-methods[DenseRisk] // at_once) if at_once else 1

    def on(self, sample: Sample) -> Risk:
        method = _fastest(self._run, len(sample.labels))
        if issubclass(method, DenseRisk):
            return self.dense(rows_of(sample, self._like.dtype).to(self._like.device))
        return method(sample, self._run.problem.range, self._like)

    def dense(self, rows: Tensor) -> DenseRisk:
        return DenseRisk(rows, self._run.problem.range, self._buffers)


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


def _widest(run: Run, device: torch.device) -> dict[type[Risk], int]:
    """The largest sample that goes to each method. A GPU's mini-batches are all dense, since only the host sorts."""
    algorithm = run.algorithm
    methods = [(_fastest(run, algorithm.samples), algorithm.samples)]
    methods += [(_fastest(run, size) if device.type == "cpu" else DenseRisk, size) for size in algorithm.batch_sizes]
    return dict(sorted(methods, key=lambda pair: pair[1]))


def _dense_pass(run: Run, methods: dict[type[Risk], int], room: int) -> int:
    """How many samples go through the networks at once: more if there are too few restarts to fill a block."""
    return min(methods.get(DenseRisk, 0), max(256, room // (_rows(run) * run.algorithm.restarts)))


def _rows(run: Run) -> int:
    """The numbers in `Buffers` for one restart and one sample."""
    widths = run.algorithm.architecture[1:]
    return sum(widths) + max(widths) + 1
