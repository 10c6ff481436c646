"""Rational intervals as they are reported: exact where that is short, and rounded outwards otherwise."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from functools import reduce
from operator import add
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator

MAX_BITS = 10_000
"""Longer fractions are more than Python reads from a string by default."""

_DOWN, _UP = Context(prec=17, rounding=ROUND_FLOOR), Context(prec=17, rounding=ROUND_CEILING)


@dataclass(frozen=True, init=False)
class Span:
    """A value lies in [low, high]."""

    low: Fraction
    high: Fraction

    def __init__(self, low: Fraction | float | str, high: Fraction | float | str | None = None) -> None:
        ends = Fraction(low), Fraction(low if high is None else high)
        if ends[0] != ends[1] or max(part.bit_length() for part in ends[0].as_integer_ratio()) > MAX_BITS:
            ends = Fraction(_decimal(ends[0], _DOWN)), Fraction(_decimal(ends[1], _UP))
        object.__setattr__(self, "low", ends[0])
        object.__setattr__(self, "high", ends[1])

    def __float__(self) -> float:
        return float((self.low + self.high) / 2)

    def __add__(self, other: "Span") -> "Span":
        return Span(self.low + other.low, self.high + other.high)

    def __mul__(self, other: "Span") -> "Span":
        """For spans that are not negative."""
        return Span(self.low * other.low, self.high * other.high)

    def distance(self, other: "Span") -> "Span":
        gaps = self.low - other.high, other.low - self.high
        return Span(max(*gaps, Fraction(0)), -min(gaps))

    def maximum(self, other: "Span") -> "Span":
        return Span(max(self.low, other.low), max(self.high, other.high))

    def sqrt(self) -> "Span":
        low, high = _DOWN.sqrt(_decimal(self.low, _DOWN)), _UP.sqrt(_decimal(self.high, _UP))
        # Decimal rounds a root to the nearest value, whatever the context asks for.
        return Span(Fraction(low and _DOWN.next_minus(low)), Fraction(high and _UP.next_plus(high)))

    def to_json(self) -> list[str]:
        if self.low == self.high:
            return [str(self.low)] * 2
        return [f"{_decimal(self.low, _DOWN):f}", f"{_decimal(self.high, _UP):f}"]

    def __str__(self) -> str:
        low, high = (_decimal(x, Context(4, side.rounding)) for x, side in ((self.low, _DOWN), (self.high, _UP)))
        return f"{float(self):.4g}" if self.high - self.low <= self.high / 10**4 else f"[{low:g}, {high:g}]"


def mean(spans: Sequence[Span]) -> Span:
    return reduce(add, spans) * Span(Fraction(1, len(spans)))


def _decimal(x: Fraction, context: Context) -> Decimal:
    return context.divide(*x.as_integer_ratio())


def _read(value: Any) -> Span:
    return value if isinstance(value, Span) else Span(*value)


SpanField = Annotated[Span, PlainValidator(_read), PlainSerializer(Span.to_json)]
"""A span in a pydantic model, where it is the pair [low, high] of strings."""
