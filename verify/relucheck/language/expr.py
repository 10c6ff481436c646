"""The expression tree in which statements live. Nothing is simplified, except that rational constants are computed.

Equal trees are the same object, so `is`, `==` and hashing cost nothing. The operations are:

| op | args | value |
|---|---|---|
| `num` | | the rational |
| `var` | | its name; a vector's entries are the variables `x[0]`, `x[1]`, ... |
| `true`, `false` | | |
| those in `operations.OPERATIONS` | numbers; `add`, `mul`, `max` and `min` take two or more | |
| `lt`, `le`, `eq`, `ne` | two numbers | |
| `and`, `or`, `not` | formulas, read from the left until one decides | |
| `ind` | a formula; 1 where it holds and 0 elsewhere | |
| `call` | one or more numbers | the name of an arbitrary function |
| `apply` | a network's inputs | a `Named` network with rational weights |
| `output` | an `apply` | which output |
| `sum`, `prod` | a body and a `range`: over the integers in it | |
| `sup`, `inf`, `integral`, `lipschitz` | a body and one `range` for each axis of a box | |
| `range` | an `index`, its least value and its greatest | |
| `index` | | a number; the nearest enclosing `range` with this index binds it |

`binders` has the operations that only general statements use.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from flint import fmpq, fmpz

from relucheck.language.arithmetic import RELATIONS, Undefined
from relucheck.language.operations import OPERATIONS, exactly

if TYPE_CHECKING:
    from relunet import Network

MEASURES = frozenset({"sup", "inf", "integral", "lipschitz"})
PREDICATES = frozenset({"all", "any", "surely", "independent", "exists", "dominated"})
_SCOPES = {"pack", "maximum", "greatest", "series", "area", "expect", "limit", "derivative", "function"}
GENERAL = frozenset({*PREDICATES, *_SCOPES, "entry", "provided"})
BINDERS = MEASURES | {"sum", "prod", "all", "any", "surely", "independent", *_SCOPES}
FORMULAS = PREDICATES | {*RELATIONS, "and", "or", "not", "true", "false"}


@dataclass(frozen=True, eq=False)
class Named:
    """A network under the name that a statement gives it."""

    name: str
    network: "Network"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Named) and self.name == other.name and self.network is other.network

    def __hash__(self) -> int:
        return id(self.network)


class Expr:
    """A node of the tree. Build nodes with `num`, `var` and `make`, or with Python's arithmetic operators."""

    __slots__ = ("__weakref__", "args", "free", "height", "op", "value")
    op: str
    args: tuple["Expr", ...]
    value: Any
    height: int
    free: frozenset["Expr"] | None
    """What `free_indices` found."""

    def __add__(self, other: "Operand") -> "Expr":
        return make("add", self, _operand(other))

    def __radd__(self, other: "Operand") -> "Expr":
        return make("add", _operand(other), self)

    def __sub__(self, other: "Operand") -> "Expr":
        return make("add", self, -_operand(other))

    def __rsub__(self, other: "Operand") -> "Expr":
        return make("add", _operand(other), -self)

    def __neg__(self) -> "Expr":
        return make("neg", self)

    def __mul__(self, other: "Operand") -> "Expr":
        return make("mul", self, _operand(other))

    def __rmul__(self, other: "Operand") -> "Expr":
        return make("mul", _operand(other), self)

    def __truediv__(self, other: "Operand") -> "Expr":
        return make("div", self, _operand(other))

    def __rtruediv__(self, other: "Operand") -> "Expr":
        return make("div", _operand(other), self)

    def __pow__(self, other: "Operand") -> "Expr":
        return make("pow", self, _operand(other))

    def __reduce__(self) -> tuple[Any, ...]:
        return (num, (self.value,)) if self.op == "num" else (node, (self.op, self.args, self.value))


Operand = Expr | int | fmpq

_NODES: WeakValueDictionary[Any, Expr] = WeakValueDictionary()


def node(op: str, args: tuple[Expr, ...] = (), value: Any = None) -> Expr:
    """The node with exactly these parts."""
    key = (value.p, value.q) if op == "num" else (op, args, value)
    found = _NODES.get(key)
    if found is None:
        found = _NODES[key] = Expr()
        found.op, found.args, found.value, found.free = op, args, value, None
        found.height = 1 + max([arg.height for arg in args]) if args else 1
    return found


def num(value: int | fmpz | fmpq) -> Expr:
    return node("num", (), value if isinstance(value, fmpq) else fmpq(value))


def var(name: str) -> Expr:
    return node("var", (), name)


def symbol(name: str) -> Expr:
    """What stands for an arbitrary function in a substitution."""
    return node("symbol", (), name)


TRUE, FALSE, E, PI = node("true"), node("false"), node("e"), node("pi")
_EMPTY = {"add": num(0), "mul": num(1), "and": TRUE, "or": FALSE}


def make(op: str, *args: Expr) -> Expr:
    """An operation on `args`. If they are numbers and its value is rational, that value.

    Raises `arithmetic.TooLarge` for a value such as 9^9^9. An undefined constant stays as it is.
    """
    if len(args) < 2 and (op in _EMPTY or op in ("max", "min")):
        return args[0] if args else _EMPTY[op]
    if op in OPERATIONS and all([arg.op == "num" for arg in args]):
        try:
            value = exactly(op, [arg.value for arg in args])
        except Undefined:
            value = None
        if value is not None:
            return num(value)
    if op == "ind" and args[0].op in RELATIONS and all(side.op == "num" for side in args[0].args):
        return num(int(RELATIONS[args[0].op](*(side.value for side in args[0].args))))
    return node(op, args)


def _operand(value: Operand) -> Expr:
    return value if isinstance(value, Expr) else num(value)


def walk(*roots: Expr) -> Iterator[Expr]:
    """Each distinct node under the roots, once, and after its arguments."""
    seen: set[Expr] = set()
    stack = [(root, False) for root in reversed(roots)]
    while stack:
        current, ready = stack.pop()
        if ready:
            yield current
        elif current not in seen:
            seen.add(current)
            stack.append((current, True))
            stack.extend([(arg, False) for arg in reversed(current.args)])


def variables(*roots: Expr) -> list[str]:
    """The names of the variables under the roots, from left to right."""
    return [part.value for part in walk(*roots) if part.op == "var"]


def free_indices(expr: Expr) -> frozenset[Expr]:
    """The indices in `expr` that no range in it binds."""
    if expr.free is None:
        if expr.op in BINDERS:
            body, *ranges = expr.args
            limits = (free_indices(end) for span in ranges for end in span.args[1:])
            expr.free = (free_indices(body) - {span.args[0] for span in ranges}).union(*limits)
        else:
            expr.free = frozenset([expr] if expr.op == "index" else []).union(*map(free_indices, expr.args))
    return expr.free


def substitute(expr: Expr, replacements: Mapping[Expr, Expr]) -> Expr:
    """`expr` with variables, free indices or whole subtrees replaced, all at once. No index is captured.

    A `symbol` is replaced by a `function`, wherever it is called. The binder of an `exists` is never replaced as a
    whole, since that formula speaks of the binder and not of its value.
    """
    done = dict(replacements)
    incoming = frozenset[Expr]().union(*map(free_indices, replacements.values()))

    def visit(part: Expr) -> Expr:
        if part not in done:
            if part.op in BINDERS:
                done[part] = rebind(part)
            elif part.op == "exists" and part.args[0] in replacements:
                done[part] = node("exists", (rebind(part.args[0]),))
            elif part.op == "call" and (function := replacements.get(symbol(part.value))):
                done[part] = opened(function, *map(visit, part.args))
            else:
                done[part] = rebuild(part, map(visit, part.args)) if part.args else part
        return done[part]

    def rebind(binder: Expr) -> Expr:
        body, *ranges = binder.args
        bound = [span.args[0] for span in ranges]
        inner = {old: new for old, new in replacements.items() if not free_indices(old).intersection(bound)}
        if incoming.intersection(bound):
            first = 1 + max(part.value for part in walk(binder, *incoming) if part.op == "index")
            fresh = [node("index", (), first + k) for k in range(len(bound))]
            inner, bound = inner | dict(zip(bound, fresh, strict=True)), fresh
        spans = (node("range", (i, *map(visit, r.args[1:])), r.value) for i, r in zip(bound, ranges, strict=True))
        return node(binder.op, (substitute(body, inner), *spans), binder.value)

    return visit(expr)


def opened(binder: Expr, *values: Expr) -> Expr:
    """The body of a binder, with these values for its indices."""
    return substitute(binder.args[0], dict(zip((span.args[0] for span in binder.args[1:]), values, strict=True)))


def rebuild(like: Expr, args: Iterable[Expr]) -> Expr:
    """The operation of `like` on other arguments."""
    return make(like.op, *args) if like.value is None else node(like.op, tuple(args), like.value)


def conjuncts(*formulas: Expr) -> list[Expr]:
    """The formulas, with each `and` at the top taken apart."""
    return [part for formula in formulas for part in (conjuncts(*formula.args) if formula.op == "and" else [formula])]
