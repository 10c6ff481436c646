"""`relucheck init`."""

import json
import os
import re
import shlex
from importlib.resources import files
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import typer

from relucheck.base.errors import InputError
from relucheck.cli.common import Json, emit
from relunet.files import write_together

PAPER = Path("my_paper.py")
VARIABLE = "RELUCHECK_SOURCE"


def init(
    source: Annotated[
        str | None, typer.Option(metavar="URL", help="What the workflow gives to pip. Default: this copy's URL.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Write a starter paper here, and a GitHub Actions workflow at the top of the repository."""
    source = source or _own_source()
    if source and (not source.isprintable() or "${{" in source):
        raise InputError(f"--source takes a URL or a path, got {source!r:.80}")
    here = Path.cwd()
    root = next((folder for folder in (here, *here.parents) if (folder / ".git").exists()), here)
    inside = here.relative_to(root)
    if not re.fullmatch(r"[^$*?\[\]!]*", str(inside)) or not str(inside).isprintable():
        raise InputError(f"a workflow cannot name the folder {str(inside)!r:.80}: rename it")
    name = "-".join(["relucheck", *inside.parts]) + ".yml"
    workflow = Path(os.path.relpath(root / ".github/workflows" / name))
    templates = {PAPER: "my_paper.py.txt", workflow: "relucheck.yml.txt"}
    new = [path for path in templates if not os.path.lexists(path)]
    if not new:
        raise InputError(f"{PAPER} and {workflow} exist already, and were left as they are")
    blanks = {
        "@SOURCE@": json.dumps(source) if source else f"${{{{ vars.{VARIABLE} }}}}",
        "@FOLDER@": json.dumps(inside.as_posix(), ensure_ascii=False),
        "@REPORT@": json.dumps((inside / "report").as_posix(), ensure_ascii=False),
    }
    texts = {path: files(__package__).joinpath("templates", templates[path]).read_text("utf-8") for path in new}
    write_together({path: re.sub("|".join(blanks), lambda blank: blanks[blank[0]], texts[path]) for path in new})
    lines = [f"{'Wrote' if path in new else 'Kept'} {path}" for path in templates]
    lines.append(f"Check it with: {shlex.join(['relucheck', 'run', str(PAPER)])}")
    if workflow in new and not source:
        lines.append(f"For the workflow, set the repository variable {VARIABLE} to relucheck's git URL or wheel.")
    emit(as_json, {"written": [path.as_posix() for path in new]}, "\n".join(lines))


def _own_source() -> str | None:
    """Where pip got this copy from (PEP 610), if another machine can get it there without a password."""
    from importlib.metadata import distribution

    record = json.loads(distribution("relucheck").read_text("direct_url.json") or "{}")
    url, vcs = urlsplit(record.get("url", "")), record.get("vcs_info")
    if url.scheme != "https" or url.username or url.query:
        return None
    return f"{vcs['vcs']}+{url.geturl()}@{vcs['commit_id']}" if vcs else url.geturl()
