"""Sample values for the entries at one place, which tell what is worth trying term by term."""

import random
from collections.abc import Iterator, Sequence
from itertools import permutations
from weakref import WeakKeyDictionary

import numpy as np
from flint import arb
from numpy.typing import NDArray

from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Context
from relucheck.kernel.rules.scalar.quantifiers import at
from relucheck.language import Expr
from relucheck.language.binders import kinds
from relucheck.language.expr import conjuncts, make, num, opened, variables, walk
from relucheck.language.networks.terms import is_size
from relucheck.provers.general.arithmetic import Abstraction, is_plain
from relucheck.provers.general.tactics.sums.vectors import PLACES, ROW, Span, Vector, varies, within
from relucheck.provers.general.totals import outermost
from relucheck.provers.scalar.sample_values import rational
from relucheck.provers.scalar.sampling import Layout

Floats = NDArray[np.float64]
POINTS, ENOUGH, REACH = 120, 12, 5
ROUNDING = 1e-9
_SAMPLED: WeakKeyDictionary[Context, dict[object, Floats | None]] = WeakKeyDictionary()


def known_at(inner: Context, formulas: Sequence[Expr], places: Sequence[Expr]) -> Iterator[Expr]:
    """The comparisons among some formulas, with those under quantifiers over integers taken at these places."""
    for formula in conjuncts(*formulas):
        if is_plain(formula):
            yield formula
        elif formula.op == "all" and "real" not in kinds(formula):
            for values in permutations(places, len(formula.args) - 1):
                in_range, body = at(formula, "all", values)
                if all(map(inner.evident, conjuncts(in_range))):
                    yield from known_at(inner, [body], places)


def typical(context: Context, spans: Sequence[Span], *terms: Expr) -> Context:
    """The context of a typical entry, with what the hypotheses say of it, and of the rows that the terms speak of."""
    inner, quantified = within(context, *spans), [h for h in context.predicates if h.op == "all"]
    rows = (x for term in walk(*terms) if term.op == "entry" and (x := term.args[1]).op in ("var", "num"))
    places = list(dict.fromkeys([*PLACES[: len(spans)], *rows]))[:3]
    return inner.assuming(*known_at(inner, quantified, places))


def ceilings(v: Vector) -> list[Expr]:
    """What the hypotheses give as bounds on the size of every entry."""
    if not any(h.op == "all" for h in v.context.predicates):
        return []
    inner = typical(v.context, v.spans, v.entry)
    sizes = [(p + inner.poly(v.entry) * sign).expr for p, _ in inner.facts.values() for sign in (1, -1)]
    ends = [rational(abs(arb(end))) for end in inner.estimate(inner.poly(v.entry))[0]]
    sizes += [num(max(filter(None, ends)))] if None not in ends and any(ends) else []
    fixed = (size for size in dict.fromkeys(sizes) if not any(varies(size, x) for x in PLACES))
    return [size for size in fixed if inner.evident(plain(make("le", make("abs", v.entry), size)))][:1]


def sampled(context: Context, spans: Sequence[Span], terms: Sequence[Expr]) -> Floats | None:
    """A row of values for each term, at points that meet the hypotheses; or None if few such points are found."""
    answers, key = _SAMPLED.setdefault(context, {}), (*spans, *terms)
    if key not in answers:
        answers[key] = _sampled(context, spans, terms)
    return answers[key]


def _sampled(context: Context, spans: Sequence[Span], terms: Sequence[Expr]) -> Floats | None:
    inner = typical(context, spans, *terms)
    stated = [*filter(is_plain, context.hypotheses), *filter(is_plain, inner.hypotheses)]
    for binder in outermost(*terms, *stated):
        if binder.op in ("sum", "maximum") and Span.of(inner, binder) == spans[0]:
            term = opened(binder, ROW)
            if binder.op == "maximum" or inner.at_least_zero(inner.poly(term)):
                stated.append(make("le", term, binder))
    abstraction = Abstraction(inner)
    wanted = [abstraction.of(term) for term in terms]
    hypotheses = _bearing(wanted, [abstraction.of(h) for h in dict.fromkeys(stated)])
    names = variables(*hypotheses, *wanted)
    for term, x in abstraction.names.items():
        if x.value in names and inner.at_least_zero(p := inner.poly(term)):
            hypotheses.append(make("lt" if inner.positive(p) else "le", num(0), x))
            hypotheses += [make("le", num(1), x)] * is_size(term)
    scalar, source = inner.other(inner.integers.intersection(names), hypotheses), random.Random(0)
    for order in (names, names[::-1]):
        layout = Layout(scalar, order)
        points = layout.at([layout.random(source, REACH) for _ in range(POINTS)])
        points = points.rows([k for k, valid in enumerate(layout.valid(points)) if valid])
        if points.size >= ENOUGH:
            return np.array([[float(y) if y.rad() < 1 else np.nan for y in points.of(term)] for term in wanted])
    return None


def _bearing(terms: Sequence[Expr], hypotheses: Sequence[Expr]) -> list[Expr]:
    """The hypotheses that are joined to the terms by a short chain of shared variables."""
    names, found = set(variables(*terms)), list[Expr]()
    for _ in range(2):
        found = [h for h in hypotheses if names.intersection(variables(h))]
        names.update(variables(*found))
    return found


def seems_ordered(low: Floats, high: Floats, strictly: bool = False) -> bool:
    """Whether no sample has `low` above `high`."""
    with np.errstate(all="ignore"):
        return not np.any(low >= high if strictly else low > high + ROUNDING * (1 + abs(low) + abs(high)))


def is_sampled_freely(context: Context, *terms: Expr) -> bool:
    """Whether the samples leave out something that is known: an inner sum, or hypotheses on an arbitrary function."""
    spoken_of = {part.value for h in context.predicates for part in walk(h) if part.op == "call"}
    return any(
        (part.op == "call" and part.value in spoken_of)
        or (part.op in ("sum", "maximum") and ROW.value in variables(part))
        for part in walk(*terms)
    )
