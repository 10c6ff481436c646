"""What is wrong in a paper, with each slip counted once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from relucheck.report.results import FALSE, ClaimResult

ERRATUM = "erratum"
"""A claim or note `erratum/NAME` is a slip, and those beneath it belong to the same slip."""


@dataclass(frozen=True)
class Slip:
    id: str
    """Of the claim or note that describes it."""
    more: list[str] = field(default_factory=list)
    """The other claims and notes that show the same slip."""


def is_erratum(id: str) -> bool:
    return id.split("/")[1:2] == [ERRATUM] and id.count("/") > 1


def slips(ids: Sequence[str], results: Mapping[str, ClaimResult], notes: Mapping[str, object]) -> list[Slip]:
    """Those of one paper, the undeclared ones first. A known false step with an erratum's repair is that erratum."""
    wrong = [id for id in ids if (results[id].verdict in FALSE if id in results else id in notes and is_erratum(id))]
    errata: dict[str, Slip] = {}
    repaired: dict[str | None, Slip] = {}
    for id in filter(is_erratum, wrong):
        slip = errata.setdefault("/".join(id.split("/")[:3]), Slip(id))
        slip.more.extend([id] * (id != slip.id))
        if id in results and results[id].repair:
            repaired.setdefault(results[id].repair, slip)
    others = []
    for result in (results[id] for id in wrong if not is_erratum(id)):
        if result.as_declared and result.repair in repaired:
            repaired[result.repair].more.append(result.id)
        else:
            others.append(Slip(result.id))
    return sorted([*errata.values(), *others], key=lambda slip: slip.id not in results or results[slip.id].as_declared)
