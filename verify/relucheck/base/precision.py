"""Arb's working precision. It is one setting for the whole process, so threads take turns with it."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from flint import ctx

from relucheck.base import budget

STANDARD = 128

_TURN = threading.RLock()


@contextmanager
def precision(bits: int = STANDARD) -> Iterator[None]:
    """Compute with so many bits. The wait for another thread's turn does not count against a time limit."""
    if not _TURN.acquire(blocking=False):
        start = time.monotonic()
        _TURN.acquire()
        budget.extend(time.monotonic() - start)
    before, ctx.prec = ctx.prec, bits
    try:
        yield
    finally:
        ctx.prec = before
        _TURN.release()
