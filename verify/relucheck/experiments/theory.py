"""How the certified errors of runs compare with bounds."""

import math
from collections.abc import Sequence
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field

from relucheck.bounds import Bound
from relucheck.bounds.training import QUANTITIES
from relucheck.experiments.application import Application, NotApplicable, applied, training_of
from relucheck.experiments.reported_intervals import Span, SpanField, mean
from relucheck.experiments.runs import RunResult
from relucheck.experiments.settings import Experiment
from relucheck.experiments.statistics import judge_moment, judge_share
from relucheck.kernel import Verdict

Number = Annotated[Decimal, Field(allow_inf_nan=True)]
WIDE = Context(Emax=MAX_EMAX, Emin=MIN_EMIN, traps=[])
_ROUNDING = 1e-13
"""A total has 15 digits. An error that attains the bound must not seem to exceed it."""


class BoundResult(BaseModel, frozen=True):
    """A bound beside `error`, which is what the runs give for the bounded statistic. `ratio` is that over `total`."""

    id: str
    norm: str
    statistic: str
    """In words: the mean, a moment or a quantile, and of what."""
    parameters: dict[str, str]
    terms: dict[str, Number]
    total: Number
    vacuous: bool
    error: SpanField
    ratio: Number
    verdict: Verdict


def errors_in(norm: str, runs: Sequence[RunResult]) -> list[Span]:
    return [
        {
            "L1": run.l1_error,
            "L2": run.l2_error,
            "squared L2": run.decomposition.error,
            "sup": run.sup_error,
            "risk": run.risk,
            "empirical risk": run.empirical_risk_interval,
            "gap": run.risk.distance(run.empirical_risk_interval),
        }[norm]
        for run in runs
    ]


def trivial_bound(norm: str, experiment: Experiment) -> float:
    u, v = experiment.range
    return float((v - u) ** QUANTITIES[norm].power)


def hold_against_bounds(
    bounds: Sequence[Bound],
    experiment: Experiment,
    runs: Sequence[RunResult],
    *,
    proved: bool,
    alpha: float,
    times: float = 1,
) -> tuple[list[BoundResult], dict[str, str]]:
    """The bounds that apply, and why the others do not. Rejected bounds come first, and vacuous ones last.

    Unless the target's range and Lipschitz constant are known to hold, every verdict is `unknown`. Each bound
    is multiplied by `times`.
    """
    results, not_applicable = [], {}
    for bound in bounds:
        try:
            application = applied(bound, experiment, runs[0].decomposition.approximation.high)
        except NotApplicable as reason:
            not_applicable[bound.id] = str(reason)
            continue
        norm, value = training_of(bound).error, application.evaluation
        total = _scaled(value.total, times)
        limit = float(total) * (1 + _ROUNDING)
        statistic, error, verdict = _judged(application, errors_in(norm, runs), limit, alpha / len(bounds))
        results.append(
            BoundResult(
                id=bound.id,
                norm=norm,
                statistic=f"{statistic} {QUANTITIES[norm].words}",
                parameters=dict(value.parameters),
                terms={name: _scaled(term, times) for name, term in value.terms.items()},
                total=total,
                vacuous=limit >= trivial_bound(norm, experiment) or (application.failure or 0) >= 1,
                error=error,
                ratio=Decimal(f"{WIDE.divide(Decimal(float(error)), total) if float(error) else 0:.6g}"),
                verdict=verdict if proved else Verdict.UNKNOWN,
            )
        )
    order = [Verdict.REJECTED, Verdict.UNKNOWN, Verdict.CONSISTENT]
    return sorted(results, key=lambda result: (result.vacuous, order.index(result.verdict))), not_applicable


def _scaled(value: str, times: float) -> Decimal:
    return WIDE.multiply(WIDE.create_decimal(value), Decimal(str(times)))


def _judged(application: Application, errors: list[Span], limit: float, alpha: float) -> tuple[str, Span, Verdict]:
    """The name and the value of the statistic that is bounded, and the verdict. Only lower ends count against it."""
    lows, highs = [float(error.low) for error in errors], [float(error.high) for error in errors]
    if application.failure is not None:
        failure = min(application.failure, 1)
        rank = max(len(errors) - 1 - math.floor(failure * len(errors)), 0)
        quantile = Span(sorted(e.low for e in errors)[rank], sorted(e.high for e in errors)[rank])
        verdict = judge_share(sum(low > limit for low in lows), len(errors), failure, alpha)
        return f"{1 - failure:.15g}-quantile of the" if failure else "greatest", quantile, verdict
    p = application.moment
    verdict = judge_moment(lows, p, limit, alpha)
    if p == 1:
        return "mean", mean(errors), verdict
    return f"{p:g}-norm of the", Span(_norm(lows, p), _norm(highs, p)), verdict


def _norm(values: list[float], p: float) -> float:
    top = max(values)
    return top and top * float(np.mean((np.array(values) / top) ** p)) ** (1 / p)
