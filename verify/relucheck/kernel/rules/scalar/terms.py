"""Expressions in a proof: a table of nodes `[op, value, argument, ...]`, each argument the number of an earlier row."""

from typing import Any

from relucheck.kernel.choices import rational
from relucheck.kernel.verdicts import Refusal
from relucheck.language.arithmetic import RELATIONS
from relucheck.language.expr import FORMULAS, Expr, free_indices, node, num
from relucheck.language.operations import OPERATIONS

MAX_HEIGHT = 300
_PLAIN = {"name": str, "flag": bool, "count": int}
_SHAPES = {
    **{op: ("term",) * operation.arity for op, operation in OPERATIONS.items()},
    **dict.fromkeys(RELATIONS, ("term", "term")),
    **dict.fromkeys(["var", "index", "true", "false"], ()),
    **{"ind": ("formula",), "not": ("formula",), "range": ("index", "term", "term")},
    **{"sum": ("term", "range"), "prod": ("term", "range")},
}
_MANY = {**dict.fromkeys(["add", "mul", "max", "min"], "term"), "and": "formula", "or": "formula"}
_VALUES = {"var": str, "index": int}


def _is(expr: Expr, kind: str) -> bool:
    sort = "formula" if expr.op in FORMULAS else "range" if expr.op == "range" else "term"
    return kind in (sort, expr.op)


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
            shape = (_MANY[op],) * max(len(args), 2) if op in _MANY else _SHAPES.get(op)
            fits = shape is not None and len(shape) == len(args) and all(map(_is, args, shape))
            if not fits or type(value) is not _VALUES.get(op, type(None)) or any(a.height > MAX_HEIGHT for a in args):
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
        if not _is(expr, kind) or free_indices(expr):
            raise Refusal(f"a step of the proof needs a {kind}")
        return expr


def _listed(data: Any) -> list[Any]:
    if not isinstance(data, list):
        raise Refusal("the proof is malformed: expected a list")
    return data
