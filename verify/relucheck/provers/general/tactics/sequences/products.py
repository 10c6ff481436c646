"""Facts about products: their signs, their order, and bounds by sums."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from relucheck.language import Expr
from relucheck.language.binders import function
from relucheck.language.expr import make, node
from relucheck.provers.general.goals import Fact, Goal, Move, is_general
from relucheck.provers.general.tactics.sequences.citing import cited
from relucheck.provers.general.tactics.sequences.induction import STEP
from relucheck.provers.general.totals import body_of

MAX_PRODUCTS = 4


def bounds(goal: Goal, terms: Sequence[Expr]) -> Iterator[Fact | None]:
    """Only for a goal that has a product itself: the goals on its factors would ask for the same facts again."""
    context = goal.context
    if not any(term.op == "prod" for term in goal.terms):
        return
    products = [t for t in terms if t.op == "prod" and is_general(t)][:MAX_PRODUCTS]
    for product in products:
        m, n = (end.expr for end in context.limits(product))
        names = ["product-nonnegative", "product-positive", "product-within-one"]
        if STEP.value not in context.integers:
            names += ["product-exponential", "product-logarithm"]
            for name, sign in (("product-weierstrass", -1), ("product-above-sum", 1)):
                change = function(sign * (product.args[0] - 1), product.args[1].args[0])
                yield cited(goal, name, a=change, m=m, n=n)
        yield from (cited(goal, name, a=body_of(product), m=m, n=n) for name in names)
    for low, high in permutations(products, 2):
        if (ends := context.limits(low)) == context.limits(high):
            fact = cited(goal, "product-order", a=body_of(low), b=body_of(high), m=ends[0].expr, n=ends[1].expr)
            yield fact and fact._replace(guess=True)


def by_a_sum(goal: Goal) -> Iterator[Move]:
    """A product is at most y if the sum of its factors, each less 1, is at most ln(y)."""
    product, bound = goal.formula.args if goal.formula.op == "le" else (goal.formula, goal.formula)
    if goal.depth and product.op == "prod" and not is_general(bound) and STEP.value not in goal.context.integers:
        m, n = (end.expr for end in goal.context.limits(product))
        total = node("sum", (product.args[0] - 1, product.args[1]))
        lemma = cited(goal, "product-exponential", a=body_of(product), m=m, n=n)
        yield Move(goal.using([lemma, goal.claim(make("le", total, make("ln", bound)))]), 0)
