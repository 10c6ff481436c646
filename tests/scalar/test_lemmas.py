"""What the kernel takes on trust, held against 150-digit evaluation: lemmas, normal forms, signs and derivatives."""

import random
from collections import Counter
from contextlib import suppress
from fractions import Fraction

import pytest
from flint import fmpq

from relucheck.base.precision import precision
from relucheck.kernel import check
from relucheck.kernel.arithmetic.derivatives import derivative, regular
from relucheck.kernel.arithmetic.domains import defined
from relucheck.kernel.rules.scalar import root
from relucheck.kernel.rules.scalar.context import Sequent
from relucheck.kernel.rules.scalar.lemmas import LEMMAS, lemma
from relucheck.kernel.rules.scalar.signs import NEGATIVE, POSITIVE, ZERO
from relucheck.kernel.rules.scalar.subdivision import Subdivision
from relucheck.kernel.verdicts import Refusal
from relucheck.language import Link, Statement, parse
from relucheck.language.arithmetic import TooLarge
from relucheck.language.expr import TRUE, make, num, var
from relucheck.provers.scalar import library
from relucheck.provers.scalar.sketches import EVIDENT, Sketch, written
from scalar_oracle import Beyond, Undefined, compare, mp, outcome, points, value


def outcomes(statement):
    return Counter(outcome(statement, point) for point in points(statement, random.Random(0), 400))


@pytest.mark.parametrize("name", LEMMAS)
def test_lemma(name):
    seen = outcomes(lemma(name))
    assert seen["holds"] >= 15
    # A strict inequality whose sides agree to 110 digits is beyond the oracle. The series of exp gets that close.
    assert seen["undefined"] == 0
    assert seen["fails"] == 0 or (
        name == "exp_series" and not outcomes(parse(LEMMAS[name].replace("<", "<=")))["fails"]
    )


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("wendel", "s <= 1", "s <= 2"),
        ("arctan_bound", "< pi/2", "< 3/2"),
        ("stirling", "360", "400"),
        ("binomial_part", "x <= 1", "x"),
    ],
)
def test_the_oracle_catches_a_wrong_lemma(name, old, new):
    assert outcomes(parse(LEMMAS[name].replace(old, new)))["fails"]


@pytest.mark.parametrize("name", library.PROVED)
def test_the_kernel_checks_each_lemma_of_the_library(name):
    statement = library.statement_of(name)
    with precision():
        context = root(statement).context
        sketch = library.use(Sequent(context, TRUE), name, list(map(var, statement.variables)))
        true = Statement(statement.variables, statement.hypotheses, (Link("", TRUE),))
        proof = Sketch("instance", sketch.args, [sketch.premises[0], *[EVIDENT] * (len(sketch.premises) - 1)])
    assert check(true, written([proof])).verdict == "proved"
    assert name not in LEMMAS


LEAVES = ["x", "y", "n", "x", "y", "n", "1", "2", "1/2", "3", "pi", "e", "0"]
SHAPES = [
    *["(# + #)", "(# - #)", "(#*#)", "(#/#)"] * 3,
    *["(#)^(#)", "(#)^2", "(#)^(1/2)", "(#)^(-1)", "(#)^(-3/2)", "(#)^n", "2^(#)", "(-#)", "ind(# <= #)"],
    *[f"{f}(#)" for f in ["sqrt", "ln", "lg", "exp", "abs", "floor", "ceil", "sin", "cos", "gamma", "factorial"]],
    *["arctan(#)", "erf(#)"],
    *["max(#, #)", "min(#, #)", "binomial(n, #)", "sum(#*i + # for i in 1..n)", "prod(# + i for i in 0..n + 1)"],
]
HYPOTHESES = ["x > 0", "x >= 0", "x < 0", "y > x", "y >= 1", "0 < y <= 1", "n >= 0", "n >= 1", "x*y > 0", "x^2 <= 4"]
HYPOTHESES += ["x + y != 0", "n < x", "y < -1", "ln(x) >= y", "1/x > y", "x > 1 or y > 1"]


def term(source, depth):
    parts = (source.choice(SHAPES if depth and source.random() < 0.9 else LEAVES)).split("#")
    return "".join(part + term(source, depth - 1) for part in parts[:-1]) + parts[-1]


def random_terms(seed, count):
    """Terms, each with a statement that holds its hypotheses, and points that meet those."""
    source = random.Random(seed)
    for _ in range(count):
        hypotheses = "; ".join(["x real; y real; n int", *source.sample(HYPOTHESES, source.randint(1, 4))])
        try:
            statement = parse(f"{hypotheses} => true")
            expr = statement.read(term(source, source.randint(2, 3)))
        except ValueError:  # A constant that is too large.
            continue
        yield statement, expr, [p for p in points(statement, source, 40) if outcome(statement, p)][:6]


def at(expr, point):
    try:
        return value(expr, point)
    except (Undefined, Beyond):
        return None


@pytest.mark.parametrize("seed", range(4))
def test_normal_forms_signs_and_ranges(seed):
    compared = 0
    for statement, expr, places in random_terms(seed, 150):
        with precision():
            try:
                context = root(statement).context
                p = context.poly(expr)
                signs, (low, high), whole = context.sign(p), context.estimate(p)[0].binary(), context.integer(p)
            except (Refusal, TooLarge):
                continue
        assert not (places and context.contradictory), statement.text
        for point in places:
            if (y := at(expr, point)) is None or not (y == 0 or 1e-30 < abs(y) < 1e30):
                continue
            case = statement.text, expr, p, point
            try:
                assert abs(value(p.expr, point) - y) <= max(abs(y), 1) * mp.mpf(10) ** -40, case
            except Beyond:
                continue
            except Undefined:  # A factor that was taken out of an empty sum may be undefined. It multiplies 0.
                assert "sum" in str(expr) and point["n"] < 1, case
            assert signs & {-1: NEGATIVE, 0: ZERO, 1: POSITIVE}[compare(y, 0)], case
            for end, side in ((low, -1), (high, 1)):
                assert not end.is_finite() or compare(y, mp.ldexp(*map(int, end.man_exp()))) != side, case
            assert not whole or compare(y, mp.nint(y)) == 0, case
            compared += 1
    assert compared > 200


def test_boxes():
    """What the kernel settles on a box, also on a single point or at the edge of a domain, holds at its points."""
    source, seen = random.Random(0), Counter()
    for _, own, _ in random_terms(30, 250):
        expr = 3 * own - 2 * own  # Plain interval arithmetic overestimates this, so the slopes are needed.
        lows = {name: source.randint(-4, 8) for name in "xyn"}
        highs = {name: low + source.choice([0, 1, 1, 2]) for name, low in lows.items()}
        unit = {"x": 4, "y": 4, "n": 1}
        ranges = "; ".join(f"{lows[v]}/{unit[v]} <= {v} <= {highs[v]}/{unit[v]}" for v in "xyn")
        places = [{v: Fraction(source.choice([lows[v], highs[v]]), unit[v]) for v in "xyn"} for _ in range(6)]
        places.append({**{v: Fraction(lows[v] + highs[v], 8) for v in "xy"}, "n": Fraction(lows["n"])})
        values = [y for point in places if (y := at(expr, point)) is not None and abs(y) < 1e9]
        for margin in (-1e-9, 0.01, 0.3) if values else ():
            bound = Fraction(float(max(values)) + margin)
            with precision(), suppress(Refusal, TooLarge):
                context = root(parse(f"n int; {ranges} => true")).context
                whole = Subdivision(Sequent(context, make("le", expr, num(fmpq(*bound.as_integer_ratio())))))
                truth, slopes = whole.settle(whole.box)
                seen[truth, bool(slopes)] += 1
                assert truth is None or all((y <= float(bound)) is truth for y in values), (expr, ranges, bound)
    assert seen[True, False] > 50 and seen[True, True] > 3


def test_domains():
    seen = Counter()
    for _, expr, places in random_terms(10, 200):
        for point in places:
            try:
                said = value(defined(expr), point)
                value(expr, point)
            except Undefined:
                assert at(defined(expr), point) is False, (expr, point)
                seen[False] += 1
            except Beyond:
                pass
            else:
                assert said, (expr, point)
                seen[True] += 1
    assert min(seen[True], seen[False]) > 100


def test_derivatives():
    compared, h = 0, Fraction(1, 10**45)
    for _, expr, places in random_terms(20, 300):
        try:
            slope, smooth = derivative(expr, var("x")), regular(expr, var("x"), differentiable=True)
        except Refusal:
            continue
        for point in (p for p in places if at(smooth, p) and (y := at(expr, p)) is not None and abs(y) < 1e9):
            try:
                up, down = (value(expr, {**point, "x": point["x"] + step}) for step in (h, -h))
                exact = value(slope, point)
            except Beyond:
                continue
            assert abs((up - down) * 10**45 / 2 - exact) <= 1e-20 * max(abs(exact), 1), (expr, point)
            compared += exact != 0
    assert compared > 50
