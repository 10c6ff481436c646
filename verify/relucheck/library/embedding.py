"""Lemmas that find a vector of parameters for a given architecture."""

from relucheck.library.lemma import Lemma

_ARCHITECTURE = "D int >= 1; l in Z^(D + 1); l >= 1; n int >= sum(l[t]*(l[t - 1] + 1) for t in 1..D)"
_ROWS = "for k in 1..D for i in 0..l[k]-1"
_ENTRIES = f"{_ROWS} for j in 0..l[k - 1]-1"
_GIVEN = f"{_ARCHITECTURE}; w, b function; M >= 0"
_BOUNDED = f"all(abs(w(k, i, j)) <= M {_ENTRIES}); all(abs(b(k, i)) <= M {_ROWS})"
_BEFORE = "before(k) := sum(l[t]*(l[t - 1] + 1) for t in 1..k-1)"

_SIGN = "H := depth(P); sign(k, i) := 1 - 2*ind(k >= H and i >= 1); row(k, i) := min(i, width(P, k) - 1)"
_NEURONS = "for i in 0..width(C, k)-1"
_COPIED = (
    f"matrix(C, k)[i, j] == sign(k, i)*matrix(P, k)[row(k, i), j] for k in 1..H {_NEURONS} "
    "for j in 0..width(P, k - 1)-1"
)
_PADDED = f"matrix(C, k)[i, j] == 0 for k in 1..H {_NEURONS} for j in width(P, k - 1)..width(C, k - 1)-1"
_BIASES = f"bias(C, k)[i] == sign(k, i)*bias(P, k)[row(k, i)] for k in 1..H {_NEURONS}"
_WIDER = "width(C, k) >= width(P, k) for k in 0..H-1"
_LATER = f"for k in H+1..depth(C) {_NEURONS}"
_PASSED = f"matrix(C, k)[i, j] == sign(k, i)*(ind(j == 0) - ind(j == 1)) {_LATER} for j in 0..width(C, k - 1)-1"
_UNBIASED = f"bias(C, k)[i] == 0 {_LATER}"
_TWO = "width(C, k) >= 2 for k in H..depth(C)-1"
_FITS = "l[k] >= width(P, k) for k in 1..depth(P)-1"
_ROOM = "l[k] >= 2 for k in depth(P)..D-1"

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
    Lemma(
        "idle-neuron",
        "A neuron whose weights are 0 has its bias as its value.",
        "P network; x in R^inputs(P); k in 1..depth(P); i in 0..width(P, k)-1; "
        "all(matrix(P, k)[i, j] == 0 for j in 0..width(P, k - 1)-1) => preactivation(P, k, x)[i] == bias(P, k)[i]",
        """proof
        case k == 1
            use value: first-layer-relu
            rewrite k == 1
        qed by next-layer-relu
        """,
    ),
    Lemma(
        "constant-network",
        "In every architecture, some parameters of size at most abs(y) give the constant function y.",
        f"{_ARCHITECTURE}; d int >= 1; l[0] == d; l[D] == 1; y real => "
        "any(norminf(theta) <= abs(y) and all(network(l, theta)(x) == y for x in R^d) for theta in R^n)",
        f"""proof
        obtain read: norminf(theta) <= abs(y); all(matrix(network(l, theta), k)[i, j] == 0 {_ENTRIES});
            all(bias(network(l, theta), k)[i] == y {_ROWS}) for theta in R^n
            by any-weights at w(k, i, j) := 0; b(k, i) := y; M := abs(y)
        have weights: matrix(network(l, theta), k)[i, j] == 0 {_ENTRIES} by read
        have biases: bias(network(l, theta), k)[i] == y {_ROWS} by read
        have constant: network(l, theta)(x) == y for x in R^d
            have last: matrix(network(l, theta), D)[0, j] == 0 for j in 0..l[D - 1]-1 by weights(D, 0, j)
            qed by last, biases(D, 0), idle-neuron at P := network(l, theta); k := D; i := 0
        take theta
        """,
    ),
    Lemma(
        "padded-sum",
        "Terms that are 0 add nothing to a multiple of a sum.",
        "a, b function; c real; m int >= 0; n int >= m; all(a(j) == c*b(j) for j in 0..m-1); "
        "all(a(j) == 0 for j in m..n-1) => sum(a(j) for j in 0..n-1) == c*sum(b(j) for j in 0..m-1)",
        """proof
        have zero: a(j) == 0 for j in m..n-1
        have first: sum(a(j) for j in 0..m-1) == c*sum(b(j) for j in 0..m-1)
        have rest: sum(a(j) for j in 0..k-1) == sum(a(j) for j in 0..m-1) for k in m..n
            induction k
            qed by zero(k)
        qed by first, rest(n)
        """,
    ),
    Lemma(
        "copied-layers",
        "Layers that copy those of a network, with weight 0 for further neurons, have its values. The last has the "
        "output in its first neuron, and the negative of that in the others.",
        f"C, P network; {_SIGN}; depth(C) >= H; inputs(C) == inputs(P); x in R^inputs(P); all({_WIDER}); "
        f"all({_COPIED}); all({_PADDED}); all({_BIASES}) => all(preactivation(C, H, x)[i] "
        "== sign(H, i)*preactivation(P, H, x)[row(H, i)] for i in 0..width(C, H)-1)",
        f"""proof
        have wider: {_WIDER}
        have copied: {_COPIED}
        have padded: {_PADDED}
        have biases: {_BIASES}
        let own(k, i) := preactivation(C, k, x)[i]; model(k, i) := preactivation(P, k, x)[i]
        have values: all(own(m, i) == sign(m, i)*model(m, row(m, i)) for i in 0..width(C, m)-1) for m in 1..H
            induction before: m
                fix i
                let a(j) := matrix(C, 1)[i, j]*x[j]; b(j) := matrix(P, 1)[row(1, i), j]*x[j]
                have kept: a(j) == sign(1, i)*b(j) for j in 0..inputs(P)-1 by copied(1, i, j)
                qed by biases(1, i), first-layer-relu at P := C, first-layer-relu at i := row(1, i),
                    kept, padded-sum at c := sign(1, i); m := inputs(P); n := inputs(C)
            fix i
            let k := m + 1
            let a(j) := matrix(C, k)[i, j]*relu(own(m, j)); b(j) := matrix(P, k)[row(k, i), j]*relu(model(m, j))
            use wider(m)
            have kept: a(j) == sign(k, i)*b(j) for j in 0..width(P, m)-1
                have same: own(m, j) == model(m, j) by before(j)
                have rectified: relu(own(m, j)) == relu(model(m, j)) by same
                qed by rectified, copied(k, i, j)
            have idle: a(j) == 0 for j in width(P, m)..width(C, m)-1 by padded(k, i, j)
            qed by biases(k, i), next-layer-relu at P := C, next-layer-relu at i := row(k, i),
                kept, idle, padded-sum at c := sign(k, i); m := width(P, m); n := width(C, m)
        qed by values(H)
        """,
    ),
    Lemma(
        "passed-value",
        "Two neurons with the values y and -y pass y on through any number of layers.",
        "C network; H in 1..depth(C); sign(k, i) := 1 - 2*ind(k >= H and i >= 1); x in R^inputs(C); y real; "
        "all(preactivation(C, H, x)[i] == sign(H, i)*y for i in 0..width(C, H)-1); "
        f"all({_TWO}); all({_PASSED}); all({_UNBIASED}) => C(x)[0] == y",
        f"""proof
        have start: preactivation(C, H, x)[i] == sign(H, i)*y for i in 0..width(C, H)-1
        have two: {_TWO}
        have passed: {_PASSED}
        have unbiased: {_UNBIASED}
        let own(k, i) := preactivation(C, k, x)[i]
        have values: all(own(m, i) == sign(m, i)*y for i in 0..width(C, m)-1) for m in H..depth(C)
            induction before: m by start
            fix i
            let k := m + 1
            let a(j) := matrix(C, k)[i, j]*relu(own(m, j)); b(j) := (ind(j == 0) - ind(j == 1))*relu(own(m, j))
            use two(m)
            have kept: a(j) == sign(k, i)*b(j) for j in 0..width(C, m)-1 by passed(k, i, j)
            have idle: a(j) == 0 for j in 2..width(C, m)-1 by passed(k, i, j)
            have first: a(0) == sign(k, i)*b(0); a(1) == sign(k, i)*b(1) by kept(0), kept(1)
            use sum: padded-sum at c := sign(k, i); m := 2; n := width(C, m) by kept, idle
            have both: relu(own(m, 0)) - relu(own(m, 1)) == y by before(0), before(1)
            qed by unbiased(k, i), next-layer-relu at P := C, sum, both
        qed by values(depth(C), 0)
        """,
    ),
    Lemma(
        "embedding",
        "A network with one output fits into every architecture that is as wide, and has two neurons in any further "
        "layer, with no parameter above 1 or its own greatest.",
        f"{_ARCHITECTURE}; d int >= 1; l[0] == d; l[D] == 1; P network; inputs(P) == d; outputs(P) == 1; "
        f"depth(P) <= D; all({_FITS}); all({_ROOM}) => any(norminf(theta) <= max(1, maxweight(P)) "
        "and all(network(l, theta)(x) == P(x) for x in R^d) for theta in R^n)",
        f"""proof
        have fits: {_FITS}
        have room: {_ROOM}
        let {_SIGN}; M := max(1, maxweight(P))
        set w(k, i, j) := sign(k, i)*ifelse(k > H, ind(j == 0) - ind(j == 1),
            ifelse(j < width(P, k - 1), matrix(P, k)[row(k, i), j], 0))
        set b(k, i) := sign(k, i)*ifelse(k > H, 0, bias(P, k)[row(k, i)])
        have small_weights: abs(w(k, i, j)) <= M {_ENTRIES}
            case k > H
                have abs(ind(j == 0) - ind(j == 1)) <= 1 by only
                case i >= 1 by w(k, i, j)
                qed by w(k, i, j)
            case j >= width(P, k - 1) by w(k, i, j)
            use weight-bound at C := P; i := row(k, i)
            case k >= H and i >= 1 by w(k, i, j)
            have sign(k, i) == 1
            have w(k, i, j) == matrix(P, k)[row(k, i), j] by w(k, i, j)
        have small_biases: abs(b(k, i)) <= M {_ROWS}
            case k > H by b(k, i)
            use bias-bound at C := P; i := row(k, i)
            case k >= H and i >= 1 by b(k, i)
            have sign(k, i) == 1
            have b(k, i) == bias(P, k)[row(k, i)] by b(k, i)
        obtain read: norminf(theta) <= M; all(matrix(network(l, theta), k)[i, j] == w(k, i, j) {_ENTRIES});
            all(bias(network(l, theta), k)[i] == b(k, i) {_ROWS}) for theta in R^n by any-weights
        have small: norminf(theta) <= M by read
        have weights: matrix(network(l, theta), k)[i, j] == w(k, i, j) {_ENTRIES} by read
        have biases: bias(network(l, theta), k)[i] == b(k, i) {_ROWS} by read
        have same: network(l, theta)(x) == P(x) for x in R^d
            set C := network(l, theta)
            have depth(C) == D; inputs(C) == d; outputs(C) == 1 by C
            have widths: width(C, k) == l[k] for k in 0..D by C
            have matrices: matrix(C, k)[i, j] == w(k, i, j) {_ENTRIES}
                use value: weights(k, i, j)
                rewrite network(l, theta) == C by C
                qed by value, widths(k), widths(k - 1)
            have offsets: bias(C, k)[i] == b(k, i) {_ROWS}
                use value: biases(k, i)
                rewrite network(l, theta) == C by C
                qed by value, widths(k)
            have wider: {_WIDER}
                case k == 0
                qed by widths(k), fits(k)
            have two: {_TWO} by widths(k), room(k)
            have copied: {_COPIED} by widths(k), widths(k - 1), wider(k - 1), matrices(k, i, j), w(k, i, j)
            have padded: {_PADDED} by widths(k), widths(k - 1), matrices(k, i, j), w(k, i, j)
            have shifted: {_BIASES} by widths(k), offsets(k, i), b(k, i)
            have passed: {_PASSED} by widths(k), widths(k - 1), matrices(k, i, j), w(k, i, j)
            have unbiased: {_UNBIASED} by widths(k), offsets(k, i), b(k, i)
            use values: copied-layers by wider, copied, padded, shifted
            have start: preactivation(C, H, x)[i] == sign(H, i)*P(x) for i in 0..width(C, H)-1
                use value: values(i)
                rewrite row(H, i) == 0
            have output: C(x)[0] == P(x) by start, two, passed, unbiased, passed-value at H := H; y := P(x)
            rewrite C == network(l, theta) by C
        take theta
        """,
    ),
    Lemma(
        "embedding-on-line",
        "A network with one input and one output fits into every architecture that is large enough.",
        f"{_ARCHITECTURE}; l[0] == 1; l[D] == 1; P network; inputs(P) == 1; outputs(P) == 1; "
        f"depth(P) <= D; all({_FITS}); all({_ROOM}) => any(norminf(theta) <= max(1, maxweight(P)) "
        "and all(network(l, theta)(x) == P(x) for x in R) for theta in R^n)",
        """proof
        set d := 1
        have d == 1 by d
        obtain embedded: norminf(theta) <= max(1, maxweight(P)); all(network(l, theta)(x) == P(x) for x in R^d)
            for theta in R^n by embedding
        take theta
        fix x
        use embedded([x for i in 0..d-1])
        rewrite d == 1
        """,
    ),
    Lemma(
        "read-measures",
        "The network that is read from a vector has the parameters of its architecture, and none above the greatest.",
        f"{_ARCHITECTURE}; n >= 1; theta in R^n; C := network(l, theta) => "
        "params(C) == sum(l[t]*(l[t - 1] + 1) for t in 1..D); maxweight(C) <= norminf(theta)",
        """proof
        have entries: abs(theta[p]) <= norminf(theta) for p in 0..n-1 by only
        have depth(C) == D
        have terms: width(C, t)*(width(C, t - 1) + 1) == l[t]*(l[t - 1] + 1) for t in 1..D
        have count: params(C, 1, D) == sum(l[t]*(l[t - 1] + 1) for t in 1..D)
            by terms, params at P := C; a := 1; b := D,
            same-terms at a(t) := width(C, t)*(width(C, t - 1) + 1); b(t) := l[t]*(l[t - 1] + 1); m := 1; n := D
        have layers: maxweight(C, k) <= norminf(theta) for k in 1..depth(C)
            let before := sum(l[t]*(l[t - 1] + 1) for t in 1..k-1)
            have weights: abs(matrix(C, k)[i, j]) <= norminf(theta)
                for i in 0..width(C, k)-1 for j in 0..width(C, k - 1)-1
                use network-weight
                qed by entries(before + i*l[k - 1] + j)
            have biases: abs(bias(C, k)[i]) <= norminf(theta) for i in 0..width(C, k)-1
                use network-bias
                qed by entries(before + l[k]*l[k - 1] + i)
            qed by weights, biases, maxweight-entries at P := C; M := norminf(theta)
        have norminf(theta) >= 0 by only entries(0)
        qed by count, layers, maxweight-below at P := C; a := 1; b := depth(C); M := norminf(theta)
        """,
    ),
]
