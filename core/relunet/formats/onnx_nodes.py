"""The structure of an ONNX model: its local functions, the nodes that its outputs need, and a classifier's logits."""

from collections.abc import Iterable, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any

from relunet.errors import FormatError
from relunet.formats import onnx_ml

STANDARD = ("", "ai.onnx")
LOGITS = "logits"
MAX_INLINED_BYTES, MAX_CALL_DEPTH = 2**26, 64

_HEADS = ("Softmax", "LogSoftmax", "ReduceLogSumExp", "Sigmoid", "ArgMax")
_LAYERS = ("Gemm", "MatMul", "Einsum", "Conv", "ConvTranspose", "LinearRegressor")
_WEIGHING = ("Add", "Sum", "Mean", "Mul", "Div", "ReduceSum", "ReduceMean", "BatchNormalization")
"""A Softmax or Sigmoid whose result goes through one of these is a gate or a part, and does not tell the class."""


def _within(nodes: Iterable[Any]) -> Iterator[Any]:
    """These nodes, and those of their subgraphs."""
    for node in nodes:
        yield node
        for attribute in node.attribute:
            for graph in (attribute.g, *attribute.graphs):
                yield from _within(graph.node)


def used_by(node: Any) -> set[str]:
    """The names that a node reads, itself or in a subgraph."""
    inner = [*_within([node])]
    results = (output.name for each in inner for attribute in each.attribute for output in attribute.g.output)
    return {*(name for each in inner for name in each.input), *results} - {""}


def needed(nodes: Sequence[Any], outputs: Iterable[str]) -> list[tuple[int, Any]]:
    """The nodes on which these values depend, in their order and with their numbers."""
    wanted, found = {*outputs}, []
    for k, node in reversed([*enumerate(nodes)]):
        if wanted.intersection(node.output):
            wanted |= used_by(node)
            found.append((k, node))
    return found[::-1]


def before_a_layer(nodes: Sequence[Any]) -> set[str]:
    """The values on which the input of a dense or convolutional layer depends."""
    inputs = [name for node in nodes if node.op_type in _LAYERS for name in node.input]
    return {name for _, node in needed(nodes, inputs) for name in node.output}


def logits(graph: Any) -> str:
    """The value behind the last layer that the model turns into probabilities or into a class."""
    nodes = [node for _, node in needed(graph.node, (output.name for output in graph.output))]
    inner, reached, found = before_a_layer(nodes), {value.name for value in graph.input}, set[str]()
    reached -= {tensor.name for tensor in graph.initializer}
    behind: set[str] = set()
    for node in nodes:
        if behind.intersection(node.input):
            if node.op_type in _WEIGHING:
                raise FormatError(
                    f"{LOGITS!r} stands for the input of a final Softmax, Sigmoid or ArgMax, but the model goes on "
                    f"with {node.op_type}. Name the value that you mean, such as {min(found)!r:.200}"
                )
            behind.update(node.output)
        elif reached.intersection(node.input):
            if node.op_type in _HEADS and node.domain in STANDARD and not inner.intersection(node.output):
                found.add(node.input[0])
                behind.update(node.output)
            reached.update(node.output)
    if len(found) != 1:
        names = f"{sorted(found)!s:.200}" if found else "none"
        raise FormatError(f"{LOGITS!r} stands for the input of one final Softmax, Sigmoid or ArgMax; found {names}")
    return found.pop()


def inlined(model: Any) -> Any:
    """The model with each call of a local function replaced by its body."""
    functions = {(f.domain, f.name, f.overload): f for f in model.functions}
    if any(domain in (*STANDARD, onnx_ml.DOMAIN) for domain, _, _ in functions):
        raise FormatError("the model defines operators of its own in a standard domain")
    if len(functions) < len(model.functions):
        raise FormatError("the model defines a function twice")
    _check_size(model, functions)
    import onnx
    from onnx.inliner import inline_local_functions

    model = onnx.ModelProto.FromString(model.SerializeToString())
    versions = {opset.domain: opset.version for opset in model.opset_import}
    for function in model.functions:
        for opset in function.opset_import:
            if opset.domain not in versions:
                model.opset_import.append(opset)
            if versions.setdefault(opset.domain, opset.version) != opset.version:
                raise FormatError(f"the function {function.name!r:.80} has another opset than the model")
    _state_defaults(model)
    try:
        return inline_local_functions(model)
    except Exception as error:
        raise FormatError(f"the model's functions cannot be inlined ({error!s:.200})") from None


def _state_defaults(model: Any) -> None:
    """The inliner drops an attribute that a call leaves out, even if the function has a default for it."""
    functions = {(f.domain, f.name, f.overload): f for f in model.functions}
    passed_on = {
        key: {a.ref_attr_name for node in _within(f.node) if _callee(node) in functions for a in node.attribute} - {""}
        for key, f in functions.items()
    }
    for node in [*_within(node for body in (model.graph, *model.functions) for node in body.node)]:
        if function := functions.get(_callee(node)):
            given = {attribute.name for attribute in node.attribute}
            node.attribute.extend(default for default in function.attribute_proto if default.name not in given)
            if missing := passed_on[_callee(node)] - {attribute.name for attribute in node.attribute}:
                raise FormatError(f"a call of {node.op_type!r:.80} gives no value for {min(missing)!r:.40}")


def _callee(node: Any) -> tuple[str, str, str]:
    return node.domain, node.op_type, node.overload


def _check_size(model: Any, functions: dict[Any, Any]) -> None:
    """Functions that call each other twice double the model with each level, and a cycle of them never ends."""

    def calls(nodes: Any) -> list[Any]:
        return [key for node in _within(nodes) if (key := _callee(node)) in functions]

    callees = {key: calls(function.node) for key, function in functions.items()}
    sizes, depths = dict[Any, int](), dict[Any, int]()
    try:
        for key in TopologicalSorter(callees).static_order():
            sizes[key] = functions[key].ByteSize() + sum(sizes[callee] for callee in callees[key])
            depths[key] = 1 + max((depths[callee] for callee in callees[key]), default=0)
            if depths[key] > MAX_CALL_DEPTH:
                raise FormatError(f"the model's functions are nested more than {MAX_CALL_DEPTH} deep")
    except CycleError:
        raise FormatError("a function of the model calls itself") from None
    if sum(sizes[key] for key in calls(model.graph.node)) > MAX_INLINED_BYTES:
        raise FormatError(f"the model's functions would take more than {MAX_INLINED_BYTES:,} bytes once inlined")
