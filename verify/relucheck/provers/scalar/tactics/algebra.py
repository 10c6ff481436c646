"""Tactics that rewrite the gap of an inequality: factors, logarithms, powers, and sums of parts."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import product

from flint import arb

from relucheck.kernel.rules.scalar.context import Sequent
from relucheck.kernel.rules.scalar.knowledge import defining
from relucheck.kernel.rules.scalar.polynomials import Atom, Poly, factored
from relucheck.language.expr import make, num, substitute
from relucheck.provers.scalar.goals import NOTHING, UNIT, Goal, by_lemma, nonnegative, size
from relucheck.provers.scalar.proof_search import FORCED
from relucheck.provers.scalar.sampling import between
from relucheck.provers.scalar.sketches import Move, Sketch, step
from relucheck.provers.scalar.solving import common_scale, grouped, term
from relucheck.provers.scalar.tactics.logic import split


def canonical(goal: Goal) -> Iterator[Move]:
    """Write the goal as 0 <= p, without the denominators and factors whose signs are known."""
    outside, core = goal.core
    if len(core) > 3 * len(goal.gap) + 6:
        yield 1, goal.combination(NOTHING, outside, core, True)
        outside, core = num(1), goal.gap
    if goal.formula is not nonnegative(core, goal.strict):
        yield FORCED, goal.combination(NOTHING, outside, core, True)
    elif goal.strict and goal.context.integer(core) and any(a.op in ("floor", "ceil") for a in core.atoms):
        yield FORCED, goal.lemma("integer_strict", core)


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
                sketch = goal.step("have", [nonnegative(p, True) for p in (lower, upper)])
                yield 0, sketch and sketch.then(-1, partial(by_lemma, name="ln_order" + suffix, values=[lower, upper]))
            else:
                yield split(goal, nonnegative(lower, True), -0.5)
        if 1 < degree <= 12 and max(len(upper), len(lower)) ** min(degree, 4) <= 100:
            yield -2 if len(gap) == 2 else 0, goal.lemma("power_order" + suffix, lower, upper, num(degree))


def exponentials(goal: Goal) -> Iterator[Move]:
    """Compare the exponentials of the two sides, if the logarithms in them have proportional coefficients."""
    logs = grouped(goal.gap, lambda a: a.op == "ln" and bool(a.variables))
    logs.pop((), None)
    if (scale := common_scale(logs)) and goal.context.positive(scale):
        scaled = goal.gap * goal.context.defined_power(scale, -1)
        upper, name = Poly({m: c for m, c in scaled if c > 0}), "exp_order" + "_strict" * goal.strict
        crowded = len(goal.names) > 2 and any(a.op != "ln" and a.variables for a in scaled.atoms)
        yield 1.5 * crowded, goal.divided(scale, scaled, partial(by_lemma, name=name, values=[upper - scaled, upper]))


def integrality(goal: Goal) -> Iterator[Move]:
    """For an integer n, ceil(x) <= n just if x <= n, and n <= floor(x) just if n <= x."""
    context = goal.context
    for atom in (a for a in goal.gap.atoms if a.op in ("floor", "ceil") and not goal.strict):
        groups = grouped(goal.gap, lambda a, atom=atom: a is atom)  # type: ignore[misc]
        scale = groups.get(((atom, 1),), NOTHING) * (1 if atom.op == "floor" else -1)
        if len(scale) == 1 and groups.keys() <= {(), ((atom, 1),)} and context.positive(scale):
            whole = goal.gap * context.defined_power(scale, -1)
            if context.integer(whole):
                yield -2.5, goal.divided(scale, whole, partial(_unrounded, whole=whole, slack=defining(atom)[1][0]))
    rounded = [(m[0][0], c) for m, c in goal.gap if len(m) == 1 and m[0][1] == 1 and m[0][0].op in ("floor", "ceil")]
    slack = Poly.sum([defining(a)[0][0] * abs(c) for a, c in rounded if (c > 0) == (a.op == "ceil")])
    if slack and not goal.strict and context.integer(goal.gap) and goal.seems(goal.gap + 1 - slack, True):
        yield -2.5, _unrounded(goal.sequent, goal.gap, slack, "strict_first")


def _unrounded(sequent: Sequent, whole: Poly, slack: Poly, lemma: str = "strict_second") -> Sketch | None:
    finish = partial(by_lemma, name=lemma, values=[whole + 1 - slack, slack, UNIT])
    sketch = by_lemma(sequent, "integer", [whole])
    return sketch and sketch.then(make("lt", num(-1), whole.expr), finish)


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


def _replaced(goal: Goal, atom: Atom, value: Poly) -> Poly:
    return goal.context.poly(substitute(goal.gap.expr, {atom.expr: value.expr}))


def bound(goal: Goal) -> Iterator[Move]:
    """Replace a rounded value or an extreme, at any depth, by one of the values that bound it."""
    gap = goal.gap
    for atom in [a for a in reversed(goal.atoms) if a.variables and defining(a)][:4] if len(gap) <= 40 else ():
        own, facts = term(((atom, 1),)), [p for p, _ in defining(atom)]
        rests = [_replaced(goal, atom, own - p * p.terms[(atom, 1),]) for p in facts[:4]]
        if atom.op == "abs" and 1 < len(atom.args[0]) <= 4:
            sizes = Poly.sum([goal.context.absolute(Poly({m: c})) for m, c in atom.args[0]])
            rest = _replaced(goal, atom, sizes)
            if goal.seems(rest, goal.strict) and goal.seems(gap - rest):
                yield -2, goal.combination(rest, UNIT, gap - rest)
        usable = [rest for rest in rests if goal.seems(rest, goal.strict) and all(a.op != "opaque" for a in rest.atoms)]
        lesser = [rest for rest in usable if goal.seems(gap - rest)]
        for rest in lesser if len(gap.atoms) > 1 else ():
            yield -1.5, goal.combination(rest, UNIT, gap - rest)
        if not lesser and len(usable) == len(facts) == 2 and atom.op not in ("floor", "ceil"):
            sketch = goal.step("cases", nonnegative(facts[0] - facts[1]))
            simplified = partial(_unconditionally, goal)
            yield -2, sketch and sketch.then(0, simplified).then(1, simplified)


def _unconditionally(goal: Goal, case: Sequent) -> Sketch | None:
    """Simplify the goal in one case, and then drop the case's condition."""
    own = Goal(case, goal.sampled)
    return own.divided(UNIT, own.gap, lambda s: step(s, "keep", goal.context.hypotheses))
