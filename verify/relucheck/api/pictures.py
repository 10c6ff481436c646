"""Pictures of networks: their wiring, their graphs and their linear regions."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import TYPE_CHECKING, Any

from relucheck.api.formula import Formula
from relucheck.base import budget
from relucheck.base.errors import InputError
from relucheck.base.exhibits import Plot, Polygon, Series
from relucheck.kernel.arithmetic.cells import Cell, boxes, linear_cells, row_of
from relucheck.kernel.arithmetic.hinge_forms import Forms
from relucheck.kernel.choices import Choices
from relucheck.language import parse
from relucheck.language.values import scalar
from relucheck.provers.choosing import Chooser

if TYPE_CHECKING:
    from relunet import Network

MAX_NEURONS = 32
"""The most neurons of a layer that a diagram shows."""
MAX_LAYERS = 200
MAX_REGIONS = 2**16
MAX_WORK = 20_000_000


def diagram(network: "Network", title: str = "") -> Plot:
    """The neurons and the non-zero weights between them."""
    if network.depth > MAX_LAYERS:
        raise InputError(f"a diagram shows at most {MAX_LAYERS} layers, got {network.depth:,}")
    shown = [min(width, MAX_NEURONS) for width in network.architecture]
    heights = [[(count - 1) / 2 - i for i in range(count)] for count in shown]
    wires: dict[bool, list[tuple[float, float]]] = {True: [], False: []}
    for k, layer in enumerate(network.layers):
        for height, (row, _) in zip(heights[k + 1], layer.neurons(), strict=False):
            for j, weight in row:
                if j < shown[k]:
                    negative = layer.domain.is_QQ and weight < 0
                    wires[negative] += [(k, heights[k][j]), (k + 1, height), (math.nan, math.nan)]
    neurons = [(k, height) for k, column in enumerate(heights) for height in column]
    parts: list[Any] = [("weight", wires[False], "line"), ("negative weight", wires[True], "dashed")]
    series = [Series(label, [x for x, _ in xy], [y for _, y in xy], style) for label, xy, style in parts if xy]
    series.append(Series("neuron", [x for x, _ in neurons], [y for _, y in neurons], "points"))
    cut = f", first {MAX_NEURONS} neurons of each layer" if shown != list(network.architecture) else ""
    return Plot(title or f"Architecture {network.architecture}{cut}", series, axes=False)


def _pieces(network: "Network", domain: Sequence[Any]) -> Iterator[tuple[Cell, list[Any]]]:
    """The exact linear regions of the first output, each with the values at its vertices."""
    statement = parse("true", {"N": network, "a": domain[0], "b": domain[1]})
    box = scalar(statement.read("sup(N(x)[0] for x in [a, b]^inputs(N))"))
    body, *ranges = box.args
    ends = [(span.args[1].value, span.args[2].value) for span in ranges]
    if not ends[0][0] < ends[0][1]:
        raise InputError(f"a domain is two numbers, of which the first is the smaller, got {domain!r:.60}")
    forms = Forms()
    form, axes = forms.folded(forms.of(body)), [next(iter(forms.of(span.args[0]))) for span in ranges]
    cells = linear_cells(forms, axes, [form], next(boxes(ends)), Choices(Chooser()))
    return ((cell, cell.values(row_of(form, rows))) for cell, rows in cells)


def _all_pieces(network: "Network", domain: Sequence[Any]) -> list[tuple[Cell, list[Any]]]:
    with budget.limit(work=MAX_WORK):
        if len(pieces := list(islice(_pieces(network, domain), MAX_REGIONS + 1))) <= MAX_REGIONS:
            return pieces
    limits = f"{MAX_REGIONS:,} linear regions and {MAX_WORK:,} units of work"
    raise InputError(f"this network passes the limit of {limits}: choose a smaller domain or network")


def graph(network: "Network", domain: Sequence[Any] = (0, 1), target: Formula | None = None, title: str = "") -> Plot:
    """The graph of a network with one input, beside a target; or the linear regions of one with two inputs."""
    if network.inputs > 2:
        raise InputError(f"a graph needs a network with one or two inputs, got {network.inputs}")
    pieces = _all_pieces(network, domain)
    title = title or f"{len(pieces):,} linear region{'s' * (len(pieces) != 1)}"
    if network.inputs == 2:
        return Plot(title, x_label="x[0]", y_label="x[1]", polygons=[_polygon(*piece) for piece in pieces])
    points = sorted((float(ray[1]), float(y)) for cell, ys in pieces for ray, y in zip(cell.rays, ys, strict=True))
    series = [Series("network", [x for x, _ in points], [y for _, y in points])]
    if target:
        xs = [points[0][0] + (points[-1][0] - points[0][0]) * k / 480 for k in range(481)]
        series.append(Series(f"target {target}", xs, target.evaluate([[x] for x in xs]).tolist(), "dashed"))
    return Plot(title, series, "x")


def linear_pieces(network: "Network", domain: Sequence[Any] = (0, 1)) -> int:
    """The exact number of maximal intervals on which a network with one input is affine."""
    if network.inputs != 1 or network.outputs != 1:
        raise InputError(f"this needs one input and one output, got architecture {network.architecture}")
    lines = sorted(
        (min(a[1], b[1]), (y - z) / (a[1] - b[1]))
        for (a, b), (y, z) in ((cell.rays, values) for cell, values in _all_pieces(network, domain))
    )
    return sum(1 for _ in groupby(slope for _, slope in lines))


def _polygon(cell: Cell, values: list[Any]) -> Polygon:
    corners = [(float(x), float(y)) for _, x, y in cell.rays]
    cx, cy = (sum(axis) / len(corners) for axis in zip(*corners, strict=True))
    corners.sort(key=lambda corner: math.atan2(corner[1] - cy, corner[0] - cx))
    return Polygon(corners, sum(map(float, values)) / len(values))
