"""The fixed list of lemmas. They are trusted, and the tests hold each against 150-digit evaluation."""

from functools import cache

from relucheck.kernel.verdicts import Refusal
from relucheck.language import Statement, parse

_STIRLING = "(x + 1/2)*ln(x) - x + ln(2*pi)/2"

LEMMAS = {
    # Order
    "combination": "a >= 0; b >= 0; c >= 0 => 0 <= a + b*c",
    "strict_first": "a > 0; b >= 0; c >= 0 => 0 < a + b*c",
    "strict_second": "a >= 0; b > 0; c > 0 => 0 < a + b*c",
    "square": "a real => 0 <= a^2",
    "integer": "n int > -1 => 0 <= n",
    "integer_strict": "n int >= 1 => 0 < n",
    # Monotone functions
    "ln_order": "a > 0; b > 0; ln(a) <= ln(b) => a <= b",
    "ln_order_strict": "a > 0; b > 0; ln(a) < ln(b) => a < b",
    "exp_order": "a real; b real; exp(a) <= exp(b) => a <= b",
    "exp_order_strict": "a real; b real; exp(a) < exp(b) => a < b",
    "power_order": "a >= 0; b >= 0; p > 0; a^p <= b^p => a <= b",
    "power_order_strict": "a >= 0; b >= 0; p > 0; a^p < b^p => a < b",
    "gamma_order": "3/2 <= a <= b => gamma(a) <= gamma(b)",
    "factorial_order": "m int >= 0; n int >= m => m! <= n!",
    # Tangents and chords
    "ln_tangent": "x > 0; a > 0 => ln(x) <= ln(a) + x/a - 1",
    "exp_tangent": "x real; a real => exp(a)*(1 + x - a) <= exp(x)",
    "bernoulli": "x > 0; p >= 1 => 1 + p*(x - 1) <= x^p",
    "bernoulli_concave": "x > 0; 0 <= p <= 1 => x^p <= 1 + p*(x - 1)",
    "weighted_means": "a > 0; b > 0; 0 <= t <= 1 => a^t*b^(1 - t) <= t*a + (1 - t)*b",
    # Sine and cosine
    "pythagoras": "x real => sin(x)^2 + cos(x)^2 == 1",
    "sin_sum": "x real; y real => sin(x + y) == sin(x)*cos(y) + cos(x)*sin(y)",
    "cos_sum": "x real; y real => cos(x + y) == cos(x)*cos(y) - sin(x)*sin(y)",
    "sin_positive": "0 < x < pi => 0 < sin(x)",
    "sin_sign": "0 <= x <= pi => 0 <= sin(x)",
    "sin_bound": "x >= 0 => x - x^3/6 <= sin(x) <= x",
    "cos_bound": "x real => 1 - x^2/2 <= cos(x) <= 1 - x^2/2 + x^4/24",
    # Gamma and binomial coefficients
    "stirling": f"x > 0 => {_STIRLING} + 1/(12*x) - 1/(360*x^3) < ln(gamma(x + 1)) < {_STIRLING} + 1/(12*x)",
    "stirling_plain": f"x > 0 => {_STIRLING} < ln(gamma(x + 1))",
    "gamma_convex": "a > 0; b > 0; 0 <= t <= 1 => ln(gamma(t*a + (1 - t)*b)) <= t*ln(gamma(a)) + (1 - t)*ln(gamma(b))",
    "gamma_ratio": "0 < a <= b => (b - a)*(ln(a) - 1/a) <= ln(gamma(b)) - ln(gamma(a)) <= (b - a)*ln(b)",
    "wendel": "x > 0; 0 <= s <= 1 => ln(x) + (s - 1)*ln(x + s) <= ln(gamma(x + s)) - ln(gamma(x)) <= s*ln(x)",
    "binomial_term": "n int >= 0; k int in 0..n; x > 0 => ln(binomial(n, k)) + k*ln(x) <= n*ln(1 + x)",
    "binomial_theorem": "n int >= 0; x > 0 => sum(binomial(n, i)*x^i for i in 0..n) == (1 + x)^n",
    "binomial_mean": "n int >= 0; x > 0 => sum(i*binomial(n, i)*x^i for i in 0..n) == n*x*(1 + x)^(n - 1)",
    "binomial_part": "n int >= 0; k int in 0..n; 0 < x <= 1 => sum(binomial(n, i) for i in 0..k) <= (1 + x)^n/x^k",
    "exp_series": "n int >= 0; x > 0 => sum(x^i/i! for i in 0..n) < exp(x)",
}


@cache
def lemma(name: str) -> Statement:
    if name not in LEMMAS:
        raise Refusal(f"there is no lemma {name!r:.60}")
    return parse(LEMMAS[name])
