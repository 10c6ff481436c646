"""The tactics. Each proposes moves for a goal; none is trusted, since every move is made of the kernel's steps."""

from collections.abc import Iterable
from functools import partial

from relucheck.language.operations import CURVES
from relucheck.provers.scalar.goals import Goal
from relucheck.provers.scalar.proof_search import Tactic
from relucheck.provers.scalar.sketches import Move
from relucheck.provers.scalar.tactics import algebra, boxes, calculus, facts, integers, logic, series, variables


def _inequality(tactic: Tactic, curve: bool | None = None) -> Tactic:
    """For inequalities only. With `curve`, only for smooth functions of one variable, or only for all others."""

    def guarded(goal: Goal) -> Iterable[Move]:
        fits = goal.formula.op in ("lt", "le") and goal.points.size and curve in (None, _is_curve(goal))
        return tactic(goal) if fits else ()

    return guarded


def _is_curve(goal: Goal) -> bool:
    kinds = {atom.op for atom in goal.atoms if atom.variables}
    return len(goal.points.given) == 1 and bool(kinds & CURVES) and kinds <= {*CURVES, "var", "base", "divisor"}


TACTICS: list[tuple[float, Tactic]] = [
    (-50, logic.eliminate),
    (-50, logic.tidy),
    (-50, logic.domains),
    (-50, logic.connectives),
    (-50, facts.linear),
    (-50, _inequality(algebra.canonical)),
    (-5, logic.absurd),
    (-5, logic.forget),
    (-5, _inequality(algebra.factors)),
    (-5, _inequality(algebra.integrality)),
    (-4, logic.equation),
    (-4, _inequality(series.sums)),
    (-3.5, _inequality(calculus.evidently_monotone)),
    (-3, _inequality(boxes.subdivide, True)),
    (-3, _inequality(calculus.monotone, True)),
    (-3, _inequality(partial(calculus.monotone, plain=False), True)),
    (-3, _inequality(facts.subtract)),
    (-2.5, _inequality(series.tails)),
    (-2.5, _inequality(series.any_length)),
    (-2.5, _inequality(facts.linearise)),
    (-2, _inequality(variables.invert)),
    (-2, _inequality(algebra.logarithms)),
    (-2, _inequality(algebra.exponentials)),
    (-2, _inequality(algebra.bound)),
    (-1.5, facts.polynomial),
    (-1.5, logic.cases),
    (-1.5, _inequality(facts.compare)),
    (-1.5, _inequality(integers.induction)),
    (-1, _inequality(algebra.parts)),
    (-1, variables.name_atom),
    (-1, _inequality(calculus.monotone, False)),
    (-0.5, _inequality(boxes.subdivide, False)),
    (-0.5, _inequality(facts.estimate)),
    (0, _inequality(partial(calculus.monotone, plain=False), False)),
    (0, logic.contrapose),
    (0.5, _inequality(variables.change)),
    (0.5, _inequality(calculus.concave)),
    (1, facts.abstracted),
    (1.5, _inequality(calculus.turning)),
    (1.5, logic.edges),
    (3, _inequality(partial(boxes.subdivide, boxes=3000))),
    (4, partial(facts.polynomial, rlimit=500_000)),
    (6, partial(facts.abstracted, rlimit=1_000_000)),
    (7, _inequality(partial(boxes.subdivide, boxes=60_000))),
]
"""With handicaps: a tactic runs once the moves at hand have had that many bits more work than the goal merits."""
