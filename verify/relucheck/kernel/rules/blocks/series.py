"""Taylor polynomials of a smooth expression on a box, with Lagrange's remainder, from Arb's power series."""

import operator
from collections.abc import Mapping
from functools import reduce
from itertools import combinations_with_replacement
from math import prod
from typing import Any

from flint import arb, arb_series, ctx

from relucheck.base import budget
from relucheck.kernel.arithmetic.intervals import Interval, Unbounded
from relucheck.kernel.rules.blocks.polynomials import Polynomial, Ranges, add, monomial, substituted
from relucheck.language.arithmetic import ONE
from relucheck.language.expr import Expr, walk
from relucheck.language.operations import MANY, OPERATIONS

MAX_LENGTH = 10_000


def remainders(expr: Expr, axes: Mapping[int, Expr], ranges: Ranges, length: int) -> list[Interval]:
    """Around the centre of the box, that of order n is coefficient n of t -> expr(y + t h), for some y in the box."""
    lines = {}
    for atom, x in axes.items():
        low, high = ranges[atom]
        lines[x] = [arb(low).union(arb(high)), arb((low - high) / 2).union(arb((high - low) / 2))]
    return [Interval.of(c).rational() for c in _coefficients(expr, lines, length)]


def expansion(expr: Expr, axes: Mapping[int, Expr], ranges: Ranges, n: int) -> Polynomial:
    """A polynomial of degree below n, in the atoms of the variables, which is at least `expr` on the box."""
    if not n or n ** len(axes) > MAX_LENGTH:
        raise Unbounded("the order of an expansion is 0, or too high")
    centre = {atom: (ranges[atom].low + ranges[atom].high) / 2 for atom in axes}
    # With the step t^weight along each axis, a monomial of degree below n has its own power of t, below all others.
    weights = {atom: n ** (len(axes) - 1) + (n ** (i - 1) if i else 0) for i, atom in enumerate(axes)}
    curves = {x: [arb(centre[atom]), *[0] * (weights[atom] - 1), 1] for atom, x in axes.items()}
    coefficients = _coefficients(expr, curves, n ** len(axes))
    p, excess = {}, remainders(expr, axes, ranges, n + 1)[n].high
    for atoms in (atoms for degree in range(n) for atoms in combinations_with_replacement(axes, degree)):
        low, high = Interval.of(coefficients[sum(map(weights.__getitem__, atoms))]).rational()
        p[monomial(atoms)] = low
        excess += prod((ranges[atom].high - centre[atom] for atom in atoms), start=high - low)
    return add(substituted(p, lambda atom: add({atom: ONE}, -centre[atom], {0: ONE})), excess, {0: ONE})


def _coefficients(expr: Expr, inputs: Mapping[Expr, list[Any]], length: int) -> list[arb]:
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
    return [*values[expr].coeffs(), *[arb(0)] * length][:length]
