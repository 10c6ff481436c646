"""Times the trainer beside torch.func.vmap and JAX on one core, and prints the tables of docs/training.md.

All three get the same starting points, samples and step sizes, and must select the same empirical risk. The peers'
compilation and random numbers are left out of their times, and they only keep the least risk, not its network.

    python benchmarks/training.py [steps] [long] [command] [memory]
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from itertools import islice, pairwise
from operator import or_
from pathlib import Path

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
SHORT, LONG = (1024, 20), (4096, 400)
"""Restarts and steps."""


def tent(x):
    return 2 * np.abs(x - 0.5).mean(axis=1)


def setups(architecture, batch, size=SHORT) -> dict[str, Run]:
    """With small weights and a wide clip no restart is ever dead, so none of the work can be skipped."""
    d, shared = architecture[0], {"architecture": architecture, "restarts": size[0], "steps": size[1], "samples": batch}
    wide, small = Problem(target=tent, dimension=d, range=(-50, 50)), {"c": 0.2, "beta": 2, "learning_rate": 0.01}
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

    def loop(run=run):
        return peer_loop(run, inputs, full_step, mini_step, score, jnp.float32(jnp.inf))

    loop(replace(run, algorithm=replace(run.algorithm, steps=1)))
    return loop


def row(*cells) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*columns) -> None:
    print()
    row(*columns)
    print("|---" * len(columns) + "|")


def timed(contender) -> tuple[float, float]:
    """The least CPU time of at least two calls, repeated for a second, and the risk that they select."""
    seconds = []
    while len(seconds) < 2 or sum(seconds) < 1:
        began, risk = time.process_time(), contender()
        seconds.append(time.process_time() - began)
    return min(seconds), risk


def steps_table(shapes=SHAPES, size=SHORT) -> None:
    """Microseconds for one step of one restart."""
    heading("Architecture, batch", "Set-up", "relucheck", "vmap", "JAX", "vmap / relucheck", "JAX / relucheck")
    for architecture, batch in shapes:
        for name, run in setups(architecture, batch, size).items():
            seconds, risks = zip(*(timed(prepare(run)) for prepare in (ours, with_vmap, with_jax)), strict=True)
            np.testing.assert_allclose(risks, risks[0], rtol=1e-2, err_msg="the contenders did different work")
            own, *peers = times = np.array(seconds) * 1e6 / np.prod(size)
            row(f"{architecture}, {batch}", name, *(f"{t:.2f}" for t in times), *(f"{t / own:.1f}" for t in peers))


def process(*arguments) -> tuple[float, str]:
    """The CPU seconds and the output of a Python process."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, done.stdout


def command(run: Run, *launcher) -> tuple[float, str]:
    keys = ("architecture", "c", "beta", "restarts", "steps", "samples", "batch", "learning_rate", "select_every")
    settings = {key: getattr(run.algorithm, key) for key in keys}
    settings |= {"target": "2*mean(abs(x - 1/2))", "lipschitz": 2, "range": run.problem.range}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "e.toml").write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items()))
        return process(*launcher, "train", f"{folder}/e.toml", "--out", folder, "--json", "--device", "cpu")


def command_table() -> None:
    """CPU seconds of whole processes. The vmap script only trains: it certifies nothing and writes no report."""
    heading("Architecture, batch", "Set-up", "relucheck train", "vmap script", "Ratio")
    for shape in SHAPES[:2]:
        for name, run in setups(*shape, LONG).items():
            script = f"from training import *; print(with_vmap(setups(*{shape}, LONG)[{name!r}])())"
            own, results = command(run, "-m", "relucheck")
            vmap, risk = process("-c", f"import sys; sys.path.insert(0, {str(Path(__file__).parent)!r}); {script}")
            np.testing.assert_allclose(json.loads(results)["runs"][0]["empirical_risk"], float(risk), rtol=1e-2)
            row("{}, {}".format(*shape), name, f"{own:.1f}", f"{vmap:.1f}", f"{vmap / own:.1f}")


def memory_table() -> None:
    heading("Restarts of (1, 16, 1), 20 steps", "CPU seconds", "Peak memory, MB")
    report = "import atexit; atexit.register(lambda: print(open('/proc/self/status').read().split('VmHWM:')[1]))"
    for restarts in (10**4, 10**5, 10**6):
        run = setups(*SHAPES[0], (restarts, 20))["Theorem 1.1"]
        seconds, output = command(run, "-c", f"{report}; from relucheck.cli import main; main()")
        row(f"{restarts:,}", f"{seconds:.1f}", round(int(output.splitlines()[1].split()[0]) * 1024 / 10**6))


TABLES = {
    "steps": steps_table,
    "long": lambda: steps_table([SHAPES[0], SHAPES[3]], (1024, 300)),
    "command": command_table,
    "memory": memory_table,
}

if __name__ == "__main__":
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    torch.set_num_threads(1)
    for table in sys.argv[1:] or TABLES:
        TABLES[table]()
