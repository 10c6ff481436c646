"""Checks the stated range and Lipschitz constant against the target: without them the bounds say nothing."""

from fractions import Fraction

import numpy as np

from relucheck.api.formula import Formula, enclose
from relucheck.api.proving import prove
from relucheck.base.errors import InputError
from relucheck.experiments.affine import Floats
from relucheck.experiments.settings import Experiment
from relucheck.kernel import Verdict

_WORK = 10**6
_HUNT_NUMBERS = 2**17


def check_target(experiment: Experiment) -> dict[str, Verdict]:
    """The kernel's verdicts on `range` and `lipschitz`. Raises `InputError`, with the evidence, if one is false."""
    try:
        target = Formula(experiment.target)
        target.expression(experiment.dimension)
    except InputError as error:
        raise InputError(f"target: {error}") from None
    points = _scatter(experiment)
    _hunt_outlier(experiment, target, points)
    _hunt_slope(experiment, target, points)
    return {"range": _range(experiment, target), "lipschitz": _lipschitz(experiment, target)}


def _range(experiment: Experiment, target: Formula, point: list[Fraction] | None = None) -> Verdict:
    """At one point, or on the whole cube."""
    u, v = experiment.range
    where, given = ("", {"x": point}) if point else (f"x in {experiment.box} => ", {})
    result = prove(f"{where}{u} <= f(x) <= {v}", {"f": target, **given}, timeout=None, work=_WORK)
    at = _text(point or (result.witness or {}).get("x", []))
    if result.verdict is Verdict.ERROR:
        raise InputError(f"target: at x = {at}, {result.detail}")
    if result.verdict is Verdict.REFUTED:
        raise InputError(f"range = [{u}, {v}]: the target leaves it at x = {at}")
    return result.verdict


def _lipschitz(experiment: Experiment, target: Formula) -> Verdict:
    L = experiment.lipschitz
    result = prove(f"lipschitz(f(x) for x in {experiment.box}) <= {L}", {"f": target}, timeout=None, work=_WORK)
    if result.verdict is Verdict.REFUTED:
        least = enclose(f"lipschitz(f(x) for x in {experiment.box})", {"f": target}).low
        raise InputError(f"lipschitz = {L}: the target's constant for the 1-norm is at least {float(least):.12g}")
    if result.verdict is Verdict.ERROR:
        raise InputError(f"target: {result.detail}")
    return result.verdict


def _hunt_outlier(experiment: Experiment, target: Formula, points: Floats) -> None:
    """Floats find the suspect, and the kernel judges it."""
    (u, v), values = map(float, experiment.range), target.evaluate(points)
    worst = _exact(experiment, points[np.nan_to_num(np.maximum(u - values, values - v), nan=np.inf).argmax()])
    _range(experiment, target, worst)
    if not np.isfinite(values).all():
        raise InputError(f"target: it overflows in floating point at x = {_text(worst)}")


def _hunt_slope(experiment: Experiment, target: Formula, points: Floats) -> None:
    """The constant for the 1-norm is the greatest slope along an axis, so the hunt moves along axes."""
    L, (a, b), random = experiment.lipschitz, map(float, experiment.domain), np.random.default_rng(0)
    rows, others = np.arange(len(points)), points.copy()
    steps = random.choice([-1, 1], len(rows)) * (b - a) * 0.5 ** random.integers(1, 20, len(rows))
    others[rows, rows % experiment.dimension] += steps
    others = others.clip(a, b)
    distances = abs(others - points).sum(axis=1)
    steepest = (abs(target.evaluate(others) - target.evaluate(points)) / np.where(distances, distances, 1)).argmax()
    x, y = _exact(experiment, points[steepest]), _exact(experiment, others[steepest])
    if x != y and (slope := enclose("abs(f(x) - f(y))/norm1(x - y)", {"f": target, "x": x, "y": y}).low) > L:
        raise InputError(
            f"lipschitz = {L}: the target has slope {float(slope):.12g} between x = {_text(x)} and x = {_text(y)}"
        )


def _scatter(experiment: Experiment) -> Floats:
    """Points with short coordinates, many of them on faces, edges and axes, where a target tends to be extreme."""
    (a, b), d, random = map(float, experiment.domain), experiment.dimension, np.random.default_rng(0)
    shape = (max(16, _HUNT_NUMBERS // (d + 7)), d)
    inside, special = random.integers(0, 2**16, shape) / 2**16, random.choice([0, 0.5, 1], (shape[0], 2))
    rounded = np.where(random.random(shape) < 0.5, special[:, :1], special[:, 1:])
    return a + (b - a) * np.where(random.random(shape) < random.uniform(-1, 2, (shape[0], 1)), rounded, inside)


def _exact(experiment: Experiment, point: Floats) -> list[Fraction]:
    a, b = experiment.domain
    return [min(max(Fraction(repr(x)), a), b) for x in point.tolist()]


def _text(point: list[Fraction] | list[str]) -> str:
    entries = [str(x) if len(str(x)) < 12 else f"{float(Fraction(x)):.12g}" for x in point]
    return f"({', '.join(entries[:20])}{', ...' * (len(entries) > 20)})"
