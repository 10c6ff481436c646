"""That a mean exists."""

from collections.abc import Iterator, Sequence

from relucheck.kernel.rules.scalar.context import Context
from relucheck.kernel.rules.scalar.polynomials import Monomial, Poly, as_fmpq
from relucheck.language import Expr
from relucheck.language.binders import exists
from relucheck.language.expr import make, node, num, opened, walk
from relucheck.provers.general.goals import Fact, Goal, Move
from relucheck.provers.general.tactics.probability.generating import generating_facts
from relucheck.provers.general.tactics.probability.independence import PLACE
from relucheck.provers.general.tactics.probability.instances import (
    holes_of,
    quantified_hypotheses,
    specialised,
    values_for,
)
from relucheck.provers.general.tactics.probability.layers import by_tails
from relucheck.provers.general.tactics.probability.ranges import Ranges
from relucheck.provers.general.tactics.probability.setting import prepare
from relucheck.provers.general.tactics.probability.terms import (
    OUTCOME,
    Chain,
    body,
    calls_in,
    cite,
    fun,
    is_random,
    mean,
    means_in,
    split,
    within,
    written,
)
from relucheck.provers.general.tactics.probability.values import combined, values
from relucheck.provers.general.totals import ONE, body_of, existence, linear, outermost, supplied, total_of


def mean_exists(goal: Goal) -> Iterator[Move]:
    if goal.formula.op == "exists" and (total := goal.formula.args[0]).op == "expect":
        chain = Chain(goal)
        if body(total).op != "ind" and prepare(chain, [body(total)]):
            yield Move(chain.sketch(chain.goal.sequent), 0, forced=True)
        normal = within(goal.context).poly(body(total)).expr
        for h in (h for h in goal.context.predicates if h.op == "surely" and body(h).op == "eq"):
            if body(total) in (sides := body(h).args) and goal.context.evident(
                exists(other := mean(sides[sides[0] is body(total)]))
            ):
                yield Move(goal.using([goal.law("same", other, body_of(total))]), 0)
        if _functions(normal) != _functions(total):  # The kernel would not see that the two exist together.
            facts = [goal.law("same", total, fun(normal)), goal.claim(exists(mean(normal)))]
            yield Move(goal.using(facts), 0, forced=True)
        for fact in _reasons(goal, total):
            yield Move(existence(goal, total, fact), 0)


def _functions(term: Expr) -> set[str]:
    return {part.value for part in walk(term) if part.op == "call"}


def _reasons(goal: Goal, total: Expr) -> Iterator[Fact | None]:
    term = body(total)
    p, known = within(goal.context).poly(term), integrable(goal.context)
    random, fixed = split(p)
    if not random:
        yield goal.law("constant", mean(fixed.expr))
        return
    for base, power in _bases(known):
        if within(goal.context).poly(base) == p:
            yield dominated(goal, total, [(ONE, power)])
    if term.op == "abs":
        yield goal.law("absolute", mean(term.args[0]))
    single = len(random) == 1 and not fixed and next(iter(random.values())).constant == 1
    yield from (facts[0] for _, facts in by_tails(goal, total))
    simple = single and not any(part.op in ("sum", "prod") for part in outermost(p.expr))
    if simple and (size := Ranges(goal.context).size(term)):
        yield dominated(goal, total, [], size)
    yield from (fact for fact, value in values(goal, total) if value.op != "expect")
    others = dict.fromkeys([*known, *(base for base, _ in _bases(known))])
    yield from (_by_difference(goal, total, p, other) for other in others if other.op == "pow")
    if single:
        yield from _of_monomial(goal, total, next(iter(random)), known)
    yield from (_by_difference(goal, total, p, other) for other in others if other.op != "pow")
    if not simple and (size := Ranges(goal.context).size(term)):
        yield dominated(goal, total, [], size)


def integrable(context: Context) -> list[Expr]:
    """The random terms whose means are known to exist."""
    totals = (h.args[0] for h in context.predicates if h.op == "exists" and h.args[0].op == "expect")
    return [body(total) for total in totals if is_random(body(total)) and body(total).op != "ind"]


def _bases(known: Sequence[Expr]) -> Iterator[tuple[Expr, Expr]]:
    """Lower powers of the terms that are powers or sizes, each with its term."""
    for term in known:
        base, k = term.args if term.op == "pow" else (term, ONE)
        base = base.args[0] if base.op == "abs" else base
        if k.op == "num" and base is not term:
            for j in range(1, int(k.value.floor()) + 1):
                if (lower := base**j if j > 1 else base) is not term:
                    yield lower, term


def dominated(goal: Goal, total: Expr, parts: Sequence[tuple[Expr, Expr]], level: Expr = ONE) -> Fact | None:
    """The size of the body is at most the level plus a combination of the sizes of some terms."""
    sizes = [(c, mean(make("abs", term))) for c, term in parts]
    top = make("add", level, *(c * make("abs", term) for c, term in parts))
    whole = [(level, mean(ONE)), *sizes]
    edges = (linear(goal, [(-c, size) for c, size in whole]), linear(goal, whole))
    if not parts:
        edges = (goal.law("constant", mean(-top)), goal.law("constant", mean(top)))
    return supplied(goal, goal.law("between", total, fun(-top), fun(top)), *edges)


def _by_difference(goal: Goal, total: Expr, p: Poly, other: Expr) -> Fact | None:
    """The body is a multiple of another term, plus a rest that is simpler."""
    context = within(goal.context)
    own, (theirs, _) = split(p)[0], split(q := context.poly(other))
    top = max([sum(k for _, k in m) for m in theirs], default=0)
    for m in own.keys() & theirs.keys() if p != q else ():
        if sum(k for _, k in m) == top and context.truth(make("ne", theirs[m].expr, num(0))):
            c = context.poly(own[m].expr / theirs[m].expr)
            rest, fixed = split(p - c * q)
            parts = [(c.expr, other), *((d.expr, written(n)) for n, d in rest.items())]
            return combined(goal, total, parts, fixed.expr)[0]
    return None


def _of_monomial(goal: Goal, total: Expr, m: Monomial, known: Sequence[Expr]) -> Iterator[Fact | None]:
    ranges, (atom, k) = Ranges(goal.context), m[0]
    for pair in m if len(m) > 1 else ():
        if size := ranges.size(written([pair])):
            rest = written(other for other in m if other != pair)
            yield cite(goal, "bounded-factor", X=fun(written([pair])), Y=fun(rest), b=size) or dominated(
                goal, total, [(size, rest)]
            )
    if all(a.op == "exp" for a, _ in m):
        yield from generating_facts(goal, total)
    if len(m) == 1 and k == 1 and atom.op == "abs":
        yield goal.law("absolute", mean(atom.args[0].expr))
    elif len(m) == 1 and k > 0 and atom.op in ("max", "min"):
        yield dominated(goal, total, [(ONE, arg.expr ** as_fmpq(k)) for arg in atom.args])
    elif len(m) == 1 and k == 1 and atom.expr.op == "maximum":
        (_, low, high), member = atom.expr.args[1].args, opened(atom.expr, PLACE)
        sizes = node("sum", total_of(atom.expr, make("abs", member), PLACE).args)
        lemma = cite(goal, "mean-of-maximum", X=fun(member, PLACE, OUTCOME), m=low, n=high)
        yield lemma or dominated(goal, total, [(ONE, sizes)])
    elif len(m) == 1 and 0 < k < 1:
        yield dominated(goal, total, [(ONE, atom.expr)])
    elif len(m) == 1 and k > 1 and atom.op == "abs" and len(atom.args[0]) > 1 and k.denominator == 1:
        yield dominated(goal, total, [(ONE, atom.args[0].expr ** int(k))])
    calls = _calls(body(total))
    related = [term for term in known if _calls(term) & calls]
    if len(m) > 1 and related:
        yield cite(goal, "product-of-squares", X=fun(written(m[:1])), Y=fun(written(m[1:])))
    chain = Chain(goal)
    if chain.add(_both_tails(goal, body(total))):
        yield Fact(exists(total), chain.then(chain.goal.sequent))  # type: ignore[arg-type]
    elif not any(part.op == "range" for part in walk(written(m))) and (
        related := [term for term in related if _calls(term) <= calls or len(calls) == 1][:4]
    ):
        yield dominated(goal, total, [(ONE, term) for term in related])
    yield from _below_another(goal, total)


def _calls(term: Expr) -> set[Expr]:
    return set(calls_in(term))


def _both_tails(goal: Goal, term: Expr) -> Iterator[Fact | None]:
    """A hypothesis on all exponential moments, at 1 and at -1."""
    for formula in quantified_hypotheses(goal.context):
        holes = holes_of(formula)
        moments = [body(m) for m in means_in(opened(formula, *holes).args[0])]
        for found in values_for(formula, [term]) if any(m.op == "exp" for m in moments) else ():
            if len(set(found) & set(holes)) == 1:
                for sign in (1, -1):
                    yield specialised(goal, formula, [num(sign) if x in holes else x for x in found])


def _below_another(goal: Goal, total: Expr) -> Iterator[Fact | None]:
    """A hypothesis compares the body with other random terms, almost surely."""
    calls = _calls(body(total))
    for h in goal.context.predicates:
        if h.op == "surely" and calls <= _calls(body(h)) and (calls < _calls(body(h)) or len(calls) > 1):
            others = [term for term in integrable(goal.context) if _calls(term) & _calls(body(h))]
            yield dominated(goal, total, [(ONE, term) for term in others]) if others else None
