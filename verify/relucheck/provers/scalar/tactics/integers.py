"""Induction."""

from collections.abc import Iterator
from itertools import islice

from relucheck.kernel.rules.scalar.context import Sequent
from relucheck.language.operations import CURVES
from relucheck.provers.scalar.goals import Goal
from relucheck.provers.scalar.sketches import Move, Sketch, step
from relucheck.provers.scalar.solving import bounds
from relucheck.provers.scalar.tactics.facts import Fact, subtractions


def inductions(sequent: Sequent, x: str) -> Iterator[Sketch | None]:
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
        if not kinds & {"sum", "gamma", "opaque", *CURVES} - {"ln"}:
            continue
        for sketch in filter(None, islice(inductions(goal.sequent, x), 2)):
            base, following, *rest = sketch.premises
            assert isinstance(following, Sequent)
            inner = Goal(following, goal.sampled)
            known = Fact(inner.context.gap(goal.formula), goal.strict)
            for _, finish in subtractions(inner, [known], 3) if following.goal.op in ("lt", "le") else ():
                left = [Goal(leaf, goal.sampled) for leaf in finish.leaves()] if finish else []
                left = [g for g in left if not g.context.evident(g.formula)]
                if finish and not any(recursive & {*g.atoms} for g in left):
                    circular = any(a.op == "gamma" and x in a.variables for g in left for a in g.atoms)
                    handicap = -0.5 if circular else -2 if kinds & {"sum", "gamma", "opaque"} else 0
                    yield handicap, Sketch(sketch.name, sketch.args, [base, finish, *rest])
            yield 4, sketch
