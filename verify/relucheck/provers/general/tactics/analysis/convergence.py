"""A monotone sequence with a bound converges."""

from collections.abc import Iterator

from relucheck.kernel.rules.scalar import laws
from relucheck.kernel.rules.scalar.context import Context
from relucheck.language import Expr
from relucheck.language.binders import INFINITY, quantified, with_body
from relucheck.language.expr import make, num, opened
from relucheck.provers.general.goals import Fact, Goal, Move, is_general
from relucheck.provers.general.tactics.analysis.chains import Chain, Value, combined, depends
from relucheck.provers.general.tactics.analysis.envelopes import Envelopes
from relucheck.provers.general.tactics.analysis.near import Approach, by_definition

MAX_STARTS = 2


def monotone(goal: Goal) -> Iterator[Move]:
    if goal.formula.op != "exists" or (limit := goal.formula.args[0]).op != "limit":
        return
    if Approach.of(limit) != Approach(INFINITY, "int") or not is_general(limit.args[0]):
        return
    context, k = goal.context, goal.context.fresh(limit)
    for start in list(dict.fromkeys(Approach.of(limit).reaches(context)))[:MAX_STARTS]:
        inner = context.other({*context.integers, k.value}, [*context.hypotheses, make("le", start, k)])
        for side in (1, -1):
            rising = with_body(limit, side * limit.args[0])
            bounds = Envelopes(inner, k).of(opened(limit, k), up=side > 0)
            for bound in [bound for bound in bounds if not depends(bound, k)][:1]:
                value = _supremum(context, rising, start + 1, side * bound)
                known = combined(context, limit, [(num(side), value)])
                yield Chain(context, goal.formula).know(known).move()


def _supremum(context: Context, limit: Expr, start: Expr, bound: Expr) -> Value:
    """A sequence that rises from a start on, and stays below a bound, tends to its supremum."""
    index, body = limit.args[1].args[0], limit.args[0]
    later = make("le", start, index)
    top = quantified("greatest", index, "int", later, body)
    chain, margin = by_definition(context.assuming(laws.least(top, bound)[1]), limit, top)
    nearly = quantified("any", index, "int", later, make("lt", top - margin, body))
    first = chain.know(_approached(chain.context, top, nearly, margin)).context.fresh(limit, top)
    n = chain.step("choose", nearly, [first.value]).step("exhibit", [first]).context.fresh(limit, top)
    chain.step("arbitrary", [n.value])
    rises = Chain(chain.context, make("le", opened(limit, first), opened(limit, n)))
    chain.know(rises.step("induction", n.value, first, True, []).fact())
    chain.law("upper", top).law("specialise", laws.upper(top)[1].args[0], [n])
    return Value(limit, top, Chain(context, chain.formula).law("least", top, bound).know(chain.fact()).fact())


def _approached(context: Context, top: Expr, nearly: Expr, margin: Expr) -> Fact:
    """Some value is within the margin of the supremum, or else there would be a smaller bound."""
    return Chain(context, nearly).step("cases", nearly).law("least", top, top - margin).fact()
