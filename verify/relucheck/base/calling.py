"""Calling users' functions, which name only the arguments that they need."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

T = TypeVar("T")


def call_with(function: Callable[..., T], available: Mapping[str, Any]) -> T:
    """Call a function with those of the values that it names."""
    parameters = inspect.signature(function).parameters
    takes_all = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())
    return function(**{name: value for name, value in available.items() if takes_all or name in parameters})
