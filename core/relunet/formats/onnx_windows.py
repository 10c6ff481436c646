"""The ONNX operators that look through windows: convolutions, pooling, padding and batch normalisation."""

from typing import Any

import numpy as np

from relunet.errors import FormatError
from relunet.formats import windows
from relunet.formats.graph import Graph, Tensor
from relunet.formats.windows import Axis

_SAME = (b"SAME_UPPER", b"SAME_LOWER")
_EPSILON = float(np.float32(1e-5))


def _axes(
    x: Tensor, *, kernel_shape: Any, strides: Any = None, dilations: Any = None, pads: Any = None, auto_pad: bytes
) -> list[Axis]:
    """With the padding that `pads` states."""
    count = x.ndim - 2
    if auto_pad not in (b"", b"NOTSET", b"VALID", *_SAME) or (auto_pad in (b"VALID", *_SAME) and any(pads or ())):
        raise FormatError("its auto_pad is not known, or stands beside pads")
    if not all(type(n) is int for setting in (kernel_shape, strides, dilations, pads) for n in setting or ()):
        raise FormatError("its kernel_shape, strides, dilations and pads must be integers")
    pads, ones = pads or [0] * 2 * count, [1] * count
    return windows.axes_of(x, kernel_shape, strides or ones, dilations or ones, pads[:count], pads[count:])


def _shared(axis: Axis, padding: int, auto_pad: bytes) -> Axis:
    """The axis with this much padding in all. An odd entry goes after the input for SAME_UPPER, and else before."""
    before = padding // 2 if auto_pad == b"SAME_UPPER" else padding - padding // 2
    return axis._replace(before=before, after=padding - before)


def _sliding(x: Tensor, *, auto_pad: bytes = b"NOTSET", **settings: Any) -> list[Axis]:
    axes = _axes(x, auto_pad=auto_pad, **settings)
    if auto_pad not in _SAME:
        return axes
    needed = [(axis.size - 1) // axis.stride * axis.stride + axis.span - axis.size for axis in axes]
    if min(needed) < -1 or any(axis.dilation > 1 for axis in axes):
        raise FormatError("runtimes differ in what auto_pad means with its strides or dilations: state its pads")
    return [_shared(axis, max(padding, 0), auto_pad) for axis, padding in zip(axes, needed, strict=True)]


def _pooling(x: Tensor, ceil: int, settings: dict[str, Any]) -> list[Axis]:
    axes = _sliding(x, **settings)
    automatic = settings.get("auto_pad") in (b"VALID", *_SAME)
    if automatic and any(len(axis.places(bool(ceil))) != len(axis.places()) for axis in axes):
        raise FormatError("runtimes differ in what ceil_mode means beside auto_pad: state its pads")
    return axes


def _taps(kernel: Tensor, stated: Any) -> list[int]:
    if stated is not None and tuple(stated) != kernel.shape[2:]:
        raise FormatError(f"its kernel_shape is not that of its kernel, which has the shape {kernel.shape}")
    return list(kernel.shape[2:])


class WindowOperators:
    """Each method takes an operator's inputs and, by keyword, its attributes."""

    def __init__(self, graph: Graph, opset: int) -> None:
        self._graph, self._opset = graph, opset

    def Conv(
        self, x: Tensor, w: Tensor, b: Any = None, /, *, group: int = 1, kernel_shape: Any = None, **settings: Any
    ) -> Tensor:
        axes = _sliding(x, kernel_shape=_taps(w, kernel_shape), **settings)
        return windows.convolution(self._graph, x, w, b, [axis.windows() for axis in axes], group)

    def ConvTranspose(
        self,
        x: Tensor,
        w: Tensor,
        b: Tensor | None = None,
        /,
        *,
        group: int = 1,
        kernel_shape: Any = None,
        auto_pad: bytes = b"NOTSET",
        output_padding: Any = None,
        output_shape: Any = None,
        **settings: Any,
    ) -> Tensor:
        axes = _axes(x, kernel_shape=_taps(w, kernel_shape), auto_pad=auto_pad, **settings)
        sizes = output_shape or [axis.size * axis.stride if auto_pad in _SAME else None for axis in axes]
        tables = []
        for axis, extra, size in zip(axes, output_padding or [0] * len(axes), sizes, strict=True):
            padding = 0 if size is None else (axis.size - 1) * axis.stride + axis.span + extra - size
            if not 0 <= extra < max(axis.stride, axis.dilation) or padding < 0 or (padding % 2 and self._opset < 11):
                raise FormatError("runtimes differ in where its output lies: state its pads, and no output_shape")
            tables.append((axis if size is None else _shared(axis, padding, auto_pad)).transposed(extra))
        return windows.convolution(self._graph, x, windows.transposed_kernel(w, group), b, tables, group)

    def AveragePool(self, x: Tensor, /, *, ceil_mode: int = 0, count_include_pad: int = 0, **settings: Any) -> Tensor:
        axes, ceil = _pooling(x, ceil_mode, settings), bool(ceil_mode)
        divisors = windows.padded_taps(axes, ceil) if count_include_pad else None
        if count_include_pad and self._opset < 19 and np.ptp(np.asarray(divisors)):
            raise FormatError(
                "runtimes differ in how they count a window that overhangs: export with opset 19 or later"
            )
        return windows.average_pool(self._graph, x, [axis.windows(ceil) for axis in axes], divisors)

    def MaxPool(self, x: Tensor, /, *, ceil_mode: int = 0, storage_order: int = 0, **settings: Any) -> Tensor:
        """Its second output, the places of the maxima, stays undefined."""
        tables = [axis.windows(bool(ceil_mode)) for axis in _pooling(x, ceil_mode, settings)]
        return windows.max_pool(self._graph, x, tables)

    def GlobalAveragePool(self, x: Tensor, /) -> Tensor:
        return self._graph.total(x, range(2, x.ndim), True, mean=True)

    def GlobalMaxPool(self, x: Tensor, /) -> Tensor:
        return self._graph.extremes(x, range(2, x.ndim), True, 1)

    def BatchNormalization(
        self,
        x: Tensor,
        scale: Tensor,
        shift: Tensor,
        mean: Tensor,
        variance: Tensor,
        /,
        *,
        epsilon: float = _EPSILON,
        momentum: float = 0.9,
        spatial: int = 1,
        training_mode: int = 0,
        is_test: int = 0,
        consumed_inputs: Any = None,
    ) -> Tensor:
        if training_mode or (self._opset < 7 and not is_test):
            raise FormatError("it is in training mode: call model.eval() before the export")
        if not spatial:
            raise FormatError("it is read only with one mean and one variance for each channel")
        return windows.batch_norm(self._graph, x, [scale, shift, mean, variance], epsilon)
