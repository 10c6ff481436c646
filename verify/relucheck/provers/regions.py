"""The searches for the rules `regions` and `knots`."""

from collections.abc import Iterator
from contextlib import suppress

from relucheck.kernel import Proof, Refusal, Verdict
from relucheck.kernel.arithmetic.evaluate import Point
from relucheck.kernel.rules.regions import OpenCell, TreeOfCuts
from relucheck.language import Statement
from relucheck.language.arithmetic import ZERO
from relucheck.provers.attempts import Found, Search, attempt, attempt_choosing, try_points
from relucheck.provers.choosing import Chooser, RegionChooser
from relucheck.provers.hunt import Domain

LOW_DIMENSION = 2
"""Up to here the linear regions are few enough to be listed before anything else is tried at length."""


def search(statement: Statement, scalar: Search | None = None) -> Found | None:
    """Go through the linear regions. Those that the tree of cuts leaves open are handed to `scalar`."""
    proof, gaps = {"rule": "regions", "merge": len(statement.variables) > LOW_DIMENSION}, _Gaps(statement, scalar)
    found = attempt_choosing(statement, {**proof, "choices": gaps.cuts, "gaps": gaps}) or gaps.witness
    if found or not gaps.stuck:
        return found
    gaps = _Gaps(statement, None)  # There will be no proof, but a later cell may hold a witness.
    with suppress(Refusal):
        cells = TreeOfCuts(statement, {**proof, "choices": gaps.cuts}).open_cells()
        return next(filter(None, (try_points(statement, gaps.points(cell)) for cell in cells)), None)
    return None


def apart(statement: Statement) -> Found | None:
    """Each conjunct of the conclusion, such as each entry of a vector, by its own regions."""
    return attempt_choosing(statement, {"rule": "regions", "apart": True, "choices": RegionChooser()})


def by_knots(statement: Statement) -> Found | None:
    return attempt_choosing(statement, {"rule": "knots", "choices": Chooser()})


class _Gaps(Chooser):
    """Finds a proof for each open cell, or a witness in it."""

    def __init__(self, statement: Statement, scalar: Search | None) -> None:
        super().__init__()
        self.statement, self.scalar, self.cuts = statement, scalar, RegionChooser()
        self.witness: Found | None = None
        self.stuck = False

    def gap(self, cell: OpenCell) -> Proof:
        self.witness = try_points(self.statement, self.points(cell))
        part = self.scalar(cell.statement()) if self.scalar and not self.witness else None
        if part and part.judgement.verdict is Verdict.PROVED:
            return part.proof
        self.witness, self.stuck = attempt(self.statement, part.proof) if part else self.witness, True
        raise Refusal("the statement is not shown on one of the linear regions")

    def points(self, cell: OpenCell) -> Iterator[Point]:
        """Where the statement is most likely to fail. If it is piecewise linear, it does fail there."""
        # Each strict condition is at least 0 on all rays and positive on one, so it is positive on their sum.
        scale, *ray = self.cuts.open_at or [sum(axis, ZERO) for axis in zip(*cell.rest.rays, strict=True)]
        self.cuts.open_at, domain = None, Domain(self.statement)
        fixed = {x.value: domain.clamp(x.value, entry / scale) for x, entry in zip(cell.variables, ray, strict=True)}
        for point in domain.simple() if len(fixed) < len(self.statement.variables) else [{}]:
            yield {**point, **fixed}
