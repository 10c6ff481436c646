"""A goal, and what tactics build their moves from."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from relucheck import library
from relucheck.kernel import Refusal
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Context, Sequent
from relucheck.kernel.rules.scalar.laws import LAWS
from relucheck.kernel.rules.scalar.steps import stated
from relucheck.language import Expr
from relucheck.language.binders import fresh_index, function
from relucheck.language.domains import total
from relucheck.language.expr import GENERAL, free_indices, substitute, symbol, var, walk
from relucheck.provers.general.lemmas import proof_for
from relucheck.provers.scalar.sketches import Sketch, step


class Fact(NamedTuple):
    """A formula, and a proof of it in the goal's context that may have open goals."""

    formula: Expr
    sketch: Sketch | Sequent
    depth: int = 0
    """How deep the search may go for those goals."""
    later: Callable[[], Sketch | None] | None = None
    """Builds a sketch to use instead, once the fact is known to be needed."""
    guess: bool = False
    """Whether it may well be false. It is then looked into only if it settles the goal by linear arithmetic."""


def _sketch_of(fact: Fact) -> Sketch | Sequent:
    return (fact.later and fact.later()) or fact.sketch


class Move(NamedTuple):
    """A proof of the goal that may have open goals. These get the goal's depth less the cost."""

    sketch: Sketch | None
    cost: int = 1
    forced: bool = False
    """Whether nothing else is worth trying once this move fails."""


@lru_cache(maxsize=50_000)
def is_general(expr: Expr) -> bool:
    return expr.op in GENERAL or expr.op == "call" or any(map(is_general, expr.args))


def closed_terms(*roots: Expr) -> list[Expr]:
    """The parts without free indices, each after its own parts."""
    return [part for part in walk(*roots) if part.op not in ("range", "where", "function") and not free_indices(part)]


def lam(body: Callable[..., Expr], *near: Expr, arity: int = 1) -> Expr:
    """The function x -> body(x). `near` are the expressions with free indices that the body holds."""
    indices = [fresh_index(*near)]
    while len(indices) < arity:
        indices.append(fresh_index(*indices))
    holes = [var(f"#hole {index.value} {id(body)}") for index in indices]
    return function(substitute(body(*holes), dict(zip(holes, indices, strict=True))), *indices)


@dataclass(eq=False)
class Goal:
    sequent: Sequent
    depth: int
    """How many more costly moves may follow."""
    prove: Callable[[Sequent, int], Sketch | None]
    """A complete proof of another goal, within a depth. Answers are remembered."""

    def __post_init__(self) -> None:
        self.context: Context = self.sequent.context
        self.formula: Expr = self.sequent.goal

    @cached_property
    def terms(self) -> list[Expr]:
        return closed_terms(self.formula)

    @cached_property
    def near(self) -> list[Expr]:
        """The terms of the goal, and then those of the hypotheses that are comparisons."""
        return closed_terms(self.formula, *self.context.facts)

    def step(self, name: str, *args: Any) -> Sketch | None:
        return step(self.sequent, name, *args)

    def shows(self, formula: Expr, depth: int = 0) -> Sketch | None:
        """A complete proof of a formula in this context."""
        return self.prove(Sequent(self.context, plain(formula)), depth)

    def claim(self, formula: Expr, depth: int = 0) -> Fact:
        """A fact that is left to the search."""
        return Fact(plain(formula), Sequent(self.context, plain(formula)), depth)

    def law(self, name: str, *args: Any, depth: int = 0) -> Fact | None:
        """What a law of the kernel gives, with what it needs as open goals."""
        try:
            known = plain(LAWS[name][0](*args)[1])
        except Refusal:
            return None
        sketch = step(Sequent(self.context, known), name, *args)
        return Fact(known, sketch, depth) if sketch else None

    def lemma(self, name: str, depth: int = 0, /, **values: Expr) -> Fact | None:
        """A lemma of the library, with terms for its variables and functions (see `lam`) for its functions."""
        text = library.LEMMAS[name].statement
        if not proof_for(text):
            return None
        put = {(symbol if x.op == "function" else var)(key): x for key, x in values.items()}
        known = plain(substitute(total(stated(text).conclusion), put))
        sketch = step(Sequent(self.context, known), "use", text, list(values), list(values.values()))
        return Fact(known, sketch, depth) if sketch else None

    def closed(self, sketch: Sketch | Sequent | None, depth: int) -> Sketch | None:
        """The sketch with a proof for each of its open goals."""
        if not isinstance(sketch, Sketch):
            return sketch and self.prove(sketch, depth)
        premises: list[Sketch | Sequent] = []
        for premise in sketch.premises:
            if not (proof := self.closed(premise, depth)):
                return None
            premises.append(proof)
        return Sketch(sketch.name, sketch.args, premises)

    def established(self, facts: Iterable[Fact | None]) -> Iterator[Fact]:
        """Those facts whose open goals can be proved."""
        for fact in facts:
            if fact and (proof := self.closed(_sketch_of(fact), min(fact.depth, self.depth))):
                yield Fact(fact.formula, proof)

    def using(self, facts: Sequence[Fact | None]) -> Sketch | None:
        """The facts first, and then the goal with them, which is the last premise."""
        known = [fact for fact in facts if fact]
        sketch = self.step("know", [fact.formula for fact in known]) if len(known) == len(facts) else None
        if sketch:
            sketch.premises[:-1] = [_sketch_of(fact) for fact in known]
        return sketch


Tactic = Callable[[Goal], Iterable[Move]]
Source = Callable[[Goal, Sequence[Expr]], Iterable[Fact | None]]
"""Facts about some terms: those of the goal, of the hypotheses near it, and of the facts found so far."""
