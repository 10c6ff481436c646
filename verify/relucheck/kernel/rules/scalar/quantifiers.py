"""The steps for quantifiers, and for what holds at almost all outcomes."""

from collections.abc import Sequence

from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Context, Sequent
from relucheck.kernel.verdicts import Refusal
from relucheck.language.binders import kinds
from relucheck.language.domains import whole
from relucheck.language.expr import Expr, make, node, opened, var, variables


def at(binder: Expr, op: str, values: Sequence[Expr]) -> tuple[Expr, Expr]:
    """That the values lie in the range of a quantifier, and its formula there."""
    if binder.op != op or len(values) != len(binder.args) - 1:
        raise Refusal(f"the step needs an `{op}`, and a value for each of its indices")
    body, guard = opened(binder, *values).args
    return make("and", *(whole(x) for x, kind in zip(values, kinds(binder), strict=True) if kind == "int"), guard), body


def _fresh(s: Sequent, names: Sequence[str], *others: Expr) -> list[Expr]:
    taken = {*variables(*s.context.hypotheses, s.goal, *others), *s.context.integers}
    if taken.intersection(names) or len(set(names)) < len(names):
        raise Refusal("a new variable is not new")
    return list(map(var, names))


def _named(s: Sequent, binder: Expr, op: str, names: Sequence[str]) -> tuple[Context, Expr]:
    """The context with a new variable in the range of each index, and the quantifier's formula there."""
    values = _fresh(s, names, binder)
    body, guard = at(binder, op, values)[1], opened(binder, *values).args[1]
    integers = [name for name, kind in zip(names, kinds(binder), strict=True) if kind == "int"]
    return s.context.other([*s.context.integers, *integers], [*s.context.hypotheses, guard]), body


def arbitrary(s: Sequent, names: Sequence[str]) -> list[Sequent]:
    """To prove `all`, prove its formula for new variables."""
    context, body = _named(s, s.goal, "all", names)
    return [Sequent(context, plain(body))]


def choose(s: Sequent, formula: Expr, names: Sequence[str]) -> list[Sequent]:
    """Prove an `any`, and name values for which it holds."""
    context, body = _named(s, formula, "any", names)
    return [Sequent(s.context, plain(formula)), Sequent(context.assuming(body), s.goal)]


def exhibit(s: Sequent, values: Sequence[Expr]) -> list[Sequent]:
    """To prove `any`, prove that some values lie in its range, and its formula for them."""
    return [Sequent(s.context, plain(part)) for part in at(s.goal, "any", values)]


def outcome(s: Sequent, name: str) -> list[Sequent]:
    """To prove `surely`, prove its formula at an outcome at which the hypotheses that hold surely do hold."""
    if s.goal.op != "surely":
        raise Refusal("the goal is not about almost all outcomes")
    (omega,) = _fresh(s, [name])
    there = (at_outcome(h, omega) for h in s.context.hypotheses)
    return [Sequent(s.context.assuming(*there), plain(opened(s.goal, omega)))]


def at_outcome(formula: Expr, omega: Expr) -> Expr:
    """If the formula holds, this does for almost all outcomes. Only countably many null sets may be joined."""
    if formula.op == "surely":
        return opened(formula, omega)
    if formula.op in ("and", "or"):
        return make(formula.op, *(at_outcome(part, omega) for part in formula.args))
    if formula.op == "any" or (formula.op == "all" and "real" not in kinds(formula)):
        body, guard = formula.args[0].args
        return node(formula.op, (node("where", (at_outcome(body, omega), guard)), *formula.args[1:]))
    return formula
