"""Where `prove` and `replay` take a statement from, what they pin, and what they leave on disk."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import relunet as rn
from relucheck import Formula, InputError, prove, replay, vnnlib
from relucheck.cli import app

SAT = "".join(f"(declare-const {x} Real)" for x in ("X_0", "X_1", "Y_0")) + "(assert (>= Y_0 1))"


def test_a_certificate_cannot_fix_the_input_of_a_property(cli):
    rn.save(rn.maximum(2), "n.json")
    Path("p.vnnlib").write_text(SAT)
    prop = vnnlib.read(SAT, rn.maximum(2))
    for name, given in [("honest", prop.given), ("fixed", {**prop.given, "X": [0, 0]})]:
        prove(prop.statement, given).certificate.save(f"{name}.json")
    assert cli("replay", "honest.json", "--net", "n.json", "--vnnlib", "p.vnnlib").exit_code == 1
    result = cli("replay", "fixed.json", "--net", "n.json", "--vnnlib", "p.vnnlib")
    assert result.exit_code == 2 and "value of its own for X" in result.output


@pytest.mark.parametrize(
    ("proved", "given", "asked"),
    [
        ("x in [0,1] => x <= 1 # easy ; x <= 0", {}, "x in [0,1] => x <= 1 # easy\n; x <= 0"),
        ("x in [0,1] => x <= 0", {"x": 0}, None),
        ("x in [0,1] => x <= C", {"C": 1}, None),
        ("x in [1,2] => abs(x) <= 0", {"abs": Formula("0*x")}, None),
        ("x in [-2,-1] => abs(x) <= 0", {"abs": rn.identity(1)}, None),
        ("x in [0,1] => x <= 1", {}, "x in [0,2] => x <= 1"),
        ("x in 0..1 => x^2 == x", {}, "x in [0,1] => x^2 == x"),
        ("x in [0,1] => x <= 1", {}, "x in [0,1] => x <="),
    ],
)
def test_a_certificate_about_something_else_is_refused(proved, given, asked):
    certificate = prove(proved, given).certificate
    assert replay(certificate, statement=proved, given=given)
    with pytest.raises(InputError, match="refused"):
        replay(certificate, statement=asked or proved)


def test_the_pin_is_on_the_meaning():
    N = rn.maximum(2)
    certificate = prove("x in R^2 => N(x) == max(x)", {"N": N, "unused": 3}).certificate
    assert replay(certificate, statement="x ∈ ℝ^2 ⇒ N(x)=max(x[0], x[1])  # as printed", given={"N": N})
    assert replay(certificate, statement="x in R^2 => N(x) == max(x)")
    both = prove("x in R^2 => N(x) == M(x)", {"N": N, "M": N}).certificate
    with pytest.raises(InputError, match="value of its own for M"):
        replay(both, statement=both.statement.text, given={"N": N})


def test_no_old_certificate_outlives_an_unknown(cli):
    assert cli("prove", "1 < 2", "--certificate", "c.json").exit_code == 0
    assert cli("prove", "1 <", "--certificate", "c.json").exit_code == 2 and Path("c.json").exists()
    hard = "a int >= 1; b int >= 1; c int >= 1 => a^5 + b^5 != c^5"
    assert cli("prove", hard, "--timeout", "0.2", "--certificate", "c.json").exit_code == 3
    assert not Path("c.json").exists()


def test_an_unwritable_certificate_is_found_before_the_search(cli):
    Path("file").touch()
    result = cli("prove", "1 < 2", "--certificate", "file/c.json")
    assert result.exit_code == 2 and "file/c.json" in result.output and "proved" not in result.output


@pytest.mark.parametrize(("start", "end"), [("", "\n"), ("\ufeff", "\r\n"), ("\n\n", "\r")])
def test_a_statement_from_a_file_or_standard_input(cli, start, end):
    data = (start + end.join(["# Lemma 2", "ε > 0;  # small", "=> ε ≤ 2*ε;", "ε ≤ 1", ""])).encode()
    Path("s.txt").write_bytes(data)
    assert json.loads(cli("prove", "--file", "s.txt", "--json").stdout)["link"] == "ε ≤ 1"
    for arguments in (["-"], ["--file", "-"]):
        assert CliRunner().invoke(app, ["prove", *arguments], input=data).exit_code == 1
    assert CliRunner().invoke(app, ["best", "C", "-"], input="x in [0,2] => x <= C").exit_code == 0


def test_faults_with_the_file_of_a_statement(cli):
    Path("wide.txt").write_bytes("1 < 2".encode("utf-16"))
    for arguments, message in [
        (["--file", "wide.txt"], "UTF-8"),
        (["--file", "missing.txt"], "missing.txt"),
        (["1 < 2", "--file", "wide.txt"], "once"),
    ]:
        result = cli("prove", *arguments)
        assert result.exit_code == 2 and message in result.output


def test_greek_letters_on_a_terminal_without_them():
    command = [sys.executable, "-m", "relucheck", "prove", "ε > 0 => ε < 1"]
    result = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert result.returncode == 1 and rb"\u03b5 < 1 fails" in result.stdout


def test_the_version(cli):
    assert cli("--version").stdout.startswith("relucheck 0.")
