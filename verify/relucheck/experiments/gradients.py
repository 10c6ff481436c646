"""Bounds on a formula's values and slopes on a cube of any dimension, by interval arithmetic and the chain rule."""

from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from flint import fmpq

from relucheck.kernel.arithmetic.intervals import Interval, Unbounded, enclose, slopes
from relucheck.language import Expr
from relucheck.language.expr import walk

_ZERO, _ONE, _MINUS_ONE = (Interval.of(fmpq(n)) for n in (0, 1, -1))
_SIGNS = Interval(fmpq(-1), fmpq(1))


class _Jet(NamedTuple):
    value: Interval
    gradient: dict[Expr, Interval]
    """The partial derivatives that may not be 0. At a kink they hold the slopes on all sides."""


class Extent(NamedTuple):
    """The values lie in [low, high], and `slope` is at least the Lipschitz constant for the 1-norm."""

    low: Fraction
    high: Fraction
    slope: Fraction


def extent(formula: Expr, domain: tuple[Fraction, Fraction]) -> Extent | None:
    """None if a part of the formula may jump, be undefined or have no finite slope."""
    cube, jets = Interval(*(fmpq(*end.as_integer_ratio()) for end in domain)), dict[Expr, _Jet]()
    try:
        for part in walk(formula):
            jets[part] = _Jet(cube, {part: _ONE}) if part.op == "var" else _jet(part, jets)
    except Unbounded:
        return None
    slope = max((partial.absolute().high for partial in jets[formula].gradient.values()), default=fmpq(0))
    return Extent(*(Fraction(int(x.p), int(x.q)) for x in (*jets[formula].value, slope)))


def _jet(part: Expr, jets: dict[Expr, _Jet]) -> _Jet:
    op, args = part.op, [jets[arg] for arg in part.args]
    values = [arg.value for arg in args]
    if op == "num":
        return _Jet(Interval.of(part.value), {})
    if op in ("max", "min"):
        gradient = {}
        for x in {x for arg in args for x in arg.gradient}:
            ends = [end for arg in args for end in arg.gradient.get(x, _ZERO)]
            gradient[x] = Interval(min(ends), max(ends))
        return _Jet(Interval(*map(max if op == "max" else min, zip(*values, strict=True))), gradient)
    if op == "add":
        value, partials = reduce(Interval.plus, values), [_ONE] * len(args)
    elif op == "neg":
        value, partials = values[0].times(_MINUS_ONE), [_MINUS_ONE]
    elif op == "abs":
        value, partials = values[0].absolute(), [_SIGNS]
    elif op == "sqrt" and (entries := _squared(part.args[0])):
        # A 2-norm changes no faster than its entries, even at 0.
        value, args, partials = enclose(op, values), [jets[entry] for entry in entries], [_SIGNS] * len(entries)
    else:
        value = enclose(op, values)
        partials = slopes(op, values, value, op == "pow" and part.args[1].op == "num") if args else []
    gradient = {}
    for partial, arg in zip(partials, args, strict=True):
        for x, slope in arg.gradient.items():
            gradient[x] = gradient.get(x, _ZERO).plus(partial.times(slope))
    return _Jet(value, gradient)


def _squared(total: Expr) -> list[Expr] | None:
    """The terms whose squares add up to `total`, if it is such a sum."""
    squares = total.args if total.op == "add" else [total]
    if all(square.op == "pow" and square.args[1].op == "num" and square.args[1].value == 2 for square in squares):
        return [square.args[0] for square in squares]
    return None
