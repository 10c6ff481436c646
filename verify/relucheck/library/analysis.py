"""Lemmas on limits, series and integrals."""

from relucheck.library.lemma import Lemma

_EXPANSIONS = {
    "exp": ("exp(h)", "1 + h", "1 + h + h^2/2 + h^3/6"),
    "ln": ("ln(1 + h)", "h", "h - h^2/2 + h^3/3"),
    "sin": ("sin(h)", "h", "h - h^3/6"),
    "cos": ("cos(h)", "1", "1 - h^2/2"),
    "arctan": ("arctan(h)", "h", "h - h^3/3"),
}

LEMMAS: list[Lemma] = [
    *(
        Lemma(
            f"taylor-{name}-{order}",
            f"The error of the Taylor polynomial of degree {order} for {function}.",
            f"h in [-1/2, 1/2] => abs({function} - ({polynomial})) <= h^{order + 1}",
        )
        for name, (function, *polynomials) in _EXPANSIONS.items()
        for order, polynomial in zip((1, 3), polynomials, strict=True)
    ),
    Lemma("small-power", "A power of a small number is small.", "p > 0; eps > 0; 0 <= u <= eps^(1/p) => u^p <= eps"),
    Lemma("power-decay", "A negative power tends to 0.", "p > 0; eps > 0; t >= eps^(-1/p) => t^(-p) <= eps"),
    Lemma(
        "exponential-decay",
        "An exponential outweighs every power.",
        "a > 0; k real; eps > 0; y >= 1 + ((abs(k) + 1)/a)^(abs(k) + 1)/eps => y^k*exp(-a*y) <= eps",
    ),
    Lemma(
        "discriminant",
        "A quadratic form that is not negative at four points has no positive discriminant.",
        "A*(A*B - C^2) >= 0; B*(A*B - C^2) >= 0; A + B >= 2*abs(C) => C^2 <= A*B",
    ),
    Lemma(
        "stirling",
        "Stirling's formula, with its error.",
        "n int >= 1 => abs(ln(n!) - ((n + 1/2)*ln(n) - n + ln(2*pi)/2)) <= 1/n",
    ),
    Lemma("exponential-series", "The exponential series.", "x real => sum(x^k/k! for k in 0..inf) == exp(x)"),
    Lemma("geometric-series", "The geometric series.", "0 < q < 1; n int => sum(q^k for k in n..inf) == q^n/(1 - q)"),
    Lemma(
        "p-series",
        "The tail of a series of powers lies below the integral.",
        "p > 1; n int >= 1 => sum(k^(-p) for k in n + 1..inf) <= n^(1 - p)/(p - 1)",
    ),
    Lemma("gaussian-integral", "The Gaussian integral.", "a > 0 => integral(exp(-a*x^2) for x in R) == sqrt(pi/a)"),
    Lemma(
        "gaussian-tail",
        "The tail of the Gaussian integral.",
        "a > 0; t > 0 => integral(exp(-a*x^2) for x in [t, inf)) <= exp(-a*t^2)/(2*a*t)",
    ),
    Lemma("compound-interest", "The exponential as a limit.", "x real => limit((1 + x/n)^n, n, inf) == exp(x)"),
]
