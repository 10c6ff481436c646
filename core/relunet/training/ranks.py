"""Where numbers fall in a sorted sample, several times faster than by bisection."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

_BUCKETS_FOR_EACH_SAMPLE, _MOST_BUCKETS = 32, 2**22


class Ranks:
    """Counts the samples below each of many numbers. A table of equal buckets leaves only a few samples to compare.

    Samples and numbers find their buckets by the same monotone rounding, so the count is exact. For NaN it is 0.
    """

    def __init__(self, ascending: NDArray[np.floating], device: torch.device) -> None:
        self._last = min(_BUCKETS_FOR_EACH_SAMPLE * len(ascending), _MOST_BUCKETS)
        self._low, span = float(ascending[0]), float(ascending[-1] - ascending[0])
        self._scale = self._last / max(span, 1e-30)
        sizes = np.bincount(self._bucket(torch.from_numpy(ascending)).numpy() + 1, minlength=self._last + 2)
        self._before = torch.from_numpy(sizes.cumsum(dtype=np.int32)).to(device)
        strides = [2**i for i in reversed(range(int(sizes.max()).bit_length()))]
        padded = torch.from_numpy(np.append(ascending, np.full(2 * strides[0], np.inf, ascending.dtype))).to(device)
        self._probes = [(stride, padded[stride - 1 :]) for stride in strides]

    def __call__(self, numbers: Tensor) -> Tensor:
        flat = numbers.flatten()
        ranks = self._before.index_select(0, self._bucket(flat))
        # A comparison is vectorised only if its result has the type of its arguments.
        below = torch.empty_like(flat)
        for stride, ahead in self._probes:
            torch.index_select(ahead, 0, ranks, out=below).lt_(flat)
            ranks.add_(below.int(), alpha=stride)
        return ranks.view(numbers.shape)

    def _bucket(self, numbers: Tensor) -> Tensor:
        return numbers.sub(self._low).mul_(self._scale).nan_to_num_().clamp_(0, self._last).int()
