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
from relucheck.claims.outcome import ClaimResult
from relucheck.claims.run import Outline, Selection, plan, weakened
from relucheck.claims.sources import built_in_name
from relucheck.kernel import Verdict

_SEEN = pytest.StashKey[dict[str, tuple[Any, Path]]]()


def collected(module: pytest.Collector, paper: Any) -> "PaperCollector | None":
    """A collector for the paper, unless another module holds it already."""
    if _SEEN not in module.config.stash:
        module.config.pluginmanager.register(_Courier())
    first, path = module.config.stash.setdefault(_SEEN, {}).setdefault(paper.id, (paper, module.path))
    if first is not paper and first.contents().keys() != paper.contents().keys():
        raise module.CollectError(f"two papers have the id {paper.id}: here and in {path}")
    if first is paper and path != module.path:
        return None
    return PaperCollector.from_parent(module, name=paper.id, paper=paper)


class PaperCollector(pytest.Collector):
    def __init__(self, *, paper: Any, **options: Any) -> None:
        super().__init__(**options)
        self.paper = paper
        self.outcomes: dict[str, ClaimResult] = {}

    @cached_property
    def plan(self) -> Selection:
        return plan([self.paper], (), self.config.getoption("relucheck_profile"))

    def collect(self) -> Iterator["ClaimItem"]:
        try:
            ids = list(self.plan.claims)
        except InputError as error:
            raise self.CollectError(printable(error)) from None
        return (ClaimItem.from_parent(self, name=id.partition("/")[2]) for id in ids)

    def checked(self, id: str) -> dict[str, ClaimResult]:
        """The outcomes of a claim and of all that it uses. Each is worked out once in a process."""
        claim = self.plan.claims[id]
        used = {other: outcome for direct in claim.uses for other, outcome in self.checked(direct).items()}
        if id not in self.outcomes:
            own = check_claim(claim, self.plan.profile)
            self.outcomes[id] = weakened(claim, own, [used[other] for other in claim.uses])
        return used | {id: self.outcomes[id]}

    @cached_property
    def outline(self) -> Outline:
        return Outline.of(self.paper, built_in_name(self.paper) or os.path.relpath(self.path))


class ClaimItem(pytest.Item):
    parent: PaperCollector

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.add_marker("relucheck")
        self.claim = f"{self.parent.paper.id}/{self.name}"
        self.extra_keyword_matches.add(self.claim)
        self.outcomes: dict[str, ClaimResult] = {}

    def runtest(self) -> None:
        self.outcomes = self.parent.checked(self.claim)
        outcome = self.outcomes[self.claim]
        self.user_properties.append(("verdict", outcome.verdict.value))
        if not outcome.as_declared:
            pytest.fail(printable(outcome), pytrace=False)
        if outcome.verdict is Verdict.ASSUMED:
            raise pytest.skip.Exception(printable(f"assumed: {outcome.detail}"), _use_item_location=True)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.claim


class _Courier:
    """Outcomes travel on the test reports, which xdist sends from its workers to the process that sums up."""

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, Any]:
        report = yield
        wanted = item.config.getoption("relucheck_report") or item.config.getoption("relucheck_baseline")
        if wanted and isinstance(item, ClaimItem) and report.when == "call":
            report.relucheck = pickle.dumps((item.parent.outline, item.outcomes)).hex()
        return report
