"""Points at which an equation holds. Only there can `!=` fail, or a strict inequality whose sides merely touch."""

import random
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import islice, pairwise
from typing import NamedTuple

from flint import arb

from relucheck.kernel import Refusal
from relucheck.kernel.arithmetic.derivatives import derivative
from relucheck.kernel.rules.scalar.polynomials import Poly, factored
from relucheck.language import Expr
from relucheck.language.expr import PI, make, num, substitute, var
from relucheck.provers.scalar.goals import Goal, comparisons
from relucheck.provers.scalar.sample_values import Samples, rational, sign
from relucheck.provers.scalar.sampling import Layout, between, line

HALVINGS = 64
_CLOSED_FORMS: list[tuple[Callable[[arb], arb], Callable[[Expr], Expr]]] = [
    (lambda x: x, lambda q: q),
    (lambda x: x / arb.pi(), lambda q: q * PI),
    (arb.log, lambda q: make("exp", q)),
    (arb.exp, lambda q: make("ln", q)),
]
"""Pairs of inverse functions. If the first takes a zero to a short fraction, the second gives its closed form."""


class Zero(NamedTuple):
    """The variable `name` is a zero of `term`, which changes its sign from `low` to `high`."""

    name: str
    term: Expr
    low: Expr
    high: Expr


class Guess(NamedTuple):
    """A value for each variable, which need not be rational. The variable of a `zero` stands for itself."""

    values: Mapping[str, Expr]
    zero: Zero | None = None


def zeros(goal: Goal, names: list[str]) -> Iterator[Guess]:
    """Zeros along one real variable, with the others fixed: in closed form if they have one."""
    context = goal.context
    gaps = [context.gap(c) for c in comparisons(goal.formula) if c.op in ("ne", "lt")][-3:]
    gaps += [context.gap(c) for h in context.hypotheses for c in comparisons(h) if c.op == "eq"][-2:]
    for gap in (p for p in gaps if len(p) <= 12 and not context.positive(p)):
        for name in [x for x in names if x in gap.variables and x not in context.integers][-2:]:
            x, layout = var(name), Layout(context, [*(y for y in names if y != name), name])
            start = layout.random(random.Random(0), 2)[:-1]
            runs = [layout.at([(*start, choice) for choice in run]) for run in line(layout.axes[-1], 12, 2)]
            fixed = {y: num(rational(values[0]) or 0) for y, values in runs[0].given.items() if y is not x}
            for term, crosses in _vanishing(gap, x):
                term, others = substitute(term, fixed), {y.value: value for y, value in fixed.items()}
                for ball, cell in islice(_crossings(term, x, [run.of(x) for run in runs]), 4):
                    if crosses or abs(Samples({x: [ball.mid()]}, 1).of(substitute(gap.expr, fixed))[0]) < 2**-80:
                        yield from (Guess({**others, name: value}) for value in _closed_forms(ball))
                        low, high = (between(ball + cell * k / 2**12, ball + cell * k / 2**11) for k in (-1, 1))
                        if low is not None and high is not None:
                            yield Guess({**others, name: x}, Zero(name, term, num(low), num(high)))


def _vanishing(gap: Poly, x: Expr) -> Iterator[tuple[Expr, bool]]:
    """Terms that may change their sign at a zero of the gap, and whether the gap is 0 wherever they are."""
    for factor in (f for f, k in factored(gap)[1] if k > 0 and x.value in f.variables):
        while factor.atom and factor.atom.op in ("abs", "base"):
            factor = factor.atom.args[0]
        yield factor.expr, True
        with suppress(Refusal):
            yield derivative(factor.expr, x), False


def _crossings(term: Expr, x: Expr, runs: list[list[arb]]) -> Iterator[tuple[arb, arb]]:
    """A narrow ball around each change of sign between two neighbouring points, and the distance of those."""
    for run in runs:
        signed = [
            (a.mid(), s) for a, y in zip(run, Samples({x: run}, len(run)).of(term), strict=True) if (s := sign(y))
        ]
        for (a, first), (b, second) in pairwise(signed):
            if first != second:
                cell = abs(b - a)
                for _ in range(HALVINGS):
                    middle = ((a + b) / 2).mid()
                    a, b = (middle, b) if sign(Samples({x: [middle]}, 1).of(term)[0]) == first else (a, middle)
                yield a.union(b), cell


def _closed_forms(ball: arb) -> Iterator[Expr]:
    for numeric, symbolic in _CLOSED_FORMS if abs(ball) < 2**16 else ():
        image = numeric(ball)
        if (q := between(image.lower(), image.upper())) is not None and q.height_bits() <= 16:
            yield symbolic(num(q))
