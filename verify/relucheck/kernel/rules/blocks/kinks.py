"""Every neuron as a linear form in symbols that have known ranges, and the chains of folds among them.

A neuron that keeps its sign on the box is linear there. Any other has a kink along some form a, which gives the symbols
relu(a), relu(-a) and |a|. A fold is a kink whose form is |b| + c for an older kink b. Then

    |a|^2 = |b|^2 + 2 c |b| + c^2,

so a multiple of |b| is a difference of two squares. Along a chain of folds these may telescope, which leaves a square
of the first form and a small quadratic in the last. Every step is an identity, so the choice of steps is not trusted.
"""

import heapq
from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

from flint import fmpq

from relucheck.base import budget
from relucheck.kernel.arithmetic.hinge_forms import Form, combine, key
from relucheck.kernel.arithmetic.intervals import Interval, Unbounded
from relucheck.kernel.verdicts import Refusal
from relucheck.language.arithmetic import MAX_BITS, ONE, ZERO, bits


@dataclass(eq=False)
class Kink:
    form: Form
    """In older symbols, of which the newest has coefficient 1."""
    range: Interval
    """It holds 0 inside."""
    size: int
    plus: int
    minus: int
    parent: int | None
    """|b|, if this is a fold."""
    reflects: bool = False
    """Whether some neuron takes the absolute value alone, so that this may be the first of a chain."""


class Quadratic(NamedTuple):
    """square * a^2 + size * |a| + slope * a, in the form a of a kink."""

    kink: Kink
    square: fmpq
    size: fmpq
    slope: fmpq
    is_remainder: bool

    @property
    def range(self) -> Interval:
        low, high = self.kink.range
        turns = [(sign * self.size - self.slope) / (2 * self.square) for sign in (1, -1)] if self.square else []
        points = [low, high, ZERO, *(a for a in turns if low < a < high)]
        values = [self.square * a * a + self.size * abs(a) + self.slope * a for a in points]
        return Interval(min(values), max(values))


class Kinks(ABC):
    """The symbols of one statement. Symbol 0 is the constant 1, and a symbol may lack a range."""

    def __init__(self) -> None:
        self.ranges: list[Interval | None] = [Interval.of(ONE)]
        self.kinks: dict[int, Kink] = {}
        """By each of their three symbols."""
        self._by_form: dict[Hashable, Kink] = {}

    def symbol(self, range: Interval | None) -> int:
        self.ranges.append(range)
        return len(self.ranges) - 1

    def range_of(self, symbol: int) -> Interval:
        if (found := self.ranges[symbol]) is None:
            raise Unbounded("a term has no known bounds")
        return found

    def rough_range(self, form: Form) -> Interval:
        low = high = ZERO
        for symbol, c in form.items():
            least, most = self.range_of(symbol)
            low, high = (low + c * least, high + c * most) if c > ZERO else (low + c * most, high + c * least)
        return Interval(low, high)

    @abstractmethod
    def range(self, form: Form) -> Interval:
        """Bounds on a form whose sign `rough_range` leaves open."""

    def relu(self, form: Form) -> Form:
        budget.spend(5 + 3 * len(form))
        low, high = self.rough_range(form)
        if low < ZERO < high:
            lead = form[max(form)]
            if bits(lead) > MAX_BITS // 100:
                raise Refusal("the exact coefficients grow too large")
            scaled = {symbol: c / lead for symbol, c in form.items()}
            if (name := key(scaled)) not in self._by_form:
                low, high = self.range(form)
            if low < ZERO < high:
                kink = self._by_form.get(name) or self._kink(name, scaled, Interval(low, high).scaled(1 / lead))
                return {kink.plus if lead > ZERO else kink.minus: abs(lead)}
        return {} if high <= ZERO else form

    def _kink(self, name: Hashable, form: Form, range: Interval) -> Kink:
        size, plus, minus = (
            self.symbol(Interval(ZERO, top)) for top in (range.absolute().high, range.high, -range.low)
        )
        newest = max(form)
        folds = form.keys() == {0, newest} and newest in self.kinks and self.kinks[newest].size == newest
        kink = self._by_form[name] = Kink(form, range, size, plus, minus, newest if folds else None)
        self.kinks |= dict.fromkeys((size, plus, minus), kink)
        return kink

    def reflected(self, form: Form, eagerly: bool = False) -> Form:
        """The same function, with relu(a) written (|a| + a) / 2 where a may belong to a chain."""
        kink = self.kinks.get(max(form, default=0))
        if kink and 0 <= len(form) - len(kink.form) <= 2 and (alone := _in_sizes(form, kink)).keys() <= {0, kink.size}:
            kink.reflects = True
            return alone
        result = form
        for symbol in [symbol for symbol in form if symbol in self.kinks and symbol != self.kinks[symbol].size]:
            kink = self.kinks[symbol]
            relatives = (kink.size, kink.parent, kink.plus + kink.minus - symbol)
            if (eagerly and kink.reflects) or any([relative in form for relative in relatives]):
                result = _in_sizes(result, kink)
        return result

    def telescoped(self, form: Form) -> tuple[Form, list[Quadratic]]:
        """A form without absolute values, and quadratics, which add up to `form`."""
        budget.spend(10 * len(form))
        rest, parts, pending = dict(form), [], sorted(-symbol for symbol in form)
        squares: Form = {}
        while pending:
            symbol = -heapq.heappop(pending)
            kink = self.kinks.get(symbol)
            if not kink or symbol != kink.size:
                continue
            size, square, slope = rest.pop(symbol, ZERO), squares.pop(symbol, ZERO), ZERO
            if folds := bool(size or square) and kink.parent in rest:
                parent, c = max(kink.form), kink.form[0]
                # Any factor gives an identity. These cancel the square so far, cancel the parent, or centre the fold.
                inside = self.kinks[parent].parent in rest
                factor = -square or (rest[parent] / (2 * c) if inside else size / c)
                square, squares[parent] = square + factor, squares.get(parent, ZERO) - factor
                rest[parent] -= 2 * c * factor
                rest[0] = rest.get(0, ZERO) - factor * c * c
            elif (size or square) and (slope := rest.get(max(kink.form), ZERO)):
                budget.spend(len(rest) + len(kink.form))
                rest = combine([(ONE, rest), (-slope, kink.form)])
                for older in kink.form:
                    heapq.heappush(pending, -older)
            if size or square:
                parts.append(Quadratic(kink, square, size, slope, folds))
        return {symbol: c for symbol, c in rest.items() if c}, parts


def _in_sizes(form: Form, kink: Kink) -> Form:
    budget.spend(len(form) + len(kink.form))
    rest = dict(form)
    plus, minus = rest.pop(kink.plus, ZERO), rest.pop(kink.minus, ZERO)
    return combine([(ONE, rest), ((plus + minus) / 2, {kink.size: ONE}), ((plus - minus) / 2, kink.form)])
