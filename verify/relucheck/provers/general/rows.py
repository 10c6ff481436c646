"""Formulas as clauses of inequalities between polynomials, and which of these bear on a goal."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from flint import arb, fmpq

from relucheck.base import budget
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import LITERALS, SIGNS, Context
from relucheck.kernel.rules.scalar.knowledge import defining
from relucheck.kernel.rules.scalar.polynomials import Atom, Monomial, Poly
from relucheck.kernel.rules.scalar.signs import NEGATIVE, POSITIVE
from relucheck.language import Expr
from relucheck.language.arithmetic import ONE
from relucheck.provers.general.goals import is_general
from relucheck.provers.scalar.sample_values import rational
from relucheck.provers.scalar.solving import deep_atoms

MAX_CLAUSES = 32


class Literal(NamedTuple):
    """The polynomial is at least 0, or above 0."""

    poly: Poly
    strict: bool = False


Clause = tuple[Literal, ...]
Need = tuple[Monomial, bool]
"""A monomial, and whether its coefficient is positive."""


class Row(NamedTuple):
    """One of the literals holds."""

    literals: Clause
    origin: Expr | None
    """The formula that says so. Without one, the row follows from the meaning of an atom."""
    equation: bool = False
    """Whether its only polynomial is even 0."""
    factors: tuple["Row", "Row"] | None = None
    """If it is a product: some literals of the first row are multiplied by the only one of the second."""

    def needs(self) -> list[Need]:
        return [(m, c > 0) for p, _ in self.literals for m, c in p if m]


def is_plain(formula: Expr) -> bool:
    """Whether it is made of comparisons."""
    return formula.op not in LITERALS and (formula.op not in ("and", "or") or all(map(is_plain, formula.args)))


def _single(atom: Atom) -> Poly:
    return Poly({((atom, 1),): ONE})


def _clauses(context: Context, formula: Expr) -> list[Clause]:
    """Clauses that follow from a formula made of comparisons."""
    if formula.op in ("and", "true"):
        return [clause for part in formula.args for clause in _clauses(context, part)]
    if formula.op not in SIGNS:
        found: list[Clause] = [()]
        for part in formula.args:
            found = [a + b for a, b in product(found, _clauses(context, part))][:MAX_CLAUSES]
        return found
    gap = context.gap(formula)
    if gap.constant is not None:
        return [] if context.truth(formula) else [()]

    def above(p: Poly) -> Literal:
        whole = all(len(m) < 2 and (not m or m[0][1] == 1) for m, _ in p) and context.integer(p)
        return Literal(p - 1) if whole else Literal(p, True)

    if formula.op in ("lt", "ne"):
        return [(above(gap), above(-gap))] if formula.op == "ne" else [(above(gap),)]
    return [(Literal(p),) for p in ([gap, -gap] if formula.op == "eq" else [gap])]


def rows_of(context: Context, formula: Expr) -> list[Row]:
    if formula.op == "and":
        return [row._replace(origin=formula) for part in formula.args for row in rows_of(context, part)]
    return [Row(clause, formula, formula.op == "eq") for clause in _clauses(context, formula)]


def _meaning(context: Context, atom: Atom) -> Iterator[Row]:
    """What ties an atom to its arguments, and the numbers that bound it."""
    x, gaps = _single(atom), defining(atom)
    yield from (Row((Literal(gap, signs == POSITIVE),), None) for gap, signs in gaps)
    if atom.op in ("max", "min", "abs"):
        yield Row(tuple(Literal(-gap) for gap, _ in gaps), None)
    elif atom.op == "ind" and is_plain(condition := plain(atom.expr.args[0])):
        for truth, value in ((False, x - 1), (True, -x)):
            yield from (Row((*clause, Literal(value)), None) for clause in _clauses(context, plain(condition, truth)))
    if atom.op not in ("var", "base", "divisor", "opaque", "sum", "abs", "max", "min"):
        for end, side in zip(context.monomial(((atom, 1),))[0], (1, -1), strict=True):
            least = rational(arb(end) * side)
            if least and abs(least) < 2**20 and (bound := fmpq((least * 4096).floor(), 4096)):
                yield Row((Literal(x * side - bound),), None)


def with_meanings(context: Context, rows: Iterable[Row]) -> list[Row]:
    """The rows, each once, and those for all the atoms in them."""
    found, seen = dict[Clause, Row](), set[Atom]()
    for row in (pending := list(rows)):
        if found.setdefault(row.literals, row) is row:
            budget.spend(10)
            for atom in [atom for p, _ in row.literals for atom in p.atoms if atom not in seen]:
                seen.add(atom)
                pending += _meaning(context, atom)
    return list(found.values())


def pruned(context: Context, rows: Sequence[Row], free: Callable[[Monomial], bool] = bool) -> list[Row]:
    """Without the rows that can be met by moving a `free` monomial in a direction in which nothing else bounds it."""
    needs = [[need for need in row.needs() if free(need[0])] for row in rows]
    places: dict[Need, set[int]] = defaultdict(set)
    for k, own in enumerate(needs):
        for need in own:
            places[need].add(k)
    budget.spend(20 + 3 * sum(map(len, needs)))

    def blocked(k: int, m: Monomial, up: bool) -> bool:
        twin = rows[k].equation and (Literal(-rows[k].literals[0].poly),)
        others = places.get((m, not up), ())
        if len(others) > 1 or any(j != k and rows[j].literals != twin for j in others):
            return True
        return not context.monomial(m)[1] & (POSITIVE if up else NEGATIVE)

    kept, pending = set(range(len(rows))), set(range(len(rows)))
    while pending:
        if (k := pending.pop()) in kept and not all(blocked(k, *need) for need in needs[k]):
            kept.remove(k)
            for m, up in needs[k]:
                places[m, up].discard(k)
                if len(places[m, up]) < 2:
                    pending |= places.get((m, not up), set())
    return [rows[k] for k in sorted(kept)]


def relevant(context: Context, rows: Sequence[Row], seeds: Sequence[Row]) -> list[Row]:
    """The rows that could matter to any reasoning about the seeds, the nearest first."""
    polys = [p for row in rows for p, _ in row.literals]
    inner = {a for atom in deep_atoms(*polys) if not defining(atom) for p in atom.args for a in p.atoms}
    tied = inner | {a for p in polys for m, _ in p for a, k in m if len(m) > 1 or k != 1}
    rows = pruned(context, rows, lambda m: m[0][0] not in tied and m[0][0].op in ("opaque", "sum") and not _curved(m))
    atoms = {
        row: {a for a in deep_atoms(*(p for p, _ in row.literals)) if a.variables or is_general(a.expr)}
        for row in (*rows, *seeds)
    }
    reached, found = set[Atom]().union(*(atoms[row] for row in seeds)), list[Row]()
    while near := [row for row in rows if row not in found and atoms[row] & reached]:
        found += near
        reached = reached.union(*(atoms[row] for row in near))
    return found


def _curved(m: Monomial) -> bool:
    return m[0][0].expr.op in ("div", "pow", "sqrt", "ln", "lg")


def _calls(p: Poly) -> list[Monomial]:
    return [m for m, _ in p.ordered if any(atom.expr.op == "call" for atom, _ in m)]


def remainders(context: Context, gap: Poly, rows: Sequence[Row], steps: int = 4) -> Iterator[Poly]:
    """What is left of a gap once multiples of the rows have taken its calls out."""
    if not (calls := _calls(gap)):
        yield gap
        return
    whole, rests = calls[0], []
    budget.spend(5 * len(rows))
    for p in (row.literals[0].poly for row in rows if steps and len(row.literals) == 1):
        for m in (m for m in p.terms if m and set(m) <= set(whole) and _calls(Poly({m: ONE}))):
            factor = Poly({tuple(pair for pair in whole if pair not in m): gap.terms[whole] / p.terms[m]})
            rests += [gap - factor * p] if not _calls(factor) and context.at_least_zero(factor) else []
    for rest in sorted(rests, key=lambda rest: (len(_calls(rest)), len(rest)))[: steps + 1]:
        yield from remainders(context, rest, rows, steps - 1) if len(_calls(rest)) <= steps else ()
