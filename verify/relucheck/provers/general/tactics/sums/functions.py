"""Functions of sums, and sums of the values of a function."""

from collections.abc import Iterator, Sequence
from itertools import islice, permutations

from relucheck.kernel.rules.scalar.polynomials import Poly
from relucheck.language import Expr
from relucheck.language.binders import kinds
from relucheck.language.expr import conjuncts, make, num, opened, substitute, var, variables, walk
from relucheck.provers.general.goals import Fact, Goal, is_general
from relucheck.provers.general.tactics.sums.offers import by_lemma, is_justifying, offered
from relucheck.provers.general.tactics.sums.shapes import arguments
from relucheck.provers.general.tactics.sums.signs import sums_among
from relucheck.provers.general.tactics.sums.termwise import compared
from relucheck.provers.general.tactics.sums.vectors import ROW, Span, Vector, holds_sum, varies
from relucheck.provers.scalar.goals import CURVES
from relucheck.provers.scalar.sampling import samples

MAX_INSTANCES = 8
SLOPES = [num(1) / 4, num(1) / 2, num(1), num(2)]
_A, _B = var("#a"), var("#b")


def slopes(goal: Goal, terms: Sequence[Expr]) -> Iterator[Fact]:
    """abs(f(a) - f(b)) <= c*abs(a - b), for an elementary function f of sums."""
    for term in (
        t for t in goal.terms if t.op == "add" and len(t.args) == 2 and t.args[1].op == "neg" and holds_sum(t)
    ):
        a, b = arguments(term.args[0], term.args[1].args[0])
        shape = substitute(term, {a: _A, b: _B})
        if (
            is_general(shape)
            or {*variables(shape)} != {_A.value, _B.value}
            or CURVES.isdisjoint(p.op for p in walk(shape))
        ):
            continue
        points = samples(goal.context.other([], []), variables(shape))
        bounds = (make("le", make("abs", shape), c * make("abs", _A - _B)) for c in SLOPES)
        if bound := next((bound for bound in bounds if not any(points.fails(bound))), None):
            args = [], [], bound, [_A.value, _B.value], [a, b]
            yield offered(goal, substitute(bound, {_A: a, _B: b}), lambda own, args=args: own.step("instance", *args))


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
                    low, high = (weight * side for side in part.args)
                    formula = make("le", span.over(low), span.over(high))
                    yield offered(goal, formula, lambda own, pair=(low, high): own.using([compared(own, span, *pair)]))


def geometric_means(goal: Goal, terms: Sequence[Expr]) -> Iterator[Fact | None]:
    for product in [term for term in goal.terms if term.op == "prod"][:2] if sums_among(goal.near) else ():
        v = Vector.of_terms(goal.context, product)
        count, values = v.spans[0].count, {"a": v.function, **v.ends}
        if goal.context.poly(v.total(v.entry)) in map(goal.context.poly, sums_among(goal.near)):
            mean = v.total(v.entry) / count
            for formula in (make("le", product ** (1 / count), mean), make("le", product, mean**count)):
                yield by_lemma(goal, formula, "am-gm", **values)
