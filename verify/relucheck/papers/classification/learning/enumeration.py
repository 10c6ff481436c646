"""All the sets of a small class of networks with one input (Definition 3.2)."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, pairwise, product

from flint import fmpq

from relucheck import InputError
from relunet.dyadic import NetworkClass

Graph = tuple[tuple[fmpq, fmpq], ...]
"""A continuous piecewise linear function on [0, 1], by its ends and its kinks."""

Intervals = tuple[tuple[fmpq, fmpq], ...]
"""Disjoint closed intervals, in order."""

MAX_BITS = 15
"""The limit on s (c + 1), with which the time grows exponentially."""

ZERO, ONE = fmpq(0), fmpq(1)
CONSTANT, IDENTITY = ((ZERO, ONE), (ONE, ONE)), ((ZERO, ZERO), (ONE, ONE))


def class_sets(networks: NetworkClass) -> set[Intervals]:
    """Each set {x in [0, 1] : R(x) = 1} for R in the class, the empty one included.

    Only networks in which each hidden unit has an entry and is read are visited: the others can be pruned to those.
    """
    if networks.s * (networks.c + 1) > MAX_BITS or networks.s > 8:
        raise InputError(f"a class is enumerated only if s <= 8 and s (c + 1) <= {MAX_BITS}, got {networks}")
    grid = [fmpq(k, 2**networks.c) for k in range(-(2**networks.c), 2**networks.c + 1) if k]

    def sums(units: Sequence[Graph], most: int) -> Iterator[tuple[Graph, int]]:
        for cost in range(1, most + 1):
            for chosen, weights in product(combinations(units, cost), product(grid, repeat=cost)):
                yield _sum(chosen, weights), cost

    @cache
    def reachable(units: tuple[Graph, ...], layers: int, entries: int) -> frozenset[Intervals]:
        found = {_ones(output) for output, _ in sums(units, entries)}
        prices: dict[Graph, int] = {}
        for inner, cost in sums((*units, CONSTANT), entries - 1) if layers else ():
            prices.setdefault(_relu(inner), cost)
        for layer, left in _layers([item for item in prices.items() if any(y for _, y in item[0])], (), entries):
            found |= reachable(tuple(sorted(layer)), layers - 1, left)
        return frozenset(found)

    return {(), *reachable((IDENTITY,), networks.L, networks.s)}


def _layers(
    prices: list[tuple[Graph, int]], chosen: tuple[Graph, ...], left: int
) -> Iterator[tuple[tuple[Graph, ...], int]]:
    """The multisets of units that leave an entry for reading each, with the entries that they leave."""
    for k, (unit, cost) in enumerate(prices):
        if left - cost > len(chosen):
            yield (*chosen, unit), left - cost
            yield from _layers(prices[k:], (*chosen, unit), left - cost)


def _at(graph: Graph, x: fmpq) -> fmpq:
    k = max(bisect_left(graph, (x,)), 1)
    (a, p), (b, q) = graph[k - 1 : k + 1]
    return p + (q - p) * (x - a) / (b - a)


def _sum(graphs: Sequence[Graph], weights: Sequence[fmpq]) -> Graph:
    places = sorted({x for graph in graphs for x, _ in graph})
    return tuple((x, sum((w * _at(graph, x) for graph, w in zip(graphs, weights, strict=True)), ZERO)) for x in places)


def _cut(graph: Graph, level: fmpq) -> list[tuple[fmpq, fmpq]]:
    """The points of the graph, and those at which it crosses the level."""
    crossings = (
        (a + (b - a) * (level - p) / (q - p), level)
        for (a, p), (b, q) in pairwise(graph)
        if (p - level) * (q - level) < 0
    )
    return sorted([*graph, *crossings])


def _relu(graph: Graph) -> Graph:
    points = [(x, max(y, ZERO)) for x, y in _cut(graph, ZERO)]
    corners = zip(points, points[1:], points[2:], strict=False)
    kinks = ((x, y) for (a, p), (x, y), (b, q) in corners if (y - p) * (b - x) != (q - y) * (x - a))
    return (points[0], *kinks, points[-1])


def _ones(graph: Graph) -> Intervals:
    intervals: list[tuple[fmpq, fmpq]] = []
    before = ZERO
    for x, y in _cut(graph, ONE):
        if y == ONE:
            intervals.append((intervals.pop()[0] if before == ONE else x, x))
        before = y
    return tuple(intervals)
