"""The value of each bound, against reference values and against formulas typed again from the paper."""

from decimal import Decimal, localcontext
from fractions import Fraction

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

from relucheck import InputError, bounds, enclose, prove
from relucheck.api import large_numbers as numbers
from relucheck.bounds import Bound, architectures

SMALL = {"c": 2, "K": "10^3", "M": "10^6"}
LARGE = {"c": 3, "K": "10^6", "M": "10^12"}
UNIT = {"L": 1, "a": 0, "b": 1, "u": 0, "v": 1, "beta": 2, **SMALL}
ODD = {"L": "1/2", "a": -1, "b": 1, "u": 0, "v": "1/2", "c": 2, "beta": 3}
WIDE = {"l": "2,64,24,12,6,3,1", "A": 64, "L": 1, "u": -1, "v": 1, "beta": 5, "p": 3, **LARGE, "c": 4}
NARROW = {**ODD, "ell": 3, "p": 5, "K": "10^200", "M": "10^12"}
REFERENCE = [
    ("thm-1.1", {"l": "1,1", "c": 2, "K": 1, "M": 1}, "6.0 8.0 16.0"),
    ("thm-1.1", {"l": "1,16,16,16,1", **SMALL}, "0.75 10658794.2091857 254.868123854229"),
    ("thm-1.1", {"l": "2,64,64,1", **LARGE}, "12.7279220613579 66697515.5771271 66.9965894112728"),
    ("cor-6.8", {"l": "1,16,16,16,1", **SMALL}, "0.75 10658794.2091857 151.545493137422"),
    ("cor-6.10", {"l": "2,64,64,1", **LARGE}, "9.0 66697515.5771271 32.5262928916269"),
    ("thm-6.2", {"l": "1,10,1", "A": 8, "p": 1, **UNIT}, "0.015625 7526.07687473054 12.1036302854723"),
    (
        "thm-6.2",
        {"l": "1,5,2,1", "A": "5/2", "p": "1/2", "K": "10^100", "M": 1, **ODD},
        "0.16 2459.22949118339 1401.22984670101",
    ),
    ("thm-6.6", {"l": "2,4,1", "A": 36, "p": 1, **UNIT}, "1.0 1393.54174392973 3.70921176080516"),
    ("thm-6.6", WIDE, "0.5625 1.77838540236206e+17 4.02632009947356"),
    ("cor-6.4/first", {"ell": 10, "p": 2, **UNIT}, "0.125 86.7529646451955 3.47902720389943"),
    ("cor-6.4/second", {"ell": 10, "p": 2, **UNIT}, "1.2 315.465325982529 112.441819347454"),
    ("cor-6.4/first", NARROW, "1.0 0.0268290308480133 0.0702100561985549"),
    ("cor-6.5", NARROW, "4.0 0.179974610239789 3.09215028052028"),
]


@pytest.mark.parametrize(("id", "values", "terms"), REFERENCE)
def test_reference_values(id, values, terms):
    found = bounds.evaluate(f"overall-error/{id}", values)
    assert list(found.terms.items()) == list(
        zip(["approximation", "optimization", "generalization"], terms.split(), strict=True)
    )
    assert float(found.total) == pytest.approx(sum(map(float, terms.split())), rel=1e-13)
    assert found.vacuous


@given(
    st.lists(st.integers(1, 300), min_size=1, max_size=7),
    st.integers(2, 9),
    st.integers(1, 40),
    st.integers(1, 10**30),
    st.integers(1, 10**30),
)
def test_corollary_6_7_against_decimal_arithmetic(widths, c, quarters, K, M):
    l = [*widths, 1]
    values = {"l": l, "L": "3/2", "a": -1, "b": 2, "u": -1, "v": "1/2", "c": c, "beta": c + 1, "K": K, "M": M}
    first, second = (
        bounds.evaluate(f"cor-6.7/{which}", values | {"p": Fraction(quarters, 4)}, digits=40)
        for which in ("first", "second")
    )
    with localcontext(prec=70):
        d, D, W, c, p, w, M = map(Decimal, (l[0], len(l) - 1, max(l) + 1, c, quarters / 4, 1.5, M))
        size, search = min([2 ** (D - 1), *l[1:-1]]) ** (1 / d), K ** (1 / (2 * D * W**2))
        expected = [
            3 * d * Decimal("4.5") / size,
            2 * (w * D * W**D * c ** (D + 1) * max(p / 2, 1)).sqrt() / search,
            w * (10 * D * W * W.sqrt() * max(p / 2, (4 * M * (c + 1) * c).ln())).sqrt() / M.sqrt().sqrt(),
            6 * d * c**2 / size,
            2 * (D * W**D * c ** (D + 2) * max(p, 1)).sqrt() / search,
            4 * c * ((c + 1) * D * W * W.sqrt()).sqrt() * max(p, 1 + M.ln()) / M.sqrt().sqrt(),
        ]
        for text, value in zip([*first.terms.values(), *second.terms.values()], expected, strict=True):
            assert abs(Decimal(text) / value - 1) < Decimal("1e-39")


@pytest.mark.parametrize(
    ("id", "values", "total"),
    [
        ("lemma-4.1", {"A": "5/2", "L": 2, "a": -1, "b": 2}, 2.4),
        ("cor-4.3", {"A": 4, "L": 1, "l": "1,6,2,1"}, 0.25),
        ("cor-4.6", {"L": 3, "r": "1/4", "K": 3, "l": "2,12,6,3,1"}, 1.5),
        ("prop-4.8", {"A": 144, "L": 1, "l": "2,144,54,27,15,9,6,3,1"}, 0.5),
        ("cor-4.9/parameters", {"d": 1, "L": 1, "eps": "0.1"}, 16425 / 2),
        ("cor-4.9/parameters", {"d": 3, "L": 1, "eps": 1}, 4911385 / 8),
        ("cor-4.9/depth", {"d": 2, "L": "4/3", "eps": "1/4"}, 12),
        ("cor-5.3", {"M": 100, "p": 5, "sigma": 3}, 0.6),
        ("lemma-5.6/first", {"M": 4, "p": 2, "D": 3, "C": 1, "cover": 16}, 45),
        ("prop-5.7", {"P": 1, "M": 4, "L": 1, "D": 8, "p": 4, "alpha": 0, "beta": 1}, 128 * 2.718281828459045**0.5),
        ("cor-5.8/first", {"l": "1,3,1", "M": 16, "c": 1, "p": 9}, 30),
        ("cor-5.8/second", {"l": "1,3,1", "M": 16, "c": 1, "p": 9}, 180),
        ("lemma-6.3", {"M": 1, "c": 1, "beta": 2}, 3),
    ],
)
def test_values_worked_out_separately(id, values, total):
    assert float(bounds.evaluate(id, values).total) == pytest.approx(total, rel=1e-14)


def test_a_thousand_digits():
    found = bounds.evaluate("thm-1.1", {"l": "1,16,16,16,1", **SMALL}, digits=1000)
    with localcontext(prec=1100):
        exact = 544 * (1 + Decimal(10**6).ln()) / Decimal(1000).sqrt()
    with localcontext(prec=1000):
        assert Decimal(found.terms["generalization"]) == +exact


@pytest.mark.parametrize(("K", "power"), [("10^(10^6)", 10**6), ("1e1000000", 10**6), ("10**(10**40)", 10**40)])
def test_enormous_numbers_of_restarts(K, power):
    found = bounds.evaluate("thm-1.1", {"l": "1,13,13,13,1", "c": 2, "K": K, "M": "1e40"})
    with mpmath.workdps(80):
        expected = mpmath.log10(4 * 14**4 * 32) - mpmath.mpf(power) / (8 * 14**2)
        assert abs(mpmath.log10(mpmath.mpf(found.terms["optimization"])) - expected) < 1e-14
    assert not found.vacuous


def test_a_wrong_value_from_mpmath_is_not_printed(monkeypatch):
    monkeypatch.setitem(numbers._MPMATH, "ln", lambda x: mpmath.ln(x) * (1 + mpmath.mpf("1e-12")))
    monkeypatch.setattr(numbers, "MAX_PRECISION", 500)
    with pytest.raises(InputError, match="mpmath and Arb disagree"):
        bounds.evaluate("lemma-6.3", {"M": 5, "c": 1, "beta": 2})


def test_vacuity_is_decided_beyond_the_printed_digits():
    bound = Bound("near", "n int >= 1; s real", {"one": "1", "rest": "s*2^-n"}, trivial="1")
    assert [bound.evaluate({"n": 1000, "s": s}).vacuous for s in (-1, 0, 1)] == [False, True, True]
    squared = {"l": "1,1", "best": 0, "c": 1, "K": 10**6, "M": 10**7}
    assert float((found := bounds.evaluate("prop-6.1", squared)).total) == pytest.approx(0.4095, abs=1e-4)
    assert not found.vacuous
    assert bounds.evaluate("prop-6.1", squared | {"v": "1/2"}).vacuous


@pytest.mark.parametrize(
    ("id", "values", "message"),
    [
        ("thm-1.1", {"c": "1.999"}, r"c >= 2 fails at c = 1.999"),
        ("thm-1.1", {"K": "2.5"}, "K is a whole number"),
        ("thm-1.1", {"K": "10^(10^6)/3"}, "K is a whole number"),
        ("thm-1.1", {"M": 0}, "M int >= 1 fails"),
        ("thm-1.1", {"l": "1,4,2"}, "one output"),
        ("thm-1.1", {"l": "1,0,1"}, "width of 0"),
        ("thm-1.1", {"l": "1,2.5,1"}, "whole numbers"),
        ("thm-1.1", {"l": "1"}, "2 to"),
        ("thm-1.1", {"d": 2}, "contradicts d = 2"),
        ("thm-1.1", {"beta": 2}, "no parameter beta"),
        ("thm-1.1", {"K": "9^9^9^9"}, "too large"),
        ("thm-1.1", {"K": "1/0"}, "division by zero"),
        ("thm-1.1", {"K": "many"}, "not a number"),
        ("thm-1.1", {"M": "1,000"}, "nothing between thousands"),
        ("thm-1.1", {"c": 2.5}, "float"),
        ("thm-6.2", {"A": 15, "L": 1}, r"l_1 >= A \+ 2 fails"),
        ("thm-6.2", {"A": 1, "L": 1, "l": "1,3,2,1,1"}, "i = 3, l_i = 1"),
        ("thm-6.2", {"A": 1, "L": "1.01", "beta": 1}, r"c >= max.* fails.*beta >= c fails"),
        ("thm-6.6", {"A": 0, "L": 1}, "A > 0 fails at A = 0$"),
        ("thm-6.6", {"A": "8.001", "L": 1}, r"D >= 1 \+ .* fails"),
        ("thm-6.6", {"L": 1}, "needs a value for A"),
        ("cor-6.4", {}, "cor-6.4/first or .*cor-6.4/second"),
        ("overall-error/thm1.1", {}, "did you mean overall-error/thm-1.1"),
    ],
)
def test_what_is_wrong_is_named(id, values, message):
    with pytest.raises(InputError, match=message):
        bounds.evaluate(id, {"l": "1,16,16,1", **SMALL} | values)


def test_hypotheses_that_hold_with_equality():
    assert bounds.evaluate("thm-6.6", {"l": "1,8,6,3,1", "A": 8, "L": 1, **SMALL}).terms["approximation"] == "0.140625"
    irrational = bounds.evaluate("cor-6.5", {"ell": 3, "L": 1, **SMALL, "c": "sqrt(5)"})
    assert (irrational.terms["approximation"], irrational.parameters["beta"]) == ("5.0", "sqrt(5)")


@given(st.lists(st.integers(1, 6), min_size=1, max_size=6))
def test_the_facts_that_proofs_assume_hold_of_every_architecture(widths):
    l = [*widths, 1]
    facts = Bound("facts", "; ".join(architectures.facts_for("l_i")), {"none": "0"}).at().conditions
    for layer in architectures.layers(l):
        assert prove("; ".join(facts), architectures.summary(l) | layer)


def test_a_bound_with_vectors_sums_and_definitions():
    bound = Bound(
        "rate",
        "n int >= 2; len(t) == len(s); all(x > 0 for x in t); r := min(s[j]/t[j] for j in 0..len(t)-1)",
        {"rate": "n^-r", "harmonic": "sum(sqrt(1/j) for j in 1..n)"},
        vectors=("s", "t"),
    )
    found = bound.evaluate({"n": 4, "s": "3,1", "t": [1, 2]})
    assert [*map(float, found.terms.values())] == pytest.approx([0.5, 1.5 + 2**-0.5 + 3**-0.5])
    with pytest.raises(InputError, match=r"len\(t\) == len\(s\) fails"):
        Bound("rate", "len(t) == len(s)", {"rate": "1"}, vectors=("s", "t")).evaluate({"s": "1,2", "t": 1})


def test_putting_expressions_in_keeps_their_grouping():
    bound = Bound("b", "n int >= 1; x real; q := n - x", {"term": "2*q^n - n/x"})
    instance = bound.at(n="x + 1", x="1/2")
    assert instance.conditions == ["(x + 1) in Z", "(x + 1) >= 1"]
    assert enclose(instance.total, {"x": 2}).low == 2 * Fraction(5, 2) ** 3 - 6


def test_a_comment_in_a_bound_swallows_nothing():
    bound = Bound("b", "n int >= 1;  # size; or so\ns > 0  # noise", {"bias": "1/n  # small", "noise": "s"})
    assert bound.evaluate({"n": 2, "s": 1}).total == "1.5"
    assert prove(f"{bound.premises} => {bound.total} <= 1").verdict == "refuted"
    assert prove(f"{bound.premises} => 0*{bound.total} == s").verdict == "refuted"


def test_at_leaves_bound_indices_alone():
    bound = Bound("b", "n int >= 1; k >= 0; t := 2*k", {"sum": "t + sum(k*n for k in 1..n)"})
    assert enclose(bound.at(n=3, k=5).total).low == 10 + 6 * 3
    for values, message in [({"n": "k"}, "index k"), ({"m": 1}, "no parameter m"), ({"t": 1}, "defines t")]:
        with pytest.raises(InputError, match=message):
            bound.at(**values)


def test_a_tie_with_the_trivial_bound_is_not_called_either_way():
    found = Bound("b", "x > 0", {"t": "sqrt(x)^2"}, trivial="x").evaluate({"x": 2})
    assert found.tied and "too close to tell" in str(found)


def test_a_term_cannot_speak_of_one_layer():
    with pytest.raises(InputError, match="only in hypotheses"):
        Bound("b", "true", {"t": "l_i"}, architecture=True).evaluate({"l": [1, 2, 3, 4, 1]})
