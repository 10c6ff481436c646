"""What the notation of general statements is read as, and what is refused."""

import re
from pathlib import Path

import pytest
import sympy

import relunet as rn
from relucheck import InputError
from relucheck.language import parse

VECTORS = "d int >= 1; x, y in R^d"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("q real => sum(q^k for k in 2..inf) > 0", "0 < sum(q^_0 for _0 in 2..inf)"),
        ("integral(exp(-t^2) for t in R) > 0", "0 < integral(exp(-_0^2) for _0 in (-inf, inf))"),
        ("sup(1/t for t in (1, inf)) > 0", "0 < sup(1/_0 for _0 in R if 1 < _0)"),
        ("any(k < t for k in Z for t in (-inf, k])", "any(_0 < _1 for _0 in Z for _1 in R if _1 <= _0)"),
        ("all(u[0] <= u[1] for u in Z^2)", "all(_0 <= _1 for _0 in Z for _1 in Z)"),
        ("limit(sin(pi*n), n, inf) == 0", "limit(sin(pi*_0), _0, inf, integer) == 0"),
        ("limit(sin(pi*x), x, -inf) == 0", "limit(sin(pi*_0), _0, -inf) == 0"),
        ("limit(integral(t for t in [0, T]), T, inf) == 0", "limit(integral(_0 for _0 in [0, _1]), _1, inf) == 0"),
        ("limit(sum(t for t in 0..T), T, inf) == 0", "limit(sum(_0 for _0 in 0.._1), _1, inf, integer) == 0"),
        ("n real >= 1 => limit(sin(pi*n), n, inf) == 0", "limit(sin(pi*_0), _0, inf) == 0"),
        ("x int; y := 1/x => limit(y, x, inf) == 0", "limit(1/_0, _0, inf, integer) == 0"),
        ("x > 0 => limit(sqrt(x), x, 0, right) == 0", "limit(sqrt(_0), _0, 0, right) == 0"),
        ("x real; y := x^2 => derivative(y, x) == 0", "derivative(_0^2, _0, x) == 0"),
        ("x real; g(t) := derivative(t*x, t) => g(x) == 0", "derivative(_0*x, _0, x) == 0"),
        ("n int => 1 ≳ n", "n <~ 1"),
        ("a function; x in R^2 => a(x)[1] == a(x[0])", "a(x[1]) == a(x[0])"),
        ("f function; x in R^2 => f(x) == 0", "f(x[0], x[1]) == 0"),
        (f"f, a function; {VECTORS} => f(a(x)) == a(1)", "f([a(x[_0]) for _0 in 0..d - 1]) == a(1)"),
        (
            "X, Y random => independent(X, Y)",
            "independent(ind(_0 == 1)*X(_1) + ind(_0 == 2)*Y(_1) for _0 in 1..2 for _1)",
        ),
        (
            "random, limit real; norm(t) := 2*t; expect function => norm(random) < expect(limit)",
            "2*random < expect(limit)",
        ),
    ],
)
def test_readings(text, shown):
    assert repr(parse(text).conclusion) == shown


def test_types_and_sizes():
    statement = parse(f"{VECTORS}; W in R^(2, d); X random; Y, Z random function; w(0) := 1; w(k + 1) := 2 => true")
    kinds = {"d": "int", "x": "vector", "y": "vector", "W": "matrix", "w": "recursive"}
    assert statement.variables == kinds | dict.fromkeys("XYZ", "random")
    assert repr(statement.sizes) == "{'x': (d,), 'y': (d,), 'W': (2, d)}"
    assert repr(parse("t real; x in R^(t/2) => true").hypotheses) == "(floor(t/2) == t/2, 1 <= t/2)"


def test_a_term_is_one_tree_wherever_it_stands():
    statement = parse(f"{VECTORS} => sum(norm1(x) for i in 1..d) <= sum(abs(x[j]) for j in 0..d-1)")
    inner, outer = statement.conclusion.args
    assert inner.args[0] is outer is statement.read("norm1(x)")


def test_a_hint_uses_functions_as_the_statement_does():
    statement = parse(f"f function; {VECTORS} => f(x) <= f(y)")
    assert statement.read("f(x) <= f(y)") is statement.conclusion
    with pytest.raises(InputError, match="elsewhere"):
        statement.read("f(1) <= 0")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("w(0) := 1 => true", "no step"),
        ("w(k + 1) := w(k) => true", "no base"),
        ("w(k) := 2*w(k - 1) => true", "no base"),
        ("m int; w(m) := 1; w(k + 1) := w(k) => true", "twice"),
        ("w(0) := 1; w(0) := 2; w(k + 1) := w(k) => true", "twice"),
        ("w(0) := 1; w(2) := 1; w(k + 1) := w(k) => true", "consecutive"),
        ("w(0) := 1; w(2*k) := w(k) => true", "a base, such as"),
        ("w(0) := w(0) + 1; w(k + 1) := 0 => true", "may not end"),
        ("w(0) := 1; w(k + 1) := w(k + 1) + 1 => true", "may not end"),
        ("w(0) := 1; w(k + 1) := w(w(k)) => true", "may not end"),
        ("w(0) := 1; g(k) := w(k + 2); w(k + 1) := g(k) + 1 => true", "may not end"),
        ("w(0) := 1; w(k + 1) := sum(w(j) for j in 0..k+1) => true", "may not end"),
        ("m int >= 0; w(0) := 1; w(k + 1) := w(k + m) => true", "may not end"),
        ("u(0) := 0; v(0) := 0; u(k + 1) := v(k + 1); v(k + 1) := u(k + 1) + 1 => true", "may not end"),
        ("w(0) := 1; w(k + 2) := w(k + 1) + w(k) => true", "more base cases"),
        ("w(0) := 1; t := w(1); w(k + 1) := t + 1 => true", "before its definition is complete"),
        ("w(0) := 1; w(k + 1) := w(k) => w(-1) == 1", "from 0 on"),
        ("w(0, x) := x; w(k + 1) := 0 => true", "same number"),
        ("w(0, x) := x; w(k + 1, x) := w(k, 1/x) => true", "unchanged"),
        ("d int; w(0, x) := x; w(k + 1, x) := sum([1/w(k, i) for i in 0..d]) => true", "unchanged"),
        (f"{VECTORS}; w(0) := x; w(k + 1) := concat(w(k), 1) => true", "at its base"),
        (f"{VECTORS}; w(0) := 0; w(k + 1) := w(k) + x => true", "at its base"),
        ("x real; w(0) := x; w(k + 1) := w(k) => derivative(w(1), x) == 0", "make it a parameter"),
        (f"{VECTORS}; sum(x[i] for i in 1..d) == 1 => true", "count from 0"),
        (f"{VECTORS} => x[d] == 0", "count from 0"),
        (f"{VECTORS} => sum(x[1..d]) == 0", "count from 0"),
        (f"{VECTORS} => x*y <= 1", "dot(x, y)"),
        (f"{VECTORS} => norm(x) >= 0", "norm(x, p)"),
        (f"{VECTORS} => sum(k*x for k in 1..d) <= 1", "are vectors"),
        (f"{VECTORS}; g function => dot(g(1), x) == 0", "two vectors"),
        (f"{VECTORS}; f function; f(0) == 0 => f(x) <= 1", "zero vector"),
        (f"{VECTORS}; f function => f(x, 1) == f(1, x)", "elsewhere"),
        (f"{VECTORS} => limit(norm2(x), d, inf) == 0", "size of a vector"),
        (f"{VECTORS} => integral(1 for u in [0, 1]^d) == 1", "fixed dimension"),
        ("W in R^(2, 2) => norm2(W) >= 0", "opnorm"),
        ("W in R^(2, 2) => W^2 >= 0", "W @ W"),
        ("W in R^(2, 3); x in R^2 => W @ x >= 0", "meets"),
        ("sum(2^k for k in -inf..0) == 2", "first term"),
        ("prod(1 for k in 1..inf) == 1", "finite ends"),
        ("n int; all(i <= j for j in 1..i for i in 1..n) => true", "left to right"),
        ("n int; k in {j for j in 1..n} => true", "braces"),
        ("X >= 0; expect(X) <= 1 => true", "X random"),
        ("X function => expect(X(1)) == X(1)", "X random function"),
        ("X random => X(1) == 0", "X random function"),
        ("X random; k in 1..X => true", "is random"),
        ("X random; x in R^X => true", "random"),
        ("X random => all(k > 0 for k in 1..X)", "almost surely"),
        ("X random => not all(X > t for t in R)", "almost surely"),
        ("X random; n int => any(X == k for k in 1..n)", "almost surely"),
        ("X, Y random; F(t) := prob(X <= t) => F(Y) == prob(X <= Y)", "two ways"),
        ("X random => X <~ 1", "cannot be random"),
        ("x > 0 => limit(abs(x)/x, x, 0) == 1", "right"),
        ("n int; n <= 5 => limit(1/n, n, inf) == 0", "does not apply"),
        ("n int => limit(n, n, 0) == 0", "only tend to inf"),
        ("a function => limit(a(t), t, inf) == 0", "'t int' or 't real'"),
        ("n >= 1; limit(sin(pi*n), n, inf) == 0; n int => false", "put the declaration first"),
        ("n int; g(t) := limit(t/n, n, inf) => g(n) == 1", "may or may not vary"),
        ("x real; y == x^2 => derivative(y, x) == 0", "y :="),
        ("n int; n <~ 1 => true", "for C in (0, inf)"),
        ("n int => not n <~ 1", "for C in (0, inf)"),
        ("n int => n == O(n)", "A <~ B"),
        ("n int => 1 == o(n)", "limit"),
        ("n int => n == Theta(n)", "B <~ A <~ B"),
        ("X random => E[X] > 0", "expect(X)"),
        ("X random => P(X > 0) > 0", "prob("),
        ("X random => Var(X) > 0", "variance(X)"),
        ("x real => f(x) > 0", "'f function'"),
        ("x real => N(x) > 0", "--net N=FILE"),
        ("all(k > 1 => k > 0 for k in Z)", "not A or B"),
        ("x in 0.0..1.0 => x*(1 - x) <= 0", "[a, b]"),
        ("x in -pi..pi => sin(x) < 1", "[a, b]"),
        ("x_ijk > 0 => sum(x_ijk for i in 1..3) == 3*x_ijk", "does not vary"),
        ("a <= x^2, y^2 <= b => a <= y^2", "comma"),
        ("X random => mean(X^2) == mean(X)^2", "expect(X)"),
        ("X random => max(X) == min(X)", "one random number"),
        ("X random => norm(X, 2) <= norm(X, 1)", "expect(abs(X)^p)"),
        ("X random; Y == 2*X => variance(X) == 0", "Y := ..."),
        (f"g function; {VECTORS} => norm1(g(x) - g(y)) <= norm2(g(x) - g(y))", "[g(x, i) for i in 0..d-1]"),
        ("x function => norm(x(1), inf) == abs(x(1))", "one number"),
        (f"{VECTORS}; norm2(x - u) <= 1 => norm1(u) == norm2(u)", "'u in R^d'"),
        (f"{VECTORS} => norm1(mean(i*x for i in 1..2)) >= 0", "are vectors"),
    ],
)
def test_refusals_name_their_cause(text, cause):
    with pytest.raises(InputError, match=re.escape(cause)) as error:
        parse(text)
    assert ("--net" in str(error.value)) == ("N(" in text or "P(" in text)


@pytest.mark.parametrize("symbol", [sympy.Dummy("t"), sympy.Symbol("t", positive=True)])
def test_a_given_symbol_is_a_plain_real_variable(symbol):
    for value in (symbol, [1, symbol], rn.affine([[symbol]], [0])):
        with pytest.raises(InputError, match="plain Symbol"):
            parse("true", {"a": value})


def test_only_a_given_pair_may_be_meant_as_an_interval():
    given = {"N": rn.affine([[1, 2]], [0]), "I": [0, 1]}
    assert repr(parse("x real => all(w <= x for w in weights(N, 1))", given).conclusion) == "1 <= x and 2 <= x"
    with pytest.raises(InputError, match="two ways"):
        parse("J := I => all(s <= t for s in {0} for t in J)", given)


def test_the_manual_s_statements_are_read():
    page = (Path(__file__).parents[2] / "docs/general.md").read_text(encoding="utf-8")
    lines = "".join(re.findall(r"```text\n(.*?)```", page, re.DOTALL)).splitlines()
    assert lines and all(parse(line).links for line in lines)
