"""The ONNX operators that only move entries."""

import math
from typing import Any

import numpy as np

from relunet.errors import FormatError
from relunet.formats import windows
from relunet.formats.graph import MAX_ENTRIES, MAX_NEURONS, Tensor, bounded


def integers(values: Any) -> list[int]:
    """A list of integers, from an attribute or from a constant tensor."""
    array = np.asarray(values)
    if array.size and (array.dtype.kind not in "iu" or array.size > MAX_NEURONS):
        raise FormatError("it needs constant integers for a shape, an axis or an index")
    return [int(n) for n in array.reshape(-1)]


def either(given: Any, attribute: Any) -> list[int] | None:
    """What later opsets take as an input, and earlier ones as an attribute."""
    if given is not None and attribute is not None:
        raise FormatError("it has the same setting as an input and as an attribute")
    return None if given is None and attribute is None else integers(attribute if given is None else given)


def fitting(shape: Any, like: Tensor) -> tuple[int, ...]:
    return bounded(shape, MAX_NEURONS if like.dtype == object else MAX_ENTRIES)


class MovingOperators:
    """Each method takes an operator's inputs and, by keyword, its attributes."""

    def Flatten(self, x: Tensor, /, *, axis: int = 1) -> Tensor:
        if not -x.ndim <= axis <= x.ndim:
            raise FormatError(f"a tensor of shape {x.shape} has no axis {axis}")
        return x.reshape(math.prod(x.shape[:axis]), math.prod(x.shape[axis:]))

    def Reshape(self, x: Tensor, given: Tensor | None = None, /, *, shape: Any = None, allowzero: int = 0) -> Tensor:
        if (sizes := either(given, shape)) is None or min(sizes, default=0) < -1:
            raise FormatError("it needs a shape whose sizes are at least -1")
        return x.reshape([x.shape[k] if n == 0 and not allowzero else n for k, n in enumerate(sizes)])

    def Squeeze(self, x: Tensor, given: Tensor | None = None, /, *, axes: Any = None) -> Tensor:
        chosen = either(given, axes)
        return x.squeeze(tuple(chosen)) if chosen else x.squeeze()

    def Unsqueeze(self, x: Tensor, given: Tensor | None = None, /, *, axes: Any = None) -> Tensor:
        return np.expand_dims(x, tuple(either(given, axes) or ()))

    def Transpose(self, x: Tensor, /, *, perm: Any = None) -> Tensor:
        return x.transpose(perm)

    def Expand(self, x: Tensor, shape: Tensor, /) -> Tensor:
        return np.broadcast_to(x, fitting(np.broadcast_shapes(x.shape, integers(shape)), x))

    def Concat(self, first: Tensor, /, *rest: Tensor, axis: int) -> Tensor:
        parts = [first, *rest]
        bounded(
            [sum(part.size for part in parts)], MAX_NEURONS if any(p.dtype == object for p in parts) else MAX_ENTRIES
        )
        return np.concatenate(parts, axis=axis)

    def Gather(self, x: Tensor, indices: Tensor, /, *, axis: int = 0) -> Tensor:
        fitting([x.size // max(x.shape[axis], 1), len(integers(indices))], x)
        return np.asarray(x.take(indices, axis=axis), dtype=x.dtype)

    def Slice(
        self,
        x: Tensor,
        first: Any = None,
        last: Any = None,
        along: Any = None,
        strides: Any = None,
        /,
        *,
        starts: Any = None,
        ends: Any = None,
        axes: Any = None,
    ) -> Tensor:
        begins, index = either(first, starts) or [], [slice(None)] * x.ndim
        chosen, steps = either(along, axes) or range(len(begins)), either(strides, None) or [1] * len(begins)
        for axis, begin, end, step in zip(chosen, begins, either(last, ends) or [], steps, strict=True):
            if index[axis] != slice(None) or (step < 0 and end in (2**31 - 1, 2**63 - 1)):
                raise FormatError(
                    "it repeats an axis, or goes backwards to the greatest integer, where runtimes differ"
                )
            index[axis] = slice(max(begin, -x.shape[axis]), end, step)
        return x[tuple(index)]

    def Split(
        self, x: Tensor, given: Any = None, /, *, num_outputs: int, axis: int = 0, split: Any = None
    ) -> list[Tensor]:
        sizes = either(given, split) or [-(-x.shape[axis] // num_outputs)] * bounded([num_outputs])[0]
        if len(sizes) != num_outputs or min(sizes) < 0 or (either(given, split) and sum(sizes) != x.shape[axis]):
            raise FormatError(
                f"it cannot split {x.shape[axis]} entries into {num_outputs} parts of sizes {sizes!s:.80}"
            )
        return np.split(x, np.cumsum(sizes[:-1]), axis=axis)

    def Pad(
        self,
        x: Tensor,
        given: Tensor | None = None,
        filler: Tensor | None = None,
        along: Tensor | None = None,
        /,
        *,
        pads: Any = None,
        mode: bytes = b"constant",
        value: float = 0.0,
    ) -> Tensor:
        amounts, axes = either(given, pads) or [], range(x.ndim) if along is None else integers(along)
        chosen = np.lib.array_utils.normalize_axis_tuple(tuple(axes), x.ndim)
        if mode not in (b"constant", b"reflect", b"edge", b"wrap") or len(amounts) != 2 * len(chosen):
            raise FormatError("it needs two pads for each axis, and the mode constant, reflect, edge or wrap")
        widths = {axis: (amounts[k], amounts[len(chosen) + k]) for k, axis in enumerate(chosen)}
        filler = np.asarray(value) if filler is None else filler
        return windows.pad(x, [widths.get(axis, (0, 0)) for axis in range(x.ndim)], mode.decode(), filler)
