"""Instances of the hypotheses at each term of a sum, added up."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from relucheck.base import budget
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar import laws
from relucheck.kernel.rules.scalar.context import Context, Sequent
from relucheck.kernel.rules.scalar.polynomials import Poly
from relucheck.kernel.rules.scalar.quantifiers import at
from relucheck.language import Expr
from relucheck.language.binders import function, with_body
from relucheck.language.expr import conjuncts, node, num, substitute
from relucheck.provers.general.goals import Fact, Goal, closed_terms
from relucheck.provers.general.instances import candidates
from relucheck.provers.general.patterns import pattern_of
from relucheck.provers.scalar.sketches import Sketch, step

MAX_SUMS, MAX_FACTS = 4, 8


def _weighted(inner: Context, formulas: Sequence[Expr], body: Poly, i: Expr, near: Sequence[Expr]) -> Iterator[Expr]:
    """Terms that are at least 0 and hold the body: the gap of an instance, times what the body has beside its call."""
    ((m, _),) = body
    for atom in (atom for atom, k in m if k == 1 and atom.expr.op == "call" and i.value in atom.variables):
        weight = Poly({tuple(pair for pair in m if pair[0] is not atom): body.terms[m]})
        if not inner.at_least_zero(weight) and any(other.expr.value == atom.expr.value for other in weight.atoms):
            continue
        for formula in formulas:
            for values in candidates(inner, formula, [atom.expr, *near], 12):
                guard, said = map(plain, at(formula, "all", values))
                budget.spend(200)
                gaps = [inner.gap(c) for c in conjuncts(said) if c.op in ("le", "lt", "eq")]
                gaps = [gap for gap in gaps if ((atom, 1),) in gap.terms]
                if gaps and not any(inner.truth(c) is False for c in conjuncts(guard)):
                    yield from (node("mul", (weight.expr, gap.expr)) for gap in gaps)


def _ordered(sequent: Sequent, zero: Expr, f: Expr) -> Sketch | None:
    return step(sequent, "order", zero, f, False)


def summed(goal: Goal, terms: Sequence[Expr]) -> Iterator[Fact]:
    """For hypotheses over real numbers or vectors. Those on the terms of a sequence are left to other tactics."""
    context = goal.context
    formulas = [h for h in context.predicates if h.op == "all" and set(pattern_of(h).kinds) != {"int"}]
    formulas = [h for h in formulas if any(trigger.op == "call" for trigger in pattern_of(h).triggers)]
    written = [term for term in goal.near if term.op == "sum"] if formulas else []
    near = [term for term in goal.near if term.op == "call"]
    totals = dict.fromkeys(atom.expr for term in written for atom in context.poly(term).atoms if atom.op == "sum")
    for total in islice(totals, MAX_SUMS):
        inner, i, body = context.inside(total, goal.formula)
        own = [term for other in totals for term in closed_terms(context.inside(other, goal.formula)[2])]
        if len(p := inner.poly(body)) == 1:
            for term in islice(dict.fromkeys(_weighted(inner, formulas, p, i, [*near, *own])), MAX_FACTS):
                index, zero = total.args[1].args[0], with_body(total, num(0))
                f = function(substitute(term, {i: index}), index)
                sequent = Sequent(context, plain(laws.order(zero, f, False)[1]))
                doubtful = not inner.at_least_zero(inner.poly(term.args[0]))
                yield Fact(sequent.goal, sequent, 0, partial(_ordered, sequent, zero, f), doubtful)
