"""What the import contracts cannot say, and the sizes that the manual gives."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

ROOT = Path(__file__).parents[1]


def test_no_file_lies_on_a_cycle_of_imports():
    graph = grimp.build_graph("relucheck", "relunet", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(graph.modules)


def test_the_manual_counts_the_trusted_lines():
    rows = re.findall(r"^\| [^|]+ \| (`.+`) \| ([\d,]+) \|$", (ROOT / "docs/kernel.md").read_text("utf-8"), re.M)
    counted = set()
    for paths, stated in rows:
        places = [
            next(place for place in (ROOT / "verify/relucheck" / name, ROOT / "core" / name) if place.exists())
            for name in re.findall("`(.+?)`", paths)
        ]
        files = {file for place in places for file in ([place] if place.is_file() else place.rglob("*.py"))} - counted
        counted |= files
        lines = sum(len(file.read_text("utf-8").splitlines()) for file in files)
        assert abs(lines - int(stated.replace(",", ""))) <= 10 + lines / 10, paths
    assert counted >= set((ROOT / "verify/relucheck/kernel").rglob("*.py"))
