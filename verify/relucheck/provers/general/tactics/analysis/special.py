"""What the normal form does not know of `erf` and `arctan`."""

from collections.abc import Iterator, Sequence

from relucheck.language import Expr
from relucheck.language.expr import PI, make
from relucheck.provers.general.goals import Fact, Goal
from relucheck.provers.general.tactics.analysis.chains import Chain


def tails(goal: Goal, near: Sequence[Expr]) -> Iterator[Fact]:
    context = goal.context
    for term in (term for term in near if term.op in ("erf", "arctan")):
        x = context.poly(term.args[0])
        if term.op == "arctan" and context.positive(x):
            angles = make("eq", term + make("arctan", 1 / x.expr), PI / 2)
            yield Chain(context, angles).law("lemma", "arctan_inverse", [x.expr]).fact()
        elif term.op == "erf" and context.at_least_zero(x):
            tail = make("le", 1 - make("exp", -(x.expr**2)), term)
            yield Chain(context, tail).law("lemma", "erf_tail", [x.expr]).fact()
