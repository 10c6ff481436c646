"""Finding bounds by id."""

import runpy
from collections.abc import Iterable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

from relucheck.base.errors import InputError
from relucheck.bounds.bound import Bound
from relucheck.bounds.evaluation import Evaluation
from relucheck.bounds.planning import Plan

_PAPERS = Path(__file__).parents[1] / "papers"


class NoSuchBound(InputError):
    """An id fits no bound, or several."""


@cache
def _built_in(file: Path) -> dict[str, Bound]:
    """A built-in paper keeps its bounds in bounds.py. That is run alone, since the whole paper is slow to load."""
    declared = (value for value in runpy.run_path(str(file)).values() if isinstance(value, Bound))
    return _qualified(file.parent.name.replace("_", "-"), declared)


def _qualified(paper: str, bounds: Iterable[Bound]) -> dict[str, Bound]:
    return {f"{paper}/{bound.id}": replace(bound, id=f"{paper}/{bound.id}") for bound in bounds}


def catalogue(papers: Iterable[Any] | None = None) -> dict[str, Bound]:
    """The bounds of these papers, or else of the built-in ones, by full id."""
    if papers is None:
        parts = [_built_in(file) for file in sorted(_PAPERS.glob("*/bounds.py"))]
    else:
        parts = [_qualified(paper.id, section.bounds) for paper in papers for section in paper.sections]
    return {id: bound for part in parts for id, bound in part.items()}


def find(id: str, papers: Iterable[Any] | None = None) -> Bound:
    """The bound with that id. The paper's id may be left out where the rest is unique."""
    known, wanted = catalogue(papers), id.strip().strip("/").lower()
    exact = [name for name in known if name == id] or [n for n in known if f"/{n.lower()}".endswith(f"/{wanted}")]
    if len(exact) == 1:
        return known[exact[0]]
    if several := exact or [name for name in known if f"/{wanted}/" in f"/{name.lower()}"]:
        advice = f"did you mean {' or '.join(several)}?" if len(several) < 5 else "relucheck list shows them"
        raise NoSuchBound(f"{id!r:.100} is not one bound: {advice}")
    close = get_close_matches(wanted[:200], known, 1)
    advice = f"did you mean {close[0]}?" if close else "relucheck list shows the bounds on offer"
    raise NoSuchBound(f"there is no bound {id!r:.100}: {advice}")


def evaluate(id: str, values: Mapping[str, Any], *, digits: int = 15) -> Evaluation:
    """`Bound.evaluate` for a built-in bound."""
    return find(id).evaluate(values, digits=digits)


def plan(id: str, error: Any, values: Mapping[str, Any]) -> Plan:
    """`Bound.plan` for a built-in bound."""
    return find(id).plan(error, values)
