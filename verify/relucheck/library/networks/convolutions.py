"""The network `maximum_convolution(X, y, L)`. Its first two layers give the distances from the rows of X."""

from relucheck.library.lemma import Lemma
from relucheck.library.networks.norms import NAMED, NORM
from relucheck.library.networks.notation import with_example

_EACH = "parallel(compose({}, scale_and_shift(1, -X[k])) for k in 0..K-1)"
_POINTWISE = f"{NORM}; K int >= 2; X in R^(K, d); G network; G == {_EACH.format('N')}"
_DISTANCES = f"{_POINTWISE}; Q network; Q == compose(G, copies(K, d))"
_BLOCK = "i in 0..2*d*K-1; u in 0..K-1; 2*d*u <= i < 2*d*u + 2*d"
_LAST = "compose(max_net(K), scale_and_shift(-L, y), Q)"
_WHOLE = f"{_DISTANCES}; y in R^K; L >= 0; C network; C == {_LAST}"
_CONVOLUTION = "d int >= 1; L >= 0; K int >= 2; X in R^(K, d); y in R^K; Phi := maximum_convolution(X, y, L)"
_OWN = _EACH.format("norm1_net(d)")
_AT_PARTS = f"N := norm1_net(d); G := {_OWN}; Q := compose({_OWN}, copies(K, d)); C := Phi"
_POINTS = "B >= 1; all(norminf(X[k]) <= B for k in 0..K-1)"
_VALUE = "max(y[k] - L*norm1(x - X[k]) for k in 0..K-1)"
_START_POINTWISE = f"""proof
        {NAMED}
        have pointwise: G == {_EACH.format("N")}"""
_START = f"""{_START_POINTWISE}
        use pointwise-shape
        have distances: Q == compose(G, copies(K, d))
        use distances-shape"""
_START_WHOLE = f"""{_START}
        have whole: C == {_LAST}
        use convolution-shape"""


def _sizes(C: str) -> str:
    return f"inputs({C}) == d; outputs({C}) == 1; hidden({C}) == ceil(lg(K)) + 1; width({C}, 1) == 2*d*K"


LEMMAS = [
    Lemma(
        "division",
        "A position in n blocks of length m lies in one of them.",
        "m int >= 1; n int; i in 0..m*n-1 => any(m*u <= i < m*u + m for u in 0..n-1)",
        "proof\ntake floor(i/m)",
    ),
    Lemma(
        "copies-weight",
        "A neuron that reads only one of the copies of a vector has the same weights for the vector itself.",
        "G network; d, K int >= 1; inputs(G) == K*d; i in 0..width(G, 1)-1; j in 0..d-1; u in 0..K-1; "
        "all(matrix(G, 1)[i, t] == 0 or d*u <= t < d*u + d for t in 0..K*d-1); Q network; "
        "Q == compose(G, copies(K, d)) => matrix(Q, 1)[i, j] == matrix(G, 1)[i, d*u + j]",
        """proof
        have block: matrix(G, 1)[i, t] == 0 or d*u <= t < d*u + d for t in 0..K*d-1
        have 0 <= d*u <= d*K - d
        have others: t == d*u + j or matrix(G, 1)[i, t]*ind(mod(t, d) == j) == 0 for t in 0..K*d-1
            case t < d*u or d*u + d <= t
                have matrix(G, 1)[i, t] == 0 by block(t)
            case t == d*u + j
            rewrite floor(t/d) == u by quotient at m := d; i := t
        use one: sum-with-one-factor at a(t) := 1; b(t) := matrix(G, 1)[i, t]*ind(mod(t, d) == j);
            n := K*d; c := d*u + j by others
        rewrite floor((d*u + j)/d) == u by quotient at m := d; i := d*u + j
        rewrite Q == compose(G, copies(K, d))
        qed by one
        """,
    ),
    Lemma(
        "pointwise-shape",
        "The architecture of the network for the distances of K inputs from K points, one from each.",
        f"{_POINTWISE} => depth(G) == 2; inputs(G) == K*d; width(G, 1) == 2*d*K; width(G, 2) == K; outputs(G) == K",
        f"""proof
        {NAMED}
        rewrite G == {_EACH.format("N")}
        """,
    ),
    *(
        Lemma(
            f"pointwise-{name}",
            says,
            f"{_POINTWISE}; {_BLOCK}{statement}",
            f"""{_START_POINTWISE}
        have floor(i/(2*d)) == u by quotient at m := 2*d
        rewrite u == floor(i/(2*d))
        rewrite G == {_EACH.format("N")}
        qed
        """,
        )
        for name, says, statement in [
            (
                "first-weight",
                "Its first matrix has a block for each point.",
                "; t in 0..K*d-1 "
                "=> matrix(G, 1)[i, t] "
                "== ifelse(d*u <= t, ifelse(t < d*u + d, matrix(N, 1)[i - 2*d*u, t - d*u], 0), 0)",
            ),
            (
                "first-bias",
                "Its first biases come from the points.",
                " => bias(G, 1)[i] == bias(N, 1)[i - 2*d*u] - sum(matrix(N, 1)[i - 2*d*u, j]*X[u, j] for j in 0..d-1)",
            ),
        ]
    ),
    Lemma(
        "pointwise-second-layer",
        "Its second matrix has a row for each point.",
        f"{_POINTWISE}; u in 0..K-1; j in 0..2*d*K-1 => bias(G, 2)[u] == bias(N, 2)[0]; "
        "matrix(G, 2)[u, j] == ifelse(2*d*u <= j, ifelse(j < 2*d*u + 2*d, matrix(N, 2)[0, j - 2*d*u], 0), 0)",
        f"""{_START_POINTWISE}
        rewrite G == {_EACH.format("N")}
        qed
        """,
    ),
    Lemma(
        "distances-shape",
        "The architecture of the network for the distances of one input from K points.",
        f"{_DISTANCES} => depth(Q) == 2; inputs(Q) == d; width(Q, 1) == 2*d*K; width(Q, 2) == K; outputs(Q) == K",
        f"""{_START_POINTWISE}
        use pointwise-shape
        rewrite Q == compose(G, copies(K, d))
        qed
        """,
    ),
    Lemma(
        "pointwise-value",
        "The first of these networks computes the distance of each block of its input from its point.",
        f"{_POINTWISE}; z in R^(K*d); u in 0..K-1; x function; 0 <= d*u <= d*K - d; "
        "all(z[d*u + j] == x(j) for j in 0..d-1) => G(z)[u] == sum(abs(x(j) - X[u, j]) for j in 0..d-1)",
        f"""{_START_POINTWISE}
        have block: z[d*u + j] == x(j) for j in 0..d-1
        let v := [z[d*u + j] - X[u, j] for j in 0..d-1]
        have first: G(z)[u] == N(v)[0]
            rewrite G == {_EACH.format("N")}
        use pointwise-shape
        have same: abs(v[j]) == abs(x(j) - X[u, j]) for j in 0..d-1 by block(j)
        use second: same-terms at a(j) := abs(v[j]); b(j) := abs(x(j) - X[u, j]); m := 0; n := d - 1 by same
        qed by first, second, norm1-net-value at x := v
        """,
    ),
    Lemma(
        "copied-value",
        "So at K copies of one vector, it computes the distances of that vector from the points.",
        f"{_POINTWISE}; T network; T == copies(K, d); x in R^d; u in 0..K-1 => compose(G, T)(x)[u] == norm1(x - X[u])",
        f"""{_START_POINTWISE}
        use pointwise-shape
        have copies: T == copies(K, d)
        have 0 <= d*u <= d*K - d
        have depth(T) == 1; inputs(T) == d; outputs(T) == K*d
            rewrite T == copies(K, d)
        have block: T(x)[d*u + j] == x[j] for j in 0..d-1
            have floor(j/d) == 0 by quotient at m := d; i := j; u := 0
            have same: T(x)[d*u + j] == x[j - d*floor(j/d)] by copies
            rewrite floor(j/d) == 0
            qed by same
        use own: pointwise-value at z := T(x); x(j) := x[j] by block
        have inner: compose(G, T)(x)[u] == G(T(x))[u]
        have outer: G(T(x))[u] == norm1(x - X[u]) by own
        qed by inner, outer
        """,
    ),
    Lemma(
        "distances-value",
        "That is what the second of these networks does.",
        f"{_DISTANCES}; x in R^d; u in 0..K-1 => Q(x)[u] == norm1(x - X[u])",
        f"""{_START}
        use own: copied-value at T := copies(K, d)
        rewrite Q == compose(G, copies(K, d))
        qed by own
        """,
    ),
    Lemma(
        "distances-first-layer",
        "Its first weights are signs, and its first biases are entries of the points, up to their signs.",
        f"{_DISTANCES}; {_POINTS} => maxweight(Q, 1) <= B",
        f"""{_START}
        have points: norminf(X[k]) <= B for k in 0..K-1
        have biases: abs(bias(Q, 1)[i]) <= B for i in 0..width(Q, 1)-1
            obtain 2*d*u <= i < 2*d*u + 2*d for u in 0..K-1 by division at m := 2*d; n := K
            obtain 2*v <= i - 2*d*u < 2*v + 2 for v in 0..d-1 by division at m := 2; n := d; i := i - 2*d*u
            have same: bias(Q, 1)[i] == bias(G, 1)[i] by distances
            use own: pointwise-first-bias
            have zero: bias(N, 1)[i - 2*d*u] == 0 by norm1-net-first-layer at i := i - 2*d*u; j := 0
            use row: norm1-net-row at x(j) := X[u, j]; u := v; i := i - 2*d*u
            have size: abs(X[u, v]) <= B by only points(u)
            qed by same, own, zero, row, size
        have weights: abs(matrix(Q, 1)[i, j]) <= B for i in 0..width(Q, 1)-1 for j in 0..width(Q, 0)-1
            obtain 2*d*u <= i < 2*d*u + 2*d for u in 0..K-1 by division at m := 2*d; n := K
            have 0 <= d*u <= d*K - d; j <= d - 1
            have block: matrix(G, 1)[i, t] == 0 or d*u <= t < d*u + d for t in 0..K*d-1
                use pointwise-first-weight
                case t < d*u
                case d*u + d <= t
            use one: copies-weight by block, distances
            have sign: abs(matrix(N, 1)[i - 2*d*u, j]) <= 1
                use norm1-net-first-layer at i := i - 2*d*u
            qed by one, sign, pointwise-first-weight at t := d*u + j
        qed by biases, weights, maxweight-entries at P := Q; k := 1; M := B
        """,
    ),
    Lemma(
        "distances-second-layer",
        "Its second layer adds the neurons of each point.",
        f"{_DISTANCES}; v in 0..K-1; {_BLOCK} => bias(Q, 2)[v] == 0; matrix(Q, 2)[v, i] == ind(v == u)",
        f"""{_START}
        have same: bias(Q, 2)[v] == bias(G, 2)[v]; matrix(Q, 2)[v, i] == matrix(G, 2)[v, i] by distances
        use own: pointwise-second-layer at u := v; j := i
        use ones: norm1-net-second-layer at j := i - 2*d*u
        case v < u
            have 2*d*v + 2*d <= 2*d*u
            qed by same, own, ones
        case u < v
            have 2*d*u + 2*d <= 2*d*v
            qed by same, own, ones
        rewrite v == u
        qed by same, own, ones
        """,
    ),
    Lemma(
        "convolution-shape",
        "The network for the maximum follows these two layers.",
        f"{_WHOLE} => depth(C) == depth(max_net(K)) + 1; inputs(C) == d; width(C, 1) == 2*d*K; "
        "width(C, 2) == width(max_net(K), 1); outputs(C) == 1",
        f"""{_START}
        rewrite C == {_LAST}
        qed
        """,
    ),
    Lemma(
        "scaled-column",
        "A column that has a single 1 picks one column of the next matrix.",
        "K int >= 2; L real; y in R^K; Q network; depth(Q) == 2; outputs(Q) == K; j in 0..width(Q, 1)-1; v in 0..K-1; "
        f"all(matrix(Q, 2)[t, j] == ind(t == v) for t in 0..K-1); i in 0..K+ceil(K/2)-1; C network; C == {_LAST} "
        "=> matrix(C, 2)[i, j] == -L*matrix(max_net(K), 1)[i, v]",
        f"proof\nrewrite C == {_LAST}",
    ),
    Lemma(
        "convolution-second-layer",
        "Where they meet, the weights are L times a sign, and each bias is a sum of at most two values with signs.",
        f"{_WHOLE}; B >= L; B >= 2*norminf(y) => maxweight(C, 2) <= B",
        f"""{_START_WHOLE}
        let M := max_net(K)
        have zeros: bias(Q, 2)[t] == 0 for t in 0..K-1 by distances-second-layer at v := t; i := 0; u := 0
        have biases: abs(bias(C, 2)[i]) <= B for i in 0..width(C, 2)-1
            have own: bias(C, 2)[i] == sum(matrix(M, 1)[i, t]*y[t] for t in 0..K-1) by whole, zeros
            qed by own, max-net-row at d := K; x := y
        have weights: abs(matrix(C, 2)[i, j]) <= B for i in 0..width(C, 2)-1 for j in 0..width(C, 1)-1
            obtain 2*d*v <= j < 2*d*v + 2*d for v in 0..K-1 by division at m := 2*d; n := K; i := j
            have ones: matrix(Q, 2)[t, j] == ind(t == v) for t in 0..K-1
                by distances-second-layer at v := t; i := j; u := v
            have i < width(M, 1)
            have i < K + ceil(K/2) by max-net-first-width at d := K
            use own: scaled-column by ones, whole
            set w := matrix(M, 1)[i, v]
            have size: abs(matrix(M, 1)[i, v]) <= 1 by max-net-first-layer at d := K; j := v
            rewrite matrix(M, 1)[i, v] == w by w
            have -1 <= w <= 1 by size
            have -B <= L*w <= B by only size
            qed by own
        qed by biases, weights, maxweight-entries at P := C; k := 2; M := B
        """,
    ),
    Lemma(
        "convolution-layers",
        "The later layers are those of the network for the maximum.",
        f"{_WHOLE}; {_POINTS}; B >= L; B >= 2*norminf(y) => maxweight(C) <= B",
        f"""{_START_WHOLE}
        have points: norminf(X[k]) <= B for k in 0..K-1
        have each: maxweight(C, k) <= B for k in 1..depth(C)
            case k < 2
                rewrite k == 1
                have own: maxweight(C, 1) == maxweight(Q, 1) by whole
                qed by own, distances-first-layer
            case k < 3
                rewrite k == 2
                qed by convolution-second-layer
            have maxweight(C, k) == 1 by whole
        qed by each, maxweight-below at P := C; a := 1; b := depth(C); M := B
        """,
    ),
    Lemma(
        "convolution-value",
        "The whole takes the maximum of the values, each lowered by L times a distance.",
        f"{_WHOLE}; x in R^d => C(x)[0] == {_VALUE}",
        f"""{_START_WHOLE}
        have each: Q(x)[k] == norm1(x - X[k]) for k in 0..K-1 by distances-value at u := k
        qed by whole, each
        """,
    ),
    Lemma(
        "convolution-width",
        "Its later widths are those of the network for the maximum.",
        f"{_WHOLE}; i int >= 2 => width(C, i) <= 3*ceil(K/2^(i - 1))",
        f"""{_START_WHOLE}
        use bound: max-net-width-bound at d := K; i := i - 1
        case depth(C) < i
        have own: arch(C)[i] == arch(max_net(K))[i - 1] by whole
        qed by own, bound
        """,
    ),
    Lemma(
        "convolution-sizes",
        "It has one more hidden layer than that network.",
        f"{_WHOLE} => {_sizes('C')}",
        f"""{_START_WHOLE}
        use max-net-depth at d := K
        qed
        """,
    ),
    Lemma(
        "maximum-convolution-exists",
        "The network for the maximum convolution is defined.",
        f"{_CONVOLUTION} => Phi == Phi",
        f"""proof
        have all(all(d != 0 for j in 0..d-1) for i in 0..max(K*d, 0)-1)
        have {_OWN} == {_OWN}
        use distances-shape at {_AT_PARTS.removesuffix("; C := Phi")}
        """,
    ),
    Lemma(
        "maximum-convolution-shape",
        "Its depth, its ends and its first width.",
        f"{_CONVOLUTION} => {_sizes('Phi')}",
        f"proof\nuse maximum-convolution-exists\nuse convolution-sizes at {_AT_PARTS}",
    ),
    Lemma(
        "maximum-convolution-width",
        "Its other widths shrink by halves.",
        f"{_CONVOLUTION}; i int >= 2 => width(Phi, i) <= 3*ceil(K/2^(i - 1))",
        f"proof\nuse maximum-convolution-exists\nuse convolution-width at {_AT_PARTS}",
    ),
    Lemma(
        "maximum-convolution-value",
        "The network for the maximum convolution computes it.",
        f"{_CONVOLUTION}; x in R^d => Phi(x) == {_VALUE}",
        f"proof\nuse maximum-convolution-exists\nuse convolution-value at {_AT_PARTS}",
    ),
    Lemma(
        "maximum-convolution-maxweight",
        "Its entries are bounded by 1, the slope, the points and twice the values.",
        f"{_CONVOLUTION}; {_POINTS}; B >= L; B >= 2*norminf(y) => maxweight(Phi) <= B",
        f"proof\nuse maximum-convolution-exists\nuse convolution-layers at {_AT_PARTS}",
    ),
    *(
        Lemma(
            f"maximum-convolution-{name}s",
            f"Its {name}s, in one formula.",
            f"{_CONVOLUTION} => all({claim} for {place} in {where})",
            f"proof\nuse maximum-convolution-shape\nfix {place}\nqed by maximum-convolution-{name}",
        )
        for name, claim, place, where in [
            ("width", "width(Phi, i) <= 3*ceil(K/2^(i - 1))", "i", "2..inf"),
            ("value", f"Phi(x) == {_VALUE}", "x", "R^d"),
        ]
    ),
]
_TWO = "parallel(norm1_net(1), norm1_net(1))"
LEMMAS = with_example(
    LEMMAS,
    d=1,
    K=2,
    N="norm1_net(1)",
    G=_TWO,
    T="copies(2, 1)",
    Q=f"compose({_TWO}, copies(2, 1))",
    C="maximum_convolution(zeros(2, 1), zeros(2), 0)",
)
