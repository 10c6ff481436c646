"""The search for general statements: a hunt for a small model and a search for a proof, in turns."""

import json
import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import Context
from functools import cache
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from relucheck.base.errors import InputError
from relucheck.base.precision import precision
from relucheck.kernel import Refusal
from relucheck.kernel.rules.scalar import root
from relucheck.kernel.rules.scalar.context import Sequent
from relucheck.language import Statement
from relucheck.language.arithmetic import TooLarge
from relucheck.provers.attempts import Found, Search
from relucheck.provers.general.lemmas import checked
from relucheck.provers.sizes import SizeHunt

if TYPE_CHECKING:
    from relucheck.provers.models import ModelHunt

# The tactics and the hunt take half a second to load, so they are imported only where a statement needs them.

FIRST_TURN, LONG_TURN, LONGEST_TURN = 500_000, 2_000_000, 16_000_000
FIRST_HUNT, HUNT_SHARE = 40_000, 0.4
LAST_HUNT = 8_000_000
"""The work that the hunt gets once the search for a proof has nothing left to try."""
_OBSTACLES: WeakKeyDictionary[Statement, str] = WeakKeyDictionary()


class Proving:
    """The search for a proof of one statement."""

    def __init__(self, statement: Statement, hints: Sequence[str] = (), rounds: int | None = None) -> None:
        from relucheck.provers.general.hints import Guide
        from relucheck.provers.general.proof_search import ROUNDS, GeneralSearch

        self.statement, self.guide, self.exhausted = statement, Guide(statement, hints), False
        self.prover = GeneralSearch(self.guide.tactics, self.guide.sources, ROUNDS if rounds is None else rounds)
        self.root: Sequent | None = None
        self.stuck: Sequent | None = None

    def advance(self, work: float) -> Found | None:
        with suppress(Refusal, TooLarge, RecursionError):
            self.root = self.guide.root = self.root or root(self.statement)
            sketch = self.prover.advance(self.root, work)
            self.exhausted = self.prover.exhausted or bool(sketch)
            return checked(self.statement, self.root, sketch) if sketch else None
        self.exhausted = True
        return None

    def far_failure(self, decide: Search | None) -> Found | None:
        """A refutation at the sizes where the closed forms in the open goal fail."""
        from relucheck.provers.general.far_sizes import refutation

        if not (decide and self.root and self.statement.has_network_terms):
            return None
        stuck = self.prover.open_goal(self.root)
        is_new, self.stuck = stuck != self.stuck, stuck
        return refutation(self.statement, stuck, decide, proof) if is_new else None

    def obstacle(self) -> str:
        from relucheck.provers.general.wording import readable

        start = self.guide.first_open(self.prover.proofs)
        goal = None
        with suppress(Refusal):
            goal = self.root and readable(self.statement, self.root, self.prover.open_goal(start or self.root))
        return f"the goal {goal} stayed open" if goal else "no proof was found"


def _hunt(statement: Statement, decide: Search | None) -> "ModelHunt | SizeHunt":
    from relucheck.provers.models import ModelHunt

    return SizeHunt(statement, decide or search) if statement.has_network_terms else ModelHunt(statement, proof)


def search(statement: Statement, hints: Sequence[str] = (), decide: Search | None = None) -> Found | None:
    """A proof or a model. It runs until it has one, has nothing left to try, or meets an enclosing limit.

    `decide` is the search for statements about networks of fixed sizes.
    """
    proving, hunt, work, found = Proving(statement, hints), _hunt(statement, decide), FIRST_TURN, None
    try:
        found = hunt.advance(FIRST_HUNT)
        while not (found or proving.exhausted):
            found = (
                proving.advance(work)
                or proving.far_failure(decide)
                or hunt.advance(work * (1 if hunt.waiting else HUNT_SHARE))
            )
            work = min(2 * work, LONGEST_TURN)
        found = found or hunt.advance(LAST_HUNT)
    finally:
        if not found:  # A new context is outside the limits, which may have passed.
            stopped = Context().run(_in_words, proving.obstacle)
            _OBSTACLES[statement] = f"no small counterexample was found with {hunt.tried}, and " + stopped
    return found


def follow(statement: Statement, hints: Sequence[str], decide: Search) -> Found | None:
    """Check a written proof. If a step stays open, hunt briefly for a counterexample to the statement."""
    from relucheck.provers.general.structured import WrittenProof

    if len(hints) > 1:
        raise InputError("a hint that begins with 'proof' must be the only one")
    written_proof, found = WrittenProof(statement, hints[0]), None
    try:
        found = written_proof.check()
    finally:
        if not found:
            _OBSTACLES[statement] = Context().run(_in_words, written_proof.obstacle)
    return found or small_counterexample(statement, decide=decide)


def at_example(statement: Statement, hint: str) -> Found | None:
    """The refutation by the model in a hint `example JSON`, if a link fails there."""
    from relucheck.provers.models.examples import refuted_at

    text = hint.split(None, 1)[1]
    try:
        return refuted_at(statement, dict(json.loads(text, parse_int=str, parse_float=str)), proof)
    except (ValueError, TypeError, Refusal) as error:
        raise InputError(f"in the example {text:.60}: {error}") from None


def with_own_lemmas(statement: Statement, hints: Sequence[str]) -> Callable[[float], Found | None]:
    """Turns beside the scalar prover, once its own have grown long, if a lemma of the author's speaks of the terms."""

    @cache
    def proving() -> Proving | None:
        from relucheck.provers.general.hints import own_lemma_fits

        return Proving(statement, hints) if own_lemma_fits(statement) else None

    return lambda work: own.advance(work) if work >= LONG_TURN and (own := proving()) else None


def proof(statement: Statement) -> Found | None:
    """A proof, within the enclosing limits."""
    return Proving(statement).advance(math.inf)


def small_counterexample(statement: Statement, work: float = 4e5, decide: Search | None = None) -> Found | None:
    """Hold a statement against its own small instances. For one that was proved, this must find nothing."""
    with precision():
        return _hunt(statement, decide).advance(work)


def _in_words(obstacle: Callable[[], str]) -> str:
    with precision():
        return obstacle()


def obstacle(statement: Statement) -> str | None:
    """What the last search for this statement tried, and where it stopped."""
    return _OBSTACLES.get(statement)


def is_a_proof(hint: str) -> bool:
    return bool(re.match(r"\s*proof:?(\s|$)", hint, re.IGNORECASE))


def is_an_example(hint: str) -> bool:
    return bool(re.match(r"\s*example\s+\S", hint))


def names_a_lemma(hint: str) -> bool:
    return bool(re.match(r"\s*use:?\s", hint, re.IGNORECASE))
