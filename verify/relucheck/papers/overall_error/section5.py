"""Section 5: moments of sums, and the generalization error."""

from fractions import Fraction
from itertools import product
from typing import Any

from relucheck import Control, Evidence, Section, enclose
from relucheck.experiments import Measured
from relucheck.papers.overall_error import bounds as b
from relucheck.papers.overall_error.section5_laws import Law, sampled_deviation, uniform_deviation

section = Section("Section 5: the generalization error")

COIN = Law("a fair coin", {0: 1, 1: 1})
LAWS = [
    COIN,
    Law("a coin with odds 1:9", {0: 9, 1: 1}),
    Law("a lopsided three-point law", {Fraction(0): 5, Fraction(1, 3): 1, Fraction(1): 2}),
    Law("a die on [0, 1]", {Fraction(k, 5): 1 for k in range(6)}),
]
POWERS = ["5/2", 3, 4, 8]
SUMS = [
    {"X": X, "M": M, "p": p} for X, M, p in [*product(LAWS, [1, 2, 3, 8], POWERS), *product([COIN], [1000], [3, 4, 8])]
]
MOMENTS = "mu := dot(w, x); moment(r) := dot(w, abs(x - mu)^r)"
"""X takes the values x with probabilities w. A sum of M independent copies takes the values s with probabilities q."""
SIGMA = "sigma := moment(p)^(1/p)"


def law(X: Law) -> dict[str, Any]:
    return X.named("x", "w")


def with_sum(X: Law, M: int) -> dict[str, Any]:
    return law(X) | X.sum_of(M).named("s", "q")


def with_repeated_draw(X: Law, M: int) -> dict[str, Any]:
    return law(X) | Law("M X", {M * Fraction(x): odds for x, odds in X.odds.items()}).named("s", "q")


DEPENDENT = Control(compute=with_repeated_draw, says="The M variables are all the same one, and so not independent.")

section.claim(
    "lemma-5.1",
    f"{MOMENTS} => dot(q, (s - M*mu)^2) == M*moment(2)",
    says="The variance of a sum of `M` independent copies is `M` times that of one. In this section a variable takes "
    "the values `x` with probabilities `w`, and the sum takes the values `s` with probabilities `q`.",
    over={"X": LAWS, "M": [1, 2, 3, 8]},
    full={"X": LAWS, "M": [13, 21]},
    compute=with_sum,
    control=DEPENDENT,
)
section.claim(
    "lemma-5.2",
    f"{MOMENTS}; {SIGMA} => dot(q, abs(s - M*mu)^p)^(1/p) <= {b.LEMMA_5_2.total}",
    says="For `p > 2`, centred sums grow in the p-th norm by a factor of at most `sqrt(M*(p - 1))`.",
    over=SUMS,
    compute=with_sum,
    control=("M*(p - 1)", "M"),
    ratio=True,
)
section.claim(
    "cor-5.3",
    f"{MOMENTS}; {SIGMA} => dot(q, abs(s/M - mu)^p)^(1/p) <= {b.COR_5_3.total}",
    says="So the error of a sample mean shrinks by a factor of `sqrt((p - 1)/M)`.",
    over=SUMS,
    compute=with_sum,
    control=DEPENDENT,
    ratio=True,
)
section.claim(
    "cor-5.3/p-2",
    f"{MOMENTS} => dot(q, (s/M - mu)^2) == moment(2)/M",
    says="At `p == 2` that is an equality.",
    over={"X": LAWS, "M": [1, 2, 3, 8]},
    compute=with_sum,
    control=("/M - mu)^2) == moment(2)/M", "/M - mu)^2) == moment(2)/(M + 1)"),
)
section.claim(
    "lemma-5.4",
    f"{MOMENTS} => moment(p) <= {b.LEMMA_5_4.total}",
    says="On `[0, 1]`, central moments are at most `1/4` from `p == 2` on. A fair coin attains it.",
    over={"X": LAWS, "p": [2, *POWERS]},
    compute=law,
    control=("<=", "<"),
    ratio=True,
)
section.claim(
    "cor-5.5",
    f"y := D*x => dot(w, abs(y - dot(w, y))^p)^(1/p) <= {b.COR_5_5.total}",
    says="The same for values in `[0, D]`, as a norm.",
    over={"X": LAWS, "p": [2, *POWERS], "D": ["1/3", 1, 7]},
    compute=law,
    control=("4^", "5^"),
    ratio=True,
)

MEASURABILITY = "measurability is a property of the probability space, which no program can inspect"
section.assume("lemma-5.6/i", "The greatest gap between empirical and true risk is measurable.", why=MEASURABILITY)


def all_labellings(n: int, M: int) -> dict[str, Any]:
    return uniform_deviation([[*map(Fraction, row)] for row in product((0, 1), repeat=n)], M).named("g", "q")


COVER = "1 + (2^n - 1)*ind(C*sqrt(p - 1)/(2*sqrt(M)) < 1)"
"""How many balls of the radius in (117) cover the labellings, at L = D = 1."""
section.claim(
    "lemma-5.6/ii",
    f"D := 1; cover := {COVER} => {b.LEMMA_5_6_FIRST.total} <= {b.LEMMA_5_6_SECOND.total};"
    f" dot(q, g^p)^(1/p) <= {b.LEMMA_5_6_FIRST.total}",
    says="The greatest gap over a metric space is bounded through its covering number. The space here is that of "
    "all `2^n` labellings of `n` points, any two at distance 1. Listing every sample shows that the gap takes the "
    "values `g` with probabilities `q`.",
    over={"n": [1, 2, 3, 4], "M": [8, 12], "p": [2, 4], "C": ["1/100", "1/10"]},
    full={"n": [3, 5], "M": [16], "p": [2, "7/2"], "C": ["1/100", "1/2"]},
    compute=all_labellings,
    control=(COVER, "1"),
    trivial_if=f"{b.LEMMA_5_6_FIRST.at(D=1, cover=COVER).total} >= 1",
    ratio=True,
)

section.assume("prop-5.7/i", "The greatest gap over a cube of parameters is measurable.", why=MEASURABILITY)
section.claim(
    "prop-5.7/ii",
    f"{MOMENTS}; L := 1; D := 1; P := 1; alpha := 0; beta := 1;"
    " spread := sup(abs(t^2 - (t/2 - 1)^2) for t in [alpha, beta])"
    f" => spread*dot(q, abs(s/M - mu)^p)^(1/p) <= {b.PROP_5_7.total}",
    says="The bound (120) for the family that maps `x` to `t*x`. A coin picks the sample `(1, 0)` or `(1/2, 1)`, so "
    "the gap at `t` is the coin's sampling error times a difference of losses.",
    over={"X": LAWS[:2], "M": [150, 300], "p": ["1/2", 1, 12]},
    full={"X": LAWS[:2], "M": [1500], "p": ["1/2", 1, 12]},
    compute=with_sum,
    control=("/sqrt(M)", "/M"),
    trivial_if=f"{b.PROP_5_7.at(L=1, D=1, P=1, alpha=0, beta=1).total} >= 1",
    ratio=True,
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
    "cor-5.8/ii",
    lambda profile: gap_below(GAP_BOUND, profile),
    statement=f"gap <= {GAP_BOUND}",
    says=f"The expected greatest gap for the architecture `{SHAPE}`, with `p == c == beta == 1`. Sampled networks only "
    "show a lower bound on the supremum, so this can reject the bound but never confirm it.",
    control=lambda profile: gap_below(GAP_BOUND.replace("/sqrt(M)", "/M"), profile),
)
section.experiment(
    "cor-5.8/rate",
    lambda profile: gap(profile).falls_like(-1 / 2),
    says="That gap falls like `M^(-1/2)`, so apart from the logarithm the bound has the right rate.",
    control=lambda profile: gap(profile).falls_like(-1 / 4),
)
