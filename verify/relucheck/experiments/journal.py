"""An experiment's folder: whose it is, and the work that is already done."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from relucheck.base.errors import InputError

FORMAT = 1
JOURNAL, RESULTS, REPORT, NETWORKS = "progress.sqlite", "results.json", "index.html", "networks"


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
        with closing(sqlite3.connect(folder / JOURNAL, timeout=0, isolation_level=None)) as database:
            for pragma in ("locking_mode = EXCLUSIVE", "journal_mode = WAL", "synchronous = NORMAL"):
                database.execute(f"PRAGMA {pragma}")
            journal = Journal(database)
            owner = journal.get("identity")
            if overwrite:
                _remove_results(folder)
                journal.clear()
            elif owner is None and others:
                raise foreign
            elif owner is not None and owner != identity:
                changed = ", ".join(key for key in identity | owner if owner.get(key) != identity.get(key))
                raise InputError(f"{folder} holds results of another experiment (it differs in {changed}): {advice}")
            journal.put("identity", identity)
            yield journal
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise InputError(f"{folder} is in use by another relucheck train") from None
        raise InputError(f"{folder / JOURNAL}: {error}") from None


def _remove_results(folder: Path) -> None:
    """Only files with the names that an experiment gives them."""
    for path in (folder / RESULTS, folder / REPORT, *(folder / NETWORKS).glob("*run-*.json")):
        path.unlink(missing_ok=True)
