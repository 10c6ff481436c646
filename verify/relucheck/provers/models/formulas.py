"""The kinds of formula that are tried for an arbitrary function."""

from collections.abc import Callable, Sequence

from relucheck.language import Expr
from relucheck.language.expr import make, num, rebuild

Parameter = Callable[..., Expr]
"""`p(name, k)` is a number to be found, one for each argument k. One whose name is a capital is positive."""
Form = Callable[[Sequence[Expr], Parameter], Expr]

_ZERO, _ONE = num(0), num(1)


def _each(xs: Sequence[Expr], term: Callable[[Expr, int], Expr]) -> Expr:
    return make("add", *(term(x, k) for k, x in enumerate(xs)))


def _ridge(xs: Sequence[Expr], p: Parameter) -> Expr:
    return xs[0] if len(xs) == 1 else _each(xs, lambda x, k: p("w", k) * x)


def _affine(xs: Sequence[Expr], p: Parameter) -> Expr:
    return _each(xs, lambda x, k: p("a", k) * x) + p("c")


def _quadratic(xs: Sequence[Expr], p: Parameter) -> Expr:
    half = len(xs) // 2
    mixed = _each(xs[:half], lambda x, k: p("m", k) * x * xs[half + k])
    return _each(xs, lambda x, k: p("b", k) * x**2) + mixed + _affine(xs, p)


def slope(xs: Sequence[Expr], p: Parameter) -> Expr:
    return 2 * p("b") * xs[0] + p("a")


def _vee(xs: Sequence[Expr], p: Parameter) -> Expr:
    return _each(xs, lambda x, k: p("b", k) * make("abs", x + p("k", k))) + _affine(xs, p)


FORMS: dict[str, Form] = {
    "affine": _affine,
    "absolute-value": _vee,
    "quadratic": _quadratic,
    "clipped": lambda xs, p: p("a") * make("min", make("max", _ridge(xs, p), p("k")), p("k") + p("W")) + p("c"),
    "step": lambda xs, p: p("a") * make("ind", make("le", _ridge(xs, p), p("k"))) + p("c"),
    "tent": lambda xs, p: p("a") * make("max", p("W") - make("abs", _ridge(xs, p) + p("k")), _ZERO) + p("c"),
    "constant": lambda xs, p: p("c"),
    "geometric": lambda xs, p: p("a") * p("R") ** _ridge(xs, p) + p("c"),
    "exponential": lambda xs, p: p("a") * p("R") ** _ridge(xs, p),
    "harmonic": lambda xs, p: p("a") / (make("abs", _ridge(xs, p)) + p("W")),
    "reciprocal": lambda xs, p: p("a") / make("max", _ridge(xs, p), _ONE) + p("c"),
}
SLOPE = "the slope of "
"""With a name after it, the derivative of that quadratic function."""
FOR_SEQUENCES = ("exponential", "exponential", "geometric", "geometric", "affine", "harmonic", "reciprocal")
FOR_FUNCTIONS = (*["affine", "absolute-value", "quadratic"] * 2, "clipped", "step", "tent", "constant")


def tidy(expr: Expr) -> Expr:
    """Without the terms that are 0 and the factors that are 1."""
    args = [tidy(arg) for arg in expr.args]
    if expr.op in ("mul", "div") and args[0] is _ZERO:
        return _ZERO
    if expr.op == "pow" and args[0] is _ONE:
        return _ONE
    if expr.op in ("add", "mul"):
        flat = [part for arg in args for part in (arg.args if arg.op == expr.op else [arg])]
        if expr.op == "mul" and (flat[0].op == "neg" or (flat[0].op == "num" and flat[0].value < 0)):
            return -tidy(make("mul", flat[0].args[0] if flat[0].args else -flat[0], *flat[1:]))
        return make(expr.op, *(arg for arg in flat if arg is not (_ZERO if expr.op == "add" else _ONE)))
    return rebuild(expr, args) if args else expr
