"""Finding the chains of folds among the kinks of a network.

A fold is a kink whose argument is a = |b| + c, for an older kink b. Then

    |a|^2 = |b|^2 + 2 c |b| + c^2,

so a multiple of |b| is a difference of two squares. Along a chain of folds these may telescope, which leaves a square
of the first argument and a small quadratic in the last.
"""

import heapq
from typing import Any, NamedTuple

from flint import fmpq

from relucheck.base import budget
from relucheck.kernel.rules.blocks.ledger import MINUS, PLUS, Kink, Ledger
from relucheck.kernel.rules.blocks.polynomials import Polynomial, add
from relucheck.language import Statement
from relucheck.language.arithmetic import ZERO

Moves = list[Any]


class Quadratic(NamedTuple):
    """square * a^2 + size * |a| + slope * a, in the argument a of a kink."""

    kink: Kink
    square: fmpq
    size: fmpq
    slope: fmpq
    is_remainder: bool


class Telescoped(NamedTuple):
    """A form, plus these multiples of a^2 - |a|^2, is the sum of the parts and a rest without absolute values."""

    factors: Polynomial
    rest: Polynomial
    parts: list[Quadratic]


class Folds(Ledger):
    def __init__(self, statement: Statement) -> None:
        super().__init__(statement, iter(()))
        self.reflecting: set[int] = set()
        """The absolute values that some neuron takes alone, so that they may be the first of a chain."""

    def parent(self, kink: Kink) -> int | None:
        """|b|, if this is a fold."""
        if len(kink.argument) == 2 and 0 in kink.argument:
            for atom in kink.argument:
                if atom in self.kinks and self.kinks[atom].size == atom:
                    return int(atom)
        return None

    def reflected(self, form: Polynomial, eagerly: bool = False) -> tuple[Polynomial, Moves]:
        """The same function, with relu(a) written (|a| + a) / 2 where a may belong to a chain."""
        hinges = [(atom, self.kinks[atom]) for atom in form if atom in self.kinks and atom != self.kinks[atom].size]
        kink = self.kinks.get(max(form, default=0))
        if kink and 0 <= len(form) - len(kink.argument) <= 2:
            moves = [kink.size] if hinges else []
            if (alone := self.moved(form, moves)).keys() <= {0, kink.size}:
                self.reflecting.add(kink.size)
                return alone, moves
        chosen = {
            kink.size: None
            for atom, kink in hinges
            if (eagerly and kink.size in self.reflecting)
            or any(other in form for other in (kink.size, self.parent(kink), 2 * kink.size + PLUS + MINUS - atom))
        }
        return self.moved(form, [*chosen]), [*chosen]

    def telescoped(self, form: Polynomial) -> Telescoped:
        budget.spend(10 * len(form))
        rest, parts, pending = dict(form), [], sorted(-atom for atom in form)
        squares, factors = Polynomial(), Polynomial()
        while pending:
            atom = -heapq.heappop(pending)
            kink = self.kinks.get(atom)
            if not kink or atom != kink.size:
                continue
            size, square, slope = rest.pop(atom, ZERO), squares.pop(atom, ZERO), ZERO
            parent, a = self.parent(kink) or -1, kink.argument
            if folds := bool(size or square) and parent in rest:
                # Any factor gives an identity. These cancel the square so far, cancel the parent, or centre the fold.
                inside = self.parent(self.kinks[parent]) in rest
                factor = -square or (rest[parent] / (2 * a[0]) if inside else size / a[0])
                square, squares[parent] = square + factor, squares.get(parent, ZERO) - factor
                rest[parent] -= 2 * a[0] * factor
                rest[0] = rest.get(0, ZERO) - factor * a[0] * a[0]
                factors[atom] = -factor
            elif (size or square) and (slope := rest.get(max(a), ZERO)):
                budget.spend(len(rest) + len(a))
                rest = {older: c for older, c in add(rest, -slope, a).items() if c}
                for older in a:
                    heapq.heappush(pending, -older)
            if size or square:
                parts.append(Quadratic(kink, square, size, slope, folds))
        return Telescoped(factors, {atom: c for atom, c in rest.items() if c}, parts)
