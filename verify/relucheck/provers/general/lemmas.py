"""Using lemmas, and putting their proofs into a certificate."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import NamedTuple

from relucheck import library
from relucheck.kernel import Proof, Refusal
from relucheck.kernel.rules.scalar.context import Sequent
from relucheck.language import Statement
from relucheck.provers.attempts import Found, attempt
from relucheck.provers.scalar.sketches import Sketch, shortened, written

LONG = 200
"""A proof of more steps is searched for repetitions."""
_NAMES = {lemma.statement: name for name, lemma in library.LEMMAS.items()}
_FURTHER: ContextVar["Further"] = ContextVar("further lemmas", default={})  # noqa: B039
_WITHHELD: ContextVar[frozenset[str]] = ContextVar("withheld lemmas", default=frozenset())


class Proved(NamedTuple):
    statement: str
    proof: Proof


Further = Mapping[str, Proved | None]
"""Lemmas beside the library's, by their names. A name with None is known, but has no proof to offer."""


@contextmanager
def available(further: Further, withheld: frozenset[str] = frozenset()) -> Iterator[None]:
    """Search with further lemmas, by their names, and without the library's lemmas of these names."""
    tokens = _FURTHER.set(further), _WITHHELD.set(withheld)
    try:
        yield
    finally:
        _FURTHER.reset(tokens[0])
        _WITHHELD.reset(tokens[1])


def proof_for(text: str) -> Proof | None:
    """The proof of the lemma with this statement, if it may be used."""
    name, own = _NAMES.get(text), dict(filter(None, _FURTHER.get().values())).get(text)
    return own or (library.proof_of(name) if name and name not in _WITHHELD.get() else None)


def further() -> dict[str, str]:
    """The statements of the lemmas that are at hand beside the library's, by their names."""
    return {name: lemma.statement if lemma else "" for name, lemma in _FURTHER.get().items()}


def statements() -> dict[str, str]:
    """Those of all lemmas."""
    return {name: lemma.statement for name, lemma in library.LEMMAS.items()} | further()


def cited(proof: Proof) -> list[str]:
    """The statements that a proof uses, and does not prove itself."""
    steps = proof["steps"] if proof["rule"] == "scalar" and "lemmas" not in proof else []
    return list(dict.fromkeys(step[1] for step in steps if step[0] == "use"))


def with_lemmas(proof: Proof) -> Proof:
    """The proof with those of all the lemmas under it, each after the ones that it cites."""
    listed: dict[str, Proof] = {}

    def visit(own: Proof) -> None:
        for text in cited(own):
            if text not in listed and (its := proof_for(text)):
                visit(its)
                for inner, proved in its.get("lemmas", ()) if its["rule"] == "scalar" else ():
                    listed.setdefault(inner, proved)
                listed[text] = {key: part for key, part in its.items() if key != "lemmas" or its["rule"] != "scalar"}

    visit(proof)
    return {**proof, "lemmas": [list(pair) for pair in listed.items()]} if listed else proof


def checked(statement: Statement, goal: Sequent, sketch: Sketch) -> Found | None:
    """The kernel's word on a complete sketch."""
    with suppress(Refusal, IndexError):
        sketch = shortened(sketch, goal) if sketch.is_longer_than(LONG) else sketch
    return attempt(statement, with_lemmas(written([sketch])))
