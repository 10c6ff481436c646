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


def test_a_loop_over_a_given_list_of_two_numbers_still_replays():
    document = {
        "format": 1,
        "statement": "all(t >= 1 for t in v); sum(2*v) == 6",
        "verdict": "proved",
        "proof": {"rule": "evaluate"},
        "given": {"v": ["1", "2"]},
    }
    digest = hashlib.sha256(json.dumps(document, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
    assert replay(Certificate.from_json(document | {"sha256": digest}), given={"v": [1, 2]})


@pytest.mark.parametrize("file", sorted(HERE.glob("format-2/certificates/*.json")), ids=lambda file: file.stem)
def test_a_certificate_of_format_2_replays_with_the_kernel_alone(file):
    certificate = Certificate.load(file)
    assert certificate.format == 2 and certificate.replay().verdict == json.loads(file.read_text("utf-8"))["verdict"]
