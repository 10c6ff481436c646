"""Text that could be taken for something else gets the verdict of what it says, or is refused."""

import time

import pytest
import sympy

import relunet as rn
from relucheck import Formula, InputError, enclose, prove, replay


@pytest.mark.parametrize(
    ("latex", "cause"),
    [
        (r"x \in [0,1]^2 \implies |x| \le 1", "norm2"),
        (r"$3!=7$", "!="),
        (r"n int \ge 1 \implies n!! \ge n", "n!!"),
        (r"x \in [0,1] \implies x^{2} \ge 1e-6", "power of ten"),
        (r"x \in [0,1] \implies x \le 2.5\mathrm{e}{-1}", "two ways"),
        (r"\sqrt23 > 4.5", "without braces"),
        (r"\frac123 > 1", "without braces"),
        (r"$2^1.5 > 0$", "without braces"),
        (r"x \in [0,2] \implies x \le 1 \qquad (3)", "equation number"),
        (r"x \in [0,2] \implies x \le 1 \; (3)", "equation number"),
        (r"x \in [0,2] \implies x \le 1 ~(3a)", "equation number"),
        (r"x > 0 \\ y > 0 \implies x > 0", "gap"),
        (r"x > 1 \; y > 1 \implies x > 0", "gap"),
        (r"x > 0 \, y > 0 \implies x > 0", "this 0"),
        (r"x > 1 & y > 1 \implies x > 0", "gap"),
        (r"x > 0 \implies \[0 \le x\] \[-1 \le x\]", "gap"),
        (r"\text{If } x > 0 \implies x^2 > 0", "If"),
        (r"\text{If} x > 0 \implies x^2 > 0", "If"),
        (r"x > 0 \implies x > 0 \text{ almost surely}", "prose"),
        (r"x > 0; \mathrm{x} > 0 \implies x = \mathrm{x}", "two ways"),
        (r"eps > 0 \implies eps^{2} > 0", "mathrm"),
        (r"loss > 0 \implies loss^{2} > 0", "mathrm"),
        (r"f > 0; x > 0; y > 0 \implies f(x+y) = f(x) + f(y)", "not a function"),
        (r"d > 0; x > 0 \implies \frac{d}{dx} x^2 = x", "derivatives"),
        (r"x > 0 \implies (x^2)' > 0", "derivatives"),
        (r"\Delta x > 0 \implies \Delta x^2 > 0", "Δ"),
        (r"x > 0 \implies \left. x \right|_{x=0} = 0", "bracket"),
        (r"x > 0 \implies |2|x|-1| \ge 0", "bars"),
        (r"x > 0 \implies {x+1}^2 > 0", "braces"),
        (r"x > 0 \implies \{x\} < 1", "two ways"),
        (r"x \in ]0,1[ \implies x > 0", "open interval"),
        (r"k \in \{1,3,\dots,9\} \implies k > 0", "rise by 1"),
        (r"k \in \{9,\dots,1\} \implies k > 10", "rise by 1"),
        (r"k \in \{1,\dots,9\} - 1 \implies k > 0", "from a set"),
        (r"1 + \dots + 9 > 0", "dots"),
        (r"x > 0 \implies 1 \le 1,5x \le 2", "comma"),
        (r"\ln(2,5) > 0", "decimal point"),
        (r"1\,000 > 1", "thousands"),
        (r"$2 3 = 6$", "two ways"),
        (r"x \in [0,1] \implies x \le 50%", "comment"),
        (r"x > 0 \implies x \pm 1 > 0", "two cases"),
        (r"x > 0 \implies x \not< 0", "lnot"),
        (r"7 \bmod 2 = 1", "mod"),
        (r"x > 0 \iff x^3 > 0", "each direction"),
        (r"x > 1 \implies x > 0 \implies x > 2", "one =>"),
        (r"x > 0; y > 0 \implies 0 \le x \wedge y \le 1", "min"),
        (r"n int \ge 1 \implies \prod_{i=1}^n i / 2 > 0", "where the prod ends"),
        (r"x > 0 \implies x \le \eqref{a} + x", "eqref"),
        (r"x \in [0,1] \implies x \le 5e{-}4", "power of ten"),
        (r"x \in [0,1] \implies x \le 2\mathrm{e}\!-\!3", "power of ten"),
        (r"x \in [0,2] \implies x \le 1 \; (3-1)", "equation number"),
        (r"x \ge 1 \, y \ge 1 \implies x \ge y", "this 1"),
        (r"\forall t > 0 : a \le b + t \implies a \le b", "how far"),
        (r"x \in \R \implies x \le x^2, \qquad x \ge 1", "put a hypothesis before"),
        (r"x \in \R \implies 0 \le 1 \wedge x \le 1", "min"),
        (r"x \in \R \implies -1 \le 0 \vee x \le 5", "max"),
        (r"x > 0 \implies [x/2] = x/2", "lfloor"),
        (r"x > 0 \implies 2[(x+1)/2] = x + 1", "lfloor"),
        (r"x > 0 \implies x - [x + 1/2] < 0", "lfloor"),
        (r"x > 0 \implies 2\{2x\} = 4x", "lfloor"),
        (r"\pi(10^3) > 200", "looks like a function"),
        (r"g > 0; x > 0 \implies g(2x) = 2gx", "looks like a function"),
        (r"n \in \Z \implies \cos(n+1)\pi \le 1", "what cos applies to"),
        (r"x \in [0,1] \implies \max x^2 = x^2", "one number"),
        (r"x \in [0,1] \implies \max(x(1-x)) = 1/4", "one number"),
        (r"x > 0 \implies \prod_{i=1}^3 (i+1) x = 24x", "where the prod ends"),
        *(
            (rf"n \in \Z; k \in \{{{members}\}} \implies k > 10", "rise by 1")
            for members in (r"0, 0.1, \dots, 1", r"0,\dots,-5", r"-1,\dots,-n", r"0,\dots,0.9", r"n,\dots,n-2")
        ),
    ],
)
def test_latex_is_refused_with_its_cause(latex, cause):
    with pytest.raises(InputError, match=cause):
        prove(latex)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (r"$3! = 7$", "refuted"),
        (r"\epsilon > 0; \varepsilon > 0 \implies \epsilon = \varepsilon", "refuted"),
        (r"\phi > 0; \varphi > 0; \rho > 0; \varrho > 0 \implies \phi = \varphi \lor \rho = \varrho", "refuted"),
        (r"x \in [0,2] \implies x \le 1 \tag{3}", "refuted"),
        (r"x \in [1,2]^2 \implies x[0] \le 0", "refuted"),
        (r"R := [0,1]; x \in \R \implies x \le 1", "refuted"),
        (r"x > 0, \quad y > 0 \quad \Rightarrow \quad xy \not= 0. % a comment", "proved"),
        (r"x > 0 \implies \begin{aligned} x &\le x \\ &\quad + 2 \\ &< x + 3 \end{aligned}", "proved"),
        (r"k \in \{1,2,\dots,9\} \implies {k \over 9} \le 1", "proved"),
        (r"f(t) := t^2; x > 0 \implies f(x+1) > f(x)", "proved"),
        (r"\sqrt[3]{x} \le 1 \implies x \ge 0", "refuted"),
        (r"\forall x \in \R : x > 1 \implies x^2 > 1", "proved"),
        (r"x > 0 \wedge x < 1 \implies \frac12 \left[x + 1\right] < 1; [x - 1]^2 > 0", "proved"),
        (r"k \in \{-3,\dots,-1\}; T > 0 \implies \max\{k, -2\} < 0; e^T > 1", "proved"),
        ("I := [0, 1]; x in I => x*(1 - x) <= 0", "refuted"),
        ("I := (0, 1); x in I => x*(1 - x) > 0", "proved"),
        ("I := [0, 1]; J := (I); x in J^2 => x[0]*(1 - x[0]) <= 0", "refuted"),
        ("B := [0, 1]^2; x in B => x[1]*(1 - x[1]) <= 0", "refuted"),
        ("I(a) := [0, a]; x in I(1) => x*(1 - x) <= 0", "refuted"),
        ("has(S, t) := t in S; x real; has([0, 1], x) => x*(1 - x) <= 0", "refuted"),
        ("L := [[0, 1], [2, 3]]; x in L[0] => x*(1 - x) <= 0", "refuted"),
        ("I := [0, 1] => sup(t*(1 - t) for t in I) <= 0", "refuted"),
        ("I := [0, inf); S := {1, 2}; K := 1..3; x in I; s in S; k in K => x + s*k >= 1", "proved"),
        ("S := R^2; x in S => x[0]^2 >= 0", "proved"),
        ("R := [0, 1]; x in ℝ => x <= 1", "refuted"),
        ("R > 0; x in R => x^2 + R > 0", "proved"),
        ("v := [3, 4] => norm2(v) == 5; (v^2)[1] == 16", "proved"),
        ("x > 0; y > x => x!=y; x!=0", "proved"),
        ("3! == 6; 3 != 7; (3!)! == 720", "proved"),
        ("gamma > 0 => Gamma(3)*gamma == 2*gamma", "proved"),
        ("erf := 2; arctan(t) := t => arctan(erf) == 2", "proved"),
    ],
)
def test_verdicts(text, verdict):
    result = prove(text)
    assert result.verdict == verdict == replay(result.certificate).verdict


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sum(i for i in 1...10) <= 1", "two dots"),
        ("sum(i for i in 0.5..2.5) == 3", "whole number"),
        ("3!! == 720", "two ways"),
        ("3!=7", "two ways"),
        ("x in [2, 3] =>\n  0 <= 5\n  -x <= 3", "line break"),
        ("n int >= 3 => n!=n - 1", "two ways"),
        ("n in {1, 2} => n!=3", "two ways"),
        ("x in [1,000] => x > 5", "thousands"),
        ("x in [0, 1] => 0 <= x - 1/2, 2*x - 5 <= 1", "comma"),
        ("x in 2*[0, 1] => x*(2 - x) <= 0", "two ways"),
        ("I := [0, 1] + 1 => max(t*(3 - t) for t in I) <= 2", "two ways"),
        ("x_i > 0; n int >= 1 => sum(x_i for i in 1..n) == n*x_i", "does not vary"),
        ("a_k > 0; f(k) := a_k => f(1) == f(2)", "does not vary"),
        ("gamma > 0 => gamma(1 + 1) == 1", "not a function"),
        ("γ(2) == 1", "unknown function"),
        ("sign(-1) > 0; sign function => false", "before it is defined"),
        ("gamma(t) := t*gamma(t - 1) => gamma(3) == 3", "before it is defined"),
        ("true => sum(k for k in 1..3) > max(1 for inf in 1..2)", "constant"),
        ("µ > 0; μ < 0 => µ > μ", "looks like"),
        ("A > 0; Α < 0 => A > 0", "looks like"),
        ("ℝ > 0 => true", "a set"),
        ("x in R^4 => x[3..0] <= -5", "upwards"),
        ("[[1, 2], [3, 4]] + [10, 20] == [11, 12, 23, 24]", "two ways"),
        ("[[1, 2], [3, 4, 5]] == [[1, 2, 3], [4, 5]]", "different lengths"),
        ("x > 1 => x > 0 => x > 2", "one =>"),
    ],
)
def test_plain_text_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        prove(text)


@pytest.mark.parametrize("value", [[0, 1], (0, 1), "[0, 1]", "(0, 1)", "[0, 1)"])
@pytest.mark.parametrize(
    "text",
    [
        "x in I => x*(1 - x) <= 0",
        "sup(t*(1 - t) for t in I) <= 0",
        "all(t*(1 - t) <= 0 for t in I)",
        "not any(t*(1 - t) > 0 for t in I)",
        "max(t*(1 - t) for t in I) <= 0",
    ],
)
def test_a_given_pair_is_not_taken_for_its_two_ends(text, value):
    with pytest.raises(InputError):
        prove(text, {"I": value})


def test_given_names():
    assert prove("x in {t for t in I} => x*(1 - x) == 0; sum(t for t in I) == 1", {"I": [0, 1]})
    assert prove("depth(N) == depth; erf(1) == 2", {"N": rn.maximum(2), "depth": 2, "erf": Formula("2*x")})
    assert prove(r"x > 0 \implies \Gamma(x) = 2x", {"Γ": Formula("2*x")})
    for name in ("inf", "oo", "e", "π"):
        with pytest.raises(InputError, match="cannot be the name"):
            prove("true", {name: 1})


@pytest.mark.parametrize(
    ("name", "latex"),
    [
        ("abs", r"\lvert -4 \rvert = 4"),
        ("sqrt", r"\sqrt{4} = 2"),
        ("lg", r"\log_2 4 = 2"),
        ("max", r"\max(1, 4) = 4"),
        ("prod", r"\prod_{i=1}^3 i = 6"),
        ("factorial", r"$3! = 6$"),
        ("gamma", r"\Gamma(3) = 2"),
    ],
)
def test_a_given_name_does_not_change_what_a_sign_means(name, latex):
    assert prove(latex, {name: Formula("x + 9")})
    assert prove(rf"\operatorname{{{name}}}(\mathrm{{z1}}) = 10", {name: Formula("x + 9"), "z1": 1})


def test_bars_around_a_given_vector_are_refused():
    with pytest.raises(InputError, match="norm2"):
        prove(r"x \ge 1 \implies |v| \le x", {"v": [1, 1]})


def test_a_comment_ends_with_its_line():
    assert prove("x > 0 => x > 0 # so far\r; x > 1").verdict == "refuted"


x = sympy.Symbol("x", real=True)


@pytest.mark.parametrize(
    "relation",
    [
        sympy.Eq(x > 0, x**3 > 0),
        sympy.Ne(x > 0, x > 1),
        sympy.Equivalent(x > 0, x**3 > 0),
        sympy.Implies(x > 0, sympy.Implies(x > 1, x > 2)),
        *(sympy.Symbol(name) >= x for name in ("e", "π", "oo", "inf", "true", "int", "x + 1", "x#", "x")),
        sympy.Wild("w") >= x,
        sympy.Function("abs")(x) >= 0,
        sympy.Ge(type("Max", (sympy.Function,), {})(x, 1), x, evaluate=False),
    ],
)
def test_sympy_is_refused(relation):
    with pytest.raises(InputError):
        prove(relation)


def test_sympy_keeps_its_meaning():
    gamma, dummy, zero = sympy.Symbol("gamma", positive=True), sympy.Dummy("x"), sympy.Symbol("z", zero=True)
    assert prove(sympy.Gt(sympy.gamma(gamma), 0, evaluate=False))
    assert prove(sympy.Eq(dummy, x)).verdict == "refuted"
    assert prove(sympy.Le(zero, 0, evaluate=False))
    assert prove(~((x > 1) & (x < 0)) & ((x > 0) | (x < 1)))
    assert prove(sympy.Lt(sympy.atan(1) + sympy.erf(1), 2, evaluate=False))


@pytest.mark.parametrize(
    "text",
    [
        "sum(1/k^2 for k in 1..10^6) <= 2",
        "sum([1/k for k in 1..10^6]) <= 20",
        "prod([k for k in 1..10^6]) > 0",
        "prod(k + 1 for k in 1..10^6) > 0",
        "all(k > 0 for k in 1..10^6)",
        "sum(factorial(10^5 + k) for k in 1..1000) > 0",
        "x in R^1000000 => sum(x^2) >= 0",
        "x in [0, 1]^1000000 => max(x) <= 1",
    ],
)
def test_long_ranges_keep_the_time_limit(text):
    start = time.process_time()
    assert prove(text, timeout=0.2).verdict in ("proved", "unknown")
    assert time.process_time() - start < 1.5


def test_many_constants_are_summed_exactly():
    assert enclose("sum(1/(k*(k + 1)) for k in 1..999)")[:2] == (enclose("999/1000").low,) * 2
    assert prove("prod(k for k in 1..200) == 200!")
