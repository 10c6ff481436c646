"""Section 3: networks for the 1-norm, the maximum and the maximum convolution."""

import random
from fractions import Fraction
from functools import cache
from typing import Any

import relunet as rn
from relucheck import Control, Section, diagram, graph
from relunet import ceil_log2, floor_root

section = Section("Section 3: norms, maxima and maximum convolutions")

LARGE = [99, 100, 127, 128, 129, 255, 256, 257, 511, 513, 1023, 1024, 1025]
HUGE = {"d": [2047, 2049, 4095, 4096, 4097, 10_001]}
NORMS = {"d": [*range(1, 65), *LARGE]}
MAXIMA = {"d": [*range(2, 65), *LARGE]}
CONVOLUTIONS = [
    *({"d": d, "K": K} for d in (1, 2) for K in [*range(2, 65), 127, 128, 129, 257]),
    *({"d": d, "K": 5} for d in [*range(3, 65), 127, 129]),
    {"d": 3, "K": 8},
    {"d": 5, "K": 16},
]
MORE_CONVOLUTIONS = [{"d": d, "K": K} for d in (2, 3, 8) for K in (63, 64, 65, 1023, 1024, 1025)]

norm_network = cache(lambda d: {"L": rn.norm1(d)})
max_network = cache(lambda d: {"M": rn.maximum(d)})


@cache
def convolution(d: int, K: int) -> dict[str, Any]:
    """The network (46) on points, values and a slope that are drawn once for each size."""
    draw = random.Random(1000 * d + K).randint
    p = [[Fraction(draw(-60, 60), 12) for _ in range(d)] for _ in range(K)]
    y, L = [Fraction(draw(-35, 35), 7) for _ in range(K)], Fraction(draw(1, 36), 3)
    return {"Phi": rn.maximum_convolution(p, y, L), "p": p, "y": y, "L": L}


section.claim(
    "def-3.1",
    "x in R^d => norminf(x) <= norm1(x) <= d*norminf(x)",
    says="The 1-norm and the maximum norm, which the paper uses, bound each other as they should.",
    over={"d": range(1, 5)},
    control=("d*", "(d - 1/2)*"),
)
section.claim(
    "def-3.2",
    "x in R^d; y in R^(2*d) => layer(L, 1, x) == concat([[x[i], -x[i]] for i in 0..d-1]); layer(L, 2, y) == sum(y)",
    says="The 1-norm network has the neurons `x[i]` and `-x[i]`, and adds them all.",
    over={"d": range(1, 65)},
    given=norm_network,
    control=("[x[i], -x[i]]", "[-x[i], x[i]]"),
    show=lambda: diagram(rn.norm1(4), "The 1-norm network for d = 4"),
)
for id, says, statement, control in [
    ("prop-3.3/i", "The architecture of the 1-norm network.", "arch(L) == (d, 2*d, 1)", ("2*d", "d + 1")),
    ("prop-3.3/ii", "`L` maps `d` numbers to one.", "inputs(L) == d; outputs(L) == 1", ("== 1", "== d")),
    ("prop-3.3/iii", "`L` computes the 1-norm.", "x in R^d => L(x) == norm1(x)", ("norm1(x)", "abs(sum(x))")),
    (
        "lemma-3.4/i",
        "The first biases of `L` are 0.",
        "norminf(bias(L, 1)) == 0; len(bias(L, 1)) == 2*d",
        ("== 0", "> 0"),
    ),
    ("lemma-3.4/ii", "The last bias of `L` is 0.", "bias(L, 2) == 0", ("==", "!=")),
    (
        "lemma-3.4/iii",
        "The first weights of `L` are -1, 0 or 1.",
        "all(w in {-1, 1} for w in weights(L, 1))",
        ("-1", "0"),
    ),
    (
        "lemma-3.4/iv",
        "The first layer of `L` keeps the maximum norm.",
        "x in R^d => norminf(layer(L, 1, x)) == norminf(x)",
        ("norminf(x)", "max(x)"),
    ),
    ("lemma-3.4/v", "The last weights of `L` are all 1.", "weights(L, 2) == [1 for k in 1..2*d]", ("[1 ", "[-(-1)^k ")),
]:
    section.claim(id, statement, says=says, over=NORMS, full=HUGE, given=norm_network, control=control)

section.claim(
    "def-3.5",
    "arch(I) == (1, 2, 1); theta(I) == (1, -1, 0, 0, 1, -1, 0)",
    says="The identity network has two neurons.",
    given={"I": rn.identity()},
    control=("1, -1, 0)", "1, 1, 0)"),
)
section.claim(
    "prop-3.6",
    "x real => I(x) == x",
    says="The identity network returns its input.",
    given={"I": rn.identity()},
    control=("== x", "== abs(x)"),
)
section.claim(
    "lemma-3.7/i",
    "inputs(M) == d",
    says="The halving recursion gives a network with `d` inputs.",
    over=MAXIMA,
    given=max_network,
    control=("== d", "== 2*ceil(d/2)"),
)
section.claim(
    "lemma-3.7/ii",
    "outputs(M) == 1",
    says="The halving recursion gives a network with one output.",
    over=MAXIMA,
    given=max_network,
    control=("==", ">"),
)
section.claim(
    "lemma-3.7/iii",
    "arch(M) == (2, 3, 1); theta(M) == (1, -1, 0, 1, 0, -1, 0, 0, 0, 1, 1, -1, 0)",
    says="The recursion starts from the network for two numbers.",
    given={"M": rn.maximum(2)},
    control=("1, 1, -1, 0)", "1, 1, 1, 0)"),
)
for item, says, odd, last in [
    ("iv", "For `2*d` inputs, `d` pairs are compared, and the network `H` for `d` inputs follows.", 0, "Pair"),
    ("v", "For `2*d - 1` inputs, the last one passes through the identity network.", 1, "I"),
]:
    section.claim(
        f"lemma-3.7/{item}",
        f"x in R^inputs(M); y in R^width(M, 1) => layer(M, 1, x) == concat([layer(Pair, 1, x[2*i..2*i+1]) "
        f"for i in 0..d-2], layer({last}, 1, x[2*d-2..len(x)-1])); layer(M, 2, y) == layer(H, 1, "
        f"concat([layer(Pair, 2, y[3*i..3*i+2]) for i in 0..d-2], layer({last}, 2, y[3*d-3..len(y)-1]))); "
        "all(weights(M, k + 1) == weights(H, k) for k in 2..depth(H))",
        says=says,
        over={"d": range(2, 34)},
        given=lambda d, odd=odd: {
            "M": rn.maximum(2 * d - odd),
            "H": rn.maximum(d),
            "Pair": rn.maximum(2),
            "I": rn.identity(),
        },
        control=("x[2*i..2*i+1]", "[x[2*i+1], x[2*i]]"),
    )
section.assume(
    "lemma-3.7/uniqueness",
    "No other family of networks satisfies the recursion.",
    why="It quantifies over all families of networks. Each size is built from a smaller one, by the rule alone.",
)
section.claim(
    "def-3.8",
    "arch(M) == l; params(M) == P",
    says="The architectures and parameter counts of the maximum networks, against values worked out separately.",
    over=[
        {"d": l[0], "l": l, "P": P}
        for l, P in [
            ((2, 3, 1), 13),
            ((3, 5, 3, 1), 42),
            ((4, 6, 3, 1), 55),
            ((5, 8, 5, 3, 1), 115),
            ((7, 11, 6, 3, 1), 185),
            ((8, 12, 6, 3, 1), 211),
            ((9, 14, 8, 5, 3, 1), 327),
            ((16, 24, 12, 6, 3, 1), 811),
            ((100, 150, 75, 38, 20, 11, 6, 3, 1), 30471),
        ]
    ],
    given=max_network,
    control=Control(
        given=lambda d: {"M": rn.maximum(2 ** ceil_log2(d))}, says="The inputs are padded to a power of two."
    ),
    show=lambda: diagram(rn.maximum(7), "The maximum network for d = 7"),
)
section.claim(
    "def-3.9",
    "ceil(lg(2^k)) == at == k; ceil(lg(2^k + 1)) == above == k + 1; "
    "floor((k^d)^(1/d)) == root == k; floor((k^d - 1)^(1/d)) == below == k - 1",
    says="Floor and ceiling are exact at and next to powers of two and perfect powers, in statements and in the "
    "integer arithmetic that sizes the networks.",
    over={"k": [*range(1, 65), 1000], "d": [1, 2, 3, 10]},
    compute=lambda k, d: {
        "at": ceil_log2(2**k),
        "above": ceil_log2(2**k + 1),
        "root": floor_root(k**d, d),
        "below": floor_root(k**d - 1, d),
    },
    control=("above == k + 1", "above == k"),
)
for id, says, statement, control in [
    ("prop-3.10/i", "The maximum network's hidden layers.", "hidden(M) == ceil(lg(d))", ("ceil", "floor")),
    (
        "prop-3.10/ii",
        "The maximum network's widths.",
        "all(width(M, i) <= 3*ceil(d/2^i) for i in 1..depth(M)+1)",
        ("ceil(d/2^i)", "d/2^i"),
    ),
    ("prop-3.10/iii", "`M` maps `d` numbers to one.", "inputs(M) == d; outputs(M) == 1", ("== 1", "== d")),
    ("prop-3.10/iv", "`M` computes the maximum.", "x in R^d => M(x) == max(x)", ("max(x)", "max(x, -10^30)")),
    ("lemma-3.11/i", "The biases of `M` are 0.", "all(norminf(bias(M, i)) == 0 for i in 1..depth(M))", ("==", ">")),
    (
        "lemma-3.11/ii",
        "The weights of `M` are -1, 0 or 1.",
        "all(all(w in {-1, 1} for w in weights(M, i)) for i in 1..depth(M))",
        ("-1, 1", "1"),
    ),
    (
        "lemma-3.11/iii",
        "The first layer of `M` at most doubles the maximum norm: no row has a 1-norm above 2.",
        "max(rowsums(M, 1)) <= 2",
        ("<=", "<"),
    ),
]:
    section.claim(id, statement, says=says, over=MAXIMA, full=HUGE, given=max_network, control=control)

for item, says, statement, control in [
    ("i", "The network (46) on `K` points has `d` inputs.", "inputs(Phi) == d", ("== d", "== K")),
    ("ii", "The network (46) has one output.", "outputs(Phi) == 1", ("== 1", "== K")),
    ("iii", "The hidden layers of the network (46).", "hidden(Phi) == ceil(lg(K)) + 1", ("ceil", "floor")),
    ("iv", "The first width of the network (46).", "width(Phi, 1) == 2*d*K", ("2*d*K", "2*K")),
    (
        "v",
        "The other widths of the network (46).",
        "all(width(Phi, i) <= 3*ceil(K/2^(i-1)) for i in 2..depth(Phi)+1)",
        ("2^(i-1)", "2^i"),
    ),
]:
    section.claim(
        f"lemma-3.12/{item}",
        statement,
        says=says,
        over=CONVOLUTIONS,
        full=MORE_CONVOLUTIONS,
        given=convolution,
        control=control,
    )
section.claim(
    "lemma-3.12/vi",
    "maxweight(Phi) <= max(1, L, norminf(p), 2*norminf(y))",
    says="The entries of the network (46) are bounded by the slope, the points `p` and the values `y`.",
    over=CONVOLUTIONS,
    full=MORE_CONVOLUTIONS,
    given=convolution,
    control=Control(
        "maxweight(Phi) < max(1, L, norminf(p), 2*norminf(y))",
        given=lambda p, y, L: {"Phi": rn.maximum_convolution(p, y, L)},
        over=[{"p": (0, 1), "y": (5, -5), "L": 1}],
        says="The bound is attained.",
    ),
)
section.claim(
    "lemma-3.12/vii",
    "x in R^d => Phi(x) == max(y[k] - L*norm1(x - p[k]) for k in 0..K-1)",
    says="The network (46) computes the maximum convolution.",
    over=CONVOLUTIONS,
    full=MORE_CONVOLUTIONS,
    given=convolution,
    control=("norm1", "norminf"),
    show=lambda: graph(convolution(2, 9)["Phi"], (-6, 6), title="Its linear regions for d = 2 and K = 9"),
)
section.assume(
    "lemma-3.12",
    "The network (46) computes the maximum convolution, with few layers and bounded entries.",
    why="It is checked above at many sizes.",
    statement="d int >= 1; L >= 0; K int >= 2; X in R^(K, d); y in R^K; Phi := maximum_convolution(X, y, L) => "
    "inputs(Phi) == d; outputs(Phi) == 1; hidden(Phi) == ceil(lg(K)) + 1; width(Phi, 1) == 2*d*K; "
    "all(width(Phi, i) <= 3*ceil(K/2^(i - 1)) for i in 2..inf); "
    "maxweight(Phi) <= max(1, L, max(norminf(X[k]) for k in 0..K-1), 2*norminf(y)); "
    "all(Phi(x) == max(y[k] - L*norm1(x - X[k]) for k in 0..K-1) for x in R^d)",
)
