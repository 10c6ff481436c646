"""The local Taylor network of a smooth function on the unit cube."""

from collections.abc import Callable, Iterator
from itertools import count, product
from math import factorial, prod
from typing import Any

import mpmath
import sympy
from flint import fmpq, fmpq_mpoly_ctx

from relunet.calculus import affine, copies, parallel, summation
from relunet.constructions.schmidt_hieber.products import (
    MAX_ENTRIES,
    check_size,
    hats,
    monomial_powers,
    monomials,
    mult,
)
from relunet.dyadic import parallelize, select, stack
from relunet.errors import NetworkError
from relunet.layer import Layer
from relunet.network import Network
from relunet.numbers import Number, ceil_log2, rational, size

Smooth = Callable[..., Any]
"""A function of r sympy symbols, such as `lambda x, y: sympy.exp(-x * y)`."""


def positive(name: str, value: Number) -> fmpq:
    if (number := rational(value)) <= 0:
        raise NetworkError(f"{name} must be positive, got {value}")
    return number


def expression_of(g: Smooth, r: int) -> tuple[sympy.Expr, tuple[sympy.Symbol, ...]]:
    """The value of g at r symbols, and those symbols."""
    x = sympy.symbols(f"x:{size('r', r)}", real=True)
    try:
        value = sympy.sympify(g(*x), strict=True)
    except (TypeError, AttributeError, sympy.SympifyError) as error:
        raise NetworkError(f"g must take {r} sympy symbol(s), as lambda x: sympy.exp(x) does: {error}") from None
    if not isinstance(value, sympy.Expr) or value.free_symbols - set(x):
        raise NetworkError(f"g must return one expression in its arguments alone, got {value!s:.60}")
    return value, x


def amplitude(r: int, K: Number) -> int:
    """A: the least power of two, from 1 up, that is at least 2 K e^r."""
    return int(2 ** max(ceil_log2(2 * positive("K", K) * fmpq(2718281828459046, 10**15) ** r), 0))


def _taylor_polynomials(g: Smooth, powers: list[tuple[int, ...]], M: int, bits: int) -> Iterator[list[fmpq]]:
    """For each node, the coefficients of its Taylor polynomial, from derivatives that are good to `bits` bits."""
    value, x = expression_of(g, r := len(powers[0]))
    derivatives = sympy.lambdify(x, [value.diff(*zip(x, alpha, strict=True)) for alpha in powers], "mpmath")
    ring = fmpq_mpoly_ctx.get(("x", r), "lex")
    for node in product(range(M + 1), repeat=r):
        z = [fmpq(i, M) for i in node]
        try:
            with mpmath.workprec(bits + 64):
                scaled = [mpmath.mpf(d) * 2**bits for d in derivatives(*(mpmath.mpf(i) / M for i in node))]
                values = [fmpq(int(mpmath.nint(d)), 2**bits) for d in scaled]
        except (ArithmeticError, TypeError, ValueError, NameError):
            raise NetworkError(
                f"g or a derivative of order up to {sum(powers[-1])} has no real value at ({', '.join(map(str, z))})"
            ) from None
        total = ring.constant(0)
        for alpha, derivative in zip(powers, values, strict=True):
            factors = ((t - centre) ** n for t, centre, n in zip(ring.gens(), z, alpha, strict=True))
            total += prod(factors, start=ring.constant(derivative / prod(map(factorial, alpha))))
        yield [total[alpha] for alpha in powers]


def taylor_network(g: Smooth, r: int, beta: Number, K: Number, *, M: int, m: int) -> Network:
    """The network of Schmidt-Hieber's Theorem 5 for g on [0, 1]^r, from Taylor polynomials on the grid 1/M.

    M is a power of two. If g lies in the Hölder ball of smoothness beta and radius K, the error is at most
    K M^-beta + A 2^-m ((2 M)^r (1 + r^2) + beta^2 + 1), where A is `amplitude(r, K)`.
    """
    if size("M", M) & (M - 1):
        raise NetworkError(f"M must be a power of two, so that the nodes lie on a dyadic grid; got {M}")
    powers, A = monomial_powers(r, beta), amplitude(r, K)
    check_size(A // 4 + (r + len(powers) // 16) * (M + 1) ** min(r, 64), m)
    nodes, bits = (M + 1) ** r, m + ceil_log2(len(powers))
    rows = []
    for coefficients in _taylor_polynomials(g, powers, M, bits + 32):
        if 2 * sum(map(abs, coefficients)) > A:
            raise NetworkError(f"g does not lie in the Hölder ball of radius K = {K}: its derivatives are too large")
        rows.append([fmpq(int(p * 2**bits / A), 2**bits) for p in coefficients])
    weights = {(z, j): p for z, row in enumerate(rows) for j, p in enumerate(row) if j}
    polynomials = Network([Layer.sparse((nodes, len(powers)), weights, [fmpq(1, 2) + row[0] for row in rows])])
    factors = parallelize(polynomials @ monomials(r, beta, m), hats(r, M, m))
    pairs = select(2 * nodes, [z + side for z in range(nodes) for side in (0, nodes)])
    centred = affine([[1] * nodes, [-1] * nodes], [fmpq(-1, 2 * M**r), fmpq(1, 2 * M**r)])
    return stack(
        affine([[1] * A + [-1] * A]),
        *(parallel(half, half) for half in (copies(A, 1), summation(1, M**r), copies(M**r, 1))),
        centred,
        parallel(*[mult(m)] * nodes) @ pairs,
        factors,
    )


def holder_sizes(r: int, beta: Number, K: Number, epsilon: Number) -> tuple[int, int]:
    """The least M, then the least m, that bring each term of the error of `taylor_network` to epsilon / 2."""
    beta, K, half = positive("the smoothness", beta), positive("K", K), positive("epsilon", epsilon) / 2
    if beta.height_bits() > 12:
        raise NetworkError(f"the smoothness must be a fraction with at most 3 digits above and below, got {beta}")
    # K 2^(-k beta) <= half, in integer powers.
    M = next(2**k for k in count() if (K / half) ** beta.q <= fmpq(2) ** (k * beta.p) or 2**k > MAX_ENTRIES)
    return M, max(ceil_log2(amplitude(r, K) * ((2 * M) ** size("r", r) * (1 + r**2) + beta**2 + 1) / half), 1)


def holder_network(g: Smooth, r: int, beta: Number, K: Number, epsilon: Number) -> Network:
    """A Taylor network within epsilon of g, with s of order epsilon^(-r/beta) log(1/epsilon) (Meyer, Lemma 3.6)."""
    M, m = holder_sizes(r, beta, K, epsilon)
    return taylor_network(g, r, beta, K, M=M, m=m)
