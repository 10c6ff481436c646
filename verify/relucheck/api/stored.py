"""Proofs that an earlier search found. The kernel checks each again, and one that it refuses is searched for anew."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from relucheck.kernel import Proof
from relucheck.language import Statement, given

if TYPE_CHECKING:
    from relucheck.provers.attempts import Found


class _Shelf(NamedTuple):
    """Proofs, by a digest of the statement and the hints that led to each."""

    stored: dict[str, Proof]
    used: dict[str, Proof]


_SHELF: ContextVar[_Shelf | None] = ContextVar("stored proofs", default=None)
_WRITING: ContextVar[bool] = ContextVar("whether proofs are stored", default=False)


@contextmanager
def writing() -> Iterator[None]:
    """In this block, `stored_in` also brings its file up to date."""
    token = _WRITING.set(True)
    try:
        yield
    finally:
        _WRITING.reset(token)


@contextmanager
def stored_in(file: Path | None) -> Iterator[None]:
    """In this block, `recalled` looks into the file."""
    shelf = _Shelf({}, {})
    with suppress(OSError, ValueError, TypeError, RecursionError):
        shelf.stored.update(json.loads(file.read_text(encoding="utf-8-sig")) if file else {})
    token = _SHELF.set(shelf if file else None)
    try:
        yield
    finally:
        _SHELF.reset(token)
    if file and _WRITING.get() and shelf.used != shelf.stored:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(shelf.used, separators=(",", ":")) + "\n", encoding="utf-8")


def recalled(
    statement: Statement, hints: Sequence[str], search: Callable[[], "Found | None"], may_stay_open: bool = False
) -> "Found | None":
    """The stored proof or witness if the kernel accepts it, and otherwise what the search finds.

    If the question `may_stay_open`, a search that found nothing is stored too, and is not repeated.
    """
    if (shelf := _SHELF.get()) is None:
        return search()
    from relucheck.provers.attempts import attempt
    from relucheck.provers.general.lemmas import with_lemmas

    texts = [statement.text, *(link.text for link in statement.links), *hints]
    if may_stay_open:  # No kernel checks that a search found nothing, so the key must tell the questions apart.
        texts += [json.dumps([name, given.to_json(statement.given[name])]) for name in sorted(statement.given)]
    key, found = sha256(json.dumps(texts).encode()).hexdigest()[:16], None
    if may_stay_open and shelf.stored.get(key) == {}:
        shelf.used[key] = {}
        return None
    with suppress(LookupError, TypeError, ValueError, AttributeError):  # There is none, or it is malformed.
        found = attempt(statement, with_lemmas(shelf.stored[key]))
    if found := found or search():
        shelf.used[key] = {name: part for name, part in found.proof.items() if name != "lemmas"}
    elif may_stay_open:
        shelf.used[key] = {}
    return found
