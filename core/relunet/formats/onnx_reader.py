"""Reading ONNX models. docs/formats.md lists what is read."""

import importlib.util
import math
import sys
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from google.protobuf.message import DecodeError

from relunet.errors import FormatError, RoundingWarning
from relunet.formats import onnx_ml, onnx_nodes, onnx_reference
from relunet.formats.cases import branches, continuous
from relunet.formats.graph import Graph, Tensor, number, varies
from relunet.formats.onnx_cases import TESTS, jump, with_cases
from relunet.formats.onnx_nodes import LOGITS, STANDARD
from relunet.formats.onnx_operators import (
    BOOL,
    Operators,
    final_clip,
    stored,
)
from relunet.formats.onnx_tensors import REAL_TYPES, array_of, attribute_value, input_shape, result_type
from relunet.network import Network

LAST_OPSET = 29
"""A later one may give an operator another meaning."""
LARGE_MATRIX = 2**16
"""Those with so many entries are counted first, so that a model that is far too large is refused at once."""


class _NotRead(FormatError):
    """An operator that is not piecewise linear, or not known."""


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


def from_onnx(model: Any, folder: Path | None = None, *, outputs: str | Sequence[str] = ()) -> Network:
    """The network in an `onnx.ModelProto` or in its bytes. Weights in sidecar files are looked for in `folder`.

    `outputs` names values that take the place of the model's outputs. "logits" is the input of a final Softmax.
    """
    if isinstance(model, bytes):
        try:
            model = _schema().ModelProto.FromString(model)
        except DecodeError:
            raise FormatError("this is not an ONNX model, or the file is truncated") from None
    if model.functions:
        model = onnx_nodes.inlined(model)
    versions = sorted({opset.version for opset in model.opset_import if opset.domain in STANDARD})
    if not (versions and model.graph.output):
        raise FormatError("this is not a whole ONNX model: it has no outputs or no opset, so it may be truncated")
    if len(versions) > 1 or not 1 <= versions[0] <= LAST_OPSET:
        raise FormatError(f"a model needs one opset from 1 to {LAST_OPSET}, and this one names {versions!s:.80}")
    names = [_named(model.graph, name) for name in ([outputs] if isinstance(outputs, str) else outputs)]
    return _Reader(model, versions[0], folder).network(names or [output.name for output in model.graph.output])


def _named(source: Any, name: str) -> str:
    """A value of the model. If `logits` is the name of one, it means that one."""
    known = [output for node in source.node for output in node.output if isinstance(output, str) and output]
    if name in known:
        return name
    if name == LOGITS:
        return onnx_nodes.logits(source)
    near = get_close_matches(str(name)[:200], known[-1000:], 3) or known[-5:]
    raise FormatError(f"the model computes no value {name!r:.80}. Some that it does compute are {near!s:.300}")


class _Reader:
    def __init__(self, model: Any, opset: int, folder: Path | None) -> None:
        self.source, self.opset, self.folder = model.graph, opset, folder
        self.ml_opsets = {each.version for each in model.opset_import if each.domain == onnx_ml.DOMAIN}
        self.graph = Graph()
        self.values: dict[str, Tensor] = {}
        self.types: dict[str, int] = {}
        self.choices: dict[str, str] = {}
        """The values that may jump, each with the node that compared."""
        self.inexact: dict[str, set[str]] = {}
        """For each result of a node, the operators behind it whose last digits differ between runtimes."""

    def network(self, outputs: list[str]) -> Network:
        source = self.source
        weights = {tensor.name for tensor in source.initializer}
        for value in source.input:
            if value.name not in weights:  # Old exporters list the weights among the inputs.
                self._define(value.name, self.graph.inputs(input_shape(value)), value.type.tensor_type.elem_type)
        clip = self._compute(source, outputs, whole=True)
        if source_of_jump := next((self.choices[name] for name in outputs if name in self.choices), None):
            raise FormatError(f"the output: {jump(source_of_jump)}")
        ends = clip and [None if math.isinf(end) else number(end) for end in clip]
        network = self.graph.network([self._value(name) for name in outputs], ends)
        if inexact := sorted({op for name in outputs for op in self.inexact.get(name, ())}):
            warnings.warn(
                f"the model computes weights with {', '.join(inexact)}, whose last digits differ between runtimes. "
                "They were computed in float64 and then rounded: verdicts are about the network with these weights",
                RoundingWarning,
                stacklevel=1,
            )
        return network

    def _compute(self, source: Any, outputs: list[str], *, whole: bool) -> Any:
        """Runs the nodes that the outputs need. For the whole model a final Clip is left out, and its ends returned."""
        if source.sparse_initializer:
            raise FormatError("sparse initializers are not read: save the weights as dense tensors")
        made = Counter(name for node in source.node for name in node.output if name)
        made.update([*self.values, *(tensor.name for tensor in source.initializer)])
        if twice := [name for name, count in made.items() if count > 1]:
            raise FormatError(f"the name {twice[0]!r:.80} is given to two values")
        nodes, clip = onnx_nodes.needed(source.node, outputs), None
        weights = {tensor.name: tensor for tensor in source.initializer}

        def load(names: Iterable[str]) -> None:
            for name in sorted({name for name in names if name in weights}):
                tensor = weights.pop(name)
                self._define(name, array_of(tensor, self.folder), tensor.data_type)

        load(outputs)
        trial = Graph()
        for name in (name for _, node in nodes if node.op_type in ("MatMul", "Gemm") for name in node.input[:2]):
            if name in weights and math.prod(weights[name].dims) >= LARGE_MATRIX:
                trial.count(array_of(weights[name], self.folder))
        for k, node in nodes:
            load(onnx_nodes.used_by(node))
            label = f"node {node.name or k!r:.80} ({node.op_type!s:.40})"
            try:
                clip = self._node(node, label, last=whole and k == nodes[-1][0] and list(node.output) == outputs)
            except FormatError as error:
                advice = self._advice(node) if whole and isinstance(error, _NotRead) else ""
                raise FormatError(f"{label}: {error}{advice}") from None
            except (ValueError, TypeError, IndexError, KeyError, AttributeError, ArithmeticError) as error:
                raise FormatError(f"{label}: its inputs or attributes are not understood ({error})") from None
        return clip

    def _advice(self, node: Any) -> str:
        """If the node stands behind the last layer, how to read the model up to it."""
        computed = (name for name in node.input if name in self.inexact)
        name = next((name for name in computed if varies(self.values[name])), None)
        if not name or onnx_nodes.before_a_layer(self.source.node).intersection(node.output):
            return ""
        return f". To read the model up to this node, write {f'FILE#{name}'!r:.200}, or in Python outputs={name!r:.200}"

    def _node(self, node: Any, label: str, *, last: bool) -> Any:
        op = node.op_type if node.domain in STANDARD else None
        inputs: list[Any] = [self._value(name) if name else None for name in node.input]
        if len({attribute.name for attribute in node.attribute}) < len(node.attribute):
            raise FormatError("it has an attribute twice")
        inexact = set[str]().union(*(self.inexact.get(name, ()) for name in node.input if op not in ("Shape", "Size")))
        choice, clip = next((self.choices[name] for name in node.input if name in self.choices), None), None
        if op == "If":
            self._branch(node, *inputs)
            return None
        if choice or (op in TESTS and any(map(varies, inputs))):
            results = [self._with_cases(op, node, inputs, choice or label)]
            if branches(results[0]):
                self.choices[node.output[0]] = choice or label
        elif op in onnx_reference.MOVES:
            results = [stored(onnx_reference.moved(node, inputs, self.opset), self._type(node))]
        elif op and onnx_reference.folds(node, inputs, self.types):
            result, exact = onnx_reference.folded(node, inputs, self.opset, self._type(node))
            results, inexact = [result], inexact if exact else inexact | {op}
        else:
            operator = self._operator(node)
            attributes = {attribute.name: attribute_value(attribute, self.folder) for attribute in node.attribute}
            ends = final_clip(*inputs, **attributes) if op == "Clip" else None
            clip = ends if last else None
            results = inputs[:1] if clip else self._run(operator, node, inputs, attributes)
        discrete = op in onnx_reference.EXACT or self._type(node) not in REAL_TYPES
        if inexact and discrete and results[0].dtype != object:
            raise FormatError(f"its result could change with the last digits of {min(inexact)}, where runtimes differ")
        for name, result in zip(node.output, results, strict=False):
            self._define(name, result, self._type(node))
            self.inexact[name] = inexact
        return clip

    def _branch(self, node: Any, condition: Tensor) -> None:
        """An If is read if its condition is constant, as it is for a question about a shape."""
        graphs = {attribute.name: attribute.g for attribute in node.attribute}
        if any(graph.input for graph in graphs.values()):
            raise FormatError("a branch has inputs of its own")
        if condition.dtype != bool or condition.size != 1 or graphs.keys() != {"then_branch", "else_branch"}:
            raise FormatError("it needs two branches, and a condition that does not depend on the input")
        chosen, outer = graphs["then_branch" if condition.item() else "else_branch"], self.values
        names, self.values = [output.name for output in chosen.output], dict(outer)
        self._compute(chosen, names, whole=False)
        if choice := next((self.choices[name] for name in names if name in self.choices), None):
            raise jump(choice)
        results = [(self._value(name), self.types[name], self.inexact.get(name, set())) for name in names]
        self.values, self.choices = outer, {name: self.choices[name] for name in self.choices.keys() & outer.keys()}
        for name, (value, code, inexact) in zip(node.output, results, strict=True):
            self._define(name, value, code)
            self.inexact[name] = inexact

    def _with_cases(self, op: str | None, node: Any, inputs: list[Any], choice: str) -> Tensor:
        if op in ("Cast", "CastLike") and self.types[node.input[0]] == BOOL and self._type(node) in REAL_TYPES:
            return np.asarray(inputs[0])
        result = None if node.attribute else with_cases(self.graph, op or "", inputs)
        if result is None or self._type(node) not in (*REAL_TYPES, BOOL):
            raise jump(choice)
        if self._type(node) != BOOL:
            result = continuous(self.graph, result)
        return result if branches(result) else stored(result, self._type(node))

    def _operator(self, node: Any) -> Any:
        op = "Cast" if node.op_type == "CastLike" else node.op_type
        table: object = None
        if node.domain in STANDARD:
            table = Operators(self.graph, self.opset)
        elif node.domain == onnx_ml.DOMAIN and 1 <= max(self.ml_opsets, default=0) <= onnx_ml.LAST_OPSET:
            table = onnx_ml.Operators(self.graph)
        if not isinstance(op, str) or op.startswith("_") or not hasattr(table, op):
            raise _NotRead("this operator is not read: only piecewise linear networks are")
        return getattr(table, op)

    def _run(self, operator: Any, node: Any, inputs: list[Any], attributes: dict[str, Any]) -> list[Any]:
        op = node.op_type
        if op == "CastLike" and len(inputs) == 2:
            inputs, attributes = inputs[:1], attributes | {"to": self._type(node)}
        if self.opset < 7 and op in ("PRelu", "Dropout") and not attributes.get("is_test"):
            raise FormatError(f"it had another meaning in opset {self.opset}: export with opset 7 or later")
        if op == "BatchNormalization" and any(node.output[1:]):
            raise FormatError("it is in training mode: call model.eval() before the export")
        if op == "Split":
            attributes.setdefault("num_outputs", len(node.output))
        with np.errstate(all="ignore"):
            result = operator(*inputs, **attributes)
            parts = result if isinstance(result, list) else [result]
            return [stored(np.asarray(part), self._type(node)) for part in parts]

    def _type(self, node: Any) -> int:
        return result_type(node, self.types)

    def _define(self, name: str, value: Tensor, code: int) -> None:
        if name in self.values:
            raise FormatError(f"the name {name!r:.80} is given to two values")
        if name:
            self.values[name], self.types[name] = value, code

    def _value(self, name: str) -> Tensor:
        if name not in self.values:
            raise FormatError(f"the value {name!r:.80} is used before it is computed, or is never computed")
        return self.values[name]
