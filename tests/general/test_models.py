"""Refutation by small models: the hunt, the kernel's rule, forged witnesses, and how a witness is shown."""

import json
import math
from fractions import Fraction

import numpy as np
import pytest

from relucheck import Certificate, Verdict, best, kernel, prove, replay
from relucheck.api.witnesses import witness_text
from relucheck.base.precision import precision
from relucheck.kernel import Refusal
from relucheck.kernel.rules.model.instance import Instance
from relucheck.kernel.threshold import Bracket, Threshold
from relucheck.language import parse
from relucheck.language.expr import FALSE, TRUE
from relucheck.provers import general
from relucheck.provers.attempts import within
from relucheck.provers.models import Candidate, confirmed
from relucheck.provers.models.interpreter import Columns, Interpreter

LIPSCHITZ = "f function; L >= 0; all(abs(f(s) - f(t)) <= L*abs(s - t) for s in [0, 1] for t in [0, 1])"
FAMILY = "X random function; n int >= 1; independent(X(i) for i in 1..n); all(0 <= X(i) <= 1 for i in 1..n)"
TWINS = [
    ("d int >= 1; x in R^d => norm1(x) <= ?*norminf(x)", "9", "d"),
    ("n int >= 1; p in [0, 1]^n; sum(p) == 1 => norm2(p)^2 >= ?/n", "2", "1"),
    ("n int >= 1; W in R^(n, n) => frobenius(W) <= ?*opnorm(W)", "1", "sqrt(n)"),
    ("a function; n int >= 0; a(0) == 0; all(a(k + 1) <= 2*a(k) + 1 for k in 0..inf) => a(n) <= ?", "n^2", "2^n"),
    ("d int >= 1; x in R^d; n int >= 0; w(0) := x; w(k + 1) := w(k)/2 + x => norm1(w(n)) <= ?*norm1(x)", "7/4", "2"),
    (LIPSCHITZ + " => abs(f(1/2) - (f(0) + f(1))/2) <= L/?", "3", "2"),
    ("f function; d int >= 1; x, y in R^d => f(x + y) == f(?)", "x - y", "y + x"),
    ("f function; all(0 <= f(t) <= 1 for t in [0, 1]) => sup(f(t) for t in [0, 1]) <= f(0) + ?", "1/2", "1"),
    ("X random; t > 0; expect(X) == 0; variance(X) <= 1 => prob(X >= t) <= 1/(? + t^2)", "2", "1"),
    (FAMILY + " => variance(sum(X(i) for i in 1..n)) <= n/?", "5", "4"),
    ("a function; all(0 <= a(k) <= 1/2^k for k in 0..inf) => sum(a(k) for k in 0..inf) <= ?", "3/2", "2"),
    ("a > 0 => integral(exp(-a*t) for t in [0, inf)) == ?", "a", "1/a"),
    ("p >= ? => any(all(ln(n) <= C*n^p for n in 1..inf) for C in (0, inf))", "0", "1/2"),
]


@pytest.mark.parametrize(("text", "false", "true"), TWINS)
def test_a_false_statement_has_a_model_and_its_true_twin_has_none(text, false, true):
    statement = parse(text.replace("?", false))
    found = general.small_counterexample(statement, 4e6)
    assert found and found.judgement.verdict is Verdict.REFUTED
    assert kernel.check(statement, json.loads(json.dumps(found.proof))).witness == found.judgement.witness
    assert not general.small_counterexample(parse(text.replace("?", true)), 1e5)


def test_a_witness_can_be_checked_by_hand_and_replayed(tmp_path):
    result = prove("X random; Y random; 0 <= X <= 1; 0 <= Y <= 1 => expect(X*Y) >= expect(X)*expect(Y)")
    rows = [(row["probability"], row["values"]["X"], row["values"]["Y"]) for row in result.witness["joint law"]]
    p, x, y = np.array([[Fraction(entry) for entry in row] for row in rows]).T
    assert sum(p) == 1 and sum(p * x * y) < sum(p * x) * sum(p * y)
    assert result.sides == (str(sum(p * x) * sum(p * y)), "<=", str(sum(p * x * y)))
    assert str(result).count("with probability") == len(rows) == 2
    result.certificate.save(tmp_path / "model.json")
    assert replay(Certificate.load(tmp_path / "model.json")).witness == result.witness


def test_an_undefined_conclusion_is_an_error():
    result = prove("d int >= 1; x in R^d => x[1] <= norm1(x)")
    assert result.verdict is Verdict.ERROR and result.witness["d"] == "1"


def test_unknown_names_the_sizes_that_were_tried():
    result = prove("d int >= 1; x in R^d => norm1(x) <= 10^6*norm2(x)", timeout=None, work=7e5)
    assert result.verdict is Verdict.UNKNOWN and "no small counterexample was found with d up to" in result.detail


def law(*rows):
    return {"joint law": [{"probability": p, "values": values} for p, values in rows]}


def coins(*pairs):
    return law(*((f"1/{len(pairs)}", {"X": x, "Y": y}) for x, y in pairs))


def accepted(text, witness, undefined=False):
    """Whether the best proof that can be found for this witness gets past the kernel."""
    try:
        with precision():
            candidate = Candidate(witness, 0, undefined)
            return bool(within(6e5, lambda: confirmed(parse(text), candidate, general.proof)))
    except Refusal:
        return False


BOUNDED = "X random; X >= 0 => expect(X) <= 0"
APART = "X random; Y random; independent(X, Y) => expect(X*Y) <= 0"
XOR = [("1/4", {"X": {"1": a, "2": b, "3": c, "otherwise": "0"}}) for a, b, c in ("000", "011", "101", "110")]
ENDLESS = "X random function; independent(X(i) for i in 1..inf) => expect(X(1)) <= 0"
FORGERIES = {
    "a size": ("d int >= 1; x in R^d => sum(x) <= 1", {"d": "2", "x": ["1", "1"]}, {"d": "2", "x": ["1", "1", "1"]}),
    "a fraction": ("n int >= 1; a function => a(n) <= n", {"n": "1", "a": "2"}, {"n": "3/2", "a": "2"}),
    "a missing name": ("a function; x real => a(0) <= 0", {"a": "1", "x": "0"}, {"a": "1"}),
    "an undefined number": ("a function; x real => a(x) <= 0", {"a": "1", "x": "0"}, {"a": "1", "x": "1/0"}),
    "a partial function": ("f function => f(1) <= 0", {"f": "t -> 1/(1 + t^2)"}, {"f": "t -> 1/t"}),
    "another variable": ("f function; x real => f(x) <= 0", {"f": "t -> t", "x": "1"}, {"f": "t -> x", "x": "1"}),
    "a steep function": (LIPSCHITZ + " => f(1) <= f(0)", {"f": "t -> t", "L": "1"}, {"f": "t -> t^2", "L": "1"}),
    "a late term": (
        "a function; all(a(k) <= 1 for k in 0..inf) => a(0) <= 0",
        {"a": {"0": "1", "otherwise": "0"}},
        {"a": {"0": "1", "900": "2", "otherwise": "0"}},
    ),
    "an ignored argument": ("f function; x real; f(1/x) >= 0 => x > 1", {"f": "0", "x": "1"}, {"f": "0", "x": "0"}),
    "one coordinate": (
        "f function; d int >= 1; x in R^d; all(f(u) <= 1 for u in [0, 1]^d) => f(x) <= 0",
        {"f": "u -> u[1]", "d": "2", "x": ["1", "1"]},
        {"f": "u -> u[0] + u[1]", "d": "2", "x": ["1", "1"]},
    ),
    "a divergent series": (
        "a function; sum(a(k) for k in 0..inf) <= 5 => a(0) <= 0",
        {"a": "t -> (1/2)^t"},
        {"a": "1"},
    ),
    "too much mass": (BOUNDED, law(("1", {"X": "1"})), law(("1", {"X": "1"}), ("1", {"X": "1"}))),
    "negative mass": (BOUNDED, law(("1", {"X": "1"})), law(("2", {"X": "1"}), ("-1", {"X": "0"}))),
    "a null outcome": ("X random => X <= 0", law(("1", {"X": "1"})), law(("1", {"X": "0"}), ("0", {"X": "1"}))),
    "dependence": (APART, coins("00", "01", "10", "11"), coins("00", "11")),
    "pairwise independence": (
        "X random function; n int >= 2; independent(X(i) for i in 1..n) => expect(X(1)) <= 0",
        {"n": "2", **law(*XOR)},
        {"n": "3", **law(*XOR)},
    ),
    "a late member": (
        ENDLESS,
        law(*(("1/2", {"X": {"1": x, "otherwise": "0"}}) for x in "01")),
        law(*(("1/2", {"X": {"1": x, "77": x, "otherwise": "0"}}) for x in "01")),
    ),
    "a recursion": ("n int >= 0; w(0) := 1; w(k + 1) := 2*w(k) => w(n) <= 5", {"n": "3"}, {"n": "2", "w": "9"}),
}


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forged_witness_is_refused_and_its_honest_twin_is_not(name):
    text, honest, forged = FORGERIES[name]
    assert accepted(text, honest)
    assert not accepted(text, forged)
    trivial = {"rule": "model", "witness": forged, "link": 0, "undefined": False, "proof": {"rule": "evaluate"}}
    with pytest.raises(Refusal):
        kernel.check(parse(text), trivial)


def test_false_is_not_undefined_and_undefined_is_not_false():
    text = "f function; x real => f(1/x) <= 0"
    verdicts = [accepted(text, {"f": "1", "x": x}, undefined) for x in "10" for undefined in (False, True)]
    assert verdicts == [True, False, False, True]


def test_values_that_are_written_differently_may_be_equal():
    statement = parse("X random; Y random => independent(X, Y)")
    with precision():
        assert Instance(statement, coins("00", "11")).of(statement.conclusion) is FALSE
        assert Instance(statement, coins("00", "01")).of(statement.conclusion) is TRUE
        with pytest.raises(Refusal, match="unclear"):
            Instance(statement, coins(("sqrt(8)", "0"), ("2*sqrt(2)", "1"))).of(statement.conclusion)


def test_no_single_model_refutes_an_asymptotic_bound():
    assert not accepted("n int >= 1 => 2*n <~ n", {"n": "1"})


@pytest.mark.parametrize(
    "witness",
    [
        None,
        [],
        {"f": 1},
        {"f": None},
        {"f": "t ->"},
        {"f": "s, t -> 1"},
        {"f": "t -> t <= 1"},
        {"f": {"1": "1"}},
        {"f": {"one": "1", "otherwise": "1"}},
        {"f": "t -> g(t)"},
        {"f": "1", "joint law": []},
        {"f": [["1"], ["1"]]},
    ],
)
def test_a_malformed_witness_is_refused(witness):
    with pytest.raises(Refusal):
        kernel.check(parse("f function => f(1) <= 0"), {"rule": "model", "witness": witness, "link": 0, "proof": {}})


@pytest.mark.parametrize(
    ("term", "value"),
    [
        ("sum(1/k^2 for k in 1..inf)", math.pi**2 / 6),
        ("sum((-1)^k/factorial(k) for k in 0..inf)", 1 / math.e),
        ("integral(exp(-t^2) for t in R)", math.sqrt(math.pi)),
        ("integral(1/sqrt(t) for t in (0, 1])", 2),
        ("limit((1 + 1/n)^n, n, inf)", math.e),
        ("sup(t*exp(-t) for t in (0, inf))", 1 / math.e),
        ("opnorm([[1, 2], [3, 4]])", np.linalg.norm([[1, 2], [3, 4]], 2)),
        ("sum(1/k for k in 1..inf)", math.nan),
    ],
)
def test_the_interpreter_agrees_with_known_values(term, value):
    statement = parse(f"{term} <= 0")
    with np.errstate(all="ignore"):
        found = Interpreter(statement, Columns({}), dense=True).of(statement.conclusion.args[0])
    assert float(np.squeeze(found)) == pytest.approx(value, rel=1e-3, nan_ok=True)


def test_the_best_constant_of_a_general_statement():
    found = best("C", "d int >= 1; x, y in R^d => dot(x, y) <= C*(norm2(x)^2 + norm2(y)^2)", digits=2)
    assert found.verdict is Verdict.PROVED and found.holds.number == Fraction(1, 2) and found.extreme == "least"


def test_a_hypothesis_on_a_function_does_not_make_a_constant_inadmissible():
    threshold = Threshold("C", "f function; f(0) <= C => f(0) <= 1", {})
    with precision():
        served = threshold.obligations(Bracket(False, "2", "1", "1", {"f": "3"}))[2]
    assert not threshold.own and not general.proof(served)


def test_witnesses_as_text():
    table = {"1": {"2": "5", "otherwise": "0"}, "otherwise": "0"}
    witness = {"W": [["1", "0"]], "f": "s, t -> s*t", "a": table, **coins("01", "10")}
    assert witness_text(witness) == (
        "W = ((1, 0)), f(s, t) = s*t, a(1, 2) = 5, a = 0 elsewhere; "
        "X = 0, Y = 1 with probability 1/2; X = 1, Y = 0 with probability 1/2"
    )
