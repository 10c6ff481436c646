"""Where an expression is defined, for the rules that know no quantifiers."""

from relucheck.kernel.verdicts import Refusal
from relucheck.language import domains
from relucheck.language.domains import domain as domain
from relucheck.language.domains import whole as whole
from relucheck.language.expr import MEASURES, Expr, walk


def defined(expr: Expr) -> Expr:
    if measures := MEASURES.intersection(part.op for part in walk(expr)):
        raise Refusal(f"cannot tell where a {min(measures)} is defined")
    return domains.defined(expr)
