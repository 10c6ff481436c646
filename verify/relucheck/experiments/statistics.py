"""Tests and intervals that hold at every sample size, and descriptive fits that make no such promise."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import bdtr, bdtrc, logsumexp, rel_entr, stdtrit

from relucheck.kernel import Verdict

FALSE_ALARM = 1e-6
"""The probability that any statistical interval of one command misses its value."""

CLAIM_ALARM = FALSE_ALARM / 100
"""The share of it that one built-in claim may spend."""

_STAKES = 0.99 * 2 ** -(np.arange(24) / 2)


def mean_interval(mean: tuple[float, float], size: int, top: float, alpha: float) -> tuple[float, float]:
    """Where the expectation lies, given bounds on the mean of `size` independent values in [0, top].

    It is missed with probability at most alpha. This is Hoeffding's inequality in its sharp form (1963, Theorem 1):
    size * KL(mean, expectation) exceeds ln(2 / alpha) no more often than that.
    """
    ends, allowed = [], np.log(2 / alpha) / size
    for outside, end in zip((0.0, 1.0), mean, strict=True):
        inside = seen = min(max(end / top, 0.0), 1.0) if top else 0.0
        for _ in range(100):  # Bisection that returns its outer end, so that the interval is never too short.
            middle = (inside + outside) / 2
            if rel_entr(seen, middle) + rel_entr(1 - seen, 1 - middle) <= allowed:
                inside = middle
            else:
                outside = middle
        ends.append(outside * top)
    return ends[0], ends[1]


def judge_mean(values: ArrayLike, bound: float, alpha: float) -> Verdict:
    """Holds independent values X >= 0 against the claim that their expectation is at most `bound`.

    If it is, the product of 1 - s + s X / bound has an expectation of at most 1 for each stake s in (0, 1], and so
    has its mean over the stakes. By Markov's inequality that mean reaches 1 / alpha, which is `rejected`, with
    probability at most alpha. A mean above the bound that proves too little for that is `unknown`.
    """
    sample = np.asarray(values, dtype=float)
    if sample.mean() <= bound:
        return Verdict.CONSISTENT
    if bound <= 0:
        return Verdict.REJECTED
    gains = [np.log(bound * (1 - stake) + stake * sample).sum() - len(sample) * np.log(bound) for stake in _STAKES]
    return Verdict.REJECTED if logsumexp(gains) >= np.log(len(_STAKES) / alpha) else Verdict.UNKNOWN


def judge_moment(values: ArrayLike, p: float, bound: float, alpha: float) -> Verdict:
    """The same for the claim that the p-th norm of X is at most `bound`. Capping a power only weakens the test."""
    if bound <= 0:
        return judge_mean(values, bound, alpha)
    with np.errstate(over="ignore"):
        return judge_mean(np.minimum((np.asarray(values, dtype=float) / bound) ** p, 1e300), 1, alpha)


def judge_share(misses: int, size: int, probability: float, alpha: float) -> Verdict:
    """Holds `misses` in `size` independent trials against the claim that each misses with at most that probability.

    If it is true, the exact binomial test says `rejected` with probability at most alpha.
    """
    if misses <= probability * size:
        return Verdict.CONSISTENT
    return Verdict.REJECTED if bdtrc(misses - 1, size, probability) <= alpha else Verdict.UNKNOWN


class SignTest(NamedTuple):
    """The exact test of the hypothesis that each of `size` independent trials misses with probability at most 1/2."""

    misses: int
    size: int
    alpha: float

    @property
    def rejects(self) -> bool:
        """If the hypothesis is true, this happens with probability at most alpha."""
        return bool(bdtr(self.size - self.misses, self.size, 1 / 2) <= self.alpha)

    def __str__(self) -> str:
        needed = math.ceil(-math.log2(self.alpha))
        counted = f"{self.misses} of {self.size} repetitions miss it on that side"
        if self.size < needed:
            return f"{counted}, but a sign test needs {needed} to reject it"
        return f"{counted}, and a sign test {'rejects' if self.rejects else 'does not reject'} it as their median slope"


def weakest(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=[Verdict.REJECTED, Verdict.UNKNOWN, Verdict.CONSISTENT].index)


def band(values: ArrayLike) -> tuple[float, float]:
    """Student's 95 % interval for the mean of positive values, taken on the log scale. It is approximate."""
    sample = np.asarray(values, dtype=float)
    mean = float(sample.mean())
    if len(sample) < 2 or mean == 0:
        return mean, mean
    spread = float(stdtrit(len(sample) - 1, 0.975) * sample.std(ddof=1) / np.sqrt(len(sample))) / mean
    return mean * float(np.exp(-spread)), mean * float(np.exp(spread))


@dataclass(frozen=True)
class Fit:
    """A slope on log-log axes, with its 95 % bootstrap interval."""

    slope: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.slope:.3f} (95 % bootstrap interval {self.low:.3f} to {self.high:.3f})"


def log_slope(x: Sequence[float], log_y: ArrayLike) -> Any:
    """The least-squares slope of ln y against ln x, along the last axis of `log_y`."""
    centred = np.log(np.asarray(x, dtype=float))
    centred -= centred.mean()
    return np.asarray(log_y, dtype=float) @ centred / (centred @ centred)


def fit_rate(x: Sequence[float], runs: ArrayLike) -> Fit | None:
    """The slope of the mean of `runs`, which has a row for each repetition. None where logarithms or a line fail.

    Whole rows are resampled, with a pinned seed, since one repetition shares its random numbers among the values of x.
    """
    table = np.asarray(runs, dtype=float)
    if len(set(x)) < 2 or not table.mean(axis=0).all():
        return None
    weights = np.random.default_rng(0).dirichlet(np.ones(len(table)), size=1000)
    low, high = np.quantile(log_slope(x, np.log(weights @ table)), [0.025, 0.975])
    return Fit(float(log_slope(x, np.log(table.mean(axis=0)))), float(low), float(high))
