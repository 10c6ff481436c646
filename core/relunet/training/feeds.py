"""What changes from step to step: the step's number, its coefficients and its mini-batch.

The host calls `prepare(n)` before it deals with iterate n. Then `read()` gives n and the coefficients of the step that
leaves that iterate, and `batch(size)` gives the risk on that step's mini-batch.
"""

from itertools import accumulate, islice

import numpy as np
import torch
from torch import Tensor

from relunet.training.algorithm import Algorithm, Run
from relunet.training.layout import Risk, Risks
from relunet.training.optimizers import Number, coefficients
from relunet.training.problem import Sample
from relunet.training.risk import rows_of

STRETCH = 256
"""The most steps for which a GPU is supplied at once."""


def _numbers(algorithm: Algorithm, step: int) -> tuple[float, float, float]:
    return (step, *coefficients(algorithm, step + 1)) if step < algorithm.steps else (step, 0, 0)


class HostFeed:
    def __init__(self, run: Run, risks: Risks) -> None:
        self._algorithm, self._batches, self._step = run.algorithm, map(risks.on, run.batches()), 0

    def prepare(self, step: int) -> None:
        self._step = step

    def read(self) -> tuple[Number, Number, Number]:
        return _numbers(self._algorithm, self._step)

    def batch(self, size: int) -> Risk:
        return next(self._batches)


class DeviceFeed:
    """Keeps a stretch of steps on a GPU, with a counter that says which is next. Only `prepare` copies anything there.

    The mini-batches of a stretch take an eighth of the room, unless a single one is larger.
    """

    def __init__(self, run: Run, risks: Risks, like: Tensor, room: int) -> None:
        self._algorithm, self._risks, self._batches = run.algorithm, risks, run.batches()
        height, widest = run.problem.dimension + 2, max(run.algorithm.batch_sizes, default=0)
        self._length = min(STRETCH, run.algorithm.steps + 1, max(1, room // (8 * height * max(1, widest))))
        self._samples = like.new_empty(height, self._length * widest)
        self._table = like.new_empty(self._length, 4, dtype=torch.float64)
        """For each step its `_numbers`, and the column of `_samples` at which its mini-batch begins."""
        self._next, self._now = like.new_empty(1, dtype=torch.int64), self._table.new_empty(1, 4)

    def prepare(self, step: int) -> None:
        if step % self._length:
            return
        batches = [*islice(self._batches, self._length)] if self._algorithm.batch_sizes else []
        table = np.zeros(self._table.shape)
        table[:, :3] = [_numbers(self._algorithm, n) for n in range(step, step + self._length)]
        if batches:
            *table[: len(batches), 3], end = accumulate((len(batch.labels) for batch in batches), initial=0)
            joined = Sample(*map(np.concatenate, zip(*batches, strict=True)))
            self._samples[:, :end] = rows_of(joined, self._samples.dtype)
        self._table.copy_(torch.from_numpy(table))
        self._next.zero_()

    def read(self) -> tuple[Number, Number, Number]:
        step, size, epsilon, _ = torch.index_select(self._table, 0, self._next, out=self._now)[0].unbind()
        self._next += 1
        return step, size, epsilon

    def batch(self, size: int) -> Risk:
        columns = torch.arange(size, device=self._samples.device).add_(self._now[:, 3].long())
        return self._risks.dense(self._samples.index_select(1, columns))
