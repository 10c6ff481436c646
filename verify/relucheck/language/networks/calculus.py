"""The functions that build networks."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import groupby, pairwise

from relucheck.base import budget
from relucheck.language import arrays, ranges
from relucheck.language.binders import fresh_index
from relucheck.language.context import Context
from relucheck.language.domains import defined, total
from relucheck.language.evident import ONE, ZERO, Known, shifted
from relucheck.language.expr import FALSE, Expr, Named, conjuncts, make, node, num, opened, substitute
from relucheck.language.networks import explicit, forms, terms
from relucheck.language.networks.building import TooMany
from relucheck.language.networks.explicit import Layer, Vector
from relucheck.language.numbering import renumbered
from relucheck.language.syntax import Syntax
from relucheck.language.values import Array, Misuse, Net, Region, Value, describe, entries, is_vector, scalar

FEW_NEURONS, MAX_NEURONS = 24, 2**17
"""Rational networks with more than a few neurons are put together by `relunet`."""


def agreeing(known: Known, what: str, a: Expr, b: Expr) -> list[Expr]:
    """The condition for two sizes to be equal. `what` has a place for each."""
    if a.op == b.op == "num" and a is not b and not known.lenient:
        raise Misuse(what.format(a, b))
    return [] if known.equal(a, b) else [make("eq", a, b)]


def _unless_stated(known: Known, *formulas: Expr) -> list[Expr]:
    stated = set(map(renumbered, known.hypotheses))
    return [part for part in conjuncts(*formulas) if renumbered(part) not in stated]


def _size(known: Known, size: Expr) -> tuple[Expr, list[Expr]]:
    """A width without its conditions, and those with the one that it is a whole number from 1 on."""
    plain = total(size)
    if plain.op == "num" and not (plain.value.q == 1 and plain.value >= 1):
        if not known.lenient:
            raise Misuse(f"a width is a whole number from 1 on, got {plain}")
        return ONE, [FALSE]
    return plain, [defined(size), *known.missing(plain, ONE)]


def vector(value: Value) -> tuple[Expr, Vector]:
    """The length of a vector, and its entries. A number counts as a vector of length 1."""
    if isinstance(value, Array):
        if len(value.sizes) != 1:
            raise Misuse(f"expected a vector, got {describe(value)}")
        return value.sizes[0], partial(arrays.at, value)
    items = entries(value)
    return num(len(items)), partial(explicit.picked, len(items), items.__getitem__)


def coded(value: Value) -> Expr:
    """A code whose first entries are those of a vector."""
    size, entry = vector(value)
    if isinstance(value, Array) and value.body.op == "entry" and value.body.args[1] is arrays.ROW:
        code = value.body.args[0]
        if substitute(code, {arrays.ROW: ZERO}) is code:
            return code
    return explicit.over("pack", total(size), entry)


def _matrix(known: Known, value: Value) -> tuple[Expr, Expr, Callable[[Expr, Expr], Expr]]:
    if isinstance(value, Array) and (len(value.sizes) == 2 or value.column):
        return value.sizes[0], (*value.sizes, ONE)[1], partial(arrays.at, value)
    if not (isinstance(value, tuple) and value and all(isinstance(row, tuple) for row in value)):
        raise Misuse(f"affine needs a matrix, which is a list of rows such as [[1, 2]], got {describe(value)}")
    rows = list(map(vector, value))
    for length, _ in rows:
        if length is not rows[0][0]:
            raise Misuse(f"a row of length {rows[0][0]} meets a row of length {length}")
    return num(len(rows)), rows[0][0], lambda i, j: explicit.picked(len(rows), lambda k: rows[k][1](j), i)


def affine(known: Known, W: Value, b: Value | None = None) -> Value:
    m, n, weight = _matrix(known, W)
    length, bias = (m, lambda _: ZERO) if b is None else vector(b)
    (rows, first), (columns, second) = _size(known, m), _size(known, n)
    fits = agreeing(known, "a matrix with {} rows meets a bias of length {}", rows, total(length))
    return forms.listed([Layer(rows, columns, weight, bias)], *first, *second, defined(length), *fits)


def relu_net(known: Known, size: Value) -> Value:
    n, needed = _size(known, scalar(size))
    if n.op == "num" and n.value > FEW_NEURONS and forms.neurons(forms.listed([explicit.identity(ONE)], *needed)):
        _check_count(3 * int(n.value.p))
        return parallel(known, *[relu_net(known, ONE)] * int(n.value.p))
    return forms.listed([explicit.identity(n)] * 2, *needed)


def _check_count(neurons: int) -> None:
    if neurons > MAX_NEURONS:
        raise TooMany(f"a network of a fixed size is built only if it has at most {MAX_NEURONS:,} neurons")


def _rationally(known: Known, name: str, parts: Sequence[Value]) -> Value | None:
    """The work of `relunet`, if the parts are rational and not small."""
    sizes = {part: forms.neurons(part) or 0 for part in set(parts)}
    neurons = sum(map(sizes.__getitem__, parts))
    if not all(sizes.values()) or (neurons <= FEW_NEURONS and Named not in map(type, parts)):
        return None
    import relunet

    _check_count(neurons)
    budget.spend(20 * neurons)
    networks = [forms.plain(forms.as_named(part)) for part in parts]
    try:
        if name == "from_layers":
            return Named("network", relunet.Network([layer for network in networks for layer in network.layers]))
        return Named("network", getattr(relunet, name)(*networks))
    except relunet.NetworkError as error:
        return forms.unfit(known, str(error))


def layers_of(value: Value) -> Sequence[Layer]:
    return explicit.layers_of(terms.bare(forms.as_term(value).code))


def observed(name: str, net: Net, *args: Expr) -> Expr:
    """One of `terms.OBSERVERS`, which means something only where the network is defined."""
    layers = layers_of(net)
    return explicit.observed(layers, name, *args) if layers else terms.call(name, terms.bare(net.code), *args)


def outputs(net: Net) -> Expr:
    return observed("width", net, observed("depth", net))


def _follows(known: Known, outer: Net, inner: Net) -> list[Expr]:
    what = "a network with {} input(s) cannot follow one with {} output(s)"
    return agreeing(known, what, observed("width", outer, ZERO), outputs(inner))


def _composed(known: Known, inner: Value, outer: Value) -> Value:
    P, Q = forms.as_term(outer), forms.as_term(inner)
    fits, later, earlier = _follows(known, P, Q), layers_of(P), layers_of(Q)
    if later and earlier:
        layers = [*earlier[:-1], later[0].after(earlier[-1]), *later[1:]]
        return forms.listed(layers, *forms.conditions(P), *forms.conditions(Q), *fits)
    return forms.sealed(
        terms.call("compose", P.code, Q.code), *fits, outputs=forms.fixed_outputs(known, P) or P.outputs
    )


def _beside(known: Known, first: Value, second: Value) -> Value:
    P, Q = forms.as_term(first), forms.as_term(second)
    what = "networks in parallel need equal depths, got {} and {}"
    fits = agreeing(known, what, observed("depth", P), observed("depth", Q))
    if layers_of(P) and layers_of(Q):
        layers = list(map(Layer.beside, layers_of(P), layers_of(Q)))
        return forms.listed(layers, *forms.conditions(P), *forms.conditions(Q), *fits)
    m, n = forms.fixed_outputs(known, P), forms.fixed_outputs(known, Q)
    return forms.sealed(terms.call("parallel", P.code, Q.code), *fits, outputs=m and n and m + n)


def _is_listed(value: Value) -> bool:
    return isinstance(value, Named) or bool(layers_of(value))


def compose(known: Known, *parts: Value) -> Value:
    """The last acts first. Neighbours whose layers are listed are joined before the others."""

    def joined(nets: Sequence[Value]) -> Value:
        return reduce(partial(_composed, known), reversed(nets))

    runs = (list(run) for _, run in groupby(parts, lambda part: _is_listed(part) or object()))
    return joined([_rationally(known, "compose", run) or joined(run) for run in runs])


def parallel(known: Known, *parts: Value) -> Value:
    return _rationally(known, "parallel", parts) or reduce(partial(_beside, known), parts)


def from_layers(known: Known, *parts: Value) -> Value:
    """The first acts first, and the activation stands between each two."""
    if not all(map(_is_listed, parts)):
        raise Misuse("from_layers takes networks such as affine(W, b): write compose(Q, relu_net(n), P) for others")
    if found := _rationally(known, "from_layers", parts):
        return found
    nets = list(map(forms.as_term, parts))
    needed = [part for net in nets for part in forms.conditions(net)]
    needed += [part for inner, outer in pairwise(nets) for part in _follows(known, outer, inner)]
    return forms.listed([layer for net in nets for layer in layers_of(net)], *needed)


def from_single_layers(known: Known, parts: Sequence[Value]) -> Value:
    """`from_layers` over a fixed range, which means what it does over a symbolic one."""
    depths = (part.network.depth if isinstance(part, Named) else len(layers_of(part)) for part in parts)
    if any(depth > 1 for depth in depths):
        return forms.unfit(known, "from_layers with 'for' takes single layers, such as affine(W, b)")
    return from_layers(known, *parts)


def over_range(context: Context, name: str, body: Syntax, clauses: ranges.Clauses) -> Net:
    """`parallel` or `from_layers` of a symbolic number of networks."""
    if name == "compose":
        raise Misuse("compose needs a fixed number of networks: define S(1) := P; S(k + 1) := compose(P, S(k))")
    known, (index, low, high), value = context.known, *ranges.over_positions(context, body, clauses)
    (first, count), code = known.count(low, high), forms.as_term(value).code
    t = fresh_index(code, index, count)
    members = node(
        "pack", (substitute(code, {index: explicit.added(t, first)}), node("range", (t, ZERO, shifted(count, -1))))
    )

    def member(place: Expr) -> Net:
        return Net(total(opened(members, place)))

    def each(low: Expr, formula: Expr) -> Expr:
        return arrays.folded("all", lambda place: substitute(formula, {t: place}), t, low, shifted(count, -1))

    depth = observed("depth", member(t))
    alike = [] if depth is (wanted := observed("depth", member(ZERO)) if name == "parallel" else ONE) else [depth]
    needed = [each(ZERO, make("eq", own, wanted)) for own in alike]
    if name == "from_layers":
        needed.append(each(ONE, make("eq", observed("width", member(t), ZERO), outputs(member(t - 1)))))
    each_has = (name == "parallel" and forms.fixed_outputs(known, forms.as_term(value))) or None
    whole = terms.call("family" if name == "parallel" else "chain", members, count)
    return forms.sealed(
        whole,
        *known.missing(count, ONE),
        *_unless_stated(known, *needed),
        outputs=total(count * each_has) if each_has else None,
    )


def network(known: Known, architecture: Value, parameters: Value) -> Value:
    """Layer by layer, the parameters are the rows of the matrix and then the bias. Those left over are ignored."""
    (length, width), (count, theta) = vector(architecture), vector(parameters)
    if not is_vector(architecture):
        raise Misuse("an architecture is a vector of at least two widths, such as [1, 8, 1]")
    needed = [
        defined(arrays.code_of(arrays.lifted(known, parameters)))
        if isinstance(parameters, Array)
        else defined(coded(parameters))
    ]
    if isinstance(architecture, Array):
        depth, k = shifted(length, -1), fresh_index(architecture.body, length)
        used = node("sum", (width(k) * (width(k - 1) + 1), node("range", (k, ONE, depth))))
        widths = (
            *arrays.bounds(known, architecture, Region(integer=True)),
            arrays.compare(known, ">=", architecture, ONE),
        )
        needed += [*known.missing(depth, ONE), *_unless_stated(known, *widths, make("le", used, count))]
        return forms.sealed(
            terms.call("read", coded(architecture), depth, coded(parameters)), *needed, outputs=width(depth)
        )
    sizes, layers, used = [_size(known, size) for size in entries(architecture)], [], ZERO
    for (n, _), (m, _) in pairwise(sizes):
        weight = partial(lambda start, n, i, j: theta(explicit.added(start, explicit.product(i, n), j)), used, n)
        layers.append(Layer(m, n, weight, partial(lambda start, i: theta(explicit.added(start, i)), used + m * n)))
        used = explicit.added(used, m * (n + 1))
    if used.op == count.op == "num" and used.value > count.value and not known.lenient:
        raise Misuse(f"this architecture has {used} parameters, and the vector has {count} entries")
    needed += _unless_stated(known, make("le", used, count)) * (not known.at_most(used, count))
    return forms.listed(layers, *(part for _, own in sizes for part in own), *needed)


def equal(known: Known, left: Value, right: Value) -> Expr:
    """That two networks have the same layers."""
    if isinstance(left, Named) and isinstance(right, Named) and not (left.network.symbols or right.network.symbols):
        return make("eq", num(forms.plain(left).layers == forms.plain(right).layers), ONE)
    P, Q = forms.as_term(left), forms.as_term(right)
    if not (layers_of(P) and layers_of(Q)):
        return make("eq", P.code, Q.code)
    exist = [make("eq", node("provided", (ZERO, part)), ZERO) for net in (P, Q) for part in forms.conditions(net)]
    return make("and", *exist, explicit.equal(layers_of(P), layers_of(Q)))


BUILDERS: dict[str, tuple[str, Callable[..., Value]]] = {
    "affine": ("W; W, b", affine),
    "relu_net": ("n", relu_net),
    "network": ("l, theta", network),
    "compose": ("P, ...", compose),
    "parallel": ("P, ...", parallel),
    "from_layers": ("A, ...", from_layers),
}
"""Each with the ways to call it."""
