"""A tree of cuts through one box, whose bounds are stated by the proof and are checked by one pull-back each.

`hinges` lists, in rising order, the columns that the proof speaks of, by their places in that list. All others keep the
lines that they have in the whole box. `nodes` lists the nodes depth first, the lower part of a cut before the upper.
Each may have:

- `ends`: lines [hinges, highs, lows, choices], each with new ends for some hinges of one level.
- `closed`: [cases, weights, choices]. For each case, the sum of its rows with these weights is negative.
- `cut`: the hinge whose argument is cut at 0. Without it, the node must be empty or have no case left.

The `choices` are a compressed matrix of float32. It has a row for each bound, and a column for each earlier hinge
whose interval holds 0. An entry is the slope of an undecided hinge's line, or is added to the slope of a cut one.
"""

import zlib
from base64 import b64decode
from typing import Any, NamedTuple, cast

import numpy as np

from relucheck.base import budget
from relucheck.kernel.rules.branches.circuit import Circuit, Floats, Indices, dense, indices
from relucheck.kernel.rules.branches.lines import HUGE
from relucheck.kernel.rules.branches.relaxation import Planes, Relaxation
from relucheck.kernel.verdicts import Proof, Refusal

BATCH, MAX_ENTRIES = 128, 2**25


def whole_box(circuit: Circuit) -> Relaxation:
    """The bounds and lines in the circuit's one box, which are computed once."""
    if circuit.whole_box is None:
        if len((roots := circuit.roots()).low) > 1 or circuit.curved:
            raise Refusal("stated bounds need one box and no curves")
        (bounds := Relaxation(circuit, roots)).interval(len(circuit.levels) - 1)
        circuit.whole_box = bounds
    return cast(Relaxation, circuit.whole_box)


class Ends(NamedTuple):
    """What is known of the hinges in a node. `trends` has slopes that the planes behind both ends of a hinge share."""

    low: Floats
    high: Floats
    trends: dict[int, Floats]


class StatedTree:
    def __init__(self, circuit: Circuit, proof: Proof) -> None:
        self.circuit, self.nodes, self.root = circuit, list(proof["nodes"]), whole_box(circuit)
        self.hinges = _rising(proof["hinges"], circuit.inputs, len(circuit.atoms))
        if any(wild.any() for wild in self.root.wild.values()):
            raise Refusal("a bound is too large")
        self.starts = np.searchsorted(self.hinges, [level.columns.start for level in circuit.levels])
        """For each level, the number of hinges before it."""
        self._waiting: list[tuple[Floats, ...]] = []

    def close(self) -> int:
        """Check each node, and count the leaves."""
        count, ends = len(self.circuit.cases), Ends(self.root.low[0, self.hinges], self.root.high[0, self.hinges], {})
        pending, trends = [(ends, frozenset(range(count)))], ends.trends
        for node in map(dict, self.nodes):
            if not pending:
                raise ValueError("it has too many nodes")
            ends, alive = pending.pop()
            budget.spend(30 + len(self.hinges) / 100)
            for line in node.get("ends", ()):
                ends = self._narrowed(ends, *line)
            if "closed" in node:
                if ends.trends is not trends or len(self._waiting) == BATCH:
                    self._check_waiting(trends)
                cases, weights, choices = node["closed"]
                weights = np.array(weights, dtype=float).reshape(len(cases), self.circuit.members.shape[1])
                table = _table(ends, len(cases), len(self.hinges), choices)
                self._waiting.append((self.circuit.spread(_rising(cases, 0, count), weights), *table))
                alive, trends = alive - set(cases), ends.trends
            if "cut" in node:
                at = np.arange(len(self.hinges)) == indices([node["cut"]], 0, len(self.hinges))
                pending.append((ends._replace(low=np.where(at, ends.low.clip(0), ends.low)), alive))
                pending.append((ends._replace(high=np.where(at, ends.high.clip(None, 0), ends.high)), alive))
            elif alive and not (ends.low > ends.high).any():
                raise Refusal("the statement is not shown in one of the leaves")
        if pending:
            raise ValueError("it has too few nodes")
        self._check_waiting(trends)
        return (len(self.nodes) + 1) // 2

    def _narrowed(self, ends: Ends, hinges: Any, highs: Any, lows: Any, choices: str) -> Ends:
        hinges, low, high = _rising(hinges, 0, len(self.hinges)), ends.low.copy(), ends.high.copy()
        high[hinges], low[hinges] = np.array([highs, lows], dtype=float).reshape(2, len(hinges))
        (k,) = set(np.searchsorted(self.starts, hinges, "right") - 1)
        if (len(ends.trends) + 2 * len(hinges)) * self.circuit.inputs > 2 * MAX_ENTRIES:
            raise Refusal("the proof states too many ends")
        atoms, signs = np.tile(self.hinges[hinges] - self.circuit.levels[k].columns.start, 2), [1, -1]
        pull = _PullBack(self, *_table(ends, len(atoms), self.starts[k], choices))
        planes = self.root.of_atoms(k, nodes := 0 * atoms, atoms, np.repeat(signs, len(hinges)), pull.through)
        planes = pull.finished(planes, ends.trends)
        if not (self.root.top(planes, nodes) <= np.append(high[hinges], -low[hinges])).all():
            raise Refusal("a stated end is not shown")
        above, below = np.split(planes.slopes.clip(-HUGE, HUGE), 2)
        shared = above.clip(np.minimum(-below, 0), np.maximum(-below, 0)) * (self.root.box[0] < self.root.box[1])
        return Ends(low, high, ends.trends | dict(zip(hinges.tolist(), shared, strict=True)))

    def _check_waiting(self, trends: dict[int, Floats]) -> None:
        if self._waiting:
            weights, *table = map(np.concatenate, zip(*self._waiting, strict=True))
            self._waiting, pull, nodes = [], _PullBack(self, *table), np.zeros(len(weights), dtype=np.intp)
            planes = pull.finished(self.root.of_rows(nodes, weights, pull.through), trends)
            if not (self.root.top(planes, nodes) < 0).all():
                raise Refusal("a case is not closed in one of the nodes")


class _PullBack:
    """It writes each term c relu(z) of a listed hinge as d z + (c relu(z) - d z). Each table has a row to a plane."""

    def __init__(self, tree: StatedTree, low: Floats, high: Floats, choices: Floats) -> None:
        self.tree, self.root, self.low, self.high, self.choices = tree, tree.root, low, high, choices
        self.undecided, (self.c, self.d, self.error) = (low < 0) & (high > 0), np.zeros((3, *low.shape))

    def through(self, k: int, terms: Any, some: slice) -> tuple[Floats, Floats]:
        """As `Relaxation.through`, but without the brackets."""
        level, at = self.tree.circuit.levels[k], (some, slice(*self.tree.starts[k : k + 2]))
        atoms, choices = self.tree.hinges[at[1]] - level.columns.start, self.choices[at]
        terms = np.zeros((len(choices), level.width)) if terms is None else dense(terms)
        self.c[at], self.error[at], terms[:, atoms] = terms[:, atoms], self.root.error[k][0, atoms], 0
        self.d[at] = np.where(self.undecided[at], self.c[at] * choices, self.c[at] * (self.low[at] >= 0) + choices)
        slopes, constants = self.root.through(k, terms, np.zeros(len(choices), dtype=np.intp))
        slopes[:, atoms] = self.d[at]
        return slopes, constants

    def finished(self, planes: Planes, trends: dict[int, Floats]) -> Planes:
        """The planes with a bound on each bracket, which is greatest at an end of the interval of z or at 0.

        An undecided hinge with a trend w adds e |w_i| y_i (x_i - centre) for each variable, with 0 <= e <= d <= c - e
        and |y_i| <= 1. In return the bracket's values at the two ends move by e (w . y radius), in opposite directions.
        """
        c, d, low, high, rounding = self.c, self.d, self.low, self.high, self.root.rounding
        e = np.minimum(d, c - d).clip(0) * self.undecided * (1 - rounding)
        used = [j for j in np.flatnonzero(e.any(axis=0)).tolist() if j in trends]
        w, (least, most) = np.reshape([trends[j] for j in used], (-1, self.tree.circuit.inputs)), self.root.box
        budget.spend(200 + (c.size + planes.slopes.size) / 30 + len(c) * w.size / 10_000)
        reach, moves = e[:, used] @ abs(w), np.zeros_like(c)
        y = np.nan_to_num(-planes.slopes / reach).clip(-1, 1)
        moves[:, used] = e[:, used] * ((y * ((most - least) / 2)) @ w.T)
        points = (low, moves), (high, -moves), (np.clip(0, low, high), 0)
        brackets, size = np.max([c * z.clip(0) - d * z + move for z, move in points], axis=0), abs(c) + abs(d)
        brackets += size * self.error + rounding * (size * np.maximum(-low, high))
        offset = planes.offset + brackets.sum(axis=1) - np.vecdot(reach * y, (most + least) / 2)
        slack = rounding * (abs(planes.offset) + np.vecdot(abs(planes.slopes) + reach, np.maximum(-least, most)))
        return Planes(planes.slopes + reach * y, offset + slack)


def _rising(numbers: list[Any], least: int, limit: int) -> Indices:
    if (np.diff(found := indices(numbers, least, limit)) <= 0).any():
        raise ValueError("its hinges or cases are out of order")
    return found


def _table(ends: Ends, rows: int, hinges: int, text: str) -> list[Floats]:
    """For each of so many bounds, the ends of the first hinges and the choices for them."""
    low, high = ends.low[:hinges], ends.high[:hinges]
    if rows * hinges > MAX_ENTRIES:
        raise Refusal("the proof has too many choices in one line")
    choices, stated = np.zeros((rows, hinges)), np.flatnonzero((low <= 0) & (high >= 0))
    try:
        data = zlib.decompressobj().decompress(b64decode(text), 4 * rows * len(stated) + 1)
    except zlib.error:
        raise ValueError("its choices cannot be unpacked") from None
    choices[:, stated] = np.frombuffer(data, "<f4").reshape(rows, len(stated))
    return list(np.broadcast_arrays(low, high, choices))
