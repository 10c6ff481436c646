"""Corollary 5.8: the gap between empirical and true risk, uniformly over the networks of one architecture."""

from functools import partial

from relucheck import Section
from relucheck.papers.overall_error import bounds as b
from relucheck.papers.overall_error import examples, setting
from relucheck.papers.overall_error.setting import ARCHITECTURE, DISTANCE, GAP, LABELS, NET, RISKS, VECTORS, WEIGHTS
from relucheck.papers.overall_error.steps_estimation import LINKS

section = Section("Corollary 5.8: the generalization error of networks")
section.note("setting/networks", setting.NOTES["networks"])
claim = partial(setting.written, section, control=examples.magnified)

SLOPE = "c*D*W^D*beta^(D - 1)"
"""The Lipschitz constant of a network's output, as a function of its parameters."""
FIRST, SECOND = (bound.at(u=0, v="w").total for bound in (b.COR_5_8_FIRST, b.COR_5_8_SECOND))
FROM_5_7 = b.PROP_5_7.at(L=SLOPE, D="w", alpha="-beta").total
NUMBERS = "M int >= 1; c >= 1; beta >= 1; p > 0"
SAMPLE = f"{NET}; {VECTORS}; inputs: all(X(j) in [-c, c]^d for j in 1..M); {LABELS}; {RISKS}"
NOISE = examples.AFFINE | {"M": 1, "c": 1, "beta": 1, "p": 1, "u": 0, "v": 1} | examples.coin(xi=0)

claim(
    "cited/I2",
    f"{ARCHITECTURE}; u real; v > u; {NET}; c >= 1; beta >= 1; theta, phi in {WEIGHTS}; x in [-c, c]^d => "
    f"abs(net(theta, x) - net(phi, x)) <= {SLOPE}*{DISTANCE}",
    says=f"A clipped network's output is Lipschitz in its parameters, with the constant `{SLOPE}` for inputs in "
    "`[-c, c]` and parameters in `[-beta, beta]`. The paper cites this as Corollary 2.37 of [4].",
    control=lambda text: examples.weakened(text.replace("W^D", "W^(D - 1)"), "The constant has one factor `W` less."),
    example=examples.AFFINE | {"u": 0, "v": 2, "c": 1, "beta": 1, "theta": [1, 1], "phi": [0, 0], "x": [1]},
    mark="cited",
    uses="cor-5.8/parameters",
    proof=f"""
    use cor-5.8/parameters
    use steep: lipschitz-parameters at n := dim; B := beta; i := 0
    have abs(output(theta, x) - output(phi, x)) <= {SLOPE}*{DISTANCE}
        qed by only steep, realization(theta, x), realization(phi, x)
    have abs(net(theta, x) - net(phi, x)) <= abs(output(theta, x) - output(phi, x)) by only
    """,
)
section.claim(
    "cor-5.8/parameters",
    f"{ARCHITECTURE} => d < W; P <= dim; 2 <= P <= D*(W - 1)*W",
    says="A network of depth `D` whose widths are below `W` has at most `D*(W - 1)*W` parameters.",
    control=("D*(W - 1)*W", "D*(W - 1)^2"),
    example={"d": 1, "D": 1, "l": [1, 1], "W": 2, "P": 2, "dim": 2},
    hints="""proof
    have widths: 1 <= l[i] <= W - 1 for i in 0..D
    have d < W by widths(0)
    have layers: 2 <= l[i]*(l[i - 1] + 1) <= (W - 1)*W for i in 1..D by only widths(i), widths(i - 1)
    have 2*D <= sum(l[i]*(l[i - 1] + 1) for i in 1..D) <= D*(W - 1)*W by only layers
    """,
)
section.claim(
    "cor-5.8/bounds",
    f"D int >= 1; W int >= 2; P int in 2..D*(W - 1)*W; {NUMBERS}; w >= 1 => {FROM_5_7} <= {FIRST} <= {SECOND}",
    says="(124) to (127): for networks, the bound (120) is at most those of (123), with `w` for `v - u`.",
    control=("W^(3/2)", "W^(1/2)"),
    uses=[f"step/e{link}" for link in ("124", "125a", "125b", "125c", "125d", "127a", "127b")],
    hints=f"""proof
    let B := beta; inner := max(p, 1, P*ln(16*M*({SLOPE})^2*(2*B)^2/w^2)); X := ln(8*(M*c)^(1/D)*W*B)
    set s := inner
    set t := {LINKS[3]}
    have 1 <= s by only s
    have s <= t by only s, t, step/e124, step/e125a, step/e125b, step/e125c
    have 2*sqrt(e*t) <= 5*D*W*sqrt(max(p, X)) by only t, step/e125d
    have first: 2*sqrt(e*s) <= 5*D*W*sqrt(max(p, X))
    have {FROM_5_7} <= {FIRST} by only first, s
    have second: sqrt(max(p, X)) <= sqrt(W)*max(p, ln(4*M*B*c)) by only step/e127a, step/e127b
    have {FIRST} <= {SECOND} by only second
    """,
)
claim(
    "cor-5.8/any-range",
    f"{ARCHITECTURE}; {NUMBERS}; u real; v > u; w >= max(v - u, 1); {SAMPLE} => "
    f"{GAP} >= 0; expect({GAP}^p)^(1/p) <= {FIRST} <= {SECOND}",
    says="Corollary 5.8 holds for labels in any interval `[u, v]`, with a number `w` that is at least 1 and at least "
    "`v - u` in the place of that length. Proposition 6.1 needs this form, which repairs E10.",
    uses=["prop-5.7/entries", "cor-5.8/parameters", "cor-5.8/bounds", "cited/I2"],
    example=NOISE | {"w": 1},
    proof=f"""
    let change(theta, phi, j) := abs(net(theta, X(j)) - net(phi, X(j))) - {SLOPE}*{DISTANCE}
    use cor-5.8/parameters
    have small: sup(abs(net(theta, X(j)) - Y(j)) for theta in {WEIGHTS}) <= w for j in 1..M
        use labels(j)
        outcome
        have each: abs(net(theta, X(j)) - Y(j)) <= w for theta in {WEIGHTS}
        qed by only each,
            sup-on-cube at g(theta) := abs(net(theta, X(j)) - Y(j)); d := dim; a := -beta; b := beta; c := w
    have slow: sup(change(theta, phi, j) for theta in {WEIGHTS} for phi in {WEIGHTS}) <= 0 for j in 1..M
        use inputs(j)
        outcome
        have each: change(theta, phi, j) <= 0 for theta in {WEIGHTS} for phi in {WEIGHTS}
            qed by cited/I2 at x := X(j)
        qed by only each,
            sup-of-pairs at g(theta, phi) := change(theta, phi, j); d := dim; a := -beta; b := beta; c := 0
    use bound: prop-5.7/entries at X(theta, j) := net(theta, X(j)); L := {SLOPE}; D := w; alpha := -beta
        by small, slow
    qed by only bound, cor-5.8/bounds
    """,
)
claim(
    "cor-5.8/ii",
    f"{ARCHITECTURE}; {NUMBERS}; u real; v >= u + 1; {SAMPLE} => "
    f"expect({GAP}^p)^(1/p) <= {b.COR_5_8_FIRST.total} <= {b.COR_5_8_SECOND.total}",
    says="(123): over all clipped networks with parameters in `[-beta, beta]`, the p-th norm of the greatest gap "
    "between empirical and true risk falls like `ln(M)/sqrt(M)`, for every architecture and distribution.",
    uses="cor-5.8/any-range",
    example=NOISE,
    proof="""
    qed by cor-5.8/any-range at w := v - u
    """,
)
