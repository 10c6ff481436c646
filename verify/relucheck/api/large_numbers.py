"""Numbers that may be far too large to write out: reading them, enclosing them, and printing their digits."""

import math
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import mpmath
from flint import arb, ctx, fmpq, fmpz

from relucheck.base.errors import InputError
from relucheck.base.precision import precision
from relucheck.kernel.arithmetic.evaluate import MAX_PRECISION, Evaluator, Real, refined
from relucheck.kernel.verdicts import Undecided
from relucheck.language.arithmetic import bits
from relucheck.language.elaborate import Elaborator
from relucheck.language.expr import Expr, node, num, substitute
from relucheck.language.given import scope_of
from relucheck.language.operations import MANY, OPERATIONS
from relucheck.language.syntax import syntax
from relucheck.language.values import Misuse, Value

EXACT_BITS = 2**16
"""A power with more bits than this is enclosed, and never written out."""
MAX_EXPONENT_DIGITS = 1000
MAX_DIGITS = 100_000
GUARD_BITS = 64

Known = dict[Expr, tuple[int, Any]]
"""What mpmath has computed at one point, with its precision."""


def _huge(base: Any, exponent: Any) -> bool:
    exact = isinstance(base, fmpq) and isinstance(exponent, fmpq)
    return exact and base > 0 and base != 1 and bits(base) * abs(exponent) > EXACT_BITS


class _Reader(Elaborator):
    def _number(self, token: str) -> Expr:
        digits, _, exponent = token.lower().partition("e")
        mantissa = super()._number(digits)
        return mantissa * self._raised(num(10), num(fmpz(exponent.lstrip("+")))) if exponent else mantissa

    def _raised(self, base: Value, exponent: Expr) -> Any:
        if exponent.op == "pow" or (exponent.op == "num" and abs(exponent.value) > fmpz(10) ** MAX_EXPONENT_DIGITS):
            with precision(64):
                if not abs(arb(Encloser({}).value(exponent))) < arb(10) ** (MAX_EXPONENT_DIGITS + 1):
                    raise Misuse(f"this number is too large: an exponent has at most {MAX_EXPONENT_DIGITS:,} digits")
        if isinstance(base, Expr) and base.op == exponent.op == "num" and _huge(base.value, exponent.value):
            return node("pow", (base, exponent))
        return super()._raised(base, exponent)


def read(name: str, value: Any, scope: Mapping[str, Value]) -> Value:
    """A number or a list of numbers. In a string, the brackets of a list may be left out."""
    if not isinstance(value, str):
        return scope_of({name: value})[name]
    try:
        text = f"[{value}]" if "," in value else value
        return _Reader(text, scope, [0])(syntax(text, "formula"))
    except InputError as error:
        message = str(error)
        if " is not declared" in message:
            message = f"{value!r:.60} is not a number, such as 3/2, 0.1, 1e6 or 10^(10^6)"
        raise InputError(f"the value of {name}: {message}") from None


def is_whole(expr: Expr) -> bool:
    """Whether a number is an integer by its form, such as 1.5*10^(10^9) + 1."""
    if expr.op in ("num", "floor", "ceil"):
        return expr.op != "num" or expr.value.q == 1
    if expr.op == "pow":
        return is_whole(expr.args[0]) and expr.args[1].op == "num" and is_whole(expr.args[1]) and expr.args[1].value > 0
    if expr.op == "mul" and expr.args[0].op == "num" and expr.args[1].op == "pow":
        (base, exponent), denominator = expr.args[1].args, expr.args[0].value.q
        if base.op == "num" and all(map(is_whole, expr.args[1:])):
            return bool(pow(base.value.p, exponent.value.p, denominator) == 0)
    return expr.op in ("add", "neg", "mul", "max", "min", "abs") and all(map(is_whole, expr.args))


class Encloser(Evaluator):
    """Evaluates exactly while the numbers are small, and in Arb's balls from there on."""

    def operation(self, op: str, args: list[Any]) -> Real:
        return super().operation(op, [arb(args[0]), args[1]] if op == "pow" and _huge(*args) else args)


def value_of(number: Expr) -> Real:
    """The value of an expression without variables. Raises `Undefined`, and `Refusal` if Arb cannot compute it."""
    return refined(lambda: Encloser({}).value(number))


def holds_at(formula: Expr, point: Mapping[str, fmpq]) -> bool:
    """Raises `Undefined`, and `Refusal` if Arb cannot tell."""
    return refined(lambda: Encloser(point).truth(formula))


_MPMATH: dict[str, Callable[..., Any]] = {"max": max, "min": min, "log2": lambda x: mpmath.log(x, 2)}
"""The names in the table of operations that mpmath lacks."""


def _approximately(expr: Expr, encloser: Encloser, known: Known) -> Any:
    """The value by mpmath. Rational parts are taken exactly, so no floor or indicator is misjudged."""
    exact, op = encloser.value(expr), expr.op
    if isinstance(exact, fmpq):
        return mpmath.fdiv(int(exact.p), int(exact.q))
    if expr in known and known[expr][0] >= mpmath.mp.prec:
        return known[expr][1]
    args = expr.args
    if op in ("sum", "prod"):
        index, low, high = args[1].args
        first, last = (encloser.value(node(end, (limit,))) for end, limit in (("ceil", low), ("floor", high)))
        span = range(int(str(first)), int(str(last)) + 1)
        op, args = "add" if op == "sum" else "mul", tuple(substitute(args[0], {index: num(i)}) for i in span)
    operation, values = OPERATIONS[op], [_approximately(arg, encloser, known) for arg in args]
    function = _MPMATH.get(operation.mpmath) or getattr(mpmath, operation.mpmath)
    value = reduce(function, values) if operation.arity == MANY else function(*values)
    known[expr] = mpmath.mp.prec, value
    return value


def digits_of(expr: Expr, point: Mapping[str, fmpq], digits: int, known: Known) -> tuple[str, arb]:
    """The value to so many significant digits by mpmath, and the Arb ball that confirms each of them."""
    needed = math.ceil(digits * math.log2(10)) + GUARD_BITS

    def confirmed() -> tuple[str, arb]:
        encloser = Encloser(point)
        ball = arb(encloser.value(expr))
        if ball.is_zero():
            return "0.0", ball
        lost = ctx.prec - min(ball.rel_accuracy_bits(), ctx.prec)
        if ctx.prec - lost < needed:
            raise Undecided("it is too large, or too close to 0 or to a jump")
        if not abs(abs(ball).log()) < arb(10) ** (2 * MAX_EXPONENT_DIGITS):
            raise InputError(f"the exponent of a value would have more than {2 * MAX_EXPONENT_DIGITS:,} digits")
        with mpmath.workprec(needed + lost):
            text: str = mpmath.nstr(_approximately(expr, encloser, known), digits)
        printed = arb(text)
        last_digit = arb(10) ** (abs(printed).log_base(10).upper().floor() + 1 - digits)
        if not abs(printed - ball) < last_digit * fmpq(501, 1000):
            raise Undecided("mpmath and Arb disagree")
        return text, ball

    return refined(confirmed, MAX_PRECISION + needed)
