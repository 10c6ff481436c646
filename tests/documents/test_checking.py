"""Verdicts on links, comments, suspects, and the commands that take a document."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from relucheck import Certificate, prove, replay
from relucheck.cli import app
from relucheck.documents import deciding

LEMMA = r"""\begin{lemma}\label{lem:sum} Let $a, b \in \R$, $c \in [2, \infty)$. Then
\begin{align} c (a + b)^2 &= c (a^2 + 2ab + b^2) \\
  &\le 2c (a^2 + b^2). \end{align} \end{lemma}
"""
SLIP = LEMMA.replace(r"\le 2c", r"\le c")
OPEN = r"The loss $L$ is small, so \[ L \le \varepsilon. \]"


def run(*arguments):
    return CliRunner().invoke(app, ["run", "paper.tex", "--jobs", "1", *arguments])


def test_only_the_hypotheses_that_a_proof_needs_are_shown(results):
    first, second = results(LEMMA)
    assert "inf" not in first.statement and "c in [2, inf)" in second.statement
    assert prove(second.statement) and replay(Certificate.from_json(second.certificate)).verdict == "proved"


def test_an_earlier_display_is_a_premise_until_it_is_proved(results):
    open_link, later = results(OPEN + r" Hence \[ 2L \le 2\varepsilon. \]")
    assert (open_link.verdict, later.verdict, later.assumes) == ("unknown", "proved", [open_link.id])


def test_a_display_that_is_cited_from_another_section_is_taken_on_trust(results):
    first = r"\section{A} Let $x \in [0, 1]$. Then \begin{equation}\label{e} x^2 \le x. \end{equation} \section{B} "
    assert results(first + r"So \[ 2x^2 \le 2x. \]")[1].verdict == "unknown"
    for citing in (r"By \eqref{e}, \[ 2x^2 \le 2x. \]", r"So \[ 2x^2 \overset{\eqref{e}}{\le} 2x. \]"):
        cited, later = results(first + citing)
        assert (cited.assumes, later.verdict, later.assumes) == ([], "proved", [r"the text's $x^2 \le x$"])


def test_an_earlier_display_serves_under_a_sum_and_is_taken_on_trust(results):
    _, later = results(r"So \[ a_t \le b_t. \] Summing gives \[ \sum_{t=1}^T a_t \le \sum_{t=1}^T b_t. \]")
    assert later.verdict == "proved" and r"\forall t" in later.assumes[0]


def test_a_suspect_link_is_no_premise(results):
    slip, later = results(r"With weights $u$, $v$ we get \[ (u + v)^2 = u^2 + uv + v^2. \] Hence \[ uv = 0. \]")
    assert slip.suspect and later.verdict == "unknown"


def test_a_definition_is_assumed_and_then_used(results):
    definition, use = results(r"Define \[ f(t) := t^2 + 1. \] Let $y \in \R$. Then \[ f(2y) \ge 1. \]")
    assert (definition.verdict, use.verdict, use.assumes) == ("assumed", "proved", [])


def test_terms_are_taken_as_defined_only_where_the_text_is_silent(results):
    (silent,) = results(r"With $n$ samples we get \[ \frac{2}{n} - \frac{1}{n} = \frac{1}{n}. \]")
    assert (silent.verdict, silent.assumes) == ("proved", ["its terms are defined"])
    (explicit,) = results(r"Let $x \ge 0$. Then \[ \ln x \le x - 1. \]")
    assert explicit.verdict == "unknown" and "x > 0" in explicit.suggestion


@pytest.mark.parametrize(
    ("slip", "repair"),
    [
        ("(u - v)^2 = u^2 + 2uv + v^2", "- 2*u*v"),
        (r"uv \le \frac{u^2 + v^2}{4}", "2"),
        (r"(u + v)^2 \ge 2u^2 + 2v^2", "`<=`"),
        (r"\frac{u}{2} (2u + 4v) = u + 2uv", "`u^2`"),
        (r"\sum_{i=1}^n (u_i + 1) = \sum_{i=2}^n (1 + u_i)", "1..n"),
        (r"u^2 - 2uv + v^2 = (u - v)", "(u - v)^2"),
        (r"e^{-u} e^{-v} = e^{u - v}", "-u"),
    ],
)
def test_a_small_edit_makes_a_suspect(results, slip, repair):
    (result,) = results(rf"With the weights $u$ and $v$ of the last layer, we get \[ {slip}. \]")
    assert result.verdict == "unknown" and repair in result.suspect["edit"]
    assert prove(result.suspect["statement"])


@pytest.mark.parametrize(
    ("body", "is_suspect"),
    [
        (r"For large $u$ we get \[ (u + 1)^2 = u^2 + u + 1. \]", True),
        (r"For large $u$ we get \[ 2u + 1 \le u^2 + 1. \]", False),
        (r"Roughly, \[ (u + 1)^2 = u^2 + u + 1. \]", False),
        (r"So \[ L(u) - L(v) = L(u) + M(u) + M(u) - L(v). \]", True),
        (
            r"So \[ \sum_{j=1}^N p(j) \log p(j) - \sum_{j=1}^N p(j) \log q(j) - \sum_{j=1}^N (p(j) - q(j))"
            r" = \sum_{j=1}^N p(j) \log \frac{p(j)}{q(j)}. \]",
            False,
        ),
        (r"Let $\delta > 0$ be the error. Then \[ |u| + |v| \le |u| + \delta. \]", False),
    ],
)
def test_which_links_may_be_suspects(results, body, is_suspect):
    (result,) = results(body)
    assert (result.verdict, bool(result.suspect)) == ("unknown", is_suspect)


def test_the_suggested_comment_closes_the_link(results):
    body = "The step size $\\eta$ gives\n%s\n\\[ \\eta (1 + g^2) \\ge \\eta. \\]"
    (before,) = results(body % "")
    (after,) = results(body % before.suggestion)
    assert (before.verdict, before.suspect, after.verdict) == ("unknown", None, "proved")


@pytest.mark.parametrize(
    ("comment", "link"),
    [
        (r"assume $0 < \eta < 1$", r"\eta^2 < \eta"),
        ("eta > 0; eta <= 1/2", r"2\eta^2 \le \eta"),
        (r"n \in \N", r"n^3 \ge 0"),
        ("n int >= 0", r"n \le n^2"),
        ("sqrt(x) <= 2", r"x \le 4"),
        (r"\sigma(#1) means \max(#1, 0)", r"\sigma(x) + \sigma(-x) = |x|"),
        (r"g(t) := 2t", r"g(x + 1) = 2x + 2"),
        (r"a_i \ge 1 for all i \in [n]", r"\sum_{i=1}^n a_i \ge n"),
    ],
)
def test_comments(results, comment, link):
    assert results(f"As $x$ and $n$ vary,\n\\[ {link} \\]")[0].verdict == "unknown"
    assert results(f"As $x$ and $n$ vary,\n% relucheck: {comment}\n\\[ {link} \\]")[0].verdict == "proved"


def test_where_a_comment_holds(results):
    body = r"""\[ x^3 > 0 % relucheck: x > 0
        \] \[ x^5 > 0 \] % relucheck: skip
        % relucheck: y > 0
        \begin{lemma} \[ y^3 > 0 \] \end{lemma} \begin{proof} \[ y^5 > 0 \] \end{proof}
        \begin{lemma} \[ y^7 > 0 \] \end{lemma}"""
    assert [result.verdict for result in results(body)] == ["proved", "assumed", "proved", "proved", "unknown"]


def test_a_hint_reaches_the_prover_and_a_bad_comment_is_named(results):
    hinted, bad = results("% relucheck: hint cases x <= 0\n\\[ x^2 \\ge 0 \\]\n% relucheck: y >\n\\[ y^3 > y \\]")
    assert hinted.hints == ("cases x <= 0",) and hinted.verdict == "proved"
    assert bad.verdict == "unknown" and "comment $y >$ was not read" in bad.detail


def test_ids_survive_edits_elsewhere(document):
    before = list(document(LEMMA).contents())
    assert all(id.startswith("paper/lem-sum/") for id in before)
    edited = rf"\section{{New}} \begin{{lemma}} {OPEN} \end{{lemma}}" + LEMMA.replace("2ab", "2 a\n b")
    assert list(document(edited).contents())[1:] == before


def test_a_second_run_checks_only_what_changed(results, monkeypatch):
    first, asked, decided = results(LEMMA + OPEN), [], deciding.decided
    monkeypatch.setattr(deciding, "decided", lambda question, *rest: asked.append(question) or decided(question, *rest))
    second = results("A new line.\n" + LEMMA + OPEN.replace(r"\le", "<"))
    assert [question.sign for question in asked] == ["<"]
    assert (second[1].statement, second[1].source["line"]) == (first[1].statement, first[1].source["line"] + 1)
    assert results(LEMMA.replace("[2,", "[-2,"))[1].verdict == "refuted"


def test_run_and_its_baseline(document):
    document(LEMMA + OPEN)
    assert run("--baseline", "b.json", "--update-baseline").exit_code == 0
    claims = json.loads(Path("reports/latest/results.json").read_text())["claims"]
    assert [(claim["source"], claim["verdict"]) for claim in claims] == [
        ({"file": "paper.tex", "line": line}, verdict)
        for line, verdict in [(7, "proved"), (8, "proved"), (9, "unknown")]
    ]
    document("A new line.\n" + LEMMA)
    assert run("--baseline", "b.json").exit_code == 0
    document(OPEN)
    assert "2 regressions" in (lost := run("--baseline", "b.json")).output and lost.exit_code == 1
    document(SLIP + OPEN)
    assert "paper.tex:8: refuted" in (slip := run("--only", "lem-sum")).output and slip.exit_code == 1
    assert "2 links: 1 proved, 1 refuted" in slip.output


def test_pytest_takes_a_document(document):
    document(SLIP + OPEN)
    done = subprocess.run([sys.executable, "-m", "pytest", "paper.tex"], capture_output=True, text=True)
    assert "1 failed, 1 passed, 1 skipped" in done.stdout and "paper.tex:8: refuted" in done.stdout


@pytest.mark.parametrize(
    ("step", "repair"),
    [
        (r"2u = 4v \implies u = 3v", "2*v"),
        (r"3u \ge 1 - v \implies u \ge 1/3 + v/3", "- v/3"),
        (r"\nabla f(u) = 0 \implies \langle v, \nabla f(u) \rangle = 1", "`0`"),
    ],
)
def test_a_link_after_an_arrow_may_be_a_suspect_and_its_premise_may_not(results, step, repair):
    premise, result = results(rf"With the weights $u$ and $v$ of the last layer, we get \[ {step}. \]")
    assert premise.suspect is None and repair in result.suspect["edit"]
    assert prove(result.suspect["statement"])


def test_an_edit_that_ignores_the_premise_makes_no_suspect(results):
    _, result = results(r"With the loss $L$ we get \[ L(u, v) \ge 0 \implies u^2 - v^2 \ge 2uv. \]")
    assert (result.verdict, result.suspect) == ("unknown", None)


@pytest.mark.parametrize(
    "slip",
    [
        r"\E[(X + Y)^2] = \E[X^2 - 2XY + Y^2]",
        r"\sup_{f \in F} (f(u) - f(v)) = \frac{1}{2} \sup_{f \in F} (-f(v) + f(u))",
        r"(I - A A^\top)(u - v) = (I - A A^\top)(-v - u)",
        r"(A^2 + A) u = A u + A u",
    ],
)
def test_slips_under_means_and_suprema_and_in_products_of_matrices(results, slip):
    (result,) = results(rf"Let $A \in \R^{{d \times d}}$. With the weights of the last layer, we get \[ {slip}. \]")
    assert result.verdict == "unknown" and result.suspect and prove(result.suspect["statement"])


@pytest.mark.parametrize(
    ("before", "true", "false"),
    [
        (r"Let $a_j = 2^{-j}$.", "a_i + a_{i-1} = 3a_i", "a_i + a_{i-1} = 2a_i"),
        (r"Let $y^t = 2x^t$, from $x^0$ on.", "y^{t+1} - 1 = 2x^{t+1} - 1", "y^{t+1} - 1 = 2x^t - 1"),
        ("", r"\E[\sum_{i=1}^n (Z_i - Z_{i-1})] = \E[Z_n - Z_0]", r"\E[\sum_{i=1}^n (Z_i - Z_{i-1})] = \E[Z_n - Z_1]"),
        (r"Let $\beta > 0$.", r"e(2\beta/e) = 2\beta", r"e(2\beta/e) = \beta"),
        (
            "",
            r"\E_{s_1, \dots, s_n}[\sum_{i=1}^n 2 s_i] = \E_{s_i}[2 \sum_{i=1}^n s_i]",
            r"\E_{s_1, \dots, s_m}[\sum_{i=1}^n 2 s_i] = \E_{s_i}[2 \sum_{i=1}^n s_i]",
        ),
        ("", r"2\sup_u g(u) = \sup_{u'} 2g(u')", r"2\sup_u g(u) = \sup_{v} 2g(v)"),
        ("", r"\|u - v\|_2 \le \|w - v\|_2 + \|u - w\|_2", r"\|u - v\|_2 \le \|w + v\|_2 + \|u - w\|_2"),
        (
            "",
            r"\max_{p \in S} \|p\|_2^2 \le \max_{p \in S} \|p\|_1^2",
            r"\max_{p \in S} \|p\|_1^2 \le \max_{p \in S} \|p\|_2^2",
        ),
        (
            r"Let $\dot w(t) = -\nabla L(w(t))$.",
            r"\langle \nabla L(w(t)), \dot w(t) \rangle = -\|\nabla L(w(t))\|_2^2",
            r"\langle \nabla L(w(t)), \dot w(t) \rangle = \|\nabla L(w(t))\|_2^2",
        ),
    ],
)
def test_routine_steps_are_proved_and_their_neighbours_are_not(results, before, true, false):
    assert results(rf"{before} Then \[ {true}. \]")[-1].verdict == "proved"
    assert results(rf"{before} Then \[ {false}. \]")[-1].verdict != "proved"


def test_an_equation_at_the_next_step_is_taken_on_trust(results):
    _, later = results(r"We have \[ r_t = x_t - u_t. \] Hence \[ 2r_{t+1} = 2x_{t+1} - 2u_{t+1}. \]")
    assert later.verdict == "proved" and r"\forall t" in later.assumes[0]
