"""The values of expressions at many points at once, as Arb balls. They guide the search and prove nothing.

Balls neither overflow nor hide cancellation, and they are the same on every machine. A value that is undefined, or
that costs too much, is a ball that is not finite.
"""

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from itertools import accumulate, islice

from flint import arb, ctx, fmpq

from relucheck.base import budget
from relucheck.kernel.rules.scalar.polynomials import Monomial, Poly, as_fmpq
from relucheck.language import Expr
from relucheck.language.expr import walk
from relucheck.language.operations import OPERATIONS

Values = list[arb]
NAN, ZERO, ONE = arb("nan"), arb(0), arb(1)
_HALF = arb(0.5)


def tiny(x: arb) -> bool:
    """Whether a ball is as narrow as rounding errors alone would leave it."""
    return bool(x.rad() < _HALF ** (ctx.prec * 3 // 4))


def sign(x: arb) -> int | None:
    """A narrow ball around 0 counts as 0."""
    return 1 if x > ZERO else -1 if x < ZERO else 0 if x.is_finite() and tiny(x) else None


def floor(x: arb) -> arb:
    """A narrow ball around an integer counts as that integer."""
    whole = x.floor()
    return (x + _HALF).floor() if not whole.is_exact() and x.is_finite() and tiny(x) else whole


def ceil(x: arb) -> arb:
    return -floor(-x)


_OWN: dict[str, Callable[..., arb]] = {
    "floor": floor,
    "ceil": ceil,
    "gamma": lambda x: x.gamma() if x > ZERO else NAN,
    "factorial": lambda x: (x + 1).gamma() if x >= ZERO else NAN,
}
"""Where Arb's own function would not do: it is defined on more, or is unsure at an integer."""
_TRUE_AT = {"lt": (1,), "le": (0, 1), "eq": (0,), "ne": (-1, 1)}


class Samples:
    """Some points. `given` holds the values of each variable, and no sum of more than `longest` terms is computed."""

    def __init__(self, given: dict[Expr, Values], size: int, longest: int = 40) -> None:
        self.given, self.size, self.longest = given, size, longest
        self._known: dict[Expr | Monomial, Values] = {}

    def rows(self, chosen: Sequence[int]) -> "Samples":
        return Samples({x: [values[k] for k in chosen] for x, values in self.given.items()}, len(chosen), self.longest)

    def of(self, expr: Expr) -> Values:
        if expr in self.given:
            return self.given[expr]
        if expr not in self._known:
            self._known[expr] = self._computed(expr)
        return self._known[expr]

    def _computed(self, expr: Expr) -> Values:
        op = expr.op
        if op in ("num", "e", "pi"):
            return [arb(expr.value) if op == "num" else arb.const_e() if op == "e" else arb.pi()] * self.size
        if op == "ind":
            return [NAN if truth is None else ONE if truth else ZERO for truth in self.truth(expr.args[0])]
        if op in ("sum", "prod"):
            return self._series(expr)
        if op not in OPERATIONS:
            return [NAN] * self.size
        return self._applied(op, map(self.of, expr.args))

    def _applied(self, op: str, arguments: Iterable[Values]) -> Values:
        cost, function, (first, *rest) = OPERATIONS[op].cost, _OWN.get(op, OPERATIONS[op].ball), arguments
        budget.spend(4 + self.size * cost * max(len(rest), 1) * (0.7 + (ctx.prec / 300) ** 1.4))
        return reduce(lambda a, b: list(map(function, a, b)), rest, first) if rest else list(map(function, first))

    def _series(self, expr: Expr) -> Values:
        """Neighbouring points that differ only in the upper limit share their terms, so their sums may be longer."""
        body, (index, low, high) = expr.args[0], expr.args[1].args
        used = {part: self.given[part] for part in walk(body) if part in self.given and part is not index}
        firsts, lasts = list(map(ceil, self.of(low))), list(map(floor, self.of(high)))
        runs: list[list[int]] = []
        for k in range(self.size):
            if firsts[k].is_exact() and lasts[k].is_exact() and abs(firsts[k]) < 2**60:
                same = runs and all([values[k] == values[runs[-1][0]] for values in (firsts, *used.values())])
                runs[-1:] = [[*runs[-1], k]] if same else [*runs[-1:], [k]]
        counts, rows, indices = dict[int, int](), list[int](), list[arb]()
        for run in runs:
            lengths = {k: (lasts[k] - firsts[k] + 1).max(ZERO) for k in run}
            counts |= {k: int(n.fmpz()) for k, n in lengths.items() if n <= self.longest * (1 + len(run) // 4)}
            most = max([counts.get(k, 0) for k in run])
            budget.spend(6 * len(run) + most)
            rows += [run[0]] * most
            indices += [firsts[run[0]] + i for i in range(most)]
        inner = Samples(used, self.size, min(self.longest, 20)).rows(rows)
        inner.given[index] = indices
        join, start = (operator.add, ZERO) if expr.op == "sum" else (operator.mul, ONE)
        terms, values = iter(inner.of(body)), [NAN] * self.size
        for run in runs:
            totals = list(accumulate(islice(terms, max([counts.get(k, 0) for k in run])), join, initial=start))
            for k in counts.keys() & run:
                values[k] = totals[counts[k]]
        return values

    def poly(self, p: Poly) -> Values:
        terms = [
            self.monomial(m) if c == 1 else self._applied("mul", [self.monomial(m), [arb(c)] * self.size]) for m, c in p
        ]
        return self._applied("add", terms) if len(terms) > 1 else terms[0] if terms else [ZERO] * self.size

    def monomial(self, m: Monomial) -> Values:
        if m not in self._known:
            if len(m) != 1:
                value = self._applied("mul", [self.monomial((pair,)) for pair in m]) if m else [ONE] * self.size
            else:
                value, k = self.of(m[0][0].expr), m[0][1]
                value = value if k == 1 else self._applied("pow", [value, [arb(as_fmpq(k))] * self.size])
            self._known[m] = value
        return self._known[m]

    def gap(self, comparison: Expr) -> Values:
        """The right side minus the left side."""
        budget.spend(2 + self.size / 3)
        return list(map(operator.sub, self.of(comparison.args[1]), self.of(comparison.args[0])))

    def truth(self, formula: Expr) -> list[bool | None]:
        op = formula.op
        budget.spend(2 + self.size / 2)
        if op in _TRUE_AT:
            return [None if s is None else s in _TRUE_AT[op] for s in map(sign, self.gap(formula))]
        if op == "not":
            return [None if truth is None else not truth for truth in self.truth(formula.args[0])]
        decisive = op in ("or", "false")
        rows = zip(*map(self.truth, formula.args), strict=True) if formula.args else [()] * self.size
        return [decisive if decisive in row else None if None in row else not decisive for row in rows]

    def fails(self, formula: Expr) -> list[bool]:
        """Where a formula without `not` is certainly false."""
        op = formula.op
        if op in _TRUE_AT:
            gaps = self.gap(formula)
            if op in ("lt", "le"):
                return [x <= ZERO for x in gaps] if op == "lt" else [x < ZERO for x in gaps]
            return [x != ZERO for x in gaps] if op == "eq" else [x.is_zero() for x in gaps]
        rows = zip(*map(self.fails, formula.args), strict=True) if formula.args else [()] * self.size
        return list(map(all if op in ("or", "false") else any, rows))


def rational(x: arb) -> fmpq | None:
    """The middle of a ball, unless it has millions of digits."""
    if not x.is_finite():
        return None
    mantissa, exponent = x.mid().man_exp()
    return mantissa * fmpq(2) ** int(exponent) if abs(exponent) < 2**23 else None


def simplest(low: fmpq, high: fmpq) -> fmpq:
    """The fraction with the least denominator from `low` to `high`."""
    if low <= 0:
        return fmpq(0) if high >= 0 else -simplest(-high, -low)
    wholes = []
    while low.ceil() > high:
        budget.spend(3)
        wholes.append(whole := low.floor())
        low, high = 1 / (high - whole), 1 / (low - whole)
    return reduce(lambda x, whole: whole + 1 / x, reversed(wholes), fmpq(low.ceil()))
