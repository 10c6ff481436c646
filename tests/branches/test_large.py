"""Large sparse networks: faults far below the precision of floats, and limits on work and memory."""

import tracemalloc
from fractions import Fraction

import pytest

import relunet as rn
from oracles import forward, nudged, point
from relucheck import prove

TINY = Fraction(1, 10**30)


@pytest.mark.parametrize("entry", [(0, 0, 0), (2, 11, 40), (3, 7, None), (5, 2, 31), (9, 0, 1)])
def test_a_tiny_fault_is_refuted(entry):
    network = nudged(rn.maximum(512), *entry, TINY)
    x = point(prove("x in R^512 => N(x) == max(x)", {"N": network}, timeout=None, work=5e6))
    assert forward(network, x) != [max(x)]


def test_a_harmless_change_keeps_the_limits():
    network = nudged(rn.maximum(512), 7, 5, 10, TINY)
    tracemalloc.start()
    try:
        result = prove("x in R^512 => N(x) == max(x)", {"N": network}, timeout=None, work=5e5)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert result.verdict in ("proved", "unknown") and peak < 10**8
