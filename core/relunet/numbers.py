"""Exact weights: rationals, and polynomials in symbols with rational coefficients."""

import math
import numbers
import re
from collections.abc import Iterable
from decimal import Decimal
from functools import cache
from typing import Any

from flint import fmpq, fmpz

from relunet.errors import NetworkError

Number = Any
"""An int, a Fraction, a Decimal, a string such as "3/2" or "0.1", or a sympy number. Never a float."""

Weight = Any
"""A `Number`, or a sympy polynomial with rational coefficients."""

MAX_DIGITS = 100_000

_NUMBER = re.compile(r"([+-]?)\s*(?:(\d+)\s*/\s*(\d+)|(?=\.?\d)(\d*)\.?(\d*)(?:[eE]([+-]?\d{1,9}))?)", re.ASCII)


def rational(value: Number) -> fmpq:
    """The rational that `value` denotes."""
    if isinstance(value, fmpq):
        return value
    if isinstance(value, int | fmpz):
        return fmpq(value)
    if isinstance(value, numbers.Rational):
        return fmpq(int(value.numerator), int(value.denominator))
    if isinstance(value, str | Decimal):
        return _read(str(value).strip())
    if isinstance(value, numbers.Real):
        raise NetworkError(
            f"the float {value} is not exact: write the string '{value}' for that decimal, "
            f"or relunet.exact({value}) for the binary fraction that the float stores"
        )
    raise NetworkError(f"expected a rational number, got {value!r:.60}")


def _read(text: str) -> fmpq:
    match = _NUMBER.fullmatch(text)
    if not match:
        raise NetworkError(f"{text!r:.60} is not a number such as '-2', '3/2' or '0.25'")
    sign, top, bottom, whole, decimals, exponent = match.groups()
    if len(text) + abs(int(exponent or 0)) > MAX_DIGITS:
        raise NetworkError(f"{text!r:.60} has more than {MAX_DIGITS:,} digits")
    if top is None:
        value = fmpz(whole + decimals) * fmpq(10) ** (int(exponent or 0) - len(decimals))
    elif fmpz(bottom) == 0:
        raise NetworkError(f"{text!r:.60} divides by zero")
    else:
        value = fmpq(fmpz(top), fmpz(bottom))
    return -value if sign == "-" else value


def exact(floats: Any) -> Any:
    """The binary fraction that a float stores, bit for bit. Lists, arrays and tensors become nested lists."""
    if hasattr(floats, "tolist"):
        floats = floats.tolist()
    if isinstance(floats, list | tuple):
        return [exact(entry) for entry in floats]
    if not isinstance(floats, float):
        return to_sympy(rational(floats))
    if not math.isfinite(floats):
        raise NetworkError(f"{floats} cannot be a weight")
    return to_sympy(fmpq(*floats.as_integer_ratio()))


@cache
def _sympy() -> Any:
    """It takes longer to load than most proofs, and networks with rational weights do without it."""
    import sympy

    return sympy


def to_sympy(value: fmpq) -> Any:
    return _sympy().QQ.to_sympy(value)


def domain_of(ring: Any) -> Any:
    """sympy's domain for what `common_ring` returns."""
    return _sympy().QQ if ring is None else ring


def common_ring(values: Iterable[Weight]) -> tuple[Any, list[Any]]:
    """sympy's domain QQ[symbols] for the symbols in the values, or None if they have none, and the values in it."""
    weights = list(values)
    if all([type(weight) is fmpq for weight in weights]):
        return None, weights
    if all([isinstance(weight, int | fmpq | str | numbers.Rational) for weight in weights]):
        return None, list(map(rational, weights))
    sympy = _sympy()
    weights = [weight.as_expr() if isinstance(weight, sympy.polys.rings.PolyElement) else weight for weight in weights]
    symbols = {s for weight in weights if isinstance(weight, sympy.Expr) for s in weight.free_symbols}
    ring = sympy.QQ[tuple(sorted(symbols, key=str))] if symbols else None
    return ring, [_convert(weight, ring) for weight in weights]


def _convert(weight: Weight, ring: Any) -> Any:
    sympy = _sympy()
    if not isinstance(weight, sympy.Expr) or weight.is_number:
        return rational(weight) if ring is None else ring.convert(rational(weight), sympy.QQ)
    if weight.has(sympy.Float):
        raise NetworkError(f"the weight {weight} holds a float: use sympy.Rational")
    try:
        return ring.from_sympy(weight)
    except (ValueError, sympy.BasePolynomialError):
        raise NetworkError(f"the weight {weight} is not a polynomial with rational coefficients") from None


def ceil_log2(x: Number) -> int:
    """The least integer n with 2^n >= x, for x > 0, decided with integers."""
    x = rational(x)
    n = int(x.p.bit_length() - x.q.bit_length())
    return n if fmpq(2) ** n >= x else n + 1


def floor_root(x: Number, d: int) -> int:
    """The greatest integer n with n^d <= x, for x >= 0, decided with integers."""
    return int(rational(x).floor().root(d))


def size(name: str, value: Any, least: int = 1) -> int:
    """`value` as an int, if it is a whole number of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, numbers.Integral | fmpz) or value < least:
        raise NetworkError(f"{name} must be a whole number of at least {least}, got {value!r:.60}")
    return int(value)
