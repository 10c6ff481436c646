"""Classification under a noise condition: test distributions, exact risk minimisation, level sets and lower bounds.

docs/classification.md describes these names. torch is loaded only when it is used.
"""

from relucheck.api.level_sets import level_set
from relucheck.papers.classification.learning.assouad import Hypercube
from relucheck.papers.classification.learning.compositions import prove_composition
from relucheck.papers.classification.learning.distributions import Distribution, boundary_of_smoothness
from relucheck.papers.classification.learning.enumeration import class_sets
from relucheck.papers.classification.learning.erm import Minimiser, Polylines, errors_of
from relucheck.papers.classification.learning.illustration import surrogate_classifier, surrogate_plots
from relucheck.papers.classification.learning.laws import minimiser_law
from relucheck.papers.classification.learning.rates import RateStudy
from relucheck.papers.classification.learning.sets import distances, set_plot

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
