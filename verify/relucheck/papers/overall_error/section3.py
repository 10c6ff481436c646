"""Section 3: networks for the 1-norm, the maximum and the maximum convolution, for every d and K.

The inductions are those of `library.networks`. A few instances hold the networks of `relunet` against the same claims.
"""

import random
from fractions import Fraction
from typing import Any

import relunet as rn
from relucheck import Control, Section, diagram, graph
from relucheck.library.networks.continuity import continuous_at
from relucheck.papers.overall_error import bounds
from relunet import ceil_log2, floor_root

section = Section("Section 3: norms, maxima and maximum convolutions")

NORM = "d int >= 1; N := norm1_net(d)"
MAXIMUM = "d int >= 2; M := max_net(d)"
PAIR = "from_layers(affine([[1, -1], [0, 1], [0, -1]], [0, 0, 0]), affine([[1, 1, -1]], [0]))"


def item(id: str, says: str, statement: str, control: tuple[str, str], *steps: str, **example: object) -> None:
    """A claim with a written proof, and an example at which its control fails."""
    section.claim(id, statement, says=says, hints="\n".join(["proof", *steps]), control=control, example=example)


def continuous(id: str, hypotheses: str, network: str, d: int) -> None:
    item(
        id,
        f"`{network}` computes a continuous function from `d` numbers to one.",
        f"{hypotheses}; a(t) := relu(t); x in R^d; eps > 0 "
        f"=> inputs({network}) == d; outputs({network}) == 1; {continuous_at(network)}",
        ("== d", "== d + 1"),
        f"have sizes: inputs({network}) == d; outputs({network}) == 1",
        f"use near: continuous-output at P := {network}",
        d=d,
        x=[0] * d,
        eps=1,
    )


def convolution(d: int, K: int) -> dict[str, Any]:
    """The network (46) on points, values and a slope that are drawn once for each size."""
    draw = random.Random(1000 * d + K).randint
    X = [[Fraction(draw(-60, 60), 12) for _ in range(d)] for _ in range(K)]
    y, L = [Fraction(draw(-35, 35), 7) for _ in range(K)], Fraction(draw(1, 36), 3)
    return {"Phi": rn.maximum_convolution(X, y, L), "X": X, "y": y, "L": L}


section.claim(
    "def-3.1",
    "d int >= 1; x in R^d => norminf(x) <= norm1(x) <= d*norminf(x)",
    says="The 1-norm and the maximum norm, which the paper uses, bound each other as they should.",
    control=("d*", "(d - 1/2)*"),
)
section.claim(
    "def-3.2",
    "x in R^d; y in R^(2*d) => N == norm1_net(d); "
    "layer(N, 1, x) == concat([[x[i], -x[i]] for i in 0..d-1]); layer(N, 2, y) == sum(y); N(x) == norm1(x)",
    says="The 1-norm network has the neurons `x[i]` and `-x[i]`, and adds them all.",
    over={"d": [1, 2, 5, 33]},
    given=lambda d: {"N": rn.norm1(d)},
    control=("[x[i], -x[i]]", "[-x[i], x[i]]"),
    instance_of=["prop-3.3/iii", "lemma-3.4"],
    show=lambda: diagram(rn.norm1(4), "The 1-norm network for d = 4"),
)

item(
    "prop-3.3/i",
    "The 1-norm network has `d` inputs, one hidden layer of `2*d` neurons, and one output.",
    f"{NORM} => depth(N) == 2; width(N, 0) == d; width(N, 1) == 2*d; width(N, 2) == 1",
    ("2*d", "d + 1"),
    "use norm1-net-shape",
    d=2,
)
continuous("prop-3.3/ii", NORM, "N", 2)
item(
    "prop-3.3/iii",
    "`N` computes the 1-norm.",
    f"{NORM}; x in R^d => N(x) == norm1(x)",
    ("norm1(x)", "abs(sum(x))"),
    "use norm1-net-value",
    d=2,
    x=[1, -1],
)

item(
    "lemma-3.4/i",
    "The `2*d` first biases of `N` are 0.",
    f"{NORM}; i in 0..2*d-1 => width(N, 1) == 2*d; bias(N, 1)[i] == 0",
    ("== 0", "> 0"),
    "use norm1-net-shape",
    "use norm1-net-first-layer at j := 0",
    d=1,
    i=0,
)
item(
    "lemma-3.4/ii",
    "The last bias of `N` is 0.",
    f"{NORM} => width(N, 2) == 1; bias(N, 2)[0] == 0",
    ("== 0", "!= 0"),
    "use norm1-net-shape",
    "use norm1-net-second-layer at j := 0",
    d=1,
)
item(
    "lemma-3.4/iii",
    "The first weights of `N` are -1, 0 or 1.",
    f"{NORM}; i in 0..2*d-1; j in 0..d-1 => matrix(N, 1)[i, j] in {{-1, 0, 1}}",
    ("-1, 0, 1", "0, 1"),
    "use norm1-net-first-layer",
    "case i == 2*j",
    "case i == 2*j + 1",
    d=1,
    i=1,
    j=0,
)
item(
    "lemma-3.4/iv",
    "The first matrix of `N` keeps the maximum norm.",
    f"{NORM}; x in R^d => norminf(matrix(N, 1) @ x) == norminf(x)",
    ("norminf(x)", "max(x)"),
    "have inputs(N) == d",
    "use norm1-net-keeps-norm",
    d=1,
    x=[-1],
)
item(
    "lemma-3.4/v",
    "The last weights of `N` are all 1.",
    f"{NORM}; j in 0..2*d-1 => matrix(N, 2)[0, j] == 1",
    ("== 1", "== 1 - j"),
    "use norm1-net-second-layer",
    d=1,
    j=1,
)

section.claim(
    "def-3.5",
    "I == identity_net(1); arch(I) == (1, 2, 1); theta(I) == (1, -1, 0, 0, 1, -1, 0)",
    says="The identity network has two neurons.",
    given={"I": rn.identity()},
    control=("1, -1, 0)", "1, 1, 0)"),
)
section.claim(
    "prop-3.6",
    "x real => identity_net(1)(x) == x",
    says="The identity network returns its input.",
    control=("== x", "== abs(x)"),
)

item(
    "lemma-3.7/i",
    "The halving recursion gives a network with `d` inputs.",
    f"{MAXIMUM} => inputs(M) == d",
    ("== d", "== 2*ceil(d/2)"),
    "use max-net-shape",
    d=3,
)
item(
    "lemma-3.7/ii",
    "The halving recursion gives a network with one output.",
    f"{MAXIMUM} => outputs(M) == 1",
    ("== 1", "> 1"),
    "use max-net-shape",
    d=2,
)
section.claim(
    "lemma-3.7/iii",
    f"max_net(2) == {PAIR}",
    says="The recursion starts from the network (35) for two numbers.",
    control=("1, 1, -1", "1, 1, 1"),
)
for number, says, size, halving, control in [
    (
        "iv",
        "For `2*d` inputs, `d` pairs are compared, and the network for `d` inputs follows.",
        "2*d",
        "parallel(max_net(2) for t in 1..d)",
        ("max_net(2*d)", "max_net(2*d - 1)"),
    ),
    (
        "v",
        "For `2*d - 1` inputs, the last one passes through the identity network.",
        "2*d - 1",
        "parallel(parallel(max_net(2) for t in 1..d-1), identity_net(1))",
        ("identity_net(1)", "norm1_net(1)"),
    ),
]:
    item(
        f"lemma-3.7/{number}",
        says,
        f"d int >= 2 => max_net({size}) == compose(max_net(d), {halving})",
        control,
        f"use same: max-net-{'even' if number == 'iv' else 'odd'}",
        d=2,
    )
EVEN = "F(2*n) == compose(F(n), parallel(max_net(2) for t in 1..n))"
ODD = "F(2*n - 1) == compose(F(n), parallel(parallel(max_net(2) for t in 1..n-1), identity_net(1)))"
section.claim(
    "lemma-3.7/uniqueness",
    f"F network function; d int >= 2; F(2) == max_net(2); all({EVEN} for n in 2..d-1); all({ODD} for n in 2..d-1) "
    "=> F(d) == max_net(d)",
    says="No other family `F` of networks satisfies the recursion.",
    hints=f"""proof
    have even: {EVEN} for n in 2..d-1
    have odd: {ODD} for n in 2..d-1
    have each: all(F(m) == max_net(m) for m in 2..r) for r in 2..d
        induction before: r
            fix m
            rewrite m == 2
        fix m
        case m <= r
            qed by only before(m)
        set n := ceil(m/2)
        have 2 <= n <= r; 2*n - 1 <= m <= 2*n by only n
        have half: F(n) == max_net(n) by only before(n)
        case m == 2*n
            use own: even(n)
            use same: max-net-even at d := n
            rewrite m == 2*n by only
            rewrite F(n) == max_net(n) by only half
            qed by only own, same
        use own: odd(n)
        use same: max-net-odd at d := n
        rewrite m == 2*n - 1 by only
        rewrite F(n) == max_net(n) by only half
        qed by only own, same
    qed by only each(d, d)
    """,
    control=("=> F(d) == max_net(d)", "=> F(d + 1) == max_net(d + 1)"),
    example={"d": 2, "F": f"x -> {PAIR}"},
)
section.claim(
    "def-3.8",
    "arch(M) == l; params(M) == P",
    says="The maximum networks have the architectures and parameter counts that were worked out separately.",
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
    given=lambda d: {"M": rn.maximum(d)},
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
    over={"k": [1, 2, 3, 63, 64, 1000], "d": [1, 2, 3, 10]},
    compute=lambda k, d: {
        "at": ceil_log2(2**k),
        "above": ceil_log2(2**k + 1),
        "root": floor_root(k**d, d),
        "below": floor_root(k**d - 1, d),
    },
    control=("above == k + 1", "above == k"),
)

item(
    "prop-3.10/i",
    "The maximum network has `ceil(lg(d))` hidden layers.",
    f"{MAXIMUM} => hidden(M) == ceil(lg(d))",
    ("ceil", "floor"),
    "use max-net-shape",
    d=3,
)
item(
    "prop-3.10/ii",
    "Its widths shrink by halves.",
    f"{MAXIMUM}; i int >= 1 => width(M, i) <= {bounds.PROP_3_10.total}",
    ("ceil(d/2^i)", "d/2^i"),
    "use max-net-width-bound",
    d=3,
    i=1,
)
continuous("prop-3.10/iii", MAXIMUM, "M", 2)
item(
    "prop-3.10/iv",
    "`M` computes the maximum.",
    f"{MAXIMUM}; x in R^d => M(x) == max(x)",
    ("max(x)", "norminf(x)"),
    "use max-net-value",
    d=2,
    x=[0, -1],
)

item(
    "lemma-3.11/i",
    "The biases of `M` are 0.",
    f"{MAXIMUM}; k in 1..depth(M); i in 0..width(M, k)-1 => bias(M, k)[i] == 0",
    ("== 0", "> 0"),
    "use max-net-bias",
    d=2,
    k=1,
    i=0,
)
item(
    "lemma-3.11/ii",
    "The weights of `M` are -1, 0 or 1.",
    f"{MAXIMUM}; k in 1..depth(M); i in 0..width(M, k)-1; j in 0..width(M, k - 1)-1 "
    "=> matrix(M, k)[i, j] in {-1, 0, 1}",
    ("-1, 0, 1", "0, 1"),
    "use max-net-entries",
    d=2,
    k=1,
    i=0,
    j=1,
)
item(
    "lemma-3.11/iii",
    "The first matrix of `M` at most doubles the maximum norm.",
    f"{MAXIMUM}; x in R^d; i in 0..width(M, 1)-1 => abs(sum(matrix(M, 1)[i, j]*x[j] for j in 0..d-1)) <= 2*norminf(x)",
    ("<=", "<"),
    "use max-net-row",
    i=0,
    d=2,
    x=[1, -1],
)
section.claim(
    "lemma-3.11/instances",
    "x in R^d => M == max_net(d); M(x) == max(x); hidden(M) == ceil(lg(d)); max(rowsums(M, 1)) <= 2; "
    "all(norminf(bias(M, k)) == 0 and all(w in {-1, 1} for w in weights(M, k)) for k in 1..depth(M))",
    says="The maximum networks of `relunet` are those of the statements, and have these properties.",
    over={"d": [2, 3, 5, 8, 33]},
    given=lambda d: {"M": rn.maximum(d)},
    control=("<= 2", "< 2"),
    instance_of=["prop-3.10/i", "prop-3.10/iv", "lemma-3.11"],
)

section.claim(
    "lemma-3.12",
    "d int >= 1; L >= 0; K int >= 2; X in R^(K, d); y in R^K; Phi := maximum_convolution(X, y, L) => "
    "inputs(Phi) == d; outputs(Phi) == 1; hidden(Phi) == ceil(lg(K)) + 1; width(Phi, 1) == 2*d*K; "
    "all(width(Phi, i) <= 3*ceil(K/2^(i - 1)) for i in 2..inf); "
    "maxweight(Phi) <= max(1, L, max(norminf(X[k]) for k in 0..K-1), 2*norminf(y)); "
    "all(Phi(x) == max(y[k] - L*norm1(x - X[k]) for k in 0..K-1) for x in R^d)",
    says="The network (46) computes the maximum convolution, with few layers and bounded entries.",
    hints="""proof
    let B := max(1, L, max(norminf(X[k]) for k in 0..K-1), 2*norminf(y))
    have 0 <= floor(d - 1) for k in 0..K-1
    have points: norminf(X[k]) <= B for k in 0..K-1
    have 1 <= B; L <= B; 2*norminf(y) <= B
    use entries: maximum-convolution-maxweight at B := B by points
    use sizes: maximum-convolution-shape
    use widths: maximum-convolution-widths
    use values: maximum-convolution-values
    """,
    control=("2*norminf(y)", "norminf(y)"),
    example={"d": 1, "L": 1, "K": 2, "X": [[0], [1]], "y": [5, -5]},
)
section.claim(
    "lemma-3.12/instances",
    "x in R^d => Phi == maximum_convolution(X, y, L); hidden(Phi) == ceil(lg(K)) + 1; width(Phi, 1) == 2*d*K; "
    "maxweight(Phi) <= max(1, L, norminf(X), 2*norminf(y)); Phi(x) == max(y[k] - L*norm1(x - X[k]) for k in 0..K-1)",
    says="The networks (46) of `relunet` are those of the statements, and have these properties.",
    over=[{"d": d, "K": K} for d, K in [(1, 2), (2, 9), (3, 8), (5, 3)]],
    given=convolution,
    control=("norm1", "norminf"),
    instance_of="lemma-3.12",
    show=lambda: graph(convolution(2, 9)["Phi"], (-6, 6), title="Its linear regions for d = 2 and K = 9"),
)
