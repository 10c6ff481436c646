"""How a random quantity changes with a size: its mean beside a bound, and its slope on log-log axes."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import SupportsFloat

import numpy as np
from numpy.typing import ArrayLike

from relucheck.api.evidence import Evidence
from relucheck.base.errors import InputError
from relucheck.base.exhibits import Plot, Series
from relucheck.experiments.statistics import CLAIM_ALARM, Fit, SignTest, band, fit_rate, judge_mean, log_slope, weakest
from relucheck.kernel import Verdict

ROUNDING = 1e-9
"""A slope that is off by less than this may owe that to floating point alone."""


@dataclass(frozen=True)
class Measured:
    """Draws of a quantity that is not negative: a row for each independent repetition, and a column for each size."""

    quantity: str
    axis: str
    sizes: Sequence[float]
    draws: ArrayLike
    seed: int | None = None

    def __post_init__(self) -> None:
        table = self._table
        if table.ndim != 2 or table.shape[1] != len(self.sizes) or not table.size or min(self.sizes) <= 0:
            raise InputError(
                f"{self.quantity}: {len(self.sizes)} positive sizes do not fit draws of shape {table.shape}"
            )
        if not (np.isfinite(table) & (table >= 0)).all():
            raise InputError(f"{self.quantity}: every draw must be finite and at least 0")

    @property
    def means(self) -> list[float]:
        return [*map(float, self._table.mean(axis=0))]

    @property
    def bands(self) -> list[tuple[float, float]]:
        """Approximate 95 % intervals for the expectations."""
        return [*map(band, self._table.T)]

    @property
    def fit(self) -> Fit | None:
        """The slope of the means on log-log axes. None if there is one size, or a mean is 0."""
        return fit_rate(self.sizes, self._table)

    def series(self, label: str = "") -> Series:
        """The means with their band."""
        low, high = zip(*self.bands, strict=True)
        return Series(label or self.quantity, self.sizes, self.means, "line and points", low, high)

    def plot(self, *beside: Series, slope: float | None = None) -> Plot:
        """On log-log axes. A predicted `slope` is drawn through the first mean."""
        series, fit = [self.series("mean, with 95 % band"), *beside], self.fit
        if slope is not None:
            line = [self.means[0] * (size / self.sizes[0]) ** slope for size in self.sizes]
            series.append(Series(f"predicted slope {slope:.2g}", self.sizes, line, "dashed"))
        title = f"The {self.quantity} against {self.axis}" + (f": the fitted slope is {fit.slope:.2f}" if fit else "")
        return Plot(title, series, self.axis, self.quantity, log_x=True, log_y=all(self.means))

    def slope_within(self, low: float, high: float, alpha: float) -> tuple[Verdict, str]:
        """`consistent` if the slope of the means lies in [low, high]. A miss comes with a remark on its sign test.

        That tests the hypothesis that the slope of a single repetition has a median in [low, high], and rejects a
        true one with probability at most alpha. A repetition with a draw of 0 has no slope, and is no miss.
        """
        if not 0 < alpha < 1:
            raise InputError(f"alpha is a probability between 0 and 1, got {alpha}")
        if not (fit := self.fit):
            return Verdict.UNKNOWN, ""
        if low <= fit.slope <= high:
            return Verdict.CONSISTENT, ""
        slopes = log_slope(self.sizes, np.log(self._table[self._table.all(axis=1)]))
        misses = slopes > high + ROUNDING if fit.slope > high else slopes < low - ROUNDING
        test = SignTest(int(misses.sum()), len(self._table), alpha / (2 if -math.inf < low else 1))
        return Verdict.REJECTED if test.rejects else Verdict.UNKNOWN, f"; {test}"

    def falls_like(
        self, slope: float, *, tolerance: float = 0.05, beside: Sequence[Series] = (), alpha: float = CLAIM_ALARM
    ) -> Evidence:
        """Whether the fitted slope is within `tolerance` of this one. `slope_within` says when a miss is `rejected`."""
        if not (math.isfinite(slope) and 0 <= tolerance < math.inf):
            raise InputError(f"the slope must be finite and the tolerance at least 0, got {slope} and {tolerance}")
        verdict, remark = self.slope_within(slope - tolerance, slope + tolerance, alpha)
        found = f"the fitted slope is {fit}" if (fit := self.fit) else "no slope can be fitted"
        detail = f"{found}, beside a prediction of {slope:.3g} with a tolerance of {tolerance:g}{remark}"
        return Evidence(verdict, detail, self._table.size, alpha, self.seed, exhibits=[self.plot(*beside, slope=slope)])

    def stays_below(self, bound: Callable[..., SupportsFloat], *, top: float, alpha: float = CLAIM_ALARM) -> Evidence:
        """Whether the expectation is at most `bound(size)` at each size, for a quantity that cannot exceed `top`.

        If it is, the verdict is `rejected` with probability at most `alpha`.
        """
        if self._table.max() > top:
            raise InputError(f"{self.quantity}: a draw is {self._table.max():g}, which is above top = {top:g}")
        limits = [float(bound(size)) for size in self.sizes]
        if not 0 < alpha < 1 or any(map(math.isnan, limits)):
            raise InputError(f"alpha must lie between 0 and 1, and each bound be a number; got {alpha} and {limits}")
        columns = zip(self._table.T, limits, strict=True)
        verdict = weakest(judge_mean(draws, limit, alpha / len(limits)) for draws, limit in columns)
        telling = sum(limit < top for limit in limits)
        share = max(mean / limit if limit else math.inf for mean, limit in zip(self.means, limits, strict=True))
        detail = (
            f"the mean {self.quantity} reaches {share:.2g} of the bound, for {self.axis} from {self.sizes[0]:,} to "
            f"{self.sizes[-1]:,}; at {telling} of these {len(limits)} sizes the bound is not trivial"
        )
        plot = self.plot(Series("bound", self.sizes, limits, "dashed"))
        return Evidence(verdict, detail, self._table.size, alpha, self.seed, not telling, [plot])

    @property
    def _table(self) -> np.ndarray:
        return np.asarray(self.draws, dtype=float)


def measure(
    function: Callable[[int, int], Mapping[str, float]],
    sizes: Iterable[int],
    repetitions: int,
    *,
    axis: str = "n",
    seed: int = 0,
) -> dict[str, Measured]:
    """Calls `function(size, seed)` at each size with the seeds `seed`, `seed + 1`, ... It returns values by name."""
    sizes = tuple(sizes)
    if not sizes or repetitions < 1:
        raise InputError("measure needs at least one size and one repetition")
    rows = [[function(size, seed + repetition) for size in sizes] for repetition in range(repetitions)]
    return {
        name: Measured(name, axis, sizes, [[float(found[name]) for found in row] for row in rows], seed)
        for name in rows[0][0]
    }
