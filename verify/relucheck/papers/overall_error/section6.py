"""Proposition 6.1: the error of the selected network, in three parts."""

from functools import partial

from relucheck import Section
from relucheck.papers.overall_error import bounds as b
from relucheck.papers.overall_error import examples, setting
from relucheck.papers.overall_error.examples import ON_ANY_CUBE
from relucheck.papers.overall_error.section6_cited import COMPARISON, EXCESS, NEAREST, SEARCH
from relucheck.papers.overall_error.setting import (
    ARCHITECTURE,
    DISTANCE,
    ERROR,
    GAP,
    INPUTS,
    ITERATES,
    NET,
    RUN,
    SELECTED,
    STARTS,
    VECTORS,
    WEIGHTS,
)

section = Section("Proposition 6.1: the overall error")
claim = partial(setting.written, section, control=examples.magnified)

NUMBERS = f"{ARCHITECTURE}; {b.training('abs(a), abs(b)')}"
NORM = "expect(error(selected)^p)^(1/p)"
WIDE = b.COR_5_8_SECOND.at(u=0, v="max(v - u, 1)", p="max(p, 1)").total
SLOPE = "2*(v - u)*c*D*W^D*c^(D - 1)"
"""The Lipschitz constant of the empirical risk on the cube of the starts."""
BEST_START = SEARCH.replace("p", "max(p, 1)")

section.claim(
    "prop-6.1/bounds",
    f"{b.PROP_6_1.premises}; P int in 2..D*(W - 1)*W => best + 2*{WIDE} + {SLOPE}*{BEST_START} <= {b.PROP_6_1.total}",
    says="(134) to (136): the bounds on the gap and on the nearest start add up to the right side of (131).",
    control=("best + 2*", "best + 3*"),
    uses=["step/e135", "step/e136"],
    hints=f"""proof
    have 2*{WIDE} <= {b.PROP_6_1.terms["generalization"]} by only step/e136 at B := beta
    have {SLOPE}*{BEST_START} <= {b.PROP_6_1.terms["optimization"]} by only step/e135 at p := max(p, 1)
    """,
)
claim(
    "prop-6.1/selected",
    f"{ARCHITECTURE}; u real; v > u; beta > 0; {NET}; {VECTORS}; f function; {ERROR}; {ITERATES}; {SELECTED} => "
    f"selected in {WEIGHTS}; error(selected) >= 0",
    says="The selected parameters lie in the cube on which `error` is the squared L2 error, so theirs is at least 0.",
    control=lambda text: examples.weakened(text.replace("(selected) >= 0", "(selected) == 0"), "The error is 0."),
    example=examples.AFFINE
    | {"u": 0, "v": 1, "beta": 1, "f": 1, "error": examples.AFFINE_ERROR}
    | examples.certain(**examples.STUCK),
    proof=f"""
    have signs: error(theta) >= 0 for theta in {WEIGHTS}
        qed by only errors(theta), mean-above at X := (net(theta, X(1)) - f(X(1)))^2; c := 0
    have inside: selected in {WEIGHTS}
        fix i in 0..dim-1
        outcome
        qed by only confined, term-below-maximum at a(i) := abs(zeta(kappa, nu, i)); m := 0; n := dim - 1; j := i
    have error(selected) >= 0
        outcome
        qed by only inside, signs(selected)
    """,
)
claim(
    "prop-6.1/comparison",
    f"{NUMBERS}; {RUN}; {ERROR}; star in {STARTS}; best >= 0; {COMPARISON} => "
    f"error(selected) >= 0; {NORM} <= {b.PROP_6_1.total}",
    says="(133) to (136): the bound (131) holds with the squared sup error `best` of any one network `star` whose "
    "parameters lie in the cube of the starts.",
    uses=[
        *("cited/I2", "cited/I4", "cited/I5", "lemma-5.6/losses", "cor-5.8/any-range", "cor-5.8/parameters"),
        *("prop-6.1/bounds", "prop-6.1/selected"),
    ],
    example=ON_ANY_CUBE | {"best": 1, "star": [0] * 10},
    proof=f"""
    let distance(theta, phi) := {DISTANCE}; q := max(p, 1); nearest := {NEAREST}
    use cor-5.8/parameters
    have centre: star in {STARTS}
    have wide: star in {WEIGHTS} by only centre
    have near: X(j) in [-c, c]^d for j in 1..M by only inputs(j)
    use general: cor-5.8/any-range at p := q; w := max(v - u, 1) by only near
    use search: cited/I4 at p := q by only centre
    use inside: prop-6.1/selected
    have better: empirical(selected) <= empirical(Theta(k, 0)) for k in 1..K
        have allowed(0) > 0
        outcome
        have norminf(Theta(k, 0)) <= beta by only starts(k)
        qed by minimal(k, 0)
    have sign: error(selected) >= 0 by only wide, inside, better(1), cited/I5 at S := selected; T := Theta(1, 0)
    have parts: error(selected) <= {EXCESS} + abs(empirical(Theta(k, 0)) - empirical(star)) for k in 1..K
        qed by only wide, inside, better(k), cited/I5 at S := selected; T := Theta(k, 0)
    have split: error(selected) <= best + 2*{GAP} + {SLOPE}*nearest
        have {GAP} >= 0 by only general
        have nearest >= 0 by only search
        outcome
        obtain closest: distance(Theta(k, 0), star) <= nearest for k in 1..K
            qed by only minimum-attained at a(k) := distance(Theta(k, 0), star); m := 1; n := K
        have losses: abs(loss(Theta(k, 0), j) - loss(star, j)) <= {SLOPE}*nearest for j in 1..M
            let change := abs(net(Theta(k, 0), X(j)) - net(star, X(j))); rate := c*D*W^D*c^(D - 1)
            use steep: cited/I2 at theta := Theta(k, 0); phi := star; x := X(j); beta := c
                by only starts(k), centre, near(j)
            use small: larger-factor at x := change; c := rate; r := distance(Theta(k, 0), star); s := nearest
                by only steep, closest
            qed by only small, labels(j), lemma-5.6/losses at x := net(Theta(k, 0), X(j)); z := net(star, X(j));
                y := Y(j); D := v - u; r := rate*nearest
        use risks: average-difference at a(j) := loss(Theta(k, 0), j); b(j) := loss(star, j); n := M;
            c := {SLOPE}*nearest by only losses
        qed by only risks, parts(k), larger-size at x := error(selected); c := {EXCESS};
            r := empirical(Theta(k, 0)) - empirical(star); s := {SLOPE}*nearest
    use whole: moment-of-combination at S := error(selected); X := {GAP}; Y := nearest; a := 2; b := {SLOPE};
        c := best; p := q; q := p; s := {WIDE}; t := {BEST_START} by only sign, split, general, search
    qed by only sign, whole, prop-6.1/bounds at k := 1
    """,
)
WORST = f"sup((net(theta, x) - f(x))^2 for x in {INPUTS})"
claim(
    "prop-6.1/ii",
    f"{NUMBERS}; {RUN}; {ERROR}; best := inf({WORST} for theta in {STARTS}) => {NORM} <= {b.PROP_6_1.total}",
    says="(131): for every architecture, distribution and optimizer, the p-th norm of the squared L2 error of the "
    "selected network is at most an approximation, an optimization and a generalization term.",
    uses="prop-6.1/comparison",
    control=lambda text: examples.magnified(setting.without(text, "realization"), " `output` is any function."),
    example=ON_ANY_CUBE | {"output": 0, "error": 1},
    proof=f"""
    let worst(theta) := {WORST}; rest := {b.PROP_6_1.at(best=0).total}
    have bounded: (net(star, x) - f(x))^2 <= (v - u)^2 for star in {STARTS} for x in {INPUTS} by only target(x)
    set corner := [c for i in 0..dim-1]
    have inside: corner in {STARTS} by only corner
    have rough: (net(corner, x) - f(x))^2 <= (v - u)^2 for x in {INPUTS} by only inside, bounded(corner, x)
    use prop-6.1/comparison at star := corner; best := (v - u)^2 by only inside, rough
    have each: {NORM} - rest <= worst(star) for star in {STARTS}
        have crude: (net(star, x) - f(x))^2 <= (v - u)^2 for x in {INPUTS} by bounded(star, x)
        use top: sup-on-cube at g(x) := (net(star, x) - f(x))^2; c := (v - u)^2 by only crude
        qed by only top, prop-6.1/comparison at best := worst(star)
    have {NORM} - rest <= best
        qed by each, inf-on-cube at g(star) := worst(star); d := dim; a := -c; b := c; c := {NORM} - rest
    """,
)
