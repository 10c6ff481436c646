import json
import shlex
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from relucheck.cli import app

EXAMPLE = "bound overall-error/thm-1.1 l=1,16,16,16,1 c=2 K=10^3 M=10^6"


def run(command):
    return CliRunner().invoke(app, shlex.split(command))


@pytest.mark.parametrize(
    "command",
    [
        EXAMPLE,
        "bound thm-1.1 'l=(1, 16, 16, 16, 1)' c=2.0 K=1000 M=1e6 d=1",
        "bound Overall-Error/Thm-1.1 l = [1, 16, 16, 16, 1], c = 2, K = 10**3, M = 10⁶",
    ],
)
def test_the_json_of_a_bound(command):
    result = run(f"{command} --json")
    document = json.loads(result.stdout)
    assert result.exit_code == 0
    assert document["terms"] == {
        "approximation": "0.75",
        "optimization": "10658794.2091857",
        "generalization": "254.868123854229",
    }
    assert (document["total"], document["vacuous"]) == ("10659049.8273095", True)


def test_the_text_says_what_is_assumed_and_that_the_bound_is_vacuous():
    text = run("bound cor-6.4/first ℓ=10 L=1 c=2 β=2 p=2 K=10^3 M=10^6 a=-1 b=0 --digits 4").stdout
    assert "86.75\n" in text and "u=0 (default)" in text and "vacuous" in text


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (EXAMPLE.replace("c=2", "c=1"), "c >= 2"),
        (f"{EXAMPLE} c=3", "twice"),
        (EXAMPLE.replace("c=2", "c="), "no value"),
        (EXAMPLE.replace("l=", ""), "NAME=VALUE"),
        (f"{EXAMPLE} --digits 0", "digits"),
        ("bound nothing", "no bound"),
        ("plan thm-1.1 c=2 --error -1", "positive"),
    ],
)
def test_bad_input(command, message):
    result = run(f"{command} --json")
    assert result.exit_code == 2
    assert message in json.loads(result.stdout)["detail"]


def test_a_plan_can_be_handed_to_bound():
    plan = json.loads(run("plan overall-error/thm-1.1 --error 1/2 c=2 d=2 --json").stdout)
    values = " ".join(f"{name}={value}" for name, value in plan["parameters"].items())
    assert 0.499 < float(json.loads(run(f"bound overall-error/thm-1.1 {values} --json").stdout)["total"]) <= 0.5
    assert "12239.28345" in run("plan overall-error/thm-1.1 --error 1 c=2").stdout


def test_a_bound_in_a_users_paper(tmp_path):
    file = tmp_path / "mine.py"
    file.write_text(
        "from relucheck import Bound, Paper\n"
        "paper = Paper('mine')\n"
        "paper.bound(Bound('thm-1', 'n int >= 1', {'noise': '2/sqrt(n)'}, trivial='1', resources={'n': 1}))\n"
    )
    assert json.loads(run(f"bound mine/thm-1 n=16 --paper {file} --json").stdout)["total"] == "0.5"
    assert json.loads(run(f"plan mine/thm-1 --error 0.3 --paper {file} --json").stdout)["parameters"] == {"n": "45"}


def test_a_bound_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "relucheck", *EXAMPLE.split()]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.split("|")[-1].strip() for line in imports.splitlines()}
    assert "mpmath" in loaded
    assert not loaded & {"sympy", "torch", "z3", "numpy", "matplotlib"}
