"""The worked examples. The pytest plugin makes each of their claims a test."""

from pathlib import Path

from relucheck.claims.sources import papers_at

for path in sorted((Path(__file__).parents[1] / "examples").glob("*.py")):
    (globals()[path.stem],) = papers_at(str(path))
