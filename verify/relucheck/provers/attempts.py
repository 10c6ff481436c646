"""What every search needs: handing a proof or a point to the kernel."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from relucheck import kernel
from relucheck.base import budget
from relucheck.kernel import Judgement, Proof, Refusal
from relucheck.kernel.arithmetic.evaluate import Point, refined
from relucheck.kernel.rules.points import judge, written
from relucheck.language import Statement

T = TypeVar("T")

SEARCH_PRECISION = 800
"""The bits of precision after which a point that is still undecided is passed over."""


class Found(NamedTuple):
    """A proof or a witness that the kernel accepted."""

    judgement: Judgement
    proof: Proof


def attempt(statement: Statement, proof: Proof) -> Found | None:
    try:
        return Found(kernel.check(statement, proof), proof)
    except Refusal:
        return None


def fails_at(statement: Statement, point: Point) -> Judgement | None:
    """How the statement certainly fails at the point, if it does."""
    budget.spend(1 + len(statement.hypotheses))
    try:
        return refined(lambda: judge(statement, point), SEARCH_PRECISION)
    except Refusal:
        return None


def try_points(statement: Statement, points: Iterable[Point]) -> Found | None:
    """The first of the points that is a witness."""
    for point in points:
        if fails_at(statement, point):
            return attempt(statement, {"rule": "witness", "point": written(statement, point)})
    return None


def within(work: float, search: Callable[[], T]) -> T | None:
    """The result of a search, or None if it needs more than this much work."""
    with budget.limit(work=work):
        return search()
    return None
