from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import relunet as rn
from relucheck import Control, Evidence, InputError, Paper
from relucheck.claims.cases import blocks, cases_in

TRUE, FALSE = "x real => abs(x) >= x", "x real => abs(x) > x"


def checked(statement, **options):
    paper = Paper("p")
    paper.claim("c", statement, **options)
    return paper.check()


def test_listed_cases_and_computed_values_are_checked_at_best():
    assert checked(TRUE)["c"].verdict == "proved"
    assert checked("n >= 1", over={"n": [1, 2]})["c"].verdict == "checked"
    counted = checked("n == 3", compute=lambda: {"n": len("abc")})["c"]
    assert (counted.verdict, counted.rests_on) == ("checked", ["python"])


def test_the_smallest_failing_size_is_shown():
    run = checked("hidden(M) == floor(lg(d))", over={"d": [64, 9, 4, 5, 2]}, given=lambda d: {"M": rn.maximum(d)})
    assert (run["c"].verdict, run["c"].witness, run.status) == ("refuted", {"d": "5"}, 1)


def test_a_control_that_holds_is_an_error():
    assert checked(TRUE, control=(">=", ">"))
    run = checked(TRUE, control=Control("x real => abs(x) >= -x"))
    assert (run["c"].verdict, run.status) == ("error", 2)


def test_an_erratum_must_stay_refuted():
    assert checked(FALSE, expected="refuted").status == 0
    assert checked(TRUE, expected="refuted").status == 1


def test_running_out_of_work_is_unknown():
    run = checked("x in R^64 => M(x) == max(x)", given={"M": rn.maximum(64)}, work=10)
    assert (run["c"].verdict, run.status) == ("unknown", 3)


def test_a_claim_is_no_stronger_than_those_it_uses():
    paper = Paper("p")
    paper.claim("sizes", "n >= 1", over={"n": [1]})
    paper.claim("wrong", FALSE)
    paper.assume("cited", "It is in the literature.", why="Only cited.")
    paper.experiment("sampled", lambda: Evidence("consistent", "", 10))
    for used in ("sizes", "wrong", "cited", "sampled"):
        paper.claim(f"on-{used}", TRUE, uses=used)
    paper.claim("far", TRUE, uses=["on-cited", "on-sizes"])
    run = paper.check(["on-*", "far"])
    assert [run[f"on-{used}"].verdict for used in ("sizes", "wrong", "sampled")] == ["checked", "unknown", "consistent"]
    assert (run["on-cited"].reading, run["far"].reading) == ("proved, given p/cited", "checked, given p/cited")
    assert "p/sizes" in run["on-sizes"].rests_on


@pytest.mark.parametrize("evidence", [Evidence("proved", "", 1), Evidence("rejected", "", 1), True])
def test_an_experiment_cannot_overstate(evidence):
    paper = Paper("p")
    paper.experiment("e", lambda: evidence)
    assert paper.check()["e"].verdict == "error"


def test_a_crash_names_the_case_and_the_line():
    detail = checked("n > 0", over={"k": [0]}, given=lambda k: {"n": 1 // k})["c"].detail
    assert "at k = 0" in detail and "ZeroDivisionError" in detail and "test_claims.py" in detail


def test_vacuous_claims_are_marked():
    assert checked("n > 5 => n < 0", over={"n": [1, 2]})["c"].vacuous
    assert checked("1/2 <= B", given={"B": 7}, trivial_if="B >= 1")["c"].vacuous
    assert not checked("n > 1 => n > 0", over={"n": [1, 2]})["c"].vacuous


def test_an_error_is_shown_as_a_fraction_of_its_bound():
    run = checked("sup(N(x) - x^2 for x in [0, 1]) <= 1/10", given={"N": rn.squaring(1)}, ratio=True)
    assert run["c"].ratios[0]["ratio"] == "5/8"


@pytest.mark.parametrize(
    "options",
    [
        {"control": ("y", "z")},
        {"over": {"n": 3}},
        {"over": []},
        {"over": 5},
        {"expected": "true"},
        {"uses": "nothing"},
        {"uses": "c"},
    ],
)
def test_bad_declarations(options):
    with pytest.raises(InputError):
        checked(TRUE, **options)


@given(st.lists(st.dictionaries(st.sampled_from("abc"), st.integers(-2, 4) | st.just(Fraction(1, 2)), min_size=1)))
def test_blocks_describe_exactly_the_cases(cases):
    described = [frozenset(case.items()) for block in blocks(cases) for case in cases_in(block)]
    assert set(described) == {frozenset((name, str(value)) for name, value in case.items()) for case in cases}
