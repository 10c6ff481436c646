"""Sections 2.3 to 2.7: the calculus. The weights are unknowns, and the activation `a` is an arbitrary function."""

from itertools import product

import relunet as rn
from relucheck import Control, Section
from relunet import Network

section = Section("Sections 2.3 to 2.7: the calculus, with symbolic weights")

OUTER = [(2, 3), (2, 1, 2), (2, 3, 2, 1)]
INNER = [(3, 2), (1, 3, 2), (2, 1, 3, 2)]
PAIRS = {"outer": OUTER, "inner": INNER}
SIDE_BY_SIDE: list[list[tuple[int, ...]]] = [
    [(2, 3)],
    [(1, 2), (3, 1)],
    [(2, 3, 1), (1, 2, 2)],
    [(1, 2, 1), (2, 1, 3), (3, 2, 2)],
    [(2, 1, 2, 1), (1, 3, 1, 2)],
]
SHAPES = {"m": [1, 2, 3], "n": [1, 2, 3]}
AROUND = {"m": [1, 3], "n": [1, 2], "middle": [(), (2,), (3, 2)]}


def composed(outer: tuple[int, ...], inner: tuple[int, ...]) -> dict[str, Network]:
    P, Q = rn.generic(outer, "p"), rn.generic(inner, "q")
    return {"P": P, "Q": Q, "C": P @ Q}


def bracketed(l1: tuple[int, ...], l2: tuple[int, ...], l3: tuple[int, ...]) -> dict[str, Network]:
    P, Q, S = rn.generic(l1, "p"), rn.generic(l2, "q"), rn.generic(l3, "s")
    return {"Left": (P @ Q) @ S, "Right": P @ (Q @ S), "Swapped": P @ S @ Q if Q.inputs == Q.outputs == S.inputs else P}


def side_by_side(ls: list[tuple[int, ...]]) -> dict[str, object]:
    parts = [rn.generic(l, f"w{k}_") for k, l in enumerate(ls)]
    return {"Phi": parts, "P": rn.parallel(*parts), "n": len(parts)}


def refusals(l1: tuple[int, ...], l2: tuple[int, ...]) -> dict[str, int]:
    try:
        rn.parallel(rn.generic(l1), rn.generic(l2))
    except rn.ShapeError:
        return {"refused": 1}
    return {"refused": 0}


def around(m: int, n: int, middle: tuple[int, ...]) -> dict[str, Network]:
    A, Phi, Psi = rn.generic((n, m)), rn.generic((m, *middle, 2), "p"), rn.generic((3, *middle, n), "q")
    return {"A": A, "Phi": Phi, "Psi": Psi, "After": A @ Psi, "Before": Phi @ A}


def summed(m: int, n: int, middle: tuple[int, ...]) -> dict[str, Network]:
    Phi = rn.generic((2, *middle, m * n))
    return {"Phi": Phi, "N": rn.summation(m, n) @ Phi}


def copied(m: int, n: int, middle: tuple[int, ...]) -> dict[str, Network]:
    Phi = rn.generic((m * n, *middle, 2))
    return {"Phi": Phi, "N": Phi @ rn.copies(m, n)}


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
    "prop-2.14/i",
    "depth(C) == depth(P) + depth(Q) - 1",
    says="The depth of the composition `C` of `P` after `Q`.",
    over=PAIRS,
    given=composed,
    control=(" - 1", ""),
)
section.claim(
    "prop-2.14/ii",
    "hidden(C) == hidden(P) + hidden(Q)",
    says="Hidden layers add up.",
    over=PAIRS,
    given=composed,
    control=("+", "+ 1 +"),
)
section.claim(
    "prop-2.14/iii",
    "D := depth(Q) => all(width(C, i) == width(Q, i) for i in 0..D-1); "
    "all(width(C, i) == width(P, i - D + 1) for i in D..depth(P)+D-1); width(C, depth(P) + D) == 0",
    says="A composition has the inner network's widths, and then the outer one's.",
    over=PAIRS,
    given=composed,
    control=("0..D-1", "0..D"),
)
section.claim(
    "prop-2.14/iv",
    "a function; x in R^inputs(Q) => realize(C, a, x) == realize(P, a, realize(Q, a, x))",
    says="Realizations compose.",
    over=PAIRS,
    given=composed,
    control=("realize(P, a, realize(Q, a, x))", "realize(P, a, a(realize(Q, a, x)))"),
)
section.claim(
    "lemma-2.15",
    "arch(Left) == arch(Right); theta(Left) == theta(Right)",
    says="Composition is associative, entry by entry, also around a middle network with one layer.",
    over={"l1": OUTER, "l2": [(2, 2), (2, 3, 2), (2, 1, 2, 2)], "l3": INNER},
    given=bracketed,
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
    over=[{"ls": ls, "k": k} for ls in SIDE_BY_SIDE if len(ls) == 2 for k in range(1, len(ls[0]))],
    given=lambda ls: {
        "A": (A := rn.generic(ls[0], "p")),
        "B": (B := rn.generic(ls[1], "q")),
        "P": rn.parallel(A, B),
    },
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
    "prop-2.17/i",
    "all(width(P, i) == sum(width(Phi[k], i) for k in 0..n-1) for i in 0..depth(P)+1)",
    says="In a parallelization `P`, the widths add up.",
    over={"ls": SIDE_BY_SIDE},
    given=side_by_side,
    control=("sum", "max"),
)
section.claim(
    "prop-2.17/ii",
    "inputs(P) == sum(inputs(Phi[k]) for k in 0..n-1); outputs(P) == sum(outputs(Phi[k]) for k in 0..n-1)",
    says="In a parallelization, the numbers of inputs and outputs add up.",
    over={"ls": SIDE_BY_SIDE},
    given=side_by_side,
    control=("sum(inputs", "max(inputs"),
)
section.claim(
    "prop-2.17/iii",
    "a function; x in R^inputs(P); s(k) := sum(inputs(Phi[j]) for j in 0..k-1) "
    "=> realize(P, a, x) == concat([realize(Phi[k], a, x[s(k)..s(k+1)-1]) for k in 0..n-1])",
    says="Each network acts on its own part of the input.",
    over={"ls": SIDE_BY_SIDE},
    given=side_by_side,
    control=("x[s(k)..s(k+1)-1]", "x[0..inputs(Phi[k])-1]"),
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
    "prop-2.19/i",
    "arch(A) == (n, m)",
    says="The architecture of the affine network of an `m` by `n` matrix.",
    over=SHAPES,
    given=lambda m, n: {"A": rn.affine([[1] * n] * m)},
    control=("(n, m)", "(m, n)"),
)
section.claim(
    "prop-2.19/ii",
    "inputs(A) == n; outputs(A) == m",
    says="The affine network maps `n` numbers to `m` numbers.",
    over=SHAPES,
    given=lambda m, n: {"A": rn.affine([[1] * n] * m)},
    control=("== n", "== m"),
)
section.claim(
    "prop-2.19/iii",
    "a function; x in R^n => realize(A, a, x) == [dot(W[i], x) for i in 0..m-1] + B",
    says="Whatever the activation, the affine network computes its affine map.",
    over=SHAPES,
    given=lambda m, n: {
        "W": (W := [rn.generic((n, 1), f"w{i}_").parameters()[:n] for i in range(m)]),
        "B": (B := rn.generic((m, 1), "b").parameters()[:m]),
        "A": rn.affine(W, B),
    },
    control=(" + B", ""),
)
for item, says, statement, control in [
    (
        "i",
        "An affine network after `Psi` changes only the last width.",
        "arch(After) == concat(arch(Psi)[0..depth(Psi)-1], m)",
        (", m)", ", n)"),
    ),
    ("ii", "That composition's dimensions.", "inputs(After) == inputs(Psi); outputs(After) == m", ("== m", "== n")),
    (
        "iii",
        "That composition applies the affine map to the output of `Psi`.",
        "a function; x in R^inputs(Psi) => realize(After, a, x) == A(realize(Psi, a, x))",
        ("A(realize(Psi, a, x))", "A(a(realize(Psi, a, x)))"),
    ),
    (
        "iv",
        "An affine network before `Phi` changes only the first width.",
        "arch(Before) == concat(n, arch(Phi)[1..depth(Phi)])",
        ("(n,", "(m,"),
    ),
    ("v", "That composition's dimensions.", "inputs(Before) == n; outputs(Before) == outputs(Phi)", ("== n", "== m")),
    (
        "vi",
        "That composition applies `Phi` to the affine map's value. This is the item as it is meant (E2).",
        "a function; x in R^n => realize(Before, a, x) == realize(Phi, a, A(x))",
        ("A(x)", "a(A(x))"),
    ),
]:
    section.claim(f"prop-2.20/{item}", statement, says=says, over=AROUND, given=around, control=control)

section.claim(
    "def-2.21",
    "x in R^n => I(x) == x",
    says="The identity matrix leaves each vector as it is.",
    over={"n": range(1, 65)},
    given=lambda n: {"I": rn.scale_and_shift(1, [0] * n)},
    control=("== x", "== relu(x)"),
)
section.claim(
    "def-2.22",
    "y in R^(m*n) => arch(S) == (m*n, m); S(y) == [sum(y[k*m + i] for k in 0..n-1) for i in 0..m-1]",
    says="The summing network adds `n` vectors of length `m`. This is (26) with its last index restored (E3).",
    over={"m": range(1, 9), "n": range(1, 9)},
    given=lambda m, n: {"S": rn.summation(m, n)},
    control=("k*m + i", "i*n + k"),
)
section.claim(
    "prop-2.23/i",
    "inputs(N) == inputs(Phi); outputs(N) == m",
    says="The dimensions of the summing network after `Phi`.",
    over=AROUND,
    given=summed,
    control=("== m", "== n"),
)
section.claim(
    "prop-2.23/ii",
    "a function; x in R^inputs(Phi); y := realize(Phi, a, x) "
    "=> realize(N, a, x) == [sum(y[k*m + i] for k in 0..n-1) for i in 0..m-1]",
    says="The summing network adds the `n` blocks of the output of `Phi`.",
    over=AROUND,
    given=summed,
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
    over={"m": range(1, 9), "n": range(1, 9)},
    given=lambda m, n: {"T": rn.copies(m, n)},
    control=("[x for k in 1..m]", "[[x[i] for k in 1..m] for i in 0..n-1]"),
)
section.claim(
    "prop-2.26/i",
    "inputs(N) == n; outputs(N) == outputs(Phi)",
    says="The dimensions of `Phi` after the copying network.",
    over=AROUND,
    given=copied,
    control=("== n", "== m"),
)
section.claim(
    "prop-2.26/ii",
    "a function; x in R^n => realize(N, a, x) == realize(Phi, a, [x for k in 1..m])",
    says="The copying network feeds `m` copies of `x` to `Phi`.",
    over=AROUND,
    given=copied,
    control=("[x for k in 1..m]", "[[x[i] for k in 1..m] for i in 0..n-1]"),
)
