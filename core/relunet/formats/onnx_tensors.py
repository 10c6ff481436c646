"""The tensors of an ONNX model: their entries, shapes and element types."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from relunet.errors import FormatError
from relunet.formats.graph import MAX_ENTRIES, Tensor, bounded
from relunet.formats.onnx_operators import BFLOAT16, BOOL, FLOAT, FLOAT_TYPES, INT64, INTEGER_TYPES

REAL_TYPES = (*FLOAT_TYPES, BFLOAT16)


def array_of(tensor: Any, folder: Path | None) -> Tensor:
    """The entries of a `TensorProto`. A file that holds them is looked for in `folder`."""
    name, code = f"the tensor {tensor.name!r:.80}", tensor.data_type
    if code not in (types := FLOAT_TYPES | INTEGER_TYPES | {BFLOAT16: np.uint16}):
        raise FormatError(f"{name} has the element type {code}, which is not read")
    kind, shape = np.dtype(types[code]).newbyteorder("<"), bounded(tensor.dims, MAX_ENTRIES)
    size = math.prod(shape) * kind.itemsize
    if tensor.data_location == tensor.EXTERNAL:
        data = _sidecar(folder, name, {entry.key: entry.value for entry in tensor.external_data}, size)
    elif tensor.HasField("raw_data"):
        data = tensor.raw_data
    else:
        field = {1: tensor.float_data, 11: tensor.double_data, 7: tensor.int64_data}.get(code, tensor.int32_data)
        data = np.array(field).astype("<u2" if kind == np.float16 else kind).tobytes()
    if len(data) != size or min(shape, default=0) < 0:
        raise FormatError(f"{name} of shape {shape} needs {size:,} bytes, and has {len(data):,}: it may be truncated")
    array = np.frombuffer(data, kind).reshape(shape)
    return np.asarray(array.astype(np.uint32) << 16).view(np.float32) if code == BFLOAT16 else array


def _sidecar(folder: Path | None, name: str, where: dict[str, Any], size: int) -> bytes:
    location, offset = str(where.get("location", "")), str(where.get("offset", "0"))
    if folder is None:
        raise FormatError(f"{name} is kept in the file {location!r:.80}: load the model from its path")
    folder = folder.resolve()
    if "\0" in location or not (path := (folder / location).resolve()).is_relative_to(folder):
        raise FormatError(f"{name} is kept in {location!r:.80}, outside the model's folder, which is not allowed")
    if len(location) > 255 or not path.is_file():
        raise FormatError(f"{name} is kept in the file {location!r:.80}, which is missing: copy it beside the model")
    if not (offset.isdecimal() and len(offset) < 16) or str(where.get("length", size)) != str(size):
        raise FormatError(f"{name} has an offset or a length in {location!r:.80} that does not fit its shape")
    with path.open("rb") as file:
        file.seek(int(offset))
        return file.read(max(size, 0))


def attribute_value(attribute: Any, folder: Path | None) -> Any:
    match None if attribute.ref_attr_name else attribute.type:
        case attribute.FLOAT | attribute.INT | attribute.STRING:
            return {attribute.FLOAT: attribute.f, attribute.INT: attribute.i}.get(attribute.type, attribute.s)
        case attribute.FLOATS | attribute.INTS:
            return [*attribute.floats, *attribute.ints]
        case attribute.TENSOR:
            return array_of(attribute.t, folder)
    raise FormatError(f"its attribute {attribute.name!r:.40} is of a kind that is not read")


def input_shape(value: Any) -> list[int]:
    """The shape of an input. A batch size that is not fixed counts as 1."""
    kind, name = value.type.tensor_type, f"the input {value.name!r:.80}"
    if kind.elem_type not in REAL_TYPES or not kind.HasField("shape"):
        raise FormatError(f"{name} is not a floating-point tensor of known shape")
    sizes = [dimension.dim_value for dimension in kind.shape.dim]
    if any(n <= 0 for n in sizes[1:]):
        raise FormatError(f"{name} has a size that is not fixed: only the first, the batch size, may be open")
    return [max(n, 1) for n in sizes]


def result_type(node: Any, types: Mapping[str, int]) -> int:
    """The element type of a node's results, given those of the values so far."""
    match node.op_type:
        case "Shape" | "Size" | "ArgMax" | "ArgMin" | "NonZero":
            return INT64
        case "Equal" | "Less" | "LessOrEqual" | "Greater" | "GreaterOrEqual" | "IsNaN" | "IsInf":
            return BOOL
        case "Scaler" | "LinearRegressor":
            return FLOAT
        case "EyeLike":
            return next((int(a.i) for a in node.attribute if a.name == "dtype"), types[node.input[0]])
        case "Cast":
            return {attribute.name: int(attribute.i) for attribute in node.attribute}["to"]
        case "Constant" | "ConstantOfShape":
            return next((a.t.data_type or (INT64 if "int" in a.name else FLOAT) for a in node.attribute), FLOAT)
    return types[node.input[node.op_type in ("CastLike", "Where")]]
