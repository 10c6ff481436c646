"""Networks that are put together in two ways, and are equal."""

from relucheck.library.lemma import Lemma

_THREE = (
    "P, Q, S network; inputs(P) == outputs(Q); inputs(Q) == outputs(S); "
    "A := compose(compose(P, Q), S); B := compose(P, compose(Q, S))"
)
_ROWS = "for k in 1..depth(A) for i in 0..width(A, k)-1"
_CASES = """
            case k < s
            case k > s + q - 1
            case q == 1
                {}
            case k == s
            case k == s + q - 1
"""

LEMMAS = [
    Lemma(
        "parameters-read",
        "A network is the one that its own architecture reads from its own vector of parameters.",
        "P network => network(arch(P), theta(P)) == P",
        """proof
        let A := network(arch(P), theta(P)); before(k) := sum(width(P, t)*(width(P, t - 1) + 1) for t in 1..k-1)
        have params(P) == before(depth(P) + 1) by params at a := 1; b := depth(P)
        have depth(A) == depth(P)
        have widths: width(A, k) == width(P, k) for k in 0..depth(A)
        have weights: matrix(A, k)[i, j] == matrix(P, k)[i, j] for k in 1..depth(A) for i in 0..width(A, k)-1
                for j in 0..width(A, k - 1)-1
            use widths(k)
            use widths(k - 1)
            use theta-weight at C := P
            rewrite params(P, 1, k - 1) == before(k) by params at a := 1; b := k - 1
        have biases: bias(A, k)[i] == bias(P, k)[i] for k in 1..depth(A) for i in 0..width(A, k)-1
            use widths(k)
            use theta-bias at C := P
            rewrite params(P, 1, k - 1) == before(k) by params at a := 1; b := k - 1
        use equal-networks at P := A; Q := P by widths, weights, biases
        """,
    ),
    Lemma(
        "compose-associative",
        "Composition is associative.",
        f"{_THREE} => A == B",
        f"""proof
        let s := depth(S); q := depth(Q)
        let F := compose(P, Q); G := compose(Q, S)
        have depth(F) == depth(P) + q - 1
        have depth(G) == q + s - 1
        have inputs(F) == outputs(S)
        have inputs(P) == outputs(G)
        have depth(A) == depth(P) + q + s - 2; depth(B) == depth(A)
        have widths: width(A, k) == width(B, k) for k in 0..depth(A)
            case k < s
            case k < s + q - 1
        have weights: matrix(A, k)[i, j] == matrix(B, k)[i, j] {_ROWS} for j in 0..width(A, k - 1)-1
            use widths(k)
            use widths(k - 1){_CASES.format("rewrite k == s")}
        have biases: bias(A, k)[i] == bias(B, k)[i] {_ROWS}
            use widths(k){_CASES.format("rewrite k == s")}
        use equal-networks at P := A; Q := B by widths, weights, biases
        """,
    ),
]
