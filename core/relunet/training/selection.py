"""The selection rule (4): of the iterates inside [-beta, beta]^P, the one of least empirical risk."""

import math
from dataclasses import dataclass, field
from typing import Any, Self

from torch import Tensor

from relunet.training.stack import Stack


@dataclass(frozen=True, order=True)
class Iterate:
    """Theta_(k,n) with k counted from 0. Iterates compare by score; ties go to the earlier step, then restart."""

    score: float
    step: int
    restart: int
    theta: tuple[float, ...] = field(compare=False)


NOTHING = Iterate(math.inf, 0, 0, ())
"""Stands in while no admissible iterate with a finite score has been seen."""


class Selection:
    """Keeps the admissible iterate of least score. One that holds or scores a NaN or an infinity is never kept."""

    def __init__(self, beta: float) -> None:
        self._beta = beta
        self.best = NOTHING

    def offer(self, scores: Tensor, theta: Stack, restarts: Tensor, step: int) -> None:
        scores = scores.nan_to_num(math.inf, math.inf)
        least, row = scores.min(dim=0, keepdim=True)
        # The least score is mostly admissible, and then no other vector needs to be read.
        if least.item() < self.best.score and not self._take(least, row, theta, restarts, step):
            rivals = (scores < self.best.score).nonzero().flatten()
            admissible = theta.vectors(rivals).abs_().amax(dim=1).double() <= self._beta
            least, row = scores[rivals].where(admissible, math.inf).min(dim=0, keepdim=True)
            if least.item() < self.best.score:
                self._take(least, rivals[row], theta, restarts, step)

    def _take(self, score: Tensor, row: Tensor, theta: Stack, restarts: Tensor, step: int) -> bool:
        vector = theta.vectors(row)[0]
        if admissible := vector.abs().max().item() <= self._beta:
            self.best = Iterate(score.item(), step, int(restarts[row]), tuple(vector.tolist()))
        return admissible


@dataclass(frozen=True)
class Outcome:
    """What some restarts of a run came to. Outcomes merge with `|`, in any order, to the same result.

    `selected` has the least empirical risk, and `start` the least at step 0: it is the result for N = 0. `nearest` is
    scored by the distance of its risk from the run's reference. A restart is `dead` if its first gradient on the M
    samples is zero because every output is clipped, and `diverged` if its last iterate is not finite.
    """

    selected: Iterate = NOTHING
    start: Iterate = NOTHING
    nearest: Iterate = NOTHING
    restarts: int = 0
    dead: int = 0
    diverged: int = 0
    devices: tuple[str, ...] = ()

    def __or__(self, other: Self) -> Self:
        return type(self)(
            selected=min(self.selected, other.selected),
            start=min(self.start, other.start),
            nearest=min(self.nearest, other.nearest),
            restarts=self.restarts + other.restarts,
            dead=self.dead + other.dead,
            diverged=self.diverged + other.diverged,
            devices=tuple(sorted({*self.devices, *other.devices})),
        )

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> Self:
        """The inverse of `dataclasses.asdict`, also after a trip through JSON."""
        restored: dict[str, Any] = fields | {"devices": tuple(fields["devices"])}
        for name in ("selected", "start", "nearest"):
            restored[name] = Iterate(**fields[name] | {"theta": tuple(fields[name]["theta"])})
        return cls(**restored)
