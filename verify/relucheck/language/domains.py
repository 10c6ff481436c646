"""The condition under which an expression is defined, and what a hypothesis says."""

from relucheck.language.binders import bare, exists, quantified, throughout, with_body
from relucheck.language.expr import (
    BINDERS,
    GENERAL,
    TRUE,
    Expr,
    conjuncts,
    free_indices,
    make,
    node,
    num,
    opened,
    rebuild,
    walk,
)
from relucheck.language.operations import OPERATIONS

_ZERO = num(0)
_DUALS = {"and": "or", "or": "and", "all": "any", "any": "all"}


def defined(expr: Expr, weakly: bool = False) -> Expr:
    """A formula that is itself defined everywhere, read from the left, and true exactly where `expr` is defined.

    `weakly`, it asks nothing of the instances of a quantifier or the values of an integrand. A hypothesis such as
    any(1/x > 0 for x in R) then says what its reader takes it to say, and is not false for being undefined at 0.
    """
    known: dict[Expr, Expr] = {}
    for part in walk(expr):
        inner = [known[arg] for arg in part.args]
        if part.op in ("sup", "inf", "integral", "lipschitz"):
            wide = _widened(part)
            known[part] = node("exists", (part,)) if wide is part else defined(wide, weakly)
        elif part.op in ("all", "any", "greatest"):
            (body, guard), spans = part.args[0].args, part.args[1:]
            pairs = [] if weakly and part.op != "greatest" else [(known[guard], TRUE), (known[body], guard)]
            needed = (node("all", (node("where", pair), *spans)) for pair in pairs if pair[0] is not TRUE)
            known[part] = _all(*needed, exists(part))
        elif part.op in BINDERS:
            body = TRUE if inner[0] is TRUE or (weakly and part.op == "area") else _each_defined(part, inner[0])
            known[part] = _all(*inner[1:], domain(part), body, exists(part))
        elif part.op in ("and", "or"):
            known[part] = TRUE
            for arg in reversed(part.args):  # What follows `arg` is read only if `arg` does not decide.
                decides = arg if part.op == "or" else make("not", arg)
                known[part] = _all(known[arg], TRUE if known[part] is TRUE else make("or", decides, known[part]))
        else:
            known[part] = TRUE if part.op == "exists" else _all(*inner, domain(part))
    return known[expr]


def _each_defined(binder: Expr, condition: Expr) -> Expr:
    """The condition, in the binder's indices, holds wherever the binder reads its body."""
    if binder.op in ("sum", "prod") and not any(part.op in GENERAL or part.op == "call" for part in walk(binder)):
        return make("le", node("sum", (make("ind", make("not", condition)), binder.args[1])), _ZERO)
    if binder.op == "independent":
        members = node("independent", (node("surely", (condition, binder.args[2])), binder.args[1]))
        return throughout(members, lambda i: opened(members, i))
    parts = conjuncts(condition) if binder.op in ("expect", "surely") else []
    fixed = [part for part in parts if binder.args[1].args[0] not in free_indices(part)]  # There is an outcome.
    rest = with_body(binder, _all(*(part for part in conjuncts(condition) if part not in fixed)))
    return _all(*fixed, TRUE if rest.args[0] is TRUE else throughout(binder, lambda x: opened(rest, x)))


def _widened(measure: Expr) -> Expr:
    """A supremum over a closed box, or an integral over a closed interval, in the operations of general statements."""
    body, *spans = measure.args
    closed = make("and", *(make("le", *pair) for x, a, b in (s.args for s in spans) for pair in ((a, x), (x, b))))
    if measure.op in ("sup", "inf"):
        signed = node("where", (body if measure.op == "sup" else -body, closed))
        greatest = node("greatest", (signed, *(bare(span.args[0]) for span in spans)))
        return greatest if measure.op == "sup" else -greatest
    if measure.op == "lipschitz" or len(spans) > 1:
        return measure
    at_ends = TRUE if defined(body) is TRUE else quantified("all", spans[0].args[0], "real", closed, defined(body))
    return node("provided", (node("area", measure.args), at_ends))


def total(expr: Expr) -> Expr:
    """The same value wherever `expr` is defined, without `provided`, and with measures as general binders."""
    done: dict[Expr, Expr] = {}
    for part in walk(expr):
        args = tuple([done[arg] for arg in part.args])
        new = part if args == part.args else rebuild(part, args)
        new = _widened(new) if new.op in ("sup", "inf", "integral") else new
        done[part] = new.args[0] if new.op == "provided" else new
    return done[expr]


def assumed(formula: Expr, truth: bool = True) -> list[Expr]:
    """What follows if a formula is defined and has this truth value."""
    op = formula.op
    if not any(part.op in ("all", "any") for part in walk(formula)) or op not in (*_DUALS, "not"):
        return [defined(formula, weakly=True), formula if truth else make("not", formula)]
    if op == "not":
        return assumed(formula.args[0], not truth)
    op = op if truth else _DUALS[op]
    if op in ("and", "or"):
        return [make(op, *(_all(*assumed(arg, truth)) for arg in formula.args))]
    body, guard = formula.args[0].args
    return [node(op, (node("where", (_all(*assumed(body, truth)), guard)), *formula.args[1:]))]


def _all(*formulas: Expr) -> Expr:
    needed = [formula for formula in formulas if formula is not TRUE]
    return make("and", *dict.fromkeys(conjuncts(*needed))) if needed else TRUE


def domain(expr: Expr) -> Expr:
    """Where the operation at the top of `expr` is defined, given that its arguments are."""
    op, args = expr.op, expr.args
    if op == "provided":
        return args[1]
    if op in ("maximum", "area"):
        _, low, high = args[1].args
        ends = (make("ceil", low), make("floor", high)) if op == "maximum" else (low, high)
        return TRUE if "infinity" in (low.op, high.op) else make("le", *ends)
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
