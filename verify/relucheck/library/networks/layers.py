"""Single layers of networks that are put together."""

from relucheck.library.lemma import Lemma
from relucheck.library.networks.notation import COMPOSED, PARALLEL, SAME_LAYER, same_layer


def _applied(network: str, k: str, u: str) -> str:
    return f"layer({network}, {k}, [{u} for j in 0..width({network}, {k} - 1)-1])"


LEMMAS = [
    Lemma(
        "compose-inner",
        "A composition begins with the layers of the inner network, but for its last.",
        f"{COMPOSED}; k in 1..D-1; k <= depth(C) => {same_layer('Q', 'k', 'k')}",
        """proof
        use compose-width
        use compose-width at k := k - 1
        have bias(C, k)[i] == bias(Q, k)[i] for i in 0..width(Q, k)-1 by compose-bias
        have matrix(C, k)[i, j] == matrix(Q, k)[i, j] for i in 0..width(Q, k)-1 for j in 0..width(Q, k - 1)-1
                by compose-weight
        """,
    ),
    Lemma(
        "compose-outer",
        "A composition ends with the layers of the outer network, but for its first.",
        f"{COMPOSED}; k in 2..depth(P); l in 1..depth(C); l == k + D - 1 => {same_layer('P', 'k', 'l')}",
        """proof
        use compose-width at k := l
        use compose-width at k := l - 1
        have width(C, l) == width(P, k)
        have width(C, l - 1) == width(P, k - 1)
        have bias(C, l)[i] == bias(P, k)[i] for i in 0..width(P, k)-1 by compose-bias at k := l
        have matrix(C, l)[i, j] == matrix(P, k)[i, j] for i in 0..width(P, k)-1 for j in 0..width(P, k - 1)-1
                by compose-weight at k := l
        """,
    ),
    Lemma(
        "same-layer-value",
        "Equal layers give equal values at equal vectors.",
        f"{SAME_LAYER}; u, v function; all(u(j) == v(j) for j in 0..width(P, k - 1)-1); i in 0..width(P, k)-1 "
        f"=> {_applied('C', 'l', 'u(j)')}[i] == {_applied('P', 'k', 'v(j)')}[i]",
        """proof
        have bias(C, l)[i] == bias(P, k)[i]
        use sum-same at a(j) := matrix(C, l)[i, j]*u(j); b(j) := matrix(P, k)[i, j]*v(j); m := width(C, l - 1);
                n := width(P, k - 1)
        """,
    ),
    Lemma(
        "compose-fused",
        "The new layer of a composition acts like the two layers that it replaces, one after the other.",
        f"{COMPOSED}; D <= depth(C); u, v, w function; all(u(j) == v(j) for j in 0..width(Q, D - 1)-1); "
        f"all(w(t) == {_applied('Q', 'D', 'v(j)')}[t] for t in 0..outputs(Q)-1); i in 0..width(P, 1)-1 "
        f"=> {_applied('C', 'D', 'u(j)')}[i] == {_applied('P', '1', 'w(j)')}[i]",
        """proof
        let m := outputs(Q); n := width(Q, D - 1)
        have same: u(j) == v(j) for j in 0..n-1
        have inner: w(t) == layer(Q, D, [v(j) for j in 0..n-1])[t] for t in 0..m-1
        use compose-width at k := D
        use compose-width at k := D - 1
        have width(C, D) == width(P, 1); width(C, D - 1) == n
        use shift: compose-bias at k := D
        have each: matrix(C, D)[i, j]*u(j) == sum(matrix(P, 1)[i, t]*matrix(Q, D)[t, j] for t in 0..m-1)*v(j)
                for j in 0..n-1
            by compose-weight at k := D, same(j)
        use left: sum-same at a(j) := matrix(C, D)[i, j]*u(j);
                b(j) := sum(matrix(P, 1)[i, t]*matrix(Q, D)[t, j] for t in 0..m-1)*v(j); m := width(C, D - 1) by each
        use right: affine-twice at p(t) := matrix(P, 1)[i, t]; q(t, j) := matrix(Q, D)[t, j]; b(t) := bias(Q, D)[t];
                r := inputs(P) by inner
        """,
    ),
    *(
        Lemma(
            f"parallel-{side}-layer",
            f"The {side} block of a layer of two networks in parallel acts on its own part of a vector.",
            f"{PARALLEL}; k in 1..depth(C); k <= depth({N}); u, v function; "
            f"all(u({s}j) == v(j) for j in 0..width({N}, k - 1)-1); "
            f"i in 0..width({N}, k)-1 => {_applied('C', 'k', 'u(j)')}[{r}i] == {_applied(N, 'k', 'v(j)')}[i]",
            f"""proof
            have same: u({s}j) == v(j) for j in 0..width({N}, k - 1)-1
            use parallel-width
            use parallel-width at k := k - 1
            have width(C, k) == width(P, k) + width(Q, k); width(C, k - 1) == width(P, k - 1) + width(Q, k - 1)
            have bias(C, k)[{r}i] == bias({N}, k)[i] by parallel-bias at i := {r}i
            have inside: matrix(C, k)[{r}i, {s}j]*u({s}j) == matrix({N}, k)[i, j]*v(j) for j in 0..width({N}, k - 1)-1
                by parallel-weight at i := {r}i; j := {s}j, same(j)
            have outside: matrix(C, k)[{r}i, j]*u(j) == 0 for j in {other} by parallel-weight at i := {r}i
            use sum-of-block at a(j) := matrix(C, k)[{r}i, j]*u(j); b(j) := matrix({N}, k)[i, j]*v(j);
                s := {s}0; m := width({N}, k - 1); n := width(C, k - 1) by inside, outside
            """,
        )
        for side, N, r, s, other in (
            ("first", "P", "", "", "width(P, k - 1)..width(C, k - 1)-1"),
            ("second", "Q", "width(P, k) + ", "width(P, k - 1) + ", "0..width(P, k - 1)-1"),
        )
    ),
]
