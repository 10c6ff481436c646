"""Risk minimisation, level sets, the enumeration and the lower bounds, against brute force and known values."""

import math
from fractions import Fraction as Q
from itertools import pairwise, product

import numpy as np
import pytest

import relunet as rn
from oracles import forward
from relucheck import Formula, InputError, bounds
from relucheck.classification import (
    Distribution,
    Hypercube,
    Polylines,
    RateStudy,
    boundary_of_smoothness,
    class_sets,
    distances,
    errors_of,
    level_set,
    minimiser_law,
)
from relucheck.papers.classification.section2_rates import STUDIES
from relunet import dyadic

FLAT = Distribution(2, Formula("1/2"))


def errors_below(heights, points, labels):
    K, wrong = len(heights) - 1, 0
    for (x, y), label in zip(points, labels, strict=True):
        i = min(int(x * K), K - 1)
        wrong += (y <= heights[i] + (heights[i + 1] - heights[i]) * (x * K - i)) != label
    return wrong


@pytest.mark.parametrize(("K", "l", "S"), [(1, 4, 8), (2, 3, 0), (2, 4, 3), (3, 3, 1), (3, 3, 9), (4, 2, 2)])
@pytest.mark.parametrize("grid", [8, 2**32], ids=["with ties", "generic"])
def test_the_minimiser_equals_brute_force(K, l, S, grid):
    levels = [Q(g, 2**l) for g in range(2**l // 4, 3 * 2**l // 4 + 1)]
    lines = [g for g in product(levels, repeat=K + 1) if all(abs(a - b) * 2**l <= S for a, b in pairwise(g))]
    assert list(Polylines(K, l, S)) == lines
    for seed in range(4):
        draw = np.random.default_rng(seed)
        points, labels = draw.integers(0, grid + 1, (14, 2)) / grid, draw.random(14) < 0.5
        exactly, found = [[*map(Q, point)] for point in points], Polylines(K, l, S).minimise(points, labels)
        assert found.errors == min(errors_below(g, exactly, labels) for g in lines)
        assert found.errors == errors_below(found.heights, exactly, labels) == errors_of(found.network, points, labels)
        assert found.heights in lines and found.network in Polylines(K, l, S).network_class


@pytest.mark.parametrize(("K", "l", "S"), [(1, 10, 512), (3, 10, 0), (4, 10, 37), (3, 12, 21), (2, 14, 5)])
@pytest.mark.parametrize("noise", [0, 0.2, 0.5])
@pytest.mark.parametrize("grid", [16, 2**20], ids=["with ties", "generic"])
def test_ruling_out_heights_loses_no_minimiser(K, l, S, noise, grid):
    """The classes are fine enough for that to happen. The oracle prices every segment, point by point."""
    draw, heights = np.random.default_rng(S), np.arange(2**l // 4, 3 * 2**l // 4 + 1)
    points = draw.integers(0, grid + 1, (80, 2))
    labels = (points[:, 1] < grid / 4 + points[:, 0] / 3) != (draw.random(80) < noise)
    fewest, cells = np.zeros(len(heights)), np.minimum(points[:, 0] * K // grid, K - 1)
    for i in range(K):
        (x, y), earlier, fewest = points[cells == i].T, fewest, np.full(len(heights), np.inf)
        for step in range(-S, S + 1):
            start = np.arange(max(-step, 0), len(heights) - max(step, 0))
            wrong = (y * 2**l <= heights[start, None] * grid + step * (x * K - i * grid)) != labels[cells == i]
            fewest[start + step] = np.minimum(fewest[start + step], earlier[start] + wrong.sum(axis=1))
    found = Polylines(K, l, S).minimise(points / grid, labels)
    exactly = [[Q(int(x), grid), Q(int(y), grid)] for x, y in points]
    assert found.errors == fewest.min() == errors_below(found.heights, exactly, labels)
    assert all(abs(a - b) * 2**l <= S for a, b in pairwise(found.heights))


def test_an_empty_sample_has_a_minimiser():
    assert Polylines(2, 10, 3).minimise(np.empty((0, 2)), []).errors == 0


def test_the_studies_use_the_known_classes_and_exponents():
    assert [(study.polylines(2**10).K, study.polylines(2**18).K) for study in STUDIES] == [
        *((26, 624), (11, 103), (7, 45), (6, 33), (4, 10), (3, 6))
    ]
    assert [round(study.exponents["d_f"], 3) for study in STUDIES] == [0.429, 0.6, 0.667, 0.462, 0.545, 0.571]
    assert [round(study.exponents["earlier"], 3) for study in STUDIES] == [0.429, 0.6, 0.667, 0.353, 0.462, 0.5]


@pytest.mark.parametrize(("K", "beta"), list(product([1, 3, 16, 103], [0.75, 1.5, 2])))
def test_the_grid_follows_the_smoothness(K, beta):
    l = max(3, math.ceil(math.log2(4 * K**beta)))
    assert Polylines.for_smoothness(K, Q(beta)) == Polylines(K, l, math.ceil(2**l * min(1 / 2, 2 / K ** min(1, beta))))


def test_a_study_finds_its_rate_on_other_seeds_and_a_frozen_class_does_not():
    study = RateStudy(1, 2, 0.7, "0.6", sizes=(2**10, 2**13, 2**16), repetitions=30, seed=1000)
    assert (study.evidence().verdict, study.control().verdict) == ("consistent", "rejected")


def test_the_law_of_the_minimiser_equals_a_sum_over_all_samples():
    cuts, n = [Q(1, 4), Q(1, 2), Q(5, 8)], 4
    # The mass of each strip with the label 1 is the integral of f, which is 1/2 + 2 (1/2 - x) between the cuts.
    cells = {(Q(3, 8), 1): Q(3, 16), (Q(3, 8), 0): Q(1, 16), (Q(9, 16), 1): Q(3, 64), (Q(9, 16), 0): Q(5, 64)}
    cells[Q(0), 1] = 1 - sum(cells.values())
    excess, law = [Q(1, 8), Q(0), Q(1, 32)], [Q(0)] * 3
    for sample in product(cells, repeat=n):
        chosen = min(range(3), key=lambda k: (sum((x <= cuts[k]) != y for x, y in sample), -excess[k]))
        law[chosen] += math.prod(map(cells.get, sample))
    assert minimiser_law(FLAT, cuts, n) == list(zip(excess, law, strict=True))


@pytest.mark.parametrize("kappa", [1, "3/2", 2])
def test_each_label_is_drawn_against_its_margin(kappa):
    law = Distribution(kappa, boundary_of_smoothness("0.75"), "0.6")
    uniform = (np.random.PCG64(3).random_raw((5000, 3)) >> 32) / 2**32
    assert (law.sample(5000, 3)[1] == (2 * uniform[:, 2] - 1 < law.margin(uniform[:, :2]))).all()


def test_samples_follow_the_distribution():
    points, labels = FLAT.sample(200_000, 1)
    for low, high, f in [(0, 1 / 4, 1), (1 / 4, 1 / 2, 3 / 4), (1 / 2, 3 / 4, 1 / 4), (3 / 4, 1, 0)]:
        assert labels[(low < points[:, 1]) & (points[:, 1] < high)].mean() == pytest.approx(f, abs=0.01)


def test_distances_of_a_box_are_exact():
    """The set is [1/8, 7/8] x [1/8, 5/8], and the Bayes set is the lower half of the square."""
    N = rn.classifier([rn.Fragment([(0, 1), (0, 1)], 1, dyadic.from_shifts([[[0]], [["5/8"]]], [[-1]]))], 3)
    d_f, d_delta = distances(N, FLAT)
    assert d_f.low == d_f.high == Q(1, 4) * Q(3, 8) + Q(3, 4) * (Q(1, 8) + Q(1, 32))
    assert d_delta.low == d_delta.high == Q(1, 4) * Q(1, 2) + Q(3, 4) * Q(1, 4)
    assert all(forward(N, [Q(str(x)), Q(str(y))]) == [1] for piece in level_set(N) for x, y in piece)


@pytest.mark.parametrize("kappa", [1, "3/2", 3])
def test_distances_from_a_curved_boundary_are_enclosed(kappa):
    law, heights = Distribution(kappa, boundary_of_smoothness(2), "0.6"), [Q(1, 4), Q(5, 8), Q(3, 8), Q(1, 2)]
    x = np.array(list(product((np.arange(500) + 0.5) / 500, repeat=2)))
    wrong = (x[:, 1] <= np.interp(x[:, 0], np.linspace(0, 1, 4), [*map(float, heights)])) != (law.margin(x) >= 0)
    enclosures = distances(rn.polyline_classifier(heights), law, bits=8)
    for enclosure, midpoints, counted in zip(
        enclosures, law.polyline_distances(heights), (wrong * abs(law.margin(x)), wrong), strict=True
    ):
        assert enclosure.low <= midpoints <= enclosure.high <= 1.05 * enclosure.low
        assert midpoints == pytest.approx(counted.mean(), rel=0.01)


def test_a_set_without_area_is_found():
    assert level_set(rn.affine([["1/2", "1/2"]])) == [((1, 1),)]
    assert level_set(rn.affine([["1/4", "1/2"]])) == []


def test_the_enumeration_lists_the_sets_themselves():
    found = {tuple((Q(str(a)), Q(str(b))) for a, b in each) for each in class_sets(dyadic.NetworkClass(1, 3, 0))}
    assert found == {(), ((0, 0),), ((1, 1),), ((0, 1),)}


@pytest.mark.parametrize(("kappa", "known"), [(1, 0.0404235), (2, 4.17417e-4), (3, 1.00136e-5)])
def test_hellinger_distances(kappa, known):
    family = Hypercube(kappa, 2, 32)
    assert family.n * family.hellinger == pytest.approx(known, rel=1e-5)
    assert family.volume / family.height == pytest.approx(0.603450, abs=1e-6)


def test_hellinger_distance_of_a_composition():
    assert 32**4 * Hypercube(2, 2, 32, alpha=1 / 2).hellinger == pytest.approx(4.20506e-3, rel=1e-5)


@pytest.mark.parametrize(("beta", "naive", "slope"), [(1, False, -4), (2, False, -7), (1, True, -3), (2, True, -5)])
def test_hellinger_slopes(beta, naive, slope):
    first, last = (Hypercube(2, beta, K, naive=naive).hellinger for K in (4, 32))
    assert math.log(last / first, 8) == pytest.approx(slope, abs=0.02)


@pytest.mark.parametrize("naive", [False, True])
def test_the_quadrature_is_about_the_family_itself(naive):
    family, x = Hypercube(2, 1, 2, A=1, naive=naive), np.array(list(product((np.arange(300) + 0.5) / 300, repeat=2)))
    f, g = ((1 + family.margin(bits, x)) / 2 for bits in ([1, 1], [0, 1]))
    squares = (np.sqrt(f) - np.sqrt(g)) ** 2 + (np.sqrt(1 - f) - np.sqrt(1 - g)) ** 2
    assert squares.mean() == pytest.approx(family.hellinger, rel=0.01)


@pytest.mark.parametrize(
    ("id", "values", "known"),
    [
        ("lemma-3.3", {"d": 1, "L": 1, "s": 2, "c": 0}, 1936),
        ("thm-3.5", {"n": 10**7, "kappa": 2, "rho": "1/2"}, math.log(1e7) ** 8 / 1e4),
        ("cor-3.7/second", {"n": 10**8, "kappa": 2, "d": 3, "beta": 2}, math.log(1e8) ** 2 / 100),
        ("cor-3.10", {"n": 10**10, "kappa": 1, "t": (4, 1), "beta": (2, "1/2"), "p": 2}, math.log(1e10) / 1e4),
        ("thm-4.1", {"n": 10**8, "kappa": 2, "d": 3, "beta": 2}, 1e-4),
        ("thm-4.2/second", {"n": 10**10, "kappa": 1, "t": (4, 1), "beta": (2, "1/2")}, 1e-2),
    ],
)
def test_bounds_and_rates(id, values, known):
    assert float(bounds.evaluate(f"classification/{id}", values).total) == pytest.approx(known)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Polylines(2, 3, 1).minimise([[0, 2]], [1]), "unit square"),
        (lambda: Polylines(2, 3, 1).minimise([[0, math.nan]], [1]), "unit square"),
        (lambda: Polylines(2, 3, 1).minimise([[0, 1]], [-1]), "0 or 1"),
        (lambda: Polylines(2, 3, 1).minimise([[0, 1, 1]], [1]), "shape"),
        (lambda: Polylines(10**6, 20, 1), "at most"),
        (lambda: Polylines.for_smoothness(4, 3), "smoothness"),
        (lambda: Distribution("1/2", Formula("1/2")), "kappa >= 1"),
        (lambda: Distribution(1, "1/2"), "Formula"),
        (lambda: Distribution(1, Formula("x")).sample(50, 0), "leaves"),
        (lambda: distances(rn.polyline_classifier([0, 1]), Distribution(1, Formula("2*x"))), "leaves"),
        (lambda: level_set(rn.parabola(1)), "two inputs"),
        (lambda: class_sets(dyadic.NetworkClass(3, 30, 3)), "only if"),
        (lambda: minimiser_law(FLAT, [1, 0], 3), "increasing"),
        (lambda: minimiser_law(FLAT, [0, "1/2", 1], 10**4), "too large"),
        (lambda: Hypercube(2, 2, 4, t=5), "t = 1"),
    ],
)
def test_bad_arguments_get_a_message(call, message):
    with pytest.raises(InputError, match=message):
        call()
