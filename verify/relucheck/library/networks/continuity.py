"""A network with a continuous activation computes a continuous function."""

from relucheck.library.lemma import Lemma

CONTINUOUS = (
    "all(any(all(abs(s - t) > delta or abs(a(s) - a(t)) <= eta for s in R) for delta in (0, inf)) "
    "for t in R for eta in (0, inf))"
)
"""That the function a is continuous."""
_EXAMPLE = {"a": "t -> 0", "P": "affine([[1]])", "x": [0]}


def continuous_at(network: str) -> str:
    """That the network, with the activation a, moves by at most eps near the point x."""
    moved = f"norminf(realize({network}, a, y) - realize({network}, a, x))"
    return f"any(all(norminf(y - x) > delta or {moved} <= eps for y in R^inputs({network})) for delta in (0, inf))"


def _layer(k: str, eps: str) -> str:
    moved = f"norminf(preactivation(P, {k}, a, y) - preactivation(P, {k}, a, x))"
    return f"all(norminf(y - x) > delta or {moved} <= {eps} for y in R^inputs(P))"


LEMMAS = [
    Lemma(
        "small-product",
        "A factor that is small enough makes a product small.",
        "g >= 0; eps > 0; r <= eps/(g + 1) => g*r <= eps",
    ),
    Lemma(
        "continuous-at-several",
        "At finitely many points, one delta serves a continuous function for them all.",
        f"a, u function; {CONTINUOUS}; n int >= 0; eps > 0 "
        f"=> any(all(abs(s - u(j)) > delta or abs(a(s) - a(u(j))) <= eps for j in 0..n-1 for s in R) "
        f"for delta in (0, inf))",
        f"""proof
        have continuous: {CONTINUOUS}
        induction before: n
            take 1
        obtain earlier: all(abs(s - u(j)) > p or abs(a(s) - a(u(j))) <= eps for j in 0..n-1 for s in R)
                for p in (0, inf) by before
        obtain last: all(abs(s - u(n)) > q or abs(a(s) - a(u(n))) <= eps for s in R) for q in (0, inf)
                by continuous(u(n), eps)
        take min(p, q)
        fix j in 0..n; s in R
        case j < n
            qed by earlier(j, s)
        rewrite j == n
        qed by last(s)
        """,
        {"a": "t -> 0", "u": "t -> 0", "n": 1, "eps": 1},
    ),
    Lemma(
        "continuous-layers",
        "With a continuous activation, the values in each layer of a network depend continuously on its input.",
        f"a function; {CONTINUOUS}; P network; x in R^inputs(P); k in 1..depth(P) "
        f"=> all(any({_layer('k', 'eps')} for delta in (0, inf)) for eps in (0, inf))",
        f"""proof
        have continuous: {CONTINUOUS}
        let X(k, y) := preactivation(P, k, a, y); gain(k) := max(rowsums(P, k))
        induction before: k
            fix eps
            have 0 <= rowsums(P, 1)[0] <= gain(1)
            take eps/(gain(1) + 1)
            fix y in R^inputs(P)
            have rows: X(1, y)[i] == layer(P, 1, y)[i] and X(1, x)[i] == layer(P, 1, x)[i] for i in 0..width(P, 1)-1
                    by first-layer, first-layer at x := y
            use layer-rowsums at k := 1; u := y; v := x; p := X(1, y); q := X(1, x) by rows
            assume norminf(y - x) <= eps/(gain(1) + 1)
            use small-product at g := gain(1); r := norminf(y - x)
        fix eps
        have 0 <= rowsums(P, k + 1)[0] <= gain(k + 1)
        set small := eps/(gain(k + 1) + 1)
        have small > 0 by small
        use several: continuous-at-several at u(j) := X(k, x)[j]; n := width(P, k); eps := small by continuous
        obtain activated: all(abs(s - X(k, x)[j]) > p or abs(a(s) - a(X(k, x)[j])) <= small for j in 0..width(P, k)-1
                for s in R) for p in (0, inf) by several
        obtain earlier: {_layer("k", "p")} for delta in (0, inf) by before(p)
        take delta
        fix y in R^inputs(P)
        assume norminf(y - x) <= delta
        have moved: norminf(a(X(k, y)) - a(X(k, x))) <= small
            use earlier(y)
            have abs(a(X(k, y)[j]) - a(X(k, x)[j])) <= small for j in 0..width(P, k)-1
                have abs(X(k, y)[j] - X(k, x)[j]) <= norminf(X(k, y) - X(k, x))
                qed by activated(j, X(k, y)[j])
        have rows: X(k + 1, y)[i] == layer(P, k + 1, a(X(k, y)))[i] and X(k + 1, x)[i] == layer(P, k + 1, a(X(k, x)))[i]
                for i in 0..width(P, k + 1)-1 by next-layer at k := k + 1, next-layer at k := k + 1; x := y
        use stretch: layer-rowsums at k := k + 1; u := a(X(k, y)); v := a(X(k, x)); p := X(k + 1, y); q := X(k + 1, x)
                by rows
        use bound: small-product at g := gain(k + 1); r := norminf(a(X(k, y)) - a(X(k, x))) by moved, small
        qed by stretch, bound
        """,
        _EXAMPLE | {"k": 1},
    ),
    Lemma(
        "continuous-realization",
        "A network with a continuous activation computes a continuous function.",
        f"a function; {CONTINUOUS}; P network; x in R^inputs(P); eps > 0 => {continuous_at('P')}",
        """proof
        use last: continuous-layers at k := depth(P)
        qed by last(eps)
        """,
        _EXAMPLE | {"eps": 1},
    ),
]
