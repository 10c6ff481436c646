"""Bounds: each is written once, and then evaluated, inverted, proved and typeset."""

from relucheck.bounds.bound import Bound
from relucheck.bounds.evaluation import Evaluation
from relucheck.bounds.lookup import catalogue, evaluate, find, plan
from relucheck.bounds.model import Instance
from relucheck.bounds.planning import Choice, Plan
from relucheck.bounds.training import Training

__all__ = ["Bound", "Choice", "Evaluation", "Instance", "Plan", "Training", "catalogue", "evaluate", "find", "plan"]
