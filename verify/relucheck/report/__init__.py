"""The report of a run: index.html, results.json and the certificates."""

from relucheck.report.folder import check_folder, write

__all__ = ["check_folder", "write"]
