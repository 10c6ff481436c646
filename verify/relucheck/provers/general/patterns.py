"""A quantifier with unknowns for its indices."""

from functools import lru_cache

from relucheck.language import Expr
from relucheck.language.binders import kinds
from relucheck.language.expr import BINDERS, FORMULAS, conjuncts, opened, var, walk
from relucheck.provers.general.goals import closed_terms


@lru_cache(maxsize=50_000)
def names_in(expr: Expr) -> frozenset[str]:
    return frozenset([expr.value] if expr.op == "var" else []).union(*map(names_in, expr.args))


def is_opaque(term: Expr) -> bool:
    return term.op in ("call", "entry") or (term.op in BINDERS and term.op not in FORMULAS and term.op != "pack")


class Pattern:
    """A quantifier's formula and guard, with an unknown for each index."""

    def __init__(self, binder: Expr) -> None:
        self.unknowns = [var(f"#?{k}") for k in range(len(binder.args) - 1)]
        self.names, self.kinds = {x.value for x in self.unknowns}, kinds(binder)
        self.body, self.guard = opened(binder, *self.unknowns).args
        parts = closed_terms(self.body, self.guard)
        self.triggers = [part for part in parts if is_opaque(part) and names_in(part) & self.names]
        self.calls = [part for part in parts if part.op == "call" and part not in self.triggers]
        self.codes = {part.args[0] for part in walk(self.body, self.guard) if part.op == "entry"} & {*self.unknowns}

    def ends(self, x: Expr) -> list[Expr]:
        """What the guard compares an unknown with."""
        sides = (c.args for c in conjuncts(self.guard) if c.op in ("le", "lt", "eq") and x in c.args)
        return [end for a, b in sides if self.names.isdisjoint(names_in(end := b if a is x else a))]

    def is_like(self, x: Expr, y: Expr) -> bool:
        """Whether the two unknowns have one sort and, unless it is that of integers, one range."""
        return self.sort(x) == self.sort(y) and (self.sort(x) == "int" or self.ends(x) == self.ends(y))

    def sort(self, x: Expr) -> str:
        return "code" if x in self.codes else self.kinds[self.unknowns.index(x)]


pattern_of = lru_cache(maxsize=2048)(Pattern)
