"""The lemmas that are taken on trust. The tests hold each against 150-digit evaluation."""

from functools import cache

from relucheck.kernel.verdicts import Refusal
from relucheck.language import Statement, parse

_STIRLING = "(x + 1/2)*ln(x) - x + ln(2*pi)/2"

LEMMAS = {
    "sin_sum": "x real; y real => sin(x + y) == sin(x)*cos(y) + cos(x)*sin(y)",
    "arctan_bound": "x real => -pi/2 < arctan(x) < pi/2",
    "erf_tail": "x >= 0 => 1 - exp(-x^2) <= erf(x)",
    "arctan_inverse": "x > 0 => arctan(x) + arctan(1/x) == pi/2",
    "stirling": f"x > 0 => {_STIRLING} + 1/(12*x) - 1/(360*x^3) < ln(gamma(x + 1)) < {_STIRLING} + 1/(12*x)",
    "stirling_plain": f"x > 0 => {_STIRLING} < ln(gamma(x + 1))",
    "gamma_ratio": "0 < a <= b => (b - a)*(ln(a) - 1/a) <= ln(gamma(b)) - ln(gamma(a)) <= (b - a)*ln(b)",
    "wendel": "x > 0; 0 <= s <= 1 => ln(x) + (s - 1)*ln(x + s) <= ln(gamma(x + s)) - ln(gamma(x)) <= s*ln(x)",
    "binomial_term": "n int >= 0; k int in 0..n; x > 0 => ln(binomial(n, k)) + k*ln(x) <= n*ln(1 + x)",
    "binomial_theorem": "n int >= 0; x > 0 => sum(binomial(n, i)*x^i for i in 0..n) == (1 + x)^n",
    "binomial_mean": "n int >= 0; x > 0 => sum(i*binomial(n, i)*x^i for i in 0..n) == n*x*(1 + x)^(n - 1)",
    "binomial_part": "n int >= 0; k int in 0..n; 0 < x <= 1 => sum(binomial(n, i) for i in 0..k) <= (1 + x)^n/x^k",
    "exp_series": "n int >= 0; x > 0 => sum(x^i/i! for i in 0..n) < exp(x)",
    "exp_remainder": "n int >= 0; x real => "
    "abs(exp(x) - sum(x^i/i! for i in 0..n)) <= exp(abs(x))*abs(x)^(n + 1)/(n + 1)!",
}


@cache
def lemma(name: str) -> Statement:
    if name not in LEMMAS:
        raise Refusal(f"there is no lemma {name!r:.60}")
    return parse(LEMMAS[name])
