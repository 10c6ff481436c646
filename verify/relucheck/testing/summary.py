"""The report and the baseline check at the end of a pytest run."""

import pickle
from pathlib import Path

import pytest

from relucheck.base.text import printable
from relucheck.claims.baseline import Baseline
from relucheck.report.findings import Findings, Outline
from relucheck.report.folder import check_folder, write_report
from relucheck.report.results import ClaimResult


class Summary:
    def __init__(self, config: pytest.Config) -> None:
        self.profile = config.getoption("relucheck_profile")
        folder, baseline = (config.getoption(f"relucheck_{name}") for name in ("report", "baseline"))
        self.folder = folder and Path(folder).absolute()
        self.papers: dict[str, Outline] = {}
        self.results: dict[str, ClaimResult] = {}
        self.lines: list[str] = []
        try:
            self.baseline = baseline and Baseline(Path(baseline).absolute(), self.profile)
            if self.folder:
                check_folder(self.folder)
        except (ValueError, OSError) as error:
            raise pytest.UsageError(printable(error)) from None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if parcel := vars(report).pop("relucheck", None):
            outline, results = pickle.loads(bytes.fromhex(parcel))  # It comes from this run's own workers.
            self.papers.setdefault(outline.id, outline)
            self.results |= results

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if session.config.getoption("collectonly") or session.exitstatus == pytest.ExitCode.INTERRUPTED:
            return
        try:
            failed = self._sum_up()
        except (ValueError, OSError) as error:
            self.lines.append(f"error: {error}")
            failed = True
        if failed and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def _sum_up(self) -> bool:
        if not self.results:
            self.lines.append("No claim ran, so nothing was written or compared.")
            return bool(self.baseline)
        papers = sorted(self.papers.values(), key=lambda paper: paper.id)
        results = {id: self.results[id] for paper in papers for id in paper.ids if id in self.results}
        run = Findings(papers, results, self.profile)
        if self.folder:
            write_report(run, self.folder)
            self.lines.append(f"Report: {self.folder / 'index.html'}")
        comparison = self.baseline and self.baseline.settle(run)
        self.lines += [str(comparison)] if comparison else []
        return bool(comparison and comparison.regressions)

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self.lines:
            terminalreporter.section("relucheck")
            terminalreporter.line(printable("\n".join(self.lines)))
