"""What the normal form does not know of `erf` and `arctan`."""

from collections.abc import Iterator, Sequence

from relucheck.language import Expr
from relucheck.language.expr import make
from relucheck.provers.general.goals import Fact, Goal
from relucheck.provers.general.tactics.analysis.chains import Chain


def symmetries(goal: Goal, near: Sequence[Expr]) -> Iterator[Fact | None]:
    context = goal.context
    for term in (term for term in near if term.op in ("erf", "arctan")):
        x = context.poly(term.args[0])
        if not context.at_least_zero(x) and x.ordered[0][1] < 0:
            yield goal.lemma(f"{term.op}-odd", x=(-x).expr)
        elif term.op == "arctan" and context.positive(x):
            yield goal.lemma("arctan-inverse", x=x.expr)
        elif term.op == "erf" and context.at_least_zero(x):
            tail = make("le", 1 - make("exp", -(x.expr**2)), term)
            yield Chain(context, tail).law("lemma", "erf_tail", [x.expr]).fact()
