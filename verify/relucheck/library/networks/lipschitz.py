"""How far the values of any network move with its input."""

from relucheck.library.lemma import Lemma

_INPUTS = "P network; x, y in R^inputs(P)"
_SLOPE = "a function; L > 0; all(abs(a(s) - a(t)) <= L*abs(s - t) for s in R for t in R)"
_LAYER = (
    "P network; k in 1..depth(P); u, v in R^width(P, k - 1); p, q in R^width(P, k); "
    "all(p[i] == layer(P, k, u)[i] and q[i] == layer(P, k, v)[i] for i in 0..width(P, k)-1)"
)


def _by_layers(name: str, norm: str, gain: str, words: str, sign: str) -> list[Lemma]:
    """The bounds in a norm, in which the layer k stretches distances by at most `gain`.

    The step `sign` shows that this is not negative.
    """
    product = f"prod({gain} for k in 1..depth(P))"
    return [
        Lemma(
            f"lipschitz-{name}-activated",
            f"The product of the layers' {words}, with the activation's Lipschitz constant between each two, is a "
            f"Lipschitz constant of a network.",
            f"{_SLOPE}; {_INPUTS} "
            f"=> {norm}(realize(P, a, x) - realize(P, a, y)) <= L^(depth(P) - 1)*{product}*{norm}(x - y)",
            f"""proof
            have slope: all(abs(a(s) - a(t)) <= L*abs(s - t) for s in R for t in R)
            let X(k) := preactivation(P, k, a, x); Y(k) := preactivation(P, k, a, y); gain(k) := {gain}
            have first: 0 <= gain(1) and {norm}(X(1) - Y(1)) <= gain(1)*{norm}(x - y)
                have X(1)[i] == layer(P, 1, x)[i] and Y(1)[i] == layer(P, 1, y)[i] for i in 0..width(P, 1)-1
                        by first-layer, first-layer at x := y
                use layer-{name} at k := 1; u := x; v := y; p := X(1); q := Y(1)
            have later: 0 <= gain(k) and {norm}(X(k) - Y(k)) <= gain(k)*L*{norm}(X(k - 1) - Y(k - 1))
                    for k in 2..depth(P)
                have rows: X(k)[i] == layer(P, k, a(X(k - 1)))[i] and Y(k)[i] == layer(P, k, a(Y(k - 1)))[i]
                        for i in 0..width(P, k)-1 by next-layer, next-layer at x := y
                use layer-{name} at u := a(X(k - 1)); v := a(Y(k - 1)); p := X(k); q := Y(k) by rows
                use activation-{norm} at u := X(k - 1); v := Y(k - 1) by slope
            have gains: 0 <= gain(k) for k in 1..depth(P)
                case k == 1
                    rewrite k == 1
                    qed by first
                qed by later(k)
            use stretched at f(k) := {norm}(X(k) - Y(k)); q(k) := gain(k); r := {norm}(x - y); n := depth(P)
                    by first, later
            """,
        ),
        Lemma(
            f"lipschitz-{name}",
            f"The product of the layers' {words} is a Lipschitz constant of a ReLU network.",
            f"{_INPUTS} => {norm}(P(x) - P(y)) <= {product}*{norm}(x - y)",
            f"""proof
            let a(t) := relu(t)
            have each: P(x)[i] - P(y)[i] == realize(P, a, x)[i] - realize(P, a, y)[i] for i in 0..outputs(P)-1
                    by relu-activation at k := depth(P), relu-activation at k := depth(P); x := y
            have {norm}(P(x) - P(y)) == {norm}(realize(P, a, x) - realize(P, a, y)) by each
            use lipschitz-{name}-activated at L := 1
            """,
        ),
        Lemma(
            f"lipschitz-{name}-bound",
            f"If the layers' {words} are at most c, then a ReLU network has the Lipschitz constant c^depth.",
            f"{_INPUTS}; c > 0; all({gain} <= c for k in 1..depth(P)) "
            f"=> {norm}(P(x) - P(y)) <= c^depth(P)*{norm}(x - y)",
            f"""proof
            have bounds: {gain} <= c for k in 1..depth(P)
            have each: 0 <= {gain} <= c for k in 1..depth(P)
                {sign}
                qed by bounds(k)
            use product-order at a(k) := {gain}; b(k) := c; m := 1; n := depth(P) by each
            have {product} <= c^depth(P)
            have 0 <= {norm}(x - y)
            use lipschitz-{name}
            """,
        ),
    ]


LEMMAS = [
    Lemma(
        "stretched",
        "A distance that each step stretches by some factor is stretched by their product.",
        "f, q function; n int >= 1; L > 0; r real; f(1) <= q(1)*r; all(0 <= q(k) and f(k) <= q(k)*L*f(k - 1) "
        "for k in 2..n) "
        "=> f(n) <= L^(n - 1)*prod(q(k) for k in 1..n)*r",
        """proof
        have steps: 0 <= q(k) and f(k) <= q(k)*L*f(k - 1) for k in 2..n
        induction n
        use steps(n + 1)
        """,
    ),
    *(
        Lemma(
            f"activation-{norm}",
            f"A Lipschitz function that acts entry by entry keeps its constant in the {words}.",
            f"{_SLOPE}; d int >= 1; u, v in R^d => {norm}(a(u) - a(v)) <= L*{norm}(u - v)",
        )
        for norm, words in (("norminf", "maximum norm"), ("norm2", "Euclidean norm"))
    ),
    Lemma(
        "layer-rowsums",
        "In the maximum norm, a layer stretches distances by at most its greatest row sum.",
        f"{_LAYER} => 0 <= max(rowsums(P, k)); norminf(p - q) <= max(rowsums(P, k))*norminf(u - v)",
        """proof
        have rows: p[i] == layer(P, k, u)[i] and q[i] == layer(P, k, v)[i] for i in 0..width(P, k)-1
        have 0 <= rowsums(P, k)[0] <= max(rowsums(P, k))
        have 0 <= norminf(u - v)
        have each: abs(p[i] - q[i]) <= max(rowsums(P, k))*norminf(u - v) for i in 0..width(P, k)-1
            have p[i] - q[i] == sum(matrix(P, k)[i, j]*(u[j] - v[j]) for j in 0..width(P, k - 1)-1) by rows(i)
            have rowsums(P, k)[i] <= max(rowsums(P, k))
            use hoelder-largest at a(j) := matrix(P, k)[i, j]; b(j) := u[j] - v[j]; m := 0; n := width(P, k - 1) - 1;
                    M := norminf(u - v)
        """,
    ),
    Lemma(
        "layer-opnorm",
        "In the Euclidean norm, a layer stretches distances by at most the operator norm of its matrix.",
        f"{_LAYER} => 0 <= opnorm(matrix(P, k)); norm2(p - q) <= opnorm(matrix(P, k))*norm2(u - v)",
        """proof
        have rows: p[i] == layer(P, k, u)[i] and q[i] == layer(P, k, v)[i] for i in 0..width(P, k)-1
        have each: p[i] - q[i] == (matrix(P, k) @ (u - v))[i] for i in 0..width(P, k)-1 by rows(i)
        have sum((p[i] - q[i])^2 for i in 0..width(P, k)-1) == sum((matrix(P, k) @ (u - v))[i]^2
                for i in 0..width(P, k)-1) by each
        use opnorm-sign at W := matrix(P, k)
        use opnorm at W := matrix(P, k); x := u - v
        """,
    ),
    *_by_layers(
        "rowsums",
        "norminf",
        "max(rowsums(P, k))",
        "greatest row sums",
        "have 0 <= rowsums(P, k)[0] <= max(rowsums(P, k))",
    ),
    *_by_layers("opnorm", "norm2", "opnorm(matrix(P, k))", "operator norms", "use opnorm-sign at W := matrix(P, k)"),
    Lemma(
        "lipschitz-width",
        "A ReLU network whose widths are at most W, and whose parameters are at most B in size, has the Lipschitz "
        "constant (W*B)^depth.",
        f"{_INPUTS}; W real; all(width(P, k) <= W for k in 0..depth(P)-1); B > 0; maxweight(P) <= B "
        "=> norminf(P(x) - P(y)) <= (W*B)^depth(P)*norminf(x - y)",
        """proof
        have widths: width(P, k) <= W for k in 0..depth(P)-1
        have W >= 1 by widths(0)
        have each: 0 <= max(rowsums(P, k)) <= W*B for k in 1..depth(P)
            have 0 <= rowsums(P, k)[0] <= max(rowsums(P, k))
            have rows: rowsums(P, k)[i] <= W*B for i in 0..width(P, k)-1
                have abs(matrix(P, k)[i, j]) <= B for j in 0..width(P, k - 1)-1 by weight-bound at C := P
                have rowsums(P, k)[i] <= width(P, k - 1)*B
                qed by widths(k - 1)
            have max(rowsums(P, k)) <= W*B by rows
        use product-order at a(k) := max(rowsums(P, k)); b(k) := W*B; m := 1; n := depth(P) by each
        have prod(max(rowsums(P, k)) for k in 1..depth(P)) <= (W*B)^depth(P)
        have 0 <= norminf(x - y)
        use lipschitz-rowsums
        """,
    ),
]
