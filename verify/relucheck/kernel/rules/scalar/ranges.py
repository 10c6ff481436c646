"""Closed intervals whose ends may be infinite, rounded outwards by Arb, and sets of signs."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import NamedTuple

from flint import arb, fmpq

INFINITY, _ZERO, _ONE = arb.pos_inf(), arb(0), arb(1)

NEGATIVE, ZERO, POSITIVE, ANY = 1, 2, 4, 7
"""A set of signs is a sum of these."""
AT_LEAST, AT_MOST, NONZERO = ZERO | POSITIVE, ZERO | NEGATIVE, NEGATIVE | POSITIVE


def sign_of(x: fmpq) -> int:
    return POSITIVE if x > 0 else NEGATIVE if x < 0 else ZERO


def within(signs: int, allowed: int) -> bool:
    return not signs & ~allowed


def opposite(a: int) -> int:
    return a & ZERO | (a & NEGATIVE) << 2 | (a & POSITIVE) >> 2


def sum_signs(a: int, b: int) -> int:
    if (a & POSITIVE and b & NEGATIVE) or (a & NEGATIVE and b & POSITIVE):
        return ANY
    return (a | b) & NONZERO | a & b & ZERO


def product_signs(a: int, b: int) -> int:
    return (a | b) & ZERO | (b if a & POSITIVE else 0) | (opposite(b) if a & NEGATIVE else 0)


class Range(NamedTuple):
    """The reals from `low` to `high`. Both ends are exact, `low` is never +inf and `high` is never -inf."""

    low: arb
    high: arb

    @classmethod
    def of(cls, x: fmpq | arb | int) -> "Range":
        ball = arb(x)
        return between(ball, ball)

    def plus(self, other: "Range") -> "Range":
        return between(self.low + other.low, self.high + other.high)

    def negated(self) -> "Range":
        return between(-self.high, -self.low)

    def times(self, other: "Range") -> "Range":
        if self.low >= _ZERO and other.low >= _ZERO:
            return between(self.low * other.low, _times(self.high, other.high))
        products = [_times(a, b) for a in self for b in other]
        return Range(min(map(_below, products)), max(map(_above, products)))

    def meet(self, other: "Range") -> "Range":
        """The common part. If there is none, its ends are in the wrong order."""
        return Range(max(self.low, other.low), min(self.high, other.high))

    def absolute(self) -> "Range":
        return between(max(self.low, _below(-self.high), _ZERO), max(_above(-self.low), self.high))

    def inverse(self) -> "Range":
        """The reciprocals of its members other than 0."""
        if self.low >= _ZERO:
            return between(1 / self.high, 1 / self.low).meet(HALF_LINE)
        return self.negated().inverse().negated() if self.high <= _ZERO else WHOLE

    def power(self, k: fmpq) -> "Range":
        """The k-th powers of those members that have one."""
        if k <= 0:
            return self.power(-k).inverse() if k else Range(_ONE, _ONE)
        if k == 1:
            return self
        if k.q == 1:
            return self.rising(lambda x: x**k.p) if k.p % 2 else self.absolute().rising(lambda x: x**k.p, _ZERO)
        return self.meet(HALF_LINE).rising(lambda x: x ** arb(k) if x > _ZERO else _ZERO, _ZERO)

    def rising(self, f: Callable[[arb], arb], least: arb = -INFINITY) -> "Range":
        """The image under a non-decreasing function that is never below `least`."""
        low = _below(f(self.low)) if self.low.is_finite() else least
        return Range(max(low, least), _above(f(self.high)) if self.high.is_finite() else INFINITY)

    def whole(self) -> "Range":
        """The hull of its integers."""
        return Range(self.rising(arb.ceil).low, self.rising(arb.floor).high)

    @property
    def signs(self) -> int:
        low, high = self
        return NEGATIVE * (low < _ZERO) | ZERO * (low <= _ZERO <= high) | POSITIVE * (high > _ZERO)


WHOLE, HALF_LINE = Range(-INFINITY, INFINITY), Range(_ZERO, INFINITY)


def between(low: arb, high: arb) -> Range:
    """From the lower end of one ball to the upper end of another."""
    return Range(low.lower() if low.is_finite() else WHOLE.low, high.upper() if high.is_finite() else INFINITY)


def _below(x: arb) -> arb:
    return x.lower() if x.is_finite() else INFINITY if x == INFINITY else WHOLE.low


def _above(x: arb) -> arb:
    return x.upper() if x.is_finite() else WHOLE.low if x == WHOLE.low else INFINITY


def _times(a: arb, b: arb) -> arb:
    return _ZERO if a.is_zero() or b.is_zero() else a * b


def of_signs(signs: int) -> Range:
    return Range(WHOLE.low if signs & NEGATIVE else _ZERO, INFINITY if signs & POSITIVE else _ZERO)


def _exp(x: Range) -> Range:
    """Arb gives up on huge arguments, so they are replaced by smaller ones on the safe side."""
    far = arb(2) ** 60
    return Range(min(x.low, far), max(x.high, -far)).rising(arb.exp, _ZERO)


def _wave(op: str, x: Range) -> Range:
    """It is monotone between its extremes, which lie at (k + 1/2) pi for sin and at k pi for cos."""
    turns = x.times(Range.of(1 / arb.pi())).plus(Range.of(fmpq(-1, 2) if op == "sin" else 0)).whole()
    values = [(arb.sin if op == "sin" else arb.cos)(end) for end in x]
    if turns.low <= turns.high:
        k = turns.low.unique_fmpz() if turns.low == turns.high and abs(turns.low) < 2**60 else None
        if k is None:
            return Range(-_ONE, _ONE)
        values.append(-_ONE if k % 2 else _ONE)
    return Range(min(map(_below, values)), max(map(_above, values))).meet(Range(-_ONE, _ONE))


def _gamma(x: Range) -> Range:
    """It falls until 1.46163..., where it is 0.88560..., and rises from there."""
    if x.low >= fmpq(14617, 10000):
        return x.rising(arb.gamma, arb(fmpq(7, 8)))
    ends = [end.gamma() if end > _ZERO and end.is_finite() else INFINITY for end in x]
    least = _below(ends[1] if x.high > _ZERO and x.high <= fmpq(14616, 10000) else arb(fmpq(8856, 10000)))
    return Range(least, max(map(_above, ends)))


def _power(base: Range, exponent: Range) -> Range:
    if exponent.low == exponent.high and abs(exponent.low) < 2**60 and exponent.low.is_integer():
        return base.power(exponent.low.fmpq())
    if base.low < _ZERO:
        size = _power(base.absolute(), exponent).high
        return between(-size, size)
    values = _exp(enclose("ln", [base]).times(exponent)) if base.high > _ZERO else Range(_ZERO, _ONE)
    return values if base.low > _ZERO or exponent.low > _ZERO else Range(_ZERO, max(values.high, _ONE))


def enclose(op: str, args: Sequence[Range]) -> Range:
    """The values that an operation takes on those points of `args` at which it is defined."""
    if op in ("e", "pi"):
        return Range.of(arb.const_e() if op == "e" else arb.pi())
    if op in ("add", "mul"):
        return reduce(Range.plus if op == "add" else Range.times, args)
    if op in ("max", "min"):
        pick = max if op == "max" else min
        return Range(pick(arg.low for arg in args), pick(arg.high for arg in args))
    return _OPERATIONS[op](*args) if op in _OPERATIONS else WHOLE


_OPERATIONS: dict[str, Callable[..., Range]] = {
    "neg": Range.negated,
    "abs": Range.absolute,
    "div": lambda a, b: a.times(b.inverse()),
    "pow": _power,
    "exp": _exp,
    "sqrt": lambda x: x.power(fmpq(1, 2)),
    "ln": lambda x: x.rising(arb.log),
    "lg": lambda x: x.rising(arb.log).times(Range.of(1 / arb.const_log2())),
    "floor": lambda x: x.rising(arb.floor),
    "ceil": lambda x: x.rising(arb.ceil),
    "sin": lambda x: _wave("sin", x),
    "cos": lambda x: _wave("cos", x),
    "gamma": _gamma,
    "factorial": lambda x: _gamma(x.plus(Range.of(1))),
    "binomial": lambda n, k: HALF_LINE,
}
