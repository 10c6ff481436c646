"""Lemmas on random variables. A hypothesis such as `expect(X) == expect(X)` says that the mean exists."""

from relucheck.library.lemma import Lemma


def _exist(*terms: str) -> str:
    return " and ".join(f"expect({term}) == expect({term})" for term in terms)


def _each_exists(*terms: str) -> str:
    return "; ".join(f"all({_exist(term)} for i in m..n)" for term in terms)


_FAMILY = "X random function; m int; n int; k int in m - 1..n; a <= m; n <= b; independent(X(i) for i in a..b)"
_F, _G = "f(i, X(i))", "g(i, X(i))"
_CONJUGATE = f"X random; Y random; X >= 0; Y >= 0; p > 1; q > 1; 1/p + 1/q == 1; {_exist('X^p', 'Y^q')}"
_HOELDER = "expect(X*Y) <= expect(X^p)^(1/p)*expect(Y^q)^(1/q)"
_SUBGAUSSIAN = (
    f"X random function; m int; n int >= m; {_each_exists('X(i)')}; "
    "all(expect(exp(l*X(i))) <= exp(a*l^2 + b*l + c) for i in m..n for l in (0, inf))"
)
_LARGEST = "expect(max(X(i) for i in m..n))"
_RANGE = "X random function; n int >= 1"
_INDEPENDENT = f"{_RANGE}; independent(X(i) for i in 1..n)"
_HOEFFDING = f"{_INDEPENDENT}; a < b; t >= 0; all(a <= X(i) <= b for i in 1..n)"
_DEVIATION, _SMALL = "sum(X(i) - expect(X(i)) for i in 1..n)", "exp(-2*t^2/(n*(b - a)^2))"
_LIGHT = "X random; s > 0; t >= 0; all(expect(exp(l*X)) <= exp(s^2*l^2/2) for l in R)"
_TAIL = "integral(prob(X > t) for t in (0, inf))"

LEMMAS = [
    Lemma("mean-above", "A mean is at least a lower bound.", f"X random; {_exist('X')}; c <= X => c <= expect(X)"),
    Lemma("mean-below", "A mean is at most an upper bound.", f"X random; {_exist('X')}; X <= c => expect(X) <= c"),
    Lemma(
        "bounded-factor",
        "A bounded factor scales a mean by at most its bound.",
        f"X random; Y random; abs(X) <= b; {_exist('Y')} => expect(X*Y) <= b*expect(abs(Y))",
    ),
    Lemma(
        "product-of-squares",
        "A product of square-integrable variables has a mean.",
        f"X random; Y random; {_exist('X^2', 'Y^2')} => 2*expect(X*Y) <= expect(X^2) + expect(Y^2)",
    ),
    Lemma(
        "mean-of-maximum",
        "A maximum of finitely many variables with means has a mean.",
        f"X random function; m int; n int >= m; all({_exist('X(i)')} for i in m..n) "
        "=> expect(X(m)) <= expect(max(X(i) for i in m..n))",
    ),
    Lemma(
        "independent-product",
        "The mean of a product of functions of independent variables is the product of their means.",
        f"f function; {_FAMILY}; all({_exist(_F)} for i in m..n) "
        f"=> expect(prod({_F} for i in m..k)) == prod(expect({_F}) for i in m..k)",
        ["induction k"],
    ),
    Lemma(
        "independent-covariance",
        "The covariance of two sums over independent variables is the sum of the covariances.",
        f"f function; g function; {_FAMILY}; {_each_exists(_F, _G, f'{_F}*{_G}')} "
        f"=> expect(sum({_F} for i in m..k)*sum({_G} for i in m..k)) "
        f"== sum(expect({_F}) for i in m..k)*sum(expect({_G}) for i in m..k) "
        f"+ sum(expect({_F}*{_G}) - expect({_F})*expect({_G}) for i in m..k)",
        ["induction k"],
    ),
    Lemma(
        "independent-mgf",
        "Bounds on the exponential moments of independent variables multiply.",
        f"f function; c function; {_FAMILY}; all(expect(exp({_F})) <= exp(c(i)) for i in m..n) "
        f"=> expect(exp(sum({_F} for i in m..k))) <= exp(sum(c(i) for i in m..k))",
        ["induction k"],
    ),
    Lemma(
        "two-point-mgf",
        "The exponential moment of a coin.",
        "p in [0, 1]; h real => 1 - p + p*exp(h) <= exp(p*h + h^2/8)",
    ),
    Lemma(
        "exp-chord",
        "The exponential moment of a bounded variable is at most that of a coin.",
        "X random; a <= X <= b; l real => "
        "(b - a)*expect(exp(l*X)) <= (b - expect(X))*exp(l*a) + (expect(X) - a)*exp(l*b)",
    ),
    Lemma(
        "two-point-bound",
        "The same for any two points.",
        "a < b; a <= u <= b; l real; (b - a)*y <= (b - u)*exp(l*a) + (u - a)*exp(l*b) => "
        "y <= exp(l*u + l^2*(b - a)^2/8)",
        ["use two-point-mgf at p := (u - a)/(b - a); h := l*(b - a)"],
    ),
    Lemma(
        "hoeffding-lemma",
        "Hoeffding's lemma: a bounded variable is sub-Gaussian.",
        "X random; a <= X <= b; l real => expect(exp(l*X)) <= exp(l*expect(X) + l^2*(b - a)^2/8)",
        [
            "lemma a <= expect(X) <= b",
            "use exp-chord at X := X; a := a; b := b; l := l",
            "cases a < b",
            "use two-point-bound",
        ],
    ),
    Lemma(
        "jensen-exp-means",
        "Jensen's inequality for exp.",
        f"X random; {_exist('X', 'exp(X)')} => exp(expect(X)) <= expect(exp(X))",
    ),
    Lemma(
        "jensen-abs-means",
        "Jensen's inequality for abs.",
        f"X random; {_exist('X')} => abs(expect(X)) <= expect(abs(X))",
    ),
    Lemma(
        "jensen-square-means",
        "Jensen's inequality for the square.",
        f"X random; {_exist('X^2')} => expect(X)^2 <= expect(X^2)",
    ),
    Lemma(
        "jensen-ln-means",
        "Jensen's inequality for ln.",
        f"X random; X > 0; {_exist('X', 'ln(X)')} => expect(ln(X)) <= ln(expect(X))",
    ),
    Lemma(
        "jensen-inverse-means",
        "Jensen's inequality for 1/x.",
        f"X random; X > 0; {_exist('X', '1/X')} => 1/expect(X) <= expect(1/X)",
        ["lemma expect(X) > 0"],
    ),
    Lemma(
        "jensen-sqrt-means",
        "Jensen's inequality for the square root.",
        f"X random; X >= 0; {_exist('X')} => expect(sqrt(X)) <= sqrt(expect(X))",
        ["cases expect(X) > 0"],
    ),
    Lemma(
        "first-moment",
        "The first absolute moment is at most the root of the second.",
        f"X random; {_exist('X^2')} => expect(abs(X)) <= sqrt(expect(X^2))",
        ["cases expect(X^2) > 0"],
    ),
    Lemma(
        "jensen-power-means",
        "Jensen's inequality for powers.",
        f"X random; X >= 0; p >= 1; {_exist('X^p')} => expect(X)^p <= expect(X^p)",
        ["cases expect(X) > 0"],
    ),
    Lemma(
        "lyapunov",
        "Lyapunov's inequality: moments grow with their order.",
        f"X random; X >= 0; 0 < p <= q; {_exist('X^q')} => expect(X^p)^(1/p) <= expect(X^q)^(1/q)",
        [
            "lemma (X^p)^(q/p) == X^q",
            "lemma expect(X^p) >= 0",
            "lemma expect((X^p)^(q/p)) <= expect(X^q)",
            "use jensen-power-means at X := X^p; p := q/p",
            "lemma a >= 0; 0 < p <= q; a^(q/p) <= b => a^(1/p) <= b^(1/q) at a := expect(X^p); b := expect(X^q)",
        ],
    ),
    Lemma(
        "cauchy-schwarz-means",
        "The Cauchy-Schwarz inequality for means.",
        f"X random; Y random; {_exist('X^2', 'Y^2')} => expect(X*Y)^2 <= expect(X^2)*expect(Y^2)",
        ["cases expect(Y^2) > 0", "lemma 0 <= expect((expect(Y^2)*X - expect(X*Y)*Y)^2)"],
    ),
    Lemma(
        "young-means",
        "Young's inequality for means, with free scales.",
        f"{_CONJUGATE}; s > 0; t > 0 => expect(X*Y) <= s*t*(expect(X^p)/(p*s^p) + expect(Y^q)/(q*t^q))",
        ["lemma X*Y <= X^p + Y^q"],
    ),
    Lemma(
        "hoelder-bounded-means",
        "Hölder's inequality, with positive bounds on the moments.",
        f"{_CONJUGATE}; A > 0; B > 0; expect(X^p) <= A; expect(Y^q) <= B => expect(X*Y) <= A^(1/p)*B^(1/q)",
        ["use young-means at X := X; Y := Y; p := p; q := q; s := A^(1/p); t := B^(1/q)"],
    ),
    Lemma(
        "vanishing-moment",
        "A variable whose moment vanishes is 0.",
        f"X random; Y random; X >= 0; p > 0; {_exist('X^p')}; {_exist('X*Y')} "
        "=> ind(expect(X^p) <= 0)*expect(X*Y) <= 0",
        ["cases expect(X^p) <= 0"],
    ),
    Lemma(
        "hoelder-means",
        "Hölder's inequality for means.",
        f"{_CONJUGATE} => {_HOELDER}",
        [
            "lemma expect(X^p) >= 0",
            "lemma expect(Y^q) >= 0",
            "use hoelder-bounded-means at X := X; Y := Y; p := p; q := q; "
            "A := expect(X^p) + ind(expect(X^p) <= 0); B := expect(Y^q) + ind(expect(Y^q) <= 0)",
            "use vanishing-moment at X := X; Y := Y; p := p",
            "use vanishing-moment at X := Y; Y := X; p := q",
            "cases expect(X^p) <= 0",
            "cases expect(Y^q) <= 0",
        ],
    ),
    Lemma("markov", "Markov's inequality.", f"X random; X >= 0; t > 0; {_exist('X')} => prob(X >= t) <= expect(X)/t"),
    Lemma(
        "second-moment",
        "Markov's inequality for the square.",
        f"X random; t > 0; {_exist('X^2')} => prob(abs(X) >= t) <= expect(X^2)/t^2",
    ),
    Lemma(
        "chebyshev",
        "Chebyshev's inequality.",
        f"X random; t > 0; {_exist('X^2')} => prob(abs(X - expect(X)) >= t) <= variance(X)/t^2",
    ),
    Lemma(
        "shifted-second-moment",
        "Markov's inequality for the square of a shifted variable.",
        f"X random; t + u > 0; {_exist('X^2')} => (t + u)^2*prob(X - expect(X) >= t) <= variance(X) + u^2",
        ["lemma (t + u)^2*prob(X - expect(X) >= t) <= expect((X - expect(X) + u)^2)"],
    ),
    Lemma(
        "cantelli",
        "Cantelli's one-sided inequality.",
        f"X random; t > 0; {_exist('X^2')} => prob(X - expect(X) >= t) <= variance(X)/(variance(X) + t^2)",
        ["lemma variance(X) >= 0", "use shifted-second-moment at X := X; t := t; u := variance(X)/t"],
    ),
    Lemma(
        "paley-zygmund",
        "The Paley-Zygmund inequality.",
        "X random; 0 <= t <= expect(X); expect(X^2) > 0 => (expect(X) - t)^2/expect(X^2) <= prob(X > t)",
    ),
    Lemma(
        "chernoff-bound",
        "A bound on an exponential moment bounds a tail.",
        "X random; l >= 0; expect(exp(l*X)) <= exp(c) => prob(X >= 0) <= exp(c)",
    ),
    Lemma(
        "zero-factor",
        "A product with a factor 0 is 0.",
        "a function; m int; n int; j int >= m - 1; n >= j + 1; a(j + 1) == 0 => prod(a(i) for i in m..n) == 0",
        ["induction n"],
    ),
    Lemma(
        "unit-factors",
        "A product of ones is 1.",
        "a function; m int; n int >= m - 1; all(a(i) == 1 for i in m..n) => prod(a(i) for i in m..n) == 1",
        ["induction n"],
    ),
    Lemma(
        "any-rate",
        "A bound with a free parameter, at one value.",
        "r > 0; all(y <= u/l + a*l for l in (0, inf)) => y <= u/r + a*r",
    ),
    Lemma(
        "best-rate-squared",
        "The best value of a free parameter in a bound, for a positive number.",
        "a >= 0; u >= 0; y > 0; all(y <= u/l + a*l for l in (0, inf)) => y^2 <= 4*a*u",
        ["use any-rate at y := y; u := u; a := a; r := (2*u + y)/(y + 2*a)"],
    ),
    Lemma(
        "best-rate",
        "The best value of a free parameter in a bound.",
        "a >= 0; u >= 0; all(y <= u/l + a*l for l in (0, inf)) => y <= 2*sqrt(a*u)",
        ["cases y > 0", "use best-rate-squared"],
    ),
    Lemma(
        "mean-from-exponential",
        "A bound on the mean of exp(X) bounds the mean of X.",
        f"X random; Y random; {_exist('X')}; exp(X) <= Y; B > 0; expect(Y) <= B => expect(X) <= ln(B)",
        ["lemma expect(X) <= ln(B) - 1 + expect(Y)/B"],
    ),
    Lemma(
        "mean-of-maximum-mgf",
        "The mean of a maximum, from exponential moments.",
        f"X random function; m int; n int >= m; l > 0; "
        f"all({_exist('X(i)')} and expect(exp(l*X(i))) <= exp(c) for i in m..n) => "
        f"l*expect(max(X(i) for i in m..n)) <= c + ln(n - m + 1)",
        [
            "use mean-from-exponential at X := l*max(X(i) for i in m..n); Y := sum(exp(l*X(i)) for i in m..n); "
            "B := (n - m + 1)*exp(c)"
        ],
    ),
    Lemma(
        "subgaussian-maximum-at-rate",
        "The mean of a maximum of sub-Gaussian variables, with a free parameter.",
        f"{_SUBGAUSSIAN}; r > 0 => {_LARGEST} - b <= (c + ln(n - m + 1))/r + a*r",
        ["use mean-of-maximum-mgf at X(i) := X(i); m := m; n := n; l := r; c := a*r^2 + b*r + c"],
    ),
    Lemma(
        "mean-of-subgaussian-maximum",
        "The mean of a maximum of sub-Gaussian variables.",
        f"{_SUBGAUSSIAN}; a >= 0; c >= 0 => {_LARGEST} <= b + 2*sqrt(a*(c + ln(n - m + 1)))",
        [
            f"use best-rate at y := {_LARGEST} - b; u := c + ln(n - m + 1); a := a",
            "use subgaussian-maximum-at-rate at X(i) := X(i); m := m; n := n; a := a; b := b; c := c",
        ],
    ),
    Lemma(
        "chernoff",
        "Chernoff's bound.",
        f"X random; l >= 0; t real; {_exist('exp(l*X)')} => prob(X >= t) <= exp(-l*t)*expect(exp(l*X))",
    ),
    Lemma(
        "union-bound",
        "The union bound.",
        f"{_RANGE} => prob(any(X(i) > 0 for i in 1..n)) <= sum(prob(X(i) > 0) for i in 1..n)",
    ),
    Lemma(
        "bounded-variance",
        "Popoviciu's bound on the variance of a bounded variable.",
        "X random; a <= X <= b => variance(X) <= (b - a)^2/4",
    ),
    Lemma(
        "independent-variance",
        "The variance of a sum of independent variables is the sum of their variances.",
        f"{_INDEPENDENT}; all({_exist('X(i)^2')} for i in 1..n) => "
        f"variance(sum(X(i) for i in 1..n)) == sum(variance(X(i)) for i in 1..n)",
    ),
    Lemma("hoeffding", "Hoeffding's inequality.", f"{_HOEFFDING} => prob({_DEVIATION} >= t) <= {_SMALL}"),
    Lemma(
        "hoeffding-two-sided",
        "Hoeffding's inequality for both tails.",
        f"{_HOEFFDING} => prob(abs({_DEVIATION}) >= t) <= 2*{_SMALL}",
    ),
    Lemma(
        "subgaussian-tail",
        "The tails of a sub-Gaussian variable.",
        f"{_LIGHT} => prob(abs(X) >= t) <= 2*exp(-t^2/(2*s^2))",
    ),
    Lemma(
        "subgaussian-sum",
        "A sum of independent sub-Gaussian variables is sub-Gaussian.",
        f"{_INDEPENDENT}; v function; r real; all(expect(exp(l*X(i))) <= exp(v(i)*l^2/2) for i in 1..n for l in R) => "
        f"expect(exp(r*sum(X(i) for i in 1..n))) <= exp(sum(v(i) for i in 1..n)*r^2/2)",
    ),
    Lemma(
        "jensen-means",
        "Jensen's inequality for a function with a supporting line at the mean.",
        f"X random; f function; g real; {_exist('X', 'f(X)')}; "
        f"all(f(x) >= f(expect(X)) + g*(x - expect(X)) for x in R) => f(expect(X)) <= expect(f(X))",
        ["lemma f(expect(X)) + g*(expect(X) - expect(X)) <= expect(f(X) - g*(X - expect(X)))"],
    ),
    Lemma(
        "layer", "The integral of an indicator is a length.", "x >= 0 => integral(ind(t < x) for t in (0, inf)) == x"
    ),
    Lemma(
        "layer-cake",
        "A mean is the integral of the tail.",
        f"X random; X >= 0; {_TAIL} == {_TAIL} => expect(X) == {_TAIL}",
        [
            "lemma integral(ind(t < X) for t in (0, inf)) == X",
            "use layer",
            f"lemma {_TAIL} == expect(integral(ind(t < X) for t in (0, inf)))",
        ],
    ),
    Lemma(
        "mean-from-tails",
        "A bound on the tails bounds the mean.",
        "X random; g function; X >= 0; all(prob(X > t) <= g(t) for t in (0, inf)); "
        "integral(g(t) for t in (0, inf)) == integral(g(t) for t in (0, inf)) => "
        "expect(X) <= integral(g(t) for t in (0, inf))",
        [f"lemma {_TAIL} <= integral(g(t) for t in (0, inf))", "use layer-cake at X := X"],
    ),
]
