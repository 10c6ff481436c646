"""Lemmas on random variables. A hypothesis such as `expect(X) == expect(X)` says that the mean exists."""

from relucheck.library.lemma import Lemma


def _exist(*terms: str) -> str:
    return " and ".join(f"expect({term}) == expect({term})" for term in terms)


_FAMILY = "X random function; m int; n int; k int in m - 1..n; a <= m; n <= b; independent(X(i) for i in a..b)"
_F, _G = "f(i, X(i))", "g(i, X(i))"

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
        f"X random function; m int; n int; k int in m..n; all({_exist('X(i)')} for i in m..n) "
        "=> expect(X(m)) <= expect(max(X(i) for i in m..k))",
    ),
    Lemma(
        "independent-product",
        "The mean of a product of functions of independent variables is the product of their means.",
        f"f function; {_FAMILY}; all({_exist(_F)} for i in m..n) "
        f"=> expect(prod({_F} for i in m..k)) == prod(expect({_F}) for i in m..k)",
    ),
    Lemma(
        "independent-covariance",
        "The covariance of two sums over independent variables is the sum of the covariances.",
        f"f function; g function; {_FAMILY}; all({_exist(_F, _G, f'{_F}*{_G}')} for i in m..n) "
        f"=> expect(sum({_F} for i in m..k)*sum({_G} for i in m..k)) "
        f"== sum(expect({_F}) for i in m..k)*sum(expect({_G}) for i in m..k) "
        f"+ sum(expect({_F}*{_G}) - expect({_F})*expect({_G}) for i in m..k)",
    ),
    Lemma(
        "independent-mgf",
        "Bounds on the exponential moments of independent variables multiply.",
        f"f function; c function; {_FAMILY}; all(expect(exp({_F})) <= exp(c(i)) for i in m..n) "
        f"=> expect(exp(sum({_F} for i in m..k))) <= exp(sum(c(i) for i in m..k))",
    ),
    Lemma(
        "hoeffding-lemma",
        "Hoeffding's lemma: a bounded variable is sub-Gaussian.",
        "X random; a <= X <= b; l real => expect(exp(l*X)) <= exp(l*expect(X) + l^2*(b - a)^2/8)",
    ),
    Lemma(
        "jensen-exp-means",
        "Jensen's inequality for exp.",
        f"X random; {_exist('X', 'exp(X)')} => exp(expect(X)) <= expect(exp(X))",
    ),
    Lemma("jensen-abs-means", "Jensen's inequality for abs.", f"X random; {_exist('X')} => abs(expect(X)) <= expect(abs(X))"),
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
    ),
    Lemma(
        "jensen-sqrt-means",
        "Jensen's inequality for the square root.",
        f"X random; X >= 0; {_exist('X')} => expect(sqrt(X)) <= sqrt(expect(X))",
    ),
    Lemma(
        "first-moment",
        "The first absolute moment is at most the root of the second.",
        f"X random; {_exist('X^2')} => expect(abs(X)) <= sqrt(expect(X^2))",
    ),
    Lemma(
        "jensen-power-means",
        "Jensen's inequality for powers.",
        f"X random; X >= 0; p >= 1; {_exist('X^p')} => expect(X)^p <= expect(X^p)",
    ),
    Lemma(
        "lyapunov",
        "Lyapunov's inequality: moments grow with their order.",
        f"X random; X >= 0; 0 < p <= q; {_exist('X^q')} => expect(X^p)^(1/p) <= expect(X^q)^(1/q)",
    ),
    Lemma(
        "cauchy-schwarz-means",
        "The Cauchy-Schwarz inequality for means.",
        f"X random; Y random; {_exist('X^2', 'Y^2')} => expect(X*Y)^2 <= expect(X^2)*expect(Y^2)",
    ),
    Lemma(
        "hoelder-means",
        "Hölder's inequality for means.",
        f"X random; Y random; X >= 0; Y >= 0; p > 1; q > 1; 1/p + 1/q == 1; {_exist('X^p', 'Y^q')} => expect(X*Y) <= expect(X^p)^(1/p)*expect(Y^q)^(1/q)",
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
        "cantelli",
        "Cantelli's one-sided inequality.",
        f"X random; t > 0; {_exist('X^2')} => prob(X - expect(X) >= t) <= variance(X)/(variance(X) + t^2)",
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
        "a function; m int; n int; j int in m..n; a(j) == 0 => prod(a(i) for i in m..n) == 0",
    ),
    Lemma(
        "unit-factors",
        "A product of ones is 1.",
        "a function; m int; n int; all(a(i) == 1 for i in m..n) => prod(a(i) for i in m..n) == 1",
    ),
    Lemma(
        "mean-of-subgaussian-maximum",
        "The mean of a maximum of sub-Gaussian variables.",
        "X random function; m int; n int >= m; a >= 0; c >= 0; "
        f"all({_exist('X(i)')} for i in m..n); all(expect(exp(l*X(i))) <= exp(a*l^2 + b*l + c) for i in m..n for l in (0, inf)) => expect(max(X(i) for i in m..n)) <= b + 2*sqrt(a*(c + ln(n - m + 1)))",
    ),
]
