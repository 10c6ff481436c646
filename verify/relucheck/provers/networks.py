"""The search for statements on networks: a table of the methods that are tried once, and one of those that take turns.

Work is counted in multiples of a statement's size, which is about the number of its parts and weights.
"""

from collections.abc import Callable
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from relucheck.kernel import Refusal, Verdict
from relucheck.kernel.entry import unrolled
from relucheck.language import Statement
from relucheck.language.expr import walk
from relucheck.provers import hinges, odd_weights, regions
from relucheck.provers.attempts import Found, Search, attempt, try_points, within
from relucheck.provers.hunt import Domain, Hunt

if TYPE_CHECKING:
    from relucheck.provers.branches import Decision

DENSE = 6
"""With more weights than this to a neuron, in several layers, a network is unlikely to have a structure to exploit."""
LARGE = 2000
FIRST_ROUND = 300_000
GROWTH = 6
"""Each round has this many times the work of the one before."""
UNLIMITED = float("inf")
_LINEAR = {"le", "lt", "and", "or", "not", "add", "neg", "mul", "num", "var", "apply", "output"}


class Problem:
    """A statement, what the tables ask about it, and the methods. `scalar` takes what has no networks left in it."""

    def __init__(self, statement: Statement, scalar: Search | None) -> None:
        self.statement, self.scalar = statement, scalar
        parts = list(walk(*statement.hypotheses, statement.conclusion))
        networks = [part.value.network for part in parts if part.op == "apply"]
        operations = {part.op for part in walk(statement.conclusion)}
        self.size = 100 + len(parts) + sum(network.nonzeros for network in networks)
        self.few_variables = len(statement.variables) <= regions.LOW_DIMENSION
        self.equation, self.conjunction = "eq" in operations, statement.conclusion.op == "and"
        self.deep_on_a_line = len(statement.variables) == 1 and any(N.depth > 5 for N in networks)
        self.dense = any(N.depth > 2 and N.nonzeros > DENSE * sum(N.architecture) for N in networks)
        self.unstructured = self.dense or (self.size > LARGE and operations <= _LINEAR)
        self.forms_differ = False
        """Whether the comparison of normal forms has ended by itself, without a proof."""

    @cached_property
    def branches(self) -> "Decision":
        from relucheck.provers.branches import Decision

        return Decision(self.statement, self._on_a_branch)

    def _on_a_branch(self, part: Statement) -> Found | None:
        return search(part, self.scalar) if "apply" in part.operations else self.scalar and self.scalar(part)

    @cached_property
    def _hunt(self) -> Hunt:
        return Hunt(self.statement)

    def hunt(self) -> Found | None:
        return try_points(self.statement, self._hunt.points())

    def normal_forms(self) -> Found | None:
        found, self.forms_differ = hinges.search(self.statement), True
        return found

    def structure(self) -> Found | None:
        rows = (within(row.work * self.size, lambda: row.run(self)) for row in BY_STRUCTURE if row.when(self))  # noqa: B023
        return next(filter(None, rows), None)

    def written_out(self) -> Found | None:
        try:
            found = self.scalar(unrolled(self.statement)) if self.scalar else None
        except (Refusal, RecursionError):
            return None
        if found and found.judgement.verdict is Verdict.PROVED:
            return attempt(self.statement, {"rule": "unrolled", "proof": found.proof})
        return found and attempt(self.statement, found.proof)

    def slow_to_write_out(self) -> bool:
        return self.dense and self.size > LARGE


class Once(NamedTuple):
    run: Callable[[Problem], Found | None]
    work: float
    when: Callable[[Problem], bool] = lambda _: True


BY_STRUCTURE = [
    Once(Problem.normal_forms, 100),
    Once(lambda p: try_points(p.statement, Domain(p.statement).simple()), UNLIMITED),
    Once(lambda p: hinges.search(p.statement, box=True), 200),
    Once(lambda p: hinges.search(p.statement, merge=True), 200),
    Once(lambda p: try_points(p.statement, odd_weights.points(p.statement)), UNLIMITED, lambda p: not p.few_variables),
    # Unfolding takes long when the two sides differ, so the hunt has its turn before each longer try.
    Once(Problem.hunt, 200, lambda p: not p.forms_differ),
    Once(Problem.normal_forms, 200, lambda p: not p.forms_differ),
    Once(Problem.hunt, 3000, lambda p: not p.forms_differ),
    Once(Problem.normal_forms, 3000, lambda p: not p.forms_differ),
    Once(lambda p: regions.by_knots(p.statement), UNLIMITED, lambda p: p.deep_on_a_line),
    Once(lambda p: regions.apart(p.statement), 2000, lambda p: p.conjunction and not p.few_variables),
]
"""The methods that are quick if they work at all, in order. They come first, unless the networks are `unstructured`."""


class Turn(NamedTuple):
    """A method that starts again in each round, with a share of the round's work, until it ends by itself."""

    run: Callable[[Problem], Found | None]
    share_in_few_variables: float
    share_in_many: float
    when: Callable[[Problem], bool] = lambda _: True


IN_TURNS = [
    Turn(Problem.structure, 1, 1, lambda p: p.unstructured),
    Turn(Problem.hunt, 0.1, 1),
    Turn(lambda p: regions.search(p.statement, p.scalar), 1, 1),
    Turn(Problem.written_out, 0.1, 1, lambda p: not p.slow_to_write_out() or p.branches.over),
]
"""After these, each round ends with branch and bound, which goes on where it stopped."""

BRANCHING_SHARE: list[tuple[Callable[[Problem], bool], float]] = [
    (lambda p: not p.unstructured and p.equation, 0.1),
    (lambda p: not p.unstructured, 0.5),
    (lambda p: p.equation, 1),
    (lambda p: p.few_variables, 4),
    (lambda p: p.dense, 100),
    (lambda p: True, 16),
]
"""The first row that fits counts. When only the hunt is left beside it, branch and bound has the last row's share."""


def search(statement: Statement, scalar: Search | None) -> Found | None:
    """Decide a statement with the networks' own methods."""
    p = Problem(statement, scalar)
    if p.unstructured:
        found = p.branches.advance(FIRST_ROUND + 100 * p.size)
    else:
        found = p.structure() or (within(2 * p.size * min(p.size, 100), p.hunt) if p.few_variables else None)
    return found or _in_rounds(p)


def _in_rounds(p: Problem) -> Found | None:
    turns, share = list(IN_TURNS), next(share for fits, share in BRANCHING_SHARE if fits(p))
    for work in (max(100 * p.size, FIRST_ROUND * p.few_variables) * GROWTH**k / max(share, 1) for k in count()):
        for turn in [turn for turn in turns if turn.when(p)]:
            own = turn.share_in_few_variables if p.few_variables else turn.share_in_many
            if ended := within(own * work, lambda: [turn.run(p)]):  # noqa: B023
                if ended[0]:
                    return ended[0]
                turns.remove(turn)
        alone = sum(turn.when(p) for turn in turns) <= 1
        if not p.branches.over and (found := p.branches.advance(work * (BRANCHING_SHARE[-1][1] if alone else share))):
            return found
        patience = 1000 * p.size * min(p.size, 100 if p.few_variables else 10_000)
        if p.branches.over and sum(turn.when(p) for turn in turns) <= 1 and work > patience:
            break
    return None
