"""Each rule is handed statements directly, as a faulty prover might. It must accept no false one."""

from fractions import Fraction

import pytest
import sympy
import z3
from hypothesis import given, settings
from hypothesis import strategies as st

import relunet as rn
from oracles import in_z3, z3_proves
from relucheck import enclose, linear_pieces, prove
from relucheck.kernel import Refusal, check
from relucheck.language import parse
from relucheck.strategies import networks, rationals

PROOFS = [
    *({"rule": "hinges", "box": box, "merge": merge} for box in (False, True) for merge in (False, True)),
    *({"rule": rule} for rule in ("regions", "knots", "algebra", "evaluate")),
    *({"rule": rule, "proof": {"rule": inner}} for rule in ("unrolled", "vacuous") for inner in ("hinges", "regions")),
    {"rule": "regions", "apart": True},
    {"rule": "links", "proofs": []},
]
GIVEN = {"S": rn.squaring(6), "M": rn.maximum(2), "Zero": rn.constant(0, (1, 1, 1))}


def accepted(text, given, proof):
    try:
        return check(parse(text, given), proof).verdict == "proved"
    except Refusal:
        return False


@pytest.mark.parametrize(
    "text",
    [
        "x in [0,1] => S(x) - x^2 < 2^-14",
        "x in [0,1] => S(x) - x^2 <= 2^-14 - 10^-40",
        "x in [0,1] => S(x) > x^2",
        "x in [0,1] => S(x) <= 1/2 or S(x) >= 1/2 + 10^-40",
        "x in [0,1] => S(x) != 1/3",
        "x in [0, 1 + 10^-40] => S(x) >= x^2",
        "x in [0,1] => S(x)*S(x) == S(x)",
        "x in [0,1] => Zero(1/x) == 0",
        "x in [0,1] => 0*ln(x) + S(x) >= 0",
        "x in R^2 => M(x) == x[0]",
        "x in R^2 => M(x) > min(x)",
        "x in R^2; x[0] <= x[1] + 10^-40 => M(x) == x[1]",
        "x in R^2 => (M(x), x[0]) == (max(x), x[1])",
        "x real; y real => (2*x)*(-y) == (x)*(2*y)",
        "x real => x/x == 1",
    ],
)
def test_no_rule_accepts_a_false_statement(text):
    assert [proof for proof in PROOFS if accepted(text, GIVEN, proof)] == []
    assert prove(text, GIVEN).verdict in ("refuted", "error")


@settings(max_examples=60)
@given(
    networks(inputs=1, hidden=st.integers(0, 3)),
    networks(inputs=2, clip=(-1, 2)),
    rationals(),
    rationals(),
    st.booleans(),
)
def test_knots_decides_as_z3_does(N, M, a, c, strict):
    text = f"x in [-1, 2] => N(x) + M(x, 1 - x) + a*x^2 {'<' if strict else '<='} c"
    x = z3.Real("x")
    left = in_z3(N, [x])[0] + in_z3(M, [x, 1 - x])[0] + z3.RealVal(str(a)) * x * x - z3.RealVal(str(c))
    true = z3_proves([x >= -1, x <= 2], left < 0 if strict else left <= 0)
    values = {"N": N, "M": M, "a": a, "c": c}
    assert accepted(text, values, {"rule": "knots"}) == accepted(text, values, {"rule": "regions"}) == true


@settings(max_examples=25)
@given(networks(inputs=2))
def test_a_supremum_is_attained_and_never_passed(N):
    low, high, _ = enclose("sup(N(x) for x in [-1, 2]^2)", {"N": N})
    x = z3.RealVector("x", 2)
    inside, y = [z3.And(t >= -1, t <= 2) for t in x], in_z3(N, x)[0]
    assert low == high
    assert z3_proves(inside, y <= z3.RealVal(str(high))) and not z3_proves(inside, y < z3.RealVal(str(high)))


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("integral(S(x) - x^2 for x in [0, 1])", sympy.Rational(1, 6 * 4**6)),
        ("integral(M(x)^2 for x in [0, 1]^2)", sympy.Rational(1, 2)),
        ("lipschitz(S(x) for x in [0, 1])", sympy.Rational(127, 64)),
        ("integral(abs(sin(3*x)) for x in [0, 2])", (3 + sympy.cos(6)) / 3),
        ("sup(x*exp(-x) for x in [0, 3])", sympy.exp(-1)),
    ],
)
def test_enclosures_hold_the_value(expression, value):
    low, high, _ = enclose(expression, GIVEN)
    assert low <= value <= high and high - low <= Fraction(1, 1000)
    assert (low == high) == value.is_Rational


def test_linear_pieces_are_maximal():
    assert [linear_pieces(rn.sawtooth(s)) for s in (1, 5)] == [2, 32]
    assert linear_pieces(rn.identity(), (-1, 1)) == 1
