"""Sets of signs."""

from functools import cache

from flint import fmpq

from relucheck.kernel.arithmetic.intervals import WHOLE, Interval, between

NEGATIVE, ZERO, POSITIVE, ANY = 1, 2, 4, 7
"""A set of signs is a sum of these."""
AT_LEAST, AT_MOST, NONZERO = ZERO | POSITIVE, ZERO | NEGATIVE, NEGATIVE | POSITIVE


def sign_of(x: fmpq) -> int:
    return POSITIVE if x > 0 else NEGATIVE if x < 0 else ZERO


def within(signs: int, allowed: int) -> bool:
    return not signs & ~allowed


def decided(signs: int, wanted: int) -> bool | None:
    """True if each of the signs is wanted, False if none is."""
    return True if within(signs, wanted) else None if signs & wanted else False


def opposite(a: int) -> int:
    return a & ZERO | (a & NEGATIVE) << 2 | (a & POSITIVE) >> 2


def sum_signs(a: int, b: int) -> int:
    if (a & POSITIVE and b & NEGATIVE) or (a & NEGATIVE and b & POSITIVE):
        return ANY
    return (a | b) & NONZERO | a & b & ZERO


def product_signs(a: int, b: int) -> int:
    return (a | b) & ZERO | (b if a & POSITIVE else 0) | (opposite(b) if a & NEGATIVE else 0)


def signs_in(span: Interval) -> int:
    if span is WHOLE:
        return ANY
    return int(NEGATIVE * (span.low < 0) | ZERO * (span.low <= 0 <= span.high) | POSITIVE * (span.high > 0))


@cache
def of_signs(signs: int) -> Interval:
    return between(WHOLE.low if signs & NEGATIVE else fmpq(0), WHOLE.high if signs & POSITIVE else fmpq(0))
