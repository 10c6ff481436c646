"""Guesses at antiderivatives, and at their counterparts for sums."""

from collections.abc import Callable
from contextlib import suppress

from flint import fmpq

from relucheck.base import budget
from relucheck.kernel import Refusal
from relucheck.kernel.rules.scalar.context import Context
from relucheck.kernel.rules.scalar.normal import NOTHING
from relucheck.kernel.rules.scalar.polynomials import Monomial, Poly, cleared, factored
from relucheck.language import Expr
from relucheck.language.expr import PI, make, num, substitute
from relucheck.provers.general.goals import is_general
from relucheck.provers.general.tactics.analysis import guessing
from relucheck.provers.general.tactics.analysis.chains import NoValue, Undetermined, depends, sign
from relucheck.provers.general.tactics.analysis.shapes import (
    atoms_in,
    constant_ratio,
    powers,
    slope,
    solved,
    terms,
    vanishes,
)

ZERO, ONE = num(0), num(1)
MAX_DEGREE = 12


def primitive(context: Context, f: Poly, x: Expr) -> Expr:
    """An antiderivative on the range that x has in the context."""
    if any(atom.op in ("sum", "opaque") and is_general(atom.expr) for atom in atoms_in(f, x)):
        raise NoValue("the integrand has no formula")
    with suppress(NoValue):
        return _primitive(context, f, x, 2)
    return guessing.antiderivative(context, f.expr, x)


def _primitive(context: Context, f: Poly, x: Expr, depth: int) -> Expr:
    parts = terms(f, x)
    with suppress(NoValue):
        return make("add", *(c.expr * _from_table(context, m, x) for m, c in parts.items()))
    for u in dict.fromkeys(_inner_functions(context, f, x)) if depth else ():
        with suppress(NoValue):
            return _by_substitution(context, f, x, u, depth)
    if len(parts) < 2:
        raise NoValue("no antiderivative is found")
    return make("add", *(c.expr * _primitive(context, Poly.product(m), x, depth) for m, c in parts.items()))


def _natural(p: Poly) -> int:
    k = p.constant
    if k is None or k.q != 1 or not 0 <= k <= MAX_DEGREE:
        raise NoValue("the exponent is not a small natural number")
    return int(k.p)


def _coefficient(context: Context, p: Poly, x: Expr, degree: int) -> Poly:
    """c, for a term c*x^degree + d."""
    parts = terms(p, x)
    (m,) = context.poly(x**degree).terms
    if not set(parts) <= {m, ()}:
        raise NoValue("the term has another form")
    return parts.get(m, NOTHING)


def _from_table(context: Context, m: Monomial, x: Expr) -> Expr:
    """For a power of x times a power of ln(x), an exponential, a wave or 1/(a + b*x^2). Parts lower the power."""
    budget.spend(200)
    bases, rate = powers(m, x)
    k, logs = bases.pop(context.poly(x), NOTHING), bases.pop(context.poly(make("ln", x)), NOTHING)
    if not bases and not rate:
        return _power_and_logarithm(context, x, k, _natural(logs))
    if logs or len(bases) > 1:
        raise NoValue("the table has no such product")
    if not bases and set(terms(rate, x)) == set(context.poly(x**2).terms):
        return _gaussian(context, x, _natural(k), _coefficient(context, rate, x, 2))
    base, exponent = next(iter(bases.items()), (None, NOTHING))
    if base and exponent.constant == -1 and not rate and not k and (b := _coefficient(context, base, x, 2)):
        a = base - b * context.poly(x**2)
        if context.positive(a * b):
            root = context.poly(make("sqrt", b.expr / a.expr)).expr
            return make("arctan", root * x) / (a.expr * root)
    a = _coefficient(context, rate, x, 1)
    if not base:
        if not sign(context, a):
            raise Undetermined(a, strictly=True)
        first = make("exp", rate.expr) / a.expr
    elif base.atom and base.atom.op in ("sin", "cos") and exponent.constant == 1:
        b = _coefficient(context, base.atom.args[0], x, 1)
        if not context.positive(a * a + b * b):
            sign(context, b)
        first = make("exp", rate.expr) * (a * base - slope(context, base, x)).expr / (a * a + b * b).expr
    else:
        raise NoValue("the table has no such factor")
    n = _natural(k)
    return x**n * first - _primitive(context, context.poly(n * x ** (n - 1) * first), x, 0) if n else first


def _power_and_logarithm(context: Context, x: Expr, k: Poly, logs: int) -> Expr:
    log = make("ln", -x if context.at_most_zero(context.poly(x)) else x)
    if not sign(context, k + 1):
        return log ** (logs + 1) / (logs + 1)
    first = x ** (k + 1).expr / (k + 1).expr
    return first * log**logs - logs / (k + 1).expr * _power_and_logarithm(context, x, k, logs - 1) if logs else first


def _gaussian(context: Context, x: Expr, k: int, a: Poly) -> Expr:
    """For x^k*exp(a*x^2)."""
    side = sign(context, a)
    if k:
        first = make("mul", *[x ** (k - 1)] * (k > 1), make("exp", a.expr * x**2)) / (2 * a.expr)
        return first - (k - 1) / (2 * a.expr) * _gaussian(context, x, k - 2, a) if k > 1 else first
    if side >= 0:
        raise NoValue("the antiderivative is not elementary")
    root = context.poly(make("sqrt", -a.expr)).expr
    return make("sqrt", PI) / (2 * root) * make("erf", root * x)


def centre(context: Context, f: Poly, x: Expr) -> Expr:
    """Where the quadratic in an exponential has its vertex, or else 0."""
    for m in terms(f, x):
        with suppress(Refusal):
            first = slope(context, powers(m, x)[1], x)
            if (second := slope(context, first, x)) and not depends(second, x):
                return context.poly(x - first.expr / second.expr).expr
    return ZERO


def _inner_functions(context: Context, f: Poly, x: Expr) -> list[Poly]:
    found = [context.poly(x - centre(context, f, x))]
    for m in terms(f, x):
        bases, rate = powers(m, x)
        found += [*bases, rate]
    found += [arg for atom in atoms_in(f, x) for arg in atom.args if atom.op != "exp"]
    found += [Poly.product([(atom, 1)]) for atom in atoms_in(f, x)]
    return [u for u in found if depends(u, x) and u.expr is not x][:8]


def _by_substitution(context: Context, f: Poly, x: Expr, u: Poly, depth: int) -> Expr:
    y = context.fresh(f.expr, x)
    back, flip = solved(context, u, x, y), -1 if context.at_most_zero(u) else 1
    if flip < 0:
        u, back = -u, substitute(back, {y: -y})
    known = [substitute(h, {x: back}) for h in context.facts]
    known += [make("lt", ZERO, y)] * context.at_least_zero(u)
    for atom in atoms_in(context.poly(back), y):  # So that the roots and logarithms in it are defined.
        known += [make("lt", ZERO, atom.expr.args[0])] if atom.expr.op in ("pow", "sqrt", "ln") else []
    there = context.other(context.integers, [*reversed(known)])
    with suppress(Refusal):
        g = there.poly(substitute(f.expr, {x: back})) * slope(there, there.poly(back), y)
        c, factors = factored(g) if len(g) > 1 else (fmpq(1), [(g, 1)])
        g = there.poly(make("mul", num(c), *(p.expr ** fmpq(k.numerator, k.denominator) for p, k in factors)))
        return substitute(_primitive(there, g, y, depth - 1), {y: u.expr})
    raise NoValue("the substitution does not help")


def antidifference(context: Context, f: Poly, k: Expr) -> Expr:
    """F with F(k + 1) - F(k) = f. Each round takes away the difference of a multiple of one of the terms."""
    found, rest = NOTHING, f

    def shifted(p: Poly, by: int = 1) -> Poly:
        return context.poly(substitute(p.expr, {k: k + by}))

    for _ in range(2 * MAX_DEGREE):
        if not (parts := terms(rest, k)):
            return found.expr
        budget.spend(500)
        step = _paired(parts, shifted) or _geometric(context, parts, k) or _falling(context, rest, k)
        if not step:
            break
        found, rest = found + step, rest - shifted(step) + step
        rest = rest if cleared(rest)[1] else NOTHING
    if is_general(f.expr):
        raise NoValue("the terms have no formula")
    return guessing.antidifference(context, f.expr, k)


def _paired(parts: dict[Monomial, Poly], shifted: Callable[[Poly, int], Poly]) -> Poly | None:
    """Of two terms that are shifts of each other, the later one is moved a place back."""
    for m in parts:
        for by in (1, 2, 3) if m and all(atom.op != "var" or j < 0 or j.denominator > 1 for atom, j in m) else ():
            later = shifted(Poly.product(m), by)
            if len(later) == 1 and (other := later.ordered[0][0]) != m and other in parts:
                return shifted(parts[other] * Poly.product(other), -1)
    return None


def _geometric(context: Context, parts: dict[Monomial, Poly], k: Expr) -> Poly | None:
    """For the term k^j*q^k with the greatest j."""
    found = []
    for m, c in parts.items():
        with suppress(NoValue):
            bases, rate = powers(m, k)
            j = _natural(bases.pop(context.poly(k), NOTHING))
            if not bases:
                found.append((j, c * Poly.product(m), _coefficient(context, rate, k, 1)))
    if not found:
        return None
    j, term, rate = max(found, key=lambda entry: entry[0])
    if vanishes(context, rate):
        return term * context.poly(k / (j + 1))
    if not context.positive(q := context.exp(rate) - 1) and not context.positive(-q):
        sign(context, q)
    return context.poly(term.expr / q.expr)


def _falling(context: Context, f: Poly, k: Expr) -> Poly | None:
    """A multiple of f times one of its divisors, as for 1/(k*(k + 1)*(k + 2))."""
    for divisor, j in factored(f)[1]:
        if j < 0 and depends(divisor, k):
            guess = context.poly(f.expr * divisor.expr)
            difference = context.poly(substitute(guess.expr, {k: k + 1})) - guess
            if ratio := constant_ratio(context, f, difference, k):
                return guess * ratio
    return None
