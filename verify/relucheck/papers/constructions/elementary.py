"""The minimum, the clip, the sawtooth and the trapezoidal rule."""

import relunet as rn
from relucheck import Formula, Section, graph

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
    "clipping",
    "x in R^d => N(x) == clip(x, u, v); arch(N) == (d, 2*d, d)",
    says="Two neurons clip each coordinate.",
    over={"d": [1, 2, 5], "u": [-3, 0], "v": ["1/3", 2]},
    given=lambda d, u, v: {"N": rn.clipping(u, v, d)},
    control=("clip(x, u, v)", "max(x, u)"),
)
section.claim(
    "sawtooth/size",
    "hidden(N) == s; params(N) == 12*s - 2; all(width(N, i) == 3 for i in 1..s)",
    says="The sawtooth network has three neurons in each of `s` hidden layers.",
    over={"s": range(1, 65)},
    given=lambda s: {"N": rn.sawtooth(s)},
    control=("12*s", "10*s"),
)
section.claim(
    "sawtooth/value",
    "x real => N(x) == max(0, max(1 - abs(2^s*x - (2*k + 1)) for k in 0..2^(s-1)-1))",
    says="The sawtooth consists of `2^(s-1)` hats on `[0, 1]`, and is 0 outside.",
    over={"s": range(1, 8)},
    given=lambda s: {"N": rn.sawtooth(s)},
    control=("0..2^(s-1)-1", "0..2^(s-1)"),
    show=lambda: graph(rn.sawtooth(3), title="The sawtooth for s = 3"),
)
section.claim(
    "trapezoid/value",
    "y in R^(n + 1) => arch(T) == (n + 1, 1); T(y) == sum((b - a)/n*(y[k-1] + y[k])/2 for k in 1..n)",
    says="The trapezoidal rule is one affine layer, which adds the areas of `n` trapezoids.",
    over={"n": range(1, 17), "a": [-1], "b": ["5/2"]},
    given=lambda n, a, b: {"T": rn.trapezoid(n, (a, b))},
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
