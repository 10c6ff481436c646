import json
from pathlib import Path

import pytest

import relunet as rn

LOADED = (
    "import sys; print(*sorted({'torch', 'sympy', 'z3', 'matplotlib', 'numpy'} & sys.modules.keys()), file=sys.stderr)"
)


@pytest.mark.parametrize("args", [["--help"], ["run", "--help"]])
def test_help_loads_nothing_heavy(python, args):
    done = python("-c", f"from relucheck.cli import app; app({args}, standalone_mode=False); {LOADED}")
    assert "Usage" in done.stdout
    assert done.stderr.strip() == ""


@pytest.mark.parametrize(
    ("conclusion", "status", "verdict"),
    [
        ("N(x) == max(x)", 0, "proved"),
        ("N(x) == x[0]", 1, "refuted"),
        ("N(x)/x[0] > -9", 2, "error"),
        ("N(x", 2, "error"),
    ],
)
def test_prove(cli, conclusion, status, verdict):
    rn.save(rn.maximum(2), "max.json")
    done = cli("prove", f"x in R^2 => {conclusion}", "--net", "N=max.json", "--json")
    assert (done.exit_code, json.loads(done.stdout)["verdict"]) == (status, verdict)


def test_a_time_out_is_unknown(cli):
    rn.save(rn.maximum(3000), "max.json")
    assert cli("prove", "x in R^3000 => N(x) == max(x)", "--net", "max.json", "--timeout", "0.001").exit_code == 3


def test_replay_prints_the_statement_and_refuses_another_network(cli):
    rn.save(rn.maximum(2), "max.json")
    rn.save(rn.minimum(2), "min.json")
    cli("prove", "x in R^2 => N(x) == max(x)", "--net", "N=max.json", "--certificate", "c.json")
    done = cli("replay", "c.json")
    assert done.exit_code == 0 and "N(x) == max(x)" in done.stdout
    assert cli("replay", "c.json", "--net", "N=min.json").exit_code == 2
    assert cli("prove", "1 < 2", "--certificate", "max.json").exit_code == 2
    assert rn.load("max.json") == rn.maximum(2)


def test_show_and_list(cli):
    rn.save(rn.maximum(4), "max.json")
    assert json.loads(cli("show", "max.json", "--json", "--picture", "m.svg").stdout)["parameters"] == 55
    assert "<svg" in Path("m.svg").read_text()
    listed = json.loads(cli("list", "--json").stdout)
    assert "overall-error/prop-3.10/iv" in [claim["id"] for claim in listed["claims"]]
    assert "overall-error/thm-1.1" in [bound["id"] for bound in listed["bounds"]]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["run", "overall_error"], "did you mean overall-error"),
        (["run", "missing.py"], "no such file"),
        (["run", "--only", "overall-error/prop-3.1O"], "no claim matches"),
        (["run", "--profile", "slow"], "quick or full"),
        (["run", "--update-baseline"], "needs --baseline"),
        (["replay", "missing.json"], "No such file"),
        (["prove", "\x1b[2J"], "unexpected character"),
    ],
)
def test_bad_input(cli, args, message):
    done = cli(*args)
    assert done.exit_code == 2 and message in done.stderr and "\x1b" not in done.stderr
    assert list(Path().iterdir()) == []


def test_a_report_replaces_only_a_report(cli):
    Path("index.html").write_text("mine")
    assert cli("run", "--only", "prop-3.6", "--out", ".").exit_code == 2
    assert Path("index.html").read_text() == "mine"


TROUBLE = """
import os, time
from relucheck import Paper

print("noise")
paper = Paper("p")
paper.claim("dies", "n > 0", given=lambda: os._exit(7))
paper.claim("hangs", "n > 0", given=lambda: time.sleep(1000))
paper.claim("raises", "n > 0", given=lambda: 1 / 0)
paper.claim("fine", "n > 0", given=lambda: print("noise") or {"n": 1})
"""


def test_a_claim_that_crashes_or_hangs_does_not_stop_the_others(python, tmp_path):
    (tmp_path / "trouble.py").write_text(TROUBLE)
    done = python("-m", "relucheck", "run", "trouble.py", "--timeout", "5", "--json")
    verdicts = {claim["id"]: claim["verdict"] for claim in json.loads(done.stdout)["claims"]}
    assert verdicts == {"p/dies": "error", "p/hangs": "unknown", "p/raises": "error", "p/fine": "proved"}
    assert done.returncode == 2


def test_from_init_to_a_regression(python, tmp_path):
    def run(*args):
        return python("-m", "relucheck", "run", "my_paper.py", "--baseline", "baseline.json", *args)

    assert python("-m", "relucheck", "init").returncode == 0
    assert "relucheck run my_paper.py" in (tmp_path / ".github/workflows/relucheck.yml").read_text()
    assert "3 passed" in python("-m", "pytest").stdout
    assert run("--update-baseline").returncode == 0
    results = json.loads((tmp_path / "reports/latest/results.json").read_text())
    assert results["format"] == 1
    assert {"id", "verdict", "expected", "vacuous", "rests_on"} <= results["claims"][0].keys()
    assert python("-m", "relucheck", "replay", f"reports/latest/{results['claims'][0]['certificate']}").returncode == 0
    file = tmp_path / "my_paper.py"
    file.write_text(edited := file.read_text().replace("range(1, 9)", "range(1, 7)"))
    done = run()
    assert done.returncode == 1 and "narrower coverage" in done.stdout and "n in {7, 8}" in done.stdout
    assert python("-m", "relucheck", "init").returncode == 2
    assert file.read_text() == edited


def test_a_refutation_reads_well(cli):
    lines = cli("prove", "x in [0, 1] => abs(x - 3/10^40) > 0").stdout.splitlines()
    assert lines[1:] == ["  at x = 3/10^40", "  where it would need 0 < 0"]
