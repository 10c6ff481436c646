"""Outcomes from earlier runs, so that a second run checks only the links whose questions have changed."""

import hashlib
import json
import os
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from relunet.files import write_atomically


def folder() -> Path | None:
    """It belongs to the user and never to the document, so that nobody can send verdicts along with a paper."""
    chosen = os.environ.get("RELUCHECK_CACHE")
    if chosen is not None:
        return Path(chosen) if chosen else None
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) / "relucheck"


@cache
def _release() -> bytes:
    """Any change to the program makes the earlier outcomes stale."""
    digest = hashlib.sha256(" ".join(map(version, ("z3-solver", "python-flint", "sympy", "numpy"))).encode())
    for file in sorted(Path(__file__).parents[1].rglob("*")):
        if file.suffix in (".py", ".lark", ".json"):
            digest.update(file.read_bytes())
    return digest.digest()


def _file(key: object) -> Path | None:
    name = hashlib.sha256(_release() + ascii(key).encode()).hexdigest()
    return (top := folder()) and top / "links" / f"{name}.json"


def recalled(key: object) -> Any:
    with suppress(OSError, ValueError):
        return (file := _file(key)) and json.loads(file.read_bytes())
    return None


def remember(key: object, value: Any) -> None:
    """A cache that cannot be written costs only time."""
    with suppress(OSError):
        if file := _file(key):
            write_atomically(file, json.dumps(value))
