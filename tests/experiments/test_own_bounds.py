"""Runs against bounds that are not built in."""

import json
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from relucheck import Bound, Experiment, InputError, Paper, Training, train
from relucheck.cli import app
from relucheck.experiments import Study
from relucheck.experiments.statistics import judge_moment, judge_share

EXAMPLES = Path(__file__).parents[2] / "examples"
SMALL = Experiment(
    target="x/2", lipschitz=1, noise=0.1, architecture=[1, 3, 1], c=2, restarts=8, steps=0, samples=16, repetitions=8
)
STUDY = Study(SMALL)


def constant(value, error="L1", **options):
    return Bound("b", "q real", {"constant": "q"}, training=Training(error, {"q": value}, **options))


def mine(*bounds):
    paper = Paper("mine")
    for bound in bounds:
        paper.bound(bound)
    return [paper]


def test_the_example_is_not_vacuous_and_its_draft_is_rejected_on_the_same_runs(tmp_path, monkeypatch):
    def command(bound):
        (tmp_path / "e.toml").write_text((EXAMPLES / "own_bound.toml").read_text().replace('["neuron/thm-1"]', bound))
        return CliRunner().invoke(app, ["train", "e.toml", "--paper", str(EXAMPLES / "own_bound.py"), "--json"])

    monkeypatch.chdir(tmp_path)
    done = command('"neuron/thm-1"')
    (bound,) = json.loads(done.stdout)["bounds"]
    assert (done.exit_code, bound["verdict"], bound["vacuous"]) == (0, "consistent", False)
    assert float(bound["total"]) == pytest.approx(8 / 1001 + 4 * math.sqrt(math.pi / 20_000))
    monkeypatch.delattr("relunet.training.workers.train_block")
    done = command('["neuron"]')
    found = [(bound["id"], bound["verdict"]) for bound in json.loads(done.stdout)["bounds"]]
    assert done.exit_code == 1 and found == [("neuron/thm-1-draft", "rejected"), ("neuron/thm-1", "consistent")]
    (page,) = tmp_path.glob("reports/*/index.html")
    assert "contradict the theory" in page.read_text() and "sampling 0.0501" in page.read_text()


@pytest.mark.parametrize("line", ['paper = "mine.py"', 'bounds = ["mine.py"]', 'bounds = ["mine/thm-1"]'])
def test_an_experiment_file_never_runs_a_paper(line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text("open('ran', 'w')")
    Path("e.toml").write_text((EXAMPLES / "experiment.toml").read_text() + line)
    done = CliRunner().invoke(app, ["train", "e.toml"])
    assert done.exit_code == 2 and "--paper FILE.py" in done.stderr
    assert {path.name for path in tmp_path.iterdir()} == {"mine.py", "e.toml"}


def test_each_quantity_is_that_of_the_selected_networks():
    x = (np.arange(100_000)[:, None] + 0.5) / 100_000
    residuals = np.array([abs(network.evaluate(x) - x / 2)[:, 0] for network in STUDY.results.networks])
    squares, samples = (residuals**2).mean(axis=1), [STUDY.run(i).sample() for i in range(8)]
    risks = squares + (np.minimum(x / 2, 0.1) ** 2).mean() / 3
    pairs = zip(STUDY.results.networks, samples, strict=True)
    fits = np.array([((network.evaluate(inputs)[:, 0] - labels) ** 2).mean() for network, (inputs, labels) in pairs])
    expected = {"L1": residuals.mean(axis=1), "L2": squares**0.5, "squared L2": squares, "sup": residuals.max(axis=1)}
    for error, values in (expected | {"risk": risks, "empirical risk": fits, "gap": abs(risks - fits)}).items():
        for options, statistic in [
            ({}, values.mean()),
            ({"moment": "3"}, (values**3).mean() ** (1 / 3)),
            ({"probability": "3/4"}, np.sort(values)[5]),
        ]:
            assert float(STUDY.bound(constant("1/2", error, **options)).error) == pytest.approx(statistic, rel=1e-3)


def test_a_bound_that_holds_surely_falls_to_one_run_but_not_to_rounding():
    worst = max(run.l1_error.low for run in STUDY.results.runs)
    verdicts = [STUDY.against(constant(q, probability=1)).verdict for q in (worst, worst * 999 / 1000)]
    assert verdicts == ["consistent", "rejected"]
    assert STUDY.against(constant(worst * 999 / 1000, probability="0.99")).verdict == "unknown"


@pytest.mark.parametrize(
    ("bound", "verdict", "vacuous"),
    [
        (constant(0), "rejected", False),
        (constant(-1, moment=2), "rejected", False),
        (constant("10^-(10^30)"), "rejected", False),
        (constant("10^(10^30)"), "consistent", True),
        (constant(1), "consistent", True),
        (constant(0.9), "consistent", False),
        (constant(0, probability="-1"), "consistent", True),
    ],
)
def test_extreme_bounds(bound, verdict, vacuous):
    found = STUDY.against(bound)
    assert (found.verdict, found.vacuous) == (verdict, vacuous)


def test_the_tests_keep_their_level():
    random = np.random.default_rng(0)
    shares = [judge_share(misses, 50, 0.2, 0.05) for misses in random.binomial(50, 0.2, 2000)]
    moments = [judge_moment(draws, 2, 3**-0.5, 0.05) for draws in random.random((500, 50))]
    assert 0 < shares.count("rejected") <= 0.05 * 2000 and moments.count("rejected") <= 0.05 * 500
    assert judge_moment(random.random(2000), 2, 0.52, 0.05) == "rejected"  # The mean is only 1/2.


def test_the_experiment_fills_in_what_a_bound_leaves_open():
    rate = Bound("thm-1.1", "n int >= 1; s > 0; w >= 1", {"noise": "w*s/sqrt(n)"})
    values = {"n": "min(samples, 10^6)", "s": "10*noise*domain[1]", "w": "max(architecture)"}
    study = Study(SMALL.but(bounds={"id": "thm-1.1", "error": "l1", "values": values}), papers=mine(rate))
    (found,) = study.results.bounds
    assert (found.id, found.total, found.parameters) == ("mine/thm-1.1", 0.75, {"n": "16", "s": "1", "w": "3"})
    assert study.against().verdict == "consistent" and study.bound("thm-1.1") == found
    assert Experiment(**study.experiment.model_dump(mode="json")) == study.experiment
    second = Study(SMALL.but(bounds={"id": "cor-6.7/first", "values": {"p": 2}})).results.bounds[0]
    assert second.statistic == "2-norm of the L2 error"


def test_a_rate_is_that_of_the_terms_that_fall():
    terms = {"search": "c/K", "size": "ln(K)/1000", "rest": "1/10"}
    bound = Bound("b", "c > 0; K >= 1", terms, training=Training("squared L2", {"c": "c", "K": "restarts"}))
    study = Study(SMALL.but(repetitions=2, sweep={"restarts": [2, 8]}))
    assert "the prediction -0.5" in study.rates(bound=bound).detail
    with pytest.raises(InputError, match="no rate in restarts"):
        study.rates(bound=replace(bound, training=replace(bound.training, error="gap")))


@pytest.mark.parametrize(
    ("settings", "bound", "message"),
    [
        ({}, Bound("b", "n > 0", {"t": "1/n"}), "does not say what it bounds"),
        ({}, Bound("b", "M > 0", {"t": "1/M"}, training=Training("L1")), "needs a value for M"),
        ({}, constant("sampels"), "A value may name architecture"),
        ({}, constant(lambda e: e.sampels), "raised AttributeError"),
        ({}, constant(1, moment="0"), "a moment must be positive"),
        ({}, constant(1, probability="1 - delta"), "the probability has no value"),
        ({}, constant(1, requires={"no noise": lambda e: not e.noise}), "mine/b: no noise"),
        ({"bounds": "thm-1.1"}, constant(1), "full-batch descent"),
        ({"bounds": "mine/c"}, constant(1), "no bound 'mine/c'"),
        ({"bounds": ["b", "b"]}, constant(1), "named twice"),
        ({"bounds": {"id": "b", "values": {"q": 2}}}, constant(1), "takes q from the experiment"),
        ({"bounds": {"id": "b", "error": "sup"}}, constant(1), "and not on 'sup'"),
        ({"bounds": {"id": "b", "values": {"q": True}}}, constant(1), "must be a number"),
        ({"bounds": {"id": "b", "seed": 1}}, constant(1), r"above the line \[\[bounds"),
        ({"bounds": {"id": "b", "value": {}}}, constant(1), "nearest valid name is 'values'"),
        ({"bounds": [constant(1)]}, constant(1), "pass a Bound to train"),
    ],
)
def test_a_bound_that_cannot_be_used_is_refused_before_any_work(settings, bound, message, monkeypatch):
    monkeypatch.delattr("relucheck.experiments.api.check_target")
    with pytest.raises(InputError, match=message):
        train(SMALL.but(**settings), papers=mine(bound))


def test_a_bound_that_turns_out_not_to_apply_is_no_pass():
    bound = replace(constant("approximation"), hypotheses="q > 2")
    with pytest.raises(InputError, match="the hypothesis q > 2 fails"):
        train(SMALL.but(repetitions=1), bounds=[bound])
