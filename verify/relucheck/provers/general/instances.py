"""The values at which a quantified formula speaks of the terms at hand."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice, product

from relucheck.base import budget
from relucheck.kernel import Refusal
from relucheck.kernel.arithmetic.derivatives import derivative
from relucheck.kernel.rules.scalar.context import Context
from relucheck.kernel.rules.scalar.polynomials import Poly
from relucheck.language import Expr
from relucheck.language.arithmetic import TooLarge
from relucheck.language.binders import kinds
from relucheck.language.expr import (
    BINDERS,
    FORMULAS,
    conjuncts,
    free_indices,
    make,
    num,
    opened,
    substitute,
    var,
    variables,
    walk,
)
from relucheck.provers.general.goals import closed_terms
from relucheck.provers.scalar.solving import roots

Values = dict[Expr, Expr]
MAX_PARTIAL = 12


@lru_cache(maxsize=50_000)
def names_in(expr: Expr) -> frozenset[str]:
    return frozenset([expr.value] if expr.op == "var" else []).union(*map(names_in, expr.args))


@lru_cache(maxsize=50_000)
def _head(term: Expr) -> tuple[object, ...]:
    """Terms that differ in this do not match."""
    if term.op in BINDERS:
        return term.op, len(term.args), frozenset(part.value for part in walk(term) if part.op == "call")
    return term.op, term.value, len(term.args)


def is_opaque(term: Expr) -> bool:
    return term.op in ("call", "entry") or (term.op in BINDERS and term.op not in FORMULAS and term.op != "pack")


class Pattern:
    """A quantifier's formula and guard, with an unknown for each index."""

    def __init__(self, binder: Expr) -> None:
        self.unknowns = [var(f"#?{k}") for k in range(len(binder.args) - 1)]
        self.names, self.kinds = {x.value for x in self.unknowns}, kinds(binder)
        self.body, self.guard = opened(binder, *self.unknowns).args
        parts = closed_terms(self.body, self.guard)
        self.triggers = [part for part in parts if is_opaque(part) and names_in(part) & self.names]
        self.codes = {part.args[0] for part in walk(self.body, self.guard) if part.op == "entry"} & {*self.unknowns}

    def ends(self, x: Expr) -> list[Expr]:
        """What the guard compares an unknown with."""
        sides = (c.args for c in conjuncts(self.guard) if c.op in ("le", "lt", "eq") and x in c.args)
        return [b if a is x else a for a, b in sides]


pattern_of = lru_cache(maxsize=2048)(Pattern)


class Matcher:
    def __init__(self, context: Context, pattern: Pattern) -> None:
        self.context, self.pattern, self.names = context, pattern, pattern.names

    def match(self, pattern: Expr, term: Expr, known: Values, level: int = 0) -> Values | None:
        """Further values of the unknowns, with which the pattern is the term."""
        budget.spend(8)
        if not (unknown := names_in(pattern) & self.names).difference(x.value for x in known):
            return known if self._equal(substitute(pattern, known) if unknown else pattern, term) else None
        if pattern.op == "var":
            return None if any(name.startswith("#bound") for name in names_in(term)) else {**known, pattern: term}
        if pattern.op == "pack" and (vector := code_in(pattern)) and not code_in(term):
            return self.match(vector, term, known, level) if term.op == "pack" else None
        if (pattern.op, pattern.value, len(pattern.args)) == (term.op, term.value, len(term.args)):
            if found := self._part_by_part(pattern, term, known, level):
                return found
        return (
            None
            if is_opaque(pattern) or pattern.op in (*FORMULAS, "pack")
            else self._solved(pattern, term, known, level)
        )

    def _part_by_part(self, pattern: Expr, term: Expr, known: Values, level: int) -> Values | None:
        pairs = list(zip(pattern.args, term.args, strict=True))
        if pattern.op in BINDERS:
            bound = [var(f"#bound {level + k}") for k in range(len(pairs) - 1)]
            if any(len(a.args) != len(b.args) for a, b in pairs[1:]):
                return None
            ends = [pair for a, b in pairs[1:] for pair in zip(a.args[1:], b.args[1:], strict=True)]
            pairs, level = [*ends, (opened(pattern, *bound), opened(term, *bound))], level + len(bound)
        found: Values | None = known
        for a, b in sorted(pairs, key=lambda pair: len(names_in(pair[0]) & self.names)):
            if (found := self.match(a, b, found or known, level)) is None:
                return None
        return found

    def _equal(self, a: Expr, b: Expr) -> bool:
        if a is b or a.op in ("where", "infinity") or b.op in ("where", "infinity"):
            return a is b
        if a.op in FORMULAS or b.op in FORMULAS:
            return a.op == b.op and self.context.canonical(a) is self.context.canonical(b)
        return self.context.poly(a) == self.context.poly(b)

    def _solved(self, pattern: Expr, term: Expr, known: Values, level: int) -> Values | None:
        """The pattern is a multiple of one unknown, or of one term that holds unknowns, plus something known."""
        if term.op in (*FORMULAS, "where", "infinity") or pattern.op == "where":
            return None
        p, target = self.context.poly(substitute(pattern, known)), self.context.poly(term)
        own = [(m, c) for m, c in p if any(atom.variables & self.names for atom, _ in m)]
        varying = {tuple(pair for pair in m if pair[0].variables & self.names) for m, _ in own}
        if len(varying) != 1 or len(part := varying.pop()) != 1 or part[0][1] != 1:
            return None
        atom, slope = part[0][0], Poly({tuple(pair for pair in m if pair not in part): c for m, c in own})
        rest = target - p + Poly(dict(own))
        if len(slope) != 1 or not (atom.op == "var" or is_opaque(atom.expr)):
            return None
        return self.match(atom.expr, (rest * slope**-1).expr, known, level)

    def partial(self, terms: Sequence[Expr]) -> list[Values]:
        """The ways in which one term of the pattern is one of these."""
        found = dict[frozenset[tuple[Expr, Expr]], Values]()
        for trigger in self.pattern.triggers:
            for term in (term for term in terms if term.op == trigger.op and _head(term) == _head(trigger)):
                with suppress(Refusal, TooLarge):
                    if values := self.match(trigger, term, {}):
                        found.setdefault(frozenset(values.items()), values)
        return list(found.values())


def code_in(vector: Expr) -> Expr | None:
    """The x of a `pack` of the entries of x."""
    body = vector.args[0] if vector.op == "pack" else vector
    plain = vector.op == "pack" and body.op == "entry" and body.args[1] is vector.args[1].args[0]
    return body.args[0] if plain and not free_indices(body.args[0]) else None


def _joined(
    unknowns: Sequence[Expr], partial: Sequence[Values], spare: Mapping[Expr, Sequence[Expr]]
) -> Iterator[Values]:
    """Values for all the unknowns: those that one match gives, and for the rest those of others, or the spare ones."""
    single = {x: list(dict.fromkeys(v[x] for v in partial if x in v))[:MAX_PARTIAL] or spare[x] for x in unknowns}
    largest = [v for v in partial if not any(len(w) > len(v) and v.items() <= w.items() for w in partial)]
    for values in largest or [{}]:
        rest = [x for x in unknowns if x not in values]
        yield from (values | dict(zip(rest, chosen, strict=True)) for chosen in product(*(single[x] for x in rest)))


def candidates(
    context: Context, binder: Expr, terms: Sequence[Expr], most: int, wide: bool = False, without: Expr | None = None
) -> list[list[Expr]]:
    """Values for the indices of an `all`, an `any` or a `greatest`. An index that no match gives a value, or if `wide`
    any index, takes the ends of its range and the variables at hand."""
    pattern = pattern_of(binder)
    partial = Matcher(context, pattern).partial([term for term in terms if term is not without])
    partial = [rounded for values in partial for rounded in _whole(context, pattern, values)]
    loose = [x for x in pattern.unknowns if wide or not any(x in values for values in partial)]
    spare = {x: _spare(context, pattern, x, terms) if x in loose else [] for x in pattern.unknowns}
    if wide:
        partial += [{x: value} for x in loose for value in spare[x]]
    found = {
        tuple(v[x] for x in pattern.unknowns): None for v in islice(_joined(pattern.unknowns, partial, spare), 400)
    }
    rank = {x: k for k, x in enumerate(dict.fromkeys(x for values in found for x in values))}
    return [list(values) for values in sorted(found, key=lambda values: max(map(rank.__getitem__, values)))[:most]]


def _whole(context: Context, pattern: Pattern, values: Values) -> list[Values]:
    """An integer index gets the integers next to its value."""
    for x, kind in zip(pattern.unknowns, pattern.kinds, strict=True):
        if kind == "int" and x in values and not context.integer(context.poly(values[x])):
            near = (make(op, values[x]) for op in ("floor", "ceil"))
            return [found for k in near for found in _whole(context, pattern, values | {x: k})]
    return [values]


def _turning_points(context: Context, pattern: Pattern, x: Expr) -> Iterator[Expr]:
    """Where a comparison says the most, as far as its elementary terms go."""
    inner = context.assuming(*(c for c in conjuncts(pattern.guard) if c.op in ("le", "lt")))
    for comparison in (c for c in conjuncts(pattern.body) if c.op in ("le", "lt")):
        own = {m: c for m, c in inner.gap(comparison) if any(x.value in atom.variables for atom, _ in m)}
        hidden = {part: var(f"#fixed {k}") for k, part in enumerate(filter(is_opaque, closed_terms(Poly(own).expr)))}
        if all(x.value not in names_in(part) for part in hidden):
            with suppress(Refusal, TooLarge):
                slope = substitute(derivative(substitute(Poly(own).expr, hidden), x), {b: a for a, b in hidden.items()})
                yield from (
                    root.expr for root in roots(inner, inner.poly(slope), x.value) if not root.variables & pattern.names
                )


def _spare(context: Context, pattern: Pattern, x: Expr, terms: Sequence[Expr]) -> list[Expr]:
    codes = dict.fromkeys(
        part.args[0] for part in walk(*terms) if part.op == "entry" and not free_indices(part.args[0])
    )
    if x in pattern.codes:
        return list(codes)[:4]
    ends = [end for end in pattern.ends(x) if not pattern.names.intersection(variables(end))]
    if any(x.value in names_in(trigger) for trigger in pattern.triggers):
        return ends
    if not (whole := pattern.kinds[pattern.unknowns.index(x)] == "int"):
        ends += [*[sum(ends, num(0)) / 2] * (len(ends) == 2), *_turning_points(context, pattern, x)]
    own = (t for t in terms if t.op == "var" and t not in codes and (not whole or t.value in context.integers))
    return [*ends, *islice(own, 4)]
