"""`relucheck init`."""

import json
import shlex
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import typer

from relucheck.base.errors import InputError
from relucheck.cli.common import Json, emit
from relunet.files import write_together

PAPER, WORKFLOW = Path("my_paper.py"), Path(".github/workflows/relucheck.yml")
VARIABLE = "RELUCHECK_SOURCE"


def init(
    source: Annotated[
        str | None, typer.Option(metavar="URL", help="What the workflow gives to pip. Default: this copy's URL.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Write a starter paper and a GitHub Actions workflow here."""
    source = source or _own_source()
    if source and (not source.isprintable() or "${{" in source):
        raise InputError(f"--source takes a URL or a path, got {source!r:.80}")
    new = [path for path in (PAPER, WORKFLOW) if not path.exists()]
    if not new:
        raise InputError(f"{PAPER} and {WORKFLOW} exist already, and were left as they are")
    where = json.dumps(source) if source else f"${{{{ vars.{VARIABLE} }}}}"
    templates = {path: files(__package__).joinpath("templates", f"{path.name}.txt") for path in new}
    write_together({path: file.read_text("utf-8").replace("@SOURCE@", where) for path, file in templates.items()})
    lines = [f"{'Wrote' if path in new else 'Kept'} {path}" for path in (PAPER, WORKFLOW)]
    lines.append(f"Check it with: {shlex.join(['relucheck', 'run', str(PAPER)])}")
    if WORKFLOW in new and not source:
        lines.append(f"For the workflow, set the repository variable {VARIABLE} to relucheck's git URL or wheel.")
    emit(as_json, {"written": [path.as_posix() for path in new]}, "\n".join(lines))


def _own_source() -> str | None:
    """Where pip got this copy from (PEP 610), if another machine can get it there without a password."""
    record = json.loads(distribution("relucheck").read_text("direct_url.json") or "{}")
    url, vcs = urlsplit(record.get("url", "")), record.get("vcs_info")
    if url.scheme != "https" or url.username or url.query:
        return None
    return f"{vcs['vcs']}+{url.geturl()}@{vcs['commit_id']}" if vcs else url.geturl()
