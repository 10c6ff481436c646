import json
import re
import shutil
import subprocess

import pytest

import relunet as rn
from relucheck import Evidence, InputError, Paper, Plot, Series, Table, diagram, graph, linear_pieces, prove

HTML = "<img src=x onerror='document.title=1'><script>document.title=1</script> | 100% \\input{x} & ε"
NAMES = "Cauchy–Schwarz; Erdős, Čebyšëv and Łojasiewicz at λ ≤ Ω²"


@pytest.fixture(scope="module")
def run():
    paper = Paper("p", HTML, source=HTML)
    part = paper.section(HTML, mark=HTML)
    shown = [Plot(HTML, [Series(HTML, [1, 2], [3, 4])], HTML), Table(HTML, [HTML], [[HTML]]), graph(rn.maximum(2))]
    part.claim("base", "x real => abs(x) >= x  # </math></pre>" + HTML, says=f"{HTML} `{HTML}`", show=lambda: shown)
    part.claim("sizes", "n >= c", over={"n": [1, 2]}, given={"c": 1}, uses="base", assumes=HTML, control=(">=", ">"))
    part.claim("slip", "x in [0, 5] => abs(x - 3) > 0", expected="refuted", repair="base")
    part.claim("empty", "x > 1; x < 0 => x == 7", vacuous=True, assumes=NAMES)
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


@pytest.fixture
def page(visit, folder, tmp_path):
    """The page by itself, without the other files of the report."""
    return visit(shutil.copy(folder / "index.html", tmp_path / "alone.html"))


def visible(page):
    return [claim.get_attribute("id") for claim in page.locator(".claim:visible").all()]


def test_users_text_stays_text(page):
    assert page.title() == "relucheck: p"
    assert page.locator("h1").inner_text() == HTML
    assert (page.locator("script").count(), page.locator("img:not([src^='data:'])").count()) == (1, 0)
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True, True]


def test_search_filters_and_links(page):
    page.get_by_label("Search").fill("ABS 3")
    assert visible(page) == ["p/slip", "p/long"]
    page.get_by_label("Show").select_option("refuted")
    assert visible(page) == ["p/slip"]
    page.get_by_role("link", name="base").click()
    assert page.url.endswith("#p/base") and "p/base" in visible(page)


def test_a_claim_shows_its_evidence(page):
    assert "x=3" in page.locator("[id='p/slip']").text_content()
    assert "n in {1, 2}" in page.locator("[id='p/sizes']").inner_text()
    assert "seed 4711" in page.locator("[id='p/sampled']").text_content()
    assert "was not caught" in page.locator("[id='p/sampled']").text_content()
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
    assert r"100\% \textbackslash{}input\{x\} \& $\varepsilon$" in latex and latex.isascii()
    assert r"| p/slip | refuted | x = 3 |" in markdown
    assert r"\<script\>" in markdown and r"\| 100%" in markdown


def test_notebook_displays(run):
    assert "<script>" not in run._repr_html_() and "refuted" in run["slip"]._repr_html_()
    assert "<math" in prove("x real => abs(x) > 0")._repr_html_()
    assert "(2, 3, 1)" in rn.maximum(2)._repr_html_() and len(rn.maximum(5000)._repr_html_()) < 5000
    assert "<svg" in diagram(rn.maximum(3))._repr_svg_()
    assert "&lt;img" in Table("", ["a"], [[HTML]])._repr_html_()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_table_compiles(folder, tmp_path):
    shutil.copy(folder / "verdicts.tex", tmp_path)
    main = r"\documentclass{article}\usepackage{longtable}\begin{document}\input{verdicts}\end{document}"
    (tmp_path / "main.tex").write_text(main)
    done = subprocess.run(["pdflatex", "-halt-on-error", "main"], cwd=tmp_path, capture_output=True, input=b"")
    assert done.returncode == 0, done.stdout


def test_the_latex_table_spells_names_and_greek(folder):
    spelled = r"Cauchy--{}Schwarz; Erd\H{o}s, \v{C}eby\v{s}\"{e}v and \L{}ojasiewicz at $\lambda$ $\le$ $\Omega$$^{2}$"
    assert spelled in (folder / "verdicts.tex").read_text()


def shown(folder, statement, **options):
    paper = Paper("p")
    paper.claim("sizes", "n >= 1", over={"n": [1]})
    paper.claim("c", statement, **options)
    paper.check("c").save(folder)
    return [(folder / name).read_text("utf-8") for name in ("index.html", "verdicts.md", "verdicts.tex")]


@pytest.mark.parametrize(
    ("statement", "options", "words"),
    [
        ("x in [0, 1] => x <= n", {"given": {"n": 5}}, "only at n = 5"),
        ("x in R^2 => N(x) >= x[0]", {"given": {"N": rn.maximum(2)}}, "only at the supplied N"),
        ("x in [0, 1] => x <= n + k", {"given": {"n": 5}, "over": {"k": [1]}}, "n = 5"),
        ("x in [0, 1] => x <= n", {"given": {"n": 0}}, "n = 0"),
        ("x in [0, 1] => x <= n", {"compute": lambda: {"n": 5}}, "s own Python"),
        ("x in [n, 3] => x^2 <= 9", {"over": {"n": range(1, 6)}}, "vacuous in 2 of 5 cases"),
        ("x real => x^2 >= 0", {"uses": "sizes"}, "no more than what it rests on"),
        ("x real => x^2 > 0", {"assumes": "A premise"}, "A premise"),
        ("x real => x^2 > 0", {"mark": "recalled"}, "recalled"),
    ],
)
def test_every_form_carries_the_qualifiers(tmp_path, statement, options, words):
    for text in shown(tmp_path, statement, **options):
        assert words in text and "all values" not in text


def test_no_control_character_and_no_absolute_path_is_written(tmp_path):
    steering = "\x1b[2J\x00\x9b\u202e\udc80"
    table = Table(steering, [steering], [[steering]])
    texts = shown(tmp_path, "1 < 2", says=steering, mark=steering, assumes=steering, show=lambda: table)
    assert not re.search("[\x00\x1b\x9b\u202e]", "".join(texts) + table._repr_html_())
    texts = shown(tmp_path, "n > 0", given=lambda: {"n": (tmp_path / "missing.txt").read_text()})
    results = (tmp_path / "results.json").read_text()
    assert "missing.txt" in results and str(tmp_path) not in results + texts[0] and __file__ not in texts[0]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("results.json", '{"profile": "mine"}'),
        ("results.json", '{"format": 1, "profile": "quick", "claims": []}'),
        ("verdicts.md", "# My notes\n\nVerdicts from relucheck, with remarks"),
        ("index.html", "<p>Mine</p>"),
    ],
)
def test_a_foreign_file_is_not_replaced(run, tmp_path, name, content):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match="not part of an earlier report"):
        run.save(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == [content]


def test_only_the_earlier_reports_certificates_are_replaced_or_deleted(run, tmp_path):
    mine = tmp_path / "certificates/p~c.cert.json"
    run.save(tmp_path)
    mine.write_text("mine")
    for _ in range(2):
        shown(tmp_path, "1 < 2", says="certificates/p~c.cert.json")
    (claim,) = json.loads((tmp_path / "results.json").read_text())["claims"]
    assert set(mine.parent.iterdir()) == {mine, tmp_path / claim["certificate"]} != {mine}
    assert mine.read_text() == "mine"


def test_pictures_have_limits(monkeypatch):
    monkeypatch.setattr("relucheck.api.pictures.MAX_REGIONS", 256)
    assert linear_pieces(rn.sawtooth(8)) == 256
    for picture, size in ((graph, 24), (linear_pieces, 24), (diagram, 300)):
        with pytest.raises(InputError, match=r"limit|at most"):
            picture(rn.squaring(size))
