"""The products of rows that bear on a goal: each cancels a term that the goal, or an earlier row, brought in."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from flint import fmpq

from relucheck.base import budget
from relucheck.kernel.rules.scalar.context import Context
from relucheck.kernel.rules.scalar.polynomials import Atom, Monomial, Poly
from relucheck.kernel.rules.scalar.signs import NEGATIVE, POSITIVE
from relucheck.language.arithmetic import ONE
from relucheck.provers.general.rows import Literal, Need, Row

MAX_PRODUCT = 20
"""The terms of a product of two rows."""
LEVELS = 7


@lru_cache(maxsize=50_000)
def _merged(m: Monomial, n: Monomial) -> Poly:
    return Poly.product(m + n) if m and n else Poly({m or n: ONE})


def _times(p: Poly, q: Poly) -> Poly:
    terms: dict[Monomial, fmpq] = defaultdict(fmpq)
    budget.spend(5 + 4 * len(p) * len(q))
    for m, c in p:
        for n, d in q:
            for joint, e in _merged(m, n):
                terms[joint] += c * d * e
    return Poly({m: c for m, c in terms.items() if c})


class _Offer(NamedTuple):
    """The literals of a row that hold a monomial, times the only one of another row."""

    row: Row
    monomial: Monomial
    other: Row

    @property
    def key(self) -> frozenset[object]:
        return frozenset([self.row.literals, self.other.literals, len(self.row.literals) > 1 and self.monomial])

    def monomials(self) -> set[Monomial]:
        polys, q = [p for p, _ in self.row.literals if self.monomial in p.terms], self.other.literals[0].poly
        budget.spend(2 + len(q) * sum(map(len, polys)))
        return {joint for p in polys for m in p.terms for n in q.terms for joint in _merged(m, n).terms}

    def built(self) -> Row:
        ((q, strict),) = self.other.literals
        literals = (
            Literal(_times(p, q), own and strict) if self.monomial in p.terms else Literal(p, own)
            for p, own in self.row.literals
        )
        return Row(tuple(literals), None, False, (self.row, self.other))


def _fractions(rows: Sequence[Row]) -> Iterator[Row]:
    """A sum times its inverse is 1."""
    pairs = (pair for row in rows for m, _ in row.needs() for pair in m)
    for atom in dict.fromkeys(a for a, k in pairs if k <= -1 and a.op in ("base", "divisor")):
        zero = atom.args[0] * Poly({((atom, -1),): ONE}) - 1
        yield from (Row((Literal(p),), None, True) for p in (zero, -zero) if zero)


class _Products:
    def __init__(self, context: Context, rows: Sequence[Row]) -> None:
        self.context, self.fractions = context, list(_fractions(rows))
        self.monomials = {(), *(m for row in rows for m, _ in row.needs())}
        self.nonzero: list[tuple[Row, Monomial]] = []
        """Monomials that these seeds keep away from 0."""
        self.rows: dict[Need, list[Row]] = defaultdict(list)
        self.holding: dict[Atom, dict[Monomial, None]] = defaultdict(dict)
        for row in (*rows, *self.fractions):
            for m, up in dict.fromkeys(row.needs()):
                self.rows[m, up].append(row)
                for atom, _ in m:
                    self.holding[atom][m] = None

    def _quotient(self, whole: Monomial, part: Monomial) -> Monomial | None:
        """The two must share an atom, and those that are left with a negative power must be positive."""
        powers, surplus = dict(whole), 0
        for atom, k in part:
            j = powers.get(atom, 0)
            surplus += j * k <= 0
            divided = (j * k <= 0 or j * j < k * k) and (j < k or (j - k) % 1)
            if divided and self.context.monomial(((atom, 1),))[1] != POSITIVE:
                return None
            powers[atom] = j - k
        if surplus == len(part) or surplus > 2:
            return None
        return tuple(sorted([pair for pair in powers.items() if pair[1]], key=lambda pair: pair[0].order))

    def _is_sign(self, row: Row) -> bool:
        """Whether it says only what is known of a monomial."""
        (p, strict), *others = row.literals
        return not others and len(p) == 1 and (self.context.positive if strict else self.context.at_least_zero)(p)

    def _holds(self, nonzero: Monomial, q: Monomial) -> bool:
        """Whether q is not 0 where that monomial is not."""
        return all(atom in dict(nonzero) or self.context.monomial(((atom, 1),))[1] == POSITIVE for atom, _ in q)

    def _only_rising(self, row: Row) -> list[Monomial]:
        """The monomial of a strict row that alone can be positive."""
        (p, strict), *others = row.literals
        rising = [m for m, c in p if self.context.monomial(m)[1] & (POSITIVE if c > 0 else NEGATIVE)]
        return rising if strict and not others and len(rising) == 1 else []

    def _scaled(self, rows: Sequence[Row], m: Monomial, q: Monomial, sign: int) -> Iterator[_Offer]:
        """By q or minus q, where that is not negative or the row is an equation."""
        signs = self.context.monomial(q)[1] if rows else 0
        fits = not signs & (NEGATIVE if sign > 0 else POSITIVE)
        if rows := [row for row in rows if (fits and not self._is_sign(row)) or (row.equation and sign > 0)]:
            strict = signs in (POSITIVE, NEGATIVE)
            reason = (
                None if strict else next((s.origin for s, nonzero in self.nonzero if self._holds(nonzero, q)), None)
            )
            factor = Row((Literal(Poly.product(q, fmpq(sign)), strict or bool(reason)),), reason)
            yield from (_Offer(row, m, factor) for row in rows)

    def _cancelling(self, whole: Monomial, up: bool, pairs: bool) -> Iterator[_Offer]:
        parts = dict.fromkeys(m for atom, _ in whole for m in self.holding.get(atom, ()) if m != whole)
        budget.spend(5 + 4 * len(parts))
        for m, q in ((m, q) for m in parts if (q := self._quotient(whole, m))):
            for own in (True, False):
                rows = self.rows.get((m, own), [])
                yield from self._scaled(rows, m, q, 1 if own != up else -1)
                others = list(filter(_is_bound, self.rows.get((q, own != up), ()))) if pairs else []
                for row in filter(_is_bound, rows) if others else ():
                    size = len(row.literals[0].poly)
                    yield from (_Offer(row, m, o) for o in others if size * len(o.literals[0].poly) <= MAX_PRODUCT)

    def _rooted(self, row: Row) -> Iterator[_Offer]:
        """Multiples in which the root of a sum becomes the sum."""
        for m, _ in () if row.factors else row.needs():
            for atom, k in m:
                yield from self._scaled([row], m, ((atom, 1 - k % 1),), 1) if atom.op == "base" and k % 1 else ()

    def _cleared(self, row: Row) -> Iterator[_Offer]:
        """The multiple without a common positive factor and without denominators."""
        if len(row.literals) == 1 and len(p := row.literals[0].poly) > 1:
            least = ((atom, min(dict(m).get(atom, 0) for m, _ in p)) for atom in p.atoms)
            q = [(a, -k) for a, k in least if k and self.context.monomial(((a, 1),))[1] == POSITIVE]
            if q := sorted(q, key=lambda pair: pair[0].order):
                yield from self._scaled([row], p.ordered[0][0], tuple(q), 1)

    def around(self, seeds: Sequence[Row], most: int) -> list[Row]:
        """Level by level. Those with the fewest new monomials are preferred."""
        found, asked, taken = list[Row](), set[Need](), set[object]()
        frontier, reached = list(seeds), set(seeds)
        self.nonzero = [(row, m) for row in seeds if row.literals for m in self._only_rising(row)]
        for level in range(LEVELS):
            needs = list(dict.fromkeys(need for row in frontier for need in row.needs() if need not in asked))
            asked.update(needs)
            offers = [offer for row in frontier for offer in self._rooted(row)]
            offers += [offer for row in seeds if not level for offer in self._cleared(row)]
            for need in needs:
                offers += self._cancelling(*need, level < 4) if len(offers) < 3 * most else ()
            fresh = {key: offer for offer in offers if (key := offer.key) not in taken}
            novelty = {key: len(offer.monomials() - self.monomials) for key, offer in fresh.items()}
            room, order = (most - len(found)) // 2, sorted(fresh, key=novelty.__getitem__)
            chosen = [key for k, key in enumerate(order[: 2 * room]) if k < room or not novelty[key]]
            taken.update(chosen)
            products = [fresh[key].built() for key in chosen]
            given = dict.fromkeys(
                row for m, up in needs for row in self.rows.get((m, not up), ()) if row not in reached
            )
            reached.update(given)
            frontier, found = [*given, *products], found + products
            self.monomials.update(m for row in products for m, _ in row.needs())
            if len(found) >= most - 1:
                break
        return [*self.fractions, *found]


def _is_bound(row: Row) -> bool:
    return len(row.literals) == 1 and len(row.literals[0].poly) > 1 and not row.equation


def products(context: Context, rows: Sequence[Row], seeds: Sequence[Row], most: int) -> list[Row]:
    return _Products(context, rows).around(seeds, most)
