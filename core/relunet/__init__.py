"""ReLU networks with exact weights, their calculus, and constructions from the literature.

Each name is imported on first use, so that `relunet.training` does not load the exact arithmetic.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from relunet.calculus import affine, compose, copies, embed, identity, parallel, scale_and_shift, summation
    from relunet.constructions import (
        approximant,
        constant,
        epsilon_approximant,
        generic,
        halving_architecture,
        interpolant,
        interpolation,
        maximum,
        maximum_convolution,
        midpoint_grid,
        norm1,
    )
    from relunet.errors import FormatError, NetworkError, ShapeError
    from relunet.formats import from_json, load, save, to_json
    from relunet.layer import Layer
    from relunet.network import Network, parameter_count
    from relunet.numbers import exact

__all__ = [
    "FormatError",
    "Layer",
    "Network",
    "NetworkError",
    "ShapeError",
    "affine",
    "approximant",
    "compose",
    "constant",
    "copies",
    "embed",
    "epsilon_approximant",
    "exact",
    "from_json",
    "generic",
    "halving_architecture",
    "identity",
    "interpolant",
    "interpolation",
    "load",
    "maximum",
    "maximum_convolution",
    "midpoint_grid",
    "norm1",
    "parallel",
    "parameter_count",
    "save",
    "scale_and_shift",
    "summation",
    "to_json",
]

_MODULES = ("errors", "network", "numbers", "calculus", "formats", "constructions")


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'relunet' has no attribute {name!r}")
    modules = (import_module(f"relunet.{module}") for module in _MODULES)
    globals()[name] = next(getattr(module, name) for module in modules if hasattr(module, name))
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
