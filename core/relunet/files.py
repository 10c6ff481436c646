"""Reading and writing files so that nothing is lost or silently misread."""

import errno
import json
import os
import secrets
import shutil
import stat
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from relunet.errors import FormatError

MAX_BYTES = 2**30


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Write the whole file, or leave what was there."""
    write_together({Path(path): content})


def write_together(files: Mapping[Path, str | bytes]) -> None:
    """Replace the files only once all of them are written. A file keeps its permissions, and a link stays a link."""
    drafts: dict[Path, Path] = {}
    try:
        for path, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            with _named(path):
                if path.exists() and not path.is_file():  # A device or a pipe must not be replaced.
                    path.write_bytes(data)
                    continue
                target = _target(path)
                target.parent.mkdir(parents=True, exist_ok=True)
                draft, mode = target.with_name(f".{secrets.token_hex(6)}.tmp"), 0o600 if target.exists() else 0o666
                with open(draft, "xb", opener=partial(os.open, mode=mode)) as file:
                    drafts[draft] = target
                    file.write(data)
                if target.exists():
                    _inherit(draft, target)
        for draft, target in drafts.items():
            draft.replace(target)
    finally:
        for draft in drafts:
            draft.unlink(missing_ok=True)


def check_writable(*paths: Path) -> None:
    """Raises, before any long work and without leaving anything behind, what writing these files would raise."""
    for path in paths:
        with _named(path):
            if path.is_dir():
                raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
            if path.is_file() or not path.exists():
                tempfile.TemporaryFile(dir=next(folder for folder in _target(path).parents if folder.exists())).close()


def _target(path: Path) -> Path:
    """Where links lead. A loop of them raises."""
    with suppress(FileNotFoundError):
        path.stat()
    return path.resolve()


def _inherit(draft: Path, old: Path) -> None:
    """The old file's permissions, access list and owners. A group that cannot be kept does not pass its rights on."""
    status = old.stat()
    shutil.copystat(old, draft)
    os.utime(draft)
    if (status.st_uid, status.st_gid) != (draft.stat().st_uid, draft.stat().st_gid):
        try:
            os.chown(draft, status.st_uid if os.geteuid() == 0 else -1, status.st_gid)
        except OSError:
            draft.chmod(stat.S_IMODE(status.st_mode) & ~stat.S_IRWXG)


@contextmanager
def _named(path: Path) -> Iterator[None]:
    """An error names the file that was asked for, and not a temporary one."""
    try:
        yield
    except OSError as error:
        error.filename = str(path)
        raise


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
