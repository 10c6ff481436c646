"""Convolutions, pooling, padding and batch normalisation, on tensors of the shape (batch, channels, *sizes).

Each operator looks through windows. Along one axis they are a table, with a row for each output and a column for each
tap, which holds the place of the entry that the tap reads, or `OUTSIDE`.
"""

import math
import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from relunet.errors import FormatError, RoundingWarning
from relunet.formats.graph import MAX_WEIGHTS, Graph, Tensor, bounded, number, varies

OUTSIDE = -1


class Axis(NamedTuple):
    """How a window moves along one axis, which is padded by `before` and `after` entries."""

    size: int
    taps: int
    stride: int
    dilation: int
    before: int = 0
    after: int = 0

    @property
    def span(self) -> int:
        return (self.taps - 1) * self.dilation + 1

    def places(self, ceil: bool = False) -> Tensor:
        """Where each tap lies. With `ceil`, a last window may overhang the padding, if it starts before that."""
        room = self.before + self.size + self.after - self.span
        count = 1 + (-(-room // self.stride) if ceil else room // self.stride)
        count -= ceil and (count - 1) * self.stride >= self.before + self.size
        starts = np.arange(_count(count, self.taps)) * self.stride - self.before
        return starts[:, None] + np.arange(self.taps) * self.dilation

    def windows(self, ceil: bool = False) -> Tensor:
        places = self.places(ceil)
        return np.where((places >= 0) & (places < self.size), places, OUTSIDE)

    def transposed(self, extra: int) -> Tensor:
        """The windows of a transposed convolution, whose padding is cut off its output, and `extra` entries added."""
        count = (self.size - 1) * self.stride + self.span + extra - self.before - self.after
        reached = np.arange(_count(count, self.taps))[:, None] + self.before - np.arange(self.taps) * self.dilation
        places, rest = np.divmod(reached, self.stride)
        return np.where((rest == 0) & (places >= 0) & (places < self.size), places, OUTSIDE)


def _count(windows: int, taps: int) -> int:
    if windows < 1:
        raise FormatError("its window is larger than its padded input, so it has no output")
    return bounded([windows, taps], MAX_WEIGHTS)[0]


def axes_of(x: Tensor, taps: Sequence[int], *settings: Sequence[int]) -> list[Axis]:
    """From the kernel's shape, the strides, the dilations, and the padding before and after."""
    if not taps or any(len(setting) != x.ndim - 2 for setting in (taps, *settings)):
        raise FormatError(f"its kernel, strides, dilations or padding do not fit an input of shape {x.shape}")
    axes = [Axis(*map(int, fields)) for fields in zip(x.shape[2:], taps, *settings, strict=True)]
    if any(min(axis[:4]) < 1 or min(axis[4:]) < 0 or max(axis) > MAX_WEIGHTS for axis in axes):
        raise FormatError("its sizes, strides and dilations must be positive, and its padding must not be negative")
    return axes


def adaptive(size: int, count: int) -> Tensor:
    """The windows of adaptive pooling: `count` nearly equal stretches that cover the axis."""
    each = np.arange(_count(count, size))
    starts, stops = each * size // count, -(-(each + 1) * size // count)
    places = starts[:, None] + np.arange((stops - starts).max())
    return np.where(places < stops[:, None], places, OUTSIDE)


def _seen(x: Tensor, tables: Sequence[Tensor]) -> Tensor:
    """What each window sees, with 0 outside, in the shape (batch, channels, *outputs, taps)."""
    count, outputs = len(tables), [len(table) for table in tables]
    bounded([*x.shape[:2], *(table.size for table in tables)], MAX_WEIGHTS)
    framed = np.zeros([*x.shape[:2], *(size + 1 for size in x.shape[2:])], x.dtype)  # OUTSIDE is the last place.
    framed[tuple(map(slice, x.shape))] = x
    places = (np.expand_dims(t, [j for j in range(2 * count) if j % count != k]) for k, t in enumerate(tables))
    return framed[np.s_[:, :] + tuple(places)].reshape(*x.shape[:2], *outputs, -1)


def _per_channel(values: Tensor, like: Tensor) -> Tensor:
    if values.shape != like.shape[1:2]:
        raise FormatError(f"it needs one number for each of {like.shape[1]} channels, and has the shape {values.shape}")
    return values.reshape(-1, *[1] * (like.ndim - 2))


def convolution(
    graph: Graph, x: Tensor, kernel: Tensor, bias: Tensor | None, tables: Sequence[Tensor], groups: int
) -> Tensor:
    """The kernel has the shape (output channels, input channels of a group, *taps)."""
    if groups < 1 or len(kernel) % groups or kernel.shape[1] * groups != x.shape[1]:
        raise FormatError(f"a kernel of shape {kernel.shape} in {groups} groups does not fit the shape {x.shape}")
    outputs = [len(table) for table in tables]
    columns = np.moveaxis(_seen(x, tables), -1, 2).reshape(len(x), groups, -1, math.prod(outputs))
    y = graph.matmul(kernel.reshape(groups, len(kernel) // groups, -1), columns).reshape(len(x), len(kernel), *outputs)
    return y if bias is None else graph.add(y, _per_channel(bias, y))


def transposed_kernel(kernel: Tensor, groups: int) -> Tensor:
    """The kernel of a transposed convolution lists the input channels first. This is it as `convolution` takes it."""
    parts = kernel.reshape(groups, len(kernel) // groups, *kernel.shape[1:]).swapaxes(1, 2)
    return parts.reshape(-1, *parts.shape[2:])


def average_pool(graph: Graph, x: Tensor, tables: Sequence[Tensor], divisors: Any = None) -> Tensor:
    """The sums over the windows, divided by `divisors` or else by the numbers of entries that they see."""
    divisors = taps_in([table != OUTSIDE for table in tables]) if divisors is None else divisors
    return graph.divide(graph.total(_seen(x, tables), [-1], False), divisors)


def taps_in(tables: Sequence[Tensor]) -> Any:
    """For each window, the number of its taps that are marked along every axis."""
    return math.prod(np.ix_(*(table.sum(axis=1) for table in tables)))


def padded_taps(axes: Sequence[Axis], ceil: bool) -> Any:
    """For each window, the number of its taps that lie in the input or its padding."""
    return taps_in([axis.places(ceil) < axis.size + axis.after for axis in axes])


def max_pool(graph: Graph, x: Tensor, tables: Sequence[Tensor]) -> Tensor:
    """A tap that lies outside repeats another one."""
    if any((table == OUTSIDE).all(axis=1).any() for table in tables):
        raise FormatError("one of its windows lies wholly in the padding, and so has no maximum")
    filled = [np.where(table == OUTSIDE, table.max(axis=1, keepdims=True), table) for table in tables]
    return graph.extremes(_seen(x, filled), [-1], False, 1)


def pad(x: Tensor, widths: Sequence[tuple[int, int]], mode: str, value: Any = 0) -> Tensor:
    """Each axis with so many entries more before and after it, in a mode of `numpy.pad`. A negative width crops."""
    sizes = bounded([n + max(a, 0) + max(b, 0) for n, (a, b) in zip(x.shape, widths, strict=True)], MAX_WEIGHTS)
    for n, (a, b) in zip(x.shape, widths, strict=True):
        most = {"reflect": n - 1, "wrap": n}.get(mode, math.inf)
        if max(a, b) > most or n + min(a, 0) + min(b, 0) < 1 or (min(a, b) < 0 and mode != "constant"):
            raise FormatError(f"it pads {n} entries by {a} and {b} in the mode {mode}, where runtimes differ or fail")
    how: Any = {"mode": mode} | ({"constant_values": x.size} if mode == "constant" else {})
    places = np.pad(np.arange(x.size).reshape(x.shape), np.maximum(widths, 0), **how)
    kept = tuple(slice(-min(a, 0), n + min(b, 0)) for n, (a, b) in zip(sizes, widths, strict=True))
    filler = np.asarray(value).reshape(1)
    entries = np.concatenate([x.ravel(), filler if object in (x.dtype, filler.dtype) else filler.astype(x.dtype)])
    return np.asarray(entries[places[kept]])


def batch_norm(graph: Graph, x: Tensor, constants: Sequence[Tensor], epsilon: float) -> Tensor:
    """(x - mean) * factor + shift, where the factor scale / sqrt(variance + epsilon) is computed in float64."""
    if x.ndim < 2 or any(map(varies, constants)):
        raise FormatError("it needs an input with channels, and statistics and weights that do not depend on it")
    scale, shift, mean, variance = (_per_channel(constant, x).astype(np.float64) for constant in constants)
    if not (variance + epsilon > 0).all():
        raise FormatError("a variance is not positive")
    factor = scale / np.sqrt(variance + epsilon)
    triples = zip(factor.flat, scale.flat, variance.flat, strict=True)
    if any(number(f) ** 2 * (number(v) + number(epsilon)) != number(s) ** 2 for f, s, v in triples):
        warnings.warn(
            "batch normalisation has a square root, so its factors scale / sqrt(variance + epsilon) were computed "
            "in float64: verdicts are about the network with these factors",
            RoundingWarning,
            stacklevel=1,
        )
    return graph.add(graph.multiply(factor, graph.add(x, mean, -1)), shift)
