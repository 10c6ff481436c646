"""The empirical risk on a line in O(log M) for each linear piece, by sorted samples and prefix sums."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from relunet.training.problem import Sample
from relunet.training.ranks import Ranks
from relunet.training.risk import Scores, shallow_gradient
from relunet.training.stack import Stack


class SortedRisk:
    """Does the job of `DenseRisk` for the architectures (1, 1) and (1, l, 1), in float64.

    Between two kinks such a network is clip(m x + q): constant, then affine, then constant. On each stretch of the
    sorted sample the squared residuals add up to a quadratic form in m and q, whose coefficients are differences of
    prefix sums. These differences lose about m^2 units in the last place, so the slopes must be moderate.
    """

    def __init__(self, sample: Sample, clip: tuple[float, float], like: Tensor) -> None:
        order = np.argsort(sample.inputs[:, 0])
        x, y = sample.inputs[order, 0], sample.labels[order]
        # Centred sums do not cancel when the domain or the range lies far from 0.
        self._centre, self._level = float(x.mean()), float(y.mean())
        x -= self._centre
        y -= self._level
        self._ranks, self._size = Ranks(x, like.device), len(x)
        self._clip, self._sum_yy = (clip[0] - self._level, clip[1] - self._level), float(np.square(y).sum())
        # On a GPU, one long cumulative sum may round differently from run to run.
        sums = (np.concatenate([[0], np.cumsum(a * b)]) for a, b in ((x, 1), (y, 1), (x, x), (x, y)))
        self._prefix = [torch.from_numpy(column).to(like.device) for column in sums]

    def __call__(self, theta: Stack, gradient: Stack | None = None, *, census: bool = False) -> Scores:
        size = self._size
        w, b = theta.first.double()
        b = b.add(w, alpha=self._centre)
        if not theta.later:
            edges = torch.arange(0, size + 1, size, dtype=torch.int32, device=w.device).expand(theta.size, 2)
            squares, pulls, count = self._pieces(edges, w, b - self._level)
            if gradient:
                gradient.first.copy_(pulls)
        else:
            v, offset = (part.flatten(1).double() for part in theta.later[0])
            kinks, order = self._ranks(-b / w).sort(dim=1)
            edges = pad(pad(kinks, (1, 0)), (0, 1), value=size)
            # A neuron with a negative weight is active left of its kink. Passing a kink switches one neuron.
            leftward, lines = w.signbit().double(), torch.stack([w, b]).mul_(v)
            leftmost = (lines * leftward).sum(dim=2, keepdim=True)
            leftmost[1] += offset - self._level
            switches = lines.mul_(1 - 2 * leftward).gather(2, order.expand_as(lines))
            squares, pulls, count = self._pieces(edges, *torch.cat([leftmost, switches], dim=2).cumsum_(2))
            if gradient:
                running = pulls.cumsum_(2)
                before = torch.empty_like(lines).scatter_(2, order.expand_as(lines), running[..., :-1])
                gradient.first.copy_((running[..., -1:] - before).lerp_(before, leftward))
                gradient.later[0][1].copy_(running[1, :, -1, None, None])
                shallow_gradient(theta, gradient)
        risk = squares.sum(dim=1).add_(self._sum_yy).div_(size).clamp_(min=0)
        return Scores(risk, count.sum(dim=1) > 0 if census else None)

    def _pieces(self, edges: Tensor, m: Tensor, q: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """For clip(m x + q) on the samples between two edges: the sum of squared residuals less that of y^2, the risk's
        derivatives in the slope and in the value at 0 (before centring), and the number of unclipped samples."""
        (u, v), low, high = self._clip, edges[:, :-1], edges[:, 1:]
        left = m.signbit().double().mul_(v - u).add_(u)
        right = u + v - left
        start = self._ranks((left - q).div_(m)).clamp_(low, high)
        stop = self._ranks((right - q).div_(m)).clamp_(start, high)

        below, upto = ([_take(sums, place) for sums in self._prefix] for place in (start, stop))
        y_at_edges = _take(self._prefix[1], edges)
        squares = (left * (start - low)).sub_(below[1] - y_at_edges[:, :-1], alpha=2).mul_(left)
        squares.addcmul_((right * (high - stop)).sub_(y_at_edges[:, 1:] - upto[1], alpha=2), right)

        (x, y, xx, xy), count = map(Tensor.sub_, upto, below), (stop - start).double()
        pull_m, pull_q = xx.mul_(m).addcmul_(q, x).sub_(xy), x.mul_(m).addcmul_(q, count).sub_(y)
        squares.addcmul_(m, pull_m - xy).addcmul_(q, pull_q - y)
        return squares, torch.stack([pull_m.add_(pull_q, alpha=self._centre), pull_q]).mul_(2 / self._size), count


def _take(values: Tensor, places: Tensor) -> Tensor:
    return values.index_select(0, places.flatten()).view(places.shape)
