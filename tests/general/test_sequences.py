"""Induction, telescoping, products and `<~`. Each true statement has a false twin."""

import copy

import pytest
from flint import fmpq

from relucheck import kernel, library, prove
from relucheck.base.precision import precision
from relucheck.kernel import Refusal, Verdict
from relucheck.kernel.rules.constant import along
from relucheck.language import parse
from relucheck.language.expr import num, var
from relucheck.provers import driver
from relucheck.provers.general import Proving
from relucheck.provers.general.goals import lam
from relucheck.provers.scalar.sketches import written

TWINS = {
    "closed form": ("n int >= 0; u(0) := 1; u(k + 1) := 3*u(k) + 4 => u(n) == 3^(n + 1) - {}", "2", "1"),
    "two steps": ("n int >= 0; u(0) := 1; u(1) := {}; u(k + 2) := u(k + 1) + 2*u(k) => u(n) == 2^n", "2", "3"),
    "invariant": ("n int >= 0; s in [0, 1]; u(0) := s; u(k + 1) := {}*u(k)*(1 - u(k)) => u(n) <= 1", "3", "5"),
    "other variables": ("n int >= 0; s in [0, 1]; f(0, y) := y; f(k + 1, y) := f(k, y^2) => f(n, s) <= {}", "1", "1/2"),
    "contraction": (
        "a function; n int >= 0; all(a(k + 1) <= a(k)/2 + 1 for k in 0..inf) => a(n) <= a(0)/2^n + {}",
        "2",
        "1",
    ),
    "telescoping": (
        "a function; g function; n int >= 1; a(n) >= 0; all(a(k + 1) <= a(k) - 2*g(k) for k in 0..n-1)"
        " => sum(g(k) for k in 0..n-1) <= a(0)/{}",
        "2",
        "3",
    ),
    "shift": ("a function; n int >= 1 => sum(a(k + 1) for k in 0..n) == a({}) + sum(a(k) for k in 2..n+1)", "1", "0"),
    "reversal": ("a function; n int >= 1 => sum(a(n - k) for k in 1..n) == sum(a(k) for k in {}..n-1)", "0", "1"),
    "product": (
        "a function; n int >= 1; all(a(k) >= {} for k in 1..n) => prod(1 + 2*a(k) for k in 1..n) >= 0",
        "-1/2",
        "-1",
    ),
    "kink": ("n int >= 1; y in [0, 1] => sum(ind(k <= n*y) for k in 1..n) <= n*y - {}", "0", "1/2"),
    "threshold": ("c > {} => any(all(c*n >= 5 for n in N..inf) for N in 1..inf)", "0", "-1"),
    "inverse squares": ("n int >= 1 => sum(2/k^2 for k in 1..n) <= pi^2/{}", "3", "3.01"),
}


@pytest.mark.parametrize("name", TWINS)
def test_the_true_statement_is_proved_and_its_twin_is_not(name):
    text, true, false = TWINS[name]
    with precision():
        assert Proving(parse(text.format(true))).advance(1e7).judgement.verdict is Verdict.PROVED
        assert not Proving(parse(text.format(false))).advance(200_000)


def test_each_lemma_has_a_stored_proof():
    assert [lemma.name for lemma in library.sequences.LEMMAS if not library.proof_of(lemma.name)] == []


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("x >= 1 => 3*x + 2 <~ x", "proved"),
        ("x >= 1 => x^2 <~ x", "refuted"),
        ("n int >= 2 => ln(n + 1) + 1 <~ ln(n)", "proved"),
        ("n int >= 1 => ln(n + 1) <~ ln(n)", "refuted"),
        ("n int >= 3 => ln(ln(n)) <~ 1", "refuted"),
        ("x in (0, 1] => sqrt(x) <~ x", "refuted"),
        ("x in [0, 1] => 1/x <~ 1/x", "error"),
        ("x >= 1 => 2*x <= x <~ x", "refuted"),
    ],
)
def test_bounds_up_to_a_constant(text, verdict):
    assert prove(text, timeout=None, work=5e6).verdict == verdict


def test_the_constant_that_is_shown_is_the_one_that_was_proved():
    result = prove("x >= 1 => 3*x + 2 <~ x", timeout=None, work=5e6)
    constant = result.certificate.proof["constant"]
    assert fmpq(constant) >= 5
    assert f"the constant {constant}," in result.detail


def _proof(text):
    with precision():
        return copy.deepcopy(driver.search(parse(text)).proof)


@pytest.mark.parametrize("constant", ["0", "-1"])
def test_the_constant_must_be_positive(constant):
    proof = {"rule": "constant", "constant": constant, "proof": _proof(f"x > 0 => -x <= {constant}*(-x^2)")}
    with pytest.raises(Refusal):
        kernel.check(parse("x > 0 => -x <~ -x^2"), proof)


def test_a_witness_against_one_constant_refutes_nothing():
    witness = _proof("x >= 1 => 2*x <= x")
    for proof in ({"constant": "1", "proof": witness}, {"otherwise": witness}):
        with pytest.raises(Refusal):
            kernel.check(parse("x >= 1 => 2*x <~ x"), {"rule": "constant", **proof})


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("x >= 1; x <= 100 => x^2 <~ x", 2 * var("C")),  # It leaves the domain.
        ("x in [1, 2] => -x <~ -4", num(1)),  # A small constant serves.
        ("x int >= 1 => x*(x - floor(x)) <~ 1", 4 * var("C") + num(1) / 2),  # It is no integer.
    ],
)
def test_a_path_does_not_refute_a_true_statement(text, value):
    statement = parse(text)
    with precision():
        found = [driver.search(part) for part in along(statement, "C", {"x": value}, 0)]
    assert any(one.judgement.verdict is not Verdict.PROVED for one in found)
    table = written([], path=["C", [value], 0])
    proof = {"rule": "constant", "path": table["path"], "terms": table["terms"], "proofs": [x.proof for x in found]}
    with pytest.raises(Refusal):
        kernel.check(statement, proof)


def test_a_path_needs_both_of_its_proofs():
    proof = _proof("x >= 1 => x^2 <~ x")
    with pytest.raises(Refusal):
        kernel.check(parse("x in [1, 9] => x^2 <~ x"), {**proof, "proofs": proof["proofs"][:1]})


def test_a_function_that_ignores_its_argument_does_not_make_it_defined():
    statement = parse("f function; x real; n real; f(1/x) >= 1 => ind(x == 0)*n <~ 1")
    values = {"f": lam(lambda _: num(1)), "x": num(0), "n": 2 * var("C")}
    with precision():
        assert driver.search(along(statement, "C", values, 0)[1]).judgement.verdict is not Verdict.PROVED
