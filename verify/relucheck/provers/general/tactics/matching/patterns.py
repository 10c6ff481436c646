"""A lemma as a pattern, and the values at which it speaks of a goal."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import islice
from typing import NamedTuple

from relucheck.kernel import Refusal
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.steps import assumptions, stated
from relucheck.language import Expr
from relucheck.language.arithmetic import TooLarge
from relucheck.language.domains import total
from relucheck.language.expr import BINDERS, FORMULAS, conjuncts, node, num, opened, rebuild, var, walk
from relucheck.language.networks.terms import OWN, PREFIX, name_of
from relucheck.language.values import Array
from relucheck.provers.general.goals import Goal
from relucheck.provers.general.patterns import is_opaque
from relucheck.provers.general.rows import is_plain
from relucheck.provers.general.tactics.matching.terms import Matcher, Values, bound, filled, unknowns_in
from relucheck.provers.scalar.placing import abstracted, unpacked

WIDTH, MAX_TERMS, MAX_WAYS = 10, 16, 6
_COMPARISONS = {"le", "lt", "eq"}
_CODES = ("vector", "matrix")
_RING = ("add", "mul", "neg", "div", "pow", "var", "num", "e", "pi", "infinity")


class Match(NamedTuple):
    values: Values
    score: int = 0
    """The size of the terms that were matched. Those of the goal count double."""
    missed: int = 0
    """How many terms of the conclusion were not."""
    used: frozenset[Expr] = frozenset()
    """What they were matched with. A term that is taken again counts as missed, and adds little."""


def kind_of(term: Expr) -> str:
    """Terms of different kinds do not match."""
    return "call" if term.op == "entry" else term.op


def _size(term: Expr) -> int:
    return sum(1 for _ in walk(term))


def _outermost(formula: Expr) -> Iterator[Expr]:
    """The largest terms that are not sums, products or powers of others."""
    if formula.op in _RING or (formula.op in FORMULAS and formula.op not in BINDERS):
        symbolic = formula.op == "pow" and formula.args[1].op != "num"
        yield from [formula] if symbolic else (term for arg in formula.args for term in _outermost(arg))
    elif not is_opaque(formula) and formula.op not in BINDERS and any(map(is_opaque, walk(formula))):
        yield from (term for arg in formula.args for term in _outermost(arg))
    else:
        yield formula


class Pattern:
    """Each variable x of the lemma is the unknown `?x`. A vector or a matrix is a function of its positions, unless
    a network takes it whole."""

    def __init__(self, text: str) -> None:
        self.lemma = lemma = stated(text)
        parts = walk(*lemma.hypotheses, lemma.conclusion)
        whole = {arg.value for part in parts if name_of(part) for arg in part.args if arg.op == "var"}
        coded = {x for x, kind in lemma.variables.items() if kind in _CODES} - whole
        self.arrays = {x: a for x, a in lemma.scope.items() if isinstance(a, Array) and x in coded}
        self.sizes = {f"?{name}": [*map(self._unknown, array.sizes)] for name, array in self.arrays.items()}
        self.links = conjuncts(*(self._unknown(total(link.formula)) for link in lemma.links))
        hypotheses = conjuncts(*(plain(self._unknown(h)) for h in assumptions(lemma)[1]))
        self.hypotheses = sorted(filter(unknowns_in, hypotheses), key=_size, reverse=True)
        self.unknowns = frozenset[str]().union(*map(unknowns_in, (*self.links, *hypotheses)))
        terms = dict.fromkeys(term for link in self.links for term in _outermost(link) if unknowns_in(term))
        self.terms = sorted(terms, key=_size, reverse=True)
        self.kinds = set(map(kind_of, terms))
        self.is_specific = len(terms) > 1 and all(map(is_plain, self.links))
        """Whether it is worth trying unasked. A single term matches too easily."""

    def _unknown(self, formula: Expr) -> Expr:
        done: dict[Expr, Expr] = {}
        for part in walk(formula):
            args = tuple(done[arg] for arg in part.args)
            if part.op in ("var", "call") and not part.value.startswith((PREFIX, OWN)):
                done[part] = node("call" if part.value in self.arrays else part.op, args, f"?{part.value}")
            elif part.op == "entry" and args[0].op == "call" and args[0].value[1:] in self.arrays:
                done[part] = node("call", (*args[0].args, args[1]), args[0].value)
            else:
                done[part] = rebuild(part, args) if args else part
        return done[formula]

    def opening(self, values: Values) -> Values:
        """Values for the lemma's variables, as values for the unknowns."""
        found = {f"?{name}": value for name, value in values.items()}
        for name in self.sizes.keys() & found.keys():
            body, holes = found[name], [var(f"#hole {k}") for k in range(len(self.sizes[name]))]
            for hole in holes:
                body = opened(body, hole) if body.op == "pack" else node("entry", (body, hole))
            found[name] = abstracted(body, holes)
        return found

    def closing(self, values: Values) -> dict[str, Expr]:
        """The other way round."""
        found = {name[1:]: value for name, value in values.items()}
        for name in sorted(self.sizes.keys() & values.keys()):
            code, *spans = values[name].args
            for span, size in reversed(list(zip(spans, self.sizes[name], strict=True))):
                code = node("pack", (code, node("range", (span.args[0], num(0), filled(size, values) - 1))))
            found[name[1:]] = unpacked(code)
        return found


pattern_of = lru_cache(maxsize=512)(Pattern)


class Search:
    """A beam search: each part of the pattern is matched against each of some terms, or passed over."""

    def __init__(self, goal: Goal, pattern: Pattern, given: Values) -> None:
        self.goal, self.pattern, self.matcher = goal, pattern, Matcher(goal.context)
        self.own, self.found = set(goal.terms), [Match(pattern.opening(given))]

    def _extend(self, further: Callable[[Match], Iterable[Match]]) -> None:
        found: dict[frozenset[tuple[str, Expr]], Match] = {}
        for match in (match for old in self.found for match in further(old)):
            key = frozenset(match.values.items())
            found[key] = max(found.get(key, match), match, key=lambda one: one.score)
        self.found = sorted(found.values(), key=lambda match: -match.score)[:WIDTH]

    def _ways(self, part: Expr, term: Expr, values: Values) -> list[Values]:
        with suppress(Refusal, TooLarge):
            return list(islice(self.matcher.match(part, term, values), MAX_WAYS))
        return []

    def _by_term(self, part: Expr, terms: Sequence[Expr], old: Match) -> Iterator[Match]:
        yield old._replace(missed=old.missed + 1)
        for term in terms:
            again = term in old.used
            score = old.score + (1 if again else _size(part) * (1 + (term in self.own)))
            ways = self._ways(part, term, old.values)
            yield from (Match(values, score, old.missed + again, old.used | {term}) for values in ways)

    def _by_part(self, part: Expr, others: Sequence[Expr], old: Match) -> Iterator[Match]:
        """For what the terms leave unknown."""
        yield old
        for other in () if unknowns_in(part) <= old.values.keys() else others:
            ways = self._ways(part, other, old.values)
            yield from (old._replace(values=values, score=old.score + _size(part)) for values in ways)

    def by_terms(self, terms: Sequence[Expr]) -> None:
        for part in self.pattern.terms:
            alike = sorted((t for t in terms if kind_of(t) == kind_of(part)), key=lambda term: term not in self.own)
            self._extend(partial(self._by_term, part, alike[:MAX_TERMS]))

    def by_hypotheses(self) -> None:
        for part in self.pattern.hypotheses:
            alike = [h for h in self.goal.context.hypotheses if h.op == part.op or {h.op, part.op} == {"le", "lt"}]
            self._extend(partial(self._by_part, part, alike[:MAX_TERMS]))

    def by_sides(self) -> None:
        """A whole side of a comparison, for the unknowns that stand outside all of the terms."""
        wanted = self.goal.formula
        for link in (link for link in self.pattern.links if {link.op, wanted.op} <= _COMPARISONS):
            for k, side in enumerate(link.args):
                others = wanted.args if "eq" in (link.op, wanted.op) else [wanted.args[k]]
                self._extend(partial(self._by_part, side, others))

    def by_solving(self) -> None:
        """A hypothesis that still has unknowns holds if its sides match each other."""
        for hypothesis in self.pattern.hypotheses:
            body = (
                opened(hypothesis, *bound(len(hypothesis.args) - 1)).args[0] if hypothesis.op == "all" else hypothesis
            )
            for part in (part for part in conjuncts(body) if part.op in ("le", "eq") and num(0) not in part.args):
                self._extend(partial(self._solved, part))

    def _solved(self, comparison: Expr, old: Match) -> Iterator[Match]:
        known, other = sorted((filled(side, old.values) for side in comparison.args), key=lambda x: len(unknowns_in(x)))
        yield from [old] if unknowns_in(known) else self._by_part(other, [known], old)

    def complete(self) -> list[Match]:
        """Those that give each unknown a value, and match something."""
        return [match for match in self.found if match.score and self.pattern.unknowns <= match.values.keys()]
