"""Guesses at simpler terms above and below a term."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, product

from relucheck.base import budget
from relucheck.kernel import Refusal
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Context
from relucheck.kernel.rules.scalar.normal import NOTHING
from relucheck.kernel.rules.scalar.polynomials import Monomial, Poly
from relucheck.kernel.rules.scalar.quantifiers import at
from relucheck.language import Expr
from relucheck.language.expr import PI, conjuncts, make, num, opened, substitute, walk
from relucheck.language.operations import OPERATIONS
from relucheck.provers.general.goals import is_general
from relucheck.provers.general.instances import candidates
from relucheck.provers.general.tactics.analysis.chains import NoValue, depends
from relucheck.provers.general.tactics.analysis.shapes import slope, terms

ZERO, ONE = num(0), num(1)
MAX_BOUNDS = 6
_RANGES = {"sin": (-ONE, ONE), "cos": (-ONE, ONE), "erf": (-ONE, ONE), "arctan": (-PI / 2, PI / 2), "ind": (ZERO, ONE)}


class Envelopes:
    """Bounds that hold while x runs over its range in the context. None has an arbitrary function of x in it."""

    def __init__(self, context: Context, x: Expr, ends: Sequence[Expr] = (), near: Sequence[Expr] = ()) -> None:
        """With the `ends` of that range, x too is bounded. Hypotheses are also read at the terms `near`."""
        self.context, self.x, self.ends, self.near = context, x, ends, near
        self._found: dict[tuple[Expr, bool], list[Expr]] = {}

    def around(self, term: Expr) -> tuple[Expr, Expr]:
        """A lower and an upper bound, other than the term."""
        low, high = ([bound for bound in self.of(term, up) if bound is not term] for up in (False, True))
        if not (low and high):
            raise NoValue("no bounds are known")
        return low[0], high[0]

    def of(self, term: Expr, up: bool) -> list[Expr]:
        """The closer ones tend to come first."""
        if (term, up) not in self._found:
            budget.spend(100)
            found = self._found[term, up] = [term] * self._is_elementary(term)
            if depends(term, self.x):
                with suppress(Refusal):
                    found += islice(self._bounds(term, up), 2 * MAX_BOUNDS)
            self._found[term, up] = list(dict.fromkeys(found))[:MAX_BOUNDS]
        return self._found[term, up]

    def _is_elementary(self, term: Expr) -> bool:
        return not any(part.op in ("call", "entry", "sum") and depends(part, self.x) for part in walk(term))

    def _sign(self, term: Expr) -> int:
        p = self.context.poly(term)
        return 1 if self.context.at_least_zero(p) else -1 if self.context.at_most_zero(p) else 0

    def _sizes(self, term: Expr) -> Iterator[Expr]:
        for low, high in product(self.of(term, False), self.of(term, True)):
            yield self.context.poly(make("max", -low, high)).expr

    def _bounds(self, term: Expr, up: bool) -> Iterator[Expr]:
        op, args = term.op, term.args
        if is_general(term):
            yield from self._stated(term, up)
        if op == "call" and args == (self.x,):
            yield from self._recurring(term, up)
        if term is self.x:
            yield from (end for end in self.ends[up : up + 1] if end.op != "infinity")
        elif op in _RANGES:
            yield _RANGES[op][up]
        elif op in ("floor", "ceil"):
            yield from (bound + (1 if up else -1) for bound in self.of(args[0], up))
        elif op == "neg":
            yield from (-bound for bound in self.of(args[0], not up))
        elif op in ("add", "max", "min"):
            yield from (make(op, *bounds) for bounds in islice(product(*(self.of(arg, up) for arg in args)), 4))
            if op == ("min" if up else "max"):
                yield from (bound for arg in args for bound in self.of(arg, up)[:1])
        elif op in ("mul", "div"):
            yield from self._product(args if op == "mul" else [args[0], args[1] ** -1], up)
        elif op == "abs":
            yield from self._sizes(args[0]) if up else [ZERO]
        elif op in ("pow", "sqrt"):
            yield from self._power(args[0], args[1] if op == "pow" else ONE / 2, up)
        elif op in OPERATIONS and OPERATIONS[op].rising:
            yield from self._rising(op, args[0], up)
        if not up and self._sign(term) > 0:
            yield ZERO

    def _rising(self, op: str, inner: Expr, up: bool) -> Iterator[Expr]:
        context, x = self.context, self.x
        if op == "exp" and up and self.ends and not is_general(inner):  # A concave exponent lies below its tangents.
            rate = slope(context, context.poly(inner), x)
            if (bend := slope(context, rate, x)) and context.at_most_zero(bend):
                starts = [end + step for end in self.ends if end.op != "infinity" for step in (0, 1)][:2]
                for start in starts:
                    value, steepness = (substitute(part, {x: start}) for part in (inner, rate.expr))
                    yield make("exp", value + steepness * (x - start))
        if op == "ln" and up:
            yield from (
                bound for larger in self.of(inner, up)[:1] for bound in (larger - 1, 2 * larger ** (ONE / 2) - 2)
            )
        for bound in self.of(inner, up):
            yield from [make(op, bound)] * (op != "ln" or self.context.positive(context.poly(bound)))

    def _power(self, base: Expr, exponent: Expr, up: bool) -> Iterator[Expr]:
        context, k = self.context, self.context.poly(exponent).constant
        if depends(exponent, self.x):
            if self._sign(base) > 0:
                yield from self.of(make("exp", exponent * make("ln", base)), up)[1:]
            else:
                yield (1 if up else -1) * make("abs", base) ** exponent
        elif k is not None and k > 0 and k.q == 1 and self._sign(base) <= 0:
            sizes = (size**exponent for size in self._sizes(base))
            yield from sizes if up else (-size for size in sizes) if k.p % 2 else [ZERO]
        elif way := self._sign(exponent):
            if up and k is not None and 0 < k < 1:  # A root lies below its tangent at 1.
                yield from (1 + exponent * (bound - 1) for bound in self.of(base, up)[:3])
            for bound in self.of(base, up == (way > 0)):
                if context.positive(p := context.poly(bound)) or (way > 0 and context.at_least_zero(p)):
                    yield bound**exponent

    def _product(self, factors: Sequence[Expr], up: bool) -> Iterator[Expr]:
        first, rest = factors[0], make("mul", *factors[1:])
        for kept, other in ((first, rest), (rest, first)):
            if self._is_elementary(kept) and (side := self._sign(kept)):
                bounds = (bound for bound in self.of(other, up == (side > 0)) if bound is not other)
                yield from (kept * bound for bound in islice(bounds, 3))
        if up or self._sign(first * rest) <= 0:
            yield from ((a * b if up else -a * b) for a, b in product(self._sizes(first), self._sizes(rest)))

    def _stated(self, term: Expr, up: bool) -> Iterator[Expr]:
        """From the instances of the hypotheses in which the term is the only unknown part that holds x."""
        context, own = self.context, self.context.poly(term)
        unknown = [(m, c) for m, c in own if not self._is_elementary(Poly.product(m).expr)]
        calls = [part for part in walk(term) if part.op in ("call", "entry")]
        for formula in (h for h in context.predicates if h.op == "all" and unknown):
            for values in candidates(context, formula, [*calls, *self.near], 12, wide=len(formula.args) > 2):
                guard, body = map(plain, at(formula, "all", values))
                for part in conjuncts(body) if context.truth(guard) is not False else ():
                    for gap in _gaps(context, part):
                        yield from self._isolated(term, unknown[0][0], gap, up)

    def _recurring(self, term: Expr, up: bool) -> Iterator[Expr]:
        """From a hypothesis a(k + 1) <= q*a(k) + b with 0 < q < 1, or the reverse one."""
        context, x, now = self.context, self.x, self.context.poly(term)
        following = context.poly(substitute(term, {x: x + 1}))
        for formula in (h for h in context.predicates if h.op == "all" and len(h.args) == 2):
            body, guard = opened(formula, x).args
            start = guard.args[0] if guard.op == "le" and guard.args[1] is x else None
            for gap in (gap for part in conjuncts(body) if start for gap in _gaps(context, part)):
                parts = terms(gap, x)
                b, q, scale = (parts.pop(m, NOTHING) for m in ((), *now.terms, *following.terms))
                if start and not parts and context.positive(-scale if up else scale):
                    b, q = (context.poly(-part.expr / scale.expr) for part in (b, q))
                    if context.positive(q) and context.positive(-q + 1):
                        level = b.expr / (1 - q.expr)
                        yield level + q.expr ** (x - start) * (substitute(term, {x: start}) - level)

    def _isolated(self, term: Expr, m: Monomial, gap: Poly, up: bool) -> Iterator[Expr]:
        """The bound that 0 <= gap gives, if a multiple of the gap takes the unknown monomial out of the term."""
        context, own = self.context, self.context.poly(term)
        calls = {pair for pair in m if is_general(pair[0].expr) and depends(pair[0].expr, self.x)}
        mine, its = (
            Poly.sum([Poly({tuple(pair for pair in n if pair not in calls): c}) for n, c in p if calls <= set(n)])
            for p in (own, gap)
        )
        if its and (context.positive(its) or context.positive(-its)):
            ratio = context.poly(mine.expr / its.expr)
            bound = (own - ratio * gap).expr
            if self._sign(ratio.expr) == (-1 if up else 1) and self._is_elementary(bound):
                yield bound


def _gaps(context: Context, formula: Expr) -> list[Poly]:
    """Terms that are at least 0 if the formula holds."""
    if formula.op not in ("le", "lt", "eq"):
        return []
    gap = context.gap(formula)
    return [gap, -gap] if formula.op == "eq" else [gap]
