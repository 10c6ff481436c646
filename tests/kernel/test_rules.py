"""Each rule is handed statements directly, as a faulty prover might. It must accept no false one."""

from functools import partial

import pytest
import z3
from hypothesis import given, settings
from hypothesis import strategies as st

import relunet as rn
from oracles import in_z3, z3_proves
from relucheck import linear_pieces, prove
from relucheck.language import parse
from relucheck.provers import hinges, regions
from relucheck.provers.attempts import attempt
from relucheck.strategies import networks, rationals

METHODS = [
    *(partial(hinges.search, box=box, merge=merge) for box in (False, True) for merge in (False, True)),
    regions.search,
    regions.apart,
    regions.by_knots,
    *(partial(attempt, proof={"rule": rule}) for rule in ("hinges", "regions", "knots", "algebra", "evaluate")),
    *(partial(attempt, proof={"rule": rule, "proof": {"rule": "hinges"}}) for rule in ("unrolled", "vacuous")),
]
GIVEN = {"S": rn.squaring(6), "M": rn.maximum(2), "Zero": rn.constant(0, (1, 1, 1))}


def accepted(text, given, method):
    found = method(parse(text, given))
    return bool(found) and found.judgement.verdict == "proved"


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
    assert [method for method in METHODS if accepted(text, GIVEN, method)] == []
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
    assert accepted(text, values, regions.by_knots) == accepted(text, values, regions.search) == true


def test_linear_pieces_are_maximal():
    assert [linear_pieces(rn.sawtooth(s)) for s in (1, 5)] == [2, 32]
    assert linear_pieces(rn.identity(), (-1, 1)) == 1
