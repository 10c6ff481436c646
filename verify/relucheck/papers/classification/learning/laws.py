"""The exact law of the empirical risk minimiser among a few thresholds."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from math import lcm, prod

from flint import fmpz_mpoly_ctx

from relucheck import InputError
from relucheck.papers.classification.learning.distributions import Distribution
from relunet.numbers import Number, rational, size

MAX_BITS = 10**8
"""The limit on the number of outcomes times 2 n, which the size of the exact law grows with."""


def minimiser_law(distribution: Distribution, thresholds: Sequence[Number], n: int) -> list[tuple[Fraction, Fraction]]:
    """For each set {x[1] <= threshold}: its excess risk, and the probability that n points choose it.

    Among sets with equally few errors, the worst is chosen. The boundary must be constant, and kappa whole.
    """
    cuts = [Fraction(str(rational(g))) for g in thresholds]
    if len(cuts) < 2 or not all(0 <= a < b <= 1 for a, b in pairwise(cuts)):
        raise InputError(f"expected two or more increasing thresholds in [0, 1], got {list(thresholds)}")
    if (2 * size("n", n) + 1) ** len(cuts) > MAX_BITS:
        raise InputError(f"the law of {n} points among {len(cuts)} thresholds is too large to list")
    if distribution.boundary.expression(1).op != "num":
        raise InputError(f"this needs a constant boundary, got {distribution.boundary}")
    excess = [distribution.psi(abs(g - distribution.boundary(0))) for g in cuts]
    # A point between two neighbours counts against the upper one, or against the lower one.
    strips = [((b - a + v - u) / 2, (b - a - v + u) / 2) for (a, u), (b, v) in pairwise(zip(cuts, excess, strict=True))]
    scale = lcm(*(p.denominator for strip in strips for p in strip))
    z = fmpz_mpoly_ctx.get(("z", len(strips)), "lex").gens()
    point = prod(z) * int(scale * (1 - cuts[-1] + cuts[0]))
    for t, (upper, lower) in zip(z, strips, strict=True):
        point += prod(z) / t * (t**2 * int(scale * upper) + int(scale * lower))
    weights = [0] * len(cuts)
    for powers, weight in (point**n).terms():
        errors = list(accumulate((int(power) - n for power in powers), initial=0))
        weights[min(range(len(cuts)), key=lambda k: (errors[k], -excess[k]))] += int(weight)
    return [(u, Fraction(weight, scale**n)) for u, weight in zip(excess, weights, strict=True)]
