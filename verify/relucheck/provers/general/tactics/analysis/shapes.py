"""Reading a normal form as a function of one variable."""

from collections.abc import Iterator

from relucheck.kernel.arithmetic.derivatives import derivative
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Context
from relucheck.kernel.rules.scalar.normal import NOTHING
from relucheck.kernel.rules.scalar.polynomials import Atom, Exponent, Monomial, Poly, as_fmpq, cleared, factored
from relucheck.kernel.rules.scalar.quantifiers import at
from relucheck.language import Expr
from relucheck.language.binders import inside
from relucheck.language.expr import conjuncts, make, num, opened
from relucheck.provers.general.rows import is_plain
from relucheck.provers.general.tactics.analysis.chains import NoValue


def interior(context: Context, total: Expr) -> tuple[Context, Expr, Poly]:
    """A context in which a new variable runs over the range of a total; that variable; and the body."""
    around, (x,) = context.around(total)
    inner = around.assuming(inside(total, x))
    return inner, x, inner.poly(opened(total, x))


def informed(context: Context, total: Expr) -> tuple[Context, Expr, Poly]:
    """As `interior`, with the quantified hypotheses, and their comparisons at the variable. It serves to guess."""
    inner, x, _ = interior(context, total)
    quantified = [h for h in context.predicates if h.op == "all"]
    instances = (map(plain, at(h, "all", [x])) for h in quantified if len(h.args) == 2)
    known = [part for guard, body in instances if inner.truth(guard) for part in conjuncts(body) if is_plain(part)]
    inner = inner.assuming(*quantified, *known)
    return inner, x, inner.poly(opened(total, x))


def vanishes(context: Context, p: Poly) -> bool:
    return not cleared(p)[1] or (context.at_least_zero(p) and context.at_most_zero(p))


def terms(p: Poly, x: Expr) -> dict[Monomial, Poly]:
    """The coefficient of each monomial in the atoms that hold x."""
    found: dict[Monomial, Poly] = {}
    for m, c in p.ordered:
        varying = tuple(pair for pair in m if x.value in pair[0].variables)
        found[varying] = found.get(varying, NOTHING) + Poly({tuple(pair for pair in m if pair not in varying): c})
    return {m: c for m, c in found.items() if cleared(c)[1]}


def powers(m: Monomial, x: Expr) -> tuple[dict[Poly, Poly], Poly]:
    """A monomial as powers of bases, with exponents that do not hold x, times the exponential of a term."""
    found, rate = dict[Poly, Poly](), NOTHING
    for atom, k in m:
        if atom.op != "exp":
            base = atom.args[0] if atom.op in ("base", "divisor") else Poly.product([(atom, 1)])
            found[base] = found.get(base, NOTHING) + as_fmpq(k)
            continue
        (inner,) = atom.args[0].terms
        varying = [pair for pair in inner if x.value in pair[0].variables]
        if len(varying) == 1 and varying[0][0].op == "ln" and varying[0][1] == 1:
            base, exponent = varying[0][0].args[0], Poly.product([p for p in inner if p not in varying], as_fmpq(k))
            found[base] = found.get(base, NOTHING) + exponent
        else:
            rate += atom.args[0] * as_fmpq(k)
    return found, rate


def constant_ratio(context: Context, p: Poly, divisor: Poly, x: Expr) -> Poly | None:
    """p/divisor, if x cancels from it."""
    if not divisor:
        return None
    c, factors = factored(p * context.defined_power(divisor, -1))
    result, exponents = context.poly(num(c)), dict[Poly, Exponent]()
    for factor, k in factors:
        base = factor.atom.args[0] if factor.atom and factor.atom.op in ("base", "divisor") else factor
        if -base in exponents and k.denominator == 1:
            base, result = -base, -result if k % 2 else result
        exponents[base] = exponents.get(base, 0) + k
    if any(k and x.value in base.variables for base, k in exponents.items()):
        return None
    return context.poly(make("mul", result.expr, *(base.expr ** as_fmpq(k) for base, k in exponents.items() if k)))


def slope(context: Context, p: Poly, x: Expr) -> Poly:
    return context.poly(derivative(p.expr, x))


def atoms_in(p: Poly, x: Expr) -> Iterator[Atom]:
    """The atoms that hold x, each after those in its arguments."""
    for atom in sorted(p.atoms, key=lambda atom: atom.order):
        if x.value in atom.variables:
            for arg in atom.args:
                yield from atoms_in(arg, x)
            yield atom


def solved(context: Context, p: Poly, x: Expr, y: Expr) -> Expr:
    """A guess at the x for which p is y, if x occurs in only one place."""
    parts = terms(p, x)
    rest = parts.pop((), NOTHING)
    if len(parts) == 1:
        ((m, c),) = parts.items()
        (bases, rate), y = powers(m, x), (y - rest.expr) / c.expr
        if rate and not bases:
            return solved(context, rate, x, make("ln", y))
        if len(bases) == 1 and not rate:
            ((base, k),) = bases.items()
            if k.constant != 1:
                flip = -1 if context.at_most_zero(base) else 1
                odd = k.constant is not None and k.constant.p % 2
                return solved(context, base, x, flip * (flip * y if odd else y) ** (1 / k.expr))
            if base.expr is x:
                return y
            if not base.atom:
                return solved(context, base, x, y)
            if base.atom.op == "ln":
                return solved(context, base.atom.args[0], x, make("exp", y))
    raise NoValue("the equation is not solved")
