"""The rule `jets`, against sampled values and slopes."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from relucheck import Formula
from relucheck.kernel import Refusal, check
from relucheck.language import parse


def accepted(text, f="0"):
    try:
        return check(parse(text, {"f": Formula(f)}), {"rule": "jets"}).verdict == "proved"
    except Refusal:
        return False


FORMULAS = st.recursive(
    st.sampled_from(["x[0]", "x[1]", "x[2]", "(1/3)", "pi", "norm2(x)"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            [
                *("({} + {})", "({} - {})", "({}*{})", "({}/(2 + ({})^2))", "max({}, {})", "min({}, {})", "abs({})"),
                *("sin({})", "cos({})", "tanh({})", "({})^3", "sqrt(abs({}))", "ln(1 + abs({}))", "floor({})"),
            ]
        ),
        inner,
        inner,
    ),
    max_leaves=6,
)


@settings(max_examples=150)
@given(FORMULAS)
def test_no_bound_below_a_sampled_value_or_slope_is_accepted(text):
    formula, x = Formula(text), np.random.default_rng(0).uniform(-1, 0.999, (2000, 1, 3))
    values = formula.evaluate(x)
    slope = abs(formula.evaluate(x + np.eye(3) / 1000) - values).max() * 1000
    assert not accepted(f"lipschitz(f(x) for x in [-1, 1]^3) <= {slope - 1e-5:.8f}", text)
    assert not accepted(f"x in [-1, 1]^3 => f(x) <= {values.max() - 1e-5:.8f}", text)
    assert not accepted(f"x in [-1, 1]^3 => f(x) >= {values.min() + 1e-5:.8f}", text)
    assert accepted("lipschitz(f(x) for x in [-1, 1]^3) <= 10^40", text) or "floor" in text or "sqrt" in text


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("x in [0, 1]^30 => 0 <= mean(sin(x)) < 1", True),
        ("x in [0, 1]^30 => 0 < mean(sin(x))", False),
        ("x in [0, 1] => 0*ln(x) <= 1", False),
        ("x in [0, 1] => 0*sqrt(-1) <= 1", False),
        ("x in [0, 1]; y real => x*y <= 1", False),
        ("lipschitz(norm2(x) for x in [0, 1]^30) <= 1", True),
        ("lipschitz(norm2(x) for x in [0, 1]^30) >= 2", False),
        ("y in [0, 9] => lipschitz(x*y for x in [0, 1]) <= 1", False),
    ],
)
def test_statements(text, holds):
    assert accepted(text) == holds
