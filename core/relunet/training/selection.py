"""The selection rule (4): of the iterates inside [-beta, beta]^P, the one of least empirical risk."""

import math
from dataclasses import dataclass, field
from typing import Any, Self

import torch
from torch import Tensor

from relunet.training.algorithm import Run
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


def _criteria(risks: Tensor, reference: float | None) -> list[Tensor]:
    """The scores by which to select: the risk, and its distance from the reference if there is one."""
    risks = risks.nan_to_num(math.inf, math.inf)
    return [risks] if reference is None else [risks, (risks - reference).abs_()]


class HostSelection:
    """Keeps the admissible iterate of least score, by each criterion.

    One that holds or scores a NaN or an infinity is never kept. On a CPU a look at the scores costs nothing, and saves
    reading most of the parameters.
    """

    def __init__(self, run: Run) -> None:
        self._beta, self._reference = run.algorithm.beta, run.reference
        self._least = [math.inf, math.inf]
        self._kept: list[tuple[int, int, Tensor] | None] = [None, None]

    def offer(self, risks: Tensor, theta: Stack, restarts: Tensor, step: float | Tensor) -> None:
        for i, scores in enumerate(_criteria(risks, self._reference)):
            row = int(scores.argmin())
            # The least score is mostly admissible, and then no other vector needs to be read.
            if (least := scores[row].item()) >= self._least[i]:
                continue
            if not (vector := theta.vector(row)).abs().max().item() <= self._beta:
                rivals = (scores < self._least[i]).nonzero().flatten()
                rivals = rivals[theta.vectors(rivals).abs_().amax(dim=1).double() <= self._beta]
                if not len(rivals):
                    continue
                row = int(rivals[scores[rivals].argmin()])
                least, vector = scores[row].item(), theta.vector(row)
            self._least[i], self._kept[i] = least, (int(step), int(restarts[row]), vector)

    def best(self) -> list[Iterate]:
        """By the risk, and by its distance from the reference."""
        pairs = zip(self._least, self._kept, strict=True)
        return [Iterate(score, *kept[:2], tuple(kept[2].tolist())) if kept else NOTHING for score, kept in pairs]


class DeviceSelection:
    """Does the same on a GPU. An offer is always the same operations, and the host sees none of their results."""

    def __init__(self, run: Run, device: torch.device) -> None:
        self._beta, self._reference = run.algorithm.beta, run.reference
        shape = (1 + (run.reference is not None), 3 + run.algorithm.parameters)
        self._kept = torch.full(shape, math.inf, dtype=torch.float64, device=device)
        """A row for each criterion: the score, the step, the restart and the parameters."""

    def offer(self, risks: Tensor, theta: Stack, restarts: Tensor, step: float | Tensor) -> None:
        outside = (theta.norms().double() <= self._beta).logical_not_()
        least, rows = torch.stack(_criteria(risks, self._reference)).masked_fill_(outside, math.inf).min(dim=1)
        found = torch.empty_like(self._kept)
        found[:, 0], found[:, 1], found[:, 2] = least, step, restarts.index_select(0, rows)
        found[:, 3:] = theta.vectors(rows)
        self._kept.copy_(torch.where(found[:, :1] < self._kept[:, :1], found, self._kept))

    def best(self) -> list[Iterate]:
        best = [NOTHING, NOTHING]
        for i, (score, step, restart, *theta) in enumerate(self._kept.tolist()):
            if score < math.inf:
                best[i] = Iterate(score, int(step), int(restart), tuple(theta))
        return best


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
