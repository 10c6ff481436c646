"""Finding papers: the built-in ones by name, and users' by file."""

import importlib
import importlib.util
import sys
from contextlib import redirect_stdout
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from types import ModuleType

from relucheck.base.errors import InputError
from relucheck.claims.checking import explained
from relucheck.claims.paper import Paper

PAPERS = ("overall-error", "classification")
"""What `relucheck run` checks by default."""
BUILT_IN = (*PAPERS, "constructions")


@cache
def papers_at(source: str) -> list[Paper]:
    """The built-in paper of that name, or the papers that a Python file defines. Loading a file runs it."""
    if source in BUILT_IN:
        return [importlib.import_module(_module(source)).paper]
    path = Path(source)
    if path.suffix != ".py":
        close = get_close_matches(source.lower(), BUILT_IN, 1)
        advice = f"did you mean {close[0]}?" if close else f"name a .py file, or one of {', '.join(BUILT_IN)}"
        raise InputError(f"there is no paper {source!r:.100}: {advice}")
    if not path.is_file():
        raise InputError(f"{source}: no such file")
    spec = importlib.util.spec_from_file_location(f"relucheck_paper_{abs(hash(path.resolve()))}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    sys.path.append(str(path.resolve().parent))
    try:
        with redirect_stdout(sys.stderr):
            spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        raise InputError(f"{source} could not be loaded: {explained(error)}") from None
    if not (papers := papers_in(module)):
        raise InputError(f"{source} defines no paper: it needs a line such as paper = relucheck.Paper('my-paper')")
    return papers


def _module(name: str) -> str:
    return f"relucheck.papers.{name.replace('-', '_')}"


def built_in_name(paper: Paper) -> str | None:
    return paper.id if getattr(sys.modules.get(_module(paper.id)), "paper", None) is paper else None


def papers_in(module: ModuleType) -> list[Paper]:
    return list(dict.fromkeys(value for value in vars(module).values() if isinstance(value, Paper)))
