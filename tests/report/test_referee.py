"""What a referee does with the report on a Python paper."""

import json
import shlex

import pytest
from typer.testing import CliRunner

from relucheck.claims.sources import papers_at
from relucheck.cli import app

PAPER = """
from relucheck import Paper

paper = Paper("p", "On squares")
LONG = " + ".join(f"(x - {k})^2/(1 + x^2)" for k in range(9))
for k in range(1, 13):
    paper.claim(f"lemma-3.{k}", f"x real => x^2 + {k} > 0", says="It serves Theorem 1.1 and Theorem 1.10.")
paper.claim("prop-3.1/i", f"x real => {LONG} >= 0")
paper.claim("prop-3.10/i", "x > 0; y > 0; z > 0 => (x*y*z*(x + y)*(y + z)*(z + x)*(x + y + z))/(x^2 + y^2) > 0")
paper.claim("prop-3.10/ii", "n >= 1", over={"n": [1, 2]})
paper.claim("general", "n int > 0 => n >= 1", states="prop-3.10/ii")
paper.assume("jensen", "Jensen's inequality holds. It is cited.", why="It is cited.")
paper.claim("thm-1.1", "x real => x^2 + 1 >= 2*x", uses=["jensen", "lemma-3.1"])
paper.claim("step/c4(a)", "x in [0, 1] => abs(3*x - 1) > 0", expected="refuted", repair="lemma-3.2")
paper.note("erratum/E1", "Definition 2 has `x` for `y`. That is harmless.")
says = "Display (4) is false at a third. Add a constant."
paper.claim("erratum/E2", "x in [0, 1] => abs(3*x - 1) > 0", says=says, expected="refuted", repair="lemma-3.2")
for k in range(3, 16):
    paper.note(f"erratum/E{k}", f"Display ({k}) has a slip.")
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    (folder := tmp_path_factory.mktemp("project")).joinpath("my paper.py").write_text(PAPER)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        papers_at("my paper.py")[0].check().save("report")
    return folder


@pytest.fixture
def page(visit, project):
    return visit(project / "report/index.html")


def found(page):
    return page.locator("article:visible").evaluate_all("cards => cards.map(card => card.id)")


def at_the_top(page):
    """The first card that is not above the window, or under the search box."""
    under = "document.getElementById('filters').getBoundingClientRect().bottom + 12"
    script = f"cards => cards.find(card => card.getBoundingClientRect().bottom > {under}).id"
    return page.locator("article:visible").evaluate_all(script)


def test_the_first_screen_says_what_stands_and_each_slip_once(page):
    assert page.locator("h1").inner_text() == "On squares"
    assert " ".join(page.locator(".lead").inner_text().split()) == (
        "Theorem 1.1 is ✓✓ proved, given 1 premise. 15 numbered results: 15 proved. 15 slips."
    )
    results, slips = page.locator(".panel").all()
    assert "Jensen's inequality holds." in results.inner_text() and "cited" not in results.inner_text()
    assert slips.locator("li > a").all_inner_texts() == [f"E{k}" for k in range(1, 16)]
    assert "Display (4) is false at a third." in slips.inner_text() and "c4" not in slips.inner_text()
    assert all((box := panel.bounding_box())["y"] + box["height"] <= 800 for panel in (results, slips))


def test_a_witness_is_typeset(page):
    assert page.locator("[id='p/erratum/E2'] dt:text('Witness') + dd mfrac").first.text_content() == "13"


@pytest.mark.parametrize(
    ("words", "cards"),
    [
        ("Proposition 3.10", ["result:p/prop-3.10", "p/prop-3.10/i", "p/prop-3.10/ii", "p/general"]),
        ("prop. 3.1", ["result:p/prop-3.1", "p/prop-3.1/i"]),
        ("Proposition 3.10 (ii)", ["p/prop-3.10/ii"]),
        ("no such words", []),
    ],
)
def test_a_search_finds_a_result_by_its_name(page, words, cards):
    page.keyboard.press("Tab")
    page.keyboard.type(words)
    assert found(page) == cards


def test_a_result_comes_before_what_mentions_it(page):
    page.mouse.wheel(0, 3000)
    page.get_by_label("Search").fill("Theorem 1.1")
    assert found(page)[:3] == ["result:p/thm-1.1", "p/thm-1.1", "p/lemma-3.1"]
    assert at_the_top(page) == "result:p/thm-1.1"


def test_links_reload_and_back_keep_the_place_under_a_filter(page):
    page.get_by_label("Show").select_option("refuted")
    page.locator("[id='p/erratum/E2']").get_by_role("link", name="Lemma 3.2").click()
    assert at_the_top(page) == "p/lemma-3.2"
    page.reload()
    assert at_the_top(page) == "p/lemma-3.2"
    page.go_back()
    assert found(page) == ["p/step/c4(a)", "p/erratum/E2"]
    page.get_by_label("Show").select_option("proved")
    page.locator("[id='p/thm-1.1']").get_by_role("link", name="Lemma 3.1").scroll_into_view_if_needed()
    reading = at_the_top(page)
    page.locator("[id='p/thm-1.1']").get_by_role("link", name="Lemma 3.1").click()
    assert (at_the_top(page), page.get_by_label("Show").input_value()) == ("p/lemma-3.1", "proved")
    page.go_back()
    assert at_the_top(page) == reading
    page.reload()
    assert (at_the_top(page), page.get_by_label("Show").input_value()) == (reading, "proved")


def test_the_certificate_opens_and_the_commands_work_where_the_page_says(page, project, monkeypatch):
    card = page.locator("[id='p/step/c4(a)']")
    card.get_by_text("command and certificate").click()
    assert "in the folder that holds my paper.py" in card.inner_text() and "folder of this page" in card.inner_text()
    for kind, folder, status in (("rerun", project, 0), ("replay", project / "report", 1)):
        monkeypatch.chdir(folder)
        done = CliRunner().invoke(app, shlex.split(card.locator(f"pre.{kind}").inner_text())[1:])
        assert done.exit_code == status and "refuted" in done.stdout, done.output
    card.get_by_role("link", name="its certificate").click()
    assert json.loads(page.locator("pre").first.inner_text())["verdict"] == "refuted"


def test_a_phone_shows_every_entry_of_the_lists(visit, project):
    page = visit(project / "report/index.html", 390)
    assert page.locator("[data-panel=slips] li:visible").count() == 15
    assert page.locator(".panel, .rows").evaluate_all("all => all.every(x => x.scrollHeight <= x.clientHeight + 1)")


def test_a_phone_shows_every_formula_in_full(on_a_phone, project):
    layout = on_a_phone(project / "report/index.html")
    assert layout.pop("formulas") > 50 and layout == {"faults": [], "width": 390, "overflow": False}
