"""Reading and writing files so that nothing is lost or silently misread."""

import json
import os
import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from relunet.errors import FormatError

MAX_BYTES = 2**30


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Write the whole file, or leave what was there."""
    write_together({Path(path): content})


def write_together(files: Mapping[Path, str | bytes]) -> None:
    """Replace the files only once all of them are on the disk."""
    drafts: dict[Path, Path] = {}
    try:
        for path, content in files.items():
            draft = target = path.resolve()
            if target.is_file() or not target.exists():  # A device or a pipe must not be replaced.
                target.parent.mkdir(parents=True, exist_ok=True)
                draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}.tmp")
                drafts[draft] = target
            try:
                draft.write_bytes(content.encode() if isinstance(content, str) else content)
            except OSError as error:
                error.filename = str(path)
                raise
        for draft, target in drafts.items():
            draft.replace(target)
    finally:
        for draft in drafts:
            draft.unlink(missing_ok=True)


def read_json(path: str | os.PathLike[str]) -> Any:
    """The JSON value in a file. A repeated key is refused, since either value could be meant."""
    with open(path, "rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise FormatError(f"{path}: the file is larger than {MAX_BYTES:,} bytes")
    try:
        return json.loads(data, object_pairs_hook=_unique_keys)
    except RecursionError:
        raise FormatError(f"{path}: the JSON is nested too deeply") from None
    except ValueError as error:
        raise FormatError(f"{path}: not valid JSON: {error}") from None


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f"the key {key!r:.60} appears twice in one object")
        table[key] = value
    return table
