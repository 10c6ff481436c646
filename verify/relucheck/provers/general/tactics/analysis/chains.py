"""Proofs that are written forwards, and the values that they establish."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self

from relucheck import library
from relucheck.kernel import Refusal
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar import laws
from relucheck.kernel.rules.scalar.context import Context, Sequent
from relucheck.kernel.rules.scalar.polynomials import Poly
from relucheck.kernel.rules.scalar.steps import STEPS, assumptions, conclusion, stated
from relucheck.language import Expr
from relucheck.language.binders import exists
from relucheck.language.expr import make, node, num, variables
from relucheck.provers.general.goals import Fact, Move
from relucheck.provers.general.lemmas import proof_for
from relucheck.provers.general.totals import body_of
from relucheck.provers.scalar.sketches import EVIDENT, Sketch


class NoValue(Refusal):
    """A method does not apply."""


class Undetermined(Refusal):
    """A method needs the sign of a term in the parameters. Unless `strictly`, it can take 0 for either sign."""

    def __init__(self, term: Poly, strictly: bool) -> None:
        super().__init__("a sign is not known")
        self.term, self.strictly = term, strictly


def sign(context: Context, p: Poly, strictly: bool = True) -> int:
    above, below = context.at_least_zero(p), context.at_most_zero(p)
    if above and below:
        return 0
    if (context.positive(p) or context.positive(-p)) if strictly else (above or below):
        return 1 if above else -1
    raise Undetermined(p, strictly)


def depends(term: Expr | Poly, x: Expr) -> bool:
    return x.value in (term.variables if isinstance(term, Poly) else variables(term))


class Value(NamedTuple):
    """A limit, a series, an integral or a derivative, its value, and the fact that it exists and has that value."""

    term: Expr
    value: Expr
    fact: Fact


Evaluate = Callable[[Context, Expr], Value]


def over(total: Expr, low: Expr, high: Expr, op: str | None = None) -> Expr:
    """The total of the same body over another range."""
    return node(op or total.op, (total.args[0], node("range", (total.args[1].args[0], low, high))))


def defining_limit(term: Expr) -> Expr:
    """That of the partial sums, the partial integrals or the difference quotients."""
    return laws.as_limit(term)[1].args[-1].args[1]


def has_value(term: Expr, value: Expr) -> Expr:
    return make("and", exists(term), make("eq", term, value))


def assumed(context: Context, term: Expr, value: Expr) -> Value:
    """A value that is left to the search."""
    return Value(term, value, Chain(context, has_value(term, value)).fact())


class Chain:
    """Each step is applied to the last premise of the step before it. The other premises stay open."""

    def __init__(self, context: Context, formula: Expr) -> None:
        self.formula = plain(formula)
        self.sequent = Sequent(context, self.formula)
        self._premises: list[Sketch | Sequent] = [self.sequent]
        self._top, self._ended = self._premises, False

    @property
    def context(self) -> Context:
        return self.sequent.context

    def step(self, name: str, *args: Any, first: Sequence[Sketch | Sequent] = ()) -> Self:
        """`first` takes the place of the step's first premises."""
        if not self._ended:
            premises: list[Sketch | Sequent] = list(STEPS[name][0](self.sequent, *args))
            premises[: len(first)] = first
            self._premises[-1], self._premises = Sketch(name, args, premises), premises
            if premises and isinstance(premises[-1], Sequent):
                self.sequent = premises[-1]
            else:
                self._ended = True
        return self

    def law(self, name: str, *args: Any) -> Self:
        """A step that adds to the hypotheses, unless it proves the goal."""
        goal = self.sequent.goal
        self.step(name, *args)
        self._ended |= self.sequent.goal is not goal
        return self

    def know(self, *facts: Fact | Value) -> Self:
        known = {fact.formula: fact.sketch for fact in (f.fact if isinstance(f, Value) else f for f in facts)}
        return self.step("know", list(known), first=list(known.values())) if known else self

    def have(self, *formulas: Expr) -> Self:
        return self.step("know", list(map(plain, formulas))) if formulas else self

    def since(self, text: str, **values: Expr) -> Self:
        """Use a statement, which is left to the search."""
        statement = stated(text)
        return self.law("instance", *assumptions(statement), conclusion(statement), list(values), [*values.values()])

    def lemma(self, name: str, /, **values: Expr) -> Self:
        text = library.LEMMAS[name].statement
        if not proof_for(text):
            raise NoValue(f"the lemma {name} may not be used")
        return self.law("use", text, list(values), list(values.values()))

    def putting(self, *values: Value) -> Self:
        """Put in values, until the goal is evident."""
        for term, value, _ in values:
            if term is not value and not self._ended and not self.context.evident(self.sequent.goal):
                self.step("replace", term, value, first=[EVIDENT])
        return self

    def sketch(self) -> Sketch | Sequent:
        return self._top[0]

    def move(self, cost: int = 0, forced: bool = False) -> Move:
        return Move(top if isinstance(top := self.sketch(), Sketch) else None, cost, forced)

    def fact(self) -> Fact:
        return Fact(self.formula, self.sketch())


def derived(context: Context, term: Expr, value: Expr, parts: Sequence[Value], *steps: tuple[Any, ...]) -> Value:
    """A value from those of some parts, by laws that express the term in them."""
    value = context.poly(value).expr
    chain = Chain(context, has_value(term, value)).know(*parts)
    for law in steps:
        chain.law(*law)
    return Value(term, value, chain.putting(*parts).fact())


def combined(context: Context, term: Expr, parts: Sequence[tuple[Expr, Value]], *steps: tuple[Any, ...]) -> Value:
    """The value of a term whose body is this combination of the parts' bodies."""
    coefficients, values = [c for c, _ in parts], [part for _, part in parts]
    linear = "linear", term, coefficients, [body_of(part.term) for part in values]
    return derived(context, term, make("add", *(c * part.value for c, part in parts)), values, linear, *steps)


def rewritten(context: Context, term: Expr, other: Value, *facts: Fact) -> Value:
    """The value of a term whose body agrees with that of another wherever it is read, which the facts may say."""
    if term is other.term:
        return other
    chain = Chain(context, has_value(term, other.value)).know(other, *facts)
    if context.poly(term) != context.poly(other.term):
        chain.law("same", term, body_of(other.term))
    return Value(term, other.value, chain.putting(other).fact())


def shifted(context: Context, total: Expr, offset: Expr, backwards: bool, evaluate: Evaluate) -> Value:
    """The value of a series or an integral, once its index x has become offset + x, or backwards offset - x."""
    law = "shift", total, offset, num(1), backwards
    moved = laws.shift(*law[1:])[1].args[-1].args[1].args[1]
    other = rewritten(context, moved, evaluate(context, context.canonical(moved)))
    return derived(context, total, other.value, [other], law)
