"""Section 1: the noise condition (1.1), and a family of distributions that meets it."""

import random
from fractions import Fraction
from typing import Any

import relunet as rn
from relucheck import Control, Formula, Section
from relucheck.papers.classification.examples import PSI
from relucheck.papers.classification.learning.distributions import Distribution

section = Section("Section 1: the noise condition", mark="derived")

FAMILY = f"kappa >= 1; 0 < a <= 1; {PSI}"
A = Fraction(3, 5)


def family(kappa: int) -> dict[str, Any]:
    return {"Psi": Distribution(kappa, Formula("1/2"), A).psi, "a": A}


def two_polylines(kappa: int, seed: int) -> dict[str, Any]:
    """A boundary, and a polyline that strays from it by up to 4^-(1 + seed mod 4)."""
    draw, knots = random.Random(seed).randint, [Fraction(i, 5) for i in range(6)]
    boundary = [Fraction(draw(16, 48), 64) for _ in knots]
    other = [y + Fraction(draw(-16, 16), 64 * 4 ** (seed % 4)) for y in boundary]
    return family(kappa) | {"B": rn.interpolation(knots, boundary), "G": rn.interpolation(knots, other)}


section.note(
    "test-family",
    "The checks use uniform points in the unit square with `2*f - 1 == a*sign(t)*min(1, 4*abs(t))^(kappa - 1)`, where "
    "`t` is the height of the Bayes boundary above the point. A boundary that is off by `u` adds `Psi(u)` to the "
    "excess risk `d_f`, and `u` to the wrong mass `d_Delta`, for each unit of its length.",
)
section.claim(
    "excess-risk",
    "f in [0, 1]; g in {0, 1} => g*(1 - f) + (1 - g)*f - min(f, 1 - f) == abs(2*f - 1)*abs(g - ind(f >= 1/2))",
    says="At each point, a guess `g` that differs from Bayes's adds `abs(2*f - 1)` to the risk. So the "
    "excess is `d_f`.",
    control=("abs(2*f - 1)", "abs(f - 1/2)"),
)
section.claim(
    "eq-1.1",
    "d_f := integral(Psi(abs(G(x) - B(x))) for x in [0, 1]); d_Delta := integral(abs(G(x) - B(x)) for x in [0, 1]) "
    "=> a/kappa*d_Delta^kappa <= d_f",
    says="The noise condition holds in the test family with `c_1 == a/kappa`, on random pairs of polylines.",
    over={"kappa": range(1, 4), "seed": range(8)},
    given=two_polylines,
    control=("d_Delta^kappa", "d_Delta^(kappa - 1/2)"),
    ratio=True,
    mark="recovered",
)
section.claim(
    "eq-1.1/psi",
    "Psi(u) == integral(a*min(1, 4*t)^(kappa - 1) for t in [0, u])",
    says="`Psi` is the integral of `abs(2*f - 1)` from the boundary.",
    over={"kappa": range(1, 6), "u": [Fraction(1, 7), Fraction(1, 4), Fraction(2, 3)]},
    given=family,
    control=("4*t", "2*t"),
)
section.claim(
    "eq-1.1/pointwise",
    f"{FAMILY}; 0 <= u <= 1 => Psi(u) >= a/kappa*u^kappa",
    says="For every exponent the noise condition holds on each vertical line. Jensen's inequality carries it to the "
    "whole square.",
    hints=["cases u <= 1/4"],
    control=("a/kappa*u^kappa", "a*u^kappa"),
)
section.claim(
    "eq-1.1/strip",
    f"{FAMILY}; 0 < u <= 1/4 => 2*Psi(u) == a*2^(kappa - 1)/kappa*(2*u)^kappa",
    says="Flipping the strip `abs(t) <= u` gives a constant times `d_Delta^kappa`, so no smaller exponent will do.",
    control=Control(
        f"{FAMILY}; 0 < u <= 1/4 => 2*Psi(u) >= a/(100*kappa)*(2*u)^(kappa - 1/10)",
        says="a smaller exponent, even with a smaller constant",
    ),
)
section.claim(
    "eq-1.1/reverse",
    "kappa > 1; a > 0; C > 0; 0 < v < (a/C)^(1/(kappa - 1)) => a*v > C*v^kappa",
    says="A small box of area `v` far from the boundary has `d_f == a*v`, so no constant `C` reverses (1.1).",
    control=("0 < v < (a/C)^(1/(kappa - 1))", "0 < v < 1"),
)
section.claim(
    "eq-1.1/margin",
    "integral((s/C)^(kappa - 1) for s in [0, v]) == v^kappa/(kappa*C^(kappa - 1))",
    says="If `abs(2*f - 1) <= t` on a mass of at most `C*t^(1/(kappa - 1))`, then a set of mass `v` costs "
    "at least this.",
    over={"kappa": range(2, 6), "C": [Fraction(1, 2), 3], "v": [Fraction(1, 3), 1]},
    control=("kappa*C^(kappa - 1)", "kappa*C^kappa"),
)
