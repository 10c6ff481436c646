"""Guesses in floating point about expressions without variables, for a search that then proves them."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import islice

import numpy as np

from relucheck.kernel.rules.model.instance import Instance
from relucheck.language import Expr, Link, Statement
from relucheck.language.expr import FALSE, TRUE, conjuncts, make, opened, var
from relucheck.provers.models.candidates import Candidates
from relucheck.provers.models.interpreter import Columns, Interpreter, Unsupported
from relucheck.provers.models.rounding import exact, recognised

STEPS = 40
"""For so many steps a point is searched for."""


@lru_cache(256)
def point_for(some: Expr) -> Sequence[Expr] | None:
    """Simple values at which an `any` seems to hold."""
    kinds = {f"x{k}": span.value for k, span in enumerate(some.args[1:])}
    body, guard = opened(some, *map(var, kinds)).args
    hypotheses = tuple(part for part in conjuncts(guard) if part is not TRUE)
    if body is TRUE or body.op == "eq":
        statement = Statement(kinds, (*hypotheses, body), (Link("", FALSE),))
    else:
        statement = Statement(kinds, hypotheses, (Link("", make("not", body)),))
    for candidate in islice(Candidates(statement), STEPS):
        if candidate and not candidate.undefined:
            instance = Instance(statement, candidate.witness)
            return [instance.of(var(name)) for name in kinds]
    return None


@lru_cache(256)
def enclosures(term: Expr) -> list[tuple[Expr, Expr]]:
    """Pairs of short numbers that seem to enclose a term."""
    value = np.nan
    with suppress(Unsupported), np.errstate(all="ignore"):
        value = float(np.squeeze(Interpreter(Statement({}, (), ()), Columns({}), dense=True).of(term)))
    if not abs(value) < 1e9:
        return []
    unit = Fraction(10) ** int(np.floor(np.log10(abs(value) + 0.1)) - 3)
    low, high = (exact(unit * round(value / unit + step)) for step in (-2, 2))
    guess = recognised(value, 1e-8)
    return [*([(low, guess), (guess, guess)] if guess else []), (low, high)]
