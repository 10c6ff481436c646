"""A hypothesis that fails at one of its instances proves everything, and the result must say so."""

import pytest

from relucheck import Verdict, prove, replay

SLOPE = "abs(f(s) - f(t))/abs(s - t) <= L"


@pytest.mark.parametrize(
    ("text", "met", "unmet"),
    [
        (f"L > 0; all({{}}{SLOPE} for s in R for t in R) => abs(f(1) - f(0)) <= L", "s == t or ", ""),
        (f"L > 0; all(all({{}}{SLOPE} for s in R) for t in R) => abs(f(1) - f(0)) <= L", "s == t or ", ""),
        (f"L > 0; t real; all({{}}{SLOPE} for s in R) => abs(f(t + 1) - f(t)) <= L", "s == t or ", ""),
        ("all(f(t) <= ln(t) for t in {}) => f(1) <= 0", "(0, inf)", "R"),
        ("all(f(s) < f(t) for s in R for t in {}s, inf)) => f(0) < f(1)", "(", "["),
        ("n int >= 2; all(f(k) <= 1/(n - k) for k in 1..{}) => f(1) <= 1/(n - 1)", "n-1", "n"),
        ("any(all(f(k) <= C/k for k in {}..inf) for C in (0, inf)) => any(f(1) <= C for C in R)", "1", "0"),
        ("X random; all(prob(X >= t) <= 1/t for t in {}0, inf)) => prob(X >= 2) <= 1/2", "(", "["),
    ],
)
def test_a_failing_instance_makes_a_proof_vacuous(text, met, unmet):
    for part, vacuous in ((met, False), (unmet, True)):
        result = prove("f function; " + text.format(part), timeout=None, work=3e6)
        assert (result.verdict, result.vacuous) == (Verdict.PROVED, vacuous)
        assert replay(result.certificate).vacuous is vacuous
