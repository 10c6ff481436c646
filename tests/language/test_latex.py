from fractions import Fraction

import pytest
import sympy
from hypothesis import assume, given
from hypothesis import strategies as st

from relucheck import InputError, enclose, prove
from relucheck.latex.formulas import from_latex


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\ln(4MBc) \le \frac{3B}{2}\ln(eM)", "ln(4*M*B*c) <= (3*B)/2*ln(e*M)"),
        (r"$x \in \mathbb{R}^8 \Rightarrow N(x) = \max(x)$", "x in R^8 => N(x) == max(x)"),
        (r"k int >= 3 => \left\lceil \log_2 k \right\rceil \geq 2", "k int >= 3 => ceil(lg(k)) >= 2"),
        (r"\sum_{i=1}^{n} i^2 \leq \binom{n}{k} n!", "sum(i^2 for i in 1..n) <= binomial(n, k)*factorial(n)"),
        (r"||x|-|y|| \le 2|x||y| + \|v\|_\infty", "abs(abs(x) - abs(y)) <= 2*abs(x)*abs(y) + norminf(v)"),
        (r"c > 0 \implies c(b-a)^2 \le f(x)^2 + \max\{1,p\}", "c > 0 => c*(b - a)^2 <= f(x)^2 + max(1, p)"),
        (r"\ln x \ln y + \sin^2 x \ne \ln x^2", "ln(x)*ln(y) + sin(x)^2 != ln(x^2)"),
        (r"K \in \{1,\dots,n\}; y \in (0,\infty)", "K in 1..n; y in (0, inf)"),
        (r"\begin{align} a &\le b \label{e:1} \\ &< \tfrac12 c. \end{align}", "a <= b < 1/2*c"),
        (r"a / \frac{b}{c} + 3em + x_{10}^{-3}", "a/(b/c) + 3*e*m + x_10^(-3)"),
        (r"\mathbb{1}_{A > 6^d} \Gamma(p+1) \sqrt[3]{x}", "ind(A > 6^d)*gamma(p + 1)*x^(1/3)"),
    ],
)
def test_readings(latex, text):
    assert from_latex(latex) == text


@pytest.mark.parametrize(
    "latex",
    [
        "a/bc",
        "a/-2c",
        r"\ln 2x",
        r"2\frac{1}{2}",
        "x^23",
        r"\sum_{i=1}^n i + 1",
        r"\ln(x)^2",
        r"\sin^{-1} x",
        "1{,}5",
    ],
)
def test_what_is_ambiguous_is_refused(latex):
    with pytest.raises(InputError, match="two ways"):
        prove(rf"{latex} \le 1")


@pytest.mark.parametrize(
    "latex",
    [
        r"\foo x",
        r"\frac{1}{x",
        r"\frac{}{2}",
        "(x",
        "x^-1",
        r"\sqrt",
        "() + 1",
        r"}{\binom{n\left{k}}",
        "{" * 3000 + "}" * 3000,
    ],
)
def test_what_is_malformed_is_refused(latex):
    with pytest.raises(InputError):
        prove(rf"x > 0 => 1 \le {latex}")


def test_the_statement_is_echoed_as_it_was_understood():
    result = prove(r"x \in [0,1] \implies |2x - 1| \le \tfrac{1}{2}")
    assert str(result).startswith("read as: x in [0, 1] => abs(2*x - 1) <= 1/2\nrefuted")


x, y = sympy.symbols("x y", positive=True)
EXPRESSIONS = st.recursive(
    st.sampled_from([x, y, sympy.Integer(2), sympy.Integer(-3), sympy.Rational(5, 7)]),
    lambda part: (
        st.builds(sympy.Add, part, part)
        | st.builds(sympy.Mul, part, part)
        | st.builds(sympy.Pow, part, st.sampled_from([-1, -2, 3]))
        | st.builds(
            lambda a, b: sympy.Max(a, b) if (a + b).is_finite is not False and not (a + b).has(sympy.nan) else x,
            part,
            part,
        )
        | st.builds(sympy.floor, part)
        | st.builds(lambda a: abs(a - y), part)
    ),
    max_leaves=8,
)


@given(EXPRESSIONS)
def test_what_sympy_typesets_has_sympys_value(expression):
    value = expression.subs({x: sympy.Rational(13, 11), y: sympy.Rational(17, 19)})
    assume(value.is_Rational)
    text = from_latex(rf"x > 0; y > 0 => {sympy.latex(expression)}").partition("=> ")[2]
    assert enclose(text, {"x": "13/11", "y": "17/19"}).low == Fraction(str(value))


@pytest.mark.parametrize(
    ("latex", "plain"),
    [
        (r"\forall x \in \R \colon \nicefrac{x}{2} \le 1", "x in R => x/2 <= 1"),
        (r"\forall\, x > 0, \forall y > x : y < 2 \Rightarrow x < 2", "x > 0, y > x; y < 2 => x < 2"),
    ],
)
def test_an_opening_quantifier_gives_hypotheses(latex, plain):
    assert prove(latex).statement == prove(rf"{plain} \,").statement
    assert prove(latex).verdict == prove(plain).verdict


def test_a_later_quantifier_stays_in_the_conclusion():
    assert prove(r"x > 0 \implies \forall y > 0 : y > x").verdict == "refuted"
    assert prove(r"x > 0 \implies \exists y > 0 : y > x")
