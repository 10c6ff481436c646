"""The paper's bounds, from (5) to (178). `relucheck.bounds.architectures` explains d, D, W, k, l_1 and l_i."""

from dataclasses import replace
from typing import Any

from relucheck.bounds import Bound, Training

DOMAIN, RANGE = "a real; b > a", "u real; v > u"
COUNTS = "K int >= 1; M int >= 1"
UNIT = {"a": 0, "b": 1, "u": 0, "v": 1, "beta": "c", "p": 1}
TRAINING: dict[str, Any] = {"defaults": UNIT, "resources": {"K": 1, "M": 1}}

LINE_SIZES = "D >= 2; d == 1; l_1 >= A + 2; i >= D or l_i >= 2"
POINT_SIZES = "K int >= 2; D >= ceil(lg(K)) + 2; l_1 >= 2*d*K; i >= D or l_i >= 3*ceil(K/2^(i - 1))"
CUBE_SIZES = (
    "D >= 1 + (ceil(lg(A/(2*d))) + 1)*ind(A > 6^d); l_1 >= A*ind(A > 6^d); "
    "i >= D or l_i >= 3*ceil(A/(2^i*d))*ind(A > 6^d)"
)


def line_design(n: int) -> dict[str, Any]:
    return {"l": (1, n + 2, 1), "A": n}


def cube_design(n: int, d: int) -> dict[str, Any]:
    """The least architecture for A = 6^d, and from there on for each whole A."""
    A = 6**d + n - 1
    depth = 2 + ((A - 1) // (2 * d)).bit_length()
    hidden = [A, *(3 * -(-A // (2**i * d)) for i in range(2, depth))]
    return {"l": (d, *hidden, 1) if n > 1 else (d, 1), "A": A}


def box_design(n: int, d: int, more: int) -> dict[str, Any]:
    """The least architecture in which the minimum in the first term is n. Only W and k enter, so widths are equal."""
    return {"l": (d, *[n] * ((n - 1).bit_length() + more - 1), 1)}


# Section 3

PROP_3_10 = Bound(
    "prop-3.10", "d int >= 2; i int >= 1", {"width": "3*ceil(d/2^i)"}, says="Width `i` of the maximum network"
)
LEMMA_3_12_V = Bound(
    "lemma-3.12/v", "K int >= 2; i int >= 2", {"width": "3*ceil(K/2^(i - 1))"}, says="Width `i` of the network (46)"
)
LEMMA_3_12_VI = Bound(
    "lemma-3.12/vi",
    "L >= 0; x >= 0; y >= 0",
    {"entries": "max(1, L, x, 2*y)"},
    says="For points and values of size at most `x` and `y`, each entry of the network (46)",
)

# Section 4

LEMMA_4_1 = Bound(
    "lemma-4.1",
    f"A > 0; L >= 0; {DOMAIN}",
    {"approximation": "L*(b - a)/A"},
    says="(59) The sup error of the interpolant of an L-Lipschitz function",
    trivial="L*(b - a)/2",
    defaults=UNIT,
    designs=lambda n: {"A": n},
)
COR_4_2 = replace(
    LEMMA_4_1,
    id="cor-4.2",
    hypotheses=f"{LEMMA_4_1.hypotheses}; {LINE_SIZES}",
    says="(68) The sup error of some network of architecture `l`",
    architecture=True,
    designs=line_design,
)
COR_4_3 = replace(COR_4_2, id="cor-4.3", says="(70) The sup error of some clipped network of architecture `l`")
PROP_4_4 = Bound(
    "prop-4.4",
    "L >= 0; r >= 0",
    {"approximation": "2*L*r"},
    says="(74) The sup error of the maximum convolution on points of covering radius `r`",
)
COR_4_5 = replace(
    PROP_4_4,
    id="cor-4.5",
    hypotheses=f"{PROP_4_4.hypotheses}; {POINT_SIZES}",
    says="(77) For `K` points of covering radius `r`, the sup error of some network of architecture `l`",
    architecture=True,
)
COR_4_6 = replace(COR_4_5, id="cor-4.6", says="(79) With a clipped output, that error")
PROP_4_8 = Bound(
    "prop-4.8",
    f"A > 0; L >= 0; {DOMAIN}; {CUBE_SIZES}",
    {"approximation": "3*d*L*(b - a)/A^(1/d)"},
    says="(84) On a cube, the sup error of some clipped network of architecture `l`",
    trivial="d*L*(b - a)/2",
    defaults=UNIT,
    architecture=True,
    designs=cube_design,
)
ACCURACY = f"d int >= 1; L > 0; {DOMAIN}; 0 < eps <= 1"
COR_4_9_DEPTH = Bound(
    "cor-4.9/depth",
    ACCURACY,
    {"hidden layers": "d*(lg(1/eps) + lg(d) + max(lg(3*L*(b - a)) + 1, 0))"},
    says="(98) The number of hidden layers that accuracy `eps` takes",
    defaults=UNIT,
)
COR_4_9_PARAMETERS = Bound(
    "cor-4.9/parameters",
    f"{ACCURACY}; q := 3*d*L*(b - a)",
    {"parameters": "(9/8*q^(2*d) + (d + 19)*q^d + d + 11)*eps^(-2*d)"},
    says="(103) The number of parameters that accuracy `eps` takes",
    defaults=UNIT,
)

# Section 5

SAMPLES: dict[str, Any] = {"resources": {"M": 1}}
LEMMA_5_2 = Bound(
    "lemma-5.2",
    "M int >= 1; p > 2; sigma >= 0",
    {"deviation": "sqrt(M*(p - 1))*sigma"},
    says="(107) The p-th norm of a sum of `M` independent centred copies, each of p-th norm `sigma`,",
    trivial="M*sigma",
)
COR_5_3 = Bound(
    "cor-5.3",
    "M int >= 1; p >= 2; sigma >= 0",
    {"deviation": "sqrt((p - 1)/M)*sigma"},
    says="(110) The p-th norm of their mean",
    trivial="sigma",
    **SAMPLES,
)
LEMMA_5_4 = Bound(
    "lemma-5.4", "p >= 2", {"moment": "1/4"}, says="(112) The p-th central moment of a law on `[0, 1]`", trivial="1"
)
COR_5_5 = Bound(
    "cor-5.5",
    "D > 0; p >= 2",
    {"deviation": "4^(-1/p)*D"},
    says="(115) The centred p-th norm of a variable in `[0, D]`",
    trivial="D",
)
GAP = "p-th norm of the greatest gap between empirical and true risk"
LEMMA_5_6_FIRST = Bound(
    "lemma-5.6/first",
    "M int >= 1; p >= 2; D > 0; C > 0; cover int >= 1",
    {"generalization": "cover^(1/p)*(2*C + 4^(-1/p))*D^2*sqrt(p - 1)/sqrt(M)"},
    says=f"(117) If `cover` balls of radius `C*D*sqrt(p - 1)/(2*L*sqrt(M))` cover the family, the {GAP}",
    trivial="D^2",
)
LEMMA_5_6_SECOND = replace(
    LEMMA_5_6_FIRST, id="lemma-5.6/second", terms={"generalization": "cover^(1/p)*(2*C + 1)*D^2*sqrt(p - 1)/sqrt(M)"}
)
PROP_5_7 = Bound(
    "prop-5.7",
    "P int >= 1; M int >= 1; L > 0; D > 0; p > 0; alpha real; beta > alpha",
    {"generalization": "2*D^2*sqrt(e*max(p, 1, P*ln(16*M*L^2*(beta - alpha)^2/D^2)))/sqrt(M)"},
    says=f"(120) For an L-Lipschitz family on `[alpha, beta]^P`, the {GAP}",
    trivial="D^2",
    **SAMPLES,
)
COR_5_8_FIRST = Bound(
    "cor-5.8/first",
    "M int >= 1; c >= 1; beta >= 1; p > 0; u real; v >= u + 1",
    {"generalization": "5*(v - u)^2*D*W*sqrt(max(p, ln(8*(M*c)^(1/D)*W*beta)))/sqrt(M)"},
    says=f"(123) For clipped networks, the {GAP}",
    trivial="(v - u)^2",
    defaults=UNIT,
    architecture=True,
    **SAMPLES,
)
COR_5_8_SECOND = replace(
    COR_5_8_FIRST,
    id="cor-5.8/second",
    terms={"generalization": "5*(v - u)^2*D*W^(3/2)*max(p, ln(4*M*beta*c))/sqrt(M)"},
)

# Section 6


def training(least_c: str) -> str:
    return f"{DOMAIN}; {RANGE}; c >= max(1, {least_c}); beta >= c; p > 0; {COUNTS}"


SIZES = {"c": "c", "K": "restarts", "M": "samples"}
ENDS = {"a": "domain[0]", "b": "domain[1]", "u": "range[0]", "v": "range[1]"}
LOGARITHM = {"samples": -1 / 4}
"""Every bound has ln(M)/M^(1/4) for the L1 error. At small M the logarithm would hide the rate."""
ON_UNIT_INTERVALS = {
    "the domain and the range must be [0, 1]": lambda e: e.domain == e.range == (0, 1),
    "beta must equal c": lambda e: e.cube == e.c,
    "lipschitz must be at most c": lambda e: e.lipschitz <= e.c,
}
SGD = {"the optimizer must be sgd": lambda e: e.optimizer == "sgd"}
DESCENT = {
    "it is about full-batch descent at one step size, without noise, selecting at every step": lambda e: (
        (e.optimizer, e.batch, e.select_every, e.noise) == ("sgd", "full", 1, 0) and isinstance(e.learning_rate, float)
    )
}
SHALLOW = {"the architecture must be (1, ell, 1)": lambda e: e.dimension == 1 and len(e.architecture) == 3}


def of_runs(error: str, requires: dict[str, Any], **values: Any) -> Training:
    return Training(error, {**SIZES, **ENDS, "beta": "beta", **values}, requires=requires, moment="p", rates=LOGARITHM)


def of_unit_runs(requires: dict[str, Any]) -> Training:
    return Training("L1", SIZES, requires=ON_UNIT_INTERVALS | requires, rates=LOGARITHM)


def fitting_A(e: Any) -> int:
    """An A for which the architecture meets the hypotheses of (157)."""
    return int(max(6**e.dimension, min(2 ** (len(e.architecture) - 2), *e.architecture[1:-1], 10**9)))


SQUARED = "The p-th norm of the squared L2 error of the selected network"
L2 = "The p-th norm of the L2 error of the selected network"
L1 = "The mean L1 error of the selected network"

PROP_6_1 = Bound(
    "prop-6.1",
    f"best >= 0; {training('abs(a), abs(b)')}",
    {
        "approximation": "best",
        "optimization": "4*(v - u)*D*W^D*c^(D + 1)*max(p, 1)/K^(1/(D*W^2))",
        "generalization": "10*max(v - u, 1)^2*D*W^(3/2)*max(p, ln(4*M*beta*c))/sqrt(M)",
    },
    says=f"(131) Let `best` be the least squared sup error of a network with entries in `[-c, c]`. {SQUARED}",
    trivial="(v - u)^2",
    architecture=True,
    training=of_runs("squared L2", {}, best="approximation"),
    **TRAINING,
)
THM_6_2 = replace(
    PROP_6_1,
    id="thm-6.2",
    hypotheses=f"A > 0; L >= 0; {training('abs(u), abs(v), abs(a), abs(b), 2*L')}; {LINE_SIZES}",
    terms={**PROP_6_1.terms, "approximation": "L^2*(b - a)^2/A^2"},
    says=f"(139) {SQUARED}",
    training=of_runs("squared L2", {}, L="lipschitz", A="architecture[1] - 2"),
    designs=line_design,
)
LEMMA_6_3 = Bound(
    "lemma-6.3", "M >= 1; c >= 1; beta >= c", {"logarithm": "3*beta/2*ln(e*M)"}, says="(143) `ln(4*M*beta*c)`"
)
COR_6_4_FIRST = Bound(
    "cor-6.4/first",
    f"ell int >= 3; L >= 0; {training('2*abs(u), 2*abs(v), abs(a), abs(b), 2*L')}",
    {
        "approximation": "L*(b - a)/(ell - 2)",
        "optimization": "sqrt(8*(v - u)*(ell + 1)^2*c^3*max(p/2, 1))/K^(1/(4*(ell + 1)^2))",
        "generalization": "max(v - u, 1)*sqrt(20*(ell + 1)^(3/2)*max(p/2, ln(4*M*beta*c)))/M^(1/4)",
    },
    says=f"(148) {L2} of architecture `(1, ell, 1)`",
    trivial="v - u",
    designs=lambda n: {"ell": n + 2},
    training=of_runs("L2", SHALLOW, L="lipschitz", ell="architecture[1]"),
    **TRAINING,
)
COR_6_4_SECOND = replace(
    COR_6_4_FIRST,
    id="cor-6.4/second",
    terms={
        "approximation": "3*c^2/ell",
        "optimization": "4*c^2*ell*max(p, 1)/K^(1/(4*(ell + 1)^2))",
        "generalization": "6*beta*c*ell*max(p, ln(e*M))/M^(1/4)",
    },
)
COR_6_5 = replace(
    COR_6_4_SECOND,
    id="cor-6.5",
    says=f"(154) {L2} of architecture `(1, ell, 1)`, after SGD,",
    training=of_runs("L2", SHALLOW | SGD, L="lipschitz", ell="architecture[1]"),
)
ON_A_CUBE = f"L >= 0; {training('2*abs(u), 2*abs(v), abs(a), abs(b), L')}"
THM_6_6 = replace(
    PROP_6_1,
    id="thm-6.6",
    hypotheses=f"A > 0; {ON_A_CUBE}; {CUBE_SIZES}",
    terms={**PROP_6_1.terms, "approximation": "9*d^2*L^2*(b - a)^2/A^(2/d)"},
    says=f"(157) {SQUARED}",
    training=of_runs("squared L2", {}, L="lipschitz", A=fitting_A),
    designs=cube_design,
)
COR_6_7_FIRST = Bound(
    "cor-6.7/first",
    ON_A_CUBE,
    {
        "approximation": "3*d*L*(b - a)/min(2^(D - 1), k)^(1/d)",
        "optimization": "2*sqrt((v - u)*D*W^D*c^(D + 1)*max(p/2, 1))/K^(1/(2*D*W^2))",
        "generalization": "max(v - u, 1)*sqrt(10*D*W^(3/2)*max(p/2, ln(4*M*beta*c)))/M^(1/4)",
    },
    says=f"(162) {L2}",
    trivial="v - u",
    architecture=True,
    designs=lambda n, d: box_design(n, d, 1),
    training=of_runs("L2", {}, L="lipschitz"),
    **TRAINING,
)
COR_6_7_SECOND = replace(
    COR_6_7_FIRST,
    id="cor-6.7/second",
    terms={
        "approximation": "6*d*c^2/min(2^(D - 1), k)^(1/d)",
        "optimization": "2*sqrt(D*W^D*c^(D + 2)*max(p, 1))/K^(1/(2*D*W^2))",
        "generalization": "4*c*sqrt(beta)*sqrt(D)*W^(3/4)*max(p, ln(e*M))/M^(1/4)",
    },
)
COR_6_8 = replace(
    COR_6_7_FIRST,
    id="cor-6.8",
    hypotheses=f"c >= 2; {COUNTS}",
    terms={
        "approximation": "3*d*c/min(2^(D - 1), k)^(1/d)",
        "optimization": "D*W^D*c^(D + 1)/K^(1/(2*D*W^2))",
        "generalization": "4*sqrt(c)*D*W*ln(e*M)/(2*M)^(1/4)",
    },
    says=f"(171) {L1}",
    trivial="1",
    defaults={},
    training=of_unit_runs({}),
)
COR_6_9 = replace(
    COR_6_7_SECOND, id="cor-6.9", says=f"(175) {L2}, after SGD,", training=of_runs("L2", SGD, L="lipschitz")
)
COR_6_10 = replace(COR_6_8, id="cor-6.10", says=f"(178) {L1}, after SGD,", training=of_unit_runs(SGD))
THM_1_1 = replace(
    COR_6_8,
    id="thm-1.1",
    terms={
        **COR_6_8.terms,
        "approximation": "6*d*c/min(2^D, k)^(1/d)",
        "generalization": "4*c*D*W*ln(e*M)/M^(1/4)",
    },
    says=f"(5) {L1}, after gradient descent from `K` starts on `M` samples,",
    designs=lambda n, d: box_design(n, d, 0),
    training=of_unit_runs(DESCENT),
)
