"""The local Taylor network of a smooth function on the unit cube."""

from collections.abc import Callable
from itertools import count, product
from math import factorial, prod
from operator import add
from typing import Any

import mpmath
import sympy
from flint import fmpq, fmpq_mpoly_ctx

from relunet.calculus import affine, copies, parallel, summation
from relunet.constructions.schmidt_hieber.products import (
    MAX_ENTRIES,
    Real,
    check_size,
    hats,
    monomial_powers,
    monomials,
    mult,
    positive,
)
from relunet.dyadic import doubling, parallelize, select, stack
from relunet.errors import NetworkError
from relunet.layer import Layer
from relunet.network import Network
from relunet.numbers import ceil_log2, size

Smooth = Callable[..., Any]
"""A function of r sympy symbols, such as `lambda x, y: sympy.exp(-x * y)`."""

Index = tuple[int, ...]

SLACK = 1 + fmpq(1, 10**9)
"""So that rounding refuses no function whose norm is exactly K."""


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


def amplitude(r: int, K: Real) -> int:
    """A: the least power of two, from 1 up, that is at least 2 K e^r."""
    return int(2 ** max(ceil_log2(2 * positive("K", K) * fmpq(2718281828459046, 10**15) ** r), 0))


def _derivatives(g: Smooth, powers: list[Index], M: int, bits: int) -> dict[Index, list[fmpq]]:
    """At each node i / M, by i: the derivatives of these orders, to within 2^-bits."""
    value, x = expression_of(g, r := len(powers[0]))
    derivatives = sympy.lambdify(x, [value.diff(*zip(x, alpha, strict=True)) for alpha in powers], "mpmath")
    found = {}
    for node in product(range(M + 1), repeat=r):
        try:
            with mpmath.workprec(bits + 64):
                scaled = [mpmath.mpf(d) * 2**bits for d in derivatives(*(mpmath.mpf(i) / M for i in node))]
                found[node] = [fmpq(int(mpmath.nint(d)), 2**bits) for d in scaled]
        except (ArithmeticError, TypeError, ValueError, NameError):
            z = ", ".join(str(fmpq(i, M)) for i in node)
            raise NetworkError(
                f"g or a derivative of order up to {sum(powers[-1])} has no real value at ({z})"
            ) from None
    return found


def _least_norm(derivatives: dict[Index, list[fmpq]], powers: list[Index], beta: fmpq, M: int) -> fmpq:
    """What the nodes show of the Hölder norm: each derivative's size, and the last ones' change between neighbours."""
    degree = sum(powers[-1])
    steps = [step for step in product((0, 1), repeat=len(powers[0])) if sum(step) == 1 or all(step)]
    neighbours = ((row, derivatives.get(tuple(map(add, i, step)))) for i, row in derivatives.items() for step in steps)
    pairs = [(row, other) for row, other in neighbours if other]
    sizes = (max(abs(row[k]) for row in derivatives.values()) for k in range(len(powers)))
    changes = (max(abs(a[k] - b[k]) for a, b in pairs) for k, alpha in enumerate(powers) if sum(alpha) == degree)
    return sum(sizes, fmpq(0)) + sum(changes, fmpq(0)) * fmpq(*(M ** float(beta - degree)).as_integer_ratio())


def holder_radius(g: Smooth, r: int, beta: Real) -> float:
    """An estimate of K: a quarter more than a grid of about 300 nodes shows of g's Hölder norm. It proves nothing."""
    powers, M = monomial_powers(r, beta), 2 ** (8 // size("r", r))
    check_size((M + 1) ** min(r, 64), 1)
    norm = _least_norm(_derivatives(g, powers, M, 64), powers, positive("the smoothness", beta), M)
    return float(f"{1.25 * float(norm):.3g}") or 1.0


def _expanded(derivatives: list[fmpq], powers: list[Index], z: list[fmpq]) -> list[fmpq]:
    """The coefficients of the Taylor polynomial at z."""
    ring = fmpq_mpoly_ctx.get(("x", len(z)), "lex")
    total = ring.constant(0)
    for alpha, derivative in zip(powers, derivatives, strict=True):
        factors = ((t - centre) ** n for t, centre, n in zip(ring.gens(), z, alpha, strict=True))
        total += prod(factors, start=ring.constant(derivative / prod(map(factorial, alpha))))
    return [total[alpha] for alpha in powers]


def taylor_network(g: Smooth, r: int, beta: Real, K: Real, *, M: int, m: int) -> Network:
    """The network of Schmidt-Hieber's Theorem 5 for g on [0, 1]^r, from Taylor polynomials on the grid 1/M.

    M is a power of two. If g lies in the Hölder ball of smoothness beta and radius K, the error is at most
    K M^-beta + A 2^-m ((2 M)^r (1 + r^2) + beta^2 + 1), where A is `amplitude(r, K)`. A function whose values
    at the nodes show that it lies outside the ball is refused.
    """
    if size("M", M) & (M - 1):
        raise NetworkError(f"M must be a power of two, so that the nodes lie on a dyadic grid; got {M}")
    powers, A = monomial_powers(r, beta), amplitude(r, K)
    check_size((r + len(powers) // 16) * (M + 1) ** min(r, 64), m)
    nodes, bits = (M + 1) ** r, m + ceil_log2(len(powers))
    derivatives = _derivatives(g, powers, M, bits + 64)
    if (norm := _least_norm(derivatives, powers, positive("the smoothness", beta), M)) > positive("K", K) * SLACK:
        shown = mpmath.nstr(mpmath.mpf(int(norm.p)) / int(norm.q), 4)
        raise NetworkError(
            f"g lies outside the Hölder ball of radius K = {K}: its norm is about {shown} or more, and "
            "holder_radius(g, r, beta) suggests a radius"
        )
    # The coefficients of one polynomial add up to at most e^r times the norm, which is within A / 2.
    expansions = (_expanded(row, powers, [fmpq(i, M) for i in node]) for node, row in derivatives.items())
    rows = [[fmpq(int(p * 2**bits / A), 2**bits) for p in coefficients] for coefficients in expansions]
    weights = {(z, j): p for z, row in enumerate(rows) for j, p in enumerate(row) if j}
    polynomials = Network([Layer.sparse((nodes, len(powers)), weights, [fmpq(1, 2) + row[0] for row in rows])])
    factors = parallelize(polynomials @ monomials(r, beta, m), hats(r, M, m))
    pairs = select(2 * nodes, [z + side for z in range(nodes) for side in (0, nodes)])
    centred = affine([[1] * nodes, [-1] * nodes], [fmpq(-1, 2 * M**r), fmpq(1, 2 * M**r)])
    # Where the theorem's hypothesis on the number of nodes holds, A <= 4 * nodes. Any further factor comes by doubling.
    width = min(A, 2 ** ceil_log2(4 * nodes))
    halves = [copies(width, 1), *([doubling(ceil_log2(A // width))] if A > width else []), summation(1, M**r)]
    return stack(
        affine([[1] * width + [-1] * width]),
        *(parallel(half, half) for half in (*halves, copies(M**r, 1))),
        centred,
        parallel(*[mult(m)] * nodes) @ pairs,
        factors,
    )


def holder_sizes(r: int, beta: Real, K: Real, epsilon: Real) -> tuple[int, int]:
    """The least M, then the least m, that bring each term of the error of `taylor_network` to epsilon / 2."""
    beta, K, half = positive("the smoothness", beta), positive("K", K), positive("epsilon", epsilon) / 2
    if beta.height_bits() > 12:
        raise NetworkError(f"the smoothness must be a fraction with at most 3 digits above and below, got {beta}")
    # K 2^(-k beta) <= half, in integer powers.
    M = next(2**k for k in count() if (K / half) ** beta.q <= fmpq(2) ** (k * beta.p) or 2**k > MAX_ENTRIES)
    return M, max(ceil_log2(amplitude(r, K) * ((2 * M) ** size("r", r) * (1 + r**2) + beta**2 + 1) / half), 1)


def holder_network(g: Smooth, r: int, beta: Real, K: Real, epsilon: Real) -> Network:
    """A Taylor network within epsilon of g, with s of order epsilon^(-r/beta) log(1/epsilon) (Meyer, Lemma 3.6)."""
    M, m = holder_sizes(r, beta, K, epsilon)
    return taylor_network(g, r, beta, K, M=M, m=m)
