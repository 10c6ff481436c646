"""How far the values of any network move with its parameters."""

from relucheck.library.lemma import Lemma

_ROWS = "for k in 1..depth(P) for i in 0..width(P, k)-1"
_ENTRIES = f"{_ROWS} for j in 0..width(P, k - 1)-1"


def _close(first: str, second: str) -> str:
    return f"abs({first}) <= B and abs({second}) <= B and abs({first} - {second}) <= delta"


_NEAR = (
    "P, Q network; depth(Q) == depth(P); B >= 1; delta >= 0; W >= 1; "
    "all(width(Q, k) == width(P, k) and width(P, k) + 1 <= W for k in 0..depth(P)); "
    f"all({_close('bias(P, k)[i]', 'bias(Q, k)[i]')} {_ROWS}); "
    f"all({_close('matrix(P, k)[i, j]', 'matrix(Q, k)[i, j]')} {_ENTRIES})"
)

LEMMAS = [
    Lemma(
        "neuron-change",
        "How large the value of a neuron is, and how far it moves with its parameters and its inputs.",
        "p, q, u, v function; m, n int >= 0; m == n; n + 1 <= W; M >= 1; E >= 0; delta >= 0; "
        f"{_close('b', 'c')}; all({_close('p(j)', 'q(j)')} for j in 0..n-1); "
        "all(abs(u(j)) <= M and abs(u(j) - v(j)) <= E for j in 0..n-1); "
        "s == sum(p(j)*u(j) for j in 0..n-1) + b; t == sum(q(j)*v(j) for j in 0..m-1) + c "
        "=> abs(s) <= W*B*M; abs(s - t) <= W*(B*E + delta*M)",
        f"""proof
        have weights: {_close("p(j)", "q(j)")} for j in 0..n-1
        have values: abs(u(j)) <= M and abs(u(j) - v(j)) <= E for j in 0..n-1
        rewrite m == n
        have B >= 0
        have small: -B*M <= p(j)*u(j) <= B*M for j in 0..n-1 by only weights(j), values(j)
        have near: -(B*E + delta*M) <= p(j)*u(j) - q(j)*v(j) <= B*E + delta*M for j in 0..n-1
            use weights(j)
            use values(j)
            have -delta*M <= (p(j) - q(j))*u(j) <= delta*M
            have -B*E <= q(j)*(u(j) - v(j)) <= B*E
        have first: -n*B*M <= sum(p(j)*u(j) for j in 0..n-1) <= n*B*M by only small
        have second: -n*(B*E + delta*M) <= sum(p(j)*u(j) - q(j)*v(j) for j in 0..n-1) <= n*(B*E + delta*M) by only near
        have n*B*M + B <= W*B*M
        have n*(B*E + delta*M) + delta <= W*(B*E + delta*M)
        """,
    ),
    Lemma(
        "close-networks",
        "Two networks with one architecture and close parameters have close values in each layer.",
        f"{_NEAR}; c >= 1; x in [-c, c]^inputs(P); inputs(Q) == inputs(P); n in 1..depth(P) "
        f"=> all(abs(preactivation(P, n, x)[i]) <= c*W^n*B^n "
        "and abs(preactivation(P, n, x)[i] - preactivation(Q, n, x)[i]) <= c*n*W^n*B^(n - 1)*delta "
        "for i in 0..width(P, n)-1)",
        f"""proof
        have widths: width(Q, k) == width(P, k) and width(P, k) + 1 <= W for k in 0..depth(P)
        have biases: {_close("bias(P, k)[i]", "bias(Q, k)[i]")} {_ROWS}
        have weights: {_close("matrix(P, k)[i, j]", "matrix(Q, k)[i, j]")} {_ENTRIES}
        induction before: n
            use widths(0)
            use widths(1)
            fix i
            have row: {_close("matrix(P, 1)[i, j]", "matrix(Q, 1)[i, j]")} for j in 0..inputs(P)-1 by weights(1, i, j)
            use neuron-change at p(j) := matrix(P, 1)[i, j]; q(j) := matrix(Q, 1)[i, j]; u(j) := x[j]; v(j) := x[j];
                    m := inputs(Q); n := inputs(P); M := c; E := 0; b := bias(P, 1)[i]; c := bias(Q, 1)[i];
                    s := preactivation(P, 1, x)[i]; t := preactivation(Q, 1, x)[i]
                    by row, biases(1, i), first-layer-relu, first-layer-relu at P := Q
        use widths(n)
        use widths(n + 1)
        let M := c*W^n*B^n; E := c*n*W^n*B^(n - 1)*delta
        let u(j) := relu(preactivation(P, n, x)[j]); v(j) := relu(preactivation(Q, n, x)[j])
        have M >= 1; E >= 0 by only widths(0)
        have values: abs(u(j)) <= M and abs(u(j) - v(j)) <= E for j in 0..width(P, n)-1 by only before(j)
        fix i
        have row: {_close("matrix(P, n + 1)[i, j]", "matrix(Q, n + 1)[i, j]")} for j in 0..width(P, n)-1
                by weights(n + 1, i, j)
        use step: neuron-change at p(j) := matrix(P, n + 1)[i, j]; q(j) := matrix(Q, n + 1)[i, j]; m := width(Q, n);
                n := width(P, n); b := bias(P, n + 1)[i]; c := bias(Q, n + 1)[i]; s := preactivation(P, n + 1, x)[i];
                t := preactivation(Q, n + 1, x)[i] by row, values, biases(n + 1, i), next-layer-relu at k := n + 1,
                next-layer-relu at P := Q; k := n + 1
        qed by step
        """,
    ),
    Lemma(
        "lipschitz-parameters",
        "The outputs of a network are Lipschitz functions of its parameters. This is Corollary 2.37 of Beck, Jentzen "
        "and Kuckuck, arXiv 1910.00121.",
        "D int >= 1; l in Z^(D + 1); l >= 1; W >= max(l) + 1; P int == sum(l[t]*(l[t - 1] + 1) for t in 1..D); "
        "n int >= P; "
        "B >= 1; theta, phi in [-B, B]^n; c >= 1; x in [-c, c]^l[0]; i in 0..l[D]-1 "
        "=> abs(network(l, theta)(x)[i] - network(l, phi)(x)[i]) <= c*D*W^D*B^(D - 1)*max(abs(theta[j] - phi[j]) "
        "for j in 0..P-1)",
        f"""proof
        let F := network(l, theta); G := network(l, phi); before(k) := sum(l[t]*(l[t - 1] + 1) for t in 1..k-1)
        have l[1]*(l[0] + 1) >= 1
        have P >= 1 by layer-offset at k := 1; n := P
        set delta := max(abs(theta[j] - phi[j]) for j in 0..P-1)
        have close: {_close("theta[j]", "phi[j]")} for j in 0..P-1
            have abs(theta[j] - phi[j]) <= delta by delta
        have delta >= 0 by close(0)
        have offsets: before(k) in Z for k in 1..D
            have terms: l[t]*(l[t - 1] + 1) in Z for t in 1..k-1
                by place-whole at s := l[t]; i := l[t]; n := l[t - 1]; j := 0
            qed by terms, sum-whole at a(t) := l[t]*(l[t - 1] + 1); m := 1; n := k - 1
        have depth(F) == D by network-depth
        have depth(G) == D by network-depth at theta := phi
        have widths: width(F, k) == l[k] and width(G, k) == l[k] and l[k] + 1 <= W for k in 0..D
            have l[k] <= max(l)
            qed by network-width, network-width at theta := phi
        have biases: {_close("bias(F, k)[r]", "bias(G, k)[r]")} for k in 1..depth(F) for r in 0..width(F, k)-1
            use widths(k)
            use widths(k - 1)
            have l[k]*l[k - 1] >= 0
            use layer-offset at n := P
            use offsets(k)
            use place-whole at s := before(k); i := l[k]; n := l[k - 1]; j := r
            use close(before(k) + l[k]*l[k - 1] + r)
            qed by network-bias at i := r, network-bias at i := r; theta := phi
        have weights: {_close("matrix(F, k)[r, j]", "matrix(G, k)[r, j]")} for k in 1..depth(F)
                for r in 0..width(F, k)-1 for j in 0..width(F, k - 1)-1
            use widths(k)
            use widths(k - 1)
            have 0 <= r*l[k - 1] <= (l[k] - 1)*l[k - 1]
            use layer-offset at n := P
            use offsets(k)
            use place-whole at s := before(k); i := r; n := l[k - 1]
            use close(before(k) + r*l[k - 1] + j)
            qed by network-weight at i := r, network-weight at i := r; theta := phi
        have alike: width(G, k) == width(F, k) and width(F, k) + 1 <= W for k in 0..depth(F) by widths(k)
        use widths(0)
        use widths(D)
        use last: close-networks at P := F; Q := G; n := D by alike, biases, weights
        use last(i)
        rewrite depth(F) == D
        rewrite depth(G) == D
        rewrite max(abs(theta[j] - phi[j]) for j in 0..P-1) == delta by delta
        """,
        {"D": 1, "l": [1, 1], "W": 2, "P": 2, "n": 2, "B": 1, "theta": [1, 0], "phi": [0, 1], "c": 1, "x": [1], "i": 0},
    ),
]
