"""The search's guesses in floating point: how to weigh the rows of a case, and which variable to cut."""

import os

import numpy as np

from relucheck import budget
from relucheck.kernel.branches.circuit import Floats, Indices
from relucheck.kernel.branches.relaxation import Relaxation
from relucheck.provers.branches.attack import apply, backward

KAPPA = float(os.environ.get("KAPPA", 0.0))
POW = float(os.environ.get("POW", 1))
ROUNDS = int(os.environ.get("ROUNDS", 3))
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
    return weights.clip(0, 1)


def blame(
    bounds: Relaxation, nodes: Indices, weights: Floats, widths: Floats, gaps: dict[int, Floats] | None = None
) -> tuple[Floats, Floats]:
    """How much of the looseness of a sum of rows is due to each variable, and to each column.

    An atom's share is the gap between its lines times its coefficient. It passes that on to the variables, in
    proportion to how far each moves its argument. `gaps` replaces the gaps between the lines.
    """
    circuit = bounds.circuit
    lines = {k: table[nodes] for k, table in bounds.lines.items()}
    slopes = {k: table[:, 0] + table[:, 1] for k, table in lines.items()}
    coefficients = backward(circuit, weights, slopes)
    axes = np.flatnonzero(widths.any(axis=0))
    moves = (np.eye(circuit.inputs)[axes] * widths[:, None]).reshape(-1, circuit.inputs)
    values, scores = [moves[:, :1], moves[:, 1:]], np.zeros_like(widths)
    shares = np.zeros((len(nodes), len(circuit.atoms)))
    for k, level in enumerate(circuit.levels[2:-1], start=2):
        z = apply(level, values).reshape(len(nodes), len(axes), level.width)
        values.append((z * slopes[k][:, None]).reshape(-1, level.width))
        shares[:, level.columns] = share = abs(coefficients[k]) * (lines[k][:, 3] if gaps is None else gaps[k])
        z = abs(z) ** POW
        scores[:, axes] += np.einsum("bdn,bn->bd", z, share / (z.sum(axis=1) + 1e-300))
        budget.spend(40 + z.size / 100)
    return np.nan_to_num(scores + KAPPA * abs(np.hstack(coefficients[:2])) * widths), np.nan_to_num(shares)
