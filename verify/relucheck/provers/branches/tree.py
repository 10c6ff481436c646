"""Branch and bound on the cases of a circuit, one batch of nodes at a time, with the kernel's own bounds."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from relucheck.kernel.rules.branches.circuit import Flags, Floats, Indices, Nodes
from relucheck.kernel.rules.branches.cuts import Openings
from relucheck.kernel.rules.branches.relaxation import Planes, Relaxation
from relucheck.provers.branches import cores
from relucheck.provers.branches.attack import CLEAR, Attack, Trial
from relucheck.provers.branches.choices import balanced, blame
from relucheck.provers.branches.frontier import Frontier
from relucheck.provers.branches.programs import Program

PROGRAMS_AT_ONCE = 8
FAR = 2.0**-10
"""A node whose t is less lies near infinity, where each bias vanishes and boxes no longer decide hinges."""


class _Bounded(NamedTuple):
    """The nodes of a batch that its bounds leave open, one to a row, and the proof's lines for the whole batch."""

    low: Floats
    high: Floats
    alive: Flags
    notes: Any
    cases: Indices
    corners: Floats
    centres: Floats
    """These three are the worst case of each node, where its bound is reached, and the middle of its box."""
    columns: Indices
    linear: Flags
    """The variable to cut, unless the node needs a linear program."""
    sums: Floats


class BranchAndBound:
    """Cuts variables, or with `by_hinges` hinges. A node that cutting variables no longer helps goes over to hinges.

    `offer` gets each point at which a case seems to hold, and says whether it made use of it. It may then change
    `attack.circuit` for one whose cases are narrower.
    """

    def __init__(self, attack: Attack, offer: Callable[[Trial], bool], by_hinges: bool) -> None:
        self.attack, self.offer, self.by_hinges = attack, offer, by_hinges
        self.frontier = Frontier(attack.circuit)
        self.level = 0.0
        """What the rows of the conclusion are measured from, so that bounds stay comparable when they change."""

    def step(self) -> None:
        """Close or cut a batch of nodes. If it is interrupted, or a point is made use of, they stay as they were."""
        circuit = self.attack.circuit
        most = circuit.batch * (1 if circuit.curved else cores.CORES)  # Arb, which bounds curves, has one precision.
        places, batch, before = self.frontier.peek(PROGRAMS_AT_ONCE if self.by_hinges else most)
        parts = np.array_split(
            np.arange(len(places)), 1 if self.by_hinges or len(places) <= circuit.batch else cores.CORES
        )
        results = cores.at_once(lambda part: self._bounded(batch.take(part), before[part]), parts)
        low, high, alive, notes, cases, corners, centres, columns, linear, sums = map(
            np.concatenate, zip(*results, strict=True)
        )
        nodes, widths = Nodes(low, high, alive), (high - low)[:, : circuit.inputs]
        if len(notes) and self._tried(corners, centres, cases, widths):
            return
        exact = []
        for k in np.flatnonzero(linear).tolist():
            program, outcomes = Program(circuit, nodes.take(k)), []
            for case in np.flatnonzero(nodes.alive[k]).tolist():
                outcome = program.solve(case)
                if outcome.cut:
                    exact.append((int(notes["id"][k]), case, *outcome.cut))
                    nodes.alive[k, case] = False
                elif self._tried_one(outcome.point, case, widths[k]):
                    return
                else:
                    outcomes.append(outcome)
            if outcomes:
                columns[k] = max(outcomes, key=lambda outcome: outcome.value).column
                if circuit.bounded:
                    notes["top"][k] = min(notes["top"][k], self.level + max(outcome.value for outcome in outcomes))
        self.frontier.sums.append(sums)
        self.frontier.exact += exact
        self.frontier.replace(places, nodes, notes, columns)

    def _bounded(self, nodes: Nodes, notes: Any) -> _Bounded:
        circuit = self.attack.circuit
        bounds = Relaxation(circuit, nodes)
        openings = Openings(bounds)
        which, weights, planes, sums = self._weighed(openings, notes["id"])
        nodes = openings.remaining()
        low, high = openings.box[0][which], openings.box[1][which]
        tops = bounds.greatest(planes, low, high)
        order = np.lexsort((-tops, openings.nodes[which]))
        left, firsts = np.unique(openings.nodes[which][order], return_index=True)
        worst, nodes, notes = order[firsts], nodes.take(left), notes[left]
        cases = openings.cases[which][worst]
        corners = np.where(planes.slopes[worst] > 0, high[worst], low[worst])
        notes["top"] = np.minimum(notes["top"], self._ceilings(openings, which, weights, tops, left))
        undecided = ((nodes.low < 0) & (nodes.high > 0))[:, circuit.inputs :].sum(axis=1)
        notes["stalled"] = np.where(undecided == notes["undecided"], notes["stalled"] + 1, 0)
        notes["undecided"] = undecided
        columns = np.full(len(left), -1)
        linear = ((nodes.low == 0) | (nodes.high == 0))[:, circuit.inputs :].any(axis=1) | self.by_hinges
        linear |= (undecided == 0) | (notes["stalled"] > circuit.inputs + 2 * undecided)
        linear |= nodes.high[:, 0] < FAR
        linear &= not circuit.curved
        if (plain := np.flatnonzero(~linear)).size:
            table = circuit.spread(cases[plain], weights[worst[plain]])
            columns[plain] = self._axes(bounds, left[plain], table, nodes.take(plain))
            linear[plain] = (columns[plain] < 0) & (not circuit.curved)
        return _Bounded(*nodes, notes, cases, corners, (low[worst] + high[worst]) / 2, columns, linear, sums)

    def _weighed(self, openings: Openings, ids: Indices) -> tuple[Indices, Floats, Planes, Floats]:
        """Narrow each opening by a sum of its rows. Those that stay open, with their sums, and the proof's lines."""
        circuit, which = openings.bounds.circuit, openings.open
        count, (low, high) = circuit.members.shape[1], (end[which] for end in openings.box)
        slopes = openings.planes.slopes.reshape(-1, count, circuit.inputs)[which]
        offsets = openings.planes.offset.reshape(-1, count)[which]
        weights = np.ones((len(which), count))
        if count > 1 and len(which):
            scale = self.attack.scale[circuit.members[openings.cases[which]]]
            weights = balanced(slopes / scale[..., None], offsets / scale, low, high) / scale
            weights = (weights / weights.max(axis=1, keepdims=True)).round(4)
        chosen = np.arange(len(which)), weights.argmax(axis=1)
        planes, mixed = Planes(slopes[chosen], offsets[chosen]), (weights > 0).sum(axis=1) > 1
        if mixed.any():
            planes.slopes[mixed], planes.offset[mixed] = openings.cut(which[mixed], weights[mixed])
        changed = ((openings.box[0][which] != low) | (openings.box[1][which] != high)).any(axis=1)
        sums = np.column_stack([ids[openings.nodes[which]], openings.cases[which], weights])[changed]
        still = np.isin(which, openings.open)
        return which[still], weights[still], Planes(planes.slopes[still], planes.offset[still]), sums

    def _ceilings(self, openings: Openings, which: Indices, weights: Floats, tops: Floats, left: Indices) -> Floats:
        """For each node that is left, a bound on the least row of the conclusion."""
        circuit, count = openings.bounds.circuit, weights.shape[1]
        low, high = openings.box[0][which], openings.box[1][which]
        aimed = ~np.array([row.given for row in circuit.rows])[circuit.members[openings.cases[which]]]
        slopes = openings.planes.slopes.reshape(-1, count, circuit.inputs)[which]
        singles = openings.bounds.greatest(
            Planes(slopes, openings.planes.offset.reshape(-1, count)[which]), low[:, None], high[:, None]
        )
        least = np.fmin(np.where(aimed, singles, np.inf).min(axis=1), tops / (weights * aimed).sum(axis=1))
        ceilings = np.full(len(openings.bounds.low), -np.inf)
        np.maximum.at(ceilings, openings.nodes[which], np.nan_to_num(least / abs(low[:, 0]), nan=np.inf, posinf=np.inf))
        return np.asarray(self.level + ceilings[left])

    def _axes(self, bounds: Relaxation, places: Indices, weights: Floats, nodes: Nodes) -> Indices:
        """The variable to cut in each node, or -1 if all are too narrow."""
        low, high = nodes.low[:, : bounds.circuit.inputs], nodes.high[:, : bounds.circuit.inputs]
        whole = (self.attack.high - self.attack.low).max(axis=0) + 1e-300
        widths = np.where(high - low > 2.0**-44 * np.maximum(-low, high) + 2.0**-100 * whole, high - low, 0)
        scores = blame(bounds, places, weights, widths)[0]
        wild = np.any([flags[places].any(axis=1) for flags in bounds.wild.values()], axis=0)
        blind = wild | ~(scores.max(axis=1) > 1e-11 * abs(weights * self.attack.scale).sum(axis=1))
        return np.where(widths.any(axis=1), np.where(blind[:, None], widths / whole, scores).argmax(axis=1), -1)

    def _tried(self, corners: Floats, centres: Floats, cases: Indices, widths: Floats) -> bool:
        """Evaluate the points, offer the best if it is good, and leave it to the attack otherwise."""
        x = np.vstack([corners, centres])
        margins, _ = self.attack.margins(x, np.tile(cases, 2)[:, None] == np.arange(len(self.attack.circuit.cases)))
        best = int(margins.argmax())
        trial = Trial(float(margins[best]), x[best], int(cases[best % len(cases)]))
        self.attack.leads.append((trial, widths[best % len(cases)]))
        return trial.margin > CLEAR and self.offer(trial)

    def _tried_one(self, point: Any, case: int, widths: Floats) -> bool:
        """A point in rationals may meet a case with no margin at all."""
        x, cases = np.array([list(map(float, point))]), np.array([case])
        if (
            isinstance(point, list)
            and self.attack.margins(x, cases[:, None] == np.arange(len(self.attack.alive.T)))[0] > -CLEAR
        ):
            return self.offer(Trial(0.0, point, case))
        return self._tried(x, x, cases, widths[None])
