"""The cases that a claim is checked at, and how they are described."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import groupby, islice, product
from math import prod
from typing import Any, TypeVar

from relucheck.claims.model import Case, Cases
from relucheck.errors import InputError

T = TypeVar("T")

MAX_CASES = 100_000


def listed(over: Cases) -> list[Case]:
    """The cases, the smallest first where their parameters are numbers."""
    if isinstance(over, Mapping):
        for name, values in over.items():
            if isinstance(values, str) or not isinstance(values, Iterable):
                raise InputError(f"the values of {name} must be a list or a range, got {values!r:.60}")
        columns = [list(islice(values, MAX_CASES + 1)) for values in over.values()]
        names = list(over)
        over = (dict(zip(names, values, strict=True)) for values in product(*columns))
    cases = list(islice(over, MAX_CASES + 1))
    if not 1 <= len(cases) <= MAX_CASES or not all(isinstance(case, Mapping) and case for case in cases):
        raise InputError(f"a claim runs over 1 to {MAX_CASES:,} cases, such as over={{'d': range(2, 65)}}")
    if all(isinstance(value, int | Fraction) for case in cases for value in case.values()):
        cases.sort(key=lambda case: (sum(map(abs, case.values())), *case.values()))
    return cases


def call_with(function: Callable[..., T], available: Mapping[str, Any]) -> T:
    """Call a function with those of the values that it names."""
    parameters = inspect.signature(function).parameters
    takes_all = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())
    return function(**{name: value for name, value in available.items() if takes_all or name in parameters})


def text_of(value: Any) -> str:
    """A parameter's value, in the same words on every run."""
    if isinstance(value, list | tuple):
        return f"({', '.join(map(text_of, value))})"
    if inspect.isroutine(value) or type(value).__repr__ is object.__repr__:
        return getattr(value, "__name__", type(value).__name__)
    return str(value)


def label(case: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {text_of(value)}" for name, value in case.items())


def described(cases: Sequence[Case]) -> list[str]:
    """The cases in few lines: one for each parameter if all combinations occur, and otherwise one for each case."""
    columns: dict[str, dict[str, Any]] = {}
    for case in cases:
        for name, value in case.items():
            columns.setdefault(name, {})[text_of(value)] = value
    labels = list(dict.fromkeys(map(label, cases)))
    if prod(map(len, columns.values())) != len(labels) or any(len(case) != len(columns) for case in cases):
        return labels
    return [f"{name} = {_values(column)}" for name, column in columns.items()]


def _values(column: dict[str, Any]) -> str:
    if not all(type(value) is int for value in column.values()):
        return "; ".join(column)
    runs = ([n for _, n in run] for _, run in groupby(enumerate(sorted(column.values())), lambda p: p[1] - p[0]))
    return ", ".join(f"{run[0]}..{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)
