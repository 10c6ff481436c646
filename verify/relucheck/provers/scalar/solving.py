"""Solving for one variable. The answers are suggestions: whatever a proof needs of them becomes a goal."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple
from weakref import WeakKeyDictionary

from flint import fmpq

from relucheck.kernel.rules.scalar.context import Context
from relucheck.kernel.rules.scalar.polynomials import Atom, Monomial, Poly, as_fmpq, cleared, factored
from relucheck.kernel.rules.scalar.signs import AT_LEAST, NONZERO, POSITIVE, ZERO
from relucheck.language import Expr
from relucheck.language.expr import make, var


def grouped(p: Poly, chosen: Callable[[Atom], bool]) -> dict[Monomial, Poly]:
    """The coefficient of each monomial in the chosen atoms."""
    groups: dict[Monomial, Poly] = {}
    for m, c in p.ordered:
        key, rest = (tuple([pair for pair in m if chosen(pair[0]) is wanted]) for wanted in (True, False))
        groups.setdefault(key, Poly({})).terms[rest] = c
    return groups


def term(m: Monomial) -> Poly:
    return Poly.product(m)


def deep_atoms(*polys: Poly) -> list[Atom]:
    """The atoms at every depth, each after those in its arguments."""
    found: dict[Atom, None] = {}

    def visit(parts: tuple[Poly, ...]) -> None:
        for atom in [atom for p in parts for atom in p.atoms]:
            if atom not in found:
                visit(atom.args)
                found[atom] = None

    visit(polys)
    return list(found)


def common_scale(logs: dict[Monomial, Poly]) -> Poly | None:
    """A term of which the coefficients of some logarithms are all small whole multiples."""
    if not logs or any(len(m) > 1 or m[0][1] != 1 or m[0][0].op != "ln" or len(c) > 1 for m, c in logs.items()):
        return None
    monomials, numbers = {m for c in logs.values() for m in c.terms}, [c for p in logs.values() for _, c in p]
    unit = fmpq(math.gcd(*[int(c.p) for c in numbers]), math.lcm(*[int(c.q) for c in numbers]))
    return term(*monomials) * unit if len(monomials) == 1 and max(abs(c / unit) for c in numbers) <= 16 else None


def solve(context: Context, p: Poly, x: str, depth: int = 0) -> tuple[Poly, int] | None:
    """A value of x at which `p` is 0, and 1 if `p` is positive above it, -1 if below, or 0 if that is not known."""
    if depth > 5 or len(p) > 40:
        return None
    groups = grouped(p, lambda atom: x in atom.variables)
    if len(groups) > 2 or any(k < 0 and atom.op in ("base", "divisor") for m in groups for atom, k in m):
        powers, rest = cleared(p)
        if rest != p and all(context.positive(term(((atom, 1),))) for atom, _ in powers):
            return solve(context, rest, x, depth + 1)
    if len(groups) == 2 and () not in groups and not common_scale(groups):
        inverse = context.power(other := term(list(groups)[1]), -1)
        return solve(context, p * inverse, x, depth + 1) if inverse and context.positive(other) else None
    rest = groups.pop((), Poly({}))
    if len(groups) != 1:
        scale = common_scale(groups)
        if scale is None or not context.positive(scale):
            return None
        scaled = p * context.defined_power(scale, -1)
        upper = Poly({m: c for m, c in scaled if c > 0})
        return solve(context, context.exp(upper) - context.exp(upper - scaled), x, depth + 1)
    ((m, a),) = groups.items()
    if (inverse := context.power(a, -1)) is None:
        return None
    target, (atom, k) = -rest * inverse, m[0]
    direction = 1 if context.positive(a) else -1 if context.positive(-a) else 0
    if len(m) > 1 or atom.op == "exp":
        if not (context.positive(target) and context.positive(term(m))):
            return None
        inner = context.ln(term(m)) - context.ln(target)
    else:
        own = term(((atom, 1),))
        root = target if k == 1 else context.power(target, 1 / Fraction(k))
        if root is None or (k != 1 and not context.at_least_zero(own) and (k < 0 or k % 2 == 0)):
            return None
        direction *= 1 if k > 0 else -1
        if atom.op == "var":
            return root, direction
        if atom.op not in ("ln", "base"):
            return None
        inner = atom.args[0] - (context.exp(root) if atom.op == "ln" else root)
    found = solve(context, inner, x, depth + 1)
    return found and (found[0], found[1] * direction)


def roots(context: Context, p: Poly, x: str) -> list[Poly]:
    """Values of x at which a factor of `p` is 0."""
    found = []
    for factor in (f for f, k in factored(p)[1] if k > 0 and x in f.variables):
        groups = grouped(factor, lambda atom: x in atom.variables)
        powers = {m[0][1] if m else 0: c for m, c in groups.items() if not m or (len(m) == 1 and m[0][0].op == "var")}
        if solution := solve(context, factor, x):
            found.append(solution[0])
        elif len(powers) == len(groups) and {0, 2} <= powers.keys() <= {0, 1, 2}:
            a, b, c = (powers.get(k, Poly({})) for k in (2, 1, 0))
            radical, inverse = context.power(b * b - a * c * 4, Fraction(1, 2)), context.power(a * 2, -1)
            found += [(radical * s - b) * inverse for s in (1, -1)] if radical and inverse else []
    return list(dict.fromkeys(found))


class Bound(NamedTuple):
    """What one hypothesis says of a variable."""

    value: Poly
    lower: bool
    strict: bool

    def formula(self, x: str) -> Expr:
        sides = (self.value.expr, var(x)) if self.lower else (var(x), self.value.expr)
        return make("lt" if self.strict else "le", *sides)


_BOUNDS: WeakKeyDictionary[Context, dict[str, tuple[Bound, ...]]] = WeakKeyDictionary()


def bounds(context: Context, x: str) -> tuple[Bound, ...]:
    """The hypotheses that can be solved for x, as bounds on it."""
    known = _BOUNDS.setdefault(context, {})
    if x not in known:
        known[x] = _bounds(context, x)
    return known[x]


def _some_root(context: Context, p: Poly, x: str) -> tuple[Poly, int] | None:
    """For an equation: a root, even if it is defined only in places."""
    groups = grouped(p, lambda atom: x in atom.variables)
    rest, m = groups.pop((), Poly({})), next(iter(groups))
    if len(groups) == len(m) == 1 and m[0][0].op == "var":
        return context.poly((-rest.expr / groups[m].expr) ** (1 / as_fmpq(m[0][1]))), 0
    return None


def _bounds(context: Context, x: str) -> tuple[Bound, ...]:
    found = []
    for p, signs in dict.fromkeys(context.facts.values()):
        solution = solve(context, p, x) if x in p.variables and signs != NONZERO else None
        if signs == ZERO and x in p.variables and (solution := solution or _some_root(context, p, x)):
            found += [Bound(solution[0], lower, False) for lower in (True, False)]
        elif solution and solution[1] and signs in (AT_LEAST, POSITIVE):
            value, lower, strict = solution[0], solution[1] > 0, signs == POSITIVE
            if x in context.integers and (value.constant is not None or context.integer(value)):
                value = context.rounded("floor" if lower == strict else "ceil", value) + strict * solution[1]
                strict = False
            found.append(Bound(value, lower, strict))

    def implied(weak: Bound, strong: Bound) -> bool:
        lead = ((strong.value - weak.value) * (1 if weak.lower else -1)).constant
        return weak.lower == strong.lower and lead is not None and (lead > 0 or (lead == 0 and strong.strict))

    found = list(dict.fromkeys(found))
    return tuple(b for b in found if not any(other is not b and implied(b, other) for other in found))
