"""Section 4.2: the approximation of a Lipschitz function on a cube."""

from relucheck import Control, Section
from relucheck.papers.overall_error import section4_points as points
from relucheck.papers.overall_error import steps_approximation as steps
from relucheck.papers.overall_error.section4_line import CLIPPED, NET, PARAMETERS, SHORT, among
from relucheck.papers.overall_error.section4_points import ARCHITECTURE, DISTANCE, POINT_ENTRIES

section = Section("Section 4.2: approximations on a cube")

CUBE = "[a, b]^d"
LIPSCHITZ = f"all(abs(f(x) - f(y)) <= L*norm1(x - y) for x in {CUBE} for y in {CUBE})"
TARGET = f"d int >= 1; L >= 0; a real; b > a; f function; {LIPSCHITZ}"
TOP = f"sup(abs(f(x)) for x in {CUBE})"
ENTRIES = f"max(1, L, abs(a), abs(b), 2*{TOP})"
BIG = "ind(A > 6^d)"
WIDE = f"all(l[i] >= 3*ceil(A/(2^i*d))*{BIG} for i in 2..D-1)"
SIZES = f"D >= 1 + (ceil(lg(A/(2*d))) + 1)*{BIG}; l[1] >= A*{BIG}; {WIDE}"
ERROR = "3*d*L*(b - a)/A^(1/d)"
KEPT = f"all(cut(f(x)) == f(x) for x in {CUBE})"
BOUNDED = f"""have lipschitz: {LIPSCHITZ}
    use bounded: bounded-on-cube
    let centre := [(a + b)/2 for i in 0..d-1]
    have abs(f(centre)) <= {TOP} by only bounded(centre)"""
"""The first lines of a proof. They show that the supremum of the target exists."""
ZERO = {"d": 1, "L": 0, "a": 0, "b": 1, "f": 0}
FLAT = ZERO | {"A": 1, "D": 1, "l": [1, 1], "dim": 2}


def close(output: str, bound: str = ERROR) -> str:
    return f"all(abs({output} - f(x)) <= {bound} for x in {CUBE})"


STEPS = ("p48", "e86a", "e86b", "e86c", "e88c", "e89a", "e89b", "e94b", "e94c", "e94d")
section.claim(
    "prop-4.8",
    f"{TARGET}; A > 0; {ARCHITECTURE}; {SIZES}; cut function; {SHORT}; {KEPT} => "
    f"any(norminf(theta) <= {ENTRIES} and {close(f'cut({NET})')} for theta in R^dim)",
    says="In every architecture that is large enough for `A`, some bounded vector of parameters approximates a "
    f"Lipschitz function on a cube to within `{ERROR}`. {CLIPPED}",
    uses=["cor-4.6", *(f"step/{id}" for id in STEPS)],
    control=(f"2*{TOP}", "1"),
    example=FLAT | {"f": 3, "cut": "t -> t"},
    hints=f"""proof
    have short: {SHORT}
    have kept: {KEPT}
    have wide: {WIDE}
    {BOUNDED}
    case A <= 6^d
        obtain constant: norminf(theta) <= abs(f(centre)); all({NET} == f(centre) for x in R^d) for theta in R^dim
            by constant-network at y := f(centre); n := dim
        have entries: norminf(theta) <= {ENTRIES} by constant
        take theta
        fix x
        qed by only constant(x), kept(x), short({NET}, f(x)), cube-centre at t := x, step/p48 at h := b - a
    # The grid, and that the architecture has room for it: (86) to (90).
    set Z := floor((A/(2*d))^(1/d))
    have Z >= 2 by only Z, step/e86a, step/e86b, step/e86c
    set K := Z^d
    have K >= 2 by only K
    have K <= floor((A/(2*d))^(1/d))^d by only K, Z
    have l[1] >= 2*d*K by step/e88c
    have D >= ceil(lg(K)) + 2 by only step/e89a at i := 2
    have layers: l[i] >= 3*ceil(K/2^(i - 1)) for i in 2..D-1 by only wide(i), step/e89b
    obtain cover: all({DISTANCE} <= d*(b - a)/(2*Z) for x in {CUBE}) for X in [a, b]^(K, d)
        by only K, cube-cover at n := Z
    have rows: X[k] in {CUBE} for k in 0..K-1
    # Corollary 4.6 on the cube: (91) and (92).
    set E(x) := ind(x in {CUBE}) for x in R^d
    have inside: E(X[k]) == 1 for k in 0..K-1 by only rows(k), E(X[k])
    have member: E(x) != 1 or x in {CUBE} for x in R^d
        case outside: x in {CUBE}
        qed by only outside, E(x)
    have on_set: E(x) != 1 or E(y) != 1 or abs(f(x) - f(y)) <= L*norm1(x - y) for x in R^d for y in R^d
        assume there: E(x) == 1 and E(y) == 1
        have both: x in {CUBE}; y in {CUBE} by only there, member(x), member(y)
        qed by only both, lipschitz(x, y)
    have fixed: E(x) != 1 or cut(f(x)) == f(x) for x in R^d
        assume there: E(x) == 1
        have within: x in {CUBE} by only there, member(x)
        qed by only within, kept(x)
    obtain found: norminf(theta) <= {POINT_ENTRIES}; {points.near(f"cut({NET})")} for theta in R^dim
        by on_set, fixed, inside, layers, cor-4.6
    # (93) and (94).
    have entries: norminf(theta) <= {ENTRIES}
        have values: abs(f(X[k])) <= {TOP} for k in 0..K-1 by bounded(X[k])
        have max(abs(f(X[k])) for k in 0..K-1) <= {TOP} by only values
        have max(norminf(X[k]) for k in 0..K-1) <= max(abs(a), abs(b))
            obtain norminf(X[j]) == max(norminf(X[k]) for k in 0..K-1) for j in 0..K-1
            obtain abs(X[j, i]) == norminf(X[j]) for i in 0..d-1
            have a <= X[j, i] <= b by only rows(j, i)
        qed by found
    have radius: 2*L*(d*(b - a)/(2*Z)) <= {ERROR}
        by only Z, step/e94b at h := b - a, step/e94c at h := b - a, step/e94d at h := b - a
    take theta
    fix x
    have there: E(x) == 1 by E(x)
    qed by only there, found(x), cover(x), radius
    """,
)

DEPTH = "max(2 + ceil(lg(A/(2*d))), 1)"
TERM = "l[i]*(l[i - 1] + 1)"
LAYOUT = f"l >= 1 and l[0] == d and l[D] == 1 and l[1] >= A*{BIG} and {WIDE}"
section.claim(
    "cor-4.9/architecture",
    f"d int >= 1; A > 0; D int >= 1; D == {DEPTH} => "
    f"any({LAYOUT} and {PARAMETERS} <= {steps.POLYNOMIAL} for l in Z^(D + 1))",
    says="(99) to (103): Proposition 4.8 allows an architecture whose number of parameters is quadratic in `A`. "
    "They are counted right at the depths 1 and 2 as well (E7 to E9).",
    uses="step/e103a",
    control=(steps.POLYNOMIAL, "A"),
    example={"d": 1, "A": 1, "D": 1},
    hints=f"""proof
    let hidden_width(i) := ind(i == 1)*ceil(A) + ind(i >= 2)*3*ceil(A/(2^i*d))
    set l := [ind(i == 0)*d + ind(i < D)*hidden_width(i) + ind(i == D) for i in 0..D]
    have l[0] == d; l[D] == 1 by l(0), l(D)
    have first: D == 1 or l[1] == ceil(A) by l(1)
    have later: l[i] == 3*ceil(A/(2^i*d)) for i in 2..D-1 by l(i)
    have whole: l[i] in 1..inf for i in 0..D
        case i == 0
        case i == D
        case i == 1 by first
        qed by later(i)
    have room: l[1] >= A*{BIG}
        case D >= 2 by first
        have A <= d
        qed by whole(1)
    have wide: l[i] >= 3*ceil(A/(2^i*d))*{BIG} for i in 2..D-1 by later(i)
    have count: {PARAMETERS} <= {steps.POLYNOMIAL}
        use total: step/e103a
        rewrite {DEPTH} == D
        case D == 1
            rewrite D == 1
            qed by total
        case D == 2
            rewrite D == 2
            have l[1] == ceil(A) by first
            qed by total
        have D >= 3
        let outer := l[1]*(l[0] + 1) + l[2]*(l[1] + 1) + l[D]*(l[D - 1] + 1); inner := sum({TERM} for i in 3..D-1)
        have parts: {PARAMETERS} == outer + inner by only first-terms at a(i) := {TERM}; m := 1; n := D
        have middle: inner == {steps.INNER}
            have {TERM} == 3*ceil(A/(2^i*d))*(3*ceil(A/(2^(i - 1)*d)) + 1) for i in 3..D-1 by later(i), later(i - 1)
        have widths: l[1] == ceil(A); l[2] == 3*ceil(A/(4*d)); l[D - 1] == 3*ceil(A/(2^(D - 1)*d))
            by first, later(2), later(D - 1)
        have ends: outer == {steps.OUTER} by widths
        qed by only parts, middle, ends, total
    take l by whole
    have l >= 1 by whole
    """,
)


def network(depth: str, parameters: str, error: str) -> str:
    approximates = f"inputs(P) == d and outputs(P) == 1 and maxweight(P) <= {ENTRIES} and {close('P(x)[0]', error)}"
    return f"{approximates} and hidden(P) <= {depth} and params(P) <= {parameters}"


def unbounded(statement: str) -> Control:
    return among((1, 1), statement.replace(f", 2*{TOP}", ""), "The bound on the entries leaves out the target")


FOR_A = network(f"{DEPTH} - 1", steps.POLYNOMIAL, ERROR)
SOME_NETWORK = f"{TARGET}; A > 0 => any({FOR_A} for P in networks)"
section.claim(
    "cor-4.9/network",
    SOME_NETWORK,
    says="(97): some network of that architecture has the entries and the error of Proposition 4.8.",
    uses=["prop-4.8", "cor-4.9/architecture", "step/c49b"],
    control=unbounded(SOME_NETWORK),
    example=ZERO | {"A": 1, "f": 3},
    hints=f"""proof
    {BOUNDED}
    set D := {DEPTH}
    have D >= 1 by only D
    obtain layout: {LAYOUT} and {PARAMETERS} <= {steps.POLYNOMIAL} for l in Z^(D + 1) by only D, cor-4.9/architecture
    have l >= 1; l[0] == d; l[D] == 1 by layout
    set dim := max(ceil({PARAMETERS}), 1)
    have dim >= 1; dim >= {PARAMETERS} by only dim
    have deep: D >= 1 + (ceil(lg(A/(2*d))) + 1)*{BIG} by only D, step/c49b
    obtain found: norminf(theta) <= {ENTRIES}; {close(NET)} for theta in R^dim
        by layout, deep, prop-4.8 at cut(t) := t
    use measures: read-measures at n := dim
    have sizes: inputs(network(l, theta)) == d; outputs(network(l, theta)) == 1; depth(network(l, theta)) == D
    set P := network(l, theta)
    rewrite network(l, theta) == P by only P
    take P
    qed by only sizes, measures, found, layout, D
    """,
)

CONSTANTS = "0 < eps <= 1; q := 3*d*L*(b - a); Cf := lg(max(6*L*(b - a), 1)); C := 9/8*q^(2*d) + (d + 19)*q^d + d + 11"
HIDDEN, COUNT = "d*(lg(1/eps) + lg(d) + Cf)", "C*eps^(-2*d)"
section.claim(
    "cor-4.9/accuracy",
    f"d int >= 1; L > 0; a real; b > a; {CONSTANTS}; A > 0; A == (q/eps)^d => "
    f"{ERROR} == eps; {DEPTH} - 1 <= {HIDDEN}; {steps.POLYNOMIAL} <= {COUNT}",
    says="(97), (98) and (103): with this `A` the error is `eps`, and the sizes are those of the corollary.",
    control=("eps^(-2*d)", "eps^(-d)"),
    hints="""proof
    have root: q/A^(1/d) == eps
        rewrite A == (q/eps)^d
    have logarithm: lg(A) == d*(lg(1/eps) + lg(d) + lg(3*L*(b - a)))
        rewrite A == (q/eps)^d
    have constant: lg(3*L*(b - a)) + 1 <= Cf; Cf >= 0 by only
    have signs: lg(1/eps) >= 0; lg(d) >= 0
    have 2 + ceil(lg(A/(2*d))) <= 2 + lg(A) by signs
    have depth: max(2 + ceil(lg(A/(2*d))), 1) - 1 <= d*(lg(1/eps) + lg(d) + Cf) by logarithm, constant, signs
    have count: 9/8*A^2 + (d + 19)*A + d + 11 <= C*eps^(-2*d)
        rewrite A == (q/eps)^d
        have 1 <= eps^(-d) <= eps^(-2*d)
    """,
)
COR_4_9 = f"{TARGET}; {CONSTANTS} => any({network(HIDDEN, COUNT, 'eps')} for P in networks)"
section.claim(
    "cor-4.9",
    COR_4_9,
    says="For each accuracy `eps`, some network with bounded entries has a number of hidden layers that grows like "
    "`lg(1/eps)`, and of parameters that grows like `eps^(-2*d)`. The constants are those of (95) and (96), and `Cf` "
    "is 0 if `L` is.",
    uses=["cor-4.9/network", "cor-4.9/accuracy"],
    control=unbounded(COR_4_9),
    example=ZERO | {"eps": 1, "f": 3},
    hints=f"""proof
    {BOUNDED}
    have q >= 0 by only
    have {HIDDEN} >= 0; {COUNT} >= d + 1
        have eps^(-2*d) >= 1; C >= d + 1 by only
    case L == 0
        let Phi := affine([[0 for j in 0..d-1]], [f(centre)])
        have exact: {close("Phi(x)[0]", "eps")}
            fix x
            qed by cube-centre at t := x
        take Phi
    set A := (q/eps)^d
    have q > 0; A > 0 by only A
    use bounds: cor-4.9/accuracy by only A
    obtain found: {FOR_A} for P in networks by only cor-4.9/network
    have error: {close("P(x)[0]", "eps")}
        have inputs(P) == d; outputs(P) == 1 by only found
        fix x
        qed by only found(x), bounds
    take P
    qed by only found, error, bounds
    """,
)
