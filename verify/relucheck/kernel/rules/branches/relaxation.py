"""Linear bounds on a circuit over many nodes at once, in float64 with every rounding error accounted for.

Each atom h = g(z) is held between two lines, and a bound is pulled back through them, level by level, to a plane
over the variables. Pulling back a coefficient c of h errs, in all the products and sums that it enters, by less than
|c| `rounding` (|slopes| m + |offsets|), where m is the sum of the absolute values of the terms of z. The two lines are
moved apart by that much, so the computed plane is a true bound. TINY covers underflow. What may overflow, or has no
enclosure, is `wild`, as is all that depends on it: its arrays hold zeros, and nothing is concluded about it.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from relucheck.base import budget
from relucheck.kernel.rules.branches.circuit import Circuit, Flags, Floats, Indices, Level, Nodes, dense, is_dense
from relucheck.kernel.rules.branches.lines import HUGE, TINY, between, outward


class Planes(NamedTuple):
    """Upper bounds `slopes` . x + `offset`, where x holds the constant and the variables. The offset may be inf."""

    slopes: Floats
    offset: Floats


Rule = Callable[[int, Any, slice], tuple[Floats, Floats]]
"""What takes the place of `Relaxation.through`. It gets the level, its terms or None, and which planes they are of."""


class Relaxation:
    """Narrower bounds for the nodes, and the lines of each atom there. They hold at each point of a node: each point
    whose variables and arguments lie within its bounds. `alive` loses the cases that cannot hold in a node.
    """

    def __init__(self, circuit: Circuit, nodes: Nodes) -> None:
        self.circuit, self.rounding = circuit, circuit.rounding
        self.low, self.high, self.alive = nodes.low.copy(), nodes.high.copy(), nodes.alive.copy()
        self.box = self.low[:, : circuit.inputs], self.high[:, : circuit.inputs]
        self.lines: dict[int, Floats] = {}
        """For each level: the mean of the two slopes, half their difference, and the same for the two offsets."""
        self.error: dict[int, Floats] = {}
        self.wild: dict[int, Flags] = {}
        self._values: dict[int, tuple[Floats, ...]] = {}
        for k, level in enumerate(circuit.levels[:-1]):
            low, high = self.low[:, level.columns], self.high[:, level.columns]
            if k < 2:
                self._keep(k, low, high)
                continue
            least, most = self.interval(k)
            low[:], high[:] = np.fmax(low, least), np.fmin(high, most)
            self._refine(k, low, high)
            self._relax(k, *(np.where(self.wild[k] | (low > high), 0.0, end) for end in (low, high)))
        self.alive &= ~(self.low > self.high).any(axis=1, keepdims=True)

    def _keep(self, k: int, low: Floats, high: Floats) -> None:
        size = np.maximum(abs(low), abs(high))
        self.wild[k] = wild = ~(size < HUGE) | self.wild.get(k, False)
        values = ((high + low) / 2, abs(high - low) / 2, size)
        self._values[k] = tuple(np.where(wild, 0.0, v) for v in values) if wild.any() else values

    def interval(self, k: int) -> tuple[Floats, Floats]:
        """Bounds on the arguments of a level, by interval arithmetic."""
        level = self.circuit.levels[k]
        centre, radius, size = np.zeros((3, len(self.low), level.width))
        wild = np.zeros(centre.shape, dtype=bool)
        budget.spend(100 + centre.size / 20)
        for source, block in level.blocks.items():
            magnitudes, values = level.magnitudes[source].T, self._values[source]
            centre += values[0] @ block.T
            radius += values[1] @ magnitudes
            size += values[2] @ magnitudes
            if self.wild[source].any():
                wild |= self.wild[source].astype(float) @ magnitudes > 0
        self.wild[k] = wild = wild | ~(size < HUGE)
        self.error[k] = np.where(wild, 0.0, self.rounding * size + TINY)
        radius += self.error[k]
        return np.where(wild, -np.inf, centre - radius), np.where(wild, np.inf, centre + radius)

    def _unsettled(self, level: Level, low: Floats, high: Floats) -> Flags:
        """Where narrower bounds would give better lines."""
        return (low < 0) & (high > 0) if level.op == "relu" else low < high

    def _refine(self, k: int, low: Floats, high: Floats) -> None:
        """Narrow the unsettled arguments. An argument that was cut at 0 narrows the box in turn."""
        level = self.circuit.levels[k]
        unsettled = self._unsettled(level, low, high) & (max(level.blocks, default=0) > 1)
        for sign, end, other in ((1.0, high, low), (-1.0, low, high)):
            places, cuts = np.nonzero(unsettled | (other == 0)), []
            for i in range(0, len(places[0]), count := max(128, 2**22 // self.circuit.inputs)):
                nodes, atoms = (part[i : i + count] for part in places)
                planes = self.of_atoms(k, nodes, atoms, sign)
                end[nodes, atoms] = sign * np.minimum(sign * end[nodes, atoms], self.top(planes, nodes))
                if (cut := other[nodes, atoms] == 0).any():
                    cuts.append((nodes[cut], planes.slopes[cut], planes.offset[cut]))
            if cuts:
                nodes, slopes, offsets = map(np.concatenate, zip(*cuts, strict=True))
                self.narrow(self.box, nodes, Planes(slopes, offsets))
            unsettled &= self._unsettled(level, low, high)

    def _relax(self, k: int, low: Floats, high: Floats) -> None:
        lower, upper, below, above, least, most = self._between(self.circuit.levels[k], low, high)
        slack = (abs(lower) + abs(upper)) * self.error[k] + self.rounding * (abs(below) + abs(above)) + TINY
        lines = np.stack([upper + lower, upper - lower, above + below, above - below + 2 * slack]) / 2
        self.wild[k] |= ~(abs(lines).sum(axis=0) < HUGE)
        self._keep(k, least, most)
        self.lines[k] = np.where(self.wild[k], 0.0, lines) if self.wild[k].any() else lines

    def _between(self, level: Level, low: Floats, high: Floats) -> Any:
        return between(self.circuit, level, low, high)

    def of_atoms(self, k: int, nodes: Indices, atoms: Indices, sign: Any, rule: Rule | None = None) -> Planes:
        """Planes above `sign` times the arguments of these atoms of level k, each in its node. A sign is 1 or -1."""
        signs = np.broadcast_to(sign, len(atoms))[:, None]

        def terms(some: slice, block: Any) -> Any:
            rows = block[atoms[some]] * signs[some]
            return rows if isinstance(rows, np.ndarray) else rows.tocsr()

        offset = np.where(self.wild[k][nodes, atoms], np.inf, self.error[k][nodes, atoms])
        return self._pulled_back(k, terms, nodes, offset, rule)

    def of_rows(self, nodes: Indices, weights: Floats, rule: Rule | None = None) -> Planes:
        """Planes above weighted sums of the circuit's rows. `weights` has a line for each of `nodes`."""
        k = len(self.circuit.levels) - 1
        offset = np.vecdot(abs(weights), self.error[k][nodes])
        offset[((weights != 0) & self.wild[k][nodes]).any(axis=1)] = np.inf
        return self._pulled_back(k, lambda some, block: weights[some] @ block, nodes, offset, rule)

    def _pulled_back(
        self, start: int, first: Callable[[slice, Any], Any], nodes: Indices, offset: Floats, rule: Rule | None
    ) -> Planes:
        levels, planes = self.circuit.levels, Planes(np.zeros((len(nodes), self.circuit.inputs)), offset.copy())
        count = max(128, 2**15 // max(level.width for level in levels[:start]))  # So many fit the processor's cache.
        for some in (slice(i, i + count) for i in range(0, len(nodes), count)):
            terms = {source: first(some, block) for source, block in levels[start].blocks.items()}
            for k in (k for k in range(start - 1, 1, -1) if rule or k in terms):
                c, shift = rule(k, terms.pop(k, None), some) if rule else self.through(k, terms.pop(k), nodes[some])
                planes.offset[some] += shift
                for source, block in levels[k].blocks.items():
                    terms[source] = terms[source] + c @ block if source in terms else c @ block
                entries = sum(block.size * (1 if is_dense(block) else 12) for block in levels[k].blocks.values())
                budget.spend(20 + c.size * (1 + entries / 150 / levels[k].width) / (200 if is_dense(c) else 15))
            for k, c in terms.items():
                planes.slopes[some, levels[k].columns] = dense(c)
        return planes

    def through(self, k: int, c: Any, nodes: Indices) -> tuple[Any, Floats]:
        """Terms c h of level k, each replaced by a line: the coefficients of the arguments, and the constants.

        A positive coefficient takes the upper line, and a negative one the lower. Sparse terms stay sparse.
        """
        if not is_dense(c) and 16 * c.size < c.shape[0] * c.shape[1]:
            owners = np.arange(len(nodes)).repeat(np.diff(c.indptr))
            slope, tilt, shift, gap = self.lines[k][:, nodes[owners], c.indices]
            constants = np.bincount(owners, c.data * shift + abs(c.data) * gap, len(nodes))
            c.data = c.data * slope + abs(c.data) * tilt
            c.eliminate_zeros()
            return c, np.asarray(constants)
        c = dense(c)
        slope, tilt, shift, gap = self.lines[k] if len(self.low) == 1 else self.lines[k].take(nodes, axis=1)
        constants = np.vecdot(c, shift) + np.vecdot(size := abs(c), gap)
        return np.add(np.multiply(size, tilt, out=size), c * slope, out=size), constants

    def top(self, planes: Planes, nodes: Indices) -> Floats:
        """The greatest value of each plane in the box of its node."""
        return self.greatest(planes, *self.box, nodes)

    def greatest(self, planes: Planes, low: Floats, high: Floats, which: Any = slice(None)) -> Floats:
        centre, radius = (high + low) / 2, (high - low) / 2 + self.rounding * np.maximum(-low, high) + TINY
        top = np.vecdot(planes.slopes, centre[which]) + np.vecdot(abs(planes.slopes), radius[which])
        top += planes.offset + (self.rounding * abs(planes.offset) + TINY)
        return np.where(np.isfinite(top), top, np.inf)

    def narrow(self, boxes: tuple[Floats, Floats], which: Indices, planes: Planes) -> None:
        """Shrink `boxes[which]` around the points where the planes are at least 0. An empty box gets low > high."""
        low, high = boxes[0][which], boxes[1][which]
        budget.spend(60 + low.size / 20)
        top = self.greatest(planes, low, high)[:, None]
        reach = top / abs(planes.slopes) * (1 + self.rounding) + self.rounding * np.maximum(-low, high) + TINY
        least, most = outward(high - reach, low + reach, (high - low) / 1024)
        least = np.where(top < 0, HUGE, np.where((planes.slopes > 0) & (least > low), least, low))
        most = np.where(top < 0, -HUGE, np.where((planes.slopes < 0) & (most < high), most, high))
        changed, axes = np.nonzero((least > low) | (most < high))
        np.maximum.at(boxes[0], (which[changed], axes), least[changed, axes])
        np.minimum.at(boxes[1], (which[changed], axes), most[changed, axes])
