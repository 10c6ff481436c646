"""Random terms. In this package `OUTCOME` stands for the outcome, and no sequent ever holds it."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import takewhile
from weakref import WeakKeyDictionary

from relucheck import library
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Context, Sequent
from relucheck.kernel.rules.scalar.polynomials import Atom, Exponent, Monomial, Poly
from relucheck.kernel.rules.scalar.steps import conclusion, stated
from relucheck.language import Expr
from relucheck.language.binders import bare, fresh_index, function
from relucheck.language.expr import make, node, opened, substitute, symbol, var, walk
from relucheck.provers.general.goals import Fact, Goal
from relucheck.provers.general.lemmas import proof_for
from relucheck.provers.general.totals import ZERO, outermost
from relucheck.provers.scalar.sketches import Sketch, step

OUTCOME = var("#outcome")


def _bound(op: str, term: Expr) -> Expr:
    index = fresh_index(term)
    return node(op, (substitute(term, {OUTCOME: index}), bare(index)))


@lru_cache(maxsize=4096)
def mean(term: Expr) -> Expr:
    return _bound("expect", term)


def chance(event: Expr) -> Expr:
    return mean(make("ind", event))


def surely(formula: Expr) -> Expr:
    return _bound("surely", formula)


@lru_cache(maxsize=4096)
def body(binder: Expr) -> Expr:
    """The random term of a mean, or the formula of a `surely`."""
    return opened(binder, OUTCOME)


def fun(term: Expr, *names: Expr) -> Expr:
    """The term as a function of these variables, or else of the outcome."""
    indices = [fresh_index(term)]
    while len(indices) < len(names):
        indices.append(fresh_index(*indices))
    return function(substitute(term, dict(zip(names or [OUTCOME], indices, strict=True))), *indices)


@lru_cache(maxsize=16384)
def is_random(term: Expr) -> bool:
    return OUTCOME in walk(term)


def calls_in(*roots: Expr) -> list[Expr]:
    """The random variables, and the members of random families."""
    return [part for part in walk(*roots) if part.op == "call" and part.args[-1] is OUTCOME]


def means_in(*roots: Expr) -> list[Expr]:
    return [term for term in outermost(*roots) if term.op == "expect"]


def within(context: Context) -> Context:
    """The context in which the kernel reads the body of a mean."""
    return context.around(mean(ZERO))[0]


def split(p: Poly) -> tuple[dict[Monomial, Poly], Poly]:
    """The coefficient of each random monomial, and the part that is not random."""
    groups: dict[Monomial, list[Poly]] = {}
    for m, c in p.ordered:
        random = tuple(pair for pair in m if OUTCOME.value in pair[0].variables)
        groups.setdefault(random, []).append(Poly({tuple(pair for pair in m if pair not in random): c}))
    fixed = Poly.sum(groups.pop((), []))
    return {m: Poly.sum(cs) for m, cs in groups.items()}, fixed


def written(m: Iterable[tuple[Atom, Exponent]]) -> Expr:
    return Poly.product(m).expr


def cite(goal: Goal, name: str, **values: Expr) -> Fact | None:
    """A lemma of the library, together with the existence of the means in its conclusion."""
    text = library.LEMMAS[name].statement
    if not proof_for(text):
        return None
    put = {(symbol if x.op == "function" else var)(key): x for key, x in values.items()}
    known = plain(substitute(conclusion(stated(text)), put))
    sketch = step(Sequent(goal.context, known), "use", text, list(values), list(values.values()))
    return Fact(known, sketch) if sketch else None


def proved(goal: Goal, fact: Fact | None, depth: int = 0) -> Fact | None:
    """The fact, with a complete proof."""
    proof = goal.closed(fact.sketch, depth) if fact else None
    return Fact(fact.formula, proof) if fact and proof else None


class Chain:
    """Facts that are proved one batch after another, each batch in the context of those before it."""

    def __init__(self, goal: Goal) -> None:
        self.goal = goal
        self.batches: list[Sequence[Fact]] = []

    def add(self, facts: Iterable[Fact | None], depth: int = 0) -> bool:
        """Keep the new facts that can be proved, and tell whether there is one."""
        known = self.goal.context.hypotheses
        new = {fact.formula: fact for fact in facts if fact and fact.formula not in known}
        if batch := [shown for fact in new.values() if (shown := proved(self.goal, fact, depth))]:
            self.batches.append(batch)
            context = self.goal.context.assuming(*(fact.formula for fact in batch))
            self.goal = Goal(Sequent(context, self.goal.formula), self.goal.depth, self.goal.prove)
        return bool(batch)

    def add_all(self, facts: Sequence[Fact | None], depth: int = 0) -> bool:
        """Keep the facts if all can be proved."""
        shown = list(takewhile(bool, (proved(self.goal, fact, depth) for fact in facts)))
        if len(shown) == len(facts):
            self.add(shown)
        return len(shown) == len(facts)

    def then(self, rest: Sketch | Sequent | None) -> Sketch | Sequent | None:
        """The proof of the first goal, from one of the goal with the facts."""
        for batch in reversed(self.batches if rest else []):
            assert rest
            rest = Sketch("know", ([fact.formula for fact in batch],), [*(fact.sketch for fact in batch), rest])
        return rest

    def sketch(self, rest: Sketch | Sequent | None) -> Sketch | None:
        whole = self.then(rest)
        return whole if isinstance(whole, Sketch) else None

    def copy(self) -> "Chain":
        other = Chain(self.goal)
        other.batches = list(self.batches)
        return other


def random_names(*roots: Expr) -> set[str]:
    """The names of the random variables and families."""
    return {name for root in roots for name in _names(root)}


@lru_cache(maxsize=4096)
def _names(root: Expr) -> list[str]:
    binders = [part for part in walk(root) if part.op in ("expect", "surely", "independent")]
    return [x.value for b in binders for x in walk(b.args[0]) if x.op == "call" and x.args[-1] is b.args[-1].args[0]]


_SETTLED: WeakKeyDictionary[Context, set[Expr]] = WeakKeyDictionary()


def settled(sequent: Sequent) -> Sequent:
    """Mark a goal as one for arithmetic: its context has all the facts about means that it is to get."""
    _SETTLED.setdefault(sequent.context, set()).add(sequent.goal)
    return sequent


def is_settled(sequent: Sequent) -> bool:
    return sequent.goal in _SETTLED.get(sequent.context, ())


def after(goal: Goal, facts: Sequence[Fact | None]) -> Sketch | None:
    """Prove the facts, from which arithmetic gives the goal."""
    sketch = goal.using(facts)
    if sketch and isinstance(sketch.premises[-1], Sequent):
        settled(sketch.premises[-1])
    return sketch
