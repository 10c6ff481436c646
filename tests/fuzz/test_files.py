"""Damaged files are read or refused with a message, and no damaged certificate proves a false statement."""

import json
import random
import re
from collections import Counter
from fractions import Fraction
from itertools import pairwise

import pytest

import relunet as rn
from fuzz.damage import edited, spliced
from oracles import signed
from relucheck import Certificate, InputError, prove, replay, vnnlib

NNET = """// two inputs
2,2,1,2,
2,2,1,
0,
-1.0,-1.0,
1.0,1.0,
0.0,0.5,0.25,
2.0,1.0,4.0,
1.0,-1.0,
0.5,2e-1,
0.0,
0.125,
1.0,1.0,
-0.5,
"""
VNNLIB = """(declare-const X_0 Real) (declare-const X_1 Real) (declare-const Y_0 Real) ; a box
(assert (<= X_0 1.0)) (assert (>= X_0 (- 0.5))) (assert (or (and (>= X_1 0) (<= X_1 1e-1)) (= X_1 (* 2 X_0))))
(assert (>= Y_0 (+ X_0 0.25)))
"""
WORDS = ["", "nan", "inf", "1e999999999", "-1", "0", "99999999999", "(", ")", ",", "\n", "\0", "X_9", "or", "not"]


def test_damaged_networks_and_properties(draws, tmp_path):
    N, outcomes = rn.maximum(2).clipped(0, 1), Counter()
    rn.save(N, tmp_path / "n.onnx")
    model = (tmp_path / "n.onnx").read_bytes()

    def retyped(rng, text):
        tokens = re.findall(r"[\w.]+|.|\n", text)
        return "".join(spliced(rng, tokens, tokens + WORDS)).encode()

    makers = {
        "json": lambda rng: json.dumps(edited(rng, rn.to_json(N))).encode(),
        "onnx": lambda rng: bytes(
            rng.choice([rng.randrange(256), 0, 1, 2, b ^ 1]) if rng.random() < 2 / len(model) else b for b in model
        ),
        "nnet": lambda rng: retyped(rng, NNET),
        "vnnlib": lambda rng: retyped(rng, VNNLIB),
    }
    for rng in draws(1200):
        kind = rng.choice(list(makers))
        (path := tmp_path / f"damaged.{kind}").write_bytes(makers[kind](rng))
        try:
            if kind == "vnnlib":
                vnnlib.load(path, N)
            else:
                assert rn.from_json(rn.to_json(found := rn.load(path))) == found
            outcomes[kind, "read"] += 1
        except (rn.FormatError, InputError):
            outcomes[kind, "refused"] += 1
    assert len(outcomes) == 2 * len(makers)


def dense(*widths):
    draw = random.Random(0).randint
    count = sum(m * (n + 1) for n, m in pairwise(widths))
    return rn.Network.from_parameters([Fraction(draw(-9, 9), 8) for _ in range(count)], widths)


PAIRS = [
    ("x in R^3 => N(x) == max(x)", ("max(x)", "max(x[0..1])"), rn.maximum(3)),
    ("x in [0, 1] => N(x) - x^2 <= 2^-8", ("<=", "<"), rn.squaring(3)),
    ("x in [0, 1] => N(x) - x^2 <= 2^-16", ("<=", "<"), rn.squaring(7)),
    ("x in [0, 1] => abs(N(x) - x^2) <= 2^-26", ("<=", "<"), rn.squaring(12)),
    ("x in R^3 => N(x) == clip(x, 0, 1)", ("1)", "2)"), rn.clipping(0, 1, 3)),
    ("x in [-1, 1]^4 => N(x) <= 30", ("30", "N([1, 1, -1, 0]) - 10^-30"), dense(4, 12, 12, 1)),
    ("x > 0 => ln(x) <= x - 1", ("<=", "<"), None),
    ("i int >= 1 => 2*i <= 2^i", ("2*i", "2*i + ind(i == 2)"), None),
    ("M >= 1; c >= 1; B >= c => ln(4*M*B*c) <= 3*B/2*ln(e*M)", ("3*B/2", "1.47*B"), None),
    ("n int >= 1 => sum(1/i^2 for i in 1..n) <= 2 - 1/n", ("<=", "<"), None),
    ("x in [0, 3] => sin(x) + exp(-x) <= 1.24", ("1.24", "1.23"), None),
    ("d int >= 2 => hidden(max_net(d)) == ceil(lg(d))", ("ceil", "floor"), None),
]


@pytest.fixture(scope="module")
def certificates():
    """Proofs of true statements, each with a false neighbour."""
    found = []
    for text, edit, N in PAIRS:
        true, false = (prove(each, N and {"N": N}, timeout=None) for each in (text, text.replace(*edit)))
        assert (true.verdict, false.verdict) == ("proved", "refuted"), text
        found += [[json.loads(json.dumps(result.certificate.to_json())) for result in (true, false)]]
    return found


def test_no_damaged_certificate_gives_a_wrong_verdict(draws, certificates):
    for rng in draws(400):
        source, target = rng.sample(rng.choice(certificates), 2)
        proofs = [source["proof"], rng.choice(certificates)[0]["proof"]]
        forged = {**source, "statement": target["statement"], "proof": edited(rng, proofs)}
        forged["proof"] = forged["proof"][0] if isinstance(forged["proof"], list) and forged["proof"] else None
        with pytest.raises(InputError):
            assert replay(Certificate.from_json(signed(forged)), timeout=20).verdict == "unknown", forged
        damaged = edited(rng, source)
        try:
            result = replay(Certificate.from_json(signed(damaged) if isinstance(damaged, dict) else damaged))
        except (InputError, rn.NetworkError):
            continue
        if (damaged["statement"], damaged["given"]) == (source["statement"], source["given"]):
            assert result.verdict == source["verdict"], damaged
