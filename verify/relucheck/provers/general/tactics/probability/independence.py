"""Independent families: which members a term depends on, and the means of products."""

from collections.abc import Iterator
from typing import NamedTuple

from relucheck.kernel.rules.scalar.context import Context
from relucheck.kernel.rules.scalar.laws import MEMBER
from relucheck.kernel.rules.scalar.polynomials import Monomial
from relucheck.language import Expr
from relucheck.language.expr import BINDERS, free_indices, make, node, num, opened, rebuild, substitute, var, walk
from relucheck.provers.general.goals import Fact, Goal
from relucheck.provers.general.tactics.probability.instances import matches
from relucheck.provers.general.tactics.probability.terms import (
    OUTCOME,
    Chain,
    fun,
    is_random,
    mean,
    means_in,
    within,
    written,
)
from relucheck.provers.general.totals import body_of, concluded

PLACE, VALUE = var("#place"), var("#value")
Span = tuple[Expr, Expr]


def families(context: Context) -> list[Expr]:
    return [h for h in context.predicates if h.op == "independent"]


def in_members(context: Context, family: Expr, term: Expr) -> Expr | None:
    """The term as one in the members of the family, if nothing else in it is random."""
    _, low, high = family.args[1].args
    listed = family.args[0].op == "add" and low.op == high.op == "num"
    places = [num(k) for k in range(int(low.value.p), int(high.value.p) + 1)] if listed else [PLACE]
    patterns = [(k, within(context).poly(opened(family, k, OUTCOME)).expr) for k in places]
    done: dict[Expr, Expr] = {}
    for part in walk(term):
        done[part] = rebuild(part, map(done.__getitem__, part.args)) if part.args else part
        for k, pattern in patterns if is_random(part) else ():
            if matches(pattern, part, [PLACE], found := dict[Expr, Expr]()):
                done[part] = node("call", (found.get(PLACE, k),), MEMBER)
    return None if is_random(done[term]) else done[term]


def _spans(term: Expr) -> list[Span] | None:
    """The ranges of the members that a term calls."""
    binders = [part for part in walk(term) if part.op in BINDERS and len(part.args[1].args) == 3]
    spans = []
    for place in (part.args[0] for part in walk(term) if part.op == "call" and part.value == MEMBER):
        ranges = [binder.args[1].args for binder in binders if binder.args[1].args[0] in free_indices(place)]
        found = [(substitute(place, {i: low}), substitute(place, {i: high})) for i, low, high in ranges]
        spans += found or [(place, place)]
    return None if any(free_indices(end) for span in spans for end in span) else spans


def _apart(context: Context, a: Span, b: Span) -> bool:
    tests = [make("lt", a[1], b[0]), make("lt", b[1], a[0])]
    tests += [make("ne", a[0], b[0])] * (a[0] is a[1] and b[0] is b[1])
    return any(map(context.truth, tests))


def factorised(goal: Goal, m: Monomial) -> tuple[Fact, Expr] | None:
    """That the mean of a monomial exists and is a product of two means, and that product."""
    for family in families(goal.context) if len(m) > 1 else ():
        terms = {pair: in_members(goal.context, family, written([pair])) for pair in m}
        spans = {pair: found for pair, term in terms.items() if term and (found := _spans(term))}
        if len(spans) < len(m):
            continue
        group = [min(m, key=lambda pair: any(low is not high for low, high in spans[pair]))]
        for pair in group:  # It grows.
            near = (p for p in m if not all(_apart(goal.context, a, b) for a in spans[p] for b in spans[pair]))
            group += [p for p in near if p not in group]
        if not (rest := [pair for pair in m if pair not in group]):
            continue
        tests = (
            make("eq", PLACE, a) if a is b else make("and", make("le", a, PLACE), make("le", PLACE, b))
            for a, b in dict.fromkeys(span for pair in group for span in spans[pair])
        )
        side = fun(make("add", *(make("ind", test) for test in tests)), PLACE)
        g, h = (make("mul", *filter(None, map(terms.get, pairs))) for pairs in (group, rest))
        whole, value = mean(written(m)), mean(written(group)) * mean(written(rest))
        wanted = make("and", node("exists", (whole,)), make("eq", whole, value))
        chain, (_, first, last) = Chain(goal), family.args[1].args
        ends = [pair for found in spans.values() for a, b in found for pair in ((first, a), (b, last))]
        limits = (make("le", *pair) for pair in ends if "infinity" not in (pair[0].op, pair[1].op))
        chain.add(map(goal.claim, limits))  # With these the kernel sees that each member lies in the family.
        if law := chain.goal.law("factor", family, side, g, h):  # The normal form does not look into an indicator.
            pairs = zip(means_in(law.formula), (whole, mean(written(group)), mean(written(rest))), strict=False)
            normal = chain.goal.context.canonical
            chain.add([chain.goal.law("same", a, body_of(b)) for a, b in pairs if normal(a) is not normal(b)])
        fact = concluded(chain.goal, wanted, [chain.goal.law("factor", family, side, g, h)])
        if sketch := fact and chain.sketch(fact.sketch):
            return Fact(wanted, sketch), value
    return None


class Members(NamedTuple):
    """The body of a sum, a product or a quantifier, as a function of one member of an independent family."""

    values: dict[str, Expr]
    """What the lemmas on families need: X, a and b for the family, and m, n and k for the range."""
    term: Expr
    """The body, in `PLACE` and `VALUE`."""

    @property
    def f(self) -> Expr:
        return fun(self.term, PLACE, VALUE)


def one_by_one(context: Context, term: Expr, low: Expr, high: Expr) -> Iterator[Members]:
    """The families of which a term in `PLACE` depends on the member at that place alone."""
    for family in families(context):
        _, a, b = family.args[1].args
        own = in_members(context, family, substitute(term, {PLACE: (i := var("#position"))}))
        own = own and substitute(substitute(own, {node("call", (i,), MEMBER): VALUE}), {i: PLACE})
        if own and _spans(own) == [] and "infinity" not in (a.op, b.op):
            member = fun(opened(family, PLACE, OUTCOME), PLACE, OUTCOME)
            yield Members({"X": member, "a": a, "b": b, "m": low, "n": high, "k": high}, own)
