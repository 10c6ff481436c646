"""Interval arithmetic on the parts into which a proof cuts a box."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache

from flint import arb, fmpq

from relucheck.base import budget
from relucheck.kernel.arithmetic.derivatives import derivative, regular
from relucheck.kernel.arithmetic.domains import domain
from relucheck.kernel.arithmetic.evaluate import Evaluator, refined
from relucheck.kernel.arithmetic.intervals import WHOLE, Interval, between, enclose
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import LITERALS, MAX_BITS, SIGNS, Sequent
from relucheck.kernel.rules.scalar.signs import decided, signs_in
from relucheck.kernel.verdicts import Refusal, Undecided
from relucheck.language.arithmetic import Undefined
from relucheck.language.expr import TRUE, Expr, var, variables
from relucheck.language.operations import OPERATIONS

Box = dict[Expr, Interval]


class Enclosures:
    """The values of expressions on a box. `needed` gives what must be shown on it for an operation to be defined."""

    def __init__(self, box: Box, needed: Callable[[Expr], Expr]) -> None:
        self.known, self.needed = dict(box), needed

    def range(self, expr: Expr) -> Interval:
        if expr not in self.known:
            budget.spend(7)
            self.known[expr] = self._range(expr)
        return self.known[expr]

    def _range(self, expr: Expr) -> Interval:
        if expr.op == "num":
            return Interval.of(arb(expr.value))
        if expr.op == "ind":
            truth = self.truth(plain(expr.args[0]))
            return Interval(arb(int(bool(truth))), arb(int(truth is not False)))
        if expr.op in OPERATIONS and ((needed := self.needed(expr)) is TRUE or self.truth(needed)):
            return enclose(expr.op, [self.range(arg) for arg in expr.args])
        return WHOLE

    def truth(self, formula: Expr) -> bool | None:
        if formula.op in SIGNS:
            return decided(signs_in(self.range(formula.args[1]) - self.range(formula.args[0])), SIGNS[formula.op])
        if formula.op in LITERALS:
            return None
        truths, decisive = [self.truth(part) for part in formula.args], formula.op in ("or", "false")
        return decisive if decisive in truths else None if None in truths else not decisive


class Subdivision:
    """A sequent, and the `box` of the known ranges of its goal's variables."""

    def __init__(self, sequent: Sequent) -> None:
        self.context, self.goal = context, goal = sequent
        self.box = {x: context.estimate(context.poly(x))[0].binary() for x in map(var, variables(goal))}
        self.hypotheses = [h for h in context.hypotheses if all(var(name) in self.box for name in variables(h))]
        self.domain = cache(domain)
        self.unproved = cache(lambda expr: TRUE if context.evident(plain(domain(expr))) else domain(expr))
        self.slopes: dict[Expr, tuple[Expr, Expr]] = {}
        """For each variable, where the gap of the goal has a derivative, and that derivative."""
        if goal.op in ("lt", "le"):
            self.gap = gap = goal.args[1] - goal.args[0]
            with suppress(Refusal):
                self.slopes = {x: (regular(gap, x, differentiable=True), derivative(gap, x)) for x in self.box}

    def halves(self, box: Box, x: Expr, cut: fmpq) -> list[Box]:
        """The parts of the box below and above a value of x, unless they are empty."""
        below, above = (cut.floor(), cut.floor() + 1) if x.value in self.context.integers else (cut, cut)
        sides = between(WHOLE.low, arb(below)), between(arb(above), WHOLE.high)
        return [{**box, x: half} for side in sides if (half := box[x].meet(side))]

    def settle(self, box: Box) -> tuple[bool | None, Box]:
        """Whether the goal holds at all or at no points of the box that meet the hypotheses, and any slopes found."""
        values = Enclosures(box, self.unproved)
        if any(values.truth(h) is False for h in self.hypotheses):
            return True, {}
        if (truth := values.truth(self.goal)) is not None:
            return truth, {}
        if all(span.low == span.high for span in box.values()):
            with suppress(Undecided, Undefined):
                point = {x.value: span.rational().low for x, span in box.items()}
                return refined(lambda: Evaluator(point).truth(self.goal), MAX_BITS), {}
        values = Enclosures(box, self.domain)
        if not (self.slopes and all(values.truth(smooth) for smooth, _ in self.slopes.values())):
            return None, {}
        slopes = {x: values.range(slope) for x, (_, slope) in self.slopes.items()}
        return self._by_mean_value(box, slopes) or None, slopes

    def _by_mean_value(self, box: Box, slopes: Box) -> bool:
        """The mean value theorem, around the point of the box for which it gives the greatest lower bound."""
        centre, change = {}, Interval.of(0)
        for x, (low, high) in box.items():
            fall, rise = slopes[x]
            best = low if fall >= 0 else high if rise <= 0 else (rise * low - fall * high) / (rise - fall)
            if not best.is_finite():
                return False
            centre[x] = Interval.of(min(max(best.mid(), low), high))
            change += slopes[x] * (box[x] - centre[x])
        return bool(decided(signs_in(Enclosures(centre, self.domain).range(self.gap) + change), SIGNS[self.goal.op]))
