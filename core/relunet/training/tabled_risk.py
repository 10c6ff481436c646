"""The empirical risk of a wide network on a line, without computing its hidden layer."""

from functools import lru_cache

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from relunet.training.problem import Sample
from relunet.training.ranks import Ranks
from relunet.training.risk import Scores, compare, shallow_gradient
from relunet.training.stack import Stack


class TabledRisk:
    """Does the job of `DenseRisk` for the architectures (1, l, 1).

    On a sorted sample a neuron is active from its kink on, or up to it. These 2 (J + 1) patterns make a small table.
    The network's slope and offset at each sample are weighted sums of its rows, and the gradient is read off the prefix
    sums of the residuals. So a step moves about l + J numbers through memory, and not l J.
    """

    def __init__(self, sample: Sample, clip: tuple[float, float], like: Tensor) -> None:
        order = np.argsort(sample.inputs[:, 0])
        columns = torch.from_numpy(np.stack([sample.inputs[order, 0], sample.labels[order]])).to(like.dtype)
        self._ranks, self._clip = Ranks(columns[0].numpy(), like.device), clip
        (self._x, self._y), self._size = columns.to(like.device).unbind(), len(order)
        self._patterns = _patterns(len(order), like.dtype, like.device)

    def __call__(self, theta: Stack, gradient: Stack | None = None, *, census: bool = False) -> Scores:
        (w, b), (v, offset), size = theta.first.unbind(), theta.later[0], self._size
        kinks, leftward = self._ranks(b.div(w).neg_()), w.reciprocal().lt_(0)
        rows = torch.add(kinks.expand_as(theta.first), leftward.int(), alpha=size + 1).flatten(0, 1)
        lines = theta.first.mul(v.squeeze(1)).flatten(0, 1)
        both = embedding_bag(rows, self._patterns, mode="sum", per_sample_weights=lines).view(2, -1, size)
        slope, output = both.unbind()
        output.addcmul_(slope, self._x).add_(offset.squeeze(1))
        squares, alive = compare(output, self._y, self._clip, slope, pull=bool(gradient), census=census)
        if gradient:
            torch.mul(output.mul_(2 / size), self._x, out=slope)
            total = both.cumsum_(2)[..., -1:]
            last = kinks.sub(1).clamp_(min=0).long().expand_as(gradient.first)
            before = torch.gather(both, 2, last, out=gradient.first).mul_(kinks.clamp_(max=1))
            before.lerp_(total - before, leftward.neg_().add_(1))
            gradient.later[0][1].copy_(total[1, :, None])
            shallow_gradient(theta, gradient)
        return Scores(squares.div_(size), alive)


@lru_cache(maxsize=8)
def _patterns(size: int, dtype: torch.dtype, device: torch.device) -> Tensor:
    """Row k marks the samples from k on, and row size + 1 + k those before k."""
    rightward = torch.ones(size + 1, size, dtype=dtype, device=device).triu_()
    return torch.cat([rightward, 1 - rightward])
