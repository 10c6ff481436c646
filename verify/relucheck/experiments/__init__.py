"""Training runs with certified errors, and rates of any random quantity. docs/training.md describes these names."""

from relucheck.experiments.api import train
from relucheck.experiments.rates import Measured, measure
from relucheck.experiments.settings import Experiment
from relucheck.experiments.studies import Study

__all__ = ["Experiment", "Measured", "Study", "measure", "train"]
