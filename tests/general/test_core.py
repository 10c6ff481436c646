"""Quantifiers, suprema and the arithmetic at the leaves. Each true statement has a false twin."""

import pytest

from relucheck import Verdict, prove, replay
from relucheck.language import parse
from relucheck.provers.general import Proving

LIPSCHITZ = "all(abs(f(s) - f(t)) <= L*abs(s - t) for s in R for t in R)"
CONVEX = "all(f(t*u + (1 - t)*v) <= t*f(u) + (1 - t)*f(v) for u in R for v in R for t in [0, 1])"
SMOOTH = "all(f(y) <= f(x) + dot(g, y - x) + L/2*norm2(y - x)^2 for y in R^d)"
BOUNDED = "all(abs(f(t)) <= 3 and abs(g(t)) <= 2 for t in R)"

TWINS = [
    ("f function; x real => f(x) <= f(x) + {}", "1", "-1"),
    (f"f function; L >= 0; x, y real; {LIPSCHITZ} => abs(f(f(x)) - f(f(y))) <= {{}}*abs(x - y)", "L^2", "L"),
    (f"f function; L >= 0; x in [0, 1]; {LIPSCHITZ} => abs(f(x) - x*f(1) - (1 - x)*f(0)) <= L/{{}}", "2", "3"),
    (f"f function; 0 <= L < 1; x, y real; f(x) == x; f(y) == {{}}; {LIPSCHITZ} => x == y", "y", "0"),
    (f"f function; x in [0, {{}}]; {CONVEX} => f(x) <= max(f(0), f(1))", "1", "2"),
    (
        f"f function; d int >= 1; L > 0; x, g in R^d; {SMOOTH}; all(f(y) >= 0 for y in R^d) => norm2(g)^2 <= {{}}*f(x)",
        "2*L",
        "L",
    ),
    (
        "f function; x, y real; all(f(s) <= f(t) for s in R for t in [s, inf)) => f(max(x, y)) == {}(f(x), f(y))",
        "max",
        "min",
    ),
    ("f function; x, y real; x {} y; y <= x => f(x) == f(y)", "<=", ">="),
    ("a > 0; r real; all(r <= a/t + t for t in (0, inf)) => r <= {}*sqrt(a)", "2", "19/10"),
    ("a real; all(a <= eps for eps in (0, inf)) => a {} 0", "<=", "<"),
    ("n int >= 1; x in [0, 1] => any(abs(x - k/n) <= 1/({}*n) for k in 0..n)", "2", "3"),
    ("f function; any(f(t) > 1 for t in R); all(f(t) <= c for t in R) => c > {}", "1", "2"),
    ("f function; all(f(t) >= 1 for t in R) or all(f(t) <= {} for t in R) => f(0)*f(1) >= 1", "-1", "0"),
    (
        f"f function; g function; {BOUNDED} => sup(f(t) for t in R) - sup(g(t) for t in R) {{}} "
        "sup(f(t) - g(t) for t in R)",
        "<=",
        ">=",
    ),
    ("y real => sup(x*y - x^2 for x in R) == y^2/{}", "4", "2"),
    ("a real; b real => sup(abs(abs(x) - a*x - b) for x in [-1, 1]) >= {}", "1/2", "2/3"),
    ("f function; x real; {} => inf(f(u) + (u - x)^2 for u in R) <= f(x)", "all(f(u) >= 0 for u in R)", "f(x) >= 0"),
    (
        "a function; n int >= 1 => max(min(a(i, j) for j in 1..n) for i in 1..n) {} "
        "min(max(a(i, j) for i in 1..n) for j in 1..n)",
        "<=",
        ">=",
    ),
]


@pytest.mark.parametrize(("text", "true", "false"), TWINS)
def test_a_true_statement_is_proved_and_its_twin_is_not(text, true, false):
    result = prove(text.format(true), timeout=None, work=3e6)
    assert result.verdict is Verdict.PROVED
    assert not result.vacuous
    assert replay(result.certificate).verdict is Verdict.PROVED
    assert Proving(parse(text.format(false))).advance(200_000) is None


def test_hypotheses_that_no_function_meets_are_reported():
    assert prove("f function; all(f(t) >= 1 for t in R); f(2) <= 0 => f(3) >= 0", timeout=None, work=3e6).vacuous


def test_an_unknown_says_what_was_tried_and_which_goal_stayed_open():
    text = "f function; all(f(k) == sin(k!) for k in 0..inf) => f(0) <= 1; all(f(n) != 1/3 for n in 5..inf)"
    result = prove(text, timeout=None, work=600_000)
    assert result.verdict is Verdict.UNKNOWN
    assert "no small counterexample was found" in result.detail
    assert "the goal f(i) != 1/3 where 5 <= i stayed open" in result.detail
