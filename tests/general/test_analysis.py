"""Limits, series, integrals and derivatives. Each true statement has a false twin."""

import pytest

from relucheck import Verdict, prove, replay

WORK = 6e6

TWINS = [
    ("x real => derivative(derivative(softplus(x), x), x) <= {}", "1/4", "1/5"),
    ("x real => derivative(relu(x)^2, x) == 2*{}", "relu(x)", "x"),
    (
        "n int >= 1; z in R^n; t real => derivative(sum(exp(t*z)), t) == sum({}*exp(t*z[i]) for i in 0..n-1)",
        "z[i]",
        "t",
    ),
    ("limit((n^2 + 5)/(2*n^2 - 70*n + 1), n, inf) == {}", "1/2", "1"),
    ("0 < q {} 1 => limit(n^3*q^n, n, inf) == 0", "<", "<="),
    ("limit((1 + 2/n)^n, n, inf) == {}", "exp(2)", "exp(1)"),
    ("limit(abs(x)/x, x, 0{}) == 1", ", right", ""),
    ("a function; limit(a(n), n, inf) == L; L {} 0 => limit(a(n + 1)/a(n), n, inf) == 1", ">", ">="),
    ("a function; all(0 <= a(k + 1) <= {} for k in 0..inf) => limit(a(n), n, inf) >= 0", "a(k)", "1"),
    ("sum((k + 1)/3^k for k in 0..inf) == {}", "9/4", "2"),
    ("c > 0 => sum(c/((k + 1)*(k + 2)) for k in {}..inf) == c", "0", "1"),
    ("n int >= 1 => sum(1/k^{} for k in n+1..inf) <= 1/n", "2", "1"),
    ("c in [0, 1] => integral(abs(x - c) for x in [0, 1]) >= {}", "1/4", "1/3"),
    ("p {} 1 => integral(x^(-p) for x in (0, 1]) >= 0", "<", "<="),
    ("integral(x^2*exp(-x^2/2) for x in R) == sqrt({}*pi)", "2", "1"),
    ("f function; all(abs(f(x)) <= {} for x in [0, 1]) => integral(f(x)^2 for x in [0, 1]) <= 1/3", "x", "1"),
]


@pytest.mark.parametrize(("text", "true", "false"), TWINS)
def test_the_true_twin_is_proved_and_the_false_one_is_not(text, true, false):
    assert prove(text.format(true), timeout=None, work=WORK).verdict is Verdict.PROVED
    assert prove(text.format(false), timeout=None, work=WORK / 6).verdict is not Verdict.PROVED


def test_the_value_of_an_improper_integral_replays():
    result = prove("a > 0 => integral(exp(-a*t) for t in [1, inf)) == exp(-a)/a", timeout=None, work=WORK)
    assert replay(result.certificate).verdict is Verdict.PROVED
