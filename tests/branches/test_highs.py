"""HiGHS is shared with other threads, and with the user's own programs."""

from concurrent.futures import ThreadPoolExecutor

import highspy
import numpy as np
import pytest

import relunet as rn
from relucheck import minimum
from relucheck.provers.branches import highs


def ours(k=1):
    """The greatest t with t <= k*y and t <= 1 - y."""
    return highs.maximise(np.array([[k], [-1.0]]), np.array([0, 1.0]), np.ones(2), 0)[0]


def theirs():
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("threads", 2)
    solver.changeColCost(solver.addVariable(0, 3).index, -1)
    assert solver.run() == highspy.HighsStatus.kOk
    return solver.getObjectiveValue()


def test_neither_breaks_the_other():
    assert [ours(), theirs(), ours(), theirs(), ours()] == pytest.approx([0.5, -3, 0.5, -3, 0.5])


def test_programs_in_several_threads():
    with ThreadPoolExecutor(3) as pool:
        values = list(pool.map(lambda k: ours(k) if k % 20 else theirs(), range(1, 200)))
    assert values == pytest.approx([k / (k + 1) if k % 20 else -3 for k in range(1, 200)])


def test_extrema_in_several_threads():
    def lowest(k):
        given = {"N": rn.maximum(3) - rn.norm1(3), "k": k}
        return minimum("N(x)", "x in [0,9]^3; sum(x) <= 3*k", given, gap=0, timeout=None)

    with ThreadPoolExecutor(3) as pool:
        assert [(found.low, found.high) for found in pool.map(lowest, (1, 2, 3))] == [(-2, -2), (-4, -4), (-6, -6)]


def test_a_solver_that_always_fails_is_an_error(monkeypatch):
    monkeypatch.setattr(highspy.Highs, "run", lambda _: highspy.HighsStatus.kError)
    with pytest.raises(RuntimeError, match="HiGHS"):
        ours()
