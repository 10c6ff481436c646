"""Section 6.1 on real networks and runs: the three parts of the error, each against its own term, and then together."""

from fractions import Fraction
from random import Random

import relunet as rn
from relucheck import Control, Evidence, Section, enclose
from relucheck.experiments import Experiment, Measured, Study
from relucheck.papers.overall_error import bounds as b
from relucheck.papers.overall_error import section6_trials as trials
from relucheck.papers.overall_error.section5_checks import MEASURABILITY
from relunet import Network

section = Section("Section 6.1: exact instances and experiments")

section.assume("prop-6.1/i", "The error of the selected network is measurable.", why=MEASURABILITY)

SETTINGS = {
    "descent": Experiment(
        target="2*abs(x - 1/2)", lipschitz=2, architecture=[1, 8, 1], c=4, restarts=128, steps=40, samples=32
    ),
    "noisy SGD": Experiment(
        target="x^2/2",
        lipschitz=1,
        noise=0.1,
        domain=[-1, 1],
        architecture=[1, 6, 2, 1],
        c=2,
        beta=3,
        restarts=128,
        steps=40,
        samples=64,
        batch=8,
        learning_rate=0.05,
        select_every=4,
    ),
    "momentum, d = 2": Experiment(
        target="abs(x[0] - x[1])",
        lipschitz=1,
        architecture=[2, 4, 1],
        c=1,
        beta=2,
        restarts=64,
        steps=20,
        samples=5,
        optimizer="momentum",
    ),
}
section.claim(
    "prop-6.1/decomposition",
    "error <= approximation + generalization + optimization",
    says="(132) holds on every single run: the squared L2 error is at most the squared sup error of a comparison "
    "network, plus twice the gap between empirical and true risk, plus the least distance of an iterate's empirical "
    "risk from that network's. The gap is taken at just the two networks, which is sharper than the paper's supremum.",
    over={"setting": list(SETTINGS), "seed": range(2)},
    full={"setting": list(SETTINGS), "seed": range(50)},
    compute=lambda setting, seed: trials.decomposition_terms(SETTINGS[setting], seed),
    control=Control(
        compute=lambda setting, seed: trials.decomposition_terms(SETTINGS[setting], seed, misselect=True),
        says="The run returns its first start, and not the iterate of least risk.",
    ),
    ratio=True,
)


def two_networks(l: tuple[int, ...], B: int, pair: str) -> dict[str, Network]:
    """Networks with weights in [-B, B]. The steepest pair has all weights at B, and all a little below."""
    random, size = Random(f"{l}{B}{pair}"), rn.parameter_count(l)
    if pair == "steepest":
        thetas = [[Fraction(B)] * size, [B - Fraction(1, 1000)] * size]
    else:
        thetas = [[Fraction(random.randint(-64 * B, 64 * B), 64) for _ in range(size)] for _ in range(2)]
    return {name: Network.from_parameters(theta, l) for name, theta in zip("NP", thetas, strict=True)}


section.claim(
    "prop-6.1/parameter-lipschitz",
    "D := depth(N); W := max(arch(N)) + 1 => sup(abs(N(x) - P(x)) for x in [-c, c]^inputs(N))"
    " <= c*D*W^D*B^(D - 1)*norminf(theta(N) - theta(P))",
    says="With weights in `[-B, B]`, a network's output is Lipschitz in its parameters; clipping only helps. The paper "
    "cites this, and both the optimization and the generalization term rest on it. It is attained at depth 1.",
    over={"l": [(1, 1), (2, 3, 3, 1)], "c": [1], "B": [1, 3], "pair": ["steepest", "random"]},
    given=two_networks,
    control=("*B^(D - 1)", ""),
    ratio=True,
    mark="cited",
)

NEAREST_START = "2*c*max(1, (p/P)^(1/P))/K^(1/P)"
section.claim(
    "prop-6.1/minimum-monte-carlo/corner",
    f"2*c*(gamma(1 + p/P)*gamma(K + 1)/gamma(K + 1 + p/P))^(1/p) <= {NEAREST_START}",
    says="The nearest of `K` uniform points in `[-c, c]^P` is farthest, in the p-th norm, from a corner. There the "
    "distance has a closed form, which stays below the bound that the paper cites.",
    over={"c": [1], "P": [1, 2, 49], "K": [1, 10, 10**4], "p": ["1/2", 1, 2, 7]},
    control=("max(1, (p/P)^(1/P))", "1"),
    ratio=True,
    mark="cited",
)

AFFINE = Experiment(
    target="(1 + x)/8",
    lipschitz="1/8",
    noise="1/8",
    architecture=[1, 1],
    c=1,
    restarts=10**6,
    steps=0,
    samples=10**7,
    dtype="float64",
)
"""The one size at which (131) is below the trivial bound and a run is within reach."""
SMALL_AFFINE = AFFINE.but(samples=16)


def corner(profile: str) -> Measured:
    return trials.corner_distance(SMALL_AFFINE, (10, 100, 1000, 10_000), 400 if profile == "quick" else 10_000)


def corner_below(bound: str, profile: str) -> Evidence:
    return corner(profile).stays_below(lambda K: enclose(bound, {"c": 1, "p": 1, "P": 2, "K": K}).high, top=2)


section.experiment(
    "prop-6.1/minimum-monte-carlo/sampled",
    lambda profile: corner_below(NEAREST_START, profile),
    statement=f"distance <= {NEAREST_START}",
    says="The trainer's own starts obey the cited bound on the nearest start, here with `P == 2` and `c == p == 1`.",
    control=lambda profile: corner_below(f"{NEAREST_START}/K^(1/4)", profile),
    mark="cited",
)
section.experiment(
    "prop-6.1/minimum-monte-carlo/rate",
    lambda profile: corner(profile).falls_like(-1 / 2),
    says="The distance from a corner to the nearest of `K` starts falls like `K^(-1/P)`. The control predicts half of "
    "that exponent.",
    control=lambda profile: corner(profile).falls_like(-1 / 4),
)


OPTIMIZATION = b.PROP_6_1.at(p=1, u=0, v=1).terms["optimization"]
"""The right side of (135) at q = v - u = 1."""


def optimization(bound: str, profile: str) -> Evidence:
    found = trials.risk_distance(SMALL_AFFINE, (10**2, 10**4, 3 * 10**4), 40 if profile == "quick" else 1000)
    return found.stays_below(lambda K: enclose(bound, {"D": 1, "W": 2, "c": 1, "K": K}).high, top=1)


section.experiment(
    "prop-6.1/optimization",
    lambda profile: optimization(OPTIMIZATION, profile),
    statement=f"distance <= {OPTIMIZATION}",
    says="(135): some start comes near a given network in empirical risk, within the optimization term. For the "
    "architecture `(1, 1)` that term is `8/K^(1/4)`.",
    control=lambda profile: optimization(f"{OPTIMIZATION}/K^2", profile),
)


def end_to_end(profile: str) -> Study:
    return Study(AFFINE.but(repetitions=1 if profile == "quick" else 40))


section.experiment(
    "prop-6.1/run",
    lambda profile: end_to_end(profile).against("prop-6.1", pictured=True),
    says="(131) is tested from end to end, with a million restarts and ten million samples, and (132) on each run. "
    "At this size the bound is below 1, so a run could miss it. One run cannot reject a bound on an expectation, but "
    "it can violate (132), as the control does by returning its first start. The full profile makes 40 runs, which "
    "bound the expectation with confidence.",
    control=lambda profile: (study := end_to_end(profile)).against(
        "prop-6.1", runs=[trials.assessed(study, 0, misselect=True)]
    ),
    instance_of="prop-6.1/ii",
)
