"""Each paper gets the modules that lie beside it, whatever was imported before."""

import json
import os
import py_compile

import pytest

PAPER = """
import sys
from pathlib import Path
from relucheck import Bound, Paper, Table
sys.path.insert(0, str(Path(__file__).parent / "lib"))
sys.path.append(str(Path(__file__).parent / "later"))
import nets, tools
from package import inner
from plain import deep

def late():
    import lazy
    return {{"c": lazy.C}}

paper = Paper("{id}")
for module in (nets, tools, inner, deep):
    paper.claim(module.__name__, "c == 1", given={{"c": module.C}}, says=f"c is {{module.C}}")
paper.claim("lazy", "c == 1", given=late, show=lambda: Table("", ["cell"], [[nets.Cell()]]))
paper.bound(Bound("b", "x > 0", {{"all": f"{{nets.C}}*x"}}))
"""
MODULES = ["nets", "lazy", "lib/tools", "package/__init__", "package/inner", "plain/deep"]


@pytest.fixture(autouse=True)
def papers(tmp_path):
    """The claims of a are true, and those of b false. A third `nets` lies in the working directory."""
    (tmp_path / "nets.py").write_text("C = 3")
    for id, value in (("a", 1), ("b", 2)):
        for name in MODULES:
            (path := tmp_path / id / f"{name}.py").parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"C = {value}\nclass Cell: pass")
        (tmp_path / id / "later").mkdir()
        (tmp_path / id / "later/lazy.py").write_text(f"C = {3 - value}")
        (tmp_path / id / "my_paper.py").write_text(PAPER.format(id=id))


def verdicts(document):
    return {(claim["id"][0], claim["verdict"]) for claim in json.loads(document)["claims"]}


def test_run(python):
    done = python("-m", "relucheck", "run", "a/my_paper.py", "b/my_paper.py", "--jobs", "1", "--json")
    assert verdicts(done.stdout) == {("a", "proved"), ("b", "refuted")}


@pytest.mark.parametrize("mode", ["prepend", "importlib"])
def test_pytest(python, tmp_path, mode):
    (tmp_path / "a_test.py").write_text("import nets\ndef test(): assert nets.C == 3")
    done = python("-m", "pytest", "--import-mode", mode, "--relucheck-report", "out", "a_test.py", "a", "b")
    assert "5 failed, 6 passed" in done.stdout
    assert verdicts((tmp_path / "out/results.json").read_text()) == {("a", "proved"), ("b", "refuted")}


def test_list_and_bound(cli):
    listed = json.loads(cli("list", "a/my_paper.py", "b/my_paper.py", "--json").stdout)["claims"]
    assert {(c["id"][0], c["says"]) for c in listed if c["says"]} == {("a", "c is 1"), ("b", "c is 2")}
    for id, value in (("a", "617"), ("b", "1234")):
        assert value in cli("bound", "b", "x=617", "--paper", f"{id}/my_paper.py").stdout


def test_stale_bytecode_is_not_used(cli, tmp_path):
    for name, old, new in (("nets.py", "1", "7"), ("my_paper.py", "c is", "C IS")):
        py_compile.compile(path := tmp_path / "a" / name)
        before = path.stat()
        path.write_text(path.read_text().replace(old, new))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "C IS 7" in cli("list", "a/my_paper.py").stdout


def test_a_sibling_with_the_name_of_an_installed_module(cli, tmp_path):
    (tmp_path / "a/statistics.py").write_text("raise SystemExit")
    assert cli("list", "a/my_paper.py").exit_code == 0
    (tmp_path / "a/my_paper.py").write_text("import statistics" + PAPER.format(id="a"))
    assert "rename the file" in cli("list", "a/my_paper.py").stderr
