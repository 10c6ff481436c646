"""Rule `algebra`: equalities that hold by the laws of polynomials alone, whatever the functions in them are."""

from functools import reduce
from operator import add, mul
from typing import Any

from flint import fmpq_mpoly_ctx

from relucheck.base import budget
from relucheck.kernel.arithmetic.domains import defined
from relucheck.kernel.choices import Subproof
from relucheck.kernel.verdicts import Judgement, Proof, Refusal, Verdict
from relucheck.language import Expr, Statement
from relucheck.language.expr import BINDERS, TRUE, conjuncts, walk

MAX_SYMBOLS = 5000
MAX_TERMS = 10**6


def check(statement: Statement, proof: Proof, subproof: Subproof) -> Judgement:
    """Expand both sides. Any other operation is an unknown, shared between its uses on equal arguments."""
    equations = [formula for formula in conjuncts(statement.conclusion) if formula is not TRUE]
    parts = list(walk(*(side for formula in equations for side in formula.args)))
    if any(formula.op != "eq" for formula in equations) or any(part.op in BINDERS for part in parts):
        raise Refusal("this is not a list of equations")
    if defined(statement.conclusion) is not TRUE:
        raise Refusal("the equations may be undefined somewhere")
    count = sum(not _is_polynomial(part) for part in parts)
    if count > MAX_SYMBOLS:
        raise Refusal(f"there are more than {MAX_SYMBOLS} unknowns")
    ring = fmpq_mpoly_ctx.get(("t", count + 1), "lex")
    unknowns: list[tuple[Any, ...]] = []
    values: dict[Expr, Any] = {}
    for part in parts:
        args = [values[arg] for arg in part.args]
        budget.spend(sum(map(len, args)) * (1 + count / 20))
        if _is_polynomial(part):
            values[part] = ring.constant(part.value) if part.op == "num" else _expand(part, args)
        else:
            budget.spend(len(unknowns) / 10)
            unknowns.append(use := (part.op, part.value, args))
            values[part] = ring.gen(unknowns.index(use))
    if any(values[formula.args[0]] != values[formula.args[1]] for formula in equations):
        raise Refusal("the two sides expand to different polynomials")
    return Judgement(Verdict.PROVED, "both sides expand to the same polynomial")


def _is_polynomial(expr: Expr) -> bool:
    if expr.op in ("div", "pow") and expr.args[1].op == "num":
        return expr.op == "div" or (expr.args[1].value.q == 1 and 0 <= expr.args[1].value <= 100)
    return expr.op in ("num", "add", "neg", "mul")


def _expand(expr: Expr, args: list[Any]) -> Any:
    if expr.op == "neg":
        return -args[0]
    if expr.op == "div":
        return args[0] / expr.args[1].value
    if expr.op == "pow":
        return reduce(_times, [args[0]] * int(expr.args[1].value.p), args[0] ** 0)
    return reduce(add if expr.op == "add" else _times, args)


def _times(a: Any, b: Any) -> Any:
    if len(a) * len(b) > MAX_TERMS:
        raise Refusal(f"a product expands to more than {MAX_TERMS:,} terms")
    budget.spend(len(a) * len(b) / 10)
    return mul(a, b)
