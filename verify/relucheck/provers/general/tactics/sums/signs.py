"""The sign of a sum, and one of its terms against the whole."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from relucheck.kernel.rules.scalar.context import Context, Sequent
from relucheck.kernel.rules.scalar.polynomials import Poly
from relucheck.language import Expr
from relucheck.language.expr import conjuncts, free_indices, make, num, opened
from relucheck.provers.general.arithmetic import is_plain
from relucheck.provers.general.goals import Fact, Goal, Move, closed_terms
from relucheck.provers.general.tactics.sums.entries import typical
from relucheck.provers.general.tactics.sums.offers import by_lemma, citing, is_justifying, offered
from relucheck.provers.general.tactics.sums.termwise import compared
from relucheck.provers.general.tactics.sums.vectors import ROW, Span, Vector, as_function, quotient, within
from relucheck.provers.scalar.sketches import Sketch, step

ZERO = num(0)
MAX_SUMS, MAX_PLACES = 12, 3


def has_sign(context: Context, term: Expr) -> bool:
    """Whether its form shows that a term is not negative."""
    if term.op == "pow" and term.args[1].op == "num" and (term.args[1].value / 2).q == 1:
        return True
    if term.op == "sum":
        inner, _, body = context.inside(term)
        return has_sign(inner, body)
    if term.op in ("add", "mul") and all(has_sign(context, part) for part in term.args):
        return True
    return context.at_least_zero(context.poly(term))


def nonnegative(goal: Goal, total: Expr) -> Sketch | None:
    """For the goal that a sum is not negative."""
    return goal.using([compared(goal, Span.of(goal.context, total), ZERO, opened(total, ROW))])


def by_terms(goal: Goal) -> Iterator[Move]:
    """A sum of squares is not negative."""
    if goal.formula.op == "le" and goal.formula.args[0] is ZERO and (total := goal.formula.args[1]).op == "sum":
        yield Move(nonnegative(goal, total) if has_sign(goal.context, total) else None, 0)


def roots(goal: Goal) -> Iterator[Move]:
    """The normal form multiplies out a sum of squares, and must then be told that it has a root."""
    context = goal.context
    if goal.formula.op in ("le", "lt", "eq") and any(term.op == "sum" for term in goal.terms):
        terms = closed_terms(goal.formula, *filter(is_plain, context.hypotheses))
        totals = [term.args[0] for term in terms if term.op == "sqrt" and term.args[0].op == "sum"]
        needed = [make("le", ZERO, total) for total in totals if has_sign(context, total)]
        needed = [formula for formula in needed if not context.evident(formula)]
        if needed and not (goal.formula.args[0] is ZERO and goal.formula.args[1].op == "sum"):
            facts = list(goal.established(map(goal.claim, needed)))
            yield Move(goal.using(facts) if facts else None, 0, forced=True)


def places(context: Context, terms: Sequence[Expr], span: Span) -> list[Expr]:
    """The positions of entries, and the arguments of calls, that are integers of the span."""
    found = (x for term in terms if term.op in ("call", "entry") for x in term.args[term.op == "entry" :])
    whole = (x for x in dict.fromkeys(found) if not free_indices(x) and context.integer(context.poly(x)))
    return list(islice((x for x in whole if all(map(context.evident, conjuncts(span.holds(x))))), MAX_PLACES))


def sums_among(terms: Sequence[Expr]) -> list[Expr]:
    return [term for term in dict.fromkeys(terms) if term.op == "sum"][:MAX_SUMS]


def _weighted(values: dict[str, Expr], goal: Goal) -> Sketch | None:
    sketch = goal.step("cases", goal.formula)
    return sketch and sketch.then(1, lambda s: citing(Goal(s, 0, goal.prove), "weighted-sum-positive", **values))


def signs(goal: Goal, terms: Sequence[Expr]) -> Iterator[Fact | None]:
    context, weights = goal.context, list[Vector]()
    totals = sums_among(terms)
    for total in sorted(totals, key=lambda total: not context.positive(context.poly(total))):
        span, body = Span.of(context, total), opened(total, ROW)
        inner, own, ends = typical(context, [span], body), context.poly(total), {"m": span.first, "n": span.last}
        if not has_sign(inner, body):
            continue
        a, term = as_function(body, ROW), inner.poly(body)
        if context.positive(own):
            weights.append(Vector(context, (span,), body))
        elif inner.positive(term):
            yield by_lemma(goal, make("lt", ZERO, total), "sum-positive", a=a, **ends)
        for w in (w for w in weights if w.spans == (span,) and not (context.positive(own) or is_justifying())):
            if (factor := quotient(term, inner.poly(w.entry))) and inner.positive(factor):
                values = {"w": w.function, "a": as_function(factor.expr, ROW)}
                yield offered(goal, make("lt", ZERO, total), partial(_weighted, values | ends))
        if not context.at_least_zero(own):
            yield offered(goal, make("le", ZERO, total), partial(nonnegative, total=total))
        for k in () if is_justifying() else places(context, terms, span):
            yield by_lemma(goal, make("le", opened(total, k), total), "term-below-sum", a=a, j=k, **ends)


def selections(goal: Goal, terms: Sequence[Expr]) -> Iterator[Fact | None]:
    """A sum in which an indicator picks out one term."""
    context = goal.context
    for total in dict.fromkeys(a.expr for t in sums_among(terms) for a in context.poly(t).atoms if a.op == "sum"):
        span = Span.of(context, total)
        inner = within(context, span)
        body = inner.poly(opened(total, ROW))
        for atom in (atom for atom in body.atoms if atom.op == "ind" and atom.expr.args[0].op == "eq"):
            gap = inner.gap(atom.expr.args[0])
            k = next((k for k in (inner.poly(ROW) - gap, inner.poly(ROW) + gap) if ROW.value not in k.variables), None)
            if k is not None and len(body) == 1:
                ((m, c),) = body
                a = as_function(Poly({tuple(pair for pair in m if pair[0] is not atom): c}).expr, ROW)
                picked = make("eq", total, opened(a, k.expr))
                yield by_lemma(goal, picked, "sum-of-one-term", a=a, j=k.expr, m=span.first, n=span.last)


def _split(total: Expr, k: Expr, sequent: Sequent) -> Sketch | None:
    return step(sequent, "split", total, k)


def apart(goal: Goal) -> Iterator[Move]:
    """Take one term out of a sum: one that the goal speaks of or, for a strict inequality, the first."""
    totals = sums_among(goal.terms) if goal.depth >= 2 and goal.formula.op in ("le", "lt", "eq") else []
    for total in totals if len(totals) == 1 else ():
        span, body = Span.of(goal.context, total), opened(total, ROW)
        for k in places(goal.context, goal.terms, span) or [span.first] * (goal.formula.op == "lt"):
            sketch, rest = goal.step("split", total, k - 1), Span(k, span.last).over(body)
            yield Move(sketch and sketch.then(-1, partial(_split, rest, k)), 2)
