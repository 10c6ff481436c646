"""sympy expressions as text in the statement language. What sympy simplified on construction stays simplified."""

from collections.abc import Container
from contextlib import suppress
from typing import Any

import sympy
from flint import fmpq

from relucheck.base.errors import InputError, StatementError
from relucheck.language.functions import ENTRYWISE, canonical
from relucheck.language.given import is_free
from relucheck.language.syntax import syntax, unhidden

_INFIX = {
    **{sympy.Add: " + ", sympy.Mul: "*", sympy.Pow: "^", sympy.And: " and ", sympy.Or: " or "},
    **{sympy.Lt: " < ", sympy.Le: " <= ", sympy.Gt: " > ", sympy.Ge: " >= ", sympy.Eq: " == ", sympy.Ne: " != "},
}
_CONSTANTS = {type(sympy.E): "e", type(sympy.pi): "pi", type(sympy.true): "true", type(sympy.false): "false"}
_ASSUMPTIONS = {"positive": "> 0", "negative": "< 0", "nonnegative": ">= 0", "nonpositive": "<= 0", "nonzero": "!= 0"}
_UNDERSTOOD = {"real", "integer", *_ASSUMPTIONS}


def as_text(relation: Any) -> str:
    """A relation, or `Implies(hypotheses, conclusion)`, as a statement. Symbols are real, with their assumptions."""
    if not isinstance(relation, sympy.Basic):
        advice = "; with sympy, write Eq(a, b) for a == b" if isinstance(relation, bool) else ""
        raise InputError(f"a statement is a string or a sympy relation, got {relation!r:.60}{advice}")
    if isinstance(relation, sympy.logic.boolalg.BooleanAtom):
        raise InputError(f"sympy has simplified this to {relation} already: pass evaluate=False, or a string")
    symbols = sorted(relation.free_symbols, key=str)
    taken = set(map(_name, symbols))
    if len(taken) < len(symbols):
        raise InputError("two different sympy symbols have the same name")
    hypotheses = [_declaration(symbol) for symbol in symbols]
    if type(relation) is sympy.Implies:
        hypotheses += (expression_text(part, taken) for part in sympy.And.make_args(relation.args[0]))
        relation = relation.args[1]
    return f"{'; '.join(hypotheses) or 'true'} => {expression_text(relation, taken)}"


def _name(symbol: Any) -> str:
    if isinstance(symbol, sympy.Symbol) and not symbol.is_Wild:
        name = f"_{symbol.name}" if symbol.is_Dummy else str(symbol.name)
        with suppress(StatementError):
            if is_free(name.rstrip("'")) and syntax(name, "formula").children == [name]:
                return name
    raise InputError(f"{symbol!s:.60} cannot be a variable of a statement: use a plain sympy symbol of another name")


def _declaration(symbol: Any) -> str:
    facts = symbol.assumptions0
    if facts.items() - sympy.Dummy(**{k: v for k, v in facts.items() if v and k in _UNDERSTOOD}).assumptions0.items():
        raise InputError(
            f"the symbol {symbol} has an assumption that a statement cannot hold: state it as a hypothesis"
        )
    sign = "== 0" if facts.get("zero") else next((text for name, text in _ASSUMPTIONS.items() if facts.get(name)), "")
    return f"{_name(symbol)} {'int' if symbol.is_integer else 'real'} {sign}".strip()


def expression_text(expr: Any, taken: Container[str] = ()) -> str:
    """A sympy expression or condition. `taken` holds the names of the symbols, which hide functions of their name."""
    kind, args = type(expr), expr.args
    if isinstance(expr, sympy.Symbol):
        return _name(expr)
    if isinstance(expr, sympy.Rational):
        return str(fmpq(expr.p, expr.q))
    if kind in _CONSTANTS:
        return _CONSTANTS[kind]
    if kind in _INFIX and expr.is_Relational:
        if any(arg.is_Relational or not isinstance(arg, sympy.Expr) for arg in args):
            raise InputError(f"{expr!s:.60} compares conditions: state each direction as an implication")
        return _INFIX[kind].join(expression_text(arg, taken) for arg in args)
    if kind in _INFIX:
        return _INFIX[kind].join(_grouped(arg, taken) for arg in args)
    if kind is sympy.Not:
        return f"not {_grouped(args[0], taken)}"
    if kind is getattr(sympy, kind.__name__, None) and canonical(kind.__name__) in (*ENTRYWISE, "max", "min"):
        return f"{unhidden(kind.__name__, taken)}({', '.join(expression_text(arg, taken) for arg in args)})"
    advice = ": use sympy.Rational" if expr.is_Float else ": write the statement as a string"
    raise InputError(f"the statement language has nothing for the sympy expression {expr!s:.60}{advice}")


def _grouped(expr: Any, taken: Container[str]) -> str:
    simple = expr.is_Symbol or expr.is_Function or expr.is_NumberSymbol or (expr.is_Integer and expr >= 0)
    return expression_text(expr, taken) if simple and not expr.is_Boolean else f"({expression_text(expr, taken)})"
