"""Reading ONNX models. docs/formats.md lists what is read."""

import importlib.util
import math
import sys
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from google.protobuf.message import DecodeError

from relunet.errors import FormatError
from relunet.formats.graph import MAX_ENTRIES, Graph, Tensor, bounded, number
from relunet.formats.onnx_operators import (
    BFLOAT16,
    FLOAT,
    FLOAT_TYPES,
    INT64,
    INTEGER_TYPES,
    Operators,
    final_clip,
    stored,
)
from relunet.network import Network

_STANDARD = ("", "ai.onnx")
LAST_OPSET = 29
"""A later one may give an operator another meaning."""


@cache
def _schema() -> Any:
    """The onnx package's message classes. Importing the package itself takes longer than most proofs."""
    if "onnx" in sys.modules:
        return sys.modules["onnx"]
    package: Any = importlib.util.find_spec("onnx")
    spec: Any = importlib.util.spec_from_file_location(
        "onnx.onnx_ml_pb2", Path(package.origin).with_name("onnx_ml_pb2.py")
    )
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def from_onnx(model: Any, folder: Path | None = None) -> Network:
    """The network in an `onnx.ModelProto` or in its bytes. Weights in sidecar files are looked for in `folder`."""
    if isinstance(model, bytes):
        try:
            model = _schema().ModelProto.FromString(model)
        except DecodeError:
            raise FormatError("this is not an ONNX model, or the file is truncated") from None
    versions = sorted({opset.version for opset in model.opset_import if opset.domain in _STANDARD})
    if not (versions and model.graph.output):
        raise FormatError("this is not a whole ONNX model: it has no outputs or no opset, so it may be truncated")
    if len(versions) > 1 or not 1 <= versions[0] <= LAST_OPSET:
        raise FormatError(f"a model needs one opset from 1 to {LAST_OPSET}, and this one names {versions!s:.80}")
    if any(function.domain in _STANDARD for function in model.functions):
        raise FormatError("the model defines operators of its own in the standard domain")
    return _Reader(model.graph, versions[0], folder).network()


class _Reader:
    def __init__(self, source: Any, opset: int, folder: Path | None) -> None:
        self.source, self.opset, self.folder = source, opset, folder
        self.graph = Graph()
        self.values: dict[str, Tensor] = {}
        self.types: dict[str, int] = {}

    def network(self) -> Network:
        source = self.source
        if source.sparse_initializer:
            raise FormatError("sparse initializers are not read: save the weights as dense tensors")
        for tensor in source.initializer:
            self._define(tensor.name, self._tensor(tensor), tensor.data_type)
        weights = set(self.values)
        for value in source.input:
            if value.name not in weights:  # Old exporters list the weights among the inputs.
                self._define(value.name, self.graph.inputs(_shape(value)), value.type.tensor_type.elem_type)
        outputs, clip = [output.name for output in source.output], None
        for k, node in enumerate(source.node):
            try:
                inputs: list[Any] = [self._value(name) if name else None for name in node.input]
                attributes = {attribute.name: self._attribute(attribute) for attribute in node.attribute}
                if len(attributes) < len(node.attribute):
                    raise FormatError("it has an attribute twice")
                ends = final_clip(*inputs, **attributes) if node.op_type == "Clip" else None
                last = k == len(source.node) - 1 and list(node.output) == outputs and node.domain in _STANDARD
                clip = ends if last else None
                results = inputs[:1] if clip else self._run(node, inputs, attributes)
                for name, result in zip(node.output, results, strict=False):
                    self._define(name, result, self._type(node))
            except (ValueError, TypeError, IndexError, KeyError, AttributeError, ArithmeticError) as error:
                why = (
                    error
                    if isinstance(error, FormatError)
                    else f"its inputs or attributes are not understood ({error})"
                )
                raise FormatError(f"node {node.name or k!r:.80} ({node.op_type!s:.40}): {why}") from None
        ends = clip and [None if math.isinf(end) else number(end) for end in clip]
        return self.graph.network([self._value(name) for name in outputs], ends)

    def _run(self, node: Any, inputs: list[Any], attributes: dict[str, Any]) -> list[Any]:
        op = node.op_type
        if op == "CastLike" and len(inputs) == 2:
            op, inputs, attributes = "Cast", inputs[:1], attributes | {"to": self._type(node)}
        if node.domain not in _STANDARD or not isinstance(op, str) or op.startswith("_") or not hasattr(Operators, op):
            raise FormatError("this operator is not read: only piecewise linear networks are")
        if self.opset < 7 and op in ("PRelu", "Dropout") and not attributes.get("is_test"):
            raise FormatError(f"it had another meaning in opset {self.opset}: export with opset 7 or later")
        if op == "BatchNormalization" and any(node.output[1:]):
            raise FormatError("it is in training mode: call model.eval() before the export")
        if op == "Split":
            attributes.setdefault("num_outputs", len(node.output))
        with np.errstate(all="ignore"):
            result = getattr(Operators(self.graph, self.opset), op)(*inputs, **attributes)
            parts = result if isinstance(result, list) else [result]
            return [stored(np.asarray(part), self._type(node)) for part in parts]

    def _type(self, node: Any) -> int:
        """The element type of a node's results."""
        match node.op_type:
            case "Shape" | "Size":
                return INT64
            case "Cast":
                return next(int(attribute.i) for attribute in node.attribute if attribute.name == "to")
            case "Constant" | "ConstantOfShape":
                return next((a.t.data_type or (INT64 if "int" in a.name else FLOAT) for a in node.attribute), FLOAT)
        return self.types[node.input[node.op_type == "CastLike"]]

    def _define(self, name: str, value: Tensor, code: int) -> None:
        if name in self.values:
            raise FormatError(f"the name {name!r:.80} is given to two values")
        if name:
            self.values[name], self.types[name] = value, code

    def _value(self, name: str) -> Tensor:
        if name not in self.values:
            raise FormatError(f"the value {name!r:.80} is used before it is computed, or is never computed")
        return self.values[name]

    def _attribute(self, attribute: Any) -> Any:
        match None if attribute.ref_attr_name else attribute.type:
            case attribute.FLOAT | attribute.INT | attribute.STRING:
                return {attribute.FLOAT: attribute.f, attribute.INT: attribute.i}.get(attribute.type, attribute.s)
            case attribute.FLOATS | attribute.INTS:
                return [*attribute.floats, *attribute.ints]
            case attribute.TENSOR:
                return self._tensor(attribute.t)
        raise FormatError(f"its attribute {attribute.name!r:.40} is of a kind that is not read")

    def _tensor(self, tensor: Any) -> Tensor:
        name, code = f"the tensor {tensor.name!r:.80}", tensor.data_type
        if code not in (types := FLOAT_TYPES | INTEGER_TYPES | {BFLOAT16: np.uint16}):
            raise FormatError(f"{name} has the element type {code}, which is not read")
        kind, shape = np.dtype(types[code]).newbyteorder("<"), bounded(tensor.dims, MAX_ENTRIES)
        size = math.prod(shape) * kind.itemsize
        if tensor.data_location == tensor.EXTERNAL:
            data = self._sidecar(name, {entry.key: entry.value for entry in tensor.external_data}, size)
        elif tensor.HasField("raw_data"):
            data = tensor.raw_data
        else:
            field = {1: tensor.float_data, 11: tensor.double_data, 7: tensor.int64_data}.get(code, tensor.int32_data)
            data = np.array(field).astype("<u2" if kind == np.float16 else kind).tobytes()
        if len(data) != size or min(shape, default=0) < 0:
            raise FormatError(
                f"{name} of shape {shape} needs {size:,} bytes, and has {len(data):,}: it may be truncated"
            )
        array = np.frombuffer(data, kind).reshape(shape)
        return np.asarray(array.astype(np.uint32) << 16).view(np.float32) if code == BFLOAT16 else array

    def _sidecar(self, name: str, where: dict[str, Any], size: int) -> bytes:
        location, offset = str(where.get("location", "")), str(where.get("offset", "0"))
        if self.folder is None:
            raise FormatError(f"{name} is kept in the file {location!r:.80}: load the model from its path")
        folder = self.folder.resolve()
        if "\0" in location or not (path := (folder / location).resolve()).is_relative_to(folder):
            raise FormatError(f"{name} is kept in {location!r:.80}, outside the model's folder, which is not allowed")
        if len(location) > 255 or not path.is_file():
            raise FormatError(
                f"{name} is kept in the file {location!r:.80}, which is missing: copy it beside the model"
            )
        if not (offset.isdecimal() and len(offset) < 16) or str(where.get("length", size)) != str(size):
            raise FormatError(f"{name} has an offset or a length in {location!r:.80} that does not fit its shape")
        with path.open("rb") as file:
            file.seek(int(offset))
            return file.read(max(size, 0))


def _shape(value: Any) -> list[int]:
    """The shape of an input. A batch size that is not fixed counts as 1."""
    kind, name = value.type.tensor_type, f"the input {value.name!r:.80}"
    if kind.elem_type not in (*FLOAT_TYPES, BFLOAT16) or not kind.HasField("shape"):
        raise FormatError(f"{name} is not a floating-point tensor of known shape")
    sizes = [dimension.dim_value for dimension in kind.shape.dim]
    if any(n <= 0 for n in sizes[1:]):
        raise FormatError(f"{name} has a size that is not fixed: only the first, the batch size, may be open")
    return [max(n, 1) for n in sizes]
