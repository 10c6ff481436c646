"""The kernel's definitions of the terms about networks are true of `relunet`'s networks.

The terms that the kernel takes on trust are evaluated here, at random small networks, with each function about networks
computed by `relunet`. So neither the reader's own arithmetic of layers nor any prover takes part.
"""

import math
import operator
import random
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

import relunet as rn
from relucheck.kernel import DEFINITIONS
from relucheck.language import parse
from relucheck.language.domains import total
from relucheck.language.expr import variables

DRAWS, MOST = 12, 3
"""No depth, width or number of members is greater than MOST."""
INTEGERS = range(-1, 2 * MOST + 1)


@cache
def dense(N, k):
    layer = N.layers[k - 1]
    rows = [[Fraction(str(dict(row).get(j, 0))) for j in range(layer.shape[1])] for row, _ in layer.neurons()]
    return rows, [Fraction(str(b)) for _, b in layer.neurons()]


def layers(N, first, last):
    assert first >= 1 and last <= N.depth
    return [rn.Network([layer]) for layer in N.layers[first - 1 : max(last, 0)]]


def at(vector, i):
    assert i == int(i) and 0 <= i < len(vector)
    return vector[int(i)]


def preactivation(N, k, x, i, activation=None):
    assert 1 <= k <= N.depth
    return at(rn.Network(N.layers[:k])(x, activation), i)


FUNCTIONS = {
    "net.depth": lambda N: N.depth,
    "net.width": lambda N, k: at(N.architecture, k),
    "net.weight": lambda N, k, i, j: at(at(dense(N, k)[0], i), j),
    "net.bias": lambda N, k, i: at(dense(N, k)[1], i),
    "net.preactivation": preactivation,
    "net.params": lambda *part: sum(len(N.parameters()) for N in layers(*part)),
    "net.neurons": lambda *part: sum(N.outputs for N in layers(*part)),
    "net.nonzeros": lambda *part: sum(N.nonzeros for N in layers(*part)),
    "net.maxweight": lambda *part: max((N.max_weight for N in layers(*part)), default=0),
    "net.theta": lambda N: N.parameters(),
    "net.compose": rn.compose,
    "net.parallel": rn.parallel,
    "net.family": lambda F, n: rn.parallel(*F[:n]),
    "net.chain": lambda F, n: rn.Network([layer for N in F[:n] for layer in N.layers]),
    "net.read": lambda l, D, theta: rn.Network.from_parameters(theta, l[: D + 1]),
}
OPERATIONS = {
    **{op: getattr(operator, op) for op in ("le", "lt", "ne", "neg", "abs")},
    "eq": lambda a, b: a.layers == b.layers if isinstance(a, rn.Network) else a - b == 0,
    "add": lambda *parts: sum(parts),
    "max": max,
    "floor": math.floor,
    "ind": lambda truth: int(bool(truth)),
    "entry": at,
}
BINDERS = {"sum": sum, "maximum": max, "pack": list}


def value(term, known):
    """A product is 0 from its first factor that is 0 on, since the later ones may then be read out of range."""
    op, args = term.op, term.args
    if op == "num":
        return int(term.value.p) if term.value.q == 1 else Fraction(str(term.value))
    if op in ("var", "index"):
        return known[term.value]
    if op == "mul":
        result = 1
        for factor in sorted(args, key=lambda factor: factor.op != "ind"):
            result = result and result * value(factor, known)
        return result
    if op == "and":
        return all(value(part, known) for part in args)
    if op == "function":
        return lambda t: value(args[0], known | {args[1].args[0].value: t})
    if op == "all":
        (body, guard), names = args[0].args, [span.args[0].value for span in args[1:]]
        places = (known | dict(zip(names, own, strict=True)) for own in product(INTEGERS, repeat=len(names)))
        return all(value(body, there) for there in places if value(guard, there))
    if op in BINDERS:
        index, low, high = args[1].args
        places = range(value(low, known), value(high, known) + 1)
        return BINDERS[op](value(args[0], known | {index.value: k}) for k in places)
    function = (FUNCTIONS | known)[term.value] if op == "call" else OPERATIONS[op]
    return function(*(value(part, known) for part in args))


def network(draw, widths):
    return rn.Network.from_parameters(draw.choices(range(-3, 4), k=rn.parameter_count(widths)), widths)


def drawn(draw):
    """Values for all but the positions. Their sizes often fit, and Q is often P, or P with one other parameter."""

    def widths(depth):
        return [draw.randint(1, MOST) for _ in range(depth + 1)]

    P, l = network(draw, widths(draw.randint(1, MOST))), widths(draw.randint(1, MOST))
    theta = list(P.parameters())
    theta[draw.randrange(len(theta))] += draw.randint(0, 1)
    others = [
        rn.Network.from_parameters(theta, P.architecture),
        network(draw, [*widths(P.depth - 1), P.inputs]),
        network(draw, [*widths(draw.randint(0, MOST - 1)), P.inputs]),
    ]
    F = [network(draw, widths(P.depth)) for _ in range(MOST)]
    A = [network(draw, l[k : k + 2]) for k in range(len(l) - 1)]
    theta = draw.choices(range(-9, 10), k=rn.parameter_count(l) + draw.randint(0, 2))
    shared = {"P": P, "C": P, "x": draw.choices(range(-3, 4), k=P.inputs), "a": lambda t: t * t - t + 1}
    return shared, {
        "Q": [{"Q": Q} for Q in others],
        "F": [{"F": F.__getitem__, "n": n} for n in range(1, MOST + 1)],
        "A": [{"A": A.__getitem__, "n": len(A)}],
        "l": [{"l": l, "D": len(l) - 1, "theta": theta, "n": len(theta)}],
    }


def truths(text):
    """Those of the conclusion, wherever the hypotheses hold."""
    statement, draw = parse(text), random.Random(0)
    kinds, hypotheses = statement.variables, list(map(total, statement.hypotheses))
    for shared, groups in (drawn(draw) for _ in range(DRAWS)):
        for own in next((groups[name] for name in kinds if name in groups), [{}]):
            free = [name for name, kind in kinds.items() if kind == "int" and name not in own]
            yield from _at_positions(shared | own, free, hypotheses, total(statement.conclusion))


def _at_positions(known, free, hypotheses, conclusion):
    waiting = [h for h in hypotheses if not set(free).isdisjoint(variables(h))]
    if all(value(h, known) for h in hypotheses if h not in waiting):
        if not free:
            yield bool(value(conclusion, known))
        for k in INTEGERS if free else ():
            yield from _at_positions(known | {free[0]: k}, free[1:], waiting, conclusion)


@pytest.mark.parametrize("name", DEFINITIONS)
def test_a_definition_holds_for_relunet(name):
    found = list(truths(DEFINITIONS[name][1]))
    assert len(found) >= 3 and all(found)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("equal-networks", "bias(Q, k)[i]", "bias(P, k)[i]"),
        ("next-layer", "a(preactivation(P, k - 1, a, x))", "preactivation(P, k - 1, a, x)"),
        ("relu-activation", "relu(t)", "abs(t)"),
        ("nonzeros", "ind(bias(P, k)[i] != 0)", "1"),
        ("maxweight", "norminf(bias(P, k))", "0"),
        ("theta-weight", "i*width(C, k - 1) + j", "j*width(C, k) + i"),
        ("compose-bias", "layer(P, 1, bias(Q, D))[i]", "bias(P, 1)[i]"),
        ("parallel-weight", "ifelse(j < n, 0,", "ifelse(j < n, 1,"),
        ("family-next", "F(n - 1)", "F(0)"),
        ("chain-width", "outputs(A(k - 1))", "inputs(A(k - 1))"),
        ("network-weight", "i*l[k - 1] + j", "j*l[k] + i"),
    ],
)
def test_a_wrong_definition_is_noticed(name, old, new):
    assert not all(truths(DEFINITIONS[name][1].replace(old, new)))
