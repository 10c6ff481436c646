"""One setting of an experiment: its runs as the trainer takes them, and what each is found to be worth."""

import math
from dataclasses import fields, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from pydantic import BaseModel

import relunet
from relucheck.api.formula import Formula
from relucheck.base.errors import InputError
from relucheck.experiments.certification import Errors, Method
from relucheck.experiments.decomposition import Comparison, Decomposition
from relucheck.experiments.enclosures import empirical_risk
from relucheck.experiments.reported_intervals import Span, SpanField
from relucheck.experiments.settings import Experiment
from relunet import Network
from relunet.training import Algorithm, Iterate, Outcome, Problem, Run

INTERVALS_PER_RUN = 9
"""Two means each for the selected network, the best start, the comparison and the noise, and the mean of the runs."""


class RunResult(BaseModel, frozen=True):
    """The network Theta_(restart, step) that one run selected, counting restarts from 1, and its certified errors."""

    repetition: int
    network: str | None = None
    """The file that holds it, relative to the experiment's folder."""
    restart: int
    step: int
    empirical_risk: float
    empirical_risk_interval: SpanField
    risk: SpanField
    """The expected squared error on a new sample, noise included."""
    l1_error: SpanField
    l2_error: SpanField
    sup_error: SpanField
    method: Method
    start_l1_error: SpanField
    """That of the network which the same run selects without any gradient step."""
    dead: int
    diverged: int
    decomposition: Decomposition
    devices: tuple[str, ...]


class Setting:
    """An experiment without its sweep. Each sampled interval may miss with probability `alpha`."""

    def __init__(self, experiment: Experiment, alpha: float) -> None:
        self.experiment, self.alpha = experiment, alpha

    def run(self, repetition: int) -> Run:
        """The run, without the reference risk that only (132) needs."""
        e, target = self.experiment, Formula(self.experiment.target).evaluate
        a, b, u, v = map(float, (*e.domain, *e.range))
        problem = Problem(target=target, dimension=e.dimension, domain=(a, b), range=(u, v), noise=float(e.noise))
        listed = e.select_every if isinstance(e.select_every, int) else frozenset(e.select_every)
        converted: dict[str, Any] = {"c": _float_below(e.c), "beta": _float_below(e.cube), "select_every": listed}
        algorithm = Algorithm(**{field.name: getattr(e, field.name) for field in fields(Algorithm)} | converted)
        return Run(problem, algorithm, e.seed, repetition)

    def with_reference(self, run: Run) -> Run:
        return replace(run, reference=float(self.comparison.risk(run.sample())))

    @cached_property
    def comparison(self) -> Comparison:
        return Comparison(self.experiment, self.alpha)

    def network(self, iterate: Iterate) -> Network:
        """An iterate as an exact network: each float is the binary fraction that it stores."""
        if not iterate.theta:
            raise InputError(f"no start has a finite risk in {self.experiment.dtype}: lower c, or use float64")
        return Network.from_parameters(
            relunet.exact(iterate.theta), self.experiment.architecture, self.experiment.range
        )

    def errors(self, iterate: Iterate) -> Errors:
        e = self.experiment
        return Errors(self.network(iterate), Formula(e.target), e.domain, self.alpha, e.seed)

    def assess(self, run: Run, outcome: Outcome) -> RunResult:
        sample, selected = run.sample(), self.errors(outcome.selected)
        start = selected if outcome.start == outcome.selected else self.errors(outcome.start)
        on_the_sample = Span(*empirical_risk(selected.network, *sample))
        return RunResult(
            repetition=run.repetition,
            restart=outcome.selected.restart + 1,
            step=outcome.selected.step,
            empirical_risk=float(on_the_sample),
            empirical_risk_interval=on_the_sample,
            risk=selected.squared + self.comparison.variance,
            l1_error=selected.l1,
            l2_error=selected.squared.sqrt(),
            sup_error=selected.sup,
            method=selected.method,
            start_l1_error=start.l1,
            dead=outcome.dead,
            diverged=outcome.diverged,
            decomposition=self.comparison.decompose(selected, self.network(outcome.nearest), sample),
            devices=outcome.devices,
        )


def _float_below(x: Fraction) -> float:
    return float(x) if float(x) <= x else math.nextafter(float(x), 0)
