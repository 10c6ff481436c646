"""The error decomposition (132), on a single run.

For any comparison network T with weights in [-beta, beta], the selected network S has

    L2(S)^2  <=  sup(T)^2  +  2 max |empirical risk - risk|  +  min |empirical risk of an iterate - that of T|,

with the minimum over the admissible iterates. The paper takes the maximum over the whole cube. Its proof needs only S
and T, so that sharper form is checked here. It holds for every sample, and fails if the selection is wrong.
"""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, computed_field

import relunet
from relucheck.experiments.certification import Errors
from relucheck.experiments.enclosures import empirical_risk
from relucheck.experiments.settings import Experiment
from relucheck.experiments.spans import Span, SpanField
from relucheck.formula import Formula
from relunet import Network
from relunet.training import Sample

_MOST_NODES = 256


class Decomposition(BaseModel, frozen=True):
    """The left side of (132) and the three terms on its right."""

    error: SpanField
    approximation: SpanField
    generalization: SpanField
    optimization: SpanField
    rounding: float
    """How far the selected risk may be above the least one, since risks are compared in floating point."""

    @property
    def total(self) -> Span:
        return self.approximation + self.generalization + self.optimization

    @computed_field  # type: ignore[prop-decorator]
    @property
    def status(self) -> Literal["holds", "too close to tell", "violated"]:
        if self.error.high <= self.total.low:
            return "holds"
        return "violated" if self.error.low > self.total.high + Fraction(self.rounding) else "too close to tell"

    @property
    def violated(self) -> bool:
        return self.status == "violated"


class Comparison:
    """What (132) needs to know of an experiment, whichever run it is applied to."""

    def __init__(self, experiment: Experiment, alpha: float) -> None:
        self._experiment = experiment
        fitting = (network for network in _approximants(experiment) if network.max_weight <= experiment.c)
        self.network = next(fitting).clipped(*experiment.range)
        self._errors = Errors(self.network, Formula(experiment.target), experiment.domain, alpha, experiment.seed)
        self._variance = _noise_variance(experiment, alpha)

    def risk(self, sample: Sample) -> Span:
        """The empirical risk of the comparison network."""
        return Span(*empirical_risk(self.network, *sample))

    def decompose(self, selected: Errors, nearest: Network, sample: Sample) -> Decomposition:
        """`nearest` is the admissible iterate whose empirical risk is nearest to that of the comparison network."""
        risks = {net: Span(*empirical_risk(net, *sample)) for net in {selected.network, nearest, self.network}}
        gap, own = (risks[e.network].distance(e.squared + self._variance) for e in (selected, self._errors))
        u, v = self._experiment.range
        return Decomposition(
            error=selected.squared,
            approximation=self._errors.sup * self._errors.sup,
            generalization=Span(2) * gap.maximum(own),
            optimization=risks[nearest].distance(risks[self.network]),
            rounding=float(np.finfo(self._experiment.dtype).eps) ** 0.75 * float((v - u) * max(v - u, abs(u), abs(v))),
        )


def _approximants(experiment: Experiment) -> Iterator[Network]:
    """Networks of the experiment's architecture, the best first: the paper's constructions, and at last zero."""
    l, d, domain, target = experiment.architecture, experiment.dimension, experiment.domain, Formula(experiment.target)

    def f(x: Any) -> Any:
        return relunet.exact(float(target.evaluate(np.array(x, dtype=float, ndmin=1))))

    if l == (1, 1):
        slope = (f(domain[1]) - f(domain[0])) / (domain[1] - domain[0])
        yield relunet.affine([[slope]], [f(domain[0]) - slope * domain[0]])
    if d == 1 and l[1] > 1:
        with suppress(relunet.ShapeError):
            yield relunet.embed(relunet.interpolant(f, A=min(l[1] - 1, _MOST_NODES), domain=domain), l)
    for A in (min(2 ** (len(l) - 2), *l[1:-1], _MOST_NODES), 1):
        yield relunet.approximant(f, d=d, A=A, lipschitz=experiment.lipschitz, domain=domain, architecture=l)
    yield relunet.constant(0, l)


def _noise_variance(experiment: Experiment, alpha: float) -> Span:
    """The risk of the target itself. A label is uniform within `room` of it, so the variance is room^2 / 3."""
    (u, v), noise = experiment.range, experiment.noise
    if not noise:
        return Span(0)
    room = Formula(f"min({noise}, ({experiment.target}\n) - ({u}), {v} - ({experiment.target}\n))")
    zero = relunet.constant(0, (experiment.dimension, 1)).clipped(0, noise)
    return Errors(zero, room, experiment.domain, alpha, experiment.seed).squared * Span(Fraction(1, 3))
