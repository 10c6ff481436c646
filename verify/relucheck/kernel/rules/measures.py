"""The enclosure that a proof states for a supremum, infimum, integral or Lipschitz constant, and its justification.

An upper bound comes from a tree of cuts or from a proof of an ordinary statement. A lower bound is the value at a
point, or the slope between two points. An integral is a sum over the leaves of a tree.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

from flint import fmpq

from relucheck.base import budget
from relucheck.base.precision import precision
from relucheck.kernel.arithmetic.cells import Cell, Row, boxes, linear_cells, row_of
from relucheck.kernel.arithmetic.domains import defined
from relucheck.kernel.arithmetic.evaluate import Enclosed, Evaluator, refined
from relucheck.kernel.arithmetic.hinge_forms import Forms
from relucheck.kernel.arithmetic.intervals import Interval
from relucheck.kernel.arithmetic.simplices import Simplex
from relucheck.kernel.choices import Choices, Subproof, picked, rational
from relucheck.kernel.verdicts import Refusal
from relucheck.language import Expr, Link, Statement
from relucheck.language.arithmetic import ZERO, Undefined
from relucheck.language.expr import TRUE, make, num, substitute, var, walk

_CHECKED: dict[tuple[Expr, str], Enclosed] = {}
"""The latest enclosures, by their expressions and choices."""


def enclosures(choices: Choices, subproof: Subproof) -> Callable[[Expr], Enclosed]:
    """For an `Evaluator`. A proof's `measures` has the choices for each measure, in the order in which they are met."""
    return cache(lambda expr: enclosure(expr, choices.next("measure", expr), subproof))


def enclosure(expr: Expr, stated: Any, subproof: Subproof) -> Enclosed:
    """Check the choices for a measure without variables. The last of them is the enclosure."""
    if known := _CHECKED.get((expr, repr(stated))):
        return known
    measure = Measure(expr, choices := Choices(stated), subproof)
    with precision():
        shown = -measure.bounds() if expr.op == "inf" else measure.bounds()
    ends = [rational(end) for end in choices.next("enclosure", shown, measure.rests_on)]
    choices.finish()
    if len(ends) != 2 or not ends[0] <= shown.low <= shown.high <= ends[1]:
        raise Refusal(f"the proof does not show the enclosure that it states for {expr.op}")
    if len(_CHECKED) > 100:
        del _CHECKED[next(iter(_CHECKED))]
    known = _CHECKED[expr, repr(choices.taken)] = Interval(*ends), frozenset(measure.rests_on)
    return known


class Measure:
    """The body of a measure, as an expression in x[0], x[1], ... on a box. That of an infimum is negated."""

    def __init__(self, expr: Expr, choices: Choices, subproof: Subproof) -> None:
        self.op, self.choices, self.subproof, self.rests_on = expr.op, choices, subproof, set[str]()
        body, *ranges = expr.args
        budget.spend(500)
        if any(end.op != "num" for span in ranges for end in span.args[1:]) or any(p.op == "call" for p in walk(body)):
            raise Refusal(f"{expr.op} needs a box with rational ends, and functions that are given")
        self.box = {var(f"x[{i}]"): (span.args[1].value, span.args[2].value) for i, span in enumerate(ranges)}
        if any(low > high for low, high in self.box.values()):
            raise Undefined(f"{expr.op} over an interval whose first end is the greater")
        indices = {span.args[0]: x for span, x in zip(ranges, self.box, strict=True)}
        self.body = substitute(-body if expr.op == "inf" else body, indices)

    def statement(self, formula: Expr) -> Statement:
        """That the formula holds on the box."""
        inside = [make("le", *pair) for x, (a, b) in self.box.items() for pair in ((num(a), x), (x, num(b)))]
        names = Statement({x.value: "real" for x in self.box}, tuple(inside), (Link("", formula),))
        return replace(names, scope={"x": tuple(self.box)}, vectors={"x": len(self.box)})

    def value(self, point: list[fmpq]) -> Interval:
        if len(point) != len(self.box) or not all(a <= x <= b for x, (a, b) in zip(point, self.box.values())):  # noqa: B905
            raise Refusal("a point lies outside the box")
        evaluator = Evaluator({x.value: entry for x, entry in zip(self.box, point, strict=True)})
        value = refined(lambda: Interval.of(evaluator.afresh(self.body)).rational())
        self.rests_on |= evaluator.rests_on
        return value

    def bounds(self) -> Interval:
        if all(low == high for low, high in self.box.values()):
            value = self.value([low for low, _ in self.box.values()])
            return value if self.op in ("sup", "inf") else Interval.of(ZERO)
        if (needed := defined(self.body)) is not TRUE:  # The proof shows it, or has a point where it fails.
            if isinstance(step := self.choices.next("defined", self.statement(needed)), list):
                self.value([*map(rational, step)])
            self.rests_on |= self.subproof(self.statement(needed), step)
        if self.op in ("sup", "inf") and (step := self.choices.next("bound", self)):
            high, proof = rational(step["high"]), step["proof"]
            self.rests_on |= self.subproof(self.statement(make("le", self.body, num(high))), proof)
            return Interval(self._attained(None), high)
        forms = Forms()
        form = forms.folded(forms.of(self.body))
        axes, (box,) = [next(iter(forms.of(x))) for x in self.box], boxes([*self.box.values()])
        cells = linear_cells(forms, axes, [form], box, self.choices)
        if self.op != "integral" and not forms.is_curved(form):
            pieces = ((cell, row_of(form, rows)) for cell, rows in cells)
            high, *highest = max(((self._top(*piece), *piece) for piece in pieces), key=lambda top: top[0])
            return Interval(self._attained(highest), high)
        leaves = [Simplex(forms, rows, v, self.rests_on) for cell, rows in cells for v in cell.simplices()]
        unfoldings = picked(range(100), self.choices.next("unfoldings", 1))
        while step := self.choices.next("leaf", self.op, leaves, form):
            leaves[step[0]], other = picked(leaves, step[0]).halves(step[1:])
            leaves.append(other)
        if self.op == "integral":
            return sum((leaf.integral(form) for leaf in leaves), Interval.of(ZERO))
        highs: Any = [x.steepness(form) if self.op == "lipschitz" else x.peak(form, unfoldings).high for x in leaves]
        if None in highs:
            raise Refusal("the proof shows no finite bound")
        return Interval(self._attained(None), max(highs))

    def _top(self, cell: Cell, row: Row) -> fmpq:
        """The greatest slope or value of an affine function on a cell."""
        return max(map(abs, row.entries()[1:]) if self.op == "lipschitz" else cell.values(row))

    def _attained(self, highest: Any) -> fmpq:
        """A lower bound: the value at a point, or the slope between two, for the 1-norm."""
        points = [[*map(rational, point)] for point in self.choices.next("points", self.op, highest)]
        if len(points) != 1 + (self.op == "lipschitz") or points[:1] == points[1:]:
            raise Refusal("a supremum needs one point, and a Lipschitz constant two different ones")
        values = [*map(self.value, points)]
        if self.op == "lipschitz":
            values = [(values[0] - values[1]).absolute() / sum(abs(a - b) for a, b in zip(*points, strict=True))]
        return values[0].low  # type: ignore[no-any-return]
