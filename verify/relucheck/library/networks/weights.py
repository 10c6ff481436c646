"""The greatest size of a parameter, in some layers and in networks that are put together."""

from relucheck.library.lemma import Lemma
from relucheck.library.networks.notation import COMPOSED, FAMILY, LAYERS, PARALLEL, RANGED, ROW, SAME_LAYER, by_members

_LARGEST = "max(max(abs(matrix({0}, {1}))), norminf(bias({0}, {1})))"

LEMMAS = [
    Lemma(
        "maxweight-layer",
        "The greatest size of a parameter of one layer is that of a weight or of a bias.",
        f"P network; k in 1..depth(P) => 0 <= maxweight(P, k) == {_LARGEST.format('P', 'k')}",
        """proof
        have 0 <= abs(bias(P, k)[0]) <= norminf(bias(P, k))
        use maxweight at a := k; b := k
        """,
    ),
    Lemma(
        "maxweight-by-layers",
        "The greatest size of a parameter of some layers is the greatest of those of each layer.",
        f"{LAYERS}; a <= b => maxweight(P, a, b) == max(maxweight(P, k) for k in a..b)",
        f"""proof
        have each: maxweight(P, k) == {_LARGEST.format("P", "k")} for k in a..b by maxweight at a := k; b := k
        have max(maxweight(P, k) for k in a..b) == max({_LARGEST.format("P", "k")} for k in a..b) by each
        use maxweight
        """,
    ),
    Lemma(
        "maxweight-above",
        "No layer has a parameter of greater size than a range of layers that it belongs to.",
        f"{LAYERS}; k in a..b => 0 <= maxweight(P, k) <= maxweight(P, a, b)",
        """proof
        have maxweight(P, k) <= max(maxweight(P, l) for l in a..b)
        use maxweight-by-layers
        have 0 <= maxweight(P, k) by maxweight-layer
        """,
    ),
    Lemma(
        "maxweight-below",
        "A bound on the parameters of each layer is one on those of all the layers.",
        f"{LAYERS}; M >= 0; all(maxweight(P, k) <= M for k in a..b) => 0 <= maxweight(P, a, b) <= M",
        """proof
        case b < a
            use maxweight
        have max(maxweight(P, k) for k in a..b) <= M
        use maxweight-by-layers
        use maxweight-above at k := a
        """,
    ),
    Lemma(
        "maxweight-part",
        "No parameter of some layers is of greater size than the greatest of the whole network.",
        f"{LAYERS} => 0 <= maxweight(P, a, b) <= maxweight(P)",
        """proof
        use maxweight-above at a := 1; b := depth(P); k := 1
        have each: maxweight(P, k) <= maxweight(P) for k in a..b by maxweight-above at a := 1; b := depth(P)
        use maxweight-below at M := maxweight(P) by each
        """,
    ),
    Lemma(
        "weight-bound",
        "A weight is at most as large as the greatest parameter of its layer, and of its network.",
        f"C network; {ROW}; j in 0..width(C, k - 1)-1 => abs(matrix(C, k)[i, j]) <= maxweight(C, k) <= maxweight(C)",
        """proof
        have abs(matrix(C, k)[i, j]) <= max(abs(matrix(C, k)))
        use maxweight-layer at P := C
        use maxweight-above at P := C; a := 1; b := depth(C)
        """,
    ),
    Lemma(
        "bias-bound",
        "A bias is at most as large as the greatest parameter of its layer, and of its network.",
        f"C network; {ROW} => abs(bias(C, k)[i]) <= maxweight(C, k) <= maxweight(C)",
        """proof
        have abs(bias(C, k)[i]) <= norminf(bias(C, k))
        use maxweight-layer at P := C
        use maxweight-above at P := C; a := 1; b := depth(C)
        """,
    ),
    Lemma(
        "maxweight-entries",
        "A bound on each weight and each bias of a layer is one on the greatest of them.",
        "P network; k in 1..depth(P); M real; all(abs(bias(P, k)[i]) <= M for i in 0..width(P, k)-1); "
        "all(abs(matrix(P, k)[i, j]) <= M for i in 0..width(P, k)-1 for j in 0..width(P, k - 1)-1) "
        "=> maxweight(P, k) <= M",
        """proof
        have norminf(bias(P, k)) <= M
        have max(abs(matrix(P, k))) <= M
        use maxweight-layer
        """,
    ),
    Lemma(
        "same-layer-maxweight",
        "Equal layers have the same greatest parameter.",
        f"{SAME_LAYER} => maxweight(C, l) == maxweight(P, k)",
        """proof
        use maxweight-layer
        use maxweight-layer at P := C; k := l
        rewrite width(C, l) == width(P, k)
        rewrite width(C, l - 1) == width(P, k - 1)
        """,
    ),
    Lemma(
        "compose-maxweight-layer",
        "Each layer of a composition but the new one has the greatest parameter of the layer that it comes from.",
        f"{COMPOSED}; k in 1..depth(C) => maxweight(C, k) "
        "== ifelse(k < D, maxweight(Q, k), ifelse(k > D, maxweight(P, k - D + 1), "
        "max(max(abs(matrix(C, k))), norminf(bias(C, k)))))",
        """proof
        use compose-depth
        case k < D
            use compose-inner
            use same-layer-maxweight at P := Q; l := k
        case k > D
            use compose-outer at k := k - D + 1; l := k
            use same-layer-maxweight at k := k - D + 1; l := k
        use maxweight-layer at P := C
        """,
    ),
    Lemma(
        "maxweight-shifted",
        "If layers of two networks have the same greatest parameters, one by one, then so have their ranges.",
        f"{LAYERS}; C network; s int; c int >= 1; d int <= depth(C); c == a + s; d == b + s; "
        "all(maxweight(C, k + s) == maxweight(P, k) for k in a..b) => maxweight(C, c, d) == maxweight(P, a, b)",
        """proof
        have same: maxweight(C, k + s) == maxweight(P, k) for k in a..b
        use maxweight-part
        use maxweight-part at P := C; a := c; b := d
        have maxweight(C, c, d) <= maxweight(P, a, b)
            have maxweight(C, k) <= maxweight(P, a, b) for k in c..d by same(k - s), maxweight-above at k := k - s
            use maxweight-below at P := C; a := c; b := d; M := maxweight(P, a, b)
        have maxweight(P, k) <= maxweight(C, c, d) for k in a..b
                by same(k), maxweight-above at P := C; a := c; b := d; k := k + s
        use maxweight-below at M := maxweight(C, c, d)
        """,
    ),
    Lemma(
        "maxweight-within",
        "Fewer layers have no greater parameter.",
        f"{LAYERS}; c int >= a; d int <= b; c >= 1; d <= depth(P) => 0 <= maxweight(P, c, d) <= maxweight(P, a, b)",
        """proof
        use maxweight-part
        have maxweight(P, k) <= maxweight(P, a, b) for k in c..d by maxweight-above
        use maxweight-below at a := c; b := d; M := maxweight(P, a, b)
        """,
    ),
    Lemma(
        "maxweight-in-three",
        "The greatest parameter of some layers lies before a given layer, in it, or after it.",
        f"{LAYERS}; c in 1..depth(P) => maxweight(P, a, b) == max(maxweight(P, a, min(b, c - 1)), "
        "ifelse(a <= c, ifelse(c <= b, maxweight(P, c), 0), 0), maxweight(P, max(a, c + 1), b))",
        """proof
        let A := maxweight(P, a, min(b, c - 1)); B := maxweight(P, max(a, c + 1), b)
        set m := ifelse(a <= c, ifelse(c <= b, maxweight(P, c), 0), 0)
        use maxweight-within at c := a; d := min(b, c - 1)
        use maxweight-within at c := max(a, c + 1); d := b
        have m <= maxweight(P, a, b)
            case a <= c and c <= b
                qed by m, maxweight-above at k := c
            qed by m
        have each: maxweight(P, k) <= max(A, m, B) for k in a..b
            case k < c
                use maxweight-above at b := min(b, c - 1)
            case k > c
                use maxweight-above at a := max(a, c + 1)
            have maxweight(P, c) == m by m
            rewrite k == c
        use maxweight-below at M := max(A, m, B) by each
        have maxweight(P, a, b) == max(A, m, B)
        """,
    ),
    Lemma(
        "compose-maxweight",
        "The greatest parameter of some layers of a composition is one of either part, or one of the new layer.",
        f"{COMPOSED}; {RANGED} => maxweight(C, a, b) == max(maxweight(Q, a, min(b, D - 1)), "
        "ifelse(a <= D, ifelse(D <= b, maxweight(C, D), 0), 0), maxweight(P, max(a - D + 1, 2), b - D + 1))",
        """proof
        let A := maxweight(Q, a, min(b, D - 1)); B := maxweight(P, max(a - D + 1, 2), b - D + 1)
        use compose-depth
        have inner: maxweight(C, k) == maxweight(Q, k) for k in 1..D-1
                by compose-inner, same-layer-maxweight at P := Q; l := k
        have outer: maxweight(C, k + D - 1) == maxweight(P, k) for k in 2..depth(P)
            by compose-outer at l := k + D - 1, same-layer-maxweight at l := k + D - 1
        have first: maxweight(C, a, min(b, D - 1)) == A
                by maxweight-shifted at P := Q; b := min(b, D - 1); s := 0; c := a; d := min(b, D - 1), inner
        have last: maxweight(C, max(a, D + 1), b) == B
                by maxweight-shifted at a := max(a - D + 1, 2); b := b - D + 1; s := D - 1; c := max(a, D + 1);
                d := b, outer
        use maxweight-in-three at P := C; c := D
        """,
    ),
    Lemma(
        "parallel-maxweight-layer",
        "The greatest parameter of a layer of two networks in parallel is the greater of theirs.",
        f"{PARALLEL}; k in 1..depth(C); k <= depth(P); k <= depth(Q) "
        f"=> maxweight(C, k) == max(maxweight(P, k), maxweight(Q, k))",
        """proof
        let m := width(P, k); n := width(P, k - 1); M := max(maxweight(P, k), maxweight(Q, k))
        have width(C, k) == m + width(Q, k) by parallel-width
        have width(C, k - 1) == n + width(Q, k - 1) by parallel-width at k := k - 1
        have first: maxweight(P, k) <= maxweight(C, k)
            have abs(bias(P, k)[i]) <= maxweight(C, k) for i in 0..m-1 by parallel-bias, bias-bound
            have abs(matrix(P, k)[i, j]) <= maxweight(C, k) for i in 0..m-1 for j in 0..n-1
                    by parallel-weight, weight-bound
            use maxweight-entries at M := maxweight(C, k)
        have second: maxweight(Q, k) <= maxweight(C, k)
            have abs(bias(Q, k)[i]) <= maxweight(C, k) for i in 0..width(Q, k)-1
                    by parallel-bias at i := m + i, bias-bound at i := m + i
            have abs(matrix(Q, k)[i, j]) <= maxweight(C, k) for i in 0..width(Q, k)-1 for j in 0..width(Q, k - 1)-1
                by parallel-weight at i := m + i; j := n + j, weight-bound at i := m + i; j := n + j
            use maxweight-entries at P := Q; M := maxweight(C, k)
        have biases: abs(bias(C, k)[i]) <= M for i in 0..width(C, k)-1
            case i < m
                qed by parallel-bias, bias-bound at C := P
            qed by parallel-bias, bias-bound at C := Q; i := i - m
        have weights: abs(matrix(C, k)[i, j]) <= M for i in 0..width(C, k)-1 for j in 0..width(C, k - 1)-1
            use parallel-weight
            case i < m
                case j < n
                    use weight-bound at C := P
                use maxweight-part at a := k; b := k
            case j < n
                use maxweight-part at a := k; b := k
            use weight-bound at C := Q; i := i - m; j := j - n
        use maxweight-entries at P := C by biases, weights
        qed by first, second
        """,
    ),
    Lemma(
        "parallel-maxweight",
        "The greatest parameter of two networks in parallel is the greater of theirs.",
        f"{PARALLEL}; {RANGED} => maxweight(C, a, b) == max(maxweight(P, a, b), maxweight(Q, a, b))",
        """proof
        let M := max(maxweight(P, a, b), maxweight(Q, a, b))
        use parallel-depth
        have each: maxweight(C, k) <= M and maxweight(P, k) <= maxweight(C, a, b) and maxweight(Q, k)
                <= maxweight(C, a, b) for k in a..b
            by parallel-maxweight-layer, maxweight-above, maxweight-above at P := Q, maxweight-above at P := C
        use maxweight-part
        use maxweight-part at P := C
        use maxweight-below at P := C by each
        use maxweight-below at M := maxweight(C, a, b) by each
        use maxweight-below at P := Q; M := maxweight(C, a, b) by each
        """,
    ),
    Lemma(
        "family-maxweight",
        "The greatest parameter of any number of networks in parallel is the greatest of theirs.",
        f"{FAMILY}; {RANGED} => maxweight(C, a, b) == max(maxweight(F(t), a, b) for t in 0..n-1)",
        by_members(
            "maxweight(G({r}), a, b) == max(maxweight(F(t), a, b) for t in 0..{r}-1)",
            "use family-depth at n := r",
            "use parallel-maxweight at P := G(r); Q := F(r)",
            "use max-last at f(t) := maxweight(F(t), a, b); n := r",
        ),
    ),
]
