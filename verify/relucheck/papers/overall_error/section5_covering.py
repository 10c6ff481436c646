"""Section 5.2: the gap between empirical and true risk, uniformly over a family of models."""

from functools import partial

from relucheck import Control, Section
from relucheck.papers.overall_error import bounds as b
from relucheck.papers.overall_error import setting
from relucheck.papers.overall_error.examples import coin, magnified
from relucheck.papers.overall_error.section5 import DEPENDENT, DEVIATION, FAMILY
from relucheck.papers.overall_error.setting import DISTANCE, VECTORS, greatest_gap, sample

section = Section("Section 5.2: the generalization error")
section.note("setting/sample", setting.NOTES["sample"])
claim = partial(setting.written, section, control=magnified)


def family(output: str, cube: str, change: str) -> str:
    """Models whose errors are at most D, and whose outputs at theta and at phi differ by at most `change`."""
    excess = f"abs({output} - {output.replace('theta', 'phi')}) - {change}"
    return (
        f"Y random function; {sample(output, cube)}; "
        f"small: all(sup(abs({output} - Y(j)) for theta in {cube}) <= D for j in 1..M); "
        f"slow: all(sup({excess} for theta in {cube} for phi in {cube}) <= 0 for j in 1..M)"
    )


CUBE = "[alpha, beta]^dim"
GREATEST = greatest_gap(CUBE)
RADIUS = "C*D*sqrt(p - 1)/(2*L*sqrt(M))"
ONE_COIN = {"M": 1, "p": 2, "D": 1, "L": "1/100", "alpha": 0, "beta": 1}


def size_of(theta: str, j: str) -> str:
    return f"below-sup at g(t) := abs(X(t, {j}) - Y({j})); y := {theta}; a := alpha; b := beta; c := D"


def close(phi: str, j: str) -> str:
    """The reasons why the j-th losses at theta and at a nearby phi are close."""
    return (
        f"small({j}), slow({j}), {size_of('theta', j)}, {size_of(phi, j)}, "
        f"below-sup-of-pairs at g(s, t) := abs(X(s, {j}) - X(t, {j})) - L*delta(s, t); s := theta; t := {phi}; "
        f"a := alpha; b := beta; c := 0, "
        f"lemma-5.6/losses at x := X(theta, {j}); z := X({phi}, {j}); y := Y({j}); r := L*{RADIUS}"
    )


section.claim(
    "lemma-5.6/one-model",
    f"{FAMILY}; p >= 2; D > 0; all(X(j) in [0, D] and expect(X(j)) == expect(X(1)) for j in 1..M) => "
    "expect(abs(sum(X(j) for j in 1..M)/M - expect(X(1)))^p)^(1/p) <= 4^(-1/p)*D*sqrt(p - 1)/sqrt(M)",
    says="(118): for one model with independent losses `X(j)` in `[0, D]`, the gap between empirical and true risk "
    "falls like `1/sqrt(M)`.",
    control=DEPENDENT,
    uses=["lemma-5.2/bounded", "cor-5.5"],
    hints=f"""proof
    have means: expect(X(j)) == expect(X(1)) for j in 1..M
    have each: expect(abs(X(j) - expect(X(j)))^p)^(1/p) <= 4^(-1/p)*D for j in 1..M by cor-5.5 at Y := X(j)
    use summed: lemma-5.2/bounded at sigma := 4^(-1/p)*D by each
    have total: sum(expect(X(j)) for j in 1..M) == M*expect(X(1)) by only means
    let error := abs(sum(X(j) for j in 1..M)/M - expect(X(1)))
    have smaller: error <= abs({DEVIATION})/M by only total
    qed by only summed, smaller, moment-of-multiple at X := error; Y := abs({DEVIATION}); c := 1/M;
        s := sqrt(M*(p - 1))*4^(-1/p)*D
    """,
)
section.claim(
    "lemma-5.6/losses",
    "abs(x - y) <= D; abs(z - y) <= D; abs(x - z) <= r => abs((x - y)^2 - (z - y)^2) <= 2*D*r",
    says="Where the errors are at most `D`, a change in the output changes the loss by at most `2*D` times as much.",
    control=("2*D*r", "D*r"),
)
claim(
    "lemma-5.6/ii",
    f"{b.LEMMA_5_6_FIRST.premises}; L > 0; dim int >= 1; alpha < beta; delta function; X random function; "
    f"{family('X(theta, j)', CUBE, 'L*delta(theta, phi)')}; Z in R^(cover, dim); "
    f"inside: all(Z[k] in {CUBE} for k in 0..cover-1); "
    f"covered: all(any(delta(theta, Z[k]) <= {RADIUS} for k in 0..cover-1) for theta in {CUBE}) => "
    f"{GREATEST} >= 0; expect({GREATEST}^p)^(1/p) <= {b.LEMMA_5_6_FIRST.total} <= {b.LEMMA_5_6_SECOND.total}",
    says="(117): if `cover` small balls with the centres `Z[k]` cover a family of models, they bound the p-th norm of "
    "the greatest gap between empirical and true risk. The models are labelled by the points of a cube, and `delta` is "
    "any function. That includes every separable metric space, since none has more points than a cube.",
    uses=["lemma-5.6/one-model", "lemma-5.6/losses"],
    example=ONE_COIN | {"dim": 1, "C": "1/2", "cover": 1, "delta": 0, "Z": [[0]]} | coin(X=0),
    proof=f"""
    let near := C*D^2*sqrt(p - 1)/sqrt(M); single := 4^(-1/p)*D^2*sqrt(p - 1)/sqrt(M)
    let top := max(gap(Z[k]) for k in 0..cover-1)
    have bounded: 0 <= loss(theta, j) <= D^2 for theta in {CUBE} for j in 1..M
        outcome
        qed by only small(j), {size_of("theta", "j")}
    have means: risk(theta) >= 0 for theta in {CUBE} by only alike(theta, 1), mean-above at X := loss(theta, 1); c := 0
    have risks: not delta(theta, phi) <= {RADIUS} or abs(risk(theta) - risk(phi)) <= near
            for theta in {CUBE} for phi in {CUBE}
        use means(theta)
        use means(phi)
        assume delta(theta, phi) <= {RADIUS}
        have abs(loss(theta, 1) - loss(phi, 1)) <= near
            outcome
            qed by {close("phi", "1")}
        qed by mean-difference at X := loss(theta, 1); Y := loss(phi, 1); c := near
    have centres: expect(gap(Z[k])^p)^(1/p) <= single for k in 0..cover-1
        use inside(k)
        use independence(Z[k])
        have 0 <= loss(Z[k], j) <= D^2 for j in 1..M by bounded(Z[k], j)
        have expect(loss(Z[k], j)) == expect(loss(Z[k], 1)) for j in 1..M by alike(Z[k], j)
        qed by lemma-5.6/one-model at X(j) := loss(Z[k], j); D := D^2
    have defined: risk(Z[k]) >= 0 for k in 0..cover-1 by only inside(k), means(Z[k])
    have below: {GREATEST} <= 2*near + top
        have risk(theta) >= 0 for theta in {CUBE}
        have risk(Z[k]) >= 0 for k in 0..cover-1
        outcome
        have each: gap(theta) <= 2*near + top for theta in {CUBE}
            obtain delta(theta, Z[k]) <= {RADIUS} for k in 0..cover-1 by covered(theta)
            use inside(k)
            have losses: abs(loss(theta, j) - loss(Z[k], j)) <= near for j in 1..M
                qed by {close("Z[k]", "j")}
            use average-difference at a(j) := loss(theta, j); b(j) := loss(Z[k], j); n := M; c := near by losses
            use term-below-maximum at a(i) := gap(Z[i]); m := 0; n := cover - 1; j := k
            qed by risks(theta, Z[k]), means(theta), defined
        qed by each, means, defined,
            sup-on-cube at g(theta) := gap(theta); d := dim; a := alpha; b := beta; c := 2*near + top
    have sign: {GREATEST} >= 0
        have risk(theta) >= 0 for theta in {CUBE}
        outcome
        qed by only below, sup-of-sizes at g(theta) := empirical(theta) - risk(theta); d := dim; a := alpha; b := beta;
            c := 2*near + top
    use largest: moment-of-maximum at X(k) := gap(Z[k]); n := cover; s := single by centres
    use moment-of-shift at X := {GREATEST}; Y := top; c := 2*near; s := cover^(1/p)*single by sign, below, largest
    have 2*near + cover^(1/p)*single <= {b.LEMMA_5_6_FIRST.total} <= {b.LEMMA_5_6_SECOND.total} by only
    qed by sign
    """,
)

FINE = "(beta - alpha)/(2*n) <= D*sqrt(q - 1)/(4*L*sqrt(M))"
FEW = f"cover^(1/q)*2*D^2*sqrt(q - 1)/sqrt(M) <= {b.PROP_5_7.total}"
GRID = "for q in [max(p, 2), inf) for n in 1..inf for cover in 1..inf"
section.claim(
    "prop-5.7/grid",
    f"{b.PROP_5_7.premises} => any({FINE} and cover >= n^P and {FEW} {GRID})",
    says="(121): for some moment `q`, a grid with `n` points along each axis is fine enough for Lemma 5.6 with "
    "`C == 1/2`, and has so few points that the lemma gives the bound (120).",
    control=Control(f"{b.PROP_5_7.premises} => 1 <= {b.PROP_5_7.total}"),
    uses="step/e121a",
    hints="""proof
    let x := 4*sqrt(M)*L*(beta - alpha)/D; r := max(2, p, P*ln(x^2)); g := ceil(x/(2*sqrt(r - 1)))
    have g >= x/(2*sqrt(r - 1)) > 0
    have (beta - alpha)/(2*g) <= D*sqrt(r - 1)/(4*L*sqrt(M))
    take r, g, g^P
    qed by step/e121a at x := x
    """,
)
claim(
    "prop-5.7/entries",
    f"{b.PROP_5_7.premises}; dim int >= 1; dim >= P; X random function; "
    f"{family('X(theta, j)', CUBE, f'L*{DISTANCE}')} => "
    f"{GREATEST} >= 0; expect({GREATEST}^p)^(1/p) <= {b.PROP_5_7.total}",
    says="The bound (120) holds for any random outputs `X(theta, j)` that are Lipschitz in the first `P` entries of "
    "`theta`, however many entries follow.",
    uses=["lemma-5.6/ii", "prop-5.7/grid"],
    example=ONE_COIN | {"dim": 1, "P": 1} | coin(X=0),
    proof=f"""
    let near(theta, phi) := {DISTANCE}
    obtain grid: {FINE}; cover >= n^P; {FEW} {GRID} by only prop-5.7/grid
    have cover >= n^P by only grid
    obtain cells: all(Z[k] in {CUBE} for k in 0..cover-1);
            all(any(near(theta, Z[k]) <= (beta - alpha)/(2*n) for k in 0..cover-1) for theta in {CUBE})
            for Z in R^(cover, dim) by only cube-cover-largest at d := dim; m := P; a := alpha; b := beta; K := cover
    have inside: Z[k] in {CUBE} for k in 0..cover-1 by only cells
    have covered: any(near(theta, Z[k]) <= 1/2*D*sqrt(q - 1)/(2*L*sqrt(M)) for k in 0..cover-1) for theta in {CUBE}
        obtain near(theta, Z[k]) <= (beta - alpha)/(2*n) for k in 0..cover-1 by only cells(theta)
        take k
        qed by grid
    use bound: lemma-5.6/ii at p := q; C := 1/2; delta(theta, phi) := near(theta, phi)
        by small, slow, inside, covered
    qed by only bound, grid, lower-moment at X := {GREATEST}; s := {b.PROP_5_7.total}
    """,
)
claim(
    "prop-5.7/ii",
    f"{b.PROP_5_7.premises}; d int >= 1; {VECTORS}; H function; "
    f"{family('H(theta, X(j))', '[alpha, beta]^P', 'L*norminf(theta - phi)')} => "
    f"expect({greatest_gap('[alpha, beta]^P')}^p)^(1/p) <= {b.PROP_5_7.total}",
    says="(120): for models `H(theta, x)` that are Lipschitz in `P` parameters from a cube, the p-th norm of the "
    "greatest gap between empirical and true risk falls like `sqrt(P*ln(M)/M)`. They need only be Lipschitz at the "
    "samples.",
    uses="prop-5.7/entries",
    example=ONE_COIN | {"d": 1, "P": 1, "H": 0} | coin(xi=0),
    proof="""
    qed by prop-5.7/entries at dim := P; X(theta, j) := H(theta, X(j))
    """,
)
