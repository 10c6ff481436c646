"""Sparse polynomials in the atoms of `Forms`, and bounds on their values. Every form is such a polynomial."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import lru_cache, reduce
from math import comb, prod
from operator import or_
from typing import Any

from flint import fmpq, fmpq_mat, fmpq_poly

from relucheck.base import budget
from relucheck.kernel.arithmetic.intervals import WHOLE, Interval
from relucheck.kernel.verdicts import Refusal
from relucheck.language.arithmetic import ONE, ZERO

Polynomial = dict[Any, fmpq]
"""The non-zero coefficients, by monomial: an atom, or a sorted tuple of two or more."""
Ranges = Mapping[int, Interval]
"""Rational bounds on atoms. An atom that is missing is unbounded."""

MAX_TERMS = 10**6


def factors(monomial: Any) -> tuple[int, ...]:
    return monomial if type(monomial) is tuple else (monomial,) if monomial else ()


def monomial(atoms: tuple[int, ...]) -> Any:
    return tuple(sorted(atoms)) if len(atoms) > 1 else sum(atoms)


def add(total: Polynomial, factor: fmpq, p: Polynomial) -> Polynomial:
    """Add factor * p to the total, in place."""
    if len(p) > len(total) + 2 and factor == ONE:  # It is quicker to copy the longer one.
        longer, p = p, dict(total)
        total.clear()
        total.update(longer)
    for m, c in p.items() if factor else ():
        if m not in total:
            total[m] = factor * c
        elif value := total[m] + factor * c:
            total[m] = value
        else:
            del total[m]
    return total


def times(p: Polynomial, q: Polynomial) -> Polynomial:
    if len(p) * len(q) > MAX_TERMS:
        raise Refusal(f"a product expands to more than {MAX_TERMS:,} terms")
    budget.spend(len(p) * len(q))
    total, right = Polynomial(), [(factors(m), c) for m, c in q.items()]
    for left, c in zip(map(factors, p), p.values(), strict=True):
        add(total, c, {monomial(left + atoms): d for atoms, d in right})
    return total


def _by_newest(p: Polynomial) -> dict[int, Polynomial]:
    """The polynomials q[atom], in that atom and older ones, for which p is the sum of atom * q[atom]."""
    q: dict[int, Polynomial] = {}
    for m, c in p.items():
        atom, others = (m[-1], m[:-1] if len(m) > 2 else m[0]) if type(m) is tuple else (m, 0)
        q.setdefault(atom, {})[others] = c
    return q


def substituted(p: Polynomial, value: Callable[[int], Polynomial]) -> Polynomial:
    total = Polynomial()
    for atom, q in _by_newest(p).items():
        if not atom or (factor := value(atom)):
            add(total, ONE, times(factor, substituted(q, value)) if atom else q)
    return total


def horner(p: Polynomial, ranges: Ranges) -> Interval:
    """Horner's scheme on intervals, from the newest atom to the oldest. The result is rational, or is `WHOLE`."""
    low = high = ZERO
    if tuple not in map(type, p):
        for atom, c in p.items():
            if not (x := ranges.get(atom)):
                return WHOLE
            low, high = (low + c * x.low, high + c * x.high) if c > ZERO else (low + c * x.high, high + c * x.low)
        return Interval(low, high)
    budget.spend(2 * len(p))
    for atom, q in _by_newest(p).items():
        if not (x := ranges.get(atom)) or (y := horner(q, ranges)) is WHOLE:
            return WHOLE
        ends = x.low * y.low, x.low * y.high, x.high * y.low, x.high * y.high
        low, high = low + min(ends), high + max(ends)
    return Interval(low, high)


def degrees(p: Polynomial) -> Counter[int]:
    return reduce(or_, (Counter(factors(m)) for m in p), Counter[int]())


def bernstein(p: Polynomial, ranges: Ranges) -> Interval:
    """From the least to the greatest Bernstein coefficient. Each value of p is a weighted mean of these."""
    powers, strides, size = degrees(p), {}, 1
    if prod(n + 1 for n in powers.values()) > MAX_TERMS or not all(atom in ranges for atom in powers):
        raise Refusal("a polynomial has too many Bernstein coefficients, or an unbounded atom")
    for atom, n in reversed(powers.items()):
        strides[atom], size = size, size * (n + 1)
    table = [ZERO] * size
    for m, c in p.items():
        table[sum(strides[atom] for atom in factors(m))] = c
    for atom, n in powers.items():  # The first axis of the table changes its basis, and becomes the last.
        budget.spend(10 + size + n**3 / 10)
        table = (fmpq_mat(n + 1, size // (n + 1), table).transpose() * _blossoms(*ranges[atom], n)).entries()
    return Interval(min(table), max(table))


@lru_cache(maxsize=1000)
def _blossoms(low: fmpq, high: fmpq, n: int) -> fmpq_mat:
    """Coefficient k of x^j, in degree n, is the mean product of j of k high ends and n - k low ends."""
    sums = [fmpq_poly([1, low]) ** (n - k) * fmpq_poly([1, high]) ** k for k in range(n + 1)]
    return fmpq_mat([[column[j] / comb(n, j) for column in sums] for j in range(n + 1)])
