"""Section 2: empirical risk minimisation over a finite class, for a fixed number of points."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import Any

from relucheck import Control, Formula, Section
from relucheck.papers.classification.bounds import PROP_2_1, PROP_2_2
from relucheck.papers.classification.learning.distributions import Distribution
from relucheck.papers.classification.learning.laws import minimiser_law

section = Section("Section 2: empirical risk minimisation", mark="derived")

BEST = Fraction(15, 32)
RATE = "kappa >= 1; rho > 0; D := 2*kappa + rho - 1"
PAIRS = {"kappa": range(1, 4), "g": [Fraction(9, 16), Fraction(3, 4), 1], "n": [1, 2, 10, 100, 1000]}
TRIPLES = [{"kappa": kappa, "n": n} for kappa, sizes in {1: (45, 90, 200), 2: (120,), 3: (170,)}.items() for n in sizes]
"""With fewer points, the bounds exceed 1."""


def law(kappa: int, thresholds: Sequence[Any], n: int) -> dict[str, Any]:
    """For the boundary 1/2: the worst excess risk t among the thresholds, and its probability P."""
    t, P = max(minimiser_law(Distribution(kappa, Formula("1/2")), thresholds, n))
    return {"t": t, "P": P, "N": len(thresholds), "c_1": Fraction(1, kappa)}


pair = cache(lambda kappa, g, n: law(kappa, [BEST, g], n))
triple = cache(lambda kappa, n: law(kappa, [Fraction(1, 8), BEST, 1], n))

for id, bound, inequality, exponent, simplified in [
    ("prop-2.1", PROP_2_1, "Bernstein", "n*(t/2)^2/(4*(t/c_1)^(1/kappa) + 2*t/3)", "(16*(t/c_1)^(1/kappa) + 8*t/3)"),
    ("prop-2.2", PROP_2_2, "Hoeffding", "2*n*(t/2)^2/2^2", "8"),
]:
    section.bound(bound)
    section.claim(
        id,
        f"P <= {bound.total}",
        says="The bound of the proposition holds for a fixed `n`. `P` is the exact probability that the minimiser "
        "among three thresholds is the worst, with ties against it.",
        states=(),
        over=TRIPLES,
        full={"kappa": range(1, 4), "n": [200, 230]},
        compute=triple,
        control=Control("P <= N*exp(-2*n*t)", says="an exponent that leaves the variance out"),
        trivial_if=f"{bound.total} >= 1",
        ratio=True,
    )
    section.claim(
        f"{id}/pair",
        f"P <= {bound.at(N=1).total}",
        says="The bound holds for the exact probability that a set of excess risk `t` makes no more errors than one "
        "of at most `t/2`.",
        over=PAIRS,
        compute=pair,
        control=Control("P <= exp(-n*t)", says="an exponent that leaves the variance out"),
        ratio=True,
    )
    section.claim(
        f"{id}/exponent",
        f"{bound.premises} => {exponent} == n*t^2/{simplified}",
        says=f"{inequality}'s inequality gives this exponent, for a difference of losses whose mean is at least `t/2`.",
        assumes=[f"{inequality}'s inequality"],
        control=("n*t^2/", "2*n*t^2/"),
    )

section.claim(
    "prop-2.1/variance",
    "kappa >= 1; c_1 > 0; v >= 0; w >= 0; 0 <= e_0 <= u/2; c_1*v^kappa <= u; c_1*w^kappa <= e_0 "
    "=> u - e_0 >= u/2; v + w <= 2*(u/c_1)^(1/kappa)",
    says="Two sets with excess risks `u` and `e_0` differ on a mass of at most `v + w`, which bounds the variance of "
    "the difference of their losses.",
    control=("<= 2*(u/c_1)", "<= (u/c_1)"),
)
section.claim(
    "prop-2.1/order",
    f"{RATE}; n >= 1; t := n^(-kappa/D) => 1 - (2*kappa - 1)/D == rho/D; n*t^2/t^(1/kappa) == n^(rho/D)",
    says="At `t == n^(-kappa/D)` the exponent has the order that condition (iv) allows the logarithm of `N`.",
    control=("n^(-kappa/D)", "n^(-1/D)"),
)
section.claim(
    "prop-2.1/fast",
    f"{RATE} => (rho < 1 and kappa/D > 1/2) or (rho >= 1 and kappa/D <= 1/2)",
    says="The rate is faster than `n^(-1/2)` exactly if `rho < 1`.",
    control=("rho < 1", "rho < 1/2"),
    mark="recovered",
)
section.claim(
    "prop-2.2/order",
    "rho > 0; n >= 1; t := n^(-1/(rho + 2)) => (1 - rho/(rho + 2))/2 == 1/(rho + 2); n*t^2 == n^(rho/(rho + 2))",
    says="Without the noise condition, the balance is at `t == n^(-1/(rho + 2))`.",
    control=("n^(-1/(rho + 2))", "n^(-1/(rho + 1))"),
)
section.claim(
    "prop-2.2/slower",
    f"{RATE} => 1/(rho + 2) < 1/2; 1/(rho + 2) < kappa/D",
    says="The rate without the noise condition is slower than `n^(-1/2)`, and than the rate under the noise condition.",
    control=("< kappa/D", "< 1/D"),
)
