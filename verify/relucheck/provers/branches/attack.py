"""The circuit at points, in floating point, and a gradient search for a point at which a case holds."""

from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from relucheck.base import budget
from relucheck.kernel.rules.branches.circuit import Circuit, Flags, Floats, Indices, Level
from relucheck.language.operations import OPERATIONS

CLEAR = 1e-10
"""A margin in floating point that is worth an exact evaluation."""
STEPS, SAMPLES = 40, 4
PARENTS, CHILDREN, GENERATIONS = 5, 24, 30
MAX_BRED = 32
"""With more variables than this, random moves rarely help."""


class Trial(NamedTuple):
    """A point, with the constant or t first, and how clearly a case holds there."""

    margin: float
    point: Any
    case: int


def arguments(level: Level, values: list[Floats]) -> Floats:
    """From the values of the earlier levels, with no care for rounding."""
    z = np.zeros((len(values[0]), level.width))
    for source, block in level.blocks.items():
        z += values[source] * block.T if source == 0 and isinstance(block, np.ndarray) else values[source] @ block.T
    return z


def forward(circuit: Circuit, x: Floats) -> tuple[Floats, dict[int, Any]]:
    """The rows at the points, and the slopes of each level's atoms."""
    values = [x[:, :1], x[:, 1:]]
    slopes: dict[int, Any] = {}
    for k, level in enumerate(circuit.levels[2:], start=2):
        z = arguments(level, values)
        budget.spend(10 + z.size / 200 + len(x) * sum(block.size for block in level.blocks.values()) / 20_000)
        if level.op == "relu":
            slopes[k], z = z > 0, np.maximum(z, 0)
        elif level.op == "square":
            slopes[k], z = 2 * z, z * z
        elif level.op == "curve":
            step = 1e-7 * (abs(z) + 1e-3)
            slopes[k] = np.nan_to_num(
                (_curves(circuit, level, z + step) - _curves(circuit, level, z - step)) / step / 2
            )
            z = _curves(circuit, level, z)
        values.append(z)
    return values[-1], slopes


def _curves(circuit: Circuit, level: Level, z: Floats) -> Floats:
    """A root counts as 0 on negative numbers."""
    values = np.empty_like(z)
    for i, number in enumerate(circuit.atoms[level.columns]):
        op, args = circuit.forms.atoms[number][:2]
        name, power = OPERATIONS[op].numpy, [float(arg.get(0, 0)) for arg in args[1:]]
        root = op == "sqrt" or any(p % 1 for p in power)
        function = getattr(np if hasattr(np, name) else import_module("scipy.special"), name)
        values[:, i] = function(z[:, i].clip(0) if root else z[:, i], *power)
    return values


def backward(circuit: Circuit, weights: Floats, slopes: dict[int, Any]) -> list[Floats]:
    """For each level but the last, the gradient of a weighted sum of the rows with respect to its values."""
    gradients = [np.zeros((len(weights), level.width)) for level in circuit.levels[:-1]]
    for k in reversed(range(2, len(circuit.levels))):
        g = gradients[k] * slopes[k] if k in slopes else weights
        for source, block in circuit.levels[k].blocks.items():
            gradients[source] += g @ block
            budget.spend(5 + g.size / 200 + len(g) * block.size / 20_000)
    return gradients


class Attack:
    """Repeatable rounds of sampling and ascent. A margin is the least row of a case, in units of that row's spread."""

    def __init__(self, circuit: Circuit) -> None:
        self.circuit, self.random = circuit, np.random.default_rng(0)
        roots = circuit.roots()
        self.low, self.high, self.alive = roots.low[:, : circuit.inputs], roots.high[:, : circuit.inputs], roots.alive
        self.count = max(8, min(1024, 2**19 // (len(circuit.atoms) + circuit.members.size)))
        rows = np.nan_to_num(forward(circuit, self._sample(self.count // 4)[0])[0], posinf=0, neginf=0)
        self.scale = rows.std(axis=0) + 1e-6 * abs(rows).mean(axis=0) + 1e-100
        self.scale *= [1e-2 if row.given else 1 for row in circuit.rows]
        self.leads: list[tuple[Trial, Floats]] = []
        """Points that the tree has found promising, each with the size of its box."""
        self.record: list[tuple[Trial, Floats]] = []
        """The best point so far, which each round tries to improve."""

    def _sample(self, count: int) -> tuple[Floats, Indices]:
        """Points in the roots, with any share of their entries at an end."""
        budget.spend(count * self.circuit.inputs / 40)
        roots = self.random.integers(len(self.low), size=count)
        t = self.random.random((count, self.circuit.inputs))
        t = np.where(self.random.random(t.shape) < self.random.random((count, 1)) ** 2, t.round(), t)
        return self.low[roots] + t * (self.high - self.low)[roots], roots

    def margins(self, x: Floats, alive: Flags) -> tuple[Floats, Indices]:
        """At each point, the best margin among these cases, and its case."""
        rows = forward(self.circuit, x)[0] / self.scale
        margins = np.where(alive, np.nan_to_num(rows[:, self.circuit.members].min(axis=2), nan=-np.inf), -np.inf)
        return margins.max(axis=1), margins.argmax(axis=1)

    def round(self) -> Trial:
        x, roots = self._sample(self.count * SAMPLES)
        parts = [self.margins(x[k::SAMPLES], self.alive[roots[k::SAMPLES]]) for k in range(SAMPLES)]
        margins, cases = (np.stack(column, axis=1).ravel() for column in zip(*parts, strict=True))
        keep = max(4, self.count // 24)
        chosen = np.concatenate([np.argsort(-margins)[:keep], np.arange(keep // 2)])
        x, roots, cases = x[chosen], roots[chosen], cases[chosen]
        cases[keep:] = (self.alive[roots[keep:]] * self.random.random((keep // 2, self.alive.shape[1]))).argmax(axis=1)
        reach = (self.high - self.low)[roots] * 2.0 ** -self.random.integers(2, 6, size=(len(x), 1))
        for trial, size in [*sorted(self.leads, key=lambda lead: -lead[0].margin)[:keep], *self.record]:
            inside = ((self.low <= trial.point) & (trial.point <= self.high)).all(axis=1)
            roots = np.append(roots, (self.alive[:, trial.case] & inside).argmax())
            x, cases, reach = np.vstack([x, trial.point]), np.append(cases, trial.case), np.vstack([reach, size])
        self.leads.clear()
        x, margins = self._ascend(x, cases, roots, reach)
        if not margins.max() > 0 and self.circuit.inputs <= MAX_BRED:
            distinct = np.unique(-margins.astype(np.float32), return_index=True)[1][: max(2, keep // PARENTS)]
            cases = cases[distinct]
            x, margins = self._breed(x[distinct], margins[distinct], cases, roots[distinct])
        best = int(margins.argmax())
        trial = Trial(float(margins[best]), x[best], int(cases[best]))
        self.record = [(trial, (self.high - self.low).max(axis=0) / 256)]
        return trial

    def _rows(self, x: Floats, cases: Indices) -> tuple[Floats, dict[int, Any]]:
        """The scaled rows of each point's own case, and the slopes there."""
        rows, slopes = forward(self.circuit, x)
        own = np.take_along_axis(rows / self.scale, self.circuit.members[cases], axis=1)
        return np.nan_to_num(own, nan=-np.inf), slopes

    def _ascend(self, x: Floats, cases: Indices, roots: Indices, reach: Floats) -> tuple[Floats, Floats]:
        """Steps along the gradient of the least row, with momentum, each entry scaled by its own past gradients.

        It returns the best point of each path, and its margin.
        """
        circuit, each, members = self.circuit, np.arange(len(x)), self.circuit.members[cases]
        best, margins, momentum, energy = x, np.full(len(x), -np.inf), np.zeros_like(x), np.zeros_like(x)
        for step in range(STEPS):
            rows, slopes = self._rows(x, cases)
            best = np.where((rows.min(axis=1) > margins)[:, None], x, best)
            margins, weights = np.maximum(margins, rows.min(axis=1)), np.zeros((len(x), len(circuit.rows)))
            weights[each, members[each, rows.argmin(axis=1)]] = 1
            gradient = np.nan_to_num(np.hstack(backward(circuit, weights, slopes)[:2]))
            gradient /= abs(gradient * reach).sum(axis=1, keepdims=True) + 1e-300
            momentum, energy = 0.6 * momentum + 0.4 * gradient, 0.8 * energy + 0.2 * gradient**2
            x = x + np.nan_to_num(momentum / np.sqrt(energy)) * reach * 0.87**step
            x = x.clip(self.low[roots], self.high[roots])
            budget.spend(100)
        return best, margins

    def _breed(self, x: Floats, margins: Floats, cases: Indices, roots: Indices) -> tuple[Floats, Floats]:
        """Random moves at all scales, and along the way so far. They follow ridges, on which gradients zigzag."""
        each, start, shape = np.arange(len(x)), x, (len(x), CHILDREN, x.shape[1])
        low, high = self.low[roots, None], self.high[roots, None]
        for _ in range(GENERATIONS):
            scales = 2.0 ** -(self.random.uniform(0, 10, (*shape[:2], 1)) + self.random.exponential(3, shape))
            onward = (x - start)[:, None] * self.random.normal(size=(*shape[:2], 1)).clip(0)
            children = (x[:, None] + onward + self.random.normal(size=shape) * scales * (high - low)).clip(low, high)
            found = self._rows(children.reshape(-1, shape[2]), cases.repeat(CHILDREN))[0].min(axis=1).reshape(shape[:2])
            best, start = found.argmax(axis=1), 0.7 * start + 0.3 * x
            x = np.where((found[each, best] >= margins)[:, None], children[each, best], x)
            margins = np.maximum(margins, found[each, best])
            budget.spend(100 + children.size / 20)
        return x, margins
