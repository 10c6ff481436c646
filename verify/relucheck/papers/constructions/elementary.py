"""The minimum, the clip, the sawtooth and the trapezoidal rule."""

import relunet as rn
from relucheck import Formula, Section, graph
from relucheck.papers.constructions.definitions import CLIPPING, SAWTOOTH, TRAPEZOID

section = Section("Exact constructions")

section.claim(
    "minimum",
    "x in R^d => N(x) == min(x); arch(N) == arch(M); maxweight(N) == 1",
    says="The minimum network has the architecture of the maximum network `M`.",
    over={"d": [*range(2, 34), 127, 129]},
    given=lambda d: {"N": rn.minimum(d), "M": rn.maximum(d)},
    control=("min(x)", "min(x, 10^30)"),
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
    "trapezoid/error",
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
