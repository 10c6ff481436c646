"""The ONNX operators that compare and choose, and the arithmetic on what they give."""

from typing import Any

from relunet.errors import FormatError
from relunet.formats.cases import by_sign, in_each_case
from relunet.formats.graph import Graph, Tensor

_TRUE_AT = {
    "Less": (1, 0, 0),
    "LessOrEqual": (1, 1, 0),
    "Equal": (0, 1, 0),
    "GreaterOrEqual": (0, 1, 1),
    "Greater": (0, 0, 1),
}
"""By the sign of the difference of the two sides."""
TESTS = {*_TRUE_AT, "Sign"}


def with_cases(graph: Graph, op: str, inputs: list[Tensor]) -> Tensor | None:
    """The result of an operator without attributes, or None if it cannot be followed through cases."""

    def minus(a: Any, b: Any) -> Tensor:
        return graph.add(a, b, -1)

    match op, inputs:
        case _, [a, b] if op in _TRUE_AT:
            return by_sign(in_each_case(minus, a, b), _TRUE_AT[op])
        case "Sign", [x]:
            return by_sign(x, (-1, 0, 1))
        case "Where", [_, _, _]:
            return in_each_case(lambda chosen, a, b: a if chosen.constant else b, *inputs)
        case "Not", [x]:
            return in_each_case(minus, 1, x)
        case "Or", [_, _]:
            return in_each_case(lambda a, b: int(bool(a.constant or b.constant)), *inputs)
        case "Neg", [x]:
            return in_each_case(minus, 0, x)
        case "Identity", [x]:
            return x
        case "Add" | "Sub" | "Mul" | "And" | "Div", [_, _]:
            functions = {"Add": graph.add, "Sub": minus, "Div": graph.divide}
            return in_each_case(functions.get(op, graph.multiply), *inputs)
    return None


def jump(source: str) -> FormatError:
    return FormatError(f"it uses a choice by {source}, which is not continuous in the input, or cannot be seen to be")
