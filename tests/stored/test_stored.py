"""Files as a release wrote them. They are never edited: every later release must open them."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

import relunet as rn
from relucheck import Certificate, replay, train
from relucheck.cli import app

HERE = Path(__file__).parent


@pytest.fixture(params=sorted(HERE.glob("format-1")), ids=lambda folder: folder.name)
def copy(request, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(request.param, tmp_path / "copy"))


@pytest.mark.parametrize("path", sorted(HERE.glob("*/certificates/*.json")), ids=lambda path: path.stem)
def test_a_certificate_replays(path):
    assert replay(path).verdict == json.loads(path.read_text())["verdict"]


def test_a_network_loads(copy):
    assert rn.load("network.json") == rn.maximum(2).clipped(0, "1/3")


def test_a_baseline_still_guards_its_paper_and_a_report_is_recognised(copy):
    command = ["run", "lemma.py", "--baseline", "baseline.json", "--out", "report"]
    assert CliRunner().invoke(app, command).exit_code == 0
    Path("changed.py").write_text(Path("lemma.py").read_text().replace('"1/2"', '"1/3"'))
    changed = CliRunner().invoke(app, [part.replace("lemma.py", "changed.py") for part in command])
    assert changed.exit_code == 1 and "1/3" in changed.stdout


def test_an_experiment_resumes_from_its_folder(copy, monkeypatch):
    monkeypatch.delattr("relunet.training.workers.train_block")
    saved = rn.load("training/networks/run-0.json")
    assert list(train("experiment.toml", out="training", device="cpu").networks) == [saved]


def of_format_1(statement, rule, given):
    document = {"format": 1, "statement": statement, "verdict": "proved", "proof": {"rule": rule}, "given": given}
    digest = hashlib.sha256(json.dumps(document, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
    return Certificate.from_json(document | {"sha256": digest})


def test_a_loop_over_a_given_list_of_two_numbers_still_replays():
    certificate = of_format_1("all(t >= 1 for t in v); sum(2*v) == 6", "evaluate", {"v": ["1", "2"]})
    assert replay(certificate, given={"v": [1, 2]})


@pytest.mark.parametrize(
    "statement",
    [
        "d int >= 1; L > 0; a real; b > a; 0 < eps <= 1; q := 3*d*L*(b - a); A := (3*d*L*(b - a)/eps)^d; "
        "N := halving_net(d, A) => params(N) <= (9/8*q^(2*d) + (d + 19)*q^d + d + 11)*eps^(-2*d)",
        "d int >= 1; K int >= 2; A >= 2*d*K; N := halving_net(d, A); i int in 2..ceil(lg(K)) + 1 "
        "=> hidden(N) >= ceil(lg(K)) + 1; width(N, 1) >= 2*d*K; width(N, i) >= 3*ceil(K/2^(i - 1))",
    ],
    ids=["parameters", "room"],
)
def test_what_the_first_release_proved_of_a_family_with_hints_still_replays(statement):
    assert replay(of_format_1(statement, "families", {}))


@pytest.mark.parametrize(
    "file",
    [file for file in sorted(HERE.glob("format-2/certificates/*.json")) if file.stem != "families"],
    ids=lambda file: file.stem,
)
def test_a_certificate_of_format_2_replays_with_the_kernel_alone(file):
    """One by the rule `families`, which is gone, is migrated as those of format 1 are."""
    certificate = Certificate.load(file)
    assert certificate.format == 2 and certificate.replay().verdict == json.loads(file.read_text("utf-8"))["verdict"]
