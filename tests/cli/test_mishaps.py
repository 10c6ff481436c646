"""A full disk, Ctrl-C and a killed parent: a clear end, and nothing lost or left behind."""

import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import relunet as rn

RELUCHECK = [sys.executable, "-B", "-m", "relucheck"]
PAPER = "from relucheck import Paper\npaper = Paper('p')\n"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        ["init"],
        ["run", "p.py", "--baseline", "baseline.json", "--update-baseline"],
        ["prove", "x in R^64 => N(x) == max(x)", "--net", "n.json", "--certificate", "c.json"],
        ["convert", "n.json", "m.json", "--force"],
    ],
    ids=lambda command: command[0],
)
def test_a_full_disk_leaves_the_files_as_they_were(cli, tmp_path, command):
    rn.save(rn.maximum(8), "m.json")
    rn.save(rn.maximum(64), "n.json")
    Path("p.py").write_text(PAPER + "paper.claim('a', '1 < 2')")
    if command[0] == "run":
        assert cli(*command).exit_code == 0
        Path("p.py").write_text(PAPER + "paper.claim('a', '1 < 3')")
    before = contents(tmp_path)
    done = subprocess.run(
        [*RELUCHECK, *command],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)),
    )
    assert done.returncode == 2 and ": File too large" in done.stderr and "Traceback" not in done.stderr
    assert contents(tmp_path) == before


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_standard_output_is_an_error_and_not_a_refutation():
    with open("/dev/full", "w") as full:
        done = subprocess.run([*RELUCHECK, "prove", "1 < 2", "--json"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "error: No space left on device\n")


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_the_workers_end_with_the_command(tmp_path, stop, status):
    claim = "paper.claim('a', 'n > 0', compute=lambda: (open('began', 'w'), __import__('time').sleep(300)))"
    (tmp_path / "p.py").write_text(PAPER + claim)
    command = subprocess.Popen(
        [*RELUCHECK, "run", "p.py"], cwd=tmp_path, stderr=subprocess.PIPE, start_new_session=True
    )
    while not (tmp_path / "began").exists():
        assert command.poll() is None
        time.sleep(0.05)
    (os.killpg if stop == signal.SIGINT else os.kill)(command.pid, stop)
    errors = command.communicate(timeout=60)[1]  # The pipe stays open for as long as any worker lives.
    assert command.returncode == status and b"Traceback" not in errors
