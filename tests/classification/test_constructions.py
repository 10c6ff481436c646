"""The networks on the dyadic grid, against plain evaluation in fractions and the known counts."""

import math
import random
from fractions import Fraction as Q
from itertools import product

import numpy as np
import pytest
import sympy

import relunet as rn
from oracles import forward
from relucheck.papers.classification.examples import random_network
from relunet import dyadic

SIDE = (0, 1)
LINE = dyadic.from_shifts([[[1], [0]], [["1/2", "1/4"]]], [[0, -1]])
CUT = [rn.Fragment([(0, Q(1, 3)), SIDE], 1, LINE), rn.Fragment([(Q(1, 3), 1), SIDE], 1, LINE)]


def sampled_error(network, g, per_axis):
    x = np.array(list(product(np.linspace(0, 1, per_axis), repeat=network.inputs)))
    return abs(network.evaluate(x)[:, 0] - g(*x.T)).max()


@pytest.mark.parametrize(
    ("m", "counts", "error"),
    [(1, (5, 41, 3), Q(1, 64)), (2, (6, 57, 5), Q(1, 256)), (3, (7, 73, 7), Q(1, 1024)), (4, (8, 89, 9), Q(1, 4096))],
)
def test_mult_has_the_known_counts_and_error(m, counts, error):
    N, grid = rn.mult(m), np.array(list(product(np.arange(2 ** (m + 2) + 1) / 2 ** (m + 2), repeat=2)))
    assert dyadic.counts(N) == counts
    assert abs(N.evaluate(grid)[:, 0] - grid.prod(axis=1)).max() == error  # These floats are exact.


@pytest.mark.parametrize(("r", "L", "s"), [(3, 15, 154), (4, 15, 219), (5, 23, 308)])
def test_products_have_the_known_counts_and_error(r, L, s):
    N = rn.mult_tree(r, 3)
    assert (N.hidden, N.nonzeros) == (L, pytest.approx(s, abs=2))
    assert 0 < sampled_error(N, lambda *x: np.prod(x, axis=0), 6) <= (r - 1) / 1024


def test_composition_and_parallelisation_of_500_random_pairs():
    for seed in range(500):
        draw = random.Random(seed)
        A, B, C = random_network(draw, 2, 2, 2), random_network(draw, 2, 1, 1), random_network(draw, 2, 1, 3)
        x = [Q(draw.randint(-20, 20), 7) for _ in range(2)]
        after, beside = dyadic.concatenate(B, A), dyadic.parallelize(A, C)
        assert forward(after, x) == forward(B, forward(A, x))
        assert forward(dyadic.parallelize(A, C, signed=True), x) == forward(A, x) + forward(C, x)
        assert forward(beside, y := [*map(abs, x)]) == forward(A, y) + forward(C, y)
        assert after in dyadic.NetworkClass(A.hidden + B.hidden + 1, 2 * A.nonzeros + 2 * B.nonzeros, 2)
        assert beside.nonzeros == A.nonzeros + C.nonzeros + 2 * abs(A.hidden - C.hidden)


def test_powers_of_two():
    N, C = dyadic.doubling(10), dyadic.power_of_two(10)
    assert (dyadic.counts(N), dyadic.counts(C)) == ((10, 40, 0), (11, 41, 0))
    assert (forward(N, [Q(3, 7)]), forward(N, [-1]), forward(C, [Q(3, 7)])) == ([Q(3072, 7)], [0], [1024])


@pytest.mark.parametrize(
    ("r", "K", "M", "L", "s", "error"),
    [(1, 1, 8, 28, 2711, 4.7e-4), (1, 1, 16, 28, 5095, 1.4e-4), (2, 2, 8, 48, 48138, 8.9e-4)],
)
def test_taylor_networks_have_the_known_counts_and_error(r, K, M, L, s, error):
    def g(*x):
        return 1 / (2 + sum(x))

    N = rn.taylor_network(g, r, 2, K, M=M, m=16)
    assert dyadic.counts(N) == (L, pytest.approx(s, rel=0.04), 33)  # The sparsity depends on where padding goes.
    assert sampled_error(N, g, 2049 if r == 1 else 17) == pytest.approx(error, rel=0.05)


@pytest.mark.parametrize("epsilon", [0.1, "1/1000", Q(1, 10**5)])
def test_a_holder_network_has_the_accuracy_asked_for(epsilon):
    N = rn.holder_network(lambda x: sympy.sin(2 * x) / 8, 1, 3, 2, epsilon)
    assert sampled_error(N, lambda x: np.sin(2 * x) / 8, 501) <= Q(epsilon)


@pytest.mark.parametrize(
    ("g", "r", "beta", "norm"),
    [(lambda x: 1 / (2 + x), 1, 2, 1), (sympy.sqrt, 1, 0.5, 2), (lambda x, y: 1 / (2 + x + y), 2, 2, 2)],
)
def test_the_suggested_radius_lies_a_little_above_the_norm(g, r, beta, norm):
    assert norm <= rn.holder_radius(g, r, beta) <= 1.25 * norm


def test_a_large_radius_costs_layers_and_not_width():
    N = rn.holder_network(lambda x: 1 / (1 + x * x), 1, 8, 10**6, 1e-3)
    assert dyadic.counts(N).s < 10**5
    assert all(abs(forward(N, [x])[0] - 1 / (1 + x * x)) <= Q(1, 1000) for x in (Q(1, 7), Q(5, 9)))


def test_a_composition_has_the_accuracy_asked_for():
    inner = [rn.Component(lambda x: x**2 / 5, [2], 2), rn.Component(lambda x: 1 / (2 + x), [0], 2)]
    N = rn.composition_network([inner, [rn.Component(lambda u, v: u / 2 - v / 4, [0, 1], 2)]], 3, 1, "1/100")
    assert sampled_error(N, lambda x, y, z: z**2 / 10 - 1 / (8 + 4 * x), 7) <= 0.01
    assert dyadic.counts(N).L == N.hidden


@pytest.mark.parametrize("g", [lambda x, y: x / 3 - y / 7, lambda x, y: sympy.pi * x - 0.1 * y - 5, lambda x, y: 1])
def test_an_affine_component_is_only_rounded(g):
    N = rn.composition_network([[rn.Component(g, [0, 1], 2)]], 2, 9, 1e-9)
    assert dyadic.counts(N).s < 60
    assert all(abs(forward(N, x)[0] - g(*x)) <= 1e-9 for x in product([0, Q(1, 3), 1], repeat=2))


def test_the_classifier_is_one_on_the_stated_set():
    N, ramps, wide = rn.classifier(CUT, 3), rn.ramp_classifier(CUT, 3), rn.ramp_classifier(CUT, 3, "1/8")
    grid = list(product([Q(i, 32) for i in range(33)], repeat=2))
    stated = [
        (x, y)
        for x, y in grid
        if (Q(1, 8) <= x <= Q(1, 4) or Q(3, 8) <= x <= Q(7, 8)) and Q(1, 8) <= y <= x / 2 + Q(1, 4)
    ]
    values, with_ramps, with_wide = (
        network.evaluate(np.array(grid, dtype=float))[:, 0] for network in (N, ramps, wide)
    )
    assert dyadic.counts(N)[:2] == (6, pytest.approx(84, abs=4))
    assert [point for point, value in zip(grid, values, strict=True) if value == 1] == stated
    assert (len(stated), (with_wide == 1).sum()) == (290, 319)
    assert (values == with_ramps).all()


def test_points_just_off_a_face_or_the_graph_are_outside():
    N, tiny = rn.classifier(CUT, 3), Q(1, 10**30)
    for x, y, dx, dy in [(Q(1, 8), Q(1, 8), -1, 0), (Q(1, 4), Q(1, 8), 0, -1), (Q(4, 7), Q(15, 28), 0, 1)]:
        assert forward(N, [x, y]) == [1] != forward(N, [x + dx * tiny, y + dy * tiny])


@pytest.mark.parametrize(
    ("network", "reason"),
    [
        (rn.affine([[1]], [1]), "bias"),
        (rn.affine([["1/3"]]), "1/3"),
        (rn.affine([[2]]), "entry 2"),
        (rn.affine([[1], [1]]), "2 outputs"),
        (rn.affine([["1/8"]]), "c = 3"),
        (dyadic.doubling(3), "L = 3"),
        (dyadic.doubling(2), "s = 8"),
    ],
)
def test_a_class_says_why_a_network_is_not_in_it(network, reason):
    assert network not in dyadic.NetworkClass(2, 7, 2)
    assert reason in dyadic.NetworkClass(2, 7, 2).objection(network)


def test_shifts_come_back():
    N = random_network(random.Random(1), 2, 1, 3)
    assert N.hidden and dyadic.from_shifts(*dyadic.to_shifts(N)) == N


def taylor(g=lambda x: x / 2, r=1, beta=2, K=1, M=2, m=4):
    return rn.taylor_network(g, r, beta, K, M=M, m=m)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: rn.mult(0), "m"),
        (lambda: rn.mult(2.5), "m"),
        (lambda: rn.mult(10**9), "at most 1000"),
        (lambda: rn.mult_tree(10**9, 4), "more than"),
        (lambda: rn.hats(40, 8, 4), "more than"),
        (lambda: rn.monomials(2, 0, 4), "positive"),
        (lambda: rn.monomials(30, 30, 4), "more than"),
        (lambda: rn.monomial_powers(1, 10**9), "more than"),
        (lambda: taylor(M=3), "power of two"),
        (lambda: taylor(K=0), "K must be positive"),
        (lambda: taylor(K=10**9999), "at most"),
        (lambda: taylor(g=math.exp), "sympy"),
        (lambda: taylor(g=np.exp), "sympy"),
        (lambda: taylor(g="x/2"), "sympy"),
        (lambda: taylor(r=2), "2 sympy symbol"),
        (lambda: taylor(g=lambda x: [x, x]), "sympy|one expression"),
        (lambda: taylor(g=lambda x: x * sympy.Symbol("a")), "arguments alone"),
        (lambda: taylor(g=lambda x: 1 / x), r"no real value at \(0\)"),
        (lambda: taylor(g=sympy.log), r"no real value at \(0\)"),
        (lambda: taylor(g=sympy.sqrt), r"no real value at \(0\)"),
        (lambda: taylor(g=lambda x: sympy.sqrt(x - 2)), "no real value"),
        (lambda: taylor(g=lambda x: 100 * x), "Hölder ball"),
        (lambda: taylor(g=lambda x: sympy.sin(9 * x) / 9, M=16), "Hölder ball"),
        (lambda: rn.holder_network(lambda x: x / 2, 1, 2, 1, 0), "epsilon must be positive"),
        (lambda: rn.holder_network(lambda x: x / 2, 1, "1/10", 1, "1/1000"), "more than"),
        (lambda: rn.holder_network(lambda x: x / 2, 1, 2, 1, float("nan")), "nan"),
        (lambda: rn.composition_network([], 1, 1, "1/4"), "at least one stage"),
        (lambda: rn.composition_network([[rn.Component(lambda x: x, [1], 2)]], 1, 1, "1/4"), "below 1"),
        (lambda: rn.classifier([], 3), "at least one"),
        (lambda: rn.classifier(CUT, 2), "longer than"),
        (lambda: rn.classifier([CUT[0], CUT[0]], 3), "overlap"),
        (lambda: rn.classifier([CUT[0]._replace(axis=2)], 3), "axis"),
        (lambda: rn.classifier([CUT[0]._replace(box=[SIDE] * 3)], 3), "maps 2 numbers"),
        (lambda: rn.classifier([CUT[0]._replace(boundary=lambda x: x)], 3), "Network"),
        (lambda: rn.classifier([CUT[0]._replace(box=SIDE)], 3), "pair"),
        (lambda: rn.classifier(CUT[0], 3), "list"),
        (lambda: rn.classifier(CUT, 10**9), "at most"),
        (lambda: rn.ramp_classifier(CUT, 3, 0), "positive"),
        (lambda: rn.polyline_classifier(["1/2"]), "segments"),
        (lambda: dyadic.doubling(10**9), "at most"),
        (lambda: dyadic.concatenate(rn.mult(1), rn.mult(1)), "cannot follow"),
        (lambda: dyadic.parallelize(rn.mult(1), LINE), "common input"),
        (lambda: dyadic.from_shifts([[[1]]], [[0]]), "one matrix more"),
        (lambda: dyadic.NetworkClass(1, -1, 0), "s"),
    ],
)
def test_bad_arguments_get_a_message(build, message):
    with pytest.raises(rn.NetworkError, match=message):
        build()
