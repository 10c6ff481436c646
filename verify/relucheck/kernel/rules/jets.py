"""Rule `jets`: one pass of interval arithmetic and the chain rule over a whole box, of any dimension."""

from collections.abc import Mapping

from relucheck.base import budget
from relucheck.kernel.arithmetic.derivatives import Jet, chained
from relucheck.kernel.arithmetic.domains import domain
from relucheck.kernel.arithmetic.hinge_forms import box_of
from relucheck.kernel.arithmetic.intervals import WHOLE, Interval, hull
from relucheck.kernel.verdicts import Judgement, Proof, Refusal, Verdict
from relucheck.language import Expr, Statement
from relucheck.language.arithmetic import ONE, ZERO
from relucheck.language.expr import TRUE, conjuncts, num
from relucheck.language.operations import OPERATIONS


class Jets:
    """The jets of expressions on a box. Raises `Refusal` unless they are defined on all of it."""

    def __init__(self, box: Mapping[Expr, Interval]) -> None:
        self.known = {x: Jet(span, {x: Interval.of(ONE)}) for x, span in box.items()}

    def of(self, expr: Expr) -> Jet:
        if expr not in self.known:
            self.known[expr] = self._jet(expr)
            budget.spend(10 + 3 * len(self.known[expr].gradient))
        return self.known[expr]

    def _jet(self, expr: Expr) -> Jet:
        if expr.op == "num":
            return Jet(Interval.of(expr.value), {})
        if expr.op == "lipschitz":  # For the 1-norm it is at most the greatest slope along an axis.
            spans = [span.args for span in expr.args[1:]]
            if not all(low.op == high.op == "num" and low.value <= high.value for _, low, high in spans):
                raise Refusal("the box needs rational ends")
            slopes = Jets({x: Interval(low.value, high.value) for x, low, high in spans}).of(expr.args[0]).gradient
            if not all(slope.is_bounded for slope in slopes.values()):
                raise Refusal("no finite Lipschitz constant is shown")
            return Jet(hull(ZERO, *(slope.absolute().high for slope in slopes.values())), {})
        if expr.op not in OPERATIONS or not self.shows(domain(expr)):
            raise Refusal(f"interval arithmetic does not show that {expr.op} is defined")
        jet, parts = chained(expr.op, [*map(self.of, expr.args)]), expr.args[:1]
        squares = parts[0].args if parts and parts[0].op == "add" else parts
        if expr.op != "sqrt" or not all(square.op == "pow" and square.args[1] is num(2) for square in squares):
            return jet
        sizes: dict[object, Interval] = {}  # A 2-norm changes no faster than its entries together, even at 0.
        for axis, slope in (pair for square in squares for pair in self.of(square.args[0]).gradient.items()):
            sizes[axis] = slope.absolute() * Interval(-ONE, ONE) + sizes.get(axis, ZERO)
        return Jet(jet.value, sizes)

    def shows(self, formula: Expr) -> bool:
        if formula.op in ("lt", "le", "ne"):
            low, high = self.of(formula.args[1]).value - self.of(formula.args[0]).value
            return bool(low > 0 or (low >= 0 if formula.op == "le" else formula.op == "ne" and high < 0))
        return formula is TRUE or (formula.op == "or" and self.shows(formula.args[0]))


def check(statement: Statement, proof: Proof, subproof: object) -> Judgement:
    ends = {
        x: (WHOLE.low if a is None else a, WHOLE.high if b is None else b)
        for x, (a, b) in box_of(statement.hypotheses).items()
    }
    if any(low > high for low, high in ends.values()):
        raise Refusal("the box is empty")
    jets = Jets({x: Interval(*pair) for x, pair in ends.items()})
    if not all(map(jets.shows, conjuncts(statement.conclusion))):
        raise Refusal("interval arithmetic does not show it on the whole box")
    return Judgement(Verdict.PROVED, "by interval arithmetic and the chain rule", frozenset({"arb"}))
