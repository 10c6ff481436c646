"""Writing a report into a folder without harming anything else in it."""

import json
from pathlib import Path
from typing import Any
from urllib.parse import quote

from relucheck.base.errors import InputError
from relucheck.claims.run import Findings
from relucheck.report import exports
from relunet.files import write_together

SIGNATURES = {
    "index.html": b'<meta name="generator" content="relucheck run">',
    "results.json": b'"profile":',
    "verdicts.md": exports.SIGNATURE.encode(),
    "verdicts.tex": exports.SIGNATURE.encode(),
}
"""What stands near the start of each file if it is a report's."""


def check_folder(folder: Path) -> None:
    """An earlier report in the folder may be replaced, and nothing else."""
    for name, signature in SIGNATURES.items():
        if (path := folder / name).exists():
            with path.open("rb") as file:
                if signature not in file.read(400):
                    raise InputError(f"{path} is not part of an earlier report: choose another folder for this one")


def write(run: Findings, folder: Path) -> dict[str, Any]:
    """Write the report, and return what results.json holds."""
    from relucheck.report.page import page

    check_folder(folder)
    document, files = run.to_json(), dict[str, str]()
    for outcome, entry in zip(run, document["claims"], strict=True):
        entry["certificate"] = None
        if outcome.certificate:
            name = quote(outcome.id, safe="/").replace("/", "~")
            while f"certificates/{name}.cert.json".lower() in map(str.lower, files):  # Some disks ignore case.
                name += "~"
            entry["certificate"] = f"certificates/{name}.cert.json"
            files[entry["certificate"]] = json.dumps(outcome.certificate) + "\n"
    files["index.html"] = page(run, document)
    files["verdicts.md"], files["verdicts.tex"] = exports.markdown(run), exports.latex(run)
    files["results.json"] = json.dumps(document, indent=1) + "\n"
    stale = _certificates(folder) - files.keys()
    write_together({folder / name: content for name, content in files.items()})
    for name in stale:
        (folder / name).unlink()
    return document


def _certificates(folder: Path) -> set[str]:
    """The certificates that the earlier report in the folder lists."""
    earlier = (folder / "results.json").read_text(errors="replace") if (folder / "results.json").exists() else ""
    names = (f"certificates/{path.name}" for path in folder.glob("certificates/*.cert.json"))
    return {name for name in names if json.dumps(name) in earlier}
