"""Cited results as premises."""

import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from relucheck import Certificate, InputError, Paper, Premise, Verdict, prove, replay
from relucheck.cli import app
from relucheck.language import parse

BASEL = "sum(1/k^2 for k in 1..inf) == pi^2/6"
BOUND = "sum(1/k^2 for k in 1..inf) < 1.645"
FALSE = "f function; x real => f(x) <= f(0)"


@pytest.fixture(scope="module")
def proved():
    return prove(BOUND, {"basel": Premise(BASEL)}, hints=["use basel"])


def test_a_proof_lists_and_prints_its_premise(proved, tmp_path):
    assert proved and proved.assumes == ("basel",)
    proved.certificate.save(path := tmp_path / "c.json")
    assert json.loads(path.read_text())["given"] == {"basel": {"premise": BASEL}}
    assert f"assumes basel: {BASEL}" in str(replay(path))


def test_a_proof_cannot_bring_a_premise_along(proved):
    for given in ({}, {"basel": Premise("1 < 2")}):
        with pytest.raises(InputError, match="premise that was not given"):
            replay(replace(proved.certificate, statement=parse(BOUND, given)))


def test_a_premise_is_no_proof_of_itself():
    with pytest.raises(InputError, match="unknown rule"):
        replay(Certificate(parse(FALSE, {"p": Premise(FALSE)}), "proved", {"rule": "premise"}))


def test_a_premise_cannot_hide_behind_the_name_of_a_tool():
    assert prove(BOUND, {"arb": Premise(BASEL)}, hints=["use arb"]).assumes == ("arb",)


def test_a_pinned_statement_needs_its_premises_from_the_user(proved, tmp_path):
    with pytest.raises(InputError, match="has the premise 'basel'"):
        replay(proved.certificate, statement=BOUND)
    assert replay(proved.certificate, statement=BOUND, given={"mine": Premise(BASEL)})
    proved.certificate.save(path := tmp_path / "c.json")
    command = ["replay", str(path), "--statement", BOUND]
    assert CliRunner().invoke(app, command).exit_code != 0
    assert CliRunner().invoke(app, [*command, "--premise", BASEL]).exit_code == 0


def test_a_refutation_assumes_nothing():
    result = prove(FALSE, {"basel": Premise(BASEL)})
    assert (result.verdict, result.assumes) == ("refuted", ())


def test_a_premise_is_passed_on():
    paper = Paper("p")
    paper.assume("basel", "Euler's sum.", why="It is cited.", statement=BASEL)
    paper.claim("bound", BOUND, uses="basel")
    paper.claim("later", "c >= 1.645 => sum(1/k^2 for k in 1..inf) < c", uses="bound", hints="use bound")
    report = paper.check()
    assert report["p/basel"].verdict == "assumed"
    assert report["p/later"].reading == "proved, given p/basel"
    assert replay(Certificate.from_json(report["p/later"].certificate)).assumes == ("p/basel",)


@pytest.mark.parametrize("false", [FALSE, "x >= 0 => x^2 >= x"])
def test_a_false_premise_is_refuted_and_proves_nothing(false):
    paper = Paper("p")
    paper.assume("false", "It is false.", why="It is cited.", statement=false)
    paper.claim("true", "x real => x^2 >= 0", uses="false")
    report = paper.check()
    assert (report["p/false"].verdict, report["p/true"].verdict, bool(report)) == ("refuted", "unknown", False)


def test_a_premise_is_not_used_if_it_asks_that_a_member_of_a_recursion_exists():
    cited = "S(1) := relu_net(1); S(k + 1) := compose(relu_net(2), S(k)); n int; depth(S(n)) >= 1 => n == 1"
    proof = {"rule": "scalar", "terms": [], "steps": [["evident"]], "lemmas": [[cited, {"rule": "premise"}]]}
    with pytest.raises(InputError, match="recursion of networks"):
        replay(Certificate(parse("x real => x <= x", {"cited": Premise(cited)}), Verdict.PROVED, proof))
