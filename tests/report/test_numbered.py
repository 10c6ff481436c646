"""A numbered result is proved only if each of its items is, in full."""

import json
import runpy
from pathlib import Path

import pytest

from relucheck import Evidence, InputError, Paper
from relucheck.claims.sources import papers_at

TRUE, FALSE = "x real => x^2 >= 0", "x real => x^2 > 0"
CASES = {"statement": "n >= 1", "over": {"n": [1, 2]}}
ROOT = Path(__file__).parents[2]


def judged(claims, only=(), **declared):
    """The result `lemma-1` of a paper whose claims are true unless their options say otherwise."""
    paper = Paper("p")
    paper.claim("other", TRUE)
    if declared:
        paper.result("lemma-1", **declared)
    for id, options in claims.items():
        if "why" in options:
            paper.assume(id, "It is cited.", **options)
        elif "run" in options:
            paper.experiment(id, **options)
        else:
            paper.claim(id, **{"statement": TRUE} | options)
    (result,) = paper.check(only).to_json()["results"]
    return result


@pytest.mark.parametrize(
    ("claims", "verdict"),
    [
        ({"lemma-1": {}}, "proved"),
        ({"lemma-1/i": {}, "lemma-1/ii": {}}, "proved"),
        ({"lemma-1/a": {}, "lemma-1/b": CASES}, "checked"),
        ({"lemma-1/i": {}, "lemma-1/iii": {}}, "unknown"),
        ({"lemma-1/2": {}}, "unknown"),
        ({"lemma-1/i": {}, "lemma-1/ii/step": {}}, "unknown"),
        ({"lemma-1/i": {}, "lemma-1/ii": {"why": "cited"}}, "assumed"),
        ({"lemma-1/step": {}}, "unknown"),
        ({"lemma-1": {"states": ()}}, "unknown"),
        ({"lemma-1": CASES, "lemma-1/step": {}}, "checked"),
        ({"lemma-1": {"instance_of": "lemma-1"}}, "checked"),
        ({"lemma-1": {"statement": "x real => x^2 + c > 0", "given": {"c": 1}}}, "checked"),
        ({"lemma-1": CASES, "general": {"states": "lemma-1"}}, "proved"),
        ({"lemma-1/i": CASES, "lemma-1/ii": CASES, "lemma-1": {}}, "proved"),
        ({"lemma-1/i": CASES, "lemma-1/ii": CASES, "general": {"states": "lemma-1/ii"}}, "checked"),
        ({"lemma-1": {"uses": "cases"}, "cases": CASES}, "checked"),
        ({"lemma-1": {}, "small": {"statement": FALSE, "instance_of": "lemma-1"}}, "refuted"),
        ({"lemma-1": CASES, "lemma-1/step": {"statement": FALSE}}, "checked"),
        (
            {"lemma-1": {"statement": FALSE, "expected": "refuted", "repair": "lemma-1/new"}, "lemma-1/new": {}},
            "refuted",
        ),
        ({"runs": {"run": lambda: Evidence("consistent", "", 9), "instance_of": "lemma-1"}}, "consistent"),
        (
            {"lemma-1": CASES, "runs": {"run": lambda: Evidence("rejected", "", 9, 0.1), "instance_of": "lemma-1"}},
            "rejected",
        ),
    ],
)
def test_the_weakest_item_at_its_best_evidence(claims, verdict):
    assert judged(claims)["verdict"] == verdict


def test_declared_items_are_all_needed_and_the_others_are_premises():
    claims = {"lemma-1/i": {"why": "measurability"}, "lemma-1/size": {"assumes": "Hoeffding"}}
    assert judged(claims, items=["size", "error"])["caveats"] == ["no claim states (error)"]
    result = judged(claims, items="size", assumes="It is measurable.", name="The Key Lemma")
    assert (result["id"], result["name"], result["verdict"]) == ("p/lemma-1", "The Key Lemma", "proved")
    assert result["assumes"] == ["Hoeffding", "It is measurable."]


def test_only_the_evidence_that_counts_gives_its_premises():
    assert judged({"lemma-1": {"assumes": "Jensen"}, "direct": {"states": "lemma-1"}})["assumes"] == []
    assert judged({"lemma-1": {"uses": "cited"}, "cited": {"why": "cited"}})["assumes"] == ["p/cited"]


def test_a_selection_proves_no_more_than_it_holds():
    result = judged({"lemma-1/i": {}, "lemma-1/ii": {}}, only="lemma-1/i")
    assert (result["verdict"], result["caveats"]) == ("unknown", ["some of its claims were not selected"])


def test_a_repaired_reading_and_a_false_step_are_mentioned():
    slip = {"statement": FALSE, "expected": "refuted", "repair": "lemma-1"}
    result = judged({"lemma-1": {}, "erratum/E1": slip, "lemma-1/step": {"statement": FALSE}})
    assert (result["slips"], result["caveats"]) == (["p/erratum/E1"], ["(step) ended refuted"])
    assert judged({"lemma-1": {}, "erratum/E1": {"statement": FALSE}}, slips="erratum/E1")["slips"] == ["p/erratum/E1"]


@pytest.mark.parametrize("target", ["lemma-1/size", "section-2", "lemma-1/i/small"])
def test_a_reference_to_no_item_is_refused(target):
    with pytest.raises(InputError, match="no numbered result or item"):
        judged({"claim": {"states": target}})


def test_results_are_written_in_the_order_of_their_numbers(tmp_path):
    paper = Paper("p")
    for id in ("thm-b.3", "prop-3.10", "Corollary_3.9", "def-2.1", "lemma2"):
        paper.claim(id, TRUE)
    paper.check().save(tmp_path)
    names = [result["name"] for result in json.loads((tmp_path / "results.json").read_text())["results"]]
    assert names == ["Lemma 2", "Corollary 3.9", "Proposition 3.10", "Theorem B.3"]


def test_the_overall_error_paper_has_42_results():
    assert len(papers_at("overall-error")[0].numbered()) == 42


def test_the_manual_has_the_table_of_the_baseline():
    script = runpy.run_path(str(ROOT / "docs/results_table.py"))
    assert script["updated"]() == script["PAGE"].read_text("utf-8"), "run `python docs/results_table.py`"
