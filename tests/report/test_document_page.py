"""The page of a document, and the typesetting of an author's TeX."""

import re
import shlex
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from relucheck import Paper, Verdict
from relucheck.cli import app
from relucheck.latex.glossary import Glossary
from relucheck.latex.reading import read
from relucheck.report.displays import Display, Row
from relucheck.report.findings import Findings
from relucheck.report.folder import write_report
from relucheck.report.readings import Shown
from relucheck.report.results import ClaimResult
from relucheck.report.tex import MAX_LENGTH, sentence, typeset

LONG = r"\mathbb{E}\left[" + " + ".join(rf"\frac{{\|x_{{{k}}}\|_2^2}}{{\sqrt{{n}}}}" for k in range(12)) + r"\right]"
DISPLAYS = [
    Display("a.tex", 10, "1", "Lemma 2.1", "Squares", [Row("d/one", "2ab", r"\le", "a^2")]),
    Display(
        "a.tex",
        20,
        "2",
        "Proof of Theorem 3",
        r"The rate $\sqrt{n}$",
        [
            Row("d/two", r"(a+\hat b)^2", r"\le", r"2a^2 + 2\hat b^2", r"by $\ell_2$ <b>"),
            Row("d/three", "", "=", r"2(a^2 - \hat b^2)"),
            Row("d/four", "", r"\approx", LONG),
            Row("d/five", "", "<", "0"),
        ],
    ),
]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    paper = Paper("d", "Notes")
    paper.claim("one", "a real; b real => 2*a*b <= a^2")
    paper.claim("two", "a real; h real => (a + h)^2 <= 2*a^2 + 2*h^2")
    paper.claim("five", "a real => a^2 < 0")
    checked = paper.check()
    open_one = replace(checked["two"], verdict=Verdict.UNKNOWN, certificate=None)
    suspect = {"edit": "a sign is changed", "statement": "a real => a + a == 2*a"}
    results = [
        checked["one"],
        replace(checked["two"], legend={"h": r"\hat{b}", "a": "a"}),
        replace(open_one, id="d/three", suspect=suspect, suggestion="% relucheck: b = 0"),
        replace(open_one, id="d/four", statement=None, detail="an approximation is no claim"),
        checked["five"],
    ]
    placed = {r.id: replace(r, source={"file": "a.tex", "line": 11 + k}) for k, r in enumerate(results)}
    outline = replace(paper.outline("a.tex"), ids=list(placed), displays=DISPLAYS)
    folder = tmp_path_factory.mktemp("document")
    return folder / "index.html", write_report(Findings([outline], placed), folder)


def test_each_sign_has_its_verdict_in_order_and_its_reading_beside_it(visit, report):
    page = visit(report[0])
    signs = ["".join(text.split()) for text in page.locator(".sign").all_text_contents()]
    assert signs == ["≤✗", "≤✓✓", "=⚠", "≈?", "<✗"]
    printed, reading = (page.locator(f"[id='d/two'] .{part}") for part in ("printed", "reading"))
    assert printed.bounding_box()["x"] + printed.bounding_box()["width"] <= reading.bounding_box()["x"]
    assert reading.locator(".statement mover").first.text_content() == "b^"
    assert "h" not in reading.locator(".statement").text_content() and not reading.locator("p.quiet").count()
    assert "<b>" in printed.text_content()
    assert "An approximation is no claim." in page.locator("[id='d/four']").inner_text()
    assert "% relucheck: b = 0" in page.locator("[id='d/three']").inner_text()


def test_the_first_screen_gives_the_place_of_each_false_step_and_suspect(visit, report):
    page = visit(report[0])
    false, suspects = (" ".join(panel.text_content().split()) for panel in page.locator(".panel").all())
    assert "Display (1) (Lemma 2.1, a.tex:11) is false at" in false and "Step 4 of (2)" in false
    assert "Step 2 of (2) (Proof of Theorem 3, a.tex:13): A sign is changed." in suspects
    page.get_by_label("Search").fill("Theorem 3")
    assert page.locator("article:visible h4").all_inner_texts() == ["Theorem 3", "Display (2)"]


def test_a_search_finds_a_step_by_its_line(visit, report):
    page = visit(report[0])
    for place, steps in (("a.tex:13", ["d/three"]), ("a.tex:1", [])):
        page.get_by_label("Search").fill(place)
        assert page.locator(".step:not(.aside)").evaluate_all("all => all.map(step => step.id)") == steps


def shown(tex):
    reading = read(tex, Glossary())
    found = Shown(
        ClaimResult("d/x", Verdict.UNKNOWN, Verdict.PROVED, "", statement=reading.statement, legend=reading.legend)
    )
    return found, re.sub(r"<[^>]*>|\s", "", found.statement(reading.statement))


def test_a_reading_has_the_authors_signs_and_no_scaffolding():
    found, signs = shown(r"\langle \nabla f(x_{t+1}), \hat{v} \rangle \le \sup_{y \in \mathbb{R}} g(y)")
    assert "⟨∇f(x(t+1)),v^⟩≤" in signs and "∇f(⋅)∈ℝdim" in signs and "entry" not in signs
    assert signs.count("sup") == 1 and found.needs_existence and not found.legend


def test_a_bound_variable_keeps_its_letter_unless_that_is_taken():
    statement = "i real => sum(i_ for i_ in 1..3) + sum(k_ for k_ in 1..3) > i"
    found = Shown(ClaimResult("d/x", Verdict.UNKNOWN, Verdict.PROVED, "", statement=statement, legend={"i": "i"}))
    assert {name: re.sub("<[^>]*>", "", face) for name, face in found.faces.items()} == {
        "i": "i",
        "i_": "i'",
        "k_": "k",
    }


def test_two_names_of_one_sign_still_look_different():
    found, _ = shown(r"\hat{f}(x) \le \hat{f} + \mathcal{R}(a \circ b)")
    assert not {"f_hat", "f_hat_", "term"} & found.faces.keys() and len(found.legend) == 3


def test_only_a_false_statement_refutes_a_result_and_no_display_proves_one(report):
    verdicts = [(result["id"], result["name"], result["verdict"]) for result in report[1]["results"]]
    assert verdicts == [("d/lemma-2.1", "Lemma 2.1", "refuted"), ("d/thm-3", "Theorem 3", "unknown")]


def test_from_a_tex_file_to_its_page_and_back(visit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = r"Let $a, b \in \mathbb{R}$. Then \[ (a+b)^2 = a^2 + 2ab + b^2 \ge 4ab. \] \input{lost}"
    text += r"\section{Proof of Lemma 4} So \begin{equation}\label{e} a^2 \overset{\eqref{e}}{\ge} 0.\end{equation}"
    (tmp_path / "my notes.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{text}\end{{document}}")
    assert CliRunner().invoke(app, ["run", "my notes.tex", "--jobs", "1"]).exit_code == 0
    page = visit(tmp_path / "reports/latest/index.html")
    assert "lost" in page.locator("#front").inner_text()
    assert ["".join(text.split()) for text in page.locator(".sign").all_text_contents()] == ["=✓✓", "≥✓✓", "≥(1)✓✓"]
    assert "Lemma\xa04" in page.locator("#front").inner_text()
    done = CliRunner().invoke(app, shlex.split(page.locator(".step.proved pre.rerun").first.text_content())[1:])
    assert done.exit_code == 0 and "1 proved" in done.stdout


def test_a_phone_shows_every_display_in_full(on_a_phone, report):
    layout = on_a_phone(report[0])
    assert layout.pop("formulas") > 30 and layout == {"faults": [], "width": 390, "overflow": False}


@pytest.mark.parametrize(
    ("tex", "signs"),
    [
        (r"\mathcal{F} \subset \mathbb{R}^d", "ℱ⊂ℝd"),
        (r"&\leq \boldsymbol{\theta} \nonumber \label{a}", "≤𝜽"),
        (r"\left( x + 2 mu", "(x+2mu"),
        (r"\operatorname*{\mathbb{E}}_x \operatorname*{\textup{argmin}} y'", "𝔼xargminy′"),
        (r"\big\langle a \big\rangle \Big\{ b \not= c \Big.", "⟨a⟩{b≠c"),
        (r"\stackrel{\text{\tiny\mbox{$\Delta$}}}{=}", "=Δ"),
        (r"x \text{ if $y$}", "xify"),
    ],
)
def test_an_authors_signs_are_kept(tex, signs):
    assert re.sub(r"<[^>]*>|\s", "", shown := typeset(tex)) == signs and "<code>" not in shown


@pytest.mark.parametrize(
    "tex",
    [
        r"\href{javascript:alert(1)}{x}",
        r"\text{<img src=x onerror=alert(1)>}",
        r"\text{&lt;script&gt;}",
        r"\style{position:fixed}{x} \color{red} y",
        r"\def\a{\a\a}\a",
        "{" * 2000,
        "x" * (MAX_LENGTH + 1),
    ],
    ids=range(7),
)
def test_tex_becomes_no_link_style_or_script(tex):
    for tag in re.findall(r"<[^>]*>", typeset(tex) + sentence(f"${tex}$ {tex}")):
        assert re.match(r"</?(m\w+|wbr|code)\b", tag) and not re.search(r"href|\bstyle|color|onerror", tag)
