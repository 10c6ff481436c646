"""What the outputs of all the members of a recursion have in common. It is guessed from samples, and then proved.

A guess is an equation of degree at most 2 between the inputs and the outputs, or a bound on one output. Its
coefficients may depend on the size.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import combinations_with_replacement, product
from typing import NamedTuple

import numpy as np
from flint import fmpq, fmpq_mat

from relucheck.kernel import Refusal
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Context, Sequent
from relucheck.kernel.rules.scalar.polynomials import Poly
from relucheck.language import Expr
from relucheck.language.expr import free_indices, make, num, substitute, var, walk
from relucheck.language.networks import explicit, terms
from relucheck.provers.general.goals import Fact, Goal
from relucheck.provers.general.patterns import names_in
from relucheck.provers.general.tactics.networks import rules
from relucheck.provers.general.tactics.networks.equalities import needed
from relucheck.provers.general.tactics.networks.fitting import fitted
from relucheck.provers.general.tactics.networks.induction import for_all, instance, throughout, unfolding
from relucheck.provers.general.tactics.networks.recursions import Recursion, exists, members, recursions
from relucheck.provers.general.tactics.networks.sampling import Sampler
from relucheck.provers.general.tactics.sequences.induction import STEP
from relucheck.provers.scalar.sketches import Sketch, step
from relucheck.provers.scalar.solving import bounds

MAX_ENTRIES = 7
"""The most inputs and outputs together."""
REGULAR, RANDOM_POINTS, REACH = 3, 48, 4
"""Guesses are made from the third member after the bases on. An input without a bound is tried up to 4 further."""
_SIZE = var("#member")
_USUAL = ((0, 1), (-1, 1), (0, None), (None, 0))
Ends = tuple[fmpq | None, fmpq | None]
Monomial = tuple[int, ...]
"""Its factors, by their places among the inputs and the outputs."""
Combination = list[tuple[Expr, Monomial]]


class Reading(NamedTuple):
    """A member, and the entries of the vector at which it is read."""

    recursion: Recursion
    member: Expr
    entries: tuple[Expr, ...]


def readings(context: Context, formula: Expr) -> list[Reading]:
    """Each after those that its entries hold."""
    known = {member: recursion for recursion, member in members(context, formula)}
    values = (x for x in walk(formula) if terms.name_of(x) == "preactivation" and len(x.args) == 4)
    own = (x.args for x in values if x.args[0] in known and terms.name_of(x.args[2]) == "list" and not free_indices(x))
    return list({(member, x): Reading(known[member], member, x.args) for member, _, x, _ in own}.values())


def _ends(goal: Goal, entries: Sequence[Expr]) -> Ends:
    """An interval that holds these terms. Those that hold outputs are left to be placed by the invariant."""
    context = goal.context
    own = [x for x in entries if not any(members(context, x))]
    stated = [b for x in own for name in names_in(x) for b in bounds(context, name) if b.value.constant is not None]
    lows, highs = ([b.value.terms.get((), fmpq(0)) for b in stated if b.lower is side] for side in (True, False))
    usual = ((low if low is None else fmpq(low), high if high is None else fmpq(high)) for low, high in _USUAL)
    first, second, *rest = usual
    for ends in (first, second, (min(lows) if lows else None, max(highs) if highs else None), *rest):
        inside = make("and", *(part for x in own for part in _between(x, ends)))
        if ends != (None, None) and (context.evident(plain(inside)) or (stated and goal.shows(inside))):
            return ends
    return None, None


def _between(x: Expr, ends: Ends) -> list[Expr]:
    pairs = ((None if ends[0] is None else num(ends[0]), x), (x, None if ends[1] is None else num(ends[1])))
    return [make("le", a, b) for a, b in pairs if a and b]


def _points(box: Sequence[Ends]) -> np.ndarray:
    """Random ones, the corners, and those near a corner at which a sawtooth has its first peak."""
    draw, near = random.Random(0), [fmpq(1, b**k) for b in (2, 3) for k in range(1, 14)]
    shares = [[fmpq(draw.randrange(10_007), 10_007) for _ in box] for _ in range(RANDOM_POINTS)]
    shares += [*map(list, product((fmpq(0), fmpq(1)), repeat=len(box))), *([t] * len(box) for t in near)]
    lows = [low if low is not None else min(high or 0, 0) - REACH for low, high in box]
    highs = [high if high is not None else max(low or 0, 0) + REACH for low, high in box]
    return np.array([[a + t * (b - a) for t, a, b in zip(row, lows, highs, strict=True)] for row in shares]).T


class Guesses:
    """For the members from `low` on, at the variables `x` in a box."""

    def __init__(self, context: Context, reading: Reading, box: Sequence[Ends], low: int) -> None:
        self.member, self.low = reading.recursion.at(reading.member, _SIZE), low
        self.start, self.bounded = max(low, reading.recursion.last_base + REGULAR), all(None not in e for e in box)
        self.context = context.other([*context.integers, _SIZE.value], context.hypotheses)
        samplers, points = [Sampler(context, seed) for seed in range(2)], _points(box)

        def table(size: int) -> np.ndarray:
            member = reading.recursion.at(reading.member, num(size))
            if samplers[0].size(terms.inputs(member)) != len(box):
                raise Refusal("the number of inputs varies")
            return np.hstack(
                [
                    np.vstack([points, one(member, points)])
                    for one in samplers
                    if one is samplers[0] or samplers[0].drawn
                ]
            )

        self.table = cache(table)
        """For a size, a row for each input and each output."""
        self.x = [var(f"#input {k}") for k in range(len(box))]
        self.guard = make("and", *(part for pair in zip(self.x, box, strict=True) for part in _between(*pair)))
        at = self.member, terms.depth(self.member), terms.call("list", *self.x)
        self.names = [*self.x, *(terms.call("preactivation", *at, num(i)) for i in range(len(table(low)) - len(box)))]
        if len(self.names) > MAX_ENTRIES or len(self.table(self.start)) != len(self.names):
            raise Refusal("there are too many outputs")

    def _fitted(self, value: Callable[[int], fmpq]) -> Expr | None:
        return fitted(self.context, _SIZE, self.start, lambda size: Poly.number(value(size)), False)

    def _at(self, term: Expr, size: int) -> fmpq:
        return self.context.poly(substitute(term, {_SIZE: num(size)})).terms.get((), fmpq(0))

    def all(self) -> list[Expr]:
        inputs, outputs = range(len(self.x)), range(len(self.x), len(self.names))
        linear = dict(self._equations([(), *((k,) for k in (*inputs, *outputs))]))
        free = [k for k in (*inputs, *outputs) if (k,) not in linear]
        singles = [[(k,) for k in free if k in own] for own in (inputs, outputs)]
        quadratic = dict(self._equations([(), *singles[0], *combinations_with_replacement(free, 2), *singles[1]]))
        measured: list[Combination] = [[(num(1), (k,))] for k in outputs if k in free]
        measured += [
            [term for term in own if term[1] == m or {*term[1]} <= {*inputs}]
            for m, own in quadratic.items()
            if len(m) == 1
        ]
        ranges = (self._bound(own, side) for own in measured for side in (min, max))
        equations = [make("eq", self._term(own[-1:]), -self._term(own[:-1])) for own in linear.values()]
        equations += [make("eq", num(0), self._term(own)) for own in quadratic.values()]
        return list(dict.fromkeys([*equations, *filter(None, ranges)]))

    def _term(self, combination: Combination) -> Expr:
        return explicit.added(*(explicit.product(c, *(self.names[k] for k in m)) for c, m in combination))

    def _values(self, combination: Combination, size: int) -> np.ndarray:
        return np.asarray(sum(self._column(m, size) * self._at(c, size) for c, m in combination))

    def _column(self, monomial: Monomial, size: int) -> np.ndarray:
        return np.asarray(np.prod(self.table(size)[list(monomial)], axis=0) + fmpq(0))

    def _equations(self, monomials: Sequence[Monomial]) -> Iterator[tuple[Monomial, Combination]]:
        """For each monomial that the earlier ones give at every size: a combination that ends with it, and is 0."""

        @cache
        def solved(size: int) -> dict[tuple[int, int], fmpq]:
            reduced, rank = fmpq_mat([list(self._column(m, size)) for m in monomials]).transpose().rref()
            pivots = [next(j for j in range(len(monomials)) if reduced[i, j]) for i in range(rank)]
            others = (k for k in range(len(monomials)) if k not in pivots)
            return {(k, j): -reduced[i, k] for k in others for i, j in enumerate(pivots)}

        def coefficient(k: int, j: int, size: int) -> fmpq:
            return solved(size).get((k, j), fmpq(0))

        for k in dict.fromkeys(k for k, _ in solved(self.start + 1)):
            weights = [*(self._fitted(partial(coefficient, k, j)) for j in range(k)), num(1)]
            own = [(c, m) for c, m in zip(weights, monomials, strict=False) if c and c is not num(0)]
            if all(weights) and not any(any(self._values(own, size)) for size in range(self.low, self.start + 2)):
                yield monomials[k], own

    def _bound(self, combination: Combination, side: Callable[..., fmpq]) -> Expr | None:
        """The extreme value if it has a formula, or else a round number, which may grow by a round factor."""

        @cache
        def extreme(size: int) -> fmpq:
            return fmpq(side(self._values(combination, size)))

        def rounded(ratio: fmpq, sizes: range) -> fmpq:
            overall = side(extreme(n) / ratio**n for n in sizes)
            return fmpq(overall.floor() if side is min else overall.ceil())

        sizes = range(self.low, self.start + 6)
        bound = self._fitted(extreme) if self.bounded else None
        if not bound or any(side(self._at(bound, n), extreme(n)) != self._at(bound, n) for n in sizes):
            ratio = next((r for r in map(fmpq, range(1, 5)) if rounded(r, sizes) == rounded(r, sizes[:-3])), fmpq(1))
            bound = explicit.product(num(rounded(ratio, sizes)), num(ratio) ** _SIZE if ratio > 1 else num(1))
            bound = bound if self.bounded else num(0) if side(rounded(ratio, sizes), 0) == 0 else None
        return bound and make("le", *(bound, self._term(combination))[:: 1 if side is min else -1])


def _lasts(goal: Goal, guesses: Guesses, links: Sequence[Expr], link: Expr) -> bool:
    """Whether one link holds for the next member, if all hold for this one."""
    context, now = goal.context, substitute(make("and", *links), {_SIZE: STEP})
    known = [make("le", num(guesses.start), STEP), make("eq", STEP, STEP), guesses.guard, now]
    known.append(for_all([(x, "real") for x in guesses.x], guesses.guard, now))
    there = context.other([*context.integers, STEP.value], [*context.hypotheses, *known])
    later = Sequent(there, plain(substitute(link, {_SIZE: STEP + 1})))
    return bool(goal.closed(unfolding(later, [substitute(guesses.member, {_SIZE: STEP + 1})]), goal.depth))


def _proved(goal: Goal, guesses: Guesses, apart: int) -> tuple[Fact, Expr] | None:
    """As many of the guesses as hold together by induction: the fact, and what it says at the variables."""
    links = guesses.all()
    while links:
        body = substitute(make("and", *links), {_SIZE: STEP})
        claim = for_all([(x, "real") for x in guesses.x], guesses.guard, body)
        fact = throughout(goal.context, claim, STEP, guesses.low, apart)
        if proof := goal.closed(fact.sketch, goal.depth):
            return Fact(fact.formula, proof), body
        lasting = [link for link in links if _lasts(goal, guesses, links, link)]
        links = lasting if lasting != links else []
    return None


def _apart(goal: Goal, formula: Expr) -> Sketch:
    """A formula without what is said of the sizes and the inputs, so that all goals share the proof of an invariant."""
    context = goal.context
    defined = {h for recursion in recursions(context).values() for h in recursion.formulas}
    names = frozenset[str]().union(names_in(formula), *map(names_in, defined))
    kept = [h for h in context.hypotheses if h in defined or h.op == "all" or (h.args and names_in(h) <= names)]
    kept = [h for h in kept if h in defined or h.op == "all" or not rules.speaks_of_networks(h)]
    return needed(step(Sequent(context, formula), "keep", kept))


def invariants(goal: Goal) -> Iterator[tuple[Fact, list[tuple[Expr, Callable[[Context], Fact]]]]]:
    """For each recursion, a fact about all its members, and its instances at those that the goal reads."""
    context, groups = goal.context, dict[Expr, list[Reading]]()
    for reading in readings(context, goal.formula):
        groups.setdefault(reading.recursion.at(reading.member, num(0)), []).append(reading)
    for member, own in groups.items():
        recursion, levels = own[0].recursion, [reading.recursion.level(reading.member) for reading in own]
        lows = range(recursion.first + 1, recursion.first + REGULAR)
        low = recursion.first + sum(all(context.truth(make("le", num(k), n)) for n in levels) for k in lows)
        with suppress(Refusal, ValueError):
            *_, alone = _apart(goal, exists(member)).leaves()
            box = [_ends(goal, column) for column in zip(*(reading.entries for reading in own), strict=True)]
            guesses = Guesses(alone.context, own[0], box, low)
            apart = max(low, recursion.last_base + len(recursion.bases) - 1)
            if found := _proved(Goal(alone, goal.depth, goal.prove), guesses, apart):
                (every, proof, *_), body = found
                sketch = needed(step(Sequent(context, every), "keep", list(alone.context.hypotheses)))
                sketch.premises[-1] = proof
                yield Fact(every, sketch), [_at(every, body, guesses, reading) for reading in own]


def _at(every: Expr, body: Expr, guesses: Guesses, reading: Reading) -> tuple[Expr, Callable[[Context], Fact]]:
    size = reading.recursion.level(reading.member)
    claim = substitute(for_all([(x, "real") for x in guesses.x], guesses.guard, body), {STEP: size})
    formula = substitute(body, {STEP: size, **dict(zip(guesses.x, reading.entries, strict=True))})

    def fact(context: Context) -> Fact:
        of_size = instance(context, Fact(every, Sequent(context, every)), [size], claim)
        return instance(context, of_size, reading.entries, formula)

    return formula, fact


def with_invariants(goal: Goal) -> Iterator[Sketch | None]:
    """The goal from the instances alone, and then with all that is known, for an induction of its own."""

    def knowing(sequent: Sequent, facts: Sequence[Callable[[Context], Fact]]) -> Sketch | None:
        if not facts:
            context = sequent.context
            spent = {h for recursion in recursions(context).values() for h in recursion.formulas}
            spent |= {h for h in context.predicates if h not in goal.context.hypotheses or rules.is_closed_form(h)}
            return step(sequent, "keep", [h for h in context.hypotheses if h not in spent])
        sketch = Goal(sequent, 0, goal.prove).using([facts[0](sequent.context)])
        return sketch and sketch.then(-1, partial(knowing, facts=facts[1:]))

    if found := [pair for pair in invariants(goal) if pair[0].formula not in goal.context.hypotheses]:
        order = [reading for _, own in found for reading in own]
        instances = [fact for _, fact in sorted(order, key=lambda pair: pair[0].height)]
        for how in (partial(knowing, facts=instances), lambda _: None):
            sketch = goal.using([fact for fact, _ in found])
            yield sketch and sketch.then(-1, how)
