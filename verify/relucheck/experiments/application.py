"""A bound at the settings of an experiment."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

from relucheck.api.large_numbers import read
from relucheck.base.errors import InputError
from relucheck.bounds import Bound, Evaluation, Training
from relucheck.bounds.evaluation import number_at
from relucheck.bounds.parameters import Assignment, plainly_named
from relucheck.experiments.settings import Experiment
from relucheck.language.given import scope_of
from relucheck.language.printing import show
from relucheck.language.values import Entries, Misuse, Value, entries
from relunet import parameter_count

APPROXIMATION = "approximation"
"""The one name whose value is known only after training."""


class NotApplicable(InputError):
    """The settings do not meet a hypothesis. Any other `InputError` is a fault in how the bound was declared."""


@dataclass(frozen=True)
class Application:
    """What a bound says at one setting. `failure` is the probability with which it may fail, if it names one."""

    evaluation: Evaluation
    moment: float
    failure: float | None


def training_of(bound: Bound) -> Training:
    if bound.training is None:
        raise InputError(
            f"{bound.id} does not say what it bounds in a run. Declare it with training=Training(...), or name it with "
            f'its error and values, as in {{id = "{bound.id}", error = "L1", values = {{n = "samples"}}}}'
        )
    return bound.training


def applied(bound: Bound, experiment: Experiment, approximation: Fraction) -> Application:
    """Raises `NotApplicable`. `approximation` is at least the squared sup error of some network in [-c, c]^P."""
    training = training_of(bound)
    for hypothesis, holds in training.requires.items():
        if not _called(bound, holds, experiment):
            raise NotApplicable(hypothesis)
    scope = _names(experiment) | scope_of({APPROXIMATION: approximation})
    values: dict[str, Any] = {"l": experiment.architecture} if bound.architecture else {}
    for name, value in plainly_named(training.values).items():
        values[name] = _text(bound, name, _called(bound, value, experiment) if callable(value) else value, scope)
    setting = Assignment(bound, values)
    try:
        evaluation = bound.evaluate(values)
    except InputError as error:
        raise NotApplicable(str(error).removeprefix(f"{bound.id}: ")) from None
    moment = number_at(setting, "moment", str(training.moment))
    failure = None
    if training.probability is not None:
        failure = number_at(setting, "probability", f"1 - ({training.probability})")
    if moment <= 0 or (failure or 0) < 0:
        raise InputError(f"{bound.id}: a moment must be positive, and a probability at most 1")
    return Application(evaluation, moment, failure)


@lru_cache(maxsize=4)
def _names(e: Experiment) -> dict[str, Value]:
    """The numbers of an experiment. A schedule is a list."""
    numbers = {
        **{key: Entries(getattr(e, key)) for key in ("architecture", "domain", "range")},
        **{key: getattr(e, key) for key in ("lipschitz", "noise", "c", "restarts", "steps", "samples", "dimension")},
        "beta": e.cube,
        "parameters": parameter_count(e.architecture),
        "batch": _scheduled(e.samples if e.batch == "full" else e.batch),
        "learning_rate": _scheduled(e.learning_rate),
        "momentum": Fraction(str(e.momentum)),
    }
    return scope_of(numbers)


def _scheduled(value: float | tuple[float, ...]) -> Fraction | Entries:
    return Entries(Fraction(str(each)) for each in value) if isinstance(value, tuple) else Fraction(str(value))


def _text(bound: Bound, name: str, value: Any, scope: dict[str, Value]) -> str:
    written = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    try:
        return ",".join(map(show, entries(read(name, written, scope))))
    except (InputError, Misuse) as error:
        raise InputError(f"{bound.id}: {error}\nA value may name {', '.join(scope)}") from None


def _called(bound: Bound, function: Callable[[Experiment], Any], experiment: Experiment) -> Any:
    try:
        return function(experiment)
    except Exception as error:
        raise InputError(f"{bound.id}: one of its functions raised {type(error).__name__}: {error}") from error
