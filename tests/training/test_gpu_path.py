"""The GPU's path through the trainer, on a mock of one."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from relucheck import Experiment, experiments
from relunet.training import blocks, room_on, tabled_risk, train, train_block, workers
from training import oracle
from training.mock_gpu import MockGPU, placed

# One for each way to compute the risk: sorted without and with a hidden layer, tabled, and dense.
SHAPES = [((1, 1), 300), ((1, 3, 1), 300), ((1, 10, 1), 20), ((3, 4, 3, 1), 20)]
VARIANTS = {
    "full batch": {},
    "mini-batch": {"batch": 17, "select_every": 2},
    "schedules": {"batch": [3, 9] * 20, "learning_rate": [0.3, 0.0, 0.2, 0.1] * 10, "optimizer": "momentum"},
    "adam": {"optimizer": "adam", "select_every": frozenset({5, 19})},
}


@pytest.fixture
def gpu(monkeypatch):
    tabled_risk._patterns.cache_clear()  # A real GPU and the mock must not meet each other's tensors.
    yield MockGPU(monkeypatch)
    tabled_risk._patterns.cache_clear()


def assert_same(found, expected):
    assert found.devices == ("cuda (mock)",)
    assert (found.restarts, found.dead, found.diverged) == (expected.restarts, expected.dead, expected.diverged)
    for name in ("selected", "start", "nearest"):
        a, b = getattr(found, name), getattr(expected, name)
        assert (a.step, a.restart) == (b.step, b.restart)
        np.testing.assert_allclose([a.score, *a.theta], [b.score, *b.theta], rtol=1e-7, atol=1e-9)


@pytest.mark.parametrize(("architecture", "samples"), SHAPES)
@pytest.mark.parametrize("variant", VARIANTS)
def test_a_step_is_one_launch_without_a_sync_or_a_copy(gpu, variant, architecture, samples):
    run = oracle.make_run(architecture, samples=samples, steps=20, beta=1.2, reference=0.15, **VARIANTS[variant])
    longer = replace(run, algorithm=replace(run.algorithm, steps=40))
    counts = []
    for each in (run, run, longer):  # The first fills the caches.
        gpu.counts.clear()
        outcome = train(each, device="cuda")
        counts.append(gpu.counts.copy())
    extra = counts[2] - counts[1]
    assert counts[1]["graphs"] and (extra["syncs"], extra["copies"], extra["graphs"]) == (0, 0, 0)
    assert extra["launches"] == 20
    assert_same(outcome, train(longer, device="cpu"))


@pytest.mark.parametrize("batch", ["full", 5])
def test_the_host_returns_only_between_stretches(gpu, batch):
    run = oracle.make_run((2, 3, 1), steps=600, batch=batch, beta=9, learning_rate=0.4)
    assert_same(train(run, device="cuda"), train(run, device="cpu"))
    assert gpu.counts["syncs"] < 16 and gpu.counts["copies"] <= 2 + 2 * 3 and gpu.counts["launches"] < 2000


@pytest.mark.parametrize(
    "changes",
    [
        {"clip": (-1e37, 1e37), "learning_rate": 3e38, "beta": 1e38, "dtype": "float32"},
        {"clip": (50, 51)},
        {"steps": 0},
        {"samples": 5000, "steps": 5, "restarts": 2},
    ],
    ids=["diverged", "dead", "no steps", "many passes"],
)
def test_edge_cases_end_as_on_a_cpu(gpu, changes):
    run = oracle.make_run((2, 4, 4, 1), **{"steps": 12} | changes)
    assert_same(*(train_block(run, range(run.algorithm.restarts), device, room=2**12) for device in ("cuda", "cpu")))


def test_the_mock_sees_what_a_gpu_would_wait_for(gpu):
    with torch.inference_mode(), gpu.running():
        x = torch.arange(3.0, device="cuda")
        for wait in (x[0].item, x.tolist, x.nonzero, lambda: bool(x[0]), lambda: int(x[0]), lambda: x[x > 0]):
            gpu.counts.clear()
            wait()
            assert gpu.counts["syncs"] == 1
        x[:] = torch.ones(3)
        assert gpu.counts["copies"] == 1
        with pytest.raises(AssertionError, match="mixes"):
            placed(torch.ones(3)) + torch.ones(3)


def test_blocks_shrink_with_the_free_memory(gpu):
    run, sizes = oracle.make_run((8, 64, 64, 1), restarts=10**6, samples=128), []
    for gpu.free in (2**36, 2**33, 2**31 + 12345, 2**31, 2**25, 0):
        sizes.append(len(next(blocks(run, "cuda"))))
        assert sizes[-1] == 1 or 8 * sizes[-1] * (4 * run.algorithm.parameters + 128 * 128) < gpu.free / 2
    assert sizes[0] == sizes[1] > sizes[2] == sizes[3] > sizes[4] > sizes[5] == 1
    assert room_on("cpu") == 2**21


def test_an_experiment_resumes_with_the_blocks_that_it_began_with(gpu, tmp_path, monkeypatch):
    experiment = Experiment(target="x", lipschitz=1, architecture=[1, 2, 1], c=1, restarts=40, steps=1, samples=8)
    trained = []

    def interrupted(run, block, *where):
        trained.append(block)
        if len(trained) == 3:
            raise KeyboardInterrupt
        return train_block(run, block, *where)

    def command(free):
        gpu.free = free
        return experiments.train(experiment, out=tmp_path, device="cuda").networks

    monkeypatch.setattr(workers, "train_block", interrupted)
    with pytest.raises(KeyboardInterrupt):
        command(2**14)
    networks, done = command(2**30), len(trained)
    assert trained.count(trained[0]) == 1 and max(map(len, trained)) < 10
    assert command(2**12) == networks and len(trained) == done


def test_a_full_gpu_is_named(gpu, monkeypatch):
    def full(*_):
        raise torch.OutOfMemoryError

    monkeypatch.setattr("relunet.training.layout.Buffers", full)
    with pytest.raises(MemoryError, match="cuda has too little free memory"):
        train(oracle.make_run((2, 3, 1)), device="cuda")
