"""Polynomials and Taylor networks."""

from fractions import Fraction

import relunet as rn
from relucheck import Formula, Section, graph
from relucheck.papers.constructions.definitions import POLYNOMIAL
from relucheck.papers.constructions.products import ACCURACY

section = Section("Polynomials and Taylor networks")

ANY = f"{ACCURACY}; B > 0; c function; {POLYNOMIAL}"
EVERY = f"{ANY}; n int >= 1; N := Polynomial(n)"
SUM = "sum(c(k)*x^k for k in 0..n)"
SLACK = "sum((k - 1)*abs(c(k))*B^k for k in 2..n)"
SMALL = {"m": 0, "n": 2, "B": 1, "c": "k -> 1"}
TAYLOR = {
    "exp": (rn.exponential, "1", "exp(B)*"),
    "sin": (rn.sine, "(ind(mod(k, 4) == 1) - ind(mod(k, 4) == 3))", ""),
    "cos": (rn.cosine, "(ind(mod(k, 4) == 0) - ind(mod(k, 4) == 2))", ""),
}
"""For each function: its network, its k-th derivative at 0, and a bound on all its derivatives."""
PARTS = """use shape: squaring/shape
    use wire: tunnel-shape at D := m + 2; n := 1
    set W := Wire"""
OPAQUE = """use size: polynomial/step
    have ends: depth(H(r)) == (r - 1)*(m + 1) + 1; inputs(H(r)) == 1; outputs(H(r)) == 3 for r in 1..inf
        use own: polynomial/ends at n := r
        qed by only own
    have written: H(r + 1) == compose(Add(r + 1), Multiply, H(r)) for r in 1..inf by size, ends
    set M := Multiply
    have sizes: depth(M) == m + 2; inputs(M) == 3; outputs(M) == 3
        rewrite M == Multiply by only M
        qed by only size
    have step: H(r + 1) == compose(Add(r + 1), M, H(r)) for r in 1..inf
        rewrite M == Multiply by only M
        qed by only written(r)"""
"""The start of an induction in which a step M is known only by its sizes and its error."""

for name, coefficient, build in [
    ("polynomial", "k - 3/2", lambda n, m, B: rn.polynomial([k - Fraction(3, 2) for k in range(n + 1)], m, B)),
    ("power", "ind(k == n)", rn.power),
    *((f"taylor/{f}", f"{derivative}/k!", network) for f, (network, derivative, _) in TAYLOR.items()),
]:
    section.claim(
        f"{name}/weights",
        f"c(k) := {coefficient}; {POLYNOMIAL} => Polynomial(n) == N",
        says=f"With the coefficients `{coefficient}`, the definition has the weights of the library's network.",
        over=[{"n": 1, "m": 2, "B": 1}, {"n": 2, "m": 0, "B": 2}, {"n": 4, "m": 2, "B": "3/2"}],
        given=lambda n, m, B, build=build: {"N": build(n, m, B)},
        control=("Polynomial(n) ==", "Polynomial(n + 1) =="),
    )
section.claim(
    "polynomial/step",
    f"{ANY} => depth(Multiply) == m + 2; inputs(Multiply) == 3; outputs(Multiply) == 3",
    says="One step multiplies the last power by the input, and carries the input and the sum along.",
    hints=f"proof\n    {PARTS}\n    rewrite Wire == W by only W\n    qed by only shape, wire",
    uses="squaring/shape",
    control=("== m + 2", "== m + 1"),
)
section.claim(
    "polynomial/step/width",
    f"{ANY}; i in 1..m+1 => width(Multiply, i) <= 12",
    says="The product takes at most eight neurons, and each of the two other numbers takes two.",
    hints=f"""proof
    {PARTS}
    use thin: tunnel-width at D := m + 2; n := 1; k := i by wire
    rewrite Wire == W by only W
    case i == 1
        rewrite i == 1 by only
        qed by only shape, wire, thin
    qed by only shape, wire, thin, shape(i - 1)
    """,
    uses="squaring/shape",
    control=("<= 12", "<= 11"),
)
section.claim(
    "polynomial/step/value",
    f"{ANY}; t, u in [-1, 1]; s real; y := Multiply(t, u, s) => y[0] == t; y[2] == s; abs(y[1] - t*u) <= eps; "
    "abs(y[1]) <= 1",
    says="A step errs by at most `eps`, and the new power stays in `[-1, 1]`.",
    hints=f"""proof
    {PARTS}
    use error: product/error at B := 1; x := t; y := u
    have input: Wire(t)[0] == t by wire
    have total: Wire(s)[0] == s by wire
    use size: polynomial/step
    set P := Product(m, 1)
    have ends: depth(P) == m + 2; inputs(P) == 2; outputs(P) == 1
        rewrite P == Product(m, 1) by only P
        qed by only shape
    rewrite Wire == W by only W
    rewrite Product(m, 1) == P by only P
    qed by only size, ends, wire, input, total, error
    """,
    uses=["squaring/shape", "product/error", "polynomial/step"],
    example={"m": 0, "B": 1, "c": "k -> 1", "t": "1/2", "u": "1/2", "s": 0},
    control=("<= eps", "< eps"),
)
section.claim(
    "polynomial/ends",
    f"{ANY}; n int >= 1 => depth(H(n)) == (n - 1)*(m + 1) + 1; inputs(H(n)) == 1; outputs(H(n)) == 3",
    says="Each power takes one more step.",
    hints="""proof
    use size: polynomial/step
    set M := Multiply
    rewrite Multiply == M by only M
    qed by size
    """,
    uses="polynomial/step",
    example=SMALL,
    control=("(n - 1)*(m + 1)", "(n - 1)*m"),
)
section.claim(
    "polynomial/start",
    f"{ANY}; n int >= 1; n <= 1; x real => H(n)(x)[0] == x/B; H(n)(x)[1] == x/B; H(n)(x)[2] == c(0) + c(1)*x",
    says="The first two terms are exact.",
    hints="""proof
    use size: polynomial/step
    use ends: polynomial/ends
    set M := Multiply
    rewrite Multiply == M by only M
    have sizes: depth(M) == m + 2; inputs(M) == 3; outputs(M) == 3 by only size
    rewrite n == 1 by only
    qed by size, sizes, ends
    """,
    uses=["polynomial/step", "polynomial/ends"],
    example=SMALL | {"n": 1, "x": 1},
    control=("c(0) + ", ""),
)
section.claim(
    "polynomial/size",
    f"{EVERY}; i int >= 1 => hidden(N) == (n - 1)*(m + 1); width(N, i) <= 12",
    says="A polynomial of degree `n` takes `n - 1` products in a row. So do powers and Taylor networks.",
    hints=f"""proof
    {OPAQUE}
    have thin: width(M, j) <= 12 for j in 1..m+1
        use own: polynomial/step/width at i := j
        rewrite M == Multiply by only M
        qed by only own
    have each: all(width(H(r), j) <= 12 for j in 1..(r - 1)*(m + 1)) for r in 1..inf
        induction before: r
            qed by only ends(1)
        fix j
        use next: ends(r + 1)
        rewrite H(r + 1) == compose(Add(r + 1), M, H(r)) by only step(r)
        case j <= (r - 1)*(m + 1)
            qed by only ends(r), next, sizes, before(j)
        qed by only ends(r), next, sizes, thin(j - (r - 1)*(m + 1))
    case i <= (n - 1)*(m + 1)
        qed by only ends(n), each(n, i)
    qed by only ends(n)
    """,
    uses=["polynomial/step", "polynomial/step/width", "polynomial/ends"],
    example=SMALL | {"m": 1, "i": 2},
    control=("<= 12", "<= 11"),
)
section.claim(
    "polynomial/errors",
    "eps >= 0; r int >= 1; t in [-1, 1]; a, u, v, s, z, E, S real; abs(u - t^r) <= (r - 1)*eps; abs(v - t*u) <= eps; "
    "abs(s - S) <= eps*E; z == s + a*v => abs(v - t^(r + 1)) <= r*eps; abs(z - S - a*t^(r + 1)) <= eps*(E + r*abs(a))",
    says="Each product adds `eps` to the error of the next power `v`, which enters the sum with its coefficient `a`.",
    hints="""proof
    use power-step at x := t; k := r
    set w := t^r
    have abs(u - w) <= (r - 1)*eps; t^(r + 1) == t*w by w
    have abs(t*(u - w)) <= (r - 1)*eps
    have abs(v - t*w) <= r*eps
    have abs(a*(v - t*w)) <= abs(a)*r*eps
    rewrite t^(r + 1) == t*w
    """,
    control=("<= r*eps;", "<= (r - 1)*eps;"),
)
section.claim(
    "polynomial/error",
    f"{EVERY}; x in [-B, B] => abs(N(x) - {SUM}) <= eps*{SLACK}",
    says="The network for a polynomial keeps this bound on its error.",
    hints=f"""proof
    {OPAQUE}
    have product: M(t, u, s)[0] == t; M(t, u, s)[2] == s; abs(M(t, u, s)[1] - t*u) <= eps; abs(M(t, u, s)[1]) <= 1
            for t in [-1, 1] for u in [-1, 1] for s in R
        use own: polynomial/step/value
        rewrite M == Multiply by only M
        qed by only own
    let y(r, i) := H(r)(x)[i]; S(r) := sum(c(k)*x^k for k in 0..r)
    let E(r) := sum((k - 1)*abs(c(k))*B^k for k in 2..r)
    have each: y(r, 0) == x/B; abs(y(r, 1)) <= 1; abs(y(r, 1) - (x/B)^r) <= (r - 1)*eps;
            abs(y(r, 2) - S(r)) <= eps*E(r) for r in 1..inf
        induction before: r
            use start: polynomial/start at n := 1
            qed by only start, ends(1)
        let a := c(r + 1)*B^(r + 1); next := M(y(r, 0), y(r, 1), y(r, 2))
        use new: ends(r + 1)
        use old: ends(r)
        have values: y(r + 1, 0) == next[0]; y(r + 1, 1) == next[1]; y(r + 1, 2) == next[2] + a*next[1]
            rewrite H(r + 1) == compose(Add(r + 1), M, H(r)) by only step(r)
            rewrite M == Multiply by only M
            set Parts := parallel(Wire, Product(m, 1), Wire)
            rewrite parallel(Wire, Product(m, 1), Wire) == Parts by only Parts
            have wide: inputs(Parts) == 4 by only size
            have same: outputs(compose(Parts, affine([[1, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]))) == outputs(Parts)
                by only wide
            have wide: outputs(Parts) == 3 by only same, size
            qed by only wide, old, new
        use own: product(y(r, 0), y(r, 1), y(r, 2)) by only before
        have near: abs(next[1] - x/B*y(r, 1)) <= eps by only own, before, sizes, old
        use errors: polynomial/errors at eps := eps; t := x/B; a := a; u := y(r, 1); v := next[1]; s := y(r, 2);
            z := y(r + 1, 2); E := E(r); S := S(r) by only before, near, values, own
        have term: a*(x/B)^(r + 1) == c(r + 1)*x^(r + 1); abs(a) == abs(c(r + 1))*B^(r + 1) by only
        have sums: S(r + 1) == S(r) + a*(x/B)^(r + 1); eps*E(r + 1) == eps*(E(r) + r*abs(a)) by only term
        qed by only errors, sums, values, own, before, new
    qed by only each(n), ends(n)
    """,
    uses=[
        "polynomial/step",
        "polynomial/step/value",
        "polynomial/ends",
        "polynomial/start",
        "polynomial/errors",
    ],
    example={"m": 0, "n": 2, "B": 2, "c": "k -> ind(k == 2)", "x": 1},
    control=("*B^k for k in 2..n", " for k in 2..n"),
)
section.claim(
    "power/error",
    f"{EVERY}; all(c(k) == ind(k == n) for k in 0..n); x in [-B, B] => abs(N(x) - x^n) <= (n - 1)*B^n*eps",
    says="The network for a power keeps this bound on its error.",
    hints=f"""proof
    have given: all(c(k) == ind(k == n) for k in 0..n)
    use error: polynomial/error
    have value: {SUM} == x^n
        have lower: sum(c(k)*x^k for k in 0..n-1) == 0 by only given
        qed by only lower, given(n)
    have bound: {SLACK} == (n - 1)*B^n
        case n == 1
            qed by only
        have lower: sum((k - 1)*abs(c(k))*B^k for k in 2..n-1) == 0 by only given
        qed by only lower, given(n)
    have scaled: eps*{SLACK} == (n - 1)*B^n*eps by only bound
    qed by only error, value, scaled
    """,
    uses="polynomial/error",
    example={"m": 0, "n": 2, "B": 1, "c": "k -> ind(k == 2)", "x": "1/2"},
    control=("(n - 1)*B^n", "(n - 1)/2*B^n"),
)
section.claim(
    "taylor/products",
    f"B > 0; n int >= 1; c function; all(abs(c(k)) <= 1/k! for k in 0..n) => {SLACK} <= B*exp(B)",
    says="If no derivative at 0 exceeds 1, the errors of all the products add up to a bound that is free of `n`.",
    hints=f"""proof
    have given: all(abs(c(k)) <= 1/k! for k in 0..n)
    have each: (k - 1)*abs(c(k))*B^k <= B*B^(k - 1)/(k - 1)! for k in 2..n
        have abs(c(k)) <= 1/k! by given(k)
        have (k - 1)/k! <= 1/(k - 1)!
        have (k - 1)*abs(c(k)) <= 1/(k - 1)!
    have {SLACK} <= sum(B*B^(k - 1)/(k - 1)! for k in 2..n) by each
    ... == B*sum(B^k/k! for k in 1..n-1)
    use exponential-series at x := B
    have sum(B^k/k! for k in 0..n-1) <= sum(B^k/k! for k in 0..inf)
    have sum(B^k/k! for k in 1..n-1) <= exp(B)
    """,
    example={"n": 2, "B": 4, "c": "k -> 1/2"},
    control=("B*exp(B)", "B"),
)
for f, (network, derivative, bound) in TAYLOR.items():
    remainder = f"{bound}B^(n + 1)/(n + 1)!"
    section.assume(
        f"taylor/{f}/remainder",
        f"Taylor's theorem for {f}, with Lagrange's remainder.",
        why="It is cited.",
        statement=f"B > 0; n int >= 1; x in [-B, B] "
        f"=> abs(sum({derivative}/k!*x^k for k in 0..n) - {f}(x)) <= {remainder}",
    )
    section.claim(
        f"taylor/{f}",
        f"{EVERY}; all(c(k) == {derivative}/k! for k in 0..n); x in [-B, B] "
        f"=> abs(N(x) - {f}(x)) <= {remainder} + B*exp(B)*eps",
        says=f"The Taylor network of degree `n` for {f} errs by Lagrange's remainder, and the error of its products.",
        hints=f"""proof
        have given: all(c(k) == {derivative}/k! for k in 0..n)
        use error: polynomial/error
        use remainder: taylor/{f}/remainder
        have small: abs(c(k)) <= 1/k! for k in 0..n
            have sign: abs({derivative}) <= 1 by only
            set a := {derivative}
            qed by only given(k), sign, a
        use products: taylor/products by only small
        have scaled: eps*{SLACK} <= B*exp(B)*eps by only products
        have same: {SUM} == sum({derivative}/k!*x^k for k in 0..n) by only given
        qed by only error, remainder, scaled, same
        """,
        uses=["polynomial/error", "taylor/products", f"taylor/{f}/remainder"],
        example={"m": 3, "n": 1, "B": 1, "c": f"k -> {derivative}", "x": 1},
        control=(f"{remainder} + ", ""),
        show=lambda f=f, network=network: graph(network(5, 2, 2), (-2, 2), Formula(f"{f}(x)"), f"{f}, n = 5, m = 2"),
    )
