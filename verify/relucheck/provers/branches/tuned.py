"""Branch and bound on the hinges of a large circuit, with slopes that are tuned for each bound.

A quick tree bounds only the rows in each node. A thorough one first narrows the hinges again, which costs as much as
a hundred quick nodes or more, and pays in deep networks.
"""

import heapq
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from relucheck.base import budget
from relucheck.kernel import Proof
from relucheck.kernel.rules.branches.circuit import Indices
from relucheck.provers.branches import descent, narrowing
from relucheck.provers.branches.descent import Aims, Bounds, Pace, Trend
from relucheck.provers.branches.folded import Folded, Table

FRESH, WARM = Pace(20, 0.5, 0.88), Pace(5, 0.2, 0.85)
BATCH = 128
MAX_BYTES = 2**28
"""Past this size the newest nodes go first, which keeps the frontier from growing much further."""


class Root(NamedTuple):
    """Where a tree starts: the columns that its proof lists, the ends that it states there, and what they give."""

    hinges: Indices
    lines: list[list[Any]]
    model: Folded
    trends: list[Trend]


@dataclass
class Node:
    """While it is open, `aims` has a column for each open case. `entry` is what the proof says of it."""

    top: float
    cases: Indices
    aims: Aims | None
    entry: dict[str, Any] = field(default_factory=dict)
    parts: tuple["Node", ...] = ()


class TunedTree:
    """`lead` gets the points at which the relaxation lets a case hold, with those cases."""

    def __init__(self, lead: Callable[[Table, Indices], None], thorough: bool) -> None:
        self.lead, self.thorough, self.abandoned, self.made = lead, thorough, -np.inf, 0
        self._heap: list[tuple[Any, Node]] = []
        self._batch: list[Node] = []

    def plant(self, root: Root) -> None:
        """Start again, with one open node."""
        self.root, self.model, members = root, root.model, root.model.circuit.members.T
        sizes, ends = self.model.sizes[self.model.stages[-1].hinges][members], (self.model.low, self.model.high)
        lines = (line[:, None].repeat(members.shape[1], axis=1) for line in descent.first_lines(*ends))
        aims = Aims(members, sizes.min(axis=0) / sizes, ends[0][:, None], ends[1][:, None], *lines)
        self._first = Node(np.inf, np.arange(members.shape[1]), aims)
        self._heap, self._batch, self.made, self.abandoned = [], [self._first], 1, -np.inf

    @property
    def size(self) -> int:
        """The number of open nodes. A tree that is not yet planted has one."""
        return len(self._heap) + len(self._batch) + (not self.made)

    @property
    def top(self) -> float:
        """The bound of the next node, which is the greatest unless the frontier is crowded."""
        return max((node.top for node in self._batch + [node for _, node in self._heap[:1]]), default=np.inf)

    def proof(self) -> Proof:
        entries, pending, places = list[dict[str, Any]](), [self._first], self.root.hinges.searchsorted
        while pending:
            entry = dict((node := pending.pop()).entry)
            pending += reversed(node.parts)
            if lines := entry.pop("ends", self.root.lines if not entries else []):
                entry["ends"] = [[places(columns).tolist(), *rest] for columns, *rest in lines]
            entries.append(entry | ({"cut": int(places(entry["cut"]))} if "cut" in entry else {}))
        return {"rule": "branches", "hinges": self.root.hinges.tolist(), "nodes": entries}

    def step(self) -> None:
        """Close or cut a batch of nodes. If it is interrupted, they stay as they were."""
        while self._heap and sum(len(node.cases) for node in self._batch) < (1 if self.thorough else BATCH):
            self._batch.append(heapq.heappop(self._heap)[1])
        nodes, model, trends, inner = self._batch, self.model, self.root.trends, []
        each, fresh = [node.aims for node in nodes if node.aims], self.thorough or self.made == 1
        if self.thorough and self.made > 1:
            first = [trend for trend in trends if trend.hinges[0] < model.stages[0].hinges.stop]
            found = narrowing.narrowed(model, each[0].low[:, 0], each[0].high[:, 0], first, keep=True)
            each, trends, inner = [each[0]._replace(low=found.low[:, None], high=found.high[:, None])], *found[2::2]
            nodes[0].entry = {"ends": found.lines}
        owners = np.arange(len(nodes)).repeat([len(node.cases) for node in nodes])
        aims = Aims(*map(np.hstack, zip(*each, strict=True)))
        aims = aims._replace(low=aims.low[:, owners], high=aims.high[:, owners])
        bounds = descent.bounds(model, len(model.stages) - 1, aims, trends, FRESH if fresh else WARM)
        budget.spend(len(nodes) * (200 + len(aims.low) / 20))
        scores, self._batch = narrowing.blame(aims.low, aims.high, bounds, inner), []
        left = bounds.top >= 0
        self.lead(bounds.point[:, left], np.concatenate([node.cases for node in nodes])[left])
        for k, (node, own) in enumerate(zip(nodes, each, strict=True)):
            node.aims = None
            if not (own.low > own.high).any():
                self._settle(node, own, bounds, np.flatnonzero(owners == k), scores)

    def _settle(self, node: Node, aims: Aims, bounds: Bounds, own: Indices, scores: Table) -> None:
        """Note the cases that are closed in a node, and cut it if others are left. `own` are its columns."""
        (low,), (high,), closed = aims.low.T, aims.high.T, bounds.top[own] < 0
        if closed.any():
            weights = bounds.weights[:, own[closed]].T.tolist()
            node.entry["closed"] = [node.cases[closed].tolist(), weights, bounds.packed(own[closed], low, high)]
        if closed.all():
            return
        worst, left = own[bounds.top[own].argmax()], own[~closed]
        top, undecided = min(node.top, float(bounds.top[worst])), np.flatnonzero((low < 0) & (high > 0))
        if not len(undecided) or top == np.inf:
            self.abandoned = top
            return
        hinge = undecided[scores[undecided, worst].argmax()]
        node.entry["cut"], at = self.model.columns[hinge], np.arange(len(low))[:, None] == hinge
        aims = Aims(
            aims.members[:, ~closed], bounds.weights[:, left], *aims[2:4], bounds.lower[:, left], bounds.upper[:, left]
        )
        pull = -bounds.terms[self.model.inputs + hinge, left].clip(None, 0)  # With it each part keeps the node's bound.
        off = aims._replace(high=np.where(at, 0, aims.high), lower=np.where(at, pull * aims.lower, aims.lower))
        on = aims._replace(low=np.where(at, 0, aims.low), lower=np.where(at, pull * (1 - aims.lower), aims.lower))
        node.parts = tuple(Node(top, node.cases[~closed], part) for part in (off, on))
        for part in node.parts:
            crowded, self.made = len(self._heap) * 2 * (low.nbytes + aims.lower.nbytes) > MAX_BYTES, self.made + 1
            heapq.heappush(self._heap, ((0, -self.made) if crowded else (1, -top, self.made), part))
