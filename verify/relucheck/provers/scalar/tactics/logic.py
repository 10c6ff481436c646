"""Tactics for the shape of a goal: connectives, hypotheses that do not matter, and case splits."""

from collections.abc import Iterator, Sequence
from functools import partial

from relucheck.kernel.arithmetic.domains import domain
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Context, Sequent
from relucheck.kernel.rules.scalar.polynomials import Atom
from relucheck.kernel.rules.scalar.signs import ZERO
from relucheck.language import Expr
from relucheck.language.expr import make, num, var, variables, walk
from relucheck.provers.scalar.goals import Goal, comparisons, nonnegative
from relucheck.provers.scalar.proof_search import FORCED
from relucheck.provers.scalar.sample_values import rational
from relucheck.provers.scalar.sketches import Move, Sketch, continued, step
from relucheck.provers.scalar.solving import bounds, deep_atoms, solve
from relucheck.provers.scalar.tactics.variables import range_of


def connectives(goal: Goal) -> Iterator[Move]:
    formula = goal.formula
    if formula.op == "and":
        yield FORCED, goal.step("parts")
    elif formula.op in ("or", "ne"):
        options = formula.args if formula.op == "or" else [make("lt", *formula.args[::k]) for k in (1, -1)]
        options = [option for option in options if goal.context.truth(option) is not False]
        for option in options:
            yield FORCED if len(options) == 1 else -1, goal.step("have", [option])
        for option in options[:3]:
            for part in [c for c in comparisons(option) if goal.context.truth(c) is None][:1]:
                yield 0, goal.step("cases", part)


def equation(goal: Goal) -> Iterator[Move]:
    if goal.formula.op == "eq":
        yield -3, goal.step("parts")


def eliminate(goal: Goal) -> Iterator[Move]:
    """Put in the value of a variable that the hypotheses fix."""
    context = goal.context
    for x in reversed(variables(*context.hypotheses)):
        low, high = goal.range(x)
        values = [num(value)] if low == high and (value := rational(low)) is not None else []
        for p, signs in context.facts.values():
            if x in p.variables and (signs == ZERO or context.sign(p) == ZERO) and (solution := solve(context, p, x)):
                values += [solution[0].expr] * (x not in context.integers or context.integer(solution[0]))
        if values:
            yield FORCED, goal.step("replace", var(x), values[0])
            for h in [h for h in _applying(context, [x]) if h.op == "eq"][:1]:
                yield FORCED, continued(goal.step("replace", var(x), values[0]), partial(_only_solution, h))
            return


def tidy(goal: Goal) -> Iterator[Move]:
    """Drop the hypotheses that cannot matter: on variables that are free to meet them, or that are not connected."""
    context, needed = goal.context, set(variables(goal.formula))
    if goal.formula.op == "false":
        return
    series = any(part.op == "range" for part in walk(goal.formula))
    kept = {h: set(variables(h)) for h in [*context.facts, *context.choices]}
    kept = {h: names for h, names in kept.items() if h not in context.facts or context.facts[h][0].variables}
    kept = {h: names for h, names in kept.items() if series or not any(part.op == "range" for part in walk(h))}
    for x in [x for x in reversed(variables(*kept)) if x not in needed] * 2:
        own = [h for h in kept if x in kept[h]]
        sides = {(s := h in context.facts and solve(context, context.facts[h][0], x)) and s[1] for h in own}
        if len(own) == 1 or sides in ({1}, {-1}):
            usable = all(h.op in ("lt", "le") for h in own) and sides <= {1, -1}
            kept = {h: names for h, names in kept.items() if not (usable and h in own)}
    for _ in kept:
        needed = needed.union(*(names for names in kept.values() if names & needed))
    chosen = [h for h, names in kept.items() if names & needed]
    if set(variables(*chosen)) < set(variables(*context.hypotheses)) or len(chosen) < len(context.hypotheses) - 1:
        yield FORCED, goal.step("keep", chosen)


def absurd(goal: Goal) -> Iterator[Move]:
    """No sample meets the hypotheses: try to disprove one of them from the others."""
    for k, h in enumerate(reversed(goal.context.hypotheses[-8:]) if not goal.points.size else ()):
        yield k / 2 - 3, _disproving(h, goal.sequent)


def _disproving(hypothesis: Expr, sequent: Sequent) -> Sketch | None:
    others = [h for h in sequent.context.hypotheses if h is not hypothesis]
    sketch = step(sequent, "have", [plain(hypothesis, False)])
    return sketch and continued(sketch, *[lambda s: step(s, "keep", others)] * (len(sketch.premises) - 1))


def contrapose(goal: Goal) -> Iterator[Move]:
    """Assume that the goal fails, and disprove a hypothesis that applies a function to its variables. That inverts a
    monotone function: ln(x) < 2 gives x < exp(2), because exp(2) <= x gives 2 <= ln(x)."""
    plain_goal = not any(a.op != "var" and a.variables for a in goal.atoms)
    for h in _applying(goal.context, goal.names, goal.atoms)[-3:]:
        yield 0 if plain_goal else 3, _contraposed(h, goal.sequent)


def _applying(context: Context, names: Sequence[str], but: Sequence[Atom] = ()) -> list[Expr]:
    """The hypotheses that apply a function to one of the variables."""
    return [
        h
        for h, (p, _) in context.facts.items()
        if h in context.hypotheses
        and any(a.op != "var" and a not in but and a.variables.intersection(names) for a in p.atoms)
    ]


def _contraposed(hypothesis: Expr, sequent: Sequent) -> Sketch | None:
    return continued(step(sequent, "cases", sequent.goal), None, partial(_disproving, hypothesis))


def _only_solution(equation: Expr, sequent: Sequent) -> Sketch | None:
    """A variable has the value that solves an equation, since the equation fails above and below that value."""
    return continued(step(sequent, "parts"), *[partial(_contraposed, equation)] * 2)


def _condition(context: Context, atom: Atom) -> Expr | None:
    """A comparison whose truth takes the atom apart, or brings that closer."""
    if atom.op in ("max", "min"):
        return make("le", atom.args[0].expr, atom.args[1].expr)
    if atom.op == "abs":
        return nonnegative(atom.args[0])
    options: list[Expr] = []
    if atom.op == "ind":
        options = comparisons(atom.expr.args[0])
    elif atom.op == "opaque" and atom.expr.op == "binomial":
        n, k = atom.expr.args
        options = [nonnegative(k), make("le", k, n)]
    elif atom.op == "opaque" and atom.expr.op == "prod":
        options = [make("le", *atom.expr.args[1].args[1:])]
    elif atom.op == "opaque":
        options = comparisons(plain(domain(atom.expr)))
        options = [nonnegative(atom.args[1], True), *options] if atom.expr.op == "div" else options
        options += [nonnegative(atom.expr.args[1], True)] if atom.expr.op == "pow" else []
    return next((option for option in options if context.truth(option) is None), None)


def split(goal: Goal, condition: Expr, handicap: float) -> Move:
    """Two cases, or one if no sample lies in the other."""
    closed = make("le", *condition.args[::-1]) if condition.op == "le" else plain(condition, False)
    for side in (condition, closed):
        if goal.points.size >= 16 and not any(goal.points.fails(side)) and goal.context.truth(side) is None:
            return handicap - 1, goal.step("have", [side])
    return handicap, goal.step("cases", condition)


def cases(goal: Goal) -> Iterator[Move]:
    context = goal.context
    atoms = [*goal.atoms, *deep_atoms(*(p for p, _ in context.facts.values()))]
    conditions = {c: atom for atom in atoms if (c := _condition(context, atom))}
    for k, (condition, atom) in enumerate(list(conditions.items())[:3]):
        handicap = k + (-1.5 if atom in goal.atoms else 0.5)
        yield (move := split(goal, condition, handicap))
        if move[1] and move[1].name == "have":
            yield handicap + 2, goal.step("cases", condition)
    for choice in context.choices[:1]:
        for part in [c for c in comparisons(choice) if context.truth(c) is None][:1]:
            yield 0.5, goal.step("cases", part)
    for h in [h for h in context.facts if h.op == "ne" and context.truth(make("lt", *h.args)) is None][:1]:
        yield -1, goal.step("cases", make("lt", *h.args))


def edges(goal: Goal) -> Iterator[Move]:
    """Treat the least or greatest value of a variable apart: an integer's, or one at which something vanishes."""
    for x in goal.names:
        for bound in (b for b in bounds(goal.context, x) if not b.strict):
            whole = x in goal.context.integers
            if whole or not bound.value or len(goal.names) > 1:
                few = whole and (span := goal.range(x)).high - span.low < 12
                yield (
                    -1.5 if few else 0.5 if whole or not bound.value else 2,
                    goal.step("cases", bound._replace(strict=True).formula(x)),
                )


def forget(goal: Goal) -> Iterator[Move]:
    """Guess that only the hypotheses on the goal's own variables matter, or only the simplest of those."""
    context, names = goal.context, set(variables(goal.formula))
    ranges = [f for x in variables(goal.formula) for f in range_of(context, context.poly(var(x)), var(x))]
    own = [h for h in [*context.facts, *context.choices] if names.issuperset(variables(h))]
    simple = [h for h in own if h in context.facts and all(a.op == "var" for a in context.facts[h][0].atoms)]
    recursive = {a for a in goal.atoms if a.op in ("sum", "opaque")}
    if any(recursive.intersection(p.atoms) for p, _ in context.facts.values()):
        return  # Such as an induction hypothesis: the goal is true without it, but no easier.
    for kept in (simple, own) if goal.points.size else ():
        if any(h not in kept and h not in ranges for h in context.hypotheses):
            known = context.other(context.integers, kept)
            sketch = goal.step("keep", [*kept, *(f for f in ranges if not known.evident(f))])
            if sketch and Goal(list(sketch.leaves())[-1], goal.sampled).size < goal.size + 0.01:
                yield -2, sketch


def domains(goal: Goal) -> Iterator[Move]:
    """Show that an operation is defined, so that its laws apply."""
    for atom in goal.atoms:
        if atom.op == "opaque" and (condition := _condition(goal.context, atom)):
            sketch = split(goal, condition, 0)[1]
            yield FORCED / 2 - 5 if sketch and sketch.name == "have" else -3, sketch
            return
