"""The forms of a network in a statement: a `Named` one with rational weights, and a term that may list its layers."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from relucheck.language.domains import defined, total
from relucheck.language.evident import ZERO, Known, provided
from relucheck.language.expr import FALSE, TRUE, Expr, Named, conjuncts, make, num, walk
from relucheck.language.functions import weight_term
from relucheck.language.networks import explicit, terms
from relucheck.language.networks.explicit import Layer
from relucheck.language.values import Misuse, Net, Value, describe

if TYPE_CHECKING:
    from relunet import Network

MAX_ENTRIES = 2**16
"""The most entries of a network with rational weights that can be part of a term."""


def is_network(value: Value) -> bool:
    return isinstance(value, Net | Named)


def sealed(code: Expr, *conditions: Expr, outputs: Expr | None = None) -> Net:
    """The network, with all that it needs to be defined at the top of its code."""
    needed = (part for part in conjuncts(defined(code), *conditions) if part is not TRUE and not _is_true(part))
    return Net(provided(total(code), *dict.fromkeys(needed)), outputs)


def _is_true(condition: Expr) -> bool:
    return make("ind", condition) is num(1)


def conditions(net: Net) -> list[Expr]:
    return [] if (needed := defined(net.code)) is TRUE else conjuncts(needed)


def listed(layers: Sequence[Layer], *needed: Expr) -> Net:
    return sealed(explicit.code_of(layers), *needed, outputs=total(layers[-1].rows))


def unfit(known: Known, reason: str) -> Net:
    """There is no such network. That is a fault in the text, unless the reading is lenient."""
    if not known.lenient:
        raise Misuse(reason)
    return listed([explicit.identity(num(1))], FALSE)


def as_term(value: Value) -> Net:
    if isinstance(value, Net):
        return value
    if not isinstance(value, Named):
        raise Misuse(f"expected a network, got {describe(value)}")
    return _from_named(value)


def plain(value: Named) -> "Network":
    if value.network.clip:
        raise Misuse(f"{describe(value)} clips its output: give it as .lowered(), or write clip(...) in the statement")
    return value.network


@lru_cache(maxsize=32)
def _from_named(value: Named) -> Net:
    def layer(rows: list[dict[int, Expr]], biases: list[Expr], columns: int) -> Layer:
        def weight(i: Expr, j: Expr) -> Expr:
            return rows[int(i.value.p)].get(int(j.value.p), ZERO)

        return Layer(num(len(rows)), num(columns), weight, lambda i: biases[int(i.value.p)])

    network, layers = plain(value), []
    if network.parameter_count > MAX_ENTRIES or max(network.architecture) > explicit.MAX_LISTED:
        raise Misuse(f"{describe(value)} is too large for this: the limit is {MAX_ENTRIES:,} parameters")
    for own in network.layers:
        rows = [{j: weight_term(w) for j, w in row} for row, _ in own.neurons()]
        layers.append(layer(rows, [weight_term(b) for _, b in own.neurons()], own.shape[1]))
    return listed(layers)


def neurons(value: Value) -> int | None:
    """Their number with the inputs, if all the network's sizes and weights are rational numbers."""
    if isinstance(value, Named):
        return None if value.network.symbols else sum(value.network.architecture)
    code = as_term(value).code
    if terms.name_of(code) == "layers" and all(x.op == "num" or terms.name_of(x) == "list" for x in walk(*code.args)):
        return sum(int(size.value.p) for size in explicit.widths(explicit.layers_of(code)))
    return None


def as_named(value: Value) -> Named:
    """For a network of which `neurons` gives a number."""
    return value if isinstance(value, Named) else _from_code(as_term(value).code)


@lru_cache(maxsize=256)
def _from_code(code: Expr) -> Named:
    from relunet import Network

    pairs = zip(code.args[2::3], code.args[3::3], strict=True)
    layers = [([[w.value for w in row.args] for row in W.args], [x.value for x in b.args]) for W, b in pairs]
    return Named("network", Network(layers))


def fixed(known: Known, *sizes: Expr | None) -> Expr | None:
    """The number that some equal sizes are, or that a hypothesis gives one of them."""
    stated = (h.args[::step] for h in known.hypotheses if h.op == "eq" for step in (1, -1))
    candidates = (*sizes, *(b for a, b in stated if terms.bare(a) in sizes))
    return next((size for size in candidates if size and size.op == "num" and size.value.q == 1 <= size.value), None)


def fixed_outputs(known: Known, net: Net) -> Expr | None:
    return fixed(known, net.outputs, terms.outputs(terms.bare(net.code)))
