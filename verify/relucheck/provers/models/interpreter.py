"""The value of a general expression in many models at once, in floating point. It proves nothing.

The last axis of an array runs over the models, and each binder puts an axis in front. A formula has a margin from -1
to 1, which is positive where it is true. NaN stands for a value that is undefined, or that could not be computed.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache, reduce
from itertools import islice, product
from math import prod
from typing import Any, NamedTuple, Protocol

import numpy as np

from relucheck.base import budget
from relucheck.kernel.rules.model.instance import Equation, peeled
from relucheck.language import Expr, Statement
from relucheck.language.arithmetic import RELATIONS
from relucheck.language.domains import total
from relucheck.language.expr import conjuncts
from relucheck.language.operations import OPERATIONS
from relucheck.provers.models import samples, structure
from relucheck.provers.models.samples import Array
from relucheck.provers.models.structure import free_in

MAX_ELEMENTS, MAX_RANGE, MAX_LEVEL = 1_500_000, 2000, 70
COARSE = "coarse"
"""The value of a `greatest` that is read at the same points as a quantifier, and no further."""
_HUGE = 1e130
_UNDEFINED: Array = np.float64("nan")


class Unsupported(Exception):
    """The models are too large, or do not fit the statement."""


class Vector(NamedTuple):
    """A vector or a matrix. The first axis of the data runs over its entries."""

    data: Array
    sizes: tuple[int, ...]

    def at(self, *positions: Array) -> Array:
        flat: Array = 0
        for position, size in zip(positions, self.sizes, strict=True):
            flat = flat * size + np.fmin(np.fmax(position, 0), size - 1).astype(int)
        return taken(self.data, flat)


def taken(data: Array, positions: Array) -> Array:
    """The entries along the first axis, with the other axes matched from the right."""
    if np.ndim(positions) == 0:
        return data[positions]
    axes = max(data.ndim - 1, positions.ndim)
    data = data.reshape(len(data), *[1] * (axes + 1 - data.ndim), *data.shape[1:])
    return np.take_along_axis(data, positions.reshape(*[1] * (axes + 1 - positions.ndim), *positions.shape), 0)[0]


class Models(Protocol):
    """What the interpreter asks of the models."""

    chances: Array
    """The probability of each outcome in each model."""
    horizon: int
    """How many integers of an infinite range are read one by one."""
    far: bool
    """Whether some later ones are read too."""

    def value(self, name: str, args: Sequence[Any], interpreter: "Interpreter") -> Array:
        """That of a variable. The arguments are positions, or those of a call."""


class Columns:
    """Models that give only numbers to variables."""

    chances, horizon, far = np.ones((1, 1)), 30, True

    def __init__(self, columns: dict[str, Array]) -> None:
        self.columns = columns

    def value(self, name: str, args: Sequence[Any], interpreter: "Interpreter") -> Array:
        return self.columns[name]


@dataclass
class Scope:
    indices: Mapping[Expr, Any] = field(default_factory=dict)
    depth: int = 0
    sampled: bool = False
    """Whether an index runs far out. There a value that overflows is taken as huge, and elsewhere as unknown."""
    known: dict[Expr, Any] = field(default_factory=dict)

    def axis(self, values: Array) -> Array:
        """The values along the axis of the next binder."""
        return np.reshape(values, (-1, *[1] * (self.depth + 1)))

    def inner(self, indices: Mapping[Expr, Any], sampled: bool = False) -> "Scope":
        return Scope({**self.indices, **indices}, self.depth + 1, self.sampled or sampled)


class Interpreter:
    """A difference is measured against the size of both sides, plus `floor`. A `dense` one reads more points."""

    def __init__(self, statement: Statement, models: Models, floor: float = 0.01, dense: bool = False) -> None:
        self.statement, self.models, self.floor, self.dense = statement, models, floor, dense
        self.root = Scope()
        budget.spend(100)
        self.levels: dict[tuple[str, int], Vector] = {}

    def of(self, expr: Expr, scope: Scope | None = None) -> Any:
        scope = scope if scope and free_in(expr) else self.root
        if expr not in scope.known:
            value = scope.known[expr] = self._compute(expr, scope)
            size = getattr(value, "size", 1)
            budget.spend(15 + size * (0.016 if expr.op in ("pow", "call", "entry", *RELATIONS) else 0.005))
        return scope.known[expr]

    def _compute(self, expr: Expr, scope: Scope) -> Any:
        op = expr.op
        if op == "num":
            return _float(expr)
        if op in ("var", "index", "call", "entry"):
            return self._entry(expr, scope)
        if reader := _BINDERS.get(op):
            return reader(self, expr, scope)
        if op == "exists":
            return np.where(np.isnan(self.of(expr.args[0], scope)), -1.0, 1.0)
        args = [self.of(arg, scope) for arg in expr.args]
        if len(args) > 1 and np.broadcast(*args[:30]).size > MAX_ELEMENTS:
            raise Unsupported
        if op in RELATIONS:
            return self._margin(op, args[0], args[1], scope.sampled)
        if op in ("exp", "pow"):
            value = np.exp(args[0]) if op == "exp" else _power(*args)
            return _saturated(value, op == "exp" or args[0] > 0) if scope.sampled else _finite_only(value)
        if op == "output":
            return args[0][expr.value]
        return _network(expr.value.network, args) if op == "apply" else _operation(op, args)

    def _margin(self, op: str, a: Array, b: Array, sampled: bool) -> Array:
        size = np.abs(a) + np.abs(b)
        gap = b - a if op in ("le", "lt") else np.abs(b - a) * (1 if op == "ne" else -1)
        if sampled and np.max(size) > 1e100:  # Values that both overflowed say nothing against a comparison.
            gap = np.where(np.minimum(np.abs(a), np.abs(b)) > 1e100, size / 1000, gap)
        slack = 1e-10 * size + (1e-12 if not sampled else 1e-300 if op in ("lt", "ne") else 1e-9)
        return (gap + slack if op in ("le", "eq") else gap - slack) / (size + self.floor)

    def arguments(self, term: Expr, scope: Scope) -> tuple[str, list[Any]]:
        """The name of a variable or a function, and its arguments or positions."""
        base, positions = peeled(term)
        return base.value, [self.of(arg, scope) for arg in (*base.args, *positions)]

    def _entry(self, expr: Expr, scope: Scope) -> Any:
        base, positions = peeled(expr)
        if base.op not in ("var", "call"):
            value = scope.indices[base] if base.op == "index" else self.of(base, scope)
            return value.at(*(self.of(position, scope) for position in positions)) if positions else value
        name, args = self.arguments(expr, scope)
        if self.statement.variables.get(name) == "recursive":
            return self._recursive(name, args, scope)
        return self.models.value(name, args, self)

    def _recursive(self, name: str, args: list[Any], scope: Scope) -> Array:
        cases, counter = structure.equations_of(self.statement, name)
        first = min(_float(case.call.args[counter]) for case in cases if case.call.args[counter].op == "num")
        levels, value = np.unique(args[counter]), _UNDEFINED
        if levels[-1] > MAX_LEVEL:
            raise Unsupported
        for level in levels[(levels >= first) & (levels == np.floor(levels))]:
            others = args[:counter] + args[counter + 1 :]
            if len(cases[0].call.args) > 1 + structure.is_random(self.statement, name):
                there = self._unfolded(cases, counter, level, others, scope.depth)
            else:
                for earlier in range(int(first), int(level) + 1):
                    table = self._level(name, earlier)
                there = table.at(*others)
            value = np.where(args[counter] == level, there, value)
        return value

    def _level(self, name: str, level: int) -> Vector:
        """The values of a recursive sequence at an integer, for all outcomes and positions."""
        if (name, level) not in self.levels:
            cases, counter = structure.equations_of(self.statement, name)
            length = max(self._length(*case.guards, *case.positions) for case in cases)
            sizes = (
                *[len(self.models.chances)] * structure.is_random(self.statement, name),
                *[length] * len(cases[0].positions),
            )
            places = np.indices(sizes, dtype=float).reshape(len(sizes), int(np.prod(sizes)), 1)
            data = self._unfolded(cases, counter, level, list(places), 1) + np.zeros((places.shape[1], 1))
            self.levels[name, level] = Vector(data, sizes)
        return self.levels[name, level]

    def _unfolded(self, cases: list[Equation], counter: int, level: float, others: list[Any], depth: int) -> Array:
        bases = [case for case in cases if case.call.args[counter].op == "num"]
        fitting = [case for case in bases if _float(case.call.args[counter]) == level]
        value = _UNDEFINED
        for case in fitting or [case for case in cases if case not in bases]:
            indices, here = {}, np.True_
            given = [*others[:counter], np.float64(level), *others[counter:]]
            for pattern, x in zip((*case.call.args, *case.positions), given, strict=True):
                if pattern.op == "num":
                    here = here & (x == _float(pattern))
                else:
                    indices[next(iter(free_in(pattern)))] = x - _float(pattern.args[1]) if pattern.op == "add" else x
            value = np.where(here, self.of(case.right, Scope(indices, depth)), value)
        return value

    def _length(self, *exprs: Expr) -> int:
        """One that is enough for each vector in the expressions."""
        ends = [part for expr in exprs for part in structure.last_positions(expr)]
        return int(max([0, *(np.nan_to_num(np.max(self.of(end))) for end in ends)])) + 1

    def _integers(self, binder: Expr, low: Array, high: Array, scope: Scope) -> tuple[Array, Array]:
        """The integers that lie between the ends in some model, and where they do. An end may be None."""
        if low is None or high is None:
            far = [30, 31, 500, 10_001] + [1e9, 1e100] * ("call" not in self.statement.operations)
            steps = np.append(np.arange(self.models.horizon), far if self._far(binder) else [])
            if low is None and high is None:
                return scope.axis(np.unique([steps, -steps])), np.True_
            return (np.floor(high) - scope.axis(steps) if low is None else np.ceil(low) + scope.axis(steps)), np.True_
        first, last = np.ceil(np.fmin.reduce(low, None) - 1e-9), np.floor(np.fmax.reduce(high, None) + 1e-9)
        if not last - first < MAX_RANGE:
            raise Unsupported
        values = scope.axis(np.arange(first, max(first, last) + 1))
        return values, (low - 1e-9 <= values) & (values <= high + 1e-9)

    def _far(self, binder: Expr) -> bool:
        """Whether the body can be read at large integers."""
        return self.models.far and not self.statement.definitions and not structure.grows(binder)

    def _finite(self, binder: Expr, scope: Scope) -> Any:
        index, low, high = binder.args[1].args
        values, inside = self._integers(binder, a := self.of(low, scope), b := self.of(high, scope), scope)
        body = self.of(binder.args[0], scope.inner({index: values}))
        if binder.op == "pack":
            rows = np.stack([row + 0 * values for row in body.data], 1) if isinstance(body, Vector) else None
            if rows is None:
                return Vector(body + 0 * values, (len(values),))
            return Vector(rows.reshape(-1, *rows.shape[2:]), (len(values), *body.sizes))
        neutral, fold = _FOLDS[binder.op]
        return _finite_only(fold(np.where(inside, body, neutral), 0) + 0 * (a + b))

    def _series(self, binder: Expr, scope: Scope) -> Array:
        index, low, _ = binder.args[1].args
        positions, weights = samples.summation(64 if self.models.far else self.models.horizon, self._far(binder))
        terms = self.of(
            binder.args[0], scope.inner({index: np.ceil(self.of(low, scope)) + scope.axis(positions)}, True)
        )
        return _converged(terms * scope.axis(weights), slice(-10, None))

    def _area(self, binder: Expr, scope: Scope) -> Array:
        index, *ends = binder.args[1].args
        finite = [self.of(end, scope) for end in ends if end.op != "infinity"]
        nodes, weights = map(scope.axis, samples.quadrature(len(finite)))
        if len(finite) == 2:
            width = np.where(finite[0] <= finite[1], finite[1] - finite[0], np.nan)
            nodes, weights = finite[0] + width * nodes, width * weights
        elif finite:
            nodes = finite[0] + nodes * (1 if ends[1].op == "infinity" else -1)
        terms = self.of(binder.args[0], scope.inner({index: nodes}, True)) * weights
        return _converged(np.where(reduce(np.logical_or, [nodes == end for end in finite], False), 0, terms), [0, -1])

    def _limit(self, binder: Expr, scope: Scope) -> Array:
        index, point = binder.args[1].args
        if point.op == "infinity":
            near = [self.models.horizon] if not self.models.far else [50 if self.statement.definitions else 600]
            starts = [1e9, 1e4, *near, 50] if self._far(binder) else near
            places = scope.axis(point.value * np.ravel([[x, x + 1, x + x // 3] for x in starts]).astype(float))
        else:
            sides = {"left": [-1, -0.5, -2], "right": [1, 0.5, 2]}.get(binder.value, [1, -1, 2])
            places = self.of(point, scope) + scope.axis(np.array(sides) * 1e-5)
        values = self.of(binder.args[0], scope.inner({index: places})) + 0 * places
        values = reduce(lambda a, b: np.where(np.isnan(a.sum(0)), b, a), np.split(values, len(values) // 3))
        limit = np.where(np.abs(values[-1]) < 1e-4, 0, values[-1])
        return np.where(np.ptp(values, 0) < 1e-3 * (1 + np.abs(limit)), limit, np.nan)

    def _derivative(self, binder: Expr, scope: Scope) -> Array:
        index, point = binder.args[1].args
        places = self.of(point, scope) + scope.axis([-1e-4, 0, 1e-4])
        left, right = np.diff(self.of(binder.args[0], scope.inner({index: places})) + 0 * places, axis=0) / 1e-4
        return np.where(np.abs(left - right) < 0.01 * (1 + np.abs(left)), (left + right) / 2, np.nan)

    def at_outcomes(self, binder: Expr, scope: Scope) -> Scope:
        return scope.inner({binder.args[-1].args[0]: scope.axis(np.arange(float(len(self.models.chances))))})

    def _mean(self, values: Array, scope: Scope) -> Array:
        chances = self.models.chances
        return np.sum(values * chances.reshape(len(chances), *[1] * scope.depth, -1), 0)

    def _random(self, binder: Expr, scope: Scope) -> Array:
        values = self.of(binder.args[0], self.at_outcomes(binder, scope))
        return self._mean(values, scope) if binder.op == "expect" else np.min(values + scope.axis([0]), 0)

    def _independent(self, family: Expr, scope: Scope) -> Array:
        """The product rule, for one function of each member that has nothing special about it."""
        index, *ends = family.args[1].args
        low, high = (None if end.op == "infinity" else self.of(end, scope) for end in ends)
        members, inside = self._integers(family, low, high, scope)
        inner = scope.inner({index: members})
        values = self.of(family.args[0], self.at_outcomes(family, inner)) + inner.axis([0] * len(self.models.chances))
        values = np.where(inside, 1 + np.sin(1.3 * values + members) / 2, 1)
        joint, apart = self._mean(np.prod(values, 1), scope), np.prod(self._mean(values, inner), 0)
        return np.where(np.abs(joint - apart) < 1e-10 * apart, 1.0, -np.abs(joint - apart) / apart)

    def _bounds(self, binder: Expr, index: Expr, scope: Scope) -> list[Array | None]:
        """The ends that its guard gives to an index, or to the entries of the vector for which that stands."""
        found = (
            [end for end in ends if free_in(end) <= scope.indices.keys()] for ends in structure.limits(binder, index)
        )
        return [self.of(ends[0], scope) if ends else None for ends in found]

    def over_integers(self, binder: Expr, scope: Scope) -> tuple[Scope, list[Array]]:
        """The scope with an axis for each integer index of a quantifier, and their values."""
        axes = []
        scope = Scope({k: x for k, x in scope.indices.items() if k in free_in(binder)}, scope.depth, scope.sampled)
        for index in (span.args[0] for span in binder.args[1:] if span.value == "int"):
            low, high = self._bounds(binder, index, scope)
            axes.append(self._integers(binder, low, high, scope)[0])
            scope = scope.inner({index: axes[-1]}, low is None or high is None)
        return scope, axes

    def _extreme(self, binder: Expr, scope: Scope) -> Array:
        """An `all`, an `any` or a `greatest`."""
        inner, axes = self.over_integers(binder, scope)
        reals = [span.args[0] for span in binder.args[1:] if span.value != "int"]
        value = self._over_reals(binder, reals, inner) if reals else self._score(binder, inner)
        if axes:
            value = np.max(sum([0 * axis for axis in axes], value), tuple(range(len(axes))))
        if binder.op == "greatest":  # An open end is met only to within 1e-6.
            is_open = any(part.op == "lt" for part in conjuncts(binder.args[0].args[1]))
            return np.where(np.abs(value) < 1e-5 * is_open, 0, _finite_only(value))
        return np.maximum(value, -1) * (-1 if binder.op == "all" else 1)

    def _score(self, binder: Expr, scope: Scope) -> Array:
        body, guard = (self.of(part, scope) for part in binder.args[0].args)
        return np.where(guard > 0, -body if binder.op == "all" else body, -np.inf)

    def _over_reals(self, binder: Expr, indices: list[Expr], scope: Scope) -> Array:
        """The best score among some points of the ranges, the arguments that the statement uses, and points nearby."""
        ranks = [structure.rank(binder, index) for index in indices]
        sizes = [(self._length(binder),) * rank if rank else () for rank in ranks]
        if sum(map(prod, sizes)) > 2 * MAX_RANGE:
            raise Unsupported
        cuts = np.cumsum([0, *map(prod, sizes)])
        bounds = [self._bounds(binder, index, scope) for index in indices]

        def scores(unit: Array) -> Array:
            pieces = [samples.spread(unit[a:b], *ends) for a, b, ends in zip(cuts, cuts[1:], bounds, strict=False)]
            inner = self._in_balls(binder, indices, pieces, sizes, scope)
            return self._score(binder, inner) + 0 * unit[0]

        unit = samples.cube(int(cuts[-1]), self.dense).reshape(cuts[-1], -1, *[1] * (scope.depth + 1))
        rounds = (12 if scope.depth == 0 else 3) if self.dense else 3 * (binder.op == "greatest" and not binder.value)
        for k in range(rounds + 1):
            values = scores(unit)
            if k < rounds:
                chosen = np.argmax(values, 0)
                centre = np.stack([taken(row, chosen) for row in unit])[:, None]
                moves = samples.steps(len(unit))
                unit = (centre + 0.08 * 0.35**k * moves.reshape(*moves.shape, *[1] * (scope.depth + 1))).clip(0, 1)
        best = np.max(values, 0)
        return np.maximum(best, self._at_anchors(binder, indices, ranks, scope))

    def _in_balls(
        self, binder: Expr, indices: list[Expr], pieces: list[Array], sizes: list[tuple[int, ...]], scope: Scope
    ) -> Scope:
        """The scope with these points. Those outside a ball of the guard are first drawn to its surface."""

        def bound() -> Scope:
            values = [Vector(piece, size) if size else piece[0] for piece, size in zip(pieces, sizes, strict=True)]
            return scope.inner(dict(zip(indices, values, strict=True)), True)

        for part in conjuncts(binder.args[0].args[1]):
            if part.op in ("le", "eq") and part.args[0].op in ("sqrt", "sum", "add", "maximum", "max"):
                own, inner = [k for k, index in enumerate(indices) if index in free_in(part.args[0])], bound()
                if own and free_in(part.args[1]).isdisjoint(indices):
                    size, radius = (self.of(side, inner) for side in part.args)
                    factor = np.where((size > radius) | (part.op == "eq"), np.nan_to_num(radius / size, posinf=1), 1)
                    for k in own:
                        pieces[k] = pieces[k] * factor
        return bound()

    def _at_anchors(self, binder: Expr, indices: list[Expr], ranks: list[int], scope: Scope) -> Array:
        """The best score at and near the arguments to which the statement applies its functions."""
        anchors = [[self.of(term) for term in structure.anchors(self.statement, rank)] for rank in ranks]
        length = self._length(binder) if any(ranks) else 0
        anchors = [[x for x in some if not isinstance(x, Vector) or set(x.sizes) == {length}] for some in anchors]
        if not (chosen := list(islice(product(*anchors), 16))):
            return -np.inf
        values, nudges = {}, samples.nudges(len(indices), max(length, 1) ** 2)
        for index, column, nudge in zip(indices, zip(*chosen, strict=True), nudges, strict=True):
            rows = (x.data if isinstance(x, Vector) else np.reshape(x, (1, -1)) for x in column)
            data = np.stack(np.broadcast_arrays(*rows), 1)
            data = data[:, None] + nudge[: len(data), :, None, None]
            data = data.reshape(len(data), -1, *[1] * scope.depth, data.shape[-1])
            values[index] = Vector(data, column[0].sizes) if isinstance(column[0], Vector) else data[0]
        return np.max(self._score(binder, scope.inner(values, True)) + scope.axis([0]), 0)

    def _measure(self, measure: Expr, scope: Scope) -> Array:
        if (wide := _widened(measure)) is measure:
            raise Unsupported
        return self.of(wide, scope)


_BINDERS = {
    **dict.fromkeys(("sum", "prod", "maximum", "pack"), Interpreter._finite),
    **dict.fromkeys(("all", "any", "greatest"), Interpreter._extreme),
    **dict.fromkeys(("expect", "surely"), Interpreter._random),
    **dict.fromkeys(("sup", "inf", "integral", "lipschitz"), Interpreter._measure),
    "series": Interpreter._series,
    "area": Interpreter._area,
    "limit": Interpreter._limit,
    "derivative": Interpreter._derivative,
    "independent": Interpreter._independent,
}
_FOLDS: dict[str, tuple[float, Any]] = {"sum": (0, np.sum), "prod": (1, np.prod), "maximum": (-np.inf, np.max)}
_widened = lru_cache(256)(total)


@lru_cache(4096)
def _float(number: Expr) -> np.float64:
    if abs(number.value) > 10**300:
        raise Unsupported
    return np.float64(int(number.value.p) / int(number.value.q))


def _finite_only(x: Array) -> Array:
    return np.where(np.isinf(x), np.nan, x)


def _converged(terms: Array, last: Any) -> Array:
    """The sum, unless its last terms still matter."""
    return np.where(np.abs(terms[last]).sum(0) <= 1e-3 * np.abs(terms).sum(0), terms.sum(0), np.nan)


def _saturated(value: Array, positive: Array) -> Array:
    return np.clip(value, np.where(positive, 1 / _HUGE, -_HUGE), _HUGE)


def _power(base: Array, exponent: Array) -> Array:
    if np.ndim(exponent) == 0 and exponent > 0:
        return base**exponent
    return np.where((base == 0) & (exponent < 0), np.nan, base**exponent + 0 * (base + exponent))


def _operation(op: str, args: list[Array]) -> Array:
    match op:
        case "true" | "false":
            return np.float64(1 if op == "true" else -1)
        case "and":
            return reduce(lambda a, b: np.where(a < 0, np.fmin(a, b), np.minimum(a, b)), args)
        case "or":
            return reduce(lambda a, b: np.where(a > 0, np.fmax(a, b), np.maximum(a, b)), args)
        case "not":
            return -args[0]
        case "ind":
            return np.heaviside(args[0], 0)
        case "provided":
            return np.where(args[1] > 0, args[0], np.nan)
        case "e" | "pi":
            return np.float64(getattr(np, op))
        case "floor" | "ceil":
            return np.floor(args[0] + 1e-10) if op == "floor" else np.ceil(args[0] - 1e-10)
    if op not in OPERATIONS:
        raise Unsupported
    function = _function(OPERATIONS[op].numpy)
    value = reduce(function, args) if len(args) > 1 else function(*args)
    return _finite_only(value) if op in ("div", "ln", "lg") else value


@cache
def _function(name: str) -> Any:
    if hasattr(np, name):
        return getattr(np, name)
    from scipy import special

    return getattr(special, name)


def _network(network: Any, x: list[Array]) -> list[Array]:
    for k, layer in enumerate(network.lowered().layers):
        x = [np.maximum(z, 0) for z in x] if k else x
        budget.spend(network.nonzeros)
        x = [sum([float(w) * x[j] for j, w in row], np.float64(float(b))) for row, b in layer.neurons()]
    return x
