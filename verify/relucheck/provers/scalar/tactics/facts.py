"""Inequalities that bear on a goal, and the two tactics that use them: taking one off the gap, and asking Z3."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import islice, permutations, product
from typing import NamedTuple

from flint import fmpq

from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Sequent
from relucheck.kernel.rules.scalar.knowledge import defining
from relucheck.kernel.rules.scalar.polynomials import Atom, Monomial, Poly
from relucheck.kernel.rules.scalar.signs import AT_LEAST, POSITIVE, ZERO
from relucheck.kernel.rules.scalar.smt import MAX_RLIMIT
from relucheck.language import Expr
from relucheck.language.expr import conjuncts, make, num, substitute, var
from relucheck.language.operations import CURVES
from relucheck.provers.scalar.goals import UNIT, Goal, by_lemma, nonnegative, size
from relucheck.provers.scalar.library import SIGMOIDS, statement_of
from relucheck.provers.scalar.sample_values import rational
from relucheck.provers.scalar.sampling import between
from relucheck.provers.scalar.sketches import Move, Sketch
from relucheck.provers.scalar.solving import deep_atoms, grouped, term

REPLAY_MARGIN = 200
"""A certificate allows Z3 this many times the resources that sufficed, for slower machines and other releases."""
_STEPPED = ("floor", "ceil", "ln", "sum")


class Fact(NamedTuple):
    """A polynomial that is not negative. Unless a lemma gives that, it is left to the search to prove."""

    poly: Poly
    strict: bool = False
    lemma: tuple[str, tuple[Expr, ...]] | None = None

    def justify(self, sketch: Sketch, strict: bool) -> Sketch:
        if self.lemma is None:
            return sketch
        return sketch.then(nonnegative(self.poly, strict), partial(by_lemma, name=self.lemma[0], values=self.lemma[1]))


def instances(goal: Goal, name: str, *values: Poly | Expr) -> Iterator[Fact]:
    """The inequalities that a lemma gives at some values, if its hypotheses seem to hold."""
    known, exprs = statement_of(name), tuple(value.expr if isinstance(value, Poly) else value for value in values)
    put = dict(zip(map(var, known.variables), exprs, strict=True))
    if not any(any(goal.points.fails(plain(substitute(h, put)))) for h in known.hypotheses):
        for link in conjuncts(substitute(known.conclusion, put)):
            gap = goal.context.gap(link)
            if any(atom.op == "opaque" and atom not in goal.atoms for atom in gap.atoms):
                continue
            yield from (Fact(p, link.op == "lt", (name, exprs)) for p in ([gap, -gap] if link.op == "eq" else [gap]))


def _stated(goal: Goal) -> Iterator[Fact]:
    """The hypotheses, also after taking logarithms or exponentials where the goal speaks of those."""
    context, atoms = goal.context, {a for a in goal.atoms if a.variables}
    for p, signs in context.facts.values():
        if signs == ZERO:
            yield from (Fact(p), Fact(-p))
        elif signs in (AT_LEAST, POSITIVE) and p.constant is None:
            strict = signs == POSITIVE
            yield Fact(p - 1) if strict and context.integer(p) else Fact(p, strict)
            upper = Poly({m: c for m, c in p if c > 0})
            if any(a.op == "ln" for a in atoms) and context.positive(upper) and context.positive(upper - p):
                logs = context.ln(upper) - context.ln(upper - p)
                yield from [Fact(logs, strict)] * bool(atoms.intersection(logs.atoms))
            for m, c in p if len(p) <= 5 else ():
                logs_in = [a for a, k in m if a.op == "ln" and a.variables and k == 1]
                scale = Poly({tuple(pair for pair in m if pair[0] not in logs_in): abs(c)})
                if len(logs_in) == 1 and context.positive(scale):
                    inverse = context.defined_power(scale, -1)
                    raised = context.exp(upper * inverse) - context.exp((upper - p) * inverse)
                    yield Fact(raised - 1) if strict and context.integer(raised) else Fact(raised, strict)
                    break


def _ranges(goal: Goal, atoms: list[Atom]) -> Iterator[Fact]:
    """Numbers that bound an atom, and the inequalities that define one."""
    for atom in atoms:
        yield from (Fact(p, signs == POSITIVE) for p, signs in defining(atom))
        if atom.variables and atom.op not in ("base", "divisor"):
            x, (low, high) = term(((atom, 1),)), goal.context.monomial(((atom, 1),))[0].binary()
            for end, side in ((low, 1), (high, -1)):
                value = between(end, end if end.is_exact() and end.bits() < 20 else end - abs(end) * side / 50)
                yield from [Fact((x - value) * side)] if value else []


def leading(goal: Goal, u: Poly) -> list[Poly]:
    """The positive terms of a short sum, other than 1: places for a tangent to its logarithm."""
    terms = [Poly({m: c}) for m, c in u.ordered if 1 < len(u) <= 3]
    return [t for t in terms if t != UNIT and goal.context.positive(t)]


def _curves(goal: Goal, atoms: list[Atom], polys: list[Poly]) -> Iterator[Fact]:
    """Monotonicity, tangents to ln and exp, Stirling's formula, and the first terms of sin and cos."""
    context = goal.context
    logs = [a.args[0] for a in atoms if a.op == "ln" and a.variables and all(b.op != "gamma" for b in a.args[0].atoms)]
    for u in logs[:6]:
        yield from (*instances(goal, "ln_tangent", u, UNIT), *instances(goal, "ln_tangent", UNIT, u))
        yield from instances(goal, "ln_tangent", u, context.exp(UNIT))
        yield from instances(goal, "ln_tangent", context.defined_power(u, Fraction(1, 2)), UNIT)
        for part in leading(goal, u):
            yield from (*instances(goal, "ln_tangent", u, part), *instances(goal, "ln_tangent", part, u))
    for u, v in permutations(logs[:5], 2):
        if goal.seems(v - u):
            yield Fact(context.ln(v) - context.ln(u))
        if u.variables & v.variables or len(logs) == 2:
            yield from instances(goal, "ln_tangent", u, v)
    growths = dict.fromkeys(
        tuple(pair for pair in m if pair[0].op == "exp" and pair[0].variables) for p in polys for m, _ in p
    )
    exponents = [context.ln(term(m)) for m in growths if m][:4]
    for w in exponents:
        yield from (*instances(goal, "exp_tangent", w, num(0)), *instances(goal, "exp_tangent", num(0), w))
    for w, z in permutations(exponents, 2):
        yield from [Fact(context.exp(z) - context.exp(w))] if goal.seems(z - w) else []
        yield from instances(goal, "exp_tangent", w, z)
    gammas = [a.args[0] for a in atoms if a.op == "gamma" and a.variables]
    for u in gammas:
        yield from (*instances(goal, "stirling_plain", u - 1), *instances(goal, "stirling", u - 1))
    for u in gammas if len(gammas) == 1 else ():
        yield from instances(goal, "stirling", u)
        for one in (num(1), num(2)):
            yield from (*instances(goal, "gamma_ratio", one, u), *instances(goal, "gamma_ratio", u, one))
    for n, k in ((u - 1, v - 1) for u, v in permutations(gammas[:4], 2) if u - v + 1 in gammas):
        for x in (num(1), k.expr / n.expr, k.expr / (n - k).expr):
            yield from instances(goal, "binomial_term", n, k, x)
    for u, v in permutations(gammas[:4], 2):
        yield from instances(goal, "wendel", u, v - u) if (v - u).constant else instances(goal, "gamma_ratio", u, v)
        yield from instances(goal, "wendel", u - 1, v - u + 1) if (v - u).constant else ()
        yield from instances(goal, "factorial_order", u - 1, v - 1) if context.integer(u) and context.integer(v) else ()
    rising = [a for a in atoms if a.op in SIGMOIDS][:4]
    for a, b in permutations(rising, 2):
        if a.op == b.op and goal.seems(b.args[0] - a.args[0]):
            yield Fact(term(((b, 1),)) - term(((a, 1),)))
    for f, u in ((a.op, a.args[0]) for a in rising):  # The function never reaches its bounds.
        yield from (*instances(goal, f"{f}_rises", u, u + 1), *instances(goal, f"{f}_rises", u - 1, u))
        yield from instances(goal, "arctan_bound", u) if f == "arctan" else ()
    for atom in (a for a in atoms if a.op in ("sin", "cos") and a.variables):
        u = atom.args[0]
        yield from instances(goal, "pythagoras", u)
        yield from instances(goal, "cos_bound", u) if atom.op == "cos" else instances(goal, "sin_bound", u)
        if atom.op == "sin":
            yield from (*instances(goal, "sin_bound", -u), *instances(goal, "sin_sign", u))
        first = Poly(dict(u.ordered[:1]))
        if len(u) > 1 or abs(u.ordered[0][1]) in (2, 3):
            first = first if len(u) > 1 else u * (1 / abs(u.ordered[0][1]))
            yield from instances(goal, f"{atom.op}_sum", first, u - first)


def _quotient(m: Monomial, divisor: Monomial) -> Poly | None:
    have = dict(m)
    if all(
        (j := have.get(atom, 0)) and j * k > 0 and (j * j >= k * k or atom.op != "var")
        for atom, k in divisor
        if atom.variables
    ):
        return Poly.product([*m, *[(atom, -k) for atom, k in divisor]])
    return None


def subtractions(goal: Goal, facts: list[Fact], most: int = 6) -> Iterator[Move]:
    """Take a multiple of a fact off the gap, so that some of its terms cancel."""
    gap, found, short = goal.gap, dict[Poly, tuple[Fact, Poly]](), list[Poly]()
    for fact in facts:
        for u, d in fact.poly:
            if not any(atom.variables for atom, _ in u):
                continue
            shares = [q * (c / d) for m, c in gap if (q := _quotient(m, u)) is not None]
            if not shares or (len(fact.poly) > 3 and fact.lemma and all(a.op == "var" for a, _ in u)):
                continue
            useful = [q for q in shares if goal.sign(q) > 0]
            for q in dict.fromkeys([Poly.sum(shares), Poly.sum(useful), *useful[:3]]):
                if q and goal.seems(q) and (rest := gap - q * fact.poly) not in found:
                    if goal.seems(rest):
                        found[rest] = fact, q
                        break
                    short += [rest] * any(atom.op in _STEPPED and atom not in rest.atoms for atom, _ in u)
    yield from islice(_thresholds(goal, short), 1)
    for rest in sorted(found, key=size)[:most]:
        fact, q = found[rest]
        strict = goal.strict and fact.strict and goal.seems(q, True)
        sketch = goal.combination(rest, fact.poly, q, strict)
        if sketch and fact.lemma:
            yield 0.5, fact.justify(sketch, strict)
        else:
            yield 0.5, sketch


def _thresholds(goal: Goal, rests: list[Poly]) -> Iterator[Move]:
    """An estimate that fails only at small values of an integer: treat those apart."""
    for rest, x in product(rests[:6], [var(x) for x in goal.names if x in goal.context.integers]):
        xs = goal.points.of(x)
        top = max([k.mid() for k, y in zip(xs, goal.points.poly(rest), strict=True) if y < 0])
        alone, cut = len(goal.points.given) == 1, rational(top)
        if cut is not None and abs(top) <= (500 if alone else 4) and sum([k > top for k in xs]) >= 12:
            yield -2 if alone else 0.5, goal.step("cases", make("le", x, num(cut)))


def tangents(goal: Goal, p: Poly) -> list[tuple[Fact, Poly]]:
    """Facts with multipliers that take all the logarithms out of p. Those with proportional coefficients are joined
    first, so that a*ln(x) - a*ln(y) gets the tangent at x == y."""
    context, found = goal.context, list[tuple[Fact, Poly]]()
    logs = grouped(p, lambda a: a.op == "ln" and bool(a.variables))
    logs.pop((), None)
    joined: dict[Poly, list[tuple[Poly, fmpq]]] = {}
    for m, coefficient in logs.items():
        if len(m) > 1 or m[0][1] != 1 or not (sign := goal.sign(coefficient)):
            return []
        scale = abs(coefficient.ordered[0][1]) * sign
        joined.setdefault(coefficient * (1 / scale), []).append((term(m), scale))
    for positive, parts in joined.items():
        unit = min(abs(scale) for _, scale in parts)
        inverse = context.exp(Poly.sum([log * (-scale / unit) for log, scale in parts]))
        found += [(fact, positive * unit) for fact in instances(goal, "ln_tangent", inverse, UNIT)]
    return found


def linearise(goal: Goal) -> Iterator[Move]:
    """Replace every logarithm by a tangent at once."""
    facts = tangents(goal, goal.gap) if len(goal.gap) <= 60 else []
    if facts and goal.seems(goal.gap - Poly.sum([fact.poly * q for fact, q in facts]), goal.strict):
        yield -2, _in_turn(goal, facts)


def _in_turn(goal: Goal, facts: list[tuple[Fact, Poly]]) -> Sketch | None:
    if not facts:
        return None
    (fact, q), others = facts[0], facts[1:]
    rest = goal.gap - q * fact.poly
    sketch = goal.combination(rest, fact.poly, q)
    sketch = sketch and fact.justify(sketch, False)
    return sketch and sketch.then(nonnegative(rest, goal.strict), lambda s: _in_turn(Goal(s, goal.sampled), others))


def subtract(goal: Goal) -> Iterator[Move]:
    if len(goal.gap) > 80:
        return
    facts = [*_stated(goal), *_ranges(goal, goal.gap.atoms)]
    yield from subtractions(goal, facts)
    strict = [fact for fact in facts if fact.strict and len(fact.poly) > 1]
    if strict and not goal.strict and goal.context.integer(goal.gap) and (sketch := goal.lemma("integer", goal.gap)):
        *whole, above = sketch.premises  # An integer above -1 is at least 0.
        assert isinstance(above, Sequent)
        for handicap, rest in subtractions(Goal(above, goal.sampled), strict, 2):
            yield handicap - 1, rest and Sketch(sketch.name, sketch.args, [*whole, rest])
    powers = {atom.op for atom in goal.gap.atoms} - {"var"} == {"exp"}
    rounded = any(signs == POSITIVE and not goal.context.integer(p) for p, signs in goal.context.facts.values())
    if powers and rounded and not goal.strict and goal.context.integer(goal.gap):
        yield -1.5, goal.lemma("integer", goal.gap)


def compare(goal: Goal) -> Iterator[Move]:
    """Guess that a factor of a negative term is at most a factor of a positive one."""
    if len(goal.gap) > 6:
        return
    terms = {m: goal.sign(Poly({m: c})) for m, c in goal.gap}
    lower, upper = ([pair for m in terms if terms[m] == s for pair in m if pair[0].variables] for s in (-1, 1))
    guesses = []
    for (a, k), (b, j) in product(dict.fromkeys(lower), dict.fromkeys(upper)):
        if a is not b and k > 0 and j > 0 and (a.op, b.op) != ("var", "var"):
            guesses += [term(((b, i),)) - term(((a, k),)) for i in dict.fromkeys([min(j, k), j])]
    yield from subtractions(goal, [Fact(p) for p in guesses[:40] if p != goal.gap and goal.seems(p)], 3)


def estimate(goal: Goal) -> Iterator[Move]:
    if len(goal.gap) <= 40:
        atoms = goal.gap.atoms + [b for a in goal.gap.atoms if a.op == "ln" for b in a.args[0].atoms if b.op == "gamma"]
        yield from subtractions(goal, list(_curves(goal, atoms, [goal.gap])))


def _degree(polys: list[Poly]) -> int:
    roots: dict[Atom, int] = {}
    for atom, k in (pair for p in polys for m, _ in p for pair in m):
        roots[atom] = math.lcm(roots.get(atom, 1), k.denominator)
    return max([int(sum(max(k, -k) * roots[atom] for atom, k in m)) for p in polys for m, _ in p], default=0)


def _polynomials(goal: Goal, facts: list[Fact]) -> list[Poly]:
    """Those that Z3 would see."""
    polys = [*goal.polys, *(p for p, _ in goal.context.facts.values()), *(fact.poly for fact in facts)]
    return polys + [p for a in deep_atoms(*polys) if a.op == "base" or defining(a) for p in a.args]


def is_tractable(polys: list[Poly], rlimit: int) -> bool:
    """Z3 is slow to give up on long numbers, and on a high degree in many unknowns, so it is not asked about those."""
    unknowns, degree = len({atom for p in polys for atom in p.atoms}), _degree(polys)
    short = all(c.height_bits() < 300 for p in polys for _, c in p)
    return degree <= 1 or (short and (unknowns - 1) * math.log2(degree) <= 12 + 2 * math.log2(rlimit / 20_000))


def tractable(goal: Goal, facts: list[Fact], rlimit: int) -> bool:
    return is_tractable(_polynomials(goal, facts), rlimit)


def _ask(goal: Goal, facts: list[Fact], rlimit: int) -> Iterator[Move]:
    if not tractable(goal, facts, rlimit):
        return
    context, polys = goal.context, _polynomials(goal, facts)
    formulas = [*context.facts, *context.choices, *(nonnegative(fact.poly, fact.strict) for fact in facts)]
    whole = any(context.integer(term(((atom, 1),))) for p in polys for atom in p.atoms if atom.op != "base")
    methods = (
        {"integer": rlimit} if _degree(polys) <= 1 else {"real": rlimit} | ({"integer": rlimit // 4} if whole else {})
    )
    for method, limit in methods.items():
        if sketch := goal.step("z3", formulas, method, limit):
            sketch.args = (formulas, method, min(REPLAY_MARGIN * limit, MAX_RLIMIT))
            for fact in facts:
                fact.justify(sketch, fact.strict)
            yield -2, sketch
            return


def _is_algebraic(goal: Goal) -> bool:
    return not any(a.variables and a.op in (*CURVES, "gamma", "sum", "opaque") for a in goal.atoms)


def linear(goal: Goal) -> Iterator[Move]:
    """Sums of hypotheses, with each monomial as one unknown."""
    context = goal.context
    stated = {m for p, _ in context.facts.values() if len(p.atoms) > 1 for m in p.terms}
    shared = [m for p in goal.polys for m in p.terms if m in stated and any(a.op != "var" or k != 1 for a, k in m)]
    if len(shared) > 1 and goal.formula.op != "and" and all(not m or m in stated for p in goal.polys for m in p.terms):
        yield -2, goal.step("z3", [*context.facts, *context.choices], "linear", 20_000)


def polynomial(goal: Goal, rlimit: int = 20_000) -> Iterator[Move]:
    if _is_algebraic(goal):
        yield from _ask(goal, [], rlimit)


def abstracted(goal: Goal, rlimit: int = 40_000) -> Iterator[Move]:
    """Z3 on a goal with curves in it: first with their ranges alone, and then with lemmas on them."""
    polys = [*goal.polys, *(p for p, _ in goal.context.facts.values())]
    if not _is_algebraic(goal):
        yield from _ask(goal, [], rlimit)
    known = {a for p in polys for a in deep_atoms(p)}
    stated = [fact for fact in _stated(goal) if fact.poly not in polys and fact.poly + 1 not in polys]
    curves = [
        f
        for f in _curves(goal, list(deep_atoms(*polys)), polys)
        if (f.lemma and f.lemma[0].endswith("_sum")) or known >= set(f.poly.atoms)
    ]
    for facts in dict.fromkeys(map(tuple, (stated, stated + curves[:16]))):
        yield from _ask(goal, list(facts), rlimit) if facts else ()
