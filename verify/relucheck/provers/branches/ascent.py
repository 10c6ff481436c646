"""A hunt for a witness among many variables: steps towards corners of the box, along a smoothed gradient.

The true gradient sees only the hinges that are on, and is 0 where a layer is dead. This one gives each hinge a slope
between 0 and 1 that tells how near it is to being on, and the smoothing fades as a path goes on.
"""

import numpy as np

from relucheck.base import budget
from relucheck.kernel.rules.branches.circuit import Floats, Indices
from relucheck.provers.branches import cores
from relucheck.provers.branches.attack import Trial
from relucheck.provers.branches.folded import SIGNS, Folded, Table

PATHS, FIRST_STEPS, MAX_STEPS = 32, 16, 160
MAX_LEADS = 8


class Ascent:
    """Repeatable rounds of growing length. A margin is the least row of a case, in units of `scale`."""

    def __init__(self, model: Folded, scale: Floats) -> None:
        self.scale, self.random, self.steps = scale.astype(np.float32)[:, None], np.random.default_rng(0), FIRST_STEPS
        self.records = np.full(len(model.circuit.cases), np.inf)
        """The best margin of each case. One that was never tried has priority."""
        self.leads: list[tuple[Table, int]] = []
        """Points from which the next round starts, with their cases."""
        self.adopt(model)

    def adopt(self, model: Folded) -> None:
        """Go on with this model, which must have the same box."""
        corners = self.random.choice(SIGNS, (model.inputs, PATHS))
        self.spreads = [z.std(axis=1, keepdims=True) + 1e-20 for z in _forward(model, corners)[:-1]]
        self.model = model

    def lead(self, points: Table, cases: Indices) -> None:
        self.leads = [*self.leads[:1], *zip(points.T[: MAX_LEADS - 1].copy(), cases.tolist(), strict=False)]

    def round(self) -> Trial:
        """Half of the paths go to the best cases, and the others take all cases in turn."""
        order, random = np.argsort(-self.records), self.random
        cases = order[np.append(np.arange(PATHS // 2), random.geometric(0.5, PATHS // 2) - 1) % len(order)]
        if len(order) > PATHS // 2 and self.records.max() < np.inf:
            cases[: PATHS // 2] = random.integers(len(order), size=PATHS // 2)
        x = random.uniform(-1, 1, (self.model.inputs, PATHS)).astype(np.float32)
        warmth, reach = np.exp2(random.uniform(-2, 3, PATHS), dtype=np.float32), np.full(PATHS, 0.7, np.float32)
        for k, (point, case) in enumerate(self.leads, start=PATHS - len(self.leads)):
            x[:, k], cases[k], warmth[k], reach[k] = point, case, warmth[k] / 8, 2 ** random.uniform(-4, -1)
        parts = cores.shares(PATHS, PATHS // 2 if self.model.cost > 20 else PATHS, PATHS)
        paths = cores.at_once(lambda part: self._climb(x[:, part], cases[part], warmth[part], reach[part]), parts)
        x, margins = (np.concatenate(tables, axis=-1) for tables in zip(*paths, strict=True))
        self.records[cases] = np.where(self.records[cases] < np.inf, self.records[cases], -np.inf)
        np.maximum.at(self.records, cases, margins)
        best, self.steps = int(margins.argmax()), min(MAX_STEPS, self.steps * 3 // 2)
        self.leads = [(x[:, best], int(cases[best]))]
        return Trial(float(margins[best]), self.model.point(x[:, best]), int(cases[best]))

    def _climb(self, x: Table, cases: Indices, warmth: Table, reach: Table) -> tuple[Table, Table]:
        """The best point of each path, and its margin. It ends early if a case clearly holds."""
        model, each, members = self.model, np.arange(len(cases)), self.model.circuit.members[cases].T
        best, margins, momentum = x.copy(), np.full(len(cases), -np.inf, np.float32), np.zeros_like(x)
        for step in range(self.steps):
            *arguments, rows = _forward(model, x)
            own = np.nan_to_num((rows / self.scale)[members, each], nan=-np.inf)
            np.copyto(best, x, where=own.min(axis=0) > margins)
            if (margins := np.maximum(margins, own.min(axis=0))).max() > 1e-3:
                break
            fading = 0.1 ** (step / self.steps)
            weights, terms = np.zeros_like(rows), np.zeros((model.height, len(cases)), np.float32)
            weights[members, each] = np.exp((own.min(axis=0) - own) / (fading * warmth))
            model.stages[-1].pull(weights / self.scale, terms)
            for stage, z, spread in reversed(list(zip(model.stages, arguments, self.spreads, strict=False))):
                nearness = (z / (spread * (fading * warmth))).clip(-1e9, 1e9)
                stage.pull(terms[stage.values] * (0.5 + 0.5 * nearness / np.sqrt(1 + nearness * nearness)), terms)
            gradient = terms[: model.inputs]
            momentum = momentum / 2 + np.nan_to_num(gradient / abs(gradient).mean(axis=0))
            x = (x + np.sign(momentum) * reach * fading).clip(-1, 1)
            budget.spend(100 + len(cases) * (model.cost + model.height / 200))
        return best, margins


def _forward(model: Folded, x: Table) -> list[Table]:
    """The arguments of each stage."""
    budget.spend(20 * len(model.stages) + x.shape[1] * model.cost)
    values, arguments = np.empty((model.height, x.shape[1]), np.float32), []
    values[: model.inputs] = x
    for stage in model.stages[:-1]:
        arguments.append(stage.arguments(values))
        np.maximum(arguments[-1], 0, out=values[stage.values])
    return [*arguments, model.stages[-1].arguments(values)]
