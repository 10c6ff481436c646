"""Networks from the literature, each built as its source defines it."""

from relunet.constructions.approximants import (
    approximant,
    epsilon_approximant,
    halving_architecture,
    interpolant,
    interpolation,
    midpoint_grid,
)
from relunet.constructions.representations import constant, generic, maximum, maximum_convolution, norm1

__all__ = [
    "approximant",
    "constant",
    "epsilon_approximant",
    "generic",
    "halving_architecture",
    "interpolant",
    "interpolation",
    "maximum",
    "maximum_convolution",
    "midpoint_grid",
    "norm1",
]
