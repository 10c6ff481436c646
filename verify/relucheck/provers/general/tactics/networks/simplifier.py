"""Taking the terms about networks apart, until only those about arbitrary networks and about members are left.

The conditions of each rule are left as open goals. They hold wherever the term that is rewritten is defined.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache, partial
from weakref import WeakKeyDictionary

from relucheck.base import budget
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar import laws
from relucheck.kernel.rules.scalar.context import MAX_LENGTH, Context, Sequent
from relucheck.kernel.rules.scalar.equations import computed
from relucheck.kernel.rules.scalar.polynomials import Poly
from relucheck.language import Expr
from relucheck.language.binders import fresh_index, function, inside, with_body
from relucheck.language.domains import whole
from relucheck.language.evident import ONE, ZERO, shifted
from relucheck.language.expr import (
    BINDERS,
    FORMULAS,
    PREDICATES,
    conjuncts,
    free_indices,
    make,
    node,
    num,
    opened,
    substitute,
    walk,
)
from relucheck.language.networks import explicit, terms
from relucheck.provers.general.goals import lam
from relucheck.provers.general.patterns import names_in
from relucheck.provers.general.tactics.networks import rules
from relucheck.provers.general.tactics.networks.equalities import (
    Equality,
    by,
    by_cases,
    congruent,
    evident,
    filled,
    left_open,
    needed,
)
from relucheck.provers.general.tactics.networks.recursions import member_of, recursions
from relucheck.provers.general.tactics.networks.rules import Rule, is_member, is_observation, speaks_of_networks
from relucheck.provers.scalar.sketches import EVIDENT, Sketch, step

MAX_UNFOLDED = 16
"""A member so far from the base, and no further, is unfolded down to the base."""
_RANGED = ("sum", "prod", "maximum", "pack")
_SIMPLIFIERS: WeakKeyDictionary[Context, dict[Expr, Equality]] = WeakKeyDictionary()


@lru_cache(maxsize=50_000)
def _is_inert(term: Expr) -> bool:
    own = term.op == "ind" or (term.op == "entry" and term.args[0].op == "pack")
    return not (own or speaks_of_networks(term)) and all(map(_is_inert, term.args))


def guarded(term: Expr) -> tuple[Expr, Expr] | None:
    """The condition and the rest, of a term that is 0 where a condition fails."""
    if term.op == "sum" and term.args[1].args[1] is ONE and term.args[1].args[2].op == "ind":
        return term.args[1].args[2].args[0], opened(term, ONE)
    for k, factor in enumerate(term.args if term.op == "mul" else ()):
        if factor.op == "ind":
            return factor.args[0], make("mul", *term.args[:k], *term.args[k + 1 :])
    return None


class Simplifier:
    def __init__(self, context: Context) -> None:
        self.context, self.done = context, _SIMPLIFIERS.setdefault(context, {})

    @cached_property
    def own_rules(self) -> list[Rule]:
        """The latest first, since what is proved of a recursion is simpler than its definition."""
        found = (rule for h in reversed(self.context.hypotheses) for rule in rules.of_hypothesis(h))
        return sorted((rule for rule in found if is_observation(rule.left)), key=_is_for_any_layer)

    def formula(self, formula: Expr) -> tuple[Expr, list[Equality]]:
        """With the sides of its comparisons simplified. Quantifiers stay as they are."""
        if formula.op not in FORMULAS:
            part = self.term(formula)
            return part.new, [part]
        pairs = [] if formula.op in PREDICATES else list(map(self.formula, formula.args))
        new = node(formula.op, tuple(new for new, _ in pairs)) if pairs else formula
        return new, [part for _, parts in pairs for part in parts]

    def value(self, term: Expr) -> Expr:
        """Its simplest form, as a polynomial."""
        return self.context.poly(self.term(term).new).expr

    def term(self, term: Expr) -> Equality:
        if term not in self.done:
            budget.spend(20)
            self.done[term] = evident(term, term)  # A rule that leads back here ends there.
            try:
                self.done[term] = self._simplified(term)
            except BaseException:
                del self.done[term]
                raise
        return self.done[term]

    def _onwards(self, first: Equality) -> Equality:
        return first.then(self.term(first.new))

    def _simplified(self, term: Expr) -> Equality:
        if is_observation(term):
            return self._observation(term)
        if _is_inert(term) or (terms.name_of(term) and terms.name_of(term) != "list"):
            return evident(term, term)
        if pair := guarded(term):
            return self._guarded(term, *pair)
        if term.op in BINDERS:
            return self._binder(term) if term.op in _RANGED else evident(term, term)
        if term.op == "entry":
            return self._entry(term)
        inside = self._by_arguments(term)
        return inside.then(self._tidied(inside.new))

    def _by_arguments(self, term: Expr) -> Equality:
        pairs = list(map(self.formula, term.args))
        new = node(term.op, tuple(new for new, _ in pairs), term.value)
        return congruent(self.context, term, new, (part for _, parts in pairs for part in parts))

    def _tidied(self, term: Expr) -> Equality:
        """With numbers computed, and without what adds 0 or multiplies by 1."""
        if term.op == "ind":
            truth = self.context.truth(plain(term.args[0]))
            if truth is None and (side := _missed_from_both_sides(self.context, term.args[0])):
                return by_cases(self.context, term, ZERO, side)
            if truth is None and (whole_sides := _undivided(term)) is not term:
                return congruent(self.context, term, whole_sides).then(self._tidied(whole_sides))
            return evident(term, term if truth is None else num(truth))
        pairs = [(x.args[0], ONE) if x.op == "ind" else guarded(x) for x in term.args] if term.op == "add" else []
        if (
            len(pairs) == 2
            and pairs[0]
            and pairs[1]
            and pairs[0][1] is pairs[1][1]
            and plain(pairs[0][0], False) is plain(pairs[1][0])
        ):
            return by_cases(self.context, term, pairs[0][1], pairs[0][0])
        joined = {"add": explicit.added, "mul": explicit.product}.get(term.op, partial(make, term.op))
        return evident(term, term if term.op == "call" else joined(*term.args))

    def _as_polynomial(self, term: Expr) -> Equality:
        simple = self.term(term)
        return simple.then(evident(simple.new, self.context.poly(simple.new).expr))

    def _guarded(self, term: Expr, condition: Expr, rest: Expr) -> Equality:
        """The rest is simplified only where the condition holds."""
        context, indicator = self.context, make("ind", condition)
        product = node("mul", (indicator, rest))
        first = evident(term, product) if term.op == "mul" else by_cases(context, term, product, condition)
        truth = self.term(indicator)
        first = first.then(congruent(context, product, product := node("mul", (truth.new, rest)), [truth]))
        if truth.new.op == "num":
            return self._onwards(first.then(evident(product, rest if truth.new is ONE else ZERO)))
        condition = truth.new.args[0]
        there = Simplifier(context.assuming(plain(condition))).term(rest)
        if there.new is rest:
            return first
        new = node("mul", (truth.new, there.new))
        inner = by_cases(context, product, new, condition, lambda case: congruent(case, product, new, [there]))
        return first.then(inner).then(evident(new, explicit.product(*new.args)))

    def _entry(self, term: Expr) -> Equality:
        context, (vector, place) = self.context, term.args
        at = self._as_polynomial(place)
        if vector.op == "entry":
            row = self.term(vector)
            if row.new is not vector:
                return self._onwards(congruent(context, term, node("entry", (row.new, place)), [row]))
        first = congruent(context, term, term := node("entry", (vector, at.new)), [at])
        if terms.name_of(vector) == "list":
            return self._onwards(
                first.then(evident(term, explicit.picked(len(vector.args), vector.args.__getitem__, at.new)))
            )
        if vector.op != "pack":
            return first

        def how(sequent: Sequent) -> Sketch | None:
            if sequent.context.integer(context.poly(at.new)) and context.truth(plain(inside(vector, at.new))):
                return EVIDENT
            sketch = step(sequent, "have", [whole(at.new), inside(vector, at.new)])
            return sketch and sketch.then(-1, lambda _: EVIDENT)

        return self._onwards(first.then(by(context, term, opened(vector, at.new), how)))

    def _binder(self, binder: Expr) -> Equality:
        context, (body, span) = self.context, binder.args
        low, high = map(self._as_polynomial if speaks_of_networks(span) else self.term, span.args[1:])
        ranged = node(binder.op, (body, node("range", (span.args[0], low.new, high.new))))
        first, length = congruent(context, binder, ranged, [low, high]), context.poly(high.new - low.new).constant
        if (
            binder.op != "pack"
            and length is not None
            and length < MAX_LENGTH
            and context.integer(context.poly(low.new))
        ):
            places = (context.poly(low.new + k).expr for k in range(int(length.floor()) + 1))
            join = {"sum": "add", "prod": "mul", "maximum": "max"}[binder.op]
            if (members := [opened(ranged, k) for k in places]) or join != "max":
                return self._onwards(first.then(evident(ranged, make(join, *members))))
        inner, i = self._within(ranged)
        there = Simplifier(inner).term(opened(ranged, i))
        if there.new is not there.old:
            f = lam(lambda x: substitute(there.new, {i: x}), there.new)
            first = first.then(by(context, ranged, laws.applied(ranged, f), partial(_same, f=f, i=i, inner=there)))
        return first.then(self._summed(first.new, inner, i, there.new))

    def _within(self, binder: Expr) -> tuple[Context, Expr]:
        """The context in which the kernel compares two bodies, and the variable for the index."""
        i, context = self.context.fresh(binder), self.context
        return context.other([*context.integers, i.value], [*context.hypotheses, inside(binder, i)]), i

    def _summed(self, total: Expr, inner: Context, i: Expr, body: Expr) -> Equality:
        """A sum of equal terms, or of terms that are each 0 at all positions but one."""
        context = self.context
        if total.op == "maximum" and i.value not in names_in(body):
            return left_open(context, total, body)
        if total.op != "sum" or i.value not in names_in(body):
            return evident(total, context.poly(total).expr if total.op == "sum" else total)
        if place := _single_place(inner, i, body):
            undecided = (c for c in conjuncts(inside(total, place)) if context.truth(plain(c)) is None)
            if condition := next(undecided, None):
                return self._split(total, condition)
            if context.truth(plain(inside(total, place))):
                low, high = total.args[1].args[1:]
                values = {"a": function(total.args[0], total.args[1].args[0]), "m": low, "n": high, "c": place}
                return self._onwards(self._cited("single-term", total, values))
        parts = [Poly({m: c}).expr for m, c in inner.poly(body)]
        if len(parts) > 1 and all(_single_place(inner, i, part) for part in parts):
            sums = (with_body(total, substitute(part, {i: total.args[1].args[0]})) for part in parts)
            if context.poly(apart := make("add", *sums)) == context.poly(total):
                return self._onwards(evident(total, apart))
        return evident(total, total)

    def _split(self, term: Expr, condition: Expr) -> Equality:
        both = make("add", *(make("ind", plain(condition, truth)) * term for truth in (True, False)))
        return self._onwards(by_cases(self.context, term, both, condition))

    def _cited(self, name: str, term: Expr, values: dict[str, Expr]) -> Equality:
        rule = rules.lemma(name)
        put = {x: values[x.value] for x in rule.unknowns if x.value in values}
        left, right = _sides(rule, put)
        return evident(term, left).then(by(self.context, left, right, lambda sequent: rule.proof(sequent, put)))

    def _observation(self, term: Expr) -> Equality:
        code, name = member_of(term), terms.name_of(term)
        network = self.network(code)
        if name and network.new is not code:
            return self._onwards(self._of_other(term, network))
        if condition := next((pair[0] for part in _addends(code) if (pair := guarded(part))), None):
            return self._split(term, condition)
        if name and explicit.layers_of(code):
            return self._listed(term, name)
        own = [*rules.of_joined(name, code), *rules.of_the_library(name, terms.name_of(code))] if name else []
        stated = ((rule, surely) for surely in (True, False) for rule in self.own_rules)
        closed = rules.of_members(code.value) if is_member(code) else []
        for rule, surely in (*((rule, False) for rule in closed), *stated, *((rule, False) for rule in own)):
            if found := self.by_rule(rule, term, surely):
                return self._finished(found, name)
        if name and (unfolded := self.unfolded(code, MAX_UNFOLDED)):
            return self._onwards(self._of_other(term, unfolded))
        if name == "params" and terms.name_of(code) and (found := self.by_rule(rules.lemma("params-ends"), term)):
            return self._finished(found, name)
        canonical = self._canonical(term, code)
        return canonical if canonical.new is term else self._onwards(canonical)

    def _finished(self, first: Equality, name: str | None) -> Equality:
        found = self._onwards(first)
        is_size = name in ("depth", "width", "params", "neurons") and not any(map(guarded, walk(found.new)))
        return found.then(evident(found.new, self.context.poly(found.new).expr)) if is_size else found

    def network(self, code: Expr) -> Equality:
        if is_member(code):
            parts = [self._as_polynomial(x) if _is_number(x) else self.term(x) for x in code.args]
            return congruent(self.context, code, node("call", tuple(part.new for part in parts), code.value), parts)
        if code.op == "var":
            for h in (h for h in self.context.facts if h.op == "eq" and code in h.args):
                if terms.name_of(other := h.args[h.args[0] is code]) and code.value not in names_in(other):
                    return evident(code, other)
        return self.term(code)

    def _of_other(self, term: Expr, network: Equality) -> Equality:
        """The same observation of an equal network."""
        f = lam(lambda x: substitute(term, {network.old: x}), term)
        old, new = opened(f, network.old), opened(f, network.new)

        def how(sequent: Sequent) -> Sketch:
            return filled(step(sequent, "equal", f, network.old, network.new), [network])

        return evident(term, old).then(by(self.context, old, new, how))

    def _listed(self, term: Expr, name: str) -> Equality:
        """The positions come first, so that only one layer or one entry is computed."""
        places = [k for k in range(1, len(term.args)) if name != "preactivation" or k in (1, 3)]
        parts = {k: self._as_polynomial(term.args[k]) for k in places}
        placed = node("call", tuple(parts[k].new if k in parts else x for k, x in enumerate(term.args)), term.value)
        value = by(self.context, placed, computed(placed)[1].args[1], lambda sequent: step(sequent, "compute", placed))
        return self._finished(congruent(self.context, term, placed, parts.values()).then(value), name)

    def _agree(self, a: Expr, b: Expr) -> bool:
        context = self.context
        if a is b or context.poly(a) == context.poly(b):
            return True
        is_position = not terms.name_of(a) or is_observation(a)
        return (
            is_position
            and "function" not in (a.op, b.op)
            and bool(context.truth(make("eq", self.value(a), self.value(b))))
        )

    def by_rule(self, rule: Rule, term: Expr, surely: bool = False) -> Equality | None:
        """If `surely`, its guard must evidently hold."""
        if rule.left.value != term.value or (values := rules.matched(self.context, rule, term)) is None:
            return None
        budget.spend(50)
        if not rule.is_usable or (
            rule.guard and self.context.truth(plain(substitute(rule.guard, values))) in (False, None)[: 1 + surely]
        ):
            return None
        left = substitute(rule.left, values)
        if not all(
            self._same_network(a, b) if k == 0 and terms.name_of(term) else self._agree(a, b)
            for k, (a, b) in enumerate(zip(term.args, left.args, strict=True))
        ):
            return None
        for x, value in rule.further:
            values[x] = self.value(substitute(value, values))
        left, right = _sides(rule, values)
        instance = by(self.context, left, right, lambda sequent: rule.proof(sequent, values))
        alike = self.context.poly(term) == self.context.poly(left) if term is not left else True
        return (evident(term, left) if alike else congruent(self.context, term, left)).then(instance)

    def _same_network(self, a: Expr, b: Expr) -> bool:
        return a is b or self.context.poly(a) == self.context.poly(b)

    def unfolded(self, member: Expr, reach: int | None = None) -> Equality | None:
        """By its equation. With a `reach`, only a member at a fixed integer that is so near to the base."""
        context, recursion = self.context, recursions(self.context).get(member.value) if is_member(member) else None
        if not recursion:
            return None
        level = recursion.level(member)
        near = (n for n in range(recursion.first, recursion.first + 4) if context.truth(make("eq", level, num(n))))
        fixed = int(level.value.floor()) if level.op == "num" else next(near, None)
        if fixed is not None and fixed <= recursion.first + (reach or fixed):
            there = recursion.at(member, num(fixed))
            found = (
                self.by_rule(recursion.bases.get(fixed, recursion.step), there) if fixed >= recursion.first else None
            )
            return found and congruent(context, member, there).then(found)
        later = reach is None and context.truth(make("lt", num(recursion.last_base), level))
        return self.by_rule(recursion.step, member) if later else None

    def _canonical(self, term: Expr, code: Expr) -> Equality:
        """An observation that stays. A layer near the end is counted from there, and an input has its own length."""
        context, name = self.context, terms.name_of(term)
        if not name:
            return congruent(context, term, node("call", self.network(code).new.args, term.value))
        layers = range(1, 3 if name in terms.MEASURES else min(2, len(term.args)))
        args = [self._layer(code, x) if k in layers else x for k, x in enumerate(term.args)]
        args = [
            self.value(x) if k > 1 and k not in layers and (name != "preactivation" or k == 3) else x
            for k, x in enumerate(args)
        ]
        placed = congruent(context, term, node("call", tuple(args), term.value))
        return placed.then(self._with_input(placed.new)) if name == "preactivation" else placed

    def _layer(self, code: Expr, place: Expr) -> Expr:
        depth = terms.depth(code)
        if place is depth or (place.op == "num" and place.value < 1):
            return place
        value, last = self.value(place), self.value(depth)
        offset = self.context.poly(value - last).constant
        from_the_end = offset is not None and offset.q == 1 and (last.op != "num" or not offset)
        return shifted(depth, int(offset.p)) if offset is not None and from_the_end else value

    def _with_input(self, term: Expr) -> Equality:
        code, k, x, i, *activation = term.args
        size = self.value(terms.inputs(code))
        if size.op == "num" and size.value <= MAX_LENGTH:
            y = terms.call("list", *(self.term(node("entry", (x, num(j)))).new for j in range(int(size.value.p))))
        elif x.op == "pack":
            j = fresh_index(x, size)
            y = self.term(node("pack", (node("entry", (x, j)), node("range", (j, ZERO, self.value(size - 1)))))).new
            inner, place = self._within(y)
            body = inner.poly(opened(y, place)).expr
            is_whole = body.op == "entry" and body.args[1] is place and place.value not in names_in(body.args[0])
            y = body.args[0] if is_whole else y
        else:
            y = x
        if y is x or self.context.poly(x) == self.context.poly(y):
            return evident(
                term,
                term if y.op == "pack" and _is_settled(x) else node("call", (code, k, y, i, *activation), term.value),
            )
        values = {"P": code, "k": k, "x": x, "y": y, "i": i} | dict(zip("a", activation, strict=False))
        return self._cited("same-input" + "-activated" * len(activation), term, values)


def _is_for_any_layer(rule: Rule) -> bool:
    return terms.name_of(rule.left) == "width" and rule.left.args[1] in rule.unknowns


def _single_place(context: Context, i: Expr, term: Expr) -> Expr | None:
    """The one value of the integer i at which a term need not be 0."""
    for gap in (context.gap(part) for part in walk(term) if part.op == "eq" and not free_indices(part)):
        slope = gap.terms.get(next(iter(context.poly(i).terms), ()))
        place = (context.poly(i) - gap * (1 / slope)).expr if slope else i
        is_whole = i.value not in names_in(place) and context.integer(context.poly(place))
        if is_whole and not any(context.assuming(make("lt", *pair)).poly(term) for pair in ((i, place), (place, i))):
            return place
    return None


def _missed_from_both_sides(context: Context, condition: Expr) -> Expr | None:
    """For an equation like 2*i == 2*j + 1: a comparison, here i <= j, such that it evidently fails in both cases."""
    gap = context.gap(condition) if condition.op == "eq" else Poly({})
    constant, slope = gap.terms.get(()), next((c for m, c in gap if m), None)
    if not (constant and slope) or (constant / slope).q == 1:
        return None
    side = make("le", ((gap - Poly.number(constant)) * (1 / slope)).expr, num((-constant / slope).floor()))
    return side if all(context.assuming(plain(side, t)).truth(condition) is False for t in (True, False)) else None


def _undivided(indicator: Expr) -> Expr:
    """The kernel reads a bound on a `max` as one on each part, and then fails to see even that M < M is false.
    Adding 0 keeps it whole."""
    condition = indicator.args[0]
    if condition.op not in ("lt", "le"):
        return indicator
    sides = (node("add", (x, ZERO)) if x.op in ("max", "min") else x for x in condition.args)
    return node("ind", (node(condition.op, tuple(sides)),))


def _is_settled(vector: Expr) -> bool:
    return not any(terms.name_of(part) in ("compose", "parallel", "family", "layers") for part in walk(vector))


def _is_number(argument: Expr) -> bool:
    return not (terms.name_of(argument) and not is_observation(argument)) and argument.op != "pack"


def _addends(code: Expr) -> Iterator[Expr]:
    yield from (part for arg in code.args for part in _addends(arg)) if code.op == "add" else [code]


def _sides(rule: Rule, values: rules.Values) -> Sequence[Expr]:
    return substitute(node("eq", (rule.left, rule.right)), values).args


def _same(sequent: Sequent, f: Expr, i: Expr, inner: Equality) -> Sketch:
    """Two binders whose bodies are equal throughout the range."""
    sketch = needed(step(sequent, "same", sequent.goal.args[0], f))

    def at_each(throughout: Sequent) -> Sketch:
        each = needed(step(throughout, "arbitrary", [i.value]))
        (one,) = each.leaves()
        old, new = one.goal.args
        each.premises[0] = evident(old, inner.old).then(inner).then(evident(inner.new, new)).proof()
        return each

    return sketch.then(0, at_each)
