"""What follows at once from some facts: the sign of a polynomial, a range for it, and whether it is an integer.

This is a fixed procedure, with no choice in it. The sign of a polynomial is what all of these allow:

1. the ranges of its terms, and the facts that differ from it by a constant (`estimate`);
2. for each fact and each monomial that the two share, the estimate of what is left when the multiple of the fact that
   cancels this monomial is taken off (`_combined`: one round of Fourier-Motzkin elimination);
3. the product of the signs of its irreducible factors, each found by 1 and 2;
4. for a difference of two exponentials, the sign of the difference of the exponents.
"""

from collections.abc import Iterable
from functools import lru_cache, reduce

from flint import fmpq

from relucheck.base import budget
from relucheck.kernel.arithmetic.intervals import WHOLE, Interval, enclose
from relucheck.kernel.rules.scalar.polynomials import (
    Atom,
    Exponent,
    Monomial,
    Poly,
    as_fmpq,
    cleared,
    exponentials,
    factored,
)
from relucheck.kernel.rules.scalar.signs import (
    ANY,
    AT_LEAST,
    AT_MOST,
    NEGATIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    of_signs,
    opposite,
    product_signs,
    sign_of,
    signs_in,
    sum_signs,
    within,
)
from relucheck.language.arithmetic import ONE
from relucheck.language.networks.terms import is_size

Estimate = tuple[Interval, int]
"""A range that holds a value, and a set that holds its sign."""

STRICT = (NEGATIVE, ZERO, POSITIVE)
MAX_SOLVED = 7
"""A fact with at most so many monomials is solved for each of them, which gives that monomial a range."""


class Knowledge:
    """Every answer is true at each point where all the facts hold and the variables in `integers` are integers."""

    is_wary = True
    """Whether each new fact is held against the earlier ones. Only `contradictory` depends on this."""

    def __init__(self, integers: Iterable[str]) -> None:
        self.integers = frozenset(integers)
        self.contradictory = False
        self._facts: dict[Poly, int] = {}
        self._parallel: dict[Poly, dict[Poly, tuple[fmpq, int]]] = {}
        """For D and each fact D + c: c, and the signs of the fact."""
        self._bounds: dict[Monomial, Estimate] = {}
        self.forget_answers()

    def forget_answers(self) -> None:
        self._monomials: dict[Monomial, Estimate] = {}
        self._estimates: dict[Poly, Estimate] = {}
        self._signs: dict[Poly, int] = {}
        self._wholes: dict[Atom, bool] = {}

    def learn(self, p: Poly, signs: int) -> None:
        """Add the fact that the sign of `p` is in `signs`."""
        self.contradictory |= not (self._combined(p) if self.is_wary else self.estimate(p)[1]) & signs
        if p.constant is not None:
            return
        s, direction, c = p.direction
        signs = signs if s > 0 else opposite(signs)
        if signs not in (ZERO, NONZERO) and self.integer(direction):  # D + c >= 0 means D + floor(c) >= 0.
            up = within(signs, AT_LEAST)
            c = fmpq((c.floor() if up else c.ceil()) if signs & ZERO else c.ceil() - 1 if up else c.floor() + 1)
            signs |= ZERO
        p, solutions = _solved(direction, c)
        signs = self._facts[p] = self._facts.get(p, ANY) & signs
        self._parallel.setdefault(direction, {})[p] = c, signs
        for m, d, solution in solutions:
            span, others = self.estimate(solution)
            mine = signs if d > 0 else opposite(signs)
            self._narrow(m, span + of_signs(mine), sum_signs(others, mine))
        self.forget_answers()
        if any([k < 0 for m, _ in p for _, k in m]):
            powers, rest = cleared(p)
            if all([self.monomial(((atom, 1),))[1] == POSITIVE for atom, _ in powers]):
                self.learn(rest, signs)
        if not signs & ZERO and (len(p) == 1 or any([k != 1 for m, _ in p for _, k in m] + [len(m) > 1 for m, _ in p])):
            for factor, _ in factored(p)[1]:
                factor = factor.atom.args[0] if factor.atom and factor.atom.op in ("base", "divisor") else factor
                if factor.constant is None and self.estimate(factor)[1] & ZERO:
                    self.learn(factor, NONZERO)

    def _narrow(self, m: Monomial, span: Interval, signs: int) -> None:
        old = self._bounds.get(m, (WHOLE, ANY))
        common = span.meet(old[0])
        span, signs = self._bounds[m] = common or span, signs & old[1]
        self.contradictory |= not (common and signs)
        if len(m) == 1 and m[0][1] > 0 and m[0][1] != 1:
            atom, k = m[0]
            roots = span.at_least(fmpq(0)) ** (1 / as_fmpq(k))
            if k.denominator != 1 or within(self.monomial(((atom, 1),))[1], AT_LEAST):
                self._narrow(((atom, 1),), roots, AT_LEAST if signs & ZERO else POSITIVE)
            elif k % 2 == 0:
                self._narrow(((atom, 1),), Interval((-roots).low, roots.high), ANY)

    def sign(self, p: Poly) -> int:
        if p not in self._signs:
            signs = self._combined(p)
            if signs not in STRICT and len(p) > 1 and any([len(m) > 1 or m[0][1] != 1 for m, _ in p if m]):
                c, factors = factored(p)
                parts = (_raised(self._of_factor(factor), k) for factor, k in factors)
                signs &= reduce(product_signs, parts, sign_of(c)) if c else ZERO
            self._signs[p] = signs if signs in STRICT else signs & self._by_exponents(p)
        return self._signs[p]

    def _by_exponents(self, p: Poly) -> int:
        """exp(a) - exp(b) has the sign of a - b."""
        if len(p) != 2 or sum(p.terms.values(), fmpq(0)) or any([atom.op != "exp" for atom in p.atoms]):
            return ANY
        return self.sign(Poly.sum([atom.args[0] * (as_fmpq(k) * c) for m, c in p for atom, k in m]))

    def _of_factor(self, factor: Poly) -> int:
        atom = factor.atom
        return self._combined(factor) & (self._combined(atom.args[0]) if atom and atom.op == "divisor" else ANY)

    def _combined(self, p: Poly) -> int:
        signs = self.estimate(p)[1]
        own = [fact for m in p.terms if len(m) == 1 and m[0][1] == 1 for fact in defining(m[0][0])]
        for fact, known in [*self._facts.items(), *own]:
            if signs in STRICT:
                break
            ratios = [p.terms[m] / c for m, c in fact if m and m in p.terms]
            if ratios and known != NONZERO and len(fact) - (() in fact.terms) + len(p) - (() in p.terms) > 2:
                for scale in {(ratio.p, ratio.q): ratio for ratio in ratios}.values():
                    rest = self.estimate(p - fact * scale)[1]
                    signs &= sum_signs(known if scale > 0 else opposite(known), rest)
        return signs

    def estimate(self, p: Poly) -> Estimate:
        """From the terms of `p`, and from the facts that differ from it by a constant."""
        if (value := p.constant) is not None:
            return Interval.of(value), sign_of(value)
        if p not in self._estimates:
            budget.spend(25 + 12 * len(p))
            s, direction, c = p.direction
            span, signs = Interval.of(c), sign_of(c)
            for m, d in direction:
                part, its = self.monomial(m)
                span = span + _scaled(part, d)
                signs = sum_signs(signs, its if d > 0 else opposite(its))
            for shift, known in self._parallel.get(direction, {}).values():
                span = span.meet(of_signs(known) + (c - shift)) or span
                signs &= sum_signs(known, sign_of(c - shift))
            signs &= signs_in(span)
            self._estimates[p] = _scaled(span, s), signs if s > 0 else opposite(signs)
        return self._estimates[p]

    def monomial(self, m: Monomial) -> Estimate:
        if m not in self._monomials:
            budget.spend(8 + 8 * len(m))
            single = len(m) == 1 and m[0][1] == 1
            span, signs = self._atom(m[0][0]) if single else (Interval.of(1), POSITIVE)
            for atom, k in () if single else m:
                part, its = self.monomial(((atom, 1),))
                span, signs = span * part ** as_fmpq(k), product_signs(signs, _raised(its, k))
            if m in self._bounds:
                span, signs = span.meet(self._bounds[m][0]) or span, signs & self._bounds[m][1]
            span = span.meet(of_signs(signs)) or WHOLE  # If the facts cannot all hold, any answer is right.
            if single and self._whole(m[0][0]):
                span = span.integers() or WHOLE
                if signs in (POSITIVE, NEGATIVE):
                    span = span.meet(of_signs(signs) + (1 if signs == POSITIVE else -1)) or WHOLE
            self._monomials[m] = span, signs & signs_in(span)
        return self._monomials[m]

    def _atom(self, atom: Atom) -> Estimate:
        op = atom.op
        if op in ("var", "sum", "opaque", "ind"):
            return (Interval(fmpq(0), ONE) if op == "ind" else WHOLE), atom.signs
        args = [self.estimate(arg) for arg in atom.args]
        span, first = enclose(op, [arg[0] for arg in args]), args[0][1] if args else ANY
        if op in ("base", "divisor"):
            return args[0][0], first & (AT_LEAST if op == "base" else NONZERO)
        if op == "ln":
            return span, self.estimate(atom.args[0] - 1)[1]
        if op in ("exp", "gamma") or (op == "abs" and not first & ZERO):
            return span, POSITIVE
        if op in ("max", "ceil") and any([arg[1] == POSITIVE for arg in args]):
            return span, POSITIVE
        if op in ("min", "floor") and any([arg[1] == NEGATIVE for arg in args]):
            return span, NEGATIVE
        same = op in ("max", "min") and first in STRICT and all([arg[1] == first for arg in args])
        return span, first if same else ANY

    def integer(self, p: Poly) -> bool:
        """Whether each term of `p` is certainly an integer."""
        return all([self._whole_term(m, c) for m, c in p])

    def _whole_term(self, m: Monomial, c: fmpq) -> bool:
        """A factor exp(j*ln(b)) is the power b^j. A number b may be taken from the denominator of c."""
        if any([a.op != "exp" and (k.denominator != 1 or k < 0 or not self._whole(a)) for a, k in m]):
            return False
        for base, j in exponentials(m).items():
            if base is None:
                return False
            while (b := base.constant) is not None and b.q == 1 and b > ONE and c.q % b.p == 0:
                c, j = c * b, j - 1
            if not (self.integer(base) and self.integer(j) and within(self.estimate(j)[1], AT_LEAST)):
                return False
        return bool(c.q == 1)

    def _whole(self, atom: Atom) -> bool:
        if atom.op in ("abs", "max", "min", "gamma"):
            if atom not in self._wholes:  # Nested maxima share their parts.
                budget.spend(5 * len(atom.args))
                self._wholes[atom] = all(map(self.integer, atom.args))
            return self._wholes[atom]
        if atom.op == "opaque":
            return is_size(atom.expr)
        return atom.op in ("floor", "ceil", "ind") or (atom.op == "var" and atom.expr.value in self.integers)

    def positive(self, p: Poly) -> bool:
        return within(self.sign(p), POSITIVE)

    def at_least_zero(self, p: Poly) -> bool:
        return within(self.sign(p), AT_LEAST)

    def at_most_zero(self, p: Poly) -> bool:
        return within(self.sign(p), AT_MOST)


def defining(atom: Atom) -> list[tuple[Poly, int]]:
    """The inequalities, as polynomials with their signs, that tie a rounding or an extreme to its arguments."""
    if atom.op not in ("floor", "ceil", "max", "min", "abs"):
        return []
    x, args = Poly({((atom, 1),): ONE}), atom.args
    gaps = [
        a - x if atom.op in ("floor", "min") else x - a for a in ((args[0], -args[0]) if atom.op == "abs" else args)
    ]
    return [(gap, AT_LEAST) for gap in gaps] + [(-gaps[0] + 1, POSITIVE)] * (atom.op in ("floor", "ceil"))


@lru_cache(maxsize=4096)
def _solved(direction: Poly, c: fmpq) -> tuple[Poly, list[tuple[Monomial, fmpq, Poly]]]:
    """D + c; and each monomial of D, with its coefficient and with the value that makes D + c vanish."""
    p = Poly(direction.terms | {(): c}) if c else direction
    few = direction if len(direction) <= MAX_SOLVED else ()
    return p, [(m, d, Poly({n: -b / d for n, b in p if n != m})) for m, d in few]


def _scaled(span: Interval, c: fmpq) -> Interval:
    return span if span is WHOLE or c == 1 else -span if c == -1 else span * c


def _raised(signs: int, k: Exponent) -> int:
    """The signs of a power that is defined."""
    if k.denominator != 1 or k % 2 == 0:
        signs = signs & ZERO | (POSITIVE if signs & NONZERO else 0)
    return signs & NONZERO if k < 0 else signs
