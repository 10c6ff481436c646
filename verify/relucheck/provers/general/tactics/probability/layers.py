"""A mean as the integral of its tail."""

from collections.abc import Iterator, Sequence

from relucheck.language import Expr
from relucheck.language.binders import INFINITY, fresh_index
from relucheck.language.expr import conjuncts, node, opened, substitute, variables
from relucheck.provers.general.goals import Fact, Goal
from relucheck.provers.general.tactics.probability.instances import holes_of, quantified_hypotheses
from relucheck.provers.general.tactics.probability.terms import body, cite, fun, within
from relucheck.provers.general.totals import ZERO, body_of, extent


def by_tails(goal: Goal, total: Expr) -> Iterator[tuple[Expr, Sequence[Fact | None]]]:
    """The integral of what a hypothesis gives as a bound on each tail of the random term."""
    inner, term = within(goal.context), body(total)
    for formula in quantified_hypotheses(goal.context):
        t, *others = holes_of(formula)
        for h in conjuncts(opened(formula, t).args[0]) if not others else ():
            event = body(h.args[0]) if h.op in ("le", "lt", "eq") and h.args[0].op == "expect" else h
            if event.op != "ind" or event.args[0].op not in ("le", "lt") or event.args[0].args[0] is not t:
                continue
            x = event.args[0].args[1]
            if t.value not in variables(x) and inner.poly(x) == inner.poly(term):
                index = fresh_index(h)
                area = node("area", (substitute(h.args[1], {t: index}), node("range", (index, ZERO, INFINITY))))
                yield area, [cite(goal, "mean-from-tails", X=fun(x), g=fun(h.args[1], t))]


def layered(goal: Goal, terms: Sequence[Expr]) -> Iterator[Fact | None]:
    """An integral of probabilities is the mean of an integral, and exists below an integral that does."""
    for term in terms:
        if term.op == "area" and term.args[0].op == "expect":
            yield goal.law("exchange", term, depth=1)
            for h in goal.context.predicates if goal.formula.op == "exists" else ():
                if h.op == "exists" and h.args[0].op == "area" and extent(h.args[0]) == extent(term):
                    yield goal.law("between", term, fun(ZERO), body_of(h.args[0]), depth=1)
