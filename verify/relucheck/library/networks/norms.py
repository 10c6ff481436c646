"""The network `norm1_net(d)` for the 1-norm of d numbers."""

from relucheck.library.lemma import Lemma
from relucheck.library.networks.continuity import CONTINUOUS, continuous_at
from relucheck.library.networks.notation import with_example

NORM = "d int >= 1; N network; N == norm1_net(d)"
NAMED = """have norm: N == norm1_net(d)
        use norm1-net-shape"""
"""The first steps of a proof, after which N is taken apart only where `norm` is cited."""

LEMMAS = [
    Lemma(
        "norm1-net-shape",
        "The architecture of the network for the 1-norm.",
        f"{NORM} => depth(N) == 2; inputs(N) == d; width(N, 1) == 2*d; width(N, 2) == 1; outputs(N) == 1",
        "proof\nrewrite N == norm1_net(d)",
    ),
    Lemma(
        "norm1-net-value",
        "It computes the 1-norm.",
        f"{NORM}; x in R^d => N(x)[0] == norm1(x)",
        "proof\nrewrite N == norm1_net(d)",
    ),
    Lemma(
        "norm1-net-first-layer",
        "Its first layer has a neuron for each input, and one for the negative of each.",
        f"{NORM}; i in 0..2*d-1; j in 0..d-1 "
        "=> bias(N, 1)[i] == 0; matrix(N, 1)[i, j] == ind(i == 2*j) - ind(i == 2*j + 1)",
        f"""proof
        {NAMED}
        have bias(N, 1)[i] == 0 by norm
        case i < 2*j
            have floor(i/2) <= j - 1
            have matrix(N, 1)[i, j] == 0 by norm
        case 2*j + 1 < i
            have floor(i/2) >= j + 1
            have matrix(N, 1)[i, j] == 0 by norm
        case i <= 2*j
            rewrite i == 2*j
            have matrix(N, 1)[2*j, j] == 1 by norm
        rewrite i == 2*j + 1
        have matrix(N, 1)[2*j + 1, j] == -1 by norm
        """,
    ),
    Lemma(
        "norm1-net-second-layer",
        "Its second layer adds all these neurons.",
        f"{NORM}; j in 0..2*d-1 => bias(N, 2)[0] == 0; matrix(N, 2)[0, j] == 1",
        f"""proof
        {NAMED}
        have bias(N, 2)[0] == 0 by norm
        set P := parallel(from_layers(affine([[1], [-1]]), affine([[1, 1]])) for t in 1..d)
        have depth(P) == 2; width(P, 1) == 2*d; width(P, 2) == d by P
        obtain 2*u <= j < 2*u + 2 for u in 0..d-1
            take floor(j/2)
        have others: t == u or matrix(P, 2)[t, j] == 0 for t in 0..d-1
            case t < u
                have matrix(P, 2)[t, j] == 0 by P
            case u < t
                have matrix(P, 2)[t, j] == 0 by P
        have own: matrix(P, 2)[u, j] == 1
            case j <= 2*u
                qed by P
            qed by P
        have row: matrix(N, 2)[0, j] == sum(matrix(P, 2)[t, j] for t in 0..d-1) by norm, P
        use one: sum-with-one-factor at a(t) := 1; b(t) := matrix(P, 2)[t, j]; n := d; c := u by others
        qed by row, own, one
        """,
    ),
    Lemma(
        "norm1-net-row",
        "So each neuron of the first layer gets one input, or its negative.",
        f"{NORM}; x function; u in 0..d-1; i in 2*u..2*u+1 "
        "=> abs(sum(matrix(N, 1)[i, j]*x(j) for j in 0..d-1)) == abs(x(u))",
        f"""proof
        {NAMED}
        have others: t == u or matrix(N, 1)[i, t] == 0 for t in 0..d-1
            use norm1-net-first-layer at j := t
            case t < u
            case u < t
        use one: sum-with-one-factor at a(t) := x(t); b(t) := matrix(N, 1)[i, t]; n := d; c := u by others
        use own: norm1-net-first-layer at j := u
        case i <= 2*u
            rewrite matrix(N, 1)[i, u] == 1 by own
            rewrite sum(matrix(N, 1)[i, j]*x(j) for j in 0..d-1) == x(u) by one
        rewrite matrix(N, 1)[i, u] == -1 by own
        rewrite sum(matrix(N, 1)[i, j]*x(j) for j in 0..d-1) == -x(u) by one
        """,
    ),
    Lemma(
        "maximum-of-doubles",
        "Repeating each number keeps their maximum.",
        "a, b function; d int >= 1; m int == 2*d; all(b(i) == a(floor(i/2)) for i in 0..m-1) "
        "=> max(b(i) for i in 0..m-1) == max(a(j) for j in 0..d-1)",
        """proof
        have twice: b(i) == a(floor(i/2)) for i in 0..m-1
        let A := max(a(j) for j in 0..d-1); B := max(b(i) for i in 0..m-1)
        have below: a(j) <= A for j in 0..d-1
        have above: b(i) <= B for i in 0..m-1
        obtain first: a(s) == A for s in 0..d-1
        obtain second: b(r) == B for r in 0..m-1
        have A <= B by first, twice(2*s), above(2*s)
        qed by second, twice(r), below(floor(r/2))
        """,
    ),
    Lemma(
        "norm1-net-keeps-norm",
        "Hence that layer keeps the maximum norm.",
        f"{NORM}; x in R^d => norminf(matrix(N, 1) @ x) == norminf(x)",
        f"""proof
        {NAMED}
        let size(i) := abs(sum(matrix(N, 1)[i, j]*x[j] for j in 0..d-1))
        have each: size(i) == abs(x[floor(i/2)]) for i in 0..2*d-1 by norm1-net-row at x(j) := x[j]; u := floor(i/2)
        use maximum-of-doubles at a(j) := abs(x[j]); b(i) := size(i); m := 2*d by each
        rewrite inputs(N) == d
        rewrite width(N, 1) == 2*d
        """,
    ),
    Lemma(
        "continuous-output",
        "A ReLU network with one output computes a continuous function.",
        f"a(t) := relu(t); P network; outputs(P) == 1; x in R^inputs(P); eps > 0 => {continuous_at('P')}",
        f"""proof
        have continuous: {CONTINUOUS}
            fix t, eta
            take eta
        use near: continuous-realization at a(t) := relu(t) by continuous
        qed by near
        """,
    ),
]
LEMMAS = with_example(LEMMAS, d=1, N="norm1_net(1)")
