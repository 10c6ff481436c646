"""The provers work from the weights alone, and find faults that floats and random points miss."""

import random
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import relunet as rn
from oracles import dense, forward, nudged, point
from relucheck import prove
from relucheck.strategies import disguises

TINY = Fraction(1, 10**30)


def convolution(d, K):
    draw = random.Random(d * K).randint
    p = [[Fraction(k if i == 0 else draw(-50, 50), 7) for i in range(d)] for k in range(K)]
    y = [Fraction(draw(0, 9), 50) for _ in range(K)]
    statement = f"x in R^{d} => N(x) == max(y[k] - 2*norm1(x - p[k]) for k in 0..{K - 1})"

    def value(x):
        return max(y[k] - 2 * sum(abs(a - b) for a, b in zip(x, p[k], strict=True)) for k in range(K))

    return rn.maximum_convolution(p, y, 2), statement, {"p": p, "y": y}, value


def maximum(d):
    order = random.Random(d).sample(range(d), d)
    shuffle = rn.Network([rn.Layer.sparse((d, d), dict.fromkeys(enumerate(order), 1))])
    return rn.maximum(d) @ shuffle, f"x in R^{d} => N(x) == max(x)", {}, max


def norm(d):
    return rn.norm1(d), f"x in R^{d} => N(x) == norm1(x)", {}, lambda x: sum(map(abs, x))


FAMILIES = {"maximum": maximum(301), "norm": norm(300), "convolution": convolution(2, 33), "wide": convolution(40, 5)}


@pytest.mark.parametrize("family", FAMILIES)
@settings(max_examples=3)
@given(data=st.data())
def test_disguises_change_nothing(family, data):
    network, statement, values, _ = FAMILIES[family]
    assert prove(statement, {"N": data.draw(disguises(network)), **values})


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("seed", range(6))
def test_a_tiny_change_is_refuted(family, seed):
    network, statement, values, value = FAMILIES[family]
    draw = random.Random(seed)
    k = seed if seed < 2 else draw.randrange(network.depth)
    i, row = draw.choice([(i, row) for i, row in enumerate(dense(network)[k][0]) if row])
    mutant = nudged(network, k, i, draw.choice([*row, None]), draw.choice([TINY, -TINY]))
    result = prove(statement, {"N": mutant, **values}, timeout=None, work=6e7)
    if family in ("maximum", "norm") or result.verdict != "proved":
        assert result.verdict == "refuted"
        assert forward(mutant, point(result)) != [value(point(result))]
    else:  # The changed neuron is never active. Then a far larger change of the same kind is invisible too.
        x = [[Fraction(draw.randint(-900, 900), 70) for _ in range(network.inputs)] for _ in range(20)]
        assert all(forward(mutant, at) == [value(at)] for at in x)


@pytest.mark.parametrize("d", [1, 2, 200])
@pytest.mark.parametrize("shape", ["ridge", "point"])
def test_a_narrow_spike_is_refuted(d, shape):
    centre = [Fraction(i + 1, 3 * d + 1) for i in range(d)]
    distance = rn.norm1(d) @ rn.scale_and_shift(1, [-c for c in centre])
    if shape == "ridge":
        distance = rn.norm1(1) @ rn.affine([centre], ["-1/7"])
    spike = rn.Network([([[-1]], [TINY]), ([[1]], [0])]) @ distance
    network = rn.norm1(d) + spike
    result = prove(f"x in R^{d} => N(x) == norm1(x)", {"N": network}, timeout=None, work=6e7)
    assert result.verdict == "refuted"
    assert forward(network, point(result)) != [sum(map(abs, point(result)))]


def test_the_simplest_witness_is_shown():
    assert prove("x in R^5 => N(x) == abs(sum(x))", {"N": rn.norm1(5)}).witness["x"].count("0") == 3
    assert prove("x in [0,1] => N(x) - x^2 < 1/4", {"N": rn.squaring(0)}).witness == {"x": "1/2"}
