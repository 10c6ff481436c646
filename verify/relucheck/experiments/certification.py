"""The true errors of a network against a target, for inputs that are uniform on a cube."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Literal

import numpy as np

from relucheck.api.extrema import maximum
from relucheck.api.formula import Formula, enclose
from relucheck.api.linearity import is_piecewise_linear
from relucheck.base import budget
from relucheck.experiments.enclosures import Residual, mean_power
from relucheck.experiments.reported_intervals import Span
from relucheck.experiments.statistics import mean_interval
from relunet import Network

Method = Literal["exact", "enclosure", "sampled"]

_EXACT_WORK, _SUP_WORK = 5 * 10**6, 2 * 10**6
_POINTS, _MOST_BATCHES = 2**12, 64
_SAMPLED_NUMBERS = 2**23
"""Points times neurons: a large network gets fewer points, and a wider interval."""


@dataclass(frozen=True)
class Errors:
    """The errors of a clipped network against a target that stays in its clip. Each is computed on first use.

    In one or two dimensions they are exact for a piecewise linear target, and enclosed otherwise. Above that the sup
    error is enclosed by branch and bound, and each of the two means is sampled and misses with probability at most
    `alpha`.
    """

    network: Network
    target: Formula
    domain: tuple[Fraction, Fraction]
    alpha: float
    seed: int = 0

    @property
    def l1(self) -> Span:
        return self._means[0]

    @property
    def squared(self) -> Span:
        """The square of the L2 error."""
        return self._means[1]

    @property
    def method(self) -> Method:
        return self._means[2]

    @cached_property
    def sup(self) -> Span:
        if exact := self._exactly("sup", "abs(N(x) - f(x))"):
            return exact
        (a, b), (u, v), given = self.domain, self._residual.range, {"N": self.network, "f": self.target}
        box, top = f"x in [{a}, {b}]^{self.network.inputs}", Fraction(math.nextafter(v - u, math.inf))
        found = maximum("abs(N(x) - f(x))", box, given, gap=top / 10**9, relative="1e-5", timeout=None, work=_SUP_WORK)
        return Span(max(found.low or 0, 0), top if found.high is None else min(found.high, top))

    @cached_property
    def _means(self) -> tuple[Span, Span, Method]:
        (a, b), d = self.domain, self.network.inputs
        l1 = self._exactly("integral", f"abs(N(x) - f(x))/({b - a})^{d}")
        if l1 and (squared := self._exactly("integral", f"(N(x) - f(x))^2/({b - a})^{d}")):
            return l1, squared, "exact"
        if d <= 2:
            first, second = self._residual.integrals(2**-20 if d == 1 else 2**-9)
            return Span(*first), Span(*second), "enclosure"
        return *self._sampled(), "sampled"

    def _exactly(self, measure: str, body: str) -> Span | None:
        (a, b), d = self.domain, self.network.inputs
        if d <= 2 and is_piecewise_linear(self.target.expression(d)):
            with budget.limit(work=_EXACT_WORK):
                value = enclose(f"{measure}({body} for x in [{a}, {b}]^{d})", {"N": self.network, "f": self.target})
                return Span(value.low, value.high)
        return None

    def _sampled(self) -> tuple[Span, Span]:
        random, d = np.random.default_rng([self.seed, *b"test points"]), self.network.inputs
        count = min(max(_SAMPLED_NUMBERS // (_POINTS * sum(self.network.architecture)), 4), _MOST_BATCHES)
        batches = (self._residual.on_boxes(random.random((_POINTS, d))) for _ in range(count))
        means = np.mean([[mean_power(batch, p) for p in (1, 2)] for batch in batches], axis=0)
        top = float(self.sup.high) * (1 + 1e-12)
        first, second = (
            Span(*mean_interval((low, high), _POINTS * count, top**p, self.alpha))
            for p, (low, high) in enumerate(means, start=1)
        )
        return first, second

    @cached_property
    def _residual(self) -> Residual:
        a, b = self.domain
        return Residual(self.network, self.target.expression(self.network.inputs), (float(a), float(b)))
