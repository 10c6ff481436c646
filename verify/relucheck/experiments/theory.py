"""Which of the paper's bounds speak of an experiment, and how its certified errors compare with them."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, Literal

from pydantic import BaseModel

from relucheck import bounds
from relucheck.base.errors import InputError
from relucheck.experiments.reported_intervals import Span, SpanField, mean
from relucheck.experiments.runs import RunResult
from relucheck.experiments.settings import Experiment
from relucheck.experiments.statistics import judge_mean
from relucheck.kernel import Verdict

Norm = Literal["L1", "L2", "squared L2"]


class BoundResult(BaseModel, frozen=True):
    """A bound on the expected error, beside the mean certified error. `ratio` is the second over the first."""

    id: str
    norm: Norm
    terms: dict[str, Decimal]
    total: Decimal
    vacuous: bool
    error: SpanField
    ratio: Decimal
    verdict: Verdict

    def l1_term(self, name: str) -> Decimal:
        """What one term allows the L1 error to be."""
        return self.terms[name].sqrt() if self.norm == "squared L2" else self.terms[name]


def errors_in(norm: Norm, runs: Sequence[RunResult]) -> list[Span]:
    return [{"L1": run.l1_error, "L2": run.l2_error, "squared L2": run.decomposition.error}[norm] for run in runs]


def trivial_bound(norm: Norm, experiment: Experiment) -> float:
    u, v = experiment.range
    return float(v - u) ** (2 if norm == "squared L2" else 1)


def hold_against_bounds(
    experiment: Experiment, runs: Sequence[RunResult], *, proved: bool, alpha: float, times: float = 1
) -> tuple[list[BoundResult], dict[str, str]]:
    """The bounds that apply, those that can fail first, and why the others do not apply.

    Unless the target's range and Lipschitz constant are known to hold, every verdict is `unknown`. Each bound
    is multiplied by `times`.
    """

    def scaled(value: str) -> Decimal:
        return Decimal(value) * Decimal(str(times))

    results, not_applicable, candidates = [], {}, list(_candidates(experiment, runs))
    for name, norm, values, obstacle in candidates:
        id = f"overall-error/{name}"
        try:
            if obstacle:
                raise InputError(obstacle)
            value = bounds.evaluate(id, values)
        except InputError as error:
            not_applicable[id] = str(error)
            continue
        errors, total = errors_in(norm, runs), scaled(value.total)
        verdict = judge_mean([float(e.low) for e in errors], float(total), alpha / len(candidates))
        results.append(
            BoundResult(
                id=id,
                norm=norm,
                terms={name: scaled(term) for name, term in value.terms.items()},
                total=total,
                vacuous=value.vacuous if times == 1 else total >= trivial_bound(norm, experiment),
                error=mean(errors),
                ratio=Decimal(f"{Decimal(float(mean(errors))) / total:.6g}"),
                verdict=verdict if proved else Verdict.UNKNOWN,
            )
        )
    return sorted(results, key=lambda result: result.vacuous), not_applicable


def _parameters(e: Experiment) -> dict[str, Any]:
    """By the paper's names. With p = 1 every bound is on a plain expectation."""
    (a, b), (u, v) = e.domain, e.range
    return {"c": e.c, "K": e.restarts, "M": e.samples, "a": a, "b": b, "u": u, "v": v, "beta": e.cube, "p": 1}


def _candidates(e: Experiment, runs: Sequence[RunResult]) -> Iterator[tuple[str, Norm, dict[str, Any], str | None]]:
    """Each bound with its parameters, and what keeps it from applying besides its own numerical hypotheses."""
    l, shared = e.architecture, _parameters(e)
    sizes = {name: shared[name] for name in ("c", "K", "M")}
    general, sgd = {**shared, "l": l, "L": e.lipschitz}, e.optimizer == "sgd"

    unit = _unless(
        {
            "the domain and the range must be [0, 1]": e.domain == e.range == (Fraction(0), Fraction(1)),
            "beta must equal c": e.cube == e.c,
            "lipschitz must be at most c": e.lipschitz <= e.c,
        }
    )
    plain = sgd and e.batch == "full" and isinstance(e.learning_rate, float) and e.select_every == 1 and not e.noise
    descent = _unless(
        {"it is about full-batch descent at one step size, without noise, selecting at every step": plain}
    )
    yield "thm-1.1", "L1", {**sizes, "l": l}, unit or descent
    yield "cor-6.10" if sgd else "cor-6.8", "L1", {**sizes, "l": l}, unit

    shallow = _unless({"the architecture must be (1, ell, 1)": l[0] == 1 and len(l) == 3})
    for name in ("cor-6.4/first", "cor-6.5" if sgd else "cor-6.4/second"):
        yield name, "L2", {**shared, "ell": l[1], "L": e.lipschitz}, shallow
    for name in ("cor-6.7/first", "cor-6.9" if sgd else "cor-6.7/second"):
        yield name, "L2", general, None
    line = _unless({"it needs one input and a first hidden layer of at least 3 neurons": l[0] == 1 and l[1] > 2})
    yield "thm-6.2", "squared L2", {**general, "A": l[1] - 2}, line
    yield "thm-6.6", "squared L2", {**general, "A": max(6 ** l[0], min(2 ** (len(l) - 2), *l[1:-1], 10**9))}, None
    # The comparison network of (132) lies in [-c, c], so its error is at least the infimum in (131).
    yield "prop-6.1", "squared L2", {**shared, "l": l, "best": runs[0].decomposition.approximation.high}, None


def _unless(conditions: dict[str, bool]) -> str | None:
    return next((text for text, holds in conditions.items() if not holds), None)
