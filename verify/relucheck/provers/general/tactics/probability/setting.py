"""What the hypotheses say about some random terms: their instances, and the events that they make certain."""

from collections.abc import Iterator, Sequence
from functools import partial

from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Sequent
from relucheck.language import Expr
from relucheck.language.expr import conjuncts, make
from relucheck.provers.general.goals import Fact, Goal
from relucheck.provers.general.tactics.probability.instances import instances
from relucheck.provers.general.tactics.probability.pointwise import at_least_zero
from relucheck.provers.general.tactics.probability.ranges import Ranges, certainties
from relucheck.provers.general.tactics.probability.terms import (
    Chain,
    body,
    chance,
    is_random,
    mean,
    means_in,
    surely,
    within,
)
from relucheck.provers.general.totals import ZERO, concluded, ordered, supplied
from relucheck.provers.scalar.sketches import Sketch, step


def prepare(chain: Chain, terms: Sequence[Expr]) -> bool:
    """Whether there is anything new."""
    inner = within(chain.goal.context)
    new = chain.add(instances(chain.goal, [*terms, *(inner.poly(term).expr for term in terms if is_random(term))]))
    new |= chain.add(_not_random(chain.goal))
    return chain.add(_certain(chain.goal)) or new


def _not_random(goal: Goal) -> Iterator[Fact | None]:
    """What holds almost surely and is not random holds, for otherwise the mean of 0 would be below itself."""
    sure = [part for h in goal.context.predicates if h.op == "surely" for part in conjuncts(body(h))]
    means = [x for part in sure if part.op == "or" for x in conjuncts(part.args[-1]) if x.op == "exists"]
    for formula in (x for x in (*means, *sure) if not is_random(x) and not goal.context.evident(x)):
        sketch = step(Sequent(goal.context, formula), "cases", formula)
        if sketch:
            yield Fact(formula, sketch.then(1, partial(_absurd, goal)))


def _absurd(goal: Goal, sequent: Sequent) -> Sketch | None:
    denied, zero = Goal(sequent, 0, goal.prove), mean(ZERO)
    return denied.using([supplied(denied, ordered(denied, zero, zero, strictly=True), denied.law("constant", zero))])


def _certain(goal: Goal) -> Iterator[Fact | None]:
    context = goal.context
    for total in means_in(*context.facts):
        if (
            body(total).op != "ind"
            and context.at_most_zero(context.poly(total))
            and Ranges(context).of(body(total))[0] is ZERO
        ):
            fact, term = goal.law("null", total), body(total)
            yield concluded(goal, surely(make("eq", term.args[0], ZERO)), [fact]) if term.op in ("pow", "abs") else fact
    for event, totals in certainties(goal.context, list(goal.context.facts)):
        other = chance(plain(event, False))
        if plain(surely(event)) not in goal.context.hypotheses and event.op != "true":
            gap = 1 - make("add", *totals) if len(totals) > 1 or plain(body(totals[0]).args[0]) is event else totals[0]
            small = concluded(goal, make("le", other, ZERO), [at_least_zero(goal, gap - other)])
            null = goal.law("null", other)
            if small and null and isinstance(null.sketch, Sketch):
                null.sketch.premises[-1] = small.sketch
                yield concluded(goal, surely(event), [null])
