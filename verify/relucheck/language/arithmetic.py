"""What each operation means on rationals. This file is the definition of the language's functions and their domains."""

import math
import operator
from collections.abc import Callable, Sequence
from functools import reduce

from flint import fmpq, fmpz

MAX_BITS = 2**25
"""No exact number grows past this size, about ten million decimal digits."""

ZERO, ONE = fmpq(0), fmpq(1)

RELATIONS: dict[str, Callable[[fmpq, fmpq], bool]] = {
    "lt": operator.lt,
    "le": operator.le,
    "eq": operator.eq,
    "ne": operator.ne,
}


class Undefined(ArithmeticError):
    """An operation was applied outside its domain."""


class TooLarge(ArithmeticError):
    """An exact value would have more than MAX_BITS bits."""


def bits(x: fmpq) -> int:
    return int(x.p.bit_length() + x.q.bit_length())


def exactly(op: str, args: Sequence[fmpq]) -> fmpq | None:
    """The value of an operation, or None if it is irrational."""
    return OPERATIONS[op](*args)


def _add(*terms: fmpq) -> fmpq:
    total = sum(terms, ZERO)
    _fits(bits(total))
    return total


def _multiply(*factors: fmpq) -> fmpq:
    _fits(sum(map(bits, factors)))
    return reduce(operator.mul, factors, ONE)


def _divide(a: fmpq, b: fmpq) -> fmpq:
    if not b:
        raise Undefined("division by zero")
    return _multiply(a, 1 / b)


def _power(base: fmpq, exponent: fmpq) -> fmpq | None:
    """0^0 is 1, and a negative base needs an integer exponent."""
    if not base:
        if exponent < 0:
            raise Undefined("a negative power of zero")
        return ZERO if exponent else ONE
    if base < 0 and exponent.q != 1:
        raise Undefined("a fractional power of a negative number")
    if abs(base) == 1:
        return base if exponent.p % 2 else ONE
    if exponent.q != 1:
        if exponent.q > bits(base):
            return None
        root = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
        if root ** int(exponent.q) != base:
            return None
        base = root
    _fits((bits(base) - 1) * abs(exponent.p))
    return base ** int(exponent.p)


def _sqrt(x: fmpq) -> fmpq | None:
    if x < 0:
        raise Undefined("the square root of a negative number")
    return _power(x, fmpq(1, 2))


def _ln(x: fmpq) -> fmpq | None:
    if x <= 0:
        raise Undefined("the logarithm of a number that is not positive")
    return ZERO if x == 1 else None


def _lg(x: fmpq) -> fmpq | None:
    _ln(x)
    n = x.p.bit_length() - x.q.bit_length()
    return fmpq(n) if fmpq(2) ** n == x else None


def _factorial(n: fmpq) -> fmpq:
    if n.q != 1 or n < 0:
        raise Undefined("the factorial of a number that is not a natural number")
    _fits(n.p * n.p.bit_length())
    return fmpq(fmpz.fac_ui(n.p))


def _binomial(n: fmpq, k: fmpq) -> fmpq:
    """For integers with n >= 0. It is 0 unless 0 <= k <= n."""
    if n.q != 1 or k.q != 1 or n < 0:
        raise Undefined("a binomial coefficient without integers n >= 0 and k")
    if not 0 <= k <= n:
        return ZERO
    least = min(k.p, n.p - k.p)
    _fits(least * n.p.bit_length())
    return fmpq((n.p - least + 1).rising(int(least)) // fmpz.fac_ui(least))


def _gamma(x: fmpq) -> fmpq | None:
    if x <= 0:
        raise Undefined("Gamma of a number that is not positive")
    return _factorial(x - 1) if x.q == 1 else None


def _fits(size: int | fmpz) -> None:
    if size > MAX_BITS:
        raise TooLarge(f"a number would have more than {round(MAX_BITS * math.log10(2), -6):,.0f} digits")


OPERATIONS: dict[str, Callable[..., fmpq | None]] = {
    "add": _add,
    "neg": operator.neg,
    "mul": _multiply,
    "div": _divide,
    "pow": _power,
    "abs": abs,
    "max": lambda *args: max(args),
    "min": lambda *args: min(args),
    "floor": lambda x: fmpq(x.floor()),
    "ceil": lambda x: fmpq(x.ceil()),
    "sqrt": _sqrt,
    "ln": _ln,
    "lg": _lg,
    "exp": lambda x: None if x else ONE,
    "sin": lambda x: None if x else ZERO,
    "cos": lambda x: None if x else ONE,
    "factorial": _factorial,
    "binomial": _binomial,
    "gamma": _gamma,
}
