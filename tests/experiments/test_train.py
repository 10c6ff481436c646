import json
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
import torch
from typer.testing import CliRunner

import relunet
from relucheck import InputError, Verdict
from relucheck.bounds import find
from relucheck.cli import app
from relucheck.experiments import Experiment, Measured, Study, measure, theory, train
from relunet import training

TEXT = """
target = "2*abs(x[0] - 1/2)  # <script>"
lipschitz = 2
architecture = [1, 8, 1]
c = 4
restarts = 64
steps = 30
samples = 32
repetitions = 2
"""
SMALL = Experiment(target="x^2", lipschitz=2, architecture=[1, 8, 1], c=4, restarts=64, steps=30, samples=32)


@pytest.fixture
def command(tmp_path):
    def run(text, *options):
        (tmp_path / "e.toml").write_text(text)
        return CliRunner().invoke(app, ["train", str(tmp_path / "e.toml"), "--out", str(tmp_path / "out"), *options])

    return run


def test_the_command_reports_the_true_errors_of_the_networks_that_it_saves(command, tmp_path):
    result = command(TEXT + "[sweep]\nrestarts = [4, 64]", "--json", "--device", "cpu")
    document = json.loads(result.stdout)
    assert result.exit_code == 0
    assert document == json.loads((tmp_path / "out/results.json").read_text())
    x = (np.arange(200_000)[:, None] + 0.5) / 200_000
    for run in document["runs"]:
        network = relunet.load(tmp_path / "out" / run["network"])
        error = abs(network.evaluate(x) - 2 * abs(x - 0.5))
        assert network.clip == (0, 1) and network.max_weight <= 4
        for key, value in [
            ("l1_error", error.mean()),
            ("l2_error", np.sqrt((error**2).mean())),
            ("sup_error", error.max()),
        ]:
            assert [float(Fraction(end)) for end in run[key]] == pytest.approx([value] * 2, abs=2e-4)
        assert run["l1_error"][0] == run["l1_error"][1]
    bound = document["bounds"][0]
    expected = 6 * 4 / 4 + 2 * 9**2 * 4**3 / 64 ** (1 / (4 * 81)) + 4 * 4 * 2 * 9 * np.log(np.e * 32) / 32**0.25
    assert (bound["id"], bound["vacuous"], document["format"]) == ("overall-error/thm-1.1", True, 1)
    assert float(bound["total"]) == pytest.approx(expected)
    assert float(bound["ratio"]) == pytest.approx(float(Fraction(document["mean_l1_error"][0])) / expected, rel=1e-5)
    assert document["sweeps"][0]["predicted_rate"] == pytest.approx(-1 / (4 * 81))
    page = (tmp_path / "out/index.html").read_text()
    assert document["device"].startswith("cpu") and document["device"] in page
    assert "&lt;script&gt;" in page and "# <script>" not in page and page.count("<img") == 2


def test_the_output_holds_no_path_of_this_machine_and_no_control_character(command, tmp_path):
    result = command(TEXT.replace("<script>", r"\u001b[2J \u009b \u007f \u202e"), "--json")
    assert result.exit_code == 0
    for text in (result.stdout, *((tmp_path / "out" / name).read_text() for name in ("index.html", "results.json"))):
        assert tmp_path.name not in text and not set(text) & set("\x1b\x9b\x7f\u202e")


@pytest.mark.parametrize("obstacle", ["out", "out/networks", "out/results.json/file"])
def test_a_folder_that_cannot_be_written_is_found_before_any_work(command, tmp_path, monkeypatch, obstacle):
    monkeypatch.delattr("relucheck.experiments.api.check_target")
    (tmp_path / obstacle).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / obstacle).write_text("kept")
    result = command(TEXT, "--overwrite")
    assert result.exit_code == 2 and "a directory" in result.stderr


def test_overwrite_clears_an_experiment_whose_journal_is_damaged(command, tmp_path):
    command(TEXT)
    (tmp_path / "out/progress.sqlite").write_text("damaged" * 100)
    (tmp_path / "out/networks/best-run-final.json").write_text("kept")
    assert command(TEXT.replace("repetitions = 2", ""), "--overwrite").exit_code == 0
    assert {path.name for path in (tmp_path / "out/networks").iterdir()} == {"run-0.json", "best-run-final.json"}


def test_another_experiments_output_is_kept(command, tmp_path):
    assert "vacuous" in command(TEXT).stdout
    before = (tmp_path / "out/results.json").read_text()
    refused = command(TEXT + "seed = 1")
    assert refused.exit_code == 2 and "differs in seed" in refused.stderr
    assert (tmp_path / "out/results.json").read_text() == before
    assert command(TEXT + "seed = 1", "--overwrite").exit_code == 0
    assert (tmp_path / "out/results.json").read_text() != before


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (TEXT + "sede = 1", [], "nearest valid name is 'seed'"),
        (TEXT.replace("lipschitz = 2", "lipschitz = 1"), [], "lipschitz = 1"),
        (TEXT, ["--device", "cuda:99"], "no device cuda:99"),
    ],
)
def test_bad_input_is_refused_before_any_work(command, tmp_path, text, options, message):
    result = command(text, *options)
    assert result.exit_code == 2 and message in result.stderr
    assert not (tmp_path / "out").exists()


def test_a_trainer_that_selects_badly_is_caught(command, monkeypatch):
    def careless(run, *where):
        outcome = training.train_block(run, *where)
        return replace(outcome, selected=replace(outcome.selected, theta=(0.0,) * 25))

    monkeypatch.setattr(training.workers, "train_block", careless)
    result = command(TEXT.replace("samples = 32", "samples = 4000"))
    assert result.exit_code == 1 and "is violated on 2" in result.stdout


def test_only_bounds_whose_hypotheses_hold_are_used():
    results = train(SMALL.but(c=2, optimizer="adam"))
    assert {bound.id.partition("/")[2] for bound in results.bounds} == {
        *("cor-6.8", "cor-6.7/first", "cor-6.7/second", "thm-6.6", "prop-6.1")
    }
    assert "full-batch descent" in results.not_applicable["overall-error/thm-1.1"]
    with pytest.raises(InputError, match=r"thm-6\.2 does not apply"):
        Study(SMALL.but(c=2)).against("thm-6.2")
    assert not train(SMALL.but(c="1/2")).bounds


def test_a_bound_that_can_fail_is_rejected_only_on_enough_evidence():
    experiment, run = SMALL.but(architecture=[1, 1], c=1, restarts=10**9, samples=10**7), Study(SMALL).results.runs[0]

    def verdict(error, runs, proved=True):
        parts = run.decomposition.model_copy(update={"error": type(run.l1_error)(error)})
        found = [run.model_copy(update={"decomposition": parts})] * runs
        bound = theory.hold_against_bounds([find("prop-6.1")], experiment, found, proved=proved, alpha=1e-6)[0][0]
        assert (bound.id, bound.vacuous) == ("overall-error/prop-6.1", False)
        return bound.verdict

    assert [verdict(0.1, 1), verdict(0.9, 1), verdict(0.9, 50)] == ["consistent", "unknown", "rejected"]
    assert verdict(0.1, 1, proved=False) is Verdict.UNKNOWN


def test_above_two_dimensions_the_intervals_hold_a_fresh_estimate():
    results = train(SMALL.but(target="mean(x)^2", architecture=[4, 6, 1], c=2, noise=0.1, batch=16, dtype="float64"))
    run, x = results.runs[0], np.random.default_rng(1).random((400_000, 4))
    error = abs(results.networks[0].evaluate(x)[:, 0] - x.mean(axis=1) ** 2)
    assert (run.method, run.decomposition.status) == ("sampled", "holds")
    assert run.l1_error.low < error.mean() < run.l1_error.high < 1.1 * run.l1_error.low
    assert error.max() <= run.sup_error.high < 1.01 * run.sup_error.low


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
def test_a_gpu_is_used_first_and_agrees_with_the_cpu():
    gpu, cpu = (train(SMALL.but(dtype="float64"), device=device) for device in ("auto", "cpu"))
    assert gpu.device.startswith("cuda")
    assert float(gpu.mean_l1_error) == pytest.approx(float(cpu.mean_l1_error))


def test_any_function_of_a_size_and_a_seed_has_a_rate():
    def error(n, seed):
        return {"error": abs(np.random.default_rng(seed).random(n).mean() - 0.5)}

    found = measure(error, [10, 100, 1000], 300)["error"]
    assert [found.falls_like(slope).verdict for slope in (-0.5, -0.1)] == ["consistent", "rejected"]
    assert found.stays_below(lambda n: (12 * n) ** -0.5, top=0.5).verdict == "consistent"
    assert found.stays_below(lambda n: 0.1 / n, top=0.5).verdict == "rejected"
    assert found.stays_below(lambda n: 1, top=0.5).vacuous
    with pytest.raises(InputError, match="above top"):
        found.stays_below(lambda n: 1, top=0.01)
    with pytest.raises(InputError, match="do not fit"):
        Measured("error", "n", [1, 2], [[1, 2, 3]])
