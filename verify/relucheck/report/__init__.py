"""The report of a run: index.html, results.json and the certificates."""

from relucheck.report.folder import prepare, write

__all__ = ["prepare", "write"]
