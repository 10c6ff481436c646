"""Keeps torch's settings for lower precision out of a computation, and gives them back afterwards."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock
from typing import Any

import torch

_lock, _users = Lock(), 0
_lowered: list[tuple[Any, str]] = []


@contextmanager
def full_precision(device_type: str) -> Iterator[None]:
    """No autocast, and float32 products in float32.

    The second setting belongs to the whole process, so it is restored when the last thread leaves.
    """
    global _users
    with _lock:
        _users += 1
        for backend in (torch.backends.mkldnn.matmul, torch.backends.cuda.matmul):  # type: ignore[attr-defined]
            if backend.fp32_precision not in ("ieee", "none"):
                _lowered.append((backend, backend.fp32_precision))
                backend.fp32_precision = "ieee"
    try:
        with torch.autocast(device_type, enabled=False):
            yield
    finally:
        with _lock:
            _users -= 1
            while _lowered and not _users:
                backend, precision = _lowered.pop()
                backend.fp32_precision = "none"  # It may only have inherited its value.
                if backend.fp32_precision != precision:
                    backend.fp32_precision = precision
