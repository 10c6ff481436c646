"""The statement language: text in, the project's own expression tree out. Part of the trusted base."""

from relucheck.language.expr import Expr
from relucheck.language.printing import show
from relucheck.language.statement import Link, Statement, parse

Expr.__repr__ = show  # type: ignore[assignment, method-assign]

__all__ = ["Expr", "Link", "Statement", "parse"]
