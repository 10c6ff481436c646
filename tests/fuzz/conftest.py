"""Seeded fuzzing. RELUCHECK_FUZZ=600 runs each fuzzer for that many seconds, and RELUCHECK_SEED picks other inputs."""

import os
import random
import time
from itertools import count, takewhile

import pytest


@pytest.fixture
def draws():
    """`draws(n)` gives n random generators, each with its own seed."""

    def generators(n):
        end, seconds = time.monotonic() + float(os.environ.get("RELUCHECK_FUZZ", 0)), {}
        for k in takewhile(lambda k: k < n or time.monotonic() < end, count()):
            seed, start = f"{os.environ.get('RELUCHECK_SEED', 0)}/{k}", time.process_time()
            yield random.Random(seed)
            seconds[seed] = time.process_time() - start
        slowest = max(seconds, key=seconds.get)
        print(f"{len(seconds):,} inputs; the slowest, with seed {slowest}, took {seconds[slowest]:.1f} s")

    return generators
