"""The report as one HTML page that needs no other file and no network."""

import shlex
from collections.abc import Mapping
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from relucheck.base.exhibits import Plot, Series
from relucheck.base.text import without_controls
from relucheck.kernel import Verdict
from relucheck.latex import mathml
from relucheck.report.dependencies import drawings
from relucheck.report.findings import Findings
from relucheck.report.results import ClaimResult

SELECTION_FOLDER = Path("reports/selection")
"""Where a report on some claims goes, so that the report on all of them stays."""

MEANINGS = {
    Verdict.PROVED: ("✓✓", "True for everything that the claim quantifies over."),
    Verdict.CHECKED: ("✓", "Exactly true at each listed case. Nothing is said of other cases."),
    Verdict.CONSISTENT: ("≈", "Supported by samples, which prove nothing."),
    Verdict.REFUTED: ("✗", "False, at a witness that was confirmed exactly."),
    Verdict.REJECTED: ("≉", "Contradicted by statistical evidence."),
    Verdict.UNKNOWN: ("?", "Not decided within the budget."),
    Verdict.ASSUMED: ("○", "Beyond a program's reach, or only cited."),
    Verdict.ERROR: ("!", "The check broke, or could not have failed."),
}


@cache
def templates() -> Environment:
    """Every page extends base.html, and takes the macros of parts.html."""
    environment = Environment(
        loader=PackageLoader("relucheck.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_shown,
    )
    environment.filters.update(statement=mathml.statement, prose=mathml.prose, formula=mathml.formula, image=_image)
    environment.tests.update(plot=lambda exhibit: isinstance(exhibit, Plot))
    environment.globals.update(meanings=MEANINGS)
    return environment


def _shown(value: Any) -> Any:
    return Markup(without_controls(escape(value)))


def _image(plot: Plot) -> str | None:
    from relucheck.base.figures import data_url

    try:
        return data_url(plot)
    except (ValueError, TypeError, OverflowError):  # One bad plot must not cost the whole report.
        return None


def _ratio_plot(result: ClaimResult) -> Plot:
    numbers = range(1, len(result.ratios) + 1)
    found = Series("left side / right side", numbers, [float(r["approximately"]) for r in result.ratios], "points")
    return Plot(
        "How much of the bound each case uses",
        [found, Series("the bound", [0, numbers.stop], [1, 1], "dashed")],
        "case",
    )


def _portable(path: Path) -> str:
    """A paper's file from the working directory, or by its name alone if it lies outside."""
    if not path.is_absolute():
        return path.as_posix()
    return path.relative_to(Path.cwd()).as_posix() if path.is_relative_to(Path.cwd()) else path.name


def page(run: Findings, document: Mapping[str, Any]) -> str:
    origins, notes = {paper.id: _portable(Path(paper.origin)) for paper in run.papers}, run.notes

    def command(id: str) -> str:
        profile = ["--profile", run.profile] if run.profile != "quick" else []
        options = ["--only", id, *profile, "--out", SELECTION_FOLDER.as_posix()]
        return shlex.join(["relucheck", "run", origins[id.partition("/")[0]], *options])

    papers = []
    for paper in run.papers:
        entries: list[Any] = [run.results.get(id) or notes.get(id) for id in paper.ids]
        sections = [(title, list(group)) for title, group in groupby(filter(None, entries), lambda e: e.section)]
        papers += [(paper, sections)] if sections else []
    files = {entry["id"]: entry["certificate"] for entry in document["claims"]}
    helpers = {"command": command, "ratio_plot": _ratio_plot, "drawings": drawings(run.results)}
    template = templates().get_template("run.html")
    return template.render(run=run, papers=papers, versions=document["versions"], files=files, **helpers)
