"""Values for an `any` that asks for a constant or a threshold. Terms in the parameters are tried on samples."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice, permutations
from weakref import WeakKeyDictionary

from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Context
from relucheck.language import Expr
from relucheck.language.binders import kinds
from relucheck.language.expr import conjuncts, make, num, opened, substitute, var, variables, walk
from relucheck.provers.general import paths
from relucheck.provers.general.goals import Goal, Move, is_general
from relucheck.provers.scalar.sample_values import Samples
from relucheck.provers.scalar.sampling import samples

MAX_GUESSES, MAX_TRIED, MAX_PATHS = 3, 160, 40
NUMBERS = (1, 2, 5, 10, 30, 100, 1000, 10**5, 10**8, 10**15)
_GUESSES: WeakKeyDictionary[Context, dict[Expr, list[list[Expr]]]] = WeakKeyDictionary()


class _Wanted:
    """The `any`s at the top of a formula, and the `all`s inside them, with a variable for each index."""

    def __init__(self, context: Context, formula: Expr) -> None:
        self.context, self.unknowns, self.inner = context, dict[Expr, str](), dict[Expr, str]()
        self.ranges, self.guards = list[Expr](), list[Expr]()
        for op, names, guards in (("any", self.unknowns, self.ranges), ("all", self.inner, self.guards)):
            while formula.op == op:
                values = [var(f"#{op} {len(names) + k}") for k in range(len(formula.args) - 1)]
                names.update(zip(values, kinds(formula), strict=True))
                formula, guard = opened(formula, *values).args
                guards += conjuncts(plain(guard))
        self.body, self.known = formula, [h for h in context.hypotheses if not is_general(h)]
        self.parameters = [x for x in map(var, variables(formula, *self.guards)) if x not in self.unknowns | self.inner]
        self.sampled: dict[Context, list[Samples]] = {}

    def sizes(self) -> list[Expr]:
        """Terms that are at least 0, and large near the edges of the parameters' domain."""
        context, found = self.context, list[Expr]()
        for p in self.parameters:
            found += [p if context.at_least_zero(context.poly(p)) else make("abs", p)]
            found += [1 / x for x in (p, 1 - p, p - 1) if _can_be_small(context, x)]
        gaps = (context.gap(h) for h in self.known if h.op == "lt" and len(variables(h)) > 1)
        return list(dict.fromkeys([*found, *(1 / gap.expr for gap in gaps)]))

    def candidates(self) -> Iterator[Expr]:
        sizes = self.sizes()
        yield from map(num, NUMBERS[: 4 if sizes else None])
        total = make("add", num(1), *sizes)
        for k in (1, 4, 100) if sizes else ():
            simple = [*sizes, *(x**2 for x in sizes), total, *(x * y for x, y in combinations(sizes, 2))]
            simple += [(1 + x) * (1 + y) for x, y in combinations(sizes, 2)]
            powers = [
                p
                for p in sizes
                if p.op == "var" and any(t.op == "pow" and p in walk(t.args[1]) for t in walk(self.body))
            ]
            simple += [*(p**p for p in powers), *((p * x) ** p for p, x in permutations(sizes, 2) if p in powers)]
            yield from (x if k == 1 else k * x for x in (*simple, total**2, total**4))
        yield from map(num, NUMBERS[4:] * bool(sizes))
        yield from (make("exp", total), total**total) if sizes else ()

    def values(self, large: Expr) -> Iterator[list[Expr]]:
        """An integer is large. A real number is large, or else small."""
        for size in (large, 1 / large)[: 1 + ("real" in self.unknowns.values())]:
            yield [size if kind == "real" else self._whole(large) for kind in self.unknowns.values()]

    def _whole(self, x: Expr) -> Expr:
        return x if self.context.integer(self.context.poly(x)) else make("ceil", x)

    def seems(self, values: Sequence[Expr]) -> bool:
        put = dict(zip(self.unknowns, values, strict=True))
        ranges = [substitute(part, put) for part in self.ranges]
        if any(self.context.truth(part) is False for part in ranges):
            return False
        integers = [*self.context.integers, *(x.value for x, kind in self.inner.items() if kind == "int")]
        inner = self.context.other(integers, [*self.known, *(substitute(part, put) for part in self.guards)])
        claim = plain(make("and", *ranges, substitute(self.body, put)))
        return not any(any(points.fails(claim)) for points in self._points(inner))

    def _points(self, inner: Context) -> Iterator[Samples]:
        names = list(dict.fromkeys([*variables(*self.known, *self.parameters), *(x.value for x in self.inner)]))
        if inner not in self.sampled:
            self.sampled[inner] = [samples(inner, names)]
        yield (found := self.sampled[inner])[0]
        if len(found) == 1:
            for path in islice(paths.paths(inner, names), MAX_PATHS):
                points = paths.points(path, paths.scale(self.body)[:5])
                met = zip([True] * points.size, *map(points.truth, inner.hypotheses), strict=True)
                found.append(points.rows([k for k, row in enumerate(met) if all(row)]))
        yield from found[1:]


def _can_be_small(context: Context, x: Expr) -> bool:
    return context.positive(context.poly(x)) and not context.at_least_zero(context.poly(100 * x - 1))


def _guessed(context: Context, formula: Expr) -> list[list[Expr]]:
    wanted = _Wanted(context, formula)
    if not wanted.inner or any(map(is_general, (wanted.body, *wanted.ranges, *wanted.guards))):
        return []
    tried = (values for x in islice(dict.fromkeys(wanted.candidates()), MAX_TRIED) for values in wanted.values(x))
    return list(islice(filter(wanted.seems, tried), MAX_GUESSES))


def guesses(goal: Goal) -> Iterator[Move]:
    if goal.formula.op == "any":
        known = _GUESSES.setdefault(goal.context, {})
        if goal.formula not in known:
            known[goal.formula] = _guessed(goal.context, goal.formula)
        for values in known[goal.formula][: 1 + goal.depth]:
            yield Move(goal.step("exhibit", values[: len(goal.formula.args) - 1]), 0)
