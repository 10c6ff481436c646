"""The search for the numbers of a model of one shape."""

from collections.abc import Iterator, Sequence

import numpy as np

from relucheck.base import budget
from relucheck.language import Expr
from relucheck.language.expr import walk
from relucheck.provers.models.interpreter import Interpreter
from relucheck.provers.models.repairs import Repairs
from relucheck.provers.models.samples import Array
from relucheck.provers.models.shapes import Batch, Shape

_SIZES = np.array([0.001, 0.01, 0.05, 0.1, 0.2, 0.25, 1 / 3, 0.5, 2 / 3, 0.75, 0.9, 1, 1.5, 2, 3, 4, 5, 10, 20, 100])
LADDER = np.concatenate([-_SIZES[::-1], [0], _SIZES])
"""The simple numbers."""
_USUAL = np.array([0, 0, 0, 1, 1, 1, 1, -1, -1, 0.5, 0.5, -0.5, 2, 2, -2, 3])
ROUGH = frozenset({"series", "area", "integral", "limit", "derivative"})
"""The operations that the interpreter gets right to a few digits only."""


class LocalSearch:
    """A population of models. On a `lattice` their numbers stay simple, unless an equation needs another."""

    def __init__(self, shape: Shape, links: Sequence[Expr], random: np.random.Generator, lattice: bool) -> None:
        self.shape, self.statement, self.links = shape, shape.statement, links
        self.random, self.lattice, hypotheses = random, lattice, shape.statement.hypotheses
        self.repairs = Repairs(shape, random)
        rough = not ROUGH.isdisjoint(self.statement.operations)
        self.floor = float(random.choice([1, 1, 0.01, 0.01, 0.01 if rough else 1e-5]))
        self.count = len(shape.numbers)
        constants = [float(part.value) for part in walk(*hypotheses) if part.op == "num" and abs(part.value) < 10**9]
        self.usual = np.append(_USUAL, constants[:6])

    def margins(self, numbers: Array, dense: bool = False) -> tuple[Array, Array]:
        """By how much each model misses the hypotheses, and the margin of each link in it."""
        interpreter = Interpreter(self.statement, Batch(self.shape, numbers), self.floor, dense)
        missed = np.zeros(numbers.shape[1])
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

    def _tightness(self, size: int) -> Array:
        return self.random.choice([0, 0.6, 1, 1], size)

    def generations(self, size: int) -> Iterator[tuple[Array, Array, Array]]:
        """The numbers and the `margins` of ever better models, the best first. Each climbs alone, until it lags."""
        numbers = self.repairs.repaired(self.started(size), self._tightness(size))
        missed, margins = self.margins(numbers)
        while True:
            order = np.argsort(score := scores(missed, margins), kind="stable")
            numbers, missed, margins, score = numbers[:, order], missed[order], margins[:, order], score[order]
            yield numbers, missed, margins
            if not self.count:
                return
            parents = np.arange(size)
            parents[size // 2 :] = (self.random.random(size - size // 2) ** 2 * size / 4).astype(int)
            children = self.repairs.repaired(self.varied(numbers[:, parents]), self._tightness(size))
            new_missed, new_margins = self.margins(children)
            better = scores(new_missed, new_margins) <= score
            numbers, margins = np.where(better, children, numbers), np.where(better, new_margins, margins)
            missed = np.where(better, new_missed, missed)


def scores(missed: Array, margins: Array) -> Array:
    """Negative for a counterexample. A model in which the sides are equal leads nowhere, and ranks low."""
    margin = np.nan_to_num(np.fmin.reduce(margins, 0), nan=1.5)
    margin = np.where((margin >= 0) & (margin < 1e-6), 0.3, margin)
    return np.where(missed > 0, np.maximum(margin, 0) + 2 * missed + 0.1 * (margin + 1), margin)
