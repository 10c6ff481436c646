"""The paper's algorithm as a plain loop over restarts, with autograd, sharing no arithmetic with the trainer."""

from itertools import islice, pairwise

import numpy as np
import torch

from relunet.training import Algorithm, Problem, Run


def bump(x):
    return 0.5 + 0.4 * np.sin(3 * x.sum(axis=1))


def make_run(architecture, *, seed=0, noise=0.0, domain=(0, 1), clip=(0, 1), reference=None, **changes):
    settings = {
        "c": 1.0,
        "beta": 1.0,
        "restarts": 12,
        "steps": 6,
        "samples": 20,
        "learning_rate": 0.1,
        "dtype": "float64",
    } | changes
    problem = Problem(target=bump, dimension=architecture[0], noise=noise, domain=domain, range=clip)
    return Run(problem, Algorithm(architecture=architecture, **settings), seed=seed, reference=reference)


def risk(run, theta, sample):
    x, offset, layers = torch.from_numpy(sample.inputs), 0, list(pairwise(run.algorithm.architecture))
    for depth, (n, m) in enumerate(layers, start=1):
        x = x @ theta[offset : offset + m * n].view(m, n).T + theta[offset + m * n : offset + m * n + m]
        x = x.relu() if depth < len(layers) else x.clamp(*run.problem.range)
        offset += m * n + m
    return (x[:, 0] - torch.from_numpy(sample.labels)).square().mean()


def gradient(run, theta, sample):
    theta = theta.detach().requires_grad_()
    return torch.autograd.grad(risk(run, theta, sample), theta)[0]


def admissible_iterates(run, selectable):
    """(risk, n, k, theta) for each iterate that may be selected."""
    algorithm, sample, found = run.algorithm, run.sample(), []
    steps, mu = algorithm.steps, algorithm.momentum
    batches = [sample] * steps if algorithm.batch == "full" else list(islice(run.batches(), steps))
    rates = np.broadcast_to(algorithm.learning_rate, steps)
    for k, theta in enumerate(torch.from_numpy(run.starts(range(algorithm.restarts)))):
        first = second = 0
        for n in range(steps + 1):
            if n > 0:
                direction = slope = gradient(run, theta, batches[n - 1])
                if algorithm.optimizer == "momentum":
                    direction = first = mu * first + slope
                if algorithm.optimizer == "adam":
                    first, second = mu * first + (1 - mu) * slope, 0.999 * second + 0.001 * slope**2
                    direction = first / (1 - mu**n) / ((second / (1 - 0.999**n)).sqrt() + 1e-8)
                theta = theta - rates[n - 1] * direction
            if n in selectable and theta.abs().max() <= algorithm.beta:
                found.append((float(risk(run, theta, sample)), n, k, theta.tolist()))
    return found
