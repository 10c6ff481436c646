"""The ONNX operators that are piecewise linear, each a method that takes its inputs and, by keyword, its attributes."""

import math
import re
from functools import reduce
from typing import Any

import numpy as np

from relunet.errors import FormatError
from relunet.formats.graph import Tensor, bounded, number, rounded, varies
from relunet.formats.onnx_moves import MovingOperators, either, fitting, integers
from relunet.formats.onnx_windows import WindowOperators

FLOAT_TYPES = {1: np.float32, 10: np.float16, 11: np.float64}
INTEGER_TYPES: dict[int, Any] = {
    2: np.uint8,
    3: np.int8,
    4: np.uint16,
    5: np.int16,
    6: np.int32,
    7: np.int64,
    9: np.bool_,
}
FLOAT, DOUBLE, FLOAT16, BFLOAT16, INT64, BOOL = 1, 11, 10, 16, 7, 9

_LEAK = float(np.float32(0.01))


def _whole(*tensors: Tensor) -> bool:
    return all(tensor.dtype.kind in "iu" for tensor in tensors)


def stored(x: Tensor, code: int) -> Tensor:
    """An operator's exact result. If it is constant, it is brought into its element type, as a runtime does."""
    if x.dtype != object or varies(x):
        return x
    if code == BOOL:
        return np.array([bool(number(entry)) for entry in x.flat], bool).reshape(x.shape)
    if code in INTEGER_TYPES:
        values, limits = list(map(number, x.flat)), np.iinfo(INTEGER_TYPES[code])
        if not all(value.q == 1 and limits.min <= value <= limits.max for value in values):
            raise FormatError("its result does not fit its integer type")
        return np.array([int(value.p) for value in values], INTEGER_TYPES[code]).reshape(x.shape)
    result: Tensor = rounded(x, FLOAT_TYPES.get(code, np.float32)).astype(FLOAT_TYPES.get(code, np.float32))
    if code in (FLOAT16, BFLOAT16) and list(map(number, _cast(result, code).flat)) != list(map(number, x.flat)):
        raise FormatError("it computes a constant that 16 bits cannot hold, and runtimes differ in when they round it")
    return result


def _cast(x: Tensor, to: int) -> Tensor:
    """A constant in another element type. Where runtimes differ, it is refused."""
    if to in INTEGER_TYPES:
        result: Tensor = x.astype(INTEGER_TYPES[to])
        if to != BOOL and result.tolist() != (np.trunc(x) if x.dtype.kind == "f" else x).tolist():
            raise FormatError("a constant does not fit the integer type that it is cast to")
        return result
    result = x.astype(FLOAT_TYPES.get(to, np.float32))
    if to == BFLOAT16 and ((result.view(np.uint32) & 0xFFFF).any() or (result != x).any()):
        raise FormatError("it rounds a constant to bfloat16, and runtimes differ in how they do that")
    if to == FLOAT16 and not np.array_equal(result, x.astype(np.float32).astype(np.float16), equal_nan=True):
        raise FormatError("it rounds a constant to float16, and runtimes differ in how they round this one")
    return result


class Operators(MovingOperators, WindowOperators):
    """They compute exactly. The reader passes each result to `stored`."""

    def Gemm(
        self,
        a: Tensor,
        b: Tensor,
        c: Tensor | None = None,
        /,
        *,
        alpha: float = 1.0,
        beta: float = 1.0,
        transA: int = 0,
        transB: int = 0,
        broadcast: int = 1,
    ) -> Tensor:
        if a.ndim != 2 or b.ndim != 2:
            raise FormatError(f"it needs two matrices, and has shapes {a.shape} and {b.shape}")
        graph = self._graph
        product = graph.matmul(a.T if transA else a, b.T if transB else b)
        product = product if alpha == 1 else graph.multiply(alpha, product)
        return product if c is None else graph.add(product, graph.multiply(beta, np.broadcast_to(c, product.shape)))

    def MatMul(self, a: Tensor, b: Tensor, /) -> Tensor:
        return self._graph.matmul(a, b)

    def Add(self, a: Tensor, b: Tensor, /, *, broadcast: int = 1) -> Tensor:
        return self._graph.add(a, b)

    def Sub(self, a: Tensor, b: Tensor, /, *, broadcast: int = 1) -> Tensor:
        return self._graph.add(a, b, -1)

    def Mul(self, a: Tensor, b: Tensor, /, *, broadcast: int = 1) -> Tensor:
        return self._graph.multiply(a, b)

    def Div(self, a: Tensor, b: Tensor, /, *, broadcast: int = 1) -> Tensor:
        """A quotient of integers is rounded towards zero."""
        bounded(np.broadcast_shapes(a.shape, b.shape))
        return self._graph.divide(self.Sub(a, np.fmod(a, b)) if _whole(a, b) else a, b)

    def Neg(self, x: Tensor, /) -> Tensor:
        return self._graph.multiply(-1, x)

    def Sum(self, first: Tensor, /, *rest: Tensor) -> Tensor:
        return reduce(self.Add, rest, first)

    def Mean(self, first: Tensor, /, *rest: Tensor) -> Tensor:
        return self._graph.divide(self.Sum(first, *rest), 1 + len(rest))

    def Relu(self, x: Tensor, /) -> Tensor:
        return self._graph.relu(x)

    def LeakyRelu(self, x: Tensor, /, *, alpha: float = _LEAK) -> Tensor:
        return self._graph.leaky(x, alpha)

    def PRelu(self, x: Tensor, slope: Tensor, /) -> Tensor:
        return self._graph.leaky(x, np.broadcast_to(slope, x.shape))

    def Abs(self, x: Tensor, /) -> Tensor:
        return self._graph.leaky(x, -1)

    def Clip(
        self,
        x: Tensor,
        low: Tensor | None = None,
        high: Tensor | None = None,
        /,
        *,
        min: float | None = None,
        max: float | None = None,
    ) -> Tensor:
        return self._graph.clip(x, min if low is None else low, max if high is None else high)

    def HardSigmoid(self, x: Tensor, /, *, alpha: float = float(np.float32(0.2)), beta: float = 0.5) -> Tensor:
        return self._graph.clip(self._graph.add(self._graph.multiply(alpha, x), beta), 0, 1)

    def Shrink(self, x: Tensor, /, *, bias: float = 0.0, lambd: float = 0.5) -> Tensor:
        if bias != lambd or lambd < 0:
            raise FormatError("it is continuous only if its bias equals its lambd")
        return self.Sub(self.Relu(self._graph.add(x, -lambd)), self.Relu(self._graph.add(-lambd, x, -1)))

    def Max(self, first: Tensor, /, *rest: Tensor) -> Tensor:
        return reduce(lambda a, b: self._graph.extreme(a, b, 1), rest, first)

    def Min(self, first: Tensor, /, *rest: Tensor) -> Tensor:
        return reduce(lambda a, b: self._graph.extreme(a, b, -1), rest, first)

    def _reduced(
        self,
        how: Any,
        last: Any,
        x: Tensor,
        given: Tensor | None = None,
        /,
        *,
        axes: Any = None,
        keepdims: int = 1,
        noop_with_empty_axes: int = 0,
    ) -> Tensor:
        chosen = either(given, axes) or None
        return x if chosen is None and noop_with_empty_axes else np.asarray(how(x, chosen, bool(keepdims), last))

    def ReduceSum(self, /, *inputs: Any, **attributes: Any) -> Tensor:
        return self._reduced(self._graph.total, False, *inputs, **attributes)

    def ReduceMean(self, /, *inputs: Any, **attributes: Any) -> Tensor:
        return self._reduced(self._graph.total, True, *inputs, **attributes)

    def ReduceMax(self, /, *inputs: Any, **attributes: Any) -> Tensor:
        return self._reduced(self._graph.extremes, 1, *inputs, **attributes)

    def ReduceMin(self, /, *inputs: Any, **attributes: Any) -> Tensor:
        return self._reduced(self._graph.extremes, -1, *inputs, **attributes)

    def CumSum(self, x: Tensor, axis: Tensor, /, *, exclusive: int = 0, reverse: int = 0) -> Tensor:
        (chosen,) = integers(axis)
        return self._graph.running_sums(x, chosen, exclusive=bool(exclusive), backwards=bool(reverse))

    def Einsum(self, *factors: Tensor, equation: bytes) -> Tensor:
        """Two factors are a batch of matrix products. A single one is multiplied by 1."""
        match = re.fullmatch(r"([a-zA-Z]*)(?:,([a-zA-Z]*))?->([a-zA-Z]*)", equation.decode().replace(" ", ""))
        if not match or len(factors) != 1 + (match[2] is not None) or any(len({*s}) < len(s) for s in match.groups("")):
            raise FormatError("it is read for one or two factors and a stated result, without ... or a repeated index")
        (a, b), (left, right, result) = (*factors, np.ones(()))[:2], match.groups("")
        pairs = {*zip(left, a.shape, strict=True), *zip(right, b.shape, strict=True)}
        if len(sizes := dict(pairs)) < len(pairs):
            raise FormatError("one of its indices has two sizes")
        batch = [i for i in result if i in left and i in right]
        rows, columns = ([i for i in result if i not in other] for other in (right, left))
        summed = sorted(sizes.keys() - {*result})

        def grouped(x: Tensor, own: str, *groups: list[str]) -> Tensor:
            order = [i for group in groups for i in group]
            x = x.transpose([own.index(i) for i in order if i in own])
            x = x.reshape([sizes[i] if i in own else 1 for i in order])
            x = np.broadcast_to(x, fitting([sizes[i] for i in order], x))
            return x.reshape([math.prod(sizes[i] for i in group) for group in groups])

        product = self._graph.matmul(grouped(a, left, batch, rows, summed), grouped(b, right, batch, summed, columns))
        order = batch + rows + columns
        return product.reshape([sizes[i] for i in order]).transpose([order.index(i) for i in result])

    def Identity(self, x: Tensor, /) -> Tensor:
        return x

    def Dropout(
        self,
        x: Tensor,
        _ratio: Any = None,
        training: Tensor | None = None,
        /,
        *,
        ratio: float = 0.5,
        seed: int = 0,
        is_test: int = 1,
    ) -> Tensor:
        if not is_test or (training is not None and training.any()):
            raise FormatError("it is in training mode: call model.eval() before the export")
        return x

    def Cast(self, x: Tensor, /, *, to: int, saturate: int = 1, round_mode: bytes = b"up") -> Tensor:
        """Over the real numbers a cast between floating-point types changes nothing, but a constant is rounded."""
        if to not in (*FLOAT_TYPES, BFLOAT16, *INTEGER_TYPES):
            raise FormatError(f"it casts to the element type {to}, which is not read")
        if x.dtype != object:
            return _cast(x, to)
        if to in INTEGER_TYPES:
            raise FormatError("it casts a computed value to a type that is not floating point, which is not continuous")
        entries = rounded(x, np.float64)
        constant = np.array([isinstance(entry, float) for entry in entries.flat]).reshape(x.shape)
        entries[constant] = _cast(entries[constant].astype(np.float64), to).tolist()
        return entries

    def Constant(
        self,
        /,
        *,
        value: Any = None,
        value_float: Any = None,
        value_floats: Any = None,
        value_int: Any = None,
        value_ints: Any = None,
    ) -> Tensor:
        (given,) = (v for v in (value, value_float, value_floats, value_int, value_ints) if v is not None)
        whole = value_int is not None or value_ints is not None
        return np.asarray(given, dtype=None if value is not None else np.int64 if whole else np.float32)

    def ConstantOfShape(self, shape: Tensor, /, *, value: Tensor | None = None) -> Tensor:
        return self.Expand(np.zeros((), np.float32) if value is None else value.reshape(()), shape)

    def Range(self, start: Tensor, limit: Tensor, step: Tensor, /) -> Tensor:
        first, end, stride = (number(x.item()) for x in (start, limit, step))
        if any(n.q != 1 or (abs(n) > 2**23 and not _whole(start)) for n in (first, end, stride)):
            raise FormatError("it is read for whole numbers only, since runtimes round the others differently")
        values = range(int(first.p), int(end.p), int(stride.p))
        return np.fromiter(values, start.dtype, bounded([len(values)])[0])

    def Shape(self, x: Tensor, /, *, start: int = 0, end: int | None = None) -> Tensor:
        return np.array(x.shape[start:end], dtype=np.int64)

    def Size(self, x: Tensor, /) -> Tensor:
        return np.array(x.size)


def final_clip(x: Tensor, low: Any = None, high: Any = None, /, *, min: Any = None, max: Any = None) -> Any:
    """The ends of a Clip at the end of a model, if they can be a network's own clip."""
    if (min, max) != (None, None) and not (low is None and high is None):
        raise FormatError("it has its ends both as inputs and as attributes")
    ends = [np.asarray(-np.inf if min is None else min) if low is None else low]
    ends += [np.asarray(np.inf if max is None else max) if high is None else high]
    plain = (
        varies(x) and all(end.dtype.kind == "f" and end.size == 1 for end in ends) and ends[0].item() < ends[1].item()
    )
    return [end.item() for end in ends] if plain else None
