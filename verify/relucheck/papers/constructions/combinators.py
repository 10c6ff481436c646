"""Any networks of unequal depth, put together. The proofs are the library's."""

import relunet as rn
from relucheck import Section

section = Section("Tunnels, stacks, sums and multiples")

TUNNEL = "D, n int >= 1; T := tunnel(D, n)"
PAIR = "P, Q network; D := max(depth(P), depth(Q))"
SHARED = f"{PAIR}; inputs(P) == inputs(Q)"
SUMMED = f"{SHARED}; outputs(P) == outputs(Q)"
WIDTH = "w(N) := ifelse(k < depth(N), width(N, k), ifelse(k < D, 2, 1)*outputs(N))"
DOUBLED = """use shape
        obtain 2*u <= i < 2*u + 2 for u in 0..n-1 by division at m := 2
        have same: abs({}) == abs({})
            rewrite N == C by only N
            case i <= 2*u
                rewrite i == 2*u
            rewrite i == 2*u + 1"""
"""Each row of the last layer of P stands twice in the new layer, once with each sign."""
EXAMPLE = {"P": "affine([[-2]], [1])", "Q": "relu_net(1)"}

section.claim(
    "combinators/weights",
    "tunnel(D, 2) == T; deepen(Q, D) == Deep; stack(P, Q) == Stack; fan(P, Q) == Fan; "
    "add(P, Q) == Sum; scale(7/3, P) == Multiple",
    says="The constructions of the statement language have the weights that `relunet` builds.",
    over={"s": [1, 2, 4], "D": [3, 5]},
    given=lambda s, D: {
        "P": (P := rn.sawtooth(s)),
        "Q": (Q := rn.squaring(2)),
        "T": rn.tunnel(D, 2),
        "Deep": rn.deepen(Q, D),
        "Stack": rn.stack(P, Q),
        "Fan": rn.fan(P, Q),
        "Sum": P + Q,
        "Multiple": rn.scale("7/3", P),
    },
    control=("fan(P, Q)", "fan(Q, P)"),
)
section.claim(
    "tunnel/size",
    f"{TUNNEL} => depth(T) == D; all(width(T, k) == 2*n for k in 1..D-1)",
    says="A tunnel has two neurons for each coordinate in each hidden layer.",
    hints="proof\nuse tunnel-shape\nuse tunnel-widths",
    control=("2*n", "n"),
)
section.claim(
    "tunnel/step",
    "n int >= 1; P network; outputs(P) == n; M >= 1; maxweight(P) <= M; C := compose(identity_net(n), P) "
    "=> 1 <= maxweight(C) <= M",
    says="An identity layer after a network brings no parameter of size above 1.",
    hints=f"""proof
    let D := depth(P)
    set N := C
    have shape: depth(N) == D + 1; width(N, D) == 2*n; width(N, D - 1) == width(P, D - 1)
        rewrite N == C by only N
    have biases: abs(bias(N, D)[i]) <= M for i in 0..width(N, D)-1
        {DOUBLED.format("bias(N, D)[i]", "bias(P, D)[u]")}
        qed by same, bias-bound at C := P; k := D; i := u
    have weights: abs(matrix(N, D)[i, j]) <= M for i in 0..width(N, D)-1 for j in 0..width(N, D - 1)-1
        {DOUBLED.format("matrix(N, D)[i, j]", "matrix(P, D)[u, j]")}
        qed by same, weight-bound at C := P; k := D; i := u
    use middle: maxweight-entries at P := N; k := D by biases, weights, shape
    have last: maxweight(identity_net(n), 2, 2) == 1
    use first: maxweight-part at a := 1; b := D - 1
    have whole: maxweight(N) == max(maxweight(P, 1, D - 1), maxweight(N, D), 1)
        rewrite N == C by only N
        have depth(C) == D + 1
        use compose-maxweight at P := identity_net(n); Q := P; a := 1; b := depth(C)
    rewrite C == N by only N
    qed by whole, first, middle, shape
    """,
    example={"n": 1, "P": "affine([[2]])", "M": 2},
    control=("maxweight(P) <= M", "maxweight(P) <= 2*M"),
)
section.claim(
    "tunnel/weight",
    f"{TUNNEL} => maxweight(T) == 1",
    says="So the greatest weight of a tunnel is 1.",
    hints="""proof
    induction D
    use tunnel-shape
    use tunnel-shape at D := D + 1
    rewrite tunnel(D + 1, n) == compose(identity_net(n), T) by tunnel-next
    use tunnel/step at P := T; M := 1
    """,
    uses="tunnel/step",
    control=("== 1", "== n"),
)
section.claim(
    "tunnel/value",
    f"{TUNNEL}; x in R^n; i in 0..n-1 => T(x)[i] == x[i]",
    says="A tunnel computes the identity.",
    hints="proof\nuse tunnel-value",
    example={"D": 1, "n": 1, "x": [-1], "i": 0},
    control=("== x[i]", "== relu(x[i])"),
)
for name, call, hypotheses, width in [
    ("stack", "stack", PAIR, "w(P) + w(Q)"),
    ("fan", "fan", SHARED, "ifelse(k < 1, inputs(P), w(P) + w(Q))"),
    ("sum", "add", SUMMED, "ifelse(k < 1, inputs(P), ifelse(k < D, w(P) + w(Q), outputs(P)))"),
]:
    section.claim(
        f"{name}/size",
        f"{hypotheses}; C := {call}(P, Q); k in 0..D; {WIDTH} => depth(C) == D; width(C, k) == {width}",
        says=f"A {name} is as deep as its deepest part. The widths add up, with a tunnel after the shallower one.",
        hints=f"proof\nuse {call}-depth\nuse {call}-width",
        example=EXAMPLE | {"k": 1},
        control=("k < D, 2, 1", "k < D, 1, 1"),
    )
for id, says, statement, lemmas, example, control in [
    (
        "deepen",
        "Deepening keeps the function.",
        "P network; D int >= depth(P); C := deepen(P, D); x in R^inputs(P); i in 0..outputs(C)-1 "
        "=> depth(C) == D; C(x)[i] == P(x)[i]",
        ["deepen-depth", "deepen-value"],
        {"D": 2, "x": [1], "i": 0},
        ("== P(x)[i]", "== relu(P(x)[i])"),
    ),
    (
        "stack/value",
        "Each part of a stack has its own input.",
        "P, Q network; m := outputs(P); n := inputs(P); x in R^(n + inputs(Q)); i in 0..m+outputs(Q)-1 "
        "=> stack(P, Q)(x)[i] == ifelse(i < m, P(x[0..n-1])[i], Q([x[n + j] for j in 0..inputs(Q)-1])[i - m])",
        ["stack-value"],
        {"x": [1, 2], "i": 1},
        ("x[n + j]", "x[j]"),
    ),
    (
        "fan/value",
        "The parts of a fan share one input.",
        f"{SHARED}; m := outputs(P); x in R^inputs(P); i in 0..m+outputs(Q)-1 "
        "=> fan(P, Q)(x)[i] == ifelse(i < m, P(x)[i], Q(x)[i - m])",
        ["fan-value"],
        {"x": [1], "i": 1},
        ("Q(x)", "Q(-x)"),
    ),
    (
        "sum/value",
        "A sum adds the outputs of its parts.",
        f"{SUMMED}; x in R^inputs(P); i in 0..outputs(P)-1 => add(P, Q)(x)[i] == P(x)[i] + Q(x)[i]",
        ["add-value"],
        {"x": [1], "i": 0},
        ("+ Q(x)", "- Q(x)"),
    ),
    (
        "multiple",
        "A multiple has the same architecture.",
        "P network; c real; C := scale(c, P); k in 0..depth(P); x in R^inputs(P); i in 0..outputs(C)-1 "
        "=> depth(C) == depth(P); width(C, k) == width(P, k); C(x)[i] == c*P(x)[i]",
        ["scale-depth", "scale-width", "scale-value"],
        {"c": 2, "k": 0, "x": [1], "i": 0},
        ("c*P(x)", "P(c*x)"),
    ),
]:
    proof = "\nuse ".join(["proof", *lemmas])
    section.claim(id, statement, says=says, hints=proof, example=EXAMPLE | example, control=control)
