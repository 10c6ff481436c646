"""The value of an expression at a point: an exact rational, or an Arb ball that holds the true value."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial, reduce
from typing import Any, TypeVar

from flint import arb, ctx, fmpq

from relucheck.base import budget
from relucheck.base.precision import precision
from relucheck.kernel.arithmetic.intervals import Interval
from relucheck.kernel.verdicts import Refusal, Undecided
from relucheck.language.arithmetic import ONE, RELATIONS, ZERO, TooLarge, Undefined
from relucheck.language.expr import GENERAL, MEASURES, Expr, free_indices, make, num, substitute, var, variables, walk
from relucheck.language.operations import MANY, OPERATIONS, exactly, outside

Real = fmpq | arb
Point = Mapping[str, Any]
"""A rational for each variable, and a name from ACTIVATIONS for each arbitrary function."""
Enclosed = tuple[Interval, frozenset[str]]
"""An enclosure with rational ends, and what it rests on."""

T = TypeVar("T")

MAX_PRECISION = 2**16
MAX_TERMS = 10**6

ACTIVATIONS: dict[str, Callable[[Expr], Expr]] = {
    "max(t, 0)": lambda t: make("max", t, num(0)),
    "t^2 + 1": lambda t: t**2 + 1,
    "t^3": lambda t: t**3,
}
"""The functions that a witness may put in for an arbitrary one."""


class Evaluator:
    """Evaluates at one point, at Arb's current precision. Raises `Undefined` only if that is certain.

    `measure` gives the checked enclosure of a `sup`, `inf`, `integral` or `lipschitz` without variables.
    """

    def __init__(self, point: Point, measure: Callable[[Expr], Enclosed] | None = None) -> None:
        self.point, self.measure = point, measure
        self.known: dict[Expr, Any] = {}
        self.rests_on: set[str] = set()

    def value(self, expr: Expr) -> Real:
        if expr.op == "num":
            return expr.value  # type: ignore[no-any-return]
        if expr not in self.known:
            self.known[expr] = self._compute(expr)
        return self.known[expr]  # type: ignore[no-any-return]

    def afresh(self, expr: Expr) -> Real:
        """The value, without the balls of an earlier precision."""
        self.known.clear()
        return self.value(expr)

    def _compute(self, expr: Expr) -> Any:
        op = expr.op
        if op == "var":
            return self.point[expr.value]
        if op == "ind":
            return ONE if self.truth(expr.args[0]) else ZERO
        if op == "output":
            return self.value(expr.args[0])[expr.value]  # type: ignore[index]
        if op in GENERAL or (op == "call" and not isinstance(self.point.get(expr.value), str)):
            raise Undecided(f"{op} cannot be evaluated")
        if op == "call":
            return self.value(ACTIVATIONS[self.point[expr.value]](expr.args[0]))
        if op in ("sum", "prod"):
            return self._series(expr)
        if op in MEASURES:
            low, high = self.bounds(expr)
            return low if low == high else self._ball(arb(low).union(arb(high)))
        args: list[Any] = [self.value(arg) for arg in expr.args]
        return self._network(expr.value.network, args) if op == "apply" else self.operation(op, args)

    def operation(self, op: str, args: list[Any]) -> Real:
        budget.spend(2 + len(args) / 4)
        if args and not any([isinstance(arg, arb) for arg in args]):
            try:
                exact = exactly(op, args)
            except TooLarge:
                exact = None
            if exact is not None:
                if (size := exact.height_bits()) > 2000:
                    budget.spend(size / 200)
                return exact
        return self._ball(inexactly(op, args))

    def _ball(self, value: Real) -> Real:
        self.rests_on.add("arb")
        if isinstance(value, arb) and not value.is_finite():
            raise Undecided("a value is too large, or too close to the edge of a function's domain")
        return value

    def _network(self, network: Any, x: list[Any]) -> list[Real]:
        budget.spend(2 * sum(network.architecture) + network.nonzeros)
        if not any([isinstance(entry, arb) for entry in x]):
            return network.at(x, budget.spend)  # type: ignore[no-any-return]
        for k, layer in enumerate(network.lowered().layers):
            x = [self.operation("max", [z, ZERO]) for z in x] if k else x
            x = [sum([w * x[j] for j, w in row], b) for row, b in layer.neurons()]
        return x

    def _series(self, expr: Expr) -> Real:
        body, (index, low, high) = expr.args[0], expr.args[1].args
        first, last = self.operation("ceil", [self.value(low)]), self.operation("floor", [self.value(high)])
        if isinstance(first, arb) or isinstance(last, arb) or last - first > MAX_TERMS:
            raise Undecided(f"a sum or product has more than {MAX_TERMS:,} terms, or its limits are unclear")
        span, joined = range(int(first.p), int(last.p) + 1), "add" if expr.op == "sum" else "mul"
        outer = {part: value for part, value in self.known.items() if part.op == "index"}
        total: Real = ZERO if joined == "add" else ONE
        if len(span) > 20 * ctx.prec:  # Exact sums of so many terms grow long, so balls are tried first.
            total = arb(total)
            if (terms := self._at_once(body, index, span)) is not None:
                return self._ball(reduce(OPERATIONS[joined].ball, terms, total))
        for i in span:
            inner = Evaluator(self.point, self.measure)
            inner.known = outer | {index: fmpq(i)}
            total = self.operation(joined, [total, inner.value(body)])
            self.rests_on |= inner.rests_on
        return total

    def _at_once(self, body: Expr, index: Expr, span: range) -> list[arb] | None:
        """Balls for all the terms, if the body is smooth and each part is finite, and hence defined, throughout."""
        parts, terms = list(walk(body)), list[arb]()
        if any(part.args and not (part.op in OPERATIONS and OPERATIONS[part.op].slope) for part in parts):
            return None
        for start in range(0, len(span), 1000):
            columns = {index: [*map(arb, span[start : start + 1000])]}
            for part in (part for part in parts if part is not index):
                if not part.args:
                    columns[part] = [arb(self.value(part))] * len(columns[index])
                    continue
                operation, args = OPERATIONS[part.op], [columns[arg] for arg in part.args]
                budget.spend(1000 * operation.cost * len(args))
                each = partial(_each, operation.ball)
                columns[part] = reduce(each, args) if operation.arity == MANY else each(*args)
                if not all(map(arb.is_finite, columns[part])):
                    return None
            terms += columns[body]
        return terms

    def bounds(self, expr: Expr) -> tuple[Any, Any]:
        """Two values that the value of `expr` lies between. Those of a supremum or an integral are rational."""
        if expr.op not in MEASURES:
            return self.value(expr), self.value(expr)
        if self.measure is None:
            raise Refusal(f"no enclosure of a {expr.op} is stated")
        fixed = {part: num(value) for part, value in self.known.items() if part.op == "index"}
        fixed |= {var(name): num(self.point[name]) for name in variables(expr)}
        closed = substitute(expr, fixed) if fixed else expr
        budget.spend(100 + 20 * len(parts := list(walk(*closed.args))))
        inner = {part: self._number(part) for part in parts if part.op in MEASURES}
        enclosure, rests_on = self.measure(substitute(closed, inner) if inner else closed)
        self.rests_on |= rests_on
        return enclosure.low, enclosure.high

    def _number(self, inner: Expr) -> Expr:
        """The value of a measure inside another. It may never be read there, so its being undefined shows nothing."""
        with suppress(Undefined):
            if not free_indices(inner) and isinstance(value := self.value(inner), fmpq):
                return num(value)
        raise Refusal(f"a {inner.op} inside another needs one exact value")

    def truth(self, formula: Expr) -> bool:
        op, args = formula.op, formula.args
        if op in ("true", "false"):
            return op == "true"
        if op == "not":
            return not self.truth(args[0])
        if op in ("and", "or"):
            return (all if op == "and" else any)(map(self.truth, args))
        if op not in RELATIONS:
            raise Undecided(f"{op} cannot be evaluated")
        (a, A), (b, B) = self.bounds(args[0]), self.bounds(args[1])
        if args[0] is args[1] or (A <= b and B <= a):
            return op in ("le", "eq")
        # Each comparison of balls is true only if it is certain.
        if A < b or (op == "le" and A <= b):
            return op != "eq"
        if B < a or (op == "lt" and B <= a):
            return op == "ne"
        raise Undecided("the two sides of a comparison are too close to tell apart")


def inexactly(op: str, args: list[Any]) -> Real:
    """An operation on balls. Outside its domain Arb gives a ball that is not finite, or this raises."""
    if op in ("max", "min"):
        values: list[Real] = args
        return reduce(_greater, values) if op == "max" else -reduce(_greater, [-value for value in values])
    if op == "mul" and any(isinstance(arg, fmpq) and not arg for arg in args):
        return ZERO
    if op == "pow":
        return _power(args[0], args[1])
    operation, balls = OPERATIONS[op], list(map(arb, args))
    if operation.domain:
        holds = RELATIONS[operation.domain]
        _require(not (balls[0] <= 0 if operation.domain == "lt" else balls[0] < 0), holds(ZERO, args[0]), outside(op))
    if op == "div":
        _require(not balls[1].is_zero(), balls[1] != 0, "division by zero")
    if op in ("factorial", "binomial"):
        whole_numbers = all(isinstance(arg, fmpq) for arg in args)  # `exactly` has checked them, and found them large.
        _require(all(x.contains_integer() for x in balls) and not balls[0] < 0, whole_numbers, f"{op} of a fraction")
    value: arb = reduce(operation.ball, balls) if operation.arity == MANY else operation.ball(*balls)
    exact = op in ("floor", "ceil") or (op == "div" and value.is_zero())
    whole = value.unique_fmpz() if exact and value.is_exact() and abs(value) < arb(2) ** MAX_PRECISION else None
    return value if whole is None else fmpq(whole)


def _each(function: Callable[..., arb], *columns: list[arb]) -> list[arb]:
    return [*map(function, *columns)]


def _greater(a: Any, b: Any) -> Any:
    return a if a >= b else b if b >= a else arb(a).max(arb(b))


def _power(base: Any, exponent: Any) -> Real:
    x, p = arb(base), arb(exponent)
    if isinstance(exponent, fmpq) and exponent.q == 1:
        _require(exponent >= 0 or not x.is_zero(), exponent >= 0 or x != 0, "a negative power of zero")
        return x**exponent.p if exponent else ONE
    if x.is_zero():
        _require(not p < 0, p > 0, "a negative power of zero")
        return ZERO
    _require(not x < 0 or p.contains_integer(), x > 0, "a fractional power of a negative number")
    return ONE if x == 1 else x**p


def _require(possibly: bool, certainly: bool, otherwise: str) -> None:
    if not possibly:
        raise Undefined(otherwise)
    if not certainly:
        raise Undecided(f"cannot rule out {otherwise}")


def refined(question: Callable[[], T], most: int = MAX_PRECISION) -> T:
    """Ask with more and more precision, until the balls are narrow enough."""
    bits = 96
    while True:
        try:
            with precision(bits):
                return question()
        except Undecided:
            if bits >= most:
                raise
            bits *= 3
            budget.spend(bits)
