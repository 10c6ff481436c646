"""Statements that a mathematician reads in one way and the reader would read in another. Each has a clear twin."""

import pytest

from relucheck import Verdict, prove
from relucheck.base.errors import StatementError
from relucheck.language import parse

X = "d int; x in R^d"
CASES = [
    (f"{X} => norm2(?) <= norminf(x)", "relu(x)", "max(x, 0)", "one number"),
    (f"{X}; ?norm2(y) <= norm2(x) => norm1(y) <= norm2(x)", "y in R^d; ", "", "one number"),
    (f"{X}; t in [0, 1]; ?norm2(t*x + (1 - t)*y) <= 1 => true", "y in R^d; ", "", "a number or a vector"),
    ("W in R^(2, 2); x in R^2; ?norm2(W @ x + b) <= 1 => true", "b real; ", "", "a number or a vector"),
    (f"{X}; f function; ?f(y) <= f(x) => true", "y in R^d; ", "", "undeclared name"),
    (f"{X}; g function => norm2(x - ?/2) >= 0", "[g(x, i) for i in 0..d-1]", "g(x)", "one number"),
    ("W in R^(3, 2) => W[0, 0] <= sum(W[i]? for i in 0..2)", "[0]", "", "are vectors"),
    ("W in R^(3, 2) => W[0, 0] <= mean(W[i]? for i in 0..2)", "[0]", "", "are vectors"),
    ("x in [0, 1]; L := x^2 => all(L <= 1 for ? in R)", "y", "x", "hides"),
    ("x in R^2; L := norm2(x) => all(L <= 1 for ? in R^2)", "y", "x", "hides"),
    ("x real; f(t) := t*x => all(derivative(f(1), ?) == 0 for ? in R)", "y", "x", "hides"),
    ("h > 0; w(0) := 1; w(k + 1) := (1 - h)*w(k) => all(w(1) < 1 for ? in R)", "y", "h", "hides"),
    ("X random; ?2*X == Y => variance(X) == 0", "Y random; ", "", "would be a constant"),
]


@pytest.mark.parametrize(("text", "clear", "misread", "message"), CASES)
def test_a_likely_misreading_is_refused(text, clear, misread, message):
    assert parse(text.replace("?", clear)).is_general
    with pytest.raises(StatementError, match=message):
        parse(text.replace("?", misread))


def test_an_index_may_hide_a_variable_that_no_definition_holds():
    assert parse("n int; f(t) := 2*t; H(m) := sum(f(m)/n for n in 1..m) => all(H(n) >= H(k) for k in 1..n)").is_general


@pytest.mark.parametrize(("bound", "verdict"), [(">= 1", Verdict.PROVED), ("<= -1", Verdict.ERROR)])
def test_the_mean_over_an_empty_range_is_undefined(bound, verdict):
    assert prove(f"n int {bound} => mean(0*i for i in 1..n) == 0", timeout=None, work=3e5).verdict is verdict
