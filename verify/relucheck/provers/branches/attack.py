"""The circuit at points, in floating point, and a gradient search for a point at which a case holds."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from relucheck import budget
from relucheck.kernel.branches.circuit import Circuit, Flags, Floats, Indices, Level

_CURVES: dict[str, Callable[[Floats, float], Any]] = {
    "pow": lambda z, p: (z if p == int(p) else z.clip(0)) ** p,
    "sqrt": lambda z, _: np.sqrt(z.clip(0)),
    "ln": lambda z, _: np.log(z),
    "lg": lambda z, _: np.log2(z),
    "e": lambda z, _: np.e + 0 * z,
    "pi": lambda z, _: np.pi + 0 * z,
}
STEPS = 40


class Trial(NamedTuple):
    """A point, with the constant or t first, and how clearly a case holds there."""

    margin: float
    point: Any
    case: int


def forward(circuit: Circuit, x: Floats) -> tuple[Floats, dict[int, Any]]:
    """The rows at the points, and the slopes of each level's atoms."""
    values = [x[:, :1], x[:, 1:]]
    slopes: dict[int, Any] = {}
    for k, level in enumerate(circuit.levels[2:], start=2):
        z = level.arguments(values)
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
    values = np.empty_like(z)
    for i, number in enumerate(circuit.atoms[level.columns]):
        op, args = circuit.forms.atoms[number][:2]
        power = float(args[1].get(0, 0)) if op == "pow" else 0.0
        values[:, i] = _CURVES[op](z[:, i], power) if op in _CURVES else getattr(np, op)(z[:, i])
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


def spread(circuit: Circuit, cases: Indices, weights: Floats) -> Floats:
    """Weights on the members of cases, as weights on the circuit's rows."""
    table = np.zeros((len(cases), len(circuit.rows)))
    np.add.at(table, (np.arange(len(cases))[:, None], circuit.members[cases]), weights)
    return table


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
        x, roots = self._sample(self.count)
        margins, cases = self.margins(x, self.alive[roots])
        keep = max(4, self.count // 24)
        chosen = np.concatenate([np.argsort(-margins)[:keep], np.arange(keep // 2)])
        x, roots, cases = x[chosen], roots[chosen], cases[chosen]
        cases[keep:] = (self.alive[roots[keep:]] * self.random.random((keep // 2, self.alive.shape[1]))).argmax(axis=1)
        low, high = self.low[roots], self.high[roots]
        reach = (high - low) * 2.0 ** -self.random.integers(2, 6, size=(len(x), 1))
        for trial, size in sorted(self.leads, key=lambda lead: -lead[0].margin)[:keep]:
            root = (
                self.alive[:, trial.case] & ((self.low <= trial.point) & (trial.point <= self.high)).all(1)
            ).argmax()
            x, cases, reach = np.vstack([x, trial.point]), np.append(cases, trial.case), np.vstack([reach, size])
            low, high = np.vstack([low, self.low[root]]), np.vstack([high, self.high[root]])
        self.leads.clear()
        return self._ascend(x, cases, low, high, reach)

    def _ascend(self, x: Floats, cases: Indices, low: Floats, high: Floats, reach: Floats) -> Trial:
        """Steps along the gradient of the least row, with momentum, each entry scaled by its own past gradients."""
        circuit, each, members = self.circuit, np.arange(len(x)), self.circuit.members[cases]
        best, momentum, energy = Trial(-np.inf, x[0], int(cases[0])), np.zeros_like(x), np.zeros_like(x)
        for step in range(STEPS):
            rows, slopes = forward(circuit, x)
            scaled = np.nan_to_num((rows / self.scale)[each[:, None], members], nan=-np.inf)
            margins, weights = scaled.min(axis=1), np.zeros_like(rows)
            if margins[top := margins.argmax()] > best.margin:
                best = Trial(float(margins[top]), x[top], int(cases[top]))
            least = members[each, scaled.argmin(axis=1)]
            weights[each, least] = 1
            gradient = np.nan_to_num(np.hstack(backward(circuit, weights, slopes)[:2]))
            gradient /= abs(gradient * reach).sum(axis=1, keepdims=True) + 1e-300
            momentum, energy = 0.6 * momentum + 0.4 * gradient, 0.8 * energy + 0.2 * gradient**2
            x = np.clip(x + np.nan_to_num(momentum / np.sqrt(energy)) * reach * 0.87**step, low, high)
            budget.spend(100)
        return best
