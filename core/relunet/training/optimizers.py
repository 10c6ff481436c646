"""The rules of torch.optim, whose first use takes seconds to load a compiler."""

import math
from collections.abc import Callable

import torch
from torch import Tensor

from relunet.training.algorithm import Algorithm

Number = float | Tensor
"""On a GPU, a number that changes from step to step is a tensor without dimensions: a graph would freeze a float."""

_DECAY, _EPSILON = 0.999, 1e-8


def coefficients(algorithm: Algorithm, step: int) -> tuple[float, float]:
    """The size of step n >= 1 and Adam's epsilon, with Adam's corrections for its start at 0 folded into both."""
    if algorithm.optimizer != "adam":
        return algorithm.rate(step), 0
    root = math.sqrt(1 - _DECAY**step)
    return algorithm.rate(step) * root / (1 - algorithm.momentum**step), _EPSILON * root


def optimizer(algorithm: Algorithm, theta: Tensor, gradient: Tensor) -> Callable[[Number, Number], object]:
    """A function of the `coefficients` that moves `theta` by one step, using what `gradient` holds at the time."""

    def move(direction: Tensor, size: Number) -> Tensor:
        if isinstance(size, Tensor):
            return theta.addcmul_(direction, size, value=-1)
        return theta.sub_(direction, alpha=size)

    if algorithm.optimizer == "sgd":
        return lambda size, _: move(gradient, size)
    mu, velocity = algorithm.momentum, torch.zeros_like(theta)
    if algorithm.optimizer == "momentum":
        return lambda size, _: move(torch.add(gradient, velocity, alpha=mu, out=velocity), size)
    squares = torch.zeros_like(theta)

    def adam(size: Number, epsilon: Number) -> None:
        velocity.lerp_(gradient, 1 - mu)
        squares.mul_(_DECAY).addcmul_(gradient, gradient, value=1 - _DECAY)
        scale = torch.sqrt(squares, out=gradient).add_(epsilon)
        move(torch.div(velocity, scale, out=gradient), size)

    return adam
