"""Sections 6.2 to 6.5 and Theorem 1.1: the overall error for Lipschitz targets."""

from functools import partial

from relucheck import Section
from relucheck.papers.overall_error import bounds as b
from relucheck.papers.overall_error import examples, setting
from relucheck.papers.overall_error.examples import ON_ANY_CUBE, ON_THE_UNIT_CUBE, WITH_STEPS
from relucheck.papers.overall_error.section6 import NORM
from relucheck.papers.overall_error.section6_approximants import CUBE_SIZES, DEEP_ENOUGH, LINE_SIZES, WIDE_ENOUGH
from relucheck.papers.overall_error.setting import (
    ARCHITECTURE,
    DEVIATION,
    DIFFERENCE,
    ERROR,
    FEATURES,
    INPUTS,
    ITERATES,
    LIPSCHITZ,
    NET,
    RISKS,
    RUN,
    STARTS,
    TARGET,
    UNIFORM,
    WEIGHTS,
    selection,
)

section = Section("Sections 6.2 to 6.5 and Theorem 1.1: the error for Lipschitz targets")
claim = partial(setting.written, section, control=examples.magnified)


def descent(rate: str) -> str:
    return (
        f"G random function; update: all(zeta(k, n, i) == zeta(k, n - 1, i) - {rate}*G(k, n, i) "
        "for k in 1..inf for n in 1..inf for i in 0..dim-1)"
    )


TRAINED = f"{RUN}; {LIPSCHITZ}"
ROOT = "expect(error(selected)^(p/2))^(1/p)"
MEAN = "expect(deviation(selected))"
ANY_DIRECTION = "The direction `G` of a step is any random vector, such as the gradient of the risk on"
SGD = f"gamma function; {descent('gamma(n)')}"


def from_approximation(result: str, accuracy: str) -> str:
    """The proof that puts the network of a result in Section 4 into Proposition 6.1."""
    return f"""
    let accuracy := {accuracy}
    obtain good: all(abs(net(star, x) - f(x)) <= accuracy for x in {INPUTS}) for star in {STARTS} by only {result}
    have close: (net(star, x) - f(x))^2 <= accuracy^2 for x in {INPUTS}
        qed by only good(x), square-below at x := net(star, x) - f(x); c := accuracy
    qed by close, prop-6.1/comparison at best := accuracy^2
    """


def by(result: str) -> str:
    return f"\n    qed by only {result}"


claim(
    "thm-6.2",
    f"{ARCHITECTURE}; A > 0; L >= 0; {b.training('abs(u), abs(v), abs(a), abs(b), 2*L')}; {LINE_SIZES}; {TRAINED}; "
    f"{ERROR} => {NORM} <= {b.THM_6_2.total}",
    says="(139): for a Lipschitz target on an interval, a first layer of width `A + 2` makes the approximation term of "
    "the squared L2 error at most `L^2*(b - a)^2/A^2`.",
    uses=["prop-6.1/comparison", "thm-6.2/approximant"],
    example=ON_ANY_CUBE | {"A": 1, "L": 0},
    proof=from_approximation("thm-6.2/approximant", b.COR_4_3.total),
)
section.claim(
    "lemma-6.3",
    f"{b.LEMMA_6_3.premises} => ln(4*M*beta*c) <= {b.LEMMA_6_3.total}",
    says="(143): the logarithm in the generalization term is at most a multiple of `ln(e*M)`.",
    control=("3*beta/2", "4*beta/3"),
)
SHALLOW = f"{ARCHITECTURE}; {b.COR_6_4_FIRST.premises}; d == 1; D == 2; l[1] == ell; {TRAINED}; {ERROR}"
claim(
    "cor-6.4",
    f"{SHALLOW} => {ROOT} <= {b.COR_6_4_FIRST.total} <= {b.COR_6_4_SECOND.total}",
    says="(148): two bounds hold for the p-th norm of the L2 error with the architecture `(1, ell, 1)`.",
    uses=["thm-6.2", "prop-6.1/selected", "cor-6.4/first/arithmetic", "cor-6.4/second/arithmetic"],
    example=ON_ANY_CUBE | {"ell": 3, "L": 0},
    proof=f"""
    have W == ell + 1
        have l[i] <= ell for i in 0..D
            case i <= 0
                rewrite i == 0
            case i <= 1
                rewrite i == 1
            rewrite i == D
        have l[1] <= max(l) <= ell
    use sign: prop-6.1/selected
    use squared: thm-6.2 at A := ell - 2; p := p/2
    use root: root-of-norm at X := error(selected); s := {b.THM_6_2.at(A="ell - 2", p="p/2").total}
        by only sign, squared
    rewrite W == ell + 1
    rewrite D == 2
    use first: cor-6.4/first/arithmetic at error := {ROOT} by only root
    use second: cor-6.4/second/arithmetic at error := {b.COR_6_4_FIRST.total} by only root, first
    qed by only root, first, second
    """,
)
claim(
    "cor-6.5",
    f"{SHALLOW}; {SGD} => {ROOT} <= {b.COR_6_5.total}",
    says=f"(154): the second bound of Corollary 6.4 holds for stochastic gradient descent. {ANY_DIRECTION} a batch.",
    uses="cor-6.4",
    example=ON_ANY_CUBE | {"ell": 3, "L": 0} | WITH_STEPS,
    proof=by("cor-6.4"),
)

claim(
    "thm-6.6",
    f"{ARCHITECTURE}; A > 0; {b.ON_A_CUBE}; {CUBE_SIZES}; {TRAINED}; {ERROR} => {NORM} <= {b.THM_6_6.total}",
    says="(157): for a Lipschitz target on a cube, an architecture that is large enough for `A` makes the "
    "approximation term of the squared L2 error fall like `A^(-2/d)`.",
    uses=["prop-6.1/comparison", "thm-6.6/approximant"],
    example=ON_ANY_CUBE | {"A": 1, "L": 0},
    proof=from_approximation("thm-6.6/approximant", b.PROP_4_8.total),
)
NARROWEST = "least int in 1..W; narrowest: all(least <= l[i] for i in 1..D-1)"
LEAST = "Here `least` is the least hidden width, or any smaller number."
DEEP = f"{ARCHITECTURE}; {NARROWEST}; {b.ON_A_CUBE}; {TRAINED}; {ERROR}"
FIRST, SECOND = (bound.at(k="least").total for bound in (b.COR_6_7_FIRST, b.COR_6_7_SECOND))
claim(
    "cor-6.7",
    f"{DEEP} => {ROOT} <= {FIRST} <= {SECOND}",
    says=f"(162): two bounds hold for the p-th norm of the L2 error with any architecture. {LEAST}",
    uses=[
        *("thm-6.6", "prop-6.1/selected", "cor-5.8/parameters", "cor-6.7/first/arithmetic"),
        *("cor-6.7/second/arithmetic", "step/e165r", "step/e166a", "step/e166b", "step/e166c"),
    ],
    example=ON_ANY_CUBE | {"least": 3, "L": 0},
    proof=f"""
    let A := min(2^(D - 1), least)
    have d < W by only cor-5.8/parameters
    have deep: {DEEP_ENOUGH} by only step/e165r
    have wide: {WIDE_ENOUGH}
        case D >= 2 by narrowest(1)
        have D == 1
        have l[1] >= 1
    have later: l[i] >= 3*ceil(A/(2^i*d))*ind(A > 6^d) for i in 2..D-1
        have 3*ceil(A/(2^i*d))*ind(A > 6^d) <= A by only step/e166a, step/e166b, step/e166c
        qed by only narrowest(i)
    use sign: prop-6.1/selected
    use squared: thm-6.6 at p := p/2 by deep, wide, later
    use root: root-of-norm at X := error(selected); s := {b.THM_6_6.at(p="p/2").total} by only sign, squared
    use first: cor-6.7/first/arithmetic at error := {ROOT}; k := least by only root
    use second: cor-6.7/second/arithmetic at error := {FIRST}; k := least by only root, first
    qed by only root, first, second
    """,
)
UNIT_CUBE = f"{ARCHITECTURE}; {NARROWEST}; {b.COR_6_8.hypotheses}; a := 0; b := 1; u := 0; v := 1; beta := c; L := c"
claim(
    "cor-6.8",
    f"{UNIT_CUBE}; {TRAINED}; {DEVIATION} => {MEAN} <= {b.COR_6_8.at(k='least').total}",
    says=f"(171): on the unit cube, the mean L1 error of the selected network is at most three explicit terms. {LEAST}",
    uses=["cor-6.7", "prop-6.1/selected", "cor-5.8/parameters", "cor-6.8/arithmetic"],
    example=ON_THE_UNIT_CUBE,
    proof=f"""
    have d < W by only cor-5.8/parameters
    have value: f(X(1)) in [u, v]
        outcome
        qed by only inputs(1), target(X(1))
    set error(theta) := expect(({DIFFERENCE})^2) for theta in {WEIGHTS}
    have errors: error(theta) == expect(({DIFFERENCE})^2) for theta in {WEIGHTS}
        qed by only value, error(theta), bounded-distance at X := net(theta, X(1)); Y := f(X(1))
    have jensen: 0 <= deviation(theta) <= error(theta)^(1/2) for theta in {WEIGHTS}
        let difference := {DIFFERENCE}
        have 0 <= deviation(theta) by only deviations(theta), mean-above at X := abs(difference); c := 0
        qed by only deviations(theta), errors(theta), first-moment at X := difference
    use chosen: prop-6.1/selected by only errors
    have sign: 0 <= deviation(selected)
        outcome
        qed by only chosen, jensen(selected)
    have below: deviation(selected) <= error(selected)^(1/2)
        outcome
        qed by only chosen, jensen(selected)
    use root: cor-6.7 at p := 1 by errors
    use mean: dominated-mean at X := deviation(selected); Y := error(selected)^(1/2);
        c := {b.COR_6_7_FIRST.at(k="least", p=1).total} by only sign, below, root
    qed by only mean, cor-6.8/arithmetic at error := {MEAN}; k := least
    """,
)
claim(
    "cor-6.9",
    f"{DEEP}; {SGD} => {ROOT} <= {SECOND}",
    says=f"(175): the second bound of Corollary 6.7 holds for stochastic gradient descent. {ANY_DIRECTION} a batch.",
    uses="cor-6.7",
    example=ON_ANY_CUBE | {"least": 3, "L": 0} | WITH_STEPS,
    proof=by("cor-6.7"),
)
claim(
    "cor-6.10",
    f"{UNIT_CUBE}; {TRAINED}; {DEVIATION}; {SGD} => {MEAN} <= {b.COR_6_10.at(k='least').total}",
    says=f"(178): the bound of Corollary 6.8 holds for stochastic gradient descent. {ANY_DIRECTION} a batch.",
    uses="cor-6.8",
    example=ON_THE_UNIT_CUBE | WITH_STEPS,
    proof=by("cor-6.8"),
)
claim(
    "thm-1.1",
    f"{UNIT_CUBE}; {NET}; {TARGET}; {LIPSCHITZ}; {FEATURES}; Y(j) := f(X(j)); {RISKS}; {ITERATES}; {UNIFORM}; "
    f"gamma real; {descent('gamma')}; {selection()}; {DEVIATION} => {MEAN} <= {b.THM_1_1.at(k='least').total}",
    says="(5): after gradient descent from `K` uniform starts on `M` samples of a Lipschitz target, the mean L1 error "
    f"of the selected network is at most three explicit terms. {LEAST} {ANY_DIRECTION} the whole sample.",
    uses=["cor-6.10", "cor-5.8/parameters", "thm-1.1/arithmetic"],
    example=examples.RUN | examples.ABSOLUTE | {"gamma": 1} | examples.certain(**examples.STUCK, G=0),
    proof=f"""
    have d < W by only cor-5.8/parameters
    have labels: Y(j) in [u, v] for j in 1..M
        outcome
        qed by only inputs(j), target(X(j))
    have orthogonal: expect(net(theta, X(1))*(Y(1) - f(X(1)))) == 0 for theta in {WEIGHTS} by only
    use mean: cor-6.10 at gamma(n) := gamma; allowed(n) := 1 by labels, orthogonal, minimal
    qed by only mean, thm-1.1/arithmetic at error := {MEAN}; k := least
    """,
)
