"""The search for statements about networks of symbolic size. A lemma among the hints may name such networks too."""

import random
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice, product
from typing import TYPE_CHECKING, Any

from flint import fmpq

from relucheck.base import budget
from relucheck.base.errors import InputError
from relucheck.kernel import Proof, Refusal, Verdict
from relucheck.kernel.arithmetic.evaluate import Evaluator, Point
from relucheck.kernel.rules.points import meets_hypotheses, written
from relucheck.language import Statement, families, parse
from relucheck.language.arithmetic import Undefined
from relucheck.language.expr import variables, walk
from relucheck.provers.attempts import Found, attempt, attempt_choosing
from relucheck.provers.hunt import Domain
from relucheck.provers.measures import Measurer
from relucheck.provers.scalar.hints import read as read_hints

if TYPE_CHECKING:
    from relucheck.kernel.rules.families.obligations import Obligation

General = Callable[..., Found | None]

SMALL = [*map(fmpq, (1, 2, 3, 0, 4, 5, 6, 7, 8, 9, 16, 17, 37, 100)), fmpq(1, 2), fmpq(5, 2), fmpq(1, 10)]
MAX_POINTS = 150
MAX_ENTRIES = 1000
UNHINTED_WORK = 200_000
_LEMMA = re.compile(rf"\s*lemma:?\s(.*\b(?:{'|'.join(families.FAMILIES)})\b.*)", re.DOTALL | re.IGNORECASE)


def applies(statement: Statement) -> bool:
    return not families.OPERATIONS.isdisjoint(statement.operations)


def search(statement: Statement, hints: Sequence[str], general: General) -> Found | None:
    """For a statement to which this search `applies`. `general(statement, hints)` decides the obligations."""
    from relucheck.kernel.rules.families.obligations import check_form, obligations

    texts = {hint: match[1] for hint in hints if (match := _LEMMA.fullmatch(hint))}
    offered, others = {text: parse(text) for text in texts.values()}, [hint for hint in hints if hint not in texts]
    try:
        for each in (statement, *offered.values()):
            check_form(each)
    except Refusal as refusal:
        raise InputError(str(refusal)) from None
    read_hints(statement, others)
    if found := _refuted(statement, _small_points(statement)):
        return found
    proved = [
        {"statement": text, "proof": _proof(general(lemma, _readable(lemma, others)))}
        for text, lemma in offered.items()
    ]
    proved = [entry for entry in proved if entry["proof"]]
    lemmas = [lemma for text, lemma in offered.items() if any(entry["statement"] == text for entry in proved)]
    suspects: list[Mapping[str, Any]] = []
    recursions = _recursion_variables(statement)
    for induction in [None, *recursions] if lemmas or not recursions else recursions:
        try:
            needed = obligations(statement, lemmas, induction)
        except Refusal:
            break
        proofs = []
        for obligation in needed:
            if not (entry := _discharged(obligation, others, general, suspects)):
                break
            proofs.append(entry)
        else:
            return attempt(statement, {"rule": "families", "lemmas": proved, "induction": induction, "proofs": proofs})
    points = (
        {name: fmpq(point[name]) for name in statement.variables} for point in suspects if _covers(point, statement)
    )
    return _refuted(statement, points)


def _proof(found: Found | None) -> Proof | None:
    return found.proof if found and found.judgement.verdict is Verdict.PROVED else None


def _covers(point: Mapping[str, Any], statement: Statement) -> bool:
    return all(kind != "function" and isinstance(point.get(name), str) for name, kind in statement.variables.items())


def _recursion_variables(statement: Statement) -> list[str]:
    members = (part for part in walk(statement.conclusion) if part.op == "family")
    names = variables(*(part.args[0] for part in members if families.family(part.value).ends))
    return [name for name in names if statement.variables[name] == "int"]


def _discharged(
    obligation: "Obligation", hints: Sequence[str], general: General, suspects: list[Mapping[str, Any]]
) -> Proof | None:
    """The obligation's entry in a proof. A point at which it fails goes to `suspects`."""
    facts = [_proof(general(offer.condition, ())) for offer in obligation.offers]
    goal = obligation.using(offer for offer, fact in zip(obligation.offers, facts, strict=True) if fact)
    found = _with_or_without(goal, _readable(goal, hints), general)
    suspects += [found.judgement.witness] if found and found.judgement.witness else []
    return {"facts": facts, "proof": found.proof} if found and _proof(found) else None


def _readable(statement: Statement, hints: Sequence[str]) -> Sequence[str]:
    try:
        read_hints(statement, hints)
    except InputError:
        return ()
    return hints


def _with_or_without(goal: Statement, hints: Sequence[str], general: General) -> Found | None:
    """The hints may be meant for another obligation, so searches without and with them take turns."""
    if not hints:
        return general(goal, ())
    turns = deque([((), UNHINTED_WORK), (hints, 8 * UNHINTED_WORK)])
    while turns:
        used, work = turns.popleft()
        with budget.limit(work=work) as turn:
            if found := general(goal, used):
                return found
        turns += [(used, 4 * work)] * turn.exhausted
    return None


def _small_points(statement: Statement) -> Iterator[Point]:
    """Points that meet the hypotheses: plain ones, the simplest first, and then random ones."""
    domain, count = Domain(statement), len(statement.variables)
    ranks = sorted(islice(product(range(max(2, int(400 ** (1 / max(count, 1))))), repeat=count), 400), key=sum)
    plain = (dict(zip(statement.variables, (SMALL[k % len(SMALL)] for k in rank), strict=True)) for rank in ranks)
    drawn = ({name: domain.random.choice(SMALL) for name in statement.variables} for _ in range(200))
    points = {tuple(point.values()): point for part in (plain, drawn) for point in map(domain.nearest, part)}
    for point in points.values():
        try:
            if meets_hypotheses(statement, Evaluator(point, Measurer().enclosure)):
                yield point
        except Refusal:
            continue


def _refuted(statement: Statement, points: Iterable[Point]) -> Found | None:
    for point in islice(points, MAX_POINTS):
        for vectors in _vectors(statement, point):
            budget.spend(200)
            proof = {"rule": "families", "point": written(statement, point) | vectors, "measures": Measurer()}
            if found := attempt_choosing(statement, proof):
                return found
    return None


def _vectors(statement: Statement, point: Point) -> Iterator[dict[str, list[str]]]:
    """Values for the vectors of symbolic length."""
    from relucheck.kernel.rules.families.witnesses import vectors_of

    try:
        lengths = {name: Evaluator(point).value(length) for name, length in vectors_of(statement).items()}
    except (Undefined, Refusal):
        return
    if all(isinstance(n, fmpq) and 1 <= n <= MAX_ENTRIES for n in lengths.values()):
        draw = random.Random(0).choice
        choices = [["0"], ["1"], ["-1"], ["0", "1"], ["-1", "1"], ["-1", "0", "2"], ["-1000", "1/1000", "1000"]]
        for values in choices if lengths else choices[:1]:
            yield {name: [draw(values) for _ in range(int(str(n)))] for name, n in lengths.items()}
