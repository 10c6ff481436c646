"""What a network computes, worked out without the code under test."""

import hashlib
import json
from fractions import Fraction

import z3

import relunet as rn


def dense(network):
    """Each layer's rows and biases as Fractions."""
    layers = []
    for layer in network.layers:
        (m, n), neurons = layer.shape, list(layer.neurons())
        rows = [{j: Fraction(str(w)) for j, w in row} for row, _ in neurons]
        layers.append((rows, [Fraction(str(b)) for _, b in neurons]))
        assert len(rows) == m and all(j < n for row in rows for j in row)
    return layers


def forward(network, x, maximum=max, number=Fraction):
    y = list(x)
    for k, (rows, biases) in enumerate(dense(network)):
        y = [maximum(z, number(0)) for z in y] if k else y
        y = [sum((number(w) * y[j] for j, w in row.items()), number(b)) for row, b in zip(rows, biases, strict=True)]
    low, high = (None if end is None else number(Fraction(str(end))) for end in network.clip or (None, None))
    y = y if high is None else [-maximum(-z, -high) for z in y]
    return y if low is None else [maximum(z, low) for z in y]


def z3_max(a, b):
    return z3.If(a >= b, a, b)


def in_z3(network, x):
    return forward(network, x, z3_max, lambda q: z3.RealVal(str(q)))


def z3_proves(hypotheses, conclusion):
    solver = z3.Solver()
    solver.add(*hypotheses, z3.Not(conclusion))
    answer = solver.check()
    assert answer != z3.unknown
    return answer == z3.unsat


def point(result, name="x"):
    value = result.witness[name]
    return [Fraction(entry) for entry in (value if isinstance(value, list) else [value])]


def nudged(network, k, i, j, by):
    """The network with entry (i, j) of layer k moved. Column None is the bias."""
    rows, biases = dense(network)[k]
    entries = {(r, c): w for r, row in enumerate(rows) for c, w in row.items()}
    if j is None:
        biases[i] += by
    else:
        entries[i, j] = entries.get((i, j), 0) + by
    layer = rn.Layer.sparse(network.layers[k].shape, entries, biases)
    return rn.Network([*network.layers[:k], layer, *network.layers[k + 1 :]], network.clip)


def signed(document):
    """A certificate with a digest that fits, as a forger would make it."""
    rest = {key: value for key, value in document.items() if key != "sha256"}
    return {
        **rest,
        "sha256": hashlib.sha256(json.dumps(rest, sort_keys=True, separators=(",", ":")).encode()).hexdigest(),
    }
