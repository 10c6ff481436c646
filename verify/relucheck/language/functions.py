"""The functions that statements may call, in terms of the tree's operations."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from flint import fmpq

from relucheck.language.domains import defined
from relucheck.language.evident import provided
from relucheck.language.expr import TRUE, Expr, Named, make, node, num, rebuild, var, walk
from relucheck.language.operations import FUNCTIONS
from relucheck.language.values import (
    MAX_LENGTH,
    Misuse,
    Value,
    condition,
    describe,
    entries,
    entrywise,
    folded,
    integer,
    paced,
    scalar,
)

if TYPE_CHECKING:
    from relunet import Layer, Network

ALIASES = {
    **{"log": "ln", "log2": "lg", "ceiling": "ceil", "maximum": "max", "minimum": "min", "product": "prod"},
    **{"binom": "binomial", "choose": "binomial", "indicator": "ind", "sgn": "sign", "clamp": "clip", "atan": "arctan"},
}


def canonical(name: str) -> str:
    """The name under which a built-in function is listed. Case does not matter, except that γ is not Γ."""
    return "gamma" if name == "Γ" else ALIASES.get(name.lower(), name.lower())


def relu(x: Expr) -> Expr:
    return make("max", x, num(0))


def _log(x: Expr, base: Expr | None = None) -> Expr:
    if base is None:
        return make("ln", x)
    return make("lg", x) if base is num(2) else make("ln", x) / make("ln", base)


def _exp(x: Expr) -> Expr:
    return make("exp", x)


ENTRYWISE: dict[str, tuple[tuple[int, ...], Callable[..., Expr]]] = {
    **{op: ((1,), partial(make, op)) for op in FUNCTIONS},
    "binomial": ((2,), partial(make, "binomial")),
    "pow": ((2,), partial(make, "pow")),
    "ln": ((1, 2), _log),
    "log10": ((1,), lambda x: _log(x, num(10))),
    "relu": ((1,), relu),
    "clip": ((3,), lambda x, u, v: make("max", make("min", x, v), u)),
    "sign": ((1,), lambda x: make("ind", make("lt", num(0), x)) - make("ind", make("lt", x, num(0)))),
    "mod": ((2,), lambda a, b: a - b * make("floor", a / b)),
    "tan": ((1,), lambda x: make("sin", x) / make("cos", x)),
    "sinh": ((1,), lambda x: (_exp(x) - _exp(-x)) / 2),
    "cosh": ((1,), lambda x: (_exp(x) + _exp(-x)) / 2),
    "tanh": ((1,), lambda x: 1 - 2 / (_exp(2 * x) + 1)),
    "sigmoid": ((1,), lambda x: 1 / (1 + _exp(-x))),
    "softplus": ((1,), lambda x: make("ln", 1 + _exp(x))),
}
"""Functions of numbers, with their numbers of arguments. On vectors they act entry by entry."""


def _some(terms: list[Expr]) -> list[Expr]:
    if not terms:
        raise Misuse("this needs at least one entry, and the range is empty")
    return terms


REDUCTIONS: dict[str, Callable[[list[Expr]], Value]] = {
    "max": lambda xs: make("max", *_some(xs)),
    "min": lambda xs: make("min", *_some(xs)),
    "sum": partial(folded, "add"),
    "prod": partial(folded, "mul"),
    "mean": lambda xs: folded("add", _some(xs)) / len(xs),
    "norm1": lambda xs: folded("add", [make("abs", x) for x in paced(xs)]),
    "norm2": lambda xs: make("sqrt", folded("add", [x**2 for x in paced(xs)])),
    "norminf": lambda xs: make("max", *(make("abs", x) for x in paced(xs))) if xs else num(0),
    "len": lambda xs: num(len(xs)),
    "concat": tuple,
}
"""Functions of all the entries of all their arguments."""


def _network(value: Value) -> "Network":
    if not isinstance(value, Named):
        raise Misuse(f"expected a network, got {describe(value)}")
    return value.network


def _layer(network: Value, number: Value) -> "Layer":
    layers, k = _network(network).layers, integer(number, "a layer's number")
    if not 1 <= k <= len(layers):
        raise Misuse(f"{describe(network)} has the layers 1 to {len(layers)}, and no layer {k}")
    return layers[k - 1]


def weight_term(weight: Any) -> Expr:
    """A rational or a polynomial from a layer. Its symbols become variables."""
    if isinstance(weight, fmpq):
        return num(weight)
    names = weight.ring.symbols
    monomials = (
        make("mul", num(c), *(var(s.name) for s, k in zip(names, powers, strict=True) for _ in range(k)))
        for powers, c in weight.terms()
    )
    return make("add", *monomials)


def _affine(layer: "Layer", x: list[Expr]) -> tuple[Expr, ...]:
    if len(x) != layer.shape[1]:
        raise Misuse("a {} x {} matrix meets a vector of length {}".format(*layer.shape, len(x)))
    return tuple(
        make("add", *(weight_term(w) * x[j] for j, w in row), weight_term(b)) for row, b in paced(layer.neurons())
    )


def _width(network: Value, i: Value) -> Expr:
    k = integer(i, "a layer's number")
    if k < 0:
        raise Misuse(f"layers count from 0, got {k}")
    return num(_network(network).width(k))


def _theta(network: Value) -> tuple[Expr, ...]:
    if _network(network).parameter_count > MAX_LENGTH:
        raise Misuse(f"a vector has at most {MAX_LENGTH:,} entries: weights(N, i) leaves the zeros out")
    matrices = (matrix for layer in _network(network).layers for matrix in (layer.weight, layer.bias))
    return tuple(weight_term(entry) for matrix in matrices for entry in paced(matrix.to_list_flat()))


def _max_weight(network: Value) -> Value:
    return REDUCTIONS["norminf"]([weight_term(w) for layer in _network(network).layers for w in layer.entries()])


def _dot(a: Value, b: Value) -> Expr:
    x, y = entries(a), entries(b)
    if len(x) != len(y):
        raise Misuse(f"a vector of length {len(x)} meets a vector of length {len(y)}")
    return folded("add", [p * q for p, q in paced(zip(x, y, strict=True))])


SPECIAL: dict[str, tuple[tuple[int, ...], Callable[..., Value]]] = {
    "ind": ((1,), lambda formula: make("ind", condition(formula))),
    "dot": ((2,), _dot),
    "depth": ((1,), lambda N: num(_network(N).depth)),
    "hidden": ((1,), lambda N: num(_network(N).hidden)),
    "inputs": ((1,), lambda N: num(_network(N).inputs)),
    "outputs": ((1,), lambda N: num(_network(N).outputs)),
    "params": ((1,), lambda N: num(_network(N).parameter_count)),
    "nonzeros": ((1,), lambda N: num(_network(N).nonzeros)),
    "arch": ((1,), lambda N: tuple(map(num, _network(N).architecture))),
    "width": ((2,), _width),
    "theta": ((1,), _theta),
    "maxweight": ((1,), _max_weight),
    "weights": ((2,), lambda N, i: tuple(weight_term(w) for row, _ in _layer(N, i).neurons() for _, w in sorted(row))),
    "bias": ((2,), lambda N, i: tuple(weight_term(b) for _, b in _layer(N, i).neurons())),
    "rowsums": (
        (2,),
        lambda N, i: tuple(REDUCTIONS["norm1"]([weight_term(w) for _, w in row]) for row, _ in _layer(N, i).neurons()),
    ),
    "layer": ((3,), lambda N, i, x: _affine(_layer(N, i), entries(x))),
}

ELSEWHERE = (
    *("all", "any", "sup", "inf", "integral", "lipschitz", "limit", "derivative", "realize"),
    *("affine", "relu_net", "compose", "parallel", "from_layers", "network"),
    *("neurons", "matrix", "preactivation", "ifelse", "zeros"),
    *("norm", "opnorm", "frobenius", "transpose", "trace", "outer", "expect", "prob", "variance", "independent"),
)
"""The built-in functions that other modules define."""

NAMES = frozenset({*ENTRYWISE, *REDUCTIONS, *SPECIAL, *ELSEWHERE})


def builtin(name: str, args: list[Value]) -> Value:
    """The value of a function from the tables above."""
    if name in REDUCTIONS:
        return REDUCTIONS[name](entries(*args))
    counts = (ENTRYWISE.get(name) or SPECIAL[name])[0]
    if len(args) not in counts:
        raise Misuse(f"{name} takes {' or '.join(map(str, counts))} argument{'s' * (counts != (1,))}, got {len(args)}")
    return entrywise(ENTRYWISE[name][1], *args) if name in ENTRYWISE else SPECIAL[name][1](*args)


def measured(name: str, named: Named, *ends: Value) -> Value | None:
    """`params`, `neurons`, `nonzeros` or `maxweight` of some layers of a rational network, if there are such layers."""
    network, numbers = named.network, [integer(end, "a layer's number") for end in ends] or [1, named.network.depth]
    if network.symbols or not 1 <= numbers[0] <= numbers[-1] <= network.depth:
        return None
    part = type(network)(network.layers[numbers[0] - 1 : numbers[-1]])
    return num(sum(part.architecture[1:])) if name == "neurons" else builtin(name, [Named(named.name, part)])


def realize(named: Value, x: list[Expr], activation: Callable[[Expr], Value] | None = None) -> tuple[Expr, ...]:
    """The outputs of a network. With symbolic weights or another activation, they are written out."""
    network = _network(named)
    if len(x) != network.inputs:
        raise Misuse(f"{describe(named)} of architecture {network.architecture} gets an input of length {len(x)}")
    if activation is None and not network.symbols:
        application = node("apply", tuple(x), named)
        return tuple(node("output", (application,), i) for i in range(network.outputs))
    y = tuple(x)
    for k, layer in enumerate(network.layers):
        y = _affine(layer, [scalar((activation or relu)(z)) for z in y] if k else x)
    low, high = network.clip or (None, None)
    y = y if high is None else tuple(make("min", z, num(high)) for z in y)
    return y if low is None else tuple(make("max", z, num(low)) for z in y)


def unrolled(expr: Expr) -> Expr:
    """The same with each network written out in sums and maxima."""
    outputs: dict[Expr, list[Expr]] = {}
    done: dict[Expr, Expr] = {}
    for part in walk(expr):
        if part.op == "apply":
            x = [done[arg] for arg in part.args]
            needed = [condition for condition in map(defined, x) if condition is not TRUE]
            outputs[part] = [provided(y, *needed) for y in realize(part.value, x, relu)]
        elif part.op == "output":
            done[part] = outputs[part.args[0]][part.value]
        else:
            done[part] = rebuild(part, [done[arg] for arg in part.args]) if part.args else part
    return done[expr]
