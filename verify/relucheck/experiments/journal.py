"""An experiment's folder: whose it is, and the work that is already done."""

import hashlib
import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from relucheck.base.errors import InputError

FORMAT = 1
JOURNAL, RESULTS, REPORT, NETWORKS = "progress.sqlite", "results.json", "index.html", "networks"

_RUN = r"(?:(?:restarts|samples|steps|width|depth)-\d+-)?run-\d+"
_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


def fingerprint(settings: Any) -> str:
    """A short name for some JSON data."""
    return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:8]


class Journal:
    """Finished pieces of work as JSON, by name. SQLite keeps each piece whole or not at all, even under kill -9."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.execute("CREATE TABLE IF NOT EXISTS done (name TEXT PRIMARY KEY, value TEXT NOT NULL)")

    def get(self, name: str) -> Any:
        """What was stored under this name, or None."""
        row = self._database.execute("SELECT value FROM done WHERE name = ?", (name,)).fetchone()
        return row and json.loads(row[0])

    def put(self, name: str, value: Any) -> None:
        self._database.execute("INSERT OR REPLACE INTO done VALUES (?, ?)", (name, json.dumps(value)))

    def names(self) -> list[str]:
        return [name for (name,) in self._database.execute("SELECT name FROM done")]

    def clear(self) -> None:
        self._database.execute("DELETE FROM done")


@contextmanager
def open_journal(folder: Path | None, identity: dict[str, Any], *, overwrite: bool = False) -> Iterator[Journal]:
    """Claims the folder for the experiment that `identity` describes, and locks it until the context ends.

    Results of anything else in that folder stay untouched, unless `overwrite` is set. Without a folder, the journal
    lives in memory.
    """
    if folder is None:
        with closing(sqlite3.connect(":memory:")) as database:
            yield Journal(database)
        return
    identity = json.loads(json.dumps(identity | {"journal format": FORMAT}))
    advice = "choose another folder with --out, or replace them with --overwrite"
    others = [name for name in (RESULTS, REPORT, NETWORKS) if (folder / name).exists()]
    foreign = InputError(f"{folder} holds results that are not this experiment's ({', '.join(others)}): {advice}")
    if others and not overwrite and not (folder / JOURNAL).exists():
        raise foreign
    folder.mkdir(parents=True, exist_ok=True)
    try:
        if overwrite:
            _remove_results(folder)
        with _connected(folder) as database:
            journal = Journal(database)
            owner = journal.get("identity")
            if owner is None and others and not overwrite:
                raise foreign
            if owner is not None and owner != identity:
                changed = ", ".join(key for key in identity | owner if owner.get(key) != identity.get(key))
                raise InputError(f"{folder} holds results of another experiment (it differs in {changed}): {advice}")
            journal.put("identity", identity)
            yield journal
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname == "SQLITE_BUSY":
            raise InputError(f"{folder} is in use by another relucheck train") from None
        remedy = "; --overwrite starts anew" if error.sqlite_errorname in _DAMAGED else ""
        raise InputError(f"{folder / JOURNAL}: {error}{remedy}") from None


@contextmanager
def _connected(folder: Path) -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(folder / JOURNAL, timeout=0, isolation_level=None)) as database:
        for pragma in ("locking_mode = EXCLUSIVE", "journal_mode = WAL", "synchronous = NORMAL"):
            database.execute(f"PRAGMA {pragma}")
        yield database


def _remove_results(folder: Path) -> None:
    """Empties the journal, and removes the files that it or the old results show to be an experiment's."""
    runs = []
    try:
        with _connected(folder) as database:
            journal = Journal(database)
            runs = [name for name in journal.names() if re.fullmatch(_RUN, name)]
            journal.clear()
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname not in _DAMAGED:
            raise
        for suffix in ("", "-wal", "-shm"):
            (folder / f"{JOURNAL}{suffix}").unlink(missing_ok=True)
    own = []
    with suppress(FileNotFoundError):
        if listed := re.findall(rf'"network": "[^"]*?({_RUN})\.json"', (folder / RESULTS).read_text("latin-1")):
            runs, own = runs + listed, [folder / RESULTS, folder / REPORT]
    for path in (*own, *(folder / NETWORKS / f"{name}.json" for name in runs)):
        path.unlink(missing_ok=True)
