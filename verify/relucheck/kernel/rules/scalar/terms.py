"""Expressions in a proof: a table of nodes `[op, value, argument, ...]`, each argument the number of an earlier row."""

import re
from typing import Any

from relucheck.kernel.choices import rational
from relucheck.kernel.verdicts import Refusal
from relucheck.language.arithmetic import RELATIONS
from relucheck.language.binders import EXISTING
from relucheck.language.expr import FORMULAS, Expr, free_indices, node, num
from relucheck.language.networks import terms
from relucheck.language.operations import OPERATIONS

MAX_HEIGHT = 300
_PLAIN = {"name": str, "flag": bool, "count": int}
_SHAPES = {
    **{op: "t" * operation.arity for op, operation in OPERATIONS.items()},
    **dict.fromkeys([*RELATIONS, "entry"], "tt"),
    **dict.fromkeys(["var", "index", "true", "false", "infinity"], ""),
    **dict.fromkeys(["add", "mul", "max", "min"], "tt+"),
    **dict.fromkeys(["and", "or"], "ff+"),
    **dict.fromkeys(["sum", "prod", "pack", "maximum"], "tr"),
    **dict.fromkeys(["all", "any"], "W[bB]+"),
    **{"ind": "f", "not": "f", "exists": "t", "call": "t+l?", "where": "[tf]f", "range": "t(|[to]{1,2})"},
    **{"series": "tu", "area": "t[rua]", "limit": "t[pP]", "derivative": "tp", "greatest": "w[bB]+"},
    **{"expect": "tb", "surely": "fb", "independent": "t[ru]b", "function": "tb+"},
}
"""The arguments of each operation, as a pattern in the letters of `_letter`."""
_RANGES = {("real",): "b", ("int",): "B", (None, 0): "p", (None, 1): "P", (None, -1): "P", (None, 0, 0): "r"}
_RANGES |= {(None, 0, 1): "u", (None, -1, 0): "a", (None, -1, 1): "a"}
"""By a range's value and its ends, which are 0 if finite."""
_VALUES = {"infinity": (1, -1), "range": (None, "int", "real"), "limit": ("int", "real", "left", "right")}
_TYPES = {"var": str, "call": str, "index": int}
_LETTERS = {"term": "t", "formula": "f", "function": "l", "value": "tl"}


def _letter(expr: Expr) -> str:
    """t for a term, f for a formula, l for a function, o for infinity, w or W for a `where`; or the kind of range."""
    if expr.op == "range":
        ends = (end.value if end.op == "infinity" else 0 for end in expr.args[1:])
        return _RANGES.get((expr.value, *ends), "?") if expr.args[0].op == "index" else "?"
    if expr.op == "where":
        return "W" if expr.args[0].op in FORMULAS else "w"
    return "f" if expr.op in FORMULAS else {"function": "l", "infinity": "o"}.get(expr.op, "t")


def _well_formed(op: str, value: Any, args: tuple[Expr, ...]) -> bool:
    letters, indices = "".join(map(_letter, args)), [arg.args[0] for arg in args if arg.op == "range"]
    return (
        op in _SHAPES
        and re.fullmatch(_SHAPES[op], letters) is not None
        and (type(value) is _TYPES[op] if op in _TYPES else value in _VALUES.get(op, (None,)))
        and len(set(indices)) == len(indices)
        and (op != "call" or ("l" in letters) == (value == terms.PREFIX + "preactivation" and len(args) == 5))
        and (op != "call" or "l" not in letters or len(args[-1].args) == 2)
        and (op != "exists" or args[0].op in EXISTING)
        and (op != "limit" or value != "int" or letters == "tP")
        and all(arg.height <= MAX_HEIGHT for arg in args)
    )


class Table:
    def __init__(self, rows: Any) -> None:
        self.nodes: list[Expr] = []
        for row in _listed(rows):
            if len(_listed(row)) < 2 or not isinstance(row[0], str):
                raise Refusal("a term of the proof is malformed")
            op, value, args = row[0], row[1], tuple(map(self._row, row[2:]))
            if op == "num":
                self.nodes.append(num(rational(value)))
                continue
            if not _well_formed(op, value, args):
                raise Refusal("a term of the proof is malformed")
            self.nodes.append(node(op, args, value))

    def _row(self, number: Any) -> Expr:
        if type(number) is not int or not 0 <= number < len(self.nodes):
            raise Refusal("the proof refers to a term that it does not list")
        return self.nodes[number]

    def arguments(self, kinds: tuple[str, ...], data: Any) -> list[Any]:
        if len(_listed(data)) != len(kinds):
            raise Refusal(f"a step of the proof takes {len(kinds)} arguments")
        return list(map(self._read, kinds, data))

    def _read(self, kind: str, data: Any) -> Any:
        """An argument of a step."""
        if kind.endswith("s"):
            return [self._read(kind[:-1], item) for item in _listed(data)]
        if kind in _PLAIN:
            if type(data) is not _PLAIN[kind]:
                raise Refusal(f"a step of the proof needs a {kind}")
            return data
        expr = self._row(data)
        if not (expr.op == kind or _letter(expr) in _LETTERS.get(kind, "")) or free_indices(expr):
            raise Refusal(f"a step of the proof needs a {kind}")
        return expr


def _listed(data: Any) -> list[Any]:
    if not isinstance(data, list):
        raise Refusal("the proof is malformed: expected a list")
    return data
