"""The operators of torch's core library, ATen, that are piecewise linear, each a method on arrays."""

import math
from typing import Any

import numpy as np
import torch

from relunet.formats.graph import Graph, Tensor


class Operators:
    """The methods have ATen's names and arguments. A Python number counts as its value in `dtype`."""

    def __init__(self, graph: Graph) -> None:
        self._graph, self.dtype = graph, torch.float64
        self.last_clip: tuple[Tensor, Tensor, tuple[float, float]] | None = None
        """The result of the latest clip between two numbers, what it clipped, and those numbers."""

    def _scalar(self, value: Any) -> Any:
        return torch.tensor(value, dtype=self.dtype, device="cpu").item() if isinstance(value, int | float) else value

    def mm(self, a: Tensor, b: Tensor) -> Tensor:
        return self._graph.matmul(a, b)

    bmm = mv = dot = mm

    def addmm(self, x: Tensor, a: Tensor, b: Tensor, *, beta: Any = 1, alpha: Any = 1) -> Tensor:
        return self.add(self.mul(x, beta), self.mm(a, b), alpha=alpha)

    addmv = baddbmm = addmm

    def add(self, x: Any, y: Any, alpha: Any = 1) -> Tensor:
        return self._graph.add(self._scalar(x), self._scalar(y) if alpha == 1 else self.mul(y, alpha))

    def sub(self, x: Any, y: Any, alpha: Any = 1) -> Tensor:
        return self.add(x, y, -alpha)

    def rsub(self, x: Any, y: Any, alpha: Any = 1) -> Tensor:
        return self.sub(y, x, alpha)

    def mul(self, x: Any, y: Any) -> Tensor:
        return self._graph.multiply(self._scalar(x), self._scalar(y))

    def div(self, x: Any, y: Any) -> Tensor:
        return self._graph.divide(self._scalar(x), self._scalar(y))

    def neg(self, x: Tensor) -> Tensor:
        return self.mul(x, -1)

    def relu(self, x: Tensor) -> Tensor:
        return self._graph.relu(x)

    def leaky_relu(self, x: Tensor, slope: Any = 0.01) -> Tensor:
        return self._graph.leaky(x, self._scalar(slope))

    _prelu_kernel = leaky_relu

    def abs(self, x: Tensor) -> Tensor:
        return self._graph.leaky(x, -1)

    def clamp(self, x: Tensor, low: Any = None, high: Any = None) -> Tensor:
        low, high = self._scalar(-math.inf if low is None else low), self._scalar(math.inf if high is None else high)
        result = self._graph.clip(x, low, high)
        if isinstance(low, float) and isinstance(high, float) and low < high:
            self.last_clip = result, x, (low, high)
        return result

    clamp_min = clamp

    def clamp_max(self, x: Tensor, high: Any) -> Tensor:
        return self.clamp(x, None, high)

    def hardtanh(self, x: Tensor, low: float = -1.0, high: float = 1.0) -> Tensor:
        return self.clamp(x, low, high)

    def hardsigmoid(self, x: Tensor) -> Tensor:
        return self.div(self.clamp(self.add(x, 3), 0, 6), 6)

    def softshrink(self, x: Tensor, width: float = 0.5) -> Tensor:
        return self.sub(self.relu(self.sub(x, width)), self.relu(self.sub(-width, x)))

    def maximum(self, x: Tensor, y: Tensor) -> Tensor:
        return self._graph.extreme(x, y, 1)

    def minimum(self, x: Tensor, y: Tensor) -> Tensor:
        return self._graph.extreme(x, y, -1)

    def sum(self, x: Tensor, axes: Any = None, keep: bool = False, *, dtype: Any = None) -> Tensor:
        return self._graph.total(x, axes or None, keep)

    def mean(self, x: Tensor, axes: Any = None, keep: bool = False, *, dtype: Any = None) -> Tensor:
        return self._graph.total(x, axes or None, keep, mean=True)

    def amax(self, x: Tensor, axes: Any = None, keep: bool = False) -> Tensor:
        return self._graph.extremes(x, axes or None, keep, 1)

    def amin(self, x: Tensor, axes: Any = None, keep: bool = False) -> Tensor:
        return self._graph.extremes(x, axes or None, keep, -1)

    def clone(self, x: Tensor, **layout: Any) -> Tensor:
        return x

    _to_copy = clone

    def copy(self, x: Tensor, source: Any, non_blocking: bool = False) -> Tensor:
        return np.asarray(self._scalar(source))

    fill = copy
