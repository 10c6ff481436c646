"""How one vector is made of others."""

from collections.abc import Iterator, Sequence

from flint import fmpq

from relucheck.base import budget
from relucheck.kernel.rules.scalar.polynomials import Poly
from relucheck.language import Expr
from relucheck.provers.general.tactics.sums.vectors import PLACES, Vector, quotient, varies

Part = tuple[Poly, Vector]
"""A multiple of a vector."""


def _varying(terms: Sequence[Expr]) -> list[Expr]:
    return [term for term in terms if any(varies(term, x) for x in PLACES)]


def _argument(term: Expr) -> Expr:
    """The innermost term of which this is a function."""
    while term.op not in ("entry", "sum") and len(inner := _varying(term.args)) == 1 and inner[0] not in PLACES:
        term = inner[0]
    return term


def _arguments(s: Expr, t: Expr) -> tuple[Expr, Expr]:
    """The innermost terms at which the two are values of one function."""
    while s.op == t.op not in ("entry", "sum") and s.value == t.value and s.args:
        own, other = [x for x in s.args if x not in t.args], [x for x in t.args if x not in s.args]
        if not len(own) == len(other) == 1 or own[0].op in ("num", "var"):
            break
        s, t = own[0], other[0]
    return s, t


def stripped(v: Vector) -> Vector | None:
    """a - b for f(a) - f(b), and a for f(a), where f is applied entry by entry."""
    terms = [Poly({m: abs(c)}).expr for m, c in v.poly.ordered if m]
    if len(terms) == 2 and sum(v.poly.terms.values(), fmpq(0)) == 0:
        a, b = _arguments(*terms)
        inner = v.like(a - b)
    else:
        inner = v.like(_argument(v.entry))
    return inner if inner.poly and _multiple(inner, v) is None else None


def _ratio(whole: Poly, part: Poly, v: Vector) -> Poly | None:
    inverse = v.context.power(part, -1) if len(part) == 1 else None
    return quotient(whole, part) if inverse is None else whole * inverse


def _multiple(v: Vector, u: Vector) -> Poly | None:
    """c such that v is c*u."""
    if not v.parts or v.parts.keys() != u.parts.keys():
        return None
    m = next(iter(v.parts))
    c = _ratio(v.parts[m], u.parts[m], v)
    return c if c is not None and c * u.poly == v.poly else None


def splittings(v: Vector, known: Sequence[Vector]) -> Iterator[tuple[Part, Part]]:
    """Ways to write v as a sum of multiples of two of the known vectors; or failing that, of one and a shorter rest."""
    others = [u for u in known if u.spans == v.spans and u.parts.keys() & v.parts.keys() and _multiple(v, u) is None]
    every, shorter, found = [u for u in known if u.spans == v.spans], [], set[frozenset[Vector]]()
    for u in others:
        ratios = [_ratio(v.parts[m], u.parts[m], v) for m in u.parts if m in v.parts]
        for c in dict.fromkeys(share for ratio in ratios if ratio for share in (ratio, ratio * fmpq(1, 2))):
            budget.spend(50 + 5 * len(every))
            rest = v.like((v.poly - c * u.poly).expr)
            for w in every:
                if frozenset((u, w)) not in found and (d := _multiple(rest, w)):
                    found.add(frozenset((u, w)))
                    yield (c, u), (d, w)
            if 0 < len(rest.parts) <= len(v.parts) - (len(u.parts) < 2):
                shorter.append(((c, u), (Poly.number(1), rest)))
    if not found and len(v.parts) > 1:
        yield from sorted(shorter, key=lambda pair: len(pair[1][1].parts))[:1]
