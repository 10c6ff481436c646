"""The ONNX operators that onnx's own reference implementation carries out: on constants, and to move entries.

Only listed operators go there. Each of them is deterministic, and does work in proportion to its inputs and its result,
whose size is checked first.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from relunet.errors import FormatError
from relunet.formats.graph import MAX_ENTRIES, MAX_NEURONS, Tensor, bounded
from relunet.formats.onnx_operators import DOUBLE, FLOAT, FLOAT_TYPES, stored

MOVES = {
    **dict.fromkeys(["Tile", "Trilu", "GatherElements", "GatherND", "DepthToSpace", "SpaceToDepth"], (0,)),
    **dict.fromkeys(["ScatterElements", "ScatterND"], (0, 2)),
    "Where": (1, 2),
}
"""Operators that only move entries, with the places of the inputs whose entries they move."""

EXACT = {
    *("Equal", "Less", "LessOrEqual", "Greater", "GreaterOrEqual", "Not", "And", "Or", "Xor", "IsNaN", "IsInf"),
    *("Sign", "Floor", "Ceil", "Round", "Mod", "ArgMax", "ArgMin", "Hardmax", "EyeLike", "NonZero"),
    *("BitwiseAnd", "BitwiseOr", "BitwiseXor", "BitwiseNot"),
}
"""Operators that never round. They are not continuous."""

ROUNDING = {
    *("Exp", "Log", "Sqrt", "Pow", "Reciprocal", "Erf", "Sin", "Cos", "Tan", "Asin", "Acos", "Atan"),
    *("Sinh", "Cosh", "Tanh", "Asinh", "Acosh", "Atanh", "Sigmoid", "Softplus", "Softsign", "Softmax", "LogSoftmax"),
    *("Elu", "Selu", "Gelu", "Mish", "HardSwish"),
    *("ReduceL1", "ReduceL2", "ReduceSumSquare", "ReduceProd", "ReduceLogSum", "ReduceLogSumExp"),
}
"""Operators whose last digits differ between runtimes. They are computed in float64."""

_IEEE = {"Add": np.add, "Sub": np.subtract, "Mul": np.multiply, "Div": np.divide}
"""In float32 and float64 the hardware rounds the exact result once, and is much faster than rationals."""


def folds(node: Any, inputs: list[Any], types: Mapping[str, int]) -> bool:
    """Whether a node of the standard domain is one for `folded`."""
    if any(x is not None and x.dtype == object for x in inputs):
        return False
    if node.op_type in _IEEE:
        return not node.attribute and [types[name] for name in node.input] in ([FLOAT] * 2, [DOUBLE] * 2)
    return node.op_type in EXACT | ROUNDING


def folded(node: Any, inputs: list[Any], opset: int, code: int) -> tuple[Tensor, bool]:
    """The result in this element type, and whether runtimes agree on it. On small whole numbers they do."""
    op = node.op_type
    if op in ("Softmax", "LogSoftmax", "Hardmax") and opset < 13:
        raise FormatError(f"it had another meaning in opset {opset}: export with opset 13 or later")
    if any(attribute.name == "noop_with_empty_axes" and attribute.i for attribute in node.attribute):
        raise FormatError("runtimes differ in what noop_with_empty_axes means for it")
    if op == "Mod" and not inputs[1].all():
        raise FormatError("it divides by zero")
    if op in EXACT - {"IsNaN", "IsInf"} and any(np.isnan(x).any() for x in inputs):
        raise FormatError("one of its constants is NaN")
    with np.errstate(all="ignore"):
        if op in _IEEE:
            bounded(np.broadcast_shapes(*(x.shape for x in inputs)), MAX_ENTRIES)
            return np.asarray(_IEEE[op](*(x.astype(FLOAT_TYPES[code], copy=False) for x in inputs))), True
        if op in EXACT:
            opset = max(opset, 16) if op.endswith("OrEqual") else opset  # Earlier ones have no shape inference.
            return _evaluated(node, inputs, opset, MAX_ENTRIES), True
        data = 1 if op.startswith("Reduce") else len(inputs)
        result = _evaluated(node, [x.astype(np.float64) for x in inputs[:data]] + inputs[data:], opset, MAX_ENTRIES)
        whole = np.array_equal(result, result.round()) and bool((abs(result) <= 2**24).all())
        if code in (FLOAT, DOUBLE):
            return result.astype(FLOAT_TYPES[code]), whole
        return stored(result.reshape(bounded(result.shape)).astype(object), code), whole


def moved(node: Any, inputs: list[Any], opset: int) -> Tensor:
    """The reference moves the entries' numbers, which begin at 1. The number 0 stands for a zero that it fills in."""
    places = MOVES[node.op_type]
    if any(x is not None and x.dtype == object for k, x in enumerate(inputs) if k not in places):
        raise FormatError("its indices depend on the input")
    if any(attribute.name == "reduction" and attribute.s != b"none" for attribute in node.attribute):
        raise FormatError("it is read only without a reduction")
    table, numbered = np.zeros(1, inputs[places[0]].dtype), [*inputs]
    for k in places:
        numbered[k] = np.arange(len(table), len(table) + inputs[k].size).reshape(inputs[k].shape)
        table = np.concatenate([table, inputs[k].ravel()])
    numbers = _evaluated(node, numbered, opset, MAX_NEURONS if table.dtype == object else MAX_ENTRIES)
    if node.op_type.startswith("Scatter") and not np.isin(numbered[2], numbers).all():
        raise FormatError("it writes to one entry twice, and runtimes differ in which value stays")
    return np.asarray(table[numbers], dtype=table.dtype)


def _evaluated(node: Any, inputs: list[Any], opset: int, most: int) -> Tensor:
    """Shape inference checks the node against the operator's definition, and tells the size before any work."""
    if opset < 7:
        raise FormatError(f"it is not read in opset {opset}: export with opset 7 or later")
    import onnx
    from onnx.reference import ReferenceEvaluator

    feeds = {f"x{k}": x for k, x in enumerate(inputs) if x is not None}
    alone = onnx.NodeProto.FromString(node.SerializeToString())
    alone.input[:], alone.output[:] = [f"x{k}" * (x is not None) for k, x in enumerate(inputs)], ["y"]
    alone.domain = ""
    types = {
        name: onnx.helper.make_tensor_type_proto(onnx.helper.np_dtype_to_tensor_dtype(x.dtype), x.shape)
        for name, x in feeds.items()
    }
    small = {name: onnx.numpy_helper.from_array(x) for name, x in feeds.items() if x.size <= 64}
    try:
        schema = onnx.defs.get_schema(node.op_type, opset)
        kind = onnx.shape_inference.infer_node_outputs(schema, alone, types, small)["y"].tensor_type
        shape = [size.dim_value if size.HasField("dim_value") else None for size in kind.shape.dim]
        if node.op_type == "NonZero":
            shape = [inputs[0].ndim, int(np.count_nonzero(inputs[0]))]
        if None in shape or not kind.HasField("shape"):
            raise FormatError("the shape of its result cannot be told in advance")
        expected = bounded(shape, most)  # type: ignore[arg-type]
        (result,) = ReferenceEvaluator(alone, opsets={"": opset}).run(None, feeds)
    except FormatError:
        raise
    except Exception as error:
        raise FormatError(f"onnx cannot carry it out ({error!s:.200})") from None
    if np.shape(result) != expected:
        raise FormatError("onnx disagrees with itself about the shape of its result")
    return np.asarray(result)
