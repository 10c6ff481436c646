"""Exact arithmetic on rationals, within a limit of size. A function returns None where its value is irrational."""

import math
import operator
from collections.abc import Callable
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


def add(*terms: fmpq) -> fmpq:
    total = sum(terms, ZERO)
    _fits(bits(total))
    return total


def multiply(*factors: fmpq) -> fmpq:
    _fits(sum(map(bits, factors)))
    return reduce(operator.mul, factors, ONE)


def divide(a: fmpq, b: fmpq) -> fmpq:
    if not b:
        raise Undefined("division by zero")
    return multiply(a, 1 / b)


def power(base: fmpq, exponent: fmpq) -> fmpq | None:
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


def lg(x: fmpq) -> fmpq | None:
    n = x.p.bit_length() - x.q.bit_length()
    return fmpq(n) if fmpq(2) ** n == x else None


def factorial(n: fmpq) -> fmpq:
    if n.q != 1 or n < 0:
        raise Undefined("the factorial of a number that is not a natural number")
    _fits(n.p * n.p.bit_length())
    return fmpq(fmpz.fac_ui(n.p))


def binomial(n: fmpq, k: fmpq) -> fmpq:
    """For integers with n >= 0. It is 0 unless 0 <= k <= n."""
    if n.q != 1 or k.q != 1 or n < 0:
        raise Undefined("a binomial coefficient without integers n >= 0 and k")
    if not 0 <= k <= n:
        return ZERO
    least = min(k.p, n.p - k.p)
    _fits(least * n.p.bit_length())
    return fmpq((n.p - least + 1).rising(int(least)) // fmpz.fac_ui(least))


def _fits(size: int | fmpz) -> None:
    if size > MAX_BITS:
        raise TooLarge(f"a number would have more than {round(MAX_BITS * math.log10(2), -6):,.0f} digits")
