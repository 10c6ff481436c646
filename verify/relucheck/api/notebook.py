"""Verdicts as pieces of HTML, for Jupyter."""

from collections.abc import Iterable, Sequence

from markupsafe import Markup

from relucheck.base.text import without_controls
from relucheck.latex import mathml


def verdict_html(reading: str, statement: str | None, lines: Sequence[str], given: Iterable[str] = ()) -> str:
    """A verdict, the statement that it is about, and what was found."""
    parts = [Markup("<strong>{}</strong>").format(reading), statement and mathml.statement(statement, given), *lines]
    rows = Markup().join(Markup("<div>{}</div>").format(part) for part in parts if part)
    return without_controls(f'<div style="margin-bottom: 0.8em">{rows}</div>')
