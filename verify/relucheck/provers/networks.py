"""The search for statements on networks, cheapest method first."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import count
from typing import TYPE_CHECKING, Any

from relucheck.kernel import Proof, Refusal, Verdict, check
from relucheck.kernel.arithmetic.evaluate import Point
from relucheck.kernel.entry import unrolled
from relucheck.kernel.rules.regions import Gap, Open, Premises, Survey
from relucheck.language import Statement
from relucheck.language.expr import walk
from relucheck.provers import odd_weights
from relucheck.provers.attempts import Found, attempt, try_points, within
from relucheck.provers.hunt import Domain, Hunt

if TYPE_CHECKING:
    from relucheck.provers.branches import Decision

Search = Callable[[Statement], Found | None]
Method = Callable[[], Found | None]

LOW_DIMENSION = 2
"""Up to here the linear regions are few enough to be listed before anything else is tried at length."""
DENSE = 6
"""With more weights than this to a neuron, in several layers, a network is unlikely to have a structure to exploit."""
LARGE = 2000
FIRST_ROUND = 300_000


def search(statement: Statement, scalar: Search | None) -> Found | None:
    """Decide a statement with the networks' own methods. `scalar` takes what has no networks left in it."""
    parts = list(walk(*statement.hypotheses, statement.conclusion))
    networks = [part.value.network for part in parts if part.op == "apply"]
    size = 100 + len(parts) + sum(network.nonzeros for network in networks)
    operations = {part.op for part in walk(statement.conclusion)}
    dense = any(N.depth > 2 and N.nonzeros > DENSE * sum(N.architecture) for N in networks)
    linear = size > LARGE and operations <= {
        *["le", "lt", "and", "or", "not", "add", "neg", "mul", "num", "var", "apply", "output"]
    }
    few = len(statement.variables) <= LOW_DIMENSION

    @cache
    def hunt() -> Hunt:
        return Hunt(statement)

    @cache
    def branches() -> "Decision":
        from relucheck.provers.branches import Decision

        return Decision(
            statement, lambda part: search(part, scalar) if "apply" in part.operations else scalar and scalar(part)
        )

    def hunting() -> Found | None:
        return try_points(statement, hunt().points())

    # Each method has a share of each round's work. Branch and bound goes on where it stopped; the others start again.
    shares: dict[Method, float] = {hunting: 0.1 if few else 1, lambda: by_regions(statement, scalar): 1}
    late: dict[Method, float] = {lambda: _written_out(statement, scalar): 0.1 if few else 1} if scalar else {}
    if not (dense and size > LARGE):  # Writing such a network out takes seconds, so it waits for branch and bound.
        shares, late = shares | late, {}
    if dense or linear:
        if found := branches().advance(FIRST_ROUND + 100 * size):
            return found
        shares = {lambda: _structurally(statement, size, networks, hunting): 1, **shares}
        lead: float = 1 if "eq" in operations else 4 if few else 100 if dense else 16
    else:
        found = _structurally(statement, size, networks, hunting)
        if found := found or (few and within(2 * size * min(size, 100), hunting)) or None:
            return found
        lead = 0.1 if "eq" in operations else 0.5
    for work in (max(100 * size, FIRST_ROUND * few) * 6**k / max(lead, 1) for k in count()):
        for method, share in list(shares.items()):
            outcome = within(share * work, lambda: [method()])  # noqa: B023
            if outcome and outcome[0]:
                return outcome[0]
            if outcome:  # It ended by itself, so more work would not help.
                del shares[method]
        if not branches().over and (found := branches().advance(work * (lead if len(shares) > 1 else 16))):
            return found
        if branches().over:
            shares, late = shares | late, {}
        if branches().over and len(shares) == 1 and work > 1000 * size * min(size, 10_000 / 100**few):
            break
    return None


def _structurally(statement: Statement, size: int, networks: list[Any], hunting: Method) -> Found | None:
    """The methods that are quick if they work at all."""
    many = len(statement.variables) > LOW_DIMENSION
    first = within(100 * size, lambda: [attempt(statement, {"rule": "hinges"})])
    found = (
        (first and first[0])
        or try_points(statement, Domain(statement).simple())
        or within(200 * size, lambda: attempt(statement, {"rule": "hinges", "box": True}))
        or within(200 * size, lambda: attempt(statement, {"rule": "hinges", "merge": True}))
        or (many and try_points(statement, odd_weights.points(statement)))
        or None
    )
    # Unfolding takes long when the two sides differ, so the hunt has its turn first.
    for work in () if first else (200 * size, 3000 * size):
        found = found or within(work, hunting) or within(work, lambda: attempt(statement, {"rule": "hinges"}))
    if not found and len(statement.variables) == 1 and any(network.depth > 5 for network in networks):
        return attempt(statement, {"rule": "knots"})
    if not found and many and statement.conclusion.op == "and":
        return within(2000 * size, lambda: attempt(statement, {"rule": "regions", "apart": True}))
    return found


def by_regions(statement: Statement, scalar: Search | None) -> Found | None:
    """Go through the linear regions. Those that the kernel leaves open are handed to `scalar`."""
    proof: Proof = {"rule": "regions", "merge": len(statement.variables) > LOW_DIMENSION}
    try:
        return Found(check(statement, proof), proof)
    except Open as first:
        if found := try_points(statement, _points(statement, first.gap)):
            return found
    except Refusal:
        return None
    proofs: list[Proof] | None = [] if scalar else None
    for gap in Survey(statement, Premises(statement, proof["merge"])).gaps():
        if found := try_points(statement, _points(statement, gap)):
            return found
        part = scalar(gap.statement()) if scalar and proofs is not None else None
        if part and part.judgement.verdict is not Verdict.PROVED and (found := attempt(statement, part.proof)):
            return found
        proofs = [*proofs, part.proof] if part and proofs is not None else None
    return attempt(statement, {**proof, "gaps": proofs}) if proofs else None


def _points(statement: Statement, gap: Gap) -> Iterator[Point]:
    """The gap's point, with the variables that it leaves free filled in."""
    fixed = {x.value: value for x, value in gap.point.items()}
    domain = Domain(statement)
    for point in domain.simple() if len(fixed) < len(statement.variables) else [{}]:
        yield {**point, **{name: domain.clamp(name, value) for name, value in fixed.items()}}


def _written_out(statement: Statement, scalar: Search) -> Found | None:
    try:
        found = scalar(unrolled(statement))
    except (Refusal, RecursionError):
        return None
    if found and found.judgement.verdict is Verdict.PROVED:
        return attempt(statement, {"rule": "unrolled", "proof": found.proof})
    return found and attempt(statement, found.proof)
