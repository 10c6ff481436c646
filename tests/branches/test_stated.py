"""Trees whose bounds are stated and tuned: against a mixed-integer program, and with proofs that must be refused."""

import json
import zlib
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from fractions import Fraction
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import torch
from scipy.optimize import Bounds, LinearConstraint, milp
from torch import nn

import relunet as rn
from oracles import forward, point
from relucheck import prove, replay, vnnlib
from relucheck.base import budget
from relucheck.kernel import Certificate, Refusal, check
from relucheck.kernel.rules.branches import circuit_of
from relucheck.kernel.rules.branches.circuit import is_dense
from relucheck.kernel.rules.branches.stated import whole_box
from relucheck.language import parse
from relucheck.provers.branches import Decision, cores
from relucheck.provers.branches.attack import Attack
from relucheck.provers.branches.large import Large
from relucheck.provers.branches.narrowing import narrowed

PUBLIC = Path(__file__).resolve().parents[3] / "shared/large-networks"


def layers(seed, *widths):
    random = np.random.default_rng(seed)
    shapes = zip(widths[1:], widths, strict=False)
    return [(random.integers(-16, 17, shape) / 16, random.integers(-16, 17, shape[0]) / 16) for shape in shapes]


def network(weights):
    return rn.Network([(rn.exact(w), rn.exact(b)) for w, b in weights])


def greatest(weights, low, high):
    """The maximum of the first output, by HiGHS, with a binary variable for each ReLU."""
    d, n = len(low), sum(len(b) for _, b in weights[:-1])
    unit, rows, limits, reach, start = np.eye(d + 2 * n), [], [], np.maximum(-low, high), d
    values = unit[:d]
    for w, b in weights[:-1]:
        z, reach = w @ values, abs(w) @ reach + abs(b)
        values, on = unit[start : start + len(b)], unit[n + start : n + start + len(b)] * reach[:, None]
        rows, limits, start = (
            [*rows, z - values, values - z + on, values - on],
            [*limits, -b, b + reach, 0 * b],
            start + len(b),
        )
    box = Bounds(np.r_[low, np.zeros(2 * n)], np.r_[high, np.full(n, np.inf), np.ones(n)])
    conditions, (w, b) = rows and LinearConstraint(np.vstack(rows), ub=np.concatenate(limits)), weights[-1]
    whole = np.arange(d + 2 * n) >= d + n
    return (
        b[0]
        - milp(-w[0] @ values, constraints=conditions, bounds=box, integrality=whole, options={"mip_rel_gap": 0}).fun
    )


@cache
def problem(seed):
    """A network, a box that is not centred at 0, and the greatest value there."""
    weights = layers(seed, 12, 12, 10, 10, 1)
    return network(weights), "x in [1/8, 3/4]^12", greatest(weights, np.full(12, 1 / 8), np.full(12, 3 / 4))


def bounded_by(seed, room):
    N, box, most = problem(seed)
    return parse(f"{box} => N(x) <= {Fraction(most + room).limit_denominator(10**6)}", {"N": N})


def tuned(statement, kind):
    """The proof by one of the two trees alone, with the hinges narrowed at its root."""
    with np.errstate(all="ignore"), budget.limit(work=10**7):
        methods = Large(Attack(circuit_of(statement)), None)
        methods.grow(tree := getattr(methods, kind))
        methods.narrow()
        while tree.size and tree.abandoned == -np.inf:
            tree.step()
    assert not tree.size and tree.abandoned == -np.inf
    return json.loads(json.dumps(tree.proof()))


@pytest.mark.parametrize("kind", ["quick", "thorough"])
@pytest.mark.parametrize("seed", range(2))
def test_a_tree_proves_a_true_bound_and_no_false_one(seed, kind):
    proof = tuned(statement := bounded_by(seed, 0.3), kind)
    assert check(statement, proof).verdict == "proved"
    with pytest.raises(Refusal, match="not closed"):
        check(bounded_by(seed, -1e-3), proof)


@pytest.mark.parametrize("seed", range(3))
def test_no_end_within_the_true_range_is_accepted(seed):
    """The ends that the search finds are nearly the true ones, so that an error in the kernel's bound would show."""
    weights, low, high = layers(seed, 30, 6, 5, 4, 1), np.full(30, 0.25), np.full(30, 0.5)
    statement = parse("x in [1/4, 1/2]^30 => N(x) <= 1000", {"N": network(weights)})
    with np.errstate(all="ignore"):
        methods = Large(Attack(circuit := circuit_of(statement)), None)
        methods.grow(methods.quick)
        found = narrowed(model := methods.quick.model, model.low, model.high, None)
    box = whole_box(circuit)
    assert (found.high - found.low).sum() < (box.high - box.low)[0, model.columns].sum()
    for column, *ends in zip(model.columns - circuit.inputs, found.high, -found.low, strict=True):
        k = np.searchsorted([6, 11], column, "right")
        (w, b), j = weights[k], [column - [0, 6, 11][k]]
        for sign, end in zip((1, -1), ends, strict=True):
            assert greatest([*weights[:k], (sign * w[j], sign * b[j])], low, high) <= end


def packed(choices):
    return b64encode(zlib.compress(np.array(choices, "<f4").tobytes())).decode()


def closing(statement, ends, choices, **more):
    circuit = circuit_of(statement)
    node = {"ends": ends, "closed": [[0], [[1]], packed(choices)]} | more
    return {"rule": "branches", "hinges": list(range(circuit.inputs, len(circuit.atoms))), "nodes": [node]}


def test_a_trend_gives_the_exact_bound_where_the_chord_is_loose():
    """On the chord the function reaches 1 at (1, 0), where its true value is 1/2."""
    text = "x in [0,1]^2 => relu(x[0] + x[1] - 1) + x[0]/2 - x[1] <= {}"
    ends = [[[0], [1 + 1e-9], [-1 - 1e-9], packed([])]]
    true = parse(text.format("0.500001"))
    assert check(true, closing(true, ends, [0.5])).verdict == "proved"
    for statement, stated in ((parse(text.format("0.99")), []), (parse(text.format("0.499999")), ends)):
        with pytest.raises(Refusal, match="not closed"):
            check(statement, closing(statement, stated, [0.5]))


@pytest.mark.parametrize("scale", [1, 1e-30, 1e30, np.inf, np.nan])
def test_no_choice_proves_a_false_bound(scale):
    weights, random = layers(0, 6, 3, 1), np.random.default_rng(0)
    most = greatest(weights, -np.ones(6), np.ones(6))
    statement = parse(f"x in [-1,1]^6 => N(x) <= {Fraction(most) - Fraction(1, 10**5)}", {"N": network(weights)})
    (w, b), _ = weights
    ends = [[[0, 1, 2], (b + abs(w).sum(axis=1) + 1e-9).tolist(), (b - abs(w).sum(axis=1) - 1e-9).tolist(), packed([])]]
    for choices in random.uniform(-0.5, 1.5, (100, 3)):
        with pytest.raises(Refusal, match="not closed"):
            check(statement, closing(statement, ends, scale * choices))


def leaf(proof):
    return next(node for node in proof["nodes"] if "cut" not in node)


FORGERIES = {
    "a lower high end": lambda proof: (highs := proof["nodes"][0]["ends"][1][1]).append(highs.pop() - 0.01),
    "a higher low end": lambda proof: (lows := proof["nodes"][0]["ends"][0][2]).append(lows.pop() + 0.01),
    "an end that is no number": lambda proof: (ends := proof["nodes"][0]["ends"][0][1]).append(ends.pop() * np.nan),
    "a hinge twice": lambda proof: (hinges := proof["nodes"][0]["ends"][0][0]).__setitem__(1, hinges[0]),
    "two levels in a line": lambda proof: proof["nodes"][0]["ends"][0][0].__setitem__(-1, len(proof["hinges"]) - 1),
    "a variable among the hinges": lambda proof: proof["hinges"].__setitem__(0, 1),
    "a node less": lambda proof: proof["nodes"].pop(),
    "a node more": lambda proof: proof["nodes"].append({}),
    "an open leaf": lambda proof: leaf(proof).clear(),
    "no weight": lambda proof: leaf(proof)["closed"].__setitem__(1, [[0]]),
    "a negative weight": lambda proof: leaf(proof)["closed"].__setitem__(1, [[-1]]),
    "a case that is not there": lambda proof: leaf(proof)["closed"].__setitem__(0, [-1]),
    "a cut that is not there": lambda proof: proof["nodes"][0].update(cut=-1),
    "choices that are not packed": lambda proof: leaf(proof)["closed"].__setitem__(2, "AAAA"),
    "too many choices": lambda proof: leaf(proof)["closed"].__setitem__(2, packed(np.zeros(10**6))),
}


@cache
def honest():
    return (statement := bounded_by(0, 0.3)), tuned(statement, "quick")


@pytest.mark.parametrize("name", FORGERIES)
def test_forged_trees_are_refused(name):
    statement, proof = honest()
    FORGERIES[name](proof := deepcopy(proof))
    with pytest.raises(Refusal):
        check(statement, proof)


@pytest.mark.parametrize(
    "text",
    ["x in R^2 => relu(x[0]) >= 1", "x in [0,1] => exp(x) <= 1", "x in R; 0 <= x <= 1 or 2 <= x <= 3 => x <= 1/2"],
)
def test_stated_bounds_need_one_box_without_curves(text):
    with pytest.raises(Refusal, match="one box"):
        check(parse(text), {"rule": "branches", "hinges": [], "nodes": [{}]})


WIDE = network(layers(1, 100, 40, 40, 3))
EITHER = "x in [0, 1/8]^100 => N(x)[0] < {0} or N(x)[1] < {0}"


def test_a_wide_network_is_decided_and_replayed():
    corners = np.random.default_rng(0).integers(0, 2, (2000, 100)) / 8
    beyond = round(WIDE.evaluate(corners)[:, :2].min(axis=1).max()) + 3
    false = prove(EITHER.format(beyond), {"N": WIDE}, work=10**7)
    assert false.verdict == "refuted" and min(forward(WIDE, point(false))[:2]) >= beyond
    true = prove(EITHER.format(beyond + 25), {"N": WIDE}, work=10**7)
    assert true and "nodes" in true.certificate.proof
    assert replay(Certificate.from_json(json.loads(json.dumps(true.certificate.to_json()))))


@pytest.mark.parametrize(
    ("text", "N"),
    [("x in [0, 1/4]^100 => N(x)[0] < 100", WIDE), ("x in [-1,1]^4 => N(x) < 19", network(layers(2, 4, 64, 64, 1)))],
    ids=["cutting hinges", "halving variables"],
)
def test_the_search_takes_the_same_steps_on_one_core(monkeypatch, text, N):
    """Batches are made small, so that these small networks are shared out too."""
    monkeypatch.setattr(cores, "shares", lambda count, _, most, shares=cores.shares: shares(count, 2, most))

    def searched(threads):
        used, statement = [], parse(text, {"N": N})
        circuit_of(statement).batch = 16
        monkeypatch.setattr(cores, "ThreadPoolExecutor", lambda _: used.append(threads) or ThreadPoolExecutor(threads))
        with budget.limit(work=10**9) as meter:
            proof = Decision(statement, None).search(10**7)
        assert used and proof
        return proof, meter.work

    together = searched(2)
    assert searched(1) == together and check(parse(text, {"N": N}), together[0]).verdict == "proved"


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.inner = nn.Sequential(nn.Conv2d(2, 2, 3, padding=1), nn.ReLU(), nn.Conv2d(2, 2, 3, padding=1))

    def forward(self, x):
        return torch.relu(x + self.inner(x))


def test_a_residual_network_is_bounded_just_above_what_torch_attains():
    """Its matrices are sparse, and its levels reach back over several others."""
    with torch.random.fork_rng():
        torch.manual_seed(0)
        parts = [nn.Conv2d(1, 2, 3, padding=1), nn.ReLU(), Block(), nn.MaxPool2d(2), nn.Flatten(), nn.Linear(128, 1)]
        module, centre = nn.Sequential(*parts).double(), torch.randint(-64, 65, (1, 1, 16, 16)).double() / 64
    x, radius = centre.clone(), 1 / 64
    for step in range(60):
        (slope,) = torch.autograd.grad(module(x.requires_grad_()).sum(), x)
        x = (x.detach() + radius * 0.9**step * slope.sign()).clamp(centre - radius, centre + radius)
    attained, given = module(x).item(), {"N": rn.from_torch(module, centre.shape)}
    box = "".join(f"{c - radius} <= x[{i}] <= {c + radius}; " for i, c in enumerate(centre.ravel().tolist()))

    def at_most(room):
        return parse(f"x in R^256; {box[:-2]} => N(x) <= {attained + room:.9f}", given)

    proof = tuned(true := at_most((attained - module(centre).item()) / 20), "quick")
    assert not all(is_dense(block) for level in circuit_of(true).levels for block in level.blocks.values())
    assert check(true, proof).verdict == "proved"
    with pytest.raises(Refusal, match="not closed"):
        check(at_most(-1e-6), proof)


@pytest.mark.skipif(not PUBLIC.is_dir(), reason="the public networks are absent")
@pytest.mark.parametrize(
    ("net", "prop", "answer"),
    [
        ("mnist_fc/mnist-net_256x4.onnx", "prop_1_0.03", "sat"),
        ("verivital/Convnet_avgpool.onnx", "prop_15_0.04", "unsat"),
    ],
)
def test_public_pairs_get_their_published_answers(net, prop, answer):
    loaded = vnnlib.load((PUBLIC / net).with_name(f"{prop}.vnnlib.gz"), rn.load(PUBLIC / net))
    assert loaded.answer(prove(loaded.statement, loaded.given, timeout=None, work=2e7)).split()[0] == answer


def test_jobs_are_charged_and_stopped():
    def endless(_):
        while True:
            budget.spend(1)

    with budget.limit(work=100) as meter:
        assert cores.at_once(lambda job: budget.spend(job) or -job, [10, 20, 30]) == [-10, -20, -30]
    assert meter.work == 40
    with budget.limit(seconds=0.01) as meter:
        cores.at_once(endless, [0, 1])
    assert meter.exhausted
