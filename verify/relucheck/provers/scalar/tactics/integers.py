"""Induction, and sums: term by term, in closed form, and against an integral."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from flint import fmpq

from relucheck.kernel.scalar.calculus import derivative
from relucheck.kernel.scalar.context import Context, Sequent
from relucheck.kernel.scalar.polynomials import Atom, Poly, cleared, factored
from relucheck.language import Expr
from relucheck.language.expr import make, node, num, substitute, var, variables, walk
from relucheck.provers.scalar.goals import NOTHING, Goal, Move, Plan, nonnegative, step
from relucheck.provers.scalar.solving import bounds, grouped, term
from relucheck.provers.scalar.tactics.facts import Fact, instances, subtractions
from relucheck.provers.scalar.tactics.logic import split


def inductions(sequent: Sequent, x: str) -> Iterator[Plan | None]:
    """Upwards from each lower bound of x, and downwards from each upper one."""
    known = bounds(sequent.context, x)
    for start in sorted(known, key=lambda b: not b.lower):
        limits = [b.formula(x) for b in known if b.lower != start.lower]
        first = sequent.context.rounded("ceil" if start.lower else "floor", start.value)
        yield step(sequent, "induction", x, first.expr, start.lower, limits)


def induction(goal: Goal) -> Iterator[Move]:
    """No sample can show that the step fails, so it is tried only where taking off the hypothesis seems to work."""
    for x in (x for x in goal.names if x in goal.context.integers):
        kinds = {a.op for a in goal.atoms if x in a.variables}
        recursive = {a for a in goal.atoms if x in a.variables and a.op in ("sum", "opaque")}
        if not kinds & {"sum", "gamma", "opaque", "exp", "sin", "cos"}:
            continue
        for plan in filter(None, islice(inductions(goal.sequent, x), 2)):
            base, following, *rest = plan.premises
            assert isinstance(following, Sequent)
            inner = Goal(following, goal.sampled)
            known = Fact(inner.context.gap(goal.formula), goal.strict)
            for _, finish in subtractions(inner, [known], 3) if following.goal.op in ("lt", "le") else ():
                left = [Goal(leaf, goal.sampled) for leaf in finish.leaves()] if finish else []
                if finish and not any(recursive & {*g.atoms} for g in left if not g.context.evident(g.formula)):
                    yield (
                        -2 if kinds & {"sum", "gamma", "opaque"} else 0,
                        Plan(plan.name, plan.args, [base, finish, *rest]),
                    )
            yield 4, plan


def _is_zero(p: Poly) -> bool:
    return not cleared(p)[1]


def antidifference(inner: Context, i: Expr, body: Poly) -> Poly | None:
    """F with F(i) - F(i - 1) equal to the body, if that is a sum of terms i^k * r^i."""
    total = NOTHING
    for _ in range(24):
        groups = grouped(body, lambda atom: i.value in atom.variables)
        if not groups or _is_zero(body):
            return total
        m = max(groups, key=lambda m: sum(k for atom, k in m if atom.op == "var"))
        k, growth = dict((a.op, k) for a, k in m).get("var", 0), tuple(pair for pair in m if pair[0].op != "var")
        ratio = inner.poly(substitute(term(growth).expr, {i: i - 1}) / term(growth).expr)
        if k < 0 or k.denominator != 1 or i.value in ratio.variables:
            return None
        scale = inner.power(-ratio + 1, -1) if growth else inner.poly(i) * fmpq(1, int(k) + 1)
        if scale is None:
            return None
        guess = groups[m] * term(m) * scale
        total, body = total + guess, body - guess + inner.poly(substitute(guess.expr, {i: i - 1}))
        body = Poly.sum(
            [c * term(m) for m, c in grouped(body, lambda a: i.value in a.variables).items() if not _is_zero(c)]
        )
    return None


def _antiderivatives(inner: Context, i: Expr, body: Poly) -> Iterator[Poly]:
    """Guesses of the form body * u and body * u * ln(u), scaled to have about the body as their derivative."""
    linear = [inner.poly(i), *(a.args[0] for a in body.atoms if a.op in ("base", "divisor") and i.value in a.variables)]
    for u in (u for u in linear if inner.positive(u)):
        whole = body * u
        for guess in (whole, whole * inner.ln(u), whole - u):
            ratio = inner.poly(body.expr / derivative(guess.expr, i))
            c, parts = factored(ratio)
            if c and not any(i.value in f.variables for f, _ in parts):
                yield guess * inner.poly(
                    make("mul", num(c), *(f.expr ** fmpq(k.numerator, k.denominator) for f, k in parts))
                )
                return


def _telescopes(goal: Goal, atom: Atom) -> Iterator[tuple[float, Expr, Expr]]:
    """Functions F of an index whose differences may bound the terms of a sum, each with a handicap."""
    context = goal.context
    inner, i, body = context.inside(atom.expr, goal.formula)
    first, last = (end.expr for end in context.limits(atom.expr))
    if exact := antidifference(inner, i, inner.poly(body)):
        yield -3, i, exact.expr
        return
    for integral in _antiderivatives(inner, i, inner.poly(body)):
        for shift in (fmpq(0), fmpq(1), fmpq(1, 2)):
            shifted = substitute(integral.expr, {i: i + shift})
            yield 0 if shift.q == 2 else -2, i, shifted
            start = substitute(body - shifted, {i: first})
            yield 0 if shift.q == 2 else -2.5, i, make("ind", make("le", first, i)) * (shifted + start)
    yield from ((0, i, i * substitute(body, {i: end})) for end in (first, last))


def sums(goal: Goal) -> Iterator[Move]:
    context, gap = goal.context, goal.gap
    atoms = [a for a in goal.atoms if a.op == "sum"]
    if not atoms:
        return
    span = atoms[0].expr.args[1]
    first, last = context.limits(atoms[0].expr)
    if not context.at_least_zero(last - first + 1):
        yield split(goal, nonnegative(last - first), -3)
    groups = grouped(gap, lambda a: a.op == "sum" and a.expr.args[1] is span)
    rest = groups.pop((), NOTHING)
    if groups and all(len(m) == 1 and m[0][1] == 1 for m in groups):
        body = make("add", *(c.expr * m[0][0].expr.args[0] for m, c in groups.items()))
        count = context.extreme("max", [last - first + 1, NOTHING])
        spread = context.power(count, -1)
        shares = [NOTHING, *([rest * spread] if spread and rest else [])]
        shares += [
            c
            for m, c in grouped(rest, lambda a: a in count.atoms).items()
            if m and count.atoms and m == count.ordered[0][0]
        ]
        for share in shares:
            series = node("sum", (body + share.expr, span))
            left = gap - context.poly(series)
            if goal.seems(left, goal.strict) and (plan := goal.combination(left, num(1), series)):
                yield (
                    -2,
                    plan.then(nonnegative(series), lambda s, series=series: step(s, "telescope", series, "#", num(0))),
                )
    for atom in atoms[:3]:
        own, (first, last) = term(((atom, 1),)), context.limits(atom.expr)
        if any(part.op == "binomial" or part.op == "gamma" for part in walk(atom.expr)):
            yield from _named_sums(goal, atom)
        if not context.at_least_zero(last - first + 1):
            continue
        for handicap, i, bound in _telescopes(goal, atom):
            total = substitute(bound, {i: last.expr}) - substitute(bound, {i: (first - 1).expr})
            value = context.poly(total)
            if any(a.op == "opaque" for a in value.atoms):
                continue
            signs = [s for s in (1, -1) if goal.seems((own - value) * s)]
            prove = {s: partial(_telescope, atom=atom, i=i, bound=bound, sign=s) for s in signs}
            if handicap <= -3:
                plan = goal.step("replace", atom.expr, total)
                if plan and (equal := step(plan.premises[0], "parts")):  # type: ignore[arg-type]
                    plan.premises[0] = equal.then(0, partial(_telescope, atom=atom, i=i, bound=bound, sign=-1)).then(
                        1, partial(_telescope, atom=atom, i=i, bound=bound, sign=1)
                    )
                yield handicap, plan
                return
            for s in signs:
                for _, plan in subtractions(goal, [Fact((own - value) * s)], 1):
                    yield handicap, plan and plan.then(nonnegative((own - value) * s), prove[s])


def _telescope(sequent: Sequent, atom: Atom, i: Expr, bound: Expr, sign: int) -> Plan | None:
    body, span = atom.expr.args
    return step(sequent, "telescope", node("sum", (body * sign, span)), i.value, bound * sign)


def _named_sums(goal: Goal, atom: Atom) -> Iterator[Move]:
    """The binomial theorem and the exponential series."""
    context = goal.context
    last = context.limits(atom.expr)[1]
    inner, i, body = context.inside(atom.expr, goal.formula)
    growth = Poly.product([pair for m, _ in inner.poly(body).ordered[:1] for pair in m if pair[0].op == "exp"])
    ratio = inner.poly(substitute(growth.expr, {i: i + 1}) / growth.expr)
    if i.value in ratio.variables:
        return
    facts = [*instances(goal, "binomial_theorem", last, ratio), *instances(goal, "exp_series", last, ratio)]
    for n in (var(x) for x in variables(atom.expr) if x in context.integers):
        for x in (last.expr / n, num(1)):
            facts += instances(goal, "binomial_part", n, last, x)
    yield from ((handicap - 2, plan) for handicap, plan in subtractions(goal, facts))
