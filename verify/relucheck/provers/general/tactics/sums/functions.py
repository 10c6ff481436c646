"""Functions of sums, and sums of the values of a function."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice, permutations

from relucheck import library
from relucheck.kernel.rules.scalar.polynomials import Poly
from relucheck.kernel.rules.scalar.steps import stated
from relucheck.language import Expr
from relucheck.language.binders import kinds
from relucheck.language.expr import conjuncts, make, num, opened, substitute, var, variables, walk
from relucheck.language.operations import CURVES
from relucheck.library.sums import SLOPE_LEMMAS
from relucheck.provers.general.goals import Fact, Goal, is_general
from relucheck.provers.general.tactics.sums.offers import by_lemma, is_justifying
from relucheck.provers.general.tactics.sums.signs import sums_among
from relucheck.provers.general.tactics.sums.termwise import ordered
from relucheck.provers.general.tactics.sums.vectors import ROW, Span, Vector, varies

MAX_INSTANCES, MAX_VALUES = 8, 3


def _argument(pattern: Expr, term: Expr) -> Expr | None:
    """What the term has in the place of the pattern's variable, which occurs once."""
    if pattern.op == "var":
        return term
    if (pattern.op, len(pattern.args)) != (term.op, len(term.args)):
        return None
    differing = [
        (own, other) for own, other in zip(pattern.args, term.args, strict=True) if variables(own) or own is not other
    ]
    return _argument(*differing[0]) if len(differing) == 1 else None


def slopes(goal: Goal, terms: Sequence[Expr]) -> Iterator[Fact | None]:
    """Activation functions change no faster than their arguments."""
    if not any(term.op in CURVES for term in goal.terms):
        return
    for name in SLOPE_LEMMAS:
        bound = stated(library.LEMMAS[name].statement).conclusion
        pattern = bound.args[0].args[0].args[0]
        found = [x for term in goal.terms if (x := _argument(pattern, term)) and is_general(x)][:MAX_VALUES]
        for a, b in [*combinations(found, 2), *((x, num(0)) for x in found)]:
            yield by_lemma(goal, substitute(bound, {var("a"): a, var("b"): b}), name, a=a, b=b)


def summed_instances(goal: Goal, terms: Sequence[Expr]) -> Iterator[Fact]:
    """A hypothesis on an arbitrary function, taken at the terms of a sum and at a mean, and added up with the sum's
    weights. For a function above its tangents that is Jensen's inequality."""
    context = goal.context
    hypotheses = [h for h in context.predicates if h.op == "all" and set(kinds(h)) == {"real"} and len(h.args) <= 3]
    if not hypotheses or is_justifying():
        return
    for total in sums_among(goal.terms)[:4]:
        v = Vector(context, (Span.of(context, total),), opened(total, ROW))
        for m, _ in v.poly:
            calls = [a for a, k in m if a.expr.op == "call" and len(a.expr.args) == 1 and k == 1 and varies(a.expr)]
            for call in calls[-1:]:
                weight = Poly.product(pair for pair in m if pair[0] is not call).expr
                means = [t.args[0] for t in goal.terms if t.op == "call" and t.value == call.expr.value]
                yield from islice(_added_up(goal, v, weight, call.expr, hypotheses, means), MAX_INSTANCES)


def _added_up(
    goal: Goal, v: Vector, weight: Expr, call: Expr, hypotheses: list[Expr], means: list[Expr]
) -> Iterator[Fact]:
    (span,), x = v.spans, call.args[0]
    for h in (h for h in hypotheses if any(part.op == "call" and part.value == call.value for part in walk(h))):
        for values in [(x,)] if len(h.args) == 2 else [pair for mean in means for pair in permutations((mean, x))]:
            for part in conjuncts(opened(h, *values).args[0]):
                if part.op == "le" and any(term.op == "call" for term in walk(part)):
                    yield ordered(goal, span, *(weight * side for side in part.args))


def geometric_means(goal: Goal, terms: Sequence[Expr]) -> Iterator[Fact | None]:
    for product in [term for term in goal.terms if term.op == "prod"][:2] if sums_among(goal.near) else ():
        v = Vector.of_terms(goal.context, product)
        count, values = v.spans[0].length, {"a": v.function, **v.ends}
        if goal.context.poly(v.total(v.entry)) in map(goal.context.poly, sums_among(goal.near)):
            mean = v.total(v.entry) / count
            for formula in (make("le", product ** (1 / count), mean), make("le", product, mean**count)):
                yield by_lemma(goal, formula, "am-gm", **values)


def product_differences(goal: Goal, terms: Sequence[Expr]) -> Iterator[Fact | None]:
    products = [term for term in goal.terms if term.op == "prod"][:2]
    for a, b in combinations([Vector.of_terms(goal.context, product) for product in products], 2):
        if a.spans == b.spans:
            formula = make("le", make("abs", products[0] - products[1]), a.total(make("abs", a.entry - b.entry)))
            yield by_lemma(goal, formula, "product-difference", a=a.function, b=b.function, **a.ends)
