"""Verdicts of the scalar prover, each replayed by the kernel and held against 150-digit evaluation."""

import json
import math
import random
import re
from fractions import Fraction

import pytest
from flint import fmpz

from relucheck import Certificate, InputError, prove, replay
from relucheck.base.precision import precision
from relucheck.kernel import check
from relucheck.kernel.rules.scalar import root
from relucheck.language import parse
from relucheck.provers.scalar.proof_search import FORCED, ProofSearch
from relucheck.provers.scalar.sketches import step, written
from relucheck.provers.scalar.tactics import TACTICS
from relucheck.provers.scalar.tactics.calculus import from_both_ends
from scalar_oracle import outcome, points

WORK = 6_000_000

TWINS = {
    "ln": ("x > 0 => ln(x) <= x/e", "x/e", "x/2.72"),
    "exp": ("x real => exp(x) <= x + exp(x^2)", "x^2", "x^2/2"),
    "roots": ("a >= 0; b > 0 => b/sqrt(a + b) <= 2*(sqrt(a + b) - sqrt(a))", "2*", "1.99*"),
    "real powers": ("x > 0; a > 0 => ln(x) <= x^a/(a*e)", "a*e", "a*2.72"),
    "floor": ("x real => floor(x) + floor(x + 1/2) == floor(2*x)", "1/2", "0.5000001"),
    "ceil": ("n int >= 0; k int >= 1 => ceil(n/k) == floor((n + k - 1)/k)", "k - 1", "k"),
    "ceil of lg": ("n int >= 1 => ceil(lg(n + 1)) == floor(lg(n)) + 1", "n + 1", "n"),
    "max": ("x real; y real => ln(exp(x) + exp(y)) <= max(x, y) + ln(2)", "ln(2)", "0.693"),
    "min": ("t > 0; v > 0; b > 0 => t^2/(2*v + 2*b*t) >= min(t^2/(4*v), t/(4*b))", "4*b", "3*b"),
    "abs": ("x real; y real => abs(sigmoid(x) - sigmoid(y)) <= abs(x - y)/4", "/4", "/4.01"),
    "indicator": ("z real => ind(z <= 0) <= lg(1 + exp(-z))", "lg", "ln"),
    "sin": ("0 <= x <= pi/2 => sin(x) >= 2*x/pi", "2*x", "2.001*x"),
    "cos": ("-pi/2 <= x <= pi/2 => cos(x) <= exp(-x^2/2)", "/2", "/1.9"),
    "arctan": ("x real => arctan(x) < pi/2", "pi/2", "1.57"),
    "arctan from below": ("x > 0 => arctan(x) > x/(1 + x^2)", "x^2", "x^2/4"),
    "erf": ("x >= 0 => erf(x) <= 2*x/sqrt(pi)", "2*x", "1.99*x"),
    "bound on erf": ("x in [-5, inf) => erf(x) > -1", "-1", "-0.999"),
    "inverse of ln": ("x > 0; ln(x) < 2 => x < exp(2)", "2", "1.999"),
    "inverse of ln, from below": ("x > 0; ln(x) >= 2 => x >= exp(2)", "2", "2.001"),
    "inverse of exp": ("x real; 2^x < 5 => x < lg(5)", "5", "4.999"),
    "inverse of arctan": ("x real; y real; arctan(x) < arctan(y) => x < y", "y", "y - 1/1000"),
    "inverse of erf": ("x real; erf(x) <= erf(2) => x <= 2", "2", "1.999"),
    "factorial": ("n int >= 1 => n! <= e*n^(n + 1/2)*exp(-n)", "e*n", "2.7*n"),
    "binomial": ("n int >= 1 => binomial(2*n, n) >= 4^n/(2*sqrt(n))", "2*sqrt", "1.9*sqrt"),
    "Gamma": ("x >= 1 => gamma(x + 1) <= x^x", "x^x", "x^(x - 0.6)"),
    "definitions": ("f(t) := t*ln(t); a > 0; b > 0; m := (a + b)/2 => 2*f(m) <= f(a) + f(b)", "<=", "<"),
    "closed sum": ("a > 0; n int >= 1 => sum(exp(-a*t) for t in 1..n) <= 1/a", "1/a", "1/(a + 0.6)"),
    "integral test": ("n int >= 1 => sum(1/(n + i) for i in 1..n) <= ln(2)", "ln(2)", "0.68"),
    "first terms apart": ("n int >= 1 => sum(1/i^2 for i in 1..n) <= 1.65", "1.65", "1.6"),
    "ratio test": ("n int >= 1 => sum(sqrt(k)/2^k for k in 1..n) <= 2", "<= 2", "<= 1.3"),
    "product": ("n int >= 1 => prod(1 + 1/i^2 for i in 1..n) <= e^2", "e^2", "3.5"),
    "Pinsker": ("0 < p < 1; 0 < q < 1 => p*ln(p/q) + (1 - p)*ln((1 - p)/(1 - q)) >= 2*(p - q)^2", "2*", "2.001*"),
    "tangents": (
        "0 < p < 1; 0 < q < 1 => p*ln(p/q) + (1 - p)*ln((1 - p)/(1 - q)) <= (p - q)^2/(q - q^2)",
        " - q^2",
        "",
    ),
}


def decided(text, hints=()):
    """The result, after its certificate has passed through JSON and the kernel."""
    result = prove(text, hints=hints, timeout=None, work=WORK)
    if result.certificate:
        again = replay(Certificate.from_json(json.loads(json.dumps(result.certificate.to_json()))))
        assert (again.verdict, again.witness) == (result.verdict, result.witness)
    return result


def point_of(result):
    return {name: Fraction(text) for name, text in result.witness.items()}


@pytest.mark.parametrize("name", TWINS)
def test_a_true_statement_and_its_false_twin(name):
    text, old, new = TWINS[name]
    result = decided(text)
    assert result and not result.vacuous
    statement = parse(text)
    assert {outcome(statement, point) for point in points(statement, random.Random(0), 80)} - {None} == {"holds"}
    twin = new.join(text.rsplit(old, 1))
    result = decided(twin)
    assert result.verdict == "refuted"
    assert outcome(parse(twin), point_of(result)) == "fails"


def test_random_statements():
    source, verdicts = random.Random(1), []
    sides = ["x", "x*y", "x^2", "sqrt(x)", "ln(1 + x)", "exp(x) - 1", "x^n", "n*x", "floor(x)", "ceil(x*y)", "x^y"]
    sides += ["min(x, y)", "sin(x)", "x/(1 + x)", "abs(x - y)", "2^n", "n!", "x/y", "sum(x^i for i in 1..n)"]
    for _ in range(120):
        hypotheses = [source.choice(options) for options in (["x >= 0", "0 < x < 1", "x >= 1"], ["y > 0", "y >= x"])]
        a, b, c = source.sample(sides, 3)
        text = f"{'; '.join(hypotheses)}; n int >= {source.randint(0, 2)} => {a} {source.choice(['<', '<='])} {b} + {c}"
        result, statement = prove(text, timeout=None, work=300_000), parse(text)
        verdicts.append(result.verdict)
        if result:
            assert {outcome(statement, p) for p in points(statement, source, 60)} <= {None, "holds"}, text
        elif result.witness and all(len(x) < 12 for x in result.witness.values()):
            expected = "fails" if result.verdict == "refuted" else "undefined"
            assert outcome(statement, point_of(result)) in (expected, None), text
    assert verdicts.count("proved") >= 15 and verdicts.count("refuted") >= 30


@pytest.mark.parametrize(
    ("text", "inside"),
    [
        ("0 <= x <= 1 => abs(x - 0.7312) >= 5*10^-15", lambda x: abs(x - Fraction("0.7312")) < Fraction(5, 10**15)),
        ("x > 0 => (ln(x) - 1)^2 >= 10^-30", lambda x: abs(x - Fraction("2.718281828459045235")) < Fraction(1, 10**14)),
        ("x > 0 => exp(x) >= e*x + 10^-28", lambda x: abs(x - 1) < Fraction(1, 10**14)),
        ("n int >= 1 => (n - 7654321)^2 + 1/n >= 1/2", lambda n: n == 7654321),
        ("n int >= 1 => n^2 <= 2^n", lambda n: n == 3),
        ("x >= 1 => ln(ln(x + 2)) <= 8", lambda x: x > 10**1000),
        ("M int >= 1 => M^(1/1000) <= 10 + ln(M)", lambda M: M > 10**1000),
    ],
)
def test_witnesses_that_sampling_would_miss(text, inside):
    result = decided(text)
    assert result.verdict == "refuted"
    (x,) = result.witness.values()
    top, _, bottom = x.partition("/")
    assert inside(Fraction(int(fmpz(top)), int(fmpz(bottom or 1))))


@pytest.mark.parametrize(
    ("text", "verdict", "x"),
    [
        ("x > 0 => ln(x) < x/e", "refuted", "e"),
        ("x in [3, 4] => sin(x) != 0", "refuted", "pi"),
        ("x in [3, 4] => abs(sin(x)) > 0", "refuted", "pi"),
        ("x in [3, 4] => cos(x) > -1", "refuted", "pi"),
        ("x in [0, 1] => sin(x) != 1/2", "refuted", "1/6*pi"),
        ("x in [3, 4] => 1/sin(x) != 0", "error", "pi"),
    ],
)
def test_an_irrational_witness(text, verdict, x):
    result = decided(text)
    assert (result.verdict, result.witness) == (verdict, {"x": x})


@pytest.mark.parametrize(
    ("text", "f"),
    [
        ("x in [0, 1] => cos(x) != x", lambda x: math.cos(x) - x),
        ("x in [0, 1] => (cos(x) - x)^2 > 0", lambda x: math.cos(x) - x),
        ("x real; cos(x) == x => x > 1", lambda x: math.cos(x) - x),
        ("x real => x^5 - x != 1", lambda x: x**5 - x - 1),
        ("x real => erf(x) != 1/2", lambda x: math.erf(x) - 1 / 2),
    ],
)
def test_a_witness_without_a_closed_form(text, f):
    result = decided(text)
    low, high = map(Fraction, re.fullmatch(r"a zero of .* in \[(.*), (.*)\]", result.witness["x"]).groups())
    assert result.verdict == "refuted" and f(low) * f(high) < 0 < high - low < 0.01


@pytest.mark.parametrize(
    "text",
    [
        "x in [3, 3.14] => sin(x) != 0",
        "x real => erf(x) < 1",
        "0 <= p <= 1; n int >= 1 => 1 - (1 - p)^n >= (1 - 1/e)*min(1, n*p)",
        "sum(1/k^2 for k in 1..10^7) <= 2",
        "x > 0; ln(x) == 2 => x == exp(2)",
        "x > 1; ln(ln(x)) < 2 => x < exp(exp(2))",
    ],
)
def test_further_true_statements(text):
    assert decided(text)


def test_a_concave_gap_is_least_at_an_end():
    def proof(text):
        statement = parse(text)
        with precision():
            goal = root(statement)
            sketch = step(goal, "parts").then(-1, lambda s: from_both_ends(s, *map(statement.read, "xab")))
            sketch = ProofSearch(goal, TACTICS[:6], [(FORCED, sketch)]).grow(300_000)
        return sketch and check(statement, written([sketch])).verdict

    assert proof("a real; b > a; a <= x <= b => (b - a)*exp(x) <= (b - x)*exp(a) + (x - a)*exp(b)") == "proved"
    assert not proof("a real; b > a; a <= x <= b => (b - a)*exp(x) >= (b - x)*exp(a) + (x - a)*exp(b)")


@pytest.mark.parametrize(
    "hypotheses", ["x > 1; x < 0", "n int; 0 < n < 1", "x > 0; ln(x) >= x", "x real; exp(x) <= 0", "x < 0; ln(x) < 1"]
)
def test_impossible_hypotheses_are_flagged(hypotheses):
    result = decided(f"{hypotheses} => 1 < 0")
    assert result and result.vacuous


def test_hypotheses_that_one_point_meets_are_not_flagged():
    result = decided("x > 0; ln(x) >= x - 1 => x > 0")
    assert result and not result.vacuous


@pytest.mark.parametrize(
    "text",
    [
        "x >= 0 => x/x == 1",
        "x >= 0 => x*ln(x) >= -1",
        "x real => sqrt(x)^2 == x",
        "x real => (x^(1/3))^3 == x",
        "x >= 0; p real => x^p >= 0",
        "x >= 0 => 0*(1/(x - 5)) == 0",
        "x >= 0 => x! >= 0",
        "n int >= 0 => sum(1/i for i in 0..n) >= 0",
        "x >= 0 => gamma(x) > 0",
    ],
)
def test_an_undefined_point_is_named(text):
    result = decided(text)
    assert result.verdict == "error"
    assert outcome(parse(text), point_of(result)) == "undefined"


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("p >= 0 => 0^p == 0", "refuted"),
        ("p > 0 => 0^p == 0", "proved"),
        ("x >= 0 => x^0 == 1", "proved"),
        ("n int => (-1)^(2*n) == 1", "proved"),
        ("n int => (-2)^n > 0", "refuted"),
        ("x real => sqrt(x^2) == x", "refuted"),
        ("x < 0; y < 0 => ln(x*y) == ln(-x) + ln(-y)", "proved"),
        ("n int > 0 => n >= 1", "proved"),
        ("n > 0 => n >= 1", "refuted"),
        ("n int => floor(2^n) == 2^n", "refuted"),
        ("n int => sum(1 for i in 1..n) == n", "refuted"),
        ("x real => x == 0 or x/x == 1", "proved"),
    ],
)
def test_conventions(text, verdict):
    assert decided(text).verdict == verdict


@pytest.mark.parametrize(
    ("text", "hint", "step"),
    [
        ("x > 0 => ln(x) < sqrt(x)", "cases x <= 4", "cases"),
        ("x > 0 => ln(x) < sqrt(x)", "substitute t := sqrt(x)", "instance"),
        ("x > 0 => ln(x) < sqrt(x)", "lemma ln(x) <= 2*sqrt(x)/e", "have"),
        ("x > 0 => ln(x) < sqrt(x)", "lemma y > 0 => ln(y) <= y/e at y := sqrt(x)", "instance"),
        ("n int >= 4 => n^2 <= 2^n", "induction n", "induction"),
    ],
)
def test_a_hint_is_the_first_step_of_the_proof(text, hint, step):
    result = decided(text, [hint])
    assert result and result.certificate.proof["steps"][0][0] == step


@pytest.mark.parametrize("hint", ["lemma 1 < 0", "lemma y > 0 => y >= 1 at y := x", "cases x > 1"])
def test_a_false_hint_proves_nothing(hint):
    assert decided("x > 0 => x^2 >= x", [hint]).verdict == "refuted"


@pytest.mark.parametrize("hint", ["guess x", "cases", "cases y > 0", "induction x", "substitute x := x^2"])
def test_a_malformed_hint_is_named(hint):
    with pytest.raises(InputError, match="hint"):
        prove("x > 0 => ln(x) < x", hints=[hint])
