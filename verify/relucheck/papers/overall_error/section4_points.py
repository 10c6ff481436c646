"""Section 4.2: the approximation of a Lipschitz function on any set, from its values at some points.

A set is given by a function `E`, as the points x with `E(x) == 1`. The points of the paper are the rows of `X`.
"""

from relucheck import Control, Section
from relucheck.papers.overall_error import section4_line as line
from relucheck.papers.overall_error.section4_line import CLIPPED, NET, SHORT

section = Section("Section 4.2: approximations from the values at some points")

ARCHITECTURE = f"{line.ARCHITECTURE}; l[0] == d"
ON_SET = "all(E(x) != 1 or E(y) != 1 or abs(f(x) - f(y)) <= L*norm1(x - y) for x in R^d for y in R^d)"
INSIDE = "all(E(X[k]) == 1 for k in 0..K-1)"
POINTS = f"d int >= 1; L >= 0; K int >= 2; E, f function; X in R^(K, d); {INSIDE}; {ON_SET}"
VALUES = "all(z[k] == f(X[k]) for k in 0..K-1)"
CONVOLUTION = f"{POINTS}; z in R^K; {VALUES}; Phi := maximum_convolution(X, z, L)"
DISTANCE = "min(norm1(x - X[k]) for k in 0..K-1)"
POINTWISE = "The bound is stated at each point of the set, which gives the bound on the suprema."
TWO_POINTS = {"d": 1, "L": 0, "K": 2, "E": 1, "f": 0, "X": [[0], [1]]}
FLAT = TWO_POINTS | {"D": 3, "l": [1, 4, 3, 1], "dim": 27}


def near(output: str) -> str:
    return f"all(E(x) != 1 or abs(f(x) - {output}) <= 2*L*{DISTANCE} for x in R^d)"


section.claim(
    "prop-4.4",
    f"{CONVOLUTION}; x in R^d; E(x) == 1 => abs(f(x) - Phi(x)) <= 2*L*{DISTANCE}",
    says="On any set, the network (73) errs by at most `2*L` times the distance to the nearest of its points. "
    + POINTWISE,
    uses="lemma-3.12",
    control=("<= 2*L", "<= L"),
    hints=f"""proof
    have lipschitz: {ON_SET}
    have inside: {INSIDE}
    have values: {VALUES}
    have member: E(x) == 1
    have close: abs(f(x) - z[k]) <= L*norm1(x - X[k]) for k in 0..K-1
        by only member, lipschitz(x, X[k]), inside(k), values(k)
    use near: maximum-convolution at y := z; r(k) := norm1(x - X[k]); m := 0; n := K - 1; v := f(x) by only close
    use realization: lemma-3.12 at y := z
    qed by only near, realization(x)
    """,
)

POINT_ENTRIES = "max(1, L, max(norminf(X[k]) for k in 0..K-1), 2*max(abs(f(X[k])) for k in 0..K-1))"
HALVING = "all(width(P, i) <= 3*ceil(K/2^(i - 1)) for i in 2..inf)"
SHAPE = "inputs(P) == d and outputs(P) == 1 and hidden(P) == ceil(lg(K)) + 1 and width(P, 1) == 2*d*K"
SUMMARY = f"{SHAPE} and {HALVING} and maxweight(P) <= {POINT_ENTRIES} and {near('P(x)[0]')}"
section.claim(
    "cor-4.5/network",
    f"{CONVOLUTION} => any({SUMMARY} for P in networks)",
    says="Some network has the sizes and the entries of Lemma 3.12, and the error of Proposition 4.4.",
    uses=["lemma-3.12", "prop-4.4"],
    control=Control(
        f"{CONVOLUTION}; P := Phi => {SUMMARY.replace('<= 2*L', '< 2*L')}",
        says="The bound on the error is strict, for the network (73).",
    ),
    example=TWO_POINTS | {"z": [0, 0]},
    hints=f"""proof
    have values: {VALUES}
    have largest: norminf(z) <= max(abs(f(X[k])) for k in 0..K-1)
        obtain abs(z[j]) == norminf(z) for j in 0..K-1
        have abs(f(X[j])) <= max(abs(f(X[k])) for k in 0..K-1) by only
        qed by values(j)
    use sizes: lemma-3.12 at y := z
    set P := Phi
    have error: {near("P(x)[0]")}
        fix x
        assume member: E(x) == 1
        use near: prop-4.4
        rewrite Phi == P by only P
        qed by only near, sizes
    rewrite Phi == P by only P
    take P
    qed by only sizes, largest, error
    """,
)
LAYERS = "all(l[i] >= 3*ceil(K/2^(i - 1)) for i in 2..D-1)"
ROOM = f"{ARCHITECTURE}; D >= ceil(lg(K)) + 2; l[1] >= 2*d*K; {LAYERS}"
section.claim(
    "cor-4.5",
    f"{POINTS}; {ROOM} => any(norminf(theta) <= {POINT_ENTRIES} and {near(NET)} for theta in R^dim)",
    says="The bound of Proposition 4.4 is met by a vector of parameters in every architecture that is large enough. "
    f"Only the condition on `l[i]` is read as depending on `i` (E6). {POINTWISE}",
    uses=["cor-4.5/network", "step/c45"],
    control=("<= 2*L", "< 2*L"),
    example=FLAT,
    hints=f"""proof
    have lipschitz: {ON_SET}
    have layers: {LAYERS}
    set z := [f(X[k]) for k in 0..K-1]
    have values: z[k] == f(X[k]) for k in 0..K-1 by only z(k)
    obtain convolution: {SUMMARY} for P in networks by only cor-4.5/network
    have inputs(P) == d; outputs(P) == 1; 2 <= depth(P) <= D; width(P, 1) <= l[1] by convolution
    have halving: {HALVING} by only convolution
    have fits: l[k] >= width(P, k) for k in 1..depth(P)-1
        case k == 1
            rewrite k == 1
        qed by layers(k), halving(k)
    have room: l[k] >= 2 for k in depth(P)..D-1 by layers(k), step/c45 at i := k
    obtain embedded: norminf(theta) <= max(1, maxweight(P)); all({NET} == P(x) for x in R^d) for theta in R^dim
        by fits, room, embedding at n := dim
    have entries: norminf(theta) <= {POINT_ENTRIES} by only embedded, convolution
    have error: {near(NET)}
        fix x
        qed by only embedded(x), convolution(x)
    take theta
    """,
)
KEPT_ON_SET = "all(E(x) != 1 or cut(f(x)) == f(x) for x in R^d)"
section.claim(
    "cor-4.6",
    f"{POINTS}; {ROOM}; cut function; {SHORT}; {KEPT_ON_SET} => "
    f"any(norminf(theta) <= {POINT_ENTRIES} and {near(f'cut({NET})')} for theta in R^dim)",
    says=f"The bounds of Corollary 4.5 are also met with the output clipped. {CLIPPED}",
    uses="cor-4.5",
    control=(f"; {KEPT_ON_SET}", ""),
    example=FLAT | {"cut": 0, "f": 1},
    hints=f"""proof
    have short: {SHORT}
    have kept: {KEPT_ON_SET}
    have lipschitz: {ON_SET}
    obtain unclipped: norminf(theta) <= {POINT_ENTRIES}; {near(NET)} for theta in R^dim by cor-4.5
    take theta
    fix x
    assume member: E(x) == 1
    qed by only member, unclipped(x), kept(x), short(f(x), {NET})
    """,
)
