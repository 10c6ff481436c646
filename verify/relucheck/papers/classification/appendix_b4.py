"""Theorem B.4, which is Schmidt-Hieber's Theorem 5, and its building blocks."""

from itertools import product
from typing import Any

import relunet as rn
from relucheck import Section
from relucheck.papers.classification.bounds import THM_B_4
from relucheck.papers.classification.examples import TARGETS, counted

section = Section("Theorem B.4: Schmidt-Hieber's networks", mark="recalled")

TREES = {"r": [*range(2, 9), 13], "m": [4, 16]}
TAYLOR: list[dict[str, Any]] = [
    *({"target": "1/(2+x)", "M": M, "m": 16} for M in (8, 16)),
    *({"target": target, "M": 8, "m": 20} for target in ("x^(3/4)/2", "x^(3/2)/4", "exp(x)/14")),
    {"target": "1/(2+x+y)", "M": 4, "m": 20},
]
MORE_TAYLOR = [{"target": "1/(2+x+y)", "M": M, "m": m} for M, m in ((8, 16), (16, 24))]
MORE_TAYLOR += [{"target": "1/(2+x)", "M": 256, "m": 32}]
ASSEMBLY = "A := 2^ceil(lg(2*K*e^r)); E := K*M^-beta + A*2^-m*((2*M)^r*(1 + r^2) + beta^2 + 1)"
TENT = "relu(1/M - abs(x[j] - z[i][j]/M))"


def hats(r: int, M: int, m: int) -> dict[str, Any]:
    return {"N": rn.hats(r, M, m), "z": list(product(range(M + 1), repeat=r))}


def taylor(target: str, M: int, m: int) -> dict[str, Any]:
    return TARGETS[target].named() | {"N": rn.taylor_network(*TARGETS[target], M=M, m=m)}


section.bound(THM_B_4)
section.claim(
    "thm-b.4",
    f"x in [0, 1]^r; {ASSEMBLY} => abs(N(x) - g(x)) <= E <= {THM_B_4.at(N='(M + 1)^r').total}",
    says="On `(M + 1)^r` nodes, the Taylor network keeps the bound `E` of this assembly, which is below the theorem's.",
    over=TAYLOR,
    full=MORE_TAYLOR,
    given=taylor,
    control=("<= E <=", "<= E/1000 <="),
    work=3e8,
)
section.claim(
    "thm-b.4/size",
    "nodes := (M + 1)^r => nodes >= max((beta + 1)^r, (K + 1)*e^r); L <= 8 + (m + 5)*(1 + ceil(lg(max(r, beta)))); "
    "max(arch(N)) <= 6*(r + ceil(beta))*nodes; s <= 141*(r + beta + 1)^(3 + r)*nodes*(m + 6); c <= 2*m + 1",
    says="The Taylor network has the theorem's depth, width and sparsity. The last is too generous to reveal a "
    "mistake.",
    over=TAYLOR,
    full=MORE_TAYLOR,
    given=taylor,
    compute=counted,
    control=("141*(r + beta + 1)^(3 + r)", "8"),
)
section.claim(
    "thm-b.4/error",
    "x in [0, 1]^r => abs(N(x) - g(x)) <= error",
    says="The true errors are far smaller than the theorem's bound. These bounds hold on the whole cube, and are "
    "within 10 % of the truth.",
    over=[{**TAYLOR[0], "error": "0.00047"}, {**TAYLOR[1], "error": "0.00014"}],
    full=[{**MORE_TAYLOR[0], "error": "0.00089"}],
    given=taylor,
    control=("<= error", "<= 0.9*error"),
    mark="derived",
    work=3e8,
)
section.claim(
    "thm-b.4/ball",
    "x in [0, 1]; y in [0, 1]; g(t) := 1/(2 + t); slope(t) := -g(t)^2 "
    "=> abs(g(x)) <= 1/2; abs(slope(x)) <= 1/4; abs(slope(x) - slope(y)) <= abs(x - y)/4",
    says="The Hölder norm adds the suprema of the derivatives and the constant of the last. For `1/(2 + x)` it is 1.",
    control=("abs(x - y)/4", "abs(x - y)/5"),
    mark="recovered",
)
section.claim(
    "thm-b.4/product",
    "x in [0, 1]^r => abs(N(x) - prod(x)) <= r*4^(-m - 2) <= r^2*2^-m; 0 <= N(x) <= 1; hidden(N) < (m + 5)*ceil(lg(r))",
    says="A binary tree of Mult networks multiplies `r` numbers.",
    over=TREES,
    full={"r": [16, 33, 100], "m": [8, 32]},
    given=lambda r, m: {"N": rn.mult_tree(r, m)},
    control=("<= r*4^(-m - 2)", "<= 4^(-m - 3)"),
)
section.claim(
    "thm-b.4/product/zero",
    "x in [0, 1]^r => all(N([x[j]*ind(j != i) for j in 0..r - 1]) == 0 for i in 0..r - 1)",
    says="The product of `r` numbers is exactly 0 if any of them is.",
    over={"r": range(2, 6), "m": [4, 12]},
    given=lambda r, m: {"N": rn.mult_tree(r, m)},
    control=("x[j]*ind(j != i)", "x[j]/2^(m*ind(j == i))"),
)
section.claim(
    "thm-b.4/monomials",
    "x in [0, 1]^r => all(abs(N(x)[i] - prod(x[j]^p[i][j] for j in 0..r - 1)) <= beta*4^(-m - 2) for i in "
    "0..len_p - 1); "
    "len_p == binomial(r + beta - 1, r); beta*4^(-m - 2) <= beta^2*2^-m",
    says="Mon computes every monomial of degree below `beta`.",
    over={"r": [1, 2], "beta": [3, 5], "m": [4, 16]},
    full={"r": [1, 2, 3], "beta": [4, 7], "m": [8, 24]},
    given=lambda r, beta, m: {
        "N": (N := rn.monomials(r, beta, m)),
        "p": rn.monomial_powers(r, beta),
        "len_p": N.outputs,
    },
    control=("<= beta*4^(-m - 2) for", "<= 4^(-m - 3) for"),
)
section.claim(
    "thm-b.4/hats",
    f"x in [0, 1]^r => all(abs(N(x)[i] - prod({TENT} for j in 0..r - 1)) <= r*4^(-m - 2) for i in 0..(M + 1)^r - 1)",
    says="Hat computes the product of tents at every node `z/M`.",
    over=[{"r": r, "M": M, "m": 12} for r, M in ((1, 8), (2, 2), (2, 4), (3, 2))],
    full=[{"r": r, "M": M, "m": 20} for r, M in ((2, 16), (3, 4), (4, 2))],
    given=hats,
    control=("<= r*4^(-m - 2)", "<= 4^(-m - 3)"),
)
section.claim(
    "thm-b.4/hats/support",
    "x in [0, 1]^r; a/M <= x[j] <= (a + 1)/M => all(N(x)[i] == 0 for i in far)",
    says="On each slab of the grid, the hats of the nodes outside it are exactly 0.",
    over={"r": [2], "M": [4], "m": [10], "j": [0, 1], "a": range(4)},
    given=lambda r, M, m, j, a: (
        (found := hats(r, M, m)) | {"far": [i for i, z in enumerate(found["z"]) if z[j] not in (a, a + 1)]}
    ),
    control=("(a + 1)/M", "(a + 2)/M"),
)
section.claim(
    "thm-b.4/local",
    "g(t) := 1/(2 + t); P(z, t) := g(z) - g(z)^2*(t - z) "
    "=> sup(abs(sum(P(i/M, x)*relu(1 - M*abs(x - i/M)) for i in 0..M) - g(x)) for x in [0, 1]) <= M^-2",
    says="The exact hats join the Taylor polynomials of `1/(2 + x)` to within `K*M^-beta`.",
    over={"M": [1, 2, 4]},
    control=("M^-2", "M^-2/100"),
)
