import json

import pytest

from relucheck import Evidence, InputError, Paper
from relucheck.claims.baseline import Baseline


def paper(**edits):
    claims = {
        "all": {"statement": "x real => abs(x) + 2 >= x", "control": ("2", "-2")},
        "sizes": {"statement": "n <= C*n", "over": {"n": range(1, 10)}, "given": {"C": 3}},
    }
    found = Paper("p")
    for id, options in claims.items():
        if edits.get(id, {}) is not None:
            found.claim(id, **options | edits.get(id, {}))
    found.experiment("sampled", lambda: Evidence("consistent", str(object()), edits.get("samples", 100)))
    return found


@pytest.fixture
def path(tmp_path):
    Baseline(tmp_path / "b.json", "quick", update=True).settle(paper().check())
    return tmp_path / "b.json"


def regressions(path, run):
    return [(change.claim, change.what) for change in Baseline(path, "quick").settle(run).regressions]


def test_it_is_the_same_on_every_run(path):
    before = path.read_text()
    assert Baseline(path, "quick", update=True).settle(paper().check()).changes == []
    assert path.read_text() == before
    assert json.loads(before)["claims"]["p/sizes"]["covered"] == [{"n": ["1..9"]}]


@pytest.mark.parametrize(
    ("edits", "what"),
    [
        ({"all": None}, "vanished"),
        ({"all": {"compute": {}}}, "verdict"),
        ({"all": {"statement": "x real => abs(x) + 25 >= x"}}, "statement"),
        ({"all": {"control": None}}, "control caught"),
        ({"all": {"assumes": "a premise"}}, "assumes"),
        ({"all": {"trivial_if": "true"}}, "vacuous"),
        ({"sizes": {"over": {"n": [*range(1, 5), *range(6, 20)]}}}, "narrower coverage"),
        ({"sizes": {"given": {"C": 4}}}, "constant"),
        ({"sizes": {"given": lambda n: {"C": 3 + (n == 7)}}}, "constant"),
        ({"samples": 99}, "samples"),
    ],
)
def test_regressions_fail_until_they_are_accepted(path, edits, what):
    run = paper(**edits).check()
    assert [found for _, found in regressions(path, run)] == [what]
    Baseline(path, "quick", update=True).settle(run)
    assert regressions(path, run) == []


def test_improvements_and_spacing_pass(path):
    better = paper(sizes={"over": {"n": range(1, 30)}}, all={"statement": "x real=>abs(x)+2 >= x"}, samples=200)
    better.claim("new", "1 < 2")
    comparison = Baseline(path, "quick").settle(better.check())
    assert not comparison.regressions
    assert {change.what for change in comparison.changes} == {"wider coverage", "samples", "new"}


def test_a_selection_compares_and_updates_only_its_claims(path):
    run = paper(all=None, sizes={"given": {"C": 4}}).check("sizes")
    assert regressions(path, run) == [("p/sizes", "constant")]
    assert regressions(path, paper(all=None).check(["sizes", "[as]*"])) == [("p/all", "vanished")]
    Baseline(path, "quick", update=True).settle(run)
    assert list(json.loads(path.read_text())["claims"]) == ["p/all", "p/sampled", "p/sizes"]


def test_the_table_shows_what_changed(path):
    table = str(Baseline(path, "quick").settle(paper(all={"statement": "x real => abs(x) + 25 >= x"}).check()))
    assert "+ 2 >= x" in table and "+ 25 >= x" in table


def test_nothing_is_lost_or_compared_in_vain(path, tmp_path):
    before = path.read_text()
    with pytest.raises(InputError, match="not updated"):
        Baseline(path, "quick", update=True).settle(paper(sizes={"given": {}}).check())
    assert path.read_text() == before
    with pytest.raises(InputError, match="profile"):
        Baseline(path, "full")
    with pytest.raises(InputError, match="no such baseline"):
        Baseline(tmp_path / "missing.json", "quick")
    (tmp_path / "other.json").write_text('{"format": 1, "layers": []}')
    with pytest.raises(InputError, match="not a baseline"):
        Baseline(tmp_path / "other.json", "quick", update=True)


def test_a_stronger_verdict_does_not_excuse_a_new_premise(tmp_path):
    Baseline(tmp_path / "b.json", "quick", update=True).settle(paper(all={"compute": {}}).check())
    assert regressions(tmp_path / "b.json", paper(all={"assumes": "a premise"}).check()) == [("p/all", "assumes")]


def test_a_case_that_became_vacuous_is_no_longer_covered(path):
    assert regressions(path, paper(sizes={"trivial_if": "n == 4"}).check()) == [("p/sizes", "narrower coverage")]
