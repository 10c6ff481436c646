"""The end of a proof by blocks: a polynomial is at most 0, on each box of a tree that the proof states."""

from collections import ChainMap
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from flint import fmpq

from relucheck.base.precision import STANDARD, precision
from relucheck.kernel.arithmetic.intervals import Interval
from relucheck.kernel.rules.blocks.ledger import MINUS, SIZE, Ledger, natural, rational
from relucheck.kernel.rules.blocks.polynomials import Polynomial, Ranges, add, bernstein, factors, horner, substituted
from relucheck.kernel.rules.blocks.series import expansion
from relucheck.kernel.verdicts import Proof, Refusal
from relucheck.language.arithmetic import ONE, RELATIONS, ZERO
from relucheck.language.expr import Expr, make, num, variables


@dataclass(frozen=True)
class Goal:
    """That p <= 0, or p < 0, wherever the hypotheses hold and the variables that were `cut` keep these bounds."""

    ledger: Ledger
    relation: str
    p: Polynomial
    cut: dict[int, Interval]

    @staticmethod
    def of(ledger: Ledger, relation: str, p: Polynomial) -> "Goal":
        main, small = ledger.split(p, 1)
        return Goal(ledger, relation, add(main, small.rational().high, {0: ONE}), {})

    def left_by(self, tree: Any) -> Iterator[tuple["Goal", Proof]]:
        """The goals that the tree leaves to other rules, with their proofs."""
        match tree:
            case ["cut", atom, at, *trees]:
                for half, below in zip(self.halves(atom, rational(at)), trees, strict=True):
                    yield from half.left_by(below)
            case ["taylor", order, bits, below]:
                yield from self.expanded(order, bits).left_by(below)
            case ["proof", proof]:
                yield self, proof
            case _ if tree != ["bernstein"] or not self.is_evident:
                raise Refusal("a polynomial's bound is not shown")

    @property
    def ranges(self) -> Ranges:
        return ChainMap(self.cut, self.ledger.ranges)

    @property
    def is_evident(self) -> bool:
        return bool(RELATIONS[self.relation](bernstein(self.p, self.ranges).high, ZERO))

    def halves(self, atom: int, at: fmpq) -> Iterator["Goal"]:
        side = self.ranges.get(natural(atom, len(self.ledger.atoms)))
        if self.ledger.atoms[atom].op != "var" or not side or not side.low <= at <= side.high:
            raise Refusal("a box is cut along a variable, between its bounds")
        for half in (Interval(side.low, at), Interval(at, side.high)):
            goal = replace(self, cut=self.cut | {atom: half})
            yield replace(goal, p=goal.straightened(self.p))

    def straightened(self, p: Polynomial) -> Polynomial:
        """The same function on this box, without the hinges whose arguments plainly keep their signs there."""

        @cache
        def value(atom: int) -> Polynomial:
            if kink := self.ledger.kinks.get(atom):
                values = horner(a := substituted(kink.argument, value), self.ranges)
                if values.low >= ZERO or values.high <= ZERO:
                    return self.ledger.hinge(a, values, atom - kink.size)
            return {atom: ONE}

        return substituted(p, value)

    def curved(self) -> tuple[Polynomial, Expr, dict[int, Expr]]:
        """The terms that are not products of variables, their sum, and the atoms of the variables in it."""
        axes = {atom: x for atom, x in self.ledger.exprs.items() if x.op == "var" and atom in self.ranges}
        terms = {m: c for m, c in self.p.items() if not axes.keys() >= {*factors(m)}}
        names = variables(expr := self.written(terms))
        return terms, expr, {atom: x for atom, x in axes.items() if x.value in names}

    def expanded(self, order: int, bits: int) -> "Goal":
        """With the `curved` terms replaced by their Taylor polynomial, plus the most that they may exceed it by."""
        terms, expr, axes = self.curved()
        with precision(STANDARD + natural(bits, 10_000)):
            above = expansion(expr, axes, self.ranges, natural(order, 100))
        self.ledger.rests_on.add("arb")
        return replace(self, p=add(add(above, ONE, self.p), -ONE, terms))

    def formulas(self) -> Iterator[Expr]:
        """The inequality, and then the bounds of the box."""
        yield make(self.relation, self.written(self.p), num(0))
        for atom, (low, high) in self.cut.items():
            yield from (make("le", num(low), x := self.ledger.exprs[atom]), make("le", x, num(high)))

    def written(self, p: Polynomial) -> Expr:
        return make("add", *(make("mul", num(c), *map(self._atom, factors(m))) for m, c in p.items()))

    def _atom(self, atom: int) -> Expr:
        if kink := self.ledger.kinks.get(atom):
            a, which = self.written(kink.argument), atom - kink.size
            return make("abs", a) if which == SIZE else make("max", -a if which == MINUS else a, num(0))
        if atom not in self.ledger.exprs:
            raise Refusal(f"atom {atom} has no expression")
        return self.ledger.exprs[atom]
