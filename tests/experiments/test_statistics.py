"""The tests behind `rejected`: their false alarms against exact sums, and their power through the public calls."""

import math
from fractions import Fraction

import numpy as np
import pytest

from relucheck import InputError
from relucheck.experiments import Experiment, Measured, Study, theory
from relucheck.experiments.statistics import SignTest, judge_mean

SIZES = [10, 100, 1000]


def power_law(slopes):
    return Measured("error", "n", SIZES, np.array(SIZES, dtype=float) ** np.asarray(slopes)[:, None])


@pytest.mark.parametrize(("size", "alpha"), [(1, 0.4), (12, 1e-8), (27, 1e-8), (40, 1e-3), (400, 5e-9)])
def test_the_sign_test_rejects_exactly_where_the_binomial_tail_allows(size, alpha):
    for misses in range(size + 1):
        tail = Fraction(sum(math.comb(size, k) for k in range(misses, size + 1)), 2**size)
        assert SignTest(misses, size, alpha).rejects == (tail <= alpha)


@pytest.mark.parametrize(("size", "chance"), [(1, 1e-3), (8, 0.01), (30, 0.3), (200, 0.5), (200, 0.9)])
@pytest.mark.parametrize("alpha", [0.2, 1e-3, 1e-8])
def test_a_true_bound_on_a_coin_is_rejected_no_more_often_than_stated(size, chance, alpha):
    rejecting = [k for k in range(size + 1) if judge_mean(np.arange(size) < k, chance, alpha) == "rejected"]
    assert sum(math.comb(size, k) * chance**k * (1 - chance) ** (size - k) for k in rejecting) <= alpha


def test_a_false_bound_is_rejected_once_there_are_enough_draws():
    assert [judge_mean([0.6] * size, 0.3, 1e-8) for size in (8, 40)] == ["unknown", "rejected"]
    assert [judge_mean([0, 0.1], bound, 1e-8) for bound in (0, 0.05)] == ["rejected", "consistent"]


@pytest.mark.parametrize("slope", [-1, 0])
def test_a_wrong_slope_is_rejected_from_28_repetitions_on(slope):
    few, enough = (power_law([slope] * size).falls_like(-1 / 2) for size in (27, 28))
    assert (few.verdict, enough.verdict, enough.error_probability) == ("unknown", "rejected", 1e-8)
    assert "needs 28" in few.detail


def test_a_true_median_slope_is_rejected_no_more_often_than_stated():
    """The slope of the means misses here nearly always, since the flattest repetitions dominate them."""
    draw = np.random.default_rng(0)
    verdicts = [power_law(draw.normal(-0.5, 0.3, 20)).slope_within(-0.5, -0.5, 0.1)[0] for _ in range(400)]
    assert 0 < verdicts.count("rejected") <= 40


def test_neither_rounding_nor_a_draw_of_zero_is_a_miss():
    assert power_law([-1 / 3] * 50).falls_like(-1 / 3, tolerance=0).verdict != "rejected"
    draws = np.ones((60, 3))
    draws[:30, 2] = 0
    assert Measured("error", "n", SIZES, draws).falls_like(-1).verdict == "unknown"


@pytest.mark.parametrize("options", [{"alpha": 0}, {"alpha": 2}, {"tolerance": -1}, {"tolerance": math.nan}])
def test_options_without_a_meaning_are_refused(options):
    with pytest.raises(InputError):
        power_law([-1, -1]).falls_like(-1, **options)


SMALL = Experiment(target="x/2", lipschitz=1, architecture=[1, 3, 1], c=2, restarts=8, steps=0, samples=8)


def test_a_study_rejects_a_rate_that_is_too_steep():
    study = Study(SMALL.but(repetitions=28, sweep={"restarts": [1, 8]}))
    assert [study.rates(steeper_by=by).verdict for by in (0, 9)] == ["consistent", "rejected"]


def test_a_scaled_bound_is_judged_by_the_same_test_as_the_true_one(monkeypatch):
    study = Study(SMALL.but(repetitions=8))
    true, false = (study.against("thm-1.1", times=times) for times in (1, 1e-10))
    assert (true.verdict, true.vacuous, false.verdict, false.vacuous) == ("consistent", True, "rejected", False)
    monkeypatch.setattr(theory, "judge_moment", lambda *args: "consistent")
    assert study.against("thm-1.1", times=1e-10).verdict == "consistent"
