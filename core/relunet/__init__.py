"""ReLU networks with exact weights, their calculus, and constructions from the literature."""

from relunet.calculus import affine, compose, copies, embed, identity, parallel, scale_and_shift, summation
from relunet.constructions.approximants import (
    approximant,
    epsilon_approximant,
    halving_architecture,
    interpolant,
    interpolation,
    midpoint_grid,
)
from relunet.constructions.representations import constant, generic, maximum, maximum_convolution, norm1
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
