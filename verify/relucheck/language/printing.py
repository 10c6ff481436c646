"""Expressions as text in the statement language."""

from collections.abc import Iterator

from relucheck.language.expr import BINDERS, Expr

_INFIX = {
    "or": (" or ", 0),
    "and": (" and ", 1),
    "lt": (" < ", 3),
    "le": (" <= ", 3),
    "eq": (" == ", 3),
    "ne": (" != ", 3),
    "add": (" + ", 4),
    "mul": ("*", 5),
    "div": ("/", 5),
    "pow": ("^", 7),
}
_ATOM = 8


def show(expr: Expr, limit: int | None = None) -> str:
    """Text that parses to an expression of the same value. Past `limit` characters it is cut."""
    text = ""
    for piece in _pieces(expr, 0):
        text += piece
        if limit is not None and len(text) > limit:
            return text[:limit] + "..."
    return text


def _precedence(expr: Expr) -> int:
    if expr.op == "num":
        return 4 if expr.value < 0 else 5 if expr.value.q != 1 else _ATOM
    return _INFIX[expr.op][1] if expr.op in _INFIX else {"not": 2, "neg": 4}.get(expr.op, _ATOM)


def _pieces(expr: Expr, least: int) -> Iterator[str]:
    op, args, precedence = expr.op, expr.args, _precedence(expr)
    if precedence < least:
        yield "("
        yield from _pieces(expr, 0)
        yield ")"
    elif op in _INFIX:
        yield from _pieces(args[0], precedence + (op not in ("add", "mul", "div")))
        for arg in args[1:]:
            minus = op == "add" and (arg.op == "neg" or (arg.op == "num" and arg.value < 0))
            yield " - " if minus else _INFIX[op][0]
            yield from _pieces((arg.args[0] if arg.args else -arg) if minus else arg, precedence + 1)
    elif op in ("neg", "not"):
        yield "-" if op == "neg" else "not "
        yield from _pieces(args[0], precedence + 1)
    elif op == "output":
        yield from _pieces(args[0], 0)
        yield f"[{expr.value}]" if args[0].value.network.outputs > 1 else ""
    elif op in BINDERS:
        yield f"{op}("
        yield from _pieces(args[0], 0)
        for index, low, high in (span.args for span in args[1:]):
            yield f" for {index} in " + (f"{low}..{high}" if op in ("sum", "prod") else f"[{low}, {high}]")
        yield ")"
    elif args:
        yield expr.value.name if op == "apply" else expr.value or op
        for k, arg in enumerate(args):
            yield ", " if k else "("
            yield from _pieces(arg, 0)
        yield ")"
    else:
        yield f"_{expr.value}" if op == "index" else op if expr.value is None else str(expr.value)
