"""Asking Z3. It runs in a child process, which is killed on a timeout or on Ctrl-C, since nlsat can ignore its limits."""

import atexit
import json
import os
import queue
import subprocess
import sys
import threading
import time
from pathlib import Path

from relucheck import budget

PATIENCE = 10.0
"""The seconds after which a query that has ignored its resource limit counts as undecided."""


class _Worker:
    def __init__(self) -> None:
        command = [sys.executable, "-P", str(Path(__file__).with_name("worker.py"))]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.answers: queue.Queue[str | None] = queue.Queue()
        self.owner = os.getpid()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        with self.process.stdout or open(os.devnull) as lines:
            for line in lines:
                self.answers.put(line)
        self.answers.put(None)

    def ask(self, script: str, patience: float) -> str | None:
        assert self.process.stdin
        self.process.stdin.write(json.dumps(script) + "\n")
        self.process.stdin.flush()
        end = time.monotonic() + patience
        while time.monotonic() < end:
            budget.spend()
            try:
                line = self.answers.get(timeout=0.02)
            except queue.Empty:
                continue
            return line and str(json.loads(line))
        return None

    def stop(self) -> None:
        if self.owner == os.getpid():
            self.process.kill()
            self.process.wait()
            try:
                assert self.process.stdin
                self.process.stdin.close()
            except OSError:
                pass  # What was not yet sent is of no use now.


_IDLE: list[_Worker] = []


def ask(script: str, patience: float = PATIENCE) -> str:
    """What Z3 prints for an SMT-LIB script that the kernel wrote. It is empty if Z3 gave no answer."""
    try:
        worker: _Worker | None = _IDLE.pop()
    except IndexError:
        worker = None
    if worker is None or worker.owner != os.getpid() or worker.process.poll() is not None:
        worker = _Worker()
    answer = None
    try:
        answer = worker.ask(script, patience)
    except OSError:
        pass  # The worker has died.
    finally:
        if answer is None:
            worker.stop()
        else:
            _IDLE.append(worker)
    return answer or ""


@atexit.register
def stop() -> None:
    """End the idle workers. Their CPU time then counts towards this process's children."""
    while _IDLE:
        _IDLE.pop().stop()
