"""The values at which a quantified formula speaks of the terms at hand."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import islice, product

from relucheck.base import budget
from relucheck.kernel import Refusal
from relucheck.kernel.rules.scalar.context import Context
from relucheck.kernel.rules.scalar.polynomials import Poly
from relucheck.kernel.rules.scalar.signs import ZERO
from relucheck.language import Expr
from relucheck.language.arithmetic import TooLarge
from relucheck.language.expr import (
    BINDERS,
    FORMULAS,
    free_indices,
    make,
    num,
    opened,
    substitute,
    var,
    walk,
)
from relucheck.provers.general.patterns import Pattern, is_opaque, names_in, pattern_of
from relucheck.provers.general.points import special_points

__all__ = ["candidates", "code_in", "names_in", "pattern_of"]

Values = dict[Expr, Expr]
MAX_PARTIAL, MAX_WAYS = 12, 100


@lru_cache(maxsize=50_000)
def _called(term: Expr) -> frozenset[str]:
    return frozenset([term.value] if term.op == "call" else []).union(*map(_called, term.args))


def _may_match(trigger: Expr, term: Expr) -> bool:
    if (trigger.op, trigger.value, len(trigger.args)) != (term.op, term.value, len(term.args)):
        return False
    return trigger.op not in BINDERS or _called(trigger) <= _called(term)


class Matcher:
    def __init__(self, context: Context, pattern: Pattern) -> None:
        self.context, self.pattern, self.names = context, pattern, pattern.names
        self.matches: dict[object, list[Values]] = {}

    def match(self, pattern: Expr, term: Expr, known: Values, level: int = 0) -> Values | None:
        """Further values of the unknowns, with which the pattern is the term."""
        budget.spend(8)
        if not (unknown := names_in(pattern) & self.names).difference(x.value for x in known):
            return known if self._equal(substitute(pattern, known) if unknown else pattern, term) else None
        if pattern.op == "var":
            return None if any(name.startswith("#bound") for name in names_in(term)) else {**known, pattern: term}
        if pattern.op == "pack" and (vector := code_in(pattern)) and not code_in(term):
            return self.match(vector, term, known, level) if term.op == "pack" else None
        alike = (pattern.op, pattern.value, len(pattern.args)) == (term.op, term.value, len(term.args))
        if alike and (found := self._part_by_part(pattern, term, known, level)):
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
        if not (atom.op == "var" or is_opaque(atom.expr)) or (len(slope) > 1 and self.context.sign(slope) & ZERO):
            return None
        value = (rest * slope**-1).expr if len(slope) == 1 else rest.expr / slope.expr
        return self.match(atom.expr, value, known, level)

    def _extended(self, known: Values, terms: Sequence[Expr]) -> Iterator[Values]:
        """The ways in which one more term of the pattern is one of these."""
        bound = {x.value for x in known}
        for trigger in self.pattern.triggers:
            if (own := names_in(trigger) & self.names) - bound:
                used = {x: value for x, value in known.items() if x.value in own}
                if (key := (trigger, *used.items())) not in self.matches:
                    alike = (term for term in terms if _may_match(trigger, term))
                    self.matches[key] = list(filter(None, (self._tried(trigger, term, used) for term in alike)))
                yield from (known | values for values in self.matches[key][:MAX_PARTIAL])

    def _tried(self, trigger: Expr, term: Expr, known: Values) -> Values | None:
        with suppress(Refusal, TooLarge):
            return self.match(trigger, term, known)
        return None

    def ways(self, terms: Sequence[Expr]) -> list[Values]:
        """Values for as many unknowns as the terms fix. Those that are found in several ways come first."""
        found, ways, level = list[Values](), Counter[frozenset[tuple[Expr, Expr]]](), [Values()]
        while level:
            following = []
            for known in level[:MAX_WAYS]:
                more = list(self._extended(known, terms))
                found += [] if more else [known]
                for values in more:
                    ways[key := frozenset(values.items())] += 1
                    following += [values] * (ways[key] == 1)
            level = following
        rank = {x: k for k, x in enumerate(dict.fromkeys(x for values in found for x in values.values()))}

        def promise(values: Values) -> tuple[int, ...]:
            repeated = len(values) - len({*values.values()})
            return (
                repeated > 0,
                -ways[frozenset(values.items())],
                max(map(rank.__getitem__, values.values()), default=0),
            )

        return sorted(found, key=promise)


def code_in(vector: Expr) -> Expr | None:
    """The x of a `pack` of the entries of x."""
    body = vector.args[0] if vector.op == "pack" else vector
    plain = vector.op == "pack" and body.op == "entry" and body.args[1] is vector.args[1].args[0]
    return body.args[0] if plain and not free_indices(body.args[0]) else None


def candidates(
    context: Context, binder: Expr, terms: Sequence[Expr], most: int, wide: bool = False, without: Expr | None = None
) -> list[list[Expr]]:
    """Values for the indices of an `all`, an `any` or a `greatest`. An index that no match gives a value, or if `wide`
    any index, takes the values of the others, special points of its range, and the variables at hand."""
    pattern = pattern_of(binder)
    ways = Matcher(context, pattern).ways([term for term in terms if term is not without])
    spare, found = dict[Expr, list[Expr]](), dict[tuple[Expr, ...], None]()
    for values in [*ways, *[Values()] * (wide and ways != [{}])]:
        for x in (x for x in pattern.unknowns if x not in values and x not in spare):
            others = (way[y] for way in ways for y in way if pattern.is_like(x, y))
            spare[x] = list(
                dict.fromkeys([*islice(dict.fromkeys(others), 4), *_spare(context, pattern, x, terms, wide)])
            )
        for chosen in islice(product(*([values[x]] if x in values else spare[x] for x in pattern.unknowns)), most):
            found |= dict.fromkeys(product(*map(partial(_whole, context), pattern.kinds, chosen)))
        if len(found) >= most:
            break
    return list(map(list, islice(found, most)))


def _whole(context: Context, kind: str, value: Expr) -> list[Expr]:
    """An integer index gets the integers next to its value."""
    exact = kind != "int" or context.integer(context.poly(value))
    return [value] if exact else [make(op, value) for op in ("floor", "ceil")]


def _spare(context: Context, pattern: Pattern, x: Expr, terms: Sequence[Expr], wide: bool) -> list[Expr]:
    entries = [part.args[0] for part in walk(*terms) if part.op == "entry"]
    matrices = {code.args[0] for code in entries if code.op == "entry"}
    codes = dict.fromkeys(code for code in entries if not free_indices(code))
    if x in pattern.codes:
        return [*special_points(context, pattern, x), *islice((code for code in codes if code not in matrices), 4)]
    ends, whole = pattern.ends(x), pattern.sort(x) == "int"
    own = [t for t in terms if t.op == "var" and t not in codes and whole == (t.value in context.integers)]
    brought = [t for t in own if t.value.startswith("#")][-3:]
    if any(x.value in names_in(trigger) for trigger in pattern.triggers):
        places = (arg for term in terms if term.op == "call" for arg in term.args if arg in own)
        middle = [(ends[0] + ends[1]) / 2] if len(ends) == 2 and not whole and len(pattern.unknowns) > 2 else []
        return [*middle, *brought, *islice(dict.fromkeys(places), 3 * wide), *(ends or [num(0)])]
    return [*brought, *special_points(context, pattern, x), *(ends or [num(0)]), *own[:4]]
