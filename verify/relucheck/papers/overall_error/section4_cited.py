"""The results that Section 4 cites, with proofs."""

from relucheck import Section
from relucheck.papers.overall_error import section4_cube as cube
from relucheck.papers.overall_error.section4_cube import CUBE
from relucheck.papers.overall_error.section4_line import NET
from relucheck.papers.overall_error.section4_points import ARCHITECTURE, DISTANCE

section = Section("What Section 4 cites")

FITS = "all(l[k] >= width(P, k) for k in 1..depth(P)-1); all(l[k] >= 2 for k in depth(P)..D-1)"
section.claim(
    "cited/I1",
    f"d int >= 1; {ARCHITECTURE}; P network; inputs(P) == d; outputs(P) == 1; depth(P) <= D; {FITS} => "
    f"any(norminf(theta) <= max(1, maxweight(P)) and all({NET} == P(x) for x in R^d) for theta in R^dim)",
    says="A network fits into every architecture that is as wide, and has two neurons in any further layer. No "
    "parameter need be above 1 or the network's own greatest. The paper cites this as Lemma 2.30 of [4].",
    control=("max(1, maxweight(P))", "maxweight(P)/2"),
    example={"d": 1, "D": 1, "l": [1, 1], "dim": 2, "P": "affine([[1]])"},
    mark="cited",
    hints="proof\n qed by embedding at n := dim",
)
section.claim(
    "cited/I3",
    f"d int >= 1; a real; b > a; r > 0; K := ceil(d*(b - a)/(2*r))^d => "
    f"any(all({DISTANCE} <= r for x in {CUBE}) for X in [a, b]^(K, d))",
    says="In the 1-norm, `ceil(d*(b - a)/(2*r))^d` points of a cube cover it to the radius `r`. The paper cites this "
    "as Lemma 3.3 of [20].",
    control=("<= r for", "< r for"),
    example={"d": 1, "a": 0, "b": 2, "r": 1},
    mark="cited",
    hints=f"""proof
    set n := ceil(d*(b - a)/(2*r))
    have n >= 1 by n
    have fine: d*(b - a)/(2*n) <= r by n
    obtain cover: all({DISTANCE} <= d*(b - a)/(2*n) for x in {CUBE}) for X in [a, b]^(K, d) by n, cube-cover
    take X
    fix x
    qed by only cover(x), fine
    """,
)
NEAREST = "any(max(abs(x[i] - X[k][i]) for i in 0..d-1) <= {} for k in 0..K-1)"
INSIDE = f"all(X[k] in {CUBE} for k in 0..K-1)"
section.claim(
    "cited/I3/sup-norm",
    f"d int >= 1; a real; b > a; r > 0; K := ceil((b - a)/(2*r))^d => "
    f"any(all({NEAREST.format('r')} for x in {CUBE}) for X in [a, b]^(K, d))",
    says="In the sup norm, `ceil((b - a)/(2*r))^d` points of a cube cover it to the radius `r`.",
    control=("<= r for", "< r for"),
    example={"d": 1, "a": 0, "b": 2, "r": 1},
    mark="cited",
    hints=f"""proof
    set n := ceil((b - a)/(2*r))
    have n >= 1 by n
    have fine: (b - a)/(2*n) <= r by n
    obtain cover: {INSIDE}; all({NEAREST.format("(b - a)/(2*n)")} for x in {CUBE}) for X in R^(K, d)
        by n, cube-cover-largest at m := d; K := K
    have rows: X[k] in {CUBE} for k in 0..K-1 by only cover
    have inside: a <= X[k, i] <= b for k in 0..K-1 for i in 0..d-1 by only rows(k, i)
    take X by only inside
    have near: {NEAREST.format("r")} for x in {CUBE}
        obtain close: max(abs(x[i] - X[j][i]) for i in 0..d-1) <= (b - a)/(2*n) for j in 0..K-1 by only cover(x)
        take j
        qed by only close, fine
    """,
)
METRIC = (
    "all(dist(s, t) == dist(t, s) and dist(t, t) == 0 and dist(s, t) <= dist(s, u) + dist(u, t) "
    "for s in R for t in R for u in R)"
)
IN_METRIC = "all(abs(f(s) - f(t)) <= L*dist(s, t) for s in R for t in R)"
section.claim(
    "cited/I6",
    f"f, dist, p function; {METRIC}; L >= 0; {IN_METRIC}; K int >= 1; j in 1..K; x, y real; "
    "F(t) := max(f(p(k)) - L*dist(t, p(k)) for k in 1..K) => abs(F(x) - F(y)) <= L*dist(x, y); F(p(j)) == f(p(j)); "
    "0 <= f(x) - F(x) <= 2*L*min(dist(x, p(k)) for k in 1..K)",
    says="On a metric space, the maximum convolution `F` of a Lipschitz function has its constant and its values at "
    "the points `p(k)`, and is close to it. Numbers serve as names of the points. The paper cites this as Lemma 3.1 "
    "of [4].",
    control=("<= 2*L", "<= L"),
    example={"f": "t -> t", "dist": "s, t -> abs(s - t)", "p": 0, "L": 1, "K": 1, "j": 1, "x": 1, "y": 0},
    mark="cited",
    hints=f"""proof
    have metric: {METRIC}
    have lipschitz: {IN_METRIC}
    have near: 0 <= f(t) - F(t) <= 2*L*min(dist(t, p(k)) for k in 1..K) for t in R
        have close: abs(f(t) - f(p(k))) <= L*dist(t, p(k)) for k in 1..K by lipschitz(t, p(k))
        qed by close, maximum-convolution at y(k) := f(p(k)); r(k) := dist(t, p(k)); m := 1; n := K; v := f(t)
    have slope: F(s) <= F(t) + L*dist(s, t) for s in R for t in R
        obtain F(s) == f(p(i)) - L*dist(s, p(i)) for i in 1..K
        have f(p(i)) - L*dist(t, p(i)) <= F(t)
        qed by metric(t, p(i), s), metric(s, t, s)
    have f(p(j)) - L*dist(p(j), p(j)) <= F(p(j))
    have F(p(j)) == f(p(j)) by near(p(j)), metric(x, p(j), x)
    have abs(F(x) - F(y)) <= L*dist(x, y) by slope(x, y), slope(y, x), metric(x, y, x)
    qed by near(x)
    """,
)
section.claim(
    "cited/I7",
    f"{cube.TARGET}; {ARCHITECTURE} => "
    f"any(norminf(theta) <= {cube.TOP} and {cube.close(NET, 'd*L*(b - a)/2')} for theta in R^dim)",
    says="In every architecture, a constant network approximates a Lipschitz function on a cube to within "
    "`d*L*(b - a)/2`. The paper cites this as Lemma 3.4 of [20].",
    control=(f"<= {cube.TOP}", "<= 1"),
    example={name: x for name, x in cube.FLAT.items() if name != "A"} | {"f": 3},
    mark="cited",
    hints=f"""proof
    {cube.BOUNDED}
    obtain constant: norminf(theta) <= abs(f(centre)); all({NET} == f(centre) for x in R^d) for theta in R^dim
        by constant-network at y := f(centre); n := dim
    take theta
    fix x
    qed by only constant(x), cube-centre at t := x
    """,
)
