"""Formulas for the sizes and the outer layers of all the members of a recursion. Each is guessed, and then proved."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from relucheck.kernel import Refusal
from relucheck.kernel.rules.scalar.context import Context, Sequent
from relucheck.kernel.rules.scalar.polynomials import Poly
from relucheck.language import Expr
from relucheck.language.evident import ONE, ZERO, shifted
from relucheck.language.expr import free_indices, make, node, num, substitute, var, walk
from relucheck.language.networks import explicit, terms
from relucheck.provers.general.goals import Fact, Goal
from relucheck.provers.general.patterns import names_in
from relucheck.provers.general.tactics.networks import rules
from relucheck.provers.general.tactics.networks.fitting import fitted
from relucheck.provers.general.tactics.networks.induction import for_all, throughout
from relucheck.provers.general.tactics.networks.recursions import Recursion, exists, member_of, members, recursions
from relucheck.provers.general.tactics.networks.rules import is_observation
from relucheck.provers.general.tactics.networks.simplifier import Simplifier
from relucheck.provers.scalar.sketches import Sketch, step

IRREGULAR = 2
"""So many members after the last base may differ from the formula."""
MAX_FORMS = 24
_SIZE = "#size"
_ROW, _COLUMN, _LAYER = var("#row"), var("#column"), var("#layer")


class Question(NamedTuple):
    """An observation of the member at the integer n, for all values of some further variables that meet a guard."""

    recursion: Recursion
    member: Expr
    term: Expr
    free: tuple[tuple[Expr, str], ...]
    guard: tuple[Expr, ...]

    def __hash__(self) -> int:
        return hash(self.term)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Question) and self.term is other.term

    @property
    def n(self) -> Expr:
        return self.recursion.level(self.member)

    def about(self, term: Expr, *places: tuple[Expr, Expr, Expr]) -> "Question":
        """Another observation of the member, at positions that are each given with their ends."""
        guard = (make("le", *pair) for x, low, high in places for pair in ((low, x), (x, high)))
        free = (*self.free, *((x, "int") for x, _, _ in places))
        return Question(self.recursion, self.member, term, free, (*self.guard, *guard))


def _of_member(recursion: Recursion, member: Expr, n: Expr, outer: frozenset[str]) -> Question:
    """An argument that the step changes, or that is not fixed in the goal, varies too."""
    fixed = [recursion.keeps(k) and not free_indices(x) and names_in(x) <= outer for k, x in enumerate(member.args)]
    args = [
        n if k == recursion.position else x if fixed[k] else var(f"{n.value} {k}") for k, x in enumerate(member.args)
    ]
    put = dict(zip(recursion.needs.left.args, args, strict=True))
    free = [x for k, x in enumerate(args) if k != recursion.position and not fixed[k]]
    guard = [
        part
        for part in (substitute(c, put) for c in recursion.conditions())
        if any(x.value in names_in(part) for x in free)
    ]
    kinds = ("int" if make("eq", make("floor", x), x) in guard else "real" for x in free)
    general = node("call", tuple(args), member.value)
    return Question(recursion, general, exists(general).args[0], tuple(zip(free, kinds, strict=True)), tuple(guard))


def _asked(whole: Question, term: Expr) -> Question | None:
    """The question of which an observation is an instance."""
    name, code, member = terms.name_of(term), term.args[0], whole.member
    layers = term.args[1 : 3 if name in terms.MEASURES else 2]
    depth = terms.depth(member)
    near = {num(k): num(k) for k in range(3)} | {shifted(terms.depth(code), -k): shifted(depth, -k) for k in range(3)}
    if name == "width" and (layers[0] not in near or layers[0] in (num(2), shifted(terms.depth(code), -2))):
        return whole.about(terms.call("width", member, _LAYER), (_LAYER, ZERO, depth))
    if name in (None, "preactivation") or any(k not in near for k in layers):
        return None
    places = [near[k] for k in layers]
    ends = (terms.call("width", member, shifted(places[0], -k)) - 1 for k in range(2))
    entry = [
        (x, ZERO, end) for x, end in zip((_ROW, _COLUMN)[: {"weight": 2, "bias": 1}.get(name, 0)], ends, strict=False)
    ]
    return whole.about(terms.call(name, member, *places, *(x for x, _, _ in entry)), *entry)


def is_for_a_form(context: Context) -> bool:
    """Whether this is inside the proof of one of the formulas."""
    return any(name.startswith(_SIZE) for name in context.integers)


class ClosedForms:
    """Adds the formulas that a goal needs to its hypotheses."""

    def __init__(self, goal: Goal) -> None:
        self.goal, self.context, self.facts = goal, goal.context, list[Fact]()
        self.n = var(f"{_SIZE} {len(goal.context.hypotheses)}")
        self.outer = frozenset[str]().union(*map(names_in, (*goal.context.hypotheses, goal.formula)))
        self.tried: set[Question] = set()

    def sketch(self) -> Sketch | None:
        """The facts one after the other, and then the goal."""

        def onwards(sequent: Sequent, facts: Sequence[Fact]) -> Sketch | None:
            sketch = step(sequent, "know", [facts[0].formula]) if facts else None
            if sketch:
                sketch.premises[0] = facts[0].sketch
            return sketch and sketch.then(1, lambda rest: onwards(rest, facts[1:]))

        return onwards(self.goal.sequent, self.facts)

    def cover(self, *formulas: Expr) -> None:
        """First the members' existence, depth and ends, and then whatever else the simplified formulas still have."""
        for recursion, member in list(members(self.context, *formulas)):
            self._shape(_of_member(recursion, member, self.n, self.outer))
        while self._answer_one([Simplifier(self.context).formula(formula)[0] for formula in formulas]):
            pass

    def _answer_one(self, simplified: Sequence[Expr]) -> bool:
        known, count = recursions(self.context), len(self.facts)
        for term in (part for part in walk(*simplified) if is_observation(part)):
            member = member_of(term)
            if member.op == "call" and member.value in known and len(self.tried) < MAX_FORMS:
                whole = _of_member(known[member.value], member, self.n, self.outer)
                self._shape(whole)
                if (question := _asked(whole, term)) and self._is_new(question):
                    self._prove(question, [question])
            if len(self.facts) > count:
                return True
        return False

    def _is_new(self, question: Question) -> bool:
        """Whether it was not tried here, and no hypothesis answers it."""
        if question in self.tried or question.recursion.name in rules.OF_MEMBERS:
            return False
        self.tried.add(question)
        own = (
            rule
            for rule in Simplifier(self.context).own_rules
            if rule.unknowns and rule.left.value == question.term.value
        )
        own = (
            rule
            for rule in own
            if rule.right is not ONE
            or rule.left.args[question.recursion.position] in rule.unknowns
            or terms.name_of(rule.left)
        )
        generic = Simplifier(self._where(question))
        return not any(generic.by_rule(rule, question.term) for rule in own)

    def _shape(self, whole: Question) -> None:
        """The laws for each of these need the others, so they are proved together."""
        if self._is_new(whole):
            for recursion, member in list(members(self.context, whole.recursion.step.right)):
                if recursion.name != whole.recursion.name:
                    put = rules.matched(self.context, whole.recursion.step, whole.member) or {}
                    self._shape(_of_member(recursion, substitute(member, put), self.n, self.outer))
            sizes = [whole.about(size(whole.member)) for size in (terms.depth, terms.inputs, terms.outputs)]
            self.tried.update(sizes)
            self._prove(whole, sizes, exists(whole.member))

    def _where(self, question: Question, *more: Expr) -> Context:
        integers = [question.n.value, *(x.value for x, kind in question.free if kind == "int")]
        guard = (h for h in question.guard if not rules.speaks_of_networks(h))
        return self.context.other([*self.context.integers, *integers], [*self.context.hypotheses, *guard, *more])

    def _prove(self, whole: Question, questions: Sequence[Question], *more: Expr) -> None:
        recursion, guesses = whole.recursion, []
        for question in questions:
            with suppress(Refusal):
                guesses += [(question.term, *guess) for guess in [self._guess(question)] if guess]
        if not (links := [*more, *(make("eq", term, formula) for term, formula, _ in guesses)]):
            return
        claim = for_all(whole.free, make("and", *whole.guard), make("and", *links))
        uneven = any(part.op == "ind" for fact in (claim, *(f.formula for f in self.facts)) for part in walk(fact))
        apart = max([recursion.last_base + uneven, *(last for _, _, last in guesses)])
        fact = throughout(self.context, claim, whole.n, recursion.first, apart)
        if proof := self.goal.closed(fact.sketch, self.goal.depth):
            self.facts.append(Fact(fact.formula, proof))
            self.context = self.context.assuming(fact.formula)

    def _guess(self, question: Question) -> tuple[Expr, int] | None:
        """A formula for all the members, and the first integer from which on it has no cases."""
        recursion, n, start = question.recursion, question.n, question.recursion.last_base + IRREGULAR
        if _LAYER in question.term.args:
            return self._layer_by_layer(question)

        @cache
        def sample(size: int) -> Poly:
            context = self._where(question)
            value = Simplifier(context).term(substitute(question.term, {n: num(size)})).new
            if any(members(context, value)):
                raise Refusal("this member is not known")
            return context.poly(value)

        formula = self._by_the_step(question, start, sample)
        halving = any(
            self.context.poly(recursion.level(m) - recursion.level(recursion.step.left)).constant is None
            for m in recursion.earlier()
        )
        if not (formula := formula or fitted(self._where(question), n, start, sample, halving)):
            return None
        while start > recursion.first and self._where(question).poly(
            substitute(formula, {n: num(start - 1)})
        ) == sample(start - 1):
            start -= 1
        cases = [
            explicit.product(make("ind", make("eq", n, num(k))), sample(k).expr) for k in range(recursion.first, start)
        ]
        return explicit.added(*cases, make("ind", make("le", num(start), n)) * formula) if cases else formula, start

    def _by_the_step(self, question: Question, start: int, sample: Callable[[int], Poly]) -> Expr | None:
        """If the step alone gives the answer, or the greater of the earlier answer and something new."""
        if terms.name_of(question.term) in ("params", "neurons") and question.term.args[1] is not question.term.args[2]:
            return None
        while True:
            simplifier = Simplifier(self._where(question, make("lt", num(start), question.n)))
            if not (body := simplifier.unfolded(question.member)):
                return None
            value = simplifier.term(substitute(question.term, {question.member: body.new})).new
            is_shape = question.term in (size(question.member) for size in (terms.depth, terms.inputs, terms.outputs))
            if is_shape or not self._answer_one([value]):
                break
        left = [part for part in walk(value) if is_observation(part) and any(members(self.context, part))]
        if not left:
            return None if is_shape and any(part.op == "sum" for part in walk(value)) else value
        if terms.name_of(question.term) != "maxweight" or any(
            part.value != question.term.value for part in left if not terms.is_size(part)
        ):
            return None
        new = simplifier.value(substitute(value, {part: ZERO for part in left if not terms.is_size(part)}))
        if sample(start) == sample(start + 3):
            return sample(start).expr
        return make("max", sample(start).expr, new) if not any(members(self.context, new)) else None

    def _layer_by_layer(self, question: Question) -> tuple[Expr, int] | None:
        """A hidden layer is taken to be the first or the last hidden layer of an earlier member."""
        whole = question._replace(free=question.free[:-1], guard=question.guard[:-2])
        member, n, start = question.member, question.n, question.recursion.last_base + IRREGULAR
        ends = [terms.call("width", member, k) for k in (ONE, terms.depth(member) - 1)]
        while self._answer_one([Simplifier(self._where(whole)).term(end).new for end in ends]):
            pass
        late = Simplifier(self._where(question, make("lt", num(start), n)))
        first, last, depth = map(late.value, (*ends, terms.depth(member)))
        there = Simplifier(self._where(whole))
        size = {n: num(start + 2)}
        if (count := there.value(substitute(depth, size))).op != "num":
            return None
        layers = [size | {_LAYER: num(k)} for k in range(1, int(count.value.p))]
        for hidden in (substitute(first, {n: n - _LAYER + 1}), substitute(last, {n: n - depth + _LAYER + 1})):
            if all(
                there.value(substitute(hidden, put)) is there.value(substitute(question.term, put)) for put in layers
            ):
                every = Simplifier(self._where(whole, make("le", num(question.recursion.first), n)))
                inputs, outputs, depth = (
                    every.term(size(member)).new for size in (terms.inputs, terms.outputs, terms.depth)
                )
                inner = (
                    make("ind", make("lt", _LAYER, depth)) * hidden + make("ind", make("le", depth, _LAYER)) * outputs
                )
                return make("ind", make("lt", _LAYER, ONE)) * inputs + make(
                    "ind", make("le", ONE, _LAYER)
                ) * inner, start - 1
        return None
