"""Halving a box until interval arithmetic shows the goal, or rules out a hypothesis, on each part."""

from collections.abc import Mapping

from flint import arb, fmpq

from relucheck.base import budget
from relucheck.kernel.arithmetic.derivatives import derivative, regular
from relucheck.kernel.arithmetic.domains import domain
from relucheck.kernel.arithmetic.evaluate import Evaluator, refined
from relucheck.kernel.arithmetic.intervals import WHOLE, Interval, between, enclose
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import SIGNS, Context
from relucheck.kernel.rules.scalar.signs import signs_in, within
from relucheck.kernel.verdicts import Refusal, Undecided
from relucheck.language.arithmetic import Undefined
from relucheck.language.expr import TRUE, Expr, var, variables
from relucheck.language.operations import OPERATIONS

MAX_BOXES = 200_000
MAX_LEVELS = 110

Box = Mapping[Expr, Interval]


class Unsettled(Refusal):
    """The goal was not shown near `point`."""

    def __init__(self, point: dict[str, fmpq]) -> None:
        super().__init__("interval arithmetic does not show the goal on every part of the box")
        self.point = point


class Enclosures:
    """The values of expressions at those points of a box where the context's hypotheses, if any, hold."""

    def __init__(self, context: Context | None, box: Box, defined: dict[Expr, bool]) -> None:
        self.context, self.known, self.defined = context, dict(box), defined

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
            return between(arb(int(bool(truth))), arb(int(truth is not False)))
        if expr.op not in OPERATIONS:
            return WHOLE
        if expr not in self.defined:
            self.defined[expr] = (needed := plain(domain(expr))) is TRUE or bool(
                self.context and self.context.evident(needed)
            )
        if self.defined[expr] or self.truth(domain(expr)):
            return enclose(expr.op, [self.range(arg) for arg in expr.args])
        return WHOLE

    def truth(self, formula: Expr) -> bool | None:
        if formula.op in SIGNS:
            signs = signs_in(self.range(formula.args[1]) - self.range(formula.args[0]))
            return True if within(signs, SIGNS[formula.op]) else None if signs & SIGNS[formula.op] else False
        truths, decisive = [self.truth(part) for part in formula.args], formula.op in ("or", "false")
        return decisive if decisive in truths else None if None in truths else not decisive


class Subdivision:
    def __init__(self, context: Context, goal: Expr) -> None:
        self.context, self.goal = context, goal
        self.axes = [var(name) for name in variables(goal)]
        self.whole = [x for x in self.axes if x.value in context.integers]
        self.hypotheses = [h for h in context.hypotheses if all(var(name) in self.axes for name in variables(h))]
        self.defined: dict[Expr, bool] = {}
        self.total: dict[Expr, bool] = {}
        self.slopes: list[Expr] = []
        if goal.op in ("lt", "le"):
            self.gap = goal.args[1] - goal.args[0]
            try:
                self.smooth = [regular(self.gap, x, differentiable=True) for x in self.axes]
                self.slopes = [derivative(self.gap, x) for x in self.axes]
            except Refusal:
                pass  # Then only the plain enclosure is used.

    def run(self, boxes: int) -> None:
        """Raises `Unsettled` unless the goal is shown with at most this many boxes."""
        pending = [({x: self.context.estimate(self.context.poly(x))[0] for x in self.axes}, 0)]
        for count, (box, level) in enumerate(pending):
            values = Enclosures(self.context, box, self.defined)
            if any(values.truth(h) is False for h in self.hypotheses) or (truth := values.truth(self.goal)):
                continue
            widths = {x: span.high - span.low for x, span in box.items() if span.low < span.high}
            if (not widths and self._at_point(box)) or (truth is None and self._by_slopes(box, widths)):
                continue
            if truth is False and all(values.truth(h) for h in self.hypotheses):
                widths = {}
            if not widths or count >= min(boxes, MAX_BOXES) or level > MAX_LEVELS * len(box):
                raise Unsettled({x.value: Interval.of(_middle(span)).rational().low for x, span in box.items()})
            x = max(
                widths, key=lambda x: widths[x].mid() if widths[x].is_finite() else arb(2) ** (1 - level % 2 * 10**6)
            )
            low, middle, high = box[x].low, _middle(box[x]), box[x].high
            halves: list[Interval | None] = [Interval(low, middle), Interval(middle, high)]
            if x in self.whole:
                halves = [Interval(low, middle).integers(), box[x].meet(between(middle.floor() + 1, WHOLE.high))]
            pending += [({**box, x: half.binary()}, level + 1) for half in halves if half]

    def _at_point(self, box: Box) -> bool:
        point = {x.value: span.rational().low for x, span in box.items()}
        try:
            return refined(lambda: Evaluator(point).truth(self.goal), 1000)
        except (Undecided, Undefined):
            return False

    def _by_slopes(self, box: Box, widths: dict[Expr, arb]) -> bool:
        """The mean value theorem, from the lowest face where a slope has one sign. It scales `widths` by the slopes."""
        if not self.slopes:
            return False
        values = Enclosures(None, box, self.total)
        if not all(values.truth(condition) for condition in self.smooth):
            return False
        centre, change = {}, Interval.of(0)
        for x, slope in zip(self.axes, map(values.range, self.slopes), strict=True):
            start = box[x].low if slope.low >= 0 else box[x].high if slope.high <= 0 else _middle(box[x])
            if not start.is_finite():
                return False
            centre[x] = Interval(start, start)
            change = change + slope * (box[x] - centre[x])
            if x in widths and len(widths) > 1:
                widths[x] *= arb(slope.absolute().high) + 2**-20
        least = Enclosures(None, centre, self.total).range(self.gap) + change
        return within(signs_in(least), SIGNS[self.goal.op])


def _middle(span: Interval) -> arb:
    """A point of the range. It grows quickly towards an infinite end."""
    low, high = span
    if high <= 0 and low < high:
        return -_middle(-span)
    if low < 0 and not (low.is_finite() and high.is_finite()):
        return arb(0)
    if not high.is_finite():
        point = (low + 1) ** 2 if low < 2**4000 else low
    else:
        point = (low * high).sqrt() if low > 0 and high > 64 * low else (low + high) / 2
    return min(max(point.mid(), low), high)
