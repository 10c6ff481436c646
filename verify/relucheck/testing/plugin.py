"""The hooks. It imports the rest of relucheck only once a paper is collected."""

import os
import sys
from collections.abc import Generator, Iterator
from contextlib import contextmanager, nullcontext
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import pytest

_SIBLINGS = pytest.StashKey[dict[Path, Any]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    option = parser.getgroup("relucheck", "checking papers with relucheck").addoption
    option("--relucheck-profile", choices=("quick", "full"), default="quick", help="How many cases and samples.")
    option("--relucheck-report", metavar="DIR", help="Write the HTML report on the claims that ran.")
    option("--relucheck-baseline", metavar="FILE", help="Fail if a claim that ran has regressed from this baseline.")
    patterns = "Files that are searched for papers, besides test modules."
    parser.addini("relucheck_files", patterns, type="args", default=["*paper*.py"])


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "relucheck: a claim of a paper.")
    wanted = config.getoption("relucheck_report") or config.getoption("relucheck_baseline")
    if wanted and not hasattr(config, "workerinput"):
        from relucheck.testing.summary import Summary

        config.pluginmanager.register(Summary(config))


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> Generator[None, list[Any], list[Any]]:
    collectors = yield
    named = any(fnmatch(file_path.name, p) for p in parent.config.getini("relucheck_files"))
    asked = parent.session.isinitpath(file_path)
    if (file_path.suffix == ".tex" and (named or asked)) or (file_path.suffix == ".md" and named):
        from relucheck.testing.items import DocumentFile

        return [*collectors, DocumentFile.from_parent(parent, path=file_path)]
    if named and file_path.suffix == ".py" and not any(type(collector) is pytest.Module for collector in collectors):
        return [*collectors, pytest.Module.from_parent(parent, path=file_path)] if _declares(file_path) else collectors
    return collectors


def _declares(file: Path) -> bool:
    source = file.read_bytes() if os.access(file, os.R_OK) and file.is_file() else b""
    return b"relucheck" in source and (b"Paper(" in source or b"Document(" in source)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector: pytest.Collector) -> Generator[None, Any, Any]:
    with _among_its_siblings(collector) if isinstance(collector, pytest.Module) else nullcontext():
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item: pytest.Item) -> Generator[None, Any, Any]:
    with _among_its_siblings(item):
        return (yield)


@contextmanager
def _among_its_siblings(node: pytest.Collector | pytest.Item) -> Iterator[None]:
    """In a folder that holds a paper, imports find that folder's modules, and no bytecode is left to go stale."""
    folder, known = node.path.parent.resolve(), node.config.stash.setdefault(_SIBLINGS, {})
    if folder not in known:
        known[folder] = None
        if any(map(_declares, folder.glob("*.py"))):
            from relucheck.base.imports import Siblings

            root = next(above for above in (folder, *folder.parents) if not (above / "__init__.py").exists())
            known[folder] = next((other for other in known.values() if other and other.folder == root), Siblings(root))
    if not (siblings := known[folder]):
        yield
        return
    with siblings.in_use(), pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "dont_write_bytecode", True)
        yield


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makeitem(collector: pytest.Collector, name: str, obj: object) -> pytest.Collector | None:
    module = sys.modules.get("relucheck.claims.paper")
    if module is None or not issubclass(type(obj), module.Paper):
        return None
    from relucheck.testing.items import collected

    return collected(collector, obj)
