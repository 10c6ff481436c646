"""How far the set {x : R(x) = 1} of a network is from a Bayes set, and a picture of the two."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate, pairwise

from flint import fmpq

from relucheck import InputError, Plot, Polygon, Series, enclose, prove
from relucheck.api.formula import Enclosure
from relucheck.api.level_sets import Corners, level_set
from relucheck.papers.classification.learning.distributions import NODES, Distances, Distribution
from relunet.network import Network


def _outline(pieces: Sequence[Corners]) -> Iterator[tuple[int, fmpq, fmpq, fmpq, fmpq]]:
    """(sign, height at 0, slope, left, right) for the lower (-1) and upper (1) edges, and the floor as an upper edge.

    Edges that two pieces share cancel, and neighbours on one line are joined.
    """
    lines: defaultdict[tuple[fmpq, fmpq], Counter[fmpq]] = defaultdict(Counter)
    floor = ((fmpq(1), fmpq(0)), (fmpq(0), fmpq(0)))
    for (x, y), (u, v) in [floor, *(edge for corners in pieces for edge in pairwise((*corners, corners[0])))]:
        if x != u:
            slope = (v - y) / (u - x)
            lines[y - slope * x, slope].update({x: -1, u: 1})
    for line, changes in lines.items():
        places = sorted(x for x in changes if changes[x])
        for sign, span in zip(accumulate(changes[x] for x in places), pairwise(places), strict=False):
            yield from [(sign, *line, *span)] if sign else []


def distances(network: Network, distribution: Distribution, *, bits: int = 14) -> Distances:
    """Enclosures of d_f and d_delta for the network's set. They are exact for a polyline boundary and whole kappa.

    The integral of 2 f - 1 along a vertical line is a difference of two values of psi, so only edges are integrated.
    """
    if not prove("x in [0, 1] => 1/4 <= g(x) <= 3/4", {"g": distribution.boundary}, timeout=None, work=10**7):
        raise InputError(f"the boundary {distribution.boundary} leaves [1/4, 3/4], or could not be shown not to")
    edges, found = list(_outline(level_set(network))), []
    for measure in (distribution, replace(distribution, kappa=1, a=1)):
        low, high, rests_on = Fraction(0), Fraction(0), set[str]()
        for sign, p, q, left, right in edges:
            given = {"psi": measure.psi, "g": measure.boundary, "s": sign, "p": p, "q": q, "u": left, "v": right}
            part = enclose("integral(s*psi(abs(g(x) - p - q*x)) for x in [u, v])", given, bits=bits)
            low, high, rests_on = low + part.low, high + part.high, rests_on.union(part.rests_on)
        found.append(Enclosure(max(low, Fraction(0)), high, tuple(sorted(rests_on))))
    return Distances(*found)


def set_plot(network: Network, distribution: Distribution | None = None, *beside: Series, title: str = "") -> Plot:
    """The network's set, by its linear regions, with the boundary of the Bayes set."""
    polygons = [Polygon([(float(x), float(y)) for x, y in p], 1) for p in level_set(network) if len(p) > 2]
    series = [Series("", [0, 1, 1, 0, 0], [0, 0, 1, 1, 0]), *beside]
    if distribution:
        series.insert(1, Series("Bayes boundary", NODES[::64].tolist(), distribution.curve[::64].tolist()))
    return Plot(title or "The set where the network is 1", series, "x[0]", "x[1]", polygons=polygons)
