"""Claims as pytest items."""

import os
import pickle
from collections.abc import Generator, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from relucheck.base.errors import InputError
from relucheck.base.text import printable
from relucheck.claims.checking import check_claim
from relucheck.claims.paper import Paper
from relucheck.claims.selection import Selection, select, weakened
from relucheck.claims.sources import BUILT_IN, refuse_hidden_siblings
from relucheck.kernel import Verdict
from relucheck.report.findings import Outline
from relucheck.report.results import ClaimResult

_SEEN = pytest.StashKey[dict[str, tuple[Any, Path]]]()


def collected(module: pytest.Collector, paper: Any) -> "PaperCollector | None":
    """A collector for the paper, unless another module holds it already."""
    if _SEEN not in module.config.stash:
        module.config.pluginmanager.register(_Courier())
    first, path = module.config.stash.setdefault(_SEEN, {}).setdefault(paper.id, (paper, module.path))
    another = (first.origin, first.contents().keys()) != (paper.origin, paper.contents().keys())
    if another and _is_summed_up(module.config):
        raise module.CollectError(f"two papers have the id {paper.id}: here and in {path}")
    if first is paper and path != module.path:
        return None
    return PaperCollector.from_parent(module, name=paper.id, paper=paper)


def _is_summed_up(config: pytest.Config) -> bool:
    return bool(config.getoption("relucheck_report") or config.getoption("relucheck_baseline"))


class DocumentFile(pytest.File):
    def collect(self) -> Iterator["PaperCollector"]:
        from relucheck.claims.document import Document

        try:
            paper = Document(os.path.relpath(self.path))
        except InputError as error:
            raise self.CollectError(printable(error)) from None
        yield from filter(None, [collected(self, paper)])


class PaperCollector(pytest.Collector):
    def __init__(self, *, paper: Paper, **options: Any) -> None:
        super().__init__(**options)
        self.paper = paper
        self.results: dict[str, ClaimResult] = {}

    @cached_property
    def selection(self) -> Selection:
        return select([(self.paper.id, self.paper.contents())], (), self.config.getoption("relucheck_profile"))

    def collect(self) -> Iterator["ClaimItem"]:
        try:
            if self.path.suffix == ".py":
                refuse_hidden_siblings(self.path)
            self.selection.require_something_to_check()
            ids = list(self.selection.claims)
        except InputError as error:
            raise self.CollectError(printable(error)) from None
        return (ClaimItem.from_parent(self, name=id.partition("/")[2]) for id in ids)

    def checked(self, id: str) -> dict[str, ClaimResult]:
        """The results of a claim and of all that it uses. Each is worked out once in a process."""
        claim = self.selection.claims[id]
        used = {other: result for direct in claim.uses for other, result in self.checked(direct).items()}
        if id not in self.results:
            own = check_claim(claim, self.selection.profile, self.selection.proofs_for(claim, used))
            self.results[id] = weakened(claim, own, [used[other] for other in claim.uses])
        return used | {id: self.results[id]}

    @cached_property
    def outline(self) -> Outline:
        return self.paper.outline(self.paper.origin if self.paper.origin in BUILT_IN else str(self.path))


class ClaimItem(pytest.Item):
    parent: PaperCollector

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.add_marker("relucheck")
        self.claim = f"{self.parent.paper.id}/{self.name}"
        self.extra_keyword_matches.add(self.claim)
        self.results: dict[str, ClaimResult] = {}

    def runtest(self) -> None:
        self.results = self.parent.checked(self.claim)
        result = self.results[self.claim]
        self.user_properties.append(("verdict", result.verdict.value))
        if not result.as_declared:
            pytest.fail(printable(result), pytrace=False)
        if result.source is not None and result.verdict is Verdict.UNKNOWN:
            if result.suspect:
                self.warn(UserWarning(printable(result)))
            raise pytest.skip.Exception(printable(f"open: {result.detail}"), _use_item_location=True)
        if result.vacuity and not result.vacuous:
            self.warn(UserWarning(printable(f"{self.claim} is {result.vacuity}")))
        if result.verdict is Verdict.ASSUMED:
            raise pytest.skip.Exception(printable(f"assumed: {result.detail}"), _use_item_location=True)

    def reportinfo(self) -> tuple[Path, int, str]:
        if step := self.parent.selection.claims[self.claim].step:
            return Path(step.declared["path"]).absolute(), step.declared["source"]["line"] - 1, self.claim
        return self.path, 0, self.claim


class _Courier:
    """Outcomes travel on the test reports, which xdist sends from its workers to the process that sums up."""

    def __init__(self) -> None:
        self.sent: set[str] = set()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, Any]:
        report = yield
        if _is_summed_up(item.config) and isinstance(item, ClaimItem) and report.when == "call":
            new = {id: result for id, result in item.results.items() if id not in self.sent}
            self.sent |= new.keys()
            report.relucheck = pickle.dumps((item.parent.outline, new)).hex()
        return report
