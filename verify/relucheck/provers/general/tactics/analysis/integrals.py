"""The values of integrals."""

import math

from relucheck.kernel.arithmetic.derivatives import regular
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Context
from relucheck.kernel.rules.scalar.polynomials import Poly, factored
from relucheck.language import Expr
from relucheck.language.binders import INFINITY, MINUS_INFINITY, with_body
from relucheck.language.expr import make, num, substitute
from relucheck.provers.general.goals import lam
from relucheck.provers.general.tactics.analysis.chains import (
    Evaluate,
    NoValue,
    Value,
    combined,
    defining_limit,
    depends,
    derived,
    over,
    rewritten,
    shifted,
    sign,
)
from relucheck.provers.general.tactics.analysis.limits import limit_value
from relucheck.provers.general.tactics.analysis.near import Approach
from relucheck.provers.general.tactics.analysis.primitives import centre, primitive
from relucheck.provers.general.tactics.analysis.shapes import atoms_in, interior, slope, solved, terms
from relucheck.provers.general.totals import total_of

ZERO, ONE = num(0), num(1)


class _Cut(Exception):
    """A term changes its sign at a place in the range."""

    def __init__(self, place: Expr) -> None:
        self.place = place


def integral_value(context: Context, area: Expr, evaluate: Evaluate) -> Value:
    """`evaluate` is for the simpler integrals to which this one is reduced."""
    try:
        return _Integral(context, area, evaluate).value()
    except _Cut as cut:
        _, low, high = area.args[1].args
        first, second = (evaluate(context, over(area, *ends)) for ends in ((low, cut.place), (cut.place, high)))
        return derived(context, area, first.value + second.value, [first, second], ("cut", area, cut.place))


class _Integral:
    def __init__(self, context: Context, area: Expr, evaluate: Evaluate) -> None:
        self.context, self.area, self.evaluate = context, area, evaluate
        _, self.low, self.high = area.args[1].args
        self.inner, self.x, self.f = interior(context, area)

    def value(self) -> Value:
        context, area, inner, x, f = self.context, self.area, self.inner, self.x, self.f
        if not f or inner.contradictory:
            return rewritten(context, area, combined(context, with_body(area, ZERO), []))
        if (smooth := self._without_a_kink()) is not None:
            return rewritten(context, area, self.evaluate(context, total_of(area, smooth, x)))
        found = primitive(inner, f, x)
        if (middle := centre(inner, f, x)) is not ZERO:
            return self._shifted(middle, backwards=False)
        if self.low is MINUS_INFINITY:
            if self.high is INFINITY:
                raise _Cut(ZERO)
            return self._shifted(ZERO, backwards=True)
        ends = [end for end in (self.low, self.high) if end is not INFINITY]
        singular = [end for end in ends if self._is_continuous(found, end) is False]
        if len(ends) == 2 and not singular and all(self._is_continuous(f.expr, end) for end in ends):
            return self._fundamental(found, positive=False)
        if not inner.at_least_zero(f) and (value := self._by_parts_of_one_sign()):
            return value
        if len(singular) == len(ends):
            raise _Cut(self.low + 1 if self.high is INFINITY else (self.low + self.high) / 2)
        if self.high in singular:
            return self._shifted(ZERO, backwards=True)
        return self._improper(found) if singular or self.high is INFINITY else self._fundamental(found, positive=True)

    def _is_continuous(self, f: Expr, end: Expr) -> bool | None:
        return self.context.truth(plain(substitute(regular(f, self.x, differentiable=False), {self.x: end})))

    def _improper(self, found: Expr) -> Value:
        """At infinity if the range reaches it, and else at the lower end."""
        context, partial = self.context, defining_limit(self.area)
        fixed = substitute(found, {self.x: self.low if self.high is INFINITY else self.high})
        gain = found - fixed if self.high is INFINITY else fixed - found
        limit = limit_value(context, Approach.of(partial).limit(gain, self.x))
        return derived(context, self.area, limit.value, [rewritten(context, partial, limit)], ("as_limit", self.area))

    def _fundamental(self, found: Expr, positive: bool) -> Value:
        x, normal = self.x, total_of(self.area, self.f.expr, self.x)
        value = substitute(found, {x: self.high}) - substitute(found, {x: self.low})
        law = "fundamental", normal, lam(lambda y: substitute(found, {x: y})), positive
        return rewritten(self.context, self.area, derived(self.context, normal, value, [], law))

    def _shifted(self, offset: Expr, backwards: bool) -> Value:
        return shifted(self.context, self.area, offset, backwards, self.evaluate)

    def _by_parts_of_one_sign(self) -> Value | None:
        """The integrand as a combination of functions that are at least 0; None if it is one."""
        context, inner, x, f = self.context, self.inner, self.x, self.f
        waves = {atom.expr: ONE for atom in f.atoms if atom.op in ("sin", "cos") and x.value in atom.variables}
        parts = [(c.expr, Poly.product(m).expr) for m, c in terms(f, x).items()]
        if inner.at_most_zero(f):
            parts = [(-ONE, (-f).expr)]
        elif len(parts) == 1 and parts[0][0] is ONE and waves:
            size = substitute(f.expr, waves)
            parts = [(ONE, size + f.expr), (-ONE, size)]
        elif len(parts) == 1 and parts[0][0] is ONE:
            if self._sign(f) > 0:
                return None
            parts = [(-ONE, (-f).expr)]
        values = [(c, self.evaluate(context, total_of(self.area, g, x))) for c, g in parts]
        return rewritten(
            context,
            self.area,
            combined(context, total_of(self.area, make("add", *(c * g for c, g in parts)), x), values),
        )

    def _without_a_kink(self) -> Expr | None:
        """The integrand with one branch in place of its innermost `abs`, `max`, `min` or `ind`, if it has one."""
        inner = self.inner
        for atom in atoms_in(self.f, self.x):
            kink = atom.expr
            if atom.op == "abs":
                branch = self._sign(atom.args[0]) * kink.args[0]
            elif atom.op in ("max", "min"):
                first, second, *others = kink.args
                larger = self._sign(inner.poly(first - second)) > 0
                branch = make(atom.op, first if larger == (atom.op == "max") else second, *others)
            elif atom.op == "ind":
                branch = num(int(self._truth(kink.args[0])))
            else:
                continue
            return substitute(self.f.expr, {kink: branch})
        return None

    def _truth(self, formula: Expr) -> bool:
        if formula.op in ("and", "or"):
            return (all if formula.op == "and" else any)(map(self._truth, formula.args))
        if formula.op not in ("lt", "le", "eq", "ne"):
            raise NoValue("the condition is not a comparison")
        gap = self.inner.gap(formula)
        if kink := next((a for a in atoms_in(gap, self.x) if a.op == "abs"), None):
            return self._truth(
                substitute(make(formula.op, ZERO, gap.expr), {kink.expr: self._sign(kink.args[0]) * kink.expr.args[0]})
            )
        side = self._sign(gap)
        return formula.op == "ne" or (formula.op != "eq" and side > 0)

    def _sign(self, p: Poly) -> int:
        """The sign that a term has throughout the range."""
        context, inner, x = self.context, self.inner, self.x
        if inner.at_least_zero(p) or inner.at_most_zero(p):
            return 1 if inner.at_least_zero(p) else -1
        if not depends(p, x):
            return sign(context, p, strictly=False) or 1
        try:
            root = context.poly(solved(inner, p, x, ZERO)) if len(terms(p, x)) > 1 or p.atom else None
        except NoValue:
            root = None
        if root is None:
            c, factors = factored(p)
            if len(factors) == 1 and factors[0][1] == 1:
                raise NoValue("the zeros are not found")
            bases = (f.atom.args[0] if f.atom and f.atom.op == "divisor" else f for f, k in factors if k % 2 == 1)
            return math.prod(map(self._sign, bases), start=1 if c > 0 else -1)
        rising = self._sign(slope(inner, p, x))
        root = context.poly(solved(inner, p, x, ZERO))
        if self.low is not MINUS_INFINITY and sign(context, root - context.poly(self.low), strictly=False) <= 0:
            return rising
        if self.high is not INFINITY and sign(context, root - context.poly(self.high), strictly=False) >= 0:
            return -rising
        raise _Cut(root.expr)
