from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

import relunet
from relucheck import Formula
from relucheck.experiments.affine import Affine, of_expression
from relucheck.experiments.certification import Errors
from relucheck.experiments.enclosures import Residual, empirical_risk
from relucheck.experiments.reported_intervals import Span
from relucheck.experiments.statistics import band, fit_rate, mean_interval

UNIT = (Fraction(0), Fraction(1))


def random_network(architecture, seed):
    theta = np.random.default_rng(seed).uniform(-1, 1, relunet.parameter_count(architecture))
    theta[-1] = 0.5
    return relunet.Network.from_parameters(relunet.exact(theta), architecture, (0, 1))


def errors(network, target, domain=UNIT):
    return Errors(network, Formula(target), domain, alpha=1e-7)


def holds(span, value):
    return span.low <= Fraction(str(value)) <= span.high


def test_piecewise_linear_targets_have_exact_errors():
    found = errors(relunet.constant("1/2", (1, 1)).clipped(0, 1), "abs(x)/2", (Fraction(-2), Fraction(2)))
    assert (found.l1, found.squared, found.sup) == (Span("1/4"), Span("1/12"), Span("1/2"))
    found = errors(relunet.affine([[1, 0]]).clipped(0, 1), "x[1]")
    assert (found.l1, found.squared, found.sup, found.method) == (Span("1/3"), Span("1/6"), Span(1), "exact")


def test_curved_targets_are_tightly_enclosed():
    found = errors(relunet.affine([[1]]).clipped(0, 1), "sin(pi*x/2)")
    peak = 2 / mpmath.pi * mpmath.acos(2 / mpmath.pi)
    assert holds(found.l1, 2 / mpmath.pi - 0.5)
    assert holds(found.squared, mpmath.mpf(5) / 6 - 8 / mpmath.pi**2)
    assert holds(found.sup, mpmath.sin(mpmath.pi * peak / 2) - peak)
    assert found.l1.high - found.l1.low < 1e-6
    found = errors(relunet.constant("1/4", (2, 1)).clipped(0, 1), "x[0]*x[1]")
    assert holds(found.l1, mpmath.log(4) / 16 + mpmath.mpf(3) / 32)
    assert holds(found.squared, "7/144")
    assert holds(found.sup, "3/4")
    assert (found.method, found.l1.high < found.l1.low * 1.005) == ("enclosure", True)


def test_higher_dimensions_are_sampled():
    found = errors(relunet.constant(0, (5, 1)).clipped(0, 1), "mean(x)")
    assert found.method == "sampled"
    assert holds(found.l1, "1/2") and holds(found.squared, "4/15") and holds(found.sup, 1)
    assert found.l1.high - found.l1.low < 0.02


@pytest.mark.parametrize("architecture", [(1, 8, 1), (1, 5, 5, 1), (2, 5, 4, 1)])
@pytest.mark.parametrize("seed", range(3))
def test_the_enclosures_hold_the_kernels_exact_values(architecture, seed):
    network, target = random_network(architecture, seed), "abs(max(x) - 1/3)/2"
    exact = errors(network, target, (Fraction(-1), Fraction(2)))
    residual = Residual(network, Formula(target).expression(architecture[0]), (-1.0, 2.0))
    enclosed = residual.integrals(2**-7)
    for value, (low, high) in zip((exact.l1, exact.squared), enclosed, strict=True):
        assert high * (1 - 2**-6) <= low <= value.low <= value.high <= high
        assert value.high - value.low < 1e-16


@given(
    st.sampled_from(
        [
            *("x[0]*x[1]^3 - x[0]/x[1]", "sin(5*x[0])*cos(x[1]*pi)", "exp(x[0]*x[1])", "ln(x[0]) + lg(x[1])"),
            *("sqrt(abs(x[0]))", "abs(x[0])^(4/3)", "x[1]^-2", "2^x[0]", "x[0]^x[1]", "tanh(3*x[0])", "floor(x[0])"),
            *("min(x[0], x[1], 1/3) - max(x[0]^2, x[1])", "norm2(x)", "x[0]^70", "ceil(3*x[1])", "gamma(x[0])"),
            "x[0]*ind(x[0] < x[1]) + ind(0 <= x[1] <= 1)",
        ]
    ),
    st.integers(0, 99),
)
def test_affine_forms_hold_their_function(text, seed):
    random, formula = np.random.default_rng(seed), Formula(text)
    centres, radii = random.uniform(-1, 2, (200, 2)), 10 ** random.uniform(-9, 0, (200, 1)) * np.ones(2)
    t = random.choice([-1, -0.5, 0, 0.25, 1], (200, 2))
    with np.errstate(all="ignore"):
        form = of_expression(formula.expression(2), Affine.boxes(centres, radii))
        missed = abs(formula.evaluate(centres + t * radii) - form.value - (form.slopes[:, 0] * t.T).sum(0)) > form.error
    assert not missed.any()
    assert np.isfinite(form.error).any() != text.startswith("gamma")


def test_the_empirical_risk_is_enclosed_to_rounding():
    network, random = random_network((3, 6, 6, 1), 1), np.random.default_rng(0)
    inputs, labels = random.random((40, 3)), random.random(40)
    exact = (
        sum((network(x)[0] - y) ** 2 for x, y in zip(relunet.exact(inputs), relunet.exact(labels), strict=True)) / 40
    )
    low, high = empirical_risk(network, inputs, labels)
    assert relunet.exact(low) <= exact <= relunet.exact(high) < exact + 1e-11


@pytest.mark.parametrize("size", [1, 8, 200])
def test_the_confidence_interval_keeps_its_level_on_every_coin(size):
    intervals = np.array([mean_interval((3 * k / size,) * 2, size, 3, 0.01) for k in range(size + 1)]) / 3
    misses = [
        binom.pmf(np.arange(size + 1), size, p) @ ((p < intervals[:, 0]) | (p > intervals[:, 1]))
        for p in np.linspace(0, 1, 401)
    ]
    assert 0.001 < max(misses) <= 0.01


def test_a_fitted_rate_finds_the_power():
    x, noise = np.array([10, 100, 1000]), np.random.default_rng(0).uniform(0.8, 1.2, (20, 3))
    fit = fit_rate(x, 5 * noise / np.sqrt(x))
    assert -0.55 < fit.low < -0.5 < fit.high < -0.45
    assert fit_rate([10], [[1.0]]) is fit_rate([1, 2], [[1.0, 0.0]]) is None
    low, high = band(noise[:, 0])
    assert 0.9 < low < noise[:, 0].mean() < high < 1.1


@given(st.fractions(0, 10), st.fractions(0, 10))
def test_spans_only_round_outwards(x, y):
    low, high = sorted((x, y))
    span = Span(low, high)
    assert Span(*span.to_json()) == span
    assert span.low <= low <= high <= span.high
    assert span.sqrt().low ** 2 <= low <= high <= span.sqrt().high ** 2
    assert holds(span.distance(Span(3)), abs(x - 3))
