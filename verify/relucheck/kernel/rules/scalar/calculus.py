"""Derivatives, and conditions under which an expression is continuous or differentiable in one variable."""

from relucheck.base import budget
from relucheck.kernel.arithmetic.domains import domain
from relucheck.kernel.verdicts import Refusal
from relucheck.language.expr import TRUE, Expr, make, num, walk

_ZERO, _ONE = num(0), num(1)
_SMOOTH = frozenset({"var", "add", "neg", "mul", "div", "pow", "sqrt", "exp", "ln", "lg", "sin", "cos"})


def _depending(expr: Expr, x: Expr) -> dict[Expr, None]:
    """The parts of `expr` in which x occurs, from the bottom up. Each must be a smooth operation."""
    parts: dict[Expr, None] = {}
    for part in walk(expr):
        if part is x or any([arg in parts for arg in part.args]):
            if part.op not in _SMOOTH:
                raise Refusal(f"{part.op} is not differentiated")
            parts[part] = None
    budget.spend(20 * len(parts))
    return parts


def regular(expr: Expr, x: Expr, *, differentiable: bool) -> Expr:
    """If this holds on an interval of x, then `expr` is continuous there, or has the `derivative` there."""
    conditions, parts = [], _depending(expr, x)
    for part in parts:
        if part.op == "sqrt" or (part.op == "pow" and not (part.args[1].op == "num" and part.args[1].value.q == 1)):
            base, exponent = part.args if part.op == "pow" else (part.args[0], _ONE)
            at_zero = make("and", make("le", _ZERO, base), make("lt", _ZERO, exponent))
            inside = make("lt", _ZERO, base)
            conditions.append(inside if differentiable else make("or", inside, at_zero))
        else:
            conditions.append(domain(part))
    return make("and", *dict.fromkeys(condition for condition in conditions if condition is not TRUE))


def derivative(expr: Expr, x: Expr) -> Expr:
    slopes: dict[Expr, Expr] = {}
    for part in _depending(expr, x):
        terms = [_chained(part, k, slopes[arg]) for k, arg in enumerate(part.args) if arg in slopes]
        slopes[part] = _ONE if part is x else make("add", *terms)
    return slopes.get(expr, _ZERO)


def _chained(f: Expr, k: int, slope: Expr) -> Expr:
    """The partial derivative of an operation by its k-th argument, times `slope`."""
    op, args, a = f.op, f.args, f.args[0]
    if op in ("add", "neg"):
        return slope if op == "add" else -slope
    if op == "mul":
        factors = [*args[:k], *args[k + 1 :]]
    elif op == "div":
        factors = [-f / args[1] if k else 1 / args[1]]
    elif op == "pow":
        factors = [f, make("ln", a)] if k else [_ZERO] if args[1] is _ZERO else [args[1], a ** (args[1] - 1)]
    elif op in ("ln", "lg"):
        factors = [1 / a] if op == "ln" else [1 / a, 1 / make("ln", num(2))]
    elif op in ("exp", "sqrt"):
        factors = [f if op == "exp" else 1 / (2 * f)]
    else:
        factors = [make("cos", a) if op == "sin" else -make("sin", a)]
    return make("mul", *factors, *[slope] * (slope is not _ONE))
