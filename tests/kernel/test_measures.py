"""Suprema, integrals and Lipschitz constants: their values, their edge cases and their limits."""

import time
from fractions import Fraction

import mpmath
import pytest
import sympy
import z3
from hypothesis import given, settings

import relunet as rn
from oracles import in_z3, z3_proves
from relucheck import enclose, prove
from relucheck.base import budget
from relucheck.kernel import check
from relucheck.language import parse
from relucheck.strategies import networks

GIVEN = {"S": rn.squaring(6), "M": rn.maximum(2), "M9": rn.maximum(9)}
TOUCHING = "lipschitz(relu(1 - sin(pi*x) + (x - 1/2)) - relu(1 - sin(pi*x) - (x - 1/2)) for x in [0.49, 0.51])"


@settings(max_examples=25)
@given(networks(inputs=2))
def test_a_supremum_is_attained_and_never_passed(N):
    low, high, _ = enclose("sup(N(x) for x in [-1, 2]^2)", {"N": N})
    x = z3.RealVector("x", 2)
    inside, y = [z3.And(t >= -1, t <= 2) for t in x], in_z3(N, x)[0]
    assert low == high
    assert z3_proves(inside, y <= z3.RealVal(str(high))) and not z3_proves(inside, y < z3.RealVal(str(high)))


@settings(max_examples=15)
@given(networks(inputs=1))
def test_a_lipschitz_constant_is_attained_and_never_passed(N):
    low, high, _ = enclose("lipschitz(N(x) for x in [-1, 2])", {"N": N})
    a, b = z3.Reals("a b")
    inside, rise, most = [a >= -1, a < b, b <= 2], in_z3(N, [b])[0] - in_z3(N, [a])[0], z3.RealVal(str(high)) * (b - a)
    assert low == high
    assert z3_proves(inside, z3.Abs(rise) <= most) and not z3_proves(inside, z3.Abs(rise) < most)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("integral(S(x) - x^2 for x in [0, 1])", sympy.Rational(1, 6 * 4**6)),
        ("integral(M(x)^2 for x in [0, 1]^2)", sympy.Rational(1, 2)),
        ("integral(abs(x^2 - 1/9) for x in [0, 1])", sympy.Rational(22, 81)),
        ("lipschitz(S(x) for x in [0, 1])", sympy.Rational(127, 64)),
        ("lipschitz(max(x^2, 3*x) for x in [0, 1])", sympy.Integer(3)),
        ("lipschitz(exp(x) for x in [0, 1])", sympy.E),
        ("integral(abs(sin(3*x)) for x in [0, 2])", (3 + sympy.cos(6)) / 3),
        ("sup(x*exp(-x) for x in [0, 3])", sympy.exp(-1)),
        ("inf(sqrt(x) for x in [4, 9])", sympy.Integer(2)),
        ("2*sup(sin(x) for x in [0, 1]) + 1", 2 * sympy.sin(1) + 1),
        ("sup(x*sup(y for y in [0, 2]) for x in [0, 3])", sympy.Integer(6)),
        ("sum(sup(k*x for x in [0, 1]) for k in 1..5)", sympy.Integer(15)),
        ("sup(x^2 for x in [3, 3])", sympy.Integer(9)),
        ("integral(x for x in [3, 3]^1) + lipschitz(5*x for x in [3, 3])", sympy.Integer(0)),
        ("sup(sum(x) for x in [0, 1]^9)", sympy.Integer(9)),
        ("inf(M9(x) - x[3] for x in [0, 1]^9)", sympy.Integer(0)),
    ],
)
def test_enclosures_hold_the_value(expression, value):
    low, high, _ = enclose(expression, GIVEN)
    assert low <= value <= high and high - low <= Fraction(1, 1000)
    assert (low == high) == value.is_Rational


def test_two_kinks_at_one_point_give_no_slope():
    """At 1/2 both ReLUs count as on, which would give the slope 2. The constant is 1 + pi sin(pi/100)."""
    low, high, _ = enclose(TOUCHING)
    assert 1 <= low <= 1 + sympy.pi * sympy.sin(sympy.pi / 100) <= high
    assert not prove(f"{TOUCHING} >= 2")


@pytest.mark.parametrize(
    "text",
    [
        "lipschitz(floor(x) for x in [0, 1]) <= 100",
        "lipschitz(ceil(x) for x in [0, 1/2]) <= 100",
        "lipschitz(ind(x > 0) for x in [0, 1]) <= 100",
        "lipschitz(sqrt(x) for x in [0, 1]) <= 100",
        "lipschitz(floor(x) for x in [0, 2]) >= 0",
        "lipschitz(abs(x) for x in [0, 0]) >= 1",
        "integral(floor(x) for x in [0, 2]) >= 1.01",
        "integral(ind(x > 1) for x in [0, 2]) <= 0",
        "sup(x - floor(x) for x in [0, 1]) <= 0.9",
        "sup(1/x for x in [-1, 1]) == sup(1/x for x in [-1, 1])",
        "sup(0*ln(x) for x in [0, 1]) == 0",
        "sup(x for x in [2, 1]) <= 5",
        "sup(x for x in [1, 1]) >= 0 => 1 == 2",
        "sup(sin(x) for x in [0, 1]) == sup(sin(x) + 10^-50 for x in [0, 1])",
        "sup(sup(x*y for y in [0, 2]) for x in [0, 3]) <= 2",
        "sup(sum(x) for x in [0, 1]^9) < 9",
        "sup(1/sum(x) for x in [0, 1]^9) >= 0",
        "sum(1/(k - 2500) for k in 1..3000) <= 100",
        "sum(0*sqrt(2500 - k) for k in 1..3000) == 0",
    ],
)
def test_what_is_false_or_undefined_is_not_proved(text):
    assert not prove(text, timeout=None, work=10**6)


def test_a_witness_states_the_enclosures_at_its_point():
    result = prove("a in [0, 1] => sup(a*x for x in [0, 1]) <= 1/2")
    assert (result.verdict, result.witness) == ("refuted", {"a": "1"})
    assert [choices[-1] for choices in result.certificate.proof["measures"]] == [["1", "1"]]


def test_a_witness_against_a_family_of_networks_may_need_a_measure():
    assert prove("d int >= 2 => hidden(max_net(d)) <= sup(x for x in [0, 1])").witness == {"d": "3"}


def test_false_hypotheses_make_an_evaluation_vacuous():
    assert check(parse("sin(1) < 0 => 1 == 2"), {"rule": "evaluate"}).vacuous
    assert not check(parse("sin(1) > 0 => 1 < 2"), {"rule": "evaluate"}).vacuous


def test_too_many_dimensions_are_refused_with_the_reason():
    result = prove("integral(sum(x) for x in [0, 1]^9) <= 9", timeout=None)
    assert result.verdict == "unknown" and "at most 8 dimensions" in result.detail


@pytest.mark.parametrize("measure", ["sup", "integral"])
def test_work_stops_a_measure_with_parameters(measure):
    start = time.process_time()
    assert (
        prove(f"a in [0, 1] => {measure}(sin(a*x) for x in [0, 1]) <= 1", timeout=None, work=10**5).verdict == "unknown"
    )
    assert time.process_time() - start < 2


def test_a_long_sum_is_enclosed_and_can_be_stopped():
    low, high, _ = enclose("sum(1/k^2 for k in 1..10^5)")
    with mpmath.workdps(60):
        value = Fraction(str(mpmath.zeta(2) - mpmath.zeta(2, 10**5 + 1)))
    assert low <= value <= high < low + Fraction(1, 10**15)
    statement = parse("sum(1/k^2 for k in 1..10^6) <= 2")
    with budget.limit(work=10**4) as meter:
        check(statement, {"rule": "evaluate"})
    assert meter.exhausted and meter.work > -(10**4)
