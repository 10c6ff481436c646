"""What every search needs: handing a proof or a point to the kernel."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from relucheck import kernel
from relucheck.base import budget
from relucheck.kernel import Judgement, Proof, Refusal
from relucheck.kernel.arithmetic.evaluate import Evaluator, Point, refined
from relucheck.kernel.rules.points import judge, written
from relucheck.kernel.verdicts import Undecided
from relucheck.language import Statement
from relucheck.language.expr import MEASURES
from relucheck.provers.choosing import Chooser
from relucheck.provers.measures import Measurer

T = TypeVar("T")

SEARCH_PRECISION = 800
"""The bits of precision after which a point that is still undecided is passed over."""


class Found(NamedTuple):
    """A proof or a witness that the kernel accepted."""

    judgement: Judgement
    proof: Proof


Search = Callable[[Statement], Found | None]


def attempt(statement: Statement, proof: Proof) -> Found | None:
    try:
        return Found(kernel.check(statement, proof), proof)
    except Refusal:
        return None


def attempt_choosing(statement: Statement, proof: Proof) -> Found | None:
    """The same for a proof with a `Chooser` in place of a list of choices. The proof that is found has the list."""
    found = attempt(statement, proof)
    stated = {name: value.written if isinstance(value, Chooser) else value for name, value in proof.items()}
    return found and Found(found.judgement, {name: value for name, value in stated.items() if value not in ([], False)})


def fails_at(statement: Statement, point: Point, measurer: Measurer | None = None) -> Judgement | None:
    """How the statement certainly fails at the point, if it does."""
    budget.spend(1 + len(statement.hypotheses))
    measure = (measurer or Measurer()).enclosure
    try:
        return refined(lambda: judge(statement, point, Evaluator(point, measure)), SEARCH_PRECISION)
    except Refusal:
        return None


def try_points(statement: Statement, points: Iterable[Point]) -> Found | None:
    """The first of the points that is a witness."""
    for point in points:
        if fails_at(statement, point, measurer := Measurer()):
            proof = {"rule": "witness", "point": written(statement, point), "measures": measurer}
            return attempt_choosing(statement, proof)
    return None


def evaluated(statement: Statement, measurer: Measurer) -> Found | None:
    """Decide a statement without variables by computing it."""
    if statement.operations & MEASURES:
        try:  # This narrows the enclosures as far as is needed.
            refined(lambda: judge(statement, {}, Evaluator({}, measurer.enclosure)), SEARCH_PRECISION)
        except Undecided:
            pass
        except Refusal:
            return None
    return attempt_choosing(statement, {"rule": "evaluate", "measures": measurer})


def within(work: float, search: Callable[[], T]) -> T | None:
    """The result of a search, or None if it needs more than this much work."""
    with budget.limit(work=work):
        return search()
    return None
