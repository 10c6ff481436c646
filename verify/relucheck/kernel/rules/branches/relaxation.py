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
from relucheck.kernel.rules.branches.circuit import Circuit, Flags, Floats, Indices, Level, Nodes
from relucheck.kernel.rules.branches.curves import band
from relucheck.language.arithmetic import ZERO

TINY, HUGE = 2.0**-500, 2.0**200
_NUMBERS_AT_ONCE = 2**15
_SUM_STEPS, _ATOM_STEPS = (1.0, 0.5, 0.3, 0.15), (1.0,)
_FIRST_TUNED, _MAX_TUNED = 5, 2**12
"""Tuning pays for sums of rows, and for atoms above three levels of hinges, in circuits of up to this many atoms."""


class Planes(NamedTuple):
    """Upper bounds `slopes` . x + `offset`, where x holds the constant and the variables. The offset may be inf."""

    slopes: Floats
    offset: Floats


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
        self.leeway: dict[int, Floats] = {}
        """Positive for the hinges whose lower slope may be tuned: the less, the wider their arguments range."""
        self.error: dict[int, Floats] = {}
        self.wild: dict[int, Flags] = {}
        self._values: dict[int, tuple[Floats, Floats, Floats]] = {}
        for k, level in enumerate(circuit.levels[:-1]):
            low, high = self.low[:, level.columns], self.high[:, level.columns]
            if level.op in ("one", "var"):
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
        self._values[k] = tuple(np.where(wild, 0.0, v) for v in values) if wild.any() else values  # type: ignore[assignment]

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
            nodes, atoms = np.nonzero(unsettled | (other == 0))
            if len(nodes):
                planes = self.of_atoms(k, nodes, atoms, sign)
                end[nodes, atoms] = sign * np.minimum(sign * end[nodes, atoms], self.top(planes, nodes))
                if (cut := other[nodes, atoms] == 0).any():
                    self.narrow(self.box, nodes[cut], Planes(planes.slopes[cut], planes.offset[cut]))
                unsettled &= self._unsettled(level, low, high)

    def _relax(self, k: int, low: Floats, high: Floats) -> None:
        lower, upper, below, above, least, most = self._between(self.circuit.levels[k], low, high)
        undecided = (low < 0) & (high > 0)
        slack = (abs(lower) + abs(upper) + undecided) * self.error[k] + self.rounding * (abs(below) + abs(above)) + TINY
        lines = np.stack([upper + lower, upper - lower, above + below, above - below + 2 * slack]) / 2
        self.wild[k] |= ~(abs(lines).sum(axis=0) < HUGE)
        self._keep(k, least, most)
        self.lines[k] = np.where(self.wild[k], 0.0, lines) if self.wild[k].any() else lines
        if self._is_tunable():
            self.leeway[k] = 32 * (undecided & ~self.wild[k]) / (high - low + TINY)

    def _is_tunable(self) -> bool:
        return not self.circuit.curved and len(self.circuit.atoms) <= _MAX_TUNED

    def _between(self, level: Level, low: Floats, high: Floats) -> Any:
        """The lower and the upper slope, their offsets, and the least and the greatest value."""
        if level.op == "relu":
            left, right = np.minimum(low, 0), np.maximum(high, 0)
            chord = np.where(low >= 0, 1.0, right / (right - left))
            # The threshold avoids 1/2, where a symmetric box would let rounding choose.
            return (chord > 0.4999).astype(float), chord, np.zeros_like(low), -chord * left, low.clip(0), right
        if level.op == "square":
            s, most = low + high, np.maximum(low * low, high * high) * (1 + self.rounding)
            least = np.clip(0, low, high) ** 2 * (1 - self.rounding)
            return s, s, -s * s / 4 - self.rounding * most, self.rounding * most - low * high, least, most
        bands = np.empty((5, *low.shape))
        for i, number in enumerate(self.circuit.atoms[level.columns]):
            op, args = self.circuit.forms.atoms[number][:2]
            power = args[1].get(0, ZERO) if op == "pow" else ZERO
            ends = outward(low[:, i], high[:, i], (high[:, i] - low[:, i] + abs(low[:, i]) * 2.0**-40) / 16)
            spans, which = np.unique(ends[0] + 1j * ends[1], return_inverse=True)
            table = [band(op, (int(power.p), int(power.q)), span.real, span.imag) for span in spans.tolist()]
            bands[:, :, i] = np.array(table)[which].T
        return bands[0], *bands

    def of_atoms(self, k: int, nodes: Indices, atoms: Indices, sign: float) -> Planes:
        """Planes above `sign` times the arguments of these atoms of level k, each in its node."""

        def terms(some: slice, block: Any) -> Any:
            rows = block[atoms[some]] * sign
            return rows if isinstance(rows, np.ndarray) else rows.toarray()

        offset = np.where(self.wild[k][nodes, atoms], np.inf, self.error[k][nodes, atoms])
        return self._planes(k, terms, nodes, offset, _ATOM_STEPS * (_FIRST_TUNED <= k < len(self.circuit.levels) - 1))

    def of_rows(self, nodes: Indices, weights: Floats) -> Planes:
        """Planes above weighted sums of the circuit's rows. `weights` has a line for each node in `nodes`."""
        k = len(self.circuit.levels) - 1
        offset = np.einsum("ij,ij->i", abs(weights), self.error[k][nodes])
        offset[((weights != 0) & self.wild[k][nodes]).any(axis=1)] = np.inf
        return self._planes(k, lambda some, block: weights[some] @ block, nodes, offset, _SUM_STEPS)

    def _planes(
        self, k: int, terms: Callable[[slice, Any], Floats], nodes: Indices, offset: Floats, steps: tuple[float, ...]
    ) -> Planes:
        levels, parts = self.circuit.levels, []
        count = max(128, _NUMBERS_AT_ONCE // max(earlier.width for earlier in levels[:k]))
        for start in range(0, max(len(nodes), 1), count):
            some = slice(start, start + count)
            sums = {source: terms(some, block) for source, block in levels[k].blocks.items()}
            parts.append(self._tuned(sums, nodes[some], offset[some], steps if self.leeway else ()))
        return Planes(*map(np.concatenate, zip(*parts, strict=True)))

    def _tuned(self, terms: dict[int, Floats], nodes: Indices, offset: Floats, steps: tuple[float, ...]) -> Planes:
        """The lowest of several planes. Any slope from 0 to 1 gives a line under a hinge, so each step turns those
        lines towards the side that the hinge takes in the corner where the last plane was highest.
        """
        if not steps:
            return self._pulled_back(terms, lambda k: self.lines[k].take(nodes, axis=1), offset)
        lines = {k: self.lines[k].take(nodes, axis=1) for k in range(2, max(terms, default=0) + 1)}
        best = planes = self._pulled_back(terms, lines.__getitem__, offset)
        top, low, high = self.top(best, nodes), self.box[0][nodes], self.box[1][nodes]
        for step in steps:  # All choices are continuous, so that rounding cannot sway them.
            rise = planes.slopes * (high - low)
            scale = abs(rise).sum(axis=1, keepdims=True) + abs(planes.offset)[:, None] + TINY
            corner = low + (high - low) * (0.5 + 1e6 * rise / scale).clip(0, 1)
            values = [corner[:, :1], corner[:, 1:]]
            for k, (slope, tilt, _, _) in lines.items():
                z, leeway = self.circuit.levels[k].arguments(values), self.leeway[k].take(nodes, axis=0)
                values.append(np.maximum(z, 0))
                turn = ((0.5 + z * leeway).clip(0, 1) - slope + tilt) * (leeway > 0) * (step / 2)
                slope += turn
                tilt -= turn
                budget.spend(20 + z.size / 150)
            planes = self._pulled_back(terms, lines.__getitem__, offset)
            lower = (new := self.top(planes, nodes)) < top
            best = Planes(
                np.where(lower[:, None], planes.slopes, best.slopes), np.where(lower, planes.offset, best.offset)
            )
            top = np.minimum(new, top)
        return best

    def _pulled_back(self, terms: dict[int, Floats], lines: Callable[[int], Floats], offset: Floats) -> Planes:
        levels, terms = self.circuit.levels, dict(terms)
        while (k := max(terms, default=0)) > 1:
            c, (slope, tilt, shift, gap) = terms.pop(k), lines(k)
            size = abs(c)  # A positive coefficient takes the upper line, and a negative one the lower.
            offset = offset + np.vecdot(c, shift) + np.vecdot(size, gap)
            c = np.add(np.multiply(size, tilt, out=size), c * slope, out=size)
            for source, block in levels[k].blocks.items():
                terms[source] = terms[source] + c @ block if source in terms else c @ block
            budget.spend(20 + len(c) * (levels[k].width + sum(b.size for b in levels[k].blocks.values()) / 150) / 200)
        slopes = np.zeros((len(offset), self.circuit.inputs))
        for k, c in terms.items():
            slopes[:, levels[k].columns] = c
        return Planes(slopes, offset)

    def top(self, planes: Planes, nodes: Indices) -> Floats:
        """The greatest value of each plane in the box of its node."""
        return self.greatest(planes, *self.box, nodes)

    def greatest(self, planes: Planes, low: Floats, high: Floats, which: Any = slice(None)) -> Floats:
        centre, radius = (high + low) / 2, (high - low) / 2 + self.rounding * np.maximum(-low, high) + TINY
        top = np.vecdot(planes.slopes, centre[which]) + np.vecdot(abs(planes.slopes), radius[which])
        top += planes.offset + (self.rounding * abs(planes.offset) + TINY)
        return np.where(np.isfinite(top), top, np.inf)

    def narrow(self, boxes: tuple[Floats, Floats], which: Indices, planes: Planes) -> None:
        """Shrink `boxes[which]` around the points where the planes are at least 0. An empty box gets low > high.

        The new ends are rounded outwards to a coarse grid, so that a replay on another machine finds the same ones.
        """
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


def outward(low: Floats, high: Floats, step: Floats) -> tuple[Floats, Floats]:
    """The intervals, widened to multiples of a power of two near `step`."""
    grid = np.ldexp(1.0, np.frexp(abs(step) + TINY)[1])
    return np.minimum(np.floor(low / grid) * grid, low), np.maximum(np.ceil(high / grid) * grid, high)
