"""The optimization and the generalization error, each sampled and held against its own term of the bound."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

import relunet
from relucheck.claims import Evidence
from relucheck.exhibits import Plot, Series
from relucheck.experiments.affine import Floats
from relucheck.experiments.settings import Experiment
from relucheck.experiments.statistics import CLAIM_ALARM, band, fit_rate, judge_mean
from relucheck.experiments.studies import weakest
from relucheck.kernel import Verdict

_SLOPE_TOLERANCE = 0.05


@dataclass(frozen=True)
class Measured:
    """Independent draws of a quantity in [0, top]: a row for each repetition, and a column for each size."""

    quantity: str
    axis: str
    sizes: Sequence[int]
    draws: Floats
    top: float

    def against(self, bound: Callable[[int], float]) -> Evidence:
        """Whether the expectation stays below the bound at each size."""
        limits, means = [bound(size) for size in self.sizes], self.draws.mean(axis=0)
        alpha = CLAIM_ALARM / len(limits)
        verdicts = {judge_mean(draws, limit, self.top, alpha) for draws, limit in zip(self.draws.T, limits, strict=True)}
        telling = sum(limit < self.top for limit in limits)
        detail = (
            f"the mean {self.quantity} reaches {max(means / limits):.2g} of the bound, for {self.axis} from "
            f"{self.sizes[0]:,} to {self.sizes[-1]:,}; at {telling} of these {len(limits)} sizes the bound is not trivial"
        )
        plot = self._plot(Series("bound", self.sizes, limits, "dashed"))
        return Evidence(weakest(verdicts), detail, self.draws.size, CLAIM_ALARM, 0, not telling, [plot])

    def falls_like(self, exponent: float) -> Evidence:
        """Whether the fitted slope is that exponent. A miss shows nothing, since no error probability is known."""
        fit = fit_rate(self.sizes, self.draws)
        assert fit
        verdict = Verdict.CONSISTENT if abs(fit.slope - exponent) <= _SLOPE_TOLERANCE else Verdict.UNKNOWN
        detail = (
            f"the fitted slope is {fit.slope:.3f} (95 % bootstrap interval {fit.low:.3f} to {fit.high:.3f}), "
            f"beside {exponent:.3g}; the tolerance is {_SLOPE_TOLERANCE}"
        )
        return Evidence(verdict, detail, self.draws.size, seed=0)

    def _plot(self, beside: Series) -> Plot:
        low, high = zip(*map(band, self.draws.T), strict=True)
        mean = Series("mean, with 95 % band", self.sizes, self.draws.mean(axis=0).tolist(), "line and points", low, high)
        return Plot(f"The {self.quantity} against {self.axis}", [mean, beside], self.axis, log_x=True, log_y=True)


@cache
def generalization_gap(architecture: tuple[int, ...], sizes: tuple[int, ...], repetitions: int) -> Measured:
    """The greatest |empirical risk - risk| among 200 networks from [-1, 1]^P: a lower bound on that over the cube.

    X is uniform on 32 points of [0, 1]^d, and Y is 1 with probability mean(X) and otherwise 0. The risk is then a
    finite sum, and a sample of any size is one multinomial draw.
    """
    random = np.random.default_rng(0)
    x = random.random((32, architecture[0]))
    probabilities = np.concatenate([x.mean(axis=1), 1 - x.mean(axis=1)]) / len(x)
    thetas = relunet.exact(random.uniform(-1, 1, (200, relunet.parameter_count(architecture))))
    outputs = np.hstack([relunet.Network.from_parameters(theta, architecture, (0, 1)).evaluate(x) for theta in thetas])
    losses = np.concatenate([(outputs - 1) ** 2, outputs**2])
    gaps = [abs((random.multinomial(M, probabilities, repetitions) / M - probabilities) @ losses) for M in sizes]
    return Measured("greatest gap between empirical and true risk", "M", sizes, np.max(gaps, axis=2).T, 1)


@cache
def corner_distance(experiment: Experiment, sizes: tuple[int, ...], repetitions: int) -> Measured:
    """The sup-distance from the corner (c, ..., c) to the nearest of the trainer's first K starts."""
    from relucheck.experiments.runs import Setting

    setting, c = Setting(experiment, CLAIM_ALARM), float(experiment.c)
    starts = (setting.run(repetition).starts(range(max(sizes))) for repetition in range(repetitions))
    least = [np.minimum.accumulate(c - points.min(axis=1))[np.array(sizes) - 1] for points in starts]
    return Measured("distance from a corner to the nearest start", "K", sizes, np.array(least), 2 * c)


@cache
def risk_distance(experiment: Experiment, sizes: tuple[int, ...], repetitions: int) -> Measured:
    """The left side of (135): how near the empirical risk of a start comes to that of the comparison network."""
    from relucheck.experiments.runs import Setting
    from relunet.training import train

    setting, (u, v) = Setting(experiment.but(steps=0, dtype="float64"), CLAIM_ALARM), experiment.range
    runs = (setting.with_reference(setting.run(repetition)) for repetition in range(repetitions))
    least = [
        [train(replace(run, algorithm=replace(run.algorithm, restarts=K))).nearest.score for K in sizes] for run in runs
    ]
    return Measured("least distance in empirical risk", "K", sizes, np.array(least), float(v - u) ** 2)
