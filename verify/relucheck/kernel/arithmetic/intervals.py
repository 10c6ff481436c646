"""Intervals with rational ends. Each operation encloses all the values that it takes where it is defined."""

from collections.abc import Sequence
from functools import reduce
from typing import Any, NamedTuple

from flint import arb, ctx, fmpq

from relucheck.kernel.arithmetic.evaluate import Undecided, inexactly
from relucheck.language.arithmetic import ONE, ZERO, TooLarge, Undefined, exactly

MAX_EXPONENT = 10**5


class Unbounded(Undecided):
    """No finite enclosure is known."""


class Interval(NamedTuple):
    low: fmpq
    high: fmpq

    @classmethod
    def of(cls, value: fmpq | arb) -> "Interval":
        """A rational, or the hull of a ball."""
        if isinstance(value, fmpq):
            return cls(value, value)
        if not value.is_finite():
            raise Unbounded("a value is not finite")
        middle, radius = _rational(value.mid()), _rational(value.rad())
        return cls(middle - radius, middle + radius)

    def plus(self, other: "Interval") -> "Interval":
        return Interval(self.low + other.low, self.high + other.high)

    def times(self, other: "Interval") -> "Interval":
        products = [a * b for a in self for b in other]
        return Interval(min(products), max(products))

    def scaled(self, c: fmpq) -> "Interval":
        return Interval(self.low * c, self.high * c) if c >= ZERO else Interval(self.high * c, self.low * c)

    def inverse(self) -> "Interval":
        if self.low <= ZERO <= self.high:
            raise Unbounded("a divisor may be zero")
        return Interval(1 / self.high, 1 / self.low)

    def absolute(self) -> "Interval":
        return Interval(max(self.low, -self.high, ZERO), max(-self.low, self.high))

    def rounded(self) -> "Interval":
        """A slightly wider interval whose ends are short binary fractions, so that long sums stay short."""
        with ctx.workprec(80):
            return Interval(Interval.of(arb(self.low)).low, Interval.of(arb(self.high)).high)


def _rational(exact: arb) -> fmpq:
    mantissa, exponent = exact.man_exp()
    if abs(exponent) > MAX_EXPONENT:
        raise Unbounded("a value is too large or too small")
    return mantissa * fmpq(2) ** int(exponent)


def _at(op: str, *args: fmpq) -> Interval:
    try:
        exact = exactly(op, args)
        with ctx.workprec(80):
            return Interval.of(inexactly(op, list(args)) if exact is None else exact)
    except (Undefined, TooLarge) as error:
        raise Unbounded(str(error)) from None


def _hull(*parts: Interval) -> Interval:
    return Interval(min(part.low for part in parts), max(part.high for part in parts))


def _not_negative(x: Interval) -> Interval:
    return Interval(max(x.low, ZERO), max(x.high, ZERO))


def _power(x: Interval, p: Interval) -> Interval:
    if p.low == p.high and p.low.q == 1:
        if p.low < 0:
            return _power(x, p.scaled(-ONE)).inverse()
        x = x if p.low.p % 2 else x.absolute()
    elif p.low == p.high:
        x = _not_negative(x)
    elif x.low < 0 or (x.low == 0 and p.low <= 0):
        raise Unbounded("a power may have a base that is not positive")
    return _hull(*(_at("pow", base, exponent) for base in x for exponent in {*p}))  # It is monotone in each.


def _wave(op: str, x: Interval) -> Interval:
    """Between two extremes, which lie at (k + 1/2) pi for sin and at k pi for cos, it is monotone."""
    turns = x.times(enclose("pi", []).inverse()).plus(Interval.of(fmpq(-1, 2) if op == "sin" else ZERO))
    first, last = turns.low.ceil(), turns.high.floor()
    extremes = [Interval.of(-ONE if k % 2 else ONE) for k in (first, first + 1) if k <= last]
    low, high = _hull(_at(op, x.low), _at(op, x.high), *extremes)
    return Interval(max(low, -ONE), min(high, ONE))


def enclose(op: str, args: Sequence[Interval]) -> Interval:
    """The values of `relu`, or of an operation that is a curve in `forms`."""
    if op in ("e", "pi"):
        with ctx.workprec(80):
            return Interval.of(inexactly(op, []))
    if op == "relu":
        return _not_negative(args[0])
    if op == "mul":
        return reduce(Interval.times, args)
    if op == "div":
        return args[0].times(args[1].inverse())
    if op == "pow":
        return _power(*args)
    if op in ("sin", "cos"):
        return _wave(op, args[0])
    if op in ("exp", "ln", "lg", "sqrt", "floor", "ceil"):
        x = _not_negative(args[0]) if op == "sqrt" else args[0]
        return Interval(_at(op, x.low).low, _at(op, x.high).high)
    if args and all(arg.low == arg.high for arg in args):
        return _at(op, *(arg.low for arg in args))
    raise Unbounded(f"no enclosure is known for {op}")


def slopes(op: str, args: Sequence[Interval], value: Interval, fixed_exponent: bool) -> list[Interval]:
    """Its partial derivatives, and at a kink all slopes in between. Raises unless it is Lipschitz on all of `args`."""
    x: Any = args[0] if args else None
    if op == "relu":
        return [Interval(fmpq(x.low >= 0 and x.high > 0), fmpq(x.low >= 0 or x.high > 0))]
    if op == "mul":
        return [reduce(Interval.times, [*args[:i], *args[i + 1 :]]) for i in range(len(args))]
    if op == "div":
        return [args[1].inverse(), value.times(args[1].inverse()).scaled(-ONE)]
    if op == "pow":
        p = args[1]
        if x.low < 0 and not (fixed_exponent and p.low.q == 1):
            raise Unbounded("a power may be undefined")
        by_exponent = Interval.of(ZERO) if fixed_exponent else value.times(enclose("ln", [x]))
        return [p.times(_power(x, p.plus(Interval.of(-ONE)))), by_exponent]
    if op in ("ln", "lg"):
        return [x.times(enclose("ln", [Interval.of(fmpq(2))]) if op == "lg" else Interval.of(ONE)).inverse()]
    if op in ("exp", "sqrt"):
        return [value if op == "exp" else value.scaled(fmpq(2)).inverse()]
    if op in ("sin", "cos"):
        return [_wave("cos", x) if op == "sin" else _wave("sin", x).scaled(-ONE)]
    if value.low == value.high or all(arg.low == arg.high for arg in args):
        return [Interval.of(ZERO)] * len(args)
    raise Unbounded(f"{op} may jump")
