"""Random variables. Each true statement has a false twin."""

import pytest

from relucheck import Verdict, prove, replay
from relucheck.language import parse
from relucheck.provers.general import Proving

PAIR = "X random; Y random"
FAMILY = "X random function; n int >= 1"
LIGHT = "all(expect(exp(l*X)) <= exp(l^2/2) for l in R)"

TWINS = [
    ("X random; X >= {}; t > 0; expect(X) <= 3 => prob(X > 2*t) <= 3/(2*t)", "0", "-1"),
    ("X random; expect(abs(X)^{}) <= 5 => expect(X^2) <= 6", "3", "1"),
    ("X random; 1 <= X <= 3 => variance(X) <= {}", "1", "9/10"),
    ("X random; 1 <= X <= 3 => expect(ln(X)) {} ln(expect(X))", "<=", ">="),
    (f"{PAIR}; expect(X^2) <= 4; expect(Y^2) <= 9 => expect(X*Y) <= {{}}", "6", "5"),
    (f"{PAIR}; prob(X < 1) >= 1 - a; prob(Y < 2) >= 1 - b => prob(X + Y < 3) >= {{}}", "1 - a - b", "1 - a"),
    (f"{PAIR}; independent(X, {{}}) => prob(X > 0 and Y > 1) == prob(X > 0)*prob(Y > 1)", "Y", "Y^2"),
    ("B random; prob(B == 2) == 1/2; prob(B == 0) == {} => expect(B^3) == 4", "1/2", "1/3"),
    ("X random; abs(X) <= 1 and expect(X) == {} => expect(exp(X)) <= exp(1/2)", "0", "1/2"),
    (f"X random; {LIGHT}; t >= 0 => prob(X < -t) <= exp(-t^2{{}})", "/2", ""),
    (f"{FAMILY}; all(prob(X(i) > 1) <= p for i in 1..n) => prob(any(X(i) > 1 for i in 1..n)) <= {{}}", "n*p", "p"),
    (
        f"{FAMILY}; independent(X(i) for i in 1..n); all(abs(X(i)) <= {{}} for i in 1..n); t > 0 "
        "=> prob(sum(X(i) - expect(X(i)) for i in 1..n) > t) <= exp(-t^2/(2*n))",
        "1",
        "2",
    ),
    ("X random; X >= 0; all(prob(X > t) <= exp(-2*t) for t in (0, inf)) => expect(X) <= {}", "1/2", "1/3"),
]


@pytest.mark.parametrize(("text", "true", "false"), TWINS)
def test_a_true_statement_is_proved_and_its_twin_is_not(text, true, false):
    result = prove(text.format(true), timeout=None, work=6e6)
    assert result.verdict is Verdict.PROVED
    assert not result.vacuous
    assert replay(result.certificate).verdict is Verdict.PROVED
    assert Proving(parse(text.format(false))).advance(200_000) is None


def test_a_mean_that_may_not_exist_is_not_bounded():
    assert Proving(parse("X random; X >= 0 => expect(X) >= 0")).advance(200_000) is None
