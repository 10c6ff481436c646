"""What sums, series, integrals, means and limits have in common: they are linear, and they keep order."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from relucheck.kernel import Refusal
from relucheck.kernel.arithmetic.derivatives import derivative
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Context, Sequent
from relucheck.kernel.rules.scalar.polynomials import Monomial, Poly
from relucheck.language import Expr
from relucheck.language.binders import exists, function, inside, with_body
from relucheck.language.expr import BINDERS, conjuncts, make, num, opened, substitute, var
from relucheck.provers.general.goals import Fact, Goal, Move
from relucheck.provers.scalar.sketches import Sketch

Combination = Sequence[tuple[Expr, Expr]]
"""Coefficients, each with a total. All the totals have one range."""

ZERO, ONE = num(0), num(1)


def body_of(total: Expr) -> Expr:
    """Its body, as a function."""
    return function(total.args[0], total.args[1].args[0])


def extent(total: Expr) -> tuple[object, ...]:
    """What two totals in normal form share if they can be joined."""
    return total.op, total.value, *total.args[1].args[1:]


def total_of(like: Expr, body: Expr, x: Expr) -> Expr:
    """The total over the same range of a term in the variable x."""
    return with_body(like, substitute(body, {x: like.args[1].args[0]}))


def outermost(*roots: Expr) -> list[Expr]:
    """The binders, calls and entries that lie inside no other."""
    found: dict[Expr, None] = {}
    seen, pending = set[Expr](), list(reversed(roots))
    while pending:
        if (part := pending.pop()) not in seen:
            seen.add(part)
            if part.op in BINDERS or part.op in ("call", "entry"):
                found[part] = None
            else:
                pending += reversed(part.args)
    return list(found)


def value(combination: Combination) -> Expr:
    return make("add", *(c * total for c, total in combination))


def joined(combination: Combination) -> Expr:
    """The one total whose body is this combination of their bodies."""
    like = combination[0][1]
    return with_body(like, make("add", *(c * opened(total, like.args[1].args[0]) for c, total in combination)))


def monomials(context: Context, total: Expr) -> Combination:
    """The total as a combination of those of monomials, in which each factor depends on the index."""
    inner, (x,) = context.around(total)
    groups: dict[Monomial, list[Poly]] = {}
    for m, c in inner.assuming(inside(total, x)).poly(opened(total, x)).ordered:
        varying = tuple(pair for pair in m if x.value in pair[0].variables)
        groups.setdefault(varying, []).append(Poly({tuple(pair for pair in m if pair not in varying): c}))
    return [(Poly.sum(cs).expr, total_of(total, Poly.product(m).expr, x)) for m, cs in groups.items()]


def slope(context: Context, term: Expr, x: Expr) -> Expr:
    """The derivative by a variable or by a total, with all other general terms held fixed."""
    names = {part: var(f"#fixed {k}") for k, part in enumerate(outermost(term))}
    result = derivative(substitute(term, names), names.get(x, x))
    return context.poly(substitute(result, {name: part for part, name in names.items()})).expr


def tangent(context: Context, gap: Expr, like: Expr) -> tuple[Combination, Expr]:
    """A term as a combination of its totals over one range, and a rest. Each coefficient is the term's slope in that
    total. So where the term is not linear, comparing the bodies compares with a tangent, as for Jensen's inequality."""
    own = [term for term in outermost(gap) if term.op == like.op and extent(term) == extent(like)]
    combination = [(slope(context, gap, term), term) for term in own]
    return combination, context.poly(gap - value(combination)).expr


def concluded(goal: Goal, formula: Expr, facts: Sequence[Fact | None], depth: int = 0) -> Fact | None:
    """A formula that follows from some facts. That last step is an open goal too, which is best if it is evident."""
    known = [fact for fact in facts if fact]
    if len(known) < len(facts):
        return None
    formulas = [fact.formula for fact in known]
    last = Sequent(goal.context.assuming(*formulas), plain(formula))
    sketch = Sketch("know", (formulas,), [*(fact.sketch for fact in known), last])
    return Fact(last.goal, sketch, max([depth, *(fact.depth for fact in known)]))


def linear(goal: Goal, combination: Combination, depth: int = 0) -> Fact | None:
    """`joined` exists and equals `value`. That each of the totals exists is left open."""
    coefficients, totals = zip(*combination, strict=True)
    return goal.law("linear", totals[0], coefficients, list(map(body_of, totals)), depth=depth)


def expanded(goal: Goal, total: Expr, depth: int = 0) -> Fact | None:
    """The total exists and is the combination of its `monomials`; None if it is one. Their existence is left open."""
    parts = monomials(goal.context, total)
    if len(parts) == 1 and parts[0][0] is ONE:
        return None
    return linear(goal, parts, depth) if parts else goal.law("linear", total, [], [])


def ordered(goal: Goal, low: Expr, high: Expr, depth: int = 0, strictly: bool = False) -> Fact | None:
    """low <= high, for totals over one range. That they exist, and the order of their bodies, are left open."""
    return goal.law("order", low, body_of(high), strictly, depth=depth)


def existence(goal: Goal, total: Expr, fact: Fact | None) -> Sketch | None:
    """That the total exists, from a fact that says so among other things, perhaps of another form of the total."""
    if fact and exists(total) in conjuncts(fact.formula) and isinstance(fact.sketch, Sketch):
        return fact.sketch  # A law proves each part of what it gives.
    shown = concluded(goal, exists(total), [fact])
    return shown.sketch if shown and isinstance(shown.sketch, Sketch) else None


def supplied(goal: Goal, fact: Fact | None, *reasons: Fact | None) -> Fact | None:
    """The fact of a law, with a reason for each of the first totals whose existence it needs."""
    if fact and isinstance(fact.sketch, Sketch):
        needed = [p.goal for p in fact.sketch.premises if isinstance(p, Sequent) and p.goal.op == "exists"]
        for formula, reason in zip(needed, reasons, strict=False):
            fact.sketch.then(formula, partial(_exists_by, goal, reason))
    return fact


def _exists_by(goal: Goal, reason: Fact | None, sequent: Sequent) -> Sketch | None:
    return existence(goal, sequent.goal.args[0], reason)


def nonnegative(
    goal: Goal, combination: Combination, rest: Expr = ZERO, depth: int = 0, strictly: bool = False
) -> Fact | None:
    """0 <= value(combination) + rest, from the same inequality between the bodies, which is left open with the
    existence of the totals. Only sums, means and limits can take in a rest, and only means can do it `strictly`."""
    joint, op = joined(combination), "lt" if strictly else "le"
    formula = make(op, ZERO, value(combination) + rest)
    if joint.op == "sum":
        first, last = goal.context.limits(joint)
        share = ZERO if rest is ZERO else -rest / (last - first + 1).expr
        return concluded(goal, formula, [ordered(goal, with_body(joint, share), joint, depth, strictly)])
    floor = with_body(joint, -rest)
    level = goal.law("linear", floor, [], []) if rest is ZERO else goal.law("constant", floor)
    whole, order = linear(goal, combination, depth), ordered(goal, floor, joint, depth, strictly)
    if not (level and whole and order):
        return None
    supplied(goal, order, level, whole)
    return concluded(goal, formula, [whole, concluded(goal, make(op, ZERO, joint + rest), [level, order])])


def pointwise(goal: Goal, op: str, cost: int = 1) -> Iterator[Move]:
    """Prove an inequality by the one between the bodies of its totals of one kind. There is a move for each range."""
    if goal.formula.op not in ("le", "lt"):
        return
    gap = goal.context.gap(goal.formula).expr
    for like in {extent(term): term for term in outermost(gap) if term.op == op}.values():
        with suppress(Refusal):
            combination, rest = tangent(goal.context, gap, like)
            fact = nonnegative(goal, combination, rest, strictly=goal.formula.op == "lt")
            yield Move(fact and goal.using([fact]), cost)
