"""The values of limits: the algebra of limits, applied to the leading terms that `growth` guesses."""

from contextlib import suppress

from relucheck.kernel import Refusal
from relucheck.kernel.arithmetic.derivatives import regular
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Context
from relucheck.kernel.rules.scalar.polynomials import Poly
from relucheck.language import Expr
from relucheck.language.binders import INFINITY, with_body
from relucheck.language.expr import make, num, opened, rebuild, substitute, var, variables, walk
from relucheck.provers.general.goals import closed_terms, is_general, lam
from relucheck.provers.general.tactics.analysis.chains import (
    Chain,
    NoValue,
    Value,
    assumed,
    combined,
    depends,
    derived,
    rewritten,
)
from relucheck.provers.general.tactics.analysis.growth import At, Given, Growth, Null, Reason, Small
from relucheck.provers.general.tactics.analysis.near import FAR, Approach, arrive, by_definition, closeness
from relucheck.provers.general.tactics.analysis.shapes import solved, terms, vanishes

ZERO, ONE = num(0), num(1)


def limit_value(context: Context, limit: Expr) -> Value:
    approach, x = Approach.of(limit), context.fresh(limit)
    if approach.finite and is_smooth(context, opened(limit, x), x, approach.point):
        itself = _identity(context, with_body(limit, limit.args[1].args[0]))
        return derived(context, limit, opened(limit, approach.point), [itself], ("continuous", itself.term, limit))
    if not approach.sides:
        return Limits(context, approach, limit).of(limit)
    with suppress(NoValue):
        if any(part.op == "call" for part in walk(limit)):
            return Limits(context, approach, limit).as_written(limit)
    left, right = (limit_value(context, side.limit(opened(limit, x), x)) for side in approach.sides)
    if not vanishes(context, context.poly(left.value - right.value)):
        raise NoValue("the limits from the two sides differ")
    chain, margin = by_definition(context, limit, left.value, [left, right])
    arrive(chain, approach, [closeness(chain.context, side, margin) for side in (left, right)])
    return Value(limit, left.value, chain.fact())


def is_smooth(context: Context, body: Expr, x: Expr, point: Expr) -> bool:
    with suppress(Refusal):
        return context.evident(plain(substitute(regular(body, x, differentiable=True), {x: point})))
    return False


def _identity(context: Context, limit: Expr) -> Value:
    approach = Approach.of(limit)
    chain, margin = by_definition(context, limit, approach.point)
    x = chain.step("exhibit", [margin]).context.fresh(chain.sequent.goal)
    return Value(limit, approach.point, chain.step("arbitrary", [x.value]).fact())


class Limits:
    """The limits under one approach."""

    def __init__(self, context: Context, approach: Approach, *near: Expr) -> None:
        self.context, self.approach = context, approach
        self.t = t = context.fresh(*near, approach.point)
        self.x = var(f"{t.value} place")
        far = context.other({*context.integers, *[t.value] * (approach.kind == "int")}, context.hypotheses)
        self.growth = Growth(far.assuming(make("le", FAR, t)), t, self._given)
        self._values: dict[Expr, Value] = {}

    def at(self, expr: Expr, x: Expr) -> Expr:
        """A term in the height and the leaves, at a place."""
        whole = self.growth.whole(expr)
        return substitute(whole, {self.approach.place(self.t): x, self.t: self.approach.height(x)})

    def lifted(self, expr: Expr, x: Expr) -> Expr:
        """A term at a place, in the height."""
        return substitute(expr, {x: self.approach.place(self.t)})

    def limit(self, expr: Expr) -> Expr:
        return self.approach.limit(self.at(expr, self.x), self.x)

    def of(self, limit: Expr) -> Value:
        return rewritten(self.context, limit, self.value(self._body(limit)))

    def _body(self, limit: Expr) -> Expr:
        """In the height, with a leaf for each part whose limit the hypotheses give."""
        body = self.lifted(opened(limit, self.x), self.x)
        parts = (part for part in closed_terms(body) if part.op in ("call", "div") and is_general(part))
        values = {part: self._given(part) for part in parts if depends(part, self.t)}
        return substitute(body, {part: self.growth.leaf(Given(part, x)) for part, x in values.items() if x})

    def value(self, expr: Expr) -> Value:
        """The limit of a term in the height. Its body may be another, which is eventually equal."""
        return self.algebra(self.growth.settled(expr).unit)

    def as_written(self, limit: Expr) -> Value:
        """From the limits that are given, with no look at how fast anything converges."""
        place = self.approach.place(self.t)
        body = substitute(self._body(limit), {place: self.growth.leaf(Given(place, self.approach.point))})
        return rewritten(self.context, limit, self.algebra(body))

    def algebra(self, unit: Expr) -> Value:
        if unit not in self._values:
            self._values[unit] = self._algebra(unit)
        return self._values[unit]

    def _algebra(self, unit: Expr) -> Value:
        context, limit, leaf = self.context, self.limit(unit), self.growth.leaves.get(unit)
        if leaf:
            if isinstance(leaf, Given):
                return self._from_hypotheses(leaf)
            return self._null(leaf) if isinstance(leaf, Null) else self._squeezed(leaf)
        names = [var(name) for name in variables(unit) if var(name) in self.growth.leaves]
        if not names:
            return derived(context, limit, unit, [], ("constant", limit))
        varying = [arg for arg in unit.args if self.growth.varies(arg)]
        for inner in [*names * (len(names) == 1), *varying * (len(varying) == 1)]:
            part, outer = self.algebra(inner), substitute(unit, {inner: self.x})
            if is_smooth(context, outer, self.x, part.value):
                g = lam(lambda y: substitute(outer, {self.x: y}))  # noqa: B023
                return self._through(limit, part, g)
        if unit.op == "add":
            return combined(context, limit, [(ONE, self.algebra(arg)) for arg in unit.args])
        if unit.op == "mul" and len(varying) > 1:
            rest = list(unit.args)
            rest.remove(varying[0])
            return self._product(limit, varying[0], make("mul", *rest))
        if unit.op == "div" and len(varying) == 2:
            return self._product(limit, unit.args[0], 1 / unit.args[1])
        return self._by_modulus(limit, unit)

    def _through(self, limit: Expr, part: Value, g: Expr) -> Value:
        """A smooth function of a term whose limit is known."""
        return derived(self.context, limit, opened(g, part.value), [part], ("continuous", part.term, g))

    def _product(self, limit: Expr, first: Expr, second: Expr) -> Value:
        """A product is a combination of squares."""
        parts = [self.algebra(first), self.algebra(second)]
        context = self.context.assuming(*(part.fact.formula for part in parts))
        a, b = (assumed(context, part.term, part.value) for part in parts)
        both, square = combined(context, self.limit(first + second), [(ONE, a), (ONE, b)]), lam(lambda y: y**2)
        squares = [
            derived(context, with_body(u.term, u.term.args[0] ** 2), u.value**2, [u], ("continuous", u.term, square))
            for u in (both, a, b)
        ]
        product = combined(context, limit, list(zip((ONE / 2, -ONE / 2, -ONE / 2), squares, strict=True)))
        chain = Chain(self.context, product.fact.formula).know(*parts).know(product)
        return product._replace(fact=chain.fact())

    def _by_modulus(self, limit: Expr, unit: Expr) -> Value:
        """A function that is continuous, but perhaps not differentiable: `abs`, `max`, `min`, or a root at 0."""
        if unit.op not in ("abs", "max", "min", "pow", "sqrt"):
            raise NoValue("the function is not known to be continuous")
        parts = [self.algebra(arg) for arg in unit.args[: 1 if unit.op == "pow" else 2]]
        value = self.context.poly(rebuild(unit, [*(part.value for part in parts), *unit.args[len(parts) :]])).expr
        chain, margin = by_definition(self.context, limit, value, parts)
        power = unit.args[1] if unit.op == "pow" else ONE / 2 if unit.op == "sqrt" else None
        within = margin ** (1 / power) if power else margin
        x = arrive(chain, self.approach, [closeness(chain.context, part, within) for part in parts])
        if power:
            chain.lemma("small-power", u=opened(parts[0].term, x), p=power, eps=margin)
        return Value(limit, value, chain.fact())

    def _null(self, leaf: Null) -> Value:
        """exp(k*ln(m) - a*m) is at most a multiple of 1/m. Other terms in the exponent are bounded by those two."""
        growth, far = self.growth, self.growth.far
        lead = growth.leading(leaf.log)
        assert lead
        m, a = Poly.product(lead[0]), -lead[1]
        rest, log, size = leaf.log + a * m, far.ln(m), (a * m).expr
        if not depends(k := far.poly(rest.expr / log.expr), self.t):
            with suppress(NoValue):
                return self._decay(self.limit(leaf.term), m, a.expr, k.expr)
        if not rest:
            reason: Reason = lambda chain, at: chain.since("y > 0 => exp(-y) <= 1/y", y=at(size))  # noqa: E731
            return self._squeezed(Small(leaf.term, 1 / size, reason))
        parts, fastest = terms(rest, self.t), growth.leading(log)
        levels = [growth.logarithms(Poly.product(each)) for each in (*parts, *terms(log, self.t))]
        if (
            fastest
            and len(log) == 1
            and all(level and level >= (levels[-1] or 0) for level in levels)
            and depends(k, self.t)
        ):
            weight = make("add", *(make("abs", c.expr) for c in parts.values()))
            exponent, margin = weight * Poly.product(fastest[0]).expr - size, None
        else:
            exponent, margin = -size / 2, far.poly(size / 2 - rest.expr).expr

        def below(chain: Chain, at: At) -> None:
            for part in (part for part in walk(rest.expr) if part.op == "ln" and depends(part, self.t) and not margin):
                chain.since("y >= 1 => 0 <= ln(y) <= y", y=at(part.args[0]))
            chain.since("a <= b => exp(a) <= exp(b)", a=at(leaf.log.expr), b=at(exponent))

        return self._squeezed(Small(leaf.term, growth.scale(far.poly(exponent)), below, positive=margin))

    def _decay(self, limit: Expr, m: Poly, a: Expr, k: Expr) -> Value:
        far, approach = self.growth.far, self.approach
        chain, margin = by_definition(self.context, limit, ZERO)
        simple = m.expr is make("ln", self.t) and k is ZERO
        level = 1 + ((make("abs", k) + 1) / a) ** (make("abs", k) + 1) / margin
        level = chain.context.poly(level).expr
        height = margin ** (-1 / a) if simple else substitute(solved(far, m, self.t, self.x), {self.x: level})
        x = arrive(chain, approach, reaches=[approach.reach(height)])
        t = approach.height(x)
        if approach.finite:
            chain.since("0 < d < 1/h; h > 0 => h <= 1/d", d=t.args[1], h=height)
        if simple:
            chain.lemma("power-decay", t=t, p=a, eps=margin)
            return Value(limit, ZERO, chain.fact())
        if m.expr is not self.t:
            y = var("#level")
            needed = [make("le", ONE, y), make("le", FAR, self.t), make("le", solved(far, m, self.t, y), self.t)]
            fixed = [h for h in self.context.facts if set(variables(h)) & m.variables]
            chain.law("instance", [], [*fixed, *needed], make("le", y, m.expr), [y.value, self.t.value], [level, t])
        chain.lemma("exponential-decay", y=self.at(m.expr, x), a=a, k=k, eps=margin)
        return Value(limit, ZERO, chain.fact())

    def _squeezed(self, leaf: Small) -> Value:
        context, approach, limit = self.context, self.approach, self.limit(leaf.term)
        parts = [rewritten(context, self.limit(term), self.value(term)) for term in (leaf.bound, leaf.tiny) if term]
        if not vanishes(context, context.poly(parts[0].value)):
            raise NoValue("the bound does not tend to 0")
        chain, margin = by_definition(context, limit, ZERO, parts)
        facts = [closeness(chain.context, *pair) for pair in zip(parts, (margin, ONE / 2), strict=False)]
        if leaf.positive and not self.growth.far.positive(self.growth.far.poly(leaf.positive)):
            wanted = approach.eventually(make("lt", ZERO, self.at(leaf.positive, self.x)), self.x)
            facts.append(Chain(chain.context, wanted).fact())
        x = arrive(chain, approach, facts)
        if leaf.reason:
            leaf.reason(chain, lambda term: self.at(term, x))
        return Value(limit, ZERO, chain.fact())

    def _source(self, term: Expr) -> tuple[Expr, Expr] | None:
        """A limit that is known to exist, and a place at which its body is the term."""
        far, place = self.growth.far, self.approach.place(self.t)
        known = (h.args[0] for h in self.context.predicates if h.op == "exists" and h.args[0].op == "limit")
        for limit in known:
            its = Approach.of(limit)
            wider = its.kind == "real" or its.kind == self.approach.kind
            if wider and self.context.canonical(its.point) is self.context.canonical(self.approach.point):
                later = term.args if term.op == "call" and its.point is INFINITY else ()
                for at in (
                    place,
                    *(
                        arg
                        for arg in later
                        if set(terms(far.poly(arg), self.t)) <= {(), *terms(far.poly(self.t), self.t)}
                    ),
                ):
                    if far.poly(opened(limit, at)) == far.poly(term):
                        return limit, at
        return None

    def _given(self, term: Expr) -> Expr | None:
        if not (source := self._source(term)):
            return None
        limit = source[0]
        sides = (h.args[::way] for h in self.context.facts if h.op == "eq" for way in (1, -1))
        return next((b for a, b in sides if a is limit and not any(part.op == "limit" for part in walk(b))), limit)

    def _from_hypotheses(self, leaf: Given) -> Value:
        limit, source = self.limit(leaf.term), self._source(leaf.term)
        if not source:
            return _identity(self.context, limit)
        given = assumed(self.context, source[0], leaf.value)
        if self.context.poly(limit) == self.context.poly(given.term):
            return assumed(self.context, limit, leaf.value)
        chain, margin = by_definition(self.context, limit, leaf.value)
        at = None if self.approach.finite else lambda x: self.at(source[1], x)
        arrive(chain, self.approach, [closeness(chain.context, given, margin)], at=at)
        return Value(limit, leaf.value, chain.fact())
