"""Products of numbers in [0, 1], and the monomials and hats that are made of them."""

from collections import Counter
from itertools import combinations_with_replacement, product

from flint import fmpq

from relunet.calculus import affine, parallel
from relunet.dyadic import clipped, padded, parallelize, select, stack
from relunet.errors import NetworkError
from relunet.layer import Layer
from relunet.network import Network
from relunet.numbers import Number, rational, size

MAX_PRECISION = 1000
MAX_ENTRIES = 20_000_000
"""A construction with more non-zero weights than about this is refused before it is built."""

HALF, QUARTER = fmpq(1, 2), fmpq(1, 4)

Real = Number | float
"""A smoothness, a radius or an accuracy. It is no weight, so a float stands for the decimal that it prints as."""


def positive(name: str, value: Real) -> fmpq:
    if (number := rational(str(value) if isinstance(value, float) else value)) <= 0:
        raise NetworkError(f"{name} must be positive, got {value}")
    return number


def check_size(products: int, m: int) -> None:
    """Refuse a network of this many copies of `mult(m)` if it is too large."""
    if size("m", m) > MAX_PRECISION:
        raise NetworkError(f"m is at most {MAX_PRECISION}, got {m}")
    if products * (16 * m + 25) > MAX_ENTRIES:
        raise NetworkError(f"this network would have more than {MAX_ENTRIES:,} non-zero weights")


def _teeth(first: int, last: int) -> list[Layer]:
    """Layers on (p, q, z), where p - q is the tooth before and z the sum so far. The last one gives the whole sum."""
    folds = [[HALF, -HALF, 0], [1, -1, 0], [1, -1, 1]]
    return [*(Layer(folds, [0, -2 * QUARTER**k, 0]) for k in range(first, last + 1)), Layer([[1, -1, 1]])]


def parabola(m: int) -> Network:
    """R^1 + ... + R^m, the polyline through x (1 - x) on the grid 2^-m of [0, 1]. Its error is 4^(-m-1)."""
    check_size(1, m)
    return Network([Layer([[HALF], [1], [0]], [0, -HALF, 0]), *_teeth(2, m)])


def mult(m: int) -> Network:
    """Mult_m: [0, 1]^2 -> [0, 1], within 4^(-m-2) of x y, and 0 if x or y is. (L, s, c) = (m + 4, 16 m + 25, 2 m + 1).

    With g(t) = t (1 - t), it uses x y = g((x - y + 1) / 2) + (x + y) / 2 - g((x + y) / 2) - 1/4.
    """
    check_size(1, m)
    weights = [[QUARTER, -QUARTER], [HALF, -HALF], [HALF, HALF], [QUARTER, QUARTER], [HALF, HALF], [0, 0]]
    sums = Network(_teeth(2, m + 1))
    first = affine(weights, [QUARTER, 0, 0, 0, -HALF, QUARTER])
    return clipped(stack(affine([[1, -1]]), parallel(sums, sums), first))


def mult_tree(r: int, m: int) -> Network:
    """Mult^r_m: [0, 1]^r -> [0, 1], within (r - 1) 4^(-m-2) of the product, and 0 if a factor is."""
    check_size(size("r", r), m)
    pair, levels = mult(m), []
    carry = padded(select(1, [0]), pair.hidden)
    while r > 1:
        levels.append(parallel(*[pair] * (r // 2), *[carry] * (r % 2)))
        r = (r + 1) // 2
    return stack(*reversed(levels)) if levels else select(1, [0])


def monomial_powers(r: int, beta: Real) -> list[tuple[int, ...]]:
    """The exponents of the monomials in r variables of degree below beta, by degree. The constant comes first."""
    powers: list[tuple[int, ...]] = []
    for degree in range(int(positive("the smoothness", beta).ceil())):
        for factors in combinations_with_replacement(range(size("r", r)), degree):
            powers.append(tuple(map(Counter(factors).__getitem__, range(r))))
            check_size(len(powers) * max(degree, r), 1)
    return powers


def monomials(r: int, beta: Real, m: int) -> Network:
    """Mon: the monomials of `monomial_powers(r, beta)` on [0, 1]^r, each within beta 4^(-m-2)."""
    factors = [[j for j, power in enumerate(powers) for _ in range(power)] for powers in monomial_powers(r, beta)[1:]]
    check_size(sum(map(len, factors)), m)
    trees = {degree: mult_tree(degree, m) for degree in set(map(len, factors))}
    one = stack(select(1, [0]), affine([[0] * r], [1]))
    return parallelize(one, *(trees[len(each)] @ select(r, each) for each in factors))


def hats(r: int, M: int, m: int) -> Network:
    """Hat: for each node z of {0, 1/M, ..., 1}^r, the product of relu(1/M - |x[j] - z[j]|), within (r - 1) 4^(-m-2).

    The nodes are in lexicographic order. The weights lie on a dyadic grid if M is a power of two.
    """
    check_size(size("r", r) * (size("M", M) + 1) ** min(r, 64), m)
    distances = affine([[1], [-1]] * (M + 1), [sign * fmpq(i, M) for i in range(M + 1) for sign in (-1, 1)])
    tents = stack(parallel(*[affine([[-1, -1]], [fmpq(1, M)])] * (M + 1)), distances)
    wires = [j * (M + 1) + i for node in product(range(M + 1), repeat=r) for j, i in enumerate(node)]
    products = parallel(*[mult_tree(r, m)] * (M + 1) ** r) @ select(r * (M + 1), wires)
    return stack(products, parallel(*[tents] * r))
