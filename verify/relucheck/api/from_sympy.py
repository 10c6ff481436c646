"""sympy expressions as parts of statements."""

from typing import Any

import sympy

from relucheck.language.sympy_text import expression_text


def term_text(term: Any) -> str:
    """A sympy expression in the statement language. A float stands for the decimal that it prints as."""
    return expression_text(term.replace(lambda part: part.is_Float, lambda part: sympy.Rational(str(part))))
