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
        end = time.monotonic() + float(os.environ.get("RELUCHECK_FUZZ", 0))
        for k in takewhile(lambda k: k < n or time.monotonic() < end, count()):
            yield random.Random(f"{os.environ.get('RELUCHECK_SEED', 0)}/{k}")
        print(f"{k + 1:,} inputs")

    return generators
