"""A good network of an experiment's architecture, with weights in [-c, c], found without training."""

from contextlib import suppress

import numpy as np

import relunet
from relucheck.api.formula import Formula
from relucheck.experiments.affine import Floats
from relucheck.experiments.settings import Experiment
from relunet import Network

_POINTS, _MOST_NEURONS = 2048, 48


def comparison_network(experiment: Experiment) -> Network:
    """The nearer it is to the target, the less room (132) leaves. Any network in the cube would be sound."""
    l, c, (a, b) = experiment.architecture, experiment.c, map(float, experiment.domain)
    x = np.random.default_rng(0).uniform(a, b, (_POINTS, l[0]))
    y = Formula(experiment.target).evaluate(x)
    candidates = [relunet.constant(min(max(relunet.exact((y.min() + y.max()) / 2), -c), c), l)]
    with suppress(relunet.ShapeError):  # A later layer of one neuron cannot pass a value on.
        candidates.append(relunet.embed(_least_squares(x, y, min(l[1], _MOST_NEURONS) * (len(l) > 2), float(c)), l))
    fitting = (network.clipped(*experiment.range) for network in candidates if network.max_weight <= c)
    return min(fitting, key=lambda network: abs(network.evaluate(x)[:, 0] - y).max())


def _least_squares(x: Floats, y: Floats, neurons: int, c: float) -> Network:
    """A fit with at most one hidden layer, whose kinks are fixed: evenly on a line, and at random elsewhere."""
    (size, d), layers, features, c = x.shape, [], x, c * (1 - 2**-20)
    if neurons:
        weights = np.random.default_rng(0).choice([-1.0, 1.0], (neurons, d)) if d > 1 else np.ones((neurons, 1))
        kinks = [np.quantile(x @ w, i / neurons) for i, w in enumerate(weights)]
        scale = c / max(1, *map(abs, kinks))
        layers = [(scale * weights).ravel(), -scale * np.array(kinks)]
        features = (scale * (x @ weights.T - kinks)).clip(0)
    u, s, vt = np.linalg.svd(np.column_stack([features, np.ones(size)]), full_matrices=False)
    fits = (vt.T @ (s / (s**2 + ridge) * (u.T @ y)) for ridge in 2.0 ** np.arange(-40, 100))
    outer = next((fit for fit in fits if abs(fit).max() <= c), np.zeros(vt.shape[1]))
    theta = np.concatenate([*layers, outer]).astype(np.float32)
    return Network.from_parameters(relunet.exact(theta), (d, neurons, 1) if neurons else (d, 1))
