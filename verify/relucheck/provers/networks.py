"""The search for statements on networks, cheapest method first."""

from collections.abc import Callable, Iterator
from itertools import count

from relucheck.kernel import Proof, Refusal, Verdict, check
from relucheck.kernel.evaluate import Point
from relucheck.kernel.regions import Gap, Open, Survey
from relucheck.kernel.rules import unrolled
from relucheck.language import Statement
from relucheck.language.expr import walk
from relucheck.provers.attempts import Found, attempt, try_points, within
from relucheck.provers.hunt import Domain, Hunt

Search = Callable[[Statement], Found | None]

LOW_DIMENSION = 2
"""Up to here the linear regions are few enough to be listed before anything else is tried at length."""


def search(statement: Statement, scalar: Search | None) -> Found | None:
    """Decide a statement with the networks' own methods. `scalar` takes what has no networks left in it."""
    size = 100 + sum(part.value.network.nonzeros if part.op == "apply" else 1 for part in walk(statement.conclusion))
    found = (
        within(3000 * size, lambda: attempt(statement, {"rule": "hinges"}))
        or try_points(statement, Domain(statement).simple())
        or within(200 * size, lambda: attempt(statement, {"rule": "hinges", "box": True}))
        or within(200 * size, lambda: attempt(statement, {"rule": "hinges", "merge": True}))
    )
    if found:
        return found
    hunt = Hunt(statement)
    if len(statement.variables) <= LOW_DIMENSION:
        found = within(20 * size * min(size, 100) / 10, lambda: try_points(statement, hunt.points()))
        if found := found or by_regions(statement, scalar):
            return found
    methods: list[Callable[[], Found | None]] = [lambda: try_points(statement, hunt.points())]
    methods += [lambda: by_regions(statement, scalar)] * (len(statement.variables) > LOW_DIMENSION)
    methods += [lambda: _written_out(statement, scalar)] if scalar else []
    for work in (100 * size * 6**k for k in count()):
        for method in list(methods):
            outcome = within(work, lambda: [method()])  # noqa: B023
            if outcome and outcome[0]:
                return outcome[0]
            if outcome:  # It ended by itself, so more work would not help.
                methods.remove(method)
        if len(methods) == 1 and work > 1000 * size * min(size, 10_000):
            break
    return None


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
    for gap in Survey(statement, proof["merge"]).gaps():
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
