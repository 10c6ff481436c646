"""The functions, networks and phrases that several sections share."""

import random
from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

import sympy

import relunet as rn
from relucheck import Formula
from relunet import dyadic

ON_GRID = (
    "norminf(bias(N, depth(N))) == 0; maxweight(N) <= 1; "
    "all(all(w*2^c in Z for w in concat(weights(N, i), bias(N, i))) for i in 1..depth(N))"
)
"""N has no output bias, and each of its entries lies on the grid 2^-c."""

PSI = "Psi(u) := a*(min(4*u, 1)^kappa/(4*kappa) + relu(u - 1/4))"


def is_one_where(condition: str) -> str:
    return f"(N(x) == 1 and {condition}) or (N(x) != 1 and not {condition})"


def formula(g: Callable[..., Any], r: int) -> Formula:
    return Formula(str(g(*(sympy.Symbol(f"x[{j}]") for j in range(r)))))


class Smooth(NamedTuple):
    """A function on [0, 1]^r in the Hölder ball of smoothness beta and radius K."""

    g: Callable[..., Any]
    r: int
    beta: Fraction | int
    K: int

    def named(self) -> dict[str, Any]:
        return {"g": formula(self.g, self.r), "r": self.r, "beta": self.beta, "K": self.K}


TARGETS = {
    "1/(2+x)": Smooth(lambda x: 1 / (2 + x), 1, 2, 1),
    "x^(3/4)/2": Smooth(lambda x: x ** sympy.Rational(3, 4) / 2, 1, Fraction(3, 4), 1),
    "x^(3/2)/4": Smooth(lambda x: x ** sympy.Rational(3, 2) / 4, 1, Fraction(3, 2), 1),
    "exp(x)/14": Smooth(lambda x: sympy.exp(x) / 14, 1, 4, 1),
    "1/(2+x+y)": Smooth(lambda x, y: 1 / (2 + x + y), 2, 2, 2),
}


def random_network(draw: random.Random, inputs: int, outputs: int, c: int, full: float = 0.7) -> rn.Network:
    """Up to three hidden layers of up to three units, with this share of its entries drawn from the grid 2^-c."""

    def row(n: int) -> list[Fraction]:
        return [Fraction(draw.randint(-(2**c), 2**c), 2**c) * (draw.random() < full) for _ in range(n)]

    widths = [inputs, *(draw.randint(1, 3) for _ in range(draw.randint(0, 3))), outputs]
    matrices = [[row(n) for _ in range(m)] for n, m in pairwise(widths)]
    return dyadic.from_shifts(matrices, [row(n) for n in widths[1:-1]])


def certain(**values: int) -> dict[str, Any]:
    """The part of an example in which these random variables are constant."""
    return {"joint law": [{"probability": 1, "values": values}]}


def counted(N: rn.Network) -> dict[str, int]:
    return dyadic.counts(N)._asdict()
