"""What a statement can ask of any network: its sizes, its entries and its values."""

from collections.abc import Callable, Sequence
from functools import partial

from relucheck.language import arrays, functions
from relucheck.language.arrays import COLUMN, ROW
from relucheck.language.binders import fresh_index, function
from relucheck.language.domains import defined, domain, total
from relucheck.language.evident import ONE, ZERO, Known, provided, shifted
from relucheck.language.expr import TRUE, Expr, Named, conjuncts, make, node, num, substitute, var
from relucheck.language.networks import calculus, explicit, forms, terms
from relucheck.language.networks.calculus import observed
from relucheck.language.operations import OPERATIONS
from relucheck.language.values import MAX_LENGTH, Array, Misuse, Net, Value, describe, entries, mapped, scalar

Activation = Callable[[Expr], Value]
MAX_WRITTEN_OUT = 12
"""The values of a rational network with at most so many neurons are written out as sums and maxima."""


def _guarded(value: Value, *conditions: Expr) -> Value:
    needed = dict.fromkeys(part for part in conjuncts(*conditions) if part is not TRUE)
    return mapped(value, lambda term: provided(term, *needed))


def _vector(size: Expr, entry: explicit.Vector) -> Value:
    if size.op == "num" and 1 <= size.value <= explicit.MAX_LISTED:
        return tuple(entry(num(i)) for i in range(int(size.value.p)))
    return Array((size,), entry(ROW))


def _layer(known: Known, net: Net, number: Value) -> tuple[Expr, list[Expr]]:
    """The number of a layer, and the conditions for there to be such a layer."""
    k, depth = scalar(number), observed("depth", net)
    if (
        k.op == "num"
        and not known.lenient
        and (k.value.q != 1 or k.value < 1 or (depth.op == "num" and k.value > depth.value))
    ):
        raise Misuse(f"{describe(net)} has the layers 1 to {depth!r:.60}, and no layer {k}")
    return total(k), [defined(k), *known.missing(k, ONE, depth)]


def _width(known: Known, net: Net, number: Value) -> Value:
    k, depth = scalar(number), observed("depth", net)
    if k.op == "num" and k.value < 0 and not known.lenient:
        raise Misuse(f"layers count from 0, got {k}")
    width = observed("width", net, total(k))
    inside = calculus.layers_of(net) or known.at_most(k, depth)
    return _guarded(width if inside else make("ind", make("le", k, depth)) * width, defined(k), *known.missing(k, ZERO))


def _end(known: Known, size: Expr, fixed: Expr | None) -> Value:
    """The number of inputs or outputs. A fixed number lets a range up to it be written out."""
    return provided(fixed, *[make("eq", size, fixed)] * (not known.equal(size, fixed))) if fixed else size


def _inputs(known: Known, net: Net) -> Value:
    size = observed("width", net, ZERO)
    return _end(known, size, forms.fixed(known, size))


def _measure(name: str, known: Known, net: Net, *layers: Value) -> Value:
    """Of all the layers, of one, or of those from one to another."""
    depth = observed("depth", net)
    first, last = (scalar(layers[0]), scalar(layers[-1])) if layers else (ONE, depth)
    needed = [defined(first), defined(last), *known.missing(first, ONE)]
    needed += [] if last is depth else known.missing(last, last, depth)
    return _guarded(observed(name, net, total(first), total(last)), *needed)


def _matrix(known: Known, net: Net, number: Value) -> Value:
    k, needed = _layer(known, net, number)
    sizes = observed("width", net, k), observed("width", net, shifted(k, -1))
    return _guarded(Array(sizes, observed("weight", net, k, ROW, COLUMN)), *needed)


def _by_neuron(known: Known, net: Net, number: Value, term: Callable[[explicit.Layer, Expr], Expr]) -> Value:
    k, needed = _layer(known, net, number)
    sizes = observed("width", net, k), observed("width", net, shifted(k, -1))
    layer = explicit.Layer(*sizes, partial(observed, "weight", net, k), partial(observed, "bias", net, k))
    return _guarded(_vector(layer.rows, partial(term, layer)), *needed)


def _row_sum(layer: explicit.Layer, i: Expr) -> Expr:
    return explicit.over("sum", layer.columns, lambda j: make("abs", layer.weight(i, j)))


def _input(known: Known, size: Expr, x: Value) -> list[Expr]:
    """The conditions for a vector to be defined and to have this length."""
    length, entry = calculus.vector(x)
    fits = calculus.agreeing(known, "a layer with {} input(s) gets a vector of length {}", size, total(length))
    return [defined(length), defined(explicit.over("pack", total(length), entry)), *fits]


def _applied_layer(known: Known, net: Net, number: Value, x: Value) -> Value:
    needed = _input(known, observed("width", net, shifted(total(scalar(number)), -1)), x)
    return _guarded(_by_neuron(known, net, number, lambda layer, i: layer.at(calculus.vector(x)[1], i)), *needed)


def _theta(known: Known, net: Net) -> Value:
    layers, size = calculus.layers_of(net), observed("params", net, ONE, observed("depth", net))
    if not (layers and size.op == "num" and size.value <= MAX_LENGTH):
        return Array((size,), node("entry", (terms.call("theta", terms.bare(net.code)), ROW)))
    rows = (_vector(one.rows, lambda i: _vector(one.columns, partial(one.weight, i))) for one in layers)  # type: ignore[arg-type,return-value]  # noqa: B023
    return tuple(entries(*((W, _vector(one.rows, one.bias)) for W, one in zip(rows, layers, strict=True))))


def _is_positive(term: Expr) -> bool:
    if term.op in ("add", "mul"):
        return all(map(_is_positive, term.args))
    return term.op == "exp" or (term.op == "num" and term.value > 0)


def _is_total(term: Expr) -> bool:
    """Whether it is evidently defined everywhere, as tanh and softplus are."""
    safe = term.op in ("div", "ln") and _is_positive(term.args[-1])
    is_operation = term.op in OPERATIONS and (safe or domain(term) is TRUE)
    return defined(term) is TRUE or (is_operation and all(map(_is_total, term.args)))


def _as_function(activation: Activation) -> Expr:
    body = scalar(activation(hole := var("#activation")))
    if not _is_total(body):
        raise Misuse("for a network of any size, the activation must evidently be defined at every number")
    return function(substitute(body, {hole: (index := fresh_index(body))}), index)


def _takes(known: Known, named: Named, x: Value) -> bool:
    """Where the length of the input does not fit, `functions.realize` says so, unless the reading is lenient."""
    return not known.lenient or named.network.inputs == len(entries(x))


def preactivation(known: Known, value: Value, number: Value | None, x: Value, activation: Activation | None) -> Value:
    """The values in a layer before the activation. Those of the last layer, which None stands for, are the outputs."""
    if number is None and not isinstance(x, Array):
        large = (forms.neurons(value) or 0) > MAX_WRITTEN_OUT
        if (isinstance(value, Named) or large) and _takes(known, forms.as_named(value), x):
            found = functions.realize(forms.as_named(value), entries(x), activation)
            return _guarded(found, *map(defined, entries(x))) if known.lenient and activation else found
    net = forms.as_term(value)
    k, needed = (observed("depth", net), []) if number is None else _layer(known, net, number)
    needed = [*forms.conditions(net), *needed, *_input(known, observed("width", net, ZERO), x)]
    size, x = observed("width", net, k), mapped(x, total)
    if number is None and (fixed := forms.fixed_outputs(known, net)):
        size, needed = fixed, needed + [make("eq", size, fixed)] * (not known.equal(size, fixed))
    own = [_as_function(activation)] if activation else []
    code = calculus.coded(x)
    return _guarded(_vector(size, lambda i: observed("preactivation", net, k, code, i, *own)), *needed)


OBSERVERS: dict[str, tuple[str, Callable[..., Value]]] = {
    "depth": ("P", lambda known, net: observed("depth", net)),
    "hidden": ("P", lambda known, net: observed("depth", net) - 1),
    "inputs": ("P", _inputs),
    "outputs": ("P", lambda known, net: _end(known, calculus.outputs(net), forms.fixed_outputs(known, net))),
    "width": ("P, k", _width),
    "arch": ("P", lambda known, net: _vector(observed("depth", net) + 1, partial(observed, "width", net))),
    **{name: ("P; P, k; P, first, last", partial(_measure, name)) for name in terms.MEASURES},
    "matrix": ("P, k", _matrix),
    "bias": ("P, k", lambda known, net, k: _by_neuron(known, net, k, lambda layer, i: layer.bias(i))),
    "rowsums": ("P, k", lambda known, net, k: _by_neuron(known, net, k, _row_sum)),
    "layer": ("P, k, x", _applied_layer),
    "theta": ("P", _theta),
    "weights": ("P, k", lambda known, net, k: functions.builtin("weights", [_rational(net), k])),
}
"""Each with the ways to call it."""


def _rational(net: Net) -> Named:
    if not forms.neurons(net):
        raise Misuse("weights leaves the zeros out, so it needs rational weights: write matrix(P, k)")
    return forms.as_named(net)


def _by_itself(known: Known, name: str, named: Named, args: Sequence[Value]) -> Value | None:
    """A `Named` network answers at fixed layers, whatever its size."""
    layers = [scalar(k) for k in args[: 1 if name == "layer" else 2]]
    if arrays.among(*args) or any(k.op != "num" for k in layers):
        return None
    if name == "nonzeros" and named.network.symbols:
        return None
    least, most = (0, MAX_LENGTH) if name == "width" else (1, named.network.depth)
    if known.lenient and not all(k.value.q == 1 and least <= k.value <= most for k in layers):
        return None
    if name in functions.SPECIAL and len(args) + 1 in functions.SPECIAL[name][0]:
        return functions.builtin(name, [named, *args])
    return functions.measured(name, named, *args) if name in terms.MEASURES else None


def observation(known: Known, name: str, value: Value, *args: Value) -> Value:
    if isinstance(value, Named) and (found := _by_itself(known, name, value, args)) is not None:
        return found
    net = forms.as_term(value)
    return _guarded(OBSERVERS[name][1](known, net, *args), *forms.conditions(net))
