"""Results as pieces of HTML, for Jupyter."""

from collections.abc import Sequence
from typing import Any

from relucheck.api.proving import Result
from relucheck.api.witnesses import witness_text
from relucheck.base.exhibits import Table
from relucheck.claims.outcome import ClaimResult
from relucheck.report.page import templates


def _macro(file: str, name: str, *args: Any) -> str:
    return str(getattr(templates().get_template(file).module, name)(*args))


def result(found: Result) -> str:
    return _macro("notebook.html", "result", found, witness_text(found.witness or {}))


def outcomes(found: Sequence[ClaimResult]) -> str:
    return _macro("notebook.html", "outcomes", found)


def table(found: Table) -> str:
    return _macro("parts.html", "table", found.title, found.columns, found.rows)
