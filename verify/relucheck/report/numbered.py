"""A paper's theorems, propositions, lemmas and corollaries, each with the verdict that its claims support.

docs/papers.md gives the rules. No verdict is made here: a result takes over that of one of its claims, or a weaker one.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from relucheck.kernel import Verdict
from relucheck.report.displays import Display
from relucheck.report.results import FALSE, HOLDING, ClaimResult
from relucheck.report.slips import is_erratum

KINDS = {"thm": "Theorem", "prop": "Proposition", "lemma": "Lemma", "cor": "Corollary"}

_ORDER = (*FALSE, Verdict.ERROR, Verdict.UNKNOWN, Verdict.ASSUMED, *HOLDING)
_KIND = {spelling: kind for short, kind in KINDS.items() for spelling in (kind.lower(), short)} | {"lem": "Lemma"}
_ID = re.compile(rf"({'|'.join(_KIND)})(?:[-_.]|(?=\d))(.+)", re.IGNORECASE)
_NUMBER = re.compile(r"([a-z]\.?)?\d+(\.\d+)*[a-z']?|[a-z]", re.IGNORECASE)
_HEADING = re.compile(rf"\b({'|'.join(KINDS.values())})\s+({_NUMBER.pattern})(?!\.?\w)", re.IGNORECASE)


class Support(NamedTuple):
    """A claim that states an item, or only a special case of it."""

    claim: str
    general: bool


@dataclass(frozen=True)
class Numbered:
    """A numbered result as its paper declares it. All ids are full ids."""

    id: str
    name: str
    items: Mapping[str, Sequence[Support]]
    """A result that has no items is its own only item."""
    claims: Sequence[str]
    """Those that support it, and the others that lie beneath its id."""
    assumes: Sequence[str] = ()
    slips: Sequence[str] = ()
    """The errata whose repaired reading its claims state."""


@dataclass(frozen=True)
class Item:
    id: str
    verdict: Verdict
    claim: str | None
    """The best evidence for it."""


@dataclass(frozen=True)
class NumberedResult:
    """An entry of `results` in results.json. docs/reports.md describes the fields."""

    id: str
    name: str
    verdict: Verdict
    assumes: Sequence[str] = ()
    caveats: Sequence[str] = ()
    items: Sequence[Item] = ()
    claims: Sequence[str] = ()
    slips: Sequence[str] = ()
    steps: Mapping[Verdict, int] = field(default_factory=dict)

    @property
    def qualifiers(self) -> list[str]:
        """What must be said wherever the verdict is, besides the premises."""
        slips = ", ".join(_once(id.partition("/")[2].removeprefix("erratum/") for id in self.slips))
        return [*[f"as repaired in {slips}"] * bool(slips), *self.caveats]

    @property
    def remarks(self) -> list[str]:
        """The qualifiers, and how much of it is proved."""
        proved = sum(item.verdict is Verdict.PROVED for item in self.items)
        steps = ", ".join(f"{count} {verdict}" for verdict, count in self.steps.items())
        share = f"{proved} of {len(self.items)} items proved"
        return [*self.qualifiers, *[share] * (0 < proved < len(self.items)), *[f"steps: {steps}"] * bool(steps)]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def result_name(label: str) -> str | None:
    """`prop-3.10` is Proposition 3.10. An id that begins with no kind of result has no name."""
    if not (found := _ID.fullmatch(label)):
        return None
    kind, number = _KIND[found[1].lower()], found[2]
    return f"{kind} {number[0].upper()}{number[1:]}" if _NUMBER.fullmatch(number) else f"{kind} “{number}”"


def item_name(id: str) -> str:
    """`paper/prop-3.10/ii` is Proposition 3.10 (ii). An id of another form stays as it is, without its paper."""
    label, *rest = id.partition("/")[2].split("/")
    if is_erratum(id):
        name: str | None = f"Slip {rest.pop(0)}"
    else:
        name = f"Definition {label[4:]}" if re.fullmatch(r"def-[\d.]+", label) else result_name(label)
    return id.partition("/")[2] if name is None else f"{name} ({', '.join(rest)})" if rest else name


def premises(results: Iterable[NumberedResult]) -> dict[str, int]:
    """A number for each premise, so that a table need not repeat them."""
    return {text: k for k, text in enumerate(_once(text for result in results for text in result.assumes), 1)}


def numbered_results(declared: Sequence[Numbered], results: Mapping[str, ClaimResult]) -> list[NumberedResult]:
    """Those of one paper, in the order of their numbers. One is left out if it has claims and none was selected."""
    selected = (one for one in declared if not one.claims or any(id in results for id in one.claims))
    return sorted((_judged(one, results) for one in selected), key=_place)


def _place(result: NumberedResult) -> list[tuple[bool, int, str]]:
    parts = re.findall(r"\d+|[^\d.]+", result.name.partition(" ")[2])
    return [(False, int(part), "") if part.isdecimal() else (True, 0, part) for part in parts]


def _judged(one: Numbered, results: Mapping[str, ClaimResult]) -> NumberedResult:
    items = [_best(id, supports, results) for id, supports in one.items.items()]
    evidence = [results[item.claim] for item in items if item.claim]
    supporting = {support.claim for supports in one.items.values() for support in supports}
    claims = [results[id] for id in one.claims if id in results]
    caveats = [caveat for claim in evidence for caveat in _caveats(claim)]
    caveats += [f"no claim states {_part(item.id, one.id)}" for item in items if not one.items[item.id]]
    caveats += ["some of its claims were not selected"] * (not supporting <= results.keys())
    caveats += [
        f"{_part(claim.id, one.id)} ended {claim.verdict}"
        for claim in claims
        if claim.verdict in (*FALSE, Verdict.ERROR) and claim not in evidence
    ]
    return NumberedResult(
        one.id,
        one.name,
        min((item.verdict for item in items), key=_ORDER.index),
        _once([*(premise for claim in evidence for premise in claim.assumes), *one.assumes]),
        _once(caveats),
        items,
        [claim.id for claim in claims],
        list(one.slips),
    )


def _best(id: str, supports: Sequence[Support], results: Mapping[str, ClaimResult]) -> Item:
    """A counterexample settles an item. Otherwise evidence that could have failed counts first, and few premises."""

    def worth(item: Item) -> tuple[bool, bool, int, int]:
        claim = results[str(item.claim)]
        telling = item.verdict in HOLDING and not claim.vacuous
        return item.verdict is Verdict.REFUTED, telling, _ORDER.index(item.verdict), -len(claim.assumes)

    options = [Item(id, _verdict(results[claim], general), claim) for claim, general in supports if claim in results]
    best = max(options, key=worth, default=Item(id, Verdict.UNKNOWN, None))
    rejected = (item for item in options if item.verdict is Verdict.REJECTED)
    return best if best.verdict is Verdict.REFUTED else next(rejected, best)


def _verdict(claim: ClaimResult, general: bool) -> Verdict:
    """What is proved only in a special case, or only at given numbers, is checked there."""
    return Verdict.CHECKED if claim.verdict is Verdict.PROVED and (claim.constants or not general) else claim.verdict


def _caveats(claim: ClaimResult) -> Iterator[str]:
    yield from claim.caveats
    if claim.verdict is Verdict.PROVED and claim.given:
        yield f"for {', '.join(claim.givens)}"
    if claim.control and not claim.control["caught"]:
        yield "a control was not caught"


def _part(id: str, result: str) -> str:
    return "it" if id == result else f"({id.removeprefix(f'{result}/')})"


def _once(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(texts))


def document_results(
    paper: str, displays: Sequence[Display], results: Mapping[str, ClaimResult]
) -> list[NumberedResult]:
    """Those of a document. Its prose is not read, so none is proved. A false display in the statement refutes it."""
    groups: dict[tuple[str, str], list[tuple[bool, ClaimResult]]] = {}
    for display in displays:
        is_proof = re.match(r"(?:\S+ )?Proof of ", display.section)  # An appendix has a section for each proof.
        if found := _HEADING.search(display.within or display.section * bool(is_proof)):
            links = [(not found.start(), results[row.id]) for row in display.rows if row.id in results]
            groups.setdefault((found[1].capitalize(), found[2]), []).extend(links)
    short, numbered = {kind: short for short, kind in KINDS.items()}, []
    for (kind, number), links in groups.items():
        false = any(stated and link.verdict is Verdict.REFUTED for stated, link in links)
        counts = Counter(link.verdict for _, link in links)
        numbered.append(
            NumberedResult(
                f"{paper}/{short[kind]}-{number}",
                f"{kind} {number}",
                Verdict.REFUTED if false else Verdict.UNKNOWN,
                claims=[link.id for _, link in links],
                steps={verdict: counts[verdict] for verdict in Verdict if counts[verdict]},
            )
        )
    return [result for result in numbered if result.claims]
