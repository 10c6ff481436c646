"""Times the trainer beside torch.func.vmap and JAX on one core, and prints the tables of docs/training.md.

All three get the same starting points, samples and step sizes, and must select the same empirical risk. The peers'
compilation and random numbers are left out of their times, and they only keep the least risk, not its network.

    python benchmarks/training.py [steps] [command] [memory]
"""

import os
import time
from collections.abc import Callable
from functools import reduce
from itertools import islice, pairwise
from operator import or_

import numpy as np
import torch

from relunet.training import Algorithm, Problem, Run, blocks, train_block

SHAPES = [
    ((1, 16, 1), 64),
    ((2, 16, 16, 1), 64),
    ((4, 32, 32, 32, 1), 128),
    ((1, 4, 1), 256),
    ((3, 8, 8, 8, 8, 1), 32),
    ((8, 64, 64, 1), 128),
]
"""Architecture and batch size."""
RESTARTS = 1024
STEPS = 20
ROUNDS = 2


def tent(x):
    return 2 * np.abs(x - 0.5).mean(axis=1)


def setups(architecture, batch) -> dict[str, Run]:
    """With small weights and a wide clip no restart is ever dead, so none of the work can be skipped."""
    d, shared = architecture[0], dict(architecture=architecture, restarts=RESTARTS, steps=STEPS, samples=batch)
    wide, small = Problem(target=tent, dimension=d, range=(-50, 50)), dict(c=0.2, beta=2, learning_rate=0.01)
    return {
        "full batch": Run(wide, Algorithm(**shared, **small)),
        "mini-batch": Run(wide, Algorithm(**shared, **small, batch=batch, select_every=10)),
        "Theorem 1.1": Run(Problem(target=tent, dimension=d), Algorithm(**shared, c=2, beta=2, learning_rate=0.001)),
    }


def ours(run: Run) -> Callable[[], float]:
    return lambda: reduce(or_, (train_block(run, block) for block in blocks(run, "cpu"))).selected.score


def peer_inputs(run: Run, array):
    """The starting layers, the sample and the mini-batches, as float32 arrays of a peer."""
    algorithm, starts, layers = run.algorithm, run.starts(range(run.algorithm.restarts)), []
    for columns, rows in pairwise(algorithm.architecture):
        weights, biases, starts = np.split(starts, [rows * columns, rows * (columns + 1)], axis=1)
        layers += [weights.reshape(-1, rows, columns), biases]
    batches = [] if algorithm.batch == "full" else islice(run.batches(), algorithm.steps)
    layers, sample, *batches = [
        [array(np.ascontiguousarray(part, dtype=np.float32)) for part in group]
        for group in (layers, *((x.T, y) for x, y in (run.sample(), *batches)))
    ]
    return layers, sample, batches


def peer_risk(run: Run, relu):
    def risk(layers, x, y):
        for weights, biases in zip(layers[:-2:2], layers[1:-2:2], strict=True):
            x = relu(weights @ x + biases[:, None])
        return (((layers[-2] @ x + layers[-1][:, None])[0].clip(*run.problem.range) - y) ** 2).mean()

    return risk


def peer_loop(run: Run, inputs, full_step, mini_step, score, least) -> float:
    (layers, sample, batches), algorithm = inputs, run.algorithm
    for step in range(algorithm.steps):
        if not batches:
            layers, least = full_step(layers, least, *sample)
            continue
        if algorithm.selectable(step):
            least = score(layers, least, *sample)
        layers = mini_step(layers, *batches[step])
    return float(score(layers, least, *sample))


def with_vmap(run: Run) -> Callable[[], float]:
    from torch.func import grad_and_value, vmap

    risk, inputs, rate = peer_risk(run, torch.relu), peer_inputs(run, torch.from_numpy), run.algorithm.rate(1)
    risks, gradients = (vmap(f, in_dims=(0, None, None)) for f in (risk, grad_and_value(risk)))

    def admit(layers, least, values):
        size = reduce(torch.maximum, (part.flatten(1).abs().amax(1) for part in layers))
        return least.minimum(values.where(size <= run.algorithm.beta, torch.inf).min())

    def step(layers, x, y):
        slopes, values = gradients(layers, x, y)
        return [part.sub(slope, alpha=rate) for part, slope in zip(layers, slopes, strict=True)], values

    def full_step(layers, least, x, y):
        moved, values = step(layers, x, y)
        return moved, admit(layers, least, values)

    def score(layers, least, x, y):
        return admit(layers, least, risks(layers, x, y))

    return lambda: peer_loop(run, inputs, full_step, lambda *given: step(*given)[0], score, torch.tensor(torch.inf))


def with_jax(run: Run) -> Callable[[], float]:
    import jax
    import jax.numpy as jnp

    risk, inputs, rate = peer_risk(run, jax.nn.relu), peer_inputs(run, jnp.asarray), run.algorithm.rate(1)
    risks, gradients = (jax.vmap(f, in_axes=(0, None, None)) for f in (risk, jax.value_and_grad(risk)))

    def admit(layers, least, values):
        size = reduce(jnp.maximum, (abs(part.reshape(len(part), -1)).max(1) for part in layers))
        return jnp.minimum(least, jnp.where(size <= run.algorithm.beta, values, jnp.inf).min())

    def step(layers, x, y):
        values, slopes = gradients(layers, x, y)
        return [part - rate * slope for part, slope in zip(layers, slopes, strict=True)], values

    @jax.jit
    def full_step(layers, least, x, y):
        moved, values = step(layers, x, y)
        return moved, admit(layers, least, values)

    mini_step = jax.jit(lambda *given: step(*given)[0])
    score = jax.jit(lambda layers, least, x, y: admit(layers, least, risks(layers, x, y)))

    def loop():
        return peer_loop(run, inputs, full_step, mini_step, score, jnp.float32(jnp.inf))

    loop()
    return loop


def steps_table() -> None:
    print("| Architecture, batch | Set-up | relucheck | vmap | JAX | vmap / relucheck | JAX / relucheck |")
    print("|---|---|---|---|---|---|---|")
    for architecture, batch in SHAPES:
        for name, run in setups(architecture, batch).items():
            contenders = [prepare(run) for prepare in (ours, with_vmap, with_jax)]
            seconds, risks = np.empty((ROUNDS, 3)), np.empty((ROUNDS, 3))
            for place in np.ndindex(seconds.shape):
                began = time.process_time()
                risks[place] = contenders[place[1]]()
                seconds[place] = time.process_time() - began
            np.testing.assert_allclose(risks, risks[0, 0], rtol=1e-2, err_msg="the contenders did different work")
            own, vmap, jax = seconds.min(axis=0) * 1e6 / (RESTARTS * STEPS)
            print(
                f"| {architecture}, {batch} | {name} | {own:.2f} | {vmap:.2f} | {jax:.2f} "
                f"| {vmap / own:.1f} | {jax / own:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    torch.set_num_threads(1)
    steps_table()
