"""The hooks. It imports the rest of relucheck only once a paper is collected."""

import sys
from collections.abc import Generator
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import pytest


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
    named = file_path.suffix == ".py" and any(
        fnmatch(file_path.name, p) for p in parent.config.getini("relucheck_files")
    )
    if named and not any(type(collector) is pytest.Module for collector in collectors):
        source = file_path.read_bytes()
        if b"relucheck" in source and b"Paper(" in source:
            return [*collectors, pytest.Module.from_parent(parent, path=file_path)]
    return collectors


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makeitem(collector: pytest.Collector, name: str, obj: object) -> pytest.Collector | None:
    module = sys.modules.get("relucheck.claims.paper")
    if module is None or not issubclass(type(obj), module.Paper):
        return None
    from relucheck.testing.items import collected

    return collected(collector, obj)
