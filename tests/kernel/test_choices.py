"""A proof states every choice: it replays without the provers, and no change to it proves something false."""

import json
import subprocess
import sys
from contextlib import suppress
from functools import cache, partial

import pytest

import relunet as rn
from relucheck.kernel import Certificate, Refusal, check
from relucheck.language import parse
from relucheck.provers import choosing, driver, hinges, regions

GIVEN = {"S": rn.squaring(2), "M": rn.maximum(3), "T": rn.sawtooth(3)}
CASES = {  # A method, a statement, a constant for which it is true, and one for which it is false.
    "leaves": (hinges.search, "x in R^3 => M(x) + c >= max(x[2], x[0]) or x[0] > x[0]", "0", "-1/99"),
    "merged": (partial(hinges.search, merge=True), "x in R^3 => M(x)^2 == max(x[2], x[0], x[1])^2 + c", "0", "1"),
    "cells": (regions.search, "x in [0, 1] => abs(S(x) - x^2) <= c", "1/64", "1/65"),
    "simplices": (regions.search, "x in [0, 1] => S(x) <= sin(x) + c", "0.16", "0.158"),
    "plane": (regions.search, "x in [0, 1]^2; x[0] <= x[1] => S(x[0]) <= exp(x[1]) - c", "0.9", "1.01"),
    "gaps": (lambda s: regions.search(s, driver.search), "x in [0, 1] => S(x) <= exp(x) - c", "1", "1.001"),
    "apart": (regions.apart, "x in [0, 1]^3 => (T(x[0]), T(x[2])) <= (1, c)", "1", "0.99"),
    "knots": (regions.by_knots, "x in [0, 1] => T(x) <= c", "1", "0.99"),
    "sup": (driver.search, "sup(S(x) - x^2 for x in [0, 1]) <= c", "1/64", "1/65"),
    "point": (driver.search, "sup(T(x) for x in [0, 1]) >= c", "1", "1.01"),
    "secant": (driver.search, "lipschitz(S(x) for x in [0, 1]) >= c", "7/4", "2"),
    "integral": (driver.search, "integral(1/(1 + x) for x in [0, 1]) <= c", "0.71", "0.69"),
    "bound": (driver.search, "sup(sum(x) for x in [0, 1]^9) <= c", "9", "8"),
}
JUNK = [None, True, -1, 0, 1, 10**9, 0.5, float("nan"), "0", "1", "2", "-1", "1/0", "max", "min", "bounds", [], {}]
MALFORMED = (Refusal, LookupError, TypeError, AttributeError, ValueError, ArithmeticError)


@cache
def proved(name):
    method, text, true, _ = CASES[name]
    statement = parse(text, {**GIVEN, "c": true})
    return Certificate(statement, method(statement).judgement.verdict, json.loads(json.dumps(method(statement).proof)))


def forgeries(data):
    """The data with one part replaced, dropped or repeated."""
    yield from JUNK
    if isinstance(data, list):
        for i, part in list(enumerate(data))[:: 1 + len(data) // 12]:
            yield from (data[:i] + data[i + 1 :], data[: i + 1] + data[i:], data[:i])
            yield from ([*data[:i], other, *data[i + 1 :]] for other in forgeries(part))
    elif isinstance(data, dict) and data.get("rule") != "scalar":
        yield from ({**data, name: other} for name in data for other in forgeries(data[name]))


def test_proofs_replay_without_any_prover(tmp_path):
    for name in CASES:
        proved(name).save(tmp_path / f"{name}.json")
    program = (
        "import sys; from relucheck.kernel import Certificate; sys.modules['relucheck.provers'] = None\n"
        "print(*(Certificate.load(path).replay().verdict for path in sys.argv[1:]))"
    )
    run = subprocess.run([sys.executable, "-c", program, *tmp_path.iterdir()], capture_output=True, text=True)
    assert run.stdout.split() == ["proved"] * len(CASES), run.stderr


def test_other_tuning_gives_another_proof_and_both_hold(monkeypatch):
    statement = parse("x in [0, 1] => N(x) <= sin(x) + 1/5", {"N": rn.interpolant(lambda x: x * x, A=6)})
    first = regions.search(statement).proof
    monkeypatch.setattr(choosing.Chooser, "hinge", lambda self, crossing: crossing - 1)
    monkeypatch.setattr(choosing, "UNFOLDINGS", (0, 1))
    second = regions.search(statement).proof
    assert first["choices"][3:] != second["choices"][3:]
    assert check(statement, first).verdict == check(statement, second).verdict == "proved"


@pytest.mark.parametrize("name", CASES)
def test_no_forgery_proves_the_false_statement(name):
    false, proof = parse(CASES[name][1], {**GIVEN, "c": CASES[name][3]}), proved(name).proof
    for forged in (proof, *forgeries(proof)):
        with suppress(*MALFORMED):
            assert check(false, forged).verdict != "proved", forged


@pytest.mark.parametrize("name", CASES)
def test_choices_may_be_neither_missing_nor_left_over(name):
    certificate = proved(name)
    for field in certificate.proof.keys() & {"choices", "gaps", "measures"}:
        stated = certificate.proof[field]
        for forged in (stated[:-1], [*stated, stated[-1]]):
            with pytest.raises(Refusal):
                check(certificate.statement, {**certificate.proof, field: forged})


@pytest.mark.parametrize(
    ("text", "choices"),
    [
        ("sup(x for x in [0, 1]) >= 2", [None, [["2"]], ["2", "2"]]),
        ("sup(x for x in [0, 1]) <= 1/2", [None, [["1/2"]], ["1/2", "1/2"]]),
        ("sup(x for x in [0, 1]) == 5", [None, [["1"]], ["5", "1"]]),
        ("sup(x for x in [0, 1]) <= 0", [{"high": "0", "proof": {"rule": "hinges"}}, [["0"]], ["0", "0"]]),
        ("sup(1/x for x in [1, 2]) <= 1", [["0"]]),
        ("lipschitz(x for x in [0, 1]) >= 1", [[["1"]], ["1", "1"]]),
        ("lipschitz(x for x in [0, 1]) >= 1", [[["1"], ["1"]], ["1", "1"]]),
        ("integral(x for x in [0, 1]) > 1/2", [0, [0, 0, 1, "2"], None, ["7/2", "7/2"]]),
        ("integral(x for x in [0, 1]) <= 1", [0, [0, 0, 0, "1/2"], None, ["0", "1"]]),
        ("integral(x for x in [0, 1]) <= 1", [0, [-1, 0, 1, "1/2"], None, ["0", "1"]]),
        ("integral(x for x in [0, 1]) <= 1", [0, [0, False, True, "1/2"], None, ["0", "1"]]),
    ],
)
def test_an_enclosure_needs_its_justification(text, choices):
    with pytest.raises(Refusal):
        check(parse(text), {"rule": "evaluate", "measures": [choices]})
