"""Trains one block of restarts. A block is the unit of memory, of parallel work and of resuming."""

from collections.abc import Callable
from concurrent.futures import CancelledError
from itertools import count
from threading import Event

import torch
from torch import Tensor

from relunet.precision import full_precision
from relunet.training.algorithm import Algorithm, Run
from relunet.training.devices import device_name
from relunet.training.layout import risk_maker
from relunet.training.selection import Outcome, Selection
from relunet.training.stack import Stack

_CENSUS_EVERY = 16
"""How many steps pass between two searches for restarts that have stopped moving."""


def train_block(run: Run, block: range, device: str = "cpu", cancelled: Event | None = None) -> Outcome:
    """Runs the restarts in `block` through all steps. Raises CancelledError soon after `cancelled` is set."""
    with torch.inference_mode(), full_precision(torch.device(device).type):
        return _train(run, block, device, cancelled)


def _train(run: Run, block: range, device: str, cancelled: Event | None) -> Outcome:
    algorithm, full_batch = run.algorithm, run.algorithm.batch == "full"
    theta = Stack.of(algorithm.architecture, _starts(run, block).to(device))
    gradient, restarts = theta.empty_like(), torch.arange(block.start, block.stop, device=device)
    risk_on = risk_maker(run, theta)
    risk, batches = risk_on(run.sample()), map(risk_on, run.batches())
    selected, nearest = Selection(algorithm.beta), Selection(algorithm.beta)
    descend, next_census, diverged = None, 0, 0

    for step in range(algorithm.steps + 1):
        if cancelled and cancelled.is_set():
            raise CancelledError
        selectable, last = algorithm.selectable(step), step == algorithm.steps
        wanted = gradient if full_batch and not last else None
        if selectable or wanted:
            scores, alive = risk(theta, wanted, census=selectable and step >= next_census)
        if selectable:
            selected.offer(scores, theta, restarts, step)
            if run.reference is not None:
                nearest.offer((scores - run.reference).abs_(), theta, restarts, step)
        if selectable and alive is not None:
            stopped = (~alive).nonzero().flatten()
            if step == 0:
                start, dead = selected.best, len(stopped)
            next_census = step + _CENSUS_EVERY if full_batch and algorithm.optimizer == "sgd" else algorithm.steps + 1
            if wanted and len(stopped):
                # With no gradient and no velocity, all later iterates equal the one that has just been offered.
                diverged += _count_diverged(theta, stopped)
                moving = alive.nonzero().flatten()
                theta, gradient, restarts = theta.subset(moving), gradient.subset(moving), restarts[moving]
                descend = None
        if last or not theta.size:
            break
        if not full_batch:
            next(batches)(theta, gradient)
        descend = descend or _optimizer(algorithm, theta.flat, gradient.flat)
        descend(algorithm.rate(step + 1))

    diverged += _count_diverged(theta, torch.arange(theta.size, device=device))
    return Outcome(selected.best, start, nearest.best, len(block), dead, diverged, (device_name(theta.flat.device),))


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


def _optimizer(algorithm: Algorithm, theta: Tensor, gradient: Tensor) -> Callable[[float], object]:
    """A function that moves `theta` by one step of the given size, using what `gradient` holds at the time.

    These are the rules of torch.optim, whose first use takes seconds to load a compiler.
    """
    if algorithm.optimizer == "sgd":
        return lambda rate: theta.sub_(gradient, alpha=rate)
    mu, velocity = algorithm.momentum, torch.zeros_like(theta)
    if algorithm.optimizer == "momentum":
        return lambda rate: theta.sub_(torch.add(gradient, velocity, alpha=mu, out=velocity), alpha=rate)
    squares, steps = torch.zeros_like(theta), count(1)

    def adam(rate: float) -> None:
        n = next(steps)
        velocity.lerp_(gradient, 1 - mu)
        squares.mul_(0.999).addcmul_(gradient, gradient, value=0.001)
        scale = torch.div(squares, 1 - 0.999**n, out=gradient).sqrt_().add_(1e-8)
        theta.addcdiv_(velocity, scale, value=-rate / (1 - mu**n))

    return adam
