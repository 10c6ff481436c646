"""A folder of stored proofs that no longer fits its paper."""

import pytest

from relucheck import Paper

STATEMENT = "f function; all(f(t) == sin(t)*exp(t) + 7 for t in R); low <= x <= 1 => f(0) + x <= 8"


def notes(folder, low):
    paper = Paper("notes", proofs=folder)
    paper.claim("c", STATEMENT, given={"low": low}, hints="proof\n have f(0) == 7")
    return paper


def test_hypotheses_are_examined_again_when_a_given_value_changes(tmp_path, monkeypatch):
    monkeypatch.setattr("relucheck.api.safeguards.GENERAL_WORK", 300_000)
    assert notes(tmp_path, 0).store_proofs()["notes/c"].reading == "proved (perhaps vacuous)"
    assert notes(tmp_path, 2).check()["notes/c"].reading == "error (vacuous)"


@pytest.mark.parametrize(
    "damage", [lambda file: file.mkdir(), lambda file: file.write_text("[" * 100_000)], ids=["folder", "nested"]
)
def test_a_file_that_cannot_be_read_is_passed_over(tmp_path, damage):
    paper = Paper("notes", proofs=tmp_path)
    paper.claim("c", "x in [0, 1] => x^2 <= x")
    damage(tmp_path / "c.json")
    assert paper.check()


def test_an_example_that_is_added_later_is_tried(tmp_path, monkeypatch):
    monkeypatch.setattr("relucheck.api.safeguards.GENERAL_WORK", 300_000)
    statement = "P network; f function; all(f(t) == 7919*t^3 for t in R); depth(P) == 1 => f(1) > depth(P)"
    readings = []
    for example in (None, {"P": "affine([[1]])", "f": "t -> 7919*t^3"}):
        paper = Paper("notes", proofs=tmp_path)
        paper.claim("c", statement, example=example)
        readings.append(paper.store_proofs()["notes/c"].reading)
    assert readings == ["proved (perhaps vacuous)", "proved"]
