"""Networks of symbolic size, such as `max_net(d)`, and vectors of symbolic length. They add these operations:

| op | args | value |
|---|---|---|
| `family` | its sizes | the name in FAMILIES |
| those in SIZES | a `family`, and for `width` a layer's number | |
| `vector` | its length | its name |
| `reduced` | a `vector` | the name in FOLDS of the function of its entries |
| `image` | a `family` with one output, and a `vector` | |

Only the kernel's rule `families` gives them a meaning.
"""

from collections.abc import Sequence
from functools import lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from flint import fmpq

from relucheck.language.arithmetic import Undefined
from relucheck.language.expr import Expr, node, num
from relucheck.language.values import MAX_LENGTH, Member, Misuse, Unsized, Value, describe, scalar

if TYPE_CHECKING:
    from relunet import Network, recipes
    from relunet.shapes import Arithmetic, Shape

FAMILIES = {
    "norm1_net": ("representations.NORM1", 1),
    "max_net": ("representations.MAXIMUM", 1),
    "convolution_net": ("representations.CONVOLUTION", 2),
    "interpolation_net": ("approximants.INTERPOLANT", 1),
    "halving_net": ("approximants.HALVING", 2),
}
"""Where each is defined in `relunet.constructions`, and its number of sizes."""

SIZES = ("hidden", "inputs", "outputs", "params", "width")
FOLDS = {"max": "max", "min": "min", "sum": "sum", "norm1": "sum", "norminf": "max"}
"""Functions f of a vector, each with the g for which f(x, y) == g(f(x), f(y))."""
OPERATIONS = frozenset({"family", "vector"})
MAX_BITS = 128
"""A fixed size is below 2^128, which limits the depth of a recursion."""


def family(name: str) -> "recipes.Family":
    module, _, constant = FAMILIES[name][0].partition(".")
    found: recipes.Family = getattr(import_module(f"relunet.constructions.{module}"), constant)
    return found


def member(name: str, *sizes: Value) -> Member:
    return Member(node("family", tuple(map(scalar, sizes)), name))


def fixed(name: str, sizes: Sequence[fmpq]) -> tuple["recipes.Member", "Shape"]:
    """A member at sizes that are numbers, and its shape. Raises `Undefined` if there is none."""
    from relunet import NetworkError, recipes, shapes

    if any(size.height_bits() > MAX_BITS for size in sizes):
        raise Misuse(f"a fixed size of {name} is a fraction of numbers below 2^{MAX_BITS}")
    found = recipes.Member(family(name), [int(size.p) if size.q == 1 else size for size in sizes])
    try:
        return found, found.shape(shapes.NUMBERS)
    except NetworkError as error:
        raise Undefined(f"{name}({', '.join(map(str, sizes))}) does not exist: {error}") from None


def _fixed(expr: Expr) -> tuple["recipes.Member", "Shape"]:
    if any(size.op != "num" for size in expr.args):
        raise Misuse(f"this needs fixed sizes; of {expr!r:.60} a statement can ask depth, {', '.join(SIZES)}")
    try:
        return fixed(expr.value, [size.value for size in expr.args])
    except Undefined as error:
        raise Misuse(str(error)) from None


@lru_cache(maxsize=8)
def network(expr: Expr) -> "Network":
    """The concrete network of a `family` node with fixed sizes."""
    from relunet import recipes

    found, shape = _fixed(expr)
    if not found.family.has_weights:
        raise Misuse(f"{expr.value} is a shape alone: its weights depend on more than its sizes")
    if sum(shape.architecture) > MAX_LENGTH:
        raise Misuse(f"{expr!r:.60} has more than {MAX_LENGTH:,} neurons")
    return recipes.build(found)


def measured(m: "Arithmetic", shape: "Shape", op: str, *layer: Any) -> Any:
    """One of SIZES, by the shape rules."""
    if op == "width":
        return shape.width(m, *layer)
    return shape.parameter_count(m) if op == "params" else getattr(shape, op)


def size(op: str, of: Member, *layer: Expr) -> Value:
    if op == "arch":
        return tuple(map(num, _fixed(of.expr)[1].architecture))
    if op == "depth":
        return scalar(size("hidden", of)) + 1
    if all(i.op == "num" and i.value.q == 1 and i.value >= 0 for i in layer) and not variable(of.expr):
        from relunet.shapes import NUMBERS

        return num(measured(NUMBERS, _fixed(of.expr)[1], op, *(int(i.value.p) for i in layer)))
    return node(op, (of.expr, *layer))


def variable(expr: Expr) -> bool:
    """Whether a size of this `family` node is not a plain number."""
    return any(size.op != "num" for size in expr.args)


def reduced(name: str, vector: Unsized) -> Expr:
    if name == "len":
        return vector.expr.args[0]
    if name not in FOLDS:
        raise Misuse(f"of {describe(vector)} a statement can ask len, {', '.join(FOLDS)}, and a family's output")
    return node("reduced", (vector.expr,), name)
