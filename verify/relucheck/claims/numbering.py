"""Which claims state which items of a paper's numbered results."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from relucheck.base.errors import InputError
from relucheck.claims.model import Claim
from relucheck.report.numbered import Numbered, Support, result_name
from relucheck.report.slips import is_erratum

_ROMAN = [tens + unit for tens in ("", "x") for unit in ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")]
_COUNTS = (_ROMAN, list("abcdefghijklmnopqrstuvwxyz"), list(map(str, range(1, 100))))
_NUMERAL = re.compile(r"[ivx]+|[a-z]|\d+")


@dataclass(frozen=True)
class Declared:
    """`Section.result` explains the fields."""

    id: str
    name: str | None = None
    items: Sequence[str] | None = None
    assumes: Sequence[str] = ()
    slips: Sequence[str] = ()


def numbered(paper: str, claims: Sequence[Claim], declared: Sequence[Declared]) -> list[Numbered]:
    """The results that are declared, and those that claims name. The ids in the arguments are without the paper's."""
    results = {result.id: result for result in declared}
    if len(results) < len(declared):
        raise InputError(f"a result of {paper} is declared twice")
    named: dict[str, list[Claim]] = {id: [] for id in results}
    for claim in claims:
        for label in dict.fromkeys(id.partition("/")[0] for id in (claim.id, *_targets(claim))):
            if label in results or result_name(label):
                named.setdefault(label, []).append(claim)
    errata = [claim for claim in claims if claim.repair and is_erratum(f"{paper}/{claim.id}")]
    found = [_result(paper, results.get(id, Declared(id)), members, errata) for id, members in named.items()]
    known = {id.partition("/")[2] for result in found for id in (result.id, *result.items)}
    for claim in claims:
        for target in (*(claim.states or ()), *claim.instance_of):
            if target not in known:
                raise InputError(
                    f"{paper}/{claim.id} refers to {target!r:.80}, which is no numbered result or item of one; "
                    "declare it with `result`"
                )
    return found


def _targets(claim: Claim) -> Mapping[str, bool]:
    """What it may support, and whether in full. Unless it says, that is what has its id."""
    states = claim.states if claim.states is not None else () if claim.instance_of else [claim.id]
    return dict.fromkeys(claim.instance_of, False) | dict.fromkeys(states, True)


def _result(paper: str, result: Declared, claims: Sequence[Claim], errata: Sequence[Claim]) -> Numbered:
    names = list(_numerals(result.id, claims)) if result.items is None else result.items
    items = {
        f"{paper}/{item}": [
            Support(f"{paper}/{claim.id}", general)
            for claim in claims
            for target, general in _targets(claim).items()
            if target in (item, result.id)
        ]
        for item in [f"{result.id}/{name}" for name in names] or [result.id]
    }
    name = result.name or result_name(result.id) or result.id
    supporting = {support.claim for supports in items.values() for support in supports}
    repaired = (slip.id for slip in errata if {slip.repair, f"{paper}/{slip.repair}"} & supporting)
    slips = [f"{paper}/{id}" for id in dict.fromkeys([*result.slips, *repaired])]
    ids = [f"{paper}/{claim.id}" for claim in claims]
    return Numbered(f"{paper}/{result.id}", name, items, ids, result.assumes, slips)


def _numerals(result: str, claims: Sequence[Claim]) -> Iterator[str]:
    """The items that the claims mention, and those that must come before them: where there is a (iii), a (ii)."""
    paths = (id.split("/") for claim in claims for id in (claim.id, *_targets(claim)))
    found = {path[1] for path in paths if path[0] == result and path[1:] and _NUMERAL.fullmatch(path[1])}
    count = next((count for count in _COUNTS if found <= set(count)), sorted(found))
    yield from count[: max((count.index(name) + 1 for name in found), default=0)]
