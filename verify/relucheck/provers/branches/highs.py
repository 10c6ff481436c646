"""Linear programs in floating point, by HiGHS, without getting in the way of its other users in the process."""

from typing import Any

import numpy as np

from relucheck.base import budget
from relucheck.kernel.rules.branches.circuit import Floats

PENALTY = 1e4
"""The price of breaking a cut or a hypothesis, which keeps each program feasible."""
_OPTIONS = {"output_flag": False, "presolve": "off", "threads": 1, "simplex_scale_strategy": 0}

Optimum = tuple[float, Floats, Floats]
"""The value t, the point y, and the dual value of each row."""


def maximise(matrix: Floats, base: Floats, soft: Floats, firm: int) -> Optimum:
    """Maximise t for y in the unit cube, where matrix y + base >= soft t. Rows after `firm` may break at a price.

    A program that is too hard gets an answer that shows nothing. A solver that fails on every program is an error.
    """
    if optimum := _solved(matrix, base, soft, firm, max(budget.seconds_left(), 0.01)):
        return optimum
    if not _solved(np.ones((1, 1)), np.zeros(1), np.ones(1), 0, np.inf):
        raise RuntimeError("HiGHS fails even on a linear program in one variable: check the installation of highspy")
    return 0.0, np.full(matrix.shape[1], 0.5), np.zeros(len(matrix))


def _solved(matrix: Floats, base: Floats, soft: Floats, firm: int, seconds: float) -> Optimum | None:
    import highspy

    solver: Any = highspy.Highs()  # type: ignore[no-untyped-call]
    for option, value in {**_OPTIONS, "time_limit": seconds}.items():
        solver.setOptionValue(option, value)
    m, n = matrix.shape
    full = np.column_stack([matrix, -soft.clip(0, 1e6), (np.arange(m) >= firm) & (soft == 0)])
    rows, columns = np.nonzero(abs(full) > 1e-9)
    starts = np.searchsorted(rows, np.arange(m + 1)).astype(np.int32)
    cost = np.append(np.zeros(n), [-1, PENALTY])
    low, high = np.append(np.zeros(n), [-np.inf, 0]), np.append(np.ones(n), [1e7, np.inf])
    solver.passModel(
        n + 2, m, len(rows), 2, 1, 0.0, cost, low, high, -base, np.full(m, np.inf), starts, columns.astype(np.int32),
        full[rows, columns], np.zeros(n + 2, dtype=np.int32),
    )  # fmt: skip
    # Each thread has one scheduler, and HiGHS refuses a run that asks for another number of threads than the first.
    solver.resetGlobalScheduler(True)
    try:
        solver.run()
    finally:
        solver.resetGlobalScheduler(True)
    solution = solver.getSolution()
    budget.spend(300 + max(solver.getInfo().simplex_iteration_count, 1) * (5 + len(rows) / 200))
    if not solution.dual_valid:
        return None
    y = np.array(solution.col_value)
    return float(y[n] - PENALTY * y[n + 1]), y[:n].clip(0, 1), np.array(solution.row_dual)
