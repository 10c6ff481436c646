"""Runs the steps on a GPU as CUDA graphs. A step is up to hundreds of small kernels, and a graph is one launch."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import cache
from threading import Lock

import torch

WARM_UP = 3
"""The calls before a capture, in which the libraries set themselves up."""

MOST_GRAPHS = 32
"""Each size of mini-batch needs graphs of its own. Past this number the steps are launched kernel by kernel."""

_lock = Lock()


@contextmanager
def alone_on(device: torch.device) -> Iterator[None]:
    """Gives one block the GPU: a process can capture only one graph at a time, and a block is sized to fill the GPU.

    The work goes to a stream of its own, since the default stream cannot be captured.
    """
    with _lock, torch.cuda.stream(_stream(device)):
        yield


@cache
def _stream(device: torch.device) -> torch.cuda.Stream:
    return torch.cuda.Stream(device)  # type: ignore[no-untyped-call]


class Replayed:
    """A function that is replayed as a graph once it has been called often enough with the same arguments.

    It must not wait for the device, copy to it or change anything on the host, and its results must go to tensors that
    outlive it. So the graphs can share their temporary memory.
    """

    def __init__(self, function: Callable[..., object], device: torch.device) -> None:
        self._function, self._stream, self._pool = function, _stream(device), torch.cuda.graph_pool_handle()
        self._calls: Counter[Hashable] = Counter()
        self._graphs: dict[Hashable, torch.cuda.CUDAGraph] = {}

    def __call__(self, *arguments: Hashable) -> None:
        self._calls[arguments] += 1
        if self._calls[arguments] == WARM_UP + 1 and len(self._graphs) < MOST_GRAPHS:
            graph = self._graphs[arguments] = torch.cuda.CUDAGraph()
            with torch.cuda.graph(graph, self._pool, self._stream, capture_error_mode="thread_local"):
                self._function(*arguments)
        if arguments in self._graphs:
            self._graphs[arguments].replay()
        else:
            self._function(*arguments)
