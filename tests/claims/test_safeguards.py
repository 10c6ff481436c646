"""Checks that could not have failed, and cases that were never tried."""

import pytest

import relunet as rn
from relucheck import Control, Evidence, Formula, InputError, Paper, prove

TRUE = "x real => abs(x) >= x"
N = {"n": range(1, 4)}


def checked(statement, **options):
    paper = Paper("p")
    paper.claim("c", statement, **options)
    return paper.check()


def experiment(run, control=None):
    paper = Paper("p")
    paper.experiment("e", lambda: run, control=control and (lambda: control))
    return paper.check()


@pytest.mark.parametrize(
    ("statement", "options"),
    [
        ("x in [0, 1] => x <= n", {"given": {"n": 5}}),
        ("x in [0, 1] => x <= n", {"given": lambda n: {"n": n + 5}}),
        ("x in [0, 1] => x <= n", {"compute": lambda: {"n": 5}}),
        ("x in [0, 1] => x <= n + c", {"given": {"c": -9}, "compute": {"c": 0}}),
        ("x in [0, 1] => x <= n", {"control": Control(given={"n": 0})}),
    ],
)
def test_a_name_gets_one_value(statement, options):
    result = checked(statement, over=N, **options)["c"]
    assert result.verdict == "error" and "overrides" in result.detail


@pytest.mark.parametrize(
    ("statement", "options"),
    [
        (TRUE, {}),
        (TRUE + "  # n", {}),
        ("n int; " + TRUE, {}),
        ("B := n + 1; " + TRUE, {}),
        ("sum(n for n in 1..3) == 6", {}),
        ("n >= 1 => sum(n for n in 1..3) == 6", {}),
        ("f(n) := n^2 => f(2) == 4", {}),
        (TRUE, {"hints": lambda n: [f"x^2 >= -{n}"]}),
        (TRUE, {"trivial_if": "n > 7"}),
        (TRUE, {"given": lambda n: {"M": rn.maximum(n + 1)}}),
        ("c > 0", {"given": lambda n: {"c": 1}}),
        ("c > 0", {"given": lambda **case: {"c": 1}}),
        ("c > 0", {"given": lambda n: {"k": n}, "compute": lambda: {"c": 1}}),
    ],
)
def test_a_parameter_must_reach_the_statement(statement, options):
    result = checked(statement, over=N, **options)["c"]
    assert result.verdict == "error" and "case parameter" in result.detail


@pytest.mark.parametrize(
    ("statement", "options"),
    [
        ("x in R^n => norm1(x) >= 0", {}),
        ("n int >= 1; x in [0, 1] => x <= n", {}),
        ("sum(n for i in 2..n) >= 0", {}),
        ("f(n) := n^2 => f(n) >= 1", {}),
        ("len(v) >= 1", {"given": lambda n: {"v": [0] * (n + 1)}}),
        ("n > 0", {"given": lambda n: {"n": n}}),
        ("c > 0", {"given": lambda **case: {"c": case["n"]}}),
        ("c > 0", {"given": lambda n: {"c": sum(n for _ in range(2))}}),
        ("c > 0", {"given": lambda n: {"M": rn.maximum(n + 1)}, "compute": lambda M: {"c": M.depth}}),
    ],
)
def test_the_ways_in_which_a_parameter_reaches_it(statement, options):
    assert checked(statement, over=N, **options)["c"].cases == ["n = 1", "n = 2", "n = 3"]


@pytest.mark.parametrize("options", [{"over": {}}, {"over": {"n": []}}, {"over": [{}]}, {"over": N, "full": []}])
def test_there_must_be_cases(options):
    with pytest.raises(InputError):
        checked("n > 0", **options)


def test_a_case_counts_once():
    assert checked("n > 0", over={"n": [1, 1, 2]})["c"].cases == ["n = 1", "n = 2"]


@pytest.mark.parametrize(
    ("statement", "options"),
    [
        ("x > 1; x < 0 => x == 7", {}),
        ("x real; x^2 < 0 => abs(x) >= x", {}),
        ("k int; 0 < k < 1 => k^2 >= 0", {}),
        ("x in [n + 1, 1] => x == 7", {"over": N}),
    ],
)
def test_impossible_hypotheses_must_be_declared(statement, options):
    run = checked(statement, **options)
    assert (run.status, run["c"].vacuous, run["c"].covered) == (2, True, [])
    assert "vacuous=True" in str(run)
    declared = checked(statement, vacuous=True, **options)
    assert declared and "(vacuous)" in str(declared)


def test_the_declaration_must_be_true():
    assert checked("x > 1 => x > 0", vacuous=True).status == 2


def test_vacuous_cases_are_counted_and_not_covered():
    for run in (checked("n > 2 => n > 1", over=N), checked("n > 0", over=N, trivial_if="n < 3")):
        assert run and "vacuous in 2 of 3 cases" in str(run)
        assert (run["c"].covered, run["c"].vacuous_cases) == ([{"n": ["3"]}], ["n = 1", "n = 2"])


def test_a_contradiction_is_found_although_the_short_search_runs_out(monkeypatch):
    statement = "x real; exp(x) < x => x - x == 0"
    monkeypatch.setattr("relucheck.provers.driver.contradiction", lambda statement: None)
    assert not prove(statement).vacuous
    assert checked(statement).status == 2


def test_hypotheses_that_nobody_can_meet_or_refute_are_flagged():
    fermat = "a, b, c int >= 1; a^7 + b^7 == c^7 => a - a == 0"
    assert "perhaps vacuous" in str(checked(fermat, work=200_000))


@pytest.mark.parametrize(
    ("statement", "options"),
    [
        ("X <= B => X <= B", {}),
        ("X <= B => B >= X", {}),
        ("x > 0 => x > 0", {}),
        ("a > 0; B := ln(a); C := ln(a); X <= B => X <= C", {}),
        ("a <= b <= c => b <= c; a <= b", {}),
        ("X <= 2*n => X <= 2*n", {"over": N}),
    ],
)
def test_a_conclusion_that_is_a_hypothesis_is_refused(statement, options):
    result = checked(statement, **options)["c"]
    assert result.verdict == "error" and "one of its hypotheses" in result.detail


def test_a_conclusion_may_repeat_a_hypothesis_in_part_or_by_chance():
    assert checked("0 <= x <= 1 => 0 <= x <= sqrt(x)")
    assert checked("x in [0, 1] => x <= n", given={"n": 1})


@pytest.mark.parametrize("samples", [0, -1, None, True, 0.5])
def test_evidence_needs_samples(samples):
    assert experiment(Evidence("consistent", "", samples)).status == 2
    assert experiment(Evidence("consistent", "", 5), Evidence("rejected", "", samples, 0.01)).status == 2


@pytest.mark.parametrize("risk", [1, -0.1, float("nan")])
def test_an_error_probability_says_something(risk):
    assert experiment(Evidence("rejected", "", 5, risk)).status == 2


@pytest.mark.parametrize(("verdict", "status"), [("rejected", 0), ("unknown", 3), ("consistent", 2)])
def test_only_a_rejection_catches_a_control(verdict, status):
    assert experiment(Evidence("consistent", "", 5), Evidence(verdict, "", 5, 0.01)).status == status


def test_a_control_that_is_undefined_is_not_caught():
    run = checked(TRUE, control="x real => 1/x > 0")
    assert not run and not run["c"].control["caught"]


@pytest.mark.parametrize("only", ["remark", "cited", ["remark", "cited"]])
def test_a_selection_must_check_something(only):
    paper = Paper("p")
    paper.claim("c", TRUE)
    paper.note("remark", "A remark.")
    paper.assume("cited", "It is known.", why="Only cited.")
    with pytest.raises(InputError, match="nothing can be checked"):
        paper.check(only)


def test_the_laws_that_a_rule_assumes_reach_the_claims():
    statement = "X random; X in [0, 1] => expect(X) <= 1"
    paper = Paper("p")
    paper.claim("mean", statement, assumes="a premise")
    paper.claim("later", TRUE, uses="mean")
    run, laws = paper.check(), prove(statement).assumes
    assert laws and run["mean"].assumes == run["later"].assumes == ["a premise", *laws]


def test_latex_is_read_with_the_given_names_in_mind():
    statement, own = r"\Gamma(3) = 2", {"Γ": Formula("x")}
    assert checked(statement)
    assert checked(statement, given=own)["c"].verdict == "refuted"
    assert "means something else" in checked(statement, given=lambda: own)["c"].detail
