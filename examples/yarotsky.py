"""Yarotsky's squaring and product networks, and Telgarsky's count of linear pieces.

Run it with `relucheck run examples/yarotsky.py`. The networks are built here from their definitions.
"""

from fractions import Fraction

import relunet as rn
from relucheck import Formula, Paper, graph, linear_pieces

paper = Paper("yarotsky", "Squares and products from sawtooth functions", source="arXiv 1610.01145 and 1509.08101")

hat = rn.Network([([[1], [1], [1]], [0, "-1/2", -1]), ([[2, -4, 2]], [0])])


def sawtooth(s):
    return rn.compose(*[hat] * s)


def square(m):
    """x - g_1(x)/4 - ... - g_m(x)/4^m. The terms have unequal depths, which a sum evens out."""
    return rn.add(rn.affine([[1]]), *(Fraction(-1, 4**s) * sawtooth(s) for s in range(1, m + 1)))


def product(m):
    """xy = 2 (|x + y|/2)^2 - 2 (|x|/2)^2 - 2 (|y|/2)^2."""
    f = square(m) @ rn.affine([["1/2"]]) @ rn.norm1(1)
    return 2 * (f @ rn.affine([[1, 1]]) - f @ rn.affine([[1, 0]]) - f @ rn.affine([[0, 1]]))


paper.claim(
    "pieces/sawtooth",
    "pieces == 2^s; params(N) <= 12*s",
    says="With `s` hidden layers of three neurons, the sawtooth has `2^s` linear pieces on `[0, 1]`.",
    over={"s": range(1, 11)},
    given=lambda s: {"N": sawtooth(s)},
    compute=lambda N: {"pieces": linear_pieces(N)},
    control=("2^s", "2*s"),
    show=lambda: graph(sawtooth(4)),
)
paper.claim(
    "pieces/bound",
    "pieces <= prod(width(N, i) + 1 for i in 1..hidden(N))",
    says="Each neuron cuts each piece at most once, so a shallow network would need `2^m - 1` neurons for this.",
    over={"m": range(1, 9)},
    given=lambda m: {"N": square(m)},
    compute=lambda N: {"pieces": linear_pieces(N)},
    control=("prod(width(N, i) + 1 for i in 1..hidden(N))", "sum(width(N, i) for i in 1..hidden(N))"),
)
paper.claim(
    "square",
    "x in [0, 1] => 0 <= N(x) - x^2 <= 2^(-2*m - 2)",
    says="The error of the squaring network falls by a factor of 4 with each layer, and the bound is attained.",
    over={"m": range(1, 11)},
    given=lambda m: {"N": square(m)},
    control=("<= 2^", "< 2^"),
    show=lambda: graph(square(2), target=Formula("x^2"), title="m = 2"),
)
paper.claim(
    "product/error",
    "sup(abs(N(x) - x[0]*x[1]) for x in [-1, 1]^2) <= 6*2^(-2*m - 2)",
    says="The product network adds the errors of three squares, each twice.",
    over={"m": range(1, 4)},
    given=lambda m: {"N": product(m)},
    control=("6*", "3*"),
    ratio=True,
    show=lambda: graph(product(2), (-1, 1)),
)
paper.claim(
    "product/zero",
    "x real => N(x, 0) == 0; N(0, x) == 0",
    says="It is exactly 0 if a factor is.",
    over={"m": range(1, 11)},
    given=lambda m: {"N": product(m)},
    control=("N(x, 0) == 0", "N(x, 1) == x"),
)
