"""The search for the numbers of a model of one shape. Hypotheses are met by construction where they can be."""

from collections.abc import Iterator, Sequence

import numpy as np

from relucheck.base import budget
from relucheck.kernel.rules.model.instance import peeled
from relucheck.language import Expr
from relucheck.language.expr import conjuncts, walk
from relucheck.provers.models.interpreter import Interpreter, Scope
from relucheck.provers.models.samples import Array
from relucheck.provers.models.shapes import Batch, Shape

_SIZES = np.array([0.001, 0.01, 0.05, 0.1, 0.2, 0.25, 1 / 3, 0.5, 2 / 3, 0.75, 0.9, 1, 1.5, 2, 3, 4, 5, 10, 20, 100])
LADDER = np.concatenate([-_SIZES[::-1], [0], _SIZES])
"""The simple numbers."""
_USUAL = np.array([0, 0, 0, 1, 1, 1, 1, -1, -1, 0.5, 0.5, -0.5, 2, 2, -2, 3])
_INSIDE = np.array([1, 0.5, 0.5, 0.25, 0.25, 0.1, 0.01])
ROUGH = frozenset({"series", "area", "integral", "limit", "derivative"})
"""The operations that the interpreter gets right to a few digits only."""
MAX_SOLVED = 24
"""At most so many numbers are moved to meet the equations."""


def _comparisons(
    formula: Expr, interpreter: Interpreter, scope: Scope, where: Array
) -> Iterator[tuple[Expr, Scope, Array]]:
    """The comparisons that a formula demands, each with its scope and where in that it is demanded."""
    for part in conjuncts(formula):
        if part.op in ("lt", "le", "eq"):
            yield part, scope, where
        elif part.op == "surely":
            yield from _comparisons(part.args[0], interpreter, interpreter.at_outcomes(part, scope), where)
        elif part.op == "all" and all(span.value == "int" for span in part.args[1:]):
            inner, (body, guard) = interpreter.over_integers(part, scope)[0], part.args[0].args
            inner = Scope({**scope.indices, **inner.indices}, inner.depth)
            yield from _comparisons(body, interpreter, inner, where & (interpreter.of(guard, inner) > 0))


def demands(formula: Expr) -> list[Expr]:
    """What a formula demands for all outcomes and integers."""
    if formula.op == "surely" or (formula.op == "all" and all(span.value == "int" for span in formula.args[1:])):
        return demands(formula.args[0].args[0] if formula.op == "all" else formula.args[0])
    return [part for arg in formula.args for part in demands(arg)] if formula.op == "and" else [formula]


def _is_cell(term: Expr) -> bool:
    return peeled(term)[0].op in ("var", "call")


def _is_bound(formula: Expr) -> bool:
    return formula.op in ("lt", "le") and (formula.args[0].op == "abs" or any(map(_is_cell, formula.args)))


class LocalSearch:
    """A population of models. On a `lattice` their numbers stay simple, unless an equation needs another."""

    def __init__(self, shape: Shape, links: Sequence[Expr], random: np.random.Generator, lattice: bool) -> None:
        self.shape, self.statement, self.links, self.random, self.lattice = (
            shape,
            shape.statement,
            links,
            random,
            lattice,
        )
        hypotheses = self.statement.hypotheses
        self.bounds = [h for h in hypotheses if any(map(_is_bound, demands(h)))]
        self.equations = [h for h in hypotheses if any(part.op == "eq" for part in demands(h))]
        rough = not ROUGH.isdisjoint(self.statement.operations)
        self.floor = float(random.choice([1, 1, 0.01, 0.01, 0.01 if rough else 1e-5]))
        self.count = len(shape.numbers)
        constants = [float(part.value) for part in walk(*hypotheses) if part.op == "num" and abs(part.value) < 10**9]
        self.usual = np.append(_USUAL, constants[:6])

    def interpreter(self, numbers: Array, dense: bool = False) -> Interpreter:
        budget.spend(80)
        return Interpreter(self.statement, Batch(self.shape, numbers), self.floor, dense)

    def margins(self, numbers: Array, dense: bool = False) -> tuple[Array, Array]:
        """By how much each model misses the hypotheses, and the margin of each link in it."""
        interpreter, missed = self.interpreter(numbers, dense), np.zeros(numbers.shape[1])
        for hypothesis in self.statement.hypotheses:
            margin = interpreter.of(hypothesis)
            missed = missed + np.where(margin > 0, 0, np.fmin(0.02 - margin, 1.1))
        return missed, np.array([interpreter.of(link) + 0 * missed for link in self.links])

    def started(self, size: int) -> Array:
        """Models that have nothing to do with each other. In some, most numbers are alike."""
        random, shape = self.random, (self.count, size)
        numbers = np.where(
            random.random(shape) < random.random(size), random.choice(self.usual, shape), self._any(shape)
        )
        alike = (random.random(size) < 0.15) & (random.random(shape) < 0.8)
        numbers = np.where(alike, random.choice(self.usual, size), numbers)
        coin = random.integers(0, 8, size)  # Fair signs, a symmetric law, and the values 0 and 1.
        for first, second in self.shape.twins:
            numbers[second] = np.where((coin == 0) | (coin == 2), 1, numbers[second])
            numbers[first] = np.where(coin < 2, -numbers[second], np.where(coin == 2, 0, numbers[first]))
        return numbers

    def _any(self, shape: tuple[int, int]) -> Array:
        random = self.random
        if self.lattice:
            return random.choice(_SIZES, shape) * random.choice([1, 1, -1], shape)
        return (random.normal(size=shape) + 0.3) * np.exp(random.normal(size=shape) * 2 * random.random(shape[1]))

    def varied(self, numbers: Array) -> Array:
        """A neighbour of each model."""
        random, shape = self.random, numbers.shape
        budget.spend(300 + numbers.size / 5)
        copied = numbers[random.integers(0, shape[0], shape), np.arange(shape[1])]
        jumps = np.choose(
            random.integers(0, 4, shape), [random.choice(self.usual, shape), self._any(shape), copied, -numbers]
        )
        if self.lattice:
            rungs = np.searchsorted(LADDER, numbers - 1e-9) + random.choice([-2, -1, -1, 1, 1, 2], shape)
            moved = LADDER[rungs.clip(0, len(LADDER) - 1)]
        else:
            noise = random.normal(size=shape) * 10 ** random.uniform(-2, 0, shape[1])
            apart = numbers[:, random.permutation(shape[1])] - numbers[:, random.permutation(shape[1])]
            moves = [numbers * np.exp(1.5 * noise), numbers + noise * np.abs(numbers).mean(0), numbers + apart / 2]
            moved = np.choose(random.integers(0, 3, shape[1]), moves)
        jumping = random.random(shape[1]) < (0.5 if self.lattice else 0.2)
        rate = np.where(
            jumping | self.lattice, random.choice([0, 1 / shape[0], 0.3], shape[1]), random.random(shape[1]) * 1.5
        )
        changed = (random.random(shape) < rate) | (
            np.arange(shape[0])[:, None] == random.integers(0, shape[0], shape[1])
        )
        return np.where(changed, np.where(jumping, jumps, moved), numbers).clip(-1e6, 1e6)

    def repaired(self, numbers: Array, fixed: Sequence[int] = (), rounds: int = 7) -> Array:
        """The models, moved so that they meet the bounds and the equations among the hypotheses."""
        free = np.ones(self.count, dtype=bool)
        free[list(fixed)] = False
        numbers = self._bounded(numbers.copy(), free, min(self.shape.survey.horizon + 2, 12))
        solved = np.flatnonzero(free & ~np.isin(np.arange(self.count), self.shape.whole))
        if self.equations and len(solved):
            solved = self.random.permutation(solved)[: None if fixed else MAX_SOLVED]
            for _ in range(rounds):
                if (step := self._newton(numbers, solved)) is None:
                    break
                numbers[solved] -= step
                numbers = self._bounded(numbers, free, 1)
        return numbers

    def _bounded(self, numbers: Array, free: Array, rounds: int) -> Array:
        """Where a hypothesis bounds a number, and is broken, that number goes to the bound, or just inside."""
        shape = self.shape
        for _ in range(rounds):
            numbers[shape.positive] = np.where(numbers[shape.positive] == 0, 1, np.abs(numbers[shape.positive]))
            numbers[shape.whole] = np.round(numbers[shape.whole])
            interpreter, changed = self.interpreter(numbers.copy()), False
            for hypothesis in self.bounds:
                for formula, scope, where in _comparisons(hypothesis, interpreter, interpreter.root, np.True_):
                    if _is_bound(formula) and np.any(broken := where & (interpreter.of(formula, scope) < 0)):
                        changed |= self._moved(numbers, free, formula, interpreter, scope, broken)
            if not changed:
                break
        numbers[shape.whole] = np.round(numbers[shape.whole])
        return numbers

    def _moved(
        self, numbers: Array, free: Array, bound: Expr, interpreter: Interpreter, scope: Scope, broken: Array
    ) -> bool:
        left, right = bound.args
        options = [(left, right, -1), (right, left, 1), *([(left.args[0], right, -1)] if left.op == "abs" else [])]
        for cell, other, sign in (option for option in options if _is_cell(option[0])):
            if (slots := self.shape.slots(*interpreter.arguments(cell, scope))) is not None:
                gap = self.random.choice(_INSIDE, broken.shape) * (bound.op == "lt")
                value = interpreter.of(other, scope) + sign * gap
                value = value if cell in bound.args else value * np.sign(interpreter.of(cell, scope))
                slots, models, value, broken = np.broadcast_arrays(slots, np.arange(numbers.shape[1]), value, broken)
                budget.spend(50 + broken.size / 50)
                if np.any(moved := broken & free[slots]):
                    value = np.where(np.isin(slots, self.shape.whole), sign * np.ceil(sign * value), value)
                    numbers[slots[moved], models[moved]] = value[moved]
                    return True
        return False

    def _residuals(self, numbers: Array) -> Array:
        interpreter, rows = self.interpreter(numbers), []
        for hypothesis in self.equations:
            for formula, scope, where in _comparisons(hypothesis, interpreter, interpreter.root, np.True_):
                if formula.op == "eq":
                    left, right = (interpreter.of(side, scope) for side in formula.args)
                    rows.append((np.where(where, left - right, 0) + 0 * numbers[0]).reshape(-1, numbers.shape[1]))
        return np.nan_to_num(np.vstack(rows)).clip(-1e12, 1e12)

    def _newton(self, numbers: Array, solved: Array) -> Array | None:
        """The shortest step towards the equations, or None if nearly all the models meet them."""
        size, count = numbers.shape[1], len(solved)
        if np.mean(np.abs(self._residuals(numbers)).max(0) > 1e-13) < 0.1:
            return None
        shifted, h = np.repeat(numbers[:, None], count + 1, 1), 2.0**-24
        shifted[solved, np.arange(count)] += h
        values = self._residuals(shifted.reshape(self.count, -1)).reshape(-1, count + 1, size)
        budget.spend(150 + size * count * (count + len(values)) / 100)
        slopes = ((values[:, :-1] - values[:, -1:]) / h).transpose(2, 0, 1)
        slopes = np.where(np.abs(slopes) > 1e6, 0, slopes)  # A jump is no slope.
        gram = slopes.transpose(0, 2, 1) @ slopes
        gram += np.eye(count) * (1e-9 * gram.max((1, 2), keepdims=True) + 1e-12)
        return np.linalg.solve(gram, slopes.transpose(0, 2, 1) @ values[:, -1].T[..., None])[..., 0].T

    def generations(self, size: int) -> Iterator[tuple[Array, Array, Array]]:
        """The numbers and the `margins` of ever better models, the best first. Each climbs alone, until it lags."""
        numbers = self.repaired(self.started(size))
        missed, margins = self.margins(numbers)
        while True:
            order = np.argsort(score := scores(missed, margins), kind="stable")
            numbers, missed, margins, score = numbers[:, order], missed[order], margins[:, order], score[order]
            yield numbers, missed, margins
            if not self.count:
                return
            parents = np.arange(size)
            parents[size // 2 :] = (self.random.random(size - size // 2) ** 2 * size / 4).astype(int)
            children = self.repaired(self.varied(numbers[:, parents]))
            new_missed, new_margins = self.margins(children)
            better = scores(new_missed, new_margins) <= score
            numbers, margins = np.where(better, children, numbers), np.where(better, new_margins, margins)
            missed = np.where(better, new_missed, missed)


def scores(missed: Array, margins: Array) -> Array:
    """Negative for a counterexample. A model in which the sides are equal leads nowhere, and ranks low."""
    margin = np.nan_to_num(np.fmin.reduce(margins, 0), nan=1.5)
    margin = np.where((margin >= 0) & (margin < 1e-6), 0.3, margin)
    return np.where(missed > 0, np.maximum(margin, 0) + 2 * missed + 0.1 * (margin + 1), margin)
