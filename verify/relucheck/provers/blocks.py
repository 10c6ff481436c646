"""The search for proofs by blocks: from the facts that hints state, or from chains of folds in the weights."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, Any

from flint import fmpq

from relucheck.kernel import Proof, Refusal, Verdict, check
from relucheck.kernel.arithmetic.evaluate import Point
from relucheck.kernel.arithmetic.hinge_forms import box_of
from relucheck.kernel.rules import blocks
from relucheck.kernel.rules.blocks.models import Models, has_network
from relucheck.kernel.rules.blocks.obligations import obligations
from relucheck.kernel.rules.points import read
from relucheck.kernel.rules.regions import Open
from relucheck.language import Statement
from relucheck.language.expr import Expr, conjuncts, substitute, walk
from relucheck.provers.attempts import Found, attempt, try_points, within
from relucheck.provers.hunt import Domain

if TYPE_CHECKING:
    from relunet import Network

General = Callable[..., Found | None]

FOLDING_LAYERS = 4
OBLIGATION_WORK = 3_000_000


def search(statement: Statement, hints: Sequence[str], general: General) -> Found | None:
    """None at once, unless a hint is a fact on a network, or a network is deep and narrow enough to fold."""
    if "apply" not in statement.operations or not statement.variables:
        return None
    facts = [hint for hint in hints if _is_fact(statement, hint)]
    networks = {part.value for part in walk(statement.conclusion) if part.op == "apply"}
    if not facts and not any(_may_fold(named.network) for named in networks):
        return None
    points = _fine_points(statement)
    found = try_points(statement, islice(points, 4))
    with suppress(Refusal):
        others = [hint for hint in hints if hint not in facts]
        found = found or (_by_facts(statement, facts, others, general) if facts else _by_models(statement, general))
    return found or within(OBLIGATION_WORK, lambda: try_points(statement, islice(points, 200)))


def _is_fact(statement: Statement, hint: str) -> bool:
    try:
        return has_network(blocks.with_fact(statement, hint)[0].conclusion)
    except Refusal:
        return False


def _may_fold(network: "Network") -> bool:
    """A fold is a neuron with a bias and few inputs, and a long chain has one in layer after layer."""
    folding = (any(bias and 0 < len(row) <= 8 for row, bias in layer.neurons()) for layer in network.layers[1:-1])
    return (
        network.hidden > FOLDING_LAYERS and len(list(islice(filter(None, folding), FOLDING_LAYERS))) == FOLDING_LAYERS
    )


def _fine_points(statement: Statement) -> Iterator[Point]:
    """Points off every dyadic grid, on which a sawtooth of any depth would vanish."""
    domain, draw = Domain(statement), random.Random(0)
    while True:
        sample = domain.sample()
        yield domain.nearest({name: x + fmpq(draw.randint(-(3**15), 3**15), 3**22) for name, x in sample.items()})


def _by_models(statement: Statement, general: General) -> Found | None:
    try:
        return Found(check(statement, {"rule": "blocks"}), {"rule": "blocks"})
    except Open as first:
        point = Domain(statement).nearest({x.value: value for x, value in first.gap.point.items()})
        if found := try_points(statement, [point]):
            return found
    proofs: dict[str, Proof] = {}
    for k, part in enumerate(obligations(statement, Models(box_of(statement.hypotheses))), start=1):
        if not attempt(part, blocks.USUAL):
            found = within(OBLIGATION_WORK, lambda: general(part))  # noqa: B023
            if not found or found.judgement.verdict is not Verdict.PROVED:
                return found and try_points(statement, [read(part, found.judgement.witness)])
            proofs[str(k)] = found.proof
    return attempt(statement, {"rule": "blocks", "proofs": proofs})


def _by_facts(statement: Statement, facts: list[str], hints: list[str], general: General) -> Found | None:
    steps, known = [], statement
    for text in facts:
        goal, known = blocks.with_fact(known, text)
        if not (step := _fact(goal, general)):
            return None
        steps.append({"text": text, **step})
    # The other hints may use the statement's definitions, which must now speak of the new variables.
    goal, new = blocks.generalised(known, "outputs"), blocks.renaming(known, "outputs")
    scope = {name: substitute(value, new) if isinstance(value, Expr) else value for name, value in goal.scope.items()}
    last = _proved(general(replace(goal, scope=scope), hints), "outputs")
    return attempt(statement, {"rule": "blocks", "facts": steps, **last}) if last else None


def _fact(goal: Statement, general: General) -> dict[str, Any] | None:
    """From the weights as they compose, or else for any input that a block may get."""
    size = 100 + sum(part.value.network.nonzeros for part in walk(goal.conclusion) if part.op == "apply")
    if all(part.op == "eq" for part in conjuncts(goal.conclusion)):
        composes = within(300 * size, lambda: attempt(blocks.generalised(goal, "nothing"), {"rule": "hinges"}))
        if step := _proved(composes, "nothing"):
            return step
    return _proved(general(blocks.generalised(goal, "inputs")), "inputs")


def _proved(found: Found | None, forget: str) -> dict[str, Any] | None:
    return {"forget": forget, "proof": found.proof} if found and found.judgement.verdict is Verdict.PROVED else None
