"""Plans, against the reference table and against a search by brute force."""

import math

import pytest
from scipy.optimize import brentq, minimize_scalar

from relucheck import InputError, bounds
from relucheck.bounds import Bound


def test_the_table_for_theorem_1_1():
    plan = bounds.plan("overall-error/thm-1.1", 1, {"c": 2, "d": 1})
    assert vars(plan.alone["K"]) == {"design": {"l": "1,13,13,13,1"}, "log10": {"K": "12239.28345"}}
    assert vars(plan.alone["M"]) == {"design": {"l": "1,24,24,24,24,1"}, "log10": {"M": "19.88458145"}}
    assert vars(plan.evenly) == {"design": {"l": "1,13,13,13,1"}, "log10": {"K": "12711.29848", "M": "23.20867639"}}


def test_the_table_for_corollary_6_4():
    plan = bounds.plan("overall-error/cor-6.4/first", 1, {"c": 2, "L": 1, "p": 2})
    assert vars(plan.alone["K"]) == {"design": {"ell": "4"}, "log10": {"K": "190.3089987"}}
    assert vars(plan.alone["M"]) == {"design": {"ell": "6"}, "log10": {"M": "8.319108878"}}
    assert vars(plan.evenly) == {"design": {"ell": "4"}, "log10": {"K": "220.4119983", "M": "9.924526001"}}


def least_cost(error, c, D, width):
    """log10 K + log10 M for Theorem 1.1 at d = 1, in floating point."""
    W, slack = width + 1, error - 6 * c / min(2**D, width)

    def cost(share):
        ln_K = 2 * D * W**2 * math.log(D * W**D * c ** (D + 1) / (slack * (1 - math.exp(share))))
        ln_M = brentq(lambda t: math.log(4 * c * D * W * (1 + t) / slack) - t / 4 - share, 3, 1e4)
        return (ln_K + ln_M) / math.log(10)

    return minimize_scalar(cost, bounds=(-30, -0.01)).fun if slack > 1e-12 else math.inf


@pytest.mark.parametrize(("error", "c"), [("1", 2), ("0.4", 2), ("0.38", 2), ("0.7", 3), ("3", 2)])
def test_no_architecture_is_cheaper(error, c):
    plan = bounds.plan("thm-1.1", error, {"c": c})
    least = min(least_cost(float(error), c, D, width) for D in range(2, 8) for width in range(1, 70))
    assert sum(map(float, plan.best.log10.values())) == pytest.approx(least, rel=1e-8)


@pytest.mark.parametrize(
    ("id", "error", "values"),
    [
        ("thm-1.1", "0.01", {"c": 2, "d": 5}),
        ("thm-1.1", "1", {"c": 2, "M": "1e21"}),
        ("thm-1.1", "1", {"c": 2, "K": "10^20000"}),
        ("thm-1.1", "1", {"c": 2, "l": "1,16,16,16,1"}),
        ("thm-1.1", "20", {"c": 2}),
        ("thm-6.2", "1e-6", {"c": 2, "L": 1}),
        ("thm-6.6", "0.5", {"c": 2, "L": 1, "d": 2}),
        ("cor-6.5", "0.5", {"c": 3, "L": 1, "p": 7}),
        ("cor-6.9", "0.5", {"c": 2, "L": 0, "d": 3}),
        ("prop-6.1", "0.5", {"c": 1, "best": "0.1", "l": "1,1"}),
        ("cor-5.8/first", "0.1", {"c": 1, "l": "1,4,1"}),
    ],
)
def test_a_plan_meets_the_hypotheses_and_uses_up_the_error(id, error, values):
    planned = bounds.plan(id, error, values).evaluation.parameters
    assert {name: planned[name] for name in values if name != "d"} == {n: str(v) for n, v in values.items() if n != "d"}
    assert 0.8 * float(error) < float(bounds.evaluate(id, planned).total) <= float(error)


def test_the_least_architecture_for_an_approximation():
    assert bounds.plan("prop-4.8", "1/2", {"L": 1, "d": 2}).best.design == {"l": "2,144,54,27,15,9,6,3,1", "A": "144"}
    assert bounds.plan("prop-4.8", "1", {"L": 1, "d": 2}).best.design == {"l": "2,1", "A": "36"}


def test_a_bound_of_ones_own():
    bound = Bound("mean", "n int >= 3; s > 0", {"noise": "s*ln(n)/sqrt(n)"}, resources={"n": 3})
    least = next(n for n in range(3, 10**6) if 2 * math.log(n) / math.sqrt(n) <= 0.1)
    assert bound.plan("0.1", {"s": 2}).evaluation.parameters["n"] == str(least)
    with pytest.raises(InputError, match="does not fall"):
        Bound("floor", "n int >= 1", {"noise": "1 + 1/n"}, resources={"n": 1}).plan(1, {})


@pytest.mark.parametrize(
    ("id", "error", "values", "message"),
    [
        ("thm-1.1", 0, {"c": 2}, "positive"),
        ("thm-1.1", "small", {"c": 2}, "not a number"),
        ("thm-1.1", 1, {"c": 1}, "c >= 2 fails"),
        ("thm-1.1", 1, {}, "needs a value for c"),
        ("thm-1.1", 1, {"c": 2, "M": "1e10"}, "with M as given"),
        ("thm-1.1", 1, {"c": 2, "l": "1,4,1"}, "with l as given"),
        ("thm-1.1", 1, {"c": 2, "d": 784}, "widths of at most"),
        ("thm-1.1", 1, {"c": 2, "d": 0}, "number of inputs"),
        ("thm-6.2", 1, {"c": 2, "L": 1, "A": 3}, "all or none"),
        ("lemma-6.3", 1, {}, "nothing"),
    ],
)
def test_what_cannot_be_planned_is_explained(id, error, values, message):
    with pytest.raises(InputError, match=message):
        bounds.plan(id, error, values)
