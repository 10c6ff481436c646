"""How fast the exact empirical risk minimiser approaches the Bayes set, beside the predicted exponents."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np

from relucheck import Evidence, Table, Verdict
from relucheck.experiments import Measured, measure
from relucheck.experiments.statistics import CLAIM_ALARM, weakest
from relucheck.papers.classification.learning.distributions import Distribution, boundary_of_smoothness
from relucheck.papers.classification.learning.erm import Polylines
from relunet.numbers import Number, rational

TOLERANCE = 0.07
"""On an exponent. The bias at these n is larger than the standard error."""

OTHER_FACTORS = (0.35, 0.5, 0.71, 1.41)
"""The multiples of the rule's K among which the best is sought."""


@dataclass(frozen=True)
class RateStudy:
    """Risk minimisation over polylines with K = factor * n^(rho / D) segments, for a boundary of smoothness beta.

    Here rho = 1 / beta and D = 2 kappa + rho - 1. With `search`, it also finds the best K for each n.
    """

    kappa: Number
    beta: Number
    factor: float = 1.0
    a: Number = 1
    sizes: tuple[int, ...] = (2**10, 2**12, 2**14, 2**16, 2**18)
    repetitions: int = 40
    seed: int = 0
    search: bool = False

    @cached_property
    def distribution(self) -> Distribution:
        return Distribution(self.kappa, boundary_of_smoothness(self.beta), self.a)

    @cached_property
    def exponents(self) -> Mapping[str, float]:
        """The predicted powers of n: in K, in 1 / d_f and 1 / d_delta, and in 1 / d_f by Kim, Ohn and Kim."""
        kappa, rho = float(rational(self.kappa)), 1 / float(rational(self.beta))
        D = 2 * kappa + rho - 1
        return {"K": rho / D, "d_f": kappa / D, "d_delta": 1 / D, "earlier": kappa / (2 * kappa - 1 + kappa * rho)}

    def polylines(self, n: int, multiple: float = 1) -> Polylines:
        """The class for n points."""
        K = round(self.factor * n ** self.exponents["K"])
        return Polylines.for_smoothness(max(round(multiple * K), 1), self.beta)

    def _draw(self, n: int, longest: tuple[Any, Any]) -> dict[str, float]:
        sample = [column[:n] for column in longest]
        classes = {"": self.polylines(n), "frozen ": Polylines.for_smoothness(1, self.beta)}
        classes |= {f"{multiple} ": self.polylines(n, multiple) for multiple in OTHER_FACTORS if self.search}
        found = {c: self.distribution.polyline_distances(c.minimise(*sample).heights) for c in {*classes.values()}}
        return {prefix + name: x for prefix, c in classes.items() for name, x in found[c]._asdict().items()}

    @cached_property
    def measured(self) -> Mapping[str, Measured]:
        """`d_f` and `d_delta`; both with K `frozen` at 1; and with `search`, d_f at the `best` K."""
        longest = lru_cache(1)(partial(self.distribution.sample, max(self.sizes, default=1)))
        draws = measure(lambda n, seed: self._draw(n, longest(seed)), self.sizes, self.repetitions, seed=self.seed)
        found = {name: draws[name] for name in ("d_f", "d_delta", "frozen d_f", "frozen d_delta")}
        if self.search:
            risks = np.array([found["d_f"].draws, *(draws[f"{multiple} d_f"].draws for multiple in OTHER_FACTORS)])
            best = risks.mean(axis=1).argmin(axis=0)
            found["best d_f"] = replace(found["d_f"], draws=risks[best, :, np.arange(len(self.sizes))].T)
        return found

    def evidence(self) -> Evidence:
        """`consistent` if d_f and d_delta both fall as predicted. `Measured.falls_like` says what else it can be."""
        first, last = (self.polylines(self.sizes[end]).K for end in (0, -1))
        return self._judged("", f"with K from {first} to {last}")

    def control(self) -> Evidence:
        """The same test on the same samples, for a class that keeps one segment however large n is."""
        return self._judged("frozen ", "with K frozen at 1")

    def _judged(self, prefix: str, described: str) -> Evidence:
        found, predicted = self.measured, self.exponents
        others = {"frozen d_f": "K frozen at 1 (the control)", "best d_f": "the best K for each n"}
        beside = [found[name].series(label) for name, label in others.items() if name in found]
        risk, area = (
            found[prefix + name].falls_like(-predicted[name], tolerance=TOLERANCE, beside=beside, alpha=CLAIM_ALARM / 2)
            for name in ("d_f", "d_delta")
        )
        rows = [[name, str(m.fit), f"{-predicted[name.split()[-1]]:.3f}"] for name, m in found.items()]
        rows.append(["d_f, by Kim, Ohn and Kim", "", f"{-predicted['earlier']:.3f}"])
        return replace(
            risk,
            verdict=weakest(Verdict(each.verdict) for each in (risk, area)),
            detail=f"{described}, for d_f {risk.detail}. For d_delta {area.detail}",
            error_probability=CLAIM_ALARM,
            exhibits=[*risk.exhibits, Table("Slopes against n", ["quantity", "fitted", "predicted"], rows)],
        )
