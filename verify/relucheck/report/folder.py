"""Writing a report into a folder without harming anything else in it."""

import json
import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

from relucheck.base.errors import InputError
from relucheck.base.packed import json_text
from relucheck.report import exports
from relucheck.report.findings import Findings
from relucheck.report.page import page
from relunet.errors import FormatError
from relunet.files import check_writable, read_json, write_together

_BEGINNINGS = {
    "index.html": '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
    '<meta name="generator" content="relucheck run">',
    "verdicts.md": f"<!-- {exports.SIGNATURE} -->",
    "verdicts.tex": f"% {exports.SIGNATURE}.",
}
FILES = ("results.json", *_BEGINNINGS)


def check_folder(folder: Path) -> None:
    """The folder must be writable. An earlier report in it may be replaced, and nothing else."""
    for name in FILES:
        if os.path.lexists(path := folder / name) and not _is_ours(path):
            raise InputError(f"{path} is not part of an earlier report: choose another folder for this one")
    check_writable(folder / "results.json", folder / "certificates" / "any.cert.json")


def _is_ours(path: Path) -> bool:
    if path.name == "results.json" or not path.is_file():
        return path.name == "results.json" and bool(_earlier(path.parent))
    with path.open(encoding="utf-8", errors="replace") as file:
        return file.read(len(_BEGINNINGS[path.name])) == _BEGINNINGS[path.name]


def _earlier(folder: Path) -> dict[str, Any]:
    """What results.json holds, if a run wrote it."""
    try:
        document: Any = read_json(path) if (path := folder / "results.json").is_file() else None
    except FormatError:
        return {}
    match document:
        case {"format": 1, "profile": str(), "only": list(), "versions": {"relucheck": str()}, "claims": [*claims]}:
            return dict(document) if all(isinstance(claim, dict) for claim in claims) else {}
    return {}


def holds_full_report(folder: Path) -> bool:
    return _earlier(folder).get("only") == []


def write_report(findings: Findings, folder: Path) -> dict[str, Any]:
    """Write the report, and return what results.json holds."""
    check_folder(folder)
    present = {f"certificates/{path.name}" for path in folder.glob("certificates/*")}
    earlier = present & {str(claim.get("certificate")) for claim in _earlier(folder).get("claims", ())}
    taken = {name.lower() for name in present - earlier}  # Some disks ignore case.
    document, files = findings.to_json(), dict[str, str]()
    for result, entry in zip(findings, document["claims"], strict=True):
        entry["certificate"] = None
        if result.certificate:
            stem = quote(result.id, safe="/").replace("/", "~")[:200]
            while (name := f"certificates/{stem}.cert.json").lower() in taken:
                stem += "~"
            taken.add(name.lower())
            entry["certificate"], files[name] = name, json_text(result.certificate) + "\n"
    files["index.html"] = page(findings, document)
    files["verdicts.md"], files["verdicts.tex"] = exports.markdown(findings), exports.latex(findings)
    files["results.json"] = json.dumps(document, indent=1) + "\n"
    write_together({folder / name: content for name, content in files.items()})
    for name in earlier - files.keys():
        if name.lower() not in taken:
            (folder / name).unlink()
    return document
