import json
import subprocess
import sys
from concurrent.futures import CancelledError
from dataclasses import asdict, replace
from itertools import islice
from threading import Event

import numpy as np
import pytest
import torch

from relunet.training import Outcome, blocks, choose_device, train, train_block
from training import oracle

DEVICES = ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA"))]

VARIANTS = {
    "full batch": ({}, range(7)),
    "past a census": ({"steps": 36, "learning_rate": 0.6, "beta": 3.0, "select_every": 5}, range(0, 37, 5)),
    "prefix sums": ({"samples": 300}, range(7)),
    "no steps": ({"steps": 0}, {0}),
    "mini-batch": ({"batch": 5, "noise": 0.2}, range(7)),
    "schedules": ({"batch": [1, 9, 300, 2, 30, 4], "learning_rate": [0.3, 0.0, 0.2, 0.1, 0.05, 0.2]}, range(7)),
    "listed steps": ({"select_every": frozenset({2, 5})}, {0, 2, 5}),
    "momentum": ({"optimizer": "momentum", "momentum": 0.5, "beta": 2.0}, range(7)),
    "adam": ({"optimizer": "adam", "batch": 8, "beta": 2.0}, range(7)),
    "adam, full batch": ({"optimizer": "adam", "learning_rate": [0.1, 0.05] * 3, "beta": 2.0}, range(7)),
}


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("architecture", [(1, 1), (1, 5, 1), (1, 10, 1), (3, 4, 3, 1)])
@pytest.mark.parametrize("variant", VARIANTS)
def test_selects_what_a_plain_autograd_loop_selects(variant, architecture, device):
    changes, selectable = VARIANTS[variant]
    run = oracle.make_run(architecture, reference=0.15, **changes)
    outcome, iterates = train(run, device=device), oracle.admissible_iterates(run, selectable)
    for found, expected in [
        (outcome.selected, min(iterates)),
        (outcome.start, min(row for row in iterates if row[1] == 0)),
        (outcome.nearest, min((abs(risk - 0.15), *rest) for risk, *rest in iterates)),
    ]:
        assert (found.step, found.restart) == expected[1:3]
        np.testing.assert_allclose([found.score, *found.theta], [expected[0], *expected[3]], rtol=1e-7, atol=1e-9)
    starts = torch.from_numpy(run.starts(range(12)))
    assert outcome.dead == sum(not oracle.gradient(run, theta, run.sample()).any() for theta in starts)
    assert [name.split()[0] for name in outcome.devices] == [device]


def test_a_better_iterate_outside_the_cube_is_passed_over():
    tight, loose = (train(oracle.make_run((1, 5, 1), c=0.2, beta=beta, steps=40)).selected for beta in (0.25, 50))
    assert max(map(abs, tight.theta)) <= 0.25 < max(map(abs, loose.theta))
    assert loose.score < tight.score


@pytest.mark.parametrize("batch", ["full", 4])
@pytest.mark.parametrize("architecture", [(1, 4, 1), (1, 8, 1), (2, 4, 4, 1)])
def test_a_diverged_restart_is_never_selected(architecture, batch):
    wild = {"clip": (-1e37, 1e37), "learning_rate": 3e38, "beta": 1e38, "dtype": "float32", "steps": 20, "batch": batch}
    outcome = train(oracle.make_run(architecture, **wild))
    assert outcome.diverged > 0
    assert outcome.selected == outcome.start
    assert np.isfinite([outcome.selected.score, *outcome.selected.theta]).all()


def test_a_block_of_dead_restarts_still_offers_its_starts():
    outcome = train(oracle.make_run((1, 3, 1), clip=(50, 51)))
    assert (outcome.dead, outcome.selected.step, outcome.selected.restart) == (12, 0, 0)


def test_float32_agrees_with_float64_to_its_precision():
    single, double = (train(oracle.make_run((2, 6, 1), dtype=dtype)).selected for dtype in ("float32", "float64"))
    assert (single.step, single.restart) == (double.step, double.restart)
    assert single.theta != double.theta
    np.testing.assert_allclose(single.theta, double.theta, atol=1e-5)


def test_rounding_to_float32_keeps_a_start_inside_the_cube(monkeypatch):
    run = oracle.make_run((1, 1), c=1.1, beta=1.1, dtype="float32", restarts=1, steps=0)
    monkeypatch.setattr(type(run), "starts", lambda *_: np.array([[1.1, -1.1]]))
    assert float(np.float32(1.1)) > 1.1
    assert 1.0999 < max(train(run).selected.theta) <= 1.1


def test_the_number_of_workers_does_not_change_a_bit():
    run = oracle.make_run((2, 8, 8, 1), restarts=900, samples=512, steps=3, dtype="float32")
    assert len(list(blocks(run, "cpu"))) > 2
    assert train(run, device="cpu", workers=1) == train(run, device="cpu", workers=3)
    assert train(run, workers=1).selected.theta == train(run, workers=3).selected.theta
    assert train(run).selected != train(replace(run, repetition=1)).selected


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(("architecture", "samples"), [((1, 16, 1), 64), ((1, 4, 1), 5000), ((2, 8, 8, 1), 64)])
def test_a_seed_fixes_every_bit(architecture, samples, device):
    run = oracle.make_run(architecture, restarts=200, samples=samples, dtype="float32")
    assert asdict(train(run, device=device)) == asdict(train(run, device=device))


@pytest.mark.parametrize("restarts", [1, 1000, 10**6 + 3])
def test_blocks_cover_each_restart_once_and_do_not_grow_with_their_number(restarts):
    parts = list(blocks(oracle.make_run((1, 16, 1), restarts=restarts, samples=128), "cpu"))
    assert [part.start for part in parts] == [0] + [part.stop for part in parts[:-1]]
    assert parts[-1].stop == restarts
    assert 0 < min(map(len, parts)) <= max(map(len, parts)) <= 2000


def test_starts_are_uniform_and_do_not_depend_on_the_block():
    run = oracle.make_run((1, 2, 1), c=3, beta=3)
    starts = run.starts(range(5000))
    np.testing.assert_array_equal(run.starts(range(1234, 1240)), starts[1234:1240])
    np.testing.assert_allclose(np.quantile(starts, [0, 0.25, 0.5, 1]), [-3, -1.5, 0, 3], atol=0.06)


def test_mini_batches_are_fresh_and_of_the_listed_sizes():
    run = oracle.make_run((1, 1), batch=[3, 1, 4, 1, 5, 9])
    batches = list(islice(run.batches(), 6))
    assert [len(batch.labels) for batch in batches] == [3, 1, 4, 1, 5, 9]
    assert len(np.unique(np.concatenate([sample.inputs for sample in (run.sample(), *batches)]))) == 20 + 23


def test_noisy_labels_stay_in_range_and_keep_their_mean():
    inputs, labels = oracle.make_run((1, 1), noise=0.3, samples=200_000, domain=(-1, 2)).sample()
    noise, high = labels - oracle.bump(inputs), oracle.bump(inputs) > 0.8
    assert -1 <= inputs.min() < -0.99 < 1.99 < inputs.max() <= 2
    assert 0 <= labels.min() <= labels.max() <= 1
    assert 0.29 < noise.max() <= 0.3
    assert abs(noise[high].mean()) < 0.002


def test_an_outcome_survives_json():
    outcome = train(oracle.make_run((1, 3, 1)))
    restored = Outcome.from_dict(json.loads(json.dumps(asdict(outcome))))
    assert asdict(restored) == asdict(outcome)


def test_a_cancelled_block_stops():
    cancelled = Event()
    cancelled.set()
    with pytest.raises(CancelledError):
        train_block(oracle.make_run((1, 3, 1)), range(3), "cpu", cancelled)


@pytest.mark.parametrize(
    ("changes", "message"),
    [({"beta": 0.5}, "c <= beta"), ({"restarts": 0}, "at least 1"), ({"batch": [1]}, "1 values for 6 steps")],
)
def test_impossible_settings_are_refused(changes, message):
    with pytest.raises(ValueError, match=message):
        oracle.make_run((1, 1), **changes)


def test_cuda_comes_first_and_a_missing_device_is_named(monkeypatch):
    with pytest.raises(ValueError, match="no device cuda:99"):
        choose_device("cuda:99")
    with pytest.raises(ValueError, match="must be auto, cpu"):
        choose_device("gpu")
    for available, expected in [(True, "cuda"), (False, "cpu")]:
        monkeypatch.setattr(torch.cuda, "is_available", lambda answer=available: answer)
        assert choose_device() == expected


def test_the_package_needs_only_torch_numpy_and_sympy():
    others = ["relucheck", "flint", "z3", "scipy", "pydantic", "matplotlib", "lark", "rich", "dask", "onnx"]
    code = f"import sys; sys.modules.update(dict.fromkeys({others})); import doctest, relunet.training as t\n"
    code += "print(*doctest.testmod(t))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.split() == ["0", "3"]
