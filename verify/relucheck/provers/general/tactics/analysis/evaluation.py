"""Finding the value of a limit, a series, an integral or a derivative, and putting it into the goal."""

from collections.abc import Iterator
from contextlib import suppress

from relucheck.base import budget
from relucheck.kernel import Refusal
from relucheck.kernel.rules.scalar.context import Context
from relucheck.kernel.rules.scalar.signs import ZERO
from relucheck.language import Expr
from relucheck.language.binders import exists, inside
from relucheck.language.expr import TRUE, make, num, opened, substitute, var
from relucheck.provers.general.goals import Fact, Goal, Move, closed_terms, is_general
from relucheck.provers.general.tactics.analysis.chains import (
    Chain,
    NoValue,
    Undetermined,
    Value,
    assumed,
    combined,
    depends,
    rewritten,
)
from relucheck.provers.general.tactics.analysis.derivatives import by_another, derivative_value
from relucheck.provers.general.tactics.analysis.eventually import eventually
from relucheck.provers.general.tactics.analysis.integrals import integral_value
from relucheck.provers.general.tactics.analysis.limits import limit_value
from relucheck.provers.general.tactics.analysis.near import FAR, Approach
from relucheck.provers.general.tactics.analysis.series import closed_form, series_value
from relucheck.provers.general.tactics.analysis.shapes import solved
from relucheck.provers.general.totals import monomials, outermost, total_of
from relucheck.provers.scalar.sketches import Sketch, step

OPS = ("limit", "series", "area", "derivative")


def evaluate(context: Context, term: Expr) -> Value:
    """Raises `NoValue` or `Undetermined` if no value is found. The proof has open goals, which should be easy."""
    budget.spend(1000)
    if (simpler := _with_inner_values(context, term)) is not term:
        other = evaluate(context, simpler)
        return by_another(context, term, other) if term.op == "derivative" else rewritten(context, term, other)
    if term.op in ("limit", "derivative"):
        return limit_value(context, term) if term.op == "limit" else derivative_value(context, term)
    try:
        return series_value(context, term, evaluate) if term.op == "series" else integral_value(context, term, evaluate)
    except NoValue:
        parts = monomials(context, term)
        if len(parts) == 1 and parts[0][0] is num(1):
            raise
    return combined(context, term, [(c, known_value(context, part)) for c, part in parts])


def known_value(context: Context, term: Expr) -> Value:
    """A term that the hypotheses speak of may stand for its own value."""
    if is_general(term.args[0]) and context.evident(exists(term)):
        return assumed(context, term, term)
    return evaluate(context, term)


def _with_inner_values(context: Context, term: Expr) -> Expr:
    """The term with a value for each one in its body that has one."""
    ops = (*OPS, *["sum"] * (term.op == "limit"))
    if not any(part.op in ops for part in outermost(term.args[0])):
        return term
    around, (x,) = context.around(term)
    inner, body, values = around.assuming(inside(term, x)), opened(term, x), {}
    if term.op == "limit" and not (approach := Approach.of(term)).sides:
        inner = inner.assuming(
            make("le", FAR, approach.height(x))
            if not approach.finite
            else make("lt", num(0), approach.height(x).args[1])
        )
    for part in (part for part in outermost(body) if part.op in ops):
        try:
            values[part] = closed_form(inner, part) if part.op == "sum" else evaluate(inner, part).value
        except Undetermined as missing:
            if not depends(missing.term, x):
                raise
        except NoValue:
            pass
    return total_of(term, substitute(body, values), x) if values else term


def deciding(goal: Goal, missing: Undetermined) -> Sketch | None:
    """Learn a sign, or else take it case by case."""
    context, p, zero = goal.context, missing.term, num(0)
    if not p.variables:
        return None
    for op in ("lt", "le") if missing.strictly else ("le",):
        for formula in (make(op, zero, p.expr), make(op, p.expr, zero)):
            if context.truth(formula) is None and (proof := goal.shows(formula)):
                return goal.using([Fact(formula, proof)])
    if not missing.strictly or not context.sign(p) & ZERO:
        return goal.step("cases", make("lt" if missing.strictly else "le", zero, p.expr))
    for x in map(var, sorted(p.variables)):
        with suppress(NoValue):
            value = context.poly(solved(context, p, x, zero)).expr
            if context.sign(p) == ZERO:
                return goal.step("replace", x, value)
            sketch = goal.step("cases", make("eq", zero, p.expr))
            return sketch and sketch.then(0, lambda there: step(there, "replace", x, value))  # noqa: B023
    return None


def _putting_values(goal: Goal, terms: list[Expr], cost: int) -> Iterator[Move]:
    values = []
    for term in terms:
        try:
            found = evaluate(goal.context, term)
        except Undetermined as missing:
            yield Move(deciding(goal, missing), cost)
            continue
        except Refusal:
            continue
        if term in closed_terms(found.value) or goal.context.poly(found.value) == goal.context.poly(term):
            continue
        if proof := goal.closed(found.fact.sketch, min(goal.depth, 2) if outermost(term.args[0]) else 0):
            values.append(found._replace(fact=Fact(found.fact.formula, proof)))
    if values:
        chain = Chain(goal.context, goal.formula).know(*values).putting(*values)
        yield chain.move(cost, forced=all(value.term.op != "area" for value in values))


def _outer(*formulas: Expr) -> list[Expr]:
    return [term for term in outermost(*formulas) if term.op in OPS]


def in_the_goal(goal: Goal) -> Iterator[Move]:
    context = goal.context
    if not _outer(goal.formula):
        return
    given = {h: TRUE for h in context.predicates if h.op == "exists"}
    valued = {h.args[0] for h in context.facts if h.op == "eq" and not _outer(h.args[1])}
    terms = _outer(substitute(goal.formula, given))
    stated = {t for t in terms if exists(t) in given and t in valued and t.op == "limit"}
    yield from _putting_values(goal, [term for term in terms if term not in stated], 0)


def in_the_hypotheses(goal: Goal) -> Iterator[Move]:
    if goal.depth and (terms := _outer(*goal.context.facts)):
        yield from _putting_values(goal, [term for term in terms if not is_general(term.args[0])], 1)


def near_a_point(goal: Goal) -> Iterator[Move]:
    if approach := Approach.behind(goal.formula):
        try:
            for chain in eventually(goal.context, goal.formula, approach):
                yield chain.move()
        except Undetermined as missing:
            yield Move(deciding(goal, missing), 0)
