"""What the paper covers, and that its chief controls fail where they should."""

import subprocess
import sys
from fractions import Fraction

import pytest

from relucheck.claims.checking import check_claim
from relucheck.claims.model import Claim
from relucheck.papers import classification

CLAIMS = {
    id.removeprefix("classification/"): entry
    for id, entry in classification.paper.contents().items()
    if isinstance(entry, Claim)
}
NUMBERED = (
    "eq-1.1 prop-2.1 prop-2.2 def-3.1 def-3.2 lemma-3.3 def-3.4 thm-3.5 lemma-3.6 cor-3.7 def-3.8 lemma-3.9 cor-3.10 "
    "thm-4.1 thm-4.2 lemma-b.1 lemma-b.2 thm-b.3 thm-b.4"
)


def test_the_helpers_load_without_the_claims():
    unwanted = {"torch", "relucheck.papers.classification.contents"}
    code = f"import sys, relucheck.classification; assert not {unwanted} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("id", ["prop-2.1", "prop-2.2", "thm-b.3"])
def test_no_case_has_a_trivial_bound(id):
    ratios = check_claim(CLAIMS[id]).ratios
    assert len(ratios) == len(CLAIMS[id].cases["quick"])
    assert all(float(Fraction(ratio["right"].removeprefix("~"))) < 1 for ratio in ratios)


def test_each_numbered_item_has_a_claim():
    assert set(NUMBERED.split()) <= CLAIMS.keys()


def test_each_claim_is_marked_and_none_is_an_erratum():
    assert {claim.mark for claim in CLAIMS.values()} == {"recovered", "derived", "recalled"}
    assert [id for id, claim in CLAIMS.items() if claim.expected or claim.repair] == []


def test_no_lower_limit_is_more_than_consistent():
    assert all(CLAIMS[id].experiment for id in ("thm-4.1", "thm-4.2"))


def test_the_upper_limits_name_the_lemmas_that_are_only_checked():
    results = {result["id"]: result for result in classification.paper.check("cor-3.7").to_json()["results"]}
    assert results["classification/cor-3.7"]["verdict"] == "proved"
    premises = " ".join(results["classification/cor-3.7"]["assumes"])
    assert all(name in premises for name in ("Lemma 3.3", "Theorem B.3", "Lemma 3.6"))


@pytest.mark.parametrize(
    ("id", "where"),
    [
        ("eq-1.1/strip", "u = "),
        ("eq-1.1/reverse", "v = "),
        ("def-3.4", "t = "),
        ("lemma-b.2", "x = -"),
        ("thm-b.4/teeth/mirror", "j = 1"),
        ("lemma-3.9/budget", "beta = "),
        ("lemma-3.9/sharpness", "j = 3"),
        ("thm-b.3", "kappa = 2"),
        ("thm-b.3/item-3", "kappa = 2"),
        ("thm-b.3/set", "k = 3"),
        ("thm-4.2/hellinger", "K = "),
    ],
)
def test_a_control_is_refuted_at_a_witness(id, where):
    outcome = check_claim(CLAIMS[id])
    assert outcome.as_declared and outcome.control["verdict"] == "refuted"
    assert where in outcome.control["at"]


@pytest.mark.parametrize("id", ["prop-2.1/rate/kappa2-beta2", "thm-4.1"])
def test_a_statistical_control_is_rejected(id):
    outcome = check_claim(CLAIMS[id])
    assert (outcome.verdict, outcome.control["verdict"]) == ("consistent", "rejected")
