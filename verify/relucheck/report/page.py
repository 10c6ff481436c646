"""The report as one HTML page that needs no network."""

import glob
import shlex
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from relucheck.api.witnesses import witness_prose
from relucheck.base.exhibits import Plot, Series
from relucheck.base.text import without_controls
from relucheck.kernel import Verdict
from relucheck.latex import mathml
from relucheck.report import tex
from relucheck.report.findings import Findings
from relucheck.report.numbered import item_name
from relucheck.report.overview import Overview, as_sentence, counted, first_sentence
from relucheck.report.readings import Shown
from relucheck.report.results import ClaimResult
from relucheck.report.slips import is_erratum

SELECTION_FOLDER = Path("reports/selection")
"""Where a report on some claims goes, so that the report on all of them stays."""

MAX_WITNESS = 2000
"""A longer line of a witness is only in results.json."""

MEANINGS = {
    Verdict.PROVED: ("✓✓", "True for everything that the claim quantifies over."),
    Verdict.CHECKED: ("✓", "Exactly true at each listed case. Nothing is said of other cases."),
    Verdict.CONSISTENT: ("≈", "Supported by samples, which prove nothing."),
    Verdict.REFUTED: ("✗", "False, at a witness that was confirmed exactly."),
    Verdict.REJECTED: ("≉", "Contradicted by statistical evidence."),
    Verdict.UNKNOWN: ("?", "Neither proved nor refuted."),
    Verdict.ASSUMED: ("○", "Not checked: it is cited, defined or supposed, or beyond a program's reach."),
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
    environment.filters.update(
        statement=mathml.statement,
        prose=mathml.prose,
        tex=tex.typeset,
        tex_sentence=tex.sentence,
        finding=_finding,
        witness=_witness,
        shown=Shown,
        ratio_plot=_ratio_plot,
        name=item_name,
        first_sentence=first_sentence,
        as_sentence=as_sentence,
        counted=counted,
        url=lambda text: quote(text, safe="/:'()+"),
    )
    environment.tests.update(
        plot=lambda exhibit: isinstance(exhibit, Plot),
        erratum=is_erratum,
    )
    environment.globals.update(meanings=MEANINGS)
    return environment


def _shown(value: Any) -> Any:
    return Markup(without_controls(escape(value)))


def _finding(result: ClaimResult) -> Markup:
    """The detail, in which a comparison that fails is typeset."""
    failing, found, rest = result.detail.partition(" fails")
    if found and result.verdict is Verdict.REFUTED and "<math" in (shown := mathml.statement(failing, result.names)):
        return shown + found + rest
    return escape(result.detail)


def _witness(result: ClaimResult) -> list[Markup]:
    lines = witness_prose(result.witness or result.undecided or {})
    return [
        mathml.prose(line if len(line) <= MAX_WITNESS else "a long point, which results.json has") for line in lines
    ]


def _ratio_plot(result: ClaimResult) -> Plot:
    numbers = range(1, len(result.ratios) + 1)
    found = Series("left side / right side", numbers, [float(r["approximately"]) for r in result.ratios], "points")
    return Plot(
        "How much of the bound each case uses",
        [found, Series("the bound", [0, numbers.stop], [1, 1], "dashed")],
        "case",
    )


class Rerun(NamedTuple):
    """How to check one claim of a paper again."""

    file: str | None
    """The command works in the folder that holds this. A built-in paper has none."""
    start: str
    end: str

    @classmethod
    def of(cls, origin: str, profile: str) -> "Rerun":
        """The page has no absolute path: a file outside the working directory is given by its name."""
        path, file = Path(origin).resolve(), None
        if path.exists() or path.suffix:
            file = path.relative_to(Path.cwd()).as_posix() if Path.cwd() in path.parents else path.name
        source = f"./{file}" if file and file.startswith("-") else file or origin
        options = [*["--profile", profile] * (profile != "quick"), "--out", SELECTION_FOLDER.as_posix()]
        return cls(file, shlex.join(["relucheck", "run", source]), shlex.join(options))

    def command(self, id: str) -> str:
        return f"{self.start} --only {shlex.quote(glob.escape(id))} {self.end}"


def page(run: Findings, document: Mapping[str, Any]) -> str:
    papers = [overview for paper in run.papers if (overview := Overview(run, paper)).entries]
    return (
        templates()
        .get_template("run.html")
        .render(
            run=run,
            notes=run.notes,
            papers=papers,
            versions=document["versions"],
            files={entry["id"]: entry["certificate"] for entry in document["claims"]},
            reruns={paper.id: Rerun.of(paper.origin, run.profile) for paper in run.papers},
            shell=shlex.quote,
        )
    )
