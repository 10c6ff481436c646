"""The claims that a run checks, and weakening each to the claims that it rests on."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from graphlib import CycleError, TopologicalSorter

from relucheck.base.errors import InputError
from relucheck.claims.checking import check_claim
from relucheck.claims.model import PROFILES, Claim, Proofs
from relucheck.kernel import Verdict
from relucheck.language.given import Premise
from relucheck.report.findings import Note, matches
from relucheck.report.results import HOLDING, STRENGTH, ClaimResult


@dataclass(frozen=True)
class Selection:
    """What a run will check."""

    claims: Mapping[str, Claim]
    profile: str
    only: Sequence[str]

    def require_something_to_check(self) -> None:
        if all(claim.why_assumed is not None and not claim.is_a_premise for claim in self.claims.values()):
            what = f"{' '.join(self.only)!r:.100} selects" if self.only else "there are"
            raise InputError(f"nothing can be checked: {what} no claims but notes and assumptions")

    def lemmas_of(self, claim: Claim) -> list[str]:
        """The claims whose certificates it waits for."""
        return [id for id in claim.uses if self.claims[id].may_be_a_lemma and claim.statement and not claim.experiment]

    def proofs_for(self, claim: Claim, results: Mapping[str, ClaimResult]) -> Proofs:
        used = [self.claims[id] for id in claim.uses]
        cited = {other.id: Premise(other.statement) for other in used if other.is_a_premise and other.statement}
        return {**cited, **{id: results[id].certificate for id in self.lemmas_of(claim)}}

    def checked(self) -> dict[str, ClaimResult]:
        """The settled results, worked out in this process."""
        results: dict[str, ClaimResult] = {}
        for claim in map(self.claims.__getitem__, _in_order(self.claims)):
            results[claim.id] = check_claim(claim, self.profile, self.proofs_for(claim, results))
        return self.settled(results.values())

    def settled(self, own_results: Iterable[ClaimResult]) -> dict[str, ClaimResult]:
        """The results in the order of the claims, each made no stronger than those that it uses."""
        results = {result.id: result for result in own_results}
        for id in _in_order(self.claims):
            results[id] = weakened(self.claims[id], results[id], [results[other] for other in self.claims[id].uses])
        return {id: results[id] for id in self.claims}


def select(
    papers: Sequence[tuple[str, Mapping[str, Claim | Note]]], only: Sequence[str] = (), profile: str = "quick"
) -> Selection:
    """The claims that the patterns select, with all that they use. Each paper is given as its id and its contents."""
    if profile not in PROFILES:
        raise InputError(f"the profile is {' or '.join(PROFILES)}, got {profile!r:.60}")
    if twice := [id for id, count in Counter(id for id, _ in papers).items() if count > 1]:
        raise InputError(f"two papers have the id {twice[0]}")
    contents = {id: entry for _, entries in papers for id, entry in entries.items()}
    claims = {id: entry for id, entry in contents.items() if isinstance(entry, Claim)}
    for pattern in only or ["*"]:
        if not any(matches(id, [pattern]) for id in contents):
            close = get_close_matches(pattern, contents, 1)
            raise InputError(f"no claim matches {pattern!r:.100}" + (f": did you mean {close[0]}?" if close else ""))
    needed = {id for id in claims if matches(id, only)}
    for id in reversed(_in_order(claims)):
        needed.update(claims[id].uses if id in needed else ())
    return Selection({id: claim for id, claim in claims.items() if id in needed}, profile, only)


def _in_order(claims: Mapping[str, Claim]) -> list[str]:
    """The ids, each after those that it uses."""
    try:
        return list(TopologicalSorter({id: claim.uses for id, claim in claims.items()}).static_order())
    except CycleError as error:
        raise InputError(f"these claims use each other in a circle: {' -> '.join(error.args[1])}") from None


def weakened(claim: Claim, result: ClaimResult, used: Sequence[ClaimResult]) -> ClaimResult:
    """The result, made no stronger than those that it rests on. What they assume, it assumes.

    It keeps its verdict, takes over one of theirs, or becomes `unknown`: no verdict that holds is made here.
    """
    checked = [other for other in used if other.verdict is not Verdict.ASSUMED]
    if claim.expected is None and result.expected in HOLDING:
        expected = (other.expected for other in (result, *checked) if other.expected in HOLDING)
        result = replace(result, expected=min(expected, key=HOLDING.index))
    if not used or result.verdict not in STRENGTH:
        return result
    weakest = min([result, *checked], key=lambda other: STRENGTH.index(_support(other)))
    if weakest is not result:
        detail = f"{result.detail}; but it uses {weakest.id}, which is {weakest.verdict}"
        result = replace(result, verdict=_support(weakest), detail=detail)
    assumes = [a for other in used for a in ([other.id] if other.verdict is Verdict.ASSUMED else other.assumes)]
    tools = {tool for other in (result, *used) for tool in other.rests_on if "/" not in tool}
    rests_on = [*sorted(tools), *(other.id for other in checked)]
    return replace(result, rests_on=rests_on, assumes=list(dict.fromkeys([*result.assumes, *assumes])))


def _support(result: ClaimResult) -> Verdict:
    return result.verdict if result.verdict in HOLDING else Verdict.UNKNOWN
