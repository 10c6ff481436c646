"""Series and integrals without a known value: that they exist, and bounds on them, by comparison with others."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice, permutations

from relucheck.kernel import Refusal
from relucheck.kernel.arithmetic.derivatives import regular
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar import laws
from relucheck.kernel.rules.scalar.context import Context, Sequent
from relucheck.kernel.rules.scalar.polynomials import Poly
from relucheck.language import Expr
from relucheck.language.binders import INFINITY, MINUS_INFINITY, exists, with_body
from relucheck.language.expr import conjuncts, make, num, opened, substitute, walk
from relucheck.provers.general.goals import Fact, Goal, Move, is_general
from relucheck.provers.general.tactics.analysis.chains import Chain, NoValue, Value, assumed, combined, depends, over
from relucheck.provers.general.tactics.analysis.envelopes import Envelopes
from relucheck.provers.general.tactics.analysis.evaluation import evaluate, known_value
from relucheck.provers.general.tactics.analysis.primitives import primitive
from relucheck.provers.general.tactics.analysis.series import by_antidifference
from relucheck.provers.general.tactics.analysis.shapes import informed, terms
from relucheck.provers.general.totals import body_of, expanded, extent, monomials, outermost, pointwise, total_of

ZERO, ONE = num(0), num(1)
OPS = ("series", "area")
PEELED = (0, 1, 4, 24)
"""How many terms of a series are taken as they are, before the rest is compared."""

Neighbour = tuple[Value, Sequence[Fact]]
"""A total whose body lies on one side of another's, with the facts that say so if it is not easy to see."""


def _given(context: Context, op: str) -> list[Expr]:
    """The totals with arbitrary functions that are known to exist."""
    known = (h.args[0] for h in context.predicates if h.op == "exists")
    return [total for total in known if total.op == op and is_general(total.args[0])]


def _ends(context: Context, total: Expr) -> list[Expr]:
    return [context.canonical(end) for end in total.args[1].args[1:]]


class _Comparison:
    def __init__(self, context: Context, total: Expr, near: Sequence[Expr] = ()) -> None:
        self.context, self.total = context, total
        self.inner, self.x, self.f = informed(context, total)
        self.envelopes = Envelopes(self.inner, self.x, total.args[1].args[1:], near)
        alike = (other for other in _given(context, total.op) if _ends(context, other) == _ends(context, total))
        self.given = [self.inner.poly(opened(other, self.x)) for other in alike if other is not total]

    def neighbours(self, up: bool) -> Iterator[Neighbour]:
        """Totals with known values above this one, or below it."""
        body = opened(self.total, self.x)
        if self.total.op == "series" and not is_general(body):
            with suppress(Refusal):
                yield self._by_integrals(body, up)
        for bound in dict.fromkeys([*self._multiples(up), *self.envelopes.of(body, up)]):
            if bound is body:
                continue
            other = total_of(self.total, bound, self.x)
            try:
                yield known_value(self.context, other), ()
            except NoValue:
                if is_general(body):  # An elementary bound is a step forward even without a value.
                    parts = [(c, assumed(self.context, part, part)) for c, part in monomials(self.context, other)]
                    yield combined(self.context, other, parts), ()
            except Refusal:
                continue

    def dominating(self) -> Iterator[Value]:
        """Totals above the absolute value, from those that are known to exist."""
        sizes = [g.expr for g in self.given if self.inner.at_least_zero(g)]
        parts = terms(self.f, self.x)
        if sizes and len(parts) == 1:
            ((m, c),) = parts.items()
            rest = Poly.product(pair for pair in m if not is_general(pair[0].expr))
            alone = [k for atom, k in m if is_general(atom.expr)] == [1]
            for more in ([], [(rest * rest).expr])[:: -1 if alone else 1]:
                with suppress(Refusal):
                    bound = make("abs", c.expr) * make("add", *sizes, *more)
                    yield known_value(self.context, total_of(self.total, bound, self.x))

    def _multiples(self, up: bool) -> Iterator[Expr]:
        """Of the bodies of totals that are known to exist."""
        for g in self.given:
            with suppress(NoValue):
                ratio = _formal_quotient(self.f, g) if self.inner.at_least_zero(g) else None
                factors = self.envelopes.of(ratio.expr, up) if ratio else []
                yield from islice((c * g.expr for c in factors if not depends(c, self.x)), 2)

    def _by_integrals(self, body: Expr, up: bool) -> Neighbour:
        """Each term of a falling series lies between its integrals over the two unit intervals beside it."""
        context, k, start = self.context, self.x, self.total.args[1].args[1]
        wider = context.assuming(make("lt", start - 1, k))
        found = primitive(wider, wider.poly(body), k)
        if up and context.truth(plain(substitute(regular(body, k, differentiable=False), {k: start - 1}))) is False:
            raise NoValue("the function is not defined before the first term")
        found = substitute(found, {k: k - 1}) if up else found
        other = total_of(self.total, substitute(found, {k: k + 1}) - found, k)
        value = by_antidifference(context, other, found, k)
        pair = (self.total, other) if up else (other, self.total)
        chain = Chain(context, laws.order(pair[0], body_of(pair[1]), False)[0][-1])
        chain.step("arbitrary", [k.value])
        areas = [
            over(total, *((k - 1, k) if up else (k, k + 1)), "area") for total in (with_body(other, body), self.total)
        ]
        values = [evaluate(chain.context, area) for area in areas]
        first, second = areas[:: 1 if up else -1]
        return value, [chain.know(*values).law("order", first, body_of(second), False).putting(*values).fact()]

    def by_squares(self) -> Iterator[Fact]:
        """Cauchy-Schwarz, where the total of the square of one factor is known to exist."""
        for g in self.given:
            with suppress(Refusal):
                root = _formal_root(g)
                other = _formal_quotient(self.f, root)
                squares = [known_value(self.context, total_of(self.total, u.expr**2, self.x)) for u in (root, other)]
                yield _cauchy_schwarz(self.context, self.total, squares)


def _cauchy_schwarz(context: Context, product: Expr, squares: Sequence[Value]) -> Fact:
    """The total of (s*u - t*v)^2 is at least 0, for four choices of s and t."""
    first, second = (square.term for square in squares)
    chain = Chain(context, make("le", product**2, squares[0].value * squares[1].value)).know(*squares)
    formulas = []
    for s, t in ((product, first), (second, product), (ONE, ONE), (ONE, -ONE)):
        parts = [(s**2, first), (-2 * s * t, product), (t**2, second)]
        linear = "linear", product, [c for c, _ in parts], [body_of(total) for _, total in parts]
        joint, value = laws.linear(*linear[1:])[1].args[1].args
        own, zero = Chain(chain.context, make("le", ZERO, value)), with_body(product, ZERO)
        own.law(*linear).law("linear", zero, [], []).law("order", zero, body_of(joint), False)
        formulas.append(own.fact())
    return chain.know(*formulas).lemma("discriminant", A=first, B=second, C=product).putting(*squares).fact()


def _formal_quotient(p: Poly, divisor: Poly) -> Poly:
    if len(divisor) != 1:
        raise NoValue("the divisor is a sum")
    ((m, c),) = divisor
    quotient = p * Poly.product([(atom, -k) for atom, k in m], 1 / c)
    if any(k < 0 and is_general(atom.expr) for n, _ in quotient for atom, k in n):
        raise NoValue("the quotient may be undefined")
    return quotient


def _formal_root(p: Poly) -> Poly:
    if len(p) != 1 or any(k % 2 for atom, k in p.ordered[0][0] if atom.op == "opaque"):
        raise NoValue("the term is not a square")

    return Poly.product((atom, Fraction(k) / 2) for atom, k in p.ordered[0][0])


def _zero(context: Context, total: Expr) -> Value:
    return known_value(context, with_body(total, ZERO))


def existence(goal: Goal) -> Iterator[Move]:
    if goal.formula.op != "exists" or (total := goal.formula.args[0]).op not in OPS:
        return
    context = goal.context
    for fact in pieces(goal, [*_given(context, total.op), total]):
        if fact and any(
            part.op == "exists" and context.poly(part.args[0]) == context.poly(total)
            for part in conjuncts(fact.formula)
        ):
            yield Move(goal.using([fact]), 0)
    comparison = _Comparison(context, total, goal.near)
    if comparison.given and (fact := expanded(goal, total)):
        yield Move(goal.using([fact]), 0)
    for high in comparison.dominating():
        low = known_value(context, with_body(high.term, -high.term.args[0]))
        yield (
            Chain(context, goal.formula)
            .know(low, high)
            .step("between", total, body_of(low.term), body_of(high.term))
            .move()
        )
    lows = (
        iter([(_zero(context, total), ())])
        if comparison.inner.at_least_zero(comparison.f)
        else comparison.neighbours(False)
    )
    if lower := next(lows, None):
        for high, facts in islice(comparison.neighbours(True), 2):
            chain = Chain(context, goal.formula).know(lower[0], high, *lower[1], *facts)
            yield chain.step("between", total, body_of(lower[0].term), body_of(high.term)).move()
    yield from _wider(goal, total)
    yield from _further_out(goal, total)


def _further_out(goal: Goal, total: Expr) -> Iterator[Move]:
    """Over an unbounded range, the beginning and the tail may need different comparisons."""
    context, (_, low, high) = goal.context, total.args[1].args
    if high is INFINITY and (low is MINUS_INFINITY or not context.positive(context.poly(low) - (total.op == "series"))):
        place = ZERO if low is MINUS_INFINITY else context.poly(make("max", low + 1, ONE)).expr
        parts = conjuncts(laws.cut(total, place)[1])[1:-1]
        yield (
            Chain(context, goal.formula)
            .have(*(part for part in parts if part.op == "exists"))
            .step("cut", total, place)
            .move()
        )


def _wider(goal: Goal, total: Expr) -> Iterator[Move]:
    """Cut the totals that are known to exist where this one begins, so that their tails can be compared with it."""
    context, start = goal.context, total.args[1].args[1]
    given = _given(context, total.op)
    for other in given:
        _, low, high = other.args[1].args
        place = start - 1 if total.op == "series" else start
        if start.op == "infinity" or _ends(context, other)[1] is not _ends(context, total)[1]:
            continue
        if low.op == "infinity" or ((gap := context.poly(start - low)) and context.at_least_zero(gap)):
            tail = over(other, start, high)
            if all(context.poly(tail) != context.poly(each) for each in given if each is not total):
                yield Chain(context, goal.formula).law("cut", other, place).move()


def _bounded(context: Context, total: Expr, neighbour: Neighbour, up: bool) -> Fact:
    value, facts = neighbour
    way = 1 if up else -1
    others = (exists(term) for term in outermost(value.value) if term.op in OPS)
    chain = Chain(context, make("and", *others, make("le", *(total, value.value)[::way]))).know(value, *facts)
    low, high = (total, value.term)[::way]
    return chain.law("order", low, body_of(high), False).putting(value).fact()


def _bounds(goal: Goal, total: Expr, up: bool) -> Iterator[Fact]:
    context, comparison = goal.context, _Comparison(goal.context, total, goal.near)
    yield from comparison.by_squares()
    for neighbour in comparison.neighbours(up):
        yield _bounded(context, total, neighbour, up)
    start = total.args[1].args[1]
    for count in PEELED[1:] if total.op == "series" and not is_general(total.args[0]) else ():
        first, tail = over(total, start, start + count - 1, "sum"), over(total, start + count - 1 + 1, INFINITY)
        inner = context.assuming(laws.cut(total, start + count - 1)[1])
        for neighbour in islice(_Comparison(inner, tail).neighbours(up), 2):
            chain = Chain(
                context, make("le", *(total, context.poly(first + neighbour[0].value).expr)[:: 1 if up else -1])
            )
            yield chain.law("cut", total, start + count - 1).know(_bounded(inner, tail, neighbour, up)).fact()


def bounding(goal: Goal) -> Iterator[Move]:
    """Put a bound in the place of a total. The bound is proved only if it is good enough."""
    if not goal.depth or goal.formula.op not in ("le", "lt"):
        return
    context, totals = goal.context, [term for term in outermost(goal.formula) if term.op in OPS]
    for op in (*OPS, "limit"):
        yield from pointwise(goal, op) if any(term.op == op for term in outermost(goal.formula)) else ()
    latest = [h for h in list(context.facts)[-1:] if h.op == "le"]
    stated = [term for term in outermost(*latest) if term.op in OPS and not is_general(term.args[0])]
    for total in [*dict.fromkeys([*totals, *stated])][:3]:
        yield from _wider(goal, total)
        hole = context.fresh(goal.formula)
        gap = substitute(goal.formula.args[1] - goal.formula.args[0], {total: hole})
        steepness = context.poly(substitute(gap, {hole: hole + 1}) - gap)
        for up in [up for up in (True, False) if not context.positive(steepness if up else -steepness)]:
            for fact in _bounds(goal, total, up):
                rest = Sequent(context.assuming(fact.formula), goal.formula)
                enough = not context.evident(fact.formula) and goal.prove(rest, goal.depth - 1)
                if enough and (proof := goal.closed(fact.sketch, goal.depth - 1)):
                    yield Move(goal.using([Fact(fact.formula, proof)]), 0)


def pieces(goal: Goal, near: Sequence[Expr]) -> Iterator[Fact | None]:
    """How totals of one body over different ranges fit together, and shifts of their indices."""
    context, totals = goal.context, [term for term in near if term.op in OPS and is_general(term.args[0])][:6]
    for whole, part in permutations(dict.fromkeys(totals), 2):
        if whole.op != part.op:
            continue
        (x,), series = context.around(whole, part)[1], whole.op == "series"
        body, its = context.poly(opened(whole, x)), opened(part, x)
        if body == context.poly(its):
            for end in part.args[1].args[1:]:
                if context.canonical(end) not in _ends(context, whole) and end.op != "infinity":
                    yield goal.law("cut", whole, end - 1 if series else end)
            continue
        for call in (p for p in walk(its) if p.op == "call"):
            offset = context.poly(call.args[0] - x)
            if offset and not depends(offset, x) and context.poly(opened(whole, x + offset.expr)) == context.poly(its):
                yield goal.law("shift", part, -offset.expr, ONE, False)


def orders(goal: Goal, near: Sequence[Expr]) -> Iterator[Fact | None]:
    """For totals that are known to exist: their signs, and for limits their order and the bounds on their bodies."""
    context = goal.context
    given = [term for term in near if term.op in (*OPS, "limit") and exists(term) in context.predicates]
    given = [term for term in given if term.op != "limit" or is_general(term.args[0])][:6]
    for total in given:
        inner, x, f = informed(context, total)
        bounds = [(ZERO, False)] * inner.at_least_zero(f)
        if total.op == "limit" and goal.depth:
            envelopes = Envelopes(inner, x)
            bounds += [(bound, up) for up in (False, True) for bound in envelopes.of(opened(total, x), up)[:2]]
        for bound, up in bounds:
            with suppress(Refusal):
                other = total_of(total, bound, x)
                yield _bounded(context, total, (evaluate(context, other), ()), up)
    for low, high in permutations([term for term in given if term.op == "limit" and goal.depth], 2):
        if extent(low) == extent(high) and (fact := goal.law("order", low, body_of(high), False)):
            yield fact._replace(guess=True)
