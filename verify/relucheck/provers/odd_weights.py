"""Points aimed at the few weights that have far more digits than the rest, as a slightly wrong weight has.

Such a weight matters only where its input is positive, its neuron is on, and later neurons pass that on. In a sparse
network these three depend on different variables, so each of those groups is moved as a whole.
"""

import random
from collections.abc import Iterable, Iterator
from statistics import median_low

from flint import fmpq

from relucheck.base import budget
from relucheck.kernel.arithmetic.evaluate import Point
from relucheck.language import Expr, Statement
from relucheck.language.expr import variables, walk
from relucheck.provers.hunt import Domain

MAX_ODD_WEIGHTS = 4
TALLER_BY = 30
"""Bits, over the median weight."""
POINTS = 200


def points(statement: Statement) -> Iterator[Point]:
    """In each point a group lies around a level of its own. The groups overlap, and the later ones count."""
    domain, draw = Domain(statement), random.Random(0)
    plans = [groups for part in walk(statement.conclusion) if part.op == "apply" for groups in _groups(part)]
    for n in range(POINTS if plans else 0):
        levels, values = dict.fromkeys(domain.bounds, draw.randint(-7, 2)), {}
        for group in plans[n % len(plans)]:
            levels |= dict.fromkeys(group, draw.randint(-7, 7))
        for name, (low, high) in domain.bounds.items():
            t = fmpq(256 * levels[name] + draw.randint(-127, 127), 2048)
            values[name] = t if low is None or high is None else (low + high + t * (high - low)) / 2
        yield domain.nearest(values)


def _groups(call: Expr) -> Iterator[list[set[str]]]:
    """For each odd weight: the variables under the neurons that its neuron feeds, under that neuron and its input."""
    network = call.value.network
    budget.spend(2 * network.nonzeros)
    heights = [w.height_bits() for layer in network.layers for w in layer.entries()] or [0]
    tall = median_low(heights) + TALLER_BY
    if not 0 < sum(height > tall for height in heights) <= MAX_ODD_WEIGHTS:
        return
    layers = [[(dict(row), bias) for row, bias in layer.neurons()] for layer in network.layers]

    def under(depth: int, neurons: Iterable[int]) -> set[str]:
        for layer in reversed(layers[:depth]):
            neurons = {j for i in neurons for j in layer[i][0]}
        return {name for j in neurons for name in variables(call.args[j])}

    for k, layer in enumerate(layers):
        for i, (row, bias) in enumerate(layer):
            sources = [j for j, w in row.items() if w.height_bits() > tall]
            if sources or bias.height_bits() > tall:
                fed = [n for later in layers[k + 1 : k + 2] for n, (inputs, _) in enumerate(later) if i in inputs]
                own = under(k, row.keys() - sources)
                yield [under(k + 2, fed), own, under(k, sources)]
