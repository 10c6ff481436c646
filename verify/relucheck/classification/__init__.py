"""Classification under a noise condition: test distributions, exact risk minimisation, level sets and lower bounds.

docs/classification.md describes these names. numba and torch are loaded only when they are used.
"""

from relucheck.classification.assouad import Hypercube
from relucheck.classification.compositions import prove_composition
from relucheck.classification.distributions import Distribution, boundary_of_smoothness
from relucheck.classification.enumeration import class_sets
from relucheck.classification.erm import Minimiser, Polylines, errors_of
from relucheck.classification.illustration import surrogate_classifier, surrogate_plots
from relucheck.classification.laws import minimiser_law
from relucheck.classification.rates import RateStudy
from relucheck.classification.sets import distances, level_set, set_plot

__all__ = [
    "Distribution",
    "Hypercube",
    "Minimiser",
    "Polylines",
    "RateStudy",
    "boundary_of_smoothness",
    "class_sets",
    "distances",
    "errors_of",
    "level_set",
    "minimiser_law",
    "prove_composition",
    "set_plot",
    "surrogate_classifier",
    "surrogate_plots",
]
