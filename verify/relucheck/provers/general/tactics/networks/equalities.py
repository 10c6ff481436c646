"""Proofs of equations, put together from smaller ones. Each is built only once it is needed."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from relucheck.kernel import Refusal
from relucheck.kernel.rules.scalar.context import Context, Sequent
from relucheck.language import Expr
from relucheck.language.expr import make
from relucheck.provers.scalar.sketches import EVIDENT, Sketch, step

Part = Sketch | Sequent


class Equality(NamedTuple):
    old: Expr
    new: Expr
    proof: Callable[[], Part]
    """Of `old == new`. It may have open goals."""

    def sequent(self, context: Context) -> Sequent:
        return Sequent(context, make("eq", self.old, self.new))

    def then(self, later: "Equality") -> "Equality":
        if self.old is self.new or later.old is later.new:
            return later if self.old is self.new else self
        other = make("eq", later.old, later.new)
        return Equality(self.old, later.new, lambda: Sketch("convert", (other, False), [self.proof(), later.proof()]))


def evident(old: Expr, new: Expr) -> Equality:
    return Equality(old, new, lambda: EVIDENT)


def left_open(context: Context, old: Expr, new: Expr) -> Equality:
    return Equality(old, new, lambda: Sequent(context, make("eq", old, new)))


def by(context: Context, old: Expr, new: Expr, how: Callable[[Sequent], Sketch | None]) -> Equality:
    return Equality(old, new, cache(lambda: needed(how(Sequent(context, make("eq", old, new))))))


def needed(sketch: Sketch | None) -> Sketch:
    if not sketch:
        raise Refusal("a step of a rewriting was refused")
    return sketch


def filled(sketch: Sketch | None, parts: Iterable[Equality], backwards: bool = False) -> Sketch:
    """The step with a proof for each of its premises that is one of these equations."""
    sketch, known = needed(sketch), {make("eq", part.old, part.new): part for part in parts}
    for k, premise in enumerate(sketch.premises):
        if isinstance(premise, Sequent) and premise.goal in known:
            sketch.premises[k] = known[premise.goal].proof()
    return sketch


def congruent(context: Context, old: Expr, new: Expr, parts: Iterable[Equality] = ()) -> Equality:
    """Arguments that differ, and whose equation is not among the parts, are left open."""
    known = list(parts)
    return (
        by(context, old, new, lambda sequent: filled(step(sequent, "congruent"), known))
        if old is not new
        else evident(old, new)
    )


def by_cases(context: Context, old: Expr, new: Expr, condition: Expr, *ways: Callable[[Context], Equality]) -> Equality:
    """With one way where the condition holds, and one where it fails. Without a way, that case is evident."""

    def how(sequent: Sequent) -> Sketch:
        sketch = needed(step(sequent, "cases", condition))
        cases = [case.context for case in sketch.leaves()]
        sketch.premises[:] = [ways[k](case).proof() if k < len(ways) else EVIDENT for k, case in enumerate(cases)]
        return sketch

    return by(context, old, new, how)
