import re
from fractions import Fraction

import pytest
import sympy

import relunet as rn
from relucheck import Formula, InputError, enclose, prove

M = {"M": rn.maximum(2)}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-2^2", -4),
        ("2^3^2", 512),
        ("2**-1", Fraction(1, 2)),
        ("1 - 2 - 3", -4),
        ("12/2/3*5", 10),
        ("0.1 + 2e-1", Fraction(3, 10)),
        ("ceiling(log2(2^31 + 1))", 32),
        ("⌊7/2⌋ · |−3| + 2²", 13),
        ("floor((10^21 - 1)^(1/3))", 10**7 - 1),
        ("Max(1, 5, 2) + MIN([4, 3])", 8),
        ("0^(1/2) + 0^0", 1),
        ("sum(i^2 for i in 1..4) + sum(i for i in 3..2)", 30),
        ("5! + binomial(5, 2)", 130),
        ("norm1([1, -2]) + norminf([1, -7]) + dot([1, 2], [3, 4])", 21),
        ("depth(M) + 10*width(M, 1) + 100*params(M) + M(1, 4)", 1336),
    ],
)
def test_values(text, value):
    assert enclose(text, M)[:2] == (value, value)


@pytest.mark.parametrize(
    "text",
    [
        "x in R^2 => M(x) >= x[0] >= min(x)",
        "\ufeff x∈ℝ² ⇒ M(x) ≥ x[1]\r\n",
        "α, β real => M(α, β) = Max(α, β)  # a comment",
        "x in (0, 1]; y in [1, inf); => M(x, y) == y",
        "f(t) := t + 1; x real => M(f(x), x) == f(x)",
        "n in {1, 2} => M(n, 2) == 2",
    ],
)
def test_what_people_type(text):
    assert prove(text, M)


@pytest.mark.parametrize(
    ("text", "message", "fault"),
    [
        ("x >= 0 => 2x >= 0", "write * between factors", "x >= 0"),
        ("x >= 0 => x + y >= 0", "y is not declared", "y >= 0"),
        ("x >= 0 => sqr(x) >= 0", "did you mean sqrt", "sqr(x)"),
        ("x in R^3 => M(x) >= 0", "(2, 3, 1) gets an input of length 3", "M(x)"),
        ("x in R^2 => x[2] >= 0", "count from 0", "x[2]"),
        ("e > 0 => e < 1", "e is a constant", "e > 0"),
        ("x real => x ? 1", "unexpected character", "? 1"),
        ("n in N => n >= 1", "may or may not hold 0", "n in N"),
    ],
)
def test_a_fault_gets_a_caret(text, message, fault):
    with pytest.raises(InputError, match=re.escape(message)) as error:
        prove(text, M)
    *_, line, caret = str(error.value).split("\n")
    assert line[caret.index("^") :].startswith(fault)


@pytest.mark.parametrize(
    "text",
    [
        "true => 9^9^9^9 > 0",
        "true => " + "(" * 5000 + "1" + ")" * 5000 + " > 0",
        "x in R^(10^12) => true",
        "true => __import__('os').getcwd() > 0",
        "",
    ],
    ids=lambda text: text[:20],
)
def test_refusals(text):
    with pytest.raises(InputError):
        prove(text)


def test_an_undefined_statement_names_the_point():
    result = prove("x >= 0 => x/x == 1")
    assert (result.verdict, result.witness) == ("error", {"x": "0"})


def test_a_chain_names_its_failing_link():
    assert prove("x in R^2 => min(x) <= M(x) <= x[0] <= x[0] + 1", M).link == "M(x) <= x[0]"


def test_impossible_hypotheses_are_flagged():
    assert prove("x in R^2; M(x) < x[0] => x[1] == 7", M).vacuous
    assert not prove("x in R^2; M(x) <= x[0] => x[1] <= x[0]", M).vacuous


def test_sympy_expressions():
    x, y = sympy.Symbol("x", positive=True), sympy.Symbol("y")
    assert prove(sympy.Implies(y > x, sympy.Abs(y) + sympy.Max(x, y) > x))
    assert prove(sympy.Max(x, y) <= x).verdict == "refuted"
    with pytest.raises(InputError, match="Rational"):
        prove(y < 0.1)


def test_a_formula_has_exact_and_floating_values():
    f = Formula("abs(x[0] - 1/3)*x[1]")
    assert f([1, 3]) == 2
    assert f.evaluate([[1.0, 3.0], [0.0, 6.0]]).tolist() == pytest.approx([2, 2])
