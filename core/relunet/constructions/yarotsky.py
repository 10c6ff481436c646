"""Squares, products, polynomials and Taylor series from sawtooth functions (after Yarotsky, arXiv 1610.01145).

Throughout, m is the number of sawtooth terms, eps = 2^(-2m-2), and inputs lie in [-bound, bound].
"""

from collections.abc import Callable, Sequence
from math import factorial

from flint import fmpq

from relunet.calculus import affine, compose, parallel
from relunet.combinators import stack, tunnel
from relunet.constructions.elementary import layers
from relunet.constructions.representations import norm1
from relunet.errors import NetworkError
from relunet.network import Network
from relunet.numbers import Number, rational, size


def squaring(m: int) -> Network:
    """x - sum_s sawtooth_s(x)/4^s for s = 1..m, which lies at most eps above x^2 on [0, 1]."""

    def step(s: int) -> Network:
        """From the last sawtooth and the sum so far, to the next of each."""
        hinges = ([[1, 0], [1, 0], [1, 0], [0, 1]], [0, "-1/2", -1, 0])
        return Network([hinges, ([[2, -4, 2, 0], [*(fmpq(w, 4**s) for w in (-2, 4, -2)), 1]], None)])

    return compose(affine([[0, 1]]), *map(step, range(layers("m", m), 0, -1)), affine([[1], [1]]))


def product(m: int, bound: Number = 1) -> Network:
    """xy = ((x + y)/2)^2 - ((x - y)/2)^2 within bound^2 eps. It is exactly 0 if a factor is."""
    B = _positive(bound)
    square, c = squaring(m) @ norm1(1), 1 / (2 * B)
    return compose(affine([[B * B, -B * B]]), parallel(square, square), affine([[c, c], [c, -c]]))


def polynomial(coefficients: Sequence[Number], m: int, bound: Number = 1) -> Network:
    """sum_k c_k x^k, lowest power first, within eps sum_(k >= 2) (k - 1) |c_k| bound^k."""
    B = _positive(bound)
    layers("the degree times m + 1", max(len(coefficients) - 2, 0) * (size("m", m, 0) + 1))
    c0, c1, *rest = [rational(c) * B**k for k, c in enumerate(coefficients)] + [fmpq(0)] * (2 - len(coefficients))
    # The state is t = x/bound, the latest power of t, and the sum so far.
    multiply = stack(tunnel(1), product(m), tunnel(1)) @ affine([[1, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]])
    steps = (affine([[1, 0, 0], [0, 1, 0], [0, c, 1]]) @ multiply for c in reversed(rest))
    return compose(affine([[0, 0, 1]]), *steps, affine([[1 / B], [1 / B], [c1 / B]], [0, 0, c0]))


def power(n: int, m: int, bound: Number = 1) -> Network:
    """x^n, within (n - 1) bound^n eps."""
    return polynomial([0] * layers("n", n) + [1], m, bound)


def exponential(n: int, m: int, bound: Number = 1) -> Network:
    """The Taylor polynomial of exp of degree n, within e^bound (bound^(n+1)/(n+1)! + bound eps) of exp."""
    return _taylor(lambda k: 1, n, m, bound)


def sine(n: int, m: int, bound: Number = 1) -> Network:
    """The Taylor polynomial of sin of degree n, within bound^(n+1)/(n+1)! + bound e^bound eps of sin."""
    return _taylor(lambda k: (0, 1, 0, -1)[k % 4], n, m, bound)


def cosine(n: int, m: int, bound: Number = 1) -> Network:
    """The Taylor polynomial of cos of degree n, within bound^(n+1)/(n+1)! + bound e^bound eps of cos."""
    return _taylor(lambda k: (1, 0, -1, 0)[k % 4], n, m, bound)


def _taylor(derivative: Callable[[int], int], n: int, m: int, bound: Number) -> Network:
    return polynomial([fmpq(derivative(k), factorial(k)) for k in range(layers("n", n) + 1)], m, bound)


def _positive(bound: Number) -> fmpq:
    if rational(bound) <= 0:
        raise NetworkError(f"the bound on the inputs must be positive, got {bound}")
    return rational(bound)
