"""Section 5 at a few finite distributions, where every moment is computed exactly, and on sampled networks."""

from fractions import Fraction
from typing import Any

from relucheck import Control, Evidence, Section, enclose
from relucheck.experiments import Measured
from relucheck.papers.overall_error import bounds as b
from relucheck.papers.overall_error.section5_laws import Law, sampled_deviation

section = Section("Section 5: exact instances and experiments")

COIN = Law("a fair coin", {0: 1, 1: 1})
LOPSIDED = Law("a lopsided three-point law", {Fraction(0): 5, Fraction(1, 3): 1, Fraction(1): 2})
MOMENTS = "mu := dot(w, x); moment(r) := dot(w, abs(x - mu)^r)"
NAMES = "One variable takes the values `x` with probabilities `w`, and the sum the values `s` with probabilities `q`."


def with_sum(X: Law, M: int) -> dict[str, Any]:
    return X.named("x", "w") | X.sum_of(M).named("s", "q")


def with_repeated_draw(X: Law, M: int) -> dict[str, Any]:
    return X.named("x", "w") | Law("M X", {M * Fraction(x): odds for x, odds in X.odds.items()}).named("s", "q")


section.claim(
    "cor-5.3/exact",
    f"{MOMENTS}; sigma := moment(p)^(1/p) => dot(q, abs(s/M - mu)^p)^(1/p) <= {b.COR_5_3.total}",
    says=f"The bound (110) on the error of a sample mean holds at these distributions. {NAMES}",
    over=[{"X": LOPSIDED, "M": 8, "p": 3}, {"X": COIN, "M": 1000, "p": 4}, {"X": COIN, "M": 1000, "p": 8}],
    compute=with_sum,
    control=Control(compute=with_repeated_draw, says="The `M` variables are all the same one."),
    ratio=True,
    instance_of=["lemma-5.2", "cor-5.3"],
)
section.claim(
    "lemma-5.4/exact",
    f"{MOMENTS} => moment(p) <= {b.LEMMA_5_4.total}",
    says="A fair coin attains the bound `1/4` on the central moments. The values `x` have the probabilities `w`.",
    over={"X": [COIN, LOPSIDED], "p": [2, "5/2"]},
    compute=lambda X: X.named("x", "w"),
    control=("<=", "<"),
    ratio=True,
    instance_of="lemma-5.4",
)

MEASURABILITY = "measurability is a property of the probability space, which no program can inspect"
section.assume("lemma-5.6/i", "The greatest gap between empirical and true risk is measurable.", why=MEASURABILITY)
section.assume("prop-5.7/i", "The greatest gap over a cube of parameters is measurable.", why=MEASURABILITY)
section.claim(
    "prop-5.7/exact",
    f"{MOMENTS}; L := 1; D := 1; P := 1; alpha := 0; beta := 1;"
    " spread := sup(abs(t^2 - (t/2 - 1)^2) for t in [alpha, beta])"
    f" => spread*dot(q, abs(s/M - mu)^p)^(1/p) <= {b.PROP_5_7.total}",
    says="The bound (120) holds for the family that maps `x` to `t*x`. A coin picks the sample `(1, 0)` or "
    f"`(1/2, 1)`, so the gap at `t` is the coin's sampling error times a difference of losses. {NAMES}",
    over={"X": [COIN], "M": [300], "p": ["1/2", 12]},
    compute=with_sum,
    control=("/sqrt(M)", "/M"),
    trivial_if=f"{b.PROP_5_7.at(L=1, D=1, P=1, alpha=0, beta=1).total} >= 1",
    ratio=True,
    instance_of="prop-5.7/ii",
)

section.assume("cor-5.8/i", "The greatest gap over all clipped networks is measurable.", why=MEASURABILITY)

SHAPE = (2, 3, 1)
SIZES = (10**2, 10**4, 10**6, 10**8)
GAP_BOUND = b.COR_5_8_FIRST.at(p=1, c=1, beta=1, u=0, v=1).total
"""The first bound of (123). The second is larger."""


def gap(profile: str) -> Measured:
    return sampled_deviation(SHAPE, SIZES, 400 if profile == "quick" else 10_000)


def gap_below(bound: str, profile: str) -> Evidence:
    sizes = {"D": len(SHAPE) - 1, "W": max(SHAPE) + 1}
    return gap(profile).stays_below(lambda M: enclose(bound, sizes | {"M": M}).high, top=1)


section.experiment(
    "cor-5.8/sampled",
    lambda profile: gap_below(GAP_BOUND, profile),
    statement=f"gap <= {GAP_BOUND}",
    says=f"The expected greatest gap for the architecture `{SHAPE}` obeys (123), with `p == c == beta == 1`. Sampled "
    "networks only show a lower bound on the supremum, so this can reject the bound but never confirm it.",
    control=lambda profile: gap_below(GAP_BOUND.replace("/sqrt(M)", "/M"), profile),
    instance_of="cor-5.8/ii",
)
section.experiment(
    "cor-5.8/rate",
    lambda profile: gap(profile).falls_like(-1 / 2),
    says="The greatest gap between the risks of sampled networks falls like `M^(-1/2)`, so apart from the "
    "logarithm the bound (123) has the right rate.",
    control=lambda profile: gap(profile).falls_like(-1 / 4),
)
