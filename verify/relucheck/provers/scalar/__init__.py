"""The search for statements without networks: a hunt for a witness and a search for a proof, in turns."""

from collections.abc import Iterator, Sequence
from itertools import count

from flint import ctx

from relucheck import budget
from relucheck.kernel import Refusal
from relucheck.kernel.evaluate import Point
from relucheck.kernel.scalar import PRECISION
from relucheck.language import Statement
from relucheck.language.arithmetic import TooLarge
from relucheck.language.expr import MEASURES
from relucheck.provers import networks
from relucheck.provers.attempts import Found, attempt, try_points, within
from relucheck.provers.scalar import hints as hinting
from relucheck.provers.scalar.hunt import Hunt
from relucheck.provers.scalar.tactics import TACTICS
from relucheck.provers.scalar.tree import Tree

MAX_VARIABLES = 40
FIRST_TURN = 40_000
LAST_HUNT = 12_000_000
"""The work that the hunt gets once the search for a proof has nothing left to try."""


def search(statement: Statement, hints: Sequence[str] = ()) -> Found | None:
    """A proof or a witness. It runs until it has one, has nothing left to try, or meets an enclosing limit."""
    read = hinting.read(statement, hints)
    if statement.operations & {*MEASURES, "apply"} or len(statement.variables) > MAX_VARIABLES:
        return networks.search(statement, None)
    try:
        with ctx.workprec(PRECISION):
            return _in_turns(statement, read)
    except (Refusal, TooLarge, RecursionError):
        return networks.search(statement, None)


def _in_turns(statement: Statement, hints: Sequence[hinting.Hint]) -> Found | None:
    hunt = Hunt(statement)
    sequent, points = hunt.sequent, hunt.points() if statement.variables else None
    tree = Tree(sequent, TACTICS, [(-200, hinting.planned(sequent, hints))])
    for turn in count():
        work = FIRST_TURN * 2 ** min(turn, 6)
        if points and not tree.root.plan and (found := _hunted(statement, points, work / 3 if turn else 1)):
            return found
        if proof := tree.grow(work):
            return attempt(statement, proof)
        if tree.exhausted:
            break
    return points and _hunted(statement, points, LAST_HUNT)


def _hunted(statement: Statement, points: Iterator[Point | None], work: float) -> Found | None:
    with budget.limit(work=1e15) as meter:
        for point in points:
            if point is None and 1e15 - meter.work >= work:
                break
            if point is not None and (found := within(2_000_000, lambda: try_points(statement, [point]))):  # noqa: B023
                return found
    return None
