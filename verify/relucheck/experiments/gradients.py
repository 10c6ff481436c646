"""Bounds on a formula's values and slopes on a cube of any dimension, by interval arithmetic and the chain rule."""

from fractions import Fraction
from typing import NamedTuple

from flint import fmpq

from relucheck.kernel.arithmetic.derivatives import Jet, chained
from relucheck.kernel.arithmetic.intervals import Interval, Unbounded
from relucheck.language import Expr
from relucheck.language.expr import walk


class Extent(NamedTuple):
    """The values lie in [low, high], and `slope` is at least the Lipschitz constant for the 1-norm."""

    low: Fraction
    high: Fraction
    slope: Fraction


def extent(formula: Expr, domain: tuple[Fraction, Fraction]) -> Extent | None:
    """None if a part of the formula may jump, be undefined or have no finite slope."""
    cube, jets = Interval(*(fmpq(*end.as_integer_ratio()) for end in domain)), dict[Expr, Jet]()
    for part in walk(formula):
        args = [jets[arg] for arg in part.args]
        if part.op in ("var", "num"):
            jets[part] = Jet(cube, {part: Interval.of(1)}) if part.op == "var" else Jet(Interval.of(part.value), {})
        elif part.op == "sqrt" and (entries := _squared(part.args[0])):  # A 2-norm changes no faster than its entries.
            moves = chained("add", [jets[entry] for entry in entries]).gradient
            size = {x: sum(jets[e].gradient.get(x, Interval.of(0)).absolute() for e in entries) for x in moves}
            jets[part] = Jet(chained("sqrt", args).value, {x: s * Interval(fmpq(-1), fmpq(1)) for x, s in size.items()})
        else:
            jets[part] = chained(part.op, args)
    try:
        slope = max(
            (partial.rational().absolute().high for partial in jets[formula].gradient.values()), default=fmpq(0)
        )
        return Extent(*(Fraction(int(x.p), int(x.q)) for x in (*jets[formula].value.rational(), slope)))
    except Unbounded:
        return None


def _squared(total: Expr) -> list[Expr] | None:
    """The terms whose squares add up to `total`, if it is such a sum."""
    squares = total.args if total.op == "add" else [total]
    if all(square.op == "pow" and square.args[1].op == "num" and square.args[1].value == 2 for square in squares):
        return [square.args[0] for square in squares]
    return None
