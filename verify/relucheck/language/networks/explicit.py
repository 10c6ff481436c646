"""Networks whose layers are listed. Their widths and weights are terms, and all else is computed from those."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from itertools import count
from typing import NamedTuple

from relucheck.base import budget
from relucheck.language import arrays
from relucheck.language.arrays import COLUMN, ROW, only_if
from relucheck.language.binders import fresh_index
from relucheck.language.domains import defined, total, whole
from relucheck.language.evident import ONE, ZERO, linear, provided, shifted
from relucheck.language.expr import TRUE, Expr, make, node, num, opened
from relucheck.language.functions import relu
from relucheck.language.networks import terms

MAX_LISTED = 4096
"""Along an axis of a fixed size up to this, entries are written out."""
Vector = Callable[[Expr], Expr]
"""The entry at each position that is in range."""
_SLOTS = count()


class Layer(NamedTuple):
    rows: Expr
    columns: Expr
    weight: Callable[[Expr, Expr], Expr]
    bias: Vector

    @property
    def is_identity(self) -> bool:
        """Whether its matrix evidently is the identity of a symbolic size."""
        square = self.rows is self.columns and self.rows.op != "num"
        return square and self.weight(ROW, COLUMN) is _diagonal(ROW, COLUMN)

    def times(self, x: Vector, i: Expr) -> Expr:
        if self.is_identity:
            return x(i)
        return over("sum", self.columns, lambda j: ZERO if (w := self.weight(i, j)) is ZERO else product(w, x(j)))

    def at(self, x: Vector, i: Expr) -> Expr:
        return added(self.times(x, i), self.bias(i))

    def after(self, inner: "Layer") -> "Layer":
        """The one affine map that does the work of both."""

        def weight(i: Expr, j: Expr) -> Expr:
            return self.weight(i, j) if inner.is_identity else self.times(lambda t: inner.weight(t, j), i)

        return Layer(self.rows, inner.columns, weight, partial(self.at, inner.bias))

    def beside(self, other: "Layer") -> "Layer":
        """The block diagonal of the two."""
        m, n = self.rows, self.columns

        def weight(i: Expr, j: Expr) -> Expr:
            upper = partial(_joined, n, lambda t: self.weight(i, t), lambda _: ZERO, j)
            return _joined(m, lambda _: upper(), lambda s: _joined(n, lambda _: ZERO, partial(other.weight, s), j), i)

        return Layer(m + other.rows, n + other.columns, weight, partial(_joined, m, self.bias, other.bias))


def _diagonal(i: Expr, j: Expr) -> Expr:
    return make("ind", make("eq", i, j))


def identity(n: Expr) -> Layer:
    return Layer(n, n, _diagonal, lambda _: ZERO)


def added(*parts: Expr) -> Expr:
    return make("add", *(part for part in parts if part is not ZERO))


def product(*factors: Expr) -> Expr:
    return ZERO if ZERO in factors else make("mul", *(factor for factor in factors if factor is not ONE))


def where(condition: Expr, term: Callable[[], Expr]) -> Expr:
    """The term where a condition holds. Elsewhere it is 0, whether or not the term is defined."""
    if (truth := make("ind", condition)).op == "num":
        return term() if truth is ONE else ZERO
    if (value := term()) is ZERO or defined(plain := total(value)) is not TRUE:
        return ZERO if value is ZERO else only_if(condition, value)
    needed = [] if plain is value else [make("or", make("not", condition), defined(value))]
    return provided(product(truth, plain), *needed)


def _joined(length: Expr, first: Vector, second: Vector, i: Expr) -> Expr:
    """An entry of one vector after another."""
    return added(
        where(make("lt", i, length), partial(first, i)), where(make("le", length, i), lambda: second(i - length))
    )


def picked(length: int, term: Callable[[int], Expr], place: Expr, first: int = 0) -> Expr:
    """The one of so many terms, counted from `first`, that has this number, and 0 if none has."""
    if place.op == "num":
        return term(int(place.value.p) - first) if place.value.q == 1 and 0 <= place.value - first < length else ZERO
    return added(*(where(make("eq", place, num(k + first)), partial(term, k)) for k in range(length)))


_JOINS: dict[str, Callable[..., Expr]] = {
    "sum": added,
    "maximum": lambda *parts: make("max", *dict.fromkeys(parts)),
    "all": lambda *parts: make("and", *dict.fromkeys(parts)),
    "pack": partial(terms.call, "list"),
}


def over(op: str, size: Expr, term: Vector) -> Expr:
    """The `sum`, `maximum`, `all` or `pack` of the terms at the positions below a size, which is at least 1."""
    if size.op == "num" and size.value.q == 1 and 1 <= size.value <= MAX_LISTED:
        budget.spend(12 * int(size.value.p))
        return _JOINS[op](*(term(num(k)) for k in range(int(size.value.p))))
    body = term(slot := node("slot", (), next(_SLOTS)))
    if op in ("sum", "maximum") and body is ZERO:
        return ZERO
    index = fresh_index(body, size)
    return arrays.folded(op, lambda i: arrays.filled(body, {slot: i}), index, ZERO, shifted(size, -1))


def entry(code: Expr, places: Sequence[Expr], sizes: Sequence[Expr]) -> Expr:
    """An entry of a vector or a matrix of these sizes, at a position that is in range."""
    if not places:
        return code
    if terms.name_of(code) == "list" and (len(places) == 1 or num(len(code.args)) is sizes[0]):
        return picked(len(code.args), lambda k: entry(code.args[k], places[1:], sizes[1:]), places[0])
    fits = code.op == "pack" and code.args[1].args[1] is ZERO and not linear(code.args[1].args[2] + 1 - sizes[0])
    return entry(opened(code, places[0]) if fits else node("entry", (code, places[0])), places[1:], sizes[1:])


def code_of(layers: Sequence[Layer]) -> Expr:
    def matrix(layer: Layer) -> Expr:
        return over("pack", layer.rows, lambda i: over("pack", layer.columns, partial(layer.weight, i)))

    parts = (part for one in layers for part in (one.rows, matrix(one), over("pack", one.rows, one.bias)))
    return terms.call("layers", layers[0].columns, *parts)


@lru_cache(maxsize=256)
def layers_of(code: Expr) -> tuple[Layer, ...]:
    """None at all, unless the code lists them."""

    def layer(n: Expr, m: Expr, W: Expr, b: Expr) -> Layer:
        return Layer(m, n, cache(lambda i, j: entry(W, (i, j), (m, n))), lambda i: entry(b, (i,), (m,)))

    if terms.name_of(code) != "layers" or len(code.args) % 3 != 1:
        return ()
    return tuple(map(layer, code.args[:1] + code.args[1::3], code.args[1::3], code.args[2::3], code.args[3::3]))


def widths(layers: Sequence[Layer]) -> list[Expr]:
    return [layers[0].columns, *(layer.rows for layer in layers)]


def preactivations(layers: Sequence[Layer], x: Vector, activation: Callable[[Expr], Expr] = relu) -> list[Vector]:
    """Those of each layer."""
    found: list[Vector] = []
    for layer in layers:
        found.append(z := cache(partial(layer.at, x)))
        x = partial(lambda z, j: activation(z(j)), z)
    return found


def _each_entry(op: str, layer: Layer, term: Callable[[Expr], Expr]) -> Expr:
    weights = over(op, layer.rows, lambda i: over(op, layer.columns, lambda j: term(layer.weight(i, j))))
    return _JOINS[op](weights, over(op, layer.rows, lambda i: term(layer.bias(i))))


_MEASURES: dict[str, Callable[[Layer], Expr]] = {
    "params": lambda layer: layer.rows * (layer.columns + 1),
    "neurons": lambda layer: layer.rows,
    "nonzeros": lambda layer: _each_entry("sum", layer, lambda w: make("ind", make("ne", w, ZERO))),
    "maxweight": lambda layer: _each_entry("maximum", layer, partial(make, "abs")),
}


def observed(layers: Sequence[Layer], name: str, *args: Expr) -> Expr:
    """One of `terms.OBSERVERS`, at arguments that meet `in_range`."""
    depth = len(layers)
    match name, args:
        case "width", (k,):
            return picked(depth + 1, widths(layers).__getitem__, k)
        case "weight", (k, i, j):
            return picked(depth, lambda t: layers[t].weight(i, j), k, first=1)
        case "bias", (k, i):
            return picked(depth, lambda t: layers[t].bias(i), k, first=1)
        case "preactivation", (k, x, i, *own):
            activation = partial(opened, own[0]) if own else relu
            z = preactivations(layers, lambda j: entry(x, (j,), (layers[0].columns,)), activation)
            return picked(depth, lambda t: z[t](i), k, first=1)
        case _, (first, last):
            parts = (
                where(
                    make("le", first, num(k)), partial(where, make("le", num(k), last), partial(_MEASURES[name], one))
                )
                for k, one in enumerate(layers, 1)
            )
            return _JOINS["maximum" if name == "maxweight" else "sum"](*parts)
    return num(depth)


def in_range(layers: Sequence[Layer], name: str, *args: Expr) -> list[Expr]:
    """That the widths are those of a network, and that an observer's arguments are positions in it."""

    def between(x: Expr, low: Expr, high: Expr) -> list[Expr]:
        return [whole(x), make("le", low, x), make("le", x, high)]

    depth, width = num(len(layers)), partial(observed, layers, "width")
    needed = [part for size in widths(layers) for part in (whole(size), make("le", ONE, size))]
    if name in terms.MEASURES:
        return [*needed, *map(whole, args), make("le", ONE, args[0]), make("le", args[1], depth)]
    if args:
        needed += between(args[0], num(name != "width"), depth)
    places = args[2:3] if name == "preactivation" else args[1:]
    return needed + [part for t, i in enumerate(places) for part in between(i, ZERO, width(args[0] - t) - 1)]


def equal(first: Sequence[Layer], second: Sequence[Layer]) -> Expr:
    """That two networks have the same widths and entries."""

    def entries(a: Layer, b: Layer) -> Expr:
        def row(i: Expr) -> Expr:
            weights = over("all", a.columns, lambda j: make("eq", a.weight(i, j), b.weight(i, j)))
            return make("and", weights, make("eq", a.bias(i), b.bias(i)))

        return over("all", a.rows, row)

    if len(first) != len(second):
        return make("eq", num(len(first)), num(len(second)))
    sizes = [make("eq", *pair) for pair in zip(widths(first), widths(second), strict=True)]
    fixed_apart = any(make("ind", size) is ZERO for size in sizes)
    return make("and", *sizes, *([TRUE] if fixed_apart else map(entries, first, second)))
