"""Networks that carry their input along, and the sums, skip connections and maxout units that are built with them."""

from textwrap import dedent

from relucheck.library.lemma import Lemma

_TUNNEL = "D, n int >= 1; T := tunnel(D, n)"
_LONGER = "rewrite tunnel(D + 1, n) == compose(identity_net(n), tunnel(D, n)) by tunnel-next"

_TUNNELS = [
    Lemma(
        "identity-value",
        "The identity network after another one does not change its values.",
        "P network; n int >= 1; outputs(P) == n; x in R^inputs(P); i in 0..n-1 "
        "=> compose(identity_net(n), P)(x)[i] == P(x)[i]",
        "proof",
    ),
    Lemma(
        "tunnel-next",
        "A tunnel grows by one identity network.",
        f"{_TUNNEL}; outputs(T) == n => tunnel(D + 1, n) == compose(identity_net(n), T)",
        "proof",
    ),
    Lemma(
        "tunnel-shape",
        "A tunnel has the depth that is asked for, and n inputs and outputs.",
        f"{_TUNNEL} => depth(T) == D and inputs(T) == n and outputs(T) == n",
        """proof
        induction D
        use tunnel-next
        rewrite tunnel(D + 1, n) == compose(identity_net(n), T)
        """,
    ),
    *(
        Lemma(
            f"tunnel-{name}", f"The {name} of a tunnel.", f"{_TUNNEL} => {name}(T) == {size}", "proof\nuse tunnel-shape"
        )
        for name, size in (("depth", "D"), ("inputs", "n"), ("outputs", "n"))
    ),
    Lemma(
        "tunnel-widths",
        "A tunnel has two neurons in each hidden layer for each input.",
        f"{_TUNNEL} => all(width(T, k) == 2*n for k in 1..D-1)",
        f"""proof
        induction before: D
        {_LONGER}
        fix k
        case k < D
            qed by before(k)
        rewrite k == D
        """,
    ),
    Lemma(
        "tunnel-width",
        "The width of any layer of a tunnel.",
        f"{_TUNNEL}; k in 0..depth(T) => arch(T)[k] == n + n*ind(1 <= k)*ind(k < D)",
        """proof
        use tunnel-shape
        use hidden: tunnel-widths
        case k < 1
            rewrite k == 0
        case k < D
            qed by hidden(k)
        rewrite k == D
        """,
    ),
    Lemma(
        "tunnel-value",
        "A tunnel computes the identity.",
        f"{_TUNNEL}; x in R^n; i in 0..n-1 => T(x)[i] == x[i]",
        f"""proof
        induction D
        {_LONGER}
        use identity-value at P := T
        """,
        {"D": 1, "n": 1, "x": [0], "i": 0},
    ),
    Lemma(
        "tunnel-neurons",
        "The neurons of a tunnel.",
        f"{_TUNNEL} => neurons(T) == (2*D - 1)*n",
        f"proof\ninduction D\n{_LONGER}",
    ),
    Lemma(
        "tunnel-params",
        "The parameters of a tunnel.",
        f"{_TUNNEL} => params(T) == ifelse(D < 2, n*(n + 1), 2*n*(2*n + 1)*(D - 1) + n)",
        f"proof\ninduction D\n{_LONGER}\ncase D < 2",
    ),
]

_DEEPEST = "D := max(depth(P), depth(Q))"
_FANNED = f"P, Q network; inputs(P) == inputs(Q); {_DEEPEST}"
_ALIKE = f"{_FANNED}; outputs(P) == outputs(Q)"
_OUTPUT = "i in 0..outputs(C)-1"


def _carried(network: str) -> str:
    """The width of the layer k of a network that is carried on to the depth D."""
    return f"ifelse(k < depth({network}), width({network}, k), ifelse(k < D, 2, 1)*outputs({network}))"


_BOTH = f"{_carried('P')} + {_carried('Q')}"


def _sizes(name: str, noun: str, hypotheses: str, depth: str, width: str, cases: str) -> list[Lemma]:
    """The depth, the widths and the parameters of a network C. The steps `cases` tell its kinds of layers apart."""
    return [
        Lemma(f"{name}-depth", f"The depth of {noun}.", f"{hypotheses} => depth(C) == {depth}", "proof"),
        Lemma(
            f"{name}-width",
            f"The widths of {noun}.",
            f"{hypotheses}; k in 0..{depth} => width(C, k) == {width}",
            f"proof\nuse {name}-depth\n{dedent(cases)}",
        ),
        Lemma(
            f"{name}-params",
            f"The parameters of {noun}, layer by layer.",
            f"{hypotheses}; w(k) := {width} => params(C) == sum(w(k)*(w(k - 1) + 1) for k in 1..{depth})",
            f"""proof
            set N := C
            have depth(N) == {depth} by N
            have widths: width(N, k) == w(k) for k in 0..{depth}
                use {name}-depth
                use {name}-width
                rewrite N == C by N
            use params-of-widths at P := N; D := {depth} by widths
            rewrite C == N by N
            """,
        ),
    ]


_JOINED = [
    Lemma(
        "params-of-widths",
        "The widths of a network give the number of its parameters.",
        "P network; w function; D int == depth(P); all(width(P, k) == w(k) for k in 0..D) "
        "=> params(P) == sum(w(k)*(w(k - 1) + 1) for k in 1..D)",
        """proof
        have widths: width(P, k) == w(k) for k in 0..D
        have each: width(P, k)*(width(P, k - 1) + 1) == w(k)*(w(k - 1) + 1) for k in 1..D by widths(k), widths(k - 1)
        have sum(width(P, k)*(width(P, k - 1) + 1) for k in 1..D) == sum(w(k)*(w(k - 1) + 1) for k in 1..D) by each
        use params at a := 1; b := D
        rewrite depth(P) == D
        """,
    ),
    *_sizes(
        "scale",
        "a multiple of a network",
        "P network; c real; C := scale(c, P)",
        "depth(P)",
        "width(P, k)",
        "case k < depth(P)\nrewrite k == depth(P)",
    ),
    *_sizes(
        "deepen",
        "a network that is carried on",
        "P network; D int >= depth(P); C := deepen(P, D)",
        "D",
        _carried("P"),
        "case k < depth(P)\ncase k < D",
    ),
    *_sizes(
        "residual",
        "a residual block",
        "P network; inputs(P) == outputs(P); C := residual(P)",
        "depth(P)",
        "width(P, k) + 2*inputs(P)*ind(1 <= k)*ind(k < depth(P))",
        "case k < 1\n    rewrite k == 0\ncase k < depth(P)\nrewrite k == depth(P)",
    ),
    *_sizes(
        "stack",
        "two networks of any depths in parallel",
        f"P, Q network; {_DEEPEST}; C := stack(P, Q)",
        "D",
        _BOTH,
        "case k < D",
    ),
    *_sizes(
        "fan",
        "two networks on one input",
        f"{_FANNED}; C := fan(P, Q)",
        "D",
        f"ifelse(k < 1, inputs(P), {_BOTH})",
        "case k < 1\ncase k < D",
    ),
    *_sizes(
        "add",
        "a sum of two networks",
        f"{_ALIKE}; C := add(P, Q)",
        "D",
        f"ifelse(k < 1, inputs(P), ifelse(k < D, {_BOTH}, outputs(P)))",
        "case k < 1\ncase k < D",
    ),
    *_sizes(
        "maxout",
        "the maximum of two networks",
        f"{_ALIKE}; C := maxout(P, Q)",
        "D + 1",
        f"ifelse(k < 1, inputs(P), ifelse(k < D, {_BOTH}, ifelse(k <= D, 3, 1)*outputs(P)))",
        f"""
        set F := fan(P, Q)
        have depth(F) == D; outputs(F) == 2*outputs(P) by F
        have k > D or width(F, k) == ifelse(k < 1, inputs(P), {_BOTH})
            assume k <= D
            use fan-depth
            use fan-width
            rewrite F == fan(P, Q) by F
        rewrite fan(P, Q) == F by F
        case k < 1
        case k < D
        case k <= D
            rewrite k == D
        rewrite k == D + 1""",
    ),
    Lemma(
        "scale-value",
        "A multiple of a network computes that multiple of its function.",
        f"P network; c real; C := scale(c, P); x in R^inputs(P); {_OUTPUT} => C(x)[i] == c*P(x)[i]",
        "proof",
    ),
    Lemma(
        "deepen-value",
        "A network that is carried on keeps its function.",
        f"P network; D int >= depth(P); C := deepen(P, D); x in R^inputs(P); {_OUTPUT} => C(x)[i] == P(x)[i]",
        "proof",
    ),
    Lemma(
        "residual-value",
        "A residual block adds its input to the value of its network.",
        "P network; inputs(P) == outputs(P); C := residual(P); x in R^inputs(P); i in 0..outputs(P)-1 "
        "=> C(x)[i] == P(x)[i] + x[i]",
        "proof",
    ),
    Lemma(
        "stack-value",
        "Two networks of any depths in parallel act separately on their own inputs.",
        "P, Q network; C := stack(P, Q); m := outputs(P); n := inputs(P); x in R^(n + inputs(Q)); "
        "i in 0..m+outputs(Q)-1 "
        "=> C(x)[i] == ifelse(i < m, P(x[0..n-1])[i], Q([x[n + j] for j in 0..inputs(Q)-1])[i - m])",
        "proof\ncase i < m",
    ),
    Lemma(
        "fan-value",
        "Two networks on one input give their outputs one after the other.",
        f"{_FANNED}; C := fan(P, Q); m := outputs(P); x in R^inputs(P); i in 0..m+outputs(Q)-1 "
        f"=> C(x)[i] == ifelse(i < m, P(x)[i], Q(x)[i - m])",
        "proof\ncase i < m",
    ),
    Lemma(
        "add-value",
        "A sum of two networks computes the sum of their functions.",
        f"{_ALIKE}; C := add(P, Q); x in R^inputs(P); i in 0..outputs(P)-1 => C(x)[i] == P(x)[i] + Q(x)[i]",
        "proof",
    ),
    Lemma(
        "maxout-pairs",
        "The last layers of a maxout unit take the greater of each output in the first half and its match in the "
        "second.",
        "F network; m int >= 1; outputs(F) == 2*m; x in R^inputs(F); i in 0..m-1 "
        "=> compose(parallel(max_net(2) for t in 1..m), _paired(m), F)(x)[i] == max(F(x)[i], F(x)[m + i])",
        "proof",
    ),
    Lemma(
        "maxout-value",
        "A maxout unit computes the greater of the outputs of two networks, entry by entry.",
        f"{_ALIKE}; C := maxout(P, Q); x in R^inputs(P); i in 0..outputs(P)-1 => C(x)[i] == max(P(x)[i], Q(x)[i])",
        """proof
        have outputs(fan(P, Q)) == 2*outputs(P)
        use maxout-pairs at F := fan(P, Q); m := outputs(P)
        """,
    ),
]

LEMMAS = _TUNNELS + _JOINED
