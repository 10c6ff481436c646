"""Section 4: the approximation error. Each supremum is computed exactly, and so is each target's Lipschitz constant."""

from fractions import Fraction
from itertools import combinations
from math import ceil
from typing import Any

import relunet as rn
from relucheck import Control, Formula, Section, graph
from relunet import Network, ceil_log2

section = Section("Section 4: the approximation error")

LINE = "lipschitz(f(x) for x in [a, b]) <= L"
CUBE = "lipschitz(f(x) for x in [a, b]^d) <= L"
LINE_ERROR = "sup(abs(N(x) - f(x)) for x in [a, b])"
CUBE_ERROR = "sup(abs(N(x) - f(x)) for x in [a, b]^d)"
LINE_ENTRIES = "maxweight(N) <= max(1, 2*L, sup(abs(f(x)) for x in [a, b]), abs(a), abs(b))"
CUBE_ENTRIES = "maxweight(N) <= max(1, L, abs(a), abs(b), 2*sup(abs(f(x)) for x in [a, b]^d))"
RADIUS = "sup(min(norm1(x - p[k]) for k in 0..K-1) for x in [a, b]^d)"


def target(text: str, L: Any, a: Any = 0, b: Any = 1, **more: Any) -> dict[str, Any]:
    return {"f": Formula(text), "L": L, "a": a, "b": b, **more}


def distance_to_grid(Z: int) -> str:
    """The 1-norm distance to the centres of a grid on the unit cube: the worst target for Proposition 4.8."""
    return f"sum(min(abs(x[i] - (k + 1/2)/{Z}) for k in 0..{Z - 1}) for i in 0..len(x)-1)"


ZIGZAG = target("min(abs(x - k/4) for k in 0..4)", 1)
CURVES = [ZIGZAG, target("2*abs(x - 1/2)", 2), target("x^2", 2), target("abs(3*x - 1) - 5", 3, -2, 3), target("7", 0)]
INTERPOLANTS = [{**curve, "A": A} for curve in CURVES for A in ("1/2", 1, "5/2", 4, 7, 64)]
IN_LARGER = [
    {**curve, "A": A, "l": l}
    for curve in CURVES
    for A, l in [("1/2", (1, 3, 1)), (4, (1, 6, 2, 1)), ("5/2", (1, 9, 2, 5, 2, 1))]
]
POINT_SETS = [
    target("min(x, 1 - x)", 1, d=1, K=2, p=(0, 1)),
    target("abs(x - 1/2)", 1, d=1, K=3, p=(0, "1/2", 1)),
    target("x^2/4", 1, -1, 2, d=1, K=5, p=(2, 0, "1/3", -1, "3/2")),
    target("abs(x[0] - x[1])", 1, d=2, K=3, p=((0, 0), (1, "1/4"), ("1/3", 1))),
    target("x[0]*x[1]", 1, d=2, K=4, p=(("1/4", "1/4"), ("1/4", "3/4"), ("3/4", "1/4"), ("3/4", "3/4"))),
    target("max(x)/2", "1/2", d=3, K=2, p=((0, 0, 0), (1, "1/2", 1))),
]
APPROXIMANTS = [
    *(target("sum(x)", 1, d=d, A=6**d) for d in (1, 2, 3)),
    target(distance_to_grid(3), 1, d=1, A="799/100"),
    target(distance_to_grid(3), 1, d=2, A="6399/100"),
    target(distance_to_grid(4), 1, d=2, A=64),
    target(distance_to_grid(3), 1, d=3, A=217),
    *(target("abs(3*x - 1) - 5", 3, -2, 3, d=1, A=A) for A in ("1/2", 6, "601/100", 8, 30, 200)),
    *(target("abs(x[0] - 2*x[1])", 2, -1, 1, d=2, A=A) for A in (1, 36, "73/2", 144)),
    target("x[0]*x[1]", 1, d=2, A=100),
    target("7", 0, d=2, A=50),
]
ACCURACIES = [
    *(target("abs(x - 1/3)", 1, d=1, eps=eps) for eps in (1, "1/2", "1/10", "1/100")),
    *(target("abs(x[0] - x[1])", 1, d=2, eps=eps) for eps in (1, "1/2", "1/3")),
    target("max(x) - min(x)", 1, d=3, eps=1),
    target("2/9*x[0]", "2/9", d=2, eps=1),
    target("x/3", "1/3", d=1, eps=1),
    target("2/3*x", "2/3", d=1, eps=1),
    target("x^2", 4, -2, 1, d=1, eps="3/4"),
]


def interpolant(f: Formula, A: Any, a: Any, b: Any) -> dict[str, Network]:
    return {"N": rn.interpolant(f, A=A, domain=(a, b))}


def as_vector(network: Network, l: tuple[int, ...], clip: Any = None) -> dict[str, Any]:
    """The network embedded in the architecture l, and read back from its parameter vector."""
    return {"N": Network.from_parameters(rn.embed(network, l).parameters(), l, clip), "l": l, "D": len(l) - 1}


def convolution(f: Formula, p: Any, L: Any) -> Network:
    return rn.maximum_convolution(p, [f(point) for point in p], L)


def enlarged(d: int, K: int, extra: int) -> tuple[int, ...]:
    """The least architecture of Corollary 4.5, with `extra` more layers, and as many more neurons in each."""
    D = ceil_log2(K) + 2 + extra
    return (d, 2 * d * K + extra, *(3 * ceil(K / 2 ** (i - 1)) + extra for i in range(2, D)), 1)


def approximant(f: Formula, d: int, A: Any, L: Any, a: Any, b: Any, clip: Any = None) -> dict[str, Network]:
    return {"N": rn.approximant(f, d=d, A=A, lipschitz=L, domain=(a, b), clip=clip)}


def accurate(f: Formula, d: int, eps: Any, L: Any, a: Any, b: Any) -> dict[str, Network]:
    return {"N": rn.epsilon_approximant(f, d=d, epsilon=eps, lipschitz=L, domain=(a, b))}


def covering_number(n: int, r: Fraction) -> dict[str, int]:
    """Of the points 0, ..., n - 1, by trying every set of centres."""
    sets = (centres for size in range(n + 1) for centres in combinations(range(n), size))
    return {"C": next(len(cs) for cs in sets if all(any(abs(x - c) <= r for c in cs) for x in range(n)))}


for item, says, statement, control in [
    ("i", "The interpolating network (61) has one hidden layer.", "hidden(N) == 1", ("==", ">")),
    ("ii", "The interpolating network has one input and one output.", "inputs(N) == outputs(N) == 1", ("== 1", "== 2")),
    ("iii", "The width of the interpolating network.", "width(N, 1) <= A + 2", ("+ 2", "+ 1")),
    ("iv", "The entries of the interpolating network.", f"{LINE} => {LINE_ENTRIES}", ("2*L", "L")),
    (
        "nodes",
        "The network is linear between equally spaced nodes, at which it equals `f`, as in (66).",
        "t in [0, 1]; K := ceil(A); r(k) := a + k*(b - a)/K "
        "=> all(N((1 - t)*r(k - 1) + t*r(k)) == (1 - t)*f(r(k - 1)) + t*f(r(k)) for k in 1..K)",
        ("ceil(A)", "ceil(A) + 1"),
    ),
]:
    cases = [{name: x for name, x in case.items() if name != "L" or item == "iv"} for case in INTERPOLANTS]
    section.claim(f"lemma-4.1/{item}", statement, says=says, over=cases, given=interpolant, control=control)
section.claim(
    "lemma-4.1/v",
    f"{LINE} => {LINE_ERROR} <= L*(b - a)/A",
    says="The interpolation error. The distance to the nodes, for which the network is 0, uses half of the bound.",
    over=INTERPOLANTS,
    full=[{**curve, "A": 1000} for curve in CURVES],
    given=interpolant,
    control=("<= L*(b - a)/A", "< L*(b - a)/(2*A)"),
    ratio=True,
    show=lambda: [
        graph(rn.interpolant(curve["f"], A=A), target=curve["f"], title=f"The interpolant for A = {A}")
        for curve, A in [(ZIGZAG, 4), (CURVES[1], 7)]
    ],
)
LINE_SIZES = "D >= 2; l[1] >= A + 2; all(l[i] >= 2 for i in 2..D-1)"
section.claim(
    "cor-4.2",
    f"{LINE_SIZES}; {LINE} => arch(N) == l; {LINE_ENTRIES}; {LINE_ERROR} <= L*(b - a)/A",
    says="The bounds of Lemma 4.1 are met by a parameter vector for any architecture that is large enough.",
    over=IN_LARGER,
    given=lambda f, A, a, b, l: as_vector(interpolant(f, A, a, b)["N"], l),
    control=("<= L*(b - a)/A", "< L*(b - a)/(2*A)"),
    ratio=True,
)
section.claim(
    "cor-4.3",
    f"{LINE_SIZES}; {LINE}; u <= inf(f(x) for x in [a, b]); sup(f(x) for x in [a, b]) <= v "
    f"=> arch(N) == l; {LINE_ENTRIES}; {LINE_ERROR} <= L*(b - a)/A",
    says="The bounds of Lemma 4.1 are met with the output clipped to an interval that holds the values of `f`.",
    over=[{**case, "u": -5 if case["a"] else 0, "v": 7 if case["a"] or not case["L"] else 1} for case in IN_LARGER],
    given=lambda f, A, a, b, l, u, v: as_vector(interpolant(f, A, a, b)["N"], l, (u, v)),
    control=Control(
        given=lambda f, A, a, b, l, u: as_vector(interpolant(f, A, a, b)["N"], l, (u - 1, u)),
        says="The clip cuts off values of `f`.",
    ),
    ratio=True,
)
section.claim(
    "prop-4.4",
    f"{CUBE} => {CUBE_ERROR} <= 2*L*{RADIUS}",
    says="The maximum convolution on the points `p` errs by at most `2*L` times their covering radius. "
    "The first case attains this.",
    over=POINT_SETS,
    given=lambda f, p, L: {"N": convolution(f, p, L)},
    control=("<= 2*L", "< 2*L"),
    ratio=True,
    show=lambda: graph(
        convolution(POINT_SETS[0]["f"], (0, 1), 1), target=POINT_SETS[0]["f"], title="The case that attains the bound"
    ),
)
CUBE_SIZES = "D >= ceil(lg(K)) + 2; l[1] >= 2*d*K; all(l[i] >= 3*ceil(K/2^(i-1)) for i in 2..D-1)"
POINT_ENTRIES = "maxweight(N) <= max(1, L, norminf(p), 2*max(abs(f(p[k])) for k in 0..K-1))"
section.claim(
    "cor-4.5",
    f"{CUBE_SIZES}; {CUBE} => arch(N) == l; {POINT_ENTRIES}; {CUBE_ERROR} <= 2*L*{RADIUS}",
    says="The bound of Proposition 4.4 is met by a parameter vector for any architecture that is large enough. "
    "Only the bound on `l[i]` is read as depending on `i` (E6).",
    over=[{**case, "extra": extra} for case in POINT_SETS for extra in (0, 2)],
    given=lambda f, p, L, d, K, extra: as_vector(convolution(f, p, L), enlarged(d, K, extra)),
    control=("<= 2*L", "< 2*L"),
    ratio=True,
)
section.claim(
    "cor-4.6",
    f"{CUBE_SIZES}; {CUBE}; 0 <= inf(f(x) for x in [a, b]^d); sup(f(x) for x in [a, b]^d) <= 1 "
    f"=> arch(N) == l; {POINT_ENTRIES}; {CUBE_ERROR} <= 2*L*{RADIUS}",
    says="The bound of Proposition 4.4 is met with the output clipped to `[0, 1]`, which holds the values of `f`.",
    over=[{**case, "extra": extra} for case in POINT_SETS for extra in (0, 2)],
    given=lambda f, p, L, d, K, extra: as_vector(convolution(f, p, L), enlarged(d, K, extra), (0, 1)),
    control=("<= 2*L", "<= L/2"),
    ratio=True,
)
section.claim(
    "def-4.7/finite",
    "C == ceil(n/(2*floor(r) + 1))",
    says="The covering number `C` of `n` points at unit spacing, with closed balls around points of the set.",
    over={"n": range(1, 10), "r": [Fraction(k, 2) for k in range(6)]},
    compute=covering_number,
    control=("floor(r)", "r"),
)
section.claim(
    "def-4.7/interval",
    "p in R^K => max(min(abs(j/K - p[k]) for k in 0..K-1) for j in 0..K) >= 1/(2*K)",
    says="No `K` points cover the unit interval to a radius below `1/(2*K)`.",
    over={"K": [1, 2, 3]},
    control=(">=", ">"),
)
section.claim(
    "def-4.7/cube",
    f"a := 0; b := 1; K := Z^d => {RADIUS} == d/(2*Z)",
    says="The midpoint grid attains that radius, and in `d` dimensions `d` times as much. The proof of "
    "Proposition 4.8 cites this.",
    over=[{"d": d, "Z": Z} for d, top in [(1, 8), (2, 4), (3, 2)] for Z in range(1, top + 1)],
    given=lambda d, Z: {"p": rn.midpoint_grid(d, Z)},
    control=("d/(2*Z)", "1/(2*Z)"),
)
section.claim(
    "prop-4.8/architecture",
    "big := ind(A > 6^d) => inputs(N) == d; outputs(N) == 1; depth(N) == 1 + (ceil(lg(A/(2*d))) + 1)*big; "
    "width(N, 1) == max(ceil(A)*big, 1); all(width(N, i) == 3*ceil(A/(2^i*d)) for i in 2..depth(N)-1)",
    says="The approximant fits in the least architecture that the proposition allows, on both sides of `A == 6^d`.",
    over=APPROXIMANTS,
    given=approximant,
    control=("A > 6^d", "A >= 6^d"),
)
section.claim(
    "prop-4.8/entries",
    f"{CUBE} => {CUBE_ENTRIES}",
    says="The entries of the approximant.",
    over=APPROXIMANTS,
    given=approximant,
    control=("max(1, L, abs(a), abs(b), 2*sup", "max(1, abs(a), abs(b), 1/4*sup"),
)
section.claim(
    "prop-4.8/error",
    f"{CUBE} => {CUBE_ERROR} <= 3*d*L*(b - a)/A^(1/d)",
    says="The error of the approximant. The constant network attains the bound at `A == 6^d`; above that, the "
    "distance to the grid comes close to `8/9` of it.",
    over=APPROXIMANTS,
    full=[target(distance_to_grid(10), 1, d=2, A=400), target(distance_to_grid(4), 1, d=3, A=729)],
    given=approximant,
    control=("<= 3", "< 3"),
    ratio=True,
    show=lambda: [
        graph(
            approximant(f := Formula(distance_to_grid(3)), 1, "799/100", 1, 0, 1)["N"],
            target=f,
            title="The worst target for d = 1, with A just below 8",
        ),
        graph(approximant(Formula("x[0]*x[1]"), 2, 100, 1, 0, 1)["N"], title="The approximant of a product, A = 100"),
    ],
)
section.claim(
    "prop-4.8/clipped",
    f"{CUBE}; -5 <= inf(f(x) for x in [a, b]^d); sup(f(x) for x in [a, b]^d) <= 7 "
    f"=> {CUBE_ERROR} <= 3*d*L*(b - a)/A^(1/d)",
    says="The bound stands with the output clipped to `[-5, 7]`, which holds the values of `f`.",
    over=APPROXIMANTS,
    given=lambda f, d, A, L, a, b: approximant(f, d, A, L, a, b, (-5, 7)),
    control=("<= 3", "< 3"),
    ratio=True,
)
section.claim(
    "cor-4.9/architecture",
    "q := 3*d => arch(N) == l; params(N) == P; 9/8*q^(2*d) + (d + 19)*q^d + d + 11 == C",
    says="The network for accuracy `eps`, with `L == b - a == 1`, against sizes that were worked out separately.",
    over=[
        target("max(x)", 1, d=l[0], eps=eps, l=l, P=P, C=C)
        for eps, l, P, C in [
            (1, (1, 3, 3, 1), 22, "657/8"),
            ("1/10", (1, 30, 24, 12, 6, 3, 1), 1207, "657/8"),
            (1, (2, 36, 15, 9, 6, 3, 1), 892, 2227),
            ("1/2", (2, 144, 54, 27, 15, 9, 6, 3, 1), 10396, 2227),
            (1, (3, 729, 183, 93, 48, 24, 12, 6, 3, 1), 159709, "4911385/8"),
        ]
    ],
    given=accurate,
    control=("params(N)", "nonzeros(N)"),
)
section.claim(
    "cor-4.9/entries",
    f"{CUBE} => {CUBE_ENTRIES}",
    says="The entries of the network for accuracy `eps`.",
    over=ACCURACIES,
    given=accurate,
    control=("max(1, L, abs(a), abs(b), 2*sup", "max(1, abs(a), abs(b), 1/4*sup"),
)
section.claim(
    "cor-4.9/error",
    f"{CUBE} => {CUBE_ERROR} <= eps",
    says="The network for accuracy `eps` errs by at most `eps`.",
    over=[*ACCURACIES, target("7", 0, d=2, eps="1/2")],
    given=accurate,
    control=("<= eps", "<= eps/2"),
    ratio=True,
)
section.claim(
    "cor-4.9/depth",
    "Cf := max(lg(3*L*(b - a)) + 1, 0) => hidden(N) <= d*(lg(1/eps) + lg(d) + Cf)",
    says="The hidden layers of the network for accuracy `eps` grow with the logarithm of `1/eps`.",
    over=ACCURACIES,
    given=accurate,
    control=(" + 1, 0)", ", 0)"),
    ratio=True,
)
section.claim(
    "cor-4.9/parameters",
    "q := 3*d*L*(b - a); C := 9/8*q^(2*d) + (d + 19)*q^d + d + 11 => params(N) <= C*eps^(-2*d)",
    says="The parameters of the network for accuracy `eps` grow like `eps^(-2*d)`.",
    over=ACCURACIES,
    given=accurate,
    control=("eps^(-2*d)", "eps^(-d)"),
    ratio=True,
)
