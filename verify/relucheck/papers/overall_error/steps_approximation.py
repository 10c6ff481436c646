"""The scalar steps of Sections 3 and 4. `h` is `b - a`, and `D` is the depth."""

from functools import partial

from relucheck import Section
from relucheck.papers.overall_error import steps
from relucheck.papers.overall_error.steps import IMPLICIT, REPAIR, Step

section = Section("The steps of the proofs in Sections 3 and 4")
argue, slip = partial(steps.steps, section), partial(steps.slip, section)

argue("(28): two neurons give the absolute value.", "x real", Step("e28", "max(x, 0) + max(-x, 0) == abs(x)", "+", "-"))
argue("(34): two neurons give the identity.", "x real", Step("e34", "max(x, 0) - max(-x, 0) == x", "- max", "+ max"))
argue(
    "(41): three neurons give a maximum.",
    "x real; y real",
    Step("e41", "max(x - y, 0) + max(y, 0) - max(-y, 0) == max(x, y)", "x - y", "y - x"),
)
argue(
    "Proposition 3.10: halving the number of inputs saves one layer.",
    "k int >= 3",
    Step("p310a", "ceil(lg(ceil(k/2))) + 1 == ceil(lg(k))", "ceil(k/2)", "floor(k/2)"),
)
argue(
    "Proposition 3.10: halving the number of inputs moves the bound on the widths by one layer.",
    "k int >= 2; i int >= 2",
    Step("p310b", "ceil(ceil(k/2)/2^(i - 1)) == ceil(k/2^i)", "ceil(k/2)", "floor(k/2)"),
)

argue(
    "Lemma 4.1: the hidden layer has at most `A + 2` neurons.",
    "A > 0",
    Step("l41a", "ceil(A) + 1 <= A + 2", "2", "19/10"),
)
argue(
    "(62) and (63): each difference quotient spans at most one cell of the grid.",
    "K int >= 1; k int in 0..K",
    Step("e62", "(min(k + 1, K) - k)/(min(k + 1, K) - min(k, K - 1)) <= 1", "<=", "=="),
    Step("e63", "(k - max(k - 1, 0))/(max(k, 1) - max(k - 1, 0)) <= 1", "<=", "=="),
)
argue(
    "(64): a weight is the difference of two slopes.",
    "L >= 0; -L <= x <= L; -L <= y <= L",
    Step("e64a", "abs(x - y) <= 2*L", "2*L", "L"),
)
argue(
    "(64): a bias is a point of the grid.",
    "a real; b > a; K int >= 1; k int in 0..K",
    Step("e64b", "abs(a + k*(b - a)/K) <= max(abs(a), abs(b))", "abs(a), abs(b)", "a, b"),
)
argue(
    "(67): linear interpolation errs by at most `L*h`, at any fraction `t` of a cell of length `h`.",
    "0 <= t <= 1; L >= 0; h > 0",
    Step("e67a", "2*t*(1 - t)*L*h <= L*h", "L*h", "L*h/3"),
    mark=IMPLICIT,
)
argue(
    "(67): a cell is at most `h/A` long.",
    "L >= 0; h > 0; A > 0",
    Step("e67b", "L*h/ceil(A) <= L*h/A", "/A", "/(A + 1/2)"),
)
argue(
    "(72): clipping does not increase distances.",
    "u real; v > u; x real; y real",
    Step("e72", "abs(max(min(x, v), u) - max(min(y, v), u)) <= abs(x - y)", "<=", "=="),
)
argue(
    "Corollary 4.5: each later layer has room for the identity network.",
    "K int >= 2; i int >= 2",
    Step("c45", "2 <= 3*ceil(K/2^(i - 1))", "ceil", "floor"),
)

argue(
    "Proposition 4.8 for small `A`: a constant network is accurate enough.",
    "d int >= 1; 0 < A <= 6^d; L >= 0; h > 0",
    Step("p48", "d*L*h/2 <= 3*d*L*h/A^(1/d)", "3*", "2.99*"),
    mark=IMPLICIT,
)
argue("(85): a power of 2 is at least twice its exponent.", "i int >= 1", Step("e85", "2*i <= 2^i", "<=", "<"))

GRID = "d int >= 1; A > 6^d; t := (A/(2*d))^(1/d); Z := floor(t)"
POINTS = f"{GRID}; K int in 2..Z^d"
RADIUS = f"{GRID}; L >= 0; h > 0; r := d*h/(2*Z)"

argue(
    "(86): the grid has `Z` points along each axis, and rounding down loses at most a third.",
    GRID,
    Step("f86", "3^d <= A/(2*d)", "3^d", "4^d"),
    Step("e86a", "2 <= 2*t/3", "2*t/3", "3*t/5"),
    Step("e86b", "2*t/3 <= t - 1", "2*t/3", "3*t/4"),
    Step("e86c", "t - 1 < Z", "- 1", "- 9/10"),
)
argue(
    "(87): a grid of `Z^d` points covers the cube to the radius `r`.",
    RADIUS,
    Step("e87", "max(2, ceil(d*h/(2*r))^d) == Z^d", "max(2", "max(4"),
)
argue(
    "(88): the first layer has room for `K` points.",
    POINTS,
    Step("e88a", "4 <= 2*d*K", "<=", "<"),
    Step("e88b", "2*d*K <= 2*d*Z^d", "<=", "<"),
    Step("e88c", "2*d*Z^d <= A", "<=", "<"),
)
argue(
    "(89): the depth and the later layers have room for `K` points.",
    f"{POINTS}; i int >= 2",
    Step("e89a", "ceil(lg(K)) <= ceil(lg(A/(2*d)))", "ceil", "floor", ["lemma K <= A/(2*d)"]),
    Step("e89b", "3*ceil(K/2^(i - 1)) <= 3*ceil(A/(2^i*d))", "ceil", "floor", ["lemma K <= A/(2*d)"]),
)
argue(
    "(94): the covering radius of the grid gives the bound on the error.",
    RADIUS,
    Step("e94a", "2*L*r == d*L*h/Z", "Z", "t"),
    Step("e94b", "d*L*h/Z <= d*L*h/(2*t/3)", "2*t/3", "4*t/5"),
    Step("e94c", "d*L*h/(2*t/3) == (2*d)^(1/d)*3*d*L*h/(2*A^(1/d))", "(2*d)^(1/d)", "2"),
    Step("e94d", "(2*d)^(1/d)*3*d*L*h/(2*A^(1/d)) <= 3*d*L*h/A^(1/d)", "3*", "2.99*"),
)

DEPTH = "d int >= 1; A > 0; D := max(2 + ceil(lg(A/(2*d))), 1)"
ACCURACY = f"{DEPTH}; 0 < eps <= 1; h > 0; L := eps*A^(1/d)/(3*d*h); q := 3*d*L*h"
"""The paper defines A by L. Here L is defined by A, which covers the same cases: all those with L > 0."""

OUTER = "ceil(A)*(d + 1) + 3*ceil(A/(4*d))*(ceil(A) + 1) + 3*ceil(A/(2^(D - 1)*d)) + 1"
INNER = "sum(3*ceil(A/(2^i*d))*(3*ceil(A/(2^(i - 1)*d)) + 1) for i in 3..D - 1)"
COUNT = (
    f"{DEPTH}; S1 := {OUTER}; S2 := {INNER}; "
    "P := ind(D == 1)*(d + 1) + ind(D == 2)*(ceil(A)*(d + 2) + 1) + ind(D >= 3)*(S1 + S2)"
)
"""P counts the parameters of (d, 1), of (d, ceil(A), 1), or of the deeper architecture that (99) describes."""
UNROUNDED = "3*sum((A/(2^i*d) + 1)*(3*A/(2^(i - 1)*d) + 4) for i in 3..D - 1)"
EXPANDED = "12*(D - 3) + sum(9*A^2/d^2*2^(1 - 2*i) + 12*A/d*2^(-i) + 9*A/d*2^(1 - i) for i in 3..D - 1)"
OUTER_BOUND = "(A + 1)*(d + 1) + 3*(A/(4*d) + 1)*(A + 2) + 4"
COLLECTED = "3/(4*d)*A^2 + (d + 4 + 3/(2*d))*A + d + 11"
POLYNOMIAL = "9/8*A^2 + (d + 19)*A + d + 11"

slip("c49a", f"{DEPTH}; D == 1", "ceil(A) == 1", erratum="E7", repair="erratum/E7/repair")
argue(
    "Corollary 4.9: the depth is one that Proposition 4.8 allows.",
    DEPTH,
    Step("c49b", "1 + (ceil(lg(A/(2*d))) + 1)*ind(A > 6^d) <= D", "1 + (", "2 + ("),
)
argue("(97): the error bound is `eps`.", ACCURACY, Step("e97", "q/A^(1/d) == eps", "eps", "eps^d"))
argue(
    "(98): the number of hidden layers grows like `lg(1/eps)`. `Cf` is the constant of (95).",
    f"{ACCURACY}; Cf := max(lg(3*L*h) + 1, 0)",
    Step("e98a", "D - 1 == max(ceil(lg(A/d)), 0)", "ceil", "floor"),
    Step("e98b", "max(ceil(lg(A/d)), 0) <= max(ceil(d*lg(q/eps)), 0)", "<=", "<"),
    Step("e98c", "max(ceil(d*lg(q/eps)), 0) <= max(d*(lg(1/eps) + lg(d) + lg(3*L*h)) + 1, 0)", "+ 1,", "+ 1/2,"),
    Step("e98d", "max(d*(lg(1/eps) + lg(d) + lg(3*L*h)) + 1, 0) <= d*(lg(1/eps) + lg(d) + Cf)", "Cf", "Cf - 1/2"),
)
slip("e99", COUNT, "P == S1 + S2", erratum="E8", repair="step/e99r")
argue(
    "(99) holds as an upper bound, which is all that the proof uses.",
    COUNT,
    Step("e99r", "P <= S1 + S2", "<=", "<"),
    mark=REPAIR,
)
argue("Before (100): the depth is at least `1 + lg(A/d)`.", DEPTH, Step("f100a", "1 + ceil(lg(A/d)) <= D", "<=", "<"))
argue("Before (100): rounding up adds at most 1.", "x real", Step("f100b", "ceil(x) <= x + 1", "1", "9/10"))
argue(
    "(100): the number of parameters in the first two layers and the last is at most quadratic in `A`.",
    DEPTH,
    Step("e100a", f"{OUTER} <= {OUTER_BOUND}", "+ 4", "+ 3"),
    Step("e100b", f"{OUTER_BOUND} == {COLLECTED}", "11", "10"),
    Step("e100c", f"{COLLECTED} <= 3/4*A^2 + (d + 11/2)*A + d + 11", "11/2", "5"),
)
argue("Before (101): the logarithm lies below a line.", "x > 0", Step("f101", "lg(x) <= x/2 + 1", " + 1", ""))
argue(
    "(101): the depth is at most linear in `A`.",
    DEPTH,
    Step("e101a", "D <= max(2 + lg(A/d), 1)", "2 +", "3/2 +"),
    Step("e101b", "max(2 + lg(A/d), 1) <= 3 + A/(2*d)", "3", "2"),
    Step("e101c", "3 + A/(2*d) <= 3 + A/2", "<=", "<"),
)

MIDDLE = "(102): the number of parameters in the layers between is at most quadratic in `A`."
GEOMETRIC = (
    "lemma d >= 1; A > 0; n int >= 1 => sum(9*A^2/d^2*2^(1 - 2*i) + 12*A/d*2^(-i) + 9*A/d*2^(1 - i) for i in 3..n - 1) "
    "<= 3/8*A^2 + 15/2*A at n := D"
)
LINEAR = "lemma d int >= 1; A > 0 => max(2 + ceil(lg(A/(2*d))), 1) <= 3 + A/2"
argue(MIDDLE, DEPTH, Step("e102a", f"{INNER} <= {UNROUNDED}", "+ 4)", "+ 1)"))
slip("e102b", DEPTH, f"{UNROUNDED} == {EXPANDED}", erratum="E9", repair="erratum/E9/repair")
argue(MIDDLE, DEPTH, Step("e102c", f"{EXPANDED} <= 3/8*A^2 + 3*A + 9/2*A + 6*A", "3/8", "1/3", [GEOMETRIC, LINEAR]))

ENDS = [
    "lemma d >= 1; A > 0; n int >= 1 => sum(3*ceil(A/(2^i*d))*(3*ceil(A/(2^(i - 1)*d)) + 1) for i in 3..n - 1) "
    "<= sum(18*A^2/4^i + 30*A/2^i + 12 for i in 3..n - 1) <= 3/8*A^2 + 15/2*A + 12*max(n - 3, 0) at n := D",
    LINEAR,
]
"""Hints for the two ends of (102), which are in order although its middle link is not."""
argue(
    "(103): the number of all parameters is at most quadratic in `A`.",
    COUNT,
    Step(
        "e103a",
        f"P <= {POLYNOMIAL}",
        "9/8",
        "1",
        [*ENDS, f"lemma {DEPTH} => {OUTER} <= 3/4*A^2 + (d + 11/2)*A + d + 11"],
    ),
)
argue(
    "(103): that bound grows like `eps^(-2*d)`. `C` is the constant of (96).",
    f"{ACCURACY}; C := 9/8*q^(2*d) + (d + 19)*q^d + d + 11",
    Step("e103b", f"{POLYNOMIAL} <= C*eps^(-2*d)", "-2*d", "-d"),
)
