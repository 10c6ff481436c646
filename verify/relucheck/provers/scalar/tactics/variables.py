"""Tactics that bring in a new variable: for a rounded value, a maximum, a recurring term, or 1/x."""

from collections.abc import Iterator, Sequence

from flint import arb

from relucheck.kernel.rules.scalar.context import Context, Sequent
from relucheck.kernel.rules.scalar.knowledge import defining
from relucheck.kernel.rules.scalar.polynomials import Poly, factored
from relucheck.kernel.rules.scalar.signs import AT_LEAST, AT_MOST, NEGATIVE, POSITIVE
from relucheck.language import Expr
from relucheck.language.expr import make, num, substitute, var, variables
from relucheck.language.operations import CURVES
from relucheck.provers.scalar.goals import Goal, comparisons, nonnegative, size
from relucheck.provers.scalar.sample_values import Samples, rational
from relucheck.provers.scalar.sketches import Move, Sketch, step
from relucheck.provers.scalar.solving import bounds, solve, term


def normalised(context: Context, formula: Expr) -> Expr:
    """The formula with each comparison in normal form, so that its atoms can be found in it."""
    return substitute(formula, {c: make(c.op, num(0), context.gap(c).expr) for c in comparisons(formula)})


def range_of(context: Context, value: Poly, z: Expr) -> list[Expr]:
    """The sign and the simple bounds of a value, said of z."""
    signs, zero = context.sign(value), num(0)
    known = {
        POSITIVE: [("lt", zero, z)],
        AT_LEAST: [("le", zero, z)],
        NEGATIVE: [("lt", z, zero)],
        AT_MOST: [("le", z, zero)],
    }
    found = [make(*parts) for parts in known.get(signs, [])]
    for end, order in zip(context.estimate(value)[0].binary(), (1, -1), strict=True):
        if end.is_finite() and end.bits() < 20 and (number := rational(end)):
            found.append(make("le", *(num(number), z)[::order]))
    return found


def generalised(
    sequent: Sequent, old: Expr, new: Expr, z: Expr, value: Poly, facts: Sequence[Expr] = ()
) -> Sketch | None:
    """Prove the goal with `new` for `old`, for every z that has the range of `value` and meets the facts."""
    context, put = sequent.context, {old: new}
    stated = [h if old.op == "var" else normalised(context, h) for h in [*context.facts, *context.choices]]
    goal = sequent.goal if old.op == "var" else normalised(context, sequent.goal)
    hypotheses = [
        *(substitute(h, put) for h in stated),
        *range_of(context, value, z),
        *(substitute(f, put) for f in facts),
    ]
    goal = substitute(goal, put)
    used = variables(goal, *hypotheses)
    integers = [x for x in used if x in context.integers or (x == z.value and context.integer(value))]
    return step(sequent, "instance", integers, hypotheses, goal, [z.value], [value.expr])


def name_atom(goal: Goal) -> Iterator[Move]:
    """A rounded value is any integer between two bounds. A maximum is at least each of its arguments."""
    z = goal.context.fresh(goal.formula)
    rounded = [a for a in reversed(goal.atoms) if a.op in ("floor", "ceil") and a.variables]
    extremes = [a for a in reversed(goal.atoms) if a.op in ("max", "min", "abs") and a.variables]
    for k, atom in enumerate(rounded[:2] + extremes[:2]):
        facts = [nonnegative(p, signs == POSITIVE) for p, signs in defining(atom)]
        yield k / 2 + 0.5, generalised(goal.sequent, atom.expr, z, z, term(((atom, 1),)), facts)


def changed(sequent: Sequent, value: Poly, x: str, z: Expr) -> tuple[Expr, Context] | None:
    """x in terms of z, if z is `value`, and a context in which z has the range of that value."""
    wider = sequent.context.assuming(*range_of(sequent.context, value, z))
    solution = solve(wider, value - wider.poly(z), x)
    return solution and (solution[0].expr, wider)


def change(goal: Goal) -> Iterator[Move]:
    """Make a term the variable in place of one of its own, if the gap becomes simpler."""
    context, z, names = goal.context, goal.context.fresh(goal.formula), goal.names
    values = [arg for a in goal.atoms for arg in a.args if a.op not in ("divisor",)]
    values += [term(((a, 1),)) for a in goal.atoms if a.op in ("exp", "ln")]
    values += [term(tuple(pair for pair in m if pair[0].variables)) for m, _ in goal.gap.ordered[:6]]
    values += [Poly({m: c / c}) for a in goal.atoms for arg in a.args for m, c in arg]
    if len(names) <= 4:
        values += [
            context.poly(var(x) / var(y))
            for x in names
            for y in names
            if x != y and context.positive(context.poly(var(y)))
        ]
    found, before = list[tuple[float, int, str, Expr, Poly]](), size(goal.gap)
    for value in [v for v in dict.fromkeys(values) if v.variables and not (v.atom and v.atom.op == "var")][:14]:
        for x in [x for x in names if x in value.variables][:3]:
            if solved := changed(goal.sequent, value, x, z):
                new = solved[1].poly(substitute(goal.gap.expr, {var(x): solved[0]}))
                core = [f for f, _ in factored(new)[1] if not solved[1].at_least_zero(f)]
                if (after := size(*core)) < before - 0.4 and len(new.variables) <= len(names):
                    found.append((after + (x in context.integers), len(found), x, solved[0], value))
                    break
    for _, _, x, new_x, value in sorted(found)[:3]:
        yield 2 if x in context.integers else -1, generalised(goal.sequent, var(x), new_x, z, value)


def invert(goal: Goal) -> Iterator[Move]:
    """Bring infinity to 0, where a gap whose terms cancel in the limit can be evaluated."""
    context, z = goal.context, goal.context.fresh(goal.formula)
    for x in goal.names if len(goal.names) <= 3 else ():
        own = context.poly(var(x))
        curved = any(a.op in {*CURVES, "base"} - {"sin", "cos"} and x in a.variables for a in goal.atoms)
        rounded = any(a.op in ("floor", "ceil", "sum") and x in a.variables for a in goal.atoms)
        if curved and not rounded and context.positive(own) and all(b.lower for b in bounds(context, x)):
            far = Samples({**goal.points.given, var(x): [arb(2) ** 40] * goal.points.size}, goal.points.size).rows([0])
            largest = max(abs(far.monomial(m)[0]).mid() for m in goal.gap.terms)
            if abs(far.poly(goal.gap)[0]) < largest / 10**9:
                yield -2.5, generalised(goal.sequent, var(x), 1 / z, z, context.defined_power(own, -1))
