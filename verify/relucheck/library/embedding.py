"""Lemmas that find a vector of parameters for a given architecture."""

from relucheck.library.lemma import Lemma

_ARCHITECTURE = "D int >= 1; l in Z^(D + 1); l >= 1; n int >= sum(l[t]*(l[t - 1] + 1) for t in 1..D)"
_ROWS = "for k in 1..D for i in 0..l[k]-1"
_ENTRIES = f"{_ROWS} for j in 0..l[k - 1]-1"
_GIVEN = f"{_ARCHITECTURE}; w, b function; M >= 0"
_BOUNDED = f"all(abs(w(k, i, j)) <= M {_ENTRIES}); all(abs(b(k, i)) <= M {_ROWS})"
_BEFORE = "before(k) := sum(l[t]*(l[t - 1] + 1) for t in 1..k-1)"

LEMMAS = [
    Lemma(
        "layer-offset",
        "The parameters of a layer lie among those of the network.",
        f"{_ARCHITECTURE}; {_BEFORE}; k in 1..D => 0 <= before(k); before(k) + l[k]*(l[k - 1] + 1) <= n",
        """proof
        have terms: l[t]*(l[t - 1] + 1) >= 0 for t in 1..D
        have 0 <= before(k) by only terms
        have before(k) + l[k]*(l[k - 1] + 1) <= before(m + 1) for m in k..D
            induction m
            qed by terms(m + 1)
        """,
    ),
    Lemma(
        "any-weights",
        "Any bounded weights and biases in an architecture are read from some bounded vector of parameters.",
        f"{_GIVEN}; {_BOUNDED} => any(norminf(theta) <= M "
        f"and all(matrix(network(l, theta), k)[i, j] == w(k, i, j) {_ENTRIES}) "
        f"and all(bias(network(l, theta), k)[i] == b(k, i) {_ROWS}) for theta in R^n)",
        f"""proof
        have small_weights: abs(w(k, i, j)) <= M {_ENTRIES}
        have small_biases: abs(b(k, i)) <= M {_ROWS}
        let {_BEFORE}
        let rows(t) := [[w(t, i, j) for j in 0..l[t - 1]-1] for i in 0..l[t]-1]
        set C := from_layers(affine(rows(t), [b(t, i) for i in 0..l[t]-1]) for t in 1..D)
        have depth(C) == D by C
        have widths: width(C, k) == l[k] for k in 0..D by C
        have weights: matrix(C, k)[i, j] == w(k, i, j) {_ENTRIES} by C
        have biases: bias(C, k)[i] == b(k, i) {_ROWS} by C
        have offsets: params(C, 1, k - 1) == before(k) for k in 1..D+1
            have terms: width(C, t)*(width(C, t - 1) + 1) == l[t]*(l[t - 1] + 1) for t in 1..k-1
                by only widths(t), widths(t - 1)
            qed by terms, params at P := C; a := 1; b := k - 1,
                same-terms at a(t) := width(C, t)*(width(C, t - 1) + 1); b(t) := l[t]*(l[t - 1] + 1); m := 1; n := k - 1
        have n >= 1
            have l[1]*(l[0] + 1) >= 1
            qed by layer-offset at k := 1
        set v := [max(-M, min(theta(C)[p], M)) for p in 0..n-1]
        have small: norminf(v) <= M
            have abs(v[p]) <= M for p in 0..n-1 by only v(p)
        have read_weights: matrix(network(l, v), k)[i, j] == w(k, i, j) {_ENTRIES}
            have sizes: width(C, k) == l[k]; width(C, k - 1) == l[k - 1] by only widths(k), widths(k - 1)
            use stored: theta-weight by sizes
            set p := before(k) + i*l[k - 1] + j
            have place: params(C, 1, k - 1) + i*width(C, k - 1) + j == p by only p, sizes, offsets(k)
            have i*l[k - 1] + j <= l[k]*l[k - 1] - 1; i*l[k - 1] >= 0
            have inside: 0 <= p <= n - 1 by p, layer-offset
            have value: theta(C)[p] == w(k, i, j) by only stored, place, inside, weights(k, i, j)
            have entry: v[p] == w(k, i, j) by only value, inside, v(p), small_weights(k, i, j)
            qed by entry, p, network-weight at theta := v
        have read_biases: bias(network(l, v), k)[i] == b(k, i) {_ROWS}
            have sizes: width(C, k) == l[k]; width(C, k - 1) == l[k - 1] by only widths(k), widths(k - 1)
            use stored: theta-bias by sizes
            set p := before(k) + l[k]*l[k - 1] + i
            have place: params(C, 1, k - 1) + width(C, k)*width(C, k - 1) + i == p by only p, sizes, offsets(k)
            have l[k]*l[k - 1] >= 0
            have inside: 0 <= p <= n - 1 by p, layer-offset
            have value: theta(C)[p] == b(k, i) by only stored, place, inside, biases(k, i)
            have entry: v[p] == b(k, i) by only value, inside, v(p), small_biases(k, i)
            qed by entry, p, network-bias at theta := v
        take v
        """,
    ),
]
