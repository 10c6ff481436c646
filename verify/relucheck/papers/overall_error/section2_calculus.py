"""Sections 2.3 to 2.7 for `relunet`: its definitions, and a few instances of each law. The weights are unknowns."""

from itertools import product

import relunet as rn
from relucheck import Control, Section
from relunet import Network

section = Section("Sections 2.3 to 2.7: the calculus of relunet, at a few architectures")

OUTER = [(2, 3), (2, 1, 2), (2, 3, 2, 1)]
INNER = [(3, 2), (1, 3, 2), (2, 1, 3, 2)]
PAIRS = {"outer": OUTER, "inner": INNER}
SIDE_BY_SIDE = [((1, 2), (3, 1)), ((2, 3, 1), (1, 2, 2)), ((2, 1, 2, 1), (1, 3, 1, 2))]
SHAPES = [{"m": 1, "n": 1}, {"m": 2, "n": 3}, {"m": 3, "n": 2}]


def composed(outer: tuple[int, ...], inner: tuple[int, ...]) -> dict[str, Network]:
    P, Q = rn.generic(outer, "p"), rn.generic(inner, "q")
    return {"P": P, "Q": Q, "C": P @ Q}


def bracketed(l1: tuple[int, ...], l2: tuple[int, ...], l3: tuple[int, ...]) -> dict[str, Network]:
    P, Q, S = rn.generic(l1, "p"), rn.generic(l2, "q"), rn.generic(l3, "s")
    return {"Left": (P @ Q) @ S, "Right": P @ (Q @ S), "Swapped": P @ S @ Q if Q.inputs == Q.outputs == S.inputs else P}


def side_by_side(ls: tuple[tuple[int, ...], ...]) -> dict[str, Network]:
    A, B = rn.generic(ls[0], "p"), rn.generic(ls[1], "q")
    return {"A": A, "B": B, "P": rn.parallel(A, B)}


def refusals(l1: tuple[int, ...], l2: tuple[int, ...]) -> dict[str, int]:
    try:
        rn.parallel(rn.generic(l1), rn.generic(l2))
    except rn.ShapeError:
        return {"refused": 1}
    return {"refused": 0}


def around(m: int, n: int) -> dict[str, Network]:
    A, Phi, Psi = rn.generic((n, m)), rn.generic((m, 2, 2), "p"), rn.generic((3, 2, n), "q")
    return {"A": A, "Phi": Phi, "Psi": Psi, "After": A @ Psi, "Before": Phi @ A}


section.claim(
    "def-2.13",
    "D := depth(Q); y in R^width(Q, D - 1); "
    "same(M, i, N, k) := weights(M, i) == weights(N, k) and bias(M, i) == bias(N, k) "
    "=> layer(C, D, y) == layer(P, 1, layer(Q, D, y)); all(same(C, k, Q, k) for k in 1..D-1); "
    "all(same(C, D + k - 1, P, k) for k in 2..depth(P))",
    says="The composition `C` of `P` after `Q` fuses the two layers that touch, and keeps all others.",
    over=PAIRS,
    given=composed,
    control=("layer(P, 1, layer(Q, D, y))", "layer(P, 1, layer(Q, D, y) - bias(Q, D))"),
)
section.claim(
    "prop-2.14/instances",
    "a function; x in R^inputs(Q) => depth(C) == depth(P) + depth(Q) - 1; "
    "realize(C, a, x) == realize(P, a, realize(Q, a, x))",
    says="The depth and the realization of the composition `C` of `P` after `Q`.",
    over=PAIRS,
    given=composed,
    instance_of=["prop-2.14/i", "prop-2.14/iv"],
    control=("realize(P, a, realize(Q, a, x))", "realize(P, a, a(realize(Q, a, x)))"),
)
section.claim(
    "lemma-2.15/instances",
    "arch(Left) == arch(Right); theta(Left) == theta(Right)",
    says="Composition is associative, entry by entry, also around a middle network with one layer.",
    over={"l1": OUTER[:2], "l2": [(2, 2), (2, 3, 2)], "l3": INNER[:2]},
    given=bracketed,
    instance_of="lemma-2.15",
    control=Control(
        "theta(Left) == theta(Swapped)",
        over=[{"l1": (2, 3), "l2": (2, 2), "l3": (2, 2)}],
        says="Composition is not commutative.",
    ),
)
section.claim(
    "def-2.16/blocks",
    "y in R^width(A, k - 1); z in R^width(B, k - 1) "
    "=> layer(P, k, concat(y, z)) == concat(layer(A, k, y), layer(B, k, z))",
    says="Each layer of the parallelization `P` of `A` and `B` is block diagonal.",
    over=[{"ls": ls, "k": k} for ls in SIDE_BY_SIDE for k in range(1, len(ls[0]))],
    given=side_by_side,
    control=("concat(y, z)", "concat(z, y)"),
)
section.claim(
    "def-2.16/depths",
    "refused == ind(len(l1) != len(l2))",
    says="A parallelization is refused exactly when the depths differ.",
    over=[{"l1": l1, "l2": l2} for l1, l2 in product(OUTER, INNER)],
    compute=refusals,
    control="refused == 0",
)
section.claim(
    "prop-2.17/instances",
    "a function; x in R^inputs(A); y in R^inputs(B) => arch(P) == arch(A) + arch(B); "
    "realize(P, a, concat(x, y)) == concat(realize(A, a, x), realize(B, a, y))",
    says="In the parallelization `P` of `A` and `B`, the widths add up, and each acts on its own part of the input.",
    over={"ls": SIDE_BY_SIDE},
    given=side_by_side,
    instance_of=["prop-2.17/i", "prop-2.17/iii"],
    control=("concat(x, y)", "concat(y, x)"),
)
section.claim(
    "def-2.18",
    "theta(A) == concat(W, B)",
    says="The affine network has the one layer `(W, B)`.",
    over=SHAPES,
    given=lambda m, n: {
        "W": (W := [[10 * i + j for j in range(n)] for i in range(m)]),
        "B": (B := [-1 - i for i in range(m)]),
        "A": rn.affine(W, B),
    },
    control=("W, B", "B, W"),
)
section.claim(
    "prop-2.20/instances",
    "a function; x in R^inputs(Psi); y in R^n "
    "=> realize(After, a, x) == A(realize(Psi, a, x)); realize(Before, a, y) == realize(Phi, a, A(y))",
    says="The affine network `A` after `Psi`, and before `Phi`.",
    over=SHAPES,
    given=around,
    instance_of=["prop-2.20/iii", "prop-2.20/vi"],
    control=("A(y)", "a(A(y))"),
)
section.claim(
    "def-2.21",
    "x in R^n => I(x) == x",
    says="The identity matrix leaves each vector as it is.",
    over={"n": [1, 2, 7]},
    given=lambda n: {"I": rn.scale_and_shift(1, [0] * n)},
    control=("== x", "== relu(x)"),
)
section.claim(
    "def-2.22",
    "y in R^(m*n) => arch(S) == (m*n, m); S(y) == [sum(y[k*m + i] for k in 0..n-1) for i in 0..m-1]",
    says="The summing network adds `n` vectors of length `m`. This is (26) with its last index restored (E3).",
    over=SHAPES,
    given=lambda m, n: {"S": rn.summation(m, n)},
    control=("k*m + i", "i*n + k"),
)
section.claim(
    "def-2.24",
    "x in R^n; y in R^(m*n) => dot(T(x), y) == dot(x, S(y))",
    says="The matrix that makes `m` copies is the transpose of the one that adds `m` vectors.",
    over=SHAPES,
    given=lambda m, n: {"T": rn.copies(m, n), "S": rn.summation(n, m)},
    control=("dot(x, S(y))", "dot(x, y[0..n-1])"),
)
section.claim(
    "def-2.25",
    "x in R^n => arch(T) == (n, m*n); T(x) == concat([x for k in 1..m])",
    says="The copying network makes `m` copies of a vector of length `n`. Its blocks have size `n` (E4).",
    over=SHAPES,
    given=lambda m, n: {"T": rn.copies(m, n)},
    control=("[x for k in 1..m]", "[[x[i] for k in 1..m] for i in 0..n-1]"),
)
