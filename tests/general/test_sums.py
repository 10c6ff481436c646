"""Finite sums, vectors and matrices. Each true statement has a false twin, which the same tactics must not prove."""

import pytest

from relucheck import Verdict, prove, replay

WORK = 3e6
V = "d int >= 1; x, y in R^d"
P = "d int >= 1; p, q in (0, 1]^d"
M = "m int >= 1; n int >= 1; A, B in R^(m, n); x, y in R^n"

TWINS = [
    (f"{V} => norm2(x - 2*y) <= norm2(x) + {{}}*norm2(y)", "2", "1"),
    (f"{V}; norm2(y) <= 3 => dot(x, y) <= {{}}*norm2(x)", "3", "2"),
    (f"{V} => norm2(x + y)^2 <= 3*norm2(x)^2 + {{}}*norm2(y)^2", "3/2", "4/3"),
    (f"{V} => norm1(x - y) <= {{}}*norm2(x - y)", "sqrt(d)", "1"),
    (f"{V} => ln(sum(exp(x))) <= max(x) + {{}}", "ln(d)", "ln(d)/2"),
    (f"{V}; r >= 2 => norm(x, {{}}) <= norm2(x)", "r", "1/r"),
    (f"{P}; sum(p) == 1; sum(q) {{}} 1 => sum(p[i]*ln(q[i]/p[i]) for i in 0..d-1) <= 0", "<=", ">="),
    (f"{P} => sum(p[i]*q[i] for i in 0..d-1)*sum(p[i]/q[i] for i in 0..d-1) >= {{}}*sum(p)^2", "1", "2"),
    (f"{M} => norm2(relu(A @ x) - relu(A @ y)) <= opnorm({{}})*norm2(x - y)", "A", "B"),
    (f"{M}; z in R^m => dot(z, A @ x) == dot(transpose(A) @ z, {{}})", "x", "y"),
    ("x in R^6 => norm1(x) <= sqrt({})*norm2(x)", "6", "5"),
    ("x, y in [-1, 1]^9 => dot(x, y) <= {}*norm2(x)", "3", "29/10"),
]


@pytest.mark.parametrize(("text", "true", "false"), TWINS)
def test_the_true_twin_is_proved_and_the_false_one_is_not(text, true, false):
    result = prove(text.format(true), timeout=None, work=WORK)
    assert result.verdict is Verdict.PROVED
    assert prove(text.format(false), timeout=None, work=WORK / 4).verdict is not Verdict.PROVED


def test_a_proof_for_a_fixed_length_replays():
    result = prove("x, y in R^12 => norm2(x + y) <= norm2(x) + norm2(y)", timeout=None, work=WORK)
    assert replay(result.certificate).verdict is Verdict.PROVED
