"""Reading and writing files so that nothing is lost or silently misread."""

import json
import os
import secrets
from pathlib import Path
from typing import Any

from relunet.errors import FormatError

MAX_BYTES = 2**30


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Write the whole file, or leave what was there."""
    target = Path(path).resolve()
    data = content.encode() if isinstance(content, str) else content
    if target.exists() and not target.is_file():  # A device or a pipe must not be replaced.
        target.write_bytes(data)
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}.tmp")
    try:
        draft.write_bytes(data)
        draft.replace(target)
    finally:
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
