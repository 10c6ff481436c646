"""Lemmas on sequences and products."""

from relucheck.library.lemma import Lemma

_SPAN = "a function; m int; n int >= m"
_TERMS = "a function; m int; n int >= m - 1"
_SQUARES = "sum(1/k^2 for k in 1..{})"
_PRODUCT = "prod(a(k) for k in m..n)"


def _poles(n: str, x: str) -> str:
    """The first terms of the expansion of 1/sin(x)^2 in partial fractions."""
    return f"sum(1/({x} + (k - 1)*pi)^2 + 1/(k*pi - {x})^2 for k in 1..{n})"


_BASEL = [
    Lemma(
        "cosecant-halves",
        "The square of the cosecant, from its values at half the angle",
        "x in (0, pi) => 4/sin(x)^2 == 1/sin(x/2)^2 + 1/sin((x + pi)/2)^2",
        [
            *(f"lemma {term} > 0" for term in ("sin(x)", "sin(x/2)", "cos(x/2)")),
            "lemma t real => sin(2*t) == 2*sin(t)*cos(t) at t := x/2",
            "lemma s > 0; c > 0; s^2 + c^2 == 1; y == 2*s*c => 4/y^2 == 1/s^2 + 1/c^2"
            " at s := sin(x/2); c := cos(x/2); y := sin(x)",
        ],
    ),
    Lemma(
        "cosecant-poles",
        "The square of the cosecant lies above the terms of its two nearest poles",
        "x in (0, pi) => 1/x^2 + 1/(pi - x)^2 <= 1/sin(x)^2",
        [
            "lemma sin(x) > 0",
            "cases x <= pi/2",
            "lemma t > 0 => sin(t) <= t - t^3/6 + t^5/120 at t := min(x, pi - x)",
            "lemma t in (0, 8/5]; 0 < s <= t - t^3/6 + t^5/120; p >= 3 => 1/t^2 + 1/(p - t)^2 <= 1/s^2"
            " at t := min(x, pi - x); s := sin(x); p := pi",
        ],
    ),
    Lemma(
        "poles-halves",
        "The terms of twice as many poles, from those at half the angle",
        f"x in (0, pi); n int >= 0 => 4*{_poles('2*n', 'x')} == {_poles('n', 'x/2')} + {_poles('n', '(x + pi)/2')}",
    ),
    Lemma(
        "halving",
        "A bound that passes from half the angle to the whole one holds after any number of steps",
        "f function; m int >= 0; x in (0, pi); all(f(0, t) >= 0 for t in (0, pi));"
        " all(4*f(j + 1, t) >= f(j, t/2) + f(j, (t + pi)/2) for j in 0..inf for t in (0, pi)) => f(m, x) >= 0",
    ),
    Lemma(
        "odd-squares",
        "The inverse squares of the first 2^n odd numbers add up to at most pi^2/8",
        "n int >= 0 => 8/pi^2*sum(1/(2*k - 1)^2 for k in 1..2^n) <= 1",
        [
            f"use halving at f(j, t) := 1/sin(t)^2 - {_poles('2^j', 't')}; m := n; x := pi/2",
            *("use cosecant-poles", "use cosecant-halves", "use poles-halves"),
        ],
    ),
    Lemma(
        "inverse-squares",
        "The inverse squares add up to at most pi^2/6",
        "n int >= 0 => sum(1/k^2 for k in 1..n) <= pi^2/6",
        [
            "lemma n <= 2^n",
            f"lemma {_SQUARES.format('n')} <= {_SQUARES.format('2^n')}",
            f"lemma {_SQUARES.format('2^n')} <= {_SQUARES.format('2*2^n')}",
            "use odd-and-even at a(k) := 1/k^2; n := 2^n",
            "use odd-squares at n := n",
            "lemma a <= b <= c; c == s + b/4; 8/pi^2*s <= 1 => a <= pi^2/6"
            f" at a := {_SQUARES.format('n')}; b := {_SQUARES.format('2^n')}; c := {_SQUARES.format('2*2^n')};"
            " s := sum(1/(2*k - 1)^2 for k in 1..2^n)",
        ],
    ),
]
"""Euler's bound, by halving the angle again and again."""

LEMMAS: list[Lemma] = [
    Lemma("power-step", "One more factor of a power, for any base", "x real; k int >= 0 => x^(k + 1) == x*x^k"),
    Lemma("exp-increment", "exp lies above its tangents", "x real; y real => exp(x)*(1 + y - x) <= exp(y)"),
    Lemma("ln-increment", "ln lies below its tangents", "x > 0; y > 0 => ln(y) - ln(x) <= (y - x)/x"),
    Lemma(
        "same-terms",
        "Sums with the same terms are equal.",
        "a, b function; m, n int; all(a(i) == b(i) for i in m..n) "
        "=> sum(a(i) for i in m..n) == sum(b(i) for i in m..n)",
    ),
    Lemma(
        "first-terms",
        "A sum, with its first two terms and its last one written out.",
        "a function; m int; n int >= m + 2 => "
        "sum(a(i) for i in m..n) == a(m) + a(m + 1) + sum(a(i) for i in m+2..n-1) + a(n)",
    ),
    Lemma(
        "telescoping",
        "A sum of differences",
        f"{_SPAN} => sum(a(k + 1) - a(k) for k in m..n-1) == a(n) - a(m)",
    ),
    Lemma(
        "telescoping-bound",
        "A bound on each increment of a sequence may be summed",
        f"{_SPAN}; b function; all(a(k + 1) <= a(k) + b(k) for k in m..n-1)"
        " => a(n) <= a(m) + sum(b(k) for k in m..n-1)",
    ),
    Lemma(
        "summation-by-parts",
        "Abel's summation by parts",
        f"{_SPAN}; b function => sum(a(k)*(b(k + 1) - b(k)) for k in m..n-1)"
        " == a(n)*b(n) - a(m)*b(m) - sum((a(k + 1) - a(k))*b(k + 1) for k in m..n-1)",
    ),
    Lemma(
        "last-below-mean",
        "The last member of a falling sequence is at most the mean",
        f"{_SPAN}; all(a(k + 1) <= a(k) for k in m..n-1) => (n - m + 1)*a(n) <= sum(a(k) for k in m..n)",
    ),
    Lemma(
        "mean-below-maximum",
        "A mean is at most the greatest member",
        f"{_SPAN} => sum(a(k) for k in m..n) <= (n - m + 1)*max(a(k) for k in m..n)",
    ),
    Lemma(
        "odd-and-even",
        "A sum, by its odd and its even places",
        "a function; n int >= 0 => sum(a(k) for k in 1..2*n) == sum(a(2*k - 1) + a(2*k) for k in 1..n)",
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
        " all(b(k) >= 0 and c(k) >= 0 for k in m..n-1); all(a(k + 1) <= (1 + c(k))*a(k) + b(k) for k in m..n-1)"
        " => a(n) <= (a(m) + sum(b(k) for k in m..n-1))*exp(sum(c(k) for k in m..n-1))",
        ["use gronwall-decay at a(k) := a(k) + sum(b(j) for j in k..n-1); q(k) := 1 + c(k); m := m; n := n"],
    ),
    *_BASEL,
]
