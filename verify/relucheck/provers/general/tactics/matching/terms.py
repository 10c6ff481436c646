"""Matching a term that has unknowns against one that has none, up to the order and grouping of sums and products.

An unknown is a variable or a called function whose name begins with `?`. An unknown function of bound indices matches
any body. A match is only a guess: the kernel decides what the lemma says at these values.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product

from relucheck.base import budget
from relucheck.kernel import Refusal
from relucheck.kernel.rules.scalar.context import Context
from relucheck.language import Expr
from relucheck.language.binders import kinds
from relucheck.language.expr import BINDERS, FORMULAS, make, node, num, opened, substitute, symbol, var
from relucheck.provers.general.instances import names_in
from relucheck.provers.scalar.placing import abstracted

Values = Mapping[str, Expr]
Pairs = Sequence[tuple[Expr, Expr]]
MAX_SHARINGS = 250
_ONE, _MINUS_ONE, _BOUND = num(1), num(-1), "#bound"


@lru_cache(maxsize=50_000)
def unknowns_in(expr: Expr) -> frozenset[str]:
    own = [expr.value] if expr.op in ("var", "call") and expr.value.startswith("?") else []
    return frozenset(own).union(*map(unknowns_in, expr.args))


def filled(expr: Expr, values: Values) -> Expr:
    known = {name: values[name] for name in unknowns_in(expr) if name in values}
    put = {(symbol if x.op == "function" else var)(name): x for name, x in known.items()}
    try:
        return substitute(expr, put) if put else expr
    except ValueError:  # A matrix is a function of two positions, so it does not fit where a whole row is meant.
        raise Refusal("a function has another number of arguments") from None


def bound(count: int, level: int = 0) -> list[Expr]:
    """Variables for the indices of a binder. No unknown but a function may depend on them."""
    return [var(f"{_BOUND} {level + k}") for k in range(count)]


def _bound_in(expr: Expr) -> set[str]:
    return {name for name in names_in(expr) if name.startswith(_BOUND)}


def _is_flexible(pattern: Expr) -> bool:
    return pattern.op in ("var", "call") and pattern.value.startswith("?")


def _addends(term: Expr) -> list[Expr]:
    if term.op == "neg":
        return [part.args[0] if part.op == "neg" else -part for part in _addends(term.args[0])]
    return [part for arg in term.args for part in _addends(arg)] if term.op == "add" else [term]


def _factors(term: Expr) -> list[Expr]:
    if term.op == "neg":
        return [_MINUS_ONE, *_factors(term.args[0])]
    if term.op == "div":
        return [*_factors(term.args[0]), *(1 / part for part in _factors(term.args[1]))]
    return [part for arg in term.args for part in _factors(arg)] if term.op == "mul" else [term] * (term is not _ONE)


class Matcher:
    def __init__(self, context: Context) -> None:
        self.context = context

    def match(self, pattern: Expr, term: Expr, values: Values, level: int = 0) -> Iterator[Values]:
        """The values, extended in each way in which the pattern becomes the term."""
        budget.spend(12)
        pattern = filled(pattern, values)
        if (pattern.op in FORMULAS) != (term.op in FORMULAS) or (pattern.op == "infinity") != (term.op == "infinity"):
            return
        if not unknowns_in(pattern):
            yield from [values] * self._equal(pattern, term)
        elif _is_flexible(pattern):
            yield from self._flexible(pattern, term, values, level)
        elif pattern.op == "add":
            yield from self._shared("add", _addends(pattern), _addends(term), values, level)
        elif pattern.op in ("mul", "neg") or (pattern.op == "div" and pattern.args[0] is not _ONE):
            yield from self._shared("mul", _factors(pattern), _factors(term), values, level)
        elif pattern.op == "pow" and pattern.args[1].op == "num":
            for root in self._roots(term, pattern.args[1]):
                yield from self.match(pattern.args[0], root, values, level)
        elif pattern.op in ("le", "lt") and term.op in ("le", "lt"):
            yield from self._each(list(zip(pattern.args, term.args, strict=True)), values, level)
        elif (pattern.op, pattern.value, len(pattern.args)) == (term.op, term.value, len(term.args)):
            yield from self._alike(pattern, term, values, level)

    def _equal(self, a: Expr, b: Expr) -> bool:
        if a is b or "infinity" in (a.op, b.op):
            return a is b
        if a.op in FORMULAS:
            return self.context.canonical(a) is self.context.canonical(b)
        return self.context.poly(a) == self.context.poly(b)

    def _each(self, pairs: Pairs, values: Values, level: int) -> Iterator[Values]:
        """Those that leave the least choice come first."""
        if not pairs:
            yield values
            return
        openness = [(len(left := unknowns_in(p) - values.keys()), bool(left) and _is_flexible(p)) for p, _ in pairs]
        k = openness.index(min(openness))
        for found in self.match(*pairs[k], values, level):
            yield from self._each([*pairs[:k], *pairs[k + 1 :]], found, level)

    def _alike(self, pattern: Expr, term: Expr, values: Values, level: int) -> Iterator[Values]:
        pairs = list(zip(pattern.args, term.args, strict=True))
        if pattern.op in BINDERS:
            if kinds(pattern) != kinds(term) or any(len(a.args) != len(b.args) for a, b in pairs[1:]):
                return
            indices, term = bound(len(pairs) - 1, level), self._shifted(term, pattern)
            spans = zip(pattern.args[1:], term.args[1:], strict=True)
            ends = [pair for a, b in spans for pair in zip(a.args[1:], b.args[1:], strict=True)]
            own, other = opened(pattern, *indices), opened(term, *indices)
            bodies = zip(own.args, other.args, strict=True) if own.op == "where" else [(own, other)]
            pairs, level = [*ends, *bodies], level + len(indices)
        yield from self._each(pairs, values, level)
        if pattern.op in ("eq", "ne", "max", "min") and len(pairs) == 2:
            yield from self._each(list(zip(pattern.args, term.args[::-1], strict=True)), values, level)

    def _shifted(self, term: Expr, like: Expr) -> Expr:
        """A sum whose index starts where the pattern's does."""
        if term.op not in ("sum", "prod", "maximum") or unknowns_in(start := like.args[1].args[1]):
            return term
        index, low, high = term.args[1].args
        if not (shift := self.context.poly(low - start)):
            return term
        span = node("range", (index, start, self.context.poly(high - shift.expr).expr))
        return node(term.op, (opened(term, index + shift.expr), span))

    def _flexible(self, pattern: Expr, term: Expr, values: Values, level: int) -> Iterator[Values]:
        if pattern.op == "var":
            yield from [{**values, pattern.value: term}] * (not _bound_in(term))
            return
        holes = [var(f"#hole {k}") for k in range(len(pattern.args))]
        if not any(map(unknowns_in, pattern.args)):
            body = substitute(term, dict(self._places(pattern.args, holes)))
            if not _bound_in(body) and (_bound_in(pattern) or body is not term):
                yield {**values, pattern.value: abstracted(body, holes)}
                return
        if term.op == "entry" and len(holes) == 1 and not _bound_in(term.args[0]):
            plain, args = node("entry", (term.args[0], *holes)), term.args[1:]
        elif term.op == "call" and len(holes) == len(term.args):
            plain, args = node("call", tuple(holes), term.value), term.args
        else:
            return
        pairs = list(zip(pattern.args, args, strict=True))
        yield from self._each(pairs, {**values, pattern.value: abstracted(plain, holes)}, level)

    def _places(self, args: Sequence[Expr], holes: Sequence[Expr]) -> Iterator[tuple[Expr, Expr]]:
        """What to put for what, so that a term is one in the arguments. An argument i + 1 gives i its value."""
        for arg, hole in zip(args, holes, strict=True):
            yield arg, hole
            indices = [part for part in _addends(arg) if part.op == "var" and _bound_in(part)]
            if len(indices) == 1 and indices[0] not in args:
                yield indices[0], self.context.poly(hole - arg + indices[0]).expr

    def _roots(self, term: Expr, exponent: Expr) -> Iterator[Expr]:
        if term.op == "pow" and term.args[1].op == "num" and (ratio := term.args[1] / exponent).op == "num":
            yield from [term.args[0] if ratio is _ONE else term.args[0] ** ratio] * (ratio.value.q == 1)
        elif exponent.value == 2 and term.op == "mul" and len(term.args) == 2 and term.args[0] is term.args[1]:
            yield term.args[0]

    def _shared(self, op: str, own: list[Expr], parts: list[Expr], values: Values, level: int) -> Iterator[Values]:
        """The known parts of the pattern are taken off the term. The others share out what is left of it."""
        for known in (part for part in own if not unknowns_in(part)):
            same = next((k for k, part in enumerate(parts) if self._equal(known, part)), None)
            if same is not None:
                parts = [*parts[:same], *parts[same + 1 :]]
            elif _bound_in(known):
                return
            elif op == "add":
                parts = _addends(self.context.poly(make("add", *parts) - known).expr)
            else:
                parts = _factors(self.context.poly(make("mul", *parts) / known).expr)
        own = [part for part in own if unknowns_in(part)]
        if op == "mul" and len(own) > len(parts):
            parts = [x for p in parts for x in ([p.args[0]] * 2 if p.op == "pow" and p.args[1] is num(2) else [p])]
        if len(own) ** len(parts) > MAX_SHARINGS:
            return
        sharings = product(range(len(own)), repeat=len(parts))
        for sharing in sorted(sharings, key=lambda sharing: -len(set(sharing))):
            shares = [[part for part, k in zip(parts, sharing, strict=True) if k == j] for j in range(len(own))]
            if all(share or _is_flexible(pattern) for pattern, share in zip(own, shares, strict=True)):
                yield from self._each([(a, make(op, *b)) for a, b in zip(own, shares, strict=True)], values, level)
