"""Asking Z3. It runs in a child process that is killed on a timeout or on Ctrl-C, since nlsat can ignore its limits."""

import atexit
import json
import os
import sys
import threading
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen

from relucheck.base import budget

_COMMAND = [sys.executable, "-P", str(Path(__file__).with_name("worker.py"))]
_IDLE: defaultdict[int, list[Popen[str]]] = defaultdict(list)
"""The workers that wait for a query, by the process that started them. A thread owns a worker that it has taken out."""


def ask(script: str, seconds: float) -> str:
    """What Z3 prints for a script. It is empty if Z3 fails, or takes more CPU seconds."""
    worker, line = _idle() or Popen(_COMMAND, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, text=True), ""
    assert worker.stdin and worker.stdout
    alarm = threading.Timer(min(budget.seconds_left(), threading.TIMEOUT_MAX), worker.kill)
    try:
        alarm.start()
        with suppress(OSError):  # The worker has died.
            print(json.dumps([script, seconds]), file=worker.stdin, flush=True)
            line = worker.stdout.readline()
    finally:
        alarm.cancel()
        if line.endswith("\n") and budget.seconds_left() > 0:
            _IDLE[os.getpid()].append(worker)
        else:
            _end(worker)
    budget.spend()
    return str(json.loads(line)) if line.endswith("\n") else ""


def _idle() -> Popen[str] | None:
    with suppress(IndexError):
        while (worker := _IDLE[os.getpid()].pop()).poll() is not None:
            _end(worker)
        return worker
    return None


def _end(worker: Popen[str]) -> None:
    with suppress(OSError), worker:
        worker.kill()


@atexit.register
def stop() -> None:
    """End the idle workers. Their CPU time then counts towards this process's children."""
    while worker := _idle():
        _end(worker)
