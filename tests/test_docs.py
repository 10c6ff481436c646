"""The manual's examples and commands run and print what it shows, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

import relunet as rn
from relucheck.claims.sources import BUILT_IN
from relucheck.cli import app

ROOT = Path(__file__).parents[1]
PAGES = {page: page.read_text(encoding="utf-8") for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
EXAMPLE = re.compile(r"```python\n(.*?)```", re.DOTALL)
COMMAND = re.compile(r"^(?: {4})?(?:\$ )?(relucheck (?:[a-z]+)\b.*)\n((?:(?!\s*(?:\$ |relucheck |```)).+\n)*)", re.M)
BLOCK = re.compile(r"^```(sh|console|\w*)\n(.*?)^```|\n\n((?: {4}[^\n]*\n)+)", re.DOTALL | re.M)


def commands(text):
    """Each command with the output that is shown after it. The Slurm job is in a `bash` block, and needs a cluster."""
    blocks = [fenced + indented for kind, fenced, indented in BLOCK.findall(text) if kind in ("sh", "console", "")]
    return [found for block in blocks for found in COMMAND.findall(block)]


def pages(having):
    return pytest.mark.parametrize("page", [page for page in PAGES if having(PAGES[page])], ids=lambda page: page.name)


def provide(line):
    """Write the networks and properties that a command reads, with as many inputs as it needs."""
    d = int(found[1]) if (found := re.search(r"[\]R]\^(\d+)", line)) else 2
    for name in re.findall(r"[\w]+\.onnx|(?<==)\w+\.json", line):
        rn.save(rn.maximum(d), name)
    for name in re.findall(r"\w+\.nnet", line):
        rows = [[1, d, 1, d], [d, 1], [0], [-1] * d, [1] * d, [0] * (d + 1), [1] * (d + 1), [0.5] * d, [0]]
        Path(name).write_text("".join(",".join(map(str, row)) + ",\n" for row in rows))
    for name in re.findall(r"\w+\.vnnlib", line):
        declared = "".join(f"(declare-const {x} Real)" for x in ("X_0", "X_1", "Y_0"))
        Path(name).write_text(declared + "(assert (<= 0 X_0 1)) (assert (<= 0 X_1 1)) (assert (>= Y_0 2))")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pages(EXAMPLE.search)
def test_examples_run(page):
    for example in EXAMPLE.findall(PAGES[page]):
        exec(example, {})


@pages(commands)
def test_commands_run(page):
    for line, shown in commands(PAGES[page]):
        provide(line)
        for command in line.split(" && "):
            _, *arguments = shlex.split(command, comments=True)
            if arguments[0] == "run" and "--only" not in arguments and set(BUILT_IN) & set(arguments):
                continue  # test_papers.py checks each of their claims.
            result = CliRunner().invoke(app, arguments)
            assert result.exit_code in (0, 1) and not isinstance(result.exception, Exception), (line, result.output)
        for expected in shown.splitlines():
            assert expected.strip().removesuffix("...") in result.output, line


@pages(bool)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)(?:#([\w-]+))?\)", PAGES[page]):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
