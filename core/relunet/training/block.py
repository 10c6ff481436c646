"""Trains one block of restarts. A block is the unit of memory, of parallel work and of resuming."""

from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import nullcontext
from threading import Event

import torch
from torch import Tensor

from relunet.precision import full_precision
from relunet.training.algorithm import Run
from relunet.training.devices import device_name, room_on
from relunet.training.feeds import STRETCH, DeviceFeed, HostFeed
from relunet.training.graphs import Replayed, alone_on
from relunet.training.layout import Risks
from relunet.training.optimizers import Number, optimizer
from relunet.training.selection import NOTHING, DeviceSelection, HostSelection, Outcome
from relunet.training.stack import Stack

_CENSUS_EVERY = {"cpu": 16, "cuda": STRETCH}
"""How many steps pass between two searches for restarts that have stopped moving. The host must wait for each."""

_MOST_PASSES = 16
"""A step with more passes would make a huge graph, and each pass is work enough to keep a GPU busy without one."""


def train_block(
    run: Run, block: range, device: str = "cpu", cancelled: Event | None = None, room: int | None = None
) -> Outcome:
    """Runs the restarts in `block` through all steps. Raises CancelledError soon after `cancelled` is set.

    `room` is that with which the `blocks` were made.
    """
    place, room = torch.device(device), room or room_on(device)
    with torch.inference_mode(), full_precision(place.type):
        starts = _starts(run, block)
        try:
            with nullcontext() if place.type == "cpu" else alone_on(place):
                return _Block(run, block, starts.to(place), room).train(cancelled)
        except torch.OutOfMemoryError as error:
            raise MemoryError(f"{device} has too little free memory for these settings") from error


class _Block:
    """The restarts that are still moving, and the best iterates so far."""

    def __init__(self, run: Run, block: range, starts: Tensor, room: int) -> None:
        self._algorithm, self._device = run.algorithm, starts.device
        self._keep(
            Stack.of(run.algorithm.architecture, starts), torch.arange(block.start, block.stop, device=self._device)
        )
        risks, on_host = Risks(run, self._theta, room), self._device.type == "cpu"
        self._risk, self._as_graphs = risks.on(run.sample()), not on_host and risks.passes <= _MOST_PASSES
        self._feed = HostFeed(run, risks) if on_host else DeviceFeed(run, risks, starts, room)
        self._selection = HostSelection(run) if on_host else DeviceSelection(run, self._device)

    def train(self, cancelled: Event | None) -> Outcome:
        algorithm, full_batch, size = self._algorithm, self._algorithm.batch == "full", self._theta.size
        can_stop = full_batch and algorithm.optimizer == "sgd"
        advance, next_census, start, dead, diverged = self._stepper(), 0, NOTHING, 0, 0

        for step in range(algorithm.steps + 1):
            if cancelled and cancelled.is_set():
                raise CancelledError
            self._feed.prepare(step)
            selectable, last = algorithm.selectable(step), step == algorithm.steps
            batch = None if full_batch or last else algorithm.batch_size(step + 1)
            census = selectable and step >= next_census
            if not (census or last):
                advance(selectable, batch)
                continue
            number, *coefficients = self._feed.read()
            pull = full_batch and not last
            if (alive := self._score(number, selectable, pull=pull, census=census)) is not None:
                stopped = (~alive).nonzero().flatten()
                if step == 0:
                    start, dead = self._selection.best()[0], len(stopped)
                next_census = step + (_CENSUS_EVERY[self._device.type] if can_stop else algorithm.steps + 1)
                if pull and len(stopped):
                    # With no gradient and no velocity, all later iterates equal the one that has just been offered.
                    diverged += _count_diverged(self._theta, stopped)
                    moving = alive.nonzero().flatten()
                    self._keep(self._theta.subset(moving), self._restarts[moving], self._gradient.subset(moving))
                    advance = self._stepper()
            if last or not self._theta.size:
                break
            self._move(batch, *coefficients)

        diverged += _count_diverged(self._theta, torch.arange(self._theta.size, device=self._device))
        selected, nearest = self._selection.best()
        return Outcome(selected, start, nearest, size, dead, diverged, (device_name(self._device),))

    def _keep(self, theta: Stack, restarts: Tensor, gradient: Stack | None = None) -> None:
        self._theta, self._restarts, self._gradient = theta, restarts, gradient or theta.empty_like()
        self._descend = optimizer(self._algorithm, theta.flat, self._gradient.flat)

    def _stepper(self) -> Callable[[bool, int | None], None]:
        """A graph holds the addresses of the tensors, so it ends with them."""
        return Replayed(self._advance, self._device) if self._as_graphs else self._advance

    def _advance(self, selectable: bool, batch: int | None) -> None:
        """An ordinary step. On a GPU it waits for nothing, copies nothing, and depends only on its arguments."""
        number, *coefficients = self._feed.read()
        self._score(number, selectable, pull=batch is None)
        self._move(batch, *coefficients)

    def _score(self, step: Number, selectable: bool, *, pull: bool, census: bool = False) -> Tensor | None:
        """Offers the iterates. With `pull` it finds their gradients on the M samples, and with `census` which live."""
        if not (selectable or pull):
            return None
        risks, alive = self._risk(self._theta, self._gradient if pull else None, census=census)
        if selectable:
            self._selection.offer(risks, self._theta, self._restarts, step)
        return alive

    def _move(self, batch: int | None, *coefficients: Number) -> None:
        if batch:
            self._feed.batch(batch)(self._theta, self._gradient)
        self._descend(*coefficients)


def _count_diverged(theta: Stack, rows: Tensor) -> int:
    if theta.flat.sum().isfinite():
        return 0
    return len(rows) - int(theta.vectors(rows).abs_().amax(dim=1).isfinite().sum())


def _starts(run: Run, block: range) -> Tensor:
    """The starting points in the working precision. Rounding must not carry one out of [-c, c]."""
    starts = torch.from_numpy(run.starts(block)).to(getattr(torch, run.algorithm.dtype))
    edge = starts.new_tensor(run.algorithm.c)
    if float(edge) > run.algorithm.c:
        edge = edge.nextafter(torch.zeros_like(edge))
    return starts.clamp_(-edge, edge)
