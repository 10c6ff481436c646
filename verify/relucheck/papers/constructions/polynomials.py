"""Squares, products, polynomials and Taylor networks."""

import relunet as rn
from relucheck import Formula, Section, graph

section = Section("Approximations from sawtooth functions")

EPS = "eps := 2^(-2*m - 2)"
POLYNOMIALS = [(1, -2, 3), (0, "1/2", 0, -1), (-1, 0, 2, 1, "-1/3")]

section.claim(
    "squaring/size",
    "hidden(N) == m; all(width(N, i) == 4 for i in 1..m); maxweight(N) <= 4",
    says="The squaring network has four neurons in each of `m` hidden layers.",
    over={"m": range(65)},
    given=lambda m: {"N": rn.squaring(m)},
    control=("<= 4", "< 4"),
)
section.claim(
    "squaring/error",
    f"x in [0, 1]; {EPS} => 0 <= N(x) - x^2 <= eps",
    says="The squaring network lies above the parabola, by at most `eps`. That is attained.",
    over={"m": range(15)},
    full={"m": range(15, 18)},
    given=lambda m: {"N": rn.squaring(m)},
    control=("<= eps", "< eps"),
    show=lambda: graph(rn.squaring(2), target=Formula("x^2"), title="The squaring network for m = 2"),
)
section.claim(
    "product/size",
    "hidden(N) == m + 1; width(N, 1) == 4; all(width(N, i) == 8 for i in 2..m+1)",
    says="The product network takes two absolute values, and squares them.",
    over={"m": range(33)},
    given=lambda m: {"N": rn.product(m)},
    control=("m + 1;", "m;"),
)
section.claim(
    "product/error",
    f"x in [-B, B]^2; {EPS} => abs(N(x) - x[0]*x[1]) <= B^2*eps; abs(N(x)) <= B^2",
    says="The product network keeps this bound on a square, and attains it. Its values stay in the range of the "
    "product.",
    over={"m": range(4), "B": [1, "5/2"]},
    full={"m": [4, 5, 6], "B": [1]},
    given=lambda m, B: {"N": rn.product(m, B)},
    control=("<= B^2*eps", "< B^2*eps"),
    show=lambda: graph(rn.product(2), (-1, 1), title="The linear regions of the product network for m = 2"),
)
section.claim(
    "product/zero",
    "x real => N(x, 0) == 0; N(0, x) == 0",
    says="The product network is exactly 0 if a factor is.",
    over={"m": range(17)},
    given=lambda m: {"N": rn.product(m)},
    control=("N(x, 0) == 0", "N(x, 1) == x"),
)
section.claim(
    "polynomial/size",
    "hidden(N) == (n - 1)*(m + 1); all(width(N, i) <= 12 for i in 1..hidden(N))",
    says="A polynomial of degree `n` takes `n - 1` products in a row. So do powers and Taylor networks.",
    over={"n": range(1, 9), "m": range(5)},
    given=lambda n, m: {"N": rn.polynomial([1] * (n + 1), m)},
    control=("<= 12", "<= 11"),
)
section.claim(
    "polynomial/error",
    f"x in [-B, B]; n := len(c) - 1; {EPS} "
    "=> abs(N(x) - sum(c[k]*x^k for k in 0..n)) <= eps*sum((k - 1)*abs(c[k])*B^k for k in 2..n)",
    says="Each product adds `eps` to the error of the next power.",
    over={"c": POLYNOMIALS, "m": [1, 3], "B": [1, 2]},
    full={"c": POLYNOMIALS, "m": [5, 7], "B": [1]},
    given=lambda c, m, B: {"N": rn.polynomial(c, m, B)},
    control=("*B^k", ""),
)
section.claim(
    "power/error",
    f"x in [-B, B]; {EPS} => abs(N(x) - x^n) <= (n - 1)*B^n*eps",
    says="The network for a power keeps this bound on its error.",
    over={"n": range(1, 6), "m": [1, 3], "B": [1, "3/2"]},
    full={"n": [2, 3, 8], "m": [6], "B": [1]},
    given=lambda n, m, B: {"N": rn.power(n, m, B)},
    control=("(n - 1)*", "(n - 1)/2*"),
)
for f, network, remainder in [("exp", rn.exponential, "exp(B)*"), ("sin", rn.sine, ""), ("cos", rn.cosine, "")]:
    section.claim(
        f"taylor/{f}",
        f"x in [-B, B]; {EPS} => abs(N(x) - {f}(x)) <= {remainder}B^(n + 1)/factorial(n + 1) + B*exp(B)*eps",
        says=f"The Taylor network of degree `n` for {f} errs by Lagrange's remainder, and the error of its products.",
        over=[{"n": 1, "m": 4, "B": 1}, {"n": 3, "m": 2, "B": 2}, {"n": 5, "m": 3, "B": 1}],
        full=[{"n": 8, "m": 6, "B": 1}],
        given=lambda n, m, B, network=network: {"N": network(n, m, B)},
        control=(f"{remainder}B^(n + 1)/factorial(n + 1) + ", ""),
        show=lambda f=f, network=network: graph(network(5, 2, 2), (-2, 2), Formula(f"{f}(x)"), f"{f}, n = 5, m = 2"),
    )
