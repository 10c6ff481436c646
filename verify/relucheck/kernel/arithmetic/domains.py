"""The condition under which an expression is defined."""

from relucheck.kernel.verdicts import Refusal
from relucheck.language.expr import BINDERS, MEASURES, TRUE, Expr, conjuncts, make, node, num, walk
from relucheck.language.operations import OPERATIONS

_ZERO = num(0)


def defined(expr: Expr) -> Expr:
    """A formula that is itself defined everywhere, read from the left, and true exactly where `expr` is defined."""
    known: dict[Expr, Expr] = {}
    for part in walk(expr):
        inner = [known[arg] for arg in part.args]
        if part.op in MEASURES:
            raise Refusal(f"cannot tell where a {part.op} is defined")
        if part.op in BINDERS and inner[0] is not TRUE:  # No term is undefined.
            faults = node("sum", (make("ind", make("not", inner[0])), part.args[1]))
            known[part] = _all(inner[1], make("le", faults, _ZERO))
        elif part.op in ("and", "or"):
            known[part] = TRUE
            for arg in reversed(part.args):  # What follows `arg` is read only if `arg` does not decide.
                decides = arg if part.op == "or" else make("not", arg)
                known[part] = _all(known[arg], TRUE if known[part] is TRUE else make("or", decides, known[part]))
        else:
            known[part] = _all(*inner, domain(part))
    return known[expr]


def _all(*formulas: Expr) -> Expr:
    needed = [formula for formula in formulas if formula is not TRUE]
    return make("and", *dict.fromkeys(conjuncts(*needed))) if needed else TRUE


def domain(expr: Expr) -> Expr:
    """Where the operation at the top of `expr` is defined, given that its arguments are."""
    op, args = expr.op, expr.args
    if op == "div":
        return TRUE if args[1].op == "num" and args[1].value else make("ne", args[1], _ZERO)
    if op in ("factorial", "binomial"):
        return make("and", make("le", _ZERO, args[0]), *map(whole, args))
    if op in OPERATIONS and (relation := OPERATIONS[op].domain):
        return make(relation, _ZERO, args[0])
    if op != "pow":
        return TRUE
    base, exponent = args
    if base.op == "num" and base.value > 0:
        return TRUE
    if exponent.op != "num":
        at_zero = make("and", make("eq", base, _ZERO), make("le", _ZERO, exponent))
        return make("or", make("lt", _ZERO, base), at_zero, make("and", make("lt", base, _ZERO), whole(exponent)))
    if exponent.value.q == 1:
        return TRUE if exponent.value >= 0 else make("ne", base, _ZERO)
    return make("le" if exponent.value > 0 else "lt", _ZERO, base)


def whole(x: Expr) -> Expr:
    return make("eq", make("floor", x), x)
