"""Points at which a function's upper and lower bounds, taken together, say the most."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

from relucheck.base import budget
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.polynomials import Poly
from relucheck.kernel.rules.scalar.quantifiers import at
from relucheck.language import Expr
from relucheck.language.expr import conjuncts, substitute, var
from relucheck.provers.general.goals import Fact, Goal, closed_terms
from relucheck.provers.general.instances import candidates
from relucheck.provers.general.patterns import names_in, pattern_of
from relucheck.provers.general.points import gap_of, turning_points
from relucheck.provers.general.tactics.logic.hypotheses import instance_at

MAX_POINTS = 6
_PROBE = var("#probe")


def _probes(formulas: Sequence[Expr]) -> Iterator[tuple[Expr, bool]]:
    """Calls at an unknown argument, and whether that is a vector."""
    for pattern in map(pattern_of, formulas):
        for call in (trigger for trigger in pattern.triggers if trigger.op == "call"):
            own = [x for x in pattern.unknowns if x.value in names_in(call)]
            if len(own) == 1 and pattern.sort(own[0]) != "int":
                yield substitute(call, {own[0]: _PROBE}), own[0] in pattern.codes


def _value(gaps: Sequence[Poly], call: Poly, upper: bool) -> Iterator[Poly]:
    """The bounds on the call, with their signs such that an upper and a lower one add up to their distance."""
    (m,) = call.terms
    for gap in gaps:
        if m in gap.terms and (gap.terms[m] < 0) == upper:
            yield gap * (1 / abs(gap.terms[m]))


def extremal(goal: Goal, terms: Sequence[Expr]) -> Iterator[Fact]:
    context = goal.context
    formulas = [h for h in context.predicates if h.op == "all"] if goal.depth else []
    terms = [*goal.near, *(term for term in closed_terms(*formulas) if term.op == "call")] if formulas else []
    for probe, vector in list(dict.fromkeys(_probes(formulas)))[:3]:
        places = [
            (h, v) for h in formulas for v in candidates(context, h, [probe, *terms], 24, wide=True) if _PROBE in v
        ]
        bodies = [(h, v, conjuncts(plain(at(h, "all", v)[1]))) for h, v in places if v.count(_PROBE) == 1]
        gaps = {gap_of(context, c): (h, v) for h, v, parts in bodies for c in parts if c.op in ("le", "lt")}
        budget.spend(100 * len(gaps))
        call = context.poly(probe)
        pairs = product(*(list(_value(list(gaps), call, upper)) for upper in (True, False)))
        points = (point for a, b in islice(pairs, 30) for point in turning_points(context, a + b, _PROBE, vector))
        for point in islice(dict.fromkeys(points), MAX_POINTS):
            for h, values in dict.fromkeys((h, tuple(v)) for h, v in gaps.values()):
                yield from instance_at(goal, h, [point if x is _PROBE else x for x in values])
