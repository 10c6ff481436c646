"""VNN-LIB properties against Z3's own reading of them, the result file, and public cases with known answers."""

import json
import re
import subprocess
import sys
import threading
from fractions import Fraction
from pathlib import Path

import pytest
import z3
from typer.testing import CliRunner

import relunet as rn
from oracles import in_z3, z3_proves
from relucheck import InputError, prove, replay, vnnlib
from relucheck.cli import app
from relucheck.language.vnnlib import translated

PUBLIC = Path(__file__).parents[2].parent / "shared/networks"
NETWORK = rn.fan(rn.maximum(2), rn.norm1(2))
HEAD = "".join(f"(declare-const {name} Real) ; a comment (\n" for name in ("X_0", "X_1", "Y_0", "Y_1"))
BOX = "(assert (>= X_0 0)) (assert (<= X_0 0.1)) (assert (and (>= X_1 (- 0.2)) (<= X_1 0.05)))\n"
GAP = """(define-fun gap ((a Real) (b Real)) Real (- a b)) (define-fun top () Real (gap Y_1 0))
(define-fun big ((b Real)) Bool (>= (gap b 0.1) 0.2))"""
DOUBLING = "".join(f"(define-fun f{k + 1} ((x Real)) Real (+ (f{k} x) (f{k} x)))" for k in range(30))
TWO = "(assert (or (and (<= 0 X_0 1) (<= 0 X_1 1)) (and (<= 3 X_0 4) (= X_1 (- 1)))))\n"


@pytest.mark.parametrize(
    "text",
    [
        BOX + "(assert (>= Y_1 0.3))",
        BOX + "(assert (> Y_1 0.3))",
        BOX + "(assert (>= Y_1 0.30000000000000000000000000001))",
        BOX + "(assert (or (and (>= Y_0 0.2)) (and (> Y_1 0.25) (< Y_0 0.05))))",
        BOX + "(assert (or (and (>= Y_0 0.2)) (and (> Y_1 0.25) (< Y_0 0.06))))",
        BOX + "(assert (not (=> (>= X_1 0) (<= (- Y_1 Y_0 X_0) (* 2 (/ X_1 4))))))",
        TWO + "(assert (> Y_0 1)) (assert (< Y_0 3))",
        TWO + "(assert (> Y_0 1)) (assert (<= Y_0 3))",
        "(assert (or (and (<= 0 X_0 1) (<= 0 X_1 1) (> Y_1 2)) (and (<= 1 X_0 2) (<= 1 X_1 2) (< Y_1 2))))",
        "(assert (> Y_0 Y_1))",
        BOX,
        BOX + "(assert (let ((a Y_1) (Y_1 0.3)) (let ((a (+ a Y_1))) (>= a 0.6))))",
        BOX + "(assert (let ((a Y_1) (Y_1 0.3)) (let ((|a| (+ a Y_1))) (> a 0.6))))",
        BOX + GAP + "(assert (let ((Y_0 7) (b Y_1)) (big (gap b 0))))",
        BOX + GAP + "(assert (let ((Y_1 7)) (and (big (gap Y_1 Y_0)) (not (big top)))))",
        BOX + GAP + "(assert (let ((c (big (* 0.9 top)))) (or c c)))",
        BOX + "(assert (distinct X_0 X_1 Y_0)) (assert (> X_1 0))",
        BOX + "(assert (distinct X_0 1 Y_0)) (assert (< X_1 0))",
        BOX + "(assert (distinct X_0 X_1 Y_1))",
    ],
)
def test_against_z3(text):
    x, y = z3.Reals("X_0 X_1"), z3.Reals("Y_0 Y_1")
    network = [a == b for a, b in zip(y, in_z3(NETWORK, x), strict=True)]
    unsat = z3_proves([*z3.parse_smt2_string(HEAD + text), *network], z3.BoolVal(False))
    prop = vnnlib.read(HEAD + text, NETWORK)
    assert prove(prop.statement, prop.given).verdict == ("proved" if unsat else "refuted")


@pytest.mark.parametrize(
    ("condition", "verdict"),
    [
        ("(<= (/ X_0 X_1) 5)", "error"),
        ("(or (<= (/ X_0 X_1) 5) (= X_1 0))", "error"),
        ("(<= (/ 1 2 X_1) 5)", "error"),
        ("(> (/ X_0 (+ X_1 1)) 5)", "proved"),
        ("(> (/ X_0 (+ X_1 1)) 0)", "refuted"),
    ],
)
def test_a_division_by_zero_drops_no_input(condition, verdict):
    prop = vnnlib.read(f"{HEAD}{BOX}(assert (= X_1 0)) (assert {condition}) (assert (>= Y_0 0))", NETWORK)
    assert prove(prop.statement, prop.given).verdict == verdict


def test_the_models_names_are_not_passed_over():
    inputs = '(declare-input B float32 [1] "second") (declare-input A float32 [1] "first")'
    with pytest.raises(InputError, match=r"second.*order of the model"):
        vnnlib.read(f"(declare-network f {inputs} (declare-output Y float32 [2])) (assert (< A[0] 0))", NETWORK)


def test_version_2():
    text = """(vnnlib-version <2.0>)
    (declare-network f (declare-input A float32 [1, 2]) (declare-output B float32 [2]))
    (assert (== A[0, 0] -1.5)) (assert (== A[0,1] 2e-1)) (assert (>= B[1] 1.7))"""
    prop = vnnlib.read(text, NETWORK)
    assert (
        prop.answer(prove(prop.statement, prop.given)) == "sat\nA float32 [1,2]\n-1.5\n0.2\nB float32 [2]\n0.2\n1.7\n"
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD + "(assert (<= X_0 1)", "line 5.*never closed"),
        (HEAD + "(assert (<= X_0 1)))", "closes nothing"),
        (HEAD + "(assert (<= X_2 1))", "declared variable"),
        (HEAD + "(assert (<= X_0 nan))", "not a number"),
        (HEAD + "(assert (<= X_0 0,5))", "not a number"),
        (HEAD + "(assert (xor true false))", "xor"),
        (HEAD + "(declare-const X_2 Real)" + BOX, "3 inputs"),
        (HEAD + "(declare-const X_2 Int)", "declared once"),
        (HEAD, "asserts nothing"),
        (HEAD + "(" * 10**5, "nested"),
        (HEAD + "(define-fun f ((x Real)) Real (f x)) (assert (< (f 1) 0))", "'f' is not a number"),
        (HEAD + "(define-fun f () Real a) (assert (let ((a 1)) (< f 0)))", "'a' is not a number"),
        (HEAD + "(define-fun f () Int 1)", "Real or Bool"),
        (HEAD + "(define-const X_0 Real 1)" + BOX, "both declared and defined"),
        (HEAD + GAP + GAP, "defined twice"),
        (HEAD + GAP + "(assert (< (gap 1) 0))", "takes 2 arguments"),
        (HEAD + "(assert (let ((a 1) (a 2)) (< a 0)))", "stands twice"),
        (HEAD + "(assert (let ((1 2)) (< 1 0)))", "cannot be the name"),
        (HEAD + "(assert (let ((X_0 2)) (< x_0 0)))", "only in case"),
        (HEAD + "(define-fun f0 ((x Real)) Real (+ x 1" + "0" * 999 + "))" + DOUBLING, "characters"),
    ],
    ids=range(20),
)
def test_refused(text, message):
    with pytest.raises(InputError, match=message):
        vnnlib.read(text, NETWORK)


def test_result_file_and_replay(tmp_path, monkeypatch):
    def run(line):
        return CliRunner().invoke(app, f"{line} --net net.onnx --vnnlib p.vnnlib".split())

    monkeypatch.chdir(tmp_path)
    rn.save(NETWORK, "net.onnx")
    prop, result = Path("p.vnnlib"), Path("out.txt")
    prop.write_text(HEAD + BOX + "(assert (> Y_1 0.3))", encoding="utf-8-sig", newline="\r\n")
    assert run("prove --result out.txt --certificate c.json").exit_code == 0 and result.read_text() == "unsat\n"
    assert run("replay c.json").exit_code == 0
    prop.write_text(HEAD + BOX + "(assert (>= Y_1 0.3))")
    assert run("replay c.json").exit_code == 2
    found = run("prove --result out.txt --json")
    assert found.exit_code == 1 and json.loads(found.stdout)["witness"] == {"X": ["1/10", "-1/5"]}
    assert result.read_text() == "sat\n((X_0 0.1)\n (X_1 -0.2)\n (Y_0 0.1)\n (Y_1 0.3))\n"
    prop.write_text(HEAD + "(assert")
    assert run("prove --result out.txt").exit_code == 2 and result.read_text() == "error\n"
    assert run("prove --result p.vnnlib").exit_code == 2 and prop.read_text() == HEAD + "(assert"


@pytest.mark.skipif(not PUBLIC.is_dir(), reason="the public networks are absent")
@pytest.mark.parametrize(
    ("network", "name", "answer"),
    [
        ("test/test_nano.onnx", "test_nano", "unsat"),
        ("test/test_tiny.onnx", "test_tiny", "unsat"),
        ("test/test_sat.onnx", "test_prop", "sat"),
        ("test/test_unsat.onnx", "test_prop", "unsat"),
        ("acasxu/ACASXU_run2a_2_9_batch_2000.onnx", "prop_2", "sat"),
        ("acasxu/ACASXU_run2a_2_9_batch_2000.onnx", "prop_3", "unsat"),
        ("rl_benchmarks/cartpole.onnx", "cartpole_case_unsafe_0", "unsat"),
        ("rl_benchmarks/cartpole.onnx", "cartpole_case_unsafe_29", "sat"),
        ("reach_prob_density/vdp.onnx", "vdp_0", "unsat"),
        ("reach_prob_density/vdp.onnx", "vdp_3", "sat"),
        ("tllverifybench/tllBench_n=2_N=M=8_m=1_instance_0_0.onnx", "property_N=8_0", "sat"),
    ],
)
def test_public_cases(network, name, answer):
    prop = vnnlib.load((PUBLIC / network).with_name(f"{name}.vnnlib"), rn.load(PUBLIC / network))
    result = prove(prop.statement, prop.given, timeout=None, work=3e7)
    assert prop.answer(result).split()[0] == answer
    assert replay(result.certificate).verdict == result.verdict


@pytest.mark.skipif(not PUBLIC.is_dir(), reason="the public networks are absent")
@pytest.mark.parametrize(("name", "verdict"), [("0.067841053009s_UNSAT", "proved"), ("0.536728143692s_SAT", "refuted")])
def test_public_nnet_cases(name, verdict):
    path = PUBLIC / f"nnet/reluBenchmark{name}.nnet"
    low, high = (list(map(Fraction, re.findall(r"[^,]+", line))) for line in path.read_text().splitlines()[3:5])
    given = {"N": rn.load(path, bare=True), "low": low, "high": high}
    assert prove("x in R^6; low <= x <= high => N(x) > 0", given, timeout=None, work=3e7).verdict == verdict


DECLARED = "(declare-const X_0 Real) (declare-const Y_0 Real) (assert (>= Y_0 0))"


@pytest.mark.parametrize("command", ["check-sat", "exit"])
def test_an_assertion_after_the_question_is_refused(command):
    with pytest.raises(InputError, match="no part of the property"):
        translated(f"{DECLARED} ({command}) (assert false)", rn.squaring(1))


@pytest.mark.parametrize("remark", ['"a) (assert false) (set-info :b c"', "|see 1); (assert false)\n|"])
def test_what_is_quoted_asserts_nothing(remark):
    plain, remarked = (translated(t, rn.squaring(1)) for t in (DECLARED, f"(set-info :source {remark}) {DECLARED}"))
    assert plain.statement == remarked.statement


def files_of_an_easy_pair(folder):
    rn.save(
        rn.Network.from_parameters([k % 5 - 2 for k in range(rn.parameter_count((2, 30, 30, 1)))], (2, 30, 30, 1)),
        folder / "n.onnx",
    )
    declared = "".join(f"(declare-const {name} Real)" for name in ("X_0", "X_1", "Y_0"))
    (folder / "p.vnnlib").write_text(f"{declared} (assert (and (<= 0 X_0 1) (<= 0 X_1 1) (>= Y_0 100000)))")
    return ["prove", "--net", str(folder / "n.onnx"), "--vnnlib", str(folder / "p.vnnlib")]


def test_an_easy_pair_loads_no_slow_library(tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "relucheck", *files_of_an_easy_pair(tmp_path)]
    run = subprocess.run(command, capture_output=True, text=True)
    loaded = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert run.stdout.startswith("unsat") and "numpy" in loaded
    assert loaded.isdisjoint({"sympy", "scipy", "onnx", "z3", "relucheck.provers.scalar", "relucheck.latex.formulas"})


def test_the_timeout_covers_reading_the_network(tmp_path, monkeypatch):
    arguments, ended = files_of_an_easy_pair(tmp_path), threading.Event()
    monkeypatch.setattr("relucheck.cli.prove.networks", lambda *_: ended.wait())
    result = CliRunner().invoke(app, [*arguments, "--timeout", "0.01", "--result", str(tmp_path / "out")])
    ended.set()
    assert result.exit_code == 3 and "while the network was read" in result.stdout
    assert (tmp_path / "out").read_text() == "timeout\n"
