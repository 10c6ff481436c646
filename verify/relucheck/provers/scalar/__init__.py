"""The search for statements without networks: a hunt for a witness and a search for a proof, in turns."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import count, islice

from relucheck.base import budget
from relucheck.base.precision import precision
from relucheck.kernel import Refusal
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar import root
from relucheck.language import Statement
from relucheck.language.arithmetic import TooLarge
from relucheck.language.expr import MEASURES
from relucheck.provers import networks
from relucheck.provers.attempts import Found, attempt, within
from relucheck.provers.scalar import hints as hinting
from relucheck.provers.scalar.goals import Goal
from relucheck.provers.scalar.hunt import Hunt
from relucheck.provers.scalar.proof_search import FORCED, ProofSearch
from relucheck.provers.scalar.sketches import written
from relucheck.provers.scalar.tactics import TACTICS
from relucheck.provers.scalar.witnesses import confirmed, solved
from relucheck.provers.scalar.zeros import Guess, zeros

MAX_VARIABLES = 40
CONFIRMATION = 8_000_000
_UNLIMITED = 1e15
FIRST_TURN = 40_000
LAST_HUNT = 12_000_000
"""The work that the hunt gets once the search for a proof has nothing left to try."""
Turn = Callable[[float], Found | None]
"""Goes on with a search, for about so much work."""


def search(statement: Statement, hints: Sequence[str] = (), other: Turn | None = None) -> Found | None:
    """A proof or a witness. It runs until it has one, has nothing left to try, or meets an enclosing limit.

    An `other` search gets turns too, and more of the work the longer this one fails.
    """
    read = hinting.read(statement, hints)
    if statement.operations & {*MEASURES, "apply"} or len(statement.variables) > MAX_VARIABLES:
        return networks.search(statement, None)
    try:
        with precision():
            return _in_turns(statement, read, other)
    except (Refusal, TooLarge, RecursionError):
        return networks.search(statement, None)


def _in_turns(statement: Statement, hints: Sequence[hinting.Hint], other: Turn | None) -> Found | None:
    sequent, names = root(statement), list(statement.variables)
    prover = ProofSearch(sequent, TACTICS, [(2 * FORCED, hinting.sketched(sequent, hints))])
    guesses = _guesses(statement, prover.root.goal, names)
    credit = 1.0  # The hunt gets a quarter of the work. It cannot always pause in time, and then sits out some turns.
    for turn in count():
        work = FIRST_TURN * 2 ** min(turn, 6)
        credit += work / 3 if turn else 0
        with budget.limit(work=_UNLIMITED) as meter:
            if credit > 0 and not prover.root.proof and (found := _hunted(statement, guesses, credit)):
                return found
        credit -= _UNLIMITED - meter.work
        if sketch := prover.grow(work):
            return attempt(statement, written([sketch]))
        if other and turn >= 3 and (found := other(work / 6 if turn < 5 else work)):
            return found
        if prover.exhausted:
            break
    return _hunted(statement, guesses, LAST_HUNT) or (other(LAST_HUNT) if other else None)


def _guesses(statement: Statement, goal: Goal, names: list[str]) -> Iterator[Guess | None]:
    """Points worth trying, with None for a pause."""
    if not names:
        yield Guess({})
        return
    hunt = Hunt(goal.sequent, plain(statement.conclusion), names)
    sampled = (None if point is None else Guess(point) for point in hunt.candidates())
    yield from islice(sampled, 6 + 4 * min(len(names), 4))
    with suppress(Refusal, TooLarge):
        yield from solved(goal, names)
    yield None
    with suppress(Refusal, TooLarge):
        yield from zeros(goal, names)
    yield from sampled


def _hunted(statement: Statement, guesses: Iterator[Guess | None], work: float) -> Found | None:
    with budget.limit(work=_UNLIMITED) as meter:
        for guess in guesses:
            if guess is None and _UNLIMITED - meter.work >= work:
                break
            if guess is not None and (found := within(CONFIRMATION, partial(confirmed, statement, guess))):
                return found
    return None
