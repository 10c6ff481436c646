"""The error decomposition (132), on a single run.

For any comparison network T with weights in [-beta, beta], the selected network S has

    L2(S)^2  <=  sup(T)^2  +  2 max |empirical risk - risk|  +  min |empirical risk of an iterate - that of T|,

with the minimum over the admissible iterates. The paper takes the maximum over the whole cube. Its proof needs only S
and T, so that sharper form is checked here. It holds for every sample, and fails if the selection is wrong.
"""

from fractions import Fraction
from typing import Literal

import numpy as np
from pydantic import BaseModel, computed_field

import relunet
from relucheck.api.formula import Formula
from relucheck.experiments.certification import Errors
from relucheck.experiments.comparison import comparison_network
from relucheck.experiments.enclosures import empirical_risk, rounding_error
from relucheck.experiments.reported_intervals import Span, SpanField
from relucheck.experiments.settings import Experiment
from relunet import Network
from relunet.training import Sample


class Decomposition(BaseModel, frozen=True):
    """The left side of (132) and the three terms on its right."""

    error: SpanField
    approximation: SpanField
    generalization: SpanField
    optimization: SpanField
    vacuous: bool
    """Whether the right side exceeds every error that the range allows."""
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
        self.network = comparison_network(experiment)
        self._errors = Errors(self.network, Formula(experiment.target), experiment.domain, alpha, experiment.seed)
        self.variance = _noise_variance(experiment, alpha)

    def risk(self, sample: Sample) -> Span:
        """The empirical risk of the comparison network."""
        return Span(*empirical_risk(self.network, *sample))

    def decompose(self, selected: Errors, nearest: Network, sample: Sample) -> Decomposition:
        """`nearest` is the admissible iterate whose empirical risk is nearest to that of the comparison network."""
        risks = {net: Span(*empirical_risk(net, *sample)) for net in {selected.network, nearest, self.network}}
        gap, own = (risks[e.network].distance(e.squared + self.variance) for e in (selected, self._errors))
        u, v = self._experiment.range
        epsilon = float(np.finfo(self._experiment.dtype).eps)
        rounding = epsilon**0.75 * float(v - u) ** 2
        for network in (selected.network, nearest):
            slack = rounding_error(network, sample.inputs, epsilon)
            rounding += slack * (slack + 2 * float(risks[network].high) ** 0.5)
        terms = {
            "approximation": self._errors.sup * self._errors.sup,
            "generalization": Span(2) * gap.maximum(own),
            "optimization": risks[nearest].distance(risks[self.network]),
        }
        return Decomposition(
            error=selected.squared,
            **terms,
            vacuous=sum(term.high for term in terms.values()) >= (v - u) ** 2,
            rounding=rounding,
        )


def _noise_variance(experiment: Experiment, alpha: float) -> Span:
    """The risk of the target itself. A label is uniform within `room` of it, so the variance is room^2 / 3."""
    (u, v), noise = experiment.range, experiment.noise
    if not noise:
        return Span(0)
    room = Formula(f"min({noise}, ({experiment.target}\n) - ({u}), {v} - ({experiment.target}\n))")
    zero = relunet.constant(0, (experiment.dimension, 1)).clipped(0, noise)
    return Errors(zero, room, experiment.domain, alpha, experiment.seed).squared * Span(Fraction(1, 3))
