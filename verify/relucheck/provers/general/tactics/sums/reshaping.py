"""Freeing the sums of a goal from an absolute value, a root or a logarithm around them."""

from collections.abc import Iterator, Sequence

from relucheck.kernel.rules.scalar.context import Sequent
from relucheck.kernel.rules.scalar.polynomials import Poly
from relucheck.language import Expr
from relucheck.language.expr import make, num
from relucheck.provers.general.goals import Goal, Move
from relucheck.provers.general.linear import by_z3
from relucheck.provers.general.tactics.sums.offers import by_rule
from relucheck.provers.general.tactics.sums.signs import sums_among
from relucheck.provers.general.tactics.sums.termwise import sums_in
from relucheck.provers.scalar.sketches import Sketch, step
from relucheck.provers.scalar.solving import grouped
from relucheck.provers.scalar.tactics.facts import is_tractable

RLIMIT = 15_000


def unwrapped(goal: Goal) -> Iterator[Move]:
    if goal.formula.op not in ("le", "lt") or not goal.depth or not sums_among(goal.terms):
        return
    context, less = goal.context, "<" if goal.formula.op == "lt" else "<="
    gap = context.gap(goal.formula)
    for atom in (atom for atom in gap.atoms if atom.op in ("abs", "ln") and sums_in(context, atom.expr)):
        groups = grouped(gap, lambda other, atom=atom: other is atom)  # type: ignore[misc]
        scale, rest = -groups.pop(((atom, 1),), Poly({})), groups.pop((), Poly({}))
        values = {"a": atom.args[0].expr, "b": rest.expr, "c": scale.expr}
        if groups or not context.at_least_zero(scale):
            continue
        if atom.op == "abs":
            yield Move(by_rule(goal, f"c*a {less} b; -c*a {less} b => c*abs(a) {less} b", **values))
        else:
            for bound in (f"a {less} exp(b/c)", f"c*(a - 1) {less} b"):
                yield Move(by_rule(goal, f"a > 0; c > 0; {bound} => c*ln(a) {less} b", **values))
    rooted = [atom for m, _ in gap for atom, k in m if k.denominator == 2 and sums_in(context, atom.expr)]
    upper = Poly({m: c for m, c in gap if c > 0})
    squares = upper * upper - (upper - gap) * (upper - gap) if rooted and len(gap) <= 4 else gap
    if rooted and not any(atom in rooted and k.denominator == 2 for m, _ in squares for atom, k in m):
        yield Move(by_rule(goal, f"b >= 0; a^2 {less} b^2 => a {less} b", a=(upper - gap).expr, b=upper.expr))


def vanishing(goal: Goal) -> Iterator[Move]:
    """A root of a sum has no slope where the sum is 0, and cannot be cancelled there. That case is taken apart."""
    if goal.formula.op not in ("le", "lt") or goal.depth < 2 or not sums_among(goal.terms):
        return
    bases = (
        term.args[0] for term in goal.terms if term.op == "sqrt" or (term.op == "pow" and term.args[1].op != "num")
    )
    open_ = [make("lt", num(0), base) for base in bases if base.op == "sum"]
    undecided = [formula for formula in open_ if goal.context.truth(formula) is None]
    yield from [Move(_cases(goal.sequent, undecided[:3]))] if undecided else ()


def _cases(sequent: Sequent, formulas: Sequence[Expr]) -> Sketch | None:
    """Each formula in turn fails, or they all hold."""
    sketch = step(sequent, "cases", formulas[0]) if formulas else None
    return sketch and sketch.then(0, lambda holding: _cases(holding, formulas[1:]))


def as_numbers(goal: Goal) -> Iterator[Move]:
    """A goal without roots often follows from the hypotheses alone, and the facts on norms would only bury that."""
    if goal.formula.op not in ("le", "lt", "eq") or not any(
        term.op == "sqrt" and term.args[0].op == "sum" for term in goal.terms
    ):
        return
    context, gap = goal.context, goal.context.gap(goal.formula)
    known = {formula: p for formula, (p, _) in context.facts.items() if not p.variables.isdisjoint(gap.variables)}
    spoken_of = {atom for p in known.values() for atom in p.atoms}
    harmful = [m for m, c in gap if not context.at_least_zero(Poly({m: c}))]
    rootless = all(atom.op != "base" and k.denominator == 1 for m, _ in gap for atom, k in m)
    bounded = all(atom in spoken_of for m in harmful for atom, _ in m)
    if rootless and bounded and is_tractable([gap, *known.values()], RLIMIT):
        yield Move(by_z3(goal.sequent, list(context.facts), "real", RLIMIT), 0)
