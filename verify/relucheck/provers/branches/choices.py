"""The search's guesses in floating point: how to weigh the rows of a case, and which variable to cut."""

from typing import Any

import numpy as np

from relucheck.base import budget
from relucheck.kernel.rules.branches.circuit import Floats, Indices
from relucheck.kernel.rules.branches.relaxation import Relaxation
from relucheck.provers.branches.attack import arguments, backward

ROUNDS = 3
MAX_KINKS = 12


def balanced(slopes: Floats, offsets: Floats, low: Floats, high: Floats) -> Floats:
    """For each box and its planes, weights of sum 1 that make the top of their sum low.

    From the lowest plane, each round moves towards the plane and the kink that lower the top most.
    """
    count, rows, _ = slopes.shape
    each, eye = np.arange(count), np.eye(rows)
    middle = np.nan_to_num(np.einsum("brd,bd->br", slopes, (low + high) / 2) + offsets, nan=1e100, posinf=1e100)
    reach = np.nan_to_num(slopes * ((high - low) / 2)[:, None])
    first = (middle + abs(reach).sum(axis=2)).argmin(axis=1)
    weights, level, tilt = eye[first], middle[each, first], reach[each, first]
    for _ in range(min(rows - 1, ROUNDS)):
        towards = reach - tilt[:, None]
        kinks = np.nan_to_num(-tilt[:, None] / towards).clip(0, 1)
        if kinks.shape[2] > MAX_KINKS:
            kinks = np.broadcast_to(np.linspace(0, 1, MAX_KINKS, endpoint=False), (count, rows, MAX_KINKS))
        tops = level[:, None, None] + kinks * (middle - level[:, None])[..., None]
        tops += abs(tilt[:, None, None] + kinks[..., None] * towards[:, :, None]) @ np.ones(reach.shape[2])
        row, kink = np.divmod(tops.reshape(count, -1).argmin(axis=1), kinks.shape[2])
        t = kinks[each, row, kink][:, None]
        weights, tilt = weights + t * (eye[row] - weights), tilt + t * towards[each, row]
        level = level + t[:, 0] * (middle[each, row] - level)
        budget.spend(60 + tops.size * reach.shape[2] / 300)
    return np.asarray(weights.clip(0, 1))


def blame(
    bounds: Relaxation, nodes: Indices, weights: Floats, widths: Floats, loose: Relaxation | None = None
) -> tuple[Floats, Floats]:
    """How much of the looseness of a sum of rows is due to each variable, and to each column.

    An atom's share is the gap between its lines (in `loose`, if given) times its influence. That is its coefficient,
    and more where it widens the bounds of later atoms. Each variable gets the part by which it moves the argument.
    """
    circuit, ranges = bounds.circuit, (bounds.high - bounds.low)[nodes] + 1e-300
    hidden = list(enumerate(circuit.levels[:-1]))[2:]
    slopes = {k: bounds.lines[k][0, nodes] + bounds.lines[k][1, nodes] for k, _ in hidden}
    coefficients, shares = backward(circuit, weights, slopes), np.zeros_like(ranges)
    indirect: dict[int, Any] = dict.fromkeys(range(len(circuit.levels)), 0.0)
    for k, level in reversed(hidden):
        influence = coefficients[k] ** 2 + indirect[k]
        shares[:, level.columns] = np.sqrt(influence) * (loose or bounds).lines[k][3, nodes]
        bend = bounds.lines[k][3, nodes] / ranges[:, level.columns]
        passed = indirect[k] * slopes[k] ** 2 + 32 * influence * bend**2
        for source in level.blocks.keys() - {0, 1}:
            indirect[source] = indirect[source] + passed @ level.blocks[source] ** 2
    axes = np.flatnonzero(widths.any(axis=0))
    moves = (np.eye(circuit.inputs)[axes] * widths[:, None]).reshape(-1, circuit.inputs)
    values, scores = [moves[:, :1], moves[:, 1:]], np.zeros_like(widths)
    for k, level in hidden if len(axes) else ():
        z = arguments(level, values).reshape(len(nodes), len(axes), level.width)
        values.append((z * slopes[k][:, None]).reshape(-1, level.width))
        scores[:, axes] += np.einsum("bdn,bn->bd", abs(z), shares[:, level.columns] / ranges[:, level.columns])
        budget.spend(80 + z.size / 100 + len(values[-1]) * sum(block.size for block in level.blocks.values()) / 20_000)
    return np.nan_to_num(scores), np.nan_to_num(shares)
