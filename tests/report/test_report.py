import os
import shutil

import pytest

import relunet as rn
from relucheck import Evidence, Paper, Plot, Series, Table, diagram, graph, prove

HTML = "<img src=x onerror='document.title=1'><script>document.title=1</script> | 100% \\input{x} & ε"


@pytest.fixture(scope="module")
def run():
    paper = Paper("p", HTML, source=HTML)
    part = paper.section(HTML, mark=HTML)
    shown = [Plot(HTML, [Series(HTML, [1, 2], [3, 4])], HTML), Table(HTML, [HTML], [[HTML]]), graph(rn.maximum(2))]
    part.claim("base", "x real => abs(x) >= x  # </math></pre>" + HTML, says=f"{HTML} `{HTML}`", show=lambda: shown)
    part.claim("sizes", "n >= 1", over={"n": [1, 2], "name": [HTML]}, uses="base", assumes=HTML, control=(">=", ">"))
    part.claim("slip", "x in [0, 5] => abs(x - 3) > 0", expected="refuted", repair="base")
    part.claim("empty", "x > 1; x < 0 => x == 7")
    part.claim("long", "x real => " + " + ".join(f"abs(x - {k})" for k in range(40)) + " >= 0")
    part.experiment(
        "sampled", lambda: Evidence("consistent", HTML, 10, seed=4711), control=lambda: Evidence("unknown", HTML, 10)
    )
    part.assume("cited", HTML, why=HTML)
    part.note("remark", f"{HTML} `({' + '.join(f'x^{k}' for k in range(40))})/2`")
    return paper.check()


@pytest.fixture(scope="module")
def folder(run, tmp_path_factory):
    run.save(folder := tmp_path_factory.mktemp("report"))
    return folder


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium")):
        pytest.fail("CI needs Chromium") if os.environ.get("CI") else pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser, folder, tmp_path):
    """The report by itself, offline. It must ask for nothing, and raise nothing."""
    url, events = (tmp_path / "alone.html").as_uri(), []
    shutil.copy(folder / "index.html", tmp_path / "alone.html")
    page = browser.new_context(offline=True, viewport={"width": 1200, "height": 800}).new_page()
    page.on("request", lambda request: events.append(request.url))
    page.on("pageerror", events.append)
    page.goto(url)
    yield page
    page.context.close()
    assert events == [url]


def visible(page):
    return [claim.get_attribute("id") for claim in page.locator(".claim:visible").all()]


def test_users_text_stays_text(page):
    assert page.title() == "relucheck: p"
    assert page.locator("h1").inner_text() == HTML
    assert (page.locator("script").count(), page.locator("img:not([src^='data:'])").count()) == (1, 0)
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True, True]


def test_the_first_screen_answers_four_questions(page):
    panels = page.locator(".panel").all()
    assert [panel.locator(".count").inner_text() for panel in panels] == ["5", "1", "1", "1"]
    assert all((box := panel.bounding_box())["y"] + box["height"] <= 800 for panel in panels)


def test_search_filters_and_links(page):
    page.get_by_label("Search claims").fill("ABS 3")
    assert visible(page) == ["p/slip", "p/long"]
    page.get_by_label("Show").select_option("refuted")
    assert visible(page) == ["p/slip"]
    page.locator(".graphs a.checked").click()
    assert page.url.endswith("#p/sizes") and "p/sizes" in visible(page)


def test_a_claim_shows_its_evidence(page):
    assert "x = 3" in page.locator("[id='p/slip']").inner_text()
    assert "n in {1, 2}" in page.locator("[id='p/sizes']").inner_text()
    assert "seed 4711" in page.locator("[id='p/sampled']").inner_text()
    assert "was not rejected" in page.locator("[id='p/sampled']").inner_text()
    assert page.locator("[id='p/slip'] .statement math").first.bounding_box()["width"] > 0


def test_phone_dark_and_print(page):
    def brightness(property):
        colour = page.evaluate(f"getComputedStyle(document.body).{property}")
        return sum(map(int, colour[4:-1].split(","))) / 3

    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.emulate_media(color_scheme="dark")
    assert brightness("backgroundColor") < 50 and brightness("color") > 200
    page.emulate_media(media="print")
    assert brightness("color") < 50


def test_exports_escape_their_markup(folder):
    latex, markdown = ((folder / f"verdicts.{kind}").read_text() for kind in ("tex", "md"))
    assert r"100\% \textbackslash{}input\{x\} \& (epsilon)" in latex and latex.isascii()
    assert r"| p/slip | refuted | x = 3 |" in markdown
    assert r"\<script\>" in markdown and r"\| 100%" in markdown


def test_notebook_displays(run):
    assert "<script>" not in run._repr_html_() and "refuted" in run["slip"]._repr_html_()
    assert "<math" in prove("x real => abs(x) > 0")._repr_html_()
    assert "(2, 3, 1)" in rn.maximum(2)._repr_html_() and len(rn.maximum(5000)._repr_html_()) < 5000
    assert "<svg" in diagram(rn.maximum(3))._repr_svg_()
    assert "&lt;img" in Table("", ["a"], [[HTML]])._repr_html_()
