"""Closed intervals of real numbers. Each operation encloses all the values that it takes where it is defined.

An end is a rational, or else a binary fraction or an infinity, held as an Arb ball without a radius. Arithmetic on
rational ends is exact, and everything else is rounded outwards at Arb's working precision.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from operator import add, mul
from typing import Any

from flint import arb, fmpq

from relucheck.kernel.verdicts import Undecided
from relucheck.language.arithmetic import ONE, ZERO, TooLarge, Undefined
from relucheck.language.operations import OPERATIONS, exactly

MAX_BITS = 10**5
"""No rational end is made from a binary fraction, or by a power, with more bits than this."""
INFINITY, MINUS_INFINITY = arb.pos_inf(), arb.neg_inf()

End = Any


class Unbounded(Undecided):
    """No finite enclosure is known."""


class Interval:
    """The reals from `low` to `high`. It is never empty. Python's operators work on intervals and numbers."""

    __slots__ = ("high", "low")

    def __init__(self, low: End, high: End) -> None:
        if low > high:
            raise ArithmeticError(f"the lower end {low} of an interval lies above its upper end {high}")
        self.low, self.high = low, high

    @staticmethod
    def of(x: "Operand") -> "Interval":
        """A number, or the hull of a ball."""
        return x if isinstance(x, Interval) else between(x, x) if isinstance(x, arb) else Interval(fmpq(x), fmpq(x))

    def __iter__(self) -> Iterator[End]:
        return iter((self.low, self.high))

    def __repr__(self) -> str:
        return f"[{self.low}, {self.high}]"

    def __add__(self, other: "Operand") -> "Interval":
        other = Interval.of(other)
        return WHOLE if self is WHOLE or other is WHOLE else between(self.low + other.low, self.high + other.high)

    def __neg__(self) -> "Interval":
        return self if self is WHOLE else between(-self.high, -self.low)

    def __sub__(self, other: "Operand") -> "Interval":
        return self + -Interval.of(other)

    def __mul__(self, other: "Operand") -> "Interval":
        other = Interval.of(other)
        if self.low >= 0 and other.low >= 0:
            return between(self.low * other.low, _times(self.high, other.high))
        return hull(*[_times(a, b) for a in (self.low, self.high) for b in (other.low, other.high)])

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, other: "Operand") -> "Interval":
        return self * Interval.of(other).inverse()

    def __rtruediv__(self, other: "Operand") -> "Interval":
        return self.inverse() * other

    def __pow__(self, exponent: "Operand") -> "Interval":
        p = Interval.of(exponent)
        if p.low == p.high and (isinstance(p.low, fmpq) or (abs(p.low) < 2**60 and p.low.is_integer())):
            return self._power(p.rational().low)
        if self.low < 0:
            size = (self.absolute() ** p).high
            return between(-size, size)
        values = enclose("exp", [enclose("ln", [self]) * p]) if self.high > 0 else Interval(ZERO, ONE)
        return values if self.low > 0 or p.low > 0 else hull(ZERO, ONE, values.high)

    def _power(self, k: fmpq) -> "Interval":
        if k <= 0:
            return self._power(-k).inverse() if k else Interval(ONE, ONE)
        if k.q == 1 and k.p % 2:
            return self if k == 1 else self.rising(partial(_raised, k))
        return (self.absolute() if k.q == 1 else self).at_least(ZERO).rising(partial(_raised, k)).at_least(ZERO)

    def absolute(self) -> "Interval":
        return self if self.low >= 0 else -self if self.high <= 0 else hull(ZERO, -self.low, self.high)

    def inverse(self) -> "Interval":
        """The reciprocals of its members other than 0."""
        if self.low >= 0:
            return between(1 / self.high if self.high > 0 else ZERO, 1 / self.low if self.low > 0 else INFINITY)
        return -(-self).inverse() if self.high <= 0 else WHOLE

    def rising(self, f: Callable[[End], End]) -> "Interval":
        """The image under a function that never falls. Where it gives no finite ball, there is no bound."""
        return between(f(self.low), f(self.high))

    def at_least(self, least: End) -> "Interval":
        """The values of max(x, least)."""
        return self if self.low >= least else Interval(least, _greater(self.high, least))

    def meet(self, other: "Interval") -> "Interval | None":
        """An interval that holds the common part, or None if there certainly is none."""
        if self is WHOLE or other is WHOLE:
            return other if self is WHOLE else self
        low, high = max(self.low, other.low), min(self.high, other.high)
        return None if low > high else Interval(low, high)

    def integers(self) -> "Interval | None":
        """The hull of its integers."""
        low = self.low if self.low is MINUS_INFINITY else _at("ceil", self.low)
        high = self.high if self.high is INFINITY else _at("floor", self.high)
        return between(low, INFINITY).meet(between(MINUS_INFINITY, high))

    @property
    def is_bounded(self) -> bool:
        return bool(self.low > MINUS_INFINITY and self.high < INFINITY)

    def rational(self) -> "Interval":
        """The same interval with rational ends. Raises `Unbounded` if there is none."""
        return Interval(_rational(self.low), _rational(self.high))

    def binary(self) -> "Interval":
        """A slightly wider interval whose ends are binary fractions, so that long computations stay short."""
        return between(arb(self.low), arb(self.high))


Operand = Interval | fmpq | arb | int
WHOLE, HALF_LINE = Interval(MINUS_INFINITY, INFINITY), Interval(ZERO, INFINITY)


def between(low: End, high: End) -> Interval:
    """From the lower end of one number or ball to the upper end of another."""
    if isinstance(low, arb):
        low = low.lower() if low.is_finite() else MINUS_INFINITY
    if isinstance(high, arb):
        high = high.upper() if high.is_finite() else INFINITY
    return WHOLE if low is MINUS_INFINITY and high is INFINITY else Interval(low, high)


def hull(*points: End) -> Interval:
    """An interval that holds all these numbers, balls and infinities."""
    ends = [end for x in points for end in (between(x, x) if isinstance(x, arb) and not x.is_exact() else (x,))]
    return between(reduce(_lesser, ends), reduce(_greater, ends))


def _greater(a: End, b: End) -> End:
    """A rational and a binary fraction may be too close for Arb to compare."""
    return a if a >= b else b if b >= a else arb(a).max(arb(b)).upper()


def _lesser(a: End, b: End) -> End:
    return a if a <= b else b if b <= a else arb(a).min(arb(b)).lower()


def _times(a: End, b: End) -> End:
    if a == 0 or b == 0:
        return ZERO
    product = a * b
    finite = isinstance(product, fmpq) or product.is_finite()
    return product if finite else INFINITY if (a > 0) == (b > 0) else MINUS_INFINITY


def _raised(k: fmpq, x: End) -> End:
    exact = exactly("pow", [x, k]) if isinstance(x, fmpq) and x.height_bits() * k < MAX_BITS else None
    return exact if exact is not None else ZERO if x == 0 else arb(x) ** (k.p if k.q == 1 else arb(k))


def _rational(end: End) -> fmpq:
    if isinstance(end, fmpq):
        return end
    if not end.is_finite() or abs((parts := end.man_exp())[1]) > MAX_BITS:
        raise Unbounded("a value is not finite, or is too large or too small")
    return fmpq(parts[0]) * fmpq(2) ** int(parts[1])


def _at(op: str, *point: End) -> End:
    """The value at one point. Outside the domain it is a ball that is not finite."""
    try:
        exact = exactly(op, point) if all([isinstance(x, fmpq) for x in point]) else None
    except Undefined:
        return arb.nan()
    except TooLarge:
        exact = None
    return OPERATIONS[op].ball(*map(arb, point)) if exact is None else exact


def _exp(x: Interval) -> Interval:
    """Arb gives up on huge arguments, so they are replaced by smaller ones on the safe side."""
    far = fmpq(2**60)
    return between(_at("exp", min(x.low, far)), _at("exp", max(x.high, -far)))


def _wave(op: str, x: Interval) -> Interval:
    """It is monotone between its extremes, which lie at (k + 1/2) pi for sin and at k pi for cos."""
    turns = (x / arb.pi() - (ONE / 2 if op == "sin" else ZERO)).integers()
    if turns and not (turns.low == turns.high and abs(turns.low) < 2**60):
        return Interval(-ONE, ONE)
    extreme = [-ONE if turns.rational().low.p % 2 else ONE] if turns else []
    return hull(_at(op, x.low), _at(op, x.high), *extreme)


def _gamma(x: Interval) -> Interval:
    """It falls until 1.46163..., where it is 0.88560..., and rises from there."""
    left, right = (_at("gamma", end) if end > 0 else arb.nan() for end in x.binary())
    if x.low >= fmpq(14617, 10000):
        return between(left, right).at_least(fmpq(7, 8))
    return between(right, left) if x.high <= fmpq(14616, 10000) else Interval(fmpq(1107, 1250), hull(left, right).high)


_ENCLOSURES: dict[str, Callable[..., Interval]] = {
    "add": lambda *terms: reduce(add, terms),
    "neg": Interval.__neg__,
    "mul": lambda *factors: reduce(mul, factors),
    "div": Interval.__truediv__,
    "pow": Interval.__pow__,
    "abs": Interval.absolute,
    "relu": lambda x: x.at_least(ZERO),
    "max": lambda *xs: Interval(max(x.low for x in xs), reduce(_greater, [x.high for x in xs])),
    "min": lambda *xs: Interval(reduce(_lesser, [x.low for x in xs]), min(x.high for x in xs)),
    "exp": _exp,
    "sin": partial(_wave, "sin"),
    "cos": partial(_wave, "cos"),
    "gamma": _gamma,
    "factorial": lambda n: _gamma(n + 1),
}


def enclose(op: str, args: Sequence[Interval]) -> Interval:
    """The values of `relu`, or of an operation of the language, at those points of `args` where it is defined."""
    operation = OPERATIONS.get(op)
    if op in _ENCLOSURES:
        values = _ENCLOSURES[op](*args)
    elif operation and operation.rising:
        values = (args[0].at_least(ZERO) if operation.domain else args[0]).rising(partial(_at, op))
    elif operation and all([isinstance(x.low, fmpq) and x.low == x.high for x in args]):
        values = Interval.of(_at(op, *(x.low for x in args)))
    else:
        values = WHOLE
    least, most = operation.values if operation else (None, None)
    values = values if least is None else values.at_least(fmpq(least))
    return values if most is None or values.high <= most else -(-values).at_least(fmpq(-most))
