"""Lemma B.2: large numbers from small weights."""

from relucheck import Section, diagram
from relucheck.papers.classification.appendix_b1_steps import elsewhere, place
from relucheck.papers.classification.networks import DOUBLING, TWICE
from relunet import dyadic

section = Section("Lemma B.2: powers of two", mark="derived")

EVERY = f"{DOUBLING}; M int >= 1; N := Times(M); C := Constant(M)"
ONE = "bias({0}, k)[i] == 0 and matrix({0}, k)[i, j] == 1"
ONES = f"all({ONE} for {place('{0}').replace(';', ' for')})"
CHAIN = f"all(outputs({{0}}(r)) == 1 and {{0}}(r + 1) == compose({TWICE}, {{0}}(r)) for r in 0..M-1)"

section.result("lemma-b.2", items=["value", "size", "factor", "constant"])
section.claim(
    "lemma-b.2/weights",
    f"{DOUBLING} => Times(M) == N; Constant(M) == C",
    says="The definitions have the weights of `doubling` and `power_of_two`.",
    over={"M": [1, 2, 3, 10]},
    given=lambda M: {"N": dyadic.doubling(M), "C": dyadic.power_of_two(M)},
    control=("Constant(M) ==", "Times(M + 1) =="),
)
section.claim(
    "lemma-b.2",
    f"{EVERY}; x >= 0 => N(x) == 2^M*x; C(x) == 2^M",
    says="Weights of size 1 give the factor `2^M`, and the constant `2^M`.",
    states="lemma-b.2/value",
    hints="""proof
    have ends: inputs(N) == 1; outputs(N) == 1
    have each: N(t) == 2^M*t for t in [0, inf)
    qed by only ends, each(x), each(1)
    """,
    control=("x >= 0", "x real"),
    show=lambda: diagram(dyadic.power_of_two(4), "The constant 16"),
)
section.claim(
    "lemma-b.2/size",
    f"{EVERY} => hidden(N) == M; nonzeros(N) == 4*M; hidden(C) == M + 1; nonzeros(C) == 4*M + 1",
    says="The networks for `2^M` have at most `M + 1` layers and `4*M + 1` entries.",
    hints="""proof
    have hidden(N) == M; nonzeros(N) == 4*M
    """,
    control=("== 4*M + 1", "<= 4*M"),
    mark="recalled",
)
section.claim(
    "lemma-b.2/step",
    f"P network; outputs(P) == 1; {ONES.format('P')}; N := compose({TWICE}, P); {place('N')} => {ONE.format('N')}",
    says="One more doubling keeps all weights 1 and all shifts 0.",
    hints=f"""proof
    have ones: {ONES.format("P")}
    case k < depth(P)
        qed by ones(k, i, j)
    have k <= depth(P) + 1
    case k <= depth(P)
        rewrite k == depth(P)
        have i <= 1
        use ones(depth(P), 0, j)
        case i < 1
            rewrite i == 0
        rewrite i == 1
    rewrite k == depth(P) + 1
    have i <= 0; j <= 1
    rewrite i == 0
    case j < 1
        rewrite j == 0
    rewrite j == 1
    """,
    example={"P": "affine([[1]])", "k": 1, "i": 0, "j": 0},
    control=("matrix(N, k)[i, j] == 1", "matrix(N, k)[i, j] == 2"),
)
section.claim(
    "lemma-b.2/steps",
    f"F network function; F(0) == affine([[1]]); M int >= 0; {CHAIN.format('F')}; N := F(M); {elsewhere(place('N'))} "
    f"=> {elsewhere(ONE.format('N'))}",
    says="So does any number of doublings.",
    hints=f"""proof
    have step: {CHAIN.format("F")}
    have each: {ONES.format("F(r)")} for r in 0..M
        induction before: r
            rewrite F(0) == affine([[1]])
            fix k in Z, i in Z, j in Z
            rewrite k == 1
            rewrite i == 0
            rewrite j == 0
        use own: step(r)
        fix k, i, j
        rewrite F(r + 1) == compose({TWICE}, F(r)) by own
        use lemma-b.2/step at P := F(r) by before, own
    qed by each(M, l, u, v)
    """,
    uses="lemma-b.2/step",
    example={"F": "x -> affine([[1]])", "M": 0, "l": 1, "u": 0, "v": 0},
    control=("[u, v] == 1", "[u, v] == 0"),
)
section.claim(
    "lemma-b.2/chain",
    f"{DOUBLING}; r int >= 0 => Times(0) == affine([[1]]); depth(Times(r)) == r + 1; inputs(Times(r)) == 1; "
    "outputs(Times(r)) == 1; Times(r + 1) == compose(Twice, Times(r))",
    says="The network for the factor is such a chain.",
    hints="proof",
    control=("== r + 1", "== r"),
)
section.claim(
    "lemma-b.2/factor",
    f"{EVERY}; {elsewhere(place('N'))} => {elsewhere(ONE.format('N'))}",
    says="The network for the factor has no shifts, and all its weights are 1.",
    hints=f"""proof
    have asked: l <= depth(N)
    have asked: u <= width(N, l) - 1
    have asked: v <= width(N, l - 1) - 1
    use ends: lemma-b.2/chain at r := M
    have chain: {CHAIN.format("Times")}
        fix r
        use own: lemma-b.2/chain
        qed by only own
    use own: lemma-b.2/steps at F(r) := Times(r) by only chain, ends, asked
    qed by only own, asked, ends
    """,
    uses=["lemma-b.2/chain", "lemma-b.2/steps"],
    example={"M": 1, "l": 1, "u": 0, "v": 0},
    control=("[u, v] == 1", "[u, v] == 0"),
    mark="recalled",
)
section.claim(
    "lemma-b.2/constant",
    f"{EVERY}; {place('C')} => matrix(C, k)[i, j] == ind(k > 1); bias(C, k)[i] == ind(k == 1)",
    says="The network for the constant puts one unit before it, with the weight 0 and the bias 1.",
    hints="""proof
    have inside: k <= depth(C)
    have inside: i <= width(C, k) - 1
    have inside: j <= width(C, k - 1) - 1
    use ends: lemma-b.2/chain at r := M
    case k <= 1
        rewrite k == 1 by only
        rewrite i == 0 by only inside, ends
        rewrite j == 0 by only inside, ends
        qed by only inside, ends
    case k <= 2
        rewrite k == 2 by only
        rewrite j == 0 by only inside, ends
        use ones: lemma-b.2/factor at l := 1; u := i; v := 0 by only inside, ends
        qed by only inside, ends, ones
    use ones: lemma-b.2/factor at l := k - 1; u := i; v := j by only inside, ends
    qed by only inside, ends, ones
    """,
    uses=["lemma-b.2/chain", "lemma-b.2/factor"],
    example={"M": 1, "k": 1, "i": 0, "j": 0},
    control=("ind(k == 1)", "0"),
    mark="recalled",
)
