"""Time limits hold, also while Z3 is running, and no worker process is left behind."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from relucheck import prove
from relucheck.base import budget
from relucheck.kernel.rules.scalar import solver

ENDLESS = "(declare-const x Int)(declare-const y Int)(declare-const z Int)" + (
    "(assert (= (+ (* x x x) (* y y y) (* z z z)) 114))(check-sat)"
)
"""No solution is known, and none is ruled out."""

pytestmark = pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="reads the process table of Linux")


def children(pid):
    found = []
    for status in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, parent = status.read_text().rpartition(")")[2].split()[:2]
        except OSError:
            continue
        found += [int(status.parent.name)] * (int(parent) == pid and state != "Z")
    return found


def running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def eventually(condition):
    deadline = time.monotonic() + 20
    while not (result := condition()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return result


def test_an_open_problem_ends_as_unknown_at_the_limit():
    start = time.monotonic()
    result = prove("x int; y int; z int => x^3 + y^3 + z^3 != 114", timeout=1)
    assert result.verdict == "unknown" and "--timeout" in result.detail
    assert time.monotonic() - start < 10


def test_z3_is_stopped_at_the_deadline():
    solver.stop()
    before, start = children(os.getpid()), time.monotonic()
    with budget.limit(seconds=0.8) as limit:
        solver.ask(ENDLESS, 600)
    assert limit.exhausted and time.monotonic() - start < 10
    assert set(children(os.getpid())) <= set(before)
    assert solver.ask("(assert false)(check-sat)", 60).strip() == "unsat"


def test_z3_is_stopped_after_its_own_seconds():
    assert solver.ask(ENDLESS, 0.3) == ""


def test_each_thread_gets_its_own_answers():
    def echoed(k):
        return solver.ask(f'(echo "{k}")', 60).strip()

    solver.stop()
    before = children(os.getpid())
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(echoed, range(30))) == list(map(str, range(30)))
    solver.stop()
    assert set(children(os.getpid())) <= set(before)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_the_worker_ends_with_its_parent(how):
    code = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from relucheck.kernel.rules.scalar import solver\n"
        f"solver.ask('(check-sat)', 60); print(flush=True); solver.ask({ENDLESS!r}, 60)"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        parent.stdout.readline()
        (worker,) = children(parent.pid)
        time.sleep(0.2)
        parent.send_signal(how)
    assert eventually(lambda: not running(worker))


def test_terms_that_share_their_parts_are_not_unfolded():
    definitions = "; ".join(f"t{k + 1} := abs(t{k} - 1/3) + max(t{k}, y)/7" for k in range(30))
    assert prove(f"t0 real; y real; {definitions} => t30 <= t29^2 + sin(y)", timeout=None, work=1e6).verdict != "proved"
    assert prove(f"t0 real; y > 0; {definitions} => 0 < t30 + sin(y)^2", timeout=None, work=1e7)
