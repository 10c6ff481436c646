"""Expressions as text in the statement language."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from relucheck.language.expr import BINDERS, MEASURES, TRUE, E, Expr, num, walk
from relucheck.language.networks import terms
from relucheck.language.syntax import unhidden

_INFIX = {
    "or": (" or ", 0),
    "and": (" and ", 1),
    "lt": (" < ", 3),
    "le": (" <= ", 3),
    "eq": (" == ", 3),
    "ne": (" != ", 3),
    "dominated": (" <~ ", 3),
    "add": (" + ", 4),
    "mul": ("*", 5),
    "div": ("/", 5),
    "pow": ("^", 7),
}
_ATOM = 8
_NAMES = {"greatest": "sup", "maximum": "max", "series": "sum", "area": "integral"}
_SIDES = {"int": ", integer", "left": ", left", "right": ", right"}


def show(expr: Expr, limit: int | None = None) -> str:
    """Text that parses back to the same tree, up to the numbers of its indices. Past `limit` characters it is cut.

    The operations of general statements are printed to be read by people, and different trees have different texts.
    """
    text = ""
    for piece in _Printer(expr).pieces(expr, 0):
        text += piece
        if limit is not None and len(text) > limit:
            return text[:limit] + "..."
    return text


def _precedence(expr: Expr) -> int:
    if expr.op == "num":
        return 4 if expr.value < 0 else 5 if expr.value.q != 1 else _ATOM
    return _INFIX[expr.op][1] if expr.op in _INFIX else {"not": 2, "neg": 4}.get(expr.op, _ATOM)


def _of_networks(term: Expr) -> list[str | Expr]:
    def listed(parts: Sequence[Expr]) -> list[str | Expr]:
        return [piece for part in parts for piece in (", ", part)][1:]

    name, (first, *rest) = terms.name_of(term), term.args
    whole = rest[:1] == [terms.depth(first)]
    if name == "preactivation" and whole and len(rest) == 3:
        return [first, "(", rest[1], ")[", rest[2], "]"]
    if name == "width" and (whole or term is terms.inputs(first)):
        name, rest = "outputs" if whole else "inputs", []
    if name in terms.MEASURES and rest == [num(1), terms.depth(first)]:
        rest = []
    return ["[", *listed(term.args), "]"] if name == "list" else [f"{name}(", *listed([first, *rest]), ")"]


class _Printer:
    def __init__(self, whole: Expr) -> None:
        self.whole = whole
        self.axes: dict[Expr, str] = {}
        """The indices that are printed as entries of a point in a box."""

    @cached_property
    def taken(self) -> set[str]:
        """The names that are the user's."""
        parts = list(walk(self.whole))
        names = [part.value for part in parts if part.op in ("var", "call")]
        return {name.partition("[")[0] for name in names} | {part.value.name for part in parts if part.op == "apply"}

    def _index(self, index: Expr) -> str:
        name = f"_{index.value}"
        while name in self.taken:
            name = f"_{name}"
        return name

    def pieces(self, expr: Expr, least: int) -> Iterator[str]:
        op, args, precedence = expr.op, expr.args, _precedence(expr)
        if precedence < least:
            yield "("
            yield from self.pieces(expr, 0)
            yield ")"
        elif op in _INFIX and not (op == "pow" and args[0] is E):
            open_left = op == "div" or (op in ("add", "mul") and args[0].op != op)
            yield from self.pieces(args[0], precedence + (not open_left))
            for arg in args[1:]:
                minus = op == "add" and (arg.op == "neg" or (arg.op == "num" and arg.value < 0))
                yield " - " if minus else _INFIX[op][0]
                yield from self.pieces((arg.args[0] if arg.args else -arg) if minus else arg, precedence + 1)
        elif op in ("neg", "not"):
            yield "-" if op == "neg" else "not "
            yield from self.pieces(args[0], 6 if op == "neg" else 3)
        elif op == "output":
            yield from self.pieces(args[0], 0)
            yield f"[{expr.value}]" if args[0].value.network.outputs > 1 else ""
        elif op in MEASURES or op in ("sum", "prod"):
            yield from self._binder(op, *args)
        elif op in BINDERS or op in ("entry", "provided", "where"):
            for piece in self._general(expr):
                yield from [piece] if isinstance(piece, str) else self.pieces(piece, 0)
        elif op == "infinity":
            yield "inf" if expr.value > 0 else "-inf"
        elif op == "outcome":
            yield "_outcome"
        elif terms.name_of(expr):
            for piece in _of_networks(expr):
                yield from [piece] if isinstance(piece, str) else self.pieces(piece, 0)
        elif args:
            own = expr.value.name if op == "apply" else expr.value.lstrip(terms.OWN) if op == "call" else None
            yield own or unhidden(expr.value or op, self.taken)
            for k, arg in enumerate(args):
                yield ", " if k else "("
                yield from self.pieces(arg, 0)
            yield ")"
        elif op == "index":
            yield self.axes.get(expr) or self._index(expr)
        else:
            yield op if expr.value is None else str(expr.value)

    def _general(self, expr: Expr) -> list[str | Expr]:
        op, (body, *rest) = expr.op, expr.args
        if op == "entry":
            return [body, "[", rest[0], "]"] if _precedence(body) == _ATOM else ["(", body, ")[", rest[0], "]"]
        if op in ("provided", "where"):
            return ["(", body, f" {op} ", rest[0], ")"]
        head = f"{unhidden(_NAMES.get(op, op), self.taken)}("
        if op in ("limit", "derivative"):
            return [head, body, ", ", rest[0].args[0], ", ", rest[0].args[1], _SIDES.get(expr.value, ""), ")"]
        body, guard = body.args if body.op == "where" else (body, TRUE)
        parts: list[str | Expr] = ["[" if op == "pack" else head, body]
        for span in rest:
            index, *ends = span.args
            parts += [" for ", index]
            if ends:
                parts += [" in (", ends[0], ", ", ends[1], ")"] if op == "area" else [" in ", ends[0], "..", ends[1]]
            elif op in ("all", "any", "greatest"):
                parts.append(" in Z" if span.value == "int" else " in R")
        if guard is not TRUE:
            parts += [" if ", guard]
        return [*parts, "]" if op == "pack" else ")"]

    def _binder(self, op: str, body: Expr, *spans: Expr) -> Iterator[str]:
        outer, indices = self.axes, [span.args[0] for span in spans]
        cube = len(spans) > 1 and len({span.args[1:] for span in spans}) == 1
        names = [f"{self._index(indices[0])}[{k}]" if cube else self._index(i) for k, i in enumerate(indices)]
        self.axes = outer | dict(zip(indices, names, strict=True))
        yield f"{unhidden(op, self.taken)}("
        yield from self.pieces(body, 0)
        self.axes = outer
        for index, low, high in (span.args for span in (spans[:1] if cube else spans)):
            yield f" for {self._index(index)} in " + "[" * (op in MEASURES)
            yield from self.pieces(low, 0)
            yield ", " if op in MEASURES else ".."
            yield from self.pieces(high, 0)
            yield "]" * (op in MEASURES) + f"^{len(spans)}" * cube
        yield ")"
