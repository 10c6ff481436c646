"""Branch and bound alone, against Z3; and trees that the kernel must refuse."""

import json
import random
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
import z3
from hypothesis import given, settings
from hypothesis import strategies as st

import relunet as rn
from oracles import forward, in_z3, nudged, point, z3_proves
from relucheck import enclose, prove, replay
from relucheck.base import budget
from relucheck.kernel import Certificate, Refusal, Verdict, check
from relucheck.kernel.rules.branches import circuit_of
from relucheck.kernel.rules.branches.relaxation import Relaxation
from relucheck.language import parse
from relucheck.provers import driver
from relucheck.provers.branches import Decision
from relucheck.strategies import disguises, networks, rationals

TINY = Fraction(1, 10**30)
X = z3.Reals("a b c")
BOX = [z3.And(x >= -1, x <= 1) for x in X]
DOMAINS = {
    "x in [-1,1]^3": BOX,
    "x in [-1,1]^3; x[1] == 1/3": [*BOX, X[1] == z3.Q(1, 3)],
    "x in [-1,1]^3; sum(x) < 1/2; x[0] >= x[1]": [*BOX, sum(X) < 0.5, X[0] >= X[1]],
    "x in [-1,1]^3; x[0] <= -1/2 or x[2] > 1/2": [*BOX, z3.Or(X[0] <= -0.5, X[2] > 0.5)],
    "x in R^3; x[0] >= 1": [X[0] >= 1],
    "x in R^3": [],
}
CONCLUSIONS = {
    "N(x)[0] <= c": lambda y, c: y[0] <= c,
    "N(x)[0] > c": lambda y, c: y[0] > c,
    "N(x)[0] < c or N(x)[1] >= N(x)[0]": lambda y, c: z3.Or(y[0] < c, y[1] >= y[0]),
    "abs(N(x)[0] - x[0]) <= 8 + c and N(x)[1] != c": lambda y, c: z3.And(z3.Abs(y[0] - X[0]) <= 8 + c, y[1] != c),
}


def dense(*widths, seed=0):
    draw = random.Random(seed).randint
    return rn.Network.from_parameters([Fraction(draw(-64, 64), 64) for _ in range(rn.parameter_count(widths))], widths)


def decided(text, **given):
    found = Decision(parse(text, given), driver.search).advance(2e7)
    assert found, "branch and bound did not decide it"
    return found


def holds(text, **given):
    return decided(text, **given).judgement.verdict == "proved"


def z3_maximum(objective, hypotheses):
    optimiser = z3.Optimize()
    optimiser.add(*hypotheses)
    handle = optimiser.maximize(objective)
    assert optimiser.check() == z3.sat
    return Fraction(str(handle.value()))


@pytest.mark.parametrize("domain", DOMAINS)
@settings(max_examples=25)
@given(networks(inputs=3, outputs=2, hidden=st.integers(1, 2)), st.sampled_from(list(CONCLUSIONS)), rationals(12))
def test_against_z3(domain, network, conclusion, c):
    expected = z3_proves(DOMAINS[domain], CONCLUSIONS[conclusion](in_z3(network, X), z3.RealVal(str(c))))
    assert holds(f"{domain} => {conclusion}", N=network, c=c) == expected


@pytest.mark.parametrize("seed", range(6))
def test_a_bound_is_decided_at_the_maximum_itself(seed):
    network = dense(3, 4, 3, 1, seed=seed)
    top = z3_maximum(in_z3(network, X)[0], BOX)
    assert holds("x in [-1,1]^3 => N(x) <= c", N=network, c=top)
    assert not holds("x in [-1,1]^3 => N(x) < c", N=network, c=top)
    found = decided("x in [-1,1]^3 => N(x) <= c", N=network, c=top - TINY)
    assert forward(network, point(found.judgement))[0] > top - TINY


@settings(max_examples=15)
@given(st.data(), networks(inputs=3, hidden=2), st.sampled_from(["x in [-1,1]^3", "x in R^3"]))
def test_equivalence(data, network, domain):
    other = data.draw(disguises(network))
    assert holds(f"{domain} => N(x) == M(x)", N=network, M=other)
    other = nudged(other, data.draw(st.integers(0, 2)), 0, 0, TINY)
    expected = z3_proves(DOMAINS[domain], in_z3(network, X)[0] == in_z3(other, X)[0])
    assert holds(f"{domain} => N(x) == M(x)", N=network, M=other) == expected


@pytest.mark.parametrize("seed", range(4))
def test_bounds_hold_in_a_deep_network(seed):
    network, draw = dense(3, *[8] * 6, 1, seed=seed), random.Random(seed)
    circuit = circuit_of(parse("x in [-1,1]^3 => N(x) <= 0", {"N": network}))
    nodes = circuit.roots()
    for axis in (1, 2, 3):
        nodes = circuit.halves(nodes, np.full(len(nodes.low), axis))
    with np.errstate(all="ignore"):
        bounds = Relaxation(circuit, nodes)
        bounds.interval(last := len(circuit.levels) - 1)
        planes = bounds.of_atoms(last, np.arange(8), np.zeros(8, dtype=int), 1.0)
    for k in list(range(8)) * 5:
        sides = zip(nodes.low[k, :4], nodes.high[k, :4], strict=True)
        x = [Fraction(draw.choice([a, b, draw.uniform(a, b)])) for a, b in sides]
        values = dict(zip(circuit.atoms, x, strict=False))
        for column, atom in list(enumerate(circuit.atoms))[4:]:
            z = sum(Fraction(str(c)) * values[older] for older, c in circuit.argument(atom).items())
            assert float(bounds.low[k, column]) <= z <= float(bounds.high[k, column])
            values[atom] = max(z, 0)
        plane = sum(Fraction(s) * t for s, t in zip(planes.slopes[k], x, strict=True)) + Fraction(planes.offset[k])
        assert forward(network, x[1:])[0] <= plane


def test_distance_to_a_target():
    text = "x in [0,1]^3 => abs(N([x[0], x[1]]) + S(x[2]) - x[0]*x[1] - x[2]^2) <= c"
    parts = {"N": rn.product(1), "S": rn.squaring(1)}  # Each errs by 1/16 at most, and by that much upwards.
    assert holds(text, **parts, c="0.126")
    assert not holds(text, **parts, c="0.124")
    line = rn.affine([[1, 0, 0]], [0])  # 1 - sin(1) = 0.15852...
    assert "arb" in decided("x in [0,1]^3 => N(x) - sin(x[0]) <= 0.1586", N=line).judgement.rests_on
    assert not holds("x in [0,1]^3 => N(x) - sin(x[0]) <= 0.1585", N=line)


def test_an_undefined_conclusion_is_not_proved():
    assert prove("x in [0,1]^3 => N(x) + 0*ln(x[0]) <= 100", {"N": dense(3, 9, 9, 1)}).verdict == "error"


def test_a_narrow_spike_is_found():
    spike = rn.Network([([[-1]], [TINY]), ([[1]], [0])]) @ rn.norm1(3) @ rn.scale_and_shift(1, ["-1/3", "1/7", "-1/9"])
    assert not holds("x in [-1,1]^3 => N(x) <= 0", N=spike)


@pytest.mark.parametrize("scale", ["1e-100", "1e100", "1e-400", "1e400"])
def test_extreme_scales_prove_nothing_false(scale):
    statement = parse("x in [-1,1]^3 => N(x) <= 0", {"N": rn.scale(scale, rn.maximum(3))})
    with pytest.raises(Refusal):
        check(statement, {"rule": "branches", "splits": [-1]})
    assert prove(statement.text, {"N": rn.scale(scale, rn.maximum(3))}).verdict == "refuted"


def test_forged_trees_are_refused():
    network, draw = dense(3, 4, 3, 1, seed=2), random.Random(0)
    top, text = z3_maximum(in_z3(network, X)[0], BOX), "x in [-1,1]^3 => N(x) <= c"
    proof = decided(text, N=network, c=top).proof
    true, false = (parse(text, {"N": network, "c": c}) for c in (top, top - TINY))
    assert check(true, proof).verdict == "proved" and len(proof["splits"]) > 1 and proof["exact"]
    for broken in ([], [-1], proof["splits"][:-1], [*proof["splits"], -1], [999, -1, -1], [-1, 1, -1], ["x"]):
        with pytest.raises(Refusal):
            check(true, {**proof, "splits": broken})
    forgeries = [proof, *({**proof, "sums": [[0, 0, weight]]} for weight in (-1, 0, 1e308, float("nan")))]
    forgeries += [{**proof, "splits": [-1], "exact": [[0, 0, [weight], {}]]} for weight in ("-1", "0")]
    for _ in range(40):
        splits = [column if column < 0 else draw.randrange(11) for column in proof["splits"]]
        cuts = [
            [node, 0, [str(draw.randint(0, 2))], {str(draw.randrange(11)): str(draw.randint(-9, 9))}]
            for node in range(len(splits))
        ]
        forgeries.append({**proof, "splits": splits, "exact": cuts})
    for forgery in forgeries:
        with pytest.raises(Refusal):
            check(false, forgery)


def test_the_search_can_be_taken_up_again():
    statement = parse("x in [-1,1]^5 => N(x) <= 12", {"N": dense(5, 20, 20, 1)})
    decision, pauses = Decision(statement, driver.search), 0
    with budget.limit(work=1e8):
        while not (found := decision.advance(10_000 * (pauses + 1))):
            pauses += 1
    assert pauses and found.judgement.verdict == "proved"


@pytest.fixture(scope="module")
def with_sums():
    opposite = rn.affine([[1], [-1]], [0, 0]) @ dense(3, 8, 8, 1, seed=3)
    opposite = opposite + rn.affine([[1], [1]], [0, 0]) @ rn.scale("1/100", dense(3, 8, 8, 1, seed=4))
    statement = parse("x in [-1,1]^3 => N(x)[0] <= 1/10 or N(x)[1] <= 1/10", {"N": opposite})
    proof = Decision(statement, driver.search).advance(2e7).proof
    assert len(proof["splits"]) > 1 and len(proof["sums"]) > 1
    return statement, json.loads(json.dumps(proof))


@pytest.mark.parametrize(
    "forged",
    [
        lambda p: {"splits": [float(column) for column in p["splits"]]},
        lambda p: {"splits": [True, *p["splits"][1:]]},
        lambda p: {"sums": [True]},
        lambda p: {"splits": [-2 if column < 0 else column for column in p["splits"]]},
        lambda p: {"splits": [p["splits"]]},
        lambda p: {"sums": p["sums"][::-1]},
        lambda p: {"sums": [p["sums"][0], *p["sums"]]},
        lambda p: {"sums": [line[:-1] for line in p["sums"]]},
        lambda p: {"sums": [*p["sums"], [len(p["splits"]), 0, 1, 1]]},
        lambda p: {"sums": [[-1, 0, 1, 1], *p["sums"]]},
        lambda p: {"sums": [[node, False, *weights] for node, _, *weights in p["sums"]]},
        lambda p: {"sums": [[node, case, float("nan"), 1] for node, case, *_ in p["sums"]]},
        lambda p: {"exact": [[0, 1, [], {}]]},
        lambda p: {"exact": [[-1, 0, [], {}]]},
        lambda p: {"exact": [[0, 0, [1.0], {}]]},
        lambda p: {"exact": [[0, 0, [], {"x": "1"}]]},
        lambda p: {"exact": [[0, 0]]},
    ],
)
def test_a_malformed_tree_is_refused(with_sums, forged):
    statement, proof = with_sums
    assert check(statement, proof).verdict == "proved"
    with pytest.raises(Refusal):
        check(statement, proof | forged(proof))


def test_replay_needs_no_prover(with_sums, tmp_path):
    Certificate(with_sums[0], Verdict.PROVED, with_sums[1]).save(path := tmp_path / "proof.json")
    code = (
        "import sys; sys.modules['relucheck.provers'] = None; from relucheck import replay; assert replay(sys.argv[1])"
    )
    subprocess.run([sys.executable, "-c", code, path], check=True)


def test_a_tree_of_format_1_is_grown_again(with_sums):
    old = {"rule": "branches", "splits": [-1], "sums": [[0, 0, 1.0, 1.0]], "exact": []}
    assert replay(Certificate(with_sums[0], Verdict.PROVED, old, format=1)).certificate.proof["rule"] == "branches"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x in [0,1]; y in [0,1] => abs(g(x) - g(y)) <= 1*abs(x - y)", False),
        ("x in [0,1]; y in [0,1] => abs(g(x) - g(y)) <= 3*abs(x - y)", True),
        ("x in [0,0]; y in [1,1] => abs(g(x) - g(y)) <= 0*abs(x - y)", False),
        ("x in [0,1/4]; y in [3/4,1] => abs(g(x) - g(y)) <= 0*abs(x - y)", False),
        ("x in [0,1]; y in [0,1] => abs(g(x) - g(y)) <= -1*abs(x - y)", False),
        ("x in [0,1]; y in [0,1]; t in [0,9] => abs(t*g(x) - t*g(y)) <= 3*abs(x - y)", False),
    ],
)
def test_a_slope_is_bounded_between_the_two_boxes_too(text, expected):
    statement = parse(f"g(s) := clip(3*s - 1, 0, 1); {text}")
    try:
        accepted = check(statement, {"rule": "branches", "splits": [1, -1, -1]}).verdict == "proved"
    except Refusal:
        accepted = False
    found = Decision(statement, driver.search).advance(2e6)
    assert bool(found and found.judgement.verdict == "proved") == expected and (expected or not accepted)


@pytest.mark.parametrize(
    "curve", ["exp(z)", "sin(5*z)", "z^3", "sqrt(z + 1)", "1/(z + 2)", "floor(3*z)", "erf(z)", "pi*z + e"]
)
def test_a_curve_is_not_bounded_below_its_values(curve):
    top = max(enclose(curve, {"z": Fraction(k, 50)}).low for k in range(-50, 51))
    assert holds(
        f"z in [-1,1] => {curve} <= c", c=top + 1 + Fraction(1, 100) if "floor" in curve else top + Fraction(1, 50)
    )
    assert not holds(f"z in [-1,1] => {curve} <= c", c=top - Fraction(1, 1000))


def test_an_unbounded_domain_with_a_bounded_variable():
    text = "s in [2,1000]; t real => abs(t) - abs(t - s) <= c"
    assert holds(text, c=1000) and not holds(text, c=1000 - TINY)
