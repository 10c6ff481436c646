"""Laying out which claims rest on which: one drawing for each connected group, read from left to right."""

from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from statistics import fmean
from typing import NamedTuple

from relucheck.report.results import ClaimResult

LETTER, ROW, GAP = 6.7, 25, 44
"""In pixels."""


class Node(NamedTuple):
    id: str
    label: str
    x: int
    y: int
    width: int


class Edge(NamedTuple):
    path: str
    tip: str
    repair: bool


class Drawing(NamedTuple):
    nodes: list[Node]
    edges: list[Edge]
    width: int
    height: int


Arrows = dict[tuple[str, str], bool]
"""From one claim to another, and whether that is its repair."""


def drawings(results: Mapping[str, ClaimResult]) -> list[Drawing]:
    """The largest group first."""
    arrows = {(other, id): False for id, result in results.items() for other in result.uses if other in results}
    arrows |= {(id, result.repair): True for id, result in results.items() if result.repair in results}  # type: ignore[misc]
    return sorted(map(_drawn, _groups(arrows)), key=lambda drawing: -len(drawing.nodes))


def _groups(arrows: Arrows) -> Iterator[Arrows]:
    group_of = {id: {id} for ends in arrows for id in ends}
    for start, end in arrows:
        small, large = sorted((group_of[start], group_of[end]), key=len)
        large |= small
        group_of.update(dict.fromkeys(small, large))
    groups: dict[int, Arrows] = {}
    for ends, repair in arrows.items():
        groups.setdefault(id(group_of[ends[0]]), {})[ends] = repair
    return iter(groups.values())


def _drawn(arrows: Arrows) -> Drawing:
    later: dict[str, list[str]] = {id: [] for ends in arrows for id in ends}
    for start, end in arrows:
        later[start].append(end)
    try:
        order = list(TopologicalSorter(later).static_order())
    except CycleError:  # A repair that leads back to its slip.
        return _drawn({ends: repair for ends, repair in arrows.items() if not repair})
    columns: dict[int, list[str]] = {}
    level: dict[str, int] = {}
    for id in order:
        level[id] = 1 + max((level[end] for end in later[id]), default=0)
        columns.setdefault(level[id], []).append(id)
    tallest, row = max(map(len, columns.values()), default=0), dict[str, float]()
    for _, column in sorted(columns.items()):
        column.sort(key=lambda id: fmean([row[end] for end in later[id]] or [0]))
        row |= {id: k + (tallest - len(column)) / 2 for k, id in enumerate(column)}
    nodes, x = dict[str, Node](), 2
    for _, column in sorted(columns.items(), reverse=True):
        labels = {id: id.partition("/")[2][-40:] for id in column}
        width = round(LETTER * max(map(len, labels.values()))) + 36
        nodes |= {id: Node(id, label, x, 2 + round(ROW * row[id]), width) for id, label in labels.items()}
        x += width + GAP
    edges = []
    for (start, end), repair in arrows.items():
        x0, y0, x1, y1 = nodes[start].x + nodes[start].width, nodes[start].y + 10, nodes[end].x, nodes[end].y + 10
        path = f"M{x0} {y0}C{x0 + GAP // 2} {y0} {x1 - GAP // 2} {y1} {x1 - 5} {y1}"
        edges.append(Edge(path, f"M{x1} {y1}l-6 -3v6z", repair))
    return Drawing(list(nodes.values()), edges, max(x - GAP + 2, 0), ROW * tallest)
