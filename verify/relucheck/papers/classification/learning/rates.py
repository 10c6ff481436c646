"""How fast the exact empirical risk minimiser approaches the Bayes set, beside the predicted exponents."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from relucheck import Evidence, Table, Verdict
from relucheck.experiments import Measured, measure
from relucheck.experiments.statistics import weakest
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

    def _draw(self, n: int, seed: int) -> dict[str, float]:
        sample = self.distribution.sample(n, seed)
        classes = {"d_f": self.polylines(n), "frozen": self.polylines(self.sizes[0])}
        classes |= {str(multiple): self.polylines(n, multiple) for multiple in OTHER_FACTORS if self.search}
        found = {c: self.distribution.polyline_distances(c.minimise(*sample).heights) for c in {*classes.values()}}
        return {name: found[c].d_f for name, c in classes.items()} | {"d_delta": found[classes["d_f"]].d_delta}

    @cached_property
    def measured(self) -> Mapping[str, Measured]:
        """`d_f` and `d_delta`; d_f with K `frozen` at its first value; and with `search`, d_f at the `best` K."""
        found = measure(self._draw, self.sizes, self.repetitions, seed=self.seed)
        if self.search:
            draws = np.array([found["d_f"].draws, *(found.pop(str(multiple)).draws for multiple in OTHER_FACTORS)])
            best = draws.mean(axis=1).argmin(axis=0)
            found["best"] = replace(found["d_f"], draws=draws[best, :, np.arange(len(self.sizes))].T)
        return found

    def evidence(self) -> Evidence:
        """`consistent` if d_f and d_delta both fall as predicted, and otherwise `unknown`."""
        found, predicted = self.measured, self.exponents
        others = {"frozen": "K frozen (the control)", "best": "the best K for each n"}
        beside = [found[name].series(label) for name, label in others.items() if name in found]
        risk = replace(found["d_f"], quantity="excess risk").falls_like(
            -predicted["d_f"], tolerance=TOLERANCE, beside=beside
        )
        area = found["d_delta"].falls_like(-predicted["d_delta"], tolerance=TOLERANCE)
        rows = [
            [
                f"d_f, {others[name]}" if name in others else name,
                str(m.fit),
                f"{-predicted.get(name, predicted['d_f']):.3f}",
            ]
            for name, m in found.items()
        ]
        rows.append(["d_f, by Kim, Ohn and Kim", "", f"{-predicted['earlier']:.3f}"])
        first, last = (self.polylines(self.sizes[end]).K for end in (0, -1))
        return replace(
            risk,
            verdict=weakest(Verdict(each.verdict) for each in (risk, area)),
            detail=f"with K from {first} to {last}, for d_f {risk.detail}. For d_delta {area.detail}",
            exhibits=[*risk.exhibits, Table("Slopes against n", ["quantity", "fitted", "predicted"], rows)],
        )

    def control(self) -> Evidence:
        """The same test on the same samples with K frozen, which must miss."""
        found = self.measured["frozen"].falls_like(-self.exponents["d_f"], tolerance=TOLERANCE)
        return replace(found, detail=f"with K frozen at {self.polylines(self.sizes[0]).K}, {found.detail}")
