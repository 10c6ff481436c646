"""Small networks that compute a function exactly."""

from collections.abc import Sequence

from relunet.calculus import affine, compose, scale_and_shift
from relunet.constructions.representations import maximum
from relunet.errors import NetworkError
from relunet.network import Network
from relunet.numbers import Number, rational, size

MAX_DEPTH = 2000


def minimum(d: int) -> Network:
    """min(x) = -max(-x), for d >= 2 numbers."""
    return compose(affine([[-1]]), maximum(d), scale_and_shift(-1, [0] * d))


def clipping(low: Number, high: Number, d: int = 1) -> Network:
    """Each of d numbers clipped to [low, high], by one hidden layer."""
    return scale_and_shift(1, [0] * size("d", d)).clipped(low, high).lowered()


def sawtooth(s: int) -> Network:
    """The s-fold composition of the hat on [0, 1] (Telgarsky, arXiv 1509.08101): 2^s linear pieces, and 0 outside."""
    hat = Network([([[1], [1], [1]], [0, "-1/2", -1]), ([[2, -4, 2]], None)])
    return compose(*[hat] * layers("s", s, 1))


def trapezoid(n: int, domain: Sequence[Number] = (0, 1)) -> Network:
    """The trapezoidal rule on n equal intervals: from the n + 1 values at their ends, to the integral."""
    a, b = map(rational, domain)
    if a >= b:
        raise NetworkError(f"a domain needs a < b, got [{a}, {b}]")
    h = (b - a) / size("n", n)
    return affine([[h / 2, *[h] * (n - 1), h / 2]])


def layers(name: str, count: int, least: int = 0) -> int:
    """A number of hidden layers, if it is within the limit."""
    if size(name, count, least) > MAX_DEPTH:
        raise NetworkError(f"{name} is at most {MAX_DEPTH}, got {count}")
    return int(count)
