"""Sparse polynomials in numbered symbols, and bounds on their values."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from math import comb, prod
from operator import or_
from typing import cast

from flint import fmpq, fmpq_poly

from relucheck.base import budget
from relucheck.kernel.arithmetic.hinge_forms import combine
from relucheck.kernel.arithmetic.intervals import Interval
from relucheck.kernel.verdicts import Refusal
from relucheck.language.arithmetic import ZERO
from relucheck.language.expr import Expr, make, num

Polynomial = dict[tuple[int, ...], fmpq]
"""The non-zero coefficients, by monomial: its symbols in order, with repeats."""

MAX_TERMS = 10**6
MAX_COEFFICIENTS = 300

total = cast(Callable[[Iterable[tuple[fmpq, Polynomial]]], Polynomial], combine)
"""The sum of coefficient * polynomial."""


def times(p: Polynomial, q: Polynomial) -> Polynomial:
    if len(p) * len(q) > MAX_TERMS:
        raise Refusal(f"a product expands to more than {MAX_TERMS:,} terms")
    budget.spend(2 * len(p) * len(q))
    return total((c, {tuple(sorted(a + b)): d for b, d in q.items()}) for a, c in p.items())


def horner(p: Polynomial, range_of: Callable[[int], Interval]) -> Interval:
    """Horner's scheme on intervals, which takes out the commonest symbol first."""
    result, rest = Interval.of(p.get((), ZERO)), {monomial: c for monomial, c in p.items() if monomial}
    for symbol, _ in Counter(symbol for monomial in rest for symbol in dict.fromkeys(monomial)).most_common():
        budget.spend(10 + len(rest) / 10)
        inner = {}
        for monomial in [monomial for monomial in rest if symbol in monomial]:
            k = monomial.index(symbol)
            inner[monomial[:k] + monomial[k + 1 :]] = rest.pop(monomial)
        result = result.plus(range_of(symbol).times(horner(inner, range_of))) if inner else result
    return result


def bounds(p: Polynomial, range_of: Callable[[int], Interval]) -> Interval:
    """`horner`, narrowed to the least and greatest Bernstein coefficient where there are few of them."""
    low, high = horner(p, range_of)
    degrees = reduce(or_, map(Counter, p), Counter[int]())
    if len(p.keys() - {()}) < 2 or prod(n + 1 for n in degrees.values()) > MAX_COEFFICIENTS:
        return Interval(low, high)
    coefficients = [p]
    for symbol, n in degrees.items():
        budget.spend(3 * n * n * sum(map(len, coefficients)))
        coefficients = [_blossom(q, symbol, range_of(symbol), n, k) for q in coefficients for k in range(n + 1)]
    values = [q.get((), ZERO) for q in coefficients]
    return Interval(max(low, min(values)), min(high, max(values)))


def _blossom(p: Polynomial, symbol: int, range_: Interval, n: int, k: int) -> Polynomial:
    """Bernstein coefficient k of degree n. That of s^j is the mean product of j of k high and n - k low ends."""
    sums = fmpq_poly([1, range_.low]) ** (n - k) * fmpq_poly([1, range_.high]) ** k
    powers = ((monomial.count(symbol), tuple(s for s in monomial if s != symbol), c) for monomial, c in p.items())
    return total((sums[j] / comb(n, j), {others: c}) for j, others, c in powers)


def written(p: Polynomial, exprs: Mapping[int, Expr]) -> Expr:
    """The polynomial with an expression for each symbol."""
    return make("add", *(make("mul", num(c), *(exprs[symbol] for symbol in monomial)) for monomial, c in p.items()))
