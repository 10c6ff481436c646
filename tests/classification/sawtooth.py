"""Yarotsky's squaring and product, written out here so that the block rule is tested on networks unlike Mult."""

from fractions import Fraction

import relunet as rn
from relunet.dyadic import select


def square(m):
    """x - sum of g_s(x) / 4^s on [0, 1], with three hinges to a tooth and the sum carried beside them."""
    hinges = [0, Fraction(-1, 2), -1, 0]
    tooth = [2, -4, 2, 0]
    layers = [([[1]] * 4, hinges)]
    for s in range(1, m + 1):
        total = [-Fraction(w, 4**s) for w in tooth[:3]] + [1]
        layers.append(([tooth] * 3 + [total], hinges) if s < m else ([total], None))
    return rn.Network(layers)


def product(m, bound):
    """x y on [-bound, bound]^2, from three squares of absolute values. It is fused with whatever feeds it."""
    squares = rn.parallel(*[square(m) @ rn.affine([[Fraction(1, 2 * bound)]]) @ rn.norm1(1)] * 3)
    return rn.affine([[2 * bound**2, -2 * bound**2, -2 * bound**2]]) @ squares @ rn.affine([[1, 1], [1, 0], [0, 1]])


def chain(m, bound, coordinates, inputs):
    """The product of these coordinates, one factor after the other, while identity networks carry x along."""
    step = product(m, bound)
    tunnel = rn.compose(*[rn.identity(inputs)] * step.hidden)
    network = select(inputs, [coordinates[0], *range(inputs)])
    for j in coordinates[1:]:
        network = rn.parallel(step, tunnel) @ select(inputs + 1, [0, j + 1, *range(1, inputs + 1)]) @ network
    return select(inputs + 1, [0]) @ network
