"""The operators of torch's core library, ATen, that are piecewise linear, each a method on arrays."""

import math
from functools import partialmethod
from typing import Any

import numpy as np
import torch

from relunet.formats import windows
from relunet.formats.graph import Graph, Tensor


def _each(setting: Any, count: int) -> list[int]:
    """A setting for each of so many axes. One number stands for all."""
    return list(np.broadcast_to(setting, count))


def _pool_axes(x: Tensor, count: int, taps: Any, stride: Any, dilation: Any, padding: Any) -> list[windows.Axis]:
    settings = (taps, stride or taps, dilation, padding, padding)
    return windows.axes_of(_batched(x, count), *(_each(setting, count) for setting in settings))


def _batched(x: Tensor, count: int) -> Tensor:
    """Pooling along `count` axes also takes a tensor without the axis of the batch."""
    return x.reshape(-1, *x.shape[-count - 1 :])


def _unbatched(y: Tensor, like: Tensor) -> Tensor:
    return y.reshape(y.shape[-like.ndim :])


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

    def max(self, x: Tensor, axis: int | None = None, keep: bool = False) -> Tensor:
        return self.amax(x, None if axis is None or not x.ndim else [axis], keep)

    def min(self, x: Tensor, axis: int | None = None, keep: bool = False) -> Tensor:
        return self.amin(x, None if axis is None or not x.ndim else [axis], keep)

    def cumsum(self, x: Tensor, axis: int, *, dtype: Any = None) -> Tensor:
        return self._graph.running_sums(np.atleast_1d(x), axis).reshape(x.shape)

    def convolution(
        self,
        x: Tensor,
        kernel: Tensor,
        bias: Tensor | None,
        stride: Any,
        padding: Any,
        dilation: Any,
        transposed: bool,
        extra: Any,
        groups: int,
    ) -> Tensor:
        count = x.ndim - 2
        axes = windows.axes_of(x, kernel.shape[2:], *(_each(s, count) for s in (stride, dilation, padding, padding)))
        if not transposed:
            return windows.convolution(self._graph, x, kernel, bias, [axis.windows() for axis in axes], groups)
        tables = [axis.transposed(more) for axis, more in zip(axes, _each(extra, count), strict=True)]
        return windows.convolution(self._graph, x, windows.transposed_kernel(kernel, groups), bias, tables, groups)

    def _average(
        self,
        count: int,
        x: Tensor,
        taps: Any,
        stride: Any = (),
        padding: Any = 0,
        ceil: bool = False,
        count_padding: bool = True,
        divisor: int | None = None,
    ) -> Tensor:
        axes = _pool_axes(x, count, taps, stride, 1, padding)
        divisors = divisor or (windows.padded_taps(axes, ceil) if count_padding else None)
        tables = [axis.windows(ceil) for axis in axes]
        return _unbatched(windows.average_pool(self._graph, _batched(x, count), tables, divisors), x)

    avg_pool2d, avg_pool3d = partialmethod(_average, 2), partialmethod(_average, 3)

    def _maximum(
        self,
        count: int,
        x: Tensor,
        taps: Any,
        stride: Any = (),
        padding: Any = 0,
        dilation: Any = 1,
        ceil: bool = False,
    ) -> Tensor:
        tables = [axis.windows(ceil) for axis in _pool_axes(x, count, taps, stride, dilation, padding)]
        return _unbatched(windows.max_pool(self._graph, _batched(x, count), tables), x)

    max_pool2d_with_indices, max_pool3d_with_indices = partialmethod(_maximum, 2), partialmethod(_maximum, 3)

    def _adaptive(self, pool: Any, x: Tensor, counts: Any) -> Tensor:
        tables = list(map(windows.adaptive, x.shape[-len(counts) :], counts))
        return _unbatched(pool(self._graph, _batched(x, len(counts)), tables), x)

    _adaptive_avg_pool2d = _adaptive_avg_pool3d = adaptive_avg_pool3d = partialmethod(_adaptive, windows.average_pool)
    adaptive_max_pool2d = adaptive_max_pool3d = partialmethod(_adaptive, windows.max_pool)

    def constant_pad_nd(self, x: Tensor, amounts: Any, value: Any = 0) -> Tensor:
        """The amounts begin with the last axis."""
        widths = list(zip(amounts[::2], amounts[1::2], strict=True))[::-1]
        return windows.pad(x, [(0, 0)] * (x.ndim - len(widths)) + widths, "constant", self._scalar(value))

    def _native_batch_norm_legit_no_training(
        self, x: Tensor, scale: Any, shift: Any, mean: Tensor, variance: Tensor, momentum: float, eps: float
    ) -> Tensor:
        scale, shift = np.ones(len(mean)) if scale is None else scale, np.zeros(len(mean)) if shift is None else shift
        return windows.batch_norm(self._graph, x, [scale, shift, mean, variance], eps)

    def clone(self, x: Tensor, **layout: Any) -> Tensor:
        return x

    _to_copy = clone

    def copy(self, x: Tensor, source: Any, non_blocking: bool = False) -> Tensor:
        return np.asarray(self._scalar(source))

    fill = copy
