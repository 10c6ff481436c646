"""Hunting for a witness against a statement on networks, in any dimension, with exact arithmetic.

Random points miss a fault of 10^-30 in one of a thousand branches, and a spike of that width. So the hunt aims at
the structure: at each leaf of a maximum that the other side lacks, and at the kink of each hinge.
"""

import random
from collections.abc import Iterator, Mapping
from itertools import count, islice, zip_longest

from flint import fmpq

from relucheck.base import budget
from relucheck.kernel.arithmetic.evaluate import ACTIVATIONS, Point
from relucheck.kernel.arithmetic.hinge_forms import Form, Forms, box_of, combine, minus
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.hinges import sides
from relucheck.kernel.rules.regions import Condition, Positive, condition
from relucheck.language import Expr, Statement
from relucheck.language.arithmetic import ONE, RELATIONS, ZERO
from relucheck.language.expr import var, walk
from relucheck.provers.choosing import UNFOLDINGS, few_leaves
from relucheck.provers.simplest import rounded

Place = dict[int, fmpq]
"""A value for each variable's atom."""


class Domain:
    """Points in the box that the hypotheses state."""

    def __init__(self, statement: Statement) -> None:
        box = box_of(statement.hypotheses)
        self.kinds = statement.variables
        self.bounds = {
            name: box.get(var(name), (None, None)) for name, kind in self.kinds.items() if kind != "function"
        }
        self.random = random.Random(0)

    def nearest(self, values: Mapping[str, fmpq]) -> Point:
        """The point in the box next to the values. Missing ones are 0."""
        budget.spend(len(self.kinds))
        point = {name: self.random.choice(list(ACTIVATIONS)) for name in self.kinds if name not in self.bounds}
        return {**point} | {name: self.clamp(name, values.get(name, ZERO)) for name in self.bounds}

    def clamp(self, name: str, x: fmpq) -> fmpq:
        low, high = self.bounds[name]
        if self.kinds[name] == "int":
            x = rounded(x)
            low, high = (None if low is None else fmpq(low.ceil())), (None if high is None else fmpq(high.floor()))
        return low if low is not None and x < low else high if high is not None and x > high else x

    def sample(self) -> dict[str, fmpq]:
        """A random point, in which any share of the entries, from none to all, lies in the upper half of its range."""
        few = self.random.choice([0, 0, 1, 4]) / max(len(self.bounds), 4)
        share, scale = self.random.choice([few, few, 0.5, 1 - few]), fmpq(4) ** self.random.choice([-1, 0, 0, 1, 2, 5])
        values = {}
        for name, (low, high) in self.bounds.items():
            t = fmpq(self.random.randint(1, 1023), 1024) * (1 if self.random.random() < share else -1)
            if low is not None and high is not None:
                values[name] = (low + high + t * (high - low)) / 2
            elif low is not None:
                values[name] = low + abs(t) * scale
            else:
                values[name] = t * scale if high is None else high - abs(t) * scale
        return values

    def simple(self) -> Iterator[Point]:
        """A few plain points, then a few random ones."""
        for value in (ZERO, ONE, -ONE, fmpq(1, 2)):
            yield self.nearest(dict.fromkeys(self.bounds, value))
        yield from (self.nearest(self.sample()) for _ in range(8))


class Hunt:
    """An endless, repeatable stream of points that are worth trying."""

    def __init__(self, statement: Statement) -> None:
        self.domain, self.forms = Domain(statement), Forms()
        self.random = self.domain.random
        self.failure = condition(self.forms, plain(statement.conclusion, False), UNFOLDINGS[0])
        general = [hypothesis for hypothesis in statement.hypotheses if not box_of([hypothesis])]
        self.hypotheses = [condition(self.forms, plain(formula), UNFOLDINGS[0]) for formula in general]
        self.comparisons = [part for part in walk(statement.conclusion) if part.op in RELATIONS]
        atoms = enumerate(self.forms.atoms)
        self.names = {k: atom.expr.value for k, atom in atoms if atom.expr is not None and atom.expr.op == "var"}

    def points(self) -> Iterator[Point]:
        streams = [self._descents(), *(stream for c in self.comparisons[:50] for stream in self._aimed(c))]
        for places in zip_longest(*streams):
            for place in places:
                if place is not None:
                    budget.spend(50)
                    place = self._repaired(place, self.hypotheses)
                    yield self.domain.nearest({self.names[atom]: x for atom, x in place.items()})

    def _sample(self) -> Place:
        values = self.domain.sample()
        return {atom: values[name] for atom, name in self.names.items()}

    def _descents(self) -> Iterator[Place]:
        for _ in count():
            yield self._repaired(self._sample(), [self.failure])

    def _aimed(self, comparison: Expr) -> list[Iterator[Place]]:
        left, right = comparison.args
        a, b = sides(self.forms, *((left.args[0], left.args[0] * 0) if left.op == "abs" else (left, right)))
        odd: list[tuple[Form, Form]] = []
        usual: list[tuple[Form, Form]] = []
        for kind, sign in (("max", ONE), ("min", -ONE)):
            for side, other in ((a, b), (b, a)):
                ours, theirs = few_leaves(self.forms, side, kind), few_leaves(self.forms, other, kind).places
                for name, leaf in zip(ours.places, ours.forms, strict=True):
                    if leaf != side:
                        (usual if name in theirs else odd).append((leaf, combine([(sign, minus(leaf, side))])))
        odd_atoms = [atom for leaf, _ in odd[:20] for atom in leaf]
        return [self._wins(odd), self._wins(usual), self._kinks([*minus(a, b), *odd_atoms])]

    def _wins(self, leaves: list[tuple[Form, Form]]) -> Iterator[Place]:
        """Points at which one leaf decides its maximum: its lead over that maximum, at most 0, is 0 there."""
        while leaves:
            for leaf, lead in self.random.sample(leaves, len(leaves)):
                start = self._apex(leaf, self._sample()) if self.random.random() < 0.7 else self._sample()
                place = self._pushed(start, lead, self.random.choice([2, 3, 9]))
                yield place
                step = fmpq(1, 4) ** self.random.randint(3, 12)
                yield {atom: x + step * self.random.randint(-4, 4) for atom, x in place.items()}

    def _kinks(self, first: list[int]) -> Iterator[Place]:
        """Points on the kink of each hinge, and at the apex of the hinges below it; those near the output first."""
        order = list(dict.fromkeys(sorted(first, reverse=True)))
        seen = set(order)
        for atom in order:
            below = sorted({a for arg in self.forms.atoms[atom].args for a in arg} - seen, reverse=True)
            seen.update(below)
            order += below
        hinges = [self.forms.atoms[atom].args[0] for atom in order if self.forms.atoms[atom].op == "relu"]
        for reach in count(5) if hinges else ():
            for argument in islice(hinges, 2 ** min(reach, 40)):
                place = self._sample()
                yield self._pushed(self._pushed(place, argument, 1), combine([(-ONE, argument)]), 1)
                if any(atom and atom not in self.names for atom in argument):
                    yield self._apex(argument, place)

    def _slope(self, form: Form, place: Place) -> tuple[fmpq, Place]:
        """The value and a gradient of a form. Curves count as 0."""
        atoms, values = self.forms.under(form), {0: ONE, **place}
        ops = {atom: op for atom in atoms if (op := self.forms.atoms[atom].op) in ("relu", "straight")}
        hinges = [(atom, self.forms.atoms[atom].args[0]) for atom in ops]
        budget.spend(sum(3 + len(argument) for _, argument in hinges) + len(form))
        for atom, argument in hinges:
            value = sum([c * values[a] for a, c in argument.items() if a in values], ZERO)
            if value > ZERO or ops[atom] == "straight":
                values[atom] = value
        gradient = dict(form)
        for atom, argument in reversed(hinges):
            if (weight := gradient.pop(atom, None)) and atom in values:
                for a, c in argument.items():
                    gradient[a] = gradient.get(a, ZERO) + weight * c
        value = sum([c * values[a] for a, c in form.items() if a in values], ZERO)
        return value, {atom: c for atom, c in gradient.items() if c and atom in place}

    def _pushed(self, place: Place, form: Form, overshoot: int | fmpq) -> Place:
        """Newton steps towards form >= 0, inside the box."""
        for _ in range(6):
            value, gradient = self._slope(form, place)
            free = {a: g for a, g in gradient.items() if self.domain.clamp(self.names[a], place[a] + g) != place[a]}
            if value >= ZERO or not free:
                break
            step = -value * overshoot / sum([g * g for g in free.values()], ZERO)
            moved = {a: self.domain.clamp(self.names[a], place[a] + step * g) for a, g in free.items()}
            place = place | {a: x if x.height_bits() < 600 else rounded(x * 2**300) / 2**300 for a, x in moved.items()}
        return place

    def _repaired(self, place: Place, goals: list[Condition]) -> Place:
        """Push towards each goal in turn, choosing one part of each disjunction."""
        for goal in goals:
            if isinstance(goal, Positive):
                overshoot = self.random.choice([fmpq(3, 2), fmpq(17, 16)]) if goal.strict else 1
                place = self._pushed(place, goal.form, overshoot)
            elif goal.parts:
                place = self._repaired(place, goal.parts if goal.every else [self.random.choice(goal.parts)])
        return place

    def _apex(self, form: Form, place: Place) -> Place:
        """A point at which as many as possible of the first-layer hinges under the form have their kink."""
        hinges = (self.forms.atoms[atom] for atom in self.forms.under(form) if self.forms.atoms[atom].op == "relu")
        planes = [atom.args[0] for atom in hinges if all(not a or a in place for a in atom.args[0])]
        self.random.shuffle(planes)
        solved: dict[int, Form] = {}
        for plane in sorted(planes, key=lambda plane: len(plane.keys() - {0})):
            budget.spend(5 + len(plane))
            while known := [atom for atom in plane if atom in solved]:
                budget.spend(len(plane))
                plane = combine([(ONE, plane), (-plane[known[0]], solved[known[0]])])
            if pivot := max(plane, default=0):
                solved[pivot] = combine([(1 / plane[pivot], plane)])
            if len(solved) == len(place):
                break
        values = {0: ONE, **place}
        for pivot, plane in reversed(solved.items()):
            values[pivot] -= sum([c * values[atom] for atom, c in plane.items()], ZERO)
        return {atom: self.domain.clamp(self.names[atom], values[atom]) for atom in place}
