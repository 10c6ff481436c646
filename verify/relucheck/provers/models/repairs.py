"""Meeting hypotheses by construction: a bounded number goes to its bound, and equations are solved."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from relucheck.base import budget
from relucheck.kernel.rules.model.instance import peeled
from relucheck.kernel.rules.model.witness import OTHERWISE
from relucheck.language import Expr
from relucheck.language.binders import with_body
from relucheck.language.expr import TRUE, conjuncts, make, node, num, substitute, variables, walk
from relucheck.provers.models.interpreter import COARSE, Interpreter, Scope
from relucheck.provers.models.samples import Array
from relucheck.provers.models.shapes import Batch, Shape
from relucheck.provers.models.structure import free_in

MAX_SOLVED = 24
"""At most so many numbers are moved to meet the equations."""
_STEP = num(1) / 16
_INSIDE = np.array([1, 0.5, 0.5, 0.25, 0.25, 0.1, 0.01])


def _is_countable(formula: Expr) -> bool:
    return formula.op == "all" and all(span.value == "int" for span in formula.args[1:])


def demands(formula: Expr) -> list[Expr]:
    """What a formula demands for all outcomes and integers."""
    if formula.op == "surely" or _is_countable(formula):
        return demands(formula.args[0].args[0] if formula.op == "all" else formula.args[0])
    return [part for arg in formula.args for part in demands(arg)] if formula.op == "and" else [formula]


def _demanded(formula: Expr, reader: Interpreter, scope: Scope, where: Array) -> Iterator[tuple[Expr, Scope, Array]]:
    """The same, each with its scope and where in that it is demanded."""
    for part in conjuncts(formula):
        if part.op == "surely":
            yield from _demanded(part.args[0], reader, reader.at_outcomes(part, scope), where)
        elif _is_countable(part):
            inner, (body, guard) = reader.over_integers(part, scope)[0], part.args[0].args
            inner.indices = {**scope.indices, **inner.indices}
            yield from _demanded(body, reader, inner, where & (reader.of(guard, inner) > 0))
        else:
            yield part, scope, where


def _is_cell(term: Expr) -> bool:
    return peeled(term)[0].op in ("var", "call")


def _is_bound(formula: Expr) -> bool:
    if formula.op == "eq":
        return sum(map(_is_cell, formula.args)) == 1 or formula.args[0].op == "abs"
    return formula.op in ("lt", "le") and (formula.args[0].op == "abs" or any(map(_is_cell, formula.args)))


def _is_linear(term: Expr, x: Expr) -> bool:
    having = [arg for arg in term.args if x.value in variables(arg)]
    allowed = {"add": term.args, "neg": term.args, "mul": having[:1], "div": term.args[:1]}.get(term.op, ())
    return all(arg in allowed and _is_linear(arg, x) for arg in having) and (term.op != "mul" or len(having) < 2)


@lru_cache(256)
def _best_constants(hypothesis: Expr) -> list[Expr]:
    """For all(A <= L*B for ...), that L is at least sup(A/B for ...), and the like."""
    if hypothesis.op != "all" or _is_countable(hypothesis):
        return []
    (body, guard), bounds = hypothesis.args[0].args, []
    for part in (part for part in conjuncts(body) if part.op == "le"):
        gap = part.args[1] - part.args[0]
        unknowns = [x for x in walk(gap) if x.op == "var" and x.value not in variables(guard) and _is_linear(gap, x)]
        for x in unknowns[-1:]:
            zero, one = (substitute(gap, {x: num(k)}) for k in (0, 1))
            rising = x.value in variables(part.args[1])
            slope = one - zero if rising else zero - one
            inside = node("where", (-zero / slope, make("and", guard, make("le", num(1) / 10**6, slope))))
            extreme = node("greatest", (inside, *hypothesis.args[1:]), COARSE)
            bounds.append(make("le", extreme, x) if rising else make("le", x, -extreme))
    return bounds


@lru_cache(256)
def _tangents(hypothesis: Expr) -> list[Expr]:
    """Where all(f(y) >= f(x) + g*(y - x) + ... for y) is met with equality, its two sides have the same slope."""
    if hypothesis.op != "all" or _is_countable(hypothesis) or len(hypothesis.args) > 3:
        return []
    body, indices = hypothesis.args[0].args[0], [span.args[0] for span in hypothesis.args[1:]]
    if body.op != "le" or hypothesis.args[0].args[1] is not TRUE or any(part.op == "abs" for part in walk(body)):
        return []
    left, right = ([part for part in walk(side) if part.op == "call" and len(part.args) == 1] for side in body.args)
    pairs = [(a.args[0], b.args[0]) for a in left for b in right if a.value == b.value]
    for moving, fixed in (order for pair in pairs[:1] for order in (pair, pair[::-1])):
        if (index := peeled(moving.args[0] if moving.op == "pack" else moving)[0]) not in indices:
            continue
        equations = []
        for place in (1, -2)[: len(indices)]:
            others = {other: num(place) for other in indices if other is not index}
            if others and moving.op == "pack":
                return []
            point, gap = substitute(fixed, others), substitute(body.args[1] - body.args[0], others)
            near = (with_body(point, point.args[0] + h) if point.op == "pack" else point + h for h in (_STEP, -_STEP))
            equations += [make("eq", *(substitute(gap, {index: y}) for y in near))] * (not free_in(point))
        return equations
    return []


class Repairs:
    """In a *tight* model, an inequality that bounds a number by others is met with equality, as in a recurrence."""

    def __init__(self, shape: Shape, random: np.random.Generator) -> None:
        self.shape, self.random = shape, random
        hypotheses = shape.statement.hypotheses
        self.bounds = [h for h in hypotheses if any(map(_is_bound, demands(h)))]
        self.constants = [bound for h in hypotheses for bound in _best_constants(h)]
        self.equations = [h for h in hypotheses if any(part.op == "eq" for part in demands(h))]
        self.equations += [equation for h in hypotheses for equation in _tangents(h)]
        loose = (part for h in self.bounds + self.constants for part in demands(h) if part.op == "le")
        self.loose = [part for part in loose if part.height > 2 and not {"num", "abs"} & {x.op for x in part.args}]
        self.tight: dict[Expr, Array] = {}
        """For each of those inequalities, in which of the models at hand it is to be tight."""
        self.dependent: set[int] = set()
        """The numbers that those, or equations, fix."""
        self.whole, self.rest = np.zeros((2, len(shape.numbers)), dtype=bool)
        """Which numbers are integers, and which stand for all the cells outside a table."""
        self.whole[shape.whole] = True
        self.rest[[slot for key, slot in shape.numbers.items() if key[-1] == OTHERWISE]] = True

    def repaired(self, numbers: Array, tight: Array, fixed: Sequence[int] = (), rounds: int = 7) -> Array:
        """`tight` is the chance, in each model, that an inequality is made tight."""
        self.tight = {part: self.random.random(len(tight)) < tight for part in self.loose}
        free = np.ones(len(numbers), dtype=bool)
        free[list(fixed)] = False
        numbers = self._bounded(numbers.copy(), free, min(self.shape.survey.horizon + 2, 12))
        solved = np.flatnonzero(free & ~self.whole)
        if self.equations and len(solved):
            chosen = self.random.permutation(solved)[: None if fixed else MAX_SOLVED]
            for _ in range(rounds):
                if (step := self._newton(numbers, chosen)) is None:
                    break
                numbers[chosen] -= step
                numbers = self._bounded(numbers, free, 1)
        return numbers

    def _reader(self, numbers: Array) -> Interpreter:
        return Interpreter(self.shape.statement, Batch(self.shape, numbers))

    def _bounded(self, numbers: Array, free: Array, rounds: int) -> Array:
        shape = self.shape
        numbers[shape.positive] = np.where(numbers[shape.positive] == 0, 1, np.abs(numbers[shape.positive]))
        for k in range(rounds):
            numbers[shape.whole] = np.round(numbers[shape.whole])
            reader, changed = self._reader(numbers.copy()), False
            for hypothesis in self.bounds + self.constants * (k == 0):
                for formula, scope, where in _demanded(hypothesis, reader, reader.root, np.True_):
                    if _is_bound(formula):
                        changed |= self._moved(numbers, free, formula, reader, scope, where)
            if not changed:
                break
        numbers[shape.whole] = np.round(numbers[shape.whole])
        return numbers

    def _moved(self, numbers: Array, free: Array, bound: Expr, reader: Interpreter, scope: Scope, where: Array) -> bool:
        """Move the number on one side of a comparison to the other side, or just short of it."""
        margin, tight = reader.of(bound, scope), self.tight.get(bound, np.False_)
        budget.spend(30)
        if not np.any(where & ((margin < 0) | (tight & (margin > 1e-8)))):
            return False
        left, right = bound.args
        options = [(left, right, -1), (right, left, 1), *([(left.args[0], right, -1)] if left.op == "abs" else [])]
        for cell, other, sign in (option for option in options if _is_cell(option[0])):
            if (slots := self.shape.slots(*reader.arguments(cell, scope))) is not None:
                value = reader.of(other, scope)
                if bound.op == "lt":
                    value = value + sign * self.random.choice(_INSIDE, np.shape(margin))
                value = value if cell in bound.args else np.copysign(value, reader.of(cell, scope))
                broken = where & ((margin < 0) | (tight & (margin > 1e-8) & ~self.rest[slots]))
                slots, models, value, broken = np.broadcast_arrays(slots, np.arange(numbers.shape[1]), value, broken)
                budget.spend(160 + broken.size / 20)
                if np.any(moved := broken & free[slots]):
                    slots, value = slots[moved], value[moved]
                    numbers[slots, models[moved]] = np.where(self.whole[slots], sign * np.ceil(sign * value), value)
                    self.dependent.update(set(slots.tolist()) if bound in self.tight or bound.op == "eq" else ())
                    return True
        return False

    def _residuals(self, numbers: Array) -> Array:
        reader, rows = self._reader(numbers), []
        for hypothesis in self.equations:
            for formula, scope, where in _demanded(hypothesis, reader, reader.root, np.True_):
                if formula.op == "eq":
                    left, right = (reader.of(side, scope) for side in formula.args)
                    rows.append((np.where(where, left - right, 0) + 0 * numbers[0]).reshape(-1, numbers.shape[1]))
        return np.nan_to_num(np.vstack(rows)).clip(-1e12, 1e12)

    def _newton(self, numbers: Array, solved: Array) -> Array | None:
        """The shortest step towards the equations, or None if nearly all the models meet them."""
        size, count = numbers.shape[1], len(solved)
        if np.mean(np.abs(self._residuals(numbers)).max(0) > 1e-13) < 0.1:
            return None
        shifted, h = np.repeat(numbers[:, None], count + 1, 1), 2.0**-24
        shifted[solved, np.arange(count)] += h
        values = self._residuals(shifted.reshape(len(numbers), -1)).reshape(-1, count + 1, size)
        budget.spend(200 + size * count * (count + len(values)) / 100)
        slopes = ((values[:, :-1] - values[:, -1:]) / h).transpose(2, 1, 0)
        slopes = np.where(np.abs(slopes) > 1e6, 0, slopes)  # A jump is no slope.
        gram = slopes @ slopes.transpose(0, 2, 1)
        gram += np.eye(count) * (1e-9 * gram.max((1, 2), keepdims=True) + 1e-12)
        return np.linalg.solve(gram, slopes @ values[:, -1].T[..., None])[..., 0].T
