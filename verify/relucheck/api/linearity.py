"""Whether an expression is piecewise linear, so that its integrals and suprema can be had exactly."""

from relucheck.kernel.arithmetic.hinge_forms import Forms
from relucheck.language import Expr


def is_piecewise_linear(expr: Expr) -> bool:
    forms = Forms()
    return not forms.is_curved(forms.of(expr))
