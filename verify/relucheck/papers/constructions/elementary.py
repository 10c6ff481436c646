"""The minimum, the clip, the sawtooth and the trapezoidal rule."""

import relunet as rn
from relucheck import Formula, Section, graph
from relucheck.papers.constructions.definitions import CLIPPING, MINIMUM, SAWTOOTH, TRAPEZOID

section = Section("Exact constructions")

LEAST = f"{MINIMUM}; d int >= 2; N := Min(d); M := max_net(d)"
CHORD = "abs(f(t) - f(u) - (f(v) - f(u))*(t - u)/(v - u)) <= C*(t - u)*(v - t)/2"
"""A bound C on the second derivative of f gives this, for t between u and v."""

section.claim(
    "minimum/weights",
    f"{MINIMUM} => Min(d) == N",
    says="The definition has the weights of `minimum`.",
    over={"d": [2, 3, 4, 11]},
    given=lambda d: {"N": rn.minimum(d)},
    control=("Min(d) ==", "max_net(d) =="),
)
section.claim(
    "minimum",
    f"{LEAST}; x in R^d => N(x) == min(x)",
    says="The minimum is the maximum between two changes of sign.",
    hints="proof",
    example={"d": 2, "x": [0, 1]},
    control=("min(x)", "max(x)"),
)
section.claim(
    "minimum/size",
    f"{LEAST}; k in 0..depth(M) => depth(N) == depth(M); width(N, k) == width(M, k)",
    says="The minimum network has the architecture of the maximum network `M`.",
    hints="proof",
    control=("== depth(M);", "== hidden(M);"),
)
section.claim(
    "minimum/entries",
    "d int >= 1; P network; inputs(P) == d; outputs(P) == 1; depth(P) >= 2; "
    "N := compose(affine([[-1]]), P, scale_and_shift(-1, zeros(d))); k in 1..depth(P); i in 0..width(N, k)-1; "
    "j in 0..width(N, k - 1)-1 "
    "=> abs(matrix(N, k)[i, j]) == abs(matrix(P, k)[i, j]); abs(bias(N, k)[i]) == abs(bias(P, k)[i])",
    says="The two changes of sign keep the size of each parameter, of the maximum network as of any other `P`.",
    hints="""proof
    case k <= 1
        rewrite k == 1
    case k < depth(P)
    rewrite k == depth(P)
    have i <= 0
    rewrite i == 0
    """,
    example={"d": 1, "P": "relu_net(1)", "k": 1, "i": 0, "j": 0},
    control=("abs(matrix(N, k)[i, j]) ==", "matrix(N, k)[i, j] =="),
)
section.claim(
    "minimum/weight",
    f"{LEAST} => maxweight(N) == 1",
    says="So the greatest weight of the minimum network is 1.",
    hints="""proof
    use shape: max-net-shape
    have depth(M) >= 2; inputs(M) == d; outputs(M) == 1 by shape
    have exists: depth(N) == depth(M) by minimum/size at k := 0
    set Q := N
    have depth(Q) == depth(M)
        rewrite Q == N by only Q
        qed by exists
    have widths: width(Q, k) == width(M, k) for k in 0..depth(M)
        rewrite Q == N by only Q
        qed by minimum/size
    have same: abs(matrix(Q, k)[i, j]) == abs(matrix(M, k)[i, j]) and abs(bias(Q, k)[i]) == abs(bias(M, k)[i])
            for k in 1..depth(M) for i in 0..width(Q, k)-1 for j in 0..width(Q, k - 1)-1
        use widths(k)
        use widths(k - 1)
        rewrite Q == N by only Q
        qed by minimum/entries at P := M
    have each: maxweight(Q, k) <= 1 for k in 1..depth(Q)
        use widths(k)
        use widths(k - 1)
        have biases: abs(bias(Q, k)[i]) <= 1 for i in 0..width(Q, k)-1
            use own: same(k, i, 0)
            use small: bias-bound at C := M
            use one: max-net-maxweight
        have weights: abs(matrix(Q, k)[i, j]) <= 1 for i in 0..width(Q, k)-1 for j in 0..width(Q, k - 1)-1
            by same(k, i, j), max-net-entries
        qed by biases, weights, maxweight-entries at P := Q; M := 1
    use above: maxweight-below at P := Q; a := 1; b := depth(Q); M := 1 by each
    use one: max-net-entries at k := 1; i := 0; j := 0
    use below: weight-bound at C := Q; k := 1; i := 0; j := 0
    rewrite N == Q by only Q
    qed by above, one, below, same(1, 0, 0), exists
    """,
    uses=["minimum/size", "minimum/entries"],
    control=("== 1", "== 2"),
)
section.claim(
    "clipping/weights",
    f"{CLIPPING} => Clip(u, v, d) == N",
    says="The definition has the weights of `clipping`.",
    over={"d": [1, 3], "u": [-3], "v": ["1/3"]},
    given=lambda d, u, v: {"N": rn.clipping(u, v, d)},
    control=("Clip(u, v, d) ==", "Clip(u, v + 1, d) =="),
)
section.claim(
    "clipping",
    f"{CLIPPING}; d int >= 1; u < v; N := Clip(u, v, d); x in R^d; i in 0..d-1 "
    "=> N(x)[i] == clip(x[i], u, v); hidden(N) == 1; width(N, 1) == 2*d; outputs(N) == d",
    says="Two neurons clip each coordinate.",
    hints="proof",
    control=("clip(x[i], u, v)", "max(x[i], u)"),
)
section.claim(
    "sawtooth/weights",
    f"{SAWTOOTH} => S(s) == N",
    says="The definition has the weights of `sawtooth`.",
    over={"s": [1, 2, 9]},
    given=lambda s: {"N": rn.sawtooth(s)},
    control=("S(s) ==", "S(s + 1) =="),
)
section.claim(
    "sawtooth/size",
    f"{SAWTOOTH}; s int >= 1; N := S(s) => hidden(N) == s; params(N) == 12*s - 2; all(width(N, i) == 3 for i in 1..s)",
    says="The sawtooth network has three neurons in each of `s` hidden layers.",
    hints="""proof
    have shape: depth(S(r)) == r + 1; inputs(S(r)) == 1; outputs(S(r)) == 1 for r in 1..inf
    have step: S(r + 1) == compose(Hat, S(r)) for r in 1..inf
    have each: all(width(S(r), i) == 3 for i in 1..r) for r in 1..inf
        induction before: r
        fix i
        use next: shape(r + 1)
        rewrite S(r + 1) == compose(Hat, S(r)) by only step(r)
        case i <= r
            qed by only shape(r), before(i), next
        qed by only shape(r), next
    have count: params(N) == 12*s - 2
    qed by only each(s), shape(s), count
    """,
    control=("12*s", "10*s"),
)
section.claim(
    "sawtooth/value",
    f"{SAWTOOTH}; s int >= 1; x real => S(s)(x) == ind(0 <= x <= 1)*(1 - abs(mod(2^s*x, 2) - 1))",
    says="The sawtooth consists of `2^(s-1)` hats on `[0, 1]`, and is 0 outside.",
    hints="""proof
    case 0 <= x <= 1
        have S(r)(x) == 1 - abs(mod(2^r*x, 2) - 1) for r in 1..inf
            induction r
            rewrite S(r + 1) == compose(Hat, S(r))
            rewrite floor(2^(r + 1)*x/2) == 2*floor(2^r*x/2) + ind(mod(2^r*x, 2) >= 1) by only
    have S(s)(x) == 0
    """,
    control=("ind(0 <= x <= 1)*", ""),
    show=lambda: graph(rn.sawtooth(3), title="The sawtooth for s = 3"),
)
section.claim(
    "trapezoid/weights",
    f"{TRAPEZOID} => Rule(n, a, b) == T",
    says="The definition has the weights of `trapezoid`.",
    over={"n": [1, 2, 7], "a": [-1], "b": ["5/2"]},
    given=lambda n, a, b: {"T": rn.trapezoid(n, (a, b))},
    control=("Rule(n, a, b) ==", "Rule(n, 0, b) =="),
)
section.claim(
    "trapezoid/value",
    f"{TRAPEZOID}; n int >= 1; a < b; y in R^(n + 1); T := Rule(n, a, b) "
    "=> hidden(T) == 0; T(y) == sum((b - a)/n*(y[k-1] + y[k])/2 for k in 1..n)",
    says="The trapezoidal rule is one affine layer, which adds the areas of `n` trapezoids.",
    hints="""proof
    have first: sum(ind(j < n)*y[j] for j in 0..n) == sum(y[k-1] for k in 1..n)
        have sum(ind(j < n)*y[j] for j in 0..n-1) == sum(y[j] for j in 0..n-1)
    have second: sum(ind(j > 0)*y[j] for j in 0..n) == sum(y[k] for k in 1..n)
        have sum(ind(j > 0)*y[j] for j in 1..n) == sum(y[j] for j in 1..n)
    have value: T(y) == (b - a)/(2*n)*(sum(ind(j < n)*y[j] for j in 0..n) + sum(ind(j > 0)*y[j] for j in 0..n))
    """,
    control=("y[k-1] + y[k]", "2*y[k]"),
)
section.claim(
    "trapezoid/piece",
    f"f function; u < v; C real; all({CHORD} for t in [u, v]) "
    "=> abs(integral(f(t) for t in [u, v]) - (v - u)*(f(u) + f(v))/2) <= C*(v - u)^3/12",
    says="One trapezoid errs by the area between the chord and a parabola.",
    hints="""proof
    let line(t) := f(u) + (f(v) - f(u))*(t - u)/(v - u); bend(t) := C*(t - u)*(v - t)/2
    have upper: integral(line(t) + bend(t) for t in [u, v]) == (v - u)*(f(u) + f(v))/2 + C*(v - u)^3/12 by only
    have lower: integral(line(t) - bend(t) for t in [u, v]) == (v - u)*(f(u) + f(v))/2 - C*(v - u)^3/12 by only
    have above: integral(f(t) for t in [u, v]) <= integral(line(t) + bend(t) for t in [u, v]) by upper, lower
    have below: integral(f(t) for t in [u, v]) >= integral(line(t) - bend(t) for t in [u, v]) by upper, lower
    """,
    example={"f": "t -> t^2", "u": 0, "v": 1, "C": 2},
    control=("/12", "/13"),
)
section.claim(
    "trapezoid/error",
    f"{TRAPEZOID}; f function; n int >= 1; a < b; C real; h := (b - a)/n; "
    f"all(not u < v or {CHORD} for u in [a, b] for v in [u, b] for t in [u, v]) "
    "=> abs(Rule(n, a, b)([f(a + k*h) for k in 0..n]) - integral(f(t) for t in [a, b])) <= (b - a)^3*C/(12*n^2)",
    says="The rule keeps this bound if `f` stays as near to its chords as a second derivative of size `C` allows.",
    hints=f"""proof
    have chords: all(not u < v or {CHORD} for u in [a, b] for v in [u, b] for t in [u, v])
    use value: trapezoid/value at y := [f(a + k*h) for k in 0..n]
    set s := h
    have s > 0; a + n*s == b by s
    let area(k) := s*(f(a + (k - 1)*s) + f(a + k*s))/2
    have piece: abs(integral(f(t) for t in [a + (k - 1)*s, a + k*s]) - area(k)) <= C*s^3/12 for k in 1..n
        let u := a + (k - 1)*s; v := a + k*s
        have a <= u < v <= b
        have near: {CHORD} for t in [u, v] by chords(u, v, t)
        qed by near, trapezoid/piece at u := u; v := v
    have each: abs(integral(f(t) for t in [a, a + r*s]) - sum(area(k) for k in 1..r)) <= r*C*s^3/12 for r in 1..n
        induction before: r
            qed by piece(1)
        use next: piece(r + 1)
        have joined: integral(f(t) for t in [a, a + (r + 1)*s])
            == integral(f(t) for t in [a, a + r*s]) + integral(f(t) for t in [a + r*s, a + (r + 1)*s]) by before, next
        qed by before, next, joined
    use whole: each(n)
    have ends: integral(f(t) for t in [a, b]) == integral(f(t) for t in [a, a + n*s])
        use whole
        rewrite a + n*s == b
    have rule: Rule(n, a, b)([f(a + k*h) for k in 0..n]) == sum(area(k) for k in 1..n)
        rewrite s == h by only s
        qed by value
    have bound: n*C*s^3/12 == (b - a)^3*C/(12*n^2)
        rewrite s == h by only s
    qed by only whole, ends, rule, bound
    """,
    uses=["trapezoid/value", "trapezoid/piece"],
    example={"f": "t -> t^2", "n": 1, "a": 0, "b": 1, "C": 2},
    control=("12*", "13*"),
)
section.claim(
    "trapezoid/sharp",
    "abs(T([f(2*k/n) for k in 0..n]) - integral(f(x) for x in [0, 2])) <= 2^3*C/(12*n^2)",
    says="The trapezoidal rule keeps this bound on `[0, 2]`, where `C` bounds the second derivative of `f`. A "
    "parabola attains the bound.",
    over=[
        {"f": Formula(f), "C": C, "n": n}
        for f, C in [("x^2", 2), ("x^3 - x", 12), ("exp(-x)", 1), ("sin(2*x)", 4)]
        for n in (1, 2, 7)
    ],
    given=lambda n: {"T": rn.trapezoid(n, (0, 2))},
    control=("12*", "13*"),
    ratio=True,
)
