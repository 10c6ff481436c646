"""Networks as torch modules and ONNX models, which hold floats."""

import warnings
from typing import Any

import numpy as np
from flint import fmpq

from relunet.errors import NetworkError, RoundingWarning
from relunet.formats.graph import MAX_ENTRIES, Tensor, bounded, number
from relunet.network import Network

DTYPES = ("float32", "float64")
OPSET, IR_VERSION = 13, 7


def _rounded(network: Network, dtype: Any) -> tuple[list[tuple[Tensor, Tensor]], list[Any]]:
    """The dense matrices and biases, and the ends of the clip, with one warning if any of them is rounded."""
    if (name := str(dtype).removeprefix("torch.")) not in DTYPES:
        raise NetworkError(f"dtype is {' or '.join(DTYPES)}, got {dtype!r:.60}")
    kind, errors = np.dtype(name).type, []
    largest = number(float(np.finfo(name).max))

    def near(x: fmpq) -> Any:
        if abs(x) > largest:
            raise NetworkError(f"a weight is too large for {name}")
        value = kind(int(x.p) / int(x.q))
        if error := abs(number(float(value)) - x):
            errors.append(error)
        return value

    layers = []
    for layer in network.rational_layers():
        weight, bias = np.zeros(bounded(layer.shape, MAX_ENTRIES), name), np.zeros(layer.shape[0], name)
        for i, (row, shift) in enumerate(layer.neurons()):
            weight[i, [j for j, _ in row]], bias[i] = [near(w) for _, w in row], near(shift)
        layers.append((weight, bias))
    clip = [None if end is None else near(end) for end in network.clip or ()]
    if errors:
        warnings.warn(
            f"{len(errors):,} of the network's numbers were rounded to {name}, by at most {float(max(errors)):.2g}: "
            "a verdict on the exact network does not carry over",
            RoundingWarning,
            stacklevel=3,
        )
    return layers, clip


def to_torch(network: Network, dtype: Any = "float32") -> Any:
    """A `torch.nn.Sequential` of Linear and ReLU, and Hardtanh for a clip. It warns if it must round."""
    import torch

    layers, clip = _rounded(network, dtype)
    modules: list[Any] = []
    for weight, bias in layers:
        linear = torch.nn.Linear(weight.shape[1], weight.shape[0], device="meta")
        linear.weight, linear.bias = (torch.nn.Parameter(torch.from_numpy(array)) for array in (weight, bias))
        modules += [linear, torch.nn.ReLU()]
    low, high = (
        side * np.inf if end is None else float(end) for side, end in zip((-1, 1), clip or (None, None), strict=True)
    )
    if low >= high:
        raise NetworkError("the two ends of the clip round to one number")
    return torch.nn.Sequential(*modules[:-1], *([torch.nn.Hardtanh(low, high)] if clip else []))


def to_onnx(network: Network, dtype: Any = "float32") -> Any:
    """An `onnx.ModelProto` of Gemm and Relu, and Clip for a clip, from X to Y. It warns if it must round."""
    from onnx import helper, numpy_helper

    layers, clip = _rounded(network, dtype)
    steps: list[tuple[str, dict[str, Any], dict[str, Any]]] = []
    for k, (weight, bias) in enumerate(layers, start=1):
        steps += [("Gemm", {f"W{k}": weight, f"B{k}": bias}, {"transB": 1}), ("Relu", {}, {})]
    steps[-1:] = [("Clip", dict(zip(("low", "high"), clip, strict=True)), {})] if clip else []
    names = ["X", *(f"value{k}" for k in range(1, len(steps))), "Y"]
    nodes, tensors = [], []
    for k, (op, constants, attributes) in enumerate(steps):
        inputs = [names[k], *("" if array is None else name for name, array in constants.items())]
        nodes.append(helper.make_node(op, inputs, [names[k + 1]], f"{op}{k}", **attributes))
        tensors += [numpy_helper.from_array(np.asarray(a), name) for name, a in constants.items() if a is not None]
    kind = tensors[0].data_type
    ends = [
        helper.make_tensor_value_info(name, kind, ["batch", size])
        for name, size in (("X", network.inputs), ("Y", network.outputs))
    ]
    graph = helper.make_graph(nodes, "network", ends[:1], ends[1:], tensors)
    return helper.make_model(
        graph, producer_name="relucheck", ir_version=IR_VERSION, opset_imports=[helper.make_opsetid("", OPSET)]
    )
