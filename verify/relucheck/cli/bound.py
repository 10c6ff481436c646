"""`relucheck bound` and `relucheck plan`."""

import re
from typing import TYPE_CHECKING, Annotated

import typer

from relucheck.base.errors import InputError
from relucheck.cli.common import Json, emit

if TYPE_CHECKING:
    from relucheck.bounds import Bound

Id = Annotated[str, typer.Argument(metavar="ID", help="A bound, such as overall-error/thm-1.1.")]
Values = Annotated[
    list[str] | None, typer.Argument(metavar="NAME=VALUE...", help="Such as l=1,16,16,1 c=2 K=10^3 M=1e6.")
]
Source = Annotated[str | None, typer.Option("--paper", metavar="FILE.py", help="The file that declares the bound.")]


def bound(
    id: Id,
    values: Values = None,
    digits: Annotated[int, typer.Option(metavar="N", help="Significant digits.")] = 15,
    paper: Source = None,
    as_json: Json = False,
) -> None:
    """Evaluate a bound term by term, after checking its hypotheses."""
    evaluation = _found(id, paper).evaluate(_assignments(values or []), digits=digits)
    emit(as_json, evaluation.to_json(), evaluation)


def plan(
    id: Id,
    error: Annotated[str, typer.Option(metavar="E", help="The error to guarantee.")],
    values: Values = None,
    paper: Source = None,
    as_json: Json = False,
) -> None:
    """Find an architecture, K and M for which a bound guarantees an error."""
    found = _found(id, paper).plan(error, _assignments(values or []))
    emit(as_json, found.to_json(), found)


def _found(id: str, paper: str | None) -> "Bound":
    from relucheck.bounds import find

    if paper is None:
        return find(id)
    from relucheck.claims.sources import papers_at

    return find(id, papers_at(paper))


def _assignments(words: list[str]) -> dict[str, str]:
    """NAME=VALUE pairs, however the shell has split them at spaces."""
    first, *parts = re.split(r"(?:^|[\s,;])([^\W\d]\w*)\s*=", " ".join(words))
    values: dict[str, str] = {}
    if first.strip():
        raise InputError(f"write each parameter as NAME=VALUE, got {first.strip()!r:.60}")
    for name, text in zip(parts[::2], parts[1::2], strict=True):
        if name in values:
            raise InputError(f"{name} is given twice")
        values[name] = text.strip().rstrip(",;")
        if not values[name]:
            raise InputError(f"{name} has no value")
    return values
