"""The negation normal form."""

from relucheck.base import budget
from relucheck.language.arithmetic import RELATIONS
from relucheck.language.expr import PREDICATES, Expr, make, node

_DUALS = {"lt": "le", "le": "lt", "eq": "ne", "ne": "eq", "and": "or", "or": "and", "true": "false", "false": "true"}


def plain(formula: Expr, truth: bool = True) -> Expr:
    """The formula, or its negation, with `not` only on predicates. A bound on a max or an abs is one on each part."""
    budget.spend(2)
    if formula.op == "not":
        return plain(formula.args[0], not truth)
    if formula.op in PREDICATES:
        return _predicate(formula, truth)
    op = formula.op if truth else _DUALS[formula.op]
    if op not in RELATIONS:
        parts = [plain(arg, truth) for arg in formula.args]
        flat = [part for whole in parts for part in (whole.args if whole.op == op else [whole])]
        return make(op, *dict.fromkeys(flat))
    a, b = formula.args if truth or op in ("eq", "ne") else formula.args[::-1]
    if op in ("lt", "le") and (a.op in ("max", "abs") or b.op == "min"):
        lefts = a.args if a.op == "max" else (a.args[0], -a.args[0]) if a.op == "abs" else (a,)
        return plain(make("and", *(make(op, x, y) for x in lefts for y in (b.args if b.op == "min" else (b,)))))
    return make(op, a, b)


def _predicate(formula: Expr, truth: bool) -> Expr:
    op, (body, *spans) = formula.op, formula.args
    if op in ("all", "any"):
        inner = node("where", (plain(body.args[0], truth), body.args[1]))
        return node(op if truth else "any" if op == "all" else "all", (inner, *spans))
    formula = node(op, (plain(body), *spans)) if op == "surely" else formula
    return formula if truth else make("not", formula)
