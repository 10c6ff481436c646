"""General statements as claims, and claims as lemmas for each other."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from relucheck import Paper, prove
from relucheck.api.lemmas import as_lemmas
from relucheck.cli import app
from relucheck.language import parse
from relucheck.provers.general import with_own_lemmas

LEMMA = (
    "f function; L >= 0; all(abs(f(s) - f(t)) <= L*abs(s - t) for s in R for t in R); x real => f(x) <= f(0) + L*abs(x)"
)
THEOREM = "g function; all(abs(g(s) - g(t)) <= 3*abs(s - t) for s in R for t in R); y real => g(2*y) <= g(0) + 6*abs(y)"
FILE = f"""
from relucheck import Paper
paper = Paper("p")
paper.claim("theorem", {THEOREM!r}, uses="lemma", hints="use lemma at f := g; L := 3; x := 2*y")
paper.claim("lemma", {LEMMA!r})
paper.claim("tail", "X random; X >= 0; expect(X) <= 1 => prob(X >= 2) <= 1/2", control=("1/2", "1/3"))
"""


def cited(certificate):
    return [text for text, _ in certificate["proof"].get("lemmas", ())]


def checked(statement, **options):
    paper = Paper("p")
    paper.claim("c", statement, **options)
    return paper.check()["p/c"]


def with_lemma(lemma, theorem, hints=(), **options):
    paper = Paper("p")
    paper.claim("lemma", lemma, **options)
    paper.claim("theorem", theorem, uses="lemma", hints=hints, work=3e6)
    return paper.check()["p/theorem"]


@pytest.mark.parametrize(
    ("lemma", "theorem"),
    [
        (LEMMA, THEOREM),
        (
            "d int >= 1; x in R^d => sum(x)^2 <= d*norm2(x)^2",
            "m int >= 1; u, v in R^m => sum(u - v)^2 <= m*norm2(u - v)^2",
        ),
    ],
)
def test_a_proved_claim_is_a_lemma_unasked(lemma, theorem):
    result = with_lemma(lemma, theorem)
    assert result.verdict == "proved" and lemma in cited(result.certificate)


def test_a_scalar_statement_turns_to_a_lemma_when_told_to_or_when_it_is_hard_and_the_terms_match():
    lemma, theorem = "x > 0 => ln(x) <= x/e", "u > 0; v > 0 => ln(u + v^2) <= (u + v^2)/e"
    assert cited(with_lemma(lemma, theorem, "use lemma").certificate) == [lemma]
    assert not cited(with_lemma(lemma, theorem).certificate)
    with as_lemmas({"lemma": prove(lemma).certificate.to_json()}):
        assert with_own_lemmas(parse(theorem), ())(5e6).proof["lemmas"][0][0] == lemma
        assert not with_own_lemmas(parse("x > 0 => exp(x) > 1 + x"), ())(5e6)


@pytest.mark.parametrize(
    ("lemma", "options", "verdict"),
    [
        ("x > 0 => ln(x) <= x/3", {"expected": "refuted"}, "unknown"),
        ("x > 0 => ln(x) <= x/3", {}, "unknown"),
        ("x > 0 => ln(x) <= x/n", {"over": {"n": [1, 2]}}, "checked"),
        ("x > 0 => ln(x) <= x/n", {"given": {"n": 2}}, "proved"),
    ],
)
def test_other_claims_are_not_offered(lemma, options, verdict):
    result = with_lemma(lemma, "u > 0 => ln(u) <= u/2", "use lemma", **options)
    assert result.verdict == verdict and not cited(result.certificate)


def test_a_lemma_proves_nothing_beyond_its_hypotheses():
    assert with_lemma("x >= 1 => ln(x) >= 0", "u > 0 => ln(u) >= 0", "use lemma at x := u").verdict == "refuted"


def test_a_hint_names_only_a_claim_that_is_used():
    result = checked("u > 0 => ln(u) <= u/2", hints="use lemma")
    assert result.verdict == "error" and "uses=" in result.detail


def test_workers_pass_a_lemma_on_and_its_certificate_stands_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("paper.py").write_text(FILE)
    run = ["run", "paper.py", "--out", "out", "--jobs", "2", "--only", "p/t*", "--baseline", "baseline.json"]
    assert CliRunner().invoke(app, [*run, "--update-baseline"]).exit_code == 0
    assert "every event, is measurable" in Path("out/index.html").read_text(encoding="utf-8")
    file = Path("out/certificates/p~theorem.cert.json")
    assert LEMMA in cited(json.loads(file.read_text()))
    monkeypatch.setattr("relucheck.library.LEMMAS", {})
    assert CliRunner().invoke(app, ["replay", str(file)]).exit_code == 0


def test_pytest_passes_a_lemma_on(tmp_path):
    (tmp_path / "my_paper.py").write_text(FILE)
    command = [sys.executable, "-m", "pytest", "-k", "theorem", "--relucheck-report", "out"]
    assert "1 passed" in subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert LEMMA in cited(json.loads((tmp_path / "out/certificates/p~theorem.cert.json").read_text()))


def test_cases_and_controls():
    statement = "d int >= 1; x in [0, n]^d => sum(x) <= n*d"
    result = checked(statement, over={"n": [1, 3]}, control=("n*d", "d"))
    assert result.verdict == "checked" and result.control["caught"] and not result.doubtful
    assert "holds too" in checked(statement, over={"n": [1, 3]}, control=("n*d", "2*n*d")).detail


@pytest.mark.parametrize(
    ("statement", "fault"),
    [
        ("f function; all(f(t) > f(t + 1) - 1 > f(t) for t in R) => f(0) == 7", "cannot be met"),
        ("X random; X >= 1; expect(X) <= 0 => expect(X) <= -1", "cannot be met"),
        ("f function; all(f(t) >= 0 for t in R) => all(0 <= f(s) for s in R)", "one of its hypotheses"),
        ("X random; expect(X) == 0 => 0 == expect(X)", "one of its hypotheses"),
        ("x > 0 => 0 < x", "one of its hypotheses"),
        ("n int >= 1 => 1 <= n", "one of its hypotheses"),
    ],
)
def test_a_claim_that_could_not_fail_is_an_error(statement, fault):
    result = checked(statement)
    assert result.verdict == "error" and fault in result.detail


def test_a_notebook_shows_a_general_result():
    shown = prove("X random; X in [0, 1] => expect(X^2) <= expect(X)")._repr_html_()
    assert "<math" in shown and "measurable" in shown
