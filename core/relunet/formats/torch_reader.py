"""Reading a torch module: its own `forward` runs on a stand-in for the input, so skips and hooks need no care."""

import math
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np
import torch

from relunet.errors import FormatError, NetworkError
from relunet.formats.graph import Graph, Tensor, number
from relunet.network import Network


class _Functions:
    """The functions of torch that are read, by name, on arrays. A Python number counts as its value in `dtype`."""

    def __init__(self, dtype: torch.dtype) -> None:
        self._graph, self._dtype = Graph(), dtype
        self._clipped: tuple[Tensor, Tensor, tuple[float, float]] | None = None
        """The result of the last call if it was a clip, what it clipped, and its ends."""

    def _scalar(self, value: Any) -> Any:
        return torch.tensor(value, dtype=self._dtype).item() if isinstance(value, int | float) else value

    def linear(self, input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
        product = self._graph.matmul(input, weight.T)
        return product if bias is None else self._graph.add(product, bias)

    def matmul(self, input: Tensor, other: Tensor) -> Tensor:
        return self._graph.matmul(input, other)

    mm = mv = matmul

    def addmm(self, input: Tensor, mat1: Tensor, mat2: Tensor, *, beta: Any = 1, alpha: Any = 1) -> Tensor:
        return self.add(self.mul(input, beta), self.matmul(mat1, mat2), alpha=alpha)

    def add(self, input: Any, other: Any, *, alpha: Any = 1) -> Tensor:
        return self._graph.add(self._scalar(input), self.mul(other, alpha))

    def sub(self, input: Any, other: Any, *, alpha: Any = 1) -> Tensor:
        return self.add(input, other, alpha=-alpha)

    def rsub(self, input: Any, other: Any) -> Tensor:
        return self.sub(other, input)

    def mul(self, input: Any, other: Any) -> Tensor:
        return self._graph.multiply(self._scalar(input), self._scalar(other))

    def div(self, input: Any, other: Any) -> Tensor:
        return self._graph.divide(self._scalar(input), self._scalar(other))

    truediv = div

    def neg(self, input: Tensor) -> Tensor:
        return self.mul(input, -1)

    def relu(self, input: Tensor) -> Tensor:
        return self._graph.relu(input)

    def leaky_relu(self, input: Tensor, negative_slope: float = 0.01) -> Tensor:
        return self._graph.leaky(input, self._scalar(negative_slope))

    def prelu(self, input: Tensor, weight: Tensor) -> Tensor:
        return self._graph.leaky(input, weight.reshape([-1] + [1] * (input.ndim - 2)))

    def abs(self, input: Tensor) -> Tensor:
        return self._graph.leaky(input, -1)

    def clamp(self, input: Tensor, min: Any = None, max: Any = None) -> Tensor:
        low, high = self._scalar(-math.inf if min is None else min), self._scalar(math.inf if max is None else max)
        result = self._graph.clip(input, low, high)
        if isinstance(low, float) and isinstance(high, float) and low < high:
            self._clipped = result.copy(), input.copy(), (low, high)
        return result

    clip = clamp_min = clamp

    def clamp_max(self, input: Tensor, max: Any) -> Tensor:
        return self.clamp(input, None, max)

    def hardtanh(self, input: Tensor, min_val: float = -1.0, max_val: float = 1.0) -> Tensor:
        return self.clamp(input, min_val, max_val)

    def relu6(self, input: Tensor) -> Tensor:
        return self.clamp(input, 0, 6)

    def hardsigmoid(self, input: Tensor) -> Tensor:
        return self.div(self.relu6(self.add(input, 3)), 6)

    def softshrink(self, input: Tensor, lambd: float = 0.5) -> Tensor:
        return self.sub(self.relu(self.sub(input, lambd)), self.relu(self.sub(-lambd, input)))

    def maximum(self, input: Tensor, other: Tensor) -> Tensor:
        return self._graph.extreme(input, other, 1)

    def minimum(self, input: Tensor, other: Tensor) -> Tensor:
        return self._graph.extreme(input, other, -1)

    def _reduced(self, how: Any, last: Any, input: Tensor, dim: Any = None, keepdim: bool = False) -> Any:
        return how(input, [dim] if isinstance(dim, int) else dim or None, keepdim, last)

    def sum(self, *args: Any, **options: Any) -> Any:
        return self._reduced(self._graph.total, False, *args, **options)

    def mean(self, *args: Any, **options: Any) -> Any:
        return self._reduced(self._graph.total, True, *args, **options)

    def amax(self, *args: Any, **options: Any) -> Any:
        return self._reduced(self._graph.extremes, 1, *args, **options)

    def amin(self, *args: Any, **options: Any) -> Any:
        return self._reduced(self._graph.extremes, -1, *args, **options)

    def dropout(self, input: Tensor, p: float = 0.5, training: bool = True) -> Tensor:
        if training and p:
            raise FormatError("it is in training mode: call model.eval() first")
        return input

    def batch_norm(self, *args: Any, **options: Any) -> Tensor:
        raise FormatError("its square root has no exact value: fold it in with torch.nn.utils.fuse_linear_bn_eval")


_MOVES = {"view", "reshape", "flatten", "unflatten", "squeeze", "unsqueeze", "transpose", "t", "permute", "getitem"}
_MOVES |= {"cat", "concat", "concatenate", "stack", "split", "chunk", "unbind", "contiguous", "clone", "detach", "flip"}
_MOVES |= {"expand", "repeat", "narrow", "select", "index_select", "float", "double", "size", "dim", "numel"}
"""Functions that only move entries, or read the shape. torch itself runs them, on the entries' numbers."""


class _Trace:
    """A table of forms. A stand-in holds a real tensor of places in it, so views and aliases behave as in torch."""

    def __init__(self, dtype: torch.dtype) -> None:
        self.functions, self.dtype = _Functions(dtype), dtype
        self.table: list[Any] = []
        self.modules: list[str] = []

    def enter(self, array: Tensor) -> "_StandIn":
        self.table += array.reshape(-1).tolist()
        places = torch.arange(len(self.table) - array.size, len(self.table), dtype=torch.float64)
        return _StandIn(self, places.reshape(array.shape))

    def array(self, value: Any) -> Any:
        if isinstance(value, _StandIn):
            entries = [self.table[int(place)] for place in value.places.reshape(-1).tolist()]
            return np.array(entries, dtype=object).reshape(value.places.shape)
        return value.detach().cpu().double().numpy() if isinstance(value, torch.Tensor) else value

    def call(self, name: str, /, *args: Any, **options: Any) -> Any:
        plain = name.strip("_")
        try:
            if plain in _MOVES and (plain == name or name.startswith("__")):
                return self._moved(name, args, options)
            if plain not in vars(_Functions):
                raise FormatError("it is not read: only fully connected, piecewise linear networks are")
            in_place = options.pop("inplace", False) or (name.endswith("_") and not name.startswith("_"))
            arrays = {key: self.array(value) for key, value in options.items()}
            result = self.enter(getattr(self.functions, plain)(*map(self.array, args), **arrays))
            if in_place:
                args[0].places.copy_(result.places)
            return args[0] if in_place or plain == "dropout" else result
        except (ValueError, TypeError, IndexError, AttributeError, RuntimeError) as error:
            raise FormatError(f"{self.modules[-1]} calls {plain}: {error}") from None

    def _moved(self, name: str, args: tuple[Any, ...], options: dict[str, Any]) -> Any:
        def places(value: Any) -> Any:
            if isinstance(value, list | tuple):
                return [places(entry) for entry in value]
            return (value if isinstance(value, _StandIn) else self.enter(self.array(value))).places

        if name in ("float", "double"):
            return args[0]
        function = getattr(torch.Tensor, name, None) or getattr(torch, name)
        result = function(places(args[0]), *args[1:], **options)
        if name in ("size", "dim", "numel"):
            return result
        if any(part.dtype != torch.float64 for part in (result if isinstance(result, tuple) else [result])):
            raise FormatError("it changes the type of the entries")
        return tuple(_StandIn(self, part) for part in result) if isinstance(result, tuple) else _StandIn(self, result)


def _operator(name: str, swapped: bool = False) -> Callable[..., Any]:
    return lambda self, *others: self.trace.call(name, *((*others, self) if swapped else (self, *others)))


class _StandIn:
    """Stands for a tensor that depends on the input."""

    device, is_nested = torch.device("cpu"), False

    def __init__(self, trace: _Trace, places: torch.Tensor) -> None:
        self.trace, self.places = trace, places
        self.shape, self.ndim, self.dtype = places.shape, places.ndim, trace.dtype

    @classmethod
    def __torch_function__(cls, function: Any, types: Any, args: Any = (), options: Any = None) -> Any:
        values = [*args, *(options or {}).values()]
        flat = (x for value in values for x in (value if isinstance(value, list | tuple) else [value]))
        return next(x for x in flat if isinstance(x, cls)).trace.call(function.__name__, *args, **options or {})

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self.trace.call("t", self) if name == "T" else partial(self.trace.call, name, self)

    def __len__(self) -> int:
        return len(self.places)

    def __iter__(self) -> Any:
        return iter(self.unbind())

    __add__, __radd__, __iadd__ = _operator("add"), _operator("add", True), _operator("add_")
    __sub__, __rsub__, __isub__ = _operator("sub"), _operator("sub", True), _operator("sub_")
    __mul__, __rmul__, __imul__ = _operator("mul"), _operator("mul", True), _operator("mul_")
    __truediv__, __rtruediv__, __itruediv__ = _operator("div"), _operator("div", True), _operator("div_")
    __matmul__, __rmatmul__ = _operator("matmul"), _operator("matmul", True)
    __neg__, __abs__, __getitem__ = _operator("neg"), _operator("abs"), _operator("__getitem__")
    __pow__, __setitem__, __bool__, __float__ = map(_operator, ("pow", "setitem", "bool", "item"))
    __lt__ = __le__ = __gt__ = __ge__ = __eq__ = __ne__ = _operator("a comparison")


def from_torch(module: torch.nn.Module, shape: Sequence[int] | None = None) -> Network:
    """The network that a module computes on one input of this shape; by default (1, n), from its first Linear."""
    if not isinstance(module, torch.nn.Module) or isinstance(module, torch.jit.ScriptModule):
        raise NetworkError(f"expected a torch.nn.Module that is not scripted, got {type(module).__name__}")
    if shape is None:
        first = next((part for part in module.modules() if isinstance(part, torch.nn.Linear)), None)
        if first is None:
            raise NetworkError("the module has no Linear to tell the shape of its input: pass shape=(1, n)")
        shape = (1, first.in_features)
    trace = _Trace(next((p.dtype for p in module.parameters()), torch.get_default_dtype()))
    graph = trace.functions._graph
    with ExitStack() as hooks, torch.no_grad():
        for name, part in module.named_modules():
            label = f"module {name!r} ({type(part).__name__})" if name else type(part).__name__
            hooks.enter_context(
                part.register_forward_pre_hook(lambda *_, label=label: trace.modules.append(label), prepend=True)
            )
            hooks.enter_context(part.register_forward_hook(lambda *_: trace.modules.__delitem__(-1)))
        result = module(trace.enter(graph.inputs(shape)))
    parts = result if isinstance(result, tuple | list) else [result]
    if not all(isinstance(part, _StandIn | torch.Tensor) for part in parts):
        raise FormatError(f"the module returns a {type(result).__name__}, and not a tensor")
    outputs = [trace.array(part) for part in parts]
    if (clipped := trace.functions._clipped) and len(outputs) == 1 and list(outputs[0].flat) == list(clipped[0].flat):
        return graph.network([clipped[1]], [None if math.isinf(end) else number(end) for end in clipped[2]])
    return graph.network(outputs)
