"""ReLU networks with exact weights, their calculus, and constructions from the literature.

Each name is imported on first use, so that `relunet.training` does not load the exact arithmetic.
"""

from typing import TYPE_CHECKING

from relunet.lazy import on_first_use

if TYPE_CHECKING:
    from relunet.calculus import affine as affine
    from relunet.calculus import compose as compose
    from relunet.calculus import copies as copies
    from relunet.calculus import embed as embed
    from relunet.calculus import identity as identity
    from relunet.calculus import parallel as parallel
    from relunet.calculus import scale_and_shift as scale_and_shift
    from relunet.calculus import summation as summation
    from relunet.combinators import deepen as deepen
    from relunet.combinators import fan as fan
    from relunet.combinators import scale as scale
    from relunet.combinators import stack as stack
    from relunet.combinators import tunnel as tunnel
    from relunet.constructions.approximants import approximant as approximant
    from relunet.constructions.approximants import epsilon_approximant as epsilon_approximant
    from relunet.constructions.approximants import halving_architecture as halving_architecture
    from relunet.constructions.approximants import interpolant as interpolant
    from relunet.constructions.approximants import interpolation as interpolation
    from relunet.constructions.approximants import midpoint_grid as midpoint_grid
    from relunet.constructions.classifiers import Fragment as Fragment
    from relunet.constructions.classifiers import classifier as classifier
    from relunet.constructions.classifiers import polyline_classifier as polyline_classifier
    from relunet.constructions.classifiers import ramp_classifier as ramp_classifier
    from relunet.constructions.classifiers import shrunken as shrunken
    from relunet.constructions.elementary import clipping as clipping
    from relunet.constructions.elementary import minimum as minimum
    from relunet.constructions.elementary import sawtooth as sawtooth
    from relunet.constructions.elementary import trapezoid as trapezoid
    from relunet.constructions.representations import constant as constant
    from relunet.constructions.representations import generic as generic
    from relunet.constructions.representations import maximum as maximum
    from relunet.constructions.representations import maximum_convolution as maximum_convolution
    from relunet.constructions.representations import norm1 as norm1
    from relunet.constructions.schmidt_hieber import Component as Component
    from relunet.constructions.schmidt_hieber import composition_network as composition_network
    from relunet.constructions.schmidt_hieber import hats as hats
    from relunet.constructions.schmidt_hieber import holder_network as holder_network
    from relunet.constructions.schmidt_hieber import holder_radius as holder_radius
    from relunet.constructions.schmidt_hieber import holder_sizes as holder_sizes
    from relunet.constructions.schmidt_hieber import monomial_powers as monomial_powers
    from relunet.constructions.schmidt_hieber import monomials as monomials
    from relunet.constructions.schmidt_hieber import mult as mult
    from relunet.constructions.schmidt_hieber import mult_tree as mult_tree
    from relunet.constructions.schmidt_hieber import parabola as parabola
    from relunet.constructions.schmidt_hieber import stage_networks as stage_networks
    from relunet.constructions.schmidt_hieber import taylor_network as taylor_network
    from relunet.constructions.yarotsky import cosine as cosine
    from relunet.constructions.yarotsky import exponential as exponential
    from relunet.constructions.yarotsky import polynomial as polynomial
    from relunet.constructions.yarotsky import power as power
    from relunet.constructions.yarotsky import product as product
    from relunet.constructions.yarotsky import sine as sine
    from relunet.constructions.yarotsky import squaring as squaring
    from relunet.errors import FormatError as FormatError
    from relunet.errors import NetworkError as NetworkError
    from relunet.errors import RoundingWarning as RoundingWarning
    from relunet.errors import ShapeError as ShapeError
    from relunet.formats import from_json as from_json
    from relunet.formats import load as load
    from relunet.formats import save as save
    from relunet.formats import to_json as to_json
    from relunet.formats.export import to_onnx as to_onnx
    from relunet.formats.export import to_torch as to_torch
    from relunet.formats.nnet import from_nnet as from_nnet
    from relunet.formats.onnx_reader import from_onnx as from_onnx
    from relunet.formats.torch_reader import from_torch as from_torch
    from relunet.layer import Layer as Layer
    from relunet.network import Network as Network
    from relunet.network import add as add
    from relunet.network import parameter_count as parameter_count
    from relunet.numbers import ceil_log2 as ceil_log2
    from relunet.numbers import exact as exact
    from relunet.numbers import floor_root as floor_root

_NAMES = {
    "calculus": "affine compose copies embed identity parallel scale_and_shift summation",
    "combinators": "deepen fan scale stack tunnel",
    "constructions.approximants": "approximant epsilon_approximant halving_architecture interpolant interpolation "
    "midpoint_grid",
    "constructions.elementary": "clipping minimum sawtooth trapezoid",
    "constructions.representations": "constant generic maximum maximum_convolution norm1",
    "constructions.yarotsky": "cosine exponential polynomial power product sine squaring",
    "errors": "FormatError NetworkError RoundingWarning ShapeError",
    "formats": "from_json load save to_json",
    "layer": "Layer",
    "network": "Network add parameter_count",
    "numbers": "ceil_log2 exact floor_root",
    "formats.export": "to_onnx to_torch",
    "formats.onnx_reader": "from_onnx",
    "formats.torch_reader": "from_torch",
    "formats.nnet": "from_nnet",
    "constructions.schmidt_hieber": "Component composition_network hats holder_network holder_radius holder_sizes "
    "monomial_powers monomials mult mult_tree parabola stage_networks taylor_network",
    "constructions.classifiers": "Fragment classifier polyline_classifier ramp_classifier shrunken",
}

if not TYPE_CHECKING:
    __getattr__, __dir__, __all__ = on_first_use(__name__, _NAMES)
