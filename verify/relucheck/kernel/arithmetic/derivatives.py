"""Derivatives of expressions, and enclosures of slopes. Both come from the formulas in the table of operations."""

from collections.abc import Hashable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from relucheck.base import budget
from relucheck.kernel.arithmetic.domains import domain
from relucheck.kernel.arithmetic.intervals import WHOLE, Interval, Operand, enclose, hull
from relucheck.kernel.verdicts import Refusal
from relucheck.language.arithmetic import ONE, ZERO
from relucheck.language.binders import throughout, with_body
from relucheck.language.expr import TRUE, Expr, make, num, opened, walk
from relucheck.language.operations import OPERATIONS

_ZERO, _ONE = num(0), num(1)


def _depending(expr: Expr, x: Expr, sums: bool) -> dict[Expr, None]:
    """The parts of `expr` in which x occurs, from the bottom up. Each must be a smooth operation or, if `sums`, a
    finite sum whose ends are free of x."""
    parts: dict[Expr, None] = {}
    for part in walk(expr):
        if part is x or any([arg in parts for arg in part.args]):
            if not (part is x or (part.op in OPERATIONS and OPERATIONS[part.op].slope) or (sums and part.op == "sum")):
                raise Refusal(f"{part.op} is not differentiated")
            parts[part] = None
    budget.spend(20 * len(parts))
    return parts


def regular(expr: Expr, x: Expr, *, differentiable: bool, sums: bool = False) -> Expr:
    """If this holds on an interval of x, then `expr` is continuous there, or has the `derivative` there."""
    needed: dict[Expr, list[Expr]] = {}
    for part in _depending(expr, x, sums):
        inner = [condition for arg in part.args for condition in needed.get(arg, ())]
        if part.op == "sum" and inner:
            terms = with_body(part, make("and", *inner))
            inner = [throughout(terms, partial(opened, terms))]
        needed[part] = [
            condition for condition in dict.fromkeys([*inner, _regular(part, differentiable)]) if condition is not TRUE
        ]
    return make("and", *needed.get(expr, ()))


def _regular(f: Expr, differentiable: bool) -> Expr:
    if f.op == "pow" and not (f.args[1].op == "num" and f.args[1].value.q == 1):
        inside = make("lt", _ZERO, f.args[0])
        at_zero = make("and", make("le", _ZERO, f.args[0]), make("lt", _ZERO, f.args[1]))
        return inside if differentiable else make("or", inside, at_zero)
    return (
        make("lt", _ZERO, f.args[0]) if differentiable and f.op in OPERATIONS and OPERATIONS[f.op].domain else domain(f)
    )


def derivative(expr: Expr, x: Expr, sums: bool = False) -> Expr:
    slopes: dict[Expr, Expr] = {}
    for part in _depending(expr, x, sums):
        if part is x or part.op == "sum":
            slopes[part] = _ONE if part is x else with_body(part, slopes[part.args[0]])
        else:
            slopes[part] = make("add", *(_chained(part, k, slopes[a]) for k, a in enumerate(part.args) if a in slopes))
    return slopes.get(expr, _ZERO)


def _chained(f: Expr, k: int, inner: Expr) -> Expr:
    """The partial derivative of an operation by its k-th argument, times `inner`."""

    def applied(op: str, *args: Expr | int) -> Expr:
        return make(op, *(num(arg) if isinstance(arg, int) else arg for arg in args))

    outer = 0 if f.op == "pow" and f.args[1] is _ZERO else OPERATIONS[f.op].slope(applied, k, *f.args)  # type: ignore[misc]
    return -inner if outer == -1 else inner if outer == 1 else applied("mul", outer, *[inner] * (inner is not _ONE))


def slope(op: str, k: int, args: Sequence[Interval]) -> Interval:
    """The slopes of `relu` or of an operation between any two points of `args` that differ only in argument k.

    This is a statement about secants. It does not say that a derivative exists at any one point.
    """
    x = args[k]
    if op in ("relu", "abs"):
        left = -ONE if op == "abs" else ZERO
        return Interval.of(ONE) if x.low >= 0 else Interval(left, left if x.high <= 0 else ONE)
    formula = OPERATIONS[op].slope if op in OPERATIONS else None
    if formula and _continuous(op, args):
        return Interval.of(formula(_enclosed, k, *args))
    values = enclose(op, args)
    return Interval.of(ZERO) if op in ("floor", "ceil") and values.low == values.high else WHOLE


def _enclosed(op: str, *args: Operand) -> Interval:
    return enclose(op, [Interval.of(arg) for arg in args])


def _continuous(op: str, args: Sequence[Interval]) -> bool:
    """Whether a smooth operation is defined and continuous at every point of `args`."""
    x = args[-1] if op == "div" else args[0]
    if op == "pow":
        p = args[1]
        whole = p.low == p.high == enclose("floor", [p]).low
        return bool(x.low > 0 or (x.low >= 0 and p.low > 0) or (whole and (p.low >= 0 or x.high < 0)))
    if op == "div":
        return bool(x.low > 0 or x.high < 0)
    return bool(x.low > 0 or {"lt": False, "le": x.low >= 0, None: True}[OPERATIONS[op].domain])


class Jet(NamedTuple):
    """Enclosures for a function f on a set S: f(y) lies in `value`, and f(y) - f(x) in the sum of
    gradient[i] * (y[i] - x[i]), for all x and y in S. An axis that is missing has the slope 0."""

    value: Interval
    gradient: Mapping[Hashable, Interval]


def chained(op: str, args: Sequence[Jet]) -> Jet:
    """The jet of `relu` or of an operation, from those of its arguments."""
    values, gradient = [arg.value for arg in args], dict[Hashable, Interval]()
    if op in ("max", "min"):  # It changes by no more than one of its arguments does.
        for axis in dict.fromkeys(axis for arg in args for axis in arg.gradient):
            gradient[axis] = hull(*(end for arg in args for end in arg.gradient.get(axis, (ZERO,))))
        return Jet(enclose(op, values), gradient)
    for k, arg in enumerate(args):
        outer = slope(op, k, values) if arg.gradient else WHOLE
        for axis, inner in arg.gradient.items():
            gradient[axis] = gradient[axis] + outer * inner if axis in gradient else outer * inner
    return Jet(enclose(op, values), gradient)
