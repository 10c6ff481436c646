"""Asking SymPy for an antiderivative or an antidifference, under a limit on work. The answer is only a guess."""

import sys
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from flint import fmpq

from relucheck.base import budget
from relucheck.kernel.rules.scalar.context import Context
from relucheck.language import Expr
from relucheck.language.expr import PI, E, make, num, var, variables, walk
from relucheck.provers.general.tactics.analysis.chains import NoValue, depends

WORK = 600_000
CALL_WORK = 0.7
_NAMES = {"add": "Add", "mul": "Mul", "pow": "Pow", "ln": "log", "arctan": "atan"}
_NAMES |= {op: op for op in ("exp", "sin", "cos", "erf", "factorial")}
_OPS = {name: op for op, name in _NAMES.items()}


def antiderivative(context: Context, f: Expr, x: Expr) -> Expr:
    return _asked(context, _integrate, f, x)


def antidifference(context: Context, f: Expr, k: Expr) -> Expr:
    return _asked(context, _gosper, f, k)


def _integrate(f: Any, x: Any) -> Any:
    from sympy import integrate
    from sympy.integrals.manualintegrate import manualintegrate

    return integrate(f, x, conds="none") if f.is_rational_function(x) else manualintegrate(f, x)


def _gosper(f: Any, k: Any) -> Any:
    from sympy import factor
    from sympy.concrete.gosper import gosper_term

    return factor(f * gosper_term(f, k))


def _asked(context: Context, method: Callable[[Any, Any], Any], f: Expr, x: Expr) -> Expr:
    readable = all(part.op in (*_NAMES, "num", "var", "neg", "div", "e", "pi") for part in walk(f))
    positive = frozenset(name for name in variables(f) if context.positive(context.poly(var(name))))
    if not (readable and _is_promising(method, f, x) and (found := _answer(method, f, x, positive))):
        raise NoValue("SymPy has no answer")
    return found


def _is_promising(method: Callable[[Any, Any], Any], f: Expr, x: Expr) -> bool:
    """Loading SymPy takes longer than most proofs, so it is not asked where it seldom has an answer."""
    varying = [part for part in walk(f) if depends(part, x)]
    exponents = [part.args[1] for part in varying if part.op == "pow" and depends(part.args[0], x)]
    if not all(k.op == "num" and k.value.q == 1 for k in exponents):
        return False
    if method is _integrate:
        return not any(
            part.op == "exp" and any(each in varying and each.op == "pow" for each in walk(part)) for part in varying
        )
    return sum(k.value < 0 for k in exponents) > 1 and not any(part.op in ("ln", "sin", "cos") for part in varying)


@lru_cache(maxsize=256)
def _answer(method: Callable[[Any, Any], Any], f: Expr, x: Expr, positive: frozenset[str]) -> Expr | None:
    arguments, before = (_written(f, positive), _written(x, positive)), sys.getprofile()
    with budget.limit(work=WORK):
        sys.setprofile(lambda _, event, __: budget.spend(CALL_WORK) if event == "call" else None)
        try:
            return _read(method(*arguments))
        except budget.Exhausted:
            raise
        except Exception:  # SymPy has many ways to say that it has no answer.
            return None
        finally:
            sys.setprofile(before)
    return None


def _written(expr: Expr, positive: frozenset[str]) -> Any:
    import sympy

    args = [_written(arg, positive) for arg in expr.args]
    if expr.op == "var":
        return sympy.Symbol(expr.value, **{"positive" if expr.value in positive else "real": True})
    if expr.op in _NAMES:
        return getattr(sympy, _NAMES[expr.op])(*args)
    if args:
        return -args[0] if expr.op == "neg" else args[0] / args[1]
    return sympy.Rational(str(expr.value)) if expr.op == "num" else sympy.E if expr is E else sympy.pi


def _read(expr: Any) -> Expr:
    if expr.is_Rational or expr.is_Symbol:
        return var(expr.name) if expr.is_Symbol else num(fmpq(expr.p, expr.q))
    kind = type(expr).__name__
    return {"Pi": PI, "Exp1": E}[kind] if not expr.args else make(_OPS[kind], *map(_read, expr.args))
