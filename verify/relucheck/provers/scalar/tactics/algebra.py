"""Tactics that rewrite the gap of an inequality: factors, logarithms, powers, and sums of parts."""

import math
from collections.abc import Iterator
from itertools import product

from flint import arb, fmpq

from relucheck.kernel.scalar.polynomials import Poly, as_fmpq, factored
from relucheck.kernel.scalar.ranges import NEGATIVE, POSITIVE, ZERO
from relucheck.language.expr import make, num
from relucheck.provers.scalar.goals import NOTHING, UNIT, Goal, Move, by_lemma, nonnegative, size
from relucheck.provers.scalar.sampling import between
from relucheck.provers.scalar.solving import grouped, term
from relucheck.provers.scalar.tactics.logic import split
from relucheck.provers.scalar.tree import FORCED


def canonical(goal: Goal) -> Iterator[Move]:
    """Write the goal as 0 <= p, without the denominators and factors whose signs are known."""
    context, gap = goal.context, goal.gap
    c, factors = factored(gap)
    core, outside, sign = UNIT, [num(abs(c))], 1 if c > 0 else -1
    for factor, k in factors:
        own = factor.atom.args[0] if factor.atom and factor.atom.op in ("base", "divisor") else factor
        signs = context.sign(own) & ~(ZERO if k < 0 or not goal.strict else 0)
        if k.denominator != 1 or k % 2 == 0:
            signs = POSITIVE if k < 0 or not goal.strict or not signs & ZERO else signs
        if signs in (POSITIVE, NEGATIVE):
            flip = -1 if signs == NEGATIVE and k.denominator == 1 and k % 2 else 1
            outside.append(own.expr ** as_fmpq(k) * flip)
            sign *= flip
        elif k.denominator == 1 and k % 2:
            core *= own
            outside += [own.expr ** as_fmpq(k - 1)] * (k != 1)
        else:
            core *= Poly.product([(factor.atom, k)]) if factor.atom else own ** int(k)
    core *= sign
    grown = len(core) > 3 * len(gap) + 6
    if c and goal.formula is not nonnegative(core, goal.strict) and core.constant is None:
        yield 1 if grown else FORCED, goal.combination(NOTHING, make("mul", *outside), core, True)
    if (grown or core.constant is not None) and goal.formula is not nonnegative(gap, goal.strict):
        yield FORCED, goal.combination(NOTHING, UNIT, gap, True)


def factors(goal: Goal) -> Iterator[Move]:
    """A product, factor by factor."""
    c, parts = factored(goal.gap)
    if sum(k for _, k in parts) <= 1 or any(k < 0 or k.denominator != 1 for _, k in parts):
        return
    signs = [goal.sign(factor) for factor, _ in parts]
    k = max(range(len(parts)), key=lambda k: (abs(signs[k]), -size(parts[k][0])))
    first, rest = (
        parts[k][0],
        math.prod([f ** int(j - (i == k)) for i, (f, j) in enumerate(parts)], start=Poly.number(c)),
    )
    if signs[k]:
        yield -2, goal.combination(NOTHING, first * signs[k], rest * signs[k], True)
    else:
        yield split(goal, nonnegative(first), -1)


def sides(goal: Goal) -> list[tuple[Poly, Poly]]:
    """Ways to write the gap as one polynomial minus another: by the signs of the terms, or with one group apart."""
    gap = goal.gap
    found = [Poly({m: c for m, c in gap if goal.sign(Poly({m: c})) >= 0})]
    groups = grouped(gap, lambda a: bool(a.variables) and a.op in ("exp", "gamma", "base"))
    for m, coefficient in groups.items() if 1 < len(groups) <= 4 else ():
        part = coefficient * term(m)
        found.append(part if goal.sign(part) > 0 or goal.sign(part - gap) > 0 else gap - part)
    for atom in [
        a for a in gap.atoms if a.op != "exp" and any(b is a and k.denominator > 1 for m, _ in gap for b, k in m)
    ][:3]:
        part = Poly({m: c for m, c in gap if dict(m).get(atom, 0).denominator > 1})
        found.append(part if goal.sign(part) > 0 or goal.sign(part - gap) > 0 else gap - part)
    return [(upper, upper - gap) for upper in dict.fromkeys(found) if upper and upper != gap]


def logarithms(goal: Goal) -> Iterator[Move]:
    """Compare the logarithms of the two sides, or their powers."""
    context, gap, suffix = goal.context, goal.gap, "_strict" * goal.strict
    growing = any(a.op in ("exp", "gamma") and a.variables for a in gap.atoms)
    for upper, lower in sides(goal):
        exponents = [k for m, _ in gap for a, k in m if a.op != "exp"]
        degree = math.lcm(*[k.denominator for k in exponents])
        if not (growing or degree > 1):
            break
        if not goal.seems(lower):
            if goal.seems(upper) and len(lower) <= 4:
                yield split(goal, nonnegative(lower, True), 0.5)
            continue
        if growing or len(gap) == 2:
            if context.positive(lower) and context.positive(upper):
                yield -1.5 if len(gap) == 2 else 0, goal.lemma("ln_order" + suffix, lower, upper)
            elif goal.seems(lower, True):
                yield -1.5, goal.step("have", [nonnegative(p, True) for p in (lower, upper)])
            else:
                yield split(goal, nonnegative(lower, True), -0.5)
        if 1 < degree <= 12 and max(len(upper), len(lower)) ** min(degree, 4) <= 100:
            yield 0, goal.lemma("power_order" + suffix, lower, upper, num(degree))


def exponentials(goal: Goal) -> Iterator[Move]:
    """Compare the exponentials of the two sides, if the logarithms in them have proportional coefficients."""
    logs = grouped(goal.gap, lambda a: a.op == "ln" and bool(a.variables))
    logs.pop((), None)
    if not logs or any(len(m) > 1 or m[0][1] != 1 or len(c) > 1 for m, c in logs.items()):
        return
    if len({m for c in logs.values() for m in c.terms}) > 1:
        return
    numbers = [c for p in logs.values() for _, c in p]
    unit = fmpq(math.gcd(*[int(c.p) for c in numbers]), math.lcm(*[int(c.q) for c in numbers]))
    scale = term(next(iter(logs.values())).ordered[0][0]) * unit
    if goal.context.positive(scale) and max(abs(c / unit) for c in numbers) <= 16:
        scaled = goal.gap * goal.context.defined_power(scale, -1)
        upper, name = Poly({m: c for m, c in scaled if c > 0}), "exp_order" + "_strict" * goal.strict
        plan = goal.combination(NOTHING, scale, scaled, True)
        yield (
            0,
            plan and plan.then(nonnegative(scaled, goal.strict), lambda s: by_lemma(s, name, [upper - scaled, upper])),
        )


def integrality(goal: Goal) -> Iterator[Move]:
    """An integer above -1 is at least 0."""
    if goal.context.integer(goal.gap) and any(a.op in ("floor", "ceil") for a in goal.gap.atoms):
        yield -0.3, None if goal.strict else goal.lemma("integer", goal.gap)


def parts(goal: Goal) -> Iterator[Move]:
    """Write the gap as a sum of two that seem never to be negative."""
    gap, found = goal.gap, list[Poly]()
    if not 2 < len(gap) <= 60:
        return
    terms = [Poly({m: c}) for m, c in gap.ordered]
    above, below = ([t for t in terms if goal.sign(t) == s] for s in (1, -1))
    found += [Poly({m: c for m, c in gap if any(x in a.variables for a, _ in m)}) for x in goal.names]
    found += [Poly({m: c for m, c in gap if any(a is atom for a, _ in m)}) for atom in gap.atoms if atom.op != "var"]
    found += sorted(above, key=size, reverse=True)[:4]
    for lower, upper in product(sorted(below, key=size, reverse=True)[:3], above[:12]):
        if goal.seems(upper + lower):
            ratios = [
                (-a / b).mid()
                for a, b in zip(*map(goal.points.poly, (lower, upper)), strict=True)
                if b > 0 and a.is_finite()
            ]
            most = max(ratios, default=arb(1))
            share = between(most * (1 - 1e-9), most * 1.03)
            found += [upper + lower, *([upper * share + lower] if share and share < 1 else [])]
    usable = [p for p in dict.fromkeys(found) if p and p != gap and goal.seems(p) and goal.seems(gap - p)]
    for part in sorted(usable, key=lambda p: 2 ** size(p) + 2 ** size(gap - p))[:4]:
        first, second = (part, gap - part) if goal.seems(part, goal.strict) else (gap - part, part)
        yield 0.5, goal.combination(first, UNIT, second)
