"""The normal form of an expression: a polynomial that has the same value wherever the known facts hold.

A law is used only if its conditions are known. Otherwise the operation stays as an `opaque` atom.
"""

import math
from collections.abc import Sequence
from fractions import Fraction

from flint import fmpq, fmpz

from relucheck.base import budget
from relucheck.kernel.rules.scalar.knowledge import Knowledge
from relucheck.kernel.rules.scalar.polynomials import MAX_POWER, Exponent, Poly, as_exponent, factored
from relucheck.kernel.rules.scalar.signs import ANY, AT_LEAST, NEGATIVE, POSITIVE, ZERO
from relucheck.language.arithmetic import ONE
from relucheck.language.expr import PI, Expr, node
from relucheck.language.networks import terms
from relucheck.language.operations import OPERATIONS, exactly

UNIT, NOTHING = Poly.number(1), Poly.number(0)
MAX_WRITTEN = 12
"""The most arguments of a maximum that are compared, and the most factors of a binomial that are written out."""
_PRIMES = [p for p in range(2, 200) if all(p % q for q in range(2, p))]
_SINES = {0: (0, 1), 2: (1, 1), 3: (1, 2), 4: (1, 3), 6: (2, 1)}
"""sin(k*pi/12) = a*sqrt(b)/2."""


class Laws(Knowledge):
    """Each method returns the normal form of one operation, or None if its arguments may lie outside its domain."""

    def operation(self, op: str, args: Sequence[Poly]) -> Poly | None:
        if op == "add":
            return Poly.sum(args)
        if op == "mul":
            return math.prod(args[1:], start=args[0])
        if op in ("e", "pi"):
            return self.exp(UNIT) if op == "e" else Poly.of("pi", expr=PI)
        if op in ("max", "min"):
            return self.extreme(op, args)
        if op == "binomial":
            return self.binomial(*args)
        x = args[0]
        if op == "div":
            inverse = self.power(args[1], -1)
            return None if inverse is None else x * inverse
        if op == "pow":
            return self.raised(*args)
        if op in ("ln", "lg"):
            return (self.ln(x) * self.ln(Poly.number(2)) ** -(op == "lg")) if self.positive(x) else None
        if op in ("gamma", "factorial"):
            return self.gamma(x + int(op == "factorial")) if self.positive(x + int(op == "factorial")) else None
        if op in ("floor", "ceil"):
            return self.rounded(op, x)
        if op in ("sin", "cos"):
            return self.sine(x + Poly.of("pi", expr=PI) * fmpq(int(op == "cos"), 2))
        if op == "sqrt":
            return self.power(x, Fraction(1, 2))
        if op in ("neg", "exp", "abs"):
            return -x if op == "neg" else self.exp(x) if op == "exp" else self.absolute(x)
        if OPERATIONS[op].domain:
            return None
        value = None if x.constant is None else exactly(op, [x.constant])
        flip = -1 if OPERATIONS[op].odd and x and x.ordered[0][1] < 0 else 1
        return Poly.of(op, x * flip) * flip if value is None else Poly.number(value)

    def opaque(self, like: Expr, args: Sequence[Poly]) -> Poly:
        """The operation of `like`, with its sign if it is a power that is known to be defined."""
        signs = POSITIVE if terms.is_size(like) else ANY
        if like.op == "pow":
            base, k = args[0], args[1].constant
            even = k is not None and k > 0 and k.q == 1 and k.p % 2 == 0
            weak = even or (self.at_least_zero(base) and self.at_least_zero(args[1]))
            signs = POSITIVE if self.positive(base) else AT_LEAST if weak else ANY
        return Poly.of("opaque", *args, expr=node(like.op, tuple(arg.expr for arg in args), like.value), signs=signs)

    def raised(self, base: Poly, exponent: Poly) -> Poly | None:
        if (k := exponent.constant) is not None and (len(base) < 2 or abs(k) <= MAX_POWER):
            return self.power(base, as_exponent(k))
        if self.positive(base):
            return self.exp(exponent * self.ln(base))
        if self.sign(base) == ZERO and self.positive(exponent):
            return NOTHING
        if self.positive(-base) and self.integer(exponent):
            parity = exponent - self.rounded("floor", exponent * fmpq(1, 2)) * 2
            return (parity * -2 + 1) * self.exp(exponent * self.ln(-base))
        return None

    def power(self, base: Poly, k: Exponent) -> Poly | None:
        if len(base) > 1 and not -MAX_POWER <= k <= MAX_POWER:
            return None
        if k.denominator == 1 and k >= 0:
            return base ** int(k) if base or not k else NOTHING
        signs = self.sign(base)
        if (k < 0 and signs & ZERO) or (k.denominator != 1 and signs & NEGATIVE):
            return None
        return self.defined_power(base, k)

    def defined_power(self, base: Poly, k: Exponent) -> Poly:
        """A power that is known to be defined. A fractional power of a product is that of the factors' sizes."""
        c, factors = factored(base)
        if not c:
            return NOTHING
        if k.denominator == 1:
            parts = [Poly.number(c) ** int(k)]
        else:
            parts = [Poly.of("base", Poly.number(p), power=j * k) for p, j in _prime_powers(abs(c))]
        for factor, j in factors:
            atom = factor.atom
            if atom and (atom.op == "base" or j.denominator != 1 or (j * k).denominator == k.denominator == 1):
                parts.append(Poly.product([(atom, j * k)]))
            elif k.denominator != 1:
                parts.append(self._size(atom.args[0] if atom and atom.op == "divisor" else factor, j * k))
            elif self.at_least_zero(factor) or self.at_most_zero(factor):
                parts.append(self._size(factor, j * k) * (1 if self.at_least_zero(factor) or j * k % 2 == 0 else -1))
            else:
                parts.append(Poly.of("divisor", factor, power=j * k))
        return math.prod(parts, start=UNIT)

    def _size(self, factor: Poly, k: Exponent) -> Poly:
        """abs(factor)^k."""
        if not self.at_least_zero(factor):
            factor = -factor if self.at_most_zero(factor) else Poly.of("abs", factor)
        return Poly.product([(factor.atom, k)]) if factor.atom else Poly.of("base", factor, power=k)

    def absolute(self, p: Poly) -> Poly:
        if self.at_least_zero(p) or self.at_most_zero(p):
            return p if self.at_least_zero(p) else -p
        c, factors = factored(p)
        sizes = (self._size(f.atom.args[0] if f.atom and f.atom.op == "divisor" else f, k) for f, k in factors)
        return math.prod(sizes, start=Poly.number(abs(c)))

    def ln(self, p: Poly) -> Poly:
        """The logarithm of a positive polynomial."""
        c, factors = factored(p)
        terms = [Poly.of("ln", Poly.number(prime)) * k for prime, k in _prime_powers(abs(c))]
        for factor, k in factors:
            atom = factor.atom
            if atom and atom.op == "exp":
                part = atom.args[0]
            elif atom and atom.op in ("base", "divisor"):
                part = self.ln(atom.args[0] if atom.op == "base" else self.absolute(atom.args[0]))
            else:
                size = self._size(factor, 1)
                part = Poly.of("ln", size)
            terms.append(part * fmpq(k.numerator, k.denominator))
        return Poly.sum(terms)

    def exp(self, p: Poly) -> Poly:
        result = UNIT
        for m, c in _divided(p):
            if (
                len(m) == 1
                and m[0][1] == 1
                and m[0][0].op == "ln"
                and (abs(c) <= MAX_POWER or len(m[0][0].args[0]) == 1)
            ):
                base, k = m[0][0].args[0], as_exponent(c)
                if base.constant is None:
                    result *= Poly.product([(base.atom, k)]) if base.atom else Poly.of("base", base, power=k)
                else:
                    result *= self.defined_power(base, k)
            else:
                result *= Poly.of("exp", Poly({m: ONE}), power=as_exponent(c))
        return result

    def extreme(self, op: str, args: Sequence[Poly]) -> Poly:
        flat = [a for arg in args for a in (arg.atom.args if arg.atom and arg.atom.op == op else [arg])]
        kept = sorted(dict.fromkeys(flat), key=lambda arg: arg.key)
        beaten = self.at_most_zero if op == "max" else self.at_least_zero
        for arg in list(kept) if len(kept) <= MAX_WRITTEN else ():
            if any(other is not arg and beaten(arg - other) for other in kept):
                kept.remove(arg)
        return kept[0] if len(kept) == 1 else Poly.of(op, *kept)

    def rounded(self, op: str, p: Poly) -> Poly:
        """Integer terms are taken out, and floor(-x) is -ceil(x)."""
        whole = Poly.sum(
            [term for m, c in p if self.integer(term := Poly({m: c}) if m else Poly.number(fmpq(c.floor())))]
        )
        rest = p - whole
        if rest.constant is not None:
            return whole + (exactly(op, [rest.constant]) or 0)
        if rest.ordered[0][1] < 0:
            return whole - self.rounded("ceil" if op == "floor" else "floor", -rest)
        low, high = self.estimate(rest)[0].binary()
        if high - low < 2 and abs(low) < 2**60:  # Then only the rounded middle of the range can be the value.
            k: fmpq = OPERATIONS[op].ball(((low + high) / 2).mid()).fmpq()
            gap = (rest - k) * (1 if op == "floor" else -1)
            if self.at_least_zero(gap) and self.positive(-gap + 1):
                return whole + k
        return whole + Poly.of(op, rest)

    def sine(self, p: Poly) -> Poly:
        """Multiples of pi/2 are taken out, and sin(-x) is -sin(x)."""
        pi = Poly.of("pi", expr=PI)
        turns = p.terms.get(pi.ordered[0][0], fmpq(0))
        quarters = int((2 * turns).floor())
        rest, sign = p - pi * fmpq(quarters, 2), -1 if quarters % 4 > 1 else 1
        twelfths = 12 * turns - 6 * quarters
        if not p - pi * turns and twelfths.q == 1 and int(twelfths.p) in _SINES:
            a, b = _SINES[6 - int(twelfths.p) if quarters % 2 else int(twelfths.p)]
            return self.defined_power(Poly.number(b), Fraction(1, 2)) * fmpq(sign * a, 2)
        flip = -1 if rest.ordered[0][1] < 0 else 1
        return Poly.of("cos", rest * flip) * sign if quarters % 2 else Poly.of("sin", rest * flip) * (sign * flip)

    def gamma(self, p: Poly) -> Poly:
        """Gamma of a positive polynomial. Gamma(x + 1) = x*Gamma(x) moves the constant term into (0, 1]."""
        shift = p.terms.get((), fmpq(0))
        if p.constant is not None and shift.q == 1:
            return Poly.number(exactly("gamma", [shift]) or 0)
        if p.constant == fmpq(1, 2):
            return Poly.of("pi", expr=PI, power=Fraction(1, 2))
        if -MAX_POWER < shift <= 0:
            return self.gamma(p + 1) * self.defined_power(p, -1)
        if 1 < shift < MAX_POWER and self.positive(p - 1):
            return self.gamma(p - 1) * (p - 1)
        return Poly.of("gamma", p)

    def binomial(self, n: Poly, k: Poly) -> Poly | None:
        if not (self.integer(n) and self.integer(k) and self.at_least_zero(n)):
            return None
        if self.positive(-k) or self.positive(k - n):
            return NOTHING
        for j in (k.constant, (n - k).constant):
            if j is not None and j <= MAX_WRITTEN:
                return math.prod([(n - i) * fmpq(1, i + 1) for i in range(int(j.p))], start=UNIT)
        if not (self.at_least_zero(k) and self.at_least_zero(n - k)):
            return None
        return self.gamma(n + 1) * self.defined_power(self.gamma(k + 1) * self.gamma(n - k + 1), -1)


def _prime_powers(c: fmpq) -> list[tuple[fmpq, int]]:
    """Powers of integers above 1 whose product is c > 0. Only small primes are split off."""
    powers = []
    for n, sign in ((c.p, 1), (c.q, -1)):
        for p in _PRIMES:
            k = 0
            while n % p == 0:
                step = 1
                while n % fmpz(p) ** (2 * step) == 0:
                    step *= 2
                n, k = n // fmpz(p) ** step, k + step
                budget.spend(1 + n.bit_length() / 100)
            powers += [(fmpq(p), sign * k)] * (k > 0)
            if n == 1:
                break
        powers += [(fmpq(n), sign)] * (n > 1)
    return powers


def _divided(p: Poly) -> Poly:
    """`p` after polynomial division by its denominators, so that x/(x + 1) and 1 - 1/(x + 1) agree."""
    for _ in range(MAX_POWER):
        for m, c in p.ordered:
            have = dict(m)
            sums = [atom for atom, k in m if k <= -1 and atom.op in ("base", "divisor")]
            fits = [a for a in sums if all([have.get(b, 0) >= k for b, k in a.args[0].ordered[0][0]])]
            if fits:
                lead, d = fits[0].args[0].ordered[0]
                rest = [*m, *[(atom, -k) for atom, k in lead]]
                p += Poly.product([*rest, (fits[0], 1)], c / d) - Poly.product(rest, c / d) * fits[0].args[0]
                break
        else:
            break
    return p
