"""Lemmas on sequences and products."""

from relucheck.library.lemma import Lemma

_SPAN = "a function; m int; n int >= m"
_TERMS = "a function; m int; n int >= m - 1"
_PRODUCT = "prod(a(k) for k in m..n)"

LEMMAS: list[Lemma] = [
    Lemma("power-step", "One more factor of a power, for any base", "x real; k int >= 0 => x^(k + 1) == x*x^k"),
    Lemma("exp-increment", "exp lies above its tangents", "x real; y real => exp(x)*(1 + y - x) <= exp(y)"),
    Lemma("ln-increment", "ln lies below its tangents", "x > 0; y > 0 => ln(y) - ln(x) <= (y - x)/x"),
    Lemma(
        "telescoping",
        "A sum of differences",
        f"{_SPAN} => sum(a(k + 1) - a(k) for k in m..n-1) == a(n) - a(m)",
    ),
    Lemma(
        "telescoping-bound",
        "A bound on each increment of a sequence may be summed",
        f"{_SPAN}; b function; all(a(k + 1) <= a(k) + b(k) for k in m..n-1) => a(n) <= a(m) + sum(b(k) for k in m..n-1)",
    ),
    Lemma(
        "summation-by-parts",
        "Abel's summation by parts",
        f"{_SPAN}; b function => sum(a(k)*(b(k + 1) - b(k)) for k in m..n-1)"
        " == a(n)*b(n) - a(m)*b(m) - sum((a(k + 1) - a(k))*b(k + 1) for k in m..n-1)",
    ),
    Lemma("arithmetic-sum", "The sum of the first integers", "n int >= 0 => sum(k for k in 1..n) == n*(n + 1)/2"),
    Lemma(
        "geometric-sum",
        "A finite geometric sum, for any ratio",
        "q real; n int >= 0 => (1 - q)*sum(q^k for k in 0..n) == 1 - q^(n + 1)",
    ),
    Lemma(
        "contraction",
        "A sequence that shrinks or grows by at most a factor q in each step",
        f"{_SPAN}; q >= 0; all(a(k + 1) <= q*a(k) for k in m..n-1) => a(n) <= q^(n - m)*a(m)",
    ),
    Lemma(
        "linear-recurrence",
        "A contraction with a constant error stays within b/(1 - q) of the exact one",
        f"{_SPAN}; q in [0, 1); b >= 0; all(a(k + 1) <= q*a(k) + b for k in m..n-1)"
        " => a(n) <= q^(n - m)*a(m) + b/(1 - q)",
    ),
    Lemma(
        "recurrence-with-inputs",
        "A linear recurrence with a constant factor, unrolled",
        f"{_SPAN}; q > 0; b function; all(a(k + 1) <= q*a(k) + b(k) for k in m..n-1)"
        " => a(n) <= q^(n - m)*a(m) + sum(q^(n - 1 - k)*b(k) for k in m..n-1)",
    ),
    Lemma(
        "product-nonnegative",
        "A product of factors that are at least 0",
        f"{_TERMS}; all(a(k) >= 0 for k in m..n) => {_PRODUCT} >= 0",
    ),
    Lemma(
        "product-positive",
        "A product of positive factors",
        f"{_TERMS}; all(a(k) > 0 for k in m..n) => {_PRODUCT} > 0",
    ),
    Lemma(
        "product-within-one",
        "A product of factors from -1 to 1",
        f"{_TERMS}; all(-1 <= a(k) <= 1 for k in m..n) => -1 <= {_PRODUCT} <= 1",
    ),
    Lemma(
        "product-order",
        "Products of factors that are at least 0 keep order",
        f"{_TERMS}; b function; all(0 <= a(k) <= b(k) for k in m..n) => {_PRODUCT} <= prod(b(k) for k in m..n)",
    ),
    Lemma(
        "product-exponential",
        "A product is at most the exponential of a sum, since 1 + x <= exp(x)",
        f"{_TERMS}; all(a(k) >= 0 for k in m..n) => {_PRODUCT} <= exp(sum(a(k) - 1 for k in m..n))",
    ),
    Lemma(
        "product-logarithm",
        "A product of positive factors is the exponential of the sum of their logarithms",
        f"{_TERMS}; all(a(k) > 0 for k in m..n) => {_PRODUCT} == exp(sum(ln(a(k)) for k in m..n))",
    ),
    Lemma(
        "product-weierstrass",
        "Weierstrass's product inequality, for factors from 0 to 1",
        f"{_TERMS}; all(0 <= a(k) <= 1 for k in m..n) => prod(1 - a(k) for k in m..n) >= 1 - sum(a(k) for k in m..n)",
    ),
    Lemma(
        "product-above-sum",
        "Weierstrass's product inequality, for factors that are at least 1",
        f"{_TERMS}; all(a(k) >= 0 for k in m..n) => prod(1 + a(k) for k in m..n) >= 1 + sum(a(k) for k in m..n)",
    ),
    Lemma(
        "gronwall",
        "The discrete Grönwall inequality, for a sequence that is bounded by a sum of its earlier members",
        f"{_SPAN}; b function; c >= 0; all(b(k) >= 0 for k in m..n-1);"
        " all(a(k) <= c + sum(b(j)*a(j) for j in m..k-1) for k in m..n) => a(n) <= c*exp(sum(b(k) for k in m..n-1))",
    ),
    Lemma(
        "gronwall-product",
        "The discrete Grönwall inequality, with products",
        f"{_SPAN}; q function; b function; all(q(k) >= 0 and a(k + 1) <= q(k)*a(k) + b(k) for k in m..n-1)"
        " => a(n) <= a(m)*prod(q(k) for k in m..n-1) + sum(b(k)*prod(q(j) for j in k+1..n-1) for k in m..n-1)",
    ),
    Lemma(
        "gronwall-decay",
        "A sequence that changes by at most a factor q(k) in step k, against an exponential",
        f"{_SPAN}; q function; a(m) >= 0; all(q(k) >= 0 and a(k + 1) <= q(k)*a(k) for k in m..n-1)"
        " => a(n) <= a(m)*exp(sum(q(k) - 1 for k in m..n-1))",
    ),
    Lemma(
        "gronwall-exponential",
        "The discrete Grönwall inequality, with an exponential",
        f"{_SPAN}; c function; b function; a(m) >= 0;"
        " all(b(k) >= 0 and c(k) >= 0 and a(k + 1) <= (1 + c(k))*a(k) + b(k) for k in m..n-1)"
        " => a(n) <= (a(m) + sum(b(k) for k in m..n-1))*exp(sum(c(k) for k in m..n-1))",
    ),
]
