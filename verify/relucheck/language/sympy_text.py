"""sympy expressions as text in the statement language. What sympy simplified on construction stays simplified."""

from typing import Any

import sympy

from relucheck.base.errors import InputError

_INFIX = {
    **{"Add": " + ", "Mul": "*", "Pow": "^", "And": " and ", "Or": " or "},
    **{"StrictLessThan": " < ", "LessThan": " <= ", "StrictGreaterThan": " > ", "GreaterThan": " >= "},
    **{"Equality": " == ", "Unequality": " != "},
}
_CONSTANTS = {"Exp1": "e", "Pi": "pi", "BooleanTrue": "true", "BooleanFalse": "false"}
_FUNCTIONS = {
    *("Abs", "Max", "Min", "floor", "ceiling", "exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh"),
    *("factorial", "binomial", "gamma", "sign", "Mod"),
}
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
    if len({str(symbol) for symbol in relation.atoms(sympy.Symbol)}) < len(relation.atoms(sympy.Symbol)):
        raise InputError("two different sympy symbols have the same name")
    hypotheses = [_declaration(symbol) for symbol in symbols]
    if isinstance(relation, sympy.Implies):
        hypotheses += map(expression_text, sympy.And.make_args(relation.args[0]))
        relation = relation.args[1]
    return f"{'; '.join(hypotheses) or 'true'} => {expression_text(relation)}"


def _declaration(symbol: Any) -> str:
    sign = next((text for name, text in _ASSUMPTIONS.items() if symbol.assumptions0.get(name)), "")
    plain = type(symbol)(symbol.name, **{k: v for k, v in symbol.assumptions0.items() if v and k in _UNDERSTOOD})
    if symbol.assumptions0.items() - plain.assumptions0.items():
        raise InputError(
            f"the symbol {symbol} has an assumption that a statement cannot hold: state it as a hypothesis"
        )
    return f"{expression_text(symbol)} {'int' if symbol.is_integer else 'real'} {sign}".strip()


def expression_text(expr: Any) -> str:
    """A sympy expression or condition."""
    kind, args = type(expr).__name__, expr.args
    if expr.is_Symbol and str(expr).isidentifier() and str(expr) not in _CONSTANTS.values():
        return str(expr)
    if expr.is_Rational or kind in _CONSTANTS:
        return _CONSTANTS.get(kind) or str(expr)
    if kind in _INFIX:
        return _INFIX[kind].join(_grouped(arg, expr.is_Relational) for arg in args)
    if kind in _FUNCTIONS and type(expr) is getattr(sympy, kind):
        return f"{kind}({', '.join(map(expression_text, args))})"
    if kind == "Not":
        return f"not {_grouped(args[0], False)}"
    advice = ": use sympy.Rational" if expr.is_Float else ": write the statement as a string"
    raise InputError(f"the statement language has nothing for the sympy expression {expr!s:.60}{advice}")


def _grouped(expr: Any, bare: bool) -> str:
    simple = expr.is_Symbol or expr.is_Function or expr.is_NumberSymbol or (expr.is_Integer and expr >= 0)
    return expression_text(expr) if bare or (simple and not expr.is_Boolean) else f"({expression_text(expr)})"
