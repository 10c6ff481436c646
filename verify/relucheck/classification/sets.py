"""The set {x : R(x) = 1} of a network on the unit square, exactly, and its distances from a Bayes set."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate, pairwise

from flint import fmpq

from relucheck.api.formula import Enclosure, enclose
from relucheck.api.proving import prove
from relucheck.base.errors import InputError
from relucheck.base.exhibits import Plot, Polygon, Series
from relucheck.classification.distributions import NODES, Distances, Distribution
from relucheck.kernel.arithmetic.cells import boxes, linear_cells, row_of, unit
from relucheck.kernel.arithmetic.hinge_forms import Forms
from relucheck.language import parse
from relucheck.language.expr import var
from relucheck.language.values import scalar
from relunet.network import Network

Corners = tuple[tuple[fmpq, fmpq], ...]


def level_set(network: Network) -> list[Corners]:
    """Closed convex polygons, by their corners anticlockwise, whose union is the set. No two share an inner point.

    A piece with fewer than three corners is a segment or a point.
    """
    if (network.inputs, network.outputs) != (2, 1):
        raise InputError(f"this needs a network with two inputs and one output, got {network.architecture}")
    side = (fmpq(0), fmpq(1))
    forms = Forms({var(f"x[{i}]"): side for i in range(2)})
    axes = [next(iter(forms.of(var(f"x[{i}]")))) for i in range(2)]
    form = forms.folded(forms.of(scalar(parse("x in R^2 => true", {"N": network}).read("N(x)"))))
    pieces = []
    for cell, rows in linear_cells(forms, axes, [form], next(boxes([side, side]))):
        gap = row_of(form, rows) - unit(2, 0)
        if (above := cell.where(gap)) and (level := above.where(-gap)):
            (x, y), *others = sorted((x, y) for _, x, y in level.rays)
            others.sort(key=lambda p: (p[0] == x, (p[1] - y) / ((p[0] - x) or 1)))
            pieces.append(((x, y), *others))
    return list(dict.fromkeys(pieces))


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
