import json
from xml.etree import ElementTree

import pytest

PAPER = """
from relucheck import Paper

paper = Paper("p")
paper.claim("lemma-1", "n >= 1", over={"n": [1, 2]})
paper.claim("lemma-2", "x real => abs(x) >= x", uses="lemma-1")
paper.claim("wrong", "x in [0, 5] => abs(x - 3) > 0")
paper.assume("cited", "It is known.", why="Only cited.")
"""


@pytest.fixture
def run_pytest(python, tmp_path):
    (tmp_path / "draft_paper.py").write_text(PAPER)
    return lambda *args: python("-m", "pytest", "-p", "no:cacheprovider", *args)


def test_claims_are_items_also_with_xdist(run_pytest, tmp_path):
    (tmp_path / "test_again.py").write_text("from draft_paper import paper\n")
    done = run_pytest("-n", "2", "--junitxml", "junit.xml", "--relucheck-report", "out")
    assert "1 failed, 2 passed, 1 skipped" in done.stdout and "at x = 3" in done.stdout
    assert len(ElementTree.parse(tmp_path / "junit.xml").findall(".//testcase")) == 4
    claims = json.loads((tmp_path / "out/results.json").read_text())["claims"]
    assert [claim["verdict"] for claim in claims] == ["checked", "checked", "refuted", "assumed"]
    assert "relucheck run draft_paper.py --only p/wrong" in (tmp_path / "out/index.html").read_text()


def test_a_selection_is_held_against_a_baseline(run_pytest, python, tmp_path):
    python("-m", "relucheck", "run", "draft_paper.py", "--baseline", "b.json", "--update-baseline")
    done = run_pytest("draft_paper.py", "-k", "lemma-2", "--relucheck-baseline", "b.json")
    assert done.returncode == 0 and "1 passed, 3 deselected" in done.stdout
    (tmp_path / "draft_paper.py").write_text(PAPER.replace('"cited"', '"quoted"'))
    done = run_pytest("-k", "lemma", "--relucheck-baseline", "b.json")
    assert done.returncode == 1 and "vanished" in done.stdout


def test_an_unrelated_run_imports_nothing_heavy_and_writes_nothing(python, tmp_path):
    heavy = "{'torch', 'sympy', 'z3', 'flint', 'lark', 'relucheck.claims'}"
    (tmp_path / "test_other.py").write_text(f"import sys\ndef test(): assert not {heavy} & sys.modules.keys()\n")
    (tmp_path / "newspaper.py").write_text("raise SystemExit('imported')\n")
    assert python("-B", "-m", "pytest", "-p", "no:cacheprovider").returncode == 0
    assert {path.name for path in tmp_path.iterdir()} - {".hypothesis"} == {"test_other.py", "newspaper.py"}


def test_vacuity_fails_or_warns_on_an_output_without_greek(run_pytest, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    claims = "paper.claim('ε', 'x > 1; x < 0 => x == 7')\npaper.claim('some', 'n > 1 => n > 0', over={'n': [1, 2]})\n"
    (tmp_path / "draft_paper.py").write_text(PAPER + claims, "utf-8")
    done = run_pytest("--relucheck-report", "λ")
    assert "2 failed, 3 passed" in done.stdout and "vacuous in 1 of 2 cases" in done.stdout
    assert "ε" in (tmp_path / "λ/verdicts.md").read_text("utf-8")
