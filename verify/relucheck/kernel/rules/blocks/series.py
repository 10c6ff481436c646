"""Taylor polynomials of a smooth expression on a box, with Lagrange's remainder, from Arb's power series."""

import operator
from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import combinations_with_replacement
from typing import Any

from flint import arb, arb_series, ctx, fmpq

from relucheck.base import budget
from relucheck.base.precision import precision
from relucheck.kernel.arithmetic.intervals import Interval, Unbounded
from relucheck.kernel.rules.blocks.polynomials import Polynomial, horner
from relucheck.language.expr import Expr, walk
from relucheck.language.operations import MANY, OPERATIONS

MAX_ORDER = {1: 16, 2: 10, 3: 6, 4: 4}
"""By the number of variables."""


def expansion(
    expr: Expr, x: Sequence[Expr], centre: Sequence[fmpq], steps: Sequence[Interval], tolerance: fmpq
) -> tuple[Polynomial, Interval]:
    """A polynomial in h, and bounds on expr(centre + h) less that polynomial, for all h within the `steps`.

    Symbol -1 - i is h[i], and each step holds 0. Raises `Unbounded` unless the remainder comes within the tolerance.
    """
    with precision(80 + tolerance.q.bit_length() - min(tolerance.p.bit_length(), tolerance.q.bit_length())):
        h = [arb(step.low).union(arb(step.high)) for step in steps]
        # The remainder of order n is coefficient n of t -> expr(y + t h), for some y in the box.
        lines = {v: [c + step, step] for v, c, step in zip(x, map(arb, centre), h, strict=True)}
        remainders = _coefficients(expr, lines, MAX_ORDER[len(x)] + 1)
        n = next((n for n, r in enumerate(remainders) if n and r.absolute().high <= tolerance), 0)
        if not n:
            raise Unbounded("the remainder is too large")
        # With h[i] = t^weights[i], each monomial of degree below n has its own power of t, below those of the others.
        weights = [n ** (len(x) - 1) + (n ** (i - 1) if i else 0) for i in range(len(x))]
        curves = {v: [arb(c), *[0] * (w - 1), 1] for v, c, w in zip(x, centre, weights, strict=True)}
        coefficients = _coefficients(expr, curves, n ** len(x))
    p, error = {}, remainders[n]
    for degree in range(n):
        for monomial in combinations_with_replacement(range(-len(x), 0), degree):
            low, high = coefficients[sum(weights[-1 - symbol] for symbol in monomial)]
            size = horner({monomial: (high - low) / 2}, lambda symbol: steps[-1 - symbol]).absolute().high
            p[monomial], error = (low + high) / 2, error.plus(Interval(-size, size))
    return {monomial: c for monomial, c in p.items() if c}, error.binary().rational()


def _coefficients(expr: Expr, inputs: Mapping[Expr, list[Any]], length: int) -> list[Interval]:
    """The first coefficients of the expression, with a power series for each variable."""
    values: dict[Expr, Any] = {}
    cap, ctx.cap = ctx.cap, length
    try:
        for part in walk(expr):
            budget.spend(10 + length)
            args = [values[arg] for arg in part.args]
            if part in inputs:
                values[part] = arb_series(inputs[part], prec=length)
            elif part.op in ("num", "e", "pi"):
                value = arb(part.value) if part.op == "num" else arb.pi() if part.op == "pi" else arb.const_e()
                values[part] = arb_series([value], prec=length)
            elif part.op == "pow" and (n := part.args[1]).op == "num" and n.value.q == 1 and 0 < abs(n.value) <= 200:
                values[part] = reduce(operator.mul, [args[0] if n.value > 0 else args[0].inv()] * abs(int(n.value.p)))
            elif part.op in ("div", "pow"):
                values[part] = args[0] * args[1].inv() if part.op == "div" else (args[1] * args[0].log()).exp()
            elif part.op in OPERATIONS and (operation := OPERATIONS[part.op]).slope:
                values[part] = reduce(operation.ball, args) if operation.arity == MANY else operation.ball(*args)
            else:
                raise Unbounded(f"{part.op} has no power series")
            if values[part].prec < length or not all(c.is_finite() for c in values[part].coeffs()):
                raise Unbounded("a function may not be smooth on the whole box")
    except (ValueError, ZeroDivisionError) as error:
        raise Unbounded(str(error)) from None
    finally:
        ctx.cap = cap
    return [Interval.of(c).rational() for c in [*values[expr].coeffs(), *[arb(0)] * length][:length]]
