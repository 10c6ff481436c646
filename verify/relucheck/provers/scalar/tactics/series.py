"""Sums: term by term, in closed form, against an integral or a simpler sum, and with their first terms apart."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import product

from flint import fmpq

from relucheck.kernel.arithmetic.derivatives import derivative
from relucheck.kernel.rules.scalar.context import Context, Sequent
from relucheck.kernel.rules.scalar.knowledge import defining
from relucheck.kernel.rules.scalar.polynomials import Atom, Poly, as_fmpq, cleared, factored
from relucheck.language import Expr
from relucheck.language.arithmetic import ONE
from relucheck.language.expr import make, node, num, substitute, var, variables, walk
from relucheck.language.operations import CURVES, OPERATIONS
from relucheck.provers.scalar.goals import NOTHING, UNIT, Goal, nonnegative, size
from relucheck.provers.scalar.sample_values import ZERO
from relucheck.provers.scalar.sampling import between
from relucheck.provers.scalar.sketches import Move, Sketch, continued, step
from relucheck.provers.scalar.solving import grouped, term
from relucheck.provers.scalar.tactics.facts import Fact, instances, leading, subtractions, tangents
from relucheck.provers.scalar.tactics.logic import split

HEADS = (1, 2, 4, 8, 16, 28)
"""How many of a sum's first terms may be written out."""


class Series:
    """A sum in a goal, with its term as a function of a new variable `i`."""

    def __init__(self, goal: Goal, expr: Expr) -> None:
        self.goal, self.expr = goal, expr
        self.inner, self.i, self.body = goal.context.inside(expr, goal.formula)
        self.first, self.last = goal.context.limits(expr)
        self.own, self.term = goal.context.poly(expr), self.inner.poly(self.body)
        self.terms = Goal(Sequent(self.inner, nonnegative(self.term)), goal.sampled)
        """For samples of the index."""

    def at(self, f: Expr, k: Expr) -> Expr:
        return substitute(f, {self.i: k})

    def total(self, bound: Expr) -> Expr:
        return self.at(bound, self.last.expr) - self.at(bound, (self.first - 1).expr)

    def over(self, body: Expr) -> Expr:
        """The sum of another term over the same range."""
        span = self.expr.args[1]
        return node("sum", (self.at(body, span.args[0]), span))

    def telescope(self, sequent: Sequent, bound: Expr, sign: int) -> Sketch | None:
        return step(sequent, "telescope", self.over(self.body * sign), self.i.value, bound * sign)

    def bounded(self, bound: Expr, handicap: float, shift: int | None = None) -> Iterator[Move]:
        """Compare the terms with the differences of `bound`. With `shift`, those are integrals up to i + shift."""
        goal, value = self.goal, self.goal.context.poly(self.total(bound))
        if any(atom.op == "opaque" and atom not in goal.atoms for atom in value.atoms):
            return
        excess = self.terms.points.of(self.body - bound + self.at(bound, self.i - 1))
        for sign in (s for s in (1, -1) if not any(y * s < ZERO or not y.is_finite() for y in excess[:12])):
            fact = Fact((self.own - value) * sign)
            prove = partial(self._proved, bound=bound, sign=sign, shift=shift)
            for extra, sketch in subtractions(goal, [fact], 1) if goal.seems(fact.poly) else ():
                yield handicap + extra - 0.5, sketch and sketch.then(nonnegative(fact.poly), prove)

    def _proved(self, sequent: Sequent, bound: Expr, sign: int, shift: int | None) -> Sketch | None:
        sketch = self.telescope(sequent, bound, sign)
        return sketch and (
            sketch if shift is None else sketch.then(0, partial(self._mean, bound=bound, sign=sign, shift=shift))
        )

    def _mean(self, sequent: Sequent, bound: Expr, sign: int, shift: int) -> Sketch | None:
        """One term against its integral: the difference grows with the length z of the interval."""
        context, z = sequent.context, sequent.context.fresh(sequent.goal)
        i = next(var(x) for x in variables(context.hypotheses[-1]) if x not in variables(self.last.expr))
        low, high = (i - 1, i - 1 + z) if shift else (i - z, i)
        gap = (z * self.at(self.body, i) - self.at(bound, high) + self.at(bound, low)) * sign
        hypotheses = [*context.hypotheses, nonnegative(z), make("le", z, num(1))]
        sketch = step(sequent, "instance", sorted(context.integers), hypotheses, nonnegative(gap), [z.value], [num(1)])
        return sketch and sketch.then(0, lambda s: step(s, "monotone", z.value, num(0), True, hypotheses[-1:], False))


def _is_zero(p: Poly) -> bool:
    return not cleared(p)[1]


def antidifference(inner: Context, i: Expr, body: Poly) -> Poly | None:
    """F with F(i) - F(i - 1) equal to the body, if that is a sum of terms i^k * r^i."""
    total = NOTHING
    for _ in range(24):
        groups = grouped(body, lambda atom: i.value in atom.variables)
        if not groups or _is_zero(body):
            return total
        m = max(groups, key=lambda m: sum(k for atom, k in m if atom.op == "var"))
        k, growth = {a.op: k for a, k in m}.get("var", 0), tuple(pair for pair in m if pair[0].op != "var")
        ratio = inner.poly(substitute(term(growth).expr, {i: i - 1}) / term(growth).expr)
        if k < 0 or k.denominator != 1 or i.value in ratio.variables:
            return None
        scale = inner.power(-ratio + 1, -1) if growth else inner.poly(i) * fmpq(1, int(k) + 1)
        if scale is None:
            return None
        guess = groups[m] * term(m) * scale
        total, body = total + guess, body - guess + inner.poly(substitute(guess.expr, {i: i - 1}))
        body = Poly.sum(
            [c * term(m) for m, c in grouped(body, lambda a: i.value in a.variables).items() if not _is_zero(c)]
        )
    return None


def _antiderivatives(s: Series) -> Iterator[Expr]:
    """Guesses such as term * u and term * u * ln(u), scaled to have the term as their derivative."""
    inner, i, bases = s.inner, s.i, [a for a in s.term.atoms if a.op in ("base", "divisor")]
    linear = [inner.poly(i), *(a.args[0] for a in s.term.atoms if a.op in ("base", "divisor", "ln"))]
    for u in (u for u in dict.fromkeys(linear) if i.value in u.variables and inner.positive(u)):
        whole = s.term * Poly({((own[0], 1),): ONE}) if (own := [a for a in bases if a.args[0] == u]) else s.term * u
        for guess in (whole, whole * inner.ln(u), whole - u, inner.ln(inner.ln(u)) if inner.positive(u - 1) else UNIT):
            if i.value in guess.variables:
                c, parts = factored(ratio := inner.poly(s.body / derivative(guess.expr, i)))
                fixed = make("mul", num(c), *(f.expr ** as_fmpq(k) for f, k in parts if i.value not in f.variables))
                for scale in (inner.poly(fixed), -inner.poly(fixed)):
                    if c and _is_zero(ratio - scale):
                        yield (guess * scale).expr
                        return


def _is_smooth(s: Series) -> bool:
    return not any(p.op in ("floor", "ceil", "max", "min", "abs", "ind", "gamma", "sum", "prod") for p in walk(s.body))


def _closed(s: Series) -> Iterator[Move]:
    """Replace a sum by its value."""
    if exact := antidifference(s.inner, s.i, s.term):
        sketch = s.goal.step("replace", s.expr, s.total(exact.expr))
        sides = [partial(s.telescope, bound=exact.expr, sign=sign) for sign in (-1, 1)]
        yield -3, continued(sketch, lambda equal: continued(step(equal, "parts"), *sides))


def _integrals(s: Series) -> Iterator[Move]:
    """The rules of rectangles, midpoints and trapezoids."""
    for integral in _antiderivatives(s) if _is_smooth(s) else ():
        for shift in (0, 1):
            yield from s.bounded(s.at(integral, s.i + shift), -2, shift)
        yield from s.bounded(s.at(integral, s.i + fmpq(1, 2)), 0)
        yield from s.bounded(integral + s.body / 2, 0)


def _multiples(s: Series) -> Iterator[Move]:
    """Kummer's test: the terms are at most, or at least, a multiple of the differences of term, i*term or the like."""
    points = s.terms.points
    for weight, shift in product((num(1), s.i, s.i * make("ln", s.i)), (1, 0)):
        h = s.at(s.body * weight, s.i + shift)
        ratios = points.of(s.body / (h - s.at(h, s.i - 1)))
        finite = [r.mid() for r in ratios if r.is_finite()]
        if 2 * len(finite) > len(ratios) and (max(finite) < 0 or min(finite) > 0):
            for end, side in ((max(finite), 1), (min(finite), -1)):
                near = end + abs(end) * side / 10**9, end + abs(end) * side / 100
                exact = between(end - abs(end) / 10**20, end + abs(end) / 10**20)
                c = exact if exact and exact.height_bits() < 8 else between(*near)
                if c and 1e-3 < abs(end) < 1e3:
                    yield from s.bounded(h * c, -0.5)


def _simpler(s: Series) -> Iterator[Poly]:
    """Guesses at lower bounds of a term: with tangents for its logarithms, or with one factor at an extreme."""
    yield s.term - Poly.sum([fact.poly * q for fact, q in tangents(s.terms, s.term)])
    varying = [atom for atom in s.terms.atoms if s.i.value in atom.variables]
    for atom in varying:
        own = term(((atom, 1),))
        values = [(own - p * p.terms[(atom, 1),]).expr for p, _ in defining(atom)]
        values += [num(end) for end in OPERATIONS[atom.op].values[::-1] if end] if atom.op in CURVES else []
        for u, a in ((atom.args[0], a) for a in leading(s.terms, atom.args[0])) if atom.op == "ln" else ():
            values += [s.inner.ln(a).expr + change for change in (u.expr / a.expr - 1, 1 - a.expr / u.expr)]
        values += [s.at(atom.expr, end.expr) for end in (s.first, s.last) if atom.op != "var"]
        yield from (s.inner.poly(substitute(s.term.expr, {atom.expr: value})) for value in values)
    for whole in (math.floor, math.ceil):
        yield Poly.sum([Poly.product([(a, whole(k) if a.expr is s.i else k) for a, k in m], c) for m, c in s.term])
    yield from (s.inner.poly(s.at(s.body, end.expr)) for end in (s.first, s.last))


def _termwise(goal: Goal, series: Expr, handicap: float) -> Move:
    """Take a sum whose terms are not negative off the gap."""
    left = goal.gap - goal.context.poly(series)
    sketch = goal.combination(left, num(1), series) if goal.seems(left, goal.strict) else None
    return handicap, sketch and sketch.then(nonnegative(series), lambda s: step(s, "telescope", series, "#", num(0)))


def _together(goal: Goal, span: Expr, count: Poly) -> Iterator[Move]:
    """All the sums over one range as one, term by term: against the rest of the gap, or against a simpler sum."""
    groups = grouped(goal.gap, lambda a: a.op == "sum" and a.expr.args[1] is span)
    rest = groups.pop((), NOTHING)
    if not groups or not all(len(m) == 1 and m[0][1] == 1 for m in groups):
        return
    body = make("add", *(c.expr * m[0][0].expr.args[0] for m, c in groups.items()))
    spread = goal.context.power(count, -1)
    shares = [NOTHING, *([rest * spread] if spread and rest else [])]
    shares += [c for m, c in grouped(rest, lambda a: a in count.atoms).items() if m and m == count.ordered[0][0]]
    yield from (_termwise(goal, node("sum", (body + share.expr, span)), -2) for share in shares)
    s = Series(goal, node("sum", (body, span)))
    for part in [Poly({m: c}).expr for m, c in s.term if len(s.term) == 2]:
        for bound in (part, -s.at(part, s.i + 1)):
            if _is_zero(s.term - s.inner.poly(bound - s.at(bound, s.i - 1))):
                yield from s.bounded(bound, -3)
    lower = [p for p in dict.fromkeys(_simpler(s)) if p != s.term and all(a.op != "opaque" for a in p.atoms)]
    for p in sorted((p for p in lower if s.terms.seems(s.term - p)), key=size)[:4]:
        yield _termwise(goal, s.over(s.body - p.expr), -1)


def _named(s: Series) -> Iterator[Move]:
    """The binomial theorem and the exponential series."""
    goal, last = s.goal, s.last
    growth = Poly.product([pair for m, _ in s.term.ordered[:1] for pair in m if pair[0].op == "exp"])
    ratio = s.inner.poly(s.at(growth.expr, s.i + 1) / growth.expr)
    if s.i.value in ratio.variables or not any(part.op in ("binomial", "gamma") for part in walk(s.expr)):
        return
    facts = [fact for name in ("binomial_theorem", "binomial_mean") for fact in instances(goal, name, last, ratio)]
    facts += instances(goal, "exp_series", last, ratio)
    for n in (var(x) for x in variables(s.expr) if x in goal.context.integers):
        for x in (last.expr / n, num(1)):
            facts += instances(goal, "binomial_part", n, last, x)
    yield from ((handicap - 2, sketch) for handicap, sketch in subtractions(goal, facts))


def _sums_in(goal: Goal) -> list[Atom]:
    return [atom for atom in goal.atoms if atom.op == "sum"]


def _counted(goal: Goal) -> Iterator[Series]:
    """The first few sums whose number of terms is known not to be negative."""
    for atom in _sums_in(goal)[:3]:
        first, last = goal.context.limits(atom.expr)
        if goal.context.at_least_zero(last - first + 1):
            yield Series(goal, atom.expr)


def sums(goal: Goal) -> Iterator[Move]:
    context = goal.context
    for atom in _sums_in(goal)[:1]:
        first, last = context.limits(atom.expr)
        if not context.at_least_zero(last - first + 1):
            yield split(goal, nonnegative(last - first), -3)
        yield from _together(goal, atom.expr.args[1], context.extreme("max", [last - first + 1, NOTHING]))
    for s in _counted(goal):
        yield from (closed := list(_closed(s)))
        if closed:
            return
        yield from _named(s)
        yield from _integrals(s)


def any_length(goal: Goal) -> Iterator[Move]:
    """A sum whose limits are numbers, too far apart to write it out: prove the goal for every shorter sum as well."""
    context, n = goal.context, goal.context.fresh(goal.formula)
    for atom in _sums_in(goal)[:1]:
        body, (index, first, last) = atom.expr.args[0], atom.expr.args[1].args
        if first.op == last.op == "num":
            gap = substitute(goal.gap.expr, {atom.expr: node("sum", (body, node("range", (index, first, n))))})
            hypotheses = [*context.hypotheses, make("le", first, n), make("le", n, last)]
            integers, general = [*sorted(context.integers), n.value], nonnegative(gap, goal.strict)
            yield -2, goal.step("instance", integers, hypotheses, general, [n.value], [last])


def tails(goal: Goal) -> Iterator[Move]:
    """Write out as many of the first terms as it takes for a bound on the others to be good enough."""
    for s in _counted(goal):
        if antidifference(s.inner, s.i, s.term):
            continue
        yield from _multiples(s)
        for count in HEADS:
            cut = (s.first + (count - 1)).expr
            sketch = goal.step("cases", make("le", cut, s.last.expr))
            sketch = sketch and sketch.then(0, partial(_parted, s=s, cut=cut))
            leaves = [leaf for leaf in sketch.leaves() if leaf.goal is not goal.formula] if sketch else []
            rest = Goal(leaves[-1], goal.sampled) if leaves else None
            if rest is None or rest.formula.op not in ("lt", "le") or not rest.points.size:
                break
            moves = [move for tail in _counted(rest) for move in (*_integrals(tail), *_multiples(tail))]
            if any(move and move.name != "cases" for _, move in moves):
                yield -2.5, sketch
                break


def _parted(sequent: Sequent, s: Series, cut: Expr) -> Sketch | None:
    """The sum as its terms up to `cut`, and those after it."""
    body, span = s.expr.args
    ends = [(s.first.expr, cut), (cut + 1, s.last.expr)]
    parts = make("add", *(node("sum", (body, node("range", (span.args[0], *pair)))) for pair in ends))
    sketch = step(sequent, "replace", s.expr, parts)
    return sketch and sketch.then(0, lambda equal: step(equal, "split", s.expr, cut))
