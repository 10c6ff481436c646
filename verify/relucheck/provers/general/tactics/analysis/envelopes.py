"""Guesses at bounds for terms that have no formula to calculate with."""

from collections.abc import Iterator

from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Context
from relucheck.kernel.rules.scalar.normal import NOTHING
from relucheck.kernel.rules.scalar.quantifiers import at
from relucheck.language import Expr
from relucheck.language.expr import PI, conjuncts, num, walk
from relucheck.provers.general.instances import candidates
from relucheck.provers.general.tactics.analysis.chains import NoValue

ZERO, ONE = num(0), num(1)
_RANGES = {"sin": (-ONE, ONE), "cos": (-ONE, ONE), "erf": (-ONE, ONE), "arctan": (-PI / 2, PI / 2), "ind": (ZERO, ONE)}


def stated_bounds(context: Context, term: Expr) -> Iterator[tuple[bool, Expr]]:
    """Whether it is an upper one, for each bound that an instance of a hypothesis gives."""
    own = context.poly(term)
    for formula in (h for h in context.predicates if h.op == "all" and own.atom):
        for values in candidates(context, formula, [term], 3):
            guard, body = map(plain, at(formula, "all", values))
            for part in conjuncts(body) if context.truth(guard) is not False else ():
                if part.op in ("le", "lt", "eq"):
                    gap = context.gap(part)
                    factor = sum(
                        (
                            gap.__class__({tuple(p for p in m if p[0] is not own.atom): c})
                            for m, c in gap
                            if (own.atom, 1) in m
                        ),
                        NOTHING,
                    )
                    rest = gap - factor * own
                    free = not any(p.op == "call" and p.value == term.value for p in walk(rest.expr, factor.expr))
                    if free and (context.positive(factor) or context.positive(-factor)):
                        bound = context.poly(-rest.expr / factor.expr).expr
                        yield from (
                            (up, bound) for up in (False, True) if part.op == "eq" or up != context.positive(factor)
                        )


def envelope(context: Context, term: Expr) -> tuple[Expr, Expr]:
    """A lower and an upper bound."""
    if term.op in _RANGES:
        return _RANGES[term.op]
    if term.op in ("floor", "ceil"):
        return term.args[0] - 1, term.args[0] + 1
    if term.op == "pow" and context.positive(-context.poly(term.args[0])):
        size = (-term.args[0]) ** term.args[1]
        return -size, size
    found = dict(stated_bounds(context, term)) if term.op in ("call", "entry") else {}
    if len(found) < 2:
        raise NoValue("no bounds are known")
    return found[False], found[True]
