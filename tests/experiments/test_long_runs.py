"""Real processes: interrupted, killed, short of memory, and spread over a cluster on the loopback interface."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

from relucheck import InputError
from relucheck.experiments import cluster, train
from relunet import training

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses signals and memory figures as Linux has them")

TEXT = """
target = "abs(x[0] - x[1])"
lipschitz = 1
architecture = [2, 8, 1]
c = 2
restarts = 6000
steps = 100
samples = 256
batch = 128
select_every = 10
repetitions = 2
[sweep]
restarts = [100, 6000]
"""


@contextmanager
def started(*arguments):
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    command = [sys.executable, "-m", *map(str, arguments)]
    process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def wait_until(condition, process):
    deadline = time.monotonic() + 120
    while not condition():
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.01)


def essence(results):
    return results.networks, [run.model_dump(exclude={"network"}) for s in results.summaries for run in s.runs]


@pytest.fixture(scope="module")
def experiment(tmp_path_factory):
    path = tmp_path_factory.mktemp("experiment") / "e.toml"
    path.write_text(TEXT)
    return path


@pytest.fixture(scope="module")
def undisturbed(experiment):
    return essence(train(experiment, device="cpu", workers=2))


def test_a_run_resumes_after_ctrl_c_and_after_kill(experiment, undisturbed, tmp_path, monkeypatch):
    log = tmp_path / "progress.sqlite-wal"
    for how, status in [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)]:
        with started("relucheck", "train", experiment, "--out", tmp_path, "--device", "cpu") as process:
            wait_until(lambda: log.exists() and log.stat().st_size > 60_000, process)
            process.send_signal(how)
            assert process.wait(60) == status
        assert not (tmp_path / "results.json").exists()

    trained = []

    def counted(run, block, *where):
        trained.extend(block)
        return training.train_block(run, block, *where)

    monkeypatch.setattr(training.workers, "train_block", counted)
    assert essence(train(experiment, out=tmp_path, device="cpu")) == undisturbed
    assert 0 < len(trained) < 10_000
    trained.clear()
    assert essence(train(experiment, out=tmp_path, device="cpu")) == undisturbed and not trained


def test_a_million_restarts_fit_in_a_gigabyte(tmp_path):
    (tmp_path / "e.toml").write_text(
        'target = "x"\nlipschitz = 1\narchitecture = [1, 16, 1]\nc = 2\nrestarts = 1e6\nsteps = 1\nsamples = 128'
    )
    # A child's ru_maxrss starts at its parent's size, so the child reads its own peak.
    code = "import relucheck.experiments as e; e.train('e.toml', out='out', device='cpu', workers=4)\n"
    code += "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    peak = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, check=True).stdout
    assert int(peak) * 1024 < 10**9
    assert 0.3 < json.loads((tmp_path / "out/results.json").read_text())["dead_share"] < 0.9


def test_a_cluster_that_loses_a_worker_gives_the_same_result(experiment, undisturbed, tmp_path):
    distributed = pytest.importorskip("distributed")
    file = tmp_path / "scheduler.json"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", file]
    worker = ["dask", "worker", *local, "--no-nanny", "--nthreads", 1, "--local-directory", tmp_path]
    with (
        started("dask", "scheduler", *local, "--port", 0) as scheduler,
        started(*worker) as victim,
        started(*worker) as survivor,
    ):
        wait_until(lambda: file.exists() and file.read_text().endswith("}"), scheduler)
        address = json.loads(file.read_text())["address"]
        assert address.startswith("tcp://127.0.0.1:")
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)

            def kill_midway(phase, done, total):
                if phase == "training" and done and victim.poll() is None and all(client.processing().values()):
                    victim.kill()
                    victim.wait()

            results = train(experiment, device="cpu", scheduler=address, progress=kill_midway)
        assert (victim.poll(), survivor.poll()) == (-signal.SIGKILL, None)
    assert essence(results) == undisturbed


def test_a_lost_scheduler_is_named(experiment, tmp_path):
    pytest.importorskip("distributed")
    file = tmp_path / "scheduler.json"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", file]
    worker = ["dask", "worker", *local, "--no-nanny", "--nthreads", 1, "--local-directory", tmp_path]
    with started("dask", "scheduler", *local, "--port", 0) as scheduler, started(*worker):
        wait_until(lambda: file.exists() and file.read_text().endswith("}"), scheduler)
        address = json.loads(file.read_text())["address"]

        def kill_midway(phase, done, total):
            if phase == "training" and done:
                scheduler.kill()

        with pytest.raises(InputError, match="lost the dask scheduler at tcp://127"):
            train(experiment, device="cpu", scheduler=address, progress=kill_midway)


def test_a_scheduler_that_does_not_answer_is_named(experiment, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="cannot reach a dask scheduler at tcp://127"):
            train(experiment, scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}")
