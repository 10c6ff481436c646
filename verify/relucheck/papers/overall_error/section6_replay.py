"""The paper's algorithm once more, in exact arithmetic and word for word, to hold the trainer against."""

from fractions import Fraction
from typing import Any

from relucheck.experiments import Experiment, Study
from relunet import Network

_STEP = Fraction(1, 2**200)


def trained_and_replayed(experiment: Experiment, *, confined: bool = True) -> dict[str, Any]:
    """The restart, step and parameters that the trainer selects, and those that the exact replay does.

    Unless `confined`, the replay also selects outside [-beta, beta], which the paper does not.
    """
    from relunet.training import Sample, train

    run, found = Study(experiment).run(), []
    algorithm, sample = run.algorithm, run.sample()

    def risk(theta: list[Fraction], batch: Sample) -> Fraction:
        network = Network.from_parameters(theta, algorithm.architecture, experiment.range)
        outputs = (Fraction(*network(map(Fraction, x))[0].as_numer_denom()) for x in batch.inputs.tolist())
        squares = [(z - Fraction(y)) ** 2 for z, y in zip(outputs, batch.labels.tolist(), strict=True)]
        return sum(squares, Fraction(0)) / len(squares)

    def slope(theta: list[Fraction], i: int, batch: Sample) -> Fraction:
        """Between kinks the risk is quadratic in each single parameter, so a central difference is exact."""
        up, down = (risk([*theta[:i], theta[i] + step, *theta[i + 1 :]], batch) for step in (_STEP, -_STEP))
        return (up - down) / (2 * _STEP)

    for k, start in enumerate(run.starts(range(algorithm.restarts)).tolist(), start=1):
        theta, batches = [*map(Fraction, start)], run.batches()
        for n in range(algorithm.steps + 1):
            if n > 0:
                batch, rate = sample if algorithm.batch == "full" else next(batches), Fraction(algorithm.rate(n))
                theta = [entry - rate * slope(theta, i, batch) for i, entry in enumerate(theta)]
            if algorithm.selectable(n) and (not confined or max(map(abs, theta)) <= experiment.cube):
                found.append((risk(theta, sample), n, k, theta))
    selected, (_, n, k, theta) = train(run).selected, min(found)
    trained = {"k": selected.restart + 1, "n": selected.step, "Theta": [*map(Fraction, selected.theta)]}
    return trained | {"k_exact": k, "n_exact": n, "Theta_exact": theta}
