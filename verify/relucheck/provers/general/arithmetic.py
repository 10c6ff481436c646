"""Handing a goal to the scalar prover, with a variable in place of each term that it does not know."""

from collections.abc import Sequence

from relucheck.base import budget
from relucheck.kernel.rules.scalar.context import Context, Sequent
from relucheck.language import Expr
from relucheck.language.expr import BINDERS, make, num, rebuild, var, variables
from relucheck.provers.general.goals import is_general
from relucheck.provers.general.rows import is_plain
from relucheck.provers.scalar.proof_search import ProofSearch
from relucheck.provers.scalar.sketches import Sketch, step
from relucheck.provers.scalar.tactics import TACTICS

__all__ = ["Abstraction", "Reduced", "Scalars", "is_plain"]


class Abstraction:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.names: dict[Expr, Expr] = {}

    def of(self, expr: Expr, normal: bool = False) -> Expr:
        if not is_general(expr):
            return expr
        opaque = expr.op in (*BINDERS, "call", "entry") or (expr.op == "ind" and not is_plain(expr.args[0]))
        if not opaque:
            return rebuild(expr, [self.of(arg, normal) for arg in expr.args])
        if not normal and (form := self.context.poly(expr).expr) is not expr:
            return self.of(form, True)
        return self.names.setdefault(expr, var(f"#t{len(self.names)}"))


class Reduced:
    """That a goal follows from some formulas, as a scalar statement."""

    def __init__(self, sequent: Sequent, formulas: Sequence[Expr]) -> None:
        context, abstraction = sequent.context, Abstraction(sequent.context)
        self.goal, self.hypotheses = abstraction.of(sequent.goal), list(map(abstraction.of, formulas))
        for term, x in abstraction.names.items():
            p = context.poly(term)
            self.hypotheses += [make("lt" if context.positive(p) else "le", num(0), x)] * context.at_least_zero(p)
        self.integers = sorted(context.integers.intersection(variables(self.goal, *self.hypotheses)))
        self.names, self.values = [x.value for x in abstraction.names.values()], list(abstraction.names)

    def applied(self, sequent: Sequent) -> Sketch | None:
        """Its first premise is the scalar statement."""
        return step(sequent, "instance", self.integers, self.hypotheses, self.goal, self.names, self.values)


class Scalars:
    """The searches for scalar statements. One that is asked for again goes on where it stopped."""

    def __init__(self) -> None:
        self.searches: dict[Sequent, tuple[ProofSearch, float]] = {}

    def prove(self, sequent: Sequent, work: float) -> Sketch | None:
        if sequent not in self.searches:
            search = ProofSearch(sequent, TACTICS)
            search.root.dead = not search.root.proof and any(search.root.goal.points.fails(sequent.goal))
            self.searches[sequent] = search, 0
        search, spent = self.searches[sequent]
        if spent < work and not search.exhausted:
            with budget.limit(work=2 * (work - spent) + 100_000):
                search.grow(work - spent)
            self.searches[sequent] = search, work
        return search.root.proof
