"""An open goal in its author's names."""

import re
from collections.abc import Collection
from itertools import chain, count

from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Sequent
from relucheck.language import Expr, Statement
from relucheck.language.domains import total
from relucheck.language.expr import conjuncts, make, node, substitute, var, variables, walk
from relucheck.language.printing import show
from relucheck.provers.general.instances import code_in
from relucheck.provers.general.rows import is_plain

LENGTH = 400
_LETTERS = {True: "ijklmn", False: "tsuvzw"}


def _shortened(expr: Expr) -> Expr:
    """A vector by its name, and a norm by that of its function."""
    short: dict[Expr, Expr] = {}
    for part in walk(expr):
        if part.op == "pack" and (code := code_in(part)):
            short[part] = code
        elif part.op in ("sqrt", "sum", "maximum"):
            total = part.args[0] if part.op == "sqrt" else part
            body = total.args[0] if total.op in ("sum", "maximum") else total
            squared = body.op == "pow" and body.args[1].value == 2 and total.op == "sum"
            if squared if part.op == "sqrt" else body.op == "abs":
                code = code_in(node("pack", (body.args[0], total.args[1])))
                name = {"sqrt": "norm2", "sum": "norm1", "maximum": "norminf"}[part.op]
                short |= {part: node("call", (code,), name)} if code else {}
    return substitute(expr, short)


def _without_outcomes(expr: Expr, random: Collection[str]) -> Expr:
    """Random variables, means and probabilities as their authors write them."""
    args = [_without_outcomes(arg, random) for arg in expr.args]
    if expr.op == "call" and expr.value in random:
        return node("call", tuple(args[:-1]), expr.value) if args[:-1] else var(expr.value)
    if expr.op == "expect":
        return node("call", args[0].args, "prob") if args[0].op == "ind" else node("call", (args[0],), "expect")
    return args[0] if expr.op == "surely" else node(expr.op, tuple(args), expr.value) if args else expr


def readable(statement: Statement, root: Sequent, goal: Sequent) -> str:
    """With what was assumed of the variables that the search brought in."""
    for link in statement.links:
        if goal.goal is plain(total(link.formula)):
            return link.text
    random = {name for name, kind in statement.variables.items() if kind == "random"}
    new = [name for name in variables(goal.goal) if name not in statement.variables]
    assumed = [h for h in goal.context.hypotheses if h not in root.context.hypotheses and is_plain(h)]
    near = [h for h in assumed if set(variables(h)).intersection(new)][:4]
    parts = [part for part in conjuncts(goal.goal) if not goal.context.evident(part)] or [goal.goal]
    taken, names = {*statement.variables, *statement.scope}, dict[str, str]()

    def named(old: str, whole: bool) -> str:
        if old not in names:
            letters = chain(_LETTERS[whole], (f"{_LETTERS[whole][0]}{k}" for k in count(1)))
            names[old] = next(name for name in letters if name not in taken and name not in names.values())
        return names[old]

    strangers = [name for name in variables(goal.goal, *near) if name not in statement.variables]
    put = {var(name): var(named(name, name in goal.context.integers)) for name in strangers}
    formulas = (substitute(make("and", *some), put) for some in (parts, near) if some)
    text = " where ".join(show(_shortened(_without_outcomes(formula, random)), LENGTH) for formula in formulas)
    return re.sub(r"(?<![\w])_+\d+\b", lambda index: index[0] if index[0] in taken else named(index[0], True), text)
