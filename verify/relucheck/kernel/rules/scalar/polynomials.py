"""Polynomials with rational exponents, in atoms. Nothing here depends on hypotheses.

Whoever builds a monomial knows that it is defined: an atom with a fractional exponent is at least 0, and one with
a negative exponent is not 0. All the laws used here follow from that. The atoms are:

| op | value | known of it |
|---|---|---|
| `var`, `pi`, `ind` | its expression | |
| `exp` | of a monomial; e is exp(1) | |
| `ln`, `gamma` | of a polynomial | the argument is positive |
| the other operations that are defined everywhere | of polynomials | |
| `base` | its argument, under an exponent below 1 | it is at least 0 |
| `divisor` | its argument, under a negative integer exponent | |
| `sum`, `opaque` | its expression, which may lie outside its domain | |
"""

import math
import zlib
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import count
from typing import Any, Union
from weakref import WeakValueDictionary

from flint import fmpq, fmpq_mpoly_ctx

from relucheck.base import budget
from relucheck.kernel.rules.scalar.signs import ANY
from relucheck.language.arithmetic import ONE, ZERO, TooLarge
from relucheck.language.expr import E, Expr, make, num, variables, walk
from relucheck.language.operations import exactly

MAX_TERMS = 20_000
MAX_POWER = 40
"""No sum is raised to a higher power, and no polynomial of a higher degree is factored."""

Exponent = int | Fraction
Monomial = tuple[tuple["Atom", Exponent], ...]
Operand = Union["Poly", int, fmpq]


class Atom:
    """Equal atoms are the same object. Build them with `Poly.of`."""

    def __init__(self, op: str, args: tuple["Poly", ...], expr: Expr | None, signs: int) -> None:
        self.op, self.args, self.signs = op, args, signs
        self.expr: Expr = expr or (args[0].expr if op in ("base", "divisor") else make(op, *(a.expr for a in args)))
        parts = "".join([part.op if part.value is None else str(part.value) for part in walk(expr)]) if expr else ""
        self.key: int = hash((zlib.crc32(ascii(op + parts)[1:-1].encode()), *(a.key for a in args)))
        """A hash that is the same on every machine. It orders atoms, and never identifies them."""
        self.order = self.key, next(_SERIALS)
        """No two atoms tie in this, even if their keys agree. So equal monomials are equal tuples."""
        self.variables: frozenset[str] = frozenset(variables(expr) if expr else ()).union(*(a.variables for a in args))


_SERIALS = count()
_ATOMS: WeakValueDictionary[Any, Atom] = WeakValueDictionary()


class Poly:
    """A sum of monomials with rational coefficients, none of them 0. It is never changed."""

    def __init__(self, terms: dict[Monomial, fmpq]) -> None:
        self.terms = terms

    @classmethod
    def number(cls, value: int | fmpq) -> "Poly":
        return cls({(): fmpq(value)} if value else {})

    @classmethod
    def of(cls, op: str, *args: "Poly", expr: Expr | None = None, power: Exponent = 1, signs: int = ANY) -> "Poly":
        """A power of one atom."""
        found = _ATOMS.get(key := (op, args, expr, signs))
        if found is None:
            found = _ATOMS[key] = Atom(*key)
        return cls.product([(found, power)])

    @classmethod
    def product(cls, powers: Iterable[tuple[Atom, Exponent]], c: fmpq = ONE) -> "Poly":
        """c times the powers. Whole powers of a `base` and even powers of an `abs` are multiplied out."""
        total: dict[Atom, Exponent] = {}
        for atom, k in powers:
            total[atom] = total.get(atom, 0) + k
        kept, expanded = [], []
        for atom, k in sorted(total.items(), key=lambda pair: pair[0].order):
            if atom.op in ("base", "divisor", "abs"):
                whole = k // 2 * 2 if atom.op == "abs" else k // 1
                if whole > 0 or (whole and atom.args[0].constant is not None):
                    expanded.append(atom.args[0] ** whole)
                    k -= whole
            if k:
                kept.append((atom, k.numerator if k.denominator == 1 else k))
        return math.prod(expanded, start=cls({tuple(kept): c}))

    @classmethod
    def sum(cls, parts: Iterable["Poly"]) -> "Poly":
        terms: dict[Monomial, fmpq] = {}
        for part in parts:
            for m, c in part.terms.items():
                terms[m] = terms[m] + c if m in terms else c
        budget.spend(3 + len(terms))
        return cls({m: c for m, c in terms.items() if c})

    def __add__(self, other: Operand) -> "Poly":
        return Poly.sum([self, other if isinstance(other, Poly) else Poly.number(other)])

    def __sub__(self, other: Operand) -> "Poly":
        return self + -other

    def __neg__(self) -> "Poly":
        return self * -1

    def __mul__(self, other: Operand) -> "Poly":
        if not isinstance(other, Poly):
            return Poly({m: c * other for m, c in self.terms.items()} if other else {})
        if len(self) * len(other) > MAX_TERMS:
            raise TooLarge(f"a product has more than {MAX_TERMS:,} terms")
        budget.spend(6 * len(self) * len(other))
        return Poly.sum(
            [Poly.product(m + n, c * d) if m and n else Poly({m or n: c * d}) for m, c in self for n, d in other]
        )

    def __pow__(self, k: int) -> "Poly":
        """A negative power only of a monomial that is not 0."""
        if len(self) == 1:
            ((m, c),) = self
            return Poly.product([(atom, j * k) for atom, j in m], exactly("pow", [c, fmpq(k)]) or ZERO)
        if not 0 <= k <= MAX_POWER:
            raise TooLarge(f"a sum is raised to a power outside 0 to {MAX_POWER}")
        return math.prod([self] * k, start=Poly.number(1))

    def __iter__(self) -> Iterator[tuple[Monomial, fmpq]]:
        return iter(self.terms.items())

    def __len__(self) -> int:
        return len(self.terms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.terms == other.terms

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        return repr(self.expr)

    @cached_property
    def _hash(self) -> int:
        total = sum(self.terms.values(), ZERO)
        return hash((frozenset(self.terms), int(total.p), int(total.q)))

    @cached_property
    def key(self) -> int:
        return hash(tuple([(rank(m), hash(2 * c.p), hash(c.q)) for m, c in self.ordered]))

    @cached_property
    def ordered(self) -> list[tuple[Monomial, fmpq]]:
        """The terms, from the leading one down."""
        if len(self) < 2:
            return list(self)
        return sorted(self, key=lambda term: (bool(term[0]), sum([k for _, k in term[0]]), rank(term[0])), reverse=True)

    @property
    def constant(self) -> fmpq | None:
        """Its value, if it is a rational number."""
        return ZERO if not self.terms else self.terms.get(()) if len(self.terms) == 1 else None

    @property
    def atom(self) -> Atom | None:
        """The atom that it is, if it is one."""
        m, c = self.ordered[0] if len(self) == 1 else ((), ZERO)
        return m[0][0] if c == 1 and len(m) == 1 and m[0][1] == 1 else None

    @cached_property
    def atoms(self) -> list[Atom]:
        return list(dict.fromkeys([atom for m, _ in self.ordered for atom, _ in m]))

    @cached_property
    def variables(self) -> frozenset[str]:
        return frozenset[str]().union(*[atom.variables for atom in self.atoms])

    @cached_property
    def direction(self) -> tuple[fmpq, "Poly", fmpq]:
        """(s, D, c) such that this is s*(D + c), where D has coprime integer coefficients, a positive leading one
        and no constant term. For a polynomial that is not a rational number."""
        terms = [(m, c) for m, c in self.ordered if m]
        s = fmpq(math.gcd(*[int(c.p) for _, c in terms]), math.lcm(*[int(c.q) for _, c in terms]))
        s = s if terms[0][1] > 0 else -s
        return s, Poly({m: c / s for m, c in terms}), self.terms.get((), ZERO) / s

    @cached_property
    def expr(self) -> Expr:
        return make("add", *(_written(m, c) for m, c in self.ordered))


def rank(m: Monomial) -> int:
    return hash(tuple([(atom.key, 2 * k.numerator, k.denominator) for atom, k in m]))  # -1 and -2 hash alike.


def as_fmpq(k: Exponent) -> fmpq:
    return fmpq(k.numerator, k.denominator)


def as_exponent(c: fmpq) -> Exponent:
    return int(c.p) if c.q == 1 else Fraction(int(c.p), int(c.q))


def exponentials(m: Monomial) -> dict[Poly | None, Poly]:
    """The product of the `exp` atoms, as powers: exp(j*ln(b)) is b^j, and the base of the rest is None, for e."""
    exponents: dict[Poly | None, dict[Monomial, fmpq]] = {}
    for atom, k in m:
        if atom.op == "exp":
            (inner,) = atom.args[0].terms
            log = next((a for a, j in inner if a.op == "ln" and j == 1), None)
            rest = tuple([pair for pair in inner if pair[0] is not log])
            exponents.setdefault(log.args[0] if log else None, {})[rest] = as_fmpq(k)
    return {base: Poly(terms) for base, terms in exponents.items()}


def _written(m: Monomial, c: fmpq) -> Expr:
    factors = [atom.expr if k == 1 else atom.expr ** as_fmpq(k) for atom, k in m if atom.op != "exp"]
    for base, j in exponentials(m).items():
        factors.append(base.expr**j.expr if base else E if j.constant == 1 else make("exp", j.expr))
    return make("neg", make("mul", *factors)) if c == -1 else make("mul", *[num(c)] * (c != 1), *factors)


def cleared(p: Poly) -> tuple[list[tuple[Atom, Exponent]], Poly]:
    """Powers of atoms, and a polynomial without negative exponents or a common atom, whose product is `p`."""
    taken: dict[Atom, Exponent] = {}
    while p:
        monomials = [dict(m) for m, _ in p]
        least = [(atom, k) for atom in p.atoms if (k := min([m.get(atom, 0) for m in monomials]))]
        if not least:
            break
        budget.spend(8 * len(p))
        p = Poly.sum([Poly.product([*m, *[(atom, -k) for atom, k in least]], c) for m, c in p])
        taken |= {atom: taken.get(atom, 0) + k for atom, k in least}
    return [(atom, k) for atom, k in taken.items() if k], p


def factored(p: Poly) -> tuple[fmpq, list[tuple[Poly, Exponent]]]:
    """A number, and powers of single atoms and of sums, whose product is `p`."""
    powers, rest = cleared(p)
    factors = [(Poly({((atom, 1),): ONE}), k) for atom, k in powers]
    if rest.constant is not None:
        return rest.constant, factors
    budget.spend(30 + 10 * len(rest))
    c, sums = _irreducible(rest)
    return c, factors + [(Poly.sum([Poly.product(m, d) for m, d in terms]), k) for terms, k in sums]


@lru_cache(maxsize=4096)
def _irreducible(p: Poly) -> tuple[fmpq, list[tuple[list[tuple[Any, fmpq]], int]]]:
    atoms = sorted(p.atoms, key=lambda atom: atom.order)
    monomials: list[Mapping[Atom, Exponent]] = [dict(m) for m, _ in p]
    roots = [math.lcm(*[m.get(atom, 0).denominator for m in monomials]) for atom in atoms]
    rows = [tuple([int(m.get(atom, 0) * q) for atom, q in zip(atoms, roots, strict=True)]) for m in monomials]
    if len(p) > 200 or len(atoms) > 20 or max(map(max, rows)) > MAX_POWER or max(c.height_bits() for _, c in p) > 4000:
        scale = p.direction[0]
        return scale, [([(m, c / scale) for m, c in p], 1)]
    c, factors = (
        fmpq_mpoly_ctx.get(("t", len(atoms)), "lex").from_dict(dict(zip(rows, p.terms.values(), strict=True))).factor()
    )

    def powers(row: Any) -> Any:
        return [(atom, Fraction(int(k), q)) for atom, k, q in zip(atoms, row, roots, strict=True) if k]

    found = [([(powers(row), d) for row, d in factor.terms()], int(k)) for factor, k in factors]
    return c, found
