"""Asking Z3. It runs in a child process that is killed on a timeout or on Ctrl-C, since nlsat can ignore its limits."""

import atexit
import json
import os
import queue
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from relucheck.base import budget


class _Worker:
    def __init__(self) -> None:
        command, pipe = [sys.executable, "-P", str(Path(__file__).with_name("worker.py"))], subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True)
        assert self.process.stdin and self.process.stdout
        self.queries, self.lines, self.owner = self.process.stdin, self.process.stdout, os.getpid()
        self.answers: queue.Queue[str | None] = queue.Queue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        with self.lines:
            for line in self.lines:
                self.answers.put(json.loads(line) if line.endswith("\n") else None)
        self.answers.put(None)

    def ask(self, script: str, seconds: float) -> str | None:
        with suppress(OSError):  # If the worker has died, its listener says so.
            print(json.dumps([script, seconds]), file=self.queries, flush=True)
        while True:
            budget.spend()
            with suppress(queue.Empty):
                return self.answers.get(timeout=0.02)

    def stop(self) -> None:
        if self.owner == os.getpid():
            self.process.kill()
            self.process.wait()
            with suppress(OSError):
                self.queries.close()


_IDLE: list[_Worker] = []


def ask(script: str, seconds: float) -> str:
    """What Z3 prints for a script that the kernel wrote. It is empty if Z3 fails, or takes more CPU seconds."""
    worker = answer = None
    with suppress(IndexError):
        worker = _IDLE.pop()
    if worker is None or worker.owner != os.getpid() or worker.process.poll() is not None:
        worker = _Worker()
    try:
        answer = worker.ask(script, seconds)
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
