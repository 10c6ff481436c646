"""Guessing a formula for a sequence from its first members, which may have parameters."""

from collections.abc import Callable, Iterator, Sequence

from flint import fmpq, fmpq_mat

from relucheck.kernel.rules.scalar.context import Context
from relucheck.kernel.rules.scalar.polynomials import Poly
from relucheck.language import Expr
from relucheck.language.expr import make, num, substitute

SPARE = 2
"""A formula must fit so many more members than it has coefficients."""
RATIOS = (fmpq(2), fmpq(3), fmpq(4), fmpq(1, 2), fmpq(1, 4))


def _bases(n: Expr, first: int, halving: bool) -> Iterator[list[Expr]]:
    one = num(1)
    yield from ([one], [one, n])
    if halving and first >= 1:
        yield from ([one, make(op, make("lg", n))] for op in ("ceil", "floor"))
        return
    yield from ([one, num(b) ** n] for b in RATIOS)
    yield [one, n, n**2]
    for power in (num(b) ** n for b in RATIOS):
        yield from ([one, n, power], [one, power, power**2], [one, n, power, power**2], [one, n, power, n * power])
    yield [one, n, n**2, n**3]


def fitted(context: Context, n: Expr, first: int, value: Callable[[int], Poly], halving: bool) -> Expr | None:
    """A formula in n for the values from `first` on."""
    for basis in _bases(n, first, halving):
        sizes = range(first, first + len(basis) + SPARE + 5 * (halving and len(basis) > 1))
        if formula := _combination(context, n, basis, sizes, list(map(value, sizes))):
            return formula
    a, b, c = map(value, range(first, first + 3))
    return a.expr * (b * a**-1).expr ** (n - first) if len(a) == 1 and b * b == a * c else None


def _combination(context: Context, n: Expr, basis: Sequence[Expr], sizes: range, values: Sequence[Poly]) -> Expr | None:
    monomials = list(dict.fromkeys(m for value in values for m in value.terms))
    exact = [[substitute(term, {n: num(k)}) for k in sizes] for term in basis]
    columns = [[context.poly(x).terms.get((), fmpq(0)) for x in column] for column in exact]
    columns += [[value.terms.get(m, fmpq(0)) for value in values] for m in monomials]
    reduced, rank = fmpq_mat(columns).transpose().rref()
    if rank != len(basis) or any(reduced[k, k] != 1 for k in range(rank)):
        return None
    weights = (Poly({m: c for j, m in enumerate(monomials) if (c := reduced[k, rank + j])}) for k in range(rank))
    return make(
        "add", *(w.expr if term.op == "num" else w.expr * term for w, term in zip(weights, basis, strict=True) if w)
    )
