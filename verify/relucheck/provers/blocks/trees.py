"""The tree of boxes that ends a proof by blocks: cut at the kinks, expand what is smooth, and halve what is left."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from math import prod
from typing import Any

from flint import fmpq

from relucheck.base.precision import STANDARD, precision
from relucheck.kernel import Proof
from relucheck.kernel.arithmetic.evaluate import Point
from relucheck.kernel.arithmetic.intervals import Unbounded
from relucheck.kernel.rules.blocks.boxes import Goal
from relucheck.kernel.rules.blocks.polynomials import Polynomial, degrees, factors
from relucheck.kernel.rules.blocks.series import remainders
from relucheck.language.arithmetic import ZERO

MAX_AXES = 4
"""In more dimensions, the box is not cut."""
MAX_ORDERS = (1, 16, 10, 6, 4)
"""By the number of variables."""
MAX_COEFFICIENTS = 3000
MAX_HALVINGS = 200


@dataclass(frozen=True)
class Trees:
    tolerances: list[fmpq]
    """How close a Taylor polynomial must be to the function that it replaces. They are tried in turn."""
    suspect: Callable[[Point], None]
    """It is told of points where a goal fails."""
    otherwise: Callable[[Goal], Proof]
    """It proves the goals that are not settled here."""

    def of(self, goal: Goal) -> list[Any]:
        kinks = sorted(set(_kinks(goal, goal.p, set())))
        if 0 < len(dict(kinks)) <= MAX_AXES:
            atom, at = kinks[len(kinks) // 2]
            return ["cut", atom, str(at), *map(self.of, goal.halves(atom, at))]
        with suppress(Unbounded):
            for choice in self._orders(goal):
                if tree := self._of_polynomial(goal.expanded(*choice)):
                    return ["taylor", *choice, tree]
        return self._of_polynomial(goal) or ["proof", self.otherwise(goal)]

    def _orders(self, goal: Goal) -> Iterator[tuple[int, int]]:
        """Orders of expansion, each with the extra bits of precision that it needs."""
        terms, expr, axes = goal.curved()
        for tolerance in self.tolerances if terms and len(axes) <= MAX_AXES else ():
            with precision(STANDARD + (bits := max(tolerance.q.bit_length() - tolerance.p.bit_length() - 48, 0))):
                sizes = remainders(expr, axes, goal.ranges, MAX_ORDERS[len(axes)] + 1)
            orders = (n for n, size in enumerate(sizes) if n and size.absolute().high <= tolerance)
            yield from ((n, bits) for n in islice(orders, 1))

    def _of_polynomial(self, goal: Goal) -> list[Any] | None:
        powers = degrees(goal.p)
        plain = all(goal.ledger.atoms[atom].op == "var" and atom in goal.ranges for atom in powers)
        small = len(powers) <= MAX_AXES and prod(n + 1 for n in powers.values()) <= MAX_COEFFICIENTS
        return self._halved(goal, iter(range(MAX_HALVINGS))) if plain and small else None

    def _halved(self, goal: Goal, turns: Iterator[int]) -> list[Any] | None:
        if goal.is_evident:
            return ["bernstein"]
        sides = {atom: goal.ranges[atom] for atom in degrees(goal.p)}
        centre = {atom: (low + high) / 2 for atom, (low, high) in sides.items()}
        if sum((prod(map(centre.__getitem__, factors(m)), start=c) for m, c in goal.p.items()), ZERO) >= ZERO:
            centre |= {atom: (low + high) / 2 for atom, (low, high) in goal.cut.items()}
            self.suspect({goal.ledger.exprs[atom].value: x for atom, x in centre.items()})
            return None
        atom = max(sides, key=lambda atom: sides[atom].high - sides[atom].low)
        tree = ["cut", atom, str(centre[atom])]
        for half in goal.halves(atom, centre[atom]):
            if next(turns, None) is None or not (below := self._halved(half, turns)):
                return None
            tree.append(below)
        return tree


def _kinks(goal: Goal, p: Polynomial, seen: set[int]) -> Iterator[tuple[int, fmpq]]:
    """The variables and values inside the box at which a hinge under p bends."""
    for atom in {atom for m in p for atom in factors(m)}:
        if (kink := goal.ledger.kinks.get(atom)) and kink.size not in seen:
            seen.add(kink.size)
            yield from _kinks(goal, a := goal.straightened(kink.argument), seen)
            if len(axes := a.keys() - {0}) == 1 and (side := goal.ranges.get(x := axes.pop())):
                at = -a.get(0, ZERO) / a[x]
                yield from [(x, at)] * (goal.ledger.atoms[x].op == "var" and side.low < at < side.high)
